//! Naming and changing a scenario's values.
//!
//! A `path` names one setting, and a `pattern` many. A `design` is a scenario file that paths can
//! change. An `axis` gives a path a `series` of values, and a `grid` crosses axes into the points of
//! a sweep. `adjust` says what a search may change.

mod adjust;
mod axis;
mod design;
mod goals;
mod grid;
mod lineup;
mod load;
mod loadouts;
mod owner;
pub(crate) mod path;
pub(crate) mod pattern;
mod reach;
mod series;
mod sheet_filter;
mod squads;
mod styles;
mod unused;
mod warnings;

pub use design::Design;

pub(crate) use adjust::{Adjustable, Adjustables, Players};
pub(crate) use axis::{Axis, AxisKind, AxisRequest};
pub(crate) use goals::Case;
pub(crate) use grid::Grid;
pub(crate) use path::Path;

#[cfg(test)]
mod properties;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(test)]
mod stalemate_tests;
