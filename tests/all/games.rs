//! Games in own rules whose right answers are known: sampled from an independent program, and for
//! some published too.

use fairfight::model::Team;
use fairfight::{Design, Results, Run, Simulator};
use serde_json::Value;

use crate::support::project_file;

const STANDARD_ERRORS: f64 = 4.5;

pub fn column(results: &Results, table: &str, name: &str) -> Vec<f64> {
    results.table(table).unwrap().column(name).unwrap().f64().unwrap().into_no_null_iter().collect()
}

fn numbers(value: &Value) -> Vec<f64> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| item.as_f64().unwrap()).collect()
}

/// As the warning counts them: "1,234 of 10,000 battles are runaways".
fn runaways(results: &Results) -> f64 {
    let warning = results.warnings().iter().find(|it| it.contains("runaway"));
    warning.map_or(0.0, |it| it.split(' ').next().unwrap().replace(',', "").parse().unwrap())
}

#[test]
fn every_game_matches_its_known_answer() {
    let text = std::fs::read_to_string(project_file("tests/data/games/expected.json")).unwrap();
    let games: serde_json::Map<String, Value> = serde_json::from_str(&text).unwrap();
    assert_eq!(games.len(), 25);
    for (name, expected) in games {
        let design = Design::load(project_file(&format!("tests/data/games/{name}.toml"))).unwrap();
        let scenario = design.scenario().unwrap();
        let (listed, of_a) = (scenario.supers().len(), scenario.members(Team::A).len());
        let turns = listed as f64 * numbers(&expected["mean_rounds"])[0];
        let battles = (1e6 / turns).clamp(5e3, 1e5).round();
        let results = Run::new(&design).battles(battles as u64).play(&Simulator::new()).unwrap();

        let is_dungeon = results.table("fights").is_some();

        // `deviations` are those of one battle. A rate's follows from the rate.
        let check = |table, key: &str, right: &Value, deviations: Option<&str>, sampled: f64| {
            let mut found = match key {
                "runaway_rate" => vec![runaways(&results) / battles],
                _ => column(&results, table, key),
            };
            let right = numbers(right);
            if table == "supers" {
                // Each team's summons come after its listed members.
                let teams = results.table(table).unwrap().column("team").unwrap().str().unwrap();
                let first_of_b = teams.iter().position(|team| team == Some("b")).unwrap();
                found.drain(of_a..first_of_b);
                // A dungeon's answers are for the party alone.
                found.truncate(if is_dungeon { of_a } else { listed });
            }
            assert_eq!(found.len(), right.len(), "{name}: {key}");
            for (index, (found, right)) in found.into_iter().zip(right).enumerate() {
                let variance = deviations
                    .map_or(right * (1.0 - right), |it| numbers(&expected[it])[index].powi(2));
                let allowed =
                    STANDARD_ERRORS * (variance * (1.0 / battles + 1.0 / sampled)).sqrt() + 1e-7;
                assert!(
                    (found - right).abs() <= allowed,
                    "{name}: {key} {index} is {found}, not {right}"
                );
            }
        };
        for (table, key, deviations) in [
            ("summary", "win_rate_a", None),
            ("summary", "win_rate_b", None),
            ("summary", "draw_rate", None),
            ("summary", "mean_rounds", Some("sd_rounds")),
            ("supers", "survival_rate", None),
            ("supers", "mean_damage_dealt", Some("sd_damage_dealt")),
        ] {
            check(table, key, &expected[key], deviations, numbers(&expected["battles"])[0]);
        }
        let sampled = numbers(&expected["battles"])[0];
        check(
            "warnings",
            "runaway_rate",
            expected.get("runaway_rate").unwrap_or(&0.into()),
            None,
            sampled,
        );
        if is_dungeon {
            check("fights", "reached_rate", &expected["reached_rate"], None, sampled);
        }
        for (key, exact) in expected["published"].as_object().into_iter().flatten() {
            check("summary", key, exact, None, f64::INFINITY);
        }
    }
}
