//! The one reader of tables: a batch at a time, and checked as it goes.

use polars::prelude::{DataFrame, DataType};

use super::{Cell, Column, Field, Frame, TableRow, Unit};
use crate::words::printable;
use crate::{Error, Result};

/// Rows as cells take several times the room that they do in a frame.
const AT_A_TIME: usize = 8192;

/// Tables in memory or on disk.
pub trait Tables {
    /// Visits at least the named columns of a table, or all if none is named, a batch of rows at a
    /// time. A table that isn't there has no rows.
    fn batches(
        &self,
        table: &str,
        columns: &[&str],
        visit: &mut dyn FnMut(&DataFrame) -> Result<()>,
    ) -> Result<()>;

    /// Likewise, a row at a time.
    fn each_record(
        &self,
        table: &str,
        columns: &[&str],
        mut visit: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let mut row = 0;
        self.batches(table, columns, &mut |batch| {
            (0..batch.height()).step_by(AT_A_TIME).try_for_each(|first| {
                let slice = batch.slice(first as i64, AT_A_TIME);
                let columns = columns_of(&slice);
                (0..slice.height()).try_for_each(|in_batch| {
                    row += 1;
                    visit(Record { table, columns: &columns, in_batch, row })
                })
            })
        })
    }

    fn each<T: TableRow>(&self, mut visit: impl FnMut(T)) -> Result<()> {
        self.each_record(T::DECLARED.name, &[], |record| T::read(record).map(&mut visit))
    }

    /// A table that is small enough to hold.
    fn rows<T: TableRow>(&self) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(|row| rows.push(row)).map(|()| rows)
    }
}

impl Tables for Frame {
    fn batches(
        &self,
        _: &str,
        _: &[&str],
        visit: &mut dyn FnMut(&DataFrame) -> Result<()>,
    ) -> Result<()> {
        visit(&self.1)
    }
}

fn columns_of(batch: &DataFrame) -> Vec<(&str, Vec<Cell<'_>>)> {
    let columns = batch.columns().iter().map(|column| {
        let cells = match column.dtype() {
            DataType::Int64 => column.i64().map(|all| all.iter().map(Cell::from).collect()),
            DataType::Float64 => column.f64().map(|all| all.iter().map(Cell::from).collect()),
            DataType::Boolean => column.bool().map(|all| all.iter().map(Cell::from).collect()),
            _ => column.str().map(|all| all.iter().map(Cell::from).collect()),
        };
        (column.name().as_str(), cells.unwrap_or_else(|_| vec![Cell::Null; batch.height()]))
    });
    columns.collect()
}

/// One row as it is stored, for what no declaration knows, such as the axes of a sweep.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    table: &'a str,
    columns: &'a [(&'a str, Vec<Cell<'a>>)],
    in_batch: usize,
    /// From 1.
    pub row: u64,
}

impl<'a> Record<'a> {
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

    pub fn get<T: Field>(self, Column { name, unit, .. }: Column<T>) -> Result<T> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Team;
    use crate::stats::Interval;
    use crate::table::{frame, tables};

    tables! {
        Earlier = "made_up" { team: Team, score: Interval, name: String }
        Later = "made_up" { team: Team, added: Option<u64>, score: Interval as Rate, name: String }
    }

    fn read_later(estimate: f64) -> Result<Vec<Later>> {
        let score = Interval::around(estimate, 0.25);
        frame([Earlier { team: Team::B, score, name: "a\nb".into() }]).rows()
    }

    #[test]
    fn a_table_stored_before_a_column_was_added_is_read_whole() {
        let Later { team, added, score, name } = read_later(0.5).unwrap().remove(0);
        assert_eq!((team, added, name.as_str()), (Team::B, None, r"a\nb"));
        assert_eq!(score, Interval { estimate: 0.5, low: 0.25, high: 0.75 });
    }

    #[test]
    fn a_cell_is_checked_by_its_type_and_its_unit() {
        let refusal = |estimate| read_later(estimate).unwrap_err().to_string();
        assert!(refusal(1.5).contains("row 1 has \"1.5\" under score, not a rate from 0 to 1"));
        assert!(refusal(f64::NAN).contains("under score, not a number"));
    }
}
