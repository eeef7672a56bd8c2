use std::path::PathBuf;

use super::shown::{self, Row, points, signed};
use crate::cli::text::Table;
use crate::cli::{Exit, Simulation};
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

fn details(results: &Results) -> String {
    let (attributes, things): (Vec<_>, Vec<_>) = shown::rows(results, "weights")
        .into_iter()
        .partition(|row| row.text("kind") == "attribute");

    // Each member has a row for each of the four, in order.
    let mut grid = Table::new(1, ["one point of", "strength ", "endurance ", "agility ", "speed "]);
    for four in attributes.chunks(4) {
        grid.row([member(four[0])].into_iter().chain(four.iter().copied().map(marked_change)));
    }
    let header =
        ["member", "having", "points ", "95% interval", "attribute points", "modifiers", "powers"];
    let list = shown::table(2, header, &things, MOST_ROWS, |row| {
        let kind = if row.value("held") == true { row.text("kind") } else { "if added".into() };
        [
            member(row),
            format!("{} ({kind})", row.text("name")),
            marked_change(row),
            row.interval("change", points),
            row.number("attribute_points", signed),
            row.number("modifiers_change", points),
            row.number("powers_change", points),
        ]
    });
    let legend =
        "  Prices are in percentage points of score; ? marks one that can't be told from zero.";
    shown::stacked([grid.to_string(), list, legend.into()])
}

fn member(row: Row) -> String {
    format!("{}.{}", row.text("team"), row.text("id"))
}

/// With a `?` if it can't be told from zero.
fn marked_change(row: Row) -> String {
    let unclear = row.value("significant") == false && !row.value("change").is_null();
    format!("{}{}", row.number("change", points), if unclear { '?' } else { ' ' })
}
