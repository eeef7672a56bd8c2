//! `[styles]`, and the style that each team plays in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::diagnostic::{Problem, Span};
use crate::model::{Style, Team};
use crate::scenario::keys::Keys;
use crate::scenario::keys::record::Record;
use crate::value::kind::{Field, Kind};

pub(crate) const WRITTEN: &str = "written";
pub(crate) const RANDOM: &str = "random";

#[derive(Clone, Debug, Default)]
pub(crate) struct Styles {
    pub defined: BTreeMap<String, Arc<StyleTable>>,
    /// By team. A file without teams may choose too, for the teams that are made of its roster.
    pub chosen: [Option<String>; 2],
    /// The files that gave styles after the scenario was read.
    pub further_files: Vec<PathBuf>,
}

/// One `[styles.NAME]`.
#[derive(Clone, Debug)]
pub(crate) struct StyleTable {
    pub own: Record,
    /// By the power's name.
    pub tactics: BTreeMap<String, Record>,
    pub span: Span,
    /// Whether it came after the scenario was read, with a name that the scenario lacks.
    pub is_added: bool,
    /// Whether it came after the scenario was read, in the place of one that the scenario has.
    pub is_replacement: bool,
}

impl StyleTable {
    pub fn build(&self, keys: &Keys) -> Style {
        let tactics = self.tactics.iter().map(|(power, it)| (power.clone(), keys.tactic.build(it)));
        Style::Own { target: keys.style.build(&self.own), tactics: tactics.collect() }
    }

    pub fn to_json(&self) -> Json {
        let mut json = self.own.to_json([]);
        json.extend(self.tactics.iter().map(|(power, it)| (power.clone(), it.to_json([]).into())));
        json.into()
    }
}

impl Styles {
    /// The two that always exist come first.
    pub fn names(&self) -> Vec<&str> {
        [WRITTEN, RANDOM].into_iter().chain(self.defined.keys().map(String::as_str)).collect()
    }

    pub fn require(&self, name: &str) -> Result<(), Problem> {
        match self.names().contains(&name) {
            true => Ok(()),
            false => Err(Problem::unknown(["style", "styles"], name, self.names())),
        }
    }

    pub fn of(&self, team: Team) -> &str {
        self.chosen[team as usize].as_deref().unwrap_or(WRITTEN)
    }

    /// The key under `teams.styles` that chooses for a team.
    pub fn field(&self, team: Team) -> Field {
        let names = self.names().into_iter().map(str::to_owned).collect();
        Field::new(team.key(), Kind::Label(names)).or(WRITTEN.into())
    }

    pub fn build(&self, name: &str, keys: &Keys) -> Style {
        match self.defined.get(name) {
            Some(table) => table.build(keys),
            None if name == RANDOM => Style::Random,
            None => Style::Written,
        }
    }

    /// Every name is checked when it is read, so this cannot fail.
    pub fn table_mut(&mut self, name: &str) -> &mut StyleTable {
        Arc::make_mut(self.defined.get_mut(name).expect("the style is defined"))
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.defined.values().flat_map(|table| table.tactics.values().chain([&table.own]))
    }

    /// Adds its part of the canonical form to a file's.
    pub fn write(&self, json: &mut Json) {
        for (team, name) in Team::BOTH.iter().zip(&self.chosen).filter(|it| it.1.is_some()) {
            json["teams"]["styles"][team.key()] = json!(name);
        }
        for (name, table) in &self.defined {
            json["styles"][name] = table.to_json();
        }
    }
}
