//! `--json`: stored tables as arrays of rows, streamed so that a huge sweep needs no memory.

use std::io;

use serde_json::Value;

use super::terminal;
use crate::store::Stored;
use crate::table::{Cell, Tables};
use crate::{Error, Result};

/// Prints one object: the fields of `about`, and those of `tables` that were written.
pub fn print(about: &Value, stored: &Stored, tables: &[&str]) -> Result<()> {
    let fields = about.to_string();
    terminal::stream(|out| {
        out.write_all(fields.strip_suffix('}').unwrap_or(&fields).as_bytes())?;
        for table in tables.iter().filter(|table| stored.has(table)) {
            write!(out, ",\n{}:[", Value::from(*table))?;
            let scanned = stored.each_record(table, &[], |record| {
                let row = Value::from_iter(record.cells().map(|(name, value)| (name, cell(value))));
                write!(out, "{}\n{row}", if record.row == 1 { "" } else { "," })
                    .map_err(Error::io("write to", "stdout".as_ref()))
            });
            scanned.map_err(|error| match error {
                Error::Io { source, .. } => source,
                other => io::Error::other(other),
            })?;
            write!(out, "]")?;
        }
        writeln!(out, "}}")
    })
}

pub fn cell(value: &Cell) -> Value {
    match *value {
        Cell::Null => Value::Null,
        Cell::Int(number) => number.into(),
        Cell::Real(number) => number.into(),
        Cell::Bool(flag) => flag.into(),
        Cell::Text(ref text) => text.as_ref().into(),
    }
}
