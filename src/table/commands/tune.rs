//! `tune`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::tables;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuneOptions {
    pub vary: String,
    pub target: f64,
    pub tolerance: f64,
    pub battles: u64,
    pub scan: usize,
}

// `value` is stored as an integer if the setting is one.
tables! {
    AnswerRow = "answers" {
        value: f64 as Setting,
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        battles: u64,
        fair: bool,
        crossing: Option<u64>,
    }
    TrialRow = "trials" {
        value: f64 as Setting,
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        battles: u64,
    }
}
