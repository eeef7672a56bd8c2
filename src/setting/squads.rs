//! A design's `[squads]` table: what its formulas read, and what they come to for each hero.

use std::collections::HashSet;

use super::Adjustables;
use super::design::Design;
use super::path::{Owner, Path};
use crate::Result;
use crate::formula::{Folding, Formula, Source, Throw, Type};
use crate::model::OfSquad;
use crate::scenario::file::Member;
use crate::scenario::file::glossary::Bearer;
use crate::scenario::file::squads::{Chosen, Squads};
use crate::scenario::resolve;
use crate::value::name::Section;
use crate::words::listing;

impl Design {
    pub(crate) fn squads(&self) -> &Squads {
        &self.file.squads
    }

    pub(crate) fn has_squads(&self) -> bool {
        *self.squads() != Squads::default()
    }

    pub(crate) fn squad_size(&self) -> Option<usize> {
        self.squads().size
    }

    /// The table's keys, which no path names, with their values as text.
    pub(crate) fn keys_of_squads(&self) -> Vec<(String, String)> {
        let json = self.to_json();
        let entry = |(key, value): (&String, &serde_json::Value)| {
            (
                format!("squads.{key}"),
                value.as_str().map_or_else(|| value.to_string(), String::from),
            )
        };
        json["squads"].as_object().into_iter().flatten().map(entry).collect()
    }

    /// Each attribute of a hero as a formula reads it, equipment included.
    pub(crate) fn starting_values(&self, hero: &str) -> Result<Vec<f64>> {
        Ok(resolve::starting_values(&self.file, &Member::of(hero, &self.file.keys))?)
    }

    /// The heroes that the table's `heroes` chooses, if it has that key.
    pub(crate) fn chosen_for_squads(&self) -> Result<Option<Vec<String>>> {
        let mut heroes = self.hero_names();
        match &self.squads().heroes {
            None => return Ok(None),
            Some(Chosen::Named(names)) => heroes.retain(|hero| names.contains(hero)),
            Some(Chosen::Where(formula)) => {
                let values = heroes.iter().map(|hero| self.starting_values(hero));
                let values = values.collect::<Result<Vec<_>>>()?;
                let mut holds = self.of_each(formula, Type::Truth, &values)?.into_iter();
                heroes.retain(|_| holds.next() != Some(0.0));
            }
        }
        Ok(Some(heroes))
    }

    /// What the table's `order` comes to for heroes with these starting `values`.
    pub(crate) fn precedence(&self, values: &[Vec<f64>]) -> Result<Option<Vec<f64>>> {
        self.squads().order.as_ref().map(|it| self.of_each(it, Type::Number, values)).transpose()
    }

    fn of_each(&self, formula: &Formula, wanted: Type, values: &[Vec<f64>]) -> Result<Vec<f64>> {
        let (program, mut steps) = (self.game().bind_to_squad(formula, wanted, false)?, Vec::new());
        Ok(values.iter().map(|hero| program.evaluate(&mut OneHero(hero), &mut steps)).collect())
    }

    /// Takes from a search the numbers that would change which squads are legal, under this `rule`
    /// and the table's.
    pub(crate) fn keep_squads_legal(&self, rule: Option<&Formula>, numbers: &mut Adjustables) {
        let is_read =
            |path: &Path| self.reads_setting(self.squads().conditions().chain(rule), path);
        numbers.fixed.retain(|path| !is_read(path));
        let kept = numbers.free.extract_if(.., |it| is_read(&it.path));
        let kept = listing(kept.map(|it| it.path.to_string()), 3);
        if !kept.is_empty() {
            numbers
                .warnings
                .push(format!("the patch leaves {kept} alone, so that the same squads stay legal"));
        }
    }

    /// Whether formulas of heroes read a setting, perhaps through the formula of an attribute.
    pub(crate) fn reads_setting<'a>(
        &'a self,
        formulas: impl Iterator<Item = &'a Formula>,
        path: &Path,
    ) -> bool {
        let (file, mut pending, mut read) = (&self.file, Vec::from_iter(formulas), HashSet::new());
        let of_attribute = |attribute: &'a str| {
            let heroes = match &path.owner {
                Owner::Definition(Section::Heroes, hero) => vec![hero.as_str()],
                _ => file.names(Section::Heroes),
            };
            let heroes = heroes.into_iter().map(|hero| file.definition(Section::Heroes, hero));
            let records = heroes.chain([&file.glossary.defaults]);
            Vec::from_iter(records.filter_map(|it| it.get(attribute)?.formula()))
        };
        while let Some(formula) = pending.pop() {
            for name in formula.names() {
                let attribute = name.rsplit_once('.').map(|(_, attribute)| attribute);
                if read.insert((attribute.is_some(), attribute.unwrap_or(name))) {
                    pending.extend(attribute.into_iter().flat_map(of_attribute));
                }
            }
        }
        let has = |attribute: &str| read.contains(&(true, attribute));
        match &path.owner {
            Owner::Constants => read.contains(&(false, path.key())),
            Owner::Table(name) => read.contains(&(false, name)),
            Owner::Attribute(Bearer::Heroes, at) => {
                has(&file.glossary.of(Bearer::Heroes)[*at].declared.name)
            }
            Owner::Definition(Section::Heroes, _) => has(path.key()),
            Owner::Definition(Section::Equipment, _) => {
                path.key().strip_prefix("effect.").is_some_and(has)
            }
            _ => false,
        }
    }
}

struct OneHero<'a>(&'a [f64]);

impl Source<OfSquad> for OneHero<'_> {
    fn read(&mut self, input: OfSquad) -> f64 {
        if let OfSquad::A(attribute) = input { self.0[attribute] } else { 0.0 }
    }

    fn roll(&mut self, _: u32, _: Throw) -> f64 {
        unreachable!("a formula of one hero rolls no dice")
    }

    fn fold(&mut self, _: &Folding<OfSquad>) -> f64 {
        unreachable!("a formula of one hero has no groups")
    }
}
