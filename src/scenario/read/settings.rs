//! Reading the keys of one TOML table.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Reader;
use super::node::Node;
use crate::diagnostic::{Problem, Span, closest};
use crate::model::limits::LABELS;
use crate::scenario::file::File;
use crate::scenario::file::glossary::{Bearer, check_label};
use crate::scenario::keys::Fields;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};
use crate::words::{all_of, any_of, printable, quoted};

/// How many uses of one unknown name are shown.
const MOST_USES: usize = 4;
/// How many names one `let` or `once` can have.
const MOST_NAMES: usize = 1000;
const LONGEST_TITLE: usize = 1000;

pub(super) type Entries<'a> = Vec<(&'a str, Node<'a>)>;

impl Reader {
    /// The entries of a table whose keys must be among `keys`.
    pub(super) fn entries<'a>(&mut self, table: &Node<'a>, keys: &[&str]) -> Entries<'a> {
        let mut entries = Vec::new();
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            if keys.contains(&node.key) {
                entries.push((node.key, node));
            } else if !self.problems.is_full() {
                self.problems.add(unknown_key(&node, keys, &self.file));
                // What a misspelt section defines would be reported as unknown at each use.
                self.incomplete |= keys == super::KEYS && node.value().is_table();
            }
        }
        entries
    }

    /// Notes which of `required` a table lacks. A misspelt key has had its error already.
    pub(super) fn require_keys(&mut self, table: &Node, what: &str, required: &[&str]) {
        let Ok(children) = table.children() else { return };
        // A declared `hp` is a key of its own, and no slip for `endurance`.
        let keys = &self.file.keys.member.fields;
        let meant: Vec<_> = children
            .filter(|node| required.contains(&node.key) || keys.find(node.key).is_none())
            .take(100)
            .filter_map(|node| closest(node.key, required.iter().copied()))
            .collect();
        let missing = any_of(required.iter().copied().filter(|key| !meant.contains(key)));
        if !missing.is_empty() {
            let mut help = format!("it needs {}", all_of(required.iter().copied()));
            let glossary = &self.file.glossary;
            let extends = !glossary.game.is_blank() && !glossary.of(Bearer::Heroes).is_empty();
            if extends && crate::model::Attribute::ALL.iter().any(|it| missing.contains(it.name()))
            {
                help += "; to play without the built-in four, name your health under [rules], as in health = \"hp\"";
            }
            self.problems.add(
                Problem::new(format!("{what} has no {missing}")).at(&table.key_span()).help(help),
            );
        }
    }

    /// A table that holds nothing but a record's settings.
    pub(super) fn record(&mut self, table: &Node, fields: &Fields) -> Record {
        let mut record = Record::default();
        for (key, node) in self.entries(table, &fields.steps("")) {
            self.read_key(&mut record, fields, key, &node);
        }
        record
    }

    /// Reads a key, which is dotted below the top of its record: one setting, or a table of them.
    pub(super) fn read_key(
        &mut self,
        record: &mut Record,
        fields: &Fields,
        key: &str,
        node: &Node,
    ) {
        if let Some(field) = fields.find(key) {
            return self.read_field(record, &field, node);
        }
        if fields.open(key).is_some() {
            return self.read_names(record, fields, key, node);
        }
        let start = format!("{key}.");
        let parts = fields.steps(&start);
        if key == "summon" && node.children().is_ok_and(|mut parts| parts.next().is_none()) {
            let problem = Problem::new("this is a `summon` of nobody").at(&node.span());
            return self.problems.add(problem.help("name the hero: summon = { hero = \"NAME\" }"));
        }
        if node.value().is_table() {
            for (part, node) in self.entries(node, &parts) {
                self.read_key(record, fields, &format!("{start}{part}"), &node);
            }
            return;
        }
        // Only the parts that the built-in game has can be given as a list.
        let listed: Vec<_> =
            fields.iter().filter(|it| it.basic && it.key.starts_with(&start)).collect();
        let problem = match node.items("") {
            _ if key == "summon" => node.mismatch("a table").help("write { hero = \"NAME\" }"),
            _ if listed.is_empty() => {
                let names = any_of(fields.iter().filter_map(|it| it.key.strip_prefix(&start)));
                let help = format!("write {{ NAME = 5 }}, where NAME is {names}");
                node.mismatch("a table").help(help)
            }
            Ok(items) if items.len() == listed.len() => {
                return listed
                    .iter()
                    .zip(items)
                    .for_each(|(it, item)| self.read_field(record, it, &item));
            }
            _ => {
                let (count, first) = (listed.len(), parts[0]);
                let help = format!(
                    "write [{}], or name the parts: {{ {first} = 5 }}",
                    parts[..count].join(", ")
                );
                Problem::new(format!("`{key}` must be a list of {count} numbers, or a table"))
                    .at(&node.span())
                    .help(help)
            }
        };
        self.problems.add(problem);
    }

    /// Reads `let` or `once`.
    fn read_names(&mut self, record: &mut Record, fields: &Fields, key: &str, table: &Node) {
        let nodes =
            table.children().map_err(|it| it.help(format!("write {key}.NAME = \"FORMULA\"")));
        for (index, node) in self.problems.keep(nodes).into_iter().flatten().enumerate() {
            let (name, span) = (name::normal(node.key), node.key_span());
            if index == MOST_NAMES {
                let problem = Problem::new(format!("`{key}` can have at most {MOST_NAMES} names"));
                return self.problems.add(problem.at(&span));
            }
            if self.problems.keep(self.check_local(&name, &span, record)).is_some() {
                self.read_key(record, fields, &format!("{key}.{name}"), &node);
            }
        }
    }

    fn read_field(&mut self, record: &mut Record, field: &Arc<Field>, node: &Node) {
        let value = match field.kind {
            Kind::Names(section) => self.names(field, section, node),
            Kind::Labels => labels(node),
            _ => node.setting(field).inspect(|value| self.refer_to_all(field, value, &node.span())),
        };
        if let Some(value) = self.problems.keep(value) {
            record.set(field, value);
        }
    }

    fn names(&mut self, field: &Field, section: Section, node: &Node) -> Result<Value, Problem> {
        let items = node.items("[\"NAME\", \"NAME\"]")?;
        field.check_length(section, items.len()).map_err(|problem| problem.at(&node.key_span()))?;
        let mut names = Vec::new();
        for item in items {
            let text = item.text().map_err(|_| item.mismatch("a list of names in quotes"))?;
            names.push(name::normal(text));
            self.refer(section, &name::normal(text), &item.span());
        }
        Ok(Value::Text(name::joined(&names)))
    }

    /// Notes the names and the formula that a value holds.
    pub(super) fn refer_to_all(&mut self, field: &Field, value: &Value, span: &Span) {
        value.locate(span);
        for (section, name) in field.references(value) {
            self.refer(section, name, &span.narrowed(name));
        }
    }

    /// Notes a use of a name, whose definition may come later.
    pub(super) fn refer(&mut self, section: Section, name: &str, span: &Span) {
        if !self.file.defines(section, name) {
            let uses = self.references.entry((section, name.to_owned())).or_default();
            uses.extend((uses.len() < MOST_USES).then(|| span.clone()));
        }
    }

    /// A title. It may be anything but blank, and keeps no character that a terminal would obey.
    pub(super) fn free_text(&mut self, node: &Node) -> Option<String> {
        let text = printable(&self.problems.keep(node.text())?.trim().nfc().collect::<String>());
        if text.is_empty() || text.chars().count() > LONGEST_TITLE {
            let problem = Problem::new(format!("a name must have 1 to {LONGEST_TITLE} characters"))
                .at(&node.span());
            self.problems.add(problem.help("leave the key out to get the default"));
        }
        Some(text)
    }
}

