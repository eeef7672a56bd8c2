//! Sheets, from the bytes of a file to a header and rows of cells.
//!
//! `delimited`, `json` and `workbook` give rows of text. `table` finds their header, and turns a
//! sheet that runs across. `left_out` knows the rows that only describe the others, `heading` how
//! people write headings, and `cell` and `notation` how they write numbers.

mod cell;
mod delimited;
pub(crate) mod encoding;
mod heading;
mod json;
mod left_out;
mod notation;
mod row;
mod source;
mod table;
mod workbook;

use std::path::Path;

use encoding_rs::Encoding;

pub(crate) use cell::{fault_in, is_blank, is_number, is_placeholder, readings};
pub(crate) use heading::{Heading, Parts, finer_words, words};
pub(crate) use left_out::Reason;
pub(crate) use notation::Notation;
pub(crate) use row::{Cell, Row};
pub(crate) use source::{QuotedRow, SheetCell, Source};
pub(crate) use table::Table;

use crate::diagnostic::Problem;
use crate::value::name;
use crate::words::{all_of, printable};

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

/// What the caller looks for. It picks the tab, the separator, the header and the way round.
pub(crate) trait Wanted {
    /// What the rows are, and so the likeliest name of their tab.
    fn subject(&self) -> &str;

    /// How many different columns a row would name, if it were the header.
    fn score(&self, row: &Row) -> usize;

    /// Whether a row names every column that is required.
    fn suffices(&self, row: &Row) -> bool;

    /// What the header should hold.
    fn help(&self) -> String;

    /// Whether a row has all that a header needs, and more than one column.
    fn fits(&self, row: &Row) -> bool {
        self.score(row) > 1 && self.suffices(row)
    }
}

/// A file's rows as they stand.
struct Sheet {
    source: Source,
    /// Those that have a filled cell.
    rows: Rows,
    /// The columns that a spreadsheet doesn't show, in ranges.
    hidden_columns: Vec<std::ops::Range<usize>>,
    warnings: Vec<String>,
}

impl Sheet {
    fn new(source: Source, rows: impl Iterator<Item = Result<Row, Problem>> + 'static) -> Self {
        Self { source, rows: Box::new(rows), hidden_columns: Vec::new(), warnings: Vec::new() }
    }

    /// Goes by the contents, as files are often misnamed.
    fn open(request: Request, bytes: &[u8], wanted: &dyn Wanted) -> Result<Self, Problem> {
        let file = &printable(&request.path.to_string_lossy());
        if workbook::is_workbook(bytes) {
            return workbook::open(file, request, bytes, wanted);
        }
        let offer = "name its code page in the sheet's table, as in encoding = \"windows-1250\"";
        let decoded = encoding::decode(&format!("`{file}`"), bytes, request.encoding)
            .map_err(|problem| problem.help(format!("or {offer}")))?;
        let mut sheet = match json::open(file, request, &decoded.text, wanted)? {
            Some(sheet) => sheet,
            None if request.tab.is_some() => {
                let problem =
                    Problem::new(format!("`{file}` is not a workbook, so it has no tabs"));
                return Err(problem.help("drop the `#` and what follows"));
            }
            None => delimited::open(file, request, decoded.text, wanted),
        };
        sheet.source.encoding = Some(decoded.encoding);
        sheet.warnings.extend(decoded.doubt.map(|doubt| format!("{doubt}, or {offer}")));
        Ok(sheet)
    }
}

/// Whether a file's name ends as a sheet's does.
pub(crate) fn is_named_as_sheet(path: &Path) -> bool {
    has_extension(path, &["csv", "tsv", "xlsx", "xlsm", "xls", "ods"])
        || has_extension(path, &json::EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The place of the tab that was asked for, or else of one that is named for the subject.
fn named_tab(
    tabs: &[&str],
    request: Request,
    wanted: &dyn Wanted,
) -> Result<Option<usize>, Problem> {
    let plain = |tab: &str| name::normal(tab).to_lowercase();
    let target = plain(request.tab.unwrap_or(wanted.subject()));
    match (tabs.iter().position(|tab| plain(tab) == target), request.tab) {
        (None, Some(tab)) => Err(Problem::unknown(["tab", "tabs"], tab, tabs.iter().copied())),
        (place, _) => Ok(place),
    }
}

fn which_tab(request: Request, tabs: &[&str], example: &str, wanted: &dyn Wanted) -> Problem {
    let (file, subject) = (request.path.display(), wanted.subject());
    let extension = request.path.extension().unwrap_or_default().display();
    Problem::new(format!("cannot tell which tab of `{file}` holds the {subject}"))
        .help(format!("tabs: {}", all_of(tabs.iter().copied())))
        .help(format!(
            "call the tab `{subject}`, or name it after the file: \"FILE.{extension}#{example}\""
        ))
}

fn too_wide(sheet: &str, row: usize) -> Problem {
    Problem::new(format!("row {row} of `{sheet}` has more than {MOST_COLUMNS} columns"))
        .help("check that it is the right file")
}
