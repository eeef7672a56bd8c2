//! Styles of play, in a game without dice whose every outcome can be worked out by hand.

use fairfight::model::Team;
use fairfight::{Design, Run, Simulator};

use crate::games::column;
use crate::support::Sandbox;

/// The knight has one action, and the style decides what it does with it.
const YARD: &str = r#"
attributes = { hp = 50, rank = 0 }
rules = { health = "hp", max_rounds = 1, damage = 1, target = { highest = "b.rank" } }

[powers]
jab = { priority = 1 }
smash = { damage = 7 }
snipe = { damage = 3, target = { highest = "b.rank" } }
sweep = { damage = 2, type = "multiple", can_target = "b.rank < 3", area = "b.rank > main.rank" }
thorns = { on = "is hit", affects = "other", when = false, damage = 1 }
wait = { when = false }

[heroes]
knight = { powers = ["jab", "smash", "snipe", "sweep", "thorns"], target = { highest = "b.rank" } }
post = { powers = ["wait"] }

[teams]
a = ["knight"]
b = [{ hero = "post", rank = 1 }, { hero = "post", rank = 2 }, { hero = "post", rank = 3 }]
"#;

/// Whoever smashes first wins, and smashing is not what is written.
const RING: &str = r#"
attributes = { hp = 5, speed = {} }
rules = { health = "hp", initiative = "a.speed", damage = 1, powers = ["jab", "smash"] }
powers = { jab = { priority = 1 }, smash = { damage = 5 } }
heroes = { fox = { speed = 2 }, ox = { speed = 1, hp = 4 }, yak = { speed = 0, hp = 3 } }
styles.brutal.smash.priority = 2
"#;

const OUT: &str = "--battles 64 --no-charts --out out --force";

/// The mean damage that each of team b takes.
fn taken(design: &Design) -> Vec<f64> {
    let results = Run::new(design).battles(4000).play(&Simulator::new()).unwrap();
    let listed = design.scenario().unwrap().members(Team::B).len();
    let all = column(&results, "supers", "mean_damage_taken");
    all[all.len() - listed..].to_vec()
}

fn styled(keys: &str) -> Design {
    let design = Design::parse(YARD).unwrap();
    let design = design.defining_styles(&format!("[styles.mine]\n{keys}")).unwrap();
    design.with_style(Team::A, "mine").unwrap()
}

#[test]
fn a_style_makes_the_choices_and_keeps_to_the_rules() {
    let lowest = "target = { lowest = 'b.rank' }";
    for (keys, expected) in [
        ("", [0, 0, 1]),
        ("smash.priority = 2", [0, 0, 7]),
        ("smash.priority = 'b.rank == 2 ? 5 : 0'", [0, 7, 0]),
        ("smash.priority = 1\njab.weight = 0", [0, 0, 7]),
        ("jab.when = 'b.rank < 3'", [0, 1, 0]),
        (lowest, [1, 0, 0]),
        (&format!("{lowest}\nsnipe.priority = 2"), [0, 0, 3]),
        (&format!("snipe = {{ priority = 2, {lowest} }}"), [3, 0, 0]),
        // The main target passes both tests, and the area is narrowed by neither.
        ("sweep = { priority = 2, when = 'b.rank != 2' }", [2, 2, 2]),
        ("sweep = { priority = 2, when = 'b.rank == 3' }", [0, 0, 1]),
    ] {
        assert_eq!(taken(&styled(keys)), expected.map(f64::from), "{keys}");
    }
}

#[test]
fn random_draws_every_power_alike_and_keeps_a_powers_own_target() {
    let found = taken(&Design::parse(YARD).unwrap().with_style(Team::A, "random").unwrap());
    let anyone = (1.0 + 7.0) / 3.0;
    let expected = [anyone + 1.0, anyone + 2.0, anyone + 2.0 + 3.0].map(|sum| sum / 4.0);
    assert!(
        found.iter().zip(expected).all(|(found, right)| (found - right).abs() < 0.15),
        "{found:?}"
    );
}

