//! `[attributes]`, `[power_attributes]`, `[constants]` and `[tables]`, which are read first, as
//! they decide what keys the other tables have.

use std::sync::Arc;

use super::Reader;
use super::node::Node;
use crate::diagnostic::{Problem, Span};
use crate::formula::Table;
use crate::model::{self, limits};
use crate::scenario::file::glossary::{Bearer, Declaration, check_cell, check_name};
use crate::scenario::keys::Keys;
use crate::scenario::keys::record::Record;
use crate::value::kind::{ANY_NUMBER, Field};
use crate::value::name;
use crate::words::quoted;

/// The sets of declared names, beside the two that [`Bearer::noun`] gives.
const NAME: &str = "name";

impl Reader {
    /// Reads a top-level key if it is one that declares.
    pub(super) fn read_declarations(&mut self, key: &str, table: &Node) {
        let bearer = Bearer::BOTH.into_iter().find(|bearer| bearer.key() == key);
        if bearer.is_none() && !["constants", "tables"].contains(&key) {
            return;
        }
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            let (name, span) = (name::normal(node.key), node.key_span());
            let claimed = self.claim(bearer.map_or(NAME, Bearer::noun), &name, &span);
            if self.problems.keep(claimed).is_none() || self.problems.is_full() {
                continue;
            }
            match bearer {
                Some(bearer) if self.file.glossary.of(bearer).len() < most(bearer) => {
                    self.read_attribute(bearer, &name, &node);
                }
                Some(bearer) => {
                    let title =
                        format!("a game can declare at most {} {}s", most(bearer), bearer.noun());
                    return self.problems.add(Problem::new(title).at(&span));
                }
                None if key == "tables" => self.read_table(name, &node),
                None => {
                    let constant = self.number(&node).unwrap_or_default();
                    Arc::make_mut(&mut self.file.glossary).constants.insert(name, constant);
                }
            }
        }
    }

    fn claim(&mut self, set: &'static str, name: &str, span: &Span) -> Result<(), Problem> {
        self.check_free(set, name, span)?;
        self.declared.insert((set, name.to_owned()), span.clone());
        Ok(())
    }

    fn check_free(&self, set: &'static str, name: &str, span: &Span) -> Result<(), Problem> {
        check_name(name).map_err(|problem| problem.at(span))?;
        let Some(first) = self.declared.get(&(set, name.to_owned())) else { return Ok(()) };
        let problem = Problem::new(format!("the {set} {} is declared twice", quoted(name)));
        let help = match set {
            NAME => "constants, tables, `let` and `once` share one set of names: rename one",
            _ => "rename or remove one of the two",
        };
        Err(problem.at(span).marking(first, "also declared here").help(help))
    }

    /// Refuses a name under `let` or `once` that stands for something else.
    pub(super) fn check_local(
        &self,
        name: &str,
        span: &Span,
        record: &Record,
    ) -> Result<(), Problem> {
        self.check_free(NAME, name, span)?;
        if ["let", "once"].iter().all(|group| record.get(&format!("{group}.{name}")).is_none()) {
            return Ok(());
        }
        let problem = Problem::new(format!("{} is under both `let` and `once`", quoted(name)));
        Err(problem.at(span).help("rename one of the two"))
    }

    fn number(&mut self, node: &Node) -> Option<f64> {
        self.problems.keep(node.setting(&Field::new(node.key, ANY_NUMBER)))?.as_f64()
    }

    fn read_attribute(&mut self, bearer: Bearer, name: &str, node: &Node) {
        let plain = Declaration::new(name, bearer, Record::default());
        let (fields, mut record, mut default) = (&plain.keys.fields, Record::default(), None);
        if node.value().is_table() {
            for (key, entry) in self.entries(node, &fields.steps("")) {
                match key {
                    "default" => default = Some(entry),
                    _ => self.read_key(&mut record, fields, key, &entry),
                }
            }
        } else if node.value().is_array() {
            let help = "write { labels = [\"WORD\", \"WORD\"] }";
            self.problems.add(node.mismatch("a default or a table").help(help));
        } else {
            default = Some(node.clone());
        }
        let limited = Declaration::new(name, bearer, record.filtered(|field| field.key != "team"));
        if let Some(node) = default.filter(|_| limited.problem(false).is_none()) {
            self.read_key(&mut record, &limited.keys.fields, "default", &node);
        }
        let attribute = Declaration::new(name, bearer, record);
        Arc::make_mut(&mut self.file.glossary).attributes[bearer as usize].push(attribute);
    }

    fn read_table(&mut self, name: String, node: &Node) {
        let (mut table, known) = (Table::default(), self.problems.len());
        for row in self.problems.keep(node.children()).into_iter().flatten() {
            let label = name::normal(row.key);
            let cells: Vec<_> = match row.children() {
                _ if label == "default" => {
                    table.default = self.number(&row);
                    continue;
                }
                Ok(cells) => {
                    cells.map(|it| (vec![label.clone(), name::normal(it.key)], it)).collect()
                }
                Err(_) => vec![(vec![label], row)],
            };
            for (labels, cell) in cells {
                let Some(number) = self.number(&cell) else { continue };
                let count = table.cells.keys().next().unwrap_or(&labels).len();
                self.cells.push((labels.clone(), count, cell.key_span()));
                table.cells.extend((labels.len() == count).then_some((labels, number)));
            }
        }
        if table == Table::default() && self.problems.len() == known {
            let problem = Problem::new(format!("the table {} is empty", quoted(&name)));
            self.problems
                .add(problem.at(&node.key_span()).help("write its numbers like fire.water = 0.5"));
        }
        Arc::make_mut(&mut self.file.glossary).tables.insert(name, table);
    }

    /// Checks the declarations together, and gives the file its keys if they are sound.
    pub(super) fn settle_declarations(&mut self, health: Option<Node>) {
        let known = self.problems.len();
        let health = health.and_then(|node| {
            let health = self.health(&node);
            self.problems.keep(health)
        });
        let is_unclear = self.problems.len() > known;
        Arc::make_mut(&mut self.file.glossary).settle(health.as_deref());
        let (glossary, plain) = (self.file.glossary.clone(), Keys::default());
        for bearer in Bearer::BOTH {
            let is_taken = |name: &str| match bearer {
                Bearer::Heroes => {
                    plain.member.fields.is_taken(name) || ["id", "tweaks"].contains(&name)
                }
                Bearer::Powers => plain.power.fields.is_taken(name),
            };
            for attribute in glossary.of(bearer) {
                let name = &attribute.declared.name;
                let is_built_in = model::Attribute::ALL.iter().any(|one| one.name() == name);
                let problem = if is_built_in && bearer == Bearer::Heroes {
                    (!glossary.game.is_blank() && !is_unclear).then(|| {
                        Problem::new(format!("`{name}` is an attribute of the built-in game"))
                            .help("remove it here, or start from a blank game: name a declared `health` under [rules]")
                    })
                } else {
                    is_taken(name).then(|| {
                        let owner = ["a hero or a member", "a power"][bearer as usize];
                        Problem::new(format!("`{name}` is already a key of {owner}"))
                            .help("choose another name")
                    })
                };
                let is_health = bearer == Bearer::Heroes && health.as_ref() == Some(name);
                if let Some(problem) = problem.or_else(|| attribute.problem(is_health)) {
                    self.problems.add(problem.at(&self.declared[&(bearer.noun(), name.clone())]));
                }
            }
        }
        for (labels, count, span) in std::mem::take(&mut self.cells) {
            if !self.problems.is_full() {
                self.problems
                    .keep(check_cell(&glossary.game, &labels, count).map_err(|it| it.at(&span)));
            }
        }
        if self.problems.len() == known {
            self.file.keys = Arc::make_mut(&mut self.file.glossary).keys().into();
        }
    }

    fn health(&self, node: &Node) -> Result<String, Problem> {
        let (name, glossary) = (name::normal(node.text()?), &self.file.glossary);
        if name == model::Attribute::Endurance.name()
            || glossary.place(Bearer::Heroes, &name).is_some()
        {
            return Ok(name);
        }
        let known = glossary.of(Bearer::Heroes).iter().map(|it| it.declared.name.as_str());
        let problem = Problem::unknown(["attribute", "declared attributes"], &name, known);
        Err(problem.at(&node.span()).help("`health` names an attribute that [attributes] declares"))
    }
}

fn most(bearer: Bearer) -> usize {
    [limits::ATTRIBUTES, limits::POWER_ATTRIBUTES][bearer as usize]
}
