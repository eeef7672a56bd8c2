//! Sheets in workbooks.

use fairfight::Design;

use super::xlsx_writer::{open_document, with_parts, workbook, workbook_with, worksheet};
use super::{assert_says, load_heroes, power_from};
use crate::support::{Sandbox, project_file};

const HEROES: &str = "name,str,end,agi,spd,powers\ntitan,70,60,45,45,punch\nZoë,55,50,52,52,";

fn load(file: &str, tabs: &[(&str, String)]) -> fairfight::Result<fairfight::model::Scenario> {
    load_heroes(&Sandbox::new(), file, workbook(tabs))?.scenario()
}

fn edited(old: &str, new: &str) -> [(&'static str, String); 1] {
    [("Sheet1", worksheet(&HEROES.replace(old, new), ""))]
}

#[test]
fn one_saved_by_libreoffice_equals_its_csv_files() {
    let sandbox = Sandbox::new();
    let example = project_file("configs/sheets/tavern.toml");
    let from_csv = Design::load(&example).unwrap().scenario().unwrap();
    for file in ["tavern.xlsx", "tavern.xls", "tavern.ods"] {
        let mut text = std::fs::read_to_string(&example).unwrap();
        for section in ["heroes", "powers", "equipment"] {
            text = text.replace(&format!("{section}.csv"), file);
        }
        sandbox.write("tavern.toml", text);
        sandbox
            .write(file, std::fs::read(project_file(&format!("tests/data/input/{file}"))).unwrap());
        let from_workbook = Design::load(sandbox.path("tavern.toml")).unwrap().scenario().unwrap();
        assert_eq!(from_workbook, from_csv, "{file}");
    }
}

#[test]
fn an_old_workbook_has_percentages_and_hidden_rows_too() {
    let book = std::fs::read(project_file("tests/data/input/formats.xls")).unwrap();
    for tab in ["alone", "in a run", "own format", "wide format"] {
        assert_says(load_heroes(&Sandbox::new(), &format!("a.xls#{tab}"), &book), "`100%`");
    }
    for tab in ["quoted sign", "across"] {
        let sandbox = Sandbox::new();
        let scenario = load_heroes(&sandbox, &format!("a.xls#{tab}"), &book).unwrap().scenario();
        assert_eq!(scenario.unwrap().supers()[0].attributes.0, [1, 60, 45, 45]);
        let warnings = sandbox.ok("check game.toml").stderr;
        assert!(warnings.contains("hidden, but read all the same: `Zoë`"), "{warnings}");
    }
}

#[test]
fn an_open_document_has_merged_cells_percentages_and_formulas_too() {
    let load_edited = |old, new| {
        let rows = format!("@table:number-rows-repeated='2'\n{}", HEROES.replace(old, new));
        load_heroes(&Sandbox::new(), "a.ods", open_document(&rows))?.scenario()
    };
    let clean = load("a.xlsx", &edited("", "")).unwrap();
    assert_eq!(load_edited("45,45", "45@table:number-columns-repeated='2'").unwrap(), clean);
    let merged = load_edited("punch", "punch@table:number-rows-spanned='2'").unwrap();
    assert_eq!(merged.supers()[1].powers, [0]);
    for (old, new, expected) in [
        ("55", "@office:value-type='percentage' office:value='1'", "not `100%`"),
        ("55", "@office:value-type='date' office:date-value='2026-01-06'", "cell B5"),
        ("punch", "@table:formula='of:=Z9'", "saved without its result"),
        (
            "\nZoë",
            "\n@table:number-rows-repeated='1000000'\nx@table:number-columns-repeated='99'\nZoë",
            "too large",
        ),
    ] {
        assert_says(load_edited(old, new), expected);
    }
}

#[test]
fn the_totals_of_a_table_are_no_hero_whatever_they_are_called() {
    let link = "<Relationship Id='r1' Type='a/table' Target='../tables/1.xml'/>";
    for (table, heroes) in [
        ("<table ref='A1:F4' totalsRowCount='1'/>", 2),
        ("<table ref='A1:F4' totalsRowCount='0'/>", 3),
        ("<table ref='H1:J4' totalsRowCount='1'/>", 3),
    ] {
        let (sandbox, tabs) = (Sandbox::new(), edited("52,52,", "52,52,\nYhteensä,125,110,97,97"));
        let parts = [("xl/worksheets/_rels/0.xml.rels", link), ("xl/tables/1.xml", table)];
        load_heroes(&sandbox, "a.xlsx", with_parts(workbook(&tabs), &parts)).unwrap();
        let check = sandbox.ok("check game.toml --json").json();
        assert_eq!(check["scenario"]["heroes"].as_object().unwrap().len(), heroes, "{table}");
    }
}

#[test]
fn cells_mean_what_they_show() {
    let clean = load("a.xlsx", &edited("", "")).unwrap();
    assert_eq!(
        load("a.xlsx", &edited("55", "<c><f>1.1*50</f><v>55.000000000000007</v></c>")).unwrap(),
        clean
    );
    let merged = worksheet(HEROES, "<mergeCells><mergeCell ref='F2:F3'></mergeCell></mergeCells>");
    assert_eq!(load("a.xlsx", &[("Sheet1", merged)]).unwrap().supers()[1].powers, [0]);
    assert_says(load("a.xlsx", &edited("55", "<c s='1'><v>55</v></c>")), "holds a date or time");
    assert_says(load("a.xlsx", &edited("55", "<c t='e'><v>#REF!</v></c>")), "cell B3");
    assert_says(load("a.xlsx", &edited("punch", "<c><f>Z9</f></c>")), "saved without its result");
}

#[test]
fn the_tab_is_found_by_name_or_header_but_never_guessed() {
    let tab = |name, strength| (name, worksheet(&HEROES.replace("70", strength), ""));
    let strength =
        |file, tabs: &[_]| load(file, tabs).map(|scenario| scenario.supers()[0].attributes.0[0]);
    assert_eq!(strength("a.xlsx", &[tab("Old", "1"), tab("Heroes", "2")]).unwrap(), 2);
    assert_eq!(
        strength("a.xlsx", &[("Cover", worksheet("Our game", "")), tab("New", "2")]).unwrap(),
        2
    );
    let both = [tab("Old", "1"), tab("New", "2")];
    assert_eq!(strength("a.xlsx#new", &both).unwrap(), 2);
    assert_says(strength("a.xlsx", &both), "cannot tell which tab");
    assert_says(strength("a.xlsx#Nwe", &both), "did you mean `New`?");
}

#[test]
fn a_tab_or_a_file_may_have_a_hash_in_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("v#1.xlsx", workbook(&[("Season #2", worksheet(HEROES, ""))]));
    let text = "powers.punch = {}\nsheets.heroes = 'v#1.xlsx#Season #2'";
    sandbox.write("game.toml", text);
    Design::load(sandbox.path("game.toml")).unwrap();
}

