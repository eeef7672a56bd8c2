//! Tables as CSV, byte for byte as polars writes them, which takes it several times as long.
//!
//! Text is kept from becoming a formula when a spreadsheet opens the file: such a cell gets a
//! leading apostrophe, the spreadsheets' own mark for text. Parquet files hold the text as it is.

use std::borrow::Cow;

use polars::prelude::*;

const USUAL_CELL_BYTES: usize = 4;

/// Adds a column's next cell to a line.
type Cells<'a> = Box<dyn FnMut(&mut Vec<u8>) + 'a>;

pub fn header(table: &DataFrame) -> Vec<u8> {
    let names = table.columns().iter().map(|it| cells([Some(&**it.name())].into_iter(), put_text));
    joined(names.collect(), 1)
}

pub fn lines(table: &DataFrame) -> PolarsResult<Vec<u8>> {
    let columns = table.columns().iter().map(|column| {
        Ok(match column.dtype() {
            DataType::Int64 => cells(column.i64()?.iter(), put_integer),
            DataType::Float64 => cells(column.f64()?.iter(), |number, line| {
                line.extend(zmij::Buffer::new().format(number).as_bytes())
            }),
            DataType::Boolean => cells(column.bool()?.iter(), |flag, line| {
                put_text(if flag { "true" } else { "false" }, line)
            }),
            _ => cells(column.str()?.iter(), |text, line| put_text(&defuse(text), line)),
        })
    });
    Ok(joined(columns.collect::<PolarsResult<_>>()?, table.height()))
}

fn cells<'a, T>(
    mut values: impl Iterator<Item = Option<T>> + 'a,
    put: impl Fn(T, &mut Vec<u8>) + 'a,
) -> Cells<'a> {
    Box::new(move |line| values.next().flatten().into_iter().for_each(|value| put(value, line)))
}

fn joined(mut columns: Vec<Cells>, rows: usize) -> Vec<u8> {
    let mut text = Vec::with_capacity(USUAL_CELL_BYTES * columns.len() * rows);
    for _ in 0..rows {
        for put_next in &mut columns {
            put_next(&mut text);
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    }
    text
}

fn put_integer(number: i64, line: &mut Vec<u8>) {
    match number {
        // Many counts are this small, and copying a slice takes a call.
        0..10 => line.push(b'0' + number as u8),
        _ => line.extend(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Empty text is quoted too, as an empty cell is null.
fn put_text(text: &str, line: &mut Vec<u8>) {
    if text.is_empty() || text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        line.extend(format!("\"{}\"", text.replace('"', "\"\"")).as_bytes());
    } else {
        line.extend(text.as_bytes());
    }
}

/// Looks past apostrophes too, so that [`restore`] can tell the added one from the user's.
fn looks_like_formula(text: &str) -> bool {
    let bare = text.trim_start_matches(['\'', ' ']);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number()
}

fn defuse(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn restore(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_those_that_polars_writes() {
        let mut table = df!(
            "a, \"b\"" => [Some(i64::MIN), None, Some(0), Some(7), Some(-1)],
            "real" => [Some(1.0), Some(1e-9), None, Some(f64::NAN), Some(f64::NEG_INFINITY)],
            "flag" => [Some(true), Some(false), None, None, None],
            "text" => [Some(""), None, Some("6\" nail"), Some("a,\nb"), Some("Zoë")],
        )
        .unwrap();
        let mut expected = Vec::new();
        CsvWriter::new(&mut expected).finish(&mut table).unwrap();
        assert_eq!([header(&table), lines(&table).unwrap()].concat(), expected);
    }

    #[test]
    fn only_formulas_are_marked_and_all_text_comes_back() {
        for (text, cell) in [
            ("titan", "titan"),
            ("-A1", "'-A1"),
            ("=1+1", "'=1+1"),
            ("-inf", "'-inf"),
            ("-20", "-20"),
            ("'tis", "'tis"),
            ("'-20", "''-20"),
        ] {
            assert_eq!((defuse(text).as_ref(), restore(cell)), (cell, text));
        }
    }
}
