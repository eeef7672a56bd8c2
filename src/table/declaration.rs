//! The macro that declares a table as the type of its rows.

use super::{Cell, ColumnSpec, ColumnType, StoredRow, TableSpec, Unit};
use crate::Result;

/// A table's declaration as data.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub name: &'static str,
    /// The name, unit, type and [`ColumnValue::ENDS`] of each.
    pub columns: &'static [(&'static str, Unit, ColumnType, &'static [&'static str])],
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
    fn read(record: StoredRow) -> Result<Self>;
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
            use $crate::table::{Cell, Column, Declared, ColumnValue, StoredRow, TableRow, Unit};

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

                fn read(record: StoredRow) -> $crate::Result<Self> {
                    Ok(Self { $($column: record.get(Self::$column)?),* })
                }
            }
        };
    )*};
}
pub(crate) use tables;
