//! Sheets for the designer's own rules.

use serde_json::{Value, json};

use crate::support::Sandbox;

const OWN: &str = "
attributes = { hp = {}, crit = { default = 0, decimals = 2 }, mana = 9, role = { labels = ['Tank', 'Mage'] } }
rules.health = 'hp'
";
const HEROES: &str = "Name,HP,Crit,Role\nOx,90,5%,tank\nElf,40,,Mage\nTodo,soon,,Mage\n";

fn game(text: &str, sheet: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", text);
    sandbox.write("sheet.csv", sheet);
    sandbox
}

fn read(sandbox: &Sandbox, file: &str) -> Value {
    sandbox.ok(&format!("check {file} --json")).json()["scenario"].clone()
}

#[test]
fn headings_match_declared_attributes_and_where_chooses_rows() {
    let choosing = |formula: &str, more: &str| {
        game(
            &format!(
                "{OWN}{more}\nsheets.heroes = {{ file = 'sheet.csv', where = \"{formula}\" }}"
            ),
            HEROES,
        )
    };
    let tanks = read(&choosing("a.role == 'Tank'", ""), "game.toml");
    assert_eq!(tanks["heroes"], json!({ "Ox": { "hp": 90, "crit": 0.05, "role": "Tank" } }));
    for (formula, more, expected) in [
        ("a.role == 'Mage'", "", "cell B4"),
        ("a.mana > 9", "", "holds for no hero"),
        ("a.hq > 0", "", "did you mean `hp`?"),
        ("a.crit > 0", "teams = { a = ['Ox'], b = ['Elf'] }", "row 3 of sheet.csv is skipped"),
    ] {
        choosing(formula, more).fails("check game.toml", 2, expected);
    }
}

#[test]
fn defaults_hide_no_caption_and_no_column() {
    let text = "attributes = { hp = 30, atk = 5 }\nrules.health = 'hp'\n[sheets.heroes]\nfile = 'sheet.csv'";
    let sheet = "Name,HP,Might\nTanks,,\nOx,90,7";
    let sandbox = game(text, sheet);
    assert_eq!(read(&sandbox, "game.toml")["heroes"], json!({ "Ox": { "hp": 90 } }));
    assert!(sandbox.ok("check game.toml").stderr.contains("no column gives `atk`"));
    game(&format!("{text}\ncolumns.atk = '$Z'"), sheet).fails(
        "check game.toml",
        2,
        "nothing at `$Z`",
    );
}

#[test]
fn a_sheet_means_the_same_however_the_scenario_names_it() {
    let duel = Sandbox::new().read("duel.toml");
    for sheet in ["'sheet.csv'", "{ file = 'sheet.csv' }", "['sheet.csv']"] {
        let sandbox =
            game(&format!("sheets.powers = {sheet}\n{duel}"), "name,range,Cooldown\nzap,5,2");
        assert_eq!(read(&sandbox, "game.toml")["powers"]["zap"]["cooldown"], 2);
    }
}

#[test]
fn several_sheets_make_one_roster() {
    let with = |sheets: &str| {
        let sandbox = game(&format!("{OWN}{sheets}"), "Name,HP,Role\nOx,90,tank");
        sandbox.write("monsters.json", r#"[{ "name": "Imp", "life": 7 }]"#);
        sandbox.write("old.csv", "Name,HP,Role\nOx,5,tank");
        sandbox
    };
    let monsters = "file = 'monsters.json', columns.hp = 'life', defaults.role = 'Mage'";
    let tables = format!("[[sheets.heroes]]\nfile = 'sheet.csv'\n[[sheets.heroes]]\n{monsters}");
    for sheets in
        [format!("sheets.heroes = ['sheet.csv', {{ {monsters} }}]"), tables.replace(", ", "\n")]
    {
        assert_eq!(
            read(&with(&sheets), "game.toml")["heroes"],
            json!({ "Imp": { "hp": 7, "role": "Mage" }, "Ox": { "hp": 90, "role": "Tank" } })
        );
    }
    for (sheets, expected) in [
        ("['sheet.csv', 'old.csv']", "hero `Ox` is defined twice"),
        ("['sheet.csv', 'monsters.json']", ": { file = \"monsters.json\", defaults"),
        ("['sheet.csv', 5]", "a file's name in quotes"),
    ] {
        with(&format!("sheets.heroes = {sheets}")).fails("check game.toml", 2, expected);
    }
}

#[test]
fn powers_take_formulas_costs_and_targets_from_cells() {
    let powers = |sheet: &str, table: &str| {
        let hero = "heroes.ox = { hp = 9, role = 'Tank', powers = ['zap'] }";
        game(&format!("{OWN}{hero}\nsheets.powers = {{ file = 'sheet.csv', {table} }}"), sheet)
    };
    let sheet = "Name,Damage,Mana cost,Target,Bonus\nzap,2d6 + x,3,lowest(b.hp),d4";
    let zap = &read(&powers(sheet, "columns.let.x = 'Bonus'"), "game.toml")["powers"]["zap"];
    assert_eq!(
        [&zap["damage"], &zap["cost"]["mana"], &zap["target"]["lowest"], &zap["let"]["x"]],
        [&json!("2d6 + x"), &json!(3), &json!("b.hp"), &json!("d4")]
    );
    for (sheet, expected) in [
        ("Name,Damage,Mana\nzap,4,3", "columns = { cost.mana = \"Mana\" }"),
        ("Name,Damage\nzap,5 – 8", "random(5, 8)"),
        ("Name,Damage\nzap,2026-01-06", "looks like a date"),
        ("Name,Damage\nzap,1/6/2026", "cell B2"),
        ("Name,Target\nzap,enemy\nzip,ally", "columns = { affects = \"Target\" }"),
        ("Name,Damage\nzap,a.might", "cell B2"),
    ] {
        powers(sheet, "").fails("check game.toml", 2, expected);
    }
}

#[test]
fn a_file_whose_name_starts_with_a_dash_gets_commands_that_work() {
    let sandbox = Sandbox::new();
    let said = sandbox.ok("init -- -d.toml").stdout;
    let check = said.lines().find_map(|line| line.trim().strip_prefix("fairfight "));
    sandbox.ok(check.unwrap());
}
