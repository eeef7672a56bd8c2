//! How often each whole number came up, and histograms of that.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::report::plot::{Axis, Span, TickStyle};
use crate::stats::{Interval, mean_interval, nearest_rank};

#[derive(Clone, Debug, Default)]
pub struct Counts(BTreeMap<u64, u64>);

impl Counts {
    pub fn add(&mut self, value: u64, times: u64) {
        if times > 0 {
            let count = self.0.entry(value).or_default();
            *count = count.saturating_add(times);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(value, times)| self.add(*value, *times));
    }

    pub fn total(&self) -> f64 {
        self.within(0..=u64::MAX)
    }

    pub fn within(&self, values: RangeInclusive<u64>) -> f64 {
        self.0.range(values).fold(0.0, |total, (_, times)| total + *times as f64)
    }

    pub fn sum(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, (value, times)| sum + *value as f64 * *times as f64)
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.sum() / self.total())
    }

    pub fn mean_interval(&self) -> Interval {
        let moment = |power| {
            let terms = self
                .0
                .iter()
                .map(|(&value, &times)| u128::from(value).pow(power).saturating_mul(times.into()));
            terms.fold(0, u128::saturating_add)
        };
        mean_interval(self.total() as u64, moment(1), moment(2))
    }

    /// Those of the values that are at most `most`.
    pub fn up_to(&self, most: u64) -> Self {
        Self(self.0.range(..=most).map(|(value, times)| (*value, *times)).collect())
    }

    /// 0 is the least value and 100 the greatest. All are 0 when nothing was counted.
    pub fn percentiles<const N: usize>(&self, percents: [u32; N]) -> [u64; N] {
        let pairs: Vec<_> = self.0.iter().map(|(value, times)| (*value, *times)).collect();
        percents.map(|percent| nearest_rank(&pairs, percent).unwrap_or(0))
    }

    /// The greatest value, leaving out a tail that holds no more than `share` of the count.
    pub fn greatest_but_for(&self, share: f64) -> u64 {
        let mut spare = self.total() * share;
        let is_needed = |(_, times): &(&u64, &u64)| {
            spare -= **times as f64;
            spare < 0.0
        };
        self.0.iter().rev().find(is_needed).map_or(0, |(value, _)| *value)
    }
}

/// The bars of a histogram: each covers the same round number of whole values.
pub struct Bins {
    first: u64,
    last: u64,
    width: u64,
}

impl Bins {
    /// At most `most` bars of at least `finest` values each, from zero unless that would leave
    /// them bunched at one end.
    pub fn over(least: u64, greatest: u64, most: u64, finest: u64) -> Self {
        let least = if least <= greatest / 2 { 0 } else { least.saturating_sub(2 * finest) };
        let greatest = greatest.max(least + 4 * finest);
        let widths = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_u64.pow(power)));
        let width = widths
            .into_iter()
            .find(|width| *width >= finest && (greatest - least) / width < most)
            .unwrap_or(u64::MAX / 2);
        Self { first: least / width, last: greatest / width, width }
    }

    /// Each bar's values, and its place on the axis.
    pub fn each(&self) -> impl Iterator<Item = (RangeInclusive<u64>, Span)> {
        (self.first..=self.last).map(|bin| {
            let (least, greatest) = (bin * self.width, bin * self.width + (self.width - 1));
            (least..=greatest, (least as f64 - 0.5, greatest as f64 + 0.5))
        })
    }

    pub fn axis(&self, title: &str) -> Axis {
        let title = match self.width {
            1 => title.to_owned(),
            width => format!("{title}, {} to a bar", crate::words::grouped(width)),
        };
        Axis::over(&title, TickStyle::Whole, self.each().flat_map(|(_, (from, to))| [from, to]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_give_means_percentiles_and_tails() {
        let mut counts = Counts::default();
        assert_eq!(counts.mean(), None);
        [(2, 6), (4, 3), (9, 0), (16, 1)]
            .into_iter()
            .for_each(|(value, times)| counts.add(value, times));
        assert_eq!((counts.mean(), counts.percentiles([0, 50, 100])), (Some(4.0), [2, 2, 16]));
        assert_eq!([0.0, 0.1, 0.39].map(|share| counts.greatest_but_for(share)), [16, 4, 4]);
    }

    #[test]
    fn bars_are_whole_and_cover_every_value_once() {
        let bars = |least, greatest| {
            Bins::over(least, greatest, 6, 1).each().map(|bar| bar.0).collect::<Vec<_>>()
        };
        assert_eq!(bars(1, 3), [0..=0, 1..=1, 2..=2, 3..=3, 4..=4]);
        assert_eq!(bars(3, 14), [0..=4, 5..=9, 10..=14]);
        assert_eq!(bars(1000, 1000), [998, 999, 1000, 1001, 1002].map(|value| value..=value));
    }
}
