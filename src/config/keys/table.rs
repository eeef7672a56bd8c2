//! The keys of one table, each with its place in the model.

use std::fmt;
use std::sync::Arc;

use super::stored::Stored;
use crate::config::kind::Field;
use crate::config::record::Record;
use crate::config::value::Value;

type Store<T> = Box<dyn Fn(&mut T, &Value) + Send + Sync>;

/// The keys of a table that describes a `T`.
pub(in crate::config) struct Table<T> {
    pub fields: Vec<Arc<Field>>,
    stores: Vec<Store<T>>,
    /// What a table with no keys describes.
    plain: T,
}

impl<T: Clone> Table<T> {
    pub(super) fn new(plain: T) -> Self {
        Self { fields: Vec::new(), stores: Vec::new(), plain }
    }

    /// Adds a key whose value goes to `place`. Its default is what the model has there.
    pub(super) fn add<V: Stored>(
        &mut self,
        field: Field,
        place: impl Fn(&mut T) -> &mut V + Send + Sync + 'static,
    ) {
        let default = (!field.required).then(|| place(&mut self.plain).to_value());
        self.add_with(Field { default, ..field }, move |target, value| {
            *place(target) = V::from_value(value).expect("the kind fits the type");
        });
    }

    /// Adds a key that stores its value in a way of its own.
    pub(super) fn add_with(
        &mut self,
        field: Field,
        store: impl Fn(&mut T, &Value) + Send + Sync + 'static,
    ) {
        self.fields.push(Arc::new(Field { rank: self.fields.len(), ..field }));
        self.stores.push(Box::new(store));
    }

    /// Adds a key that `resolve` looks up itself, such as a list of names.
    pub(super) fn declare(&mut self, field: Field) {
        self.add_with(field, |_, _| {});
    }

    pub fn field(&self, key: &str) -> &Arc<Field> {
        self.fields.iter().find(|field| field.key == key).expect("the key is declared")
    }

    pub fn build(&self, record: &Record) -> T {
        let mut target = self.plain.clone();
        self.fill(&mut target, record);
        target
    }

    pub fn fill(&self, target: &mut T, record: &Record) {
        record.iter().for_each(|(field, value)| self.stores[field.rank](target, value));
    }
}

impl<T> fmt::Debug for Table<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.fields.fmt(out)
    }
}
