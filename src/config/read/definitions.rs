//! Heroes, powers and equipment, from whichever file or sheet they come.

use super::Reader;
use super::node::Node;
use crate::config::file::{Equipment, Hero, Power};
use crate::config::name::{self, Section};
use crate::config::problem::{Problem, Span};
use crate::config::record::Record;
use crate::model::Attribute;
use crate::words::quoted;

/// A definition of any section.
pub(super) enum Definition {
    Power(Power),
    Equipment(Equipment),
    Hero(Hero),
}

impl Definition {
    pub fn blank(section: Section) -> Self {
        match section {
            Section::Powers => Self::Power(Power::default()),
            Section::Equipment => Self::Equipment(Equipment::default()),
            Section::Heroes => Self::Hero(Hero::default()),
        }
    }

    pub fn record(&mut self) -> &mut dyn Record {
        match self {
            Self::Power(power) => power,
            Self::Equipment(item) => item,
            Self::Hero(hero) => hero,
        }
    }
}

pub(in crate::config) fn stacking_problem(power: &str) -> Problem {
    Problem::new(format!("power {} is permanent, so it cannot have `stacks = false`", quoted(power)))
        .help("a permanent effect applies each time it lands: let it stack, or give it a duration in rounds")
}

impl Reader {
    pub(super) fn read_section(&mut self, section: Section, node: &Node) {
        let tables = node.children().map_err(|problem| {
            problem.help(format!("give each its own header: [{}.NAME]", section.key()))
        });
        self.incomplete |= tables.is_err();
        for table in self.problems.keep(tables).into_iter().flatten() {
            if self.problems.is_full() {
                return;
            }
            let (mut definition, known) = (Definition::blank(section), self.problems.len());
            let record = definition.record();
            for (_, node) in self.entries(&table, &super::settings::keys_of(record)) {
                self.read_key(record, &node);
            }
            if section == Section::Heroes {
                let what = format!("hero {}", quoted(table.key));
                self.require_keys(&table, &what, &Attribute::ALL.map(Attribute::name));
            }
            let sound = self.problems.len() == known;
            self.define(section, table.key, &table.key_span(), definition, sound);
        }
    }

    /// Adds a definition, even one that is not `sound`, so that its uses bring no more errors.
    pub(super) fn define(
        &mut self,
        section: Section,
        name: &str,
        span: &Span,
        definition: Definition,
        sound: bool,
    ) {
        let checked = name::checked(name).map_err(|problem| problem.at(span));
        let name = self.problems.keep(checked).unwrap_or_else(|| name::normal(name));
        if let Some(first) = self.defined.insert((section, name.clone()), span.clone()) {
            let problem =
                Problem::new(format!("{} {} is defined twice", section.noun(), quoted(&name)));
            self.problems.add(
                problem
                    .at(span)
                    .marking(&first, "also defined here")
                    .help("rename or remove one of the two"),
            );
        }
        match definition {
            Definition::Hero(hero) => self.file.heroes.insert(name, hero),
            Definition::Power(mut power) => {
                power.settle();
                if power.is_contradictory() {
                    self.problems.add(stacking_problem(&name).at(span));
                }
                self.file.powers.insert(name, power);
            }
            Definition::Equipment(mut item) => {
                if sound && item.effect == Default::default() && item.powers.is_empty() {
                    let problem = Problem::new(format!("equipment {} does nothing", quoted(&name)));
                    self.problems
                        .add(problem.at(span).help("give it an `effect`, `powers`, or both"));
                }
                item.effect.settle();
                self.file.equipment.insert(name, item);
            }
        }
    }
}
