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
    /// Each field has a list of its own while it is added up, so that the compiler can use vectors.
    fn all(rows: &[f32], width: usize) -> impl Iterator<Item = Self> {
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        let (mut least, mut most) = (vec![f32::MAX; width], vec![f32::MIN; width]);
        for row in rows.chunks_exact(width) {
            for ((sum, square), &value) in sums.iter_mut().zip(&mut squares).zip(row) {
                *sum += f64::from(value);
                *square += f64::from(value) * f64::from(value);
            }
            for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(row) {
                *least = if value < *least { value } else { *least };
                *most = if value > *most { value } else { *most };
            }
        }
        let count = (rows.len() / width) as f64;
        (0..width).map(move |at| Self {
            count,
            sum: sums[at],
            squares: squares[at],
            least: least[at],
            most: most[at],
        })
    }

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
        Self::of(&Experience { widths: playground.widths(), ..Experience::default() })
    }

    pub fn of(seen: &Experience) -> Self {
        let Experience { widths, states, targets, .. } = seen;
        let columns = Column::all(states, widths[1]).chain(Column::all(targets, widths[2]));
        Self { widths: *widths, columns: columns.collect() }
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
