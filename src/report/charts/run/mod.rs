//! The charts of one point: a `run`, or a sweep that holds no more than that.

mod damage;
mod members;
mod outcomes;

use super::Source;
use crate::Result;
use crate::report::plot::Chart;

pub fn charts(source: &Source) -> Result<Vec<Chart>> {
    source.charts_of(&[
        ("summary", outcomes::win_rates),
        ("damage", damage::by_power),
        ("rounds", outcomes::lengths),
        ("supers", members::by_member),
    ])
}
