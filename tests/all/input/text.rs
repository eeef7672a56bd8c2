//! Users' text stays text.

use crate::support::Sandbox;

#[test]
fn no_name_becomes_a_formula_a_path_or_an_escape() {
    let sandbox = Sandbox::new();
    let duel = sandbox.read("duel.toml").replace("vex", "-2-3");
    let names = r#"names = { a = "=1+1", b = "\u001b[2J<script>" }"#;
    sandbox.write("game.toml", format!("name = \"../../\\u001b]0;x\\u0007\"\n{duel}{names}"));
    for arguments in [
        "check game.toml",
        "sweep game.toml --battles 10 --no-charts --vary teams.a.titan.hero=titan,-2-3",
    ] {
        let ran = sandbox.ok(arguments);
        assert!(ran.stdout.contains("<script>"), "{ran:?}");
        assert!(!(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{7}']), "{arguments}");
    }
    assert_eq!(sandbox.list(""), ["duel.toml", "game.toml", "reports", "squad.toml"]);
    let supers = sandbox.rows(&format!("reports/{}/supers.csv", sandbox.list("reports")[0]));
    for cell in [&supers[3]["id"], &supers[3]["teams.a.titan.hero"]] {
        assert!(cell.ends_with("-2-3") && !cell.starts_with('-'), "{cell}");
    }
}

#[test]
fn names_may_hold_any_printable_character() {
    let sandbox = Sandbox::new();
    let sheet = "name,str,end,agi,spd,powers\nDr.Quill,5,5,5,5,\"Fire+, sword +1\"\n\
        \"=A1,<b>../♀\",5,5,5,5,\"\"\"Fire+\"\"\"";
    sandbox.write("heroes.csv", sheet);
    sandbox.write("powers.csv", "name,type,affects\nFire+,AoE,enemy\nsword +1,,Enemy");
    let sheets = "sheets = { heroes = 'heroes.csv', powers = 'powers.csv' }";
    let teams = "teams = { a = ['Dr.Quill'], b = ['=A1,<b>../♀'] }";
    sandbox.write("game.toml", format!("{sheets}\n{teams}"));
    let read = &sandbox.ok("check game.toml --json").json()["scenario"];
    assert_eq!(read["heroes"]["Dr.Quill"]["powers"], serde_json::json!(["Fire+", "sword +1"]));
    assert_eq!(read["powers"]["Fire+"]["type"], "multiple");

    let heroes = r#"teams.a.Dr.Quill.hero=Dr.Quill,"=A1,<b>../♀""#;
    let axes = format!(r#"--vary {heroes} --vary heroes."=A1,<b>../♀".powers=Fire+,none"#);
    sandbox.ok(&format!("sweep game.toml --battles 10 --chart-format svg --out out {axes}"));
    let last = sandbox.rows("out/summary.csv").pop().unwrap();
    assert_eq!(last[r#"teams.a."Dr.Quill".hero"#], "'=A1,<b>../♀");
    assert_eq!(last[r#"heroes."=A1,<b>../♀".powers"#], "none");
    for file in sandbox.list("out").iter().filter(|it| it.ends_with("html") || it.ends_with("svg"))
    {
        assert!(!sandbox.read(&format!("out/{file}")).contains(",<b>"), "{file}");
    }
    sandbox.ok("report out --chart-format svg");
}

#[test]
fn csv_files_for_excel_differ_only_by_their_mark() {
    let sandbox = Sandbox::new();
    let run = "run duel.toml --battles 10 --format csv --chart-format svg --out out";
    sandbox.ok(run);
    let mut plain = sandbox.csv_files("out");
    sandbox.ok(&format!("{run} --excel"));
    plain.values_mut().for_each(|text| text.insert(0, '\u{feff}'));
    assert_eq!(sandbox.csv_files("out"), plain);
    sandbox.ok("report out --chart-format svg");
}

#[test]
fn errors_quote_escapes_without_obeying_them() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "\"\\u001b[2J\" = 1\nsheets.heroes = 'bad.csv'");
    sandbox.write("bad.csv", "name,str,end,agi,spd\n\u{1b}[2J,1,1,1,\u{202e}1");
    let ran = sandbox.fails("check bad.toml", 2, r"\u{1b}[2J");
    assert!(!ran.stderr.contains(['\u{1b}', '\u{202e}']));
}
