//! Bradley-Terry ratings on the Elo scale: a lead of 400 points means odds of ten to one.

use std::f64::consts::LN_10;

use super::interval::student;
use super::linear::{Factored, Matrix, find_root};
use super::{Interval, Standing, Z};

const ELO: f64 = 400.0 / LN_10;
/// Each side of each pairing is given this many wins, so that a shut-out has a finite rating.
const GIFT: f64 = 0.5;

/// Two entrants, and the first one's results against the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    pub entrants: [usize; 2],
    pub standing: Standing,
}

/// The ratings of a round robin, with a mean of 0.
///
/// Every pairing meets the same luck, so their errors are not independent. `blocks` splits the
/// trials into groups that are: `blocks[g][e]` is entrant e's results in group g against everyone.
/// The intervals come from how far each group would pull the ratings, plus the doubt in the gifts.
pub(crate) fn ratings(pairings: &[Pairing], blocks: &[Vec<Standing>]) -> Vec<Interval> {
    let count = blocks[0].len();
    let mut strengths = vec![0.0; count];
    find_root(&mut strengths, 1e-7, |at| surplus(pairings, at), |at| information(pairings, at));
    let information = Factored::new(information(pairings, &strengths));
    let pulls: Matrix = (0..count)
        .map(|entrant| {
            let point = (0..count).map(|e| f64::from(e == entrant) - 1.0 / count as f64);
            information.solve(&point.collect::<Vec<_>>())
        })
        .collect();

    let totals: Vec<Standing> = (0..count).map(|e| blocks.iter().map(|b| b[e]).sum()).collect();
    let luck = |block: &Vec<Standing>| {
        let expected = |e: usize| points(totals[e]) / totals[e].trials() as f64;
        let lucky = (0..count).map(|e| points(block[e]) - block[e].trials() as f64 * expected(e));
        information.solve(&lucky.collect::<Vec<_>>())
    };
    let lucks: Matrix = blocks.iter().map(luck).collect();
    let freedom = blocks.len() - 1;
    let margin = |entrant: usize| {
        if freedom == 0 {
            return Z * pulls[entrant][entrant].sqrt();
        }
        let spread: f64 = lucks.iter().map(|luck| luck[entrant].powi(2)).sum();
        let sampled = spread * blocks.len() as f64 / freedom as f64;
        let gifted = pairings.iter().map(|&Pairing { entrants: [i, j], .. }| {
            let [p, q] = chances(strengths[i] - strengths[j]);
            GIFT * (p * p + q * q) * (pulls[entrant][i] - pulls[entrant][j]).powi(2)
        });
        (student(freedom as u64).powi(2) * sampled + Z * Z * gifted.sum::<f64>()).sqrt()
    };
    let mean = strengths.iter().sum::<f64>() / count as f64;
    (0..count).map(|e| Interval::around(strengths[e] - mean, margin(e)).mapped(ELO, 0.0)).collect()
}

/// The rating of whoever has these results against one opponent rated 0.
pub(crate) fn rating_against_one(standing: Standing) -> Interval {
    let (score, n) = (standing.score(), standing.trials() as f64);
    let rate = |score: f64, gift: f64| ELO * ((n * score + gift) / (n * (1.0 - score) + gift)).ln();
    let estimate = rate(score.estimate, GIFT);
    // A smaller gift at the ends keeps a shut-out's interval open on its outer side.
    let [low, high] = [score.low, score.high].map(|end| rate(end, GIFT / 16.0));
    Interval { estimate, low: low.min(estimate), high: high.max(estimate) }
}

fn points(standing: Standing) -> f64 {
    standing.0[Standing::WIN] as f64 + standing.0[Standing::DRAW] as f64 / 2.0
}

/// Both sides' chances, each precise even when the other is nearly 1.
fn chances(lead: f64) -> [f64; 2] {
    [-lead, lead].map(|power| 1.0 / (1.0 + power.exp()))
}

