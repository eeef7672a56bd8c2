//! What the intervals allow to be said of a search.

use super::candidates::Candidates;
use super::search::{Found, ScoreTarget};
use crate::stats::{Confidence, Judgement, Outcomes};
use crate::verdicts::is_stalemate;
use crate::verdicts::tune::{Crossing, Fit, Reading, Tuned};

pub struct Account<'a> {
    pub goal: ScoreTarget,
    pub found: Found,
    pub candidates: &'a Candidates,
}

impl Account<'_> {
    /// A fair value is an answer, and so is a crossing that no stalemate lies on.
    pub fn is_answered(&self) -> bool {
        self.best(|outcomes| self.goal.is_fair(outcomes)).is_some() || self.crosses_decisively()
    }

    fn crosses_decisively(&self) -> bool {
        self.found.crossings.iter().any(|&below| !self.is_drawn(below) && !self.is_drawn(below + 1))
    }

    pub fn judged(&self) -> Tuned {
        let (found, value) = (&self.found, |place| self.value(place));
        let fair = self.best(|outcomes| self.goal.is_fair(outcomes));
        let closest = fair.or_else(|| self.best(|_| true)).unwrap_or_default();
        let reading = |place| Reading(value(place), found.confirmed[&place]);
        let beside = |&&below: &&usize| {
            (below..=below + 1).contains(&closest) && found.straddles(below, self.goal.target)
        };
        let fit = match found.crossings.iter().find(beside) {
            _ if fair.is_some() => Fit::Fair,
            _ if self.is_drawn(closest) && !self.is_answered() => Fit::Stalemate,
            Some(&below) if self.is_surely_off(below) && self.is_surely_off(below + 1) => {
                Fit::Step([below, below + 1].map(reading))
            }
            None if found.crossings.is_empty() && self.is_surely_off(closest) => Fit::OutOfReach,
            _ => Fit::Unconfirmed,
        };
        // Short stretches are in the table, and one that the fresh battles refuted was luck.
        let wide = found.stretches.iter().filter(|&stretch| {
            let confirmed = || found.confirmed.range(stretch.clone());
            confirmed().count() < stretch.clone().count()
                && confirmed().any(|(_, &fresh)| self.goal.is_fair(fresh))
        });
        let unsure = found.confirmed.keys().copied().filter(|&place| self.is_unsure(place));
        let borderline = Vec::from_iter(unsure.map(value));
        let mut scores = found.trials.values().map(|outcomes| outcomes.score().estimate);
        let first = scores.next();
        Tuned {
            target: self.goal.target,
            closest: reading(closest),
            fit,
            crossings: found.crossings.iter().map(|&below| self.locate(below)).collect(),
            stretches: wide.map(|stretch| [*stretch.start(), *stretch.end()].map(value)).collect(),
            stalemates: self.stalemates(),
            is_flat: scores.all(|score| Some(score) == first),
            is_far: !self.is_answered() && found.crossings.is_empty() && borderline.is_empty(),
            borderline,
        }
    }

    /// Names two neighbours only if the fresh battles clearly put the crossing between them.
    fn locate(&self, below: usize) -> Crossing {
        let (found, target) = (&self.found, self.goal.target);
        if let Some(drawn) = [below, below + 1].into_iter().find(|&place| self.is_drawn(place)) {
            return Crossing::Stalemate(self.value(drawn));
        }
        let straddles = found.straddles(below, target);
        let places: Vec<_> =
            if straddles { vec![below, below + 1] } else { found.run_around(below).collect() };
        if straddles && !places.iter().any(|place| found.confirmed[place].score().contains(target))
        {
            return Crossing::Between([self.value(below), self.value(below + 1)]);
        }
        let miss = |place: &usize| self.goal.miss(found.confirmed[place]);
        let closest = places.into_iter().min_by(|one, other| miss(one).total_cmp(&miss(other)));
        Crossing::Near(self.value(closest.unwrap_or(below)))
    }

    /// The confirmed value nearest the target among those that `qualify`, stalemates last.
    fn best(&self, qualify: impl Fn(Outcomes) -> bool) -> Option<usize> {
        let qualified = self.found.confirmed.iter().filter(|&(_, &outcomes)| qualify(outcomes));
        let decisive = self.crosses_decisively();
        let miss = |outcomes: Outcomes| {
            self.goal.miss(outcomes) + f64::from(decisive && is_stalemate(outcomes))
        };
        qualified
            .min_by(|one, other| miss(*one.1).total_cmp(&miss(*other.1)))
            .map(|(&place, _)| place)
    }

    /// The runs of trials that reach the target through draws.
    fn stalemates(&self) -> Vec<[f64; 2]> {
        let trials: Vec<_> = self.found.trials.iter().collect();
        let runs = trials
            .split(|&(_, &outcomes)| !(self.goal.is_near(outcomes) && is_stalemate(outcomes)));
        runs.filter_map(|run| Some([self.value(*run.first()?.0), self.value(*run.last()?.0)]))
            .collect()
    }

    fn is_unsure(&self, place: usize) -> bool {
        self.goal.judge(self.found.confirmed[&place].score()) == Judgement::Unsure
    }

    /// The closest of many values is partly the luckiest, so this allows for how many there were.
    fn is_surely_off(&self, place: usize) -> bool {
        let confidence = Confidence::among(self.found.trials.len());
        let judgement = self.goal.judge(self.found.confirmed[&place].score_at(confidence));
        matches!(judgement, Judgement::Higher | Judgement::Lower)
    }

    fn is_drawn(&self, place: usize) -> bool {
        is_stalemate(self.found.confirmed[&place])
    }

    fn value(&self, place: usize) -> f64 {
        self.candidates.value(place)
    }
}
