use std::path::PathBuf;

use super::cells::{self, Most};
use super::entrants::EntryArguments;
use crate::cli::{Exit, Simulation, watch};
use crate::stats::Sorting;
use crate::table::{CheckRow, Tables};
use crate::{Design, Result, Results, Verify};

const MOST_ROWS: Most = Most::First(40);

/// Does the game meet all of its goals?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight verify configs/guide-balanced.toml
  fairfight verify configs/sheets/league.toml --size 2

The goals are the file's [[expect]] entries. Exits 1 if one fails.")]
#[command(mut_arg("battles", |battles| battles.help(
    "The most battles of the file's battle, and of each matchup. It stops sooner once it is sure \
     [default: 100k, and what hero scores need]"
)))]
pub struct VerifyCommand {
    /// The scenario file
    file: PathBuf,
    /// Measure the heroes in squads of this many [default: the file's, or 1]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    #[command(flatten)]
    entry: EntryArguments,
    #[arg(long, help = watch::HELP, conflicts_with_all = watch::CONFLICTS)]
    watch: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl VerifyCommand {
    pub fn execute(self) -> Result<Exit> {
        let source = (&*self.file, self.entry.against.as_deref(), &self.simulation);
        watch::ask_or_watch(self.watch, source, |it| self.question(it), Verify::within, details)
    }

    fn question(&self, design: &Design) -> Verify {
        let verify = Verify::new(design).admitting(self.entry.clone().into());
        let verify = self.size.into_iter().fold(verify, Verify::size);
        self.simulation.battles.into_iter().fold(verify, Verify::battles)
    }
}

fn details(results: &Results) -> Result<String> {
    let mut rows = results.rows::<CheckRow>()?;
    rows.sort_on(|row| row.met);
    let header = ["goal", "result", "should be", "is", "95% interval"];
    Ok(cells::table(3, header, &rows, MOST_ROWS, |row| {
        let show = |end| row.metric.quantity.show(end);
        let interval = row.value.map(|it| format!("{} to {}", show(it.low), show(it.high)));
        let interval = cells::text(interval.as_deref());
        [row.title(), row.outcome().into(), row.goal().range(), row.figure(), interval]
    }))
}
