//! The values that a search may give a setting, and what a change costs.

/// A value for each parameter, counted in allowed values above or below its old one.
pub type Point = Vec<i32>;

/// A change is a share of the old value, or of this many steps if that is more.
const FEWEST_STEPS: f64 = 10.0;
/// Forgives float error in counting steps.
const SLACK: f64 = 1e-6;
/// Keeps sums of two positions within 32 bits.
const MOST_STEPS: f64 = 1e9;

/// A number that may keep its old value, or take any of an evenly spaced run of them. The old
/// one need not be among those.
#[derive(Clone, Debug)]
pub struct Parameter {
    old: f64,
    step: f64,
    /// The allowed values nearest to the old one, below and above it.
    nearest: [f64; 2],
    /// The lowest and highest position.
    ends: [i32; 2],
}

impl Parameter {
    /// Allows `start` and whatever is a whole number of steps from it, within `low..=high`.
    pub fn new(old: f64, [low, high]: [f64; 2], start: f64, step: f64) -> Self {
        let steps = |value: f64| (value - start) / step;
        let (first, last) = ((steps(low) - SLACK).ceil(), (steps(high) + SLACK).floor());
        let below = ((steps(old) - SLACK).ceil() - 1.0).min(last);
        let above = ((steps(old) + SLACK).floor() + 1.0).max(first);
        let count = |span: f64| (span + 1.0).clamp(0.0, MOST_STEPS) as i32;
        let nearest = [below, above].map(|steps| start + steps * step);
        Self { old, step, nearest, ends: [-count(below - first), count(last - above)] }
    }

    pub fn ends(&self) -> [i32; 2] {
        self.ends
    }

    pub fn held(&self, position: i32) -> i32 {
        position.clamp(self.ends[0], self.ends[1])
    }

    pub fn value(&self, position: i32) -> f64 {
        if position == 0 {
            return self.old;
        }
        let further = f64::from(position - position.signum()) * self.step;
        // Decimal steps land exactly.
        ((self.nearest[usize::from(position > 0)] + further) * 1e9).round() / 1e9 + 0.0
    }

    /// What this position adds to a patch's size.
    pub fn cost(&self, position: i32) -> f64 {
        (self.value(position) - self.old).abs() / self.scale()
    }

    /// How many steps cost about this much; one at least.
    pub fn steps_for(&self, cost: f64) -> i32 {
        (cost * self.scale() / self.step).round().clamp(1.0, MOST_STEPS) as i32
    }

    fn scale(&self) -> f64 {
        self.old.abs().max(FEWEST_STEPS * self.step)
    }
}

pub fn size(parameters: &[Parameter], point: &[i32]) -> f64 {
    parameters.iter().zip(point).map(|(parameter, &position)| parameter.cost(position)).sum()
}

pub fn entries(point: &[i32]) -> usize {
    point.iter().filter(|&&position| position != 0).count()
}

/// What the search makes small: the size, and 4% more for twice the entries.
pub fn burden(size: f64, entries: usize) -> f64 {
    size * (entries as f64).powf(0.06)
}

/// `point` with one parameter elsewhere.
pub fn moved(point: &[i32], parameter: usize, position: i32) -> Point {
    let mut point = point.to_vec();
    point[parameter] = position;
    point
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(parameter: &Parameter) -> Vec<f64> {
        (parameter.ends[0]..=parameter.ends[1]).map(|position| parameter.value(position)).collect()
    }

    #[test]
    fn the_old_value_stays_allowed_wherever_it_lies() {
        let stepped = |old| values(&Parameter::new(old, [10.0, 22.0], 10.0, 5.0));
        assert_eq!(stepped(15.0), [10.0, 15.0, 20.0]);
        assert_eq!(stepped(12.0), [10.0, 12.0, 15.0, 20.0]);
        assert_eq!(stepped(-3.0), [-3.0, 10.0, 15.0, 20.0]);
        assert_eq!(stepped(99.0), [10.0, 15.0, 20.0, 99.0]);
        assert_eq!(values(&Parameter::new(0.3, [0.0, 0.4], 0.3, 0.1)), [0.0, 0.1, 0.2, 0.3, 0.4]);
    }

    #[test]
    fn a_change_is_a_share_of_the_old_value_or_of_ten_steps() {
        let cost =
            |old, step, position| Parameter::new(old, [-99.0, 99.0], old, step).cost(position);
        assert_eq!([cost(50.0, 1.0, 5), cost(-50.0, 1.0, -5)], [0.1, 0.1]);
        assert_eq!([cost(0.0, 1.0, 2), cost(4.0, 1.0, -2), cost(20.0, 5.0, 2)], [0.2; 3]);
    }
}
