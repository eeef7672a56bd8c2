//! Designs for tests.

use super::{Design, Grid};
use crate::Result;

/// Uses every kind of definition, with `titan` on both teams.
pub const SKIRMISH: &str = r#"
powers.drain = { effect = [-10, -20, 0, 0], duration = 2, range = 30 }
powers.focus = { effect = { strength = 4, agility = 2 }, duration = 3 }
powers.slash = { range = 2 }
equipment.sword = { effect = { strength = 4 }, powers = ["slash"] }
equipment.shield = { effect = { endurance = 5 } }
heroes.titan = { strength = 70, endurance = 60, agility = 45, speed = 45, powers = ["focus"], equipment = ["sword"] }
heroes.vex = { strength = 55, endurance = 55, agility = 52, speed = 52, powers = ["drain"] }
heroes.spare = { strength = 50, endurance = 50, agility = 50, speed = 50 }

[teams]
a = ["titan", "titan", "vex"]
b = [{ hero = "titan", id = "boss", at = [60, 0, 10], strength = 90 }, "vex"]
"#;

pub fn skirmish(settings: &[&str]) -> Design {
    Design::parse(SKIRMISH).unwrap().with_settings(settings).unwrap()
}

pub fn grid(design: &Design, vary: &[&str], zip: bool) -> Result<Grid> {
    Grid::new(design, &vary.iter().map(|axis| axis.to_string()).collect::<Vec<_>>(), zip)
}

/// Asserts that `result` is an error whose text holds `expected`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, expected: &str) {
    let message = result.err().map_or("no error".to_owned(), |error| error.to_string());
    assert!(message.contains(expected), "expected {expected:?} in:\n{message}");
}
