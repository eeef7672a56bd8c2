//! Rows of text. In a sheet that runs across, a row here is a column there.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::cell::is_number;

/// The filled cells of one row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// From 0.
    pub index: usize,
    /// In a text file, how many records come before it. An empty line is a row, but no record.
    /// In JSON, how many lines come before it.
    pub record: usize,
    /// In order.
    pub cells: Vec<Cell>,
    /// How many cells a line of text has, empty ones included. A workbook's rows have no end.
    pub width: Option<usize>,
    pub hidden: bool,
    /// The columns in which a workbook marks it as the totals of a table.
    pub totals: Vec<Range<usize>>,
    /// Whether it is a header in which `params.0` is a part of `params`.
    pub has_paths: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// From 0.
    pub column: usize,
    pub text: String,
    /// The row and column that hold the text: its own, unless it is merged into another cell.
    pub home: (usize, usize),
    /// Whether a workbook holds it as a number, and not as text in someone's notation.
    pub is_stored_number: bool,
}

impl Cell {
    /// Whether it only carries on the cell to its left.
    pub fn is_spread(&self) -> bool {
        self.home.1 < self.column
    }
}

impl Row {
    /// A row of texts, each with its column, in order.
    pub(super) fn of(
        index: usize,
        texts: impl IntoIterator<Item = (usize, impl AsRef<str>)>,
    ) -> Self {
        let cells = texts.into_iter().filter_map(|(column, text)| {
            let text = text.as_ref().trim();
            let home = (index, column);
            (!text.is_empty()).then(|| Cell {
                column,
                text: text.into(),
                home,
                is_stored_number: false,
            })
        });
        Self { index, cells: cells.collect(), ..Self::default() }
    }

    pub fn cell(&self, column: usize) -> Option<&Cell> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(&self.cells[index])
    }

    pub fn get(&self, column: usize) -> &str {
        self.cell(column).map_or("", |cell| &cell.text)
    }

    /// Its cells, with one that is merged across counted once.
    pub fn distinct(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().filter(|cell| !cell.is_spread())
    }

    /// Whether this cell only carries on the one above it.
    pub fn continues(&self, column: usize) -> bool {
        self.cell(column).is_some_and(|cell| cell.home.0 < self.index)
    }

    /// How much it looks like a header to one who knows no heading: different words count for it,
    /// and numbers against.
    pub fn wordiness(&self) -> isize {
        let (numbers, words): (Vec<_>, Vec<_>) =
            self.distinct().map(|cell| cell.text.as_str()).partition(|text| is_number(text));
        HashSet::<_>::from_iter(words).len() as isize - numbers.len() as isize
    }
}

/// The columns of `rows`, as rows.
pub(super) fn turned(rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    let mut columns = BTreeMap::<usize, Vec<Cell>>::new();
    for row in rows {
        for cell @ Cell { column, home, .. } in row.cells {
            let cell = Cell { column: row.index, home: (home.1, home.0), ..cell };
            columns.entry(column).or_default().push(cell);
        }
    }
    columns.into_iter().map(|(index, cells)| Row { index, cells, ..Row::default() }).collect()
}
