//! Sheets in JSON files.

use serde_json::json;

use super::{assert_says, load_heroes};
use crate::support::Sandbox;

const TITAN: &str =
    r#""str": 70, "end": 60.0, "agi": "45", "spd": 4.5e1, "powers": ["punch", "drain"]"#;
const ZOE: &str = r#""spd": 52, "agi": 52, "end": 50, "str": 55, "powers": null"#;

fn objects() -> [String; 2] {
    [format!(r#"{{ "name": "titan", {TITAN} }}"#), format!(r#"{{ {ZOE}, "name": "Zo\u00eb" }}"#)]
}

#[test]
fn every_shape_gives_what_the_csv_file_does() {
    let load = |file, text: &str| load_heroes(&Sandbox::new(), file, text)?.scenario();
    let csv =
        "[draft]\nname,str,end,agi,spd,powers\ntitan,70,60,45,45,punch+drain\nZoë,55,50,52,52";
    let (clean, [titan, zoe]) = (load("a.csv", csv).unwrap(), objects());
    let list = format!("[null, {titan},\r\n{zoe}, null]");
    for (file, text) in [
        ("a.json", list.clone()),
        ("a.txt", format!("\u{feff}{list}")),
        ("a.json", list.replace(r#"["punch", "drain"]"#, r#""punch, drain""#)),
        ("a.jsonl", format!("{titan}\n{zoe}\n")),
        ("a.json", format!(r#"{{ "titan": {{ {TITAN} }}, "Zoë": {{ {ZOE} }} }}"#)),
        ("a.json", format!(r#"{{ "7": {titan}, "9": {zoe} }}"#)),
        ("a.json", format!(r#"{{ "version": 2, "units": {list} }}"#)),
        ("a.json", format!(r#"{{ "old": [{zoe}], "Heroes": {list} }}"#)),
        ("a.json#new", format!(r#"{{ "old": [{zoe}], "new": {list} }}"#)),
    ] {
        assert_eq!(load(file, &text).unwrap(), clean, "{text}");
    }
}

#[test]
fn nested_values_are_columns() {
    let sandbox = Sandbox::new();
    let enemies = json!([
        null,
        { "name": "Bat", "params": [200, 0, 30], "actions": [{ "skill": 1 }], "moves": ["bite"] },
        { "name": "Total", "params": [9, 0, 1], "actions": [{ "skill": 1 }, { "skill": 2 }], "moves": [] },
    ]);
    sandbox.write("Enemies.json", enemies.to_string());
    sandbox.write(
        "game.toml",
        "attributes = { hp = {}, atk = {} }\nrules.health = 'hp'\npowers.bite = {}
        [sheets.heroes]\nfile = 'Enemies.json'\nignore = ['actions']
        columns = { hp = 'params.0', atk = 'params.2', powers = 'moves' }",
    );
    let check = sandbox.ok("check game.toml --json").json();
    let heroes = &check["scenario"]["heroes"];
    assert_eq!(heroes["Bat"], json!({ "hp": 200, "atk": 30, "powers": ["bite"] }));
    assert_eq!(heroes["Total"], json!({ "hp": 9, "atk": 1 }));
    assert!(check["warnings"].to_string().contains("key `params.1` is not used"), "{check}");
}

#[test]
fn mistakes_are_named_by_their_line() {
    let [titan, zoe] = objects();
    for (text, expected) in [
        (format!("[\n{titan},\n\n{}]", zoe.replace("55", "\"5o\"")), "a.json:4:"),
        (format!("[{titan},\n{}]", zoe.replace("agi", "spd")), "line 2 of"),
        (format!("[{titan},\n{}]", zoe.replace("agi", "spd")), "has `spd` twice"),
        (format!("[{titan},\n{zoe},\n]"), "trailing comma at line 3"),
        (format!("[{titan},\n{zoe}]]"), "is not valid JSON"),
        (format!("[{}]", titan.replace("agi", "luck")), "the file has no `agility` key"),
        (format!("[{titan}, 5]"), "no list of objects"),
        (format!(r#"{{ "a": [{titan}], "b": [{zoe}] }}"#), "FILE.json#a"),
        ("[".repeat(100_000), "is not valid JSON"),
        (String::new(), "is not valid JSON"),
    ] {
        assert_says(load_heroes(&Sandbox::new(), "a.json", text), expected);
    }
}
