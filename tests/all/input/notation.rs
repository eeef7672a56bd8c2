//! A column's other numbers settle, or put in doubt, a number such as `12,000` or `1.250`.

use super::xlsx_writer::{workbook, worksheet};
use crate::support::Sandbox;

const GAME: &str = "sheets.heroes = 'units'\nrules.health = 'hp'\n\
    attributes = { hp = {}, gold = { decimals = 3, max = 1e6 } }";

/// The gold of `imp`, or `None` if it is refused as ambiguous.
fn gold(sheet: impl AsRef<[u8]>) -> Option<f64> {
    let sandbox = Sandbox::new();
    sandbox.write("units", sheet);
    sandbox.write("game.toml", GAME);
    if let Err(error) = fairfight::Design::load(sandbox.path("game.toml")) {
        assert!(error.to_string().contains("could be"), "{error}");
        return None;
    }
    sandbox.ok("check game.toml --json").json()["scenario"]["heroes"]["imp"]["gold"].as_f64()
}

#[test]
fn a_column_is_read_in_one_notation() {
    let between = String::from_iter((0..60).map(|number| format!("h{number},5,1\n")));
    for (separator, imp, other, expected) in [
        (",", "12,000", "1,000,000", Some(12e3)),
        (",", "12,000", "1,234.5", Some(12e3)),
        (",", "12,000", "2.5", None),
        (",", "1.250", "1,000,000", Some(1.25)),
        (",", "1.250", "4,5", None),
        (",", "1.250", "1.000.000", None),
        (",", "1.2500", "4,5", Some(1.25)),
        (";", "12.000", "1.000.000", Some(12e3)),
        (";", "12,000", "1.000.000", None),
    ] {
        let rows = |text: &str| text.replace(',', separator);
        let [imp, other] = [imp, other].map(|cell| format!("\"{cell}\""));
        let down =
            [&rows("name,hp,gold\nimp,5,"), &imp, &rows(&format!("\n{between}ox,5,")), &other];
        let across = [&rows("name,imp,ox\nhp,5,5\ngold,"), &imp, &rows(","), &other];
        for sheet in [down, across] {
            assert_eq!(gold(sheet.map(String::as_str).concat()), expected, "{imp} beside {other}");
        }
    }
    assert_eq!(gold("name,hp,gold\nimp,5,\"12,000\"\nox,5,\"1,234.5\"\nelf,5,\"4,5\""), None);
    assert_eq!(gold("name,hp,gold,#ids\nimp,5,1.250,\"4,5\""), Some(1.25));
}

#[test]
fn only_text_is_in_doubt_in_a_workbook() {
    for (cell, expected) in [("<c t='str'><v>1.250</v></c>", None), ("1.125", Some(1.125))] {
        let tab = worksheet(&format!("name,hp,gold\nimp,5,{cell}\nox,5,COMMA"), "");
        assert_eq!(gold(workbook(&[("Units", tab.replace("COMMA", "4,5"))])), expected);
    }
}

#[test]
fn a_first_scenario_reads_them_alike() {
    let sandbox = Sandbox::new();
    for (file, health) in [("\"12,000\"\nox,\"20,000,000\"", 12_000), ("1.250\nox,\"4,0\"", 1250)] {
        sandbox.write("units", format!("name,hp\nimp,{file}"));
        sandbox.ok(&format!("init {health}.toml --from units"));
        let check = sandbox.ok(&format!("check {health}.toml --json")).json();
        assert_eq!(check["scenario"]["heroes"]["imp"]["hp"], health);
    }
    sandbox.write("units", "name,hp\nimp,1.250\nox,\"4,5\"");
    sandbox.fails("init first.toml --from units", 2, "`1.250` could be 1.25 or 1250");
}
