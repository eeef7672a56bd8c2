//! Reading the keys of one TOML table.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Reader;
use super::node::Node;
use crate::config::keys::Keys;
use crate::config::kind::{Field, Kind};
use crate::config::name::{self, Section};
use crate::config::problem::{Problem, Span};
use crate::config::record::Record;
use crate::config::suggest::closest;
use crate::config::value::Value;
use crate::model::Attribute;
use crate::words::{all_of, any_of, printable};

/// How many uses of one unknown name are shown.
const MOST_USES: usize = 4;
const LONGEST_TITLE: usize = 1000;

pub(super) type Entries<'a> = Vec<(&'a str, Node<'a>)>;

/// The keys of a record's table: `effect` stands for its four parts.
pub(super) fn keys_of(fields: &[Arc<Field>]) -> Vec<&str> {
    let mut keys: Vec<_> = fields.iter().map(|field| group(field)).collect();
    keys.dedup();
    keys
}

fn group(field: &Field) -> &str {
    field.key.split('.').next().unwrap_or_default()
}

impl Reader {
    /// The entries of a table whose keys must be among `keys`.
    pub(super) fn entries<'a>(&mut self, table: &Node<'a>, keys: &[&str]) -> Entries<'a> {
        let mut entries = Vec::new();
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            if keys.contains(&node.key) {
                entries.push((node.key, node));
            } else if !self.problems.is_full() {
                self.problems.add(unknown_key(&node, keys, &self.file.keys));
                // What a misspelt section defines would be reported as unknown at each use.
                self.incomplete |= keys == super::KEYS && node.value().is_table();
            }
        }
        entries
    }

    /// Notes which of `required` a table lacks. A misspelt key has had its error already.
    pub(super) fn require_keys(&mut self, table: &Node, what: &str, required: &[&str]) {
        let Ok(children) = table.children() else { return };
        let meant: Vec<_> = children
            .take(100)
            .filter_map(|node| closest(node.key, required.iter().copied()))
            .collect();
        let missing = any_of(required.iter().copied().filter(|key| !meant.contains(key)));
        if !missing.is_empty() {
            let help = format!("it needs {}", all_of(required.iter().copied()));
            self.problems.add(
                Problem::new(format!("{what} has no {missing}")).at(&table.key_span()).help(help),
            );
        }
    }

    /// A table that holds nothing but a record's settings.
    pub(super) fn record(&mut self, table: &Node, fields: &[Arc<Field>]) -> Record {
        let mut record = Record::default();
        for (_, node) in self.entries(table, &keys_of(fields)) {
            self.read_key(&mut record, fields, &node);
        }
        record
    }

    pub(super) fn read_key(&mut self, record: &mut Record, fields: &[Arc<Field>], node: &Node) {
        let fields: Vec<_> = fields.iter().filter(|field| group(field) == node.key).collect();
        if let [field] = fields[..] {
            return self.read_field(record, field, node);
        }
        let parts: Vec<_> = fields.iter().map(|field| &field.key[node.key.len() + 1..]).collect();
        if node.value().is_table() {
            for (key, node) in self.entries(node, &parts) {
                let index = parts.iter().position(|part| *part == key).unwrap_or_default();
                self.read_field(record, fields[index], &node);
            }
            return;
        }
        match node.items("") {
            Ok(items) if items.len() == parts.len() => {
                fields
                    .iter()
                    .zip(items)
                    .for_each(|(field, item)| self.read_field(record, field, &item));
            }
            _ => {
                let title =
                    format!("`{}` must be a list of {} numbers, or a table", node.key, parts.len());
                let help = format!(
                    "write [{}], or name the parts: {{ {} = 5 }}",
                    parts.join(", "),
                    parts[0]
                );
                self.problems.add(Problem::new(title).at(&node.span()).help(help));
            }
        }
    }

    fn read_field(&mut self, record: &mut Record, field: &Arc<Field>, node: &Node) {
        let value = match field.kind {
            Kind::Names(section) => self.names(field, section, node),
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

    pub(super) fn refer_to_all(&mut self, field: &Field, value: &Value, span: &Span) {
        for (section, name) in field.kind.references(value) {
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

fn unknown_key(node: &Node, keys: &[&str], all: &Keys) -> Problem {
    let key = node.key;
    let is_attribute = Attribute::ALL.map(Attribute::name).contains(&key);
    // A key in the wrong table: most often a header was forgotten.
    let home = match key {
        _ if is_attribute && keys.contains(&"effect") => {
            format!("in the effect: effect = {{ {key} = … }}")
        }
        _ if keys_of(&all.rules.fields).contains(&key) => "under a [rules] header".to_owned(),
        "a" | "b" => "under a [teams] header".to_owned(),
        "include" => "at the top of the file, before any header".to_owned(),
        "at" | "id" => format!("to a member of a team: {{ hero = \"HERO\", {key} = … }}"),
        _ => {
            return Problem::unknown(["key", "keys here"], key, keys.iter().copied())
                .at(&node.key_span());
        }
    };
    Problem::new(format!("unknown key `{key}` in this table"))
        .at(&node.key_span())
        .help(format!("it belongs {home}"))
}
