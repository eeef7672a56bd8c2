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
