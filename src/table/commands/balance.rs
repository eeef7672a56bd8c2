//! `balance`.

use serde::{Deserialize, Serialize};

use crate::engine::tally::Figure;
use crate::stats::Interval;
use crate::table::{SummaryRow, tables};
use crate::words::{exact, fixed, percent};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BalanceOptions {
    pub battles: Option<u64>,
    pub adjust: Vec<String>,
    pub lock: Vec<String>,
    pub size: Option<usize>,
    #[serde(rename = "where")]
    pub filter: Option<String>,
    pub except: Vec<String>,
    pub against: Option<String>,
}

tables! {
    PatchRow = "patch" { path: String, old: f64 as Setting, new: f64 as Setting }
    /// `subject` is a hero, or all squads, or null for the file's own battle.
    GoalRow = "goals" {
        metric: String,
        subject: Option<String>,
        before: f64,
        after: Interval,
        min: Option<f64> as Setting,
        max: Option<f64> as Setting,
        met: bool,
    }
}

impl GoalRow {
    /// Whether a metric runs from 0 to 1.
    pub fn is_share(metric: &str) -> bool {
        ![SummaryRow::mean_rounds.name, Figure::MembersLeft.key()].contains(&metric)
    }

    pub fn is_rate(&self) -> bool {
        Self::is_share(&self.metric)
    }

    /// `score_a`, or `hero_score of titan`.
    pub fn title(&self) -> String {
        self.subject
            .iter()
            .fold(self.metric.clone(), |metric, subject| format!("{metric} of {subject}"))
    }

    /// A value of this metric.
    pub fn show(&self, value: f64) -> String {
        if self.is_rate() { percent(value) } else { fixed(value, 2) }
    }

    /// `45% to 55%`, or `at most 12`.
    pub fn bounds(&self) -> String {
        let show =
            |bound: f64| if self.is_rate() { exact(100.0 * bound) + "%" } else { exact(bound) };
        match [self.min, self.max].map(|bound| bound.map(show)) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, max] => format!("at most {}", max.unwrap_or_default()),
        }
    }
}
