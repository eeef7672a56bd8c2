//! Linear systems, for the Newton steps of ratings, the Nash mix and learning.

pub(super) type Matrix = Vec<Vec<f64>>;

/// A square matrix after Gaussian elimination with row exchanges, ready to solve with.
pub(crate) struct Factored {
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

pub(crate) fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Solves a symmetric, positive definite system by conjugate gradients. `times` multiplies by the
/// matrix, so a large sparse one is never written out.
pub(super) fn solve_sparse(
    diagonal: &[f64],
    times: impl Fn(&[f64]) -> Vec<f64>,
    right: &[f64],
) -> Vec<f64> {
    const MOST_STEPS: usize = 500;
    let scaled = |rest: &[f64]| Vec::from_iter(rest.iter().zip(diagonal).map(|(r, d)| r / d));
    let (mut x, mut rest, mut way) = (vec![0.0; right.len()], right.to_vec(), scaled(right));
    let mut size = dot(&rest, &way);
    let enough = size * 1e-12;
    for _ in 0..MOST_STEPS {
        if size <= enough {
            break;
        }
        let effect = times(&way);
        let step = size / dot(&way, &effect);
        x.iter_mut().zip(&way).for_each(|(x, way)| *x += step * way);
        rest.iter_mut().zip(&effect).for_each(|(rest, effect)| *rest -= step * effect);
        let (next, last_size) = (scaled(&rest), size);
        size = dot(&rest, &next);
        way.iter_mut().zip(next).for_each(|(way, next)| *way = next + size / last_size * *way);
    }
    x
}

/// Newton's method: moves `x` until the `residual` stops shrinking or a step is below `enough`.
/// `slope` gives a solver for the residual's Jacobian. A step that overshoots is halved.
pub(super) fn find_root<Solver: Fn(&[f64]) -> Vec<f64>>(
    x: &mut Vec<f64>,
    enough: f64,
    residual: impl Fn(&[f64]) -> Vec<f64>,
    slope: impl Fn(&[f64]) -> Solver,
) {
    const MOST_STEPS: usize = 200;
    let mut left = residual(x);
    for _ in 0..MOST_STEPS {
        let solve = slope(x);
        let step = solve(&left);
        if step.iter().all(|&part| part == 0.0) {
            return;
        }
        // Residuals are measured as the steps that they call for, which evens out their scales.
        let improves = |moved: &Vec<f64>| {
            left = residual(moved);
            let next = solve(&left);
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
    fn conjugate_gradients_agree_with_elimination() {
        let matrix = vec![vec![9.0, -2.0, 1.0], vec![-2.0, 3.0, 0.0], vec![1.0, 0.0, 0.5]];
        let times = |x: &[f64]| matrix.iter().map(|row| dot(row, x)).collect();
        let found = solve_sparse(&[9.0, 3.0, 0.5], times, &[1.0, 2.0, 3.0]);
        let exact = Factored::new(matrix).solve(&[1.0, 2.0, 3.0]);
        assert!(found.iter().zip(exact).all(|(one, other)| (one - other).abs() < 1e-9));
    }

    #[test]
    fn halving_rescues_a_start_from_which_newton_diverges() {
        let mut x = vec![5.0];
        let slope = |x: &[f64]| {
            let run = 1.0 + x[0] * x[0];
            move |rise: &[f64]| vec![rise[0] * run]
        };
        find_root(&mut x, 1e-9, |x| vec![x[0].atan()], slope);
        assert!(x[0].abs() < 1e-9);
    }
}
