use std::path::PathBuf;

use super::cells::{self, points};
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments};
use crate::table::{ReadingRow, Tables};
use crate::{Result, Results, Robustness};

/// Would slightly different rules, or another style of play, change the result?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight robustness configs/squad.toml
  fairfight robustness configs/duel.toml --tolerance 0.02 --battles 1M

It tries other rules for rounding, movement, targets and deaths. The result is whether the battle \
meets the file's [[expect]] entries, or else whether it is even.
Exits 1 only if the file as written misses one.")]
pub struct RobustnessCommand {
    /// The scenario file
    file: PathBuf,
    /// How far from 0.5 a score still counts as even, if no [[expect]] says who should win
    #[arg(long, value_name = "T", default_value_t = 0.05, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    #[command(flatten)]
    simulation: Simulation,
}

impl RobustnessCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load(&self.file)?;
        let robustness = Robustness::new(&design).battles(super::battles(&self.simulation));
        self.simulation.ask(&robustness.tolerance(self.tolerance), details)
    }
}

fn details(results: &Results) -> Result<String> {
    let header =
        ["rule", "in the file", "tried", "score", "draws", "change", "95% interval", "same result"];
    Ok(cells::table(
        3,
        header,
        &results.rows::<ReadingRow>()?,
        cells::Most::First(usize::MAX),
        |row| {
            [
                row.path.clone(),
                row.file_value.clone(),
                row.value.clone(),
                percent(row.score_a.estimate),
                percent(row.draw_rate),
                points(row.difference.estimate),
                cells::interval(row.difference, points),
                ["yes", "no", "unsure"][row.fate() as usize].into(),
            ]
        },
    ))
}
