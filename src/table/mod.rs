//! Each table declared once, as the type of its rows, with one way to write and one to read it.
//!
//! [`tables!`] turns a list of fields into a struct and a typed handle for each column, so a
//! misspelt or forgotten column fails to compile. `commands` holds the declarations.

mod column;
mod commands;
mod pool;
mod reader;
mod rows;

pub use column::{Column, Declared, Field, TableRow, Unit};
pub(crate) use column::{tables, words};
pub use commands::*;
pub use pool::Pool;
pub use reader::{Record, Tables};
pub use rows::{Cell, ColumnSpec, Frame, Kind, Rows, TableSpec, frame};
