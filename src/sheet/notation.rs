//! Whether `1,250` and `1.250` are over a thousand, to judge by the other numbers of their column.

use std::collections::HashSet;

use super::{Row, Source, readings};

/// What is known of how a number is written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notation {
    /// Whether `1.500` can only be one and a half.
    pub point_is_decimal: bool,
    /// The mark that is known to set off thousands.
    pub thousands: Option<char>,
}

impl Notation {
    /// As in a scenario file.
    pub const PLAIN: Self = Self { point_is_decimal: true, thousands: None };
}

/// What a number that can be read in only one way shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Clue {
    DecimalComma,
    Thousands(char),
}

/// Of each column and of each row, as it isn't yet known which way the sheet runs.
#[derive(Debug, Default)]
pub(super) struct Clues {
    columns: HashSet<(usize, Clue)>,
    rows: HashSet<(usize, Clue)>,
}

impl<R: std::borrow::Borrow<Row>> FromIterator<R> for Clues {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut clues = Self::default();
        for row in rows {
            let row = row.borrow();
            for cell in row.cells.iter().filter(|cell| cell.text.contains([',', '.'])) {
                let clue = match readings(&cell.text, false) {
                    [Some(_), None] if cell.text.contains(',') => Clue::Thousands(','),
                    [None, Some(_)] if cell.text.contains('.') => Clue::Thousands('.'),
                    [None, Some(_)] => Clue::DecimalComma,
                    _ => continue,
                };
                clues.columns.insert((cell.column, clue));
                clues.rows.insert((row.index, clue));
            }
        }
        clues
    }
}

impl Source {
    /// That of one cell. A column that contradicts the file's kind, or itself, settles nothing.
    pub fn notation(&self, row: &Row, column: usize) -> Notation {
        let clues = if self.runs_across() { &self.clues.rows } else { &self.clues.columns };
        let has = |clue| clues.contains(&(column, clue));
        let comma_is_decimal = has(Clue::DecimalComma) || has(Clue::Thousands('.'));
        let thousands = match (has(Clue::Thousands(',')), has(Clue::Thousands('.'))) {
            (true, _) if !comma_is_decimal => Some(','),
            (false, true) if !self.point_is_decimal() => Some('.'),
            _ => None,
        };
        let is_stored_number = row.cell(column).is_some_and(|cell| cell.is_stored_number);
        let point_is_decimal = is_stored_number || (self.point_is_decimal() && !comma_is_decimal);
        Notation { point_is_decimal, thousands }
    }
}
