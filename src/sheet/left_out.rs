//! Rows that are no part of a table's contents, such as the types and comments that the Luban, ET
//! and GameFramework tools want under the header.

use std::fmt;

use super::cell::{fault_in, is_blank, is_number, is_placeholder};
use super::{Cell, Row};

const NUMBER_TYPES: [&str; 8] =
    ["int", "integer", "uint", "float", "number", "long", "short", "double"];
const OTHER_TYPES: [&str; 10] =
    ["string", "str", "bool", "boolean", "text", "byte", "enum", "list", "array", "map"];
/// How many rows may stand between the header and the types.
const MOST_DESCRIPTIONS: usize = 3;

/// Why a row is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    BeforeHeader,
    Comment,
    Types,
    /// Units or explanations, under the headings.
    Description,
    /// A few words between the rows, such as `Tanks` or `Last changed in May`.
    Caption,
    Summary,
}

/// Completes "it is skipped, as …".
impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::BeforeHeader => "it is before the header",
            Self::Comment => "it is marked as a comment",
            Self::Types => "it gives types",
            Self::Description => "it seems to explain the headings",
            Self::Caption => "it has nothing but a name",
            Self::Summary => "it looks like a summary",
        })
    }
}

impl Row {
    /// Whether it starts with `#` or `##type` in a margin, where the header has no heading.
    /// `#001` and `#ff0000` are values.
    pub fn is_comment(&self, header: &Row) -> bool {
        self.cells.first().is_some_and(|first| {
            is_mark(first) && header.cell(first.column).is_none_or(|it| it.text.starts_with('#'))
        })
    }
}

fn is_mark(cell: &Cell) -> bool {
    // A spreadsheet shows `####` for a number that is too wide.
    let rest = cell.text.strip_prefix('#').filter(|rest| !rest.starts_with("##"));
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        && fault_in(&cell.text).is_none()
}

/// `int` for `Int32`, and `list` for `list<int>` and `(list#sep=|),int`.
fn type_in(cell: &Cell) -> Option<&'static str> {
    let mut words = cell.text.trim_start_matches('(').split(|it: char| !it.is_alphabetic());
    let word = words.next().filter(|_| !cell.text.contains(' '))?;
    NUMBER_TYPES.into_iter().chain(OTHER_TYPES).find(|it| it.eq_ignore_ascii_case(word))
}

/// Studios have types of their own too, so the first cell and half of all are enough. Powers may
/// well say `Long` and `int`, so a number must follow where one is promised.
fn gives_types(row: &Row, below: &[Row]) -> bool {
    let types: Vec<_> = row.distinct().skip_while(|cell| is_mark(cell)).map(type_in).collect();
    2 * types.iter().flatten().count() >= types.len().max(3)
        && types[0].is_some()
        && below.iter().any(|later| promised_numbers(row, later).any(is_number))
}

/// What a row holds where the types promise a number.
fn promised_numbers<'a>(types: &Row, row: &'a Row) -> impl Iterator<Item = &'a str> {
    let is_numeric = |cell: &&Cell| type_in(cell).is_some_and(|it| NUMBER_TYPES.contains(&it));
    types.distinct().filter(is_numeric).map(|cell| row.get(cell.column))
}

/// Why each of the first rows under the header is left out, up to the first that isn't.
pub(super) fn under(header: &Row, above: Option<&Row>, below: &[Row]) -> Vec<Reason> {
    let is_wordy = |row: &Row| !row.cells.iter().any(|cell| is_number(&cell.text));
    let near = below.iter().take(MOST_DESCRIPTIONS + 1).take_while(|row| is_wordy(row));
    let types = near.chain(above).find(|row| gives_types(row, below));
    let is_text = |text: &str| !is_blank(text) && !is_placeholder(text);
    let reason = |row: &Row| match types {
        Some(types) if row.index == types.index => Some(Reason::Types),
        _ if row.is_comment(header) => Some(Reason::Comment),
        Some(types)
            if row.index < types.index
                || (is_wordy(row) && promised_numbers(types, row).any(is_text)) =>
        {
            Some(Reason::Description)
        }
        _ => None,
    };
    below.iter().map_while(reason).collect()
}
