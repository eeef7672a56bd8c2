//! Differences between two versions of the same trials, with the interval taken on the
//! differences: what the two have in common adds no noise.

use std::iter::Sum;
use std::ops::Add;

use serde::Serialize;

use super::interval::student;
use super::{Interval, bounded_mean, score_interval};

/// One side's losses, draws and wins: counts by half-points scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing(pub [u64; 3]);

impl Standing {
    pub const LOSS: usize = 0;
    pub const DRAW: usize = 1;
    pub const WIN: usize = 2;

    pub fn trials(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn score(self) -> Interval {
        score_interval(self.0[Self::WIN], self.0[Self::DRAW], self.0[Self::LOSS])
    }

    pub fn rate(self, result: usize) -> f64 {
        self.0[result] as f64 / self.trials() as f64
    }

    pub fn draw_rate(self) -> f64 {
        self.rate(Self::DRAW)
    }

    /// As the other side sees it.
    pub fn reversed(self) -> Self {
        let [losses, draws, wins] = self.0;
        Self([wins, draws, losses])
    }
}

impl Add for Standing {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|result| self.0[result] + other.0[result]))
    }
}

impl Sum for Standing {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// How often each result of the old version met each result of the new: `[old][new]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Joint(pub [[u64; 3]; 3]);

impl Joint {
    pub fn old(&self) -> Standing {
        Standing(self.0.map(|row| row.iter().sum()))
    }

    pub fn changed(&self) -> Standing {
        self.0.into_iter().map(Standing).sum()
    }

    /// The new score less the old.
    pub fn score_change(&self) -> Interval {
        let mut steps = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|step| (step, 0));
        for (old, row) in self.0.iter().enumerate() {
            for (new, count) in row.iter().enumerate() {
                steps[2 + new - old].1 += count;
            }
        }
        bounded_mean(&steps)
    }

    /// The new rate of one result less the old.
    pub fn rate_change(&self, result: usize) -> Interval {
        let (old, both) = (self.old(), self.0[result][result]);
        flips_interval(old.0[result] - both, self.changed().0[result] - both, old.trials())
    }
}

impl Add for Joint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|old| (Standing(self.0[old]) + Standing(other.0[old])).0))
    }
}

/// The change in a rate, from the trials that lost the event and those that gained it.
fn flips_interval(lost: u64, gained: u64, trials: u64) -> Interval {
    bounded_mean(&[(-1.0, lost), (0.0, trials - lost - gained), (1.0, gained)])
}

/// The totals of a whole number in the old and new versions of each trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shifts {
    count: u64,
    sums: [u128; 2],
    squared_shifts: u128,
}

impl Shifts {
    pub fn record(&mut self, old: u32, new: u32) {
        let squared_shifts = u64::from(old.abs_diff(new)).pow(2).into();
        *self = *self + Self { count: 1, sums: [old.into(), new.into()], squared_shifts };
    }

    pub fn means(&self) -> [f64; 2] {
        self.sums.map(|sum| sum as f64 / self.count as f64)
    }

    /// Student's interval for the new mean less the old; unbounded for one trial.
    pub fn change(&self) -> Interval {
        let (n, sum) = (self.count as f64, (self.sums[1] as i128 - self.sums[0] as i128) as f64);
        if self.count < 2 {
            return Interval::around(sum, f64::INFINITY);
        }
        let variance = (self.squared_shifts as f64 - sum * sum / n).max(0.0) / (n - 1.0);
        Interval::around(sum / n, student(self.count - 1) * (variance / n).sqrt())
    }
}

impl Add for Shifts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sums: [0, 1].map(|version| self.sums[version] + other.sums[version]),
            squared_shifts: self.squared_shifts + other.squared_shifts,
        }
    }
}

/// Where a whole interval lies, against the smallest change that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Higher,
    Lower,
    Same,
    /// The interval holds an edge of the tolerance.
    Unsure,
}

impl Judgement {
    pub fn of(change: Interval, tolerance: f64) -> Self {
        match (change.low, change.high) {
            (low, _) if low > tolerance => Self::Higher,
            (_, high) if high < -tolerance => Self::Lower,
            (low, high) if low >= -tolerance && high <= tolerance => Self::Same,
            _ => Self::Unsure,
        }
    }

    pub fn key(self) -> &'static str {
        ["higher", "lower", "same", "unsure"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_the_new_margins_less_the_old() {
        let joint = Joint([[30, 4, 6], [1, 10, 2], [3, 0, 44]]);
        assert_eq!((joint.old().0, joint.changed().0), ([40, 13, 47], [34, 14, 52]));
        assert_eq!(joint.score_change().estimate, 0.055);
        let rates = [0, 1, 2].map(|result| joint.rate_change(result).estimate);
        assert_eq!(rates, [-0.06, 0.01, 0.05]);
    }

    #[test]
    fn agreement_narrows_the_interval_but_never_closes_it() {
        let margin = |same, flipped| {
            Joint([[same, 0, flipped], [0; 3], [flipped, 0, same]]).score_change().margin()
        };
        assert!((margin(2500, 2500) - 1.96 * (0.5_f64 / 10_000.0).sqrt()).abs() < 1e-5);
        assert!((margin(4950, 50) / margin(2500, 2500) - 0.02_f64.sqrt()).abs() < 0.005);
        assert!((margin(5000, 0) - 3.84 / 10_000.0).abs() < 1e-6);
    }

    #[test]
    fn shifts_ignore_the_spread_that_both_versions_share() {
        let mut shifts = Shifts::default();
        for (old, new) in [(10, 9), (500, 498), (90, 87)] {
            shifts.record(old, new);
        }
        assert_eq!((shifts.means(), shifts.change().estimate), ([200.0, 198.0], -2.0));
        assert!((shifts.change().margin() - 4.3027 / 3_f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn only_a_whole_interval_decides() {
        let judged = [0.02, -0.02, 0.004, 0.009, -0.011]
            .map(|change| Judgement::of(Interval::around(change, 0.002), 0.01).key());
        assert_eq!(judged, ["higher", "lower", "same", "unsure", "unsure"]);
    }
}
