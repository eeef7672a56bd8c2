//! What one table of a file says, by key.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};

/// The settings that a table gives, in the order of their declaration.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    field: Arc<Field>,
    value: Value,
    /// Whether the reader worked it out from other settings.
    implied: bool,
}

impl Record {
    /// `None` for a setting that the table leaves to something else.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn implied(&self, key: &str) -> Option<&Value> {
        self.entry(key).filter(|entry| entry.implied).map(|entry| &entry.value)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.field.key == key)
    }

    /// The names that a key lists, if the table has it.
    pub fn names(&self, key: &str) -> Option<impl Iterator<Item = &str>> {
        self.get(key)?.as_text().map(name::split)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<Field>, &Value)> {
        self.0.iter().map(|entry| (&entry.field, &entry.value))
    }

    /// Whether it gives a key another value than its default.
    pub fn says(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|it| it.field.default.as_ref() != Some(&it.value))
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.get(key).and_then(Value::as_text) == Some(word)
    }

    /// Whether it has a key under `group`, as `aura.attack` is under `aura`.
    pub fn has_under(&self, group: &str) -> bool {
        self.iter().any(|(it, _)| it.key.strip_prefix(group).is_some_and(|it| it.starts_with('.')))
    }

    /// The definitions that it names, and the statuses that it gives.
    pub fn leads_to(&self) -> impl Iterator<Item = (Section, &str)> {
        self.iter().flat_map(|(field, value)| field.leads_to(value))
    }

    pub fn filtered(&self, keep: impl Fn(&Field) -> bool) -> Self {
        Self(self.0.iter().filter(|entry| keep(&entry.field)).cloned().collect())
    }

    /// Takes every setting that `other` has.
    pub fn overlay(&mut self, other: &Self) {
        other.0.iter().for_each(|entry| self.put(entry.clone()));
    }

    /// Stores a value that `field` has read.
    pub fn set(&mut self, field: &Arc<Field>, value: Value) {
        self.put(Entry { field: field.clone(), value, implied: false });
    }

    pub fn imply(&mut self, field: &Arc<Field>, value: Value) {
        self.put(Entry { field: field.clone(), value, implied: true });
    }

    fn put(&mut self, new: Entry) {
        self.0.retain(|entry| entry.field.key != new.field.key);
        self.0.insert(self.0.partition_point(|entry| entry.field.rank <= new.field.rank), new);
    }

    /// The canonical form, with the defaults of the basic keys among `fields` written out.
    pub fn to_json<'a>(
        &self,
        fields: impl IntoIterator<Item = &'a Arc<Field>>,
    ) -> Map<String, Json> {
        let mut whole = self.clone();
        for field in
            fields.into_iter().filter(|field| field.basic && self.get(&field.key).is_none())
        {
            field.default.iter().for_each(|default| whole.set(field, default.clone()));
        }
        let mut json = Json::Object(Map::new());
        for (field, value) in whole.iter() {
            let place = field.key.split('.').fold(&mut json, |table, step| &mut table[step]);
            *place = written(field, value);
        }
        json.as_object_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// A value as a file has it.
pub(crate) fn written(field: &Field, value: &Value) -> Json {
    match (&field.kind, value) {
        (kind, Value::Text(names)) if kind.is_list() => name::split(names).collect(),
        (Kind::Labels, Value::Text(labels)) => labels.split(',').collect(),
        (_, Value::Aim(aim, formula)) => serde_json::json!({ *aim: formula.text() }),
        (Kind::Real(_), _) if field.basic => value.as_f64().into(),
        _ => serde_json::json!(value),
    }
}
