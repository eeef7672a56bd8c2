//! Typed columns, and the types that they can hold.

use std::marker::PhantomData;

use super::{Cell, ColumnType};
use crate::engine::tally::Winner;
use crate::model::Team;
use crate::stats::Interval;
use crate::words::printable;

/// What a column's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// From 0 to 1, and shown as a percentage.
    Rate,
    /// The value of one of the user's settings, never rounded.
    Setting,
}

/// A column that holds a `T`. An [`Interval`] is stored as `NAME`, `NAME_low` and `NAME_high`.
pub struct Column<T> {
    pub name: &'static str,
    pub unit: Unit,
    holds: PhantomData<T>,
}

impl<T> Column<T> {
    pub const fn new(name: &'static str, unit: Unit) -> Self {
        Self { name, unit, holds: PhantomData }
    }
}

/// A type that a column can hold.
pub trait ColumnValue: Sized {
    const KIND: ColumnType;
    /// For the error about a cell that isn't one.
    const EXPECTED: &str;
    /// What follows the name in each of the stored columns.
    const ENDS: &[&str] = &[""];

    /// `end` is a place in [`Self::ENDS`].
    fn write(&self, end: usize) -> Cell<'_>;
    fn read(cells: [&Cell<'_>; 3]) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty: $kind:ident, $expected:literal, $write:expr, $read:expr;)*) => {$(
        impl ColumnValue for $type {
            const KIND: ColumnType = ColumnType::$kind;
            const EXPECTED: &str = $expected;

            fn write(&self, _: usize) -> Cell<'_> {
                Cell::$kind(($write as fn(_) -> _)(self))
            }

            fn read([cell, ..]: [&Cell<'_>; 3]) -> Option<Self> {
                ($read as fn(&Cell<'_>) -> _)(cell)
            }
        }
    )*};
}

scalars! {
    // No count can reach 2^63 in a lifetime of play.
    u64: Int, "a count", |count: &u64| *count as i64, |cell| cell.whole()?.try_into().ok();
    i64: Int, "a whole number", |number: &i64| *number, |cell| cell.whole();
    f64: Real, "a number", |number: &f64| *number, |cell| cell.number();
    bool: Bool, "true or false", |flag: &bool| *flag, |cell| cell.to_string().parse().ok();
    // Text is read to be shown.
    String: Text, "text", Into::into, |cell| Some(printable(&cell.to_string()));
}

/// Lets a column hold an enum, by the `key()` of each of the listed values.
macro_rules! words {
    ($type:ty, $all:expr, $expected:literal) => {
        impl $crate::table::ColumnValue for $type {
            const KIND: $crate::table::ColumnType = $crate::table::ColumnType::Text;
            const EXPECTED: &str = $expected;

            fn write(&self, _: usize) -> $crate::table::Cell<'_> {
                self.key().into()
            }

            fn read([cell, ..]: [&$crate::table::Cell<'_>; 3]) -> Option<Self> {
                $all.into_iter().find(|word| word.write(0) == *cell)
            }
        }
    };
}
pub(crate) use words;

words!(Team, Team::BOTH, "a or b");
words!(Winner, Winner::ALL, "a, b or draw");

impl ColumnValue for Interval {
    const KIND: ColumnType = ColumnType::Real;
    const EXPECTED: &str = "a number with both ends of its interval";
    const ENDS: &[&str] = &["", "_low", "_high"];

    fn write(&self, end: usize) -> Cell<'_> {
        Cell::Real([self.estimate, self.low, self.high][end])
    }

    fn read(cells: [&Cell<'_>; 3]) -> Option<Self> {
        let [estimate, low, high] = cells.map(Cell::number);
        Some(Self { estimate: estimate?, low: low?, high: high? })
    }
}

/// A column that may be null, or that folders of an earlier release lack.
impl<T: ColumnValue> ColumnValue for Option<T> {
    const KIND: ColumnType = T::KIND;
    const EXPECTED: &str = T::EXPECTED;
    const ENDS: &[&str] = T::ENDS;

    fn write(&self, end: usize) -> Cell<'_> {
        self.as_ref().map_or(Cell::Null, |value| value.write(end))
    }

    fn read(cells: [&Cell<'_>; 3]) -> Option<Self> {
        if *cells[0] == Cell::Null { Some(None) } else { T::read(cells).map(Some) }
    }
}
