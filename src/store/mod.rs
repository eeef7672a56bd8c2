//! What a study leaves behind: polars tables, the manifest, and the folder that holds them.

mod checkpoint;
mod csv_text;
mod destination;
mod files;
mod folder;
mod format;
mod hash;
mod journal;
mod lock;
mod manifest;
mod ownership;
mod results;
mod shards;
mod stored;
mod study;
mod table_writer;
mod work_folder;

pub use checkpoint::{Checkpoint, Resumption};
pub use destination::Destination;
pub use files::{sync, write_atomically};
pub use folder::Folder;
pub use format::{StepValue, Wave, v2};
pub use hash::short_hash;
pub use journal::JournalReader;
pub use manifest::Manifest;
pub use results::{Answer, Files, Results};
pub use shards::{ShardFolder, Shards};
pub use stored::Stored;
pub use study::Study;
pub use table_writer::{TableFormat, TableWriter};
