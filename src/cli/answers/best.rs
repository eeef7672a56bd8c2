use std::path::PathBuf;

use super::cells::{self, Most};
use super::entrants::EntryArguments;
use super::tournament::refuse_idle;
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation};
use crate::table::{BestRow, Tables};
use crate::words::percent_figure;
use crate::{Best, Result, Results};

/// Which team is best, and in what order?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight best configs/squad.toml --against teams.b
  fairfight best configs/squad.toml --against teams.b --size 3 --items
  fairfight best configs/roster.toml --size 2

It keeps to the file's [squads]. Without --against, a team plays all the legal squads.")]
#[command(mut_arg("battles", |battles| battles.help("About how many battles the whole search plays [default: 1M]")))]
pub struct BestCommand {
    /// The scenario file
    file: PathBuf,
    /// The heroes in a team [default: the size of [squads], or else of the file's team]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    /// Search each member's equipment too
    #[arg(long)]
    items: bool,
    /// Stand every team in the order that [squads] gives, and try no other
    #[arg(long)]
    keep_order: bool,
    #[command(flatten)]
    entry: EntryArguments,
    #[command(flatten)]
    simulation: Simulation,
}

impl BestCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load_against(&self.file, self.entry.against.as_deref())?;
        refuse_idle(&self.simulation.set, self.entry.against.as_deref())?;
        let best = Best::new(&design)
            .admitting(self.entry.into())
            .items(self.items)
            .keep_order(self.keep_order);
        let best = self.size.into_iter().fold(best, Best::size);
        self.simulation.ask(&self.simulation.battles.into_iter().fold(best, Best::battles), details)
    }
}

fn details(results: &Results) -> Result<String> {
    let (rows, all) = (results.rows::<BestRow>()?, Most::First(usize::MAX));
    let has_health = rows.iter().any(|row| row.health_left.is_some());
    let has_items = rows.iter().any(|row| row.items.is_some());
    let shown = |is_shown: bool, text: String| if is_shown { text } else { String::new() };
    let [items, health] =
        [(has_items, "items"), (has_health, "health left")].map(|(is, it)| shown(is, it.into()));
    Ok(cells::table(
        2,
        ["team, from the front", &items, "score", "95% interval", &health],
        &rows,
        all,
        |row| {
            [
                row.team.clone(),
                shown(has_items, cells::text(row.items.as_deref())),
                percent(row.score_a.estimate),
                cells::interval(row.score_a, percent),
                shown(
                    has_health,
                    cells::estimate(row.health_left, |it| percent_figure(it, 0) + "%"),
                ),
            ]
        },
    ))
}
