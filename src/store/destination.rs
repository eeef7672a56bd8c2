//! Where results go, and in which form.

use std::path::PathBuf;

use super::TableFormat;

/// A result folder to be written. It is made if need be, and files in it that fairfight didn't
/// write are never touched.
#[derive(Clone, Debug)]
#[must_use]
pub struct Destination {
    pub(crate) path: PathBuf,
    pub(super) formats: Vec<TableFormat>,
    pub(super) excel: bool,
    pub(super) force: bool,
}

impl Destination {
    /// Tables are written in every format, unless [`format`](Self::format) is set.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), formats: TableFormat::ALL.into(), excel: false, force: false }
    }

    /// Writes tables in this format only.
    pub fn format(self, format: TableFormat) -> Self {
        Self { formats: vec![format], ..self }
    }

    /// Starts CSV files with a byte-order mark, without which Excel garbles accented names.
    pub fn excel(self, excel: bool) -> Self {
        Self { excel, ..self }
    }

    /// Replaces another study's results in the folder, once the new ones are whole.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }
}
