//! Where a sheet's cells are: for messages, and for whoever changes a copy of the file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::Row;
use super::notation::Clues;
use crate::diagnostic::{Span, column_letters};
use crate::words::quoted;

/// A CSV or JSON file, or one tab of a workbook.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// For messages: the file, and for a workbook the tab.
    pub name: String,
    pub tab: Option<String>,
    /// Present unless it is a workbook.
    pub encoding: Option<&'static Encoding>,
    /// Present for a CSV file.
    pub separator: Option<u8>,
    /// Present if each definition is a column. It gives the record of each row of the file.
    pub(super) across: Option<BTreeMap<usize, usize>>,
    /// Present for a JSON file, whose cells have no other address.
    pub(super) keys: Option<Row>,
    pub(super) clues: Clues,
}

/// A cell as the file has it, whichever way the sheet runs. All counts are from 0.
#[derive(Clone, Debug)]
pub(crate) struct SheetCell {
    pub source: Arc<Source>,
    pub row: usize,
    /// In a CSV file, the row if empty lines aren't counted.
    pub record: usize,
    pub column: usize,
}

impl SheetCell {
    /// Such as `C7`, or in JSON `hp of object 3`.
    pub fn address(&self) -> String {
        match &self.source.keys {
            Some(keys) => format!("{} of object {}", quoted(keys.get(self.column)), self.row),
            None => format!("{}{}", column_letters(self.column), self.row + 1),
        }
    }
}

impl Source {
    pub fn runs_across(&self) -> bool {
        self.across.is_some()
    }

    pub fn is_json(&self) -> bool {
        self.keys.is_some()
    }

    /// In a JSON file, a column's path, such as `stats.hp`.
    pub fn key(&self, column: usize) -> Option<&str> {
        Some(self.keys.as_ref()?.get(column))
    }

    /// Whether `1.500` is one and a half, unless its column says otherwise.
    pub(crate) fn point_is_decimal(&self) -> bool {
        self.separator.is_none_or(|separator| separator == b',')
    }

    /// What the user calls the line of one definition, and the line of one key.
    pub(crate) fn nouns(&self) -> [&'static str; 2] {
        match self.across {
            _ if self.is_json() => ["object", "key"],
            Some(_) => ["column", "row"],
            None => ["row", "column"],
        }
    }

    /// A row's number, or its letter if the sheet runs across.
    pub(crate) fn row_label(&self, index: usize) -> String {
        match self.across {
            _ if self.is_json() => index.to_string(),
            Some(_) => column_letters(index),
            None => (index + 1).to_string(),
        }
    }

    /// A column's letter, or its number if the sheet runs across.
    pub(crate) fn column_label(&self, column: usize) -> String {
        if self.across.is_some() { (column + 1).to_string() } else { column_letters(column) }
    }
}

/// A row as a line that messages can quote.
#[derive(Clone, Debug)]
pub(crate) struct QuotedRow {
    source: Arc<Source>,
    index: usize,
    record: usize,
    line: String,
    places: Vec<(usize, Range<usize>)>,
}

impl QuotedRow {
    /// The columns in `also` have a place even if they are empty.
    pub fn new(source: &Arc<Source>, row: &Row, also: impl Iterator<Item = usize>) -> Self {
        let mut columns: Vec<_> = row.cells.iter().map(|cell| cell.column).chain(also).collect();
        columns.sort_unstable();
        columns.dedup();
        let (mut line, mut places) = (String::new(), Vec::new());
        for column in columns {
            line.push_str(if places.is_empty() { "" } else { " | " });
            if let Some(keys) = source.keys.as_ref().filter(|_| !row.has_paths) {
                line.extend([keys.get(column), ": "]);
            }
            let (start, text) = (line.len(), row.get(column));
            // Messages show no more of a cell than this, and the line is kept.
            line.push_str(&text[..text.floor_char_boundary(400)].replace('\n', "↵"));
            places.push((column, start..line.len()));
        }
        Self { source: source.clone(), index: row.index, record: row.record, line, places }
    }

    pub fn cell(&self, column: usize) -> SheetCell {
        let source = self.source.clone();
        match &self.source.across {
            Some(records) => {
                let record = records.get(&column).copied().unwrap_or(column);
                SheetCell { source, row: column, record, column: self.index }
            }
            None => SheetCell { source, row: self.index, record: self.record, column },
        }
    }

    fn line_of(&self, cell: &SheetCell) -> Span {
        let before = if self.source.is_json() { self.record } else { cell.row };
        Span::lines(&self.source.name, before + 1, self.line.clone())
    }

    pub fn whole(&self) -> Span {
        self.line_of(&self.cell(self.places.first().map_or(0, |place| place.0)))
    }

    pub fn span(&self, column: usize) -> Span {
        let cell = self.cell(column);
        let line = self.line_of(&cell);
        let found = self.places.binary_search_by_key(&column, |place| place.0);
        let span = found.map_or(line.clone(), |index| line.part(self.places[index].1.clone()));
        if self.source.is_json() { span } else { span.in_column(cell.column) }
    }
}
