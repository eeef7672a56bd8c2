//! `[[expect]]` in each command that judges it.

use crate::support::{Ran, Sandbox};

const OUT: &str = "--no-charts --force --out out";

const ROSTER: &str = "attributes = { hp = 30 }
rules = { health = 'hp', damage = 'd6', reroll_initiative = false }
heroes = { knight = {}, mage = { hp = 12 }, imp = { hp = 20 } }
";
const TEAMS: &str = "teams = { a = ['imp'], b = ['imp'] }\n";

fn expect(metric: &str, bounds: &str) -> String {
    format!("[[expect]]\nmetric = '{metric}'\n{bounds}\n")
}

fn with_game(parts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", parts.concat());
    sandbox
}

#[test]
fn a_goal_that_nothing_could_check_is_an_input_error_but_the_file_still_opens() {
    for metric in ["comeback_rate", "score_a", "win_rate_b_low"] {
        let sandbox =
            with_game(&[ROSTER, &expect("draw_rate", "max = 1"), &expect(metric, "min = 0.99")]);
        for command in ["check", "tournament --battles 10", "balance --battles 10"] {
            let said = sandbox
                .fails(&format!("{command} game.toml"), 2, &format!("could check `{metric}`"))
                .stderr;
            assert!(said.contains("game.toml:7") && said.contains("add a [teams] table"), "{said}");
        }
        let said = sandbox.ok(&format!("compare game.toml game.toml --battles 10 {OUT}")).stderr;
        assert!(said.contains("does not check") && said.contains(metric), "{said}");
    }
}

#[test]
fn a_tournament_checks_every_goal_where_balance_measures_it() {
    // In the file's battle, a mirror, the score is 50%, and a battle takes about six rounds. The knight
    // and the mage together beat the imp nearly always, in about three.
    let cases = [
        ("score_a", "max = 0.6", [0, 1]),
        ("score_a_low", "min = 0.9", [1, 0]),
        ("mean_rounds", "max = 4.5", [1, 0]),
        ("win_rate_a", "min = 0.9", [1, 1]),
        ("comeback_rate", "min = 0.99", [1, 1]),
        ("first_mover_wins", "min = 0.3", [0, 0]),
    ];
    for (metric, bounds, codes) in cases {
        let always = expect("hero_score", "min = 0");
        let sandbox = with_game(&[ROSTER, TEAMS, &always, &expect(metric, bounds)]);
        for (field, code) in ["", "--against teams.b"].into_iter().zip(codes) {
            let options = format!("game.toml --size 2 {field} --battles 2k {OUT}");
            let ran = sandbox.run(&format!("tournament {options}"));
            assert!(
                ran.code == code && !ran.stdout.contains("`fairfight verify` checks"),
                "{metric} {field} {ran:#?}"
            );
            assert_eq!(ran.stderr.contains("goal failed: the "), code == 1);
            // The limit is never reached, so no patch changes anything.
            let ran =
                sandbox.run(&format!("balance {options} --adjust rules.max_rounds=999..1000"));
            assert_eq!(ran.code, code, "{metric} {field} {ran:#?}");
        }
    }
}

#[test]
fn score_a_against_team_a_is_the_fixed_teams() {
    let sandbox = with_game(&[ROSTER, TEAMS, &expect("score_a", "max = 0.1")]);
    let tournament = format!("tournament game.toml --size 2 --battles 500 {OUT} --against");
    sandbox.ok(&format!("{tournament} teams.a"));
    sandbox.fails(&format!("{tournament} teams.b"), 1, "should be at most 10%");
}

#[test]
fn a_story_is_as_long_as_its_goal_needs() {
    let sandbox = Sandbox::with_fault("story-expect-few-battles");
    let told = |options: &str| {
        sandbox.run(&format!("run game.toml {options} --tables story {OUT}"));
        let battles: u64 = sandbox.rows("out/story.csv")[0]["battles"].parse().unwrap();
        (battles, sandbox.rows("out/expectations.csv").remove(0))
    };
    // The goal is 45% to 55%, and the truth about 50%. A moment's story has 100 battles.
    let (battles, row) = told("--battles 10k");
    assert!((800..10_000).contains(&battles), "{battles}");
    assert_eq!([&row["met"], &row["in_doubt"]], ["true", "false"]);
    let (battles, row) = told("--battles 250");
    assert_eq!((battles, &*row["in_doubt"]), (250, "true"));
}

#[test]
fn a_goal_that_something_never_happens_is_held_to_every_battle() {
    let sandbox = with_game(&[ROSTER, TEAMS, &expect("flawless_rate", "min = 1")]);
    sandbox.ok(&format!("run game.toml --battles 9k {OUT}"));
    assert_eq!(sandbox.rows("out/story.csv")[0]["battles"], "9000");
}

