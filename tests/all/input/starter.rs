//! `init --from`: a first scenario for a sheet.

use serde_json::{Value, json};

use super::xlsx_writer::{workbook, worksheet};
use crate::support::{Ran, Sandbox};

fn with_sheet(sheet: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sheet.csv", sheet);
    sandbox
}

fn init(sheet: &str, options: &str) -> (Sandbox, Ran) {
    let sandbox = with_sheet(sheet);
    let ran = sandbox.ok(&format!("init game.toml --from sheet.csv {options}"));
    (sandbox, ran)
}

fn heroes(sandbox: &Sandbox, file: &str) -> Value {
    sandbox.ok(&format!("check {file} --json")).json()["scenario"]["heroes"].take()
}

/// The heroes from best to worst. Each must be well ahead of the next, and no battle drawn.
#[track_caller]
fn ranking(sandbox: &Sandbox, file: &str) -> Vec<String> {
    sandbox.ok(&format!("tournament {file} --battles 200 --no-charts --out out"));
    let rows = sandbox.rows("out/heroes.csv");
    let [scores, draws] = ["mean_score", "draw_rate"]
        .map(|name| Vec::from_iter(rows.iter().map(|row| row[name].parse::<f64>().unwrap())));
    assert!(scores.windows(2).all(|pair| pair[0] - pair[1] > 0.1), "{rows:?}");
    assert!(draws.iter().all(|&rate| rate == 0.0), "{rows:?}");
    rows.iter().map(|row| row["hero"].clone()).collect()
}

#[track_caller]
fn assert_has(text: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(text.contains(line), "no {line:?} in:\n{text}"));
}

const ROSTER: &str = "\
Monsters of the fen
No;Monster;Form;Max HP;Atk;Def;Crit %;Range;Kind;Lore;Moves
1;Newt;;20;5;5;2,5%;-1;beast;Small. Wet.;Bite, Hide
2;Dr. Ogre;;90;30;20;10%;;giant;Big.;Club
2;Dr. Ogre;Elder;200;60;40;10%;20000;;Bigger.;Club
3;Wisp;;0;1;1;0%;1;Beast;;
4;Newt;;45;12;10;0%;1;beast;;
5;Shade;;?;9;9;0%;1;beast;;
Drafts follow
";

#[test]
fn a_sheet_plays_however_it_is_saved() {
    let cells = ROSTER.replace("2,5%", "2.5%").replace(", ", "+").replace(';', ",");
    let rows: Vec<Vec<_>> =
        ROSTER.lines().skip(1).take(7).map(|it| it.split(';').collect()).collect();
    let column = |index: usize| Vec::from_iter(rows.iter().map(|row| row[index])).join("\t") + "\n";
    let tabs = [("Cover", worksheet("Hello", "")), ("Fen #1", worksheet(&cells, ""))];
    let across = String::from_iter((0..rows[0].len()).map(column));
    for sheet in [ROSTER.into(), workbook(&tabs), across.into_bytes()] {
        let sandbox = Sandbox::new();
        sandbox.write("data/fen", sheet);
        sandbox.ok("init games/fen.toml --from data/fen");
        let newt = json!({ "max_hp": 20, "atk": 5, "def": 5, "crit": 0.025, "range": -1, "kind": "beast" });
        assert_eq!(heroes(&sandbox, "games/fen.toml")["Newt"], newt);
        let ranked = ranking(&sandbox, "games/fen.toml");
        assert_eq!(ranked, ["Dr. Ogre Elder", "Dr. Ogre", "Newt 2", "Newt"]);
    }
}

#[test]
fn it_says_what_it_took_and_what_it_left_out() {
    let account = "\
Took from sheet.csv:
  names: `Monster` and `Form`
  health: `Max HP`
  attack: `Atk`
  defence: `Def`
  speed: none, so the order of turns is random
  in no rule yet: `Crit %`, `Range` and `Kind`
Left out:
  column `No`, as it seems to number the rows
  column `Lore`, as cell J3 holds `Small. Wet.`
  column `Moves`, as it seems to list powers: define [powers], take it out of `ignore`, and write powers = \"Moves\" under [sheets.heroes.columns]
  row 1, as it is before the header
  row 9, as it has no name
  row 6 (`Wisp`), as it has no health above 0
  row 8 (`Shade`), as it has no health
";
    assert_has(&init(ROSTER, "").1.stdout, &[account]);
}

