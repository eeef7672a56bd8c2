//! The tables that `run`, `sweep` and `merge` show in the terminal.

use serde_json::Value;

use super::json::cell;
use super::text::{self, Table};
use crate::Result;
use crate::store::Stored;
use crate::study::sweep::Options;
use crate::words::grouped;

/// A longer table is thinned to about this many rows.
const MOST_ROWS: u64 = 50;

/// The tables that `--json` prints.
pub fn main_tables(options: &Options) -> &'static [&'static str] {
    const OF_A_RUN: [&str; 5] = ["summary", "supers", "powers", "damage", "rounds"];
    if options.axes.is_empty() { &OF_A_RUN } else { &OF_A_RUN[..3] }
}

pub fn details(stored: &Stored, options: &Options) -> Result<String> {
    let mut tables = Vec::new();
    if stored.has("summary") {
        tables.push(outcomes(stored, options)?);
    }
    if stored.has("supers") && options.axes.is_empty() {
        tables.push(members(stored)?);
    }
    Ok(tables.join("\n"))
}

fn outcomes(stored: &Stored, options: &Options) -> Result<String> {
    let [a, b] = &stored.manifest().findings.team_names;
    let axes: Vec<_> = options.axes.iter().map(|axis| axis.path.as_str()).collect();
    let (a_wins, b_wins) = (format!("{a} wins"), format!("{b} wins"));
    let mut header = [&axes, &[&a_wins, "95% interval", &b_wins, "draws", "rounds"][..]].concat();
    header.extend(options.precision.map(|_| "battles"));
    let mut table = Table::new(0, header);

    let figures = [
        "win_rate_a",
        "win_rate_a_low",
        "win_rate_a_high",
        "win_rate_b",
        "draw_rate",
        "mean_rounds",
        "battles",
    ];
    let points = options.share().len(options.points);
    let every = points.div_ceil(MOST_ROWS).max(1);
    for_rows(stored, "summary", &[&axes, &figures[..]].concat(), every, |row| {
        let (values, figures) = row.split_at(axes.len());
        let [wins, low, high, losses, draws] = std::array::from_fn(|i| percent(&figures[i]));
        let mut cells: Vec<_> = values.iter().map(text).collect();
        cells.extend([wins, format!("{low:>7} to {high:>7}"), losses, draws, decimal(&figures[5])]);
        cells.extend(options.precision.and(figures[6].as_u64()).map(grouped));
        table.row(cells);
    })?;
    Ok(match every {
        1 => table.to_string(),
        _ => format!(
            "{table}  (one point in {} of {}; the summary table has them all)\n",
            grouped(every),
            grouped(points)
        ),
    })
}

fn members(stored: &Stored) -> Result<String> {
    let teams = &stored.manifest().findings.team_names;
    let mut table = Table::new(
        2,
        ["team", "member", "survives", "deals", "takes", "drains", "heals", "knockouts"],
    );
    let columns = [
        "team",
        "id",
        "survival_rate",
        "mean_damage_dealt",
        "mean_damage_taken",
        "mean_drain",
        "mean_healing",
        "mean_knockouts",
    ];
    for_rows(stored, "supers", &columns, 1, |row| {
        let mut cells =
            vec![teams[usize::from(row[0] == "b")].clone(), text(&row[1]), percent(&row[2])];
        cells.extend(row[3..].iter().map(decimal));
        table.row(cells);
    })?;
    Ok(table.to_string())
}

/// Visits the first row and then one in `every`.
fn for_rows(
    stored: &Stored,
    table: &str,
    columns: &[&str],
    every: u64,
    mut visit: impl FnMut(&[Value]),
) -> Result<()> {
    let mut numbers = 0_u64..;
    stored.scan(table, columns, |batch| {
        for (row, _) in
            (0..batch.height()).zip(&mut numbers).filter(|(_, number)| number % every == 0)
        {
            let cells =
                batch.columns().iter().map(|column| column.get(row).map_or(Value::Null, cell));
            visit(&cells.collect::<Vec<_>>());
        }
        Ok(())
    })
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn percent(rate: &Value) -> String {
    text::percent(rate.as_f64().unwrap_or_default())
}

fn decimal(mean: &Value) -> String {
    format!("{:.2}", mean.as_f64().unwrap_or_default())
}
