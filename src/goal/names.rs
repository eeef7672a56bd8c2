//! What goals and their checks are called, in tables and charts as in sentences.

use super::{Check, Goal, Metric, Place, Quantity, Subject};
use crate::words::{exact, fixed, percent};

/// What to do about a goal that nothing could measure.
pub(crate) const NEEDS_TEAMS: &str =
    "add a [teams] table, or bound hero_score, draw_rate or mean_rounds, which a roster has";

impl Quantity {
    /// `48.3%`, or `12.50`.
    pub fn show(self, value: f64) -> String {
        if self.is_share() { percent(value) } else { fixed(value, 2) }
    }
}

impl Metric {
    /// `score_a`, or `hero_score of titan`.
    pub fn title(self, subject: Option<&str>) -> String {
        subject.map_or(self.key().into(), |name| format!("{} of {name}", self.key()))
    }
}

impl Goal {
    /// `45% to 55%`, or `at most 12`.
    pub fn range(&self) -> String {
        let is_share = self.quantity().is_share();
        let show = |bound: f64| if is_share { exact(100.0 * bound) + "%" } else { exact(bound) };
        match [self.min, self.max].map(|bound| bound.map(show)) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, max] => format!("at most {}", max.unwrap_or_default()),
        }
    }

    /// `score_a 45% to 55%`.
    pub fn phrase(&self) -> String {
        format!("{} {}", self.metric.key(), self.range())
    }
}

impl Subject {
    /// `None` for the file's battle, which goes without saying.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Battle => None,
            Self::Field => Some("all squads"),
            Self::Hero(hero) => Some(hero),
        }
    }
}

impl Place {
    /// Empty for the file as it is, and like ` at point 3 (…)` in a sweep.
    pub fn phrase(&self) -> String {
        match &*self.settings {
            "" => String::new(),
            settings => format!(" at variant {} ({settings})", self.index),
        }
    }
}

impl Check {
    pub fn title(&self) -> String {
        self.goal.metric.title(self.subject.name())
    }

    /// `score_a at 61.0% (not 45% to 55%)`, where the whole interval had to meet the goal.
    pub fn shortfall(&self) -> String {
        let caveat = if self.is_surely_missed() { "not" } else { "which may miss the goal of" };
        format!("{} ({caveat} {})", self.reading(), self.goal.range())
    }

    /// `score_a at 61.0%`.
    pub fn reading(&self) -> String {
        match self.value {
            Some(value) => {
                format!("{} at {}", self.title(), self.goal.quantity().show(value.estimate))
            }
            None => format!("no {}", self.title()),
        }
    }
}
