//! Tables with rows of types and comments, and tables that run across, read alike by a scenario
//! and by `init --from`.

use serde_json::{Value, json};

use super::xlsx_writer::{workbook, worksheet};
use crate::support::Sandbox;

const GAME: &str = "attributes = { hp = {}, atk = {} }\nrules.health = 'hp'\n";
const BODY: &str = ",1,Quill,20,3\n,2,Bramble,200,30\n";

/// Each hero's name and scores.
fn roster(sandbox: &Sandbox, file: &str) -> Value {
    let check = sandbox.ok(&format!("check {file} --json")).json();
    let heroes = check["scenario"]["heroes"].as_object().unwrap().iter();
    heroes.map(|(name, hero)| json!([name, hero["hp"], hero["atk"]])).collect()
}

fn turned(table: &str) -> String {
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split(',').collect()).collect();
    let column = |index| Vec::from_iter(rows.iter().map(|row| *row.get(index).unwrap_or(&"")));
    (0..5).map(|index| column(index).join(",") + "\n").collect()
}

fn with_sheet(sheet: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("units", sheet);
    sandbox.write("game.toml", format!("{GAME}sheets.heroes = 'units'"));
    sandbox
}

#[test]
fn rows_of_types_and_comments_are_no_heroes() {
    let expected = json!([["Bramble", 200, 30], ["Quill", 20, 3]]);
    for table in [
        // Luban, GameFramework and ET, and then the same rows in other orders.
        format!(
            "##var,id,name,hp,atk\n##type,int,string,int,int\n##group,c,c,s,s\n##,甲,乙,丙,丁\n{BODY}##,3,Old,5,5"
        ),
        format!("#,Drones\n#,Id,,HP,Atk\n#,int,,int,float\n#,甲,乙,丙,丁\n#,3,Old,5,5\n{BODY}"),
        format!("Config\n,甲,乙,丙,丁\n,Id,Name,Hp,Atk\n,int,string,long,Int32\n{BODY}#,3,Old,5,5"),
        format!(",Id,Name,Hp,Atk\n,甲,乙,丙,丁\n,int,string,int,Strength\n{BODY}"),
        format!(
            ",Id,Name,Hp,Atk\n,int,string,int,int\n,No.,Shown,At level 1,Blow\n,all,all,all,all\n{BODY}"
        ),
        format!(",int,string,int,int\n,Id,Name,Hp,Atk\n,甲,乙,丙,丁\n{BODY}"),
    ] {
        let book = workbook(&[("Units", worksheet(&table, ""))]);
        let starts_with_header = table.starts_with("##var") || table.starts_with(",Id");
        let across = starts_with_header.then(|| turned(&table).into_bytes());
        for sheet in [table.into_bytes(), book].into_iter().chain(across) {
            let sandbox = with_sheet(&sheet);
            let shown = String::from_utf8_lossy(&sheet[..sheet.len().min(200)]);
            assert_eq!(roster(&sandbox, "game.toml"), expected, "{shown}");
            sandbox.ok("init first.toml --from units");
            assert_eq!(roster(&sandbox, "first.toml"), expected, "{shown}");
        }
    }
}

#[test]
fn a_table_that_runs_across_may_stand_beside_notes() {
    let sandbox =
        with_sheet("Board width,12,,,,\n,,,Type,Pike,Sling\n,,,HP,30,20\n,,,Range,1,6\n,,,Atk,5,4");
    sandbox.ok("init first.toml --from units");
    for file in ["game.toml", "first.toml"] {
        assert_eq!(roster(&sandbox, file), json!([["Pike", 30, 5], ["Sling", 20, 4]]));
    }
}

#[test]
fn values_that_resemble_types_and_marks_stay_values() {
    for sheet in ["#,name,hp,atk\n#001,Text,20,3", ",name,hp,atk\n#ff0000,Text,20,3"] {
        assert_eq!(roster(&with_sheet(sheet), "game.toml"), json!([["Text", 20, 3]]));
    }
    for (sheet, names) in [
        ("name,#attack,#save,affects\nzap,str,int,enemies", ["zap"]),
        ("name,#attack,affects\nString,int,enemies", ["String"]),
        ("name,#reach,affects\nDouble,short,enemies", ["Double"]),
        ("name,#stat,#save,affects\nLong bow,str,int,enemies", ["Long bow"]),
    ] {
        let sandbox = with_sheet("name,hp,atk\nQuill,20,3");
        sandbox.write("powers.csv", sheet);
        sandbox.write("game.toml", sandbox.read("game.toml") + "\nsheets.powers = 'powers.csv'");
        let check = sandbox.ok("check game.toml --json").json();
        assert_eq!(Vec::from_iter(check["scenario"]["powers"].as_object().unwrap().keys()), names);
    }
}

#[test]
fn a_row_that_may_explain_the_headings_is_named() {
    let typed = with_sheet("name,hp,atk\nstring,int,int\nShown,Life,Blow\nQuill,20,3");
    let warnings = typed.ok("check game.toml").stderr;
    assert!(warnings.contains("skipped, as explaining the headings: 3"), "{warnings}");
    assert!(warnings.contains("start its cell in the column of names with `#`"), "{warnings}");
    let marked = with_sheet("hp,name,atk\nint,string,int\nLife,#Shown,Blow\n20,Quill,3");
    let warnings = marked.ok("check game.toml").stderr;
    assert!(!warnings.contains("skipped"), "{warnings}");
    let untyped = with_sheet("name,hp,atk\nShown,Life,Blow\nQuill,20,3");
    untyped.fails("check game.toml", 2, "start its name with `#`");
}
