//! Scenario files, sheets and parameter paths: everything between what a user wrote and a
//! checked [`Scenario`](crate::model::Scenario).
//!
//! `keys` declares each key once, with its `kind`, and a `file` holds a `record` of values for each
//! of its tables. TOML, sheet cells and command-line values are all checked by that kind and stored
//! by that key, so they cannot come to differ. A `design` is a file that `path`s can change and
//! `resolve` turns into a scenario; `read`, `grid`, `warnings` and `unused` build on it.

mod adjust;
mod axis;
mod condition;
mod copies;
mod design;
mod encoding;
mod file;
mod flaws;
mod formulas;
mod freedom;
mod glossary;
mod grid;
mod keys;
mod kind;
mod lineup;
mod loadouts;
mod name;
mod number;
mod origin;
mod owner;
mod path;
mod pattern;
mod problem;
mod read;
mod record;
mod resolve;
mod review;
mod roster;
mod schema;
mod series;
mod sheet;
mod suggest;
mod unused;
mod value;
mod warnings;

pub use design::Design;

pub(crate) use adjust::{Adjustable, Adjustables, Cast};
pub(crate) use axis::{Axis, AxisKind, Request};
pub(crate) use copies::Copies;
pub(crate) use grid::Grid;
pub(crate) use keys::{Stored, Worded};
pub(crate) use name::joined as name_list;
pub(crate) use number::parse_count;
pub(crate) use path::Path;
pub(crate) use read::scenario_for_sheet;
pub(crate) use schema::json_schema;
pub(crate) use value::Value;
pub(crate) use warnings::Opening;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod samples;
