//! What a study leaves behind: polars tables, the manifest, and the folder that holds them.

mod csv_text;
mod files;
mod findings;
mod folder;
mod journal;
mod lock;
mod manifest;
mod rows;
mod stored;
mod writer;

pub mod points;

pub use files::write_atomically;
pub use findings::{AxisNote, Findings, Results};
pub use folder::{Claim, Folder};
pub use journal::JournalReader;
pub use manifest::{Manifest, Study, short_hash};
pub use rows::{Cell, ColumnSpec, Kind, Rows, TableSpec};
pub use stored::Stored;
pub use writer::{Format, TableWriter};
