//! Scenarios whose answers are known exactly, and the reading of result tables.

use std::collections::HashMap;

use fairfight::{Design, Results, Simulator};
use polars::prelude::AnyValue;

use crate::support;

pub fn case(name: &str) -> Design {
    Design::load(support::case(name)).unwrap()
}

/// A figure of one of the cases, solved as a Markov chain or sampled by the C baseline.
pub fn expected(name: &str, figure: &str) -> f64 {
    let text =
        std::fs::read_to_string(support::project_file("tests/data/cases/expected.json")).unwrap();
    serde_json::from_str::<serde_json::Value>(&text).unwrap()[name][figure].as_f64().unwrap()
}

/// The first hit wins, and hare always goes first. Each hits half of the time.
pub const SUDDEN_DEATH: &str = r#"
rules = { initiative_die = 0, min_damage = 999, start_distance = 1 }
powers.jab = {}
powers.rest = { affects = "self" }
equipment.cloak = { effect = { agility = 10 }, powers = ["rest"] }
equipment.boots = { effect = { speed = 5 } }
equipment.curse = { effect = { endurance = -50 } }
heroes.hare = { strength = 9, endurance = 9, agility = 40, speed = 60, powers = ["jab"] }
heroes.toad = { strength = 9, endurance = 9, agility = 60, speed = 40, powers = ["jab"] }
teams = { a = ["hare"], b = ["toad"] }
"#;

pub fn sudden_death(settings: &[&str]) -> Design {
    Design::parse(SUDDEN_DEATH).unwrap().with_settings(settings).unwrap()
}

/// Hare's chance with this lead in speed plus agility, attacking in this share of its turns.
pub fn hare_wins(lead: i32, attacks: f64) -> f64 {
    let (hare, toad) = (attacks * f64::from(50 + lead) / 100.0, f64::from(50 - lead) / 100.0);
    hare / (1.0 - (1.0 - hare) * (1.0 - toad))
}

/// Every blow lands. The tank can't move, so the archer wears it down; the runner is on the
/// archer at once, but can't dent the tank.
pub const ROCK_PAPER_SCISSORS: &str = r#"
rules = { hit_base = 9999, initiative_die = 0, min_damage = 1, max_rounds = 300 }
powers.arrow = { range = 100 }
heroes.archer = { strength = 0, endurance = 3, agility = 0, speed = 1, powers = ["arrow"] }
heroes.runner = { strength = 0, endurance = 20, agility = 0, speed = 90 }
heroes.tank = { strength = 500, endurance = 200, agility = 0, speed = 0 }
"#;

pub fn simulator() -> Simulator {
    Simulator::new().with_seed(11)
}

/// One row of a table, each cell as text. A null is empty.
#[derive(Debug)]
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("no {column} in {self:?}"))
    }

    pub fn ends(&self, column: &str) -> [f64; 2] {
        ["low", "high"].map(|end| self.number(&format!("{column}_{end}")))
    }

    pub fn covers(&self, column: &str, truth: f64) -> bool {
        let [low, high] = self.ends(column);
        (low..=high).contains(&truth)
    }

    /// The estimate lies within four standard errors of the truth, and those are below `error`.
    #[track_caller]
    pub fn assert_near(&self, column: &str, truth: f64, error: f64) {
        let [low, high] = self.ends(column);
        let close = (self.number(column) - truth).abs() <= high - low;
        assert!(close && (high - low) / 4.0 < error, "{column} should be {truth}: {self:?}");
    }
}

pub fn rows(results: &Results, table: &str) -> Vec<Row> {
    let frame = results.table(table).unwrap();
    let row = |row| {
        let cells = frame.columns().iter().map(|column| {
            let text = match column.get(row).unwrap() {
                AnyValue::Null => String::new(),
                AnyValue::Float64(number) => number.to_string(),
                other => other.str_value().into_owned(),
            };
            (column.name().to_string(), text)
        });
        Row(cells.collect())
    };
    (0..frame.height()).map(row).collect()
}

/// The only row that has all of these `(column, text)` cells.
#[track_caller]
pub fn find(results: &Results, table: &str, cells: &[(&str, &str)]) -> Row {
    let mut rows = rows(results, table);
    rows.retain(|row| cells.iter().all(|&(column, text)| row.text(column) == text));
    assert_eq!(rows.len(), 1, "{cells:?} in {table}: {rows:?}");
    rows.remove(0)
}

/// A column from top to bottom.
pub fn column(results: &Results, table: &str, column: &str) -> Vec<String> {
    rows(results, table).iter().map(|row| row.text(column).to_owned()).collect()
}

/// The verdict, a note or a warning holds `words`.
#[track_caller]
pub fn assert_says(results: &Results, words: &str) {
    let said =
        [&[results.verdict().to_owned()], results.notes(), results.warnings()].concat().join("\n");
    assert!(said.contains(words), "`{words}` is not in:\n{said}");
}

#[track_caller]
pub fn assert_refused(outcome: fairfight::Result<Results>, words: &str) {
    let refusal = outcome.unwrap_err().to_string();
    assert!(refusal.contains(words), "`{words}` is not in: {refusal}");
}
