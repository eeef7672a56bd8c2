use std::collections::BTreeSet;
use std::path::PathBuf;

use super::cells::{self, Most, points, signed};
use crate::cli::text_table::TextTable;
use crate::cli::{Exit, Simulation, arguments};
use crate::model::Team;
use crate::stats::{Interval, Sorting};
use crate::table::{HeroWeightRow, Priced, Tables, WeightRow, priced_name};
use crate::words::all_of;
use crate::{Error, Result, Results, Weights};

const MOST_ROWS: usize = 80;
/// A wider grid goes on below.
const MOST_COLUMNS: usize = 7;
/// Of each kind, in the main table.
const MOST_RANKED: usize = 8;
const LEGEND: &str =
    "  (Worth is in points of score for the owner's team. One with a ? could be luck.)\n";

/// What is each attribute, power and item worth?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight weights configs/duel.toml
  fairfight weights configs/squad.toml --all-items --step 3
  fairfight weights configs/squad.toml --only powers --team a
  fairfight weights configs/roster.toml --size 2

Worth is the change in the score of the owner's team, in percentage points. --battles is for each \
attribute, power and item, and 10k by default with --size.")]
pub struct WeightsCommand {
    /// The scenario file; with --size it needs no [teams]
    file: PathBuf,
    /// How far each attribute is moved down and up, in its smallest steps
    #[arg(long, value_name = "N", default_value_t = 2, allow_hyphen_values = true)]
    step: u32,
    /// Also try each of the roster's items on the members who lack it
    #[arg(long)]
    all_items: bool,
    /// Instead, try each attribute and item for each hero, over all squads of K heroes
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    size: Option<usize>,
    /// Try only one kind of thing
    #[arg(long, value_name = "KIND", value_parser = Priced::PLURALS)]
    only: Option<String>,
    /// Try only what this team's members have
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
                "worth in attributes".into()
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
    let rows = results.rows::<WeightRow>()?;
    let states = rows.iter().filter(|row| !row.is_of_note(&rows, false)).map(|row| &*row.name);
    let ranked = rows.iter().filter(|row| row.is_of_note(&rows, false)).filter_map(|row| {
        let lacked = if row.held { "" } else { " (if added)" };
        let what = what(row.kind, &row.name, row.per) + row.instead() + lacked;
        Some((row.kind, member(row), what, row.change?))
    });
    let ranked = ranking(results, "member", ranked.collect(), states.collect());
    let (attributes, things): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.kind == Priced::Attribute);
    let cell = |row: &WeightRow| [member(row), priced_name(&row.name, row.per), marked(row.change)];
    let grid = grid("+1 of", attributes.iter().map(cell).collect());
    let header =
        ["member", "having", "worth ", "95% interval", measure, "from modifiers", "from powers"];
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
    let legend = format!("  (\"{measure}\" is how much more of that would do as much.)\n");
    Ok(cells::stacked([ranked, grid, if things.is_empty() { list } else { list + &legend }]))
}

fn what(kind: Priced, name: &str, per: Option<f64>) -> String {
    match kind {
        Priced::Attribute => format!("+{} {name}", per.unwrap_or(1.0)),
        _ => name.into(),
    }
}

/// The powers and items that matter most, then the attributes. Each row has its owner and its name.
/// `states` are the attributes that have no row for an owner who starts without them.
fn ranking(
    results: &Results,
    owner: &str,
    mut rows: Vec<(Priced, String, String, Interval)>,
    states: BTreeSet<&str>,
) -> String {
    rows.sort_falling(|it| it.3.estimate.abs());
    let of_kind = |is_it| rows.iter().filter(move |row| (row.0 == Priced::Attribute) == is_it);
    let shown =
        Vec::from_iter([false, true].into_iter().flat_map(|it| of_kind(it).take(MOST_RANKED)));
    let is_inconclusive = results.manifest.findings.inconclusive;
    let header = [
        owner,
        if is_inconclusive { "what was tried" } else { "what matters most" },
        "worth ",
        "95% interval",
    ];
    let table =
        cells::table(2, header, &shown, Most::First(usize::MAX), |(_, who, what, change)| {
            [who.clone(), what.clone(), marked(Some(*change)), cells::interval(*change, points)]
        });
    let cut =
        [(false, "powers and items"), (true, "attributes")].into_iter().filter_map(|(it, kind)| {
            let count = of_kind(it).count();
            (count > MOST_RANKED)
                .then(|| format!("the {kind} after the top {MOST_RANKED} of {count}"))
        });
    let states =
        (!states.is_empty()).then(|| format!("{} for those who start with none", all_of(states)));
    let cut = match Vec::from_iter(cut.chain(states)).join("; ") {
        none if none.is_empty() => none,
        cut => format!("  (Left out: {cut}.)\n"),
    };
    if shown.is_empty() { table } else { table + LEGEND + &cut }
}

fn field_details(results: &Results) -> Result<String> {
    let rows = results.rows::<HeroWeightRow>()?;
    let grids =
        [("+1 of", Priced::Attribute), ("having", Priced::Equipment)].map(|(corner, kind)| {
            let cell = |row: &HeroWeightRow| {
                [row.hero.clone(), priced_name(&row.name, row.per), marked(row.change)]
            };
            grid(corner, rows.iter().filter(|row| row.kind == kind).map(cell).collect())
        });
    let ranked = rows.iter().filter(|row| row.is_of_note()).filter_map(|row| {
        Some((row.kind, row.hero.clone(), what(row.kind, &row.name, row.per), row.change?))
    });
    let states = rows.iter().filter(|row| !row.is_of_note()).map(|row| &*row.name);
    Ok(cells::stacked(
        [ranking(results, "hero", ranked.collect(), states.collect())].into_iter().chain(grids),
    ))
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
    format!("{} (team {})", row.id, row.team.key())
}

/// With a `?` if it can't be told from zero.
fn marked(change: Option<Interval>) -> String {
    let unclear = change.is_some_and(|change| change.contains(0.0));
    format!("{}{}", cells::estimate(change, points), if unclear { '?' } else { ' ' })
}
