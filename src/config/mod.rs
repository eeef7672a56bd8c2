//! Scenario files, sheets and parameter paths: everything between what a user wrote and a
//! checked [`Scenario`](crate::model::Scenario).
//!
//! `file` holds the types of a scenario file, and `record` gives each of their keys a `kind`.
//! TOML, sheet cells and command-line values are all checked by that kind and stored by that key,
//! so they cannot come to differ.

mod axis;
mod design;
mod encoding;
mod file;
mod grid;
mod kind;
mod lineup;
mod name;
mod number;
mod path;
mod problem;
mod read;
mod record;
mod resolve;
mod roster;
mod schema;
mod series;
mod sheet;
mod suggest;
mod unused;
mod value;
mod warnings;

pub use design::Design;

pub(crate) use axis::{Axis, AxisKind};

pub(crate) use grid::Grid;
pub(crate) use kind::PERMANENT;
pub(crate) use number::parse_count;
pub(crate) use record::Worded;
pub(crate) use schema::json_schema;
pub(crate) use value::Value;
pub(crate) use warnings::Opening;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod samples;
