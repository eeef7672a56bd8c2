use std::path::PathBuf;

use super::cells::{self, Most, points, signed};
use crate::cli::text_table::TextTable;
use crate::cli::{Exit, Simulation, arguments};
use crate::model::Team;
use crate::stats::Interval;
use crate::table::{HeroWeightRow, Priced, Tables, WeightRow, priced_name};
use crate::{Error, Result, Results, Weights};

const MOST_ROWS: usize = 80;
/// A wider grid goes on below.
const MOST_COLUMNS: usize = 7;
const LEGEND: &str =
    "  Prices are in percentage points of score; ? marks one that can't be told from zero.";

/// What is each attribute point, power and item worth?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight weights configs/duel.toml
  fairfight weights configs/squad.toml --all-items --step 3
  fairfight weights configs/squad.toml --only powers --team a
  fairfight weights configs/roster.toml --size 2

A price is the change in the member's own team's score, in percentage points, and in that
member's average attribute points, or points of health in a game with its own. --battles is for
each price, and 10k by default with --size.")]
pub struct WeightsCommand {
    /// The scenario file; with --size it needs no [teams]
    file: PathBuf,
    /// How far each attribute is moved down and up, in its smallest steps
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true)]
    step: u32,
    /// Also price each of the roster's items on the members who lack it
    #[arg(long)]
    all_items: bool,
    /// Instead, price each attribute and item for each hero, over all squads of K heroes
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    /// Price only one kind of thing
    #[arg(long, value_name = "KIND", value_parser = Priced::PLURALS)]
    only: Option<String>,
    /// Price only what this team's members have
    #[arg(long, value_name = "a|b", value_parser = arguments::team)]
    team: Option<Team>,
    #[command(flatten)]
    simulation: Simulation,
}

impl WeightsCommand {
    pub fn execute(self) -> Result<Exit> {
        let design = self.simulation.load(&self.file)?;
        let mut weights = Weights::new(&design).step(self.step).all_items(self.all_items);
        if let Some(battles) = self.simulation.battles {
            weights = weights.battles(battles);
        }
        weights = self.only.as_deref().into_iter().fold(weights, Weights::only);
        weights = self.team.into_iter().fold(weights, Weights::team);
        let Some(size) = self.size.or(design.squad_size().filter(|_| !design.has_teams())) else {
            let measure = if design.game().is_blank() {
                format!("worth in {}", design.scenario()?.health())
            } else {
                "attribute points".into()
            };
            return self.simulation.ask(&weights, |results| details(results, &measure));
        };
        let is_idle = |set: &&str| set.starts_with("teams") && !set.starts_with("teams.styles.a");
        if let Some(idle) = self.simulation.set.iter().map(|set| set.trim()).find(is_idle) {
            return Err(Error::input(format!(
                "--set {idle} would change nothing, as --size makes its own teams; set \
                 heroes.NAME.KEY instead"
            )));
        }
        self.simulation.ask(&weights.size(size), field_details)
    }
}

fn details(results: &Results, measure: &str) -> Result<String> {
    let (attributes, things): (Vec<_>, Vec<_>) =
        results.rows::<WeightRow>()?.into_iter().partition(|row| row.kind == Priced::Attribute);
    let cell = |row: &WeightRow| [member(row), priced_name(&row.name, row.per), marked(row.change)];
    let grid = grid("one point of", attributes.iter().map(cell).collect());
    let header = ["member", "having", "points ", "95% interval", measure, "modifiers", "powers"];
    let list = cells::table(2, header, &things, Most::First(MOST_ROWS), |row| {
        [
            member(row),
            format!(
                "{}{} ({})",
                row.name,
                row.instead(),
                if row.held { row.kind.key() } else { "if added" }
            ),
            marked(row.change),
            cells::interval(row.change, points),
            cells::number(row.attribute_points, signed),
            cells::estimate(row.modifiers_change, points),
            cells::estimate(row.powers_change, points),
        ]
    });
    let worth = format!("\n  \"{measure}\" is how many such points would do as much.");
    let legend = LEGEND.to_owned() + if things.is_empty() { "" } else { &worth };
    Ok(cells::stacked([grid, list, legend]))
}

fn field_details(results: &Results) -> Result<String> {
    let rows = results.rows::<HeroWeightRow>()?;
    let grids = [("one point of", Priced::Attribute), ("having", Priced::Equipment)].map(
        |(corner, kind)| {
            let cell = |row: &HeroWeightRow| {
                [row.hero.clone(), priced_name(&row.name, row.per), marked(row.change)]
            };
            grid(corner, rows.iter().filter(|row| row.kind == kind).map(cell).collect())
        },
    );
    Ok(cells::stacked(grids.into_iter().chain([LEGEND.into()])))
}

/// From each cell's row, column and text. Every row has the same columns, in order.
fn grid(corner: &str, cells: Vec<[String; 3]>) -> String {
    let rows = Vec::from_iter(cells.chunk_by(|one, next| one[0] == next[0]));
    let columns = rows.first().map_or(0, |row| row.len());
    let part = |start: usize| {
        let shown = start..columns.min(start + MOST_COLUMNS);
        let names = rows[0][shown.clone()].iter().map(|cell| format!("{} ", cell[1]));
        let mut table = TextTable::new(1, [corner.to_owned()].into_iter().chain(names));
        for row in rows.iter().take(MOST_ROWS) {
            table.row(
                [&row[0][0]].into_iter().chain(row[shown.clone()].iter().map(|cell| &cell[2])),
            );
        }
        match rows.len().saturating_sub(MOST_ROWS) {
            0 => table.to_string(),
            more => format!("{table}  (and {more} more rows in the result folder)\n"),
        }
    };
    cells::stacked((0..columns).step_by(MOST_COLUMNS).map(part))
}

fn member(row: &WeightRow) -> String {
    format!("{}.{}", row.team.key(), row.id)
}

/// With a `?` if it can't be told from zero.
fn marked(change: Option<Interval>) -> String {
    let unclear = change.is_some_and(|change| change.contains(0.0));
    format!("{}{}", cells::estimate(change, points), if unclear { '?' } else { ' ' })
}
