//! Spreadsheets, from the bytes of a CSV or .xlsx file to rows under known columns.
//!
//! `delimited` and `workbook` give a [`Sheet`] of text. `table` finds its header, and turns a sheet
//! that runs across. `vocabulary` and `header` say what each column means, `line` which rows count,
//! and `cell` reads values.

mod cell;
mod delimited;
pub(crate) mod encoding;
mod header;
mod heading;
mod line;
mod markup;
mod row;
mod source;
mod table;
mod vocabulary;
mod workbook;

use std::path::Path;

use encoding_rs::Encoding;

pub(crate) use cell::{fault_in, is_number, is_placeholder, parse_cell};
pub(crate) use header::Header;
pub(crate) use heading::{Heading, Parts, finer_words, words};
pub(crate) use line::Line;
pub(crate) use row::Row;
pub(crate) use source::QuotedRow;
pub(crate) use source::{SheetCell, Source};
pub(crate) use table::Table;
pub(crate) use vocabulary::{Column, Role, Vocabulary};

use crate::diagnostic::Problem;
use crate::words::printable;

/// As in Excel.
const MOST_COLUMNS: usize = 16_384;
/// How many filled rows are searched for the header.
const HEADER_ROWS: usize = 51;

/// Rows are made one at a time, as a large sheet has millions of cells.
type Rows = Box<dyn Iterator<Item = Result<Row, Problem>>>;

/// Which file to read, and how.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub path: &'a Path,
    pub tab: Option<&'a str>,
    pub encoding: Option<&'static Encoding>,
}

pub(crate) struct Sheet {
    source: Source,
    /// Those that have a filled cell.
    rows: Rows,
    /// The columns that a spreadsheet doesn't show, in ranges.
    hidden_columns: Vec<std::ops::Range<usize>>,
    pub warnings: Vec<String>,
}

impl Sheet {
    /// Goes by the contents, as files are often misnamed.
    pub fn open(request: Request, bytes: &[u8], vocabulary: &Vocabulary) -> Result<Self, Problem> {
        let file = &printable(&request.path.to_string_lossy());
        match (bytes, request.tab) {
            ([b'P', b'K', 3, 4, ..], _) => workbook::open(file, request, bytes, vocabulary),
            ([0xd0, 0xcf, 0x11, 0xe0, ..], _) => {
                Err(Problem::new(format!("`{file}` is an .xls file, or has a password"))
                    .help("save it as .xlsx without a password, or as CSV"))
            }
            (_, Some(_)) => {
                Err(Problem::new(format!("`{file}` is not a workbook, so it has no tabs"))
                    .help("drop the `#` and what follows"))
            }
            (_, None) => delimited::open(file, request, bytes, vocabulary),
        }
    }
}

fn too_wide(sheet: &str, row: usize) -> Problem {
    Problem::new(format!("row {row} of `{sheet}` has more than {MOST_COLUMNS} columns"))
        .help("check that it is the right file")
}
