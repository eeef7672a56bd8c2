use std::path::PathBuf;

use super::cells::{self, Most, points};
use super::entrants::EntryArguments;
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments, watch};
use crate::table::{
    Command, HeroRow, RatingRow, Shard, SlotRow, Tables, TournamentOptions, TrendRow,
};
use crate::value::parse_count;
use crate::words::number;
use crate::{Design, Error, Result, Results, Tournament};

const BATTLES_HELP: &str = "Battles for each matchup, such as 250k [default: 100k for up to 20 heroes or squads. With more, \
    enough to know each hero's score within half a point]";
const MOST_ROWS: usize = 30;
const PICKS_LEGEND: &str = "  (Score is the share of wins. Rating is strength as in chess: 0 is average, and 400 more wins ten to one.)\n";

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
    /// Judge each hero for its value of this attribute, such as its cost
    #[arg(long, value_name = "ATTRIBUTE")]
    by: Option<String>,
    /// Instead, try every hero in this place of the file's battle
    #[arg(long, value_name = "teams.a.ID")]
    slot: Option<String>,
    /// Past this many matchups, the seed draws a sample in which every hero plays [default: up to
    /// 750k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    #[arg(allow_hyphen_values = true)]
    max_matchups: Option<u64>,
    /// Past this many heroes or squads, the seed draws a sample
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_entrants: Option<usize>,
    /// The smallest edge in score that counts as beating someone
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    /// Play only share I (from 1) of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[arg(long, help = watch::HELP, conflicts_with_all = watch::CONFLICTS, conflicts_with = "shard")]
    watch: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl TournamentCommand {
    pub fn execute(self) -> Result<Exit> {
        if self.slot.is_none() {
            refuse_idle(&self.simulation.set, self.entry.against.as_deref())?;
        }
        let source = (&*self.file, self.entry.against.as_deref(), &self.simulation);
        watch::ask_or_watch(
            self.watch,
            source,
            |it| self.question(it),
            Tournament::within,
            |results| match &results.manifest.study.command {
                Command::Tournament(options) => details(results, options),
                _ => Ok(String::new()),
            },
        )
    }

    fn question(&self, design: &Design) -> Tournament {
        let max_matchups = self.max_matchups.map(|most| most.try_into().unwrap_or(usize::MAX));
        let mut tournament = Tournament::new(design).admitting(self.entry.clone().into());
        tournament = tournament.tolerance(self.tolerance);
        tournament = self.max_entrants.into_iter().fold(tournament, Tournament::max_entrants);
        tournament = max_matchups.into_iter().fold(tournament, Tournament::max_matchups);
        tournament = self.simulation.battles.into_iter().fold(tournament, Tournament::battles);
        tournament = self.slot.as_deref().into_iter().fold(tournament, Tournament::slot);
        tournament = self.size.into_iter().fold(tournament, Tournament::size);
        tournament = self.by.as_deref().into_iter().fold(tournament, Tournament::by);
        self.shard.into_iter().fold(tournament, Tournament::shard)
    }
}

/// A tournament makes its own teams, apart from the one that everyone plays `against`.
pub(super) fn refuse_idle(settings: &[String], against: Option<&str>) -> Result<()> {
    let is_idle = |setting: &&String| {
        let styles = if against.is_some() { "teams.styles" } else { "teams.styles.a" };
        let kept = against.into_iter().chain(against.map(|_| "teams.names")).chain([styles]);
        ["teams", "fights."].iter().any(|start| setting.trim().starts_with(start))
            && !kept.into_iter().any(|kept| setting.trim().starts_with(kept.trim()))
    };
    settings.iter().find(is_idle).map_or(Ok(()), |idle| {
        Err(Error::input(format!(
            "--set {idle} would change nothing, as this makes up its own teams; set \
             heroes.NAME.KEY instead, or try one place with `tournament --slot`"
        )))
    })
}

pub fn details(results: &Results, options: &TournamentOptions) -> Result<String> {
    if options.slot.is_some() && options.by.is_none() {
        return in_one_slot(results);
    }
    if let Some(attribute) = &options.by {
        let header =
            ["hero", attribute, "score", "trend", "difference", "95% interval", "judgement"];
        return Ok(cells::table(
            1,
            header,
            &results.rows::<TrendRow>()?,
            Most::Ends(MOST_ROWS),
            |row| {
                [
                    row.hero.clone(),
                    number(row.value),
                    percent(row.mean_score.estimate),
                    percent(row.trend),
                    points(row.difference.estimate),
                    cells::interval(row.difference, points),
                    row.judgement.key().into(),
                ]
            },
        ));
    }
    let header = ["hero", "score", "95% interval", "draws", "judgement"];
    let heroes =
        cells::table(1, header, &results.rows::<HeroRow>()?, Most::Ends(MOST_ROWS), |row| {
            [
                row.hero.clone(),
                percent(row.mean_score),
                cells::interval(row.score(), percent),
                cells::number(row.draw_rate, percent),
                cells::text(row.judgement.map(|judgement| judgement.key())),
            ]
        });
    let header = ["pick", "score", "rating", "share of the best mix", "dominated by"];
    let picks =
        cells::table(1, header, &results.rows::<RatingRow>()?, Most::Ends(MOST_ROWS), |row| {
            [
                row.entrant.clone(),
                percent(row.mean_score),
                format!("{:+}", row.rating.estimate.round() + 0.0),
                cells::number(row.nash_share, percent),
                cells::text(row.dominated_by.as_deref()),
            ]
        });
    let legend = if picks.is_empty() { "" } else { PICKS_LEGEND };
    Ok(cells::stacked([heroes, picks + legend]))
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
