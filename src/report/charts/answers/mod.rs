//! The charts of the commands that answer one question.

mod differences;
mod forest;
mod tournament;
mod tune;
mod weights;

pub use tune::confirming;

use super::Source;
use crate::Result;
use crate::report::plot::Chart;

/// Each command has tables of its own, so the tables that are there choose the charts.
pub fn charts(source: &Source) -> Result<Vec<Chart>> {
    let mut charts = source.charts_of(&[
        ("differences", differences::of_compare),
        ("readings", differences::of_robustness),
        ("trials", tune::trials),
        ("matchups", tournament::matchups),
        ("ratings", tournament::ratings),
    ])?;
    if source.stored.has("weights") {
        charts.extend(weights::charts(source)?);
    }
    Ok(charts)
}
