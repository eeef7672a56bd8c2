//! Grouping, which polars does.

use polars::prelude::{DataFrame, GroupBy, PolarsResult};

use super::{FrameBuilder, TableRow, Tables};
use crate::Result;

/// Rows are pooled whenever this many have come, so that a huge table needs little memory.
const MOST_WAITING: usize = 1 << 15;

/// Adds up the rows that agree in their first column. An interval's estimates are added too, and
/// its ends become the lowest and the highest of them all.
pub struct GroupSums<T> {
    pooled: Vec<T>,
    waiting: FrameBuilder,
}

impl<T: TableRow> Default for GroupSums<T> {
    fn default() -> Self {
        Self {
            pooled: Vec::new(),
            waiting: FrameBuilder::with_specs(T::DECLARED.spec(&[]).columns),
        }
    }
}

impl<T: TableRow> GroupSums<T> {
    pub fn add(&mut self, row: &T) -> Result<()> {
        self.waiting.push_row(&[], row);
        if self.waiting.len() == MOST_WAITING { self.settle() } else { Ok(()) }
    }

    /// One row for each group, in no order.
    pub fn finish(mut self) -> Result<Vec<T>> {
        self.settle().map(|()| self.pooled)
    }

    fn settle(&mut self) -> Result<()> {
        self.pooled.iter().for_each(|row| self.waiting.push_row(&[], row));
        let groups = grouped::<T>(&self.waiting.take()).expect("numbers can be added");
        (T::DECLARED.name, groups).rows().map(|rows| self.pooled = rows)
    }
}

#[expect(deprecated, reason = "polars points to its lazy API, which is slow to build")]
fn grouped<T: TableRow>(rows: &DataFrame) -> PolarsResult<DataFrame> {
    let names = rows.get_column_names();
    let groups = rows.group_by_stable([names[0]])?;
    let ends = T::DECLARED.columns[1..].iter().flat_map(|&(.., ends)| 0..ends.len());
    let mut columns = groups.keys();
    for (&name, end) in names[1..].iter().zip(ends) {
        let column = groups.clone().select([name.clone()]);
        let pooled = [GroupBy::sum, GroupBy::min, GroupBy::max][end](&column)?;
        columns.push(pooled.columns()[1].clone().with_name(name.clone()));
    }
    DataFrame::new_infer_height(columns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Interval;
    use crate::table::tables;

    tables! { Made = "made_up" { group: u64, value: Interval, rows: u64 } }

    #[test]
    fn groups_are_added_up_across_batches_and_hold_every_interval() {
        let mut pool = GroupSums::default();
        for row in 0..40_000 {
            let value = Interval::around(row as f64, 0.5);
            pool.add(&Made { group: row % 2, value, rows: 1 }).unwrap();
        }
        let groups = pool.finish().unwrap();
        let odd = groups.iter().find(|pooled| pooled.group == 1).unwrap();
        assert_eq!((groups.len(), odd.rows), (2, 20_000));
        assert_eq!(odd.value, Interval { estimate: 4e8, low: 0.5, high: 39_999.5 });
        assert!(GroupSums::<Made>::default().finish().unwrap().is_empty());
    }
}
