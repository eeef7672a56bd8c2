//! A table built a column at a time, so that each name stands beside what fills it.

use polars::frame::DataFrame;

use crate::stats::Interval;
use crate::store::{Cell, ColumnSpec, Kind, Rows};

/// A type that decides its column's type even when there are no rows.
pub trait Typed: Into<Cell<'static>> {
    const KIND: Kind;
}

impl Typed for i64 {
    const KIND: Kind = Kind::Int;
}

impl Typed for f64 {
    const KIND: Kind = Kind::Real;
}

impl Typed for bool {
    const KIND: Kind = Kind::Bool;
}

impl Typed for String {
    const KIND: Kind = Kind::Text;
}

impl<T: Typed> Typed for Option<T> {
    const KIND: Kind = T::KIND;
}

pub struct Columns<'a, Row> {
    rows: &'a [Row],
    specs: Vec<ColumnSpec>,
    cells: Vec<Vec<Cell<'static>>>,
}

impl<'a, Row> Columns<'a, Row> {
    pub fn of(rows: &'a [Row]) -> Self {
        Self { rows, specs: Vec::new(), cells: Vec::new() }
    }

    pub fn with<T: Typed>(mut self, name: &str, cell: impl Fn(&Row) -> T) -> Self {
        self.specs.push(ColumnSpec { name: name.to_owned(), kind: T::KIND });
        self.cells.push(self.rows.iter().map(|row| cell(row).into()).collect());
        self
    }

    /// Adds `name`, `name_low` and `name_high`.
    pub fn with_interval<T: Into<Option<Interval>>>(
        self,
        name: &str,
        cell: impl Fn(&Row) -> T,
    ) -> Self {
        self.with(name, |row| cell(row).into().map(|interval| interval.estimate))
            .with(&format!("{name}_low"), |row| cell(row).into().map(|interval| interval.low))
            .with(&format!("{name}_high"), |row| cell(row).into().map(|interval| interval.high))
    }

    pub fn finish(self) -> DataFrame {
        let mut rows = Rows::with_specs(self.specs);
        (0..self.rows.len())
            .for_each(|row| rows.push(self.cells.iter().map(|column| &column[row])));
        rows.take()
    }
}
