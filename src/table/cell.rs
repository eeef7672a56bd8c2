//! One value of a table, and the names and types of the columns as a manifest lists them.

use std::borrow::Cow;
use std::fmt;

use polars::prelude::{DataFrame, DataType};
use serde::{Deserialize, Serialize};

/// The four types that result columns have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    Int,
    Real,
    Bool,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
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
                DataType::Boolean => ColumnType::Bool,
                dtype if dtype.is_integer() => ColumnType::Int,
                dtype if dtype.is_float() => ColumnType::Real,
                _ => ColumnType::Text,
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
