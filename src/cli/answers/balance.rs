use std::path::PathBuf;
use std::time::Duration;

use super::cells::{self, Most};
use super::entrants::EntryArguments;
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments, style};
use crate::stats::Sorting;
use crate::table::{GoalRow, PatchRow, Tables};
use crate::words::{number, signed};
use crate::{Balance, Result, Results};

const MOST_ROWS: Most = Most::First(40);

/// What is the smallest patch that meets my goals?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight balance configs/roster.toml --size 2 --time 2m

  fairfight balance configs/guide.toml --adjust 'powers.*.effect.*' --lock powers.slash
  fairfight balance configs/guide.toml --adjust powers.war-cry.effect.strength=0..100:5

The goals are the file's [[expect]] entries. With none, every hero of a roster must score 45% to
55%, or else team a must. Your files are never changed: patched copies go to the result folder.
With --style coached, tactics are learned again for each patch until the goals hold under them.
Ctrl-C writes the best patch so far, and the same command goes on from there. Exits 1 unless fresh
battles confirm that the patch meets every goal.")]
#[command(mut_arg("battles", |battles| battles.help(
    "Battles that confirm the patch, over all matchups, or four times as many if in doubt. The \
     search plays ten times as many or more \
     [default: what the goals need]"
)))]
pub struct BalanceCommand {
    /// The scenario file
    file: PathBuf,
    /// A number that may change; * stands for any name; repeatable [default: the heroes' attributes]
    #[arg(long, value_name = "PATH[=FROM..TO[:STEP]]")]
    adjust: Vec<String>,
    /// A number that may not change, or all under a path; repeatable
    #[arg(long, value_name = "PATH")]
    lock: Vec<String>,
    /// Balance the roster in squads of this many [default: 1, if the file has no teams]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    /// Stop after this long, as in 90s, 2m or 1h, and write the best patch so far
    #[arg(long, value_name = "TIME", value_parser = arguments::duration, allow_hyphen_values = true)]
    time: Option<Duration>,
    #[command(flatten)]
    entry: EntryArguments,
    #[command(flatten)]
    simulation: Simulation,
}

impl BalanceCommand {
    pub fn execute(self) -> Result<Exit> {
        let team = style::team(self.entry.against.as_deref());
        let design = style::load_to_learn(&self.file, team, self.simulation.style.as_deref())?;
        let mut balance = Balance::new(&design.with_settings(&self.simulation.set)?);
        balance = self.adjust.iter().map(String::as_str).fold(balance, Balance::adjust);
        balance = self.lock.iter().map(String::as_str).fold(balance, Balance::lock);
        balance = self.size.into_iter().fold(balance, Balance::size);
        balance = balance.admitting(self.entry.into());
        balance = self.simulation.battles.into_iter().fold(balance, Balance::battles);
        balance = self.time.into_iter().fold(balance, Balance::time);
        self.simulation.ask(&balance, details)
    }
}

fn details(results: &Results) -> Result<String> {
    let patch = results.rows::<PatchRow>()?;
    let patch = cells::table(1, ["setting", "old", "new", "change"], &patch, MOST_ROWS, |row| {
        let change = (row.old != 0.0).then(|| 100.0 * (row.new - row.old) / row.old.abs());
        let change = cells::number(change, |change| signed(change, 0) + "%");
        [row.path.clone(), number(row.old), number(row.new), change]
    });
    let mut goals = results.rows::<GoalRow>()?;
    goals.sort_on(|row| row.met);
    let header = ["goal", "should be", "before", "after", "95% interval", "met"];
    let goals = cells::table(2, header, &goals, MOST_ROWS, |row| {
        let style: cells::Style =
            if row.is_rate() { percent } else { |rounds| format!("{rounds:.2}") };
        let [before, after] = row.figures();
        [
            row.title(),
            row.goal().range(),
            before,
            after,
            row.after.map(|after| cells::interval(after, style)).unwrap_or_default(),
            if row.is_unconfirmed() { "unconfirmed".into() } else { cells::flag(row.met) },
        ]
    });
    Ok(cells::stacked([patch, goals]))
}
