//! `replay`.

use serde::{Deserialize, Serialize};

use crate::model::Team;
use crate::table::tables;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayOptions {
    pub battle: u64,
}

tables! {
    TrackRow = "track" { round: u64, team: Team, id: String, endurance: i64, x: f64, y: f64, z: f64 }
}