/// The points that `strengths` predict for each entrant, less those that it got.
fn surplus(pairings: &[Pairing], strengths: &[f64]) -> Vec<f64> {
    let mut surplus = vec![0.0; strengths.len()];
    for &Pairing { entrants: [i, j], standing } in pairings {
        let [p, q] = chances(strengths[i] - strengths[j]);
        let excess = p * (points(standing.reversed()) + GIFT) - q * (points(standing) + GIFT);
        surplus[i] += excess;
        surplus[j] -= excess;
    }
    surplus
}

/// The slope of [`surplus`]. Only leads matter, so 1 in every cell pins the mean.
fn information(pairings: &[Pairing], strengths: &[f64]) -> Matrix {
    let mut matrix = vec![vec![1.0; strengths.len()]; strengths.len()];
    for &Pairing { entrants: [i, j], standing } in pairings {
        let [p, q] = chances(strengths[i] - strengths[j]);
        let weight = (standing.trials() as f64 + 2.0 * GIFT) * p * q;
        for (one, other) in [(i, j), (j, i)] {
            matrix[one][one] += weight;
            matrix[one][other] -= weight;
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Rates a round robin in which `play(i, j, block)` gives i's results.
    fn rate(
        count: usize,
        groups: usize,
        play: impl Fn(usize, usize, usize) -> Standing,
    ) -> Vec<Interval> {
        let mut blocks = vec![vec![Standing::default(); count]; groups];
        let mut pairings = Vec::new();
        for (i, j) in (0..count).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let mut standing = Standing::default();
            for (group, block) in blocks.iter_mut().enumerate() {
                let part = play(i, j, group);
                (block[i], block[j], standing) =
                    (block[i] + part, block[j] + part.reversed(), standing + part);
            }
            pairings.push(Pairing { entrants: [i, j], standing });
        }
        ratings(&pairings, &blocks)
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points() {
        let found =
            rate(3, 4, |i, j, _| Standing([1_000_000, 0, 1_000_000 * 10_u64.pow((j - i) as u32)]));
        for (rating, expected) in found.iter().zip([400.0, 0.0, -400.0]) {
            assert!((rating.estimate - expected).abs() < 0.01, "{found:?}");
        }
        assert!(
            (rating_against_one(Standing([90_000, 20_000, 990_000])).estimate - 400.0).abs() < 0.01
        );
    }

    #[test]
    fn shut_outs_give_finite_ratings_in_order_with_open_intervals() {
        for (count, groups, wins) in [(2, 1, 1), (2, 8, 100), (40, 8, 100_000), (9, 8, 1 << 37)] {
            let found = rate(count, groups, |_, _, _| Standing([0, 0, wins]));
            assert!(found.windows(2).all(|pair| pair[0].estimate > pair[1].estimate), "{found:?}");
            assert!(
                found.iter().all(|rating| (50.0..5000.0).contains(&rating.margin())),
                "{found:?}"
            );
            assert!((found[0].estimate + found[count - 1].estimate).abs() < 0.1, "{found:?}");
        }
        let perfect = rating_against_one(Standing([0, 0, 1000]));
        assert!(
            perfect.low < perfect.estimate
                && perfect.estimate < perfect.high
                && perfect.high < 2000.0
        );
    }

    #[test]
    fn intervals_cover_when_every_pairing_meets_the_same_luck() {
        const TRUTH: [f64; 6] = [150.0, 90.0, 10.0, -30.0, -100.0, -120.0];
        let mut covered = [0; 6];
        for seed in 0..1000 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let rolls: [[f64; 20]; 32] = [(); 32].map(|()| [(); 20].map(|()| rng.random()));
            let found = rate(6, 32, |i, j, group| {
                let [chance, _] = chances((TRUTH[i] - TRUTH[j]) / ELO);
                let wins = rolls[group].iter().filter(|&&roll| roll < chance).count() as u64;
                Standing([20 - wins, 0, wins])
            });
            (0..6).for_each(|e| covered[e] += i32::from(found[e].contains(TRUTH[e])));
        }
        assert!(covered.iter().all(|count| (930..=970).contains(count)), "{covered:?}");
    }
}
