//! Estimates that can give an interval at any confidence, so that many can be judged at once.

use std::cell::RefCell;
use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{Interval, Z};

/// The chance that any verdict of one kind is false. A tournament gives five kinds.
const RISK_OF_A_KIND: f64 = 0.01;
/// From here on Student's quantile is the normal one and its first correction.
const MANY_DEGREES: u64 = 1000;

/// How sure an interval is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Confidence {
    /// The chance left beyond each end.
    tail: f64,
    pub z: f64,
}

impl Confidence {
    /// 95%, for one estimate on its own.
    pub const USUAL: Self = Self { tail: 0.025, z: Z };

    /// For verdicts: 99% sure of all these intervals at once, by Bonferroni's bound.
    pub fn among(claims: usize) -> Self {
        let tail = RISK_OF_A_KIND / 2.0 / claims.max(1) as f64;
        Self { tail, z: -Normal::standard().inverse_cdf(tail) }
    }

    /// The 95% interval of a mean of `count` values, at this confidence. Student's keeps one
    /// standard error at any, so only its quantile changes.
    pub fn of_mean(self, mean: Interval, count: u64) -> Interval {
        if self == Self::USUAL || count < 2 {
            return mean;
        }
        mean.widened(self.student(count - 1) / Self::USUAL.student(count - 1))
    }

    fn student(self, freedom: u64) -> f64 {
        thread_local! {
            /// Each takes a search, and a million estimates may need the same few.
            static KNOWN: RefCell<HashMap<[u64; 2], f64>> = RefCell::default();
        }
        let find = || {
            let student = StudentsT::new(0.0, 1.0, freedom as f64);
            student.map_or(f64::INFINITY, |student| -student.inverse_cdf(self.tail))
        };
        match freedom {
            0 => f64::INFINITY,
            MANY_DEGREES.. => self.z * (1.0 + (self.z * self.z + 1.0) / 4.0 / freedom as f64),
            _ => KNOWN.with_borrow_mut(|known| {
                *known.entry([self.tail.to_bits(), freedom]).or_insert_with(find)
            }),
        }
    }
}

/// A mean over matchups, with its two sources of doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// The variance from the dice.
    pub luck: f64,
    /// The variance from having played a sample of the matchups, and its degrees of freedom.
    pub sampling: f64,
    pub freedom: u64,
    /// How far one result could move the value. It keeps a width when all results are alike.
    pub step: f64,
    /// The least and the most that the quantity can be.
    pub bounds: [f64; 2],
}

impl Estimate {
    /// The 95% interval.
    pub fn interval(&self) -> Interval {
        self.at(Confidence::USUAL)
    }

    pub fn at(&self, confidence: Confidence) -> Interval {
        let z = confidence.z;
        let mut square = z * z * (self.luck + (z * self.step).powi(2));
        if self.sampling > 0.0 {
            square += confidence.student(self.freedom).powi(2) * self.sampling;
        }
        Interval::around(self.value, square.sqrt()).within(self.bounds[0], self.bounds[1])
    }

    pub fn variance(&self) -> f64 {
        self.luck + self.sampling
    }
}

/// The count, mean and spread of some numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub count: u64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// The variance of the mean, had the numbers been drawn at random. One number shows none.
    pub fn variance_of_mean(&self) -> f64 {
        let n = self.count as f64;
        (self.squares - self.sum * self.sum / n).max(0.0) / (n - 1.0).max(1.0) / n
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::wilson;

    #[test]
    fn quantiles_match_the_tables() {
        assert!((Confidence::among(1).z - 2.5758).abs() < 1e-4);
        assert!((Confidence::among(100).z - 3.8906).abs() < 1e-4);
        let students = [1, 7, 999, 1000].map(|freedom| Confidence::USUAL.student(freedom));
        for (found, tabled) in students.into_iter().zip([12.7062, 2.3646, 1.9623, 1.9623]) {
            assert!((found - tabled).abs() < 1e-4, "{students:?}");
        }
        assert!((Confidence::among(10).student(10) - 4.5869).abs() < 1e-4);
        let mean = Confidence::among(10).of_mean(Interval::around(0.0, 2.2281), 11);
        assert!((mean.high - 4.5869).abs() < 1e-3);
    }

    #[test]
    fn a_shut_out_keeps_about_wilsons_width() {
        let none = Estimate { step: 1e-3, bounds: [0.0, 1.0], ..Estimate::default() }.interval();
        assert!(none.low == 0.0 && (none.high - wilson(0, 1000).high).abs() < 2e-5, "{none:?}");
    }

    #[test]
    fn moments_give_the_squared_standard_error() {
        let moments: Moments = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter().collect();
        assert_eq!((moments.mean(), moments.variance_of_mean()), (5.0, 4.0 / 7.0));
    }
}
