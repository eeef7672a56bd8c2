//! `check`, `init`, `schema` and `completions`.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Ran, Sandbox, project_file};

#[test]
fn check_shows_what_a_file_resolves_to() {
    let settings = "--set teams.a.titan.powers.punch.range=2.5 --set heroes.vex.powers=punch --set teams.b.vex.speed=99";
    let ran = Sandbox::new().ok(&format!("check duel.toml --verbose {settings}"));
    insta::assert_snapshot!(ran.stderr + &ran.stdout);
}

#[test]
fn check_gives_the_opening_numbers_as_json() {
    let document =
        Sandbox::new().ok("check duel.toml --json --set rules.damage_rounding=carry").json();
    // 50 + (45 + 56) - (52 + 52) to hit, and (50 + 74 + 45 - 52 - 55) * 170 / 2000 damage.
    let expected = json!({ "team": "a", "attacker": "titan", "defender": "vex", "hit_chance": 0.47, "damage": 5.27 });
    assert_eq!(document["pairings"][0], expected);
    assert_eq!(document["members"][0]["strength"], 74);
}

#[test]
fn check_takes_a_roster_without_teams() {
    let sandbox = Sandbox::new();
    sandbox.write("roster.toml", sandbox.read("duel.toml").split("[teams]").next().unwrap());
    let document = sandbox.ok("check roster.toml --json").json();
    assert_eq!((&document["members"][1]["id"], &document["unused"]), (&json!("vex"), &json!([])));
    assert!(sandbox.ok("check roster.toml").stdout.contains("no teams, so use `tournament`"));
}

#[test]
fn run_warns_as_check_does_but_not_of_unused_definitions() {
    let ran = Sandbox::new().ok("run duel.toml --battles 10 --no-charts --set heroes.titan.powers=punch --set powers.shock.effect.agility=5");
    assert!(ran.stderr.contains("power `shock` still affects enemies"), "{ran:?}");
    assert!(!(ran.stderr + &ran.stdout).contains("focus"));
}

#[test]
fn the_example_sheets_load_without_a_warning() {
    let ran = Ran::of(
        Sandbox::new().command("check --json").arg(project_file("configs/sheets/tavern.toml")),
    );
    assert_eq!((ran.stderr.as_str(), &ran.json()["members"][0]["endurance"]), ("", &json!(63)));
}

#[test]
fn the_starter_runs_as_it_is_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("init");
    assert_eq!(sandbox.ok("check scenario.toml").stderr, "");
    assert!(sandbox.ok("sweep scenario.toml --battles 10 --no-charts").stdout.contains("Knight"));
    sandbox.ok("init games/");
    assert_eq!(sandbox.read("games/scenario.toml"), sandbox.read("scenario.toml"));
    let duel = sandbox.read("duel.toml");
    sandbox.fails("init duel.toml", 2, "already exists");
    assert_eq!(sandbox.read("duel.toml"), duel);
}

#[test]
fn schema_and_completions_are_printed() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("schema").json()["definitions"]["Rules"]["properties"]["max_rounds"]["default"],
        1000
    );
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.ok(&format!("completions {shell}")).stdout.contains("vary"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for arguments in ["check duel.toml", "check duel.toml --json", "schema", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(sandbox.command(arguments).stdout(Stdio::from(writer)));
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{arguments}");
    }
}

#[test]
fn diagnostics_are_coloured_unless_no_color_is_set() {
    let mut command = Sandbox::new().command("check missing.toml");
    command.current_dir(project_file("")).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(Ran::of(&mut command).stderr.contains('\u{1b}'));
    assert!(!Ran::of(command.env("NO_COLOR", "1")).stderr.contains('\u{1b}'));
}

#[test]
fn the_manuals_scenario_and_paths_are_valid() {
    let manual = std::fs::read_to_string(project_file("docs/scenarios.md")).unwrap();
    let example = manual.split("```").nth(1).unwrap().trim_start_matches("toml");
    let design = fairfight::Design::parse(example).unwrap();
    assert_eq!(design.scenario().unwrap().supers().len(), 3);
    let table = manual.split("| path | changes |").nth(1).unwrap().split("\n\n").next().unwrap();
    let paths =
        table.split('`').filter(|code| code.contains('.') && code.starts_with(char::is_alphabetic));
    // An empty value is refused only once its path has been found.
    paths.for_each(|path| {
        super::assert_says(design.with_settings([format!("{path}=")]), "not empty")
    });
}
