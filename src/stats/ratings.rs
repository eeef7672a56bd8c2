//! Bradley-Terry ratings on the Elo scale: a lead of 400 points means odds of ten to one.

use std::array::from_fn;
use std::f64::consts::LN_10;

use super::linear::{find_root, solve_sparse};
use super::{Interval, Outcomes, Z};

const ELO: f64 = 400.0 / LN_10;
/// Each side of each pairing is given this many wins, so that a shut-out has a finite rating.
const GIFT: f64 = 0.5;
/// But no entrant is given more than this in all, or the gifts would pull the ratings together.
const MOST_GIFTS: f64 = 5.0;
/// In entrants times pairings: a round robin of about 270.
const MOST_FOR_EXACT_PULLS: usize = 10_000_000;
/// How many entrants' pulls are worked out in one pass through the pairings.
const TOGETHER: usize = 8;

/// Two entrants, and the first one's results against the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    pub entrants: [usize; 2],
    pub outcomes: Outcomes,
}

/// The ratings of `count` entrants, with a mean of 0. `unplayed` is the share of the possible
/// pairings that were left out.
///
/// The intervals come from how far each pairing's luck, and the doubt in its gifts, would pull the
/// ratings. In a sample, how far a pairing lies from what the ratings predict counts as luck too.
pub(crate) fn ratings(count: usize, pairings: &[Pairing], unplayed: f64) -> Vec<Interval> {
    let gift = GIFT.min(MOST_GIFTS * count as f64 / 2.0 / pairings.len() as f64);
    let mut strengths = vec![0.0; count];
    let slope = |at: &[f64]| {
        let information = Information::new(pairings, gift, at);
        move |right: &[f64]| information.solve::<1>(right.as_chunks().0).into_flattened()
    };
    find_root(&mut strengths, 1e-4, |at| surplus(pairings, gift, at), slope);
    let doubt = |&Pairing { entrants: [i, j], outcomes }: &Pairing| {
        let ([p, q], n) = (chances(strengths[i] - strengths[j]), outcomes.battles() as f64);
        let [losses, draws, wins] = outcomes.counts().map(|count| count as f64);
        let spread = (wins * losses + draws * (wins + losses) / 4.0) / (n - 1.0).max(1.0);
        let luck = if n > 1.0 { spread } else { p * q };
        let miss = q * points(outcomes) - p * points(outcomes.reversed());
        (1.0 - unplayed) * luck + unplayed * miss * miss + gift * (p * p + q * q)
    };
    let doubts: Vec<_> = pairings.iter().map(doubt).collect();
    let information = Information::new(pairings, gift, &strengths);
    let variances = if count * pairings.len() <= MOST_FOR_EXACT_PULLS {
        let firsts = (0..count).step_by(TOGETHER);
        firsts.flat_map(|first| information.variances(first, &doubts)).take(count).collect()
    } else {
        information.variances_among_many(&doubts)
    };
    let mean = strengths.iter().sum::<f64>() / count as f64;
    let rating = |(strength, variance): (&f64, f64)| {
        Interval::around(strength - mean, Z * variance.sqrt()).mapped(ELO, 0.0)
    };
    strengths.iter().zip(variances).map(rating).collect()
}

/// The rating of whoever has these results against one opponent rated 0.
pub(crate) fn rating_against_one(outcomes: Outcomes) -> Interval {
    let (score, n) = (outcomes.score(), outcomes.battles() as f64);
    let rate = |score: f64, gift: f64| ELO * ((n * score + gift) / (n * (1.0 - score) + gift)).ln();
    let estimate = rate(score.estimate, GIFT);
    // A smaller gift at the ends keeps a shut-out's interval open on its outer side.
    let [low, high] = [score.low, score.high].map(|end| rate(end, GIFT / 16.0));
    Interval { estimate, low: low.min(estimate), high: high.max(estimate) }
}

fn points(outcomes: Outcomes) -> f64 {
    outcomes.wins as f64 + outcomes.draws as f64 / 2.0
}

/// Both sides' chances, each precise even when the other is nearly 1.
fn chances(lead: f64) -> [f64; 2] {
    [-lead, lead].map(|power| 1.0 / (1.0 + power.exp()))
}

/// The points that `strengths` predict for each entrant, less those that it got.
fn surplus(pairings: &[Pairing], gift: f64, strengths: &[f64]) -> Vec<f64> {
    let mut surplus = vec![0.0; strengths.len()];
    for &Pairing { entrants: [i, j], outcomes } in pairings {
        let [p, q] = chances(strengths[i] - strengths[j]);
        let excess = p * (points(outcomes.reversed()) + gift) - q * (points(outcomes) + gift);
        surplus[i] += excess;
        surplus[j] -= excess;
    }
    surplus
}

/// The slope of [`surplus`]: a weight for each pairing.
struct Information {
    weights: Vec<([u32; 2], f64)>,
    diagonal: Vec<f64>,
}

impl Information {
    /// Keeps the system solvable when a sample falls into groups that never meet.
    const RIDGE: f64 = 1e-6;

