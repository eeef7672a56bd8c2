use std::path::PathBuf;

use super::cells::{self, Most, points};
use super::entrants::EntryArguments;
use crate::cli::text_table::percent;
use crate::cli::{Exit, Simulation, arguments, style};
use crate::model::Team;
use crate::stats::Sorting;
use crate::table::{StyleRow, Tables, TacticRow};
use crate::{Coach, Error, Result, Results};

/// How well can my game be played, and how much does skill matter?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight coach my-dungeon.toml --out coached
  fairfight run my-dungeon.toml --style coached/style.toml
  fairfight coach configs/roster.toml --size 2

The coach learns which power to use, and on whom. It writes that to style.toml in the result folder, \
as priorities that any command can play. Your files are never changed.")]
#[command(mut_arg("battles", |battles| battles.help(
    "Battles to learn from, 1k or more [default: 50k, or fewer if battles are long]"
)))]
pub struct CoachCommand {
    /// The scenario file
    file: PathBuf,
    /// The team that learns; the other plays as the file says [default: a]
    #[arg(long, value_name = "a|b", value_parser = arguments::team)]
    team: Option<Team>,
    /// Learn one style for the whole roster, in squads of this many
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    /// Leave out what each power is worth, which takes most of the time
    #[arg(long)]
    style_only: bool,
    #[command(flatten)]
    entry: EntryArguments,
    #[command(flatten)]
    simulation: Simulation,
}

impl CoachCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load_against(&self.file, self.entry.against.as_deref())?;
        let mut coach = Coach::new(&design).style_only(self.style_only);
        coach = self.team.into_iter().fold(coach, Coach::team);
        coach = self.size.into_iter().fold(coach, Coach::size);
        coach = self.simulation.battles.into_iter().fold(coach, Coach::battles);
        coach = coach.admitting(self.entry.into());
        // A file of styles does count, as it adds one for the coach to beat.
        let name = self.simulation.style.as_deref().filter(|it| !style::is_a_file(it));
        if let Some(name) = name.filter(|_| coach.sets_their_style_aside()) {
            return Err(Error::input(format!(
                "--style {name} does nothing here, as it is for those who learn a new style; drop \
                 it, as the coach tries all of the file's styles anyway"
            )));
        }
        self.simulation.ask(&coach, details)
    }
}

fn details(results: &Results) -> Result<String> {
    let header = ["style", "score", "95% interval"];
    let styles = cells::table(1, header, &results.rows()?, Most::Ends(20), |row: &StyleRow| {
        [row.style.clone(), percent(row.score.estimate), cells::interval(row.score, percent)]
    });
    let mut tactics = results.rows::<TacticRow>()?;
    let rank = |row: &TacticRow| row.worth.map_or(-2.0 - 1.0 / (1.0 + row.uses), |it| it.estimate);
    tactics.sort_falling(rank);
    let header =
        ["power", "uses a battle", "chosen when usable", "worth in points", "95% interval"];
    let tactics = cells::table(1, header, &tactics, Most::First(40), |row| {
        [
            row.power.clone(),
            format!("{:.2}", row.uses),
            cells::number(row.chosen_rate, percent),
            cells::estimate(row.worth, points),
            cells::interval(row.worth, points),
        ]
    });
    Ok(cells::stacked([styles, tactics]))
}
