//! What a study leaves behind: polars tables, the manifest, and the folder that holds them.

mod csv_text;
mod files;
mod findings;
mod folder;
mod hash;
mod journal;
mod lock;
mod manifest;
mod rows;
mod shard;
mod stored;
mod study;
mod writer;

pub mod points;

pub use files::write_atomically;
pub use findings::{Answer, AxisNote, Findings, Results};
pub use folder::{Claim, Folder};
pub use hash::short_hash;
pub use journal::JournalReader;
pub use manifest::Manifest;
pub use rows::{Cell, ColumnSpec, Kind, Rows, TableSpec};
pub use shard::Shard;
pub use stored::Stored;
pub use study::Study;
pub use writer::{Format, TableWriter};
