use std::path::PathBuf;

use super::shown::{self, points};
use crate::cli::text::{Table, percent};
use crate::cli::{Exit, Simulation, arguments};
use crate::table::{HeroRow, MatchupRow, RatingRow, SlotRow, Tables};
use crate::{Error, Result, Results, Tournament};

const MOST_ROWS: usize = 30;
/// A larger matrix would not fit the width of a terminal.
const MOST_IN_MATRIX: usize = 12;

/// Who in the roster is too strong, too weak, or a counter?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight tournament configs/roster.toml
  fairfight tournament configs/roster.toml --size 2 --battles 20k
  fairfight tournament configs/squad.toml --slot teams.a.sage

--battles is for each matchup. Duels misprice healers and buffers: use --size or --slot for them.")]
pub struct TournamentCommand {
    /// The scenario file; it needs [teams] only for --slot
    file: PathBuf,
    /// Enter every squad of K different heroes
    #[arg(long, value_name = "K", default_value_t = 1, allow_hyphen_values = true)]
    size: usize,
    /// Instead, try every hero in this place of the file's battle
    #[arg(long, value_name = "teams.a.ID")]
    slot: Option<String>,
    /// Past this many entrants, up to 500, the seed draws a sample [default: 500 heroes or 100
    /// squads]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_entrants: Option<usize>,
    /// The smallest edge in score that counts as beating someone
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    #[command(flatten)]
    simulation: Simulation,
}

impl TournamentCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load(&self.file)?;
        let mut tournament = Tournament::new(&design).size(self.size).tolerance(self.tolerance);
        tournament = tournament.battles(super::battles(&self.simulation));
        if let Some(most) = self.max_entrants {
            tournament = tournament.max_entrants(most);
        }
        if let Some(slot) = &self.slot {
            return self.simulation.ask(&tournament.slot(slot), slot_details);
        }
        if let Some(idle) = self.simulation.set.iter().find(|set| set.trim().starts_with("teams")) {
            return Err(Error::input(format!(
                "--set {idle} would change nothing, as a round robin makes its own teams; set \
                 heroes.NAME.KEY instead, or add --slot"
            )));
        }
        self.simulation.ask(&tournament, details)
    }
}

fn details(results: &Results) -> Result<String> {
    let ratings = results.rows::<RatingRow>()?;
    let elo = |rating: f64| format!("{:+}", rating.round() + 0.0);
    let header = ["entrant", "score", "rating", "95% interval", "Nash share", "dominated by"];
    let ranking = shown::table(1, header, &ratings, MOST_ROWS, |row| {
        [
            row.entrant.clone(),
            percent(row.mean_score),
            elo(row.rating.estimate),
            shown::interval(row.rating, elo),
            percent(row.nash_share),
            shown::text(row.dominated_by.as_deref()),
        ]
    });
    let header = ["hero", "squads", "their score", "in the Nash mix"];
    let heroes = shown::table(1, header, &results.rows::<HeroRow>()?, MOST_ROWS, |row| {
        [row.hero.clone(), row.squads.to_string(), percent(row.mean_score), percent(row.nash_share)]
    });
    let matrix = (ratings.len() <= MOST_IN_MATRIX).then(|| matrix(results, ratings.len()));
    Ok(shown::stacked([ranking, heroes].into_iter().chain(matrix.transpose()?)))
}

/// Each row's score against each column, which is numbered as the rows are.
fn matrix(results: &Results, entrants: usize) -> Result<String> {
    let numbers = (1..=entrants).map(|number| number.to_string());
    let mut table = Table::new(1, ["score (%) against".to_owned()].into_iter().chain(numbers));
    for (rank, matchups) in results.rows::<MatchupRow>()?.chunks(entrants - 1).enumerate() {
        let score = |row: &MatchupRow| format!("{:.1}", 100.0 * row.score.estimate);
        let mut cells: Vec<_> = matchups.iter().map(score).collect();
        cells.insert(rank, "-".into());
        cells.insert(0, format!("{:>2} {}", rank + 1, matchups[0].entrant));
        table.row(cells);
    }
    Ok(table.to_string())
}

fn slot_details(results: &Results) -> Result<String> {
    let header = ["hero", "team's score", "draws", "change", "95% interval"];
    Ok(shown::table(1, header, &results.rows::<SlotRow>()?, MOST_ROWS, |row| {
        [
            row.entrant.clone(),
            percent(row.score.estimate),
            percent(row.draw_rate),
            points(row.change.estimate),
            shown::interval(row.change, points),
        ]
    }))
}
