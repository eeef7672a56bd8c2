//! Places. The order of the float operations here is part of the rules: every engine repeats it.

/// How far past a range still counts as in range, and how close two distances are to be a tie.
pub const SLACK: f32 = 0.01;

/// A point (x, y, z).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location(pub [f32; 3]);

/// A move toward a goal that is out of range.
pub(crate) struct Walk {
    pub to: Location,
    pub step: f32,
    /// The distance left.
    pub gap: f32,
    pub arrived: bool,
}

impl Location {
    /// Straight toward `goal`, until it is in `range` or `pace` is spent.
    #[inline]
    pub(crate) fn walk(self, goal: Self, range: f32, pace: f32) -> Walk {
        let distance = self.distance_squared(goal).sqrt();
        let step = (distance - range).min(pace);
        let gap = distance - step;
        Walk { to: self.toward(goal, step / distance), step, gap, arrived: gap <= range + SLACK }
    }

    #[inline(always)]
    pub(crate) fn distance_squared(self, other: Self) -> f32 {
        let (x, y, z) = (self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]);
        x * x + y * y + z * z
    }

    #[inline(always)]
    pub(crate) fn is_in_range(self, other: Self, range: f32) -> bool {
        let reach = range + SLACK;
        self.distance_squared(other) <= reach * reach
    }

    /// The place `fraction` of the way to `goal`.
    #[inline]
    fn toward(self, goal: Self, fraction: f32) -> Self {
        Self(std::array::from_fn(|k| self.0[k] + (goal.0[k] - self.0[k]) * fraction))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn range_is_measured_in_three_dimensions_with_slack() {
        let (here, there) = (Location([1.0, 1.0, 1.0]), Location([3.0, 4.0, 7.0]));
        assert_eq!(here.distance_squared(there), 49.0);
        assert!(here.is_in_range(there, 6.995));
        assert!(!here.is_in_range(there, 6.985));
        assert_eq!(here.toward(there, 0.5), Location([2.0, 2.5, 4.0]));
    }
}
