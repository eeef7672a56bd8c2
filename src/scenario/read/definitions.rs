//! Heroes, powers, equipment and statuses, from whichever file or sheet they come.

use std::sync::Arc;

use super::Reader;
use super::node::Node;
use crate::diagnostic::{Problem, Span};
use crate::model::limits::STATUSES;
use crate::scenario::keys::Worded;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve::contradictions::check_definition;
use crate::value::name::{self, Section};
use crate::words::quoted;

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
            let (keys, known) = (self.file.keys.clone(), self.problems.len());
            let definition = self.record(&table, keys.of(section));
            let required = keys.of(section).iter().filter(|field| field.required);
            let required: Vec<_> = required.map(|field| field.key.as_str()).collect();
            self.require_keys(
                &table,
                &format!("{} {}", section.noun(), quoted(table.key)),
                &required,
            );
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
        mut definition: Record,
        sound: bool,
    ) {
        let checked = name::checked(name).map_err(|problem| problem.at(span));
        let name = self.problems.keep(checked).unwrap_or_else(|| name::normal(name));
        if let Some(first) = self.origins.names.insert((section, name.clone()), span.clone()) {
            let problem =
                Problem::new(format!("{} {} is defined twice", section.noun(), quoted(&name)));
            self.problems.add(
                problem
                    .at(span)
                    .marking(&first, "also defined here")
                    .help("rename or remove one of the two"),
            );
        }
        let keys = &self.file.keys.power;
        // From here on no change of effect can alter whom a power affects.
        if section == Section::Powers && definition.get("affects").is_none() {
            let affects = keys.build(&definition).implied_affects();
            definition.imply(keys.field("affects"), affects.word().into());
        }
        if section == Section::Statuses && self.file.glossary.statuses.len() <= STATUSES {
            Arc::make_mut(&mut self.file.glossary).declare_status(&name, &definition);
        }
        if sound {
            let checked = check_definition(&self.file, section, &name, &definition);
            self.problems.keep(checked.map_err(|problem| problem.at(span)));
        }
        let is_idle = definition.iter().all(|(_, value)| value.as_text() == Some(name::NONE));
        if section == Section::Equipment && sound && is_idle {
            let problem = Problem::new(format!("equipment {} does nothing", quoted(&name)));
            self.problems.add(problem.at(span).help("give it an `effect`, `powers`, or both"));
        }
        self.file.definitions[section as usize].insert(name, definition);
    }
}
