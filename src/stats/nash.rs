//! The Nash mix of a symmetric zero-sum game: the shares of picks that no pick beats on average.
//!
//! Picks are made in proportion to `exp(sharpness * edge against the mix)`. That has exactly one
//! solution for each sharpness, which tends to an equilibrium as sharpness grows, and gives equal
//! picks equal shares. Newton's method follows it from an even mix.

use super::linear::{Factored, dot, find_root};

/// Sharpness doubles this often. No pick then beats the mix by more than ln(picks) / 2^24.
const DOUBLINGS: u32 = 24;
/// Smaller shares are what finite sharpness leaves behind.
const LEAST_SHARE: f64 = 1e-5;
/// The work grows as the cube of the picks, so this many are taken in at a time.
const AT_A_TIME: usize = 100;

/// `edges[i][j]` is pick i's score against j less one half. It is quickest with the best first.
pub(crate) fn nash_mix(edges: &[Vec<f64>]) -> Vec<f64> {
    let mut picks = Vec::from_iter(0..edges.len().min(AT_A_TIME));
    loop {
        let row = |&i: &usize| picks.iter().map(|&j| edges[i][j]).collect();
        let (among_picks, mut mix) =
            (Vec::from_iter(picks.iter().map(row)), vec![0.0; edges.len()]);
        picks.iter().zip(mix_of_all(&among_picks)).for_each(|(&pick, share)| mix[pick] = share);
        // Any other pick that the mix doesn't beat may belong in it.
        let belongs = |i: &usize| !picks.contains(i) && dot(&edges[*i], &mix) > -LEAST_SHARE;
        let more = Vec::from_iter((0..edges.len()).filter(belongs).take(picks.len()));
        if more.is_empty() {
            return mix;
        }
        picks.extend(more);
    }
}

fn mix_of_all(edges: &[Vec<f64>]) -> Vec<f64> {
    let mut weights = vec![0.0; edges.len()];
    for sharpness in (0..=DOUBLINGS).map(|doublings| f64::from(1 << doublings)) {
        let residual = |weights: &[f64]| {
            let mix = shares(weights);
            weights
                .iter()
                .zip(edges)
                .map(|(weight, row)| weight - sharpness * dot(row, &mix))
                .collect()
        };
        let slope = |weights: &[f64]| {
            let mix = shares(weights);
            let slopes = |(i, row): (usize, &Vec<f64>)| {
                let edge = dot(row, &mix);
                (0..row.len())
                    .map(|j| f64::from(i == j) - sharpness * mix[j] * (row[j] - edge))
                    .collect()
            };
            let slopes = Factored::new(edges.iter().enumerate().map(slopes).collect());
            move |right: &[f64]| slopes.solve(right)
        };
        find_root(&mut weights, 1e-3, residual, slope);
    }
    scaled(shares(&weights).into_iter(), LEAST_SHARE)
}

fn shares(weights: &[f64]) -> Vec<f64> {
    let most = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    // Exact zeros let elimination skip the picks that have left the mix.
    scaled(weights.iter().map(|weight| (weight - most).exp()), 1e-30)
}

/// Drops the parts below `least`, and scales the rest to sum to 1.
fn scaled(parts: impl Iterator<Item = f64>, least: f64) -> Vec<f64> {
    let parts: Vec<_> = parts.map(|part| if part < least { 0.0 } else { part }).collect();
    let total: f64 = parts.iter().sum();
    parts.into_iter().map(|part| part / total).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn game(count: usize, mut edge: impl FnMut(usize, usize) -> f64) -> Vec<Vec<f64>> {
        let mut edges = vec![vec![0.0; count]; count];
        for (i, j) in (0..count).flat_map(|j| (0..j).map(move |i| (i, j))) {
            edges[i][j] = edge(i, j);
            edges[j][i] = -edges[i][j];
        }
        edges
    }

    fn assert_mix(edges: &[Vec<f64>], expected: &[f64]) {
        let mix = nash_mix(edges);
        assert!(mix.iter().zip(expected).all(|(share, e)| (share - e).abs() < 1e-5), "{mix:?}");
    }

    #[test]
    fn in_a_cycle_each_share_follows_the_edge_between_the_other_two() {
        let edges = game(3, |i, j| [0.1, -0.3, 0.4][i + j - 1]);
        assert_mix(&edges, &[0.5, 0.375, 0.125]);
    }

    #[test]
    fn a_pick_that_beats_all_takes_all_and_twins_share() {
        assert_mix(&game(4, |_, _| 0.01), &[1.0, 0.0, 0.0, 0.0]);
        assert_mix(&game(3, |_, j| if j == 2 { 0.5 } else { 0.0 }), &[0.5, 0.5, 0.0]);
        assert_mix(&game(4, |_, _| 0.0), &[0.25; 4]);
        assert_mix(&game(250, |_, _| 0.0), &[0.004; 250]);
        assert!(nash_mix(&game(250, |_, _| -0.1))[249] > 0.999, "the best comes last");
    }

    #[test]
    fn no_pick_beats_the_mix_of_a_random_game() {
        for seed in 0..300 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let count = if seed < 3 { 70 } else { rng.random_range(2..16) };
            let edges = game(count, |_, _| match seed % 3 {
                0 => rng.random_range(-0.5..0.5),
                1 => f64::from(rng.random_range(-1..=1)) / 2.0,
                _ => rng.random_range(-0.9_f64..0.9).powi(7),
            });
            let mix = nash_mix(&edges);
            assert!((mix.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            assert!(edges.iter().all(|row| dot(row, &mix) < 2e-5), "seed {seed}: {mix:?}");
        }
    }
}
