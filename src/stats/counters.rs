//! Who beats whom in a round robin: dominated entrants and counter cycles.

use std::collections::VecDeque;

use super::nash::nash_mix;
use super::{Confidence, Interval, MOSTLY_DRAWS, Outcomes, Z};

/// Every entrant's score against every other.
pub(crate) struct Crosstable {
    /// The diagonal holds one half, exactly.
    scores: Vec<Vec<Interval>>,
    outcomes: Vec<Vec<Outcomes>>,
    /// How many standard errors each score is from one half.
    surprises: Vec<Vec<f32>>,
    /// How many matchups are too close to call, stalemates apart.
    pub undecided: usize,
    beats: Vec<Vec<bool>>,
    /// A smaller edge than this is no win.
    tolerance: f64,
}

/// Rings of entrants in which each beats the next, and the last beats the first.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Cycles {
    /// The rings whose closest matchup is widest, first.
    pub clearest: Vec<Vec<usize>>,
    pub found: usize,
}

impl Crosstable {
    /// `matchups` holds every two entrants once, with the first one's results.
    pub fn new(
        count: usize,
        tolerance: f64,
        matchups: impl Iterator<Item = ([usize; 2], Outcomes)>,
    ) -> Self {
        let z = Confidence::among(count * (count - 1) / 2).z;
        let mut scores = vec![vec![Interval::around(0.5, 0.0); count]; count];
        let mut all_outcomes = vec![vec![Outcomes::default(); count]; count];
        let mut surprises = vec![vec![0.0; count]; count];
        let (mut beats, mut undecided) = (vec![vec![false; count]; count], 0);
        for ([one, other], outcomes) in matchups {
            // Between equals, each battle that is not drawn is the toss of a coin.
            let [losses, _, wins] = outcomes.counts().map(|count| count as f64);
            let surprise = (wins - losses).abs() / (wins + losses).max(1.0).sqrt();
            let (score, uneven) = (outcomes.score(), surprise > z);
            let is_even = score.low >= 0.5 - tolerance && score.high <= 0.5 + tolerance;
            undecided += usize::from(!uneven && !is_even && outcomes.draw_rate() < MOSTLY_DRAWS);
            (all_outcomes[one][other], all_outcomes[other][one]) = (outcomes, outcomes.reversed());
            for (i, j, score) in [(one, other, score), (other, one, score.mapped(-1.0, 1.0))] {
                (scores[i][j], surprises[i][j]) = (score, surprise as f32);
                beats[i][j] = uneven && score.estimate > 0.5 + tolerance;
            }
        }
        Self { scores, outcomes: all_outcomes, surprises, undecided, beats, tolerance }
    }

    pub fn score(&self, entrant: usize, opponent: usize) -> Interval {
        self.scores[entrant][opponent]
    }

    fn may_beat(&self, entrant: usize, opponent: usize) -> bool {
        self.score(entrant, opponent).high > 0.5 + self.tolerance
    }

    /// The Nash mix. What can't be told from even counts as even, so that noise doesn't hand one
    /// of two equal entrants the other's share. But many such edges can add up, so while somebody
    /// clearly beats the mix, less sure ones count too.
    pub fn nash_mix(&self) -> Vec<f64> {
        let count = self.scores.len();
        let mut mix = Vec::new();
        for z in [Confidence::among(count * (count - 1) / 2).z, Z, 0.0] {
            mix = nash_mix(&self.edges(z));
            if !self.is_beaten(&mix) {
                break;
            }
        }
        mix
    }

    /// Scores less one half, where they are over `z` standard errors from it.
    fn edges(&self, z: f64) -> Vec<Vec<f64>> {
        let edge = |(score, &surprise): (&Interval, &f32)| {
            if f64::from(surprise) > z { score.estimate - 0.5 } else { 0.0 }
        };
        let rows = self.scores.iter().zip(&self.surprises);
        rows.map(|(scores, surprises)| scores.iter().zip(surprises).map(edge).collect()).collect()
    }

