//! The tables that `run`, `sweep` and `merge` show in the terminal.

use super::fight_tables;
use super::json::cell;
use super::text_table::{TextTable, percent};
use crate::Result;
use crate::model::Team;

use crate::store::Stored;
use crate::study::sweep::Options;
use crate::table::{
    Cell, ExpectationRow, POINT, PointTable, RoleRow, StatusRow, SummaryRow, SummonRow, SuperRow,
    TableRow, Tables,
};
use crate::words::{amount, grouped, listing, percent_range};

/// A longer table is thinned to about this many rows.
const MOST_ROWS: u64 = 50;
/// A longer table of members is not the main one.
const MOST_MEMBERS: usize = 24;

/// The tables that `--json` prints.
pub fn main_tables(options: &Options) -> Vec<&'static str> {
    let is_main = |table: &&PointTable| match table {
        PointTable::Damage | PointTable::Rounds | PointTable::StoryHealth => {
            options.axes.is_empty()
        }
        other => **other != PointTable::Battles,
    };
    options.tables.iter().filter(is_main).map(|table| table.name()).collect()
}

/// The main one is first.
pub fn details(stored: &Stored, options: &Options) -> Result<String> {
    let has_summary = stored.has(SummaryRow::TABLE.name);
    let mut tables = Vec::from_iter(has_summary.then(|| outcomes(stored, options)).transpose()?);
    if options.axes.is_empty() {
        // The verdict has the win rates, so the members tell more, and a dungeon's fights more yet.
        let rows = stored.rows::<SuperRow>()?;
        if !rows.is_empty() {
            let place = if rows.len() <= MOST_MEMBERS { 0 } else { tables.len() };
            tables.insert(place, members(stored, &rows)?);
        }
        tables.splice(..0, fight_tables::by_fight(stored)?);
        tables.extend([summons(stored)?, statuses(stored)?].into_iter().flatten());
    }
    Ok(tables.join("\n"))
}

fn outcomes(stored: &Stored, options: &Options) -> Result<String> {
    let [a, b] = &stored.manifest().findings.team_names;
    let axes: Vec<_> = options.axes.iter().map(|axis| axis.path.as_str()).collect();
    let (a_wins, b_wins) = (format!("{a} wins"), format!("{b} wins"));
    let mut header = [&axes, &[&a_wins, "95% interval", &b_wins, "draws", "rounds"][..]].concat();
    header.extend(options.precision.map(|_| "battles"));
    let points = options.share().len(options.points);
    let every = points.div_ceil(MOST_ROWS).max(1);
    let stops = if axes.is_empty() { Vec::new() } else { fight_tables::deadliest(stored, every)? };
    header.extend((!stops.is_empty()).then_some("deadliest fight"));
    let mut stops = stops.into_iter();
    let has_checks = stored.has(ExpectationRow::TABLE.name);
    header.extend(has_checks.then_some("goals"));
    let mut table = TextTable::new(0, header);

    let mut checks = if has_checks { checks(stored, every)? } else { Vec::new() }.into_iter();
    stored.each_record(SummaryRow::TABLE.name, &[], |record| {
        if (record.row - 1) % every == 0 {
            let row = SummaryRow::read(record)?;
            let [wins, losses, draws] = row.rates().map(|rate| percent(rate.estimate));
            let [low, high] = [row.win_rate_a.low, row.win_rate_a.high].map(percent);
            let mut cells: Vec<_> = axes.iter().map(|axis| text(record.cell(axis))).collect();
            cells.extend([wins, format!("{low:>7} to {high:>7}"), losses, draws]);
            cells.push(decimal(row.mean_rounds.estimate));
            cells.extend(options.precision.map(|_| grouped(row.battles)));
            table.row(cells.into_iter().chain(stops.next()).chain(checks.next()));
        }
        Ok(())
    })?;
    Ok(match every {
        1 => table.to_string(),
        _ => format!(
            "{table}  (one variant in every {}; the summary table has all {})\n",
            grouped(every),
            grouped(points)
        ),
    })
}

/// How one point in `every` stands to the expectations.
fn checks(stored: &Stored, every: u64) -> Result<Vec<String>> {
    let (mut points, mut last, mut shown) = (0, None, Vec::<Vec<ExpectationRow>>::new());
    stored.each_record(ExpectationRow::TABLE.name, &[], |record| {
        let point = record.get(POINT)?;
        points += u64::from(last.replace(point) != Some(point));
        if (points - 1) % every == 0 {
            shown.resize(((points - 1) / every + 1) as usize, Vec::new());
            let place = shown.len() - 1;
            shown[place].push(ExpectationRow::read(record)?);
        }
        Ok(())
    })?;
    let told = |rows: Vec<ExpectationRow>| {
        let failed: Vec<_> = rows.iter().filter(|row| !row.met).collect();
        let (said, in_doubt) = match failed[..] {
            [] => ("met".to_owned(), rows.iter().any(|row| row.in_doubt)),
            _ => (
                format!(
                    "fails on {}",
                    listing(failed.iter().map(|row| row.metric.title(None, None)), 2)
                ),
                failed.iter().all(|row| row.in_doubt),
            ),
        };
        if in_doubt { said + ", in doubt" } else { said }
    };
    Ok(shown.into_iter().map(told).collect())
}

