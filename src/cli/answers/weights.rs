use std::path::PathBuf;

use super::shown::{self, points, signed};
use crate::cli::text::Table;
use crate::cli::{Exit, Simulation};
use crate::table::{Priced, Tables, WeightRow};
use crate::{Result, Results, Weights};

const MOST_ROWS: usize = 80;

/// What is each attribute point, power and item worth?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight weights configs/duel.toml
  fairfight weights configs/squad.toml --all-items --step 3

A price is the change in the member's own team's score, in percentage points, and in that
member's average attribute points. --battles is for each price.")]
pub struct WeightsCommand {
    /// The scenario file
    file: PathBuf,
    /// How far each attribute is moved down and up
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true)]
    step: u32,
    /// Also price each of the roster's items on the members who lack it
    #[arg(long)]
    all_items: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl WeightsCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load(&self.file)?;
        let weights = Weights::new(&design).step(self.step).all_items(self.all_items);
        self.simulation.ask(&weights.battles(super::battles(&self.simulation)), details)
    }
}

fn details(results: &Results) -> Result<String> {
    let (attributes, things): (Vec<_>, Vec<_>) =
        results.rows::<WeightRow>()?.into_iter().partition(|row| row.kind == Priced::Attribute);

    // Each member has a row for each attribute, in order.
    let members: Vec<_> = attributes.chunk_by(|one, next| member(one) == member(next)).collect();
    let names = members.iter().take(1).copied().flatten().map(|row| format!("{} ", row.name));
    let mut grid = Table::new(1, ["one point of".to_owned()].into_iter().chain(names));
    for rows in members {
        grid.row([member(&rows[0])].into_iter().chain(rows.iter().map(marked_change)));
    }
    let header =
        ["member", "having", "points ", "95% interval", "attribute points", "modifiers", "powers"];
    let list = shown::table(2, header, &things, MOST_ROWS, |row| {
        [
            member(row),
            format!("{} ({})", row.name, if row.held { row.kind.key() } else { "if added" }),
            marked_change(row),
            shown::interval(row.change, points),
            shown::number(row.attribute_points, signed),
            shown::estimate(row.modifiers_change, points),
            shown::estimate(row.powers_change, points),
        ]
    });
    let legend =
        "  Prices are in percentage points of score; ? marks one that can't be told from zero.";
    Ok(shown::stacked([grid.to_string(), list, legend.into()]))
}

fn member(row: &WeightRow) -> String {
    format!("{}.{}", row.team.key(), row.id)
}

/// With a `?` if it can't be told from zero.
fn marked_change(row: &WeightRow) -> String {
    let unclear = !row.significant && row.change.is_some();
    format!("{}{}", shown::estimate(row.change, points), if unclear { '?' } else { ' ' })
}
