use std::path::PathBuf;

use super::cells::{self, Most, points};
use super::entrants::EntryArguments;
use crate::cli::text_table::{TextTable, percent};
use crate::cli::{Exit, Simulation, arguments};
use crate::stats::MOSTLY_DRAWS;
use crate::study::answers::Question;
use crate::table::{
    Command, HeroRow, MatchupRow, RatingRow, Shard, SlotRow, Tables, TournamentOptions,
};
use crate::value::parse_count;
use crate::words::percent_figure;
use crate::{Error, Result, Results, Tournament};

const BATTLES_HELP: &str = "Battles for each matchup, such as 250k [default: 100k for up to 20 \
    entrants, and for more what hero scores within half a point need]";
const MOST_ROWS: usize = 30;
/// Of many entrants, under the heroes.
const MOST_ENTRANTS: usize = 10;
/// A larger matrix would not fit the width of a terminal.
const MOST_IN_MATRIX: usize = 12;

/// Who in the roster is too strong, too weak, or a counter?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight tournament configs/roster.toml
  fairfight tournament configs/roster.toml --size 2 --battles 20k
  fairfight tournament configs/squad.toml --size 4 --against teams.b
  fairfight tournament configs/squad.toml --slot teams.a.sage

Duels misprice healers and buffers: use --size or --slot for them.
The exit code is 1 if an [[expect]] fails.")]
#[command(mut_arg("battles", |battles| battles.help(BATTLES_HELP)))]
pub struct TournamentCommand {
    /// The scenario file; it needs [teams] only for --against and --slot
    file: PathBuf,
    /// Enter every legal squad of K different heroes [default: the size of [squads], or 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    #[command(flatten)]
    entry: EntryArguments,
    /// Instead, try every hero in this place of the file's battle
    #[arg(long, value_name = "teams.a.ID")]
    slot: Option<String>,
    /// Past this many matchups, the seed draws a sample in which every hero plays [default: up to
    /// 750k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    #[arg(allow_hyphen_values = true)]
    max_matchups: Option<u64>,
    /// Past this many entrants, the seed draws a sample
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_entrants: Option<usize>,
    /// The smallest edge in score that counts as beating someone
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    /// Play only share I (from 1) of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    simulation: Simulation,
}

impl TournamentCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load_against(&self.file, self.entry.against.as_deref())?;
        let max_matchups = self.max_matchups.map(|most| most.try_into().unwrap_or(usize::MAX));
        if self.slot.is_none() {
            refuse_idle(&self.simulation.set, self.entry.against.as_deref())?;
        }
        let mut tournament = Tournament::new(&design).admitting(self.entry.into());
        tournament = tournament.tolerance(self.tolerance);
        tournament = self.max_entrants.into_iter().fold(tournament, Tournament::max_entrants);
        tournament = max_matchups.into_iter().fold(tournament, Tournament::max_matchups);
        tournament = self.simulation.battles.into_iter().fold(tournament, Tournament::battles);
        tournament = self.slot.as_deref().into_iter().fold(tournament, Tournament::slot);
        tournament = self.size.into_iter().fold(tournament, Tournament::size);
        tournament = self.shard.into_iter().fold(tournament, Tournament::shard);
        self.simulation.ask(&tournament, |results| match tournament.command() {
            Command::Tournament(options) => details(results, &options),
            _ => Ok(String::new()),
        })
    }
}

/// A tournament makes its own teams, apart from the one that everyone plays `against`.
fn refuse_idle(settings: &[String], against: Option<&str>) -> Result<()> {
    let is_idle = |setting: &&String| {
        let styles = if against.is_some() { "teams.styles" } else { "teams.styles.a" };
        let kept = against.into_iter().chain(against.map(|_| "teams.names")).chain([styles]);
        ["teams", "fights."].iter().any(|start| setting.trim().starts_with(start))
            && !kept.into_iter().any(|kept| setting.trim().starts_with(kept.trim()))
    };
    settings.iter().find(is_idle).map_or(Ok(()), |idle| {
        Err(Error::input(format!(
            "--set {idle} would change nothing, as a round robin makes its own teams; set \
             heroes.NAME.KEY instead, or add --slot"
        )))
    })
}

pub fn details(results: &Results, options: &TournamentOptions) -> Result<String> {
    if options.slot.is_some() {
        return in_one_slot(results);
    }
    let (heroes, ratings) = (results.rows::<HeroRow>()?, results.rows::<RatingRow>()?);
    let judgement = |hero: &HeroRow| cells::text(hero.judgement.map(|judgement| judgement.key()));
    let header = ["hero", "score", "95% interval", "draws", "judgement"];
    let mut tables = vec![cells::table(1, header, &heroes, Most::Ends(MOST_ROWS), |row| {
        [
            row.hero.clone(),
            percent(row.mean_score),
            cells::interval(row.score(), percent),
            cells::number(row.draw_rate, percent),
            judgement(row),
        ]
    })];
    let elo = |rating: f64| format!("{:+}", rating.round() + 0.0);
    let header = ["entrant", "score", "rating", "95% interval", "Nash share", "dominated by"];
    let most = if ratings.len() <= MOST_ROWS { MOST_ROWS } else { MOST_ENTRANTS };
    tables.push(cells::table(1, header, &ratings, Most::Ends(most), |row| {
        [
            row.entrant.clone(),
            percent(row.mean_score),
            elo(row.rating.estimate),
            cells::interval(row.rating, elo),
            cells::number(row.nash_share, percent),
            cells::text(row.dominated_by.as_deref()),
        ]
    }));
    if options.is_round_robin() && (2..=MOST_IN_MATRIX).contains(&ratings.len()) {
        tables.push(matrix(&results.rows()?, &ratings));
    }
    Ok(cells::stacked(tables))
}

/// Each row's score against each column, which is numbered as the rows are.
fn matrix(matchups: &[MatchupRow], ranking: &[RatingRow]) -> String {
    let numbers = (1..=ranking.len()).map(|number| number.to_string());
    let mut table = TextTable::new(1, ["score (%) against".to_owned()].into_iter().chain(numbers));
    for (rank, RatingRow { entrant, .. }) in (1..).zip(ranking) {
        let cell = |other: &RatingRow| {
            let is_it =
                |row: &&MatchupRow| row.entrant == *entrant && row.opponent == other.entrant;
            match matchups.iter().find(is_it) {
                None => "-".into(),
                Some(row) if row.draw_rate >= MOSTLY_DRAWS => "draws".into(),
                Some(row) => percent_figure(row.score.estimate, 1),
            }
        };
        table.row([format!("{rank:>2} {entrant}")].into_iter().chain(ranking.iter().map(cell)));
    }
    table.to_string()
}

fn in_one_slot(results: &Results) -> Result<String> {
    let header = ["hero", "team's score", "draws", "change", "95% interval"];
    Ok(cells::table(1, header, &results.rows::<SlotRow>()?, Most::Ends(MOST_ROWS), |row| {
        [
            row.entrant.clone(),
            percent(row.score.estimate),
            percent(row.draw_rate),
            points(row.change.estimate),
            cells::interval(row.change, points),
        ]
    }))
}