fn labels(node: &Node) -> Result<Value, Problem> {
    let (items, mut labels) = (node.items("[\"WORD\", \"WORD\"]")?, Vec::new());
    if !(1..=LABELS).contains(&items.len()) {
        let title = format!("an attribute can have 1 to {LABELS} labels, not {}", items.len());
        return Err(Problem::new(title).at(&node.key_span()));
    }
    for item in items {
        let label =
            name::normal(item.text().map_err(|_| item.mismatch("a list of words in quotes"))?);
        check_label(&label).map_err(|problem| problem.at(&item.span()))?;
        if labels.contains(&label) {
            let problem = Problem::new(format!("the label {} is listed twice", quoted(&label)));
            return Err(problem.at(&item.span()).help("remove one of the two"));
        }
        labels.push(label);
    }
    Ok(Value::Text(labels.join(",")))
}

fn unknown_key(node: &Node, keys: &[&str], file: &File) -> Problem {
    let (key, game) = (node.key, &file.glossary.game);
    let attribute = game.number_of(key).map(|number| &game.attributes()[number]);
    let has_synonym = closest(key, keys.iter().copied())
        .is_some_and(|near| !near.contains(key) && !key.contains(near));
    let is_of_scores = keys.contains(&game.attributes()[game.health()].name.as_str());
    let is_stacks = file.defines(Section::Statuses, key) || game.tags().any(|(tag, _)| tag == key);
    let rules = &file.keys.rules.fields;
    let is_a_rule = rules.is_taken(key) || (keys == super::KEYS && rules.steps("").contains(&key));
    // A key in the wrong table: most often a header was forgotten.
    let home = match key {
        _ if attribute.is_some_and(|it| !it.labels.is_empty()) && is_of_scores => {
            let problem =
                Problem::new(format!("{} holds a label, which never changes", quoted(key)));
            return problem.at(&node.key_span()).help("for a state that changes, declare a number");
        }
        _ if attribute.is_some() && keys.contains(&"effect") => {
            format!("in the effect: effect = {{ {key} = … }}")
        }
        _ if (attribute.is_some() || is_stacks) && keys == ["b", "a"] => {
            format!("to someone: `b.{key}` is the target's, and `a.{key}` the user's")
        }
        _ if is_stacks && (is_of_scores || keys.contains(&"cooldown")) => {
            format!("in a power's `change`, where statuses come and go: change = {{ b.{key} = 1 }}")
        }
        "fights" => "at the top level: give each fight a [[fights]] header".to_owned(),
        _ if is_a_rule && !has_synonym && !is_of_scores => "under a [rules] header".to_owned(),
        "a" | "b" => "under a [teams] header".to_owned(),
        "include" => "at the top of the file, before any header".to_owned(),
        "at" | "id" | "count" => format!("to a member of a team: {{ hero = \"HERO\", {key} = … }}"),
        _ => {
            let is_gone = |key: &str| {
                file.keys.rules.fields.find(key).is_some_and(|it| !file.has_use_for(&it))
            };
            let offered = keys.iter().copied().filter(|key| !is_gone(key));
            let problem = Problem::unknown(["key", "keys here"], key, offered);
            let table = match closest(key, keys.iter().copied()) {
                None if is_of_scores => "attributes",
                None if keys.contains(&"cooldown") => "power_attributes",
                _ => return problem.at(&node.key_span()),
            };
            let help = format!("to give the game such an attribute, declare it under [{table}]");
            let problem = problem.at(&node.key_span()).help(help);
            return match keys.contains(&"start") {
                true => problem.help(format!("for a status, define [statuses.{key}]")),
                false => problem,
            };
        }
    };
    Problem::new(format!("unknown key `{key}` in this table"))
        .at(&node.key_span())
        .help(format!("it belongs {home}"))
}
