//! `tune`.

use serde::{Deserialize, Serialize};

use crate::stats::Interval;
use crate::table::tables;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TuneOptions {
    pub vary: String,
    pub target: f64,
    pub tolerance: f64,
    pub battles: u64,
    pub scan: usize,
    /// Those after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_targets: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
}

impl TuneOptions {
    pub fn targets(&self) -> impl Iterator<Item = f64> {
        [self.target].into_iter().chain(self.more_targets.iter().copied())
    }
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
        target: Option<f64> as Rate,
        mean_rounds: Option<Interval>,
    }
    TrialRow = "trials" {
        value: f64 as Setting,
        score_a: Interval as Rate,
        draw_rate: f64 as Rate,
        battles: u64,
    }
}
