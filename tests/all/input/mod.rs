//! Scenario files and sheets as designers write them, and the commands that help with that.

mod commands;
mod includes;
mod limits;
mod mistakes;
mod saved;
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

#[track_caller]
fn assert_says<T>(result: fairfight::Result<T>, expected: &str) {
    let said = result.err().map_or("no error".to_owned(), |error| error.to_string());
    assert!(said.contains(expected), "expected {expected:?} in:\n{said}");
}
