//! Sheets in .xlsx files.

use fairfight::Design;

use super::xlsx_writer::{workbook, worksheet};
use super::{assert_says, load_heroes};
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
    let mut text = std::fs::read_to_string(&example).unwrap();
    for section in ["heroes", "powers", "equipment"] {
        text = text.replace(&format!("{section}.csv"), "tavern.xlsx");
    }
    sandbox.write("tavern.toml", text);
    sandbox
        .write("tavern.xlsx", std::fs::read(project_file("tests/data/input/tavern.xlsx")).unwrap());
    let [from_csv, from_xlsx] = [example, sandbox.path("tavern.toml")]
        .map(|file| Design::load(file).unwrap().scenario().unwrap());
    assert_eq!(from_xlsx, from_csv);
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
    assert_says(load("a.xlsx", &edited("55", "<c s='1'><v>55</v></c>")), "not `<a date or time>`");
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
    assert_says(load_heroes(&sandbox, "a.xlsx", b"\xd0\xcf\x11\xe0"), "is an .xls file");
    assert_says(
        load_heroes(&sandbox, "a.xlsx", &workbook(&edited("", ""))[..200]),
        "cannot be read as an .xlsx",
    );
    assert_says(Design::load(sandbox.path("a.xlsx")), "is a sheet, not a scenario");
    load_heroes(&sandbox, "a.xlsx", HEROES).unwrap();
}
