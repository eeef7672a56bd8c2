//! The options of `run` and `sweep`. `points` has their tables.

use serde::{Deserialize, Serialize};

use crate::goal::Goal;
use crate::table::{ColumnSpec, ColumnType, POINT, PointTable, Shard, TableSpec};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepOptions {
    pub battles: u64,
    pub precision: Option<f64>,
    pub points: u64,
    pub axes: Vec<AxisOption>,
    pub zip: bool,
    pub tables: Vec<PointTable>,
    pub expect: Vec<Goal>,
    pub shard: Option<Shard>,
}

impl SweepOptions {
    /// Each table has `point`, the axes, and then its own columns.
    pub fn table_specs(&self) -> Vec<TableSpec> {
        let axes = self.axes.iter().map(|axis| (axis.path.as_str(), axis.kind));
        let leading = [(POINT.name, ColumnType::Int)].into_iter().chain(axes);
        let leading: Vec<_> =
            leading.map(|(name, kind)| ColumnSpec { name: name.to_owned(), kind }).collect();
        self.tables.iter().map(|table| table.declared().spec(&leading)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AxisOption {
    pub path: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
    /// Joined by commas, or their hash if that would be long.
    pub values: String,
}
