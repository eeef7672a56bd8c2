//! Score intervals for the mean of a quantity with a few possible values: a rate, a score, or a
//! paired difference of either.
//!
//! Each end is the mean that lies `z` standard errors from the estimate, with the variance that
//! the likeliest distribution *of that mean* has. So the interval keeps a width when every
//! observation is the same. For two values this is Wilson's interval, and for three Tango's.
//!
//! As the variance changes along the interval, a surer one has to be solved anew. Stretching the 95%
//! one gives too little room where counts are small.

use super::{Confidence, Interval};

/// The exact one-sided 95% lower bounds on a Poisson mean after 1, 2, … events. The score
/// interval's own are too high there, and would cover as little as 84%.
const FEW_EVENTS: [f64; 8] = [0.0512, 0.3553, 0.8176, 1.3663, 1.9701, 2.6130, 3.2853, 3.9808];
/// Events are rare, and [`FEW_EVENTS`] applies, at one in this many trials or fewer.
const RARE: u64 = 20;

/// Wilson's interval for a rate, reaching a little nearer to 0 or 1 after a few rare events.
pub(crate) fn wilson(successes: u64, trials: u64) -> Interval {
    wilson_at(successes, trials, Confidence::USUAL)
}

pub(crate) fn wilson_at(successes: u64, trials: u64, confidence: Confidence) -> Interval {
    if trials == 0 {
        return Interval { estimate: 0.0, low: 0.0, high: 1.0 };
    }
    let (n, z) = (trials as f64, confidence.z);
    let low = |events: u64| {
        let k = events as f64;
        // The smaller root, in the form that is exactly 0 for no events.
        let root = k * k / n / (k + z * z / 2.0 + z * (k * (n - k) / n + z * z / 4.0).sqrt());
        root.min(k / n * rare_shrink(events, trials, confidence))
    };
    Interval {
        estimate: successes as f64 / n,
        low: low(successes),
        high: 1.0 - low(trials - successes),
    }
}

/// The mean of `(value, count)` pairs in rising order of value. The first and last values must
/// be the least and greatest that could have come, even if their counts are 0.
pub(crate) fn bounded_mean<const N: usize>(
    counts: &[(f64, u64); N],
    confidence: Confidence,
) -> Interval {
    let (least, most) = (counts[0].0, counts[N - 1].0);
    let total: u64 = counts.iter().map(|&(_, count)| count).sum();
    if total == 0 {
        return Interval { estimate: (least + most) / 2.0, low: least, high: most };
    }
    let sum: f64 = counts.iter().map(|&(value, count)| value * count as f64).sum();
    let estimate = sum / total as f64;
    let low = least
        + nearest_mean(&counts.map(|(value, count)| (value - least, count)), total, confidence);
    let high =
        most - nearest_mean(&counts.map(|(value, count)| (most - value, count)), total, confidence);
    Interval { estimate, low: low.min(estimate), high: high.max(estimate) }
}

/// The lower end of the interval for the mean of distances from a bound.
fn nearest_mean(distances: &[(f64, u64)], total: u64, confidence: Confidence) -> f64 {
    let (n, z) = (total as f64, confidence.z);
    let away = || distances.iter().filter(|&&(distance, count)| distance > 0.0 && count > 0);
    let events: u64 = away().map(|&(_, count)| count).sum();
    let estimate = away().map(|&(distance, count)| distance * count as f64).sum::<f64>() / n;
    // The likeliest distributions below the estimate give a distance d the chance
    // share(d) * c / (1 + slope * d), and put whatever is left over on the bound itself.
    let moments = |scale: f64, slope: f64| {
        away().fold([0.0; 3], |[mass, first, second], &(distance, count)| {
            let chance = scale * count as f64 / n / (1.0 + slope * distance);
            [mass + chance, first + chance * distance, second + chance * distance * distance]
        })
    };
    let rejected = |mean: f64, square: f64| {
        n * (estimate - mean) * (estimate - mean) > z * z * (square - mean * mean)
    };
    let tilted = |tilt: f64| {
        let [mass, first, second] = moments(1.0, tilt / (1.0 - tilt));
        let mass = mass + (total - events) as f64 / n;
        (first / mass, second / mass)
    };
    let steepest = tilted(1.0 - f64::EPSILON);
    let end = if events == 0 {
        0.0
    } else if rejected(steepest.0, steepest.1) {
        let tilt = last_accepted(|tilt| {
            let (mean, square) = tilted(tilt);
            rejected(mean, square)
        });
        tilted(tilt).0
    } else {
        // Nothing was seen at the bound, so tilting runs out and chance moves there instead.
        let moved = |share: f64| (steepest.0 * (1.0 - share), steepest.1 * (1.0 - share));
        moved(last_accepted(|share| rejected(moved(share).0, moved(share).1))).0
    };
    end.min(estimate * rare_shrink(events, total, confidence))
}

