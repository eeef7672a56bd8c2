//! What the readings' intervals allow to be said.

use super::Reading;
use crate::model::{Scenario, Team};
use crate::stats::{Confidence, Interval, MOSTLY_DRAWS, Outcome, Outcomes};
use crate::study::answers::inquiry::{DEFAULT_TOLERANCE, NAMED, score_with_draws};
use crate::table::Fate;
use crate::words::{listing, percent, points};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Even,
    Favours(Team),
    Stalemate,
}

pub struct Judge<'a> {
    scenario: &'a Scenario,
    readings: &'a [Reading],
    as_written: Outcomes,
    tolerance: f64,
    confidence: Confidence,
}

impl<'a> Judge<'a> {
    pub fn new(scenario: &'a Scenario, readings: &'a [Reading], tolerance: f64) -> Self {
        let as_written = readings[0].change.joint.old();
        let confidence = Confidence::among(readings.len() + 1);
        Self { scenario, readings, as_written, tolerance, confidence }
    }

    /// Each state that the results leave possible.
    fn states(&self, outcomes: Outcomes) -> Vec<State> {
        let draws = outcomes.rate_at(Outcome::Draw, self.confidence);
        let lead = outcomes.score_at(self.confidence).mapped(1.0, -0.5);
        let (is_fought, edge) = (draws.low < MOSTLY_DRAWS, self.tolerance);
        let states = [
            (State::Even, is_fought && lead.low <= edge && lead.high >= -edge),
            (State::Favours(Team::A), is_fought && lead.high > edge),
            (State::Favours(Team::B), is_fought && lead.low < -edge),
            (State::Stalemate, draws.high >= MOSTLY_DRAWS),
        ];
        states.into_iter().filter(|state| state.1).map(|state| state.0).collect()
    }

    /// A slight move doesn't break a verdict just because the file sits at the edge of it.
    pub fn fate(&self, reading: &Reading) -> Fate {
        let (old, new) = (self.states(self.as_written), self.states(reading.outcomes()));
        let draws = reading
            .change
            .settled(reading.change.joint.rate_change(Outcome::Draw, self.confidence));
        let moves = [self.shift(reading), draws.size()];
        let slight = DEFAULT_TOLERANCE.min(self.tolerance);
        if moves.iter().all(|moved| moved.high.max(-moved.low) <= slight) {
            Fate::Holds
        } else if old.iter().all(|state| !new.contains(state)) {
            Fate::Breaks
        } else if old.len() == 1 && old == new {
            Fate::Holds
        } else {
            Fate::Unsure
        }
    }

    /// How far the score moves, either way.
    fn shift(&self, reading: &Reading) -> Interval {
        reading.change.for_team_at(Team::A, self.confidence).size()
    }

    fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(move |reading| self.fate(reading) == fate)
    }

    pub fn verdict(&self) -> String {
        let states = self.states(self.as_written);
        let state = Vec::from_iter(states.iter().map(|state| match state {
            State::Even => "is even".into(),
            State::Favours(team) => format!("favours {}", self.scenario.team_name(*team)),
            State::Stalemate => "is a stalemate".to_owned(),
        }))
        .join(" or ");
        let (team, score) = (self.scenario.team_name(Team::A), score_with_draws(self.as_written));
        let broken = self.by_shift(self.with_fate(Fate::Breaks));
        if !broken.is_empty() {
            return format!(
                "The verdict does not hold: as written the battle {state}, with a score of {score} \
                 for {team}. That becomes {broken}."
            );
        }
        let scores = self.readings.iter().map(Reading::outcomes).chain([self.as_written]);
        let scores = scores.map(|outcomes| outcomes.score().estimate);
        let range =
            match [scores.clone().fold(1.0, f64::min), scores.fold(0.0, f64::max)].map(percent) {
                [least, most] if least == most => format!("at {least}"),
                [least, most] => format!("between {least} and {most}"),
            };
        match (self.with_fate(Fate::Unsure).count(), states.len()) {
            (0, 1) => format!(
                "The verdict holds: the battle {state} under every other rule, and the score of \
                 {team} stays {range}."
            ),
            (0, _) => format!(
                "No other rule changes the battle much, but these battles are too few to tell whether \
                 it is even: the score of {team} stays {range}."
            ),
            _ => format!(
                "Too few battles to tell whether the verdict holds: the score of {team} is {score} \
                 as written, and came out {range} under all the rules."
            ),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let [from, to] = [0.5 - self.tolerance, 0.5 + self.tolerance].map(percent);
        let large =
            self.with_fate(Fate::Holds).filter(|held| self.shift(held).low > self.tolerance);
        let file =
            (self.states(self.as_written).len() > 1).then(|| "the rules as written".to_owned());
        let close = file.into_iter().chain(self.with_fate(Fate::Unsure).map(Reading::setting));
        let mut notes = vec![format!("A score from {from} to {to} counts as even.")];
        for (opening, list) in [
            (
                format!(
                    "The score moves by over {} with the same verdict:",
                    points(self.tolerance)
                ),
                self.by_shift(large),
            ),
            ("It needs more battles to make the call for".to_owned(), listing(close, NAMED)),
        ] {
            notes.extend((!list.is_empty()).then(|| format!("{opening} {list}.")));
        }
        notes
    }

    /// The readings' scores and settings, the largest shift first.
    fn by_shift<'b>(&self, readings: impl Iterator<Item = &'b Reading>) -> String {
        let mut readings: Vec<_> = readings.collect();
        readings
            .sort_by(|one, other| self.shift(other).estimate.total_cmp(&self.shift(one).estimate));
        let told = |reading: &Reading| {
            format!("{} under {}", score_with_draws(reading.outcomes()), reading.setting())
        };
        listing(readings.into_iter().map(told), NAMED)
    }
}
