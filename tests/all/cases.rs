//! Scenarios whose right answers are known: solved as Markov chains, or sampled from the baseline.

use fairfight::{Design, Results, Run, Simulator};
use serde_json::Value;

use crate::support::{case, project_file};

const STANDARD_ERRORS: f64 = 4.5;

fn column(results: &Results, table: &str, name: &str) -> Vec<f64> {
    results.table(table).unwrap().column(name).unwrap().f64().unwrap().into_no_null_iter().collect()
}

#[test]
fn every_case_matches_its_known_answer() {
    let text = std::fs::read_to_string(project_file("tests/data/cases/expected.json")).unwrap();
    let cases: serde_json::Map<String, Value> = serde_json::from_str(&text).unwrap();
    assert_eq!(cases.len(), 15);
    for (name, expected) in cases {
        let battles = match name.as_str() {
            "war" => 20_000,
            "squad" => 100_000,
            _ => 300_000,
        };
        let design = Design::load(case(&name)).unwrap();
        let results = Run::new(&design).battles(battles).play(&Simulator::new()).unwrap();

        let number = |value: &Value| value.as_f64().unwrap();
        let spread = 1.0 / battles as f64 + expected["battles"].as_f64().map_or(0.0, f64::recip);
        let check = |what: &str, found: f64, right: f64, variance: f64| {
            let allowed = STANDARD_ERRORS * (variance * spread).sqrt() + 1e-7;
            assert!((found - right).abs() <= allowed, "{name}: {what} is {found}, not {right}");
        };
        let check_rate = |what, found, right: f64| check(what, found, right, right * (1.0 - right));

        for rate in ["win_rate_a", "win_rate_b", "draw_rate"] {
            check_rate(rate, column(&results, "summary", rate)[0], number(&expected[rate]));
        }
        let (rounds, deviation) =
            (number(&expected["mean_rounds"]), number(&expected["sd_rounds"]));
        check(
            "mean_rounds",
            column(&results, "summary", "mean_rounds")[0],
            rounds,
            deviation.powi(2),
        );
        let (found, right) =
            (column(&results, "supers", "survival_rate"), &expected["survival_rate"]);
        assert_eq!(found.len(), right.as_array().unwrap().len());
        for (member, found) in found.into_iter().enumerate() {
            check_rate("survival_rate", found, number(&right[member]));
        }

        // The spread of damage isn't given, but it is smaller than its mean plus 20.
        for (member, right) in
            expected["mean_damage_dealt"].as_array().into_iter().flatten().enumerate()
        {
            let found = column(&results, "supers", "mean_damage_dealt")[member];
            check("mean_damage_dealt", found, number(right), (number(right) + 20.0).powi(2));
        }
    }
}

#[test]
fn every_example_scenario_loads_and_plays_without_a_warning() {
    let files =
        std::fs::read_dir(project_file("configs")).unwrap().map(|entry| entry.unwrap().path());
    let mut played = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")) {
        let design = Design::load(&file).unwrap();
        // A roster has no teams.
        if !file.ends_with("roster.toml") {
            let results = Run::new(&design).battles(300).play(&Simulator::new()).unwrap();
            let unexpected = results.warnings().iter().find(|warning| !warning.starts_with("goal"));
            assert_eq!(unexpected, None, "{}", file.display());
            played += 1;
        }
    }
    assert!(played >= 4);
}

#[test]
fn the_goals_of_the_tutorial_and_the_recipes_can_be_checked() {
    let sandbox = crate::support::Sandbox::new();
    for file in ["tutorial/arena", "tutorial/dungeon", "recipes/levels"] {
        let mut command = sandbox.command("verify --battles 300 --no-charts --force --out out");
        let ran =
            crate::support::Ran::of(command.arg(project_file(&format!("configs/{file}.toml"))));
        assert!(ran.code < 2 && !sandbox.rows("out/checks.csv").is_empty(), "{file}: {ran:#?}");
    }
}
