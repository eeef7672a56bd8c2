//! The value of one setting, what it may be, and how people type it.
//!
//! TOML, a sheet's cells and the command line are all read by one `kind`, so they cannot come to
//! differ.

pub(crate) mod events;
pub(crate) mod formulas;
pub(crate) mod kind;
pub(crate) mod name;
pub(crate) mod number;

use std::fmt;

use serde::{Serialize, Serializer};

pub(crate) use name::joined as name_list;
pub(crate) use number::parse_count;

use crate::diagnostic::Span;
use crate::formula::Formula;

/// What a parameter path holds. A list of names is text: `none`, `sword` or `sword+shield`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Int(i64),
    Real(f64),
    Bool(bool),
    Text(String),
    Formula(Formula),
    /// A target rule: `lowest` or `highest`, and of what.
    Aim(&'static str, Formula),
}

impl Value {
    /// An `Int` if the number is whole, so that 50 and 50.0 are one value.
    pub(crate) fn number(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number { Self::Int(whole) } else { Self::Real(number) }
    }

    pub(crate) fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) | Self::Aim(_, formula) = self { Some(formula) } else { None }
    }

    /// Says where it is written, if it holds a formula.
    pub(crate) fn locate(&self, span: &Span) {
        self.formula().into_iter().for_each(|formula| formula.locate(span));
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Int(number) => serializer.serialize_i64(number),
            Self::Real(number) => serializer.serialize_f64(number),
            Self::Bool(flag) => serializer.serialize_bool(flag),
            _ => serializer.collect_str(self),
        }
    }
}

/// As the user would type it after `--set PATH=`.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(out),
            Self::Real(number) => number.fmt(out),
            Self::Bool(flag) => flag.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Formula(formula) => formula.text().fmt(out),
            Self::Aim(aim, formula) => write!(out, "{aim}({})", formula.text()),
        }
    }
}
