//! `balance`.

use serde::{Deserialize, Serialize};

use crate::goal::{Check, Goal, Metric};
use crate::stats::Interval;
use crate::table::tables;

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
    /// Not stored: a stored `except` names everyone who was left out.
    #[serde(skip)]
    pub also: Vec<String>,
}

tables! {
    PatchRow = "patch" { path: String, old: f64 as Setting, new: f64 as Setting }
    /// `subject` is a hero, or all squads, or null for the file's own battle.
    GoalRow = "goals" {
        metric: Metric,
        subject: Option<String>,
        before: f64,
        after: Interval,
        min: Option<f64> as Setting,
        max: Option<f64> as Setting,
        met: bool,
    }
}

impl GoalRow {
    /// A goal is met only if its whole interval lies within the bounds.
    pub fn new(before: f64, after: &Check) -> Self {
        let Goal { metric, min, max } = after.goal;
        let (subject, met) = (after.subject.name().map(String::from), after.is_surely_met());
        Self { metric, subject, before, after: after.value.unwrap_or_default(), min, max, met }
    }

    pub fn is_rate(&self) -> bool {
        self.metric.quantity.is_share()
    }

    /// `score_a`, or `hero_score of titan`.
    pub fn title(&self) -> String {
        self.metric.title(self.subject.as_deref())
    }

    /// A value of this metric.
    pub fn show(&self, value: f64) -> String {
        self.metric.quantity.show(value)
    }

    /// `45% to 55%`, or `at most 12`.
    pub fn bounds(&self) -> String {
        Goal { metric: self.metric, min: self.min, max: self.max }.range()
    }
}