    fn is_beaten(&self, mix: &[f64]) -> bool {
        let confidence = Confidence::among(mix.len());
        self.scores.iter().zip(&self.outcomes).any(|(scores, outcomes)| {
            let parts = scores.iter().zip(mix);
            let lead: f64 = parts.map(|(score, share)| share * (score.estimate - 0.5)).sum();
            let doubt = |(outcomes, share): (&Outcomes, &f64)| {
                let score = outcomes.score_at(confidence);
                (share * (score.estimate - score.low)).powi(2)
            };
            let picked = outcomes.iter().zip(mix).filter(|(_, share)| **share > 0.0);
            lead > self.tolerance && lead > picked.map(doubt).sum::<f64>().sqrt()
        })
    }

    /// Whether `better` beats `worse`, and surely falls short of it against nobody by more than
    /// the tolerance. Two shut-outs the same way count as equal.
    pub fn dominates(&self, better: usize, worse: usize) -> bool {
        let as_good = |(own, theirs): (&Interval, &Interval)| {
            own.estimate == 1.0
                || theirs.estimate == 0.0
                || theirs.less(*own).high <= self.tolerance
        };
        self.beats[better][worse]
            && self.scores[better].iter().zip(&self.scores[worse]).all(as_good)
    }

    /// Whether more battles could show that somebody is dominated.
    pub fn may_hide_dominance(&self) -> bool {
        let may_match =
            |(own, theirs): (&Interval, &Interval)| theirs.low - own.high <= self.tolerance;
        let may_dominate = |i: usize, j: usize| {
            self.may_beat(i, j) && self.scores[i].iter().zip(&self.scores[j]).all(may_match)
        };
        let all = 0..self.scores.len();
        all.clone().any(|i| all.clone().any(|j| may_dominate(i, j)))
    }

    /// Whether more battles could show a ring. One of its steps would lead to an earlier entrant.
    pub fn may_hide_cycles(&self) -> bool {
        let closes = |later: usize, earlier: usize| {
            let roundabout = |i, j| (i, j) != (earlier, later) && self.may_beat(i, j);
            self.may_beat(later, earlier) && self.path(earlier, later, roundabout).is_some()
        };
        (0..self.scores.len()).any(|later| (0..later).any(|earlier| closes(later, earlier)))
    }

    /// Every ring of three, and the shortest ring through each entrant that is in none of those.
    /// So if none is found there is no ring of any length.
    pub fn cycles(&self, keep: usize) -> Cycles {
        let (count, beats) = (self.scores.len(), |i: usize, j: usize| self.beats[i][j]);
        let (mut clearest, mut found) = (Vec::<(f64, Vec<usize>)>::new(), 0);
        let mut in_a_ring = vec![false; count];
        let mut note = |ring: &[usize], in_a_ring: &mut [bool]| {
            ring.iter().for_each(|&entrant| in_a_ring[entrant] = true);
            found += 1;
            let width = self.closest(ring);
            let place = clearest.partition_point(|(other, _)| *other >= width);
            if place < keep {
                clearest.insert(place, (width, ring.to_vec()));
                clearest.truncate(keep);
            }
        };
        for first in 0..count {
            let thirds: Vec<_> = (first + 1..count).filter(|&third| beats(third, first)).collect();
            for second in (first + 1..count).filter(|&second| beats(first, second)) {
                for &third in thirds.iter().filter(|&&third| beats(second, third)) {
                    note(&[first, second, third], &mut in_a_ring);
                }
            }
        }
        for entrant in 0..count {
            if !in_a_ring[entrant]
                && let Some(ring) = self.path(entrant, entrant, beats)
            {
                note(&ring, &mut in_a_ring);
            }
        }
        Cycles { clearest: clearest.into_iter().map(|(_, ring)| ring).collect(), found }
    }

    fn closest(&self, ring: &[usize]) -> f64 {
        let matchups = ring.iter().zip(ring.iter().cycle().skip(1));
        matchups.map(|(&winner, &loser)| self.score(winner, loser).estimate).fold(1.0, f64::min)
    }