/// Bisects 0..1 for where `rejected` starts to hold.
fn last_accepted(rejected: impl Fn(f64) -> bool) -> f64 {
    let (mut accepted, mut step) = (0.0, 0.5);
    while step > f64::EPSILON {
        if !rejected(accepted + step) {
            accepted += step;
        }
        step /= 2.0;
    }
    accepted
}

/// The most that a lower end may be, as a share of the estimate.
fn rare_shrink(events: u64, trials: u64, confidence: Confidence) -> f64 {
    let k = events as f64;
    if events == 0 || events * RARE > trials {
        1.0
    } else if confidence == Confidence::USUAL {
        FEW_EVENTS.get(events as usize - 1).map_or(1.0, |bound| bound / k)
    } else {
        // The Poisson bound by Wilson and Hilferty's formula, which errs low this far out.
        (1.0 - 1.0 / (9.0 * k) - confidence.z / (3.0 * k.sqrt())).max(0.0).powi(3)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;
    use crate::stats::{Outcomes, Z};

    fn assert_ends(interval: Interval, low: f64, high: f64, slack: f64) {
        let off = (interval.low - low).abs().max((interval.high - high).abs());
        assert!(off <= slack, "{interval:?} is not {low}..{high}");
    }

    #[test]
    fn wilson_matches_the_textbook_formula() {
        for (successes, trials) in [(0, 10), (1, 10), (10, 10), (81, 263), (9, 1000), (1, 1)] {
            let (p, n) = (successes as f64 / trials as f64, trials as f64);
            let centre = (p + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
            let half = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
            assert_ends(wilson(successes, trials), centre - half, centre + half, 1e-12);
        }
        assert_eq!((wilson(0, 77).low, wilson(77, 77).high), (0.0, 1.0));
    }

    #[test]
    fn two_values_give_wilsons_interval() {
        for (wins, losses) in [(0, 9), (3, 997), (40, 60), (500, 0), (7 << 36, 5 << 36)] {
            let expected = wilson(wins, wins + losses);
            let found = bounded_mean(&[(0.0, losses), (0.5, 0), (1.0, wins)], Confidence::USUAL);
            assert_ends(found, expected.low, expected.high, 1e-9);
        }
    }

    #[test]
    fn three_values_solve_tangos_equation() {
        for (down, same, up) in [(0, 50, 0), (0, 90, 10), (12, 70, 30), (40, 3, 0), (1, 9999, 2)] {
            let found = bounded_mean(&[(-1.0, down), (0.0, same), (1.0, up)], Confidence::USUAL);
            let (c, b, n) = (down as f64, up as f64, (down + same + up) as f64);
            for (end, z) in [(found.low, Z), (found.high, -Z)] {
                let linear = -b - c + (2.0 * n - b + c) * end;
                let root = (linear * linear + 8.0 * n * c * end * (1.0 - end)).sqrt();
                let variance = (root - linear) / (2.0 * n) + end * (1.0 - end);
                assert!(((b - c - n * end) / (n * variance).sqrt() - z).abs() < 1e-6, "{found:?}");
            }
        }
    }

    #[test]
    fn all_draws_leave_room_for_a_rare_win() {
        let reach = Z * Z / (1000.0 + Z * Z) / 2.0;
        assert_ends(Outcomes::from_counts([0, 1000, 0]).score(), 0.5 - reach, 0.5 + reach, 1e-12);
    }

    #[test]
    fn a_surer_interval_misses_a_rare_rate_no_more_often_than_it_says() {
        const TRIALS: u64 = 2000;
        let rates = Vec::from_iter((0..150).map(|k| wilson_at(k, TRIALS, Confidence::among(20))));
        for step in 1..400 {
            let p = f64::from(step) / 10.0 / TRIALS as f64;
            let binomial = Binomial::new(p, TRIALS).unwrap();
            let missing = (0..).zip(&rates).filter(|(_, rate)| !rate.contains(p));
            let missed: f64 = missing.map(|(events, _)| binomial.pmf(events)).sum();
            assert!(missed <= 0.01 / 20.0, "{missed} at {p}");
        }
    }

    #[test]
    fn rare_events_are_covered_at_least_93_times_in_100() {
        const TRIALS: u64 = 2000;
        let rates: Vec<_> = (0..80).map(|events| wilson(events, TRIALS)).collect();
        let scores: Vec<_> = (0..80)
            .map(|draws| Outcomes::from_counts([TRIALS - draws, draws, 0]).score())
            .collect();
        for step in 1..3000 {
            let p = f64::from(step) / 100.0 / TRIALS as f64;
            let (mut chance, mut covered) = ((1.0 - p).powi(TRIALS as i32), [0.0; 2]);
            for events in 0..80 {
                covered[0] += chance * f64::from(rates[events].contains(p));
                covered[1] += chance * f64::from(scores[events].contains(p / 2.0));
                chance *= (TRIALS as f64 - events as f64) / (events as f64 + 1.0) * p / (1.0 - p);
            }
            assert!(covered[0] >= 0.93 && covered[1] >= 0.93, "{covered:?} at {p}");
        }
    }
}
