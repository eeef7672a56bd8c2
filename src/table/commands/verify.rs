//! `verify`.

use serde::{Deserialize, Serialize};

use crate::goal::{Goal, Metric};
use crate::stats::Interval;
use crate::table::tables;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VerifyOptions {
    /// The most for a battle or a matchup. `None` is what `run` and `tournament` give one.
    pub battles: Option<u64>,
    pub size: Option<usize>,
    #[serde(rename = "where")]
    pub filter: Option<String>,
    pub except: Vec<String>,
    pub against: Option<String>,
    pub also: Vec<String>,
}

tables! {
    /// One goal, for one subject, under one set of values.
    CheckRow = "checks" {
        metric: Metric,
        /// A hero, or all squads, or null for the file's own battle.
        subject: Option<String>,
        given: Option<String>,
        /// A figure of the story has no value if no battle had a winner.
        value: Option<Interval>,
        min: Option<f64> as Setting,
        max: Option<f64> as Setting,
        met: bool,
        /// Whether a bound lies inside the interval.
        in_doubt: bool,
        battles: u64,
    }
}

impl CheckRow {
    pub fn goal(&self) -> Goal {
        Goal { metric: self.metric, min: self.min, max: self.max }
    }

    pub fn title(&self) -> String {
        self.metric.title(self.subject.as_deref(), self.given.as_deref())
    }

    /// Its value, as text.
    pub fn figure(&self) -> String {
        self.value.map_or("no winner".into(), |it| self.goal().figure(it.estimate))
    }

    pub fn outcome(&self) -> &'static str {
        match (self.met, self.in_doubt) {
            (true, false) => "holds",
            (true, true) => "holds, in doubt",
            (false, true) => "fails, in doubt",
            (false, false) => "fails",
        }
    }
}
