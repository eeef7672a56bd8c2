//! `balance` when it is stopped, and how well it and `tune` foresee their work.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fairfight::{Balance, Design, Destination, Error, Progress, Simulator, Tune};

use crate::support::Sandbox;

const ROSTER: &str = "attributes = { hp = {}, atk = {} }
rules = { health = 'hp', hit = 'chance(60)', damage = 'a.atk * random(50, 150) / 100' }
[heroes]
ant = { hp = 43, atk = 12 }
bee = { hp = 52, atk = 16 }
cat = { hp = 61, atk = 14 }
dog = { hp = 77, atk = 17 }
elk = { hp = 94, atk = 9 }
fox = { hp = 58, atk = 13 }
";
const TEAMS: &str = "[teams]\na = ['dog']\nb = ['cat']\n";

/// A simulator that is stopped after this many battles, and all the progress that it tells of.
fn watched(most: u64) -> (Simulator, Arc<Mutex<Vec<Progress>>>) {
    let (stop, told) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (flag, list) = (stop.clone(), told.clone());
    let simulator = Simulator::new().with_threads(1).unwrap().with_stop_flag(stop);
    let simulator = simulator.with_progress(move |progress| {
        list.lock().unwrap().push(progress);
        flag.fetch_or(progress.played > most, Relaxed);
    });
    (simulator, told)
}

/// Whether it was interrupted, and the battles that it played.
fn play(balance: &Balance, sandbox: &Sandbox, folder: &str, most: u64) -> (bool, u64) {
    let (simulator, told) = watched(most);
    let is_interrupted =
        match balance.play_into(&Destination::new(sandbox.path(folder)), &simulator) {
            Err(Error::Interrupted) => true,
            other => other.map(|_| false).unwrap(),
        };
    (is_interrupted, told.lock().unwrap().last().map_or(0, |it| it.played))
}

#[test]
fn an_interrupted_search_leaves_its_best_patch_and_goes_on_to_the_same_one() {
    let sandbox = Sandbox::new();
    let balance = Balance::new(&Design::parse(ROSTER).unwrap()).battles(30_000);
    let (_, all) = play(&balance, &sandbox, "whole", u64::MAX);
    let (is_interrupted, first) = play(&balance, &sandbox, "cut", all / 2);
    assert!(is_interrupted && !sandbox.rows("cut/patch.csv").is_empty());
    assert!(sandbox.read("cut/patch.md").contains("Unconfirmed: the best patch so far"));
    for row in sandbox.rows("cut/goals.csv") {
        assert_eq!([&row["met"], &row["confirmed"]], ["false"; 2]);
        assert!((row["after"].parse::<f64>().unwrap() - 0.5).abs() < 0.08, "{row:?}");
    }

    let (is_interrupted, rest) = play(&balance, &sandbox, "cut", u64::MAX);
    assert!(!is_interrupted && first + rest <= all + 30_000, "{first} and {rest} of {all}");
    assert_eq!(sandbox.csv_files("cut"), sandbox.csv_files("whole"));
    assert!(!sandbox.path("cut/.unfinished").exists());
}

#[test]
fn a_stopped_search_never_replaces_a_finished_one() {
    let sandbox = Sandbox::new();
    let balance = Balance::new(&Design::parse(ROSTER).unwrap()).battles(30_000);
    let (_, all) = play(&balance, &sandbox, "out", u64::MAX);
    let kept = || (sandbox.csv_files("out"), sandbox.read("out/patch.md"), sandbox.manifest("out"));
    let finished = kept();
    for _ in 0..2 {
        assert!(play(&balance, &sandbox, "out", all / 4).0 && kept() == finished);
        assert_eq!(sandbox.manifest("out/so-far")["stopped"], true);
    }
    let (is_interrupted, rest) = play(&balance, &sandbox, "out", u64::MAX);
    assert!(!is_interrupted && rest < all && kept() == finished);

    sandbox.write("game.toml", [ROSTER, TEAMS].concat());
    let other = "balance game.toml --adjust heroes.dog.hp --battles 2k --force --out out";
    sandbox.fails(&format!("{other} --time 1e-9s --chart-format svg"), 1, "left as they are");
    assert!(kept() == finished && sandbox.path("out/so-far-2/report.html").exists());
    let stopped = balance.time(Duration::from_nanos(1)).play(&Simulator::new()).unwrap();
    stopped.save(&Destination::new(sandbox.path("out")).force(true)).unwrap();
    assert!(kept() == finished);
    sandbox.run(&format!("{other} --no-charts"));
    assert!(kept() != finished && !sandbox.path("out/.unfinished").exists());
}

