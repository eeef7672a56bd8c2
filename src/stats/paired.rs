//! Differences between two versions of the same trials, with the interval taken on the
//! differences: what the two have in common adds no noise.

use std::ops::Add;

use serde::Serialize;

use super::interval::student;
use super::{Confidence, Interval, Outcome, Outcomes, bounded_mean};

/// How often each [`Outcome`] of the old version met each of the new: `[old][new]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Joint(pub [[u64; 3]; 3]);

impl Joint {
    pub fn old(&self) -> Outcomes {
        Outcomes::from_counts(self.0.map(|row| row.iter().sum()))
    }

    pub fn changed(&self) -> Outcomes {
        self.0.into_iter().map(Outcomes::from_counts).sum()
    }

    /// The new score less the old.
    pub fn score_change(&self, confidence: Confidence) -> Interval {
        let mut steps = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|step| (step, 0));
        for (old, row) in self.0.iter().enumerate() {
            for (new, count) in row.iter().enumerate() {
                steps[2 + new - old].1 += count;
            }
        }
        bounded_mean(&steps, confidence)
    }

    /// The new rate of one outcome less the old, from the trials that lost it and those that gained it.
    pub fn rate_change(&self, outcome: Outcome, confidence: Confidence) -> Interval {
        let both = self.0[outcome as usize][outcome as usize];
        let [lost, gained] = [self.old(), self.changed()].map(|side| side.count(outcome) - both);
        let same = self.old().battles() - lost - gained;
        bounded_mean(&[(-1.0, lost), (0.0, same), (1.0, gained)], confidence)
    }
}

impl Add for Joint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|old| {
            std::array::from_fn(|new| self.0[old][new] + other.0[old][new])
        }))
    }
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
    use statrs::distribution::{Discrete, Poisson};

    use super::*;

    #[test]
    fn changes_are_the_new_margins_less_the_old() {
        let joint = Joint([[30, 4, 6], [1, 10, 2], [3, 0, 44]]);
        assert_eq!((joint.old().counts(), joint.changed().counts()), ([40, 13, 47], [34, 14, 52]));
        assert_eq!(joint.score_change(Confidence::USUAL).estimate, 0.055);
        let rates = [Outcome::Loss, Outcome::Draw, Outcome::Win]
            .map(|outcome| joint.rate_change(outcome, Confidence::USUAL).estimate);
        assert_eq!(rates, [-0.06, 0.01, 0.05]);
    }

    #[test]
    fn agreement_narrows_the_interval_but_never_closes_it() {
        let margin = |same, flipped| {
            Joint([[same, 0, flipped], [0; 3], [flipped, 0, same]])
                .score_change(Confidence::USUAL)
                .margin()
        };
        assert!((margin(2500, 2500) - 1.96 * (0.5_f64 / 10_000.0).sqrt()).abs() < 1e-5);
        assert!((margin(4950, 50) / margin(2500, 2500) - 0.02_f64.sqrt()).abs() < 0.005);
        assert!((margin(5000, 0) - 3.84 / 10_000.0).abs() < 1e-6);
    }

    /// Summed over every count of flips, and not sampled. A 95% interval that is stretched to the
    /// larger quantile makes a false claim 17 times in 100 at five flips each way.
    #[test]
    fn a_hundred_null_changes_with_few_flips_give_a_false_claim_once_in_a_hundred_at_most() {
        let confidence = Confidence::among(100);
        let is_claimed = |lost: u64, gained: u64| {
            let joint = Joint([[50_000, 0, gained], [0; 3], [lost, 0, 50_000]]);
            !joint.score_change(confidence).contains(0.0)
        };
        let pairs = (0..64).flat_map(|lost| (0..64).map(move |gained| (lost, gained)));
        let claims = Vec::from_iter(pairs.filter(|&(lost, gained)| is_claimed(lost, gained)));
        assert!(claims.contains(&(0, 16)) && !claims.contains(&(0, 15)));
        for flips in [0.5, 2.0, 5.0, 10.0, 25.0] {
            let poisson = Poisson::new(flips).unwrap();
            let one: f64 =
                claims.iter().map(|&(lost, gained)| poisson.pmf(lost) * poisson.pmf(gained)).sum();
            let any = 1.0 - (1.0 - one).powi(100);
            assert!(any <= 0.01, "{any} at {flips} flips each way");
        }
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
