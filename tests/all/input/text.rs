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
fn errors_quote_escapes_without_obeying_them() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "\"\\u001b[2J\" = 1\nsheets.heroes = 'bad.csv'");
    sandbox.write("bad.csv", "name,str,end,agi,spd\n\u{1b}[2J,1,1,1,\u{202e}1");
    let ran = sandbox.fails("check bad.toml", 2, r"\u{1b}[2J");
    assert!(!ran.stderr.contains(['\u{1b}', '\u{202e}']));
}
