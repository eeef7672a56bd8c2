//! CSV, with whichever separator it has.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use super::{HEADER_ROWS, MOST_COLUMNS, Request, Row, Sheet, Source, Wanted, table, too_wide};
use crate::diagnostic::{Problem, column_letters};

/// How much of a file is tried with each separator.
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) fn open(file: &str, request: Request, text: String, wanted: &dyn Wanted) -> Sheet {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    // Counting separators would be misled by decimal commas and notes. The header is not.
    let merit = |separator: &u8| {
        let top: Vec<_> =
            rows(file, sample.into(), *separator).take(HEADER_ROWS).flatten().collect();
        (table::best_score(&top, wanted), regularity(&top))
    };
    let separator = b"|\t;,".iter().copied().max_by_key(merit).unwrap_or(b',');
    let (path, text) = (request.path.into(), Arc::<str>::from(text));
    let clues = rows(file, text.clone(), separator).map_while(Result::ok).collect();
    let source = Source { path, name: file.into(), clues, ..Source::default() };
    Sheet::new(Source { separator: Some(separator), ..source }, rows(file, text, separator))
}

/// The most rows that are split into the same number of cells, and that number.
fn regularity(rows: &[Row]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for width in rows.iter().filter_map(|row| row.width).filter(|&width| width > 1) {
        *counts.entry(width).or_insert(0) += 1;
    }
    counts.into_iter().map(|(width, count)| (count, width)).max()
}

fn rows(
    file: &str,
    text: Arc<str>,
    separator: u8,
) -> impl Iterator<Item = Result<Row, Problem>> + use<> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(Cursor::new(Arc::<[u8]>::from(text.clone())));
    let (file, mut record, mut number) = (file.to_owned(), csv::StringRecord::new(), 0);
    let next = move || {
        let (start, records) = (reader.position().byte() as usize, reader.position().record());
        // Text in memory, already known to be UTF-8, cannot fail to be read.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let written = text.get(start..reader.position().byte() as usize).unwrap_or_default();
        number += 1 + written.bytes().take_while(|&byte| byte == b'\n').count();
        Some(match unclosed_quote(&record, written, separator) {
            Some(column) => {
                let cell = format!("{}{number}", column_letters(column));
                Err(Problem::new(format!(
                    "cell {cell} of `{file}` opens a quote that it doesn't close"
                ))
                .help("close the quote, or remove it"))
            }
            None if record.len() > MOST_COLUMNS => Err(too_wide(&file, number)),
            None => {
                let row = Row::of(number - 1, record.iter().enumerate());
                Ok(Row { record: records as usize, width: Some(record.len()), ..row })
            }
        })
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// The reader forgives a stray quote by swallowing the cells and rows after it. This finds the
/// column of a cell that holds a separator or a line end, yet isn't `written` in a pair of quotes.
fn unclosed_quote(record: &csv::StringRecord, mut written: &str, separator: u8) -> Option<usize> {
    record.iter().position(|cell| {
        if !cell.trim_end().contains(['\n', char::from(separator)]) {
            return false;
        }
        let opening = format!("\"{}", cell.trim_end().replace('"', "\"\""));
        written = written.split_once(&opening).map_or("", |(_, rest)| rest);
        !written.trim_start().starts_with('"')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_quote_swallows_nothing_in_silence() {
        for (text, is_sound) in [
            ("zap,\"a, \"\"b\"\"\nc \" ,5\n", true),
            ("zap,a 5\" blade,5\n", true),
            ("zap,\"big,5\n", false),
            ("zap,\"big\nzip,small\n", false),
            ("zap,\"big\nzip,\"small\n", false),
        ] {
            assert_eq!(rows("file", text.into(), b',').all(|row| row.is_ok()), is_sound, "{text}");
        }
    }
}
