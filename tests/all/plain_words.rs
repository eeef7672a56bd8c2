//! A roster with teams, squads and a goal, and what each command tells its designer.

use crate::support::Sandbox;

const SHEET: &str = "\
Name,HP,Attack,Moves,Bag,Notes
Cub,50,14,\"bite, scorch\",,cute
Mole,90,12,bite,claw,digs
Eel,50,13,\"bite, scorch\",,bite is weak
Kelp,95,15,\"bite, scorch\",,big
Mantis,50,16,\"bite, slash\",,sharp
";

const GAME: &str = r#"
attributes = { hp = {}, attack = {}, stun = 0 }
rules = { health = "hp", damage = "a.attack + d4", hit = "chance(80)", can_act = "a.stun == 0" }
powers = { bite = {}, scorch = { damage = "2d12" }, slash = { damage = "3d8" } }
equipment.claw = { effect = { attack = 1 } }
teams = { a = ["Cub", "Eel"], b = ["Mole", "Kelp"] }
squads = { size = 2 }
expect = [{ metric = "hero_score", min = 0.45, max = 0.55 }]

[sheets.heroes]
file = "sheet.csv"
ignore = ["Notes"]
"#;
const COLUMNS: &str = r#"columns = { powers = "Moves", equipment = "Bag" }"#;

fn game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sheet.csv", SHEET);
    sandbox.write("game.toml", format!("{GAME}{COLUMNS}"));
    sandbox
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn columns_that_name_powers_or_items_are_offered_as_such() {
    let sandbox = game();
    sandbox.write("unread.toml", GAME.replace("ignore = [\"Notes\"]", ""));
    let said = sandbox.ok("check unread.toml").stderr;
    assert_has(
        &said,
        &["`Moves` and `Bag` are not used, but name", COLUMNS, "`Notes` is not used;"],
    );
    assert_eq!(sandbox.ok("check game.toml").stderr, "");

    sandbox.write("sheet.csv", SHEET.replace("Moves,Bag", "Powers,Extra").replace("claw", "slash"));
    sandbox.write("unread.toml", GAME);
    assert_has(&sandbox.ok("check unread.toml").stderr, &[r#"powers = ["Powers", "Extra"]"#]);
}

#[test]
fn the_advice_of_init_on_a_list_of_powers_can_be_followed() {
    let sandbox = game();
    assert_has(&sandbox.ok("init first.toml --from sheet.csv").stdout, &[r#"powers = "Moves""#]);
    let first = sandbox.read("first.toml").replace("# powers =", "powers =");
    let kept = Vec::from_iter(first.lines().filter(|line| !line.starts_with("  \"Moves\"")));
    sandbox.write("first.toml", kept.join("\n") + "\n[powers]\nbite = {}\nscorch = {}\nslash = {}");
    assert_has(&sandbox.ok("check first.toml").stdout, &["bite+scorch"]);
}

#[test]
fn check_shows_the_heroes_that_only_squads_use() {
    let said = game().ok("check game.toml --verbose").stdout;
    assert_has(&said, &["Other heroes of the roster", "Mantis", "damage = 3d8", "the squads"]);
    assert!(!said.contains("Unused"), "{said}");
}

#[test]
fn compare_counts_the_changes_outside_its_battle() {
    let (sandbox, edit) = (game(), "compare game.toml game.toml --battles 200 --no-charts");
    let ran =
        sandbox.ok(&format!("{edit} --set-new heroes.Mantis.hp=60 --set-new heroes.Cub.hp=60"));
    let note = "touches 2 settings. In this battle: heroes.Cub.hp. Outside it, and so not measured: heroes.Mantis.hp.";
    assert_has(&ran.stdout, &[note, "give --size 2", "`fairfight verify` checks the goal on"]);
    assert!(!ran.stderr.contains("goal"), "{}", ran.stderr);
    let said = sandbox.ok(&format!("{edit} --set-new powers.slash.damage=9 --verbose")).stdout;
    assert_has(
        &said,
        &["1 setting, outside this battle: powers.slash.damage", "first 200 battles"],
    );
}

#[test]
fn a_rout_gives_no_finding_on_worth_and_the_table_says_what_it_leaves_out() {
    let sandbox = game();
    let said = sandbox.ok("weights game.toml --battles 2000 --chart-format svg --out w").stdout;
    assert_has(
        &said,
        &["too one-sided", "Kelp (team b)", "Left out: `stun` for those who start with none"],
    );
    assert!(!said.contains("matters most"), "{said}");
    for chart in ["w/kit.svg", "w/weights.svg"] {
        let chart = sandbox.read(chart);
        assert!(chart.contains("too one-sided") && !chart.contains("matters most"));
    }
}

#[test]
fn a_game_hears_nothing_of_rules_that_it_lacks() {
    let sandbox = game();
    sandbox.ok("run game.toml --battles 300 --chart-format svg --out run");
    assert!(!sandbox.read("run/damage.svg").contains("drains"));
    assert_has(&sandbox.read("run/story.svg"), &["300 wins in the first 300 battles"]);
    let said = sandbox.run("tournament game.toml --battles 40 --no-charts --verbose").stdout;
    assert_has(&said, &["goal on hero_score is missed", "Rating is"]);
    assert!(!said.contains("in front"), "{said}");
}
