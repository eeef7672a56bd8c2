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
        Some(row(&file, number, &record, written))
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

fn row(
    file: &str,
    number: usize,
    record: &csv::StringRecord,
    written: &str,
) -> Result<Row, Problem> {
    if record.len() > MOST_COLUMNS {
        return Err(oversized(file, number));
    }
    let mut cells = Vec::new();
    for (column, cell) in record.iter().enumerate() {
        // The reader forgives a stray quote by swallowing the rows after it.
        if cell.trim_end().contains('\n')
            && !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        {
            let title = format!(
                "cell {}{number} of `{file}` opens a quote that it doesn't close",
                column_letters(column)
            );
            return Err(Problem::new(title).help("close the quote, or remove it"));
        }
        if cell.len() > LONGEST_CELL {
            return Err(oversized(file, number));
        }
        if !cell.trim().is_empty() {
            cells.push((column, cell.trim().to_owned()));
        }
    }
    Ok(Row { number, cells, width: Some(record.len()) })
}