#[test]
fn an_interruption_inside_one_long_reading_loses_only_a_part_of_it() {
    let sandbox = Sandbox::new();
    for (name, teams) in [("roster", ""), ("battle", TEAMS)] {
        let design = Design::parse(&[ROSTER, teams].concat()).unwrap();
        // Its first reading has a million battles.
        let balance = Balance::new(&design).battles(16_000_000);
        for _ in 0..4 {
            assert!(!sandbox.path(&format!("{name}/patch.md")).exists());
            assert!(play(&balance, &sandbox, name, 200_000).0);
        }
        assert!(play(&balance, &sandbox, name, 400_000).0);
        assert!(
            sandbox.read(&format!("{name}/patch.md")).contains("stopped before it had a patch")
        );
    }
}

#[test]
fn runs_that_are_out_of_time_add_up_to_the_whole_search() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", [ROSTER, TEAMS].concat());
    let command = "balance game.toml --adjust heroes.dog.hp --battles 20k --format csv --no-charts";
    sandbox.ok(&format!("{command} --out whole"));
    let first = sandbox.run(&format!("{command} --time 1e-9s --out cut"));
    assert!(first.code == 1 && first.stdout.starts_with("Unconfirmed"), "{first:#?}");
    assert!(first.stdout.contains("Run it again to go on"), "{first:#?}");
    assert!(first.stdout.contains("figures are rough"), "{first:#?}");
    assert!(
        sandbox.ok(&format!("{command} --time 1h --out cut")).stderr.contains("resuming after")
    );
    assert_eq!(sandbox.csv_files("cut"), sandbox.csv_files("whole"));
    sandbox.fails(&format!("{command} --time 2"), 2, "such as 90s, 2m or 1h");

    // However short the time, each run gets somewhere.
    let design = Design::load(sandbox.path("game.toml")).unwrap();
    let balance = Balance::new(&design).adjust("heroes.dog.hp").battles(20_000);
    let balance = balance.time(Duration::from_nanos(1));
    let is_over = |_: &_| {
        assert!(play(&balance, &sandbox, "steps", u64::MAX).1 > 0);
        // Each run is too short to measure the file as it is in full, until the last.
        let notes = sandbox.read("steps/patch.md");
        let is_stopped = sandbox.path("steps/.unfinished").exists();
        if notes.contains('→') {
            assert_eq!(notes.contains("figures are rough"), is_stopped, "{notes}");
        }
        !sandbox.path("steps/.unfinished").exists()
    };
    assert!((0..200).find(is_over).is_some_and(|runs| runs > 5));
    assert_eq!(sandbox.csv_files("steps"), sandbox.csv_files("whole"));
}

fn assert_foreseen(
    name: &str,
    play: impl FnOnce(&Simulator) -> fairfight::Result<fairfight::Results>,
) {
    let (simulator, told) = watched(u64::MAX);
    play(&simulator).unwrap();
    let told = told.lock().unwrap();
    let all = told.last().unwrap().played as f64;
    for Progress { played, expected, .. } in told.iter() {
        let surprise = all / *expected as f64;
        assert!((1.0 / 3.0..3.0).contains(&surprise), "{name}: {expected} of {all} after {played}");
    }
}

#[test]
fn the_battles_of_a_search_are_foreseen_within_a_factor_of_three_throughout() {
    let [roster, duel] = ["", TEAMS].map(|teams| Design::parse(&[ROSTER, teams].concat()).unwrap());
    for size in 1..=3 {
        assert_foreseen("roster", |it| Balance::new(&roster).size(size).battles(20_000).play(it));
    }
    assert_foreseen("duel", |it| Balance::new(&duel).battles(20_000).play(it));
    for range in ["20..400", "40..70", "30..80:10"] {
        let tune = Tune::new(&duel, &format!("heroes.dog.hp={range}")).battles(20_000);
        assert_foreseen(range, |it| tune.play(it));
    }
}

#[test]
fn few_battles_make_a_short_search() {
    let (simulator, told) = watched(u64::MAX);
    let design = Design::parse(&[ROSTER, TEAMS].concat()).unwrap();
    Balance::new(&design).battles(300).play(&simulator).unwrap();
    let played = told.lock().unwrap().last().unwrap().played;
    assert!(played < 60 * 300, "{played}");
}
