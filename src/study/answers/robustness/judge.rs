//! Whether another rule changes where a battle stands to its goals, as far as the intervals show.

use super::Variant;
use crate::goal::{Check, Goal};
use crate::model::{Scenario, Team};
use crate::stats::{Confidence, Interval, MOSTLY_DRAWS, Outcome, Outcomes};
use crate::study::answers::inquiry::DEFAULT_TOLERANCE;
use crate::table::Fate;
use crate::verdicts::robustness::{OtherRule, Robust, State};

pub struct Judge {
    /// The file's, one for each quantity.
    pub own: Vec<Goal>,
    /// An even score, if none of those says who should win.
    pub even: Option<Goal>,
    pub tolerance: f64,
    /// Holds for every goal under every rule at once.
    pub confidence: Confidence,
    /// Of the battle as written, with a check for each of [`Self::goals`].
    pub outcomes: Outcomes,
    pub as_written: Vec<Check>,
}

impl Judge {
    pub fn new(goals: &[Goal], tolerance: f64, variants: usize, outcomes: Outcomes) -> Self {
        let own = Goal::merged(goals);
        let even = (!own.iter().any(|goal| goal.quantity().tells_who_wins()))
            .then(|| Goal::even(tolerance));
        let confidence = Confidence::among((variants + 1) * (own.len() + even.iter().len()));
        Self { own, even, tolerance, confidence, outcomes, as_written: Vec::new() }
    }

    /// The file's own come first.
    pub fn goals(&self) -> impl Iterator<Item = Goal> {
        self.own.iter().copied().chain(self.even)
    }

    /// Each state that the results leave possible.
    pub fn states(&self, check: &Check, outcomes: Outcomes) -> Vec<State> {
        let Some(Interval { low, high, .. }) = check.value else { return vec![State::Stalemate] };
        let draws = match self.even == Some(check.goal) || check.goal.fails_by_draws(&self.own) {
            true => outcomes.rate_at(Outcome::Draw, self.confidence),
            false => Interval::default(),
        };
        let (is_fought, [min, max]) = (draws.low < MOSTLY_DRAWS, check.goal.bounds());
        let states = [
            (State::Within, is_fought && !check.is_surely_missed()),
            (State::Above, is_fought && high > max),
            (State::Below, is_fought && low < min),
            (State::Stalemate, draws.high >= MOSTLY_DRAWS),
        ];
        states.into_iter().filter(|state| state.1).map(|state| state.0).collect()
    }

    pub fn found<'a>(&'a self, variants: &'a [Variant], scenario: &'a Scenario) -> Robust<'a> {
        let mut goals = Vec::from_iter(
            self.as_written.iter().map(|it| (it.goal, self.states(it, self.outcomes))),
        );
        let rule = |variant: &'a Variant| OtherRule {
            setting: variant.setting(),
            outcomes: variant.outcomes(),
            shift: self.shift(variant),
            fate: self.fate(variant),
            broken: self.checks_with(Fate::Breaks, variant).collect(),
        };
        Robust {
            teams: Team::BOTH.map(|team| scenario.team_name(team)),
            as_written: self.outcomes,
            even: self.even.and_then(|_| goals.pop()),
            own: goals,
            tolerance: self.tolerance,
            rules: variants.iter().map(rule).collect(),
        }
    }

    pub fn fate(&self, variant: &Variant) -> Fate {
        let mut worst_first = [Fate::Breaks, Fate::Unsure].into_iter();
        worst_first
            .find(|&fate| self.checks_with(fate, variant).next().is_some())
            .unwrap_or(Fate::Holds)
    }

    /// Those of a variant's checks that have this fate.
    pub fn checks_with<'a>(
        &'a self,
        fate: Fate,
        variant: &'a Variant,
    ) -> impl Iterator<Item = &'a Check> {
        let pairs = self.as_written.iter().zip(&variant.checks);
        pairs.filter(move |(old, new)| self.fate_of(old, new, variant) == fate).map(|(_, new)| new)
    }

    fn fate_of(&self, old: &Check, new: &Check, variant: &Variant) -> Fate {
        let (is_own, quantity) = (self.own.contains(&old.goal), old.goal.quantity());
        let (old, new) = (self.states(old, self.outcomes), self.states(new, variant.outcomes()));
        let differs = old.iter().all(|state| !new.contains(state));
        // A slight move doesn't break a verdict just because the file sits at the edge of it. But a
        // goal that is surely met, and then surely missed, is broken however small the move.
        if variant.change.alike
            || (quantity.tells_who_wins() && self.is_slight(variant) && !(is_own && differs))
        {
            Fate::Holds
        } else if differs
            || (is_own && old.contains(&State::Within) && !new.contains(&State::Within))
        {
            Fate::Breaks
        } else if old.len() == 1 && old == new {
            Fate::Holds
        } else {
            Fate::Unsure
        }
    }

    fn is_slight(&self, variant: &Variant) -> bool {
        let draws = variant.change.joint.rate_change(Outcome::Draw, self.confidence);
        let slight = DEFAULT_TOLERANCE.min(self.tolerance);
        [self.shift(variant), draws].iter().all(|moved| moved.high.max(-moved.low) <= slight)
    }

    /// How far the score moves, either way.
    pub fn shift(&self, variant: &Variant) -> Interval {
        variant.change.for_team_at(Team::A, self.confidence).size()
    }
}
