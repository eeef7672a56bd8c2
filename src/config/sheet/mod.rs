//! Spreadsheets, from the bytes of a CSV or .xlsx file to rows under known columns.

mod cell;
mod delimited;
mod header;
mod workbook;

pub(super) use cell::parse_cell;
pub(super) use header::{Header, Role, Vocabulary};

use super::problem::{Problem, Span};

/// As in Excel.
const MOST_COLUMNS: usize = 16_384;
const LONGEST_CELL: usize = 32_767;
/// How many filled rows may come before the header.
pub(super) const MOST_TITLE_ROWS: usize = 50;

/// The filled cells of one row.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    /// Each with its column, from 0, in order.
    pub cells: Vec<(usize, String)>,
    /// How many cells a line of text has, empty ones included. A workbook's rows have no end.
    pub width: Option<usize>,
}

/// Rows are made one at a time, as a large sheet has millions of cells.
pub(super) type Rows = Box<dyn Iterator<Item = Result<Row, Problem>>>;

pub(super) struct Sheet {
    /// The file, and for a workbook the tab.
    pub name: String,
    /// Those that have a filled cell.
    pub rows: Rows,
    /// Whether `1.500` can only be one and a half.
    pub point_is_decimal: bool,
    /// Whether the text may have been read in the wrong encoding.
    pub doubtful: bool,
}

impl Sheet {
    /// Goes by the contents, as files are often misnamed. `tab` picks one of a workbook's.
    pub fn open(
        file: &str,
        bytes: &[u8],
        tab: Option<&str>,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Problem> {
        match (bytes, tab) {
            ([b'P', b'K', 3, 4, ..], _) => workbook::open(file, bytes, tab, vocabulary),
            ([0xd0, 0xcf, 0x11, 0xe0, ..], _) => {
                Err(Problem::new(format!("`{file}` is an .xls file, or has a password"))
                    .help("save it as .xlsx without a password, or as CSV"))
            }
            (_, Some(_)) => {
                Err(Problem::new(format!("`{file}` is not a workbook, so it has no tabs"))
                    .help("drop the `#` and what follows"))
            }
            (_, None) => delimited::open(file, bytes, vocabulary),
        }
    }
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.cells
            .binary_search_by_key(&column, |cell| cell.0)
            .map_or("", |index| &self.cells[index].1)
    }

    /// The row as a line that messages can quote, in which `also` have a place even if empty.
    pub fn quote(&self, sheet: &str, also: impl Iterator<Item = usize>) -> QuotedRow {
        let mut columns: Vec<_> = self.cells.iter().map(|cell| cell.0).chain(also).collect();
        columns.sort_unstable();
        columns.dedup();
        let (mut line, mut places) = (String::new(), Vec::new());
        for column in columns {
            line.push_str(if places.is_empty() { "" } else { " | " });
            let start = line.len();
            line.push_str(&self.get(column).replace('\n', "↵"));
            places.push((column, start..line.len()));
        }
        QuotedRow { line: Span::lines(sheet, self.number, line), places }
    }
}

pub(super) struct QuotedRow {
    pub line: Span,
    places: Vec<(usize, std::ops::Range<usize>)>,
}

impl QuotedRow {
    pub fn cell(&self, column: usize) -> Span {
        let found = self.places.binary_search_by_key(&column, |place| place.0);
        found
            .map_or(self.line.clone(), |index| self.line.part(self.places[index].1.clone()))
            .in_column(column)
    }
}

fn oversized(sheet: &str, row: usize) -> Problem {
    let title = format!(
        "row {row} of `{sheet}` has more than {MOST_COLUMNS} columns, or a cell of more than {LONGEST_CELL} bytes"
    );
    Problem::new(title).help("check that it is the right file")
}
