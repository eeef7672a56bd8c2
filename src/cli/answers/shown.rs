//! Result tables as the terminal shows them.

use polars::prelude::DataFrame;
use serde_json::Value;

use crate::Results;
use crate::cli::json::cell;
use crate::cli::text::Table;

/// One row of a result table. A null shows as `-`.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    frame: &'a DataFrame,
    index: usize,
}

pub fn rows<'a>(results: &'a Results, table: &str) -> Vec<Row<'a>> {
    let all = |frame: &'a DataFrame| (0..frame.height()).map(move |index| Row { frame, index });
    results.table(table).into_iter().flat_map(all).collect()
}

/// The first `most` rows under a header, or nothing if there are none.
pub fn table<const N: usize>(
    labels: usize,
    header: [&str; N],
    rows: &[Row],
    most: usize,
    cells: impl Fn(Row) -> [String; N],
) -> String {
    let mut table = Table::new(labels, header);
    rows.iter().take(most).for_each(|&row| table.row(cells(row)));
    match rows.len().saturating_sub(most) {
        _ if rows.is_empty() => String::new(),
        0 => table.to_string(),
        more => format!("{table}  (and {more} more rows in the result folder)\n"),
    }
}

/// Tables with a blank line between them.
pub fn stacked(tables: impl IntoIterator<Item = String>) -> String {
    tables.into_iter().filter(|table| !table.is_empty()).collect::<Vec<_>>().join("\n")
}

impl Row<'_> {
    pub fn value(self, column: &str) -> Value {
        let value = self.frame.column(column).and_then(|column| column.get(self.index));
        value.map_or(Value::Null, cell)
    }

    pub fn text(self, column: &str) -> String {
        match self.value(column) {
            Value::Null => "-".into(),
            Value::Bool(flag) => if flag { "yes" } else { "no" }.into(),
            Value::String(text) => text,
            number => number.to_string(),
        }
    }

    pub fn number(self, column: &str, style: Style) -> String {
        self.value(column).as_f64().map_or("-".into(), style)
    }

    pub fn interval(self, column: &str, style: Style) -> String {
        match ["low", "high"].map(|end| self.value(&format!("{column}_{end}")).as_f64()) {
            [Some(low), Some(high)] => format!("{} to {:>6}", style(low), style(high)),
            _ => "-".into(),
        }
    }
}

pub type Style = fn(f64) -> String;

/// A change in a rate, in percentage points.
pub fn points(change: f64) -> String {
    signed(100.0 * change)
}

pub fn signed(number: f64) -> String {
    if number == 0.0 { "0".into() } else { format!("{number:+.2}") }
}
