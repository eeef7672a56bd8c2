//! Result tables as the terminal shows them.

use crate::cli::text_table::TextTable;
use crate::stats::Interval;
use crate::words::grouped;

/// Which rows are shown where there are more than this many.
#[derive(Clone, Copy)]
pub enum Most {
    First(usize),
    /// Both ends, with a break between them.
    Ends(usize),
}

/// The rows under a header, or nothing if there are none.
pub fn table<Row, const N: usize>(
    labels: usize,
    header: [&str; N],
    rows: &[Row],
    most: Most,
    cells: impl Fn(&Row) -> [String; N],
) -> String {
    let mut table = TextTable::new(labels, header);
    let add =
        |table: &mut TextTable, rows: &[Row]| rows.iter().for_each(|row| table.row(cells(row)));
    match most {
        _ if rows.is_empty() => return String::new(),
        Most::First(most) if rows.len() > most => {
            add(&mut table, &rows[..most]);
            return format!(
                "{table}  (and {} more rows in the result folder)\n",
                rows.len() - most
            );
        }
        Most::Ends(most) if rows.len() > most => {
            let half = most / 2;
            add(&mut table, &rows[..half]);
            table.row([format!("({} more)", grouped((rows.len() - 2 * half) as u64))]);
            add(&mut table, &rows[rows.len() - half..]);
        }
        _ => add(&mut table, rows),
    }
    table.to_string()
}

/// Tables with a blank line between them.
pub fn stacked(tables: impl IntoIterator<Item = String>) -> String {
    tables.into_iter().filter(|table| !table.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A null shows as `-`.
pub fn text(text: Option<&str>) -> String {
    text.unwrap_or("-").into()
}

pub fn flag(flag: bool) -> String {
    if flag { "yes" } else { "no" }.into()
}

pub fn number(number: Option<f64>, style: Style) -> String {
    number.map_or("-".into(), style)
}

pub fn estimate(interval: Option<Interval>, style: Style) -> String {
    number(interval.map(|interval| interval.estimate), style)
}

pub fn interval(interval: impl Into<Option<Interval>>, style: Style) -> String {
    let ends = |Interval { low, high, .. }| format!("{} to {:>6}", style(low), style(high));
    interval.into().map_or("-".into(), ends)
}

pub type Style = fn(f64) -> String;

/// A change in a rate, in percentage points.
pub fn points(change: f64) -> String {
    signed(100.0 * change)
}

pub fn signed(number: f64) -> String {
    if number == 0.0 { "0".into() } else { format!("{number:+.2}") }
}
