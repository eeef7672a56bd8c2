//! Result tables as the terminal shows them.

use crate::cli::text::Table;
use crate::stats::Interval;
use crate::words::grouped;

/// The first `most` rows under a header, or nothing if there are none.
pub fn table<Row, const N: usize>(
    labels: usize,
    header: [&str; N],
    rows: &[Row],
    most: usize,
    cells: impl Fn(&Row) -> [String; N],
) -> String {
    let mut table = Table::new(labels, header);
    rows.iter().take(most).for_each(|row| table.row(cells(row)));
    match rows.len().saturating_sub(most) {
        _ if rows.is_empty() => String::new(),
        0 => table.to_string(),
        more => format!("{table}  (and {more} more rows in the result folder)\n"),
    }
}

/// Likewise, but of too many rows it shows both ends, with a break between them.
pub fn ends<Row, const N: usize>(
    labels: usize,
    header: [&str; N],
    rows: &[Row],
    most: usize,
    cells: impl Fn(&Row) -> [String; N],
) -> String {
    if rows.len() <= most {
        return table(labels, header, rows, most, cells);
    }
    let (mut table, half) = (Table::new(labels, header), most / 2);
    rows[..half].iter().for_each(|row| table.row(cells(row)));
    table.row([format!("({} more)", grouped((rows.len() - 2 * half) as u64))]);
    rows[rows.len() - half..].iter().for_each(|row| table.row(cells(row)));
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
