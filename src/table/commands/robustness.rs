//! `robustness`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::tables;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RobustnessOptions {
    pub battles: u64,
    pub tolerance: f64,
}

tables! {
    ReadingRow = "readings" {
        path: String,
        value: String as Setting,
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        difference: Interval,
        file_value: String,
        file_score_a: f64 as Rate,
        holds: bool,
    }
}
