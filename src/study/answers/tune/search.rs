//! The search along one axis: scan it, narrow each crossing, then confirm on fresh battles.
//!
//! Every step depends only on counts of battles by number, so threads change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use crate::Result;
use crate::batch::each_item;
use crate::stats::{CurvePoint, Interval, Judgement, MOSTLY_DRAWS, Outcomes, Sorting, crossings};

/// A trial starts with this share of the battles, or this many, and doubles while in doubt.
const FIRST_SHARE: u64 = 16;
const FIRST_BATTLES: u64 = 500;
/// A trial looks several times, so it needs more than its 95% margin to settle early.
const CAUTION: f64 = 1.7;
/// A value whose fairness the search left in doubt is confirmed on this many times the battles.
pub const WHEN_IN_DOUBT: u64 = 10;
/// Every value of a fair stretch up to this long is confirmed; of a longer one, the best.
const SHORT_STRETCH: usize = 12;
/// At most this many stretches are followed up, those with the best values.
const MOST_STRETCHES: usize = 12;

/// About what a search plays in all. Narrowing and confirming take from 2 to over 30 times `battles`,
/// and more of a long scan is near enough to the target to be doubled.
pub fn usual_battles(scan: usize, battles: u64) -> u64 {
    12 * battles + 2 * scan as u64 * first_battles(battles)
}

fn first_battles(battles: u64) -> u64 {
    (battles / FIRST_SHARE).max(FIRST_BATTLES).min(battles)
}

/// The score sought, and how near is near enough.
#[derive(Clone, Copy, Debug)]
pub struct ScoreTarget {
    pub target: f64,
    pub tolerance: f64,
}

impl ScoreTarget {
    pub fn miss(self, outcomes: Outcomes) -> f64 {
        (outcomes.score().estimate - self.target).abs()
    }

    pub fn is_near(self, outcomes: Outcomes) -> bool {
        // The slack lets 0.51 lie within 0.01 of 0.5, which in floating point it doesn't.
        self.miss(outcomes) <= self.tolerance + 1e-12
    }

    pub fn is_fair(self, outcomes: Outcomes) -> bool {
        self.is_near(outcomes) && outcomes.draw_rate() < MOSTLY_DRAWS
    }

    pub fn judge(self, score: Interval) -> Judgement {
        Judgement::of(score.mapped(1.0, -self.target), self.tolerance)
    }

    fn could_be_fair(self, outcomes: Outcomes) -> bool {
        matches!(self.judge(outcomes.score()), Judgement::Same | Judgement::Unsure)
            && outcomes.draw_rate() < MOSTLY_DRAWS
    }
}

/// What a search found. Values are places in the axis's rising order.
pub struct Found {
    pub trials: BTreeMap<usize, Outcomes>,
    /// The lower of the two neighbours at each crossing.
    pub crossings: Vec<usize>,
    /// Where the trials were fair.
    pub stretches: Vec<RangeInclusive<usize>>,
    /// Results on battles that no trial used.
    pub confirmed: BTreeMap<usize, Outcomes>,
}

pub struct Search<'a> {
    pub goal: ScoreTarget,
    pub values: usize,
    pub battles: u64,
    /// Team a's results at a value.
    pub play: &'a (dyn Fn(usize, Range<u64>) -> Result<Outcomes> + Sync),
    /// Told of battles that are about to be played.
    pub expect: &'a (dyn Fn(u64) + Sync),
}

