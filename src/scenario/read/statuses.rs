//! `[statuses]` and their sheets. They are read before other definitions, to which their names and
//! tags give keys.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Reader;
use super::includes::Layer;
use crate::diagnostic::Problem;
use crate::model::limits::{STATUSES, TAGS};
use crate::scenario::file::glossary::check_name;
use crate::value::name::Section;
use crate::words::quoted;

impl Reader {
    pub(super) fn read_statuses(&mut self, layers: &[Layer]) {
        let (section, known) = (Section::Statuses, self.problems.len());
        for layer in layers {
            layer.get(section.key()).into_iter().for_each(|it| self.read_section(section, it));
            let sheets = layer.get("sheets").and_then(|table| table.children().ok());
            for node in sheets.into_iter().flatten().filter(|node| node.key == section.key()) {
                self.note_sheet(section, &node, layer.folder);
            }
        }
        self.read_sheets();
        let (glossary, mut tags) = (self.file.glossary.clone(), BTreeSet::new());
        for (number, (name, own_tags)) in glossary.statuses.iter().enumerate() {
            let too_many = |most: usize, what: &str| {
                Err(Problem::new(format!("a game can have at most {most} {what}"))
                    .help("remove those that the battle doesn't need"))
            };
            let new_tags = Vec::from_iter(own_tags.iter().filter(|&tag| tags.insert(tag)));
            let outcome = match number {
                STATUSES => too_many(STATUSES, "statuses"),
                _ if tags.len() > TAGS && !new_tags.is_empty() => too_many(TAGS, "tags"),
                _ => (self.check_status_name(name))
                    .and_then(|()| new_tags.iter().try_for_each(|tag| self.check_tag(tag))),
            };
            let span = &self.origins.names[&(section, name.clone())];
            self.problems.keep(outcome.map_err(|problem| problem.at(span)));
            if number == STATUSES || tags.len() > TAGS {
                break;
            }
        }
        if !glossary.statuses.is_empty() && self.problems.len() == known {
            let game = &glossary.game;
            let health = game.is_blank().then(|| game.attributes()[game.health()].name.as_str());
            let glossary = Arc::make_mut(&mut self.file.glossary);
            glossary.settle(health);
            glossary.tags = tags.into_iter().cloned().collect();
            self.file.keys = glossary.keys().into();
        }
    }

    /// A hero's key for the stacks that it starts with has the status's name.
    fn check_status_name(&self, name: &str) -> Result<(), Problem> {
        self.check_word("status", name)?;
        if self.file.keys.member.fields.is_taken(name) || ["id", "tweaks"].contains(&name) {
            let problem = Problem::new(format!("`{name}` is already a key of a hero or a member"));
            return Err(problem.help("choose another name"));
        }
        Ok(())
    }

    fn check_tag(&self, tag: &str) -> Result<(), Problem> {
        self.check_word("tag", tag)?;
        if self.file.defines(Section::Statuses, tag) {
            return Err(clash("tag", tag, "a status"));
        }
        Ok(())
    }

    fn check_word(&self, noun: &str, name: &str) -> Result<(), Problem> {
        check_name(name)
            .map_err(|problem| problem.help(format!("formulas read a {noun} as `b.NAME`")))?;
        match self.file.glossary.game.number_of(name) {
            Some(_) => Err(clash(noun, name, "an attribute")),
            None => Ok(()),
        }
    }
}

fn clash(noun: &str, name: &str, other: &str) -> Problem {
    Problem::new(format!("the {noun} {} has the name of {other}", quoted(name)))
        .help(format!("`b.{name}` could be either: rename one of the two"))
}
