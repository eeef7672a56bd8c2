use std::path::PathBuf;

use super::cells::{self, Most, Style, points, signed};
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments, style};
use crate::engine::tally::Figure;
use crate::model::Team;
use crate::table::{DifferenceRow, Metric, SettingRow, Tables};
use crate::verdicts::compare::label;
use crate::{Compare, Result, Results};

const MOST_ROWS: Most = Most::First(40);

/// What did my edit change?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight compare configs/guide.toml configs/guide-balanced.toml
  fairfight compare configs/duel.toml configs/duel.toml --set-new heroes.titan.agility=57
  fairfight compare configs/roster.toml configs/roster.toml --size 2 --set-new heroes.archer.speed=60

Both versions meet the same dice, battle by battle. --set and --style change both.")]
pub struct CompareCommand {
    /// The scenario before the edit
    old: PathBuf,
    /// The scenario after it
    new: PathBuf,
    /// Change one setting in NEW alone, even one that --set names; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    set_new: Vec<String>,
    /// The smallest change that matters: 0.01 is 1 point of score, or 1% of the rounds
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    tolerance: f64,
    /// Compare the rosters hero by hero, in squads of this many [default: 1, with no teams]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    #[command(flatten)]
    simulation: Simulation,
}

impl CompareCommand {
    pub fn execute(self) -> Result<Exit> {
        let old = self.simulation.load(&self.old)?;
        let mut new = style::load(&self.new, Team::A, self.simulation.style.as_deref())?;
        // --set-new outranks --style, as it does --set.
        new.named.0.clear();
        let replaced = Vec::from_iter(self.set_new.iter().filter_map(|it| new.path_set_by(it)));
        let is_kept =
            |setting: &&String| new.path_set_by(setting).is_none_or(|it| !replaced.contains(&it));
        let shared = self.simulation.set.iter().filter(is_kept);
        let new = new.with_settings(shared.chain(&self.set_new))?;
        let compare =
            self.simulation.battles.into_iter().fold(Compare::new(&old, &new), Compare::battles);
        let compare = self.size.into_iter().fold(compare, Compare::size);
        self.simulation.ask(&compare.tolerance(self.tolerance), details)
    }
}

fn details(results: &Results) -> Result<String> {
    let settings = cells::table(
        1,
        ["setting", "old", "new"],
        &results.rows()?,
        MOST_ROWS,
        |row: &SettingRow| {
            [row.path.clone(), cells::text(row.old.as_deref()), cells::text(row.new.as_deref())]
        },
    );
    let teams = &results.manifest.findings.team_names;
    let cells = |row: &DifferenceRow| {
        let (level, change): (Style, Style) = match row.metric {
            Metric::Rounds | Metric::Story(Figure::MembersLeft) => {
                (|rounds| format!("{rounds:.2}"), signed)
            }
            _ => (percent, points),
        };
        [
            label(&row.metric, teams),
            cells::number(row.old, level),
            cells::number(row.new, level),
            cells::estimate(row.difference, change),
            cells::interval(row.difference, change),
            cells::text(row.judgement.map(|judgement| judgement.key())),
        ]
    };
    let is_story = |row: &DifferenceRow| matches!(row.metric, Metric::Story(_));
    let (story, rest): (Vec<_>, Vec<_>) = results.rows()?.into_iter().partition(is_story);
    let first = format!("in {}", results.manifest.findings.first_battles());
    let [rest, story] = [("result", rest), (&*first, story)].map(|(corner, rows)| {
        let header = [corner, "old", "new", "change", "95% interval", "judgement"];
        cells::table(1, header, &rows, MOST_ROWS, cells)
    });
    let legend = if rest.is_empty() { "" } else { "  (A change in a percentage is in points.)\n" };
    Ok(cells::stacked([rest + legend, story, settings]))
}