impl Search<'_> {
    /// Starts from `scan` evenly spread values, at least 2.
    pub fn run(&self, scan: usize) -> Result<Found> {
        let mut trials = BTreeMap::new();
        let spread = |step: usize| (step * (self.values - 1) + (scan - 1) / 2) / (scan - 1);
        let mut wanted: BTreeSet<_> = (0..scan).map(spread).collect();
        loop {
            trials.extend(self.try_all(&wanted)?);
            let mut found = self.survey(trials);
            wanted = found
                .gaps()
                .filter(|gap| gap.len() > 1)
                .map(|gap| gap.start.midpoint(gap.end))
                .collect();
            if wanted.is_empty() {
                let shortlist = self.shortlist(&found);
                let untried = shortlist.iter().filter(|value| !found.trials.contains_key(value));
                found.trials.extend(self.try_all(&untried.copied().collect())?);
                found.confirmed = self.confirm_all(&shortlist, &found.trials)?;
                found.recheck_crossings(self.goal.target);
                return Ok(found);
            }
            trials = found.trials;
        }
    }

    /// Doubles each value's battles while it can't be told from the target or the tolerance.
    fn try_all(&self, values: &BTreeSet<usize>) -> Result<BTreeMap<usize, Outcomes>> {
        let first = first_battles(self.battles);
        (self.expect)(values.len() as u64 * first);
        let in_doubt = |outcomes: Outcomes| {
            let cautious = outcomes.score().widened(CAUTION);
            cautious.contains(self.goal.target) || self.goal.judge(cautious) == Judgement::Unsure
        };
        let settle = |&value: &usize| {
            let mut outcomes = (self.play)(value, 0..first)?;
            while outcomes.battles() < self.battles && in_doubt(outcomes) {
                let more = outcomes.battles()..self.battles.min(2 * outcomes.battles());
                (self.expect)(more.end - more.start);
                outcomes = outcomes + (self.play)(value, more)?;
            }
            Ok((value, outcomes))
        };
        each_item(&Vec::from_iter(values.iter().copied()), settle).map(FromIterator::from_iter)
    }

    /// The trials decide how many fresh battles a value gets. If those battles decided it
    /// themselves, by stopping once sure, their interval would cover less than 95%.
    fn confirm_all(
        &self,
        values: &BTreeSet<usize>,
        trials: &BTreeMap<usize, Outcomes>,
    ) -> Result<BTreeMap<usize, Outcomes>> {
        let judged = |value: &usize| self.goal.judge(trials[value].score().widened(CAUTION));
        let values: Vec<_> = values.iter().copied().collect();
        let mut orders = Vec::new();
        for neighbours in values.chunk_by(|one, next| one + 1 == *next) {
            // Beside a value that is surely fair, the others' fairness is not worth more battles.
            let settled = neighbours.iter().any(|value| judged(value) == Judgement::Same);
            orders.extend(neighbours.iter().map(|value| {
                let in_doubt = !settled && judged(value) == Judgement::Unsure;
                (*value, self.battles * if in_doubt { WHEN_IN_DOUBT } else { 1 })
            }));
        }
        (self.expect)(orders.iter().map(|&(_, battles)| battles).sum());
        let confirm = |&(value, battles): &(usize, u64)| {
            Ok((value, (self.play)(value, self.battles..self.battles + battles)?))
        };
        each_item(&orders, confirm).map(FromIterator::from_iter)
    }

    fn survey(&self, trials: BTreeMap<usize, Outcomes>) -> Found {
        let point = |(&value, outcomes): (&usize, &Outcomes)| CurvePoint {
            x: value as f64,
            score: outcomes.score(),
            draw_rate: outcomes.draw_rate(),
        };
        let crossings = crossings(&trials.iter().map(point).collect::<Vec<_>>(), self.goal.target);

        // Only a value that is clearly unfair ends a stretch, so noise doesn't split one.
        let tried: Vec<_> = trials.iter().map(|(&value, &outcomes)| (value, outcomes)).collect();
        let mut stretches: Vec<_> = tried
            .split(|&(_, outcomes)| !self.goal.could_be_fair(outcomes))
            .filter_map(|run| {
                let fair = || run.iter().filter(|&&(_, outcomes)| self.goal.is_fair(outcomes));
                let best =
                    fair().map(|&(_, outcomes)| self.goal.miss(outcomes)).reduce(f64::min)?;
                Some((best, fair().next()?.0..=fair().next_back()?.0))
            })
            .collect();
        stretches.sort_rising(|it| it.0);
        let mut stretches: Vec<_> =
            stretches.into_iter().take(MOST_STRETCHES).map(|(_, s)| s).collect();
        stretches.sort_on(|stretch| *stretch.start());
        let crossings = crossings.iter().map(|crossing| crossing.before.x as usize).collect();
        Found { trials, crossings, stretches, confirmed: BTreeMap::new() }
    }

    /// Both neighbours of each crossing, and the fair values; failing those, the closest value.
    fn shortlist(&self, found: &Found) -> BTreeSet<usize> {
        let best_in = |values: RangeInclusive<usize>| {
            let key = |outcomes: Outcomes| (!self.goal.is_fair(outcomes), self.goal.miss(outcomes));
            let trials =
                found.trials.range(values).map(|(&value, &outcomes)| (key(outcomes), value));
            trials
                .reduce(|best, next| if next.0 < best.0 { next } else { best })
                .map(|(_, value)| value)
        };
        // Where a neighbour can't be told from the target, the crossing may lie on its far side.
        let reach =
            |value: usize| usize::from(found.trials[&value].score().contains(self.goal.target));
        let around = |&below: &usize| below - reach(below)..=below + 1 + reach(below + 1);
        let mut shortlist: BTreeSet<_> = found.crossings.iter().flat_map(around).collect();
        for stretch in &found.stretches {
            if stretch.end() - stretch.start() < SHORT_STRETCH {
                shortlist.extend(stretch.clone());
            } else if shortlist.range(stretch.clone()).next().is_none() {
                shortlist.extend(best_in(stretch.clone()));
            }
        }
        if shortlist.is_empty() {
            shortlist.extend(best_in(0..=self.values - 1));
        }
        shortlist
    }
}

impl Found {
    /// Whether the fresh battles put `below` and the next value on opposite sides of the target.
    pub fn straddles(&self, below: usize, target: f64) -> bool {
        let above = |value| self.confirmed.get(&value).map(|fresh| fresh.score().estimate > target);
        above(below).zip(above(below + 1)).is_some_and(|(one, next)| one != next)
    }

    /// The unbroken run of confirmed values that holds this one.
    pub fn run_around(&self, value: usize) -> impl Iterator<Item = usize> {
        let is_confirmed = |value: &usize| self.confirmed.contains_key(value);
        let first = (0..value).rev().take_while(is_confirmed).last().unwrap_or(value);
        (first..).take_while(is_confirmed)
    }

