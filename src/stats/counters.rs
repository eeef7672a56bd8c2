//! Who beats whom in a round robin: dominated entrants and counter cycles.

use std::collections::VecDeque;

use super::Interval;

/// Every entrant's score against every other.
pub(crate) struct Crosstable {
    /// The diagonal holds one half, exactly.
    scores: Vec<Vec<Interval>>,
    /// A smaller edge than this is no win.
    tolerance: f64,
}

/// Rings of entrants in which each beats the next, and the last beats the first.
#[derive(Debug, PartialEq)]
pub(crate) struct Cycles {
    /// The rings whose closest matchup is widest, first.
    pub clearest: Vec<Vec<usize>>,
    pub found: usize,
}

impl Crosstable {
    /// `score(i, j)` is asked for once for each `i != j`.
    pub fn new(count: usize, tolerance: f64, score: impl Fn(usize, usize) -> Interval) -> Self {
        let cell = |i, j| if i == j { Interval::around(0.5, 0.0) } else { score(i, j) };
        let scores = (0..count).map(|i| (0..count).map(|j| cell(i, j)).collect()).collect();
        Self { scores, tolerance }
    }

    pub fn score(&self, entrant: usize, opponent: usize) -> Interval {
        self.scores[entrant][opponent]
    }

    pub fn beats(&self, entrant: usize, opponent: usize) -> bool {
        let score = self.score(entrant, opponent);
        score.low > 0.5 && score.estimate > 0.5 + self.tolerance
    }

    /// Scores less one half. What can't be told from even counts as even, so that noise doesn't
    /// hand one of two equal entrants the other's share of the Nash mix.
    pub fn edges(&self) -> Vec<Vec<f64>> {
        let edge = |score: &Interval| if score.contains(0.5) { 0.0 } else { score.estimate - 0.5 };
        self.scores.iter().map(|row| row.iter().map(edge).collect()).collect()
    }

    /// Whether `better` beats `worse` and does as well against everyone else. It may fall short
    /// by no more than both the noise and the tolerance.
    pub fn dominates(&self, better: usize, worse: usize) -> bool {
        let as_good = |(one, other): (&Interval, &Interval)| {
            other.estimate - one.estimate <= self.tolerance.min(one.margin() + other.margin())
        };
        self.beats(better, worse)
            && self.scores[better].iter().zip(&self.scores[worse]).all(as_good)
    }

    /// Every ring of three, and the shortest ring through each entrant that is in none of those.
    /// So if none is found there is no ring of any length.
    pub fn cycles(&self, keep: usize) -> Cycles {
        let count = self.scores.len();
        let mut cycles = Cycles { clearest: Vec::new(), found: 0 };
        let mut in_a_ring = vec![false; count];
        let mut note = |ring: &[usize], in_a_ring: &mut [bool]| {
            ring.iter().for_each(|&entrant| in_a_ring[entrant] = true);
            cycles.found += 1;
            let width = self.closest(ring);
            let place = cycles.clearest.partition_point(|other| self.closest(other) >= width);
            if place < keep {
                cycles.clearest.insert(place, ring.to_vec());
                cycles.clearest.truncate(keep);
            }
        };
        for first in 0..count {
            for second in (first + 1..count).filter(|&second| self.beats(first, second)) {
                let closes = |&third: &usize| self.beats(second, third) && self.beats(third, first);
                for third in (first + 1..count).filter(closes) {
                    note(&[first, second, third], &mut in_a_ring);
                }
            }
        }
        for entrant in 0..count {
            if !in_a_ring[entrant]
                && let Some(ring) = self.shortest_ring(entrant)
            {
                note(&ring, &mut in_a_ring);
            }
        }
        cycles
    }

    fn closest(&self, ring: &[usize]) -> f64 {
        let matchups = ring.iter().zip(ring.iter().cycle().skip(1));
        matchups.map(|(&winner, &loser)| self.score(winner, loser).estimate).fold(1.0, f64::min)
    }

    fn shortest_ring(&self, start: usize) -> Option<Vec<usize>> {
        let mut beaten_by = vec![None; self.scores.len()];
        let mut queue = VecDeque::from([start]);
        while let Some(winner) = queue.pop_front() {
            if self.beats(winner, start) {
                let mut ring: Vec<_> =
                    std::iter::successors(Some(winner), |&e| beaten_by[e]).collect();
                ring.reverse();
                return Some(ring);
            }
            for (loser, by) in beaten_by.iter_mut().enumerate() {
                if by.is_none() && self.beats(winner, loser) {
                    *by = Some(winner);
                    queue.push_back(loser);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Matchups that aren't listed are even.
    fn table(count: usize, scores: &[(usize, usize, f64)]) -> Crosstable {
        let listed = |i, j| scores.iter().find(|s| (s.0, s.1) == (i, j)).map(|s| s.2);
        Crosstable::new(count, 0.01, |i, j| {
            Interval::around(listed(i, j).or(listed(j, i).map(|s| 1.0 - s)).unwrap_or(0.5), 0.003)
        })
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
    fn noise_is_no_edge() {
        let edges = table(3, &[(0, 1, 0.502), (0, 2, 0.75)]).edges();
        assert_eq!((edges[0][1], edges[0][2], edges[2][0]), (0.0, 0.25, -0.25));
    }
}
