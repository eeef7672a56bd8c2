//! The `[squads]` table: which squads a player may field.

use serde_json::{Value as Json, json};

use super::File;
use crate::formula::Formula;
use crate::value::name::Section;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Squads {
    pub size: Option<usize>,
    /// `where`.
    pub rule: Option<Formula>,
    /// The highest stands in front.
    pub order: Option<Formula>,
    pub heroes: Option<Chosen>,
    pub except: Vec<String>,
    pub also: Vec<String>,
}

/// The heroes who may enter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Chosen {
    Named(Vec<String>),
    Where(Formula),
}

impl Squads {
    /// Those that decide which squads there are.
    pub fn conditions(&self) -> impl Iterator<Item = &Formula> {
        let of_heroes = self.heroes.iter().filter_map(|chosen| match chosen {
            Chosen::Where(formula) => Some(formula),
            Chosen::Named(_) => None,
        });
        self.rule.iter().chain(of_heroes)
    }

    /// A trimmed `file` lacks some of the heroes that were named.
    pub(super) fn to_json(&self, file: &File) -> Json {
        let defined = |names: &[String]| {
            Json::from_iter(names.iter().filter(|it| file.defines(Section::Heroes, it)).cloned())
        };
        let list = |names: &[String]| (!names.is_empty()).then(|| defined(names));
        let heroes = self.heroes.as_ref().map(|chosen| match chosen {
            Chosen::Named(names) => defined(names),
            Chosen::Where(formula) => json!(formula.text()),
        });
        let keys = [
            ("size", self.size.map(Json::from)),
            ("where", self.rule.as_ref().map(|it| json!(it.text()))),
            ("order", self.order.as_ref().map(|it| json!(it.text()))),
            ("heroes", heroes),
            ("except", list(&self.except)),
            ("also", list(&self.also)),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}
