use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fairfight::model::Team;
use fairfight::{Coach, Design, Destination, Error, Results, Simulator};

use super::known::*;
use crate::support::{Sandbox, project_file};

fn game(name: &str) -> Design {
    Design::load(project_file(&format!("tests/data/play/{name}.toml"))).unwrap()
}

fn coach(design: &Design) -> Coach {
    Coach::new(design).battles(8000)
}

fn style(results: &Results) -> &str {
    std::str::from_utf8(results.file("style.toml").unwrap()).unwrap()
}

fn score(results: &Results, style: &str) -> Row {
    find(results, "styles", &[("style", style)])
}

/// The knight needs two hits in the three turns that it has. A thrust and a cut are the same, and
/// always hit; a swipe hits half of the time, and a shrug does nothing.
fn three_turns(powers: &str, more: &str) -> Design {
    Design::parse(&format!(
        r#"
        attributes = {{ hp = {{}}, speed = 0 }}
        rules = {{ health = "hp", order = "sides", initiative = "a.speed" }}
        heroes.knight = {{ hp = 3, speed = 1, powers = {powers} }}
        heroes.ogre = {{ hp = 2, powers = ["thrust"] }}
        teams = {{ a = ["knight"], b = ["ogre"] }}
        [powers]
        thrust = {{ damage = 1 }}
        cut = {{ damage = 1 }}
        swipe = {{ hit = "chance(50)", damage = 1 }}
        shrug = {{ damage = 0 }}
        {more}
        "#
    ))
    .unwrap()
}

#[test]
fn it_closes_most_of_the_gap_in_games_that_are_solved() {
    let known = std::fs::read_to_string(project_file("tests/data/play/expected.json")).unwrap();
    let known: serde_json::Map<_, _> = serde_json::from_str(&known).unwrap();
    assert_eq!(known.len(), 6);
    for (name, exact) in known {
        let [random, best] = ["random", "best"].map(|it| exact[it].as_f64().unwrap());
        let results =
            Coach::new(&game(&name)).battles(20_000).style_only(true).play(&simulator()).unwrap();
        score(&results, "random").assert_near("score", random, 0.015);
        let closed = (score(&results, "coached").number("score") - random) / (best - random);
        // More than all of it would mean that a rule was broken.
        assert!((0.85..1.04).contains(&closed), "{name}: {closed}\n{}", style(&results));
        assert!(style(&results).lines().all(|line| line.len() < 400), "{}", style(&results));
    }
}

