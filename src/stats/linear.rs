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

/// Solves a symmetric, positive definite system by conjugate gradients, for `N` right sides that
/// stand side by side. `times` multiplies by the matrix, so a large sparse one is never written
/// out, and is gone through once for them all.
pub(super) fn solve_sparse<const N: usize>(
    diagonal: &[f64],
    times: impl Fn(&[[f64; N]]) -> Vec<[f64; N]>,
    right: &[[f64; N]],
) -> Vec<[f64; N]> {
    const MOST_STEPS: usize = 500;
    let (mut x, mut rest) = (vec![[0.0; N]; right.len()], right.to_vec());
    let mut way = Vec::from_iter(right.iter().zip(diagonal).map(|(r, d)| r.map(|r| r / d)));
    let size_of = |rest: &[[f64; N]], side: usize| -> f64 {
        rest.iter().zip(diagonal).map(|(r, d)| r[side] * (r[side] / d)).sum()
    };
    let mut sizes: [f64; N] = std::array::from_fn(|side| size_of(&rest, side));
    let enough = sizes.map(|size| size * 1e-12);
    for _ in 0..MOST_STEPS {
        let is_solved: [bool; N] = std::array::from_fn(|side| sizes[side] <= enough[side]);
        if is_solved == [true; N] {
            break;
        }
        let effect = times(&way);
        for side in (0..N).filter(|&side| !is_solved[side]) {
            let last_size = sizes[side];
            let step =
                last_size / way.iter().zip(&effect).map(|(w, e)| w[side] * e[side]).sum::<f64>();
            x.iter_mut().zip(&way).for_each(|(x, way)| x[side] += step * way[side]);
            rest.iter_mut().zip(&effect).for_each(|(rest, it)| rest[side] -= step * it[side]);
            sizes[side] = size_of(&rest, side);
            for ((way, rest), d) in way.iter_mut().zip(&rest).zip(diagonal) {
                way[side] = rest[side] / d + sizes[side] / last_size * way[side];
            }
        }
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
        let times = |x: &[[f64; 2]]| {
            let sides = [0, 1].map(|side| Vec::from_iter(x.iter().map(|it| it[side])));
            matrix.iter().map(|row| sides.each_ref().map(|x| dot(row, x))).collect()
        };
        // The second side is solved from the start, and must be left alone.
        let found = solve_sparse(&[9.0, 3.0, 0.5], times, &[[1.0, 0.0], [2.0, 0.0], [3.0, 0.0]]);
        let exact = Factored::new(matrix).solve(&[1.0, 2.0, 3.0]);
        assert!(found.iter().zip(exact).all(|(it, x)| (it[0] - x).abs() < 1e-9 && it[1] == 0.0));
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