    /// Moves each crossing to the nearest step where the fresh battles show one.
    fn recheck_crossings(&mut self, target: f64) {
        let rechecked = |&below: &usize| {
            let steps = self.run_around(below).filter(|&step| self.straddles(step, target));
            steps.min_by_key(|step| step.abs_diff(below)).unwrap_or(below)
        };
        let crossings: BTreeSet<_> = self.crossings.iter().map(rechecked).collect();
        self.crossings = crossings.into_iter().collect();
    }

    /// The steps between adjacent trials that hold a crossing or the end of a stretch.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let after = |&value: &usize| Some(value..*self.trials.range(value + 1..).next()?.0);
        let before = |&value: &usize| Some(*self.trials.range(..value).next_back()?.0..value);
        let ends = self.stretches.iter().flat_map(move |s| [before(s.start()), after(s.end())]);
        self.crossings.iter().map(after).chain(ends).flatten()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    const BATTLES: u64 = 160_000;

    /// Searches a noiseless curve, and returns also each range of battles that was played.
    fn search(
        values: usize,
        curve: impl Fn(f64) -> f64 + Sync,
    ) -> (Found, Vec<(usize, Range<u64>)>) {
        let (played, expected) = (Mutex::new(Vec::new()), Mutex::new(0));
        let play = |value: usize, battles: Range<u64>| {
            let count = battles.end - battles.start;
            let wins = (curve(value as f64).clamp(0.0, 1.0) * count as f64).round() as u64;
            played.lock().unwrap().push((value, battles));
            Ok(Outcomes::from_counts([count - wins, 0, wins]))
        };
        let (goal, expect) = (ScoreTarget { target: 0.5, tolerance: 0.01 }, |more| {
            *expected.lock().unwrap() += more
        });
        let found = Search { goal, values, battles: BATTLES, play: &play, expect: &expect }
            .run(41)
            .unwrap();
        let played = played.into_inner().unwrap();
        let total: u64 = played.iter().map(|(_, battles)| battles.end - battles.start).sum();
        assert_eq!(total, expected.into_inner().unwrap());
        (found, played)
    }

    #[test]
    fn every_crossing_is_narrowed_to_neighbours_and_every_stretch_to_its_ends() {
        let (found, _) =
            search(1001, |x| 0.5 + 0.2 * ((x - 100.5) / 300.0 * std::f64::consts::PI).sin());
        assert_eq!(found.crossings, [100, 400, 700]);
        assert_eq!(found.stretches, [96..=105, 396..=405, 696..=705, 996..=1000]);
        assert!(found.trials.len() < 100);
    }

    #[test]
    fn a_jump_gives_both_neighbours_on_battles_that_the_search_never_saw() {
        let (found, played) = search(1_000_000, |x| if x < 777_777.0 { 0.7 } else { 0.4 });
        assert_eq!(found.confirmed.into_keys().collect::<Vec<_>>(), [777_776, 777_777]);
        let (searched, confirmed) = played.split_at(played.len() - 2);
        assert!(searched.iter().all(|(_, battles)| *battles == (0..BATTLES / 16)));
        assert!(confirmed.iter().all(|(_, battles)| *battles == (BATTLES..2 * BATTLES)));
    }

    #[test]
    fn battles_go_to_the_edge_of_the_tolerance_unless_a_neighbour_is_surely_fair() {
        let spent = |beside: f64| {
            let (found, _) = search(5, |x| [0.7, 0.6, 0.5101, beside, 0.3][x as usize]);
            let shares =
                found.confirmed.iter().map(|(&value, fresh)| (value, fresh.battles() / BATTLES));
            shares.collect::<Vec<_>>()
        };
        assert_eq!(spent(0.48), [(2, 10), (3, 1)]);
        assert_eq!(spent(0.496), [(2, 1), (3, 1)]);
    }

    #[test]
    fn fresh_battles_move_a_crossing_that_luck_misplaced() {
        let play = |value: usize, battles: Range<u64>| {
            let doubtful = if battles.start == 0 { 251 } else { 249 };
            let wins = [100, 150, doubtful, 350, 400][value];
            let scale = (battles.end - battles.start) / 500;
            Ok(Outcomes::from_counts([scale * (500 - wins), 0, scale * wins]))
        };
        let goal = ScoreTarget { target: 0.5, tolerance: 0.1 };
        let found =
            Search { goal, values: 5, battles: 500, play: &play, expect: &|_| () }.run(5).unwrap();
        assert_eq!(found.crossings, [2]);
        assert_eq!(found.confirmed.into_keys().collect::<Vec<_>>(), [1, 2, 3]);
    }

    #[test]
    fn without_a_crossing_the_closest_value_is_confirmed() {
        let (found, _) = search(41, |x| 0.6 + (x - 17.0).abs() / 100.0);
        assert!(found.crossings.is_empty() && found.stretches.is_empty());
        assert_eq!(found.confirmed.into_keys().collect::<Vec<_>>(), [17]);
    }
}
