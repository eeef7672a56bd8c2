//! The one reader of tables: a batch at a time, and checked as it goes.

use polars::prelude::{DataFrame, DataType};

use super::{Cell, Frame, StoredRow, TableRow};
use crate::Result;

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
        mut visit: impl FnMut(StoredRow) -> Result<()>,
    ) -> Result<()> {
        let mut row = 0;
        self.batches(table, columns, &mut |batch| each_of_batch(table, batch, &mut row, &mut visit))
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

/// `row` counts on from batch to batch.
fn each_of_batch(
    table: &str,
    batch: &DataFrame,
    row: &mut u64,
    visit: &mut dyn FnMut(StoredRow) -> Result<()>,
) -> Result<()> {
    for first in (0..batch.height()).step_by(AT_A_TIME) {
        let slice = batch.slice(first as i64, AT_A_TIME);
        let columns = columns_of(&slice);
        for in_batch in 0..slice.height() {
            *row += 1;
            visit(StoredRow { table, columns: &columns, in_batch, row: *row })?;
        }
    }
    Ok(())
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
