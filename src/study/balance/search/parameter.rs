//! The values that a search may give a setting, and what a change costs.

/// A value for each parameter, counted in allowed values above or below its old one.
pub type Point = Vec<i32>;

/// A change is a share of the old value, or of this many steps if that is more.
const FEWEST_STEPS: f64 = 10.0;
/// Forgives float error in counting steps.
const SLACK: f64 = 1e-6;
/// Keeps sums of two positions within 32 bits.
const MOST_STEPS: f64 = 1e9;
/// A modest change is at most this share of the old value.
const MODEST: f64 = 0.5;
/// What goes beyond that costs this many times as much, so that no one number bears a whole patch.
const STEEPER: f64 = 4.0;
/// Leaving the tens, and again the fives, costs as much as a change by five, and this on top. So the
/// next round value is the better one wherever it will do.
const UNTIDY: f64 = 0.03;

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
    /// Those of a modest change.
    modest_ends: [i32; 2],
    /// What its values had better be multiples of, the largest first.
    pub grains: &'static [f64],
    /// The hero whose number it is, as [`Constraint`](super::Constraint)s count them.
    pub hero: Option<usize>,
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
        let ends = [-count(below - first), count(last - above)];
        Self { old, step, nearest, ends, modest_ends: ends, grains: &[], hero: None }
    }

    /// One that should move by more than half only if nothing else will do.
    pub fn reluctant(self) -> Self {
        let reach = MODEST * self.old.abs() + SLACK * self.step;
        let steps = |nearest: f64| ((reach - (nearest - self.old).abs()) / self.step + 1.0) as i32;
        let [down, up] = self.nearest.map(|nearest| steps(nearest).max(0));
        Self { modest_ends: [self.held(-down), self.held(up)], ..self }
    }

    /// The same, with its modest changes only.
    pub fn held_back(&self) -> Self {
        Self { ends: self.modest_ends, ..*self }
    }

    pub fn is_modest(&self, position: i32) -> bool {
        (self.modest_ends[0]..=self.modest_ends[1]).contains(&position)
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
        let value = self.value(position);
        let excess = match self.is_modest(position) {
            true => 0.0,
            false => value - self.value(self.modest_ends[usize::from(position > 0)]),
        };
        ((value - self.old).abs() + (STEEPER - 1.0) * excess.abs()) / self.scale()
    }

    /// What it adds to a patch's burden that the value here is not as round as the old one.
    pub fn untidiness(&self, position: i32) -> f64 {
        let left = self.grains.iter().filter(|&grain| self.value(position) % grain != 0.0);
        left.count() as f64 * (5.0 / self.scale() + UNTIDY)
    }

    /// How many steps make each grain.
    pub fn strides(&self) -> impl Iterator<Item = i32> {
        self.grains.iter().map(|grain| (grain / self.step).round() as i32)
    }

    /// For each grain, the positions of its multiples below and above this one, within the ends.
    pub fn round_around(&self, position: i32) -> impl Iterator<Item = [i32; 2]> {
        self.grains.iter().map(move |grain| {
            let count = self.value(position) / grain;
            [count.floor(), count.ceil()].map(|count| self.position_of(count * grain))
        })
    }

    /// The nearest position that is as round as any.
    pub fn tidied(&self, position: i32) -> i32 {
        let around = self.round_around(position).next().into_iter().flatten();
        let tidy = around.filter(|&it| self.untidiness(it) == 0.0);
        tidy.min_by_key(|it| it.abs_diff(position)).unwrap_or(position)
    }

    fn position_of(&self, value: f64) -> i32 {
        let sign = i32::from(value > self.old) - i32::from(value < self.old);
        let further = (value - self.nearest[usize::from(sign > 0)]) / self.step * f64::from(sign);
        self.held(sign * (1 + further.round().clamp(0.0, MOST_STEPS) as i32))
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

pub fn untidiness(parameters: &[Parameter], point: &[i32]) -> f64 {
    parameters.iter().zip(point).map(|(parameter, &position)| parameter.untidiness(position)).sum()
}

pub fn entries(point: &[i32]) -> usize {
    point.iter().filter(|&&position| position != 0).count()
}

/// The size, and 4% more for twice the entries.
pub fn bulk(size: f64, entries: usize) -> f64 {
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
    fn a_modest_change_is_by_half_at_most_and_more_is_dear() {
        let reluctant = |old, step| Parameter::new(old, [-99.0, 100.0], 0.0, step).reluctant();
        let ends = |old, step| {
            let held = reluctant(old, step).held_back();
            held.ends.map(|end| held.value(end))
        };
        assert_eq!([ends(90.0, 1.0), ends(-7.0, 1.0)], [[45.0, 100.0], [-10.0, -4.0]]);
        assert_eq!(
            [ends(1.0, 1.0), ends(0.0, 1.0), ends(0.6, 0.1)],
            [[1.0; 2], [0.0; 2], [0.3, 0.9]]
        );
        assert_eq!([10, 15].map(|at| reluctant(20.0, 1.0).cost(at)), [0.5, 1.5]);
    }

    #[test]
    fn tens_are_tidier_than_fives_and_fives_than_the_rest() {
        let hp = Parameter { grains: &[10.0, 5.0], ..Parameter::new(90.0, [0.0, 104.0], 0.0, 1.0) };
        let [ten, five, other] = [-10, -5, -3].map(|at| hp.untidiness(at));
        assert!(ten == 0.0 && five > hp.cost(5) && other > hp.cost(10));
        assert_eq!(Vec::from_iter(hp.round_around(-13)), [[-20, -10], [-15, -10]]);
        assert_eq!([-16, -3, 14].map(|at| hp.tidied(at)), [-20, 0, 10]);
    }

    #[test]
    fn a_change_is_a_share_of_the_old_value_or_of_ten_steps() {
        let cost =
            |old, step, position| Parameter::new(old, [-99.0, 99.0], old, step).cost(position);
        assert_eq!([cost(50.0, 1.0, 5), cost(-50.0, 1.0, -5)], [0.1, 0.1]);
        assert_eq!([cost(0.0, 1.0, 2), cost(4.0, 1.0, -2), cost(20.0, 5.0, 2)], [0.2; 3]);
    }
}
