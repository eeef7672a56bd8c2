//! Paired trials in which either version may give no value.

use super::Interval;
use super::interval::student;

/// The mean of each version over the trials in which it has a value, and the new mean less the old.
///
/// The interval is the delta method's, with one more trial that gains a unit and one that loses it,
/// so that it keeps a width when no trial differs.
pub(crate) fn paired_means(trials: &[[Option<f64>; 2]]) -> ([Option<f64>; 2], Option<Interval>) {
    let values = |version: usize| trials.iter().filter_map(move |trial| trial[version]);
    let counts = [0, 1].map(|version| values(version).count() as f64);
    let means = [0, 1].map(|k| (counts[k] > 0.0).then(|| values(k).sum::<f64>() / counts[k]));
    let [Some(old), Some(new)] = means else { return (means, None) };
    let pull =
        |value: Option<f64>, mean, count: f64| value.map_or(0.0, |value| (value - mean) / count);
    let shifts = trials
        .iter()
        .map(|&[before, after]| pull(after, new, counts[1]) - pull(before, old, counts[0]));
    let fewest = counts[0].min(counts[1]);
    let variance = shifts.map(|shift| shift * shift).sum::<f64>() + 2.0 / (fewest * fewest);
    (means, Some(Interval::around(new - old, student(fewest as u64) * variance.sqrt())))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_interval_holds_the_true_change_19_times_in_20() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        // The two added trials make a small sample's interval wider than it need be.
        for (trials, most) in [(20, 1000), (400, 995)] {
            let covers = |_: &u32| {
                let trial = |_| {
                    let [luck, draw]: [f64; 2] = rng.random();
                    [(0.3, 0.1), (0.4, 0.3)]
                        .map(|(rate, draws)| (draw > draws).then_some(f64::from(luck < rate)))
                };
                paired_means(&Vec::from_iter((0..trials).map(trial))).1.unwrap().contains(0.1)
            };
            let covered = (0..1000).filter(covers).count();
            assert!((935..=most).contains(&covered), "{covered} of 1000 with {trials} trials");
        }
        assert_eq!(paired_means(&[[Some(1.0), None]]), ([Some(1.0), None], None));
    }
}
