//! `[[expect]]`: what a file's goals bound, and whether a measurement meets them.
//! Every command judges goals here, and brings only its battles.
//!
//! | file | job |
//! | --- | --- |
//! | `metric` | the names that a goal may bound |
//! | `evidence` | a scenario's battles into the value of a metric |
//! | `check` | one goal held against one value |
//! | `scorecard` | the checks of a whole study, at one point or at many |
//! | `names` | what all these are called; `verdicts::goals` has the sentences |

mod check;
mod evidence;
mod metric;
mod names;
mod scorecard;

pub(crate) use check::{Check, Miss, Subject};
pub(crate) use evidence::{Evidence, LONGEST_STORY, story_suffices};
pub(crate) use metric::{Metric, Quantity};
pub(crate) use names::NEEDS_TEAMS;
pub(crate) use scorecard::{NAMED_PLACES, Place, Points, Scorecard};

use serde::{Deserialize, Serialize};

/// One `[[expect]]`. Manifests store it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub metric: Metric,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// The battles that a goal is measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those of the file's two teams.
    Battle,
    /// All the matchups of a roster together.
    Field,
    /// Those of each hero of a roster in turn.
    EachHero,
}

/// What a study has to measure goals on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeamUse {
    /// The file has only a roster.
    Absent,
    AsWritten,
    /// Every squad of the roster plays one of the two teams.
    OneFixed,
}

impl Goal {
    pub fn between(quantity: Quantity, min: f64, max: f64) -> Self {
        Self { metric: quantity.into(), min: Some(min), max: Some(max) }
    }

    /// A score for team a within `tolerance` of one half.
    pub fn even(tolerance: f64) -> Self {
        Self::between(Quantity::ScoreA, 0.5 - tolerance, 0.5 + tolerance)
    }

    pub fn quantity(&self) -> Quantity {
        self.metric.quantity
    }

    /// Infinite where there is none.
    pub fn bounds(&self) -> [f64; 2] {
        [self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY)]
    }

    /// With the tighter of each bound.
    fn and(self, other: Self) -> Self {
        let min = self.min.into_iter().chain(other.min).reduce(f64::max);
        let max = self.max.into_iter().chain(other.max).reduce(f64::min);
        Self { min, max, ..self }
    }

    /// All of `goals` that bound a quantity, as one.
    pub fn on(quantity: Quantity, goals: &[Self]) -> Option<Self> {
        let own = goals.iter().filter(|goal| goal.quantity() == quantity);
        own.map(|&goal| Self { metric: quantity.into(), ..goal }).reduce(Self::and)
    }

    /// One for each quantity that `goals` bound. A whole interval within bounds has both its ends
    /// there, so this is for studies that ask that of an interval.
    pub fn merged(goals: &[Self]) -> Vec<Self> {
        let is_first = |&(place, goal): &(usize, &Self)| {
            goals[..place].iter().all(|earlier| earlier.quantity() != goal.quantity())
        };
        let firsts = goals.iter().enumerate().filter(is_first);
        firsts.filter_map(|(_, goal)| Self::on(goal.quantity(), goals)).collect()
    }

    /// Whether a stalemate misses it. Where `goals` bound the draws, they say how many are too many.
    pub fn fails_by_draws(&self, goals: &[Self]) -> bool {
        self.quantity() == Quantity::ScoreA && Self::on(Quantity::DrawRate, goals).is_none()
    }

    /// `None` if nothing could measure it.
    pub fn scope(&self, teams: TeamUse) -> Option<Scope> {
        match (self.quantity(), teams) {
            (Quantity::HeroScore, _) => Some(Scope::EachHero),
            (Quantity::DrawRate | Quantity::MeanRounds, TeamUse::Absent | TeamUse::OneFixed)
            | (Quantity::ScoreA, TeamUse::OneFixed) => Some(Scope::Field),
            (_, TeamUse::Absent) => None,
            _ => Some(Scope::Battle),
        }
    }
}
