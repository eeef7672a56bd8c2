//! `replay`, and `Replay` in the library.

use fairfight::model::Team;
use fairfight::{Design, Replay};

use super::{assert_shows, drawn, stems};
use crate::support::{Sandbox, case};

const RESULT: [&str; 4] = ["winner", "rounds", "damage_a", "damage_b"];

#[test]
fn a_thousand_replays_agree_with_the_batch() {
    let sandbox = Sandbox::new();
    let settings = ["rules.formation=shuffled", "rules.max_rounds=22"];
    let same = format!("squad.toml --seed 9 --set {} --set {}", settings[0], settings[1]);
    sandbox.ok(&format!("run {same} --battles 1000 --per-battle --no-charts --out out"));
    let rows = sandbox.rows("out/battles.csv");
    assert_eq!(rows.len(), 1000);
    assert!(
        ["a", "b", "draw"].iter().all(|winner| rows.iter().any(|row| row["winner"] == *winner))
    );

    let scenario =
        Design::load(case("squad")).unwrap().with_settings(settings).unwrap().scenario().unwrap();
    for (battle, row) in rows.iter().enumerate() {
        let replay = Replay::new(&scenario, 9, battle as u64);
        let winner = replay.winner().map_or("draw", Team::key).to_owned();
        let [a, b] = Team::BOTH.map(|team| replay.damage(team).to_string());
        assert_eq!([winner, replay.rounds().to_string(), a, b], RESULT.map(|key| row[key].clone()));
    }
    for battle in [0, 500, 999] {
        let told = sandbox.ok(&format!("replay {same} --battle {battle} --json")).json();
        let expected = RESULT.map(|key| rows[battle][key].clone());
        assert_eq!(RESULT.map(|key| told[key].to_string().replace('"', "")), expected);
        let events = told["events"].as_array().unwrap();
        let by_a = events
            .iter()
            .filter(|event| event["actor"].as_str().is_some_and(|who| who.starts_with("a.")));
        assert_eq!(
            told["damage_a"],
            by_a.filter_map(|event| event["damage"].as_u64()).sum::<u64>()
        );
        assert_eq!(events.last().unwrap()["round"], told["rounds"]);
    }
}

/// Order and hits are certain here, so all but the rolls follows from the rules.
const CERTAIN: &str = r#"
name = "certain"
rules = { initiative_die = 0, hit_base = 200, damage_rounding = "carry", start_distance = 31 }
powers.sting = { effect = { agility = -5 }, duration = 0 }
heroes.wasp = { strength = 110, endurance = 50, agility = 50, speed = 20, powers = ["sting"] }
heroes.slug = { strength = 0, endurance = 12, agility = 50, speed = 0 }
teams = { a = ["wasp"], b = ["slug"] }
"#;

#[test]
fn the_verbose_form_has_every_move_and_all_the_arithmetic() {
    let sandbox = Sandbox::new();
    sandbox.write("certain.toml", CERTAIN);
    let story = sandbox.ok("replay certain.toml --battle 4 --verbose").stdout;
    let without_roll = |line: &str| match line.split_once(" against ") {
        Some((_, rest)) => format!("    rolls N against {rest}\n"),
        None => format!("{line}\n"),
    };
    let expected = "\
Battle 4 is won by Team A in 3 rounds.
certain: battle 4, seed 0

Team A
  wasp at (0, 0, 0): strength 110, endurance 50, agility 50, speed 20

Team B
  slug at (31, 0, 0): strength 0, endurance 12, agility 50, speed 0

Round 1
  order (speed+roll): wasp 20+0=20, slug 0+0=0
  wasp draws sting (range 1) for slug
    moves 20 from (0, 0, 0) to (20, 0, 0), 11 away: out of range, so the turn ends
  slug draws unarmed (range 1) for wasp
    moves 0 from (31, 0, 0) to (31, 0, 0), 11 away: out of range, so the turn ends
  endurance: wasp 50, slug 12

Round 2
  order (speed+roll): wasp 20+0=20, slug 0+0=0
  wasp draws sting (range 1) for slug
    moves 10 from (20, 0, 0) to (30, 0, 0), 1 away
    targets: slug
    rolls N against slug, needing 220 or less: hit
      raw = 50 + (110 + 20) - (50 + 12) = 118
      damage = 118 * (100 + 50) / 2000 = 8.85, rounded to 8 with 1700 carried on; slug has 4 endurance
      sting lands on slug through round 2: agility -5 (now 45)
  slug draws unarmed (range 1) for wasp
    targets: wasp
    rolls N against wasp, needing 175 or less: hit
      raw = 50 + (0 + 0) - (50 + 50) = -50, which counts as 0
      damage = 0 * (100 + 4) / 2000 = 0; wasp has 50 endurance
  sting ends on slug
  endurance: wasp 50, slug 4

Round 3
  order (speed+roll): wasp 20+0=20, slug 0+0=0
  wasp draws sting (range 1) for slug
    targets: slug
    rolls N against slug, needing 220 or less: hit
      raw = 50 + (110 + 20) - (50 + 4) = 126
      damage = (126 * (100 + 50) + 1700 carried) / 2000 = 10.3, rounded to 10 with 600 carried on; slug has 0 endurance
    slug is down
  endurance: wasp 50

Battle 4 is won by Team A in 3 rounds.
Damage dealt: 18 by Team A, 0 by Team B.
";
    assert_eq!(story.lines().map(without_roll).collect::<String>(), expected);

    let mut told = String::new();
    let scenario = Design::parse(CERTAIN).unwrap().scenario().unwrap();
    Replay::new(&scenario, 0, 4).narrate(|line| told += &format!("{line}\n"));
    assert_eq!(told, story.split_once('\n').unwrap().1);
}

