//! Each feature's mean and spread, so that one step size suits them all.

use super::{Experience, Playground};

#[derive(Clone, Copy, Debug)]
struct Column {
    count: f64,
    sum: f64,
    squares: f64,
    least: f32,
    most: f32,
}

impl Column {
    const EMPTY: Self =
        Self { count: 0.0, sum: 0.0, squares: 0.0, least: f32::MAX, most: f32::MIN };

    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            least: if other.least < self.least { other.least } else { self.least },
            most: if other.most > self.most { other.most } else { self.most },
        }
    }

    /// What to subtract, and what to multiply by then. One that never varied becomes 0.
    fn transform(self) -> (f32, f32) {
        if self.most <= self.least {
            return (0.0, 0.0);
        }
        let mean = self.sum / self.count;
        let spread = (self.squares / self.count - mean * mean).max(0.0).sqrt() as f32;
        // By its spread alone, something rare would be huge whenever it happened.
        (mean as f32, 1.0 / spread.max((self.most - self.least) / 6.0).max(1e-6))
    }
}

/// Of all that has been seen so far: the columns of a state, and then those of a target.
#[derive(Clone, Debug)]
pub struct Scaling {
    widths: [usize; 3],
    columns: Vec<Column>,
}

impl Scaling {
    pub fn new(playground: &Playground) -> Self {
        Self::empty(playground.widths())
    }

    fn empty(widths: [usize; 3]) -> Self {
        Self { widths, columns: vec![Column::EMPTY; widths[1] + widths[2]] }
    }

    pub fn of(seen: &Experience) -> Self {
        let mut scaling = Self::empty(seen.widths);
        let (of_states, of_targets) = scaling.columns.split_at_mut(seen.widths[1]);
        for (columns, values) in [(of_states, &seen.states), (of_targets, &seen.targets)] {
            for row in values.chunks(columns.len()) {
                for (column, &value) in columns.iter_mut().zip(row) {
                    let sum = f64::from(value);
                    *column = column.with(Column {
                        count: 1.0,
                        sum,
                        squares: sum * sum,
                        least: value,
                        most: value,
                    });
                }
            }
        }
        scaling
    }

    pub fn merge(&mut self, other: &Self) {
        self.columns.iter_mut().zip(&other.columns).for_each(|(own, more)| *own = own.with(*more));
    }

    fn transforms(&self) -> Vec<(f32, f32)> {
        let mut transforms = Vec::from_iter(self.columns.iter().map(|it| it.transform()));
        transforms[0] = (0.0, 1.0);
        transforms
    }

    pub fn apply(&self, seen: &mut Experience) {
        let transforms = self.transforms();
        let (of_states, of_targets) = transforms.split_at(self.widths[1]);
        for (transforms, values) in [(of_states, &mut seen.states), (of_targets, &mut seen.targets)]
        {
            for row in values.chunks_mut(transforms.len()) {
                for (value, (mean, factor)) in row.iter_mut().zip(transforms) {
                    *value = (*value - mean) * factor;
                }
            }
        }
    }

    fn of_features(&self) -> Vec<(f32, f32)> {
        let mut transforms = self.transforms();
        transforms.drain(self.widths[0]..self.widths[1]);
        transforms
    }

    /// Of each feature, in the order of a power's weights. The constant's is given as 0.
    pub fn means(&self) -> Vec<f32> {
        self.of_features().into_iter().map(|(mean, _)| mean).collect()
    }

    /// The weights that do for the features as they are read what these do for the scaled ones.
    pub fn unscaled(&self, weights: &[f32]) -> Vec<f32> {
        let mut unscaled = vec![0.0; weights.len()];
        for (at, (weight, (mean, factor))) in weights.iter().zip(self.of_features()).enumerate() {
            unscaled[at] = weight * factor;
            unscaled[0] -= unscaled[at] * mean;
        }
        unscaled
    }
}
