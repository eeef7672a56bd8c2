//! Scenario files and sheets as designers write them, and the commands that help with that.

mod columns;
mod commands;
mod futile;
mod includes;
mod json;
mod limits;
mod mistakes;
mod notation;
mod own_columns;
mod own_rules;
mod saved;
mod starter;
mod statuses;
mod studio_tables;
mod text;
mod workbooks;
mod xlsx_writer;

use fairfight::Design;

use crate::support::Sandbox;

/// Loads a scenario that takes its heroes from `sheet`, which is written as `file`.
fn load_heroes(
    sandbox: &Sandbox,
    file: &str,
    sheet: impl AsRef<[u8]>,
) -> fairfight::Result<Design> {
    sandbox.write(file.split('#').next().unwrap(), sheet);
    let teams = "teams = { a = ['titan'], b = ['Zoë'] }\npowers = { punch = {}, drain = {} }";
    sandbox.write("game.toml", format!("{teams}\nsheets.heroes = '{file}'"));
    Design::load(sandbox.path("game.toml"))
}

/// The power `zap` of a sheet of powers.
fn power_from(sheet: impl AsRef<[u8]>) -> fairfight::Result<fairfight::model::Power> {
    let sandbox = Sandbox::new();
    sandbox.write("powers", sheet);
    let hero =
        "heroes.imp = { strength = 9, endurance = 9, agility = 9, speed = 9, powers = ['zap'] }";
    let text = format!("sheets.powers = 'powers'\nteams = {{ a = ['imp'], b = ['imp'] }}\n{hero}");
    sandbox.write("game.toml", text);
    let scenario = Design::load(sandbox.path("game.toml"))?.scenario()?;
    Ok(scenario.powers()[scenario.supers()[0].powers[0]].clone())
}

#[track_caller]
fn assert_says<T>(result: fairfight::Result<T>, expected: &str) {
    let said = result.err().map_or("no error".to_owned(), |error| error.to_string());
    assert!(said.contains(expected), "expected {expected:?} in:\n{said}");
}