#[test]
fn only_known_headings_get_a_part() {
    for (header, [health, attack, defence, speed]) in [
        ("name,max_hp,gold_reward,id,speed", ["`max_hp`", "none", "none", "`speed`"]),
        ("Name,HP+,HP,MS,AD", ["`HP`", "`AD`", "none", "none"]),
        ("Name,Power,AttackPower,HP regen,Health", ["`Health`", "`AttackPower`", "none", "none"]),
        (
            "Name,Attack speed,AtkRange,stats.maxHp,Armour",
            ["`stats.maxHp`", "none", "`Armour`", "none"],
        ),
        ("名称,速度,防御力,攻击力,最大生命值", ["`最大生命值`", "`攻击力`", "`防御力`", "`速度`"]),
        ("名稱,敏捷,防禦,攻擊,血量", ["`血量`", "`攻擊`", "`防禦`", "`敏捷`"]),
        (
            "名前,すばやさ,守備力,攻撃力,最大ＨＰ",
            ["`最大ＨＰ`", "`攻撃力`", "`守備力`", "`すばやさ`"],
        ),
        ("이름,속도,방어력,공격력,최대 체력", ["`최대 체력`", "`공격력`", "`방어력`", "`속도`"]),
    ] {
        let (sandbox, ran) = init(&format!("{header}\nimp,10,20,30,40\nelf,20,40,60,80"), "");
        let took = [("health", health), ("attack", attack), ("defence", defence), ("speed", speed)];
        took.iter().for_each(|(part, it)| assert_has(&ran.stdout, &[&format!("  {part}: {it}")]));
        assert_eq!(ranking(&sandbox, "game.toml"), ["elf", "imp"], "{header}");
    }
    let (flat, _) = init("name,hp,gold_reward\nQuill,100,1\nBramble,60,50\nTansy,80,10", "");
    assert_eq!(ranking(&flat, "game.toml"), ["Quill", "Tansy", "Bramble"]);
}

#[test]
fn options_name_the_columns_that_no_heading_tells() {
    let sheet = "Nr,Held,Lebenskraft,Stärke,d20,Speed\n1,imp,30,40,5,6\n2,elf,60,4,5,30 ft.";
    let sandbox = with_sheet(sheet);
    let refused = sandbox.fails("init new/game.toml --from sheet.csv", 2, "--health HEADING");
    assert_has(&refused.stderr, &["`Nr`, `Held`, `Lebenskraft`, `Stärke`, `d20` and `Speed`"]);
    for (options, message) in [
        ("--health Lebenskraf", "did you mean `Lebenskraft`?"),
        ("--health none", "unknown heading `none`"),
        ("--health Lebenskraft", "give --speed its heading, or `none`"),
    ] {
        sandbox.fails(&format!("init new/game.toml --from sheet.csv {options}"), 2, message);
    }
    assert!(!sandbox.path("new").exists());
    sandbox.fails("init game.toml --health HP", 2, "--from");

    let (sandbox, _) = init(sheet, "--health lebenskraft --attack $D --speed none");
    let imp = json!({ "lebenskraft": 30, "stärke": 40, "d20_2": 5 });
    assert_eq!(heroes(&sandbox, "game.toml")["imp"], imp);
    assert_eq!(ranking(&sandbox, "game.toml"), ["imp", "elf"]);
}

#[test]
fn the_four_attributes_play_the_built_in_game() {
    let sheet = "Hero,Str,End,Agi,SpD,Spe\nimp,1,2,3,9,4";
    let imp = &heroes(&init(sheet, "").0, "game.toml")["imp"];
    assert_eq!([&imp["endurance"], &imp["speed"], &imp["spd"]], [2, 4, 9]);
    assert_eq!(heroes(&init(sheet, "--health SpD").0, "game.toml")["imp"]["end"], 2);
}

