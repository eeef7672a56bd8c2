//! A scenario's battles into the value of a metric.

use super::{Check, Goal, Quantity, Subject};
use crate::engine::tally::Story;
use crate::stats::{Confidence, Interval, Outcome, Outcomes, wilson_at};

/// A story holds each of its battles in memory. This many know a rate to 0.2 points.
pub(crate) const LONGEST_STORY: u64 = 250_000;
/// A mean's interval is not trusted on fewer battles with a winner than this...
const FEWEST_WINNERS: u64 = 100;
/// ...unless this many battles had no more.
const SEARCH_FOR_WINNERS: u64 = 4000;
/// A story is looked at after each doubling, for each goal, and must be right at every look.
const LOOKS: usize = 50;

/// What some battles of one scenario showed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence<'a> {
    /// For team a.
    pub outcomes: Outcomes,
    pub mean_rounds: Option<Interval>,
    pub story: Option<&'a Story>,
}

impl Evidence<'_> {
    /// `None` if these battles don't show it, as for a figure of the story when none had a winner.
    pub fn read(&self, quantity: Quantity, confidence: Confidence) -> Option<Interval> {
        let Self { outcomes, mean_rounds, story } = *self;
        Some(match quantity {
            Quantity::WinRateA => outcomes.rate_at(Outcome::Win, confidence),
            Quantity::WinRateB => outcomes.rate_at(Outcome::Loss, confidence),
            Quantity::DrawRate => outcomes.rate_at(Outcome::Draw, confidence),
            Quantity::ScoreA => outcomes.score_at(confidence),
            Quantity::MeanRounds => confidence.of_mean(mean_rounds?, outcomes.battles()),
            Quantity::Story(figure) => {
                let (usual, decided) = (story?.estimate(figure)?, story?.decided);
                if figure.is_rate() {
                    wilson_at((usual.estimate * decided as f64).round() as u64, decided, confidence)
                } else {
                    confidence.of_mean(usual, decided)
                }
            }
            Quantity::HeroScore => return None,
        })
    }

    /// Of the value alone, however many battles were drawn.
    pub fn check(&self, goal: Goal, confidence: Confidence) -> Check {
        Check::new(goal, Subject::Battle, self.read(goal.quantity(), confidence))
    }

    /// With 95% intervals.
    pub fn checks(&self, goals: &[Goal]) -> Vec<Check> {
        let checks = goals.iter().map(|&goal| self.check(goal, Confidence::USUAL));
        checks.map(|check| check.with_draws(self.outcomes.draw_rate(), goals)).collect()
    }
}

/// Whether a story settles every goal on it, or is as long as a study of so many `battles` allows.
pub(crate) fn story_suffices(story: &Story, goals: &[Goal], battles: u64) -> bool {
    let has_winners = story.decided >= FEWEST_WINNERS || story.battles >= SEARCH_FOR_WINNERS;
    let is_settled = |&goal: &Goal| {
        let evidence = Evidence { story: Some(story), ..Evidence::default() };
        let check = evidence.check(goal, Confidence::among(LOOKS));
        has_winners && (check.is_surely_met() || check.is_surely_missed())
    };
    story.battles >= battles.min(LONGEST_STORY)
        || goals.iter().filter(|goal| goal.quantity().is_of_story()).all(is_settled)
}