#[test]
fn an_error_is_named_wherever_it_would_be_read() {
    let error = "<c t='e'><v>#REF!</v></c>";
    for (old, cell) in [("Zoë", "cell A3"), ("punch", "cell F2"), ("powers", "cell F1")] {
        assert_says(load("a.xlsx", &edited(old, error)), cell);
        let text = HEROES.replace(old, "#BEZUG!");
        assert_says(load_heroes(&Sandbox::new(), "a.csv", text), cell);
    }
    load("a.xlsx", &edited("punch", &format!("punch,{error}"))).unwrap();
}

#[test]
fn formulas_that_were_never_worked_out_are_not_zero() {
    let sandbox = Sandbox::new();
    let saved = |result: &str, settings| {
        let tabs = edited("55", &format!("<c><f>B2-15</f><v>{result}</v></c>"));
        load_heroes(&sandbox, "a.xlsx", workbook_with(&tabs, settings))
    };
    let marked = "<calcPr fullCalcOnLoad='1'/>";
    assert_says(saved("0", marked), "marked for recalculation");
    assert_eq!(saved("0", "<calcPr/>").unwrap().scenario().unwrap().supers()[1].attributes.0[0], 0);
    for (settings, is_stale) in [
        (marked, true),
        ("<calcPr calcMode='manual' calcOnSave='0'/>", true),
        ("<calcPr calcCompleted='false'/>", true),
        ("<calcPr calcMode='manual'/>", false),
    ] {
        saved("55", settings).unwrap();
        let warnings = sandbox.ok("check game.toml").stderr;
        assert_eq!(warnings.contains("such as B3 may be out of date"), is_stale, "{settings}");
    }
}

#[test]
fn a_percentage_is_the_same_as_in_text() {
    for (heading, number, text) in [("range", "0.07", "7%"), ("speed", "-1", "-100%")] {
        let cells = format!("name,{heading}\nzap,<c s='2'><v>{number}</v></c>");
        let from_text = format!("name,{heading}\nzap,{text}").into_bytes();
        for sheet in [workbook(&[("Sheet1", worksheet(&cells, ""))]), from_text] {
            match heading {
                "range" => assert_eq!(power_from(sheet).unwrap().range, 0.07),
                _ => assert_says(power_from(sheet), "not `-100%`"),
            }
        }
    }
}

