//! CSV, with whichever separator it has.

use std::io::Cursor;
use std::sync::Arc;

use super::{LONGEST_CELL, MOST_COLUMNS, MOST_TITLE_ROWS, Row, Sheet, Vocabulary, oversized};
use crate::config::encoding::decode;
use crate::config::problem::{Problem, column_letters};

/// How much of a file is tried with each separator.
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) fn open(file: &str, bytes: &[u8], vocabulary: &Vocabulary) -> Result<Sheet, Problem> {
    let decoded = decode(&format!("`{file}`"), bytes)?;
    let sample = &decoded.text[..decoded.text.floor_char_boundary(SAMPLE_BYTES)];
    // Counting separators would be misled by decimal commas and notes. The header is not.
    let known_columns = |separator: &u8| {
        let rows = rows(file, sample.into(), *separator).take(MOST_TITLE_ROWS + 1).flatten();
        rows.map(|row| vocabulary.score(&row)).max()
    };
    let separator = b"|\t;,".iter().copied().max_by_key(known_columns).unwrap_or(b',');
    Ok(Sheet {
        name: file.to_owned(),
        rows: Box::new(rows(file, decoded.text.into(), separator)),
        point_is_decimal: separator == b',',
        doubtful: decoded.doubtful,
    })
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
        let start = reader.position().byte() as usize;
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
            None => row(&file, number, &record),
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

fn row(file: &str, number: usize, record: &csv::StringRecord) -> Result<Row, Problem> {
    if record.len() > MOST_COLUMNS || record.iter().any(|cell| cell.len() > LONGEST_CELL) {
        return Err(oversized(file, number));
    }
    let filled = record.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty());
    let cells = filled.map(|(column, cell)| (column, cell.to_owned())).collect();
    Ok(Row { number, cells, width: Some(record.len()) })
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
