//! How often the 95% intervals hold the exact value. `--nocapture` prints the shares, and
//! `COVERAGE_SEEDS` measures them over more seeds than 1,000.

use std::ops::RangeInclusive;

use fairfight::{Compare, Result, Results, Run, Simulator, Tune};
use rayon::prelude::*;

use super::known::*;

const NOMINAL: RangeInclusive<f64> = 0.93..=0.97;
/// Near 0% and 100%, counts are so few that intervals can only cover more.
const AT_LEAST: RangeInclusive<f64> = 0.93..=1.0;

/// Plays a study under every seed. A check is a row of `table`, a column, and its true value.
fn assert_coverage<const N: usize>(
    label: &str,
    allowed: RangeInclusive<f64>,
    play: impl Fn(&Simulator) -> Result<Results> + Sync,
    table: &str,
    checks: [(usize, &str, f64); N],
) {
    let seeds: u64 = std::env::var("COVERAGE_SEEDS").map_or(1000, |count| count.parse().unwrap());
    let trial = |seed| {
        let rows = rows(&play(&Simulator::new().with_seed(seed)).unwrap(), table);
        checks.map(|(row, column, truth)| rows[row].covers(column, truth))
    };
    let trials: Vec<_> = (0..seeds).into_par_iter().map(trial).collect();
    for (check, (_, column, truth)) in checks.iter().enumerate() {
        let share = trials.iter().filter(|covered| covered[check]).count() as f64 / seeds as f64;
        println!("{label}, {column} of {truth:.4}: {:.1}%", 100.0 * share);
        assert!(allowed.contains(&share), "{label}: {column} is covered {share} of the time");
    }
}

#[test]
fn plain_runs_cover() {
    let name = "heal-and-round-limit";
    let (design, exact) = (case(name), |figure| expected(name, figure));
    let run = Run::new(&design).battles(200).tables(["summary"]);
    let [wins, draws, rounds] =
        ["win_rate_a", "draw_rate", "mean_rounds"].map(|figure| (0, figure, exact(figure)));
    let score = (0, "score_a", wins.2 + draws.2 / 2.0);
    assert_coverage(
        "run",
        NOMINAL,
        |simulator| run.play(simulator),
        "summary",
        [wins, draws, score, rounds],
    );
}

#[test]
fn runs_that_stop_at_a_precision_cover() {
    let design = sudden_death(&[]);
    let run = Run::new(&design).precision(0.02).tables(["summary"]);
    let checks = [(0, "win_rate_a", hare_wins(0, 1.0))];
    assert_coverage("precision", NOMINAL, |simulator| run.play(simulator), "summary", checks);
}

#[test]
fn rates_near_the_edges_cover_at_least_as_often() {
    // Hare hits once in a hundred: about one win a run, where Wilson's own interval covers 92%.
    let design = sudden_death(&["heroes.toad.agility=109"]);
    let rare = hare_wins(-49, 1.0);
    let checks = [(0, "win_rate_a", rare), (0, "win_rate_b", 1.0 - rare)];
    let run = Run::new(&design).tables(["summary"]);
    for (label, run) in
        [("rare run", run.clone().battles(100)), ("rare precision", run.precision(0.0075))]
    {
        assert_coverage(label, AT_LEAST, |simulator| run.play(simulator), "summary", checks);
    }
}

#[test]
fn paired_differences_cover() {
    let [old, new] = ["rounding-down", "rounding-carry"];
    let compare = Compare::new(&case(old), &case(new)).battles(400);
    let change = |figure| expected(new, figure) - expected(old, figure);
    let checks =
        [(0, "difference", change("win_rate_a")), (4, "difference", change("mean_rounds"))];
    assert_coverage("compare", NOMINAL, |simulator| compare.play(simulator), "differences", checks);
}

#[test]
fn a_difference_that_rarely_shows_covers_at_least_as_often() {
    let compare =
        Compare::new(&sudden_death(&[]), &sudden_death(&["heroes.hare.agility=41"])).battles(100);
    let checks = [(0, "difference", hare_wins(1, 1.0) - hare_wins(0, 1.0))];
    assert_coverage(
        "rare compare",
        AT_LEAST,
        |simulator| compare.play(simulator),
        "differences",
        checks,
    );
}

#[test]
fn tuned_answers_cover() {
    // The true score lies near the edge of the tolerance, where stopping once sure would mislead.
    let truth = hare_wins(0, 1.0);
    let tune = Tune::new(&sudden_death(&[]), "heroes.hare.agility=40,90");
    let tune = tune.target(truth - 0.12).tolerance(0.1).battles(200);
    assert_coverage(
        "tune",
        NOMINAL,
        |simulator| tune.play(simulator),
        "answers",
        [(0, "score_a", truth)],
    );
}
