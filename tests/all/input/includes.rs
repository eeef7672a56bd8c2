//! Definitions from other files.

use fairfight::Design;

use super::assert_says;
use crate::support::Sandbox;

const IMP: &str =
    "heroes.imp = { strength = 1, endurance = 2, agility = 3, speed = 4, powers = ['zap'] }";
const TEAMS: &str = "teams = { a = ['imp'], b = ['imp'] }";

#[test]
fn files_are_found_relative_to_the_one_that_names_them_and_read_once() {
    let sandbox = Sandbox::new();
    sandbox
        .write("game.toml", format!("include = ['lib\\heroes.toml', 'lib/powers.toml']\n{TEAMS}"));
    sandbox.write("lib/heroes.toml", format!("include = ['../lib/powers.toml']\n{IMP}"));
    sandbox.write("lib/powers.toml", "sheets.powers = 'powers.csv'");
    sandbox.write("lib/powers.csv", "name,range\nzap,7");
    let scenario = Design::load(sandbox.path("game.toml")).unwrap().scenario().unwrap();
    assert_eq!((scenario.name(), scenario.powers()[0].range), ("game", 7.0));
}

#[test]
fn what_an_include_does_not_bring_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", "include = ['duel.toml']\nteams = { a = ['vex'], b = ['vex'] }");
    let ran = sandbox.ok("check game.toml");
    assert!(ran.stderr.contains("duel.toml:40: `teams` is not used"), "{ran:?}");
}

/// The canonical form of a duel with `text` and these other files, and its warnings.
fn checked(text: &str, others: &[(&str, &str)]) -> serde_json::Value {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("{text}\npowers.zap = {{}}\n{IMP}\n{TEAMS}"));
    others.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.ok("check game.toml --json").json()
}

#[test]
fn a_stage_plays_the_game_that_it_includes() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = 100, poison = 0 }
rules = { health = 'hp', upkeep = { hp = '-a.poison' }, let.x = 1, damage = 'x + y' , let.y = 2 }
powers.sting = { change = { b.poison = 10 }, affects = 'enemies' }
heroes = { viper = { powers = ['sting'] }, ogre = {} }\n";
    let teams = "name = 'stage'\nteams = { a = ['viper'], b = ['ogre', 'ogre'] }\n";
    let stage =
        format!("{teams}include = ['game.toml']\nrules = {{ let.y = 5, upkeep.poison = -1 }}");
    sandbox.write("game.toml", game);
    sandbox.write("stage.toml", stage);
    let whole =
        game.replace("let.y = 2", "let.y = 5").replace("poison' }", "poison', poison = -1 }");
    let expected = Design::parse(&(whole + teams)).unwrap().scenario().unwrap();
    assert!(Design::load(sandbox.path("stage.toml")).unwrap().scenario().unwrap() == expected);
    assert_eq!(sandbox.ok("check stage.toml").stderr, "");
}

#[test]
fn a_rule_comes_from_the_outermost_file_that_gives_it() {
    let files = [
        ("base.toml", "rules = { max_rounds = 1, min_damage = 1, hit_base = 1, damage_base = 1 }"),
        ("hard.toml", "include = ['base.toml']\nrules = { min_damage = 2, hit_base = 2 }"),
        ("cast.toml", "include = ['base.toml']\nrules.hit_base = 3"),
    ];
    for order in ["'hard.toml', 'cast.toml'", "'cast.toml', 'hard.toml', 'base.toml'"] {
        let text = format!("include = [{order}]\nrules = {{ hit_base = 4, damage = 9 }}");
        let rules = checked(&text, &files)["scenario"]["rules"].take();
        let given =
            ["max_rounds", "min_damage", "hit_base", "damage_base"].map(|it| rules[it].as_i64());
        assert_eq!(given, [Some(1), Some(2), Some(4), None], "{order}");
    }
}