#[test]
fn robustness_judges_against_the_files_goal() {
    let sandbox = Sandbox::with_fault("robustness-ignores-goal");
    // With few battles the file itself is in doubt, but a large move is not.
    for battles in ["20k", "1k"] {
        let said = sandbox.run(&format!("robustness game.toml --battles {battles} {OUT}")).stdout;
        assert!(said.starts_with("The result depends on the rules"), "{said}");
        let rows = sandbox.rows("out/readings.csv");
        let score = |row: &std::collections::BTreeMap<String, String>| {
            row["score_a"].parse::<f64>().unwrap()
        };
        let far = Vec::from_iter(rows.iter().filter(|row| (score(row) - 0.8).abs() > 0.15));
        assert!(far.iter().any(|row| score(row) > 0.99) && far.iter().any(|row| score(row) < 0.6));
        assert!(far.iter().all(|row| row["judgement"] == "breaks"), "{rows:?}");
    }
    let said = sandbox.ok(&format!("robustness game.toml --battles 20k {OUT}"));
    assert!(
        said.stdout.contains("meets its goal (a score of 77% to 83% for team a)")
            && said.stderr.is_empty(),
        "{said:#?}"
    );
    let weaker = format!("robustness game.toml --set heroes.knight.hp=30 --battles 2k {OUT}");
    assert!(sandbox.fails(&weaker, 1, "should be 77% to 83%").stdout.contains("misses its goal"));
}

#[test]
fn robustness_judges_goals_that_the_score_does_not_show() {
    // A mirror is even under any rule. But acting first is worth nothing if the order is drawn
    // again each round, or if deaths wait for the round's end.
    let goals = expect("first_mover_wins", "min = 0.55") + &expect("mean_rounds", "max = 20");
    let sandbox = with_game(&[ROSTER, TEAMS, &goals]);
    let said = sandbox.ok(&format!("robustness game.toml --battles 10k {OUT}")).stdout;
    assert!(
        said.contains("is even and meets its goals")
            && said.contains("(the first-turn win rate at "),
        "{said}"
    );
    for row in sandbox.rows("out/readings.csv") {
        assert_eq!(row["judgement"] == "breaks", row["value"] != "turn", "{row:?}");
    }
}

#[test]
fn a_goal_met_at_one_point_of_the_files_sweep_is_said_to_be() {
    let sandbox = Sandbox::with_fault("balance-ignores-sweep");
    let options = format!("game.toml --set constants.level=7 --battles 20k {OUT}");
    let said = sandbox.ok(&format!("balance {options} --adjust heroes.boss.base")).stdout;
    assert!(
        said.lines().next().unwrap().contains("the goal at constants.level = 7 alone"),
        "{said}"
    );
    assert!(sandbox.read("out/patch.md").contains("level = 7 alone"));
    assert!(
        sandbox
            .run(&format!("run {options}"))
            .stdout
            .contains("checked at constants.level = 7 alone")
    );
}

#[test]
fn tune_aims_at_the_files_goal_unless_it_is_given_a_target() {
    let sandbox = Sandbox::with_fault("balance-ignores-sweep");
    for (option, target) in [("", "0.8"), ("--target 0.5", "0.5")] {
        sandbox.run(&format!(
            "tune game.toml --vary heroes.boss.base=20..45 --battles 2k {option} {OUT}"
        ));
        assert_eq!(sandbox.rows("out/answers.csv")[0]["target"], target);
    }
}

#[test]
fn a_patch_in_fine_steps_passes_a_plain_run_on_other_seeds() {
    let game = "attributes = { hp = 1, aim = { default = 70, decimals = 2 } }
        rules = { health = 'hp', hit = 'chance(a.aim)', damage = 1 }
        heroes = { fox = { aim = 90 }, hen = { aim = 40 } }
        teams = { a = ['fox'], b = ['hen'] }\n";
    let sandbox = with_game(&[game, &expect("score_a", "min = 0.45\nmax = 0.55")]);
    sandbox.ok(&format!("balance game.toml --adjust heroes.fox.aim=1..90:0.01 {OUT}"));
    for seed in 1..=20 {
        sandbox
            .ok(&format!("run out/patched/game.toml --seed {seed} --tables summary --no-charts"));
    }
}

/// Nobody falls within the limit, so every battle is drawn.
const DRAWN: &str = "--set rules.max_rounds=1 --battles 300";

