//! `robustness`: whether other rules change where a battle stands to its goals.

use super::{NAMED, Verdict, clauses, listed, more_battles, score_with_draws};
use crate::goal::{Check, Goal, Quantity};
use crate::stats::{Interval, Outcomes, Sorting};
use crate::table::Fate;
use crate::words::{listing, percent, points};

/// Where a quantity may lie against its bounds.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Within,
    Above,
    Below,
    /// A score that is mostly draws, or a figure of the story with no winner.
    Stalemate,
}

pub struct Robust<'a> {
    pub teams: [&'a str; 2],
    pub as_written: Outcomes,
    /// The file's goals, each with the states that the battle as written may be in.
    pub own: Vec<(Goal, Vec<State>)>,
    /// Likewise an even score, if none of those says who should win.
    pub even: Option<(Goal, Vec<State>)>,
    pub tolerance: f64,
    pub rules: Vec<OtherRule<'a>>,
}

pub struct OtherRule<'a> {
    pub setting: String,
    pub outcomes: Outcomes,
    /// How far it moves the score, either way.
    pub shift: Interval,
    pub fate: Fate,
    pub broken: Vec<&'a Check>,
}

impl Robust<'_> {
    pub fn verdict(&self) -> Verdict {
        let (state, team, score) = (self.state(), self.teams[0], score_with_draws(self.as_written));
        let broken = by_shift(self.with_fate(Fate::Breaks), 2);
        if !broken.is_empty() {
            return clauses![
                "The result depends on the rules:",
                "as written the battle {state}, with a score of {score} for {team}.",
                "That becomes {broken}."
            ];
        }
        let scores = self.rules.iter().map(|rule| rule.outcomes).chain([self.as_written]);
        let scores = scores.map(|outcomes| outcomes.score().estimate);
        let range =
            match [scores.clone().fold(1.0, f64::min), scores.fold(0.0, f64::max)].map(percent) {
                [least, most] if least == most => format!("at {least}"),
                [least, most] => format!("between {least} and {most}"),
            };
        match (self.with_fate(Fate::Unsure).count(), self.is_settled()) {
            (0, true) => clauses![
                "The result holds:",
                "the battle {state} under every other rule, and the score of {team} stays {range}."
            ],
            (0, false) => clauses![
                "No other rule changes the battle much, but these battles are too few to be sure of the result:",
                "it {state}, and the score of {team} stays {range}."
            ],
            _ => clauses![
                "Too few battles to tell whether the result holds:",
                "the score of {team} is {score} as written, and came out {range} under all the \
                 rules."
            ],
        }
    }

    /// Whether the intervals settle where the battle as written stands.
    fn is_settled(&self) -> bool {
        self.own.iter().chain(&self.even).all(|(_, states)| states.len() == 1)
    }

    /// What follows "the battle": `is even`, or `meets its goal (a score of 77% to 83% for team a)`.
    fn state(&self) -> String {
        let told = |verb: &str, goals: Vec<&Goal>| {
            let noun = if goals.len() == 1 { "goal" } else { "goals" };
            format!("{verb} its {noun} ({})", listing(goals.into_iter().map(Goal::phrase), NAMED))
        };
        let those = |is_it: fn(&[State]) -> bool| {
            Vec::from_iter(
                self.own.iter().filter(|(_, states)| is_it(states)).map(|(goal, _)| goal),
            )
        };
        let of_own = match [those(|it| !it.contains(&State::Within)), those(|it| it.len() > 1)] {
            _ if self.own.is_empty() => None,
            [missed, _] if !missed.is_empty() => Some(told("misses", missed)),
            [_, open] if !open.is_empty() => Some(told("may meet", open)),
            _ => Some(told("meets", those(|_| true))),
        };
        let of_score = |state: &State| match state {
            State::Within => "is even".into(),
            State::Above => format!("favours {}", self.teams[0]),
            State::Below => format!("favours {}", self.teams[1]),
            State::Stalemate => "is a stalemate".to_owned(),
        };
        let of_score = self
            .even
            .iter()
            .map(|(_, states)| Vec::from_iter(states.iter().map(of_score)).join(" or "));
        Vec::from_iter(of_score.chain(of_own)).join(" and ")
    }

    pub fn next_step(&self) -> Option<String> {
        if self.with_fate(Fate::Breaks).next().is_some() {
            return Some(
                "make sure that your real game plays these rules as the file says.".into(),
            );
        }
        (!self.is_settled() || self.with_fate(Fate::Unsure).next().is_some()).then(more_battles)
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![match self.even.as_ref().map(|(even, _)| even.bounds().map(percent)) {
            Some([from, to]) => format!("A score from {from} to {to} counts as even."),
            None => "The file's [[expect]] says who should win, so the result is whether that goal is met.".into(),
        }];
        let large = self.with_fate(Fate::Holds).filter(|held| held.shift.low > self.tolerance);
        let opening =
            format!("The score moves by over {} with the same result", points(self.tolerance));
        notes.extend(listed(&opening, by_shift(large, NAMED)));
        let file = (!self.is_settled()).then_some("the rules as written");
        let close = self.with_fate(Fate::Unsure).map(|rule| &*rule.setting);
        let close = listing(file.into_iter().chain(close), NAMED / 2);
        notes.extend(
            (!close.is_empty()).then(|| format!("More battles are needed to judge {close}.")),
        );
        notes
    }

    fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &OtherRule<'_>> {
        self.rules.iter().filter(move |rule| rule.fate == fate)
    }
}

/// The rules' scores and settings, with any other figure that breaks. The largest shift is first.
fn by_shift<'a>(rules: impl Iterator<Item = &'a OtherRule<'a>>, most: usize) -> String {
    let mut rules: Vec<_> = rules.collect();
    rules.sort_falling(|it| it.shift.estimate);
    let told = |rule: &OtherRule| {
        let others = rule.broken.iter().filter(|it| it.goal.quantity() != Quantity::ScoreA);
        let others = match listing(others.map(|check| check.reading(None)), NAMED) {
            none if none.is_empty() => none,
            others => format!(" ({others})"),
        };
        format!("{}{others} under {}", score_with_draws(rule.outcomes), rule.setting)
    };
    listing(rules.into_iter().map(told), most)
}