#[test]
fn files_side_by_side_must_agree_on_a_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("include = ['1.toml', '2.toml']\npowers.zap = {{}}\n{IMP}"));
    sandbox.write("1.toml", "rules.max_rounds = 5");
    sandbox.write("2.toml", "rules.max_rounds = 5");
    assert!(Design::load(sandbox.path("game.toml")).is_ok());
    sandbox.write("2.toml", "rules.max_rounds = 6");
    for expected in ["disagree on the rule `max_rounds`", "1.toml:1", "2.toml:1"] {
        assert_says(Design::load(sandbox.path("game.toml")), expected);
    }
}

#[test]
fn goals_are_included_unless_they_are_replaced_or_have_their_own_teams() {
    let goals = "expect = [{ metric = 'score_a', max = 0.6 }, { metric = 'draw_rate', max = 0.1 }]";
    let stage = "include = ['goals.toml']\nexpect = [{ metric = 'score_a', min = 0.8 }]";
    let own = serde_json::json!({ "metric": "score_a", "min": 0.8 });
    let shared = checked(stage, &[("goals.toml", goals)]);
    let both = serde_json::json!([{ "metric": "draw_rate", "max": 0.1 }, own]);
    assert_eq!(shared["scenario"]["expect"], both);
    let apart = checked(stage, &[("goals.toml", &format!("{goals}\n{TEAMS}"))]);
    assert_eq!(apart["scenario"]["expect"], serde_json::json!([own]));
    assert!(apart["warnings"].to_string().contains("goals.toml:1: `expect` is not used"));
}

#[test]
fn cycles_repeats_and_missing_files_are_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("game.toml", format!("include = ['other.toml']\npowers.zap = {{}}\n{IMP}\n{TEAMS}"));
    for (other, expected) in [
        ("include = ['./game.toml']", "ends up including itself"),
        ("include = ['other.toml']", "ends up including itself"),
        (IMP, "hero `imp` is defined twice"),
        ("include = ['squid.toml']", "did you mean `squad.toml`?"),
        ("include = ['.']", "is not a file"),
    ] {
        sandbox.write("other.toml", other);
        assert_says(Design::load(sandbox.path("game.toml")), expected);
    }
}

#[test]
fn a_file_that_cannot_be_read_brings_no_errors_about_its_names() {
    let error = Design::parse(&format!("include = ['missing.toml']\n{TEAMS}")).unwrap_err();
    assert_eq!(error.to_string().matches("error:").count(), 1, "{error}");
}

#[test]
fn an_included_files_locks_hold() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = 20, aim = 80 }
rules = { health = 'hp', hit = 'chance(a.aim)', damage = 'd6' }
heroes = { knight = { hp = 30, aim = 80 }, imp = { hp = 20, aim = 80 } }
balance.adjust = ['heroes.*.hp']\n";
    let teams = "teams = { a = ['knight'], b = ['imp'] }\n";
    let patched = |included: &str, own: &str| {
        sandbox.write("game.toml", [game, included].concat());
        sandbox.write("stage.toml", ["include = ['game.toml']\n", teams, own].concat());
        let ran = sandbox.ok("balance stage.toml --battles 3k --no-charts --force --out out");
        let paths = sandbox.rows("out/patch.csv").into_iter().map(|row| row["path"].clone());
        (Vec::from_iter(paths).join(" "), ran.stderr)
    };
    let lock = "balance.lock = ['heroes.knight']\n";
    assert_eq!(patched(lock, ""), ("heroes.imp.hp".into(), String::new()));
    let own = "balance = { adjust = ['heroes.*'], lock = ['heroes.imp.aim'] }";
    assert_eq!(patched(lock, own).0, "heroes.imp.hp");
    assert_eq!(patched("balance.lock = ['heroes.*.hp']\n", own).0, "heroes.knight.aim");

    let of_a_stage = "teams = { a = ['imp'], b = ['knight'] }
balance.lock = ['heroes.knight', 'heroes.imp.aim', 'teams.a.imp']";
    let (paths, said) = patched(of_a_stage, "");
    assert_eq!(paths, "heroes.imp.hp");
    for left_out in ["`heroes.*.hp` is not used", "`teams.a.imp` is not used"] {
        assert!(said.contains(left_out), "{said}");
    }
}
