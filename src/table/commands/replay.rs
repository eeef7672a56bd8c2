//! `replay`.

use serde::{Deserialize, Serialize};

use crate::model::Team;
use crate::table::tables;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayOptions {
    pub battle: u64,
}

impl TrackRow {
    /// `endurance` is stored under the game's word for health, unless another column has that name.
    pub fn health_column(health: &str) -> &str {
        let is_taken = Self::TABLE.columns.iter().any(|column| column.0 == health);
        if is_taken { Self::endurance.name } else { health }
    }
}

tables! {
    TrackRow = "track" { round: u64, team: Team, id: String, endurance: i64, x: f64, y: f64, z: f64 }
}
