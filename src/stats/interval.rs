//! An estimate with its 95% interval, and the interval of a plain mean.

/// The normal quantile that leaves 2.5% in each tail.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// An estimate and the ends of its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(estimate: f64, margin: f64) -> Self {
        Self { estimate, low: estimate - margin, high: estimate + margin }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The farther end's distance from the estimate.
    pub fn margin(self) -> f64 {
        (self.estimate - self.low).max(self.high - self.estimate)
    }

    /// With the margin multiplied, on both sides.
    pub fn widened(self, factor: f64) -> Self {
        Self::around(self.estimate, factor * self.margin())
    }

    /// The interval of this quantity less an independent one, by Newcombe's method.
    pub fn less(self, other: Self) -> Self {
        let estimate = self.estimate - other.estimate;
        Self {
            estimate,
            low: estimate - (self.estimate - self.low).hypot(other.high - other.estimate),
            high: estimate + (self.high - self.estimate).hypot(other.estimate - other.low),
        }
    }

    /// The ends held to what the quantity can be.
    pub fn within(self, least: f64, most: f64) -> Self {
        Self { low: self.low.max(least), high: self.high.min(most), ..self }
    }

    /// The interval of `offset + factor * quantity`. Adding the offset also turns -0 into 0.
    pub fn mapped(self, factor: f64, offset: f64) -> Self {
        let [estimate, one, other] =
            [self.estimate, self.low, self.high].map(|value| offset + factor * value);
        Self { estimate, low: one.min(other), high: one.max(other) }
    }
}

/// Student's interval for a mean. It is unbounded for one observation: see [`Interval::within`].
pub(crate) fn mean_interval(count: u64, sum: u128, sum_of_squares: u128) -> Interval {
    let n = count as f64;
    if count < 2 {
        return Interval::around(sum as f64, f64::INFINITY);
    }
    let spread = spread(count, sum, sum_of_squares);
    Interval::around(sum as f64 / n, student(count - 1) * (spread / (n - 1.0)).sqrt() / n)
}

/// The variance of some whole numbers, times the square of their count.
pub(crate) fn spread(count: u64, sum: u128, sum_of_squares: u128) -> f64 {
    // In whole numbers where they fit, since the two terms nearly cancel.
    match (sum_of_squares.checked_mul(count.into()), sum.checked_mul(sum)) {
        (Some(squares), Some(square)) => squares.saturating_sub(square) as f64,
        _ => (sum_of_squares as f64 * count as f64 - sum as f64 * sum as f64).max(0.0),
    }
}

/// The 97.5% quantile of Student's t: tabled at first, then by its series in 1 / `freedom`.
pub(crate) fn student(freedom: u64) -> f64 {
    const FIRST: [f64; 6] = [f64::INFINITY, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706];
    if freedom < FIRST.len() as u64 {
        return FIRST[freedom as usize];
    }
    let (square, inverse) = (Z * Z, 1.0 / freedom as f64);
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    Z * (1.0 + inverse * (first + inverse * (second + inverse * third)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_has_students_interval() {
        // 2, 4, 4, 4, 5, 5, 7, 9: the standard error is sqrt(4 / 7), and t(7) is 2.3646.
        let mean = mean_interval(8, 40, 232);
        assert_eq!(mean.estimate, 5.0);
        assert!((mean.margin() - 2.3646 * (4.0_f64 / 7.0).sqrt()).abs() < 1e-3);
        assert!((student(30) - 2.0423).abs() < 1e-4);
    }

    #[test]
    fn a_trillion_equal_values_have_no_spread() {
        let (count, value) = (1_000_000_000_000, 99_999_u128);
        let mean = mean_interval(count as u64, count * value, count * value * value);
        assert_eq!(mean.low, mean.high);
    }

    #[test]
    fn one_observation_rules_nothing_out() {
        let mean = mean_interval(1, 7, 49).within(1.0, 1000.0);
        assert_eq!(mean, Interval { estimate: 7.0, low: 1.0, high: 1000.0 });
    }

    #[test]
    fn a_negative_factor_swaps_the_ends() {
        let flipped = Interval { estimate: 0.25, low: 0.125, high: 0.5 }.mapped(-1.0, 1.0);
        assert_eq!(flipped, Interval { estimate: 0.75, low: 0.5, high: 0.875 });
    }
}
