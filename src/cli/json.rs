//! `--json`: stored tables as arrays of rows, streamed so that a huge sweep needs no memory.

use std::io::{self, Write};

use polars::prelude::{AnyValue, DataFrame};
use serde_json::{Map, Value};

use super::terminal;
use crate::store::Stored;
use crate::{Error, Result};

/// Prints one object: the fields of `about`, and those of `tables` that were written.
pub fn print(about: &Value, stored: &Stored, tables: &[&str]) -> Result<()> {
    let fields = about.to_string();
    terminal::stream(|out| {
        out.write_all(fields.strip_suffix('}').unwrap_or(&fields).as_bytes())?;
        for table in tables.iter().filter(|table| stored.has(table)) {
            write!(out, ",\n{}:[", Value::from(*table))?;
            let mut separator = "";
            let scanned = stored.scan(table, &[], |batch| {
                write_rows(&batch, &mut separator, out)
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

fn write_rows(batch: &DataFrame, separator: &mut &str, out: &mut dyn Write) -> io::Result<()> {
    for row in 0..batch.height() {
        let cells = batch
            .columns()
            .iter()
            .map(|column| (column.name().to_string(), column.get(row).map_or(Value::Null, cell)));
        write!(out, "{separator}\n{}", Value::Object(cells.collect::<Map<_, _>>()))?;
        *separator = ",";
    }
    Ok(())
}

pub fn cell(value: AnyValue<'_>) -> Value {
    match value {
        AnyValue::Int64(number) => number.into(),
        AnyValue::Float64(number) => number.into(),
        AnyValue::Boolean(flag) => flag.into(),
        other => other.get_str().into(),
    }
}
