use std::path::PathBuf;

use super::cells::{self, Most};
use super::entrants::EntryArguments;
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments};
use crate::table::{AnswerRow, Tables};
use crate::words::{grouped, number};
use crate::{Result, Results, Tune};

const MOST_ROWS: Most = Most::First(40);

/// What value makes it fair?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight tune configs/duel.toml --vary powers.drain.effect.endurance=-40..0
  fairfight tune configs/squad.toml --vary rules.start_distance=0..200
  fairfight tune configs/duel.toml --vary heroes.titan.agility=40..80 --target 0.9,0.7,0.5
  fairfight tune configs/squad.toml --vary rules.start_distance=0..200 --against teams.b --size 4

--battles is the most that the search gives a value. Answers are confirmed on that many fresh
battles, or on 10 times as many if the search left them in doubt. Exits 1 if there is no answer.")]
pub struct TuneCommand {
    /// The scenario file
    file: PathBuf,
    /// The setting, and the range to search; FROM..TO:STEP tries only some values
    #[arg(long, value_name = "PATH=FROM..TO")]
    vary: String,
    /// The score to reach for team a, with a draw as half a win; or several, joined by commas
    /// [default: 0.5, or the middle of an [[expect]] that rules that out]
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction, value_delimiter = ',')]
    target: Vec<f64>,
    /// How far from the target a score is still fair
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    /// How many evenly spread values to try before narrowing
    #[arg(long, value_name = "N", default_value_t = 101, allow_hyphen_values = true)]
    scan: usize,
    /// With --against, the heroes in a squad [default: the size of [squads], or 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    #[command(flatten)]
    entry: EntryArguments,
    #[command(flatten)]
    simulation: Simulation,
}

impl TuneCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load_against(&self.file, self.entry.against.as_deref())?;
        let tune = Tune::new(&design, &self.vary).targets(self.target).tolerance(self.tolerance);
        let tune = tune.scan(self.scan).battles(super::battles(&self.simulation));
        let tune = self.size.into_iter().fold(tune.admitting(self.entry.into()), Tune::size);
        self.simulation.ask(&tune, details)
    }
}

fn details(results: &Results) -> Result<String> {
    let header = ["target", "value", "score", "95% interval", "draws", "rounds", "battles", "fair"];
    Ok(cells::table(0, header, &results.rows::<AnswerRow>()?, MOST_ROWS, |row| {
        [
            cells::number(row.target, |target| number(100.0 * target) + "%"),
            number(row.value),
            percent(row.score_a.estimate),
            cells::interval(row.score_a, percent),
            percent(row.draw_rate),
            cells::estimate(row.mean_rounds, |rounds| format!("{rounds:.2}")),
            grouped(row.battles),
            cells::flag(row.fair),
        ]
    }))
}
