use std::path::PathBuf;

use super::shown;
use crate::cli::text::percent;
use crate::cli::{Exit, Simulation, arguments};
use crate::table::{AnswerRow, Tables};
use crate::words::{grouped, number};
use crate::{Result, Results, Tune};

const MOST_ROWS: usize = 40;

/// What value makes it fair?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight tune configs/duel.toml --vary powers.drain.effect.endurance=-40..0
  fairfight tune configs/squad.toml --vary rules.start_distance=0..200
  fairfight tune configs/duel.toml --vary heroes.titan.agility=40..80 --target 0.7

--battles is the most that the search gives a value. Answers are confirmed on that many fresh
battles, or on 10 times as many if the search left them in doubt. Exits 1 if there is no answer.")]
pub struct TuneCommand {
    /// The scenario file
    file: PathBuf,
    /// The setting, and the range to search; FROM..TO:STEP tries only some values
    #[arg(long, value_name = "PATH=FROM..TO")]
    vary: String,
    /// The score to reach for team a, with a draw as half a win
    #[arg(long, value_name = "SCORE", default_value_t = 0.5, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    target: f64,
    /// How far from the target a score is still fair
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    /// How many evenly spread values to try before narrowing
    #[arg(long, value_name = "N", default_value_t = 101, allow_hyphen_values = true)]
    scan: usize,
    #[command(flatten)]
    simulation: Simulation,
}

impl TuneCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load(&self.file)?;
        let tune = Tune::new(&design, &self.vary).target(self.target).tolerance(self.tolerance);
        let tune = tune.scan(self.scan).battles(super::battles(&self.simulation));
        self.simulation.ask(&tune, details)
    }
}

fn details(results: &Results) -> Result<String> {
    let header = ["value", "score_a", "95% interval", "draws", "battles", "fair"];
    Ok(shown::table(0, header, &results.rows::<AnswerRow>()?, MOST_ROWS, |row| {
        [
            number(row.value),
            percent(row.score_a.estimate),
            shown::interval(row.score_a, percent),
            percent(row.draw_rate),
            grouped(row.battles),
            shown::flag(row.fair),
        ]
    }))
}
