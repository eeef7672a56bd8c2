//! Each table declared once, as the type of its rows, with one way to write and one to read it.
//!
//! [`tables!`] turns a list of fields into a struct and a typed handle for each column, so a
//! misspelt or forgotten column fails to compile. `commands` holds the declarations.

mod cell;
mod column;
mod commands;
mod declaration;
mod frame_builder;
mod group_sums;
mod reader;
mod stored_row;

pub use cell::{Cell, ColumnSpec, ColumnType, TableSpec};
pub(crate) use column::words;
pub use column::{Column, ColumnValue, Unit};
pub use commands::*;
pub(crate) use declaration::tables;
pub use declaration::{Declared, TableRow};
pub use frame_builder::{Frame, FrameBuilder, frame};
pub use group_sums::GroupSums;
pub use reader::Tables;
pub use stored_row::StoredRow;