    /// The shortest way from `start` to one who leads to `end`.
    fn path(
        &self,
        start: usize,
        end: usize,
        leads: impl Fn(usize, usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut reached_by = vec![None; self.scores.len()];
        let mut unreached = Vec::from_iter((0..self.scores.len()).filter(|&one| one != start));
        let mut queue = VecDeque::from([start]);
        while let Some(last) = queue.pop_front() {
            if leads(last, end) {
                let mut way: Vec<_> =
                    std::iter::successors(Some(last), |&e| reached_by[e]).collect();
                way.reverse();
                return Some(way);
            }
            for next in unreached.extract_if(.., |next| leads(last, *next)) {
                reached_by[next] = Some(last);
                queue.push_back(next);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Matchups that aren't listed are even.
    fn played(count: usize, battles: f64, scores: &[(usize, usize, f64)]) -> Crosstable {
        let listed = |i, j| scores.iter().find(|s| (s.0, s.1) == (i, j)).map(|s| s.2);
        let matchup = |[i, j]: [usize; 2]| {
            let score = listed(i, j).or(listed(j, i).map(|s| 1.0 - s)).unwrap_or(0.5);
            (
                [i, j],
                Outcomes::from_counts(
                    [1.0 - score, 0.0, score].map(|rate| (rate * battles).round() as u64),
                ),
            )
        };
        let pairs = (0..count).flat_map(|j| (0..j).map(move |i| [i, j]));
        Crosstable::new(count, 0.01, pairs.map(matchup))
    }

    fn table(count: usize, scores: &[(usize, usize, f64)]) -> Crosstable {
        played(count, 1e5, scores)
    }

    #[test]
    fn the_clearest_ring_comes_first_and_all_are_counted() {
        let rings = table(4, &[(0, 1, 0.9), (1, 2, 0.6), (2, 0, 0.9), (1, 3, 0.8), (3, 0, 0.7)]);
        assert_eq!(rings.cycles(5).clearest, [[0, 1, 3], [0, 1, 2]]);
        assert_eq!(rings.cycles(1), Cycles { clearest: vec![vec![0, 1, 3]], found: 2 });
    }

    #[test]
    fn a_ring_of_four_is_found_once_and_a_slight_edge_closes_no_ring() {
        let square = table(5, &[(1, 2, 0.7), (2, 3, 0.7), (3, 4, 0.7), (4, 1, 0.7), (0, 1, 0.7)]);
        assert_eq!(square.cycles(5).clearest, [[1, 2, 3, 4]]);
        assert_eq!(table(3, &[(0, 1, 0.7), (1, 2, 0.7), (2, 0, 0.508)]).cycles(5).found, 0);
    }

    #[test]
    fn one_better_matchup_saves_an_entrant_from_dominance() {
        let against = |score| table(3, &[(0, 1, 0.8), (0, 2, 0.6), (1, 2, score)]).dominates(0, 1);
        assert_eq!([0.4, 0.604, 0.62].map(against), [true, true, false]);
        assert!(!table(2, &[]).dominates(0, 1));
    }

    #[test]
    fn what_few_battles_cannot_show_is_neither_said_nor_denied() {
        let scores = [(0, 1, 0.9), (0, 2, 0.55), (1, 2, 0.52)];
        let [few, many] = [100.0, 1e5].map(|battles| played(3, battles, &scores));
        assert!(!few.dominates(0, 1) && few.may_hide_dominance() && many.dominates(0, 1));
        assert!(few.cycles(1).found == 0 && few.may_hide_cycles() && !many.may_hide_cycles());
        assert_eq!([few.undecided, many.undecided], [2, 0]);
        assert!(!table(3, &[]).may_hide_dominance() && !played(2, 10.0, &[]).may_hide_cycles());
    }

    #[test]
    fn an_edge_must_be_clearer_among_more_entrants() {
        let share = |count| played(count, 400.0, &[(0, 1, 0.575)]).nash_mix()[1] * count as f64;
        assert!(share(2) == 0.0 && (share(12) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn edges_that_are_each_unsure_still_add_up_in_the_mix() {
        let shut_outs = Vec::from_iter((1..15).map(|other| (0, other, 1.0)));
        let table = played(15, 8.0, &shut_outs);
        assert!(table.undecided == 105 && table.nash_mix()[0] > 0.999);
    }
}