fn merged(rows: &str, ranges: &[&str]) -> [(&'static str, String); 1] {
    let ranges = ranges.iter().map(|range| format!("<mergeCell ref='{range}'></mergeCell>"));
    [(
        "Sheet1",
        worksheet(rows, &format!("<mergeCells>{}</mergeCells>", String::from_iter(ranges))),
    )]
}

#[test]
fn a_merged_cell_has_its_value_everywhere() {
    let powers = merged("name,str,end,agi,spd,duration\nCurses\nzap,-5,,,,2", &["A2:F2", "B3:E3"]);
    assert_eq!(power_from(workbook(&powers)).unwrap().effect.0, [-5; 4]);
    let clean = load("a.xlsx", &edited("punch", "punch+drain")).unwrap();
    let rows = "titan,70,60,45,45,punch,drain\nZoë,55,50,52,52";
    for (header, ranges) in [
        ("Our heroes\nname,str,end,agi,spd,Powers", &["A1:G1", "F2:G2"][..]),
        ("Name,Scores,,,,Powers\n,str,end,agi,spd", &["A1:A2", "B1:E1", "F1:G2"]),
        ("Name,str,end,agi,spd,Powers,,Notes\n,,,,,,,mine", &["A1:A2", "F1:G2"]),
        ("name,str,end,agi,spd,Powers\nTanks", &["F1:G1", "A2:G2"]),
    ] {
        assert_eq!(load("a.xlsx", &merged(&format!("{header}\n{rows}"), ranges)).unwrap(), clean);
    }
    let wide = merged("name,range\nzap,2,3", &["B1:C1"]);
    assert_says(power_from(workbook(&wide)), "has two values, 2 and 3");
}

#[test]
fn a_hidden_hero_plays_with_a_warning() {
    let sandbox = Sandbox::new();
    let row = worksheet(HEROES, "").replace("</row><row>", "</row><row hidden='1'>");
    let column = worksheet("name,titan,Zoë\nstr,1,2\nend,1,2\nagi,1,2\nspd,1,2", "")
        .replace("<sheetData>", "<cols><col min='3' max='3' hidden='true'/></cols><sheetData>");
    for (tab, expected) in [
        (row, "2 rows are hidden, but read all the same: `titan` and `Zoë`"),
        (column, "1 column is hidden, but read all the same: `Zoë`"),
    ] {
        load_heroes(&sandbox, "a.xlsx", workbook(&[("R&amp;D", tab)])).unwrap();
        let warnings = sandbox.ok("check game.toml").stderr;
        assert!(warnings.contains(expected), "{warnings}");
    }
}

#[test]
fn a_note_may_be_long() {
    let noted = HEROES.replace("powers", "powers,# lore");
    let noted = noted.replace("punch", &format!("punch,{}", "物".repeat(40_000)));
    load("a.xlsx", &[("Sheet1", worksheet(&noted, ""))]).unwrap();
    load_heroes(&Sandbox::new(), "a.csv", noted).unwrap();
}

#[test]
fn a_far_cell_costs_no_memory() {
    let far = edited("52,52,", "52,52,,<c r='XFD1048576'><v>1</v></c>");
    assert_eq!(load("a.xlsx", &far).unwrap(), load("a.xlsx", &edited("", "")).unwrap());
}

#[test]
fn a_zip_bomb_is_refused_whatever_size_it_declares() {
    let bomb = workbook(&[("Sheet1", " ".repeat(100_000))]);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (declared, expected) in
        [(4_000_000_000_u32, "too large when unpacked"), (100, "larger than its declared")]
    {
        let mut bomb = bomb.clone();
        // The first part's size, in its own header and in the directory.
        for size in [22, entry + 24] {
            bomb[size..size + 4].copy_from_slice(&declared.to_le_bytes());
        }
        assert_says(load_heroes(&Sandbox::new(), "a.xlsx", bomb), expected);
    }
}

#[test]
fn other_files_are_told_apart() {
    let sandbox = Sandbox::new();
    assert_says(load_heroes(&sandbox, "a.xlsx", b"\xd0\xcf\x11\xe0"), "without a password");
    assert_says(
        load_heroes(&sandbox, "a.xlsx", &workbook(&edited("", ""))[..200]),
        "cannot be read as a workbook",
    );
    assert_says(Design::load(sandbox.path("a.xlsx")), "is a sheet, not a scenario");
    load_heroes(&sandbox, "a.xlsx", HEROES).unwrap();
}
