//! Typed columns, and the macro that declares a table of them.

use std::marker::PhantomData;

use super::{Cell, ColumnSpec, Kind, Record, TableSpec};
use crate::Result;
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
pub trait Field: Sized {
    const KIND: Kind;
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
        impl Field for $type {
            const KIND: Kind = Kind::$kind;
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
        impl $crate::table::Field for $type {
            const KIND: $crate::table::Kind = $crate::table::Kind::Text;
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

impl Field for Interval {
    const KIND: Kind = Kind::Real;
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
impl<T: Field> Field for Option<T> {
    const KIND: Kind = T::KIND;
    const EXPECTED: &str = T::EXPECTED;
    const ENDS: &[&str] = T::ENDS;

    fn write(&self, end: usize) -> Cell<'_> {
        self.as_ref().map_or(Cell::Null, |value| value.write(end))
    }

    fn read(cells: [&Cell<'_>; 3]) -> Option<Self> {
        if *cells[0] == Cell::Null { Some(None) } else { T::read(cells).map(Some) }
    }
}

/// A table's declaration as data.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub name: &'static str,
    /// The name, unit, type and [`Field::ENDS`] of each.
    pub columns: &'static [(&'static str, Unit, Kind, &'static [&'static str])],
}

impl Declared {
    /// As stored, after the `leading` columns.
    pub fn spec(self, leading: &[ColumnSpec]) -> TableSpec {
        let own = self.columns.iter().flat_map(|&(name, _, kind, ends)| {
            ends.iter().map(move |end| ColumnSpec { name: format!("{name}{end}"), kind })
        });
        let columns = leading.iter().cloned().chain(own).collect();
        TableSpec { name: self.name.to_owned(), columns }
    }
}

/// What [`tables!`] declares.
pub trait TableRow: Sized {
    const DECLARED: Declared;

    /// Gives each cell in turn.
    fn write(&self, put: impl FnMut(&Cell<'_>));
    fn read(record: Record) -> Result<Self>;
}

/// Declares tables: `RatingRow = "ratings" { entrant: String, mean_score: f64 as Rate }` is a
/// struct with those fields, whose `RatingRow::mean_score` is a [`Column`] and whose
/// `RatingRow::TABLE` is [`Declared`].
macro_rules! tables {
    ($($(#[$about:meta])* $row:ident = $name:literal {
        $($(#[$doc:meta])* $column:ident: $type:ty $(as $unit:ident)?),* $(,)?
    })*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug)]
        pub struct $row {
            $($(#[$doc])* pub $column: $type),*
        }

        #[expect(non_upper_case_globals, reason = "a handle has its column's name")]
        const _: () = {
            use $crate::table::{Cell, Column, Declared, Field, Record, TableRow, Unit};

            impl $row {
                $(pub const $column: Column<$type> =
                    Column::new(stringify!($column), [$(Unit::$unit,)? Unit::Plain][0]);)*
                pub const TABLE: Declared = Declared {
                    name: $name,
                    columns: &[$(
                        (Self::$column.name, Self::$column.unit, <$type>::KIND, <$type>::ENDS)
                    ),*],
                };
            }

            impl TableRow for $row {
                const DECLARED: Declared = Self::TABLE;

                fn write(&self, mut put: impl FnMut(&Cell<'_>)) {
                    $((0..<$type>::ENDS.len()).for_each(|end| put(&self.$column.write(end)));)*
                }

                fn read(record: Record) -> $crate::Result<Self> {
                    Ok(Self { $($column: record.get(Self::$column)?),* })
                }
            }
        };
    )*};
}
pub(crate) use tables;
