//! The keys of one table, each with its place in the model.

use std::fmt;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::as_value::AsValue;
use crate::scenario::keys::record::Record;
use crate::value::Value;
use crate::value::kind::Field;

/// The keys of a table. It reads as the list of those whose names are fixed.
#[derive(Debug, Default)]
pub(crate) struct Fields {
    listed: Vec<Arc<Field>>,
    /// Tables such as `let`, whose keys the user names.
    open: Vec<Field>,
}

impl Deref for Fields {
    type Target = [Arc<Field>];

    fn deref(&self) -> &Self::Target {
        &self.listed
    }
}

impl Fields {
    pub fn find(&self, key: &str) -> Option<Arc<Field>> {
        self.listed.iter().find(|field| field.key == key).cloned().or_else(|| {
            let group = self.open(key.split_once('.')?.0)?;
            Some(Arc::new(Field { key: key.to_owned(), ..group.clone() }))
        })
    }

    pub fn open(&self, group: &str) -> Option<&Field> {
        self.open.iter().find(|field| field.key == group)
    }

    /// The listed keys, then the names of the open tables.
    pub fn all(&self) -> impl Iterator<Item = &Field> + Clone {
        self.listed.iter().map(Arc::as_ref).chain(&self.open)
    }

    /// Whether a key starts with this step, and would not yield it to a declared name.
    pub fn is_taken(&self, step: &str) -> bool {
        self.all().any(|field| !field.yields && field.key.split('.').next() == Some(step))
    }

    /// The steps that can follow `start`, which is empty or ends in a dot.
    pub fn steps(&self, start: &str) -> Vec<&str> {
        let rests = self.all().filter_map(|field| field.key.strip_prefix(start));
        let mut steps: Vec<_> = rests.filter_map(|rest| rest.split('.').next()).collect();
        steps.dedup();
        steps
    }
}

/// A `Design` holds these, and is as safe to share and to unwind past as they are.
type Store<T> = Box<dyn Fn(&mut T, &Field, &Value) + Send + Sync + RefUnwindSafe>;

/// The keys of a table that describes a `T`.
pub(crate) struct KeyTable<T> {
    pub fields: Fields,
    stores: Vec<Store<T>>,
    /// What a table with no keys describes.
    plain: T,
}

impl<T: Clone> KeyTable<T> {
    pub(super) fn new(plain: T) -> Self {
        Self { fields: Fields::default(), stores: Vec::new(), plain }
    }

    /// Adds a key whose value goes to `place`. Unless it names a default, the model's is its own.
    pub(super) fn add<V: AsValue>(
        &mut self,
        field: Field,
        place: impl Fn(&mut T) -> &mut V + Send + Sync + RefUnwindSafe + 'static,
    ) {
        let plain = place(&mut self.plain).to_value();
        self.list(field, plain, Box::new(move |target, _, value| *place(target) = V::read(value)));
    }

    /// Adds a key that stores its value in a way of its own.
    pub(super) fn add_with(
        &mut self,
        field: Field,
        store: impl Fn(&mut T, &Value) + Send + Sync + RefUnwindSafe + 'static,
    ) {
        self.list(field, None, Box::new(move |target, _, value| store(target, value)));
    }

    /// Not inlined, as there are a hundred keys.
    #[inline(never)]
    fn list(&mut self, mut field: Field, default: Option<Value>, store: Store<T>) {
        field.default = field.default.or(default);
        let first = field.key.split('.').next().unwrap_or_default();
        if field.yields && self.fields.iter().any(|it| it.key == first || it.key == field.key) {
            return;
        }
        self.fields.listed.push(Arc::new(Field { rank: self.stores.len(), ..field }));
        self.stores.push(store);
    }

    /// Adds a table whose keys the user names, each like `field`.
    pub(super) fn add_open(
        &mut self,
        field: Field,
        store: impl Fn(&mut T, String, &Value) + Send + Sync + RefUnwindSafe + 'static,
    ) {
        let start = field.key.len() + 1;
        self.fields.open.push(Field { rank: self.stores.len(), ..field });
        self.stores.push(Box::new(move |target, field, value| {
            store(target, field.key[start..].to_owned(), value);
        }));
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
        record.iter().for_each(|(field, value)| self.stores[field.rank](target, field, value));
    }
}

impl<T> fmt::Debug for KeyTable<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.fields.fmt(out)
    }
}
