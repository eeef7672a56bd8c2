//! A row of cells, read by column.

use super::{Cell, Column, ColumnValue, Unit};
use crate::words::printable;
use crate::{Error, Result};

/// One row as it is stored, for what no declaration knows, such as the axes of a sweep.
#[derive(Clone, Copy)]
pub struct StoredRow<'a> {
    pub(super) table: &'a str,
    pub(super) columns: &'a [(&'a str, Vec<Cell<'a>>)],
    pub(super) in_batch: usize,
    /// From 1.
    pub row: u64,
}

impl<'a> StoredRow<'a> {
    /// Each column's name and cell.
    pub fn cells(self) -> impl Iterator<Item = (&'a str, &'a Cell<'a>)> {
        self.columns.iter().map(move |(name, cells)| (*name, &cells[self.in_batch]))
    }

    /// A column's cell, and the two after it, where the ends of its interval would be.
    pub fn cells_from(self, column: &str) -> [&'a Cell<'a>; 3] {
        let mut cells = self.cells().skip_while(|(name, _)| *name != column);
        [(); 3].map(|()| cells.next().map_or(&Cell::Null, |(_, cell)| cell))
    }

    pub fn cell(self, column: &str) -> &'a Cell<'a> {
        self.cells_from(column)[0]
    }

    pub fn get<T: ColumnValue>(self, Column { name, unit, .. }: Column<T>) -> Result<T> {
        let cells = self.cells_from(name);
        if unit == Unit::Rate && cells[0].number().is_some_and(|rate| !(0.0..=1.0).contains(&rate))
        {
            return Err(self.not("a rate from 0 to 1", name));
        }
        T::read(cells).ok_or_else(|| self.not(T::EXPECTED, name))
    }

    /// The error for a cell that isn't what its column should hold.
    pub fn not(self, expected: &str, column: &str) -> Error {
        let Self { table, row, .. } = self;
        let [found, column] = [&self.cell(column).to_string(), column].map(printable);
        Error::input(format!(
            "the {table} table cannot be read (row {row} has {found:?} under {column}, not \
             {expected}); restore it, or run the study again"
        ))
    }
}
