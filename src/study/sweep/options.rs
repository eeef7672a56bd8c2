//! The options of a run or sweep: as asked for, and as checked.

use super::Options;
use crate::error::option;
use crate::model::limits;
use crate::setting::{Axis, AxisKind, Design, Grid};
use crate::store::short_hash;
use crate::study::{DEFAULT_BATTLES, check_battles, choose_tables, goals};
use crate::table::{AxisOption, Cell, ColumnType, PointTable, Shard};
use crate::value::Value;
use crate::{Error, Result};

pub const MOST_POINTS_WITH_ALL_TABLES: u64 = 10_000;
const DEFAULT_CAP: u64 = 100_000_000;
const LONGEST_LISTED_AXIS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct SweepRequest {
    pub battles: Option<u64>,
    pub precision: Option<f64>,
    pub tables: Option<Vec<String>>,
    pub per_battle: bool,
    pub shard: Option<Shard>,
}

impl Options {
    pub(super) fn new(design: &Design, grid: &Grid, request: &SweepRequest) -> Result<Self> {
        let SweepRequest { precision, shard, .. } = *request;
        if let Some(precision) = precision.filter(|p| !(*p > 0.0 && *p < 0.5)) {
            return Err(Error::input(format!(
                "{precision_option} {precision} is not between 0 and 0.5; for ±1 point, write 0.01",
                precision_option = option("precision")
            )));
        }
        let default = if precision.is_some() { DEFAULT_CAP } else { DEFAULT_BATTLES };
        let (battles, points) = (check_battles(request.battles.unwrap_or(default))?, grid.len());
        let expect = goals::of_battle(design);
        let tables = tables(request, grid, !expect.is_empty())?;
        if tables.contains(&PointTable::Battles) && battles * points > limits::BATTLE_ROWS {
            return Err(Error::input(format!(
                "{per_battle} could write {} rows, and the limit is 10^8; lower {battles_option} to {} or less",
                battles * points,
                limits::BATTLE_ROWS / points,
                per_battle = option("per_battle"),
                battles_option = option("battles")
            )));
        }
        let axes = grid.axes().iter().map(AxisOption::new).collect();
        Ok(Self { battles, precision, points, axes, zip: grid.is_zipped(), tables, expect, shard })
    }

    pub fn table_names(&self) -> Vec<String> {
        self.tables.iter().map(|table| table.name().to_owned()).collect()
    }

    pub(super) fn needs_story(&self) -> bool {
        self.tables.iter().any(|table| PointTable::STORY.contains(table))
            || self.expect.iter().any(|goal| goal.quantity().is_of_story())
    }

    /// The points that this job plays: all, or its shard's.
    pub fn share(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// A point's values as cells of the axes' columns.
    pub(super) fn cells(&self, values: &[&Value]) -> Vec<Cell<'static>> {
        let cell = |(axis, value): (&AxisOption, &&Value)| match (axis.kind, value) {
            (ColumnType::Int, Value::Int(number)) => Cell::Int(*number),
            (ColumnType::Real, number) => number.as_f64().into(),
            (ColumnType::Bool, Value::Bool(flag)) => Cell::Bool(*flag),
            (_, other) => other.to_string().into(),
        };
        self.axes.iter().zip(values).map(cell).collect()
    }
}

impl AxisOption {
    fn new(axis: &Axis) -> Self {
        let mut values = String::new();
        axis.values.iter().for_each(|value| values.extend([&value.to_string(), ","]));
        values.pop();
        if values.len() > LONGEST_LISTED_AXIS {
            values = format!("{} values with the hash {}", axis.values.len(), short_hash(&values));
        }
        let kind = match axis.kind {
            AxisKind::Int => ColumnType::Int,
            AxisKind::Real => ColumnType::Real,
            AxisKind::Bool => ColumnType::Bool,
            AxisKind::Text => ColumnType::Text,
        };
        Self { path: axis.path.clone(), kind, values }
    }
}

fn tables(request: &SweepRequest, grid: &Grid, has_expectations: bool) -> Result<Vec<PointTable>> {
    let default =
        [if grid.len() > MOST_POINTS_WITH_ALL_TABLES { "summary" } else { "all" }.to_owned()];
    // A row for each battle has to be asked for, and so has a story for each point of a sweep.
    let is_usual = |table: &PointTable| {
        PointTable::USUAL.contains(table)
            || (PointTable::STORY.contains(table) && grid.axes().is_empty())
    };
    let first = grid.scenario(0)?;
    let known = PointTable::all().filter(|table| match table {
        PointTable::Statuses => !first.game().statuses().is_empty(),
        PointTable::Summons if grid.axes().is_empty() => !first.compiled().summons().is_empty(),
        PointTable::Summons => !first.compiled().summons().is_empty() || grid.may_summon(),
        PointTable::Fights | PointTable::FightPools => first.is_dungeon(),
        PointTable::Expectations => has_expectations,
        _ => true,
    });
    let (usual, others): (Vec<_>, Vec<_>) = known.partition(is_usual);
    let [usual, others] =
        [usual, others].map(|tables| Vec::from_iter(tables.into_iter().map(PointTable::name)));
    let named = choose_tables(request.tables.as_deref().unwrap_or(&default), &usual, &others)?;
    let wanted = |&table: &PointTable| match table {
        PointTable::Expectations => has_expectations,
        _ => named.contains(&table.name()) || (table == PointTable::Battles && request.per_battle),
    };
    Ok(PointTable::all().filter(wanted).collect())
}