    fn new(pairings: &[Pairing], gift: f64, strengths: &[f64]) -> Self {
        let mut diagonal = vec![Self::RIDGE; strengths.len()];
        let weigh = |&Pairing { entrants: [i, j], outcomes }: &Pairing| {
            let [p, q] = chances(strengths[i] - strengths[j]);
            let weight = (outcomes.battles() as f64 + 2.0 * gift) * p * q;
            (diagonal[i], diagonal[j]) = (diagonal[i] + weight, diagonal[j] + weight);
            ([i as u32, j as u32], weight)
        };
        Self { weights: pairings.iter().map(weigh).collect(), diagonal }
    }

    fn solve<const N: usize>(&self, right: &[[f64; N]]) -> Vec<[f64; N]> {
        let times = |x: &[[f64; N]]| {
            // Only leads matter, so the mean is pinned.
            let mean: [f64; N] = from_fn(|n| x.iter().map(|x| x[n]).sum::<f64>() / x.len() as f64);
            let mut product: Vec<[f64; N]> =
                x.iter().map(|x| from_fn(|n| mean[n] + Self::RIDGE * x[n])).collect();
            for &([i, j], weight) in &self.weights {
                let (i, j) = (i as usize, j as usize);
                let mut pull = x[i];
                (0..N).for_each(|n| pull[n] = weight * (pull[n] - x[j][n]));
                (0..N).for_each(|n| product[i][n] += pull[n]);
                (0..N).for_each(|n| product[j][n] -= pull[n]);
            }
            product
        };
        solve_sparse(&self.diagonal, times, right)
    }

    /// Of the strengths from `first` on, from the variance of each pairing's points. Places past the
    /// last entrant repeat that one.
    fn variances(&self, first: usize, doubts: &[f64]) -> [f64; TOGETHER] {
        let (count, mut sums) = (self.diagonal.len(), [0.0; TOGETHER]);
        let point =
            |e: usize, n: usize| f64::from(e == (first + n).min(count - 1)) - 1.0 / count as f64;
        let pulls =
            self.solve::<TOGETHER>(&Vec::from_iter((0..count).map(|e| from_fn(|n| point(e, n)))));
        for (&([i, j], _), doubt) in self.weights.iter().zip(doubts) {
            let (one, other) = (&pulls[i as usize], &pulls[j as usize]);
            (0..TOGETHER).for_each(|n| sums[n] += doubt * (one[n] - other[n]).powi(2));
        }
        sums
    }

    /// With many opponents their own errors average out, and only an entrant's own pairings count.
    fn variances_among_many(&self, doubts: &[f64]) -> Vec<f64> {
        let mut variances = vec![0.0; self.diagonal.len()];
        for (&(entrants, _), doubt) in self.weights.iter().zip(doubts) {
            for entrant in entrants.map(|entrant| entrant as usize) {
                variances[entrant] += doubt / self.diagonal[entrant].powi(2);
            }
        }
        variances
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Rates a round robin in which `play(i, j)` gives i's results.
    fn rate(count: usize, mut play: impl FnMut(usize, usize) -> Outcomes) -> Vec<Interval> {
        let pairs = (0..count).flat_map(|j| (0..j).map(move |i| [i, j]));
        let pairings = pairs.map(|[i, j]| Pairing { entrants: [i, j], outcomes: play(i, j) });
        ratings(count, &Vec::from_iter(pairings), 0.0)
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points() {
        let found = rate(3, |i, j| {
            Outcomes::from_counts([1_000_000, 0, 1_000_000 * 10_u64.pow((j - i) as u32)])
        });
        for (rating, expected) in found.iter().zip([400.0, 0.0, -400.0]) {
            assert!((rating.estimate - expected).abs() < 0.01, "{found:?}");
        }
        assert!(
            (rating_against_one(Outcomes::from_counts([90_000, 20_000, 990_000])).estimate - 400.0)
                .abs()
                < 0.01
        );
    }

    #[test]
    fn shut_outs_give_finite_ratings_in_order_with_open_intervals() {
        for (count, wins) in [(2, 1), (2, 800), (40, 800_000), (9, 1 << 40)] {
            let found = rate(count, |_, _| Outcomes::from_counts([0, 0, wins]));
            assert!(found.windows(2).all(|pair| pair[0].estimate > pair[1].estimate), "{found:?}");
            assert!(
                found.iter().all(|rating| (50.0..5000.0).contains(&rating.margin())),
                "{found:?}"
            );
            assert!((found[0].estimate + found[count - 1].estimate).abs() < 0.1, "{found:?}");
        }
        let perfect = rating_against_one(Outcomes::from_counts([0, 0, 1000]));
        assert!(
            perfect.low < perfect.estimate
                && perfect.estimate < perfect.high
                && perfect.high < 2000.0
        );
    }

    #[test]
    fn intervals_cover_among_few_and_among_many() {
        for (count, battles, seeds) in [(6, 300, 400), (300, 40, 4)] {
            let truth = |e: usize| 270.0 * (e as f64 / (count - 1) as f64 - 0.5);
            let mut covered = 0;
            for seed in 0..seeds {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                let found = rate(count, |i, j| {
                    let [chance, _] = chances((truth(i) - truth(j)) / ELO);
                    let wins = (0..battles).filter(|_| rng.random_bool(chance)).count() as u64;
                    Outcomes::from_counts([battles - wins, 0, wins])
                });
                covered += (0..count).filter(|&e| found[e].contains(truth(e))).count();
            }
            let share = covered as f64 / count as f64 / seeds as f64;
            assert!((0.93..=0.97).contains(&share), "{share} among {count}");
        }
    }
}