#[test]
fn a_power_is_worth_what_is_lost_after_learning_to_do_without_it() {
    let results =
        coach(&three_turns(r#"["thrust", "swipe", "shrug"]"#, "")).play(&simulator()).unwrap();
    let tactic = |power| find(&results, "tactics", &[("power", power)]);
    assert_eq!(score(&results, "coached").number("score"), 1.0);
    score(&results, "random").assert_near("score", 0.5, 0.03);
    // Two of three swipes hit half of the time.
    tactic("thrust").assert_near("worth", 0.5, 0.03);
    assert_eq!([tactic("shrug").text("uses"), tactic("shrug").text("worth")], ["0", ""]);
    assert_says(&results, "Skill is worth ");
    assert_says(&results, "Hardest to do without: thrust (");

    let twins =
        coach(&three_turns(r#"["thrust", "cut", "shrug"]"#, "")).play(&simulator()).unwrap();
    let worths = column(&twins, "tactics", "worth");
    assert!(
        worths.contains(&"0".into()) && worths.iter().all(|it| ["0", ""].contains(&&**it)),
        "{worths:?}"
    );
}

#[test]
fn written_priorities_and_weights_are_set_aside_but_rules_are_kept() {
    let more = r#"lunge = { damage = 2, weight = 0, priority = -5 }
        cheat = { damage = 2, when = "round > 3" }"#;
    let results =
        coach(&three_turns(r#"["lunge", "cheat", "shrug"]"#, more)).play(&simulator()).unwrap();
    assert_eq!(["written", "coached"].map(|it| score(&results, it).number("score")), [0.0, 1.0]);
    assert_says(&results, "never gets the chance to use: cheat.");

    let results = coach(&game("elements")).style_only(true).play(&simulator()).unwrap();
    let wild = style(&results).lines().find(|line| line.starts_with("wild")).unwrap();
    assert!(!wild.contains("b.") && !wild.contains("target"), "{wild}");
}

#[test]
fn a_better_written_style_is_handed_back() {
    // A style's `when` can make a hero pass, which the coach never does.
    let dodger = "[styles.dodger]\nsuffer = { when = false }\nlucky_suffer = { when = false }\n";
    let design = game("luck").defining_styles(dodger).unwrap();
    let results = coach(&design).play(&simulator()).unwrap();
    assert!(rows(&results, "tactics").is_empty());
    assert_says(&results, "only in a style that it learned, and it hands back dodger.");
    assert_eq!(score(&results, "coached").text("score"), score(&results, "dodger").text("score"));
    assert!(style(&results).starts_with("[styles.coached]\n") && style(&results).contains("when"));
    assert_says(&results, "The coach found nothing better than the style dodger.");
}

#[test]
fn a_learned_style_brings_no_warning() {
    let (sandbox, game) = (Sandbox::new(), project_file("tests/data/games/chain-and-taunt.toml"));
    sandbox.write("game.toml", std::fs::read(game).unwrap());
    sandbox.ok("coach game.toml --battles 1000 --style-only --no-charts --out coached");
    let checked = sandbox.ok("check game.toml --style coached/style.toml");
    assert!(!checked.stderr.contains("style.toml"), "{}", checked.stderr);
}

#[test]
fn a_copy_of_random_play_aims_only_what_can_be_aimed() {
    // Any choices win, and as written the knight makes none.
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.toml",
        r#"
        attributes = { hp = {} }
        rules = { health = "hp", max_rounds = 9 }
        heroes = { knight = { hp = 9, powers = ["cut", "nap"] }, dummy = { hp = 1, powers = ["nap"] } }
        teams = { a = ["knight"], b = ["dummy"] }
        powers.cut = { damage = 1, weight = 0 }
        powers.nap = { affects = "self", change = { a.hp = 1 }, uses = 1 }
        "#,
    );
    sandbox.ok("coach game.toml --battles 1000 --style-only --no-charts --out coached");
    let style = sandbox.read("coached/style.toml");
    assert!(style.contains("cut = { priority = 0, weight = 1, target = \"random\" }"), "{style}");
    assert!(style.contains("nap = { priority = 0, weight = 1 }"), "{style}");
}

#[test]
fn a_game_without_choices_gets_a_plain_answer() {
    let results = coach(&game("wind-up")).team(Team::B).play(&simulator()).unwrap();
    assert_says(&results, "There is nothing to choose");
    assert_eq!(style(&results), "[styles.coached]\n");
    score(&results, "coached").assert_near("score", 1.0 - 0.033, 0.015);
}

#[test]
fn a_roster_learns_one_style_against_squads_that_play_as_written() {
    let design = three_turns(
        r#"["thrust", "shrug"]"#,
        "[heroes.page]\nhp = 3\npowers = [\"swipe\", \"shrug\"]",
    );
    let results = coach(&design).size(1).play(&simulator()).unwrap();
    score(&results, "written").assert_near("score", 0.5, 0.04);
    assert!(score(&results, "coached").number("score") > 0.6);
    assert_says(&results, "hardly ever uses: shrug.");
    assert_refused(
        coach(&design).size(1).team(Team::B).play(&simulator()),
        "the whole roster learns",
    );
    assert_refused(coach(&design).battles(10).play(&simulator()), "too few to learn from");
}

#[test]
fn the_style_is_the_same_on_any_threads_and_any_command_plays_it() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", std::fs::read(project_file("tests/data/play/focus.toml")).unwrap());
    sandbox.ok("coach game.toml --battles 5000 --threads 1 --out one");
    let json = sandbox
        .ok("coach game.toml --battles 5000 --threads 3 --out three --json --no-charts")
        .json();
    assert_eq!(sandbox.read("one/style.toml"), sandbox.read("three/style.toml"));
    assert_eq!(sandbox.csv_files("one"), sandbox.csv_files("three"));
    assert!(sandbox.read("one/report.html").contains("Skill is worth"));
    assert!(json["verdict"].as_str().unwrap().starts_with("Skill is worth"));

    sandbox.ok("run game.toml --style one/style.toml --battles 2500 --out run --no-charts");
    let coached = sandbox.rows("one/styles.csv").pop().unwrap();
    assert_eq!(sandbox.rows("run/summary.csv")[0]["score_a"], coached["score"]);
}

#[test]
fn its_best_style_so_far_is_kept_when_it_is_stopped() {
    let (sandbox, stop) = (Sandbox::new(), Arc::new(AtomicBool::new(false)));
    let simulator = Simulator::new().with_stop_flag(stop.clone());
    let simulator =
        simulator.with_progress(move |it| stop.store(it.played > 35_000, Ordering::Relaxed));
    let coach = Coach::new(&game("wind-up")).battles(30_000);
    let stopped = coach.play_into(&Destination::new(sandbox.path("out")), &simulator);
    assert!(matches!(stopped, Err(Error::Interrupted)));

    let design = game("wind-up").defining_styles(&sandbox.read("out/style.toml")).unwrap();
    let design = design.with_style(Team::A, "coached").unwrap();
    let results = fairfight::Run::new(&design).battles(2000).play(&Simulator::new()).unwrap();
    assert!(rows(&results, "summary")[0].number("score_a") > 0.4);

    // A coach starts afresh, so what it had learned before may be better.
    let earlier = sandbox.manifest("out");
    let stop = Arc::new(AtomicBool::new(false));
    let simulator = Simulator::new().with_seed(1).with_stop_flag(stop.clone());
    let simulator =
        simulator.with_progress(move |it| stop.store(it.played > 35_000, Ordering::Relaxed));
    coach.play_into(&Destination::new(sandbox.path("out")).force(true), &simulator).unwrap_err();
    assert!(sandbox.manifest("out") == earlier && sandbox.path("out/so-far/style.toml").exists());
}

#[test]
fn a_power_is_named_even_if_another_is_worth_far_more() {
    let results = Coach::new(&game("wind-up")).battles(20_000).play(&simulator()).unwrap();
    let worth = |power| find(&results, "tactics", &[("power", power)]).number("worth");
    assert!(worth("sword") > worth("drink") + 0.1);
    ["without: sword (", "drink (", "guard ("].iter().for_each(|it| assert_says(&results, it));
}

#[test]
fn a_style_for_those_who_learn_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", std::fs::read(project_file("tests/data/play/focus.toml")).unwrap());
    let coach = "coach game.toml --style random --battles 1000 --style-only --no-charts";
    sandbox.fails(coach, 2, "--style random does nothing here");
    sandbox.fails(&format!("{coach} --against teams.b"), 2, "--style random does nothing here");
    // Here it is their opponents' style.
    sandbox.ok(&format!("{coach} --team b --out b"));
    sandbox.ok(&format!("{coach} --size 1 --out roster"));
}

#[test]
fn the_summary_says_in_words_what_the_formulas_do() {
    let results = coach(&game("wind-up")).style_only(true).play(&simulator()).unwrap();
    assert_says(&results, "Good play favours guard when the enemies' total wound_up is higher");
}