#[test]
fn an_odd_cell_is_named_and_swaps_no_column() {
    for cell in ["45 (6d10)", "lots", "#REF!", "1.23456", "3000000000"] {
        let sandbox = with_sheet(&format!("name,hp,vit,atk\nimp,30,1,2\nelf,{cell},3,4\nox,9,5,6"));
        let refused = sandbox.fails("init game.toml --from sheet.csv", 2, "sheet.csv:3");
        assert_has(&refused.stderr, &[cell, "--health"]);
        assert!(!sandbox.path("game.toml").exists());
    }
    with_sheet("name,hp\nimp,45 (6d10)\nelf,7 (2d6)").fails(
        "init g.toml --from sheet.csv",
        2,
        "`45 (6d10)`",
    );
    let (_, ran) = init("name,hp,reach,# old\nimp,30,5,1\nelf,9,10 ft,2", "");
    assert_has(&ran.stdout, &["column `reach`, as cell C3 holds `10 ft`", "column `# old`, as"]);
}

#[test]
fn healths_of_any_size_are_told_apart_and_every_battle_ends() {
    for rows in [
        "a,900.5,80.5\nb,580.4,60\nc,400,40",
        "a,1.9,1\nb,1.4,1\nc,1.05,1\nghost,-1,1",
        "a,1200000,900\nb,700,30\nc,90,5\nd,50,4\nghost,0,9",
        "a,30000000,9\nb,20000000,9\nc,90,9\nd,60,9\ne,40,9",
        "a,1000000000,1\nb,20000000.0,1\nc,3,1\nd,2,1\ne,1,1",
        "a,20000000.5,400000\nb,9000000,0.5\nc,5000000,0.5",
    ] {
        let (sandbox, _) = init(&format!("Name,HP,Atk\n{rows}"), "");
        let names = rows.lines().map(|row| &row[..1]).filter(|&name| name != "g");
        assert_eq!(ranking(&sandbox, "game.toml"), Vec::from_iter(names), "{rows}");
    }
}

#[test]
fn the_enemies_of_rpg_maker_need_no_options() {
    let enemy = |id, name, params: [u32; 8]| json!({ "id": id, "battlerName": "Slime", "exp": 50 - id, "name": name, "note": "", "params": params });
    let sandbox = Sandbox::new();
    let enemies = json!([
        null,
        enemy(1, "Bat", [200, 900, 20, 20, 90, 90, 30, 90]),
        enemy(2, "Orc", [300, 0, 40, 30, 1, 1, 20, 1]),
        enemy(3, "", [100, 0, 10, 10, 10, 10, 10, 10]),
    ]);
    sandbox.write("Enemies.json", enemies.to_string());
    let said = sandbox.ok("init game.toml --from Enemies.json").stdout;
    let took = "names: `name`\n  health: `params.0`\n  attack: `params.2`\n  defence: `params.3`\n  speed: `params.6`";
    assert_has(&said, &[took, "as it has no name"]);
    assert_eq!(ranking(&sandbox, "game.toml"), ["Orc", "Bat"]);
}

#[test]
fn a_sheet_that_runs_across_needs_only_a_heading_for_health() {
    let (sandbox, ran) = init("Board width,12,,,\n,,Type,Pike,Warden\n,,HP,30,90\n,,Range,1,6", "");
    assert_eq!(ranking(&sandbox, "game.toml"), ["Warden", "Pike"]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn an_empty_column_of_names_and_odd_characters_do_no_harm() {
    let sheet = "Name,Who,HP,Ra\u{200b}nge\n,a\\b,90,1\n,c,30,2";
    let expected = json!({ "hp": 90, "ra_nge": 1 });
    assert_eq!(heroes(&init(sheet, "").0, "game.toml")["a\\b"], expected);
}

#[test]
fn scores_are_never_taken_for_names() {
    for sheet in ["level,hp,atk\n1,30,5\n2,60,9", "hp,atk\n30,5\n60,9", "atk,hp\n?,30\n5,60\n9,90"]
    {
        let sandbox = with_sheet(sheet);
        sandbox.fails("init game.toml --from sheet.csv", 2, "under the heading `Name`");
        assert!(!sandbox.path("game.toml").exists());
    }
    for sheet in ["atk,ID,hp\n5,101,30", ",atk,hp\n101,5,30", "#,atk,hp\n101,5,30"] {
        let expected = json!({ "101": { "atk": 5, "hp": 30 } });
        assert_eq!(heroes(&init(sheet, "").0, "game.toml"), expected, "{sheet}");
    }
}