#[test]
fn summons_and_the_powers_of_statuses_play_in_their_teams_style() {
    let game = YARD.replace("max_rounds = 1", "max_rounds = 2").replace(
        "[heroes]",
        r#"
        call = { on = "fight starts", summon = { hero = "knight" } }
        [statuses]
        armed = { powers = ["jab", "smash"] }
        [heroes]
        caller = { powers = ["call", "wait"] }
        bearer = { powers = ["wait"], armed = 1 }"#,
    );
    let game = game + "styles = { a = 'hard' }\n[styles.hard]\nsmash.priority = 2";
    for hero in ["caller", "bearer"] {
        let design = Design::parse(&game.replace(r#"a = ["knight"]"#, &format!("a = ['{hero}']")));
        assert_eq!(taken(&design.unwrap()), [0.0, 0.0, 14.0], "{hero}");
    }
}

#[test]
fn styles_and_their_keys_are_paths() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("{RING}teams = {{ a = ['ox'], b = ['fox'] }}"));
    let scores = |options: &str| {
        sandbox.ok(&format!("sweep game.toml {options} {OUT}"));
        Vec::from_iter(sandbox.rows("out/summary.csv").iter().map(|row| row["score_a"].clone()))
    };
    assert_eq!(scores("--vary teams.styles.a=written,brutal"), ["0.0", "1.0"]);
    assert_eq!(scores("--style brutal --vary teams.styles.b=written,brutal"), ["1.0", "0.0"]);
    assert_eq!(scores("--style brutal --vary styles.brutal.jab.priority=1,3"), ["1.0", "0.0"]);

    // The stored scenario stands by itself.
    sandbox.write("copy.toml", sandbox.manifest("out")["scenario_toml"].as_str().unwrap());
    let copy = sandbox.ok(&format!("run copy.toml --json {OUT}")).json();
    assert_eq!(copy["summary"][0]["score_a"], 1.0);

    let idle = sandbox.ok("check game.toml --set styles.brutal.jab.priority=3");
    assert!(idle.stderr.contains("nobody whom it concerns plays in that style"), "{idle:?}");
    assert!(
        idle.stdout.contains(
            "Styles: written, random and brutal. Both teams play in the style `written`."
        )
    );
    sandbox.fails("check game.toml --style brutal --set teams.styles.a=random", 2, "named twice");

    sandbox.run(&format!("robustness game.toml {OUT}"));
    let readings = sandbox.rows("out/readings.csv");
    let brutal = readings.iter().find(|row| row["value"] == "brutal").unwrap();
    assert_eq!(
        [&brutal["path"], &brutal["score_a"], &brutal["holds"]],
        ["teams.styles.a", "1.0", "false"]
    );
}

#[test]
fn a_roster_plays_in_one_style_and_a_fixed_team_keeps_its_own() {
    let sandbox = Sandbox::new();
    // The yak outlasts any jabs, and falls to one smash.
    let game = RING.replace("hp = 3", "hp = 20").replace("damage = 5", "damage = 20");
    sandbox.write("roster.toml", &game);
    sandbox.write("chosen.toml", format!("{game}teams.styles.a = 'brutal'"));
    sandbox.write("a.toml", format!("{game}teams = {{ a = ['yak'], b = ['ox'] }}"));
    sandbox.write("b.toml", format!("{game}teams = {{ a = ['ox'], b = ['yak'] }}"));
    let score = |arguments: &str| {
        sandbox.ok(&format!("tournament {arguments} {OUT}"));
        let heroes = sandbox.rows("out/heroes.csv");
        heroes.iter().find(|row| row["hero"] == "ox").unwrap()["mean_score"].clone()
    };
    assert_eq!(score("roster.toml"), "0.0");
    assert_eq!(score("roster.toml --style brutal"), "0.5");
    assert_eq!(score("chosen.toml"), "0.5");
    for team in ["a", "b"] {
        let against = format!("{team}.toml --against teams.{team} --set heroes.yak.speed=9");
        assert_eq!(score(&against), "0.0");
        assert_eq!(score(&format!("{against} --style brutal")), "1.0");
    }
}

