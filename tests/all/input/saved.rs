//! However a scenario or a CSV file was saved, it gives the same battle as a clean one.

use fairfight::Design;

use super::load_heroes;
use crate::support::Sandbox;

const CLEAN: &str = "name,strength,endurance,agility,speed,powers\ntitan,70,1200,45,45,punch+drain\nZoë,55,50,52,52,\n";

/// The text with each line end and in each encoding.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('ë', "e\u{308}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
        marked.into(),
    ]
}

#[test]
fn a_sheet() {
    let sandbox = Sandbox::new();
    let clean = load_heroes(&sandbox, "heroes.csv", CLEAN).unwrap().scenario().unwrap();
    assert_eq!(clean.supers()[0].attributes.0, [70, 1200, 45, 45]);
    let retyped = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , ").replace('+', " + "),
        CLEAN.replace(',', ";").replace("70", "70,00").replace("1200", "1.200"),
        CLEAN.replace("70", "+70.0").replace("1200", "\"1,200\""),
        CLEAN.replace('\n', ",,\n,,,,,,,\n\n"),
        format!("sep=;\nHeroes, by name, strength, speed;;\n\n{}", CLEAN.replace(',', ";")),
        format!("{CLEAN}# retired,1,1\nTotal,125,1250,97,97,\n"),
        "Roster\n,titan,Zoë\nStr,70,55\nEnd,1200,50\n\nAgi,45,52\nSpd,45,52\nPowers,punch+drain,".into(),
        "Stat;titan;Zoë\nstrength;70;55\nendurance;1200;50\nagility;45;52\nspeed;45;52\npowers;punch, drain;".into(),
        CLEAN.replace("name", ""),
        CLEAN.replace("\ntitan", "\n,kg,-,%,m/s,\ntitan"),
        CLEAN.replace("\nZoë", "\nRogues\nname,strength,endurance,agility,speed,powers\nZoë"),
        "Power, SPD ,Agi,End.,Strength (0-9999),Hero\nnone,52,52,50,55,Zoë\npunch+drain,45,45,1200,70,titan".into(),
        ",notes,Hero name,str,end,agi,spd,powers\n,\"a; \"\"b\"\",\nc\",titan,70,1200,45,45,punch+drain\n,,Zoë,55,50,52,52,-".into(),
    ];
    for sheet in retyped.iter().map(String::as_str).chain([CLEAN]).flat_map(as_saved) {
        let scenario =
            load_heroes(&sandbox, "heroes.csv", &sheet).and_then(|design| design.scenario());
        assert_eq!(
            scenario.as_ref().ok(),
            Some(&clean),
            "{scenario:?}\n{}",
            String::from_utf8_lossy(&sheet)
        );
    }
}

#[test]
fn whatever_a_sheet_skips_is_named_in_a_warning() {
    let sandbox = Sandbox::new();
    let sheet = format!(
        "imp,1,1,1,1\n{}Total,1",
        CLEAN.replace("powers", "powers,Notes,#mine,").replace("drain", "drain,a,b,c")
    );
    load_heroes(&sandbox, "heroes.csv", sheet).unwrap();
    let warnings = sandbox.ok("check game.toml").stderr;
    for expected in [
        "row 1 is skipped",
        "summing up the others: 5 (`Total`)",
        "columns `Notes` and I (no heading) are not used",
    ] {
        assert!(warnings.contains(expected), "{warnings}");
    }
}

#[test]
fn a_scenario() {
    let sandbox = Sandbox::new();
    let clean = sandbox
        .read("squad.toml")
        .replace("heroes.vex", "heroes.\"Zoë\"")
        .replace("\"vex\"", "\"Zoë\"");
    let load = |bytes: &[u8]| {
        sandbox.write("squad.toml", bytes);
        Design::load(sandbox.path("squad.toml")).unwrap().scenario().unwrap()
    };
    let expected = load(clean.as_bytes());
    let retyped = clean
        .replace("\"multiple\"", "\"Multiple\"")
        .replace("= 50", "=\u{a0}50.0")
        .replace("= 4 ", "= +4 ");
    for bytes in as_saved(&retyped) {
        assert_eq!(load(&bytes), expected);
    }
    assert_eq!(load(clean.replacen('ë', "e\u{308}", 1).as_bytes()), expected);
}
