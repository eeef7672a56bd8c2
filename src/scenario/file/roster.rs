//! Definitions by name.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A map that is cheap to copy and change: each point of a sweep does both, and must not pay for
/// the definitions that it leaves alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster<T> {
    shared: Arc<BTreeMap<String, T>>,
    changed: BTreeMap<String, T>,
}

impl<T: Clone> Roster<T> {
    pub fn insert(&mut self, name: String, definition: T) {
        Arc::make_mut(&mut self.shared).insert(name, definition);
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.changed.get(name).or_else(|| self.shared.get(name))
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        let original = self.shared.get(name)?;
        Some(self.changed.entry(name.to_owned()).or_insert_with(|| original.clone()))
    }

    /// In alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.shared.keys().map(String::as_str)
    }

    /// The definitions that differ from the file's.
    pub fn changed(&self) -> impl Iterator<Item = (&String, &T)> {
        self.changed.iter()
    }
}