fn members(stored: &Stored, members: &[SuperRow]) -> Result<String> {
    let teams = &stored.manifest().findings.team_names;
    let roles = stored.rows::<RoleRow>()?;
    let always = |mean: fn(&SuperRow) -> f64| Vec::from_iter(members.iter().map(mean));
    let if_any = |mean| Some(always(mean)).filter(|all| all.iter().any(|&it| it > 0.0));
    let useful = roles.iter().map(|role| role.mean_damage_without_overkill.estimate);
    let mut columns = vec![
        ("deals", always(|row| row.mean_damage_dealt)),
        ("without overkill", useful.collect()),
        ("takes", always(|row| row.mean_damage_taken)),
        ("of that from upkeep", if_any(|row| row.uncredited()[0]).unwrap_or_default()),
        ("regains in upkeep", if_any(|row| row.uncredited()[1]).unwrap_or_default()),
        ("pays in health", if_any(|row| row.uncredited()[2]).unwrap_or_default()),
        ("drains", if_any(|row| row.mean_drain).unwrap_or_default()),
        ("heals", if_any(|row| row.mean_healing).unwrap_or_default()),
        ("knockouts", always(|row| row.mean_knockouts)),
    ];
    columns.retain(|(_, means)| means.len() == members.len());
    let header = ["team", "member", "survives"].into_iter().chain(columns.iter().map(|it| it.0));
    let mut table = TextTable::new(2, header);
    for (place, row) in members.iter().enumerate() {
        let is_a_monster = row.team == Team::B && stored.manifest().study.is_dungeon();
        let survives =
            row.survival_rate.map_or(if is_a_monster { "-" } else { "summoned" }.into(), percent);
        let labels = [teams[row.team as usize].clone(), row.id.clone(), survives];
        table.row(labels.into_iter().chain(columns.iter().map(|it| decimal(it.1[place]))));
    }
    let whole = stored.rows::<SummaryRow>()?.pop().map(|row| {
        let (rounds, wins) = (amount(row.mean_rounds.estimate), row.win_rate_a);
        let wins = percent_range(wins.low, wins.high);
        format!(
            ", which lasts {rounds} rounds. The 95% interval of wins for {} is {wins}",
            teams[0]
        )
    });
    Ok(format!("{table}  (Averages for one battle{}.)\n", whole.unwrap_or_default()))
}

fn summons(stored: &Stored) -> Result<Option<String>> {
    let (teams, rows) = (&stored.manifest().findings.team_names, stored.rows::<SummonRow>()?);
    let mut table = TextTable::new(2, ["team", "summon", "arrive in a battle", "find no room"]);
    for row in &rows {
        let team = &teams[row.team as usize];
        table.row([team, &row.id, &decimal(row.mean_arrived), &decimal(row.mean_lost)]);
    }
    Ok((!rows.is_empty()).then(|| table.to_string()))
}

/// With each team's members together.
fn statuses(stored: &Stored) -> Result<Option<String>> {
    let (teams, rows) = (&stored.manifest().findings.team_names, stored.rows::<StatusRow>()?);
    let header = ["status", "lands on", "times a battle", "share of the team's turns with it"];
    let (mut table, statuses) = (TextTable::new(2, header), StatusRow::by_status(&rows));
    for bearers in statuses.iter().flat_map(|all| all.chunk_by(|one, next| one.team == next.team)) {
        let StatusRow { team, status, .. } = bearers[0];
        let of_team = rows.iter().filter(|row| (row.team, &row.status) == (*team, status));
        let [with, turns] = of_team
            .fold([0; 2], |[with, turns], row| [with + row.turns_with_status, turns + row.turns]);
        table.row([
            status,
            &teams[*team as usize],
            &decimal(bearers.iter().map(|row| row.mean_landings).sum()),
            &percent(with as f64 / turns.max(1) as f64),
        ]);
    }
    Ok((!statuses.is_empty()).then(|| table.to_string()))
}

/// As JSON has it, where a real number keeps its `.0`.
fn text(value: &Cell) -> String {
    if let Cell::Text(text) = value { text.to_string() } else { cell(value).to_string() }
}

fn decimal(mean: f64) -> String {
    format!("{mean:.2}")
}
