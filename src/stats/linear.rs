//! Small dense linear systems, for the Newton steps of ratings and the Nash mix.

pub(super) type Matrix = Vec<Vec<f64>>;

/// A square matrix after Gaussian elimination with row exchanges, ready to solve with.
pub(super) struct Factored {
    rows: Matrix,
    order: Vec<usize>,
}

impl Factored {
    /// The matrix must be invertible.
    pub fn new(mut rows: Matrix) -> Self {
        let mut order: Vec<_> = (0..rows.len()).collect();
        for column in 0..rows.len() {
            let size = |row: usize| rows[row][column].abs();
            let largest = (column..rows.len()).max_by(|&i, &j| size(i).total_cmp(&size(j)));
            let largest = largest.unwrap_or(column);
            rows.swap(column, largest);
            order.swap(column, largest);
            let (above, below) = rows.split_at_mut(column + 1);
            let pivot = &above[column][column..];
            for row in below.iter_mut().filter(|row| row[column] != 0.0) {
                let factor = row[column] / pivot[0];
                row[column..].iter_mut().zip(pivot).for_each(|(cell, p)| *cell -= factor * p);
                row[column] = factor;
            }
        }
        Self { rows, order }
    }

    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x: Vec<_> = self.order.iter().map(|&row| right[row]).collect();
        for (i, row) in self.rows.iter().enumerate() {
            x[i] -= dot(&row[..i], &x[..i]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] = (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i];
        }
        x
    }
}

pub(super) fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Newton's method: moves `x` until the `residual` stops shrinking or a step is below `enough`.
/// `slope` is the residual's Jacobian. A step that overshoots is halved.
pub(super) fn find_root(
    x: &mut Vec<f64>,
    enough: f64,
    residual: impl Fn(&[f64]) -> Vec<f64>,
    slope: impl Fn(&[f64]) -> Matrix,
) {
    const MOST_STEPS: usize = 200;
    for _ in 0..MOST_STEPS {
        let (now, slope) = (residual(x), Factored::new(slope(x)));
        let step = slope.solve(&now);
        // Residuals are measured as the steps that they call for, which evens out their scales.
        let improves = |moved: &Vec<f64>| {
            let next = slope.solve(&residual(moved));
            dot(&next, &next) < dot(&step, &step)
        };
        let moved =
            |halvings| x.iter().zip(&step).map(|(x, s)| x - s / f64::from(1 << halvings)).collect();
        let Some(better) = (0..30_u32).map(moved).find(improves) else { return };
        *x = better;
        if step.iter().all(|part| part.abs() < enough) {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_on_the_diagonal_is_exchanged_away() {
        let matrix = vec![vec![0.0, 2.0, 1.0], vec![1.0, 1.0, 0.0], vec![4.0, 0.0, -1.0]];
        assert_eq!(Factored::new(matrix).solve(&[7.0, 3.0, 1.0]), [1.0, 2.0, 3.0]);
    }

    #[test]
    fn halving_rescues_a_start_from_which_newton_diverges() {
        let mut x = vec![5.0];
        find_root(&mut x, 1e-9, |x| vec![x[0].atan()], |x| vec![vec![1.0 / (1.0 + x[0] * x[0])]]);
        assert!(x[0].abs() < 1e-9);
    }
}
