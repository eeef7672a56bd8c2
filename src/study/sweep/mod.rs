//! `run` and `sweep`: the same battles at every point of a grid. A run is a grid of one point.

mod backfill;
mod builders;
mod collector;
mod job;
mod merge;
mod options;
mod playing;
mod precision;
mod running_summary;
mod unused_powers;
mod waves;

pub use builders::{Run, Sweep};
pub use job::Job;
pub use options::SweepRequest;

pub use crate::table::SweepOptions as Options;