#[test]
fn a_style_may_come_from_another_file() {
    let sandbox = Sandbox::new();
    let game =
        RING.replace("styles.brutal.smash.priority = 2", "teams = { a = ['ox'], b = ['fox'] }");
    sandbox.write("game.toml", &game);
    sandbox.write("with.toml", format!("include = ['own/style.toml']\n{game}"));
    sandbox.write("own/style.toml", "[styles.mine]\nsmash = { priority = 2 }");
    sandbox.write("two.toml", "styles = { mild = {}, wild.smash.priority = 2 }");
    for (arguments, score) in [
        ("with.toml", 0.0),
        ("with.toml --style mine", 1.0),
        ("with.toml --style own/style.toml", 1.0),
        ("game.toml --style own/style.toml", 1.0),
        ("game.toml --style two.toml#mild", 0.0),
        ("game.toml --style two.toml#wild", 1.0),
    ] {
        let ran = sandbox.ok(&format!("run {arguments} --json {OUT}")).json();
        assert_eq!(ran["summary"][0]["score_a"], score, "{arguments}");
        let replay = sandbox.ok(&format!("replay {arguments} --battle 0 --json")).json();
        assert_eq!(replay["winner"] == "a", score == 1.0, "{arguments}");
    }
    sandbox.fails("check game.toml --style two.toml", 2, "`mild` or `wild`");
    sandbox.fails("check game.toml --style game.toml", 2, "a file of styles cannot have `rules`");
    sandbox.fails("check game.toml --style mine", 2, "unknown style `mine`");

    // The other team's play never changes with it.
    let theirs = game.replace("b = ['fox']", "b = ['fox'], styles.b = 'mine'");
    sandbox.write("same.toml", format!("include = ['own/style.toml']\n{theirs}"));
    sandbox.write("other.toml", "styles.mine.smash.priority = -2");
    sandbox.ok("check same.toml --style own/style.toml");
    sandbox.fails("check same.toml --style other.toml", 2, "team b plays in the style `mine`");

    // A patched copy plays as the study did.
    sandbox.write("goal.toml", game + "\nexpect = [{ metric = 'score_a', max = 0.1 }]");
    sandbox.ok(
        "balance goal.toml --style own/style.toml --adjust heroes.ox.hp --no-charts --out patch",
    );
    let patched = Design::load(sandbox.path("patch/patched/goal.toml")).unwrap();
    assert_eq!(patched.style(Team::A), "mine");
    assert_eq!(patched.scenario().unwrap().starting_score(0, "hp"), Some(1.0));
}

#[test]
fn mistakes_have_places_and_what_is_named_in_vain_is_warned_of() {
    let sandbox = Sandbox::new();
    for (line, code, expected) in [
        ("mine.smsh.priority = 1", 2, "did you mean `smash`?"),
        ("mine.smash.damage = 9", 2, "a style cannot change a power's `damage`"),
        ("mine.smash.priorty = 9", 2, "did you mean `priority`?"),
        ("mine.priority = 9", 2, "a table for each power"),
        ("mine.smash.when = 'b.hpp < 3'", 2, "unknown attribute `hpp`"),
        ("mine.smash.weight = 'b.hp'", 2, "not available in `weight`"),
        ("mine.smash.priority = 'd6'", 2, "cannot roll dice"),
        ("mine.target.lowest = 'b.mana'", 2, "unknown attribute `mana`"),
        ("random = {}", 2, "every game has the style `random`"),
        ("'v1.2' = {}", 2, "cannot contain `.`"),
        ("mine.thorns.priority = 1", 0, "never chosen on a turn"),
        ("mine.smash = {}", 0, "says nothing of it"),
        ("mine.wait.priority = 1", 0, "names no power that team a has"),
    ] {
        sandbox.write("game.toml", format!("styles.{line}\n{YARD}"));
        let said = sandbox.fails("check game.toml --style mine", code, expected).stderr;
        assert!(said.contains("game.toml:1"), "{said}");
    }
}
