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
        /// A figure of the story has no value if no battle had a winner.
        before: Option<f64>,
        after: Option<Interval>,
        min: Option<f64> as Setting,
        max: Option<f64> as Setting,
        met: bool,
        /// The values that it is measured under, if its `[[expect]]` has any.
        given: Option<String>,
        /// False if the search was stopped, and `after` is from its own battles.
        confirmed: Option<bool>,
    }
}

impl GoalRow {
    /// A goal is met only if fresh battles put its whole interval within the bounds.
    pub fn new(before: Option<f64>, after: &Check, given: &str, is_fresh: bool) -> Self {
        let Goal { metric, min, max } = after.goal;
        let (subject, met) =
            (after.subject.name().map(String::from), is_fresh && after.is_surely_met());
        let given = (!given.is_empty()).then(|| given.into());
        Self {
            metric,
            subject,
            before,
            after: after.value,
            min,
            max,
            met,
            given,
            confirmed: Some(is_fresh),
        }
    }

    pub fn is_unconfirmed(&self) -> bool {
        self.confirmed == Some(false)
    }

    pub fn is_rate(&self) -> bool {
        self.metric.quantity.is_share()
    }

    pub fn title(&self) -> String {
        self.metric.title(self.subject.as_deref(), self.given.as_deref())
    }

    /// Before and after, as text.
    pub fn figures(&self) -> [String; 2] {
        [self.before, self.after.map(|it| it.estimate)]
            .map(|value| value.map_or("no winner".into(), |it| self.metric.quantity.show(it)))
    }

    pub fn goal(&self) -> Goal {
        Goal { metric: self.metric, min: self.min, max: self.max }
    }
}