#[test]
fn draws_meet_no_goal_on_the_score_unless_the_file_bounds_them() {
    let even = expect("score_a", "min = 0.45\nmax = 0.55");
    let [plain, bounded] = [String::new(), expect("draw_rate", "max = 1")]
        .map(|draws| with_game(&[ROSTER, TEAMS, &even, &draws]));
    for command in [
        "run game.toml",
        "sweep game.toml --vary heroes.imp.hp=20,21",
        "robustness game.toml",
        "tournament game.toml",
        "tournament game.toml --against teams.b",
    ] {
        let command = format!("{command} {DRAWN} {OUT}");
        plain.fails(&command, 1, "means little, as the battles are mostly draws");
        assert!(!bounded.ok(&command).stdout.contains("misses its goal"), "{command}");
    }
    plain.run(&format!("run game.toml {DRAWN} {OUT}"));
    assert_eq!(plain.rows("out/expectations.csv")[0]["met"], "false");
}

#[test]
fn balance_passes_no_hero_whom_a_tournament_fails_for_draws() {
    let goals = expect("hero_score", "min = 0.4\nmax = 0.6") + &expect("draw_rate", "max = 1");
    let sandbox = with_game(&[ROSTER, &goals]);
    sandbox.fails(&format!("tournament game.toml {DRAWN} {OUT}"), 1, "mostly draws");
    // One round makes everyone even.
    let adjust = "--adjust rules.max_rounds=1..2 --set rules.max_rounds=2";
    assert_eq!(sandbox.run(&format!("balance game.toml {adjust} --battles 3k {OUT}")).code, 1);
    let goals = sandbox.rows("out/goals.csv");
    let guard = goals.iter().find(|row| row["metric"] == "draw_rate" && row["subject"] == "knight");
    assert_eq!(guard.map(|row| [&*row["max"], &*row["met"]]), Some(["0.5", "false"]));
}

#[test]
fn goals_leave_the_hash_of_robustness_as_it_was_released() {
    let sandbox = with_game(&[ROSTER, TEAMS, &expect("score_a", "min = 0.1")]);
    sandbox.ok(&format!("robustness game.toml --battles 100 {OUT}"));
    assert_eq!(sandbox.manifest("out")["study_hash"], "d4ffff037757bfd2");
}

#[test]
fn a_goal_on_a_win_rate_is_not_steered_to_an_even_score() {
    let teams = "teams = { a = ['knight'], b = ['imp'] }\n";
    for (metric, bounds) in [("win_rate_a", "min = 0.8"), ("win_rate_b_high", "max = 0.2")] {
        let sandbox = with_game(&[ROSTER, teams, &expect(metric, bounds)]);
        let said = sandbox.ok(&format!("balance game.toml --against teams.b --battles 3k {OUT}"));
        assert!(said.stdout.starts_with("No patch is needed"), "{said:#?}");
        assert!(said.stdout.contains("on the file's own two teams"), "{said:#?}");

        let tune = format!("tune game.toml --vary heroes.imp.hp=10..40 --battles 500 {OUT}");
        sandbox.fails(&tune, 2, "give that score with --target");
        sandbox.ok(&format!("{tune} --target 0.9"));
    }
    let sandbox = with_game(&[ROSTER, teams, &expect("win_rate_a", "min = 0.4")]);
    sandbox.ok(&format!("tune game.toml --vary heroes.imp.hp=10..40 --battles 500 {OUT}"));
}

#[test]
fn balance_gives_no_value_to_a_figure_of_battles_that_nobody_won() {
    let goals = expect("winner_members_left", "max = 2") + &expect("draw_rate", "max = 1");
    let sandbox = with_game(&[ROSTER, TEAMS, &goals]);
    let balance =
        format!("balance game.toml {DRAWN} --chart-format svg --force --out out --adjust");
    let ran = sandbox.run(&format!("{balance} rules.max_rounds=1..2"));
    assert!(ran.code == 1 && ran.stdout.contains("no winner"), "{ran:#?}");
    let row = sandbox.rows("out/goals.csv").remove(0);
    assert_eq!([&row["before"], &row["after"], &row["met"]], ["", "", "false"]);
    assert!(sandbox.read("out/goals.svg").contains("was no winner"));

    sandbox.ok(&format!("{balance} rules.max_rounds=1..20"));
    let row = sandbox.rows("out/goals.csv").remove(0);
    assert!(row["before"].is_empty() && row["after"].parse() == Ok(1.0), "{row:?}");
}

#[test]
fn a_patch_is_given_though_its_copies_cannot_be_checked() {
    let sandbox = with_game(&[ROSTER, "teams = { a = ['knight'], b = ['imp'] }"]);
    let mut balance = sandbox.command(&format!("balance game.toml --battles 3k {OUT}"));
    let ran = Ran::of(balance.envs(["TMPDIR", "TMP"].map(|name| (name, sandbox.path("missing")))));
    assert!(ran.code == 0 && ran.stderr.contains("as they could not be checked"), "{ran:#?}");
    assert!(!sandbox.rows("out/patch.csv").is_empty() && !sandbox.path("out/patched").exists());
}
