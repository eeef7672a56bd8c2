//! Where results go, and in which form.

use std::path::PathBuf;

use super::TableFormat;
use crate::error::as_method;

/// A result folder to be written. It is made if need be. No file in it is replaced or deleted that
/// fairfight didn't write, that has changed since, or that the results are made from.
#[derive(Clone, Debug)]
#[must_use]
pub struct Destination {
    pub(super) path: PathBuf,
    pub(super) formats: Vec<TableFormat>,
    pub(super) excel: bool,
    pub(super) force: bool,
    /// How the stored findings name an option.
    pub(crate) spell: fn(&str) -> String,
}

impl Destination {
    /// Tables are written in every format, unless [`format`](Self::format) is set.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            formats: TableFormat::ALL.into(),
            excel: false,
            force: false,
            spell: as_method,
        }
    }

    /// Writes tables in this format only.
    pub fn format(self, format: TableFormat) -> Self {
        Self { formats: vec![format], ..self }
    }

    /// Starts every CSV file with a byte-order mark, and not only those with text beyond ASCII.
    pub fn excel(self, excel: bool) -> Self {
        Self { excel, ..self }
    }

    /// Replaces another study's results in the folder, once the new ones are whole.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }
}
