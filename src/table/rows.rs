//! Building a data frame a row at a time.

use std::borrow::Cow;
use std::fmt;

use polars::prelude::*;
use serde::{Deserialize, Serialize};

use super::TableRow;

/// The four types that result columns have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Int,
    Real,
    Bool,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableSpec {
    pub name: String,
    pub columns: Vec<ColumnSpec>,
}

impl TableSpec {
    pub fn of(name: &str, frame: &DataFrame) -> Self {
        let columns = frame.columns().iter().map(|column| ColumnSpec {
            name: column.name().to_string(),
            kind: match column.dtype() {
                DataType::Boolean => Kind::Bool,
                dtype if dtype.is_integer() => Kind::Int,
                dtype if dtype.is_float() => Kind::Real,
                _ => Kind::Text,
            },
        });
        Self { name: name.to_owned(), columns: columns.collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Real(f64),
    Bool(bool),
    Text(Cow<'a, str>),
}

impl Cell<'_> {
    pub fn whole(&self) -> Option<i64> {
        if let Self::Int(number) = *self { Some(number) } else { None }
    }

    /// Only a finite one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Real(number) => number.is_finite().then_some(number),
            _ => self.whole().map(|number| number as f64),
        }
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Int(number) => number.fmt(formatter),
            Self::Real(number) => number.fmt(formatter),
            Self::Bool(flag) => flag.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

impl From<i64> for Cell<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for Cell<'_> {
    fn from(value: f64) -> Self {
        Self::Real(value)
    }
}

impl From<bool> for Cell<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(value.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(value: String) -> Self {
        Self::Text(value.into())
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

enum Builder {
    Int(PrimitiveChunkedBuilder<Int64Type>),
    Real(PrimitiveChunkedBuilder<Float64Type>),
    Bool(BooleanChunkedBuilder),
    Text(StringChunkedBuilder),
}

impl Builder {
    fn new(column: &ColumnSpec, room: usize) -> Self {
        let name = PlSmallStr::from_str(&column.name);
        match column.kind {
            Kind::Int => Self::Int(PrimitiveChunkedBuilder::new(name, room)),
            Kind::Real => Self::Real(PrimitiveChunkedBuilder::new(name, room)),
            Kind::Bool => Self::Bool(BooleanChunkedBuilder::new(name, room)),
            Kind::Text => Self::Text(StringChunkedBuilder::new(name, room)),
        }
    }

    /// Most cells are counts, which so need no call.
    #[inline(always)]
    fn push(&mut self, cell: &Cell<'_>) {
        match (self, cell) {
            (Self::Int(column), Cell::Int(value)) => column.append_value(*value),
            (column, cell) => column.push_other(cell),
        }
    }

    fn push_other(&mut self, cell: &Cell<'_>) {
        match (self, cell) {
            (Self::Real(column), Cell::Real(value)) => column.append_value(*value),
            (Self::Real(column), Cell::Int(value)) => column.append_value(*value as f64),
            (Self::Bool(column), Cell::Bool(value)) => column.append_value(*value),
            (Self::Text(column), Cell::Text(value)) => column.append_value(value),
            (column, cell) => {
                assert_eq!(*cell, Cell::Null, "a cell of the wrong type");
                match column {
                    Self::Int(column) => column.append_null(),
                    Self::Real(column) => column.append_null(),
                    Self::Bool(column) => column.append_null(),
                    Self::Text(column) => column.append_null(),
                }
            }
        }
    }

    fn finish(self) -> Column {
        match self {
            Self::Int(column) => column.finish().into_column(),
            Self::Real(column) => column.finish().into_column(),
            Self::Bool(column) => column.finish().into_column(),
            Self::Text(column) => column.finish().into_column(),
        }
    }
}

/// A finished table, with its name.
pub type Frame = (&'static str, DataFrame);

pub fn frame<T: TableRow>(rows: impl IntoIterator<Item = T>) -> Frame {
    let mut all = Rows::with_specs(T::DECLARED.spec(&[]).columns);
    rows.into_iter().for_each(|row| all.push_row(&[], &row));
    (T::DECLARED.name, all.take())
}

pub struct Rows {
    specs: Vec<ColumnSpec>,
    columns: Vec<Builder>,
    len: usize,
}

impl Rows {
    pub fn with_specs(specs: Vec<ColumnSpec>) -> Self {
        Self { columns: specs.iter().map(|it| Builder::new(it, 0)).collect(), specs, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a row: one cell for each column, of its type or null.
    pub fn push<'a, 'b: 'a>(&mut self, cells: impl IntoIterator<Item = &'a Cell<'b>>) {
        let mut cells = cells.into_iter();
        for column in &mut self.columns {
            column.push(cells.next().expect("a cell for each column"));
        }
        assert!(cells.next().is_none(), "more cells than columns");
        self.len += 1;
    }

    /// Adds a row of a declared table, after the cells of any columns that lead it.
    pub fn push_row(&mut self, leading: &[Cell<'_>], row: &impl TableRow) {
        let mut columns = self.columns.iter_mut();
        let mut put = |cell: &Cell<'_>| columns.next().expect("a column for each cell").push(cell);
        leading.iter().for_each(&mut put);
        row.write(put);
        self.len += 1;
    }

    /// The rows so far, leaving none.
    pub fn take(&mut self) -> DataFrame {
        let fresh = self.specs.iter().map(|it| Builder::new(it, self.len)).collect();
        let columns = std::mem::replace(&mut self.columns, fresh).into_iter().map(Builder::finish);
        DataFrame::new(std::mem::take(&mut self.len), columns.collect())
            .expect("columns of one length, with different names")
    }
}
