//! A sheet that is read as it stands, through what the scenario says of it.

use serde_json::{Value, json};

use super::power_from;
use crate::support::Sandbox;

const DEX: &str = "\
No,Name,Form,HP,Atk,SpD,Spe,Move 1,Move 2
1,Moss,,80,82,120,30,punch,drain
1,Moss,Mega,90,99,130,,punch,
2,Zip,-,60,?,40,130,,
";
const COLUMNS: &str = "columns = { name = ['Name', 'Form'], endurance = 'HP', strength = 'atk', speed = 'Spe', powers = ['Move 1', 'Move 2'] }";

fn with_table(sheet: impl AsRef<[u8]>, table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dex.csv", sheet);
    let text = format!(
        "powers = {{ punch = {{}}, drain = {{}} }}\n[sheets.heroes]\nfile = 'dex.csv'\n{table}"
    );
    sandbox.write("game.toml", text);
    sandbox
}

/// The heroes as read, and the warnings.
fn checked(sandbox: &Sandbox) -> (Value, String) {
    let check = sandbox.ok("check game.toml --json").json();
    (check["scenario"]["heroes"].clone(), check["warnings"].to_string())
}

fn names(heroes: &Value) -> Vec<&str> {
    heroes.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn columns_defaults_and_skipping_read_another_games_sheet() {
    let table = format!(
        "{COLUMNS}\ndefaults = {{ agility = 50, speed = 7 }}\nskip_incomplete = true\nignore = ['No']"
    );
    let (heroes, warnings) = checked(&with_table(DEX, &table));
    let hero = |strength, endurance, speed, powers: &[&str]| json!({ "strength": strength, "endurance": endurance, "agility": 50, "speed": speed, "powers": powers, "equipment": [] });
    assert_eq!(
        heroes,
        json!({ "Moss": hero(82, 80, 30, &["punch", "drain"]), "Moss Mega": hero(99, 90, 7, &["punch"]) })
    );
    assert!(warnings.contains("1 row is skipped as incomplete: 4"), "{warnings}");
    assert!(warnings.contains("column `SpD` is not used"), "{warnings}");
}

#[test]
fn repeated_names_are_numbered_past_those_that_are_taken() {
    let sheet = "name,str,end,agi,spd\nImp,1,1,1,1\nImp,2,1,1,1\nImp 2,3,1,1,1\nImp,4,1,1,1";
    with_table(sheet, "").fails("check game.toml", 2, "number_repeats = true");
    let (heroes, _) = checked(&with_table(sheet, "number_repeats = true"));
    let strengths = ["Imp", "Imp 3", "Imp 2", "Imp 4"].map(|name| heroes[name]["strength"].clone());
    assert_eq!(strengths, [1, 2, 3, 4]);
}

#[test]
fn the_line_that_an_error_offers_can_be_pasted() {
    for (sheet, scores) in [
        ("UnitId,BaseHP,BaseStr,BaseSkl,BaseSpd\nimp,2,1,3,4", [1, 2, 3, 4]),
        ("name,str,end,agi,spd,spe\nimp,1,2,3,9,4", [1, 2, 3, 4]),
        ("Name,STR+,Base STR,end,agi,spd\nimp,9,1,2,3,4", [1, 2, 3, 4]),
        ("name,str,str,end,agi,spd\nimp,9,1,2,3,4", [1, 2, 3, 4]),
        ("name,str,end,agi,spd,Power\nimp,1,2,3,4,25", [1, 2, 3, 4]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("dex.csv", sheet);
        sandbox.write("game.toml", "sheets.heroes = 'dex.csv'");
        let said = sandbox.fails("check game.toml", 2, "heroes = {").stderr;
        assert_eq!(said.matches("error").count(), 1, "{said}");
        let line = said[said.find("heroes = {").unwrap()..].lines().next().unwrap();
        sandbox.write("game.toml", format!("[sheets]\n{line}"));
        let imp = &checked(&sandbox).0["imp"];
        assert_eq!(
            ["strength", "endurance", "agility", "speed"].map(|key| imp[key].clone()),
            scores
        );
    }
}

#[test]
fn a_plus_in_a_heading_suits_an_effect_and_a_percent_sign_does_not() {
    assert_eq!(power_from("name,STR+\nzap,4").unwrap().effect.0, [4, 0, 0, 0]);
    super::assert_says(power_from("name,STR %\nzap,4"), "unknown column `STR %`");
}

#[test]
fn a_code_page_that_cannot_be_told_is_shown_and_can_be_named() {
    let text = "name;str;end;agi;spd\nRytíř;1;1;1;1";
    let sheet = encoding_rs::WINDOWS_1250.encode(text).0;
    let warnings = checked(&with_table(&sheet, "")).1;
    assert!(warnings.contains("read as windows-1252, which gives `Rytíø`"), "{warnings}");
    assert!(warnings.contains("encoding = "), "{warnings}");
    let (heroes, warnings) = checked(&with_table(&sheet, "encoding = 'windows-1250'"));
    assert_eq!((names(&heroes), warnings.as_str()), (vec!["Rytíř"], "[]"));
}

#[test]
fn mistakes_in_the_table_are_named() {
    for (table, expected) in [
        ("columns.endurance = 'HQ'", "did you mean `HP`?"),
        ("columns.health = 'HP'", "did you mean `endurance`?"),
        ("columns.speed = ['Spe', 'SpD']", "needs one heading"),
        ("ignore = ['Nr']", "unknown heading `Nr`"),
        ("defaults.speed = 'fast'", "must be a whole number"),
        (
            "defaults.powers = ['pinch']\ndefaults.agility = 1\nskip_incomplete = true\ncolumns = { endurance = 'HP', strength = 'Atk', speed = 'Spe' }",
            "unknown power `pinch`",
        ),
        ("encoding = 'ansi'", "unknown encoding"),
        ("colums = {}", "did you mean `columns`?"),
    ] {
        with_table(DEX, table).fails("check game.toml", 2, expected);
    }
}

#[test]
fn a_hero_with_no_endurance_is_traced_to_its_cell() {
    let sandbox = with_table("name,str,end,agi,spd\nAlder,5,5,5,5\nHusk,5,0,5,5", "");
    sandbox.fails("tournament game.toml --battles 2 --no-charts", 2, "cell C3");
}