#[test]
fn the_brief_form_has_a_line_for_each_action() {
    let sandbox = Sandbox::new();
    sandbox.write("certain.toml", CERTAIN);
    let expected = "\
Battle 4 is won by Team A in 3 rounds.
certain: battle 4, seed 0

Team A
  endurance: wasp 50

Team B
  endurance: slug 12

Round 1
  wasp moves 20 to use sting on slug: still 11 away
  slug moves 0 to use unarmed on wasp: still 11 away
  endurance: wasp 50 | slug 12

Round 2
  wasp moves 10 and uses sting on slug: 8 damage (4 left), agility -5 (now 45) through round 2
  slug uses unarmed on wasp: 0 damage (50 left)
  sting ends on slug
  endurance: wasp 50 | slug 4

Round 3
  wasp uses sting on slug: 10 damage (0 left)
    slug is down
  endurance: wasp 50

Battle 4 is won by Team A in 3 rounds.
Damage dealt: 18 by Team A, 0 by Team B.
";
    assert_eq!(sandbox.ok("replay certain.toml --battle 4").stdout, expected);
}

#[test]
fn rounds_narrow_either_form() {
    let sandbox = Sandbox::new();
    sandbox.write("certain.toml", CERTAIN);
    for form in ["", "--verbose"] {
        let parts = |rounds: &str| {
            let told =
                sandbox.ok(&format!("replay certain.toml --battle 4 {form} {rounds}")).stdout;
            Vec::from_iter(told.split("\n\n").map(String::from))
        };
        // The title, two teams, three rounds and the verdict.
        let whole = parts("");
        for (rounds, kept) in [
            ("2", &[0, 4, 6][..]),
            ("2..", &[0, 4, 5, 6]),
            ("2..9", &[0, 4, 5, 6]),
            ("..1", &[0, 1, 2, 3, 6]),
        ] {
            let expected = Vec::from_iter(kept.iter().map(|&part| whole[part].clone()));
            assert_eq!(parts(&format!("--rounds {rounds}")), expected);
        }
    }
}

#[test]
fn what_cannot_be_shown_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("certain.toml", CERTAIN);
    for (options, message) in [
        ("--rounds 4..", "has only 3 rounds, so there is no round 4; give --rounds"),
        ("--rounds 0", "counting from 1"),
        ("--rounds 3..2", "a first and a last"),
        ("--rounds -1", "3..5"),
        ("--member wsap", "did you mean `wasp`?"),
        ("--member b.wasp", "unknown member `b.wasp`"),
        ("--member wasp --json", "cannot be used with"),
        ("--rounds 1 --json", "cannot be used with"),
    ] {
        sandbox.fails(&format!("replay certain.toml --battle 4 --out out {options}"), 2, message);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn out_draws_endurance_and_moves_from_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write("certain.toml", CERTAIN);
    let charts = drawn(&sandbox, "replay certain.toml --battle 4");
    assert_eq!(stems(&sandbox, ".svg"), ["endurance", "moves"]);
    assert_shows(&charts[0], &["won by Team A in 3 rounds", "wasp", "slug", "battle 4 · seed 0"]);
    assert_shows(&charts[1], &["wasp of Team A moves furthest: 30.0"]);
    let track = sandbox.rows("out/track.csv");
    let of_slug =
        track.iter().filter(|row| row["id"] == "slug").map(|row| row["endurance"].as_str());
    assert_eq!(of_slug.collect::<Vec<_>>(), ["12", "12", "4", "0"]);
    sandbox.fails("replay certain.toml --battle 5 --out out", 2, "--force");
}

#[test]
fn a_long_stalemate_keeps_evenly_spaced_rounds() {
    let sandbox = Sandbox::new();
    let stalemate =
        "--set rules.hit_base=-9999 --set rules.max_rounds=5001 --set rules.start_distance=0";
    let charts = drawn(&sandbox, &format!("replay duel.toml --battle 0 {stalemate}"));
    assert_shows(&charts.join(" "), &["a draw after 5", "Nobody moves"]);
    let rounds: Vec<_> = sandbox
        .rows("out/track.csv")
        .into_iter()
        .step_by(2)
        .map(|row| row["round"].clone())
        .collect();
    assert_eq!((rounds.len(), rounds[1].as_str(), rounds[834].as_str()), (835, "6", "5001"));
}

#[test]
fn the_battle_must_be_one_that_a_batch_can_have() {
    let sandbox = Sandbox::new();
    sandbox.fails("replay duel.toml", 2, "--battle");
    sandbox.fails("replay duel.toml --battle -1", 2, "--battle");
    sandbox.fails("replay duel.toml --battle 1e12", 2, "numbered from 0");
    assert_shows(
        &sandbox.ok("replay duel.toml --battle 999999999999").stdout,
        &["Battle 999999999999 is won"],
    );
}

#[test]
fn a_game_without_space_has_no_map_whatever_its_health_is_called() {
    let sandbox = Sandbox::new();
    let game = "attributes.endurance = 9\nrules = { health = 'endurance', damage = 'd6' }\n\
                heroes.imp = {}\nteams = { a = ['imp'], b = ['imp'] }";
    sandbox.write("game.toml", game);
    drawn(&sandbox, "replay game.toml --battle 0");
    assert_eq!(stems(&sandbox, ".svg"), ["endurance"]);
}
