//! A file from before a key may use its name for something else.

use fairfight::Design;
use serde_json::json;

use super::{checked, sandbox};

const WORDS: [&str; 12] = [
    "slot",
    "meter",
    "vital",
    "can_target",
    "area",
    "on",
    "aura",
    "summon",
    "revive",
    "retarget",
    "as_attack",
    "actions",
];

fn game(word: &str) -> String {
    format!(
        "attributes = {{ hp = 20, {word} = 1 }}
        power_attributes.{word} = 1
        rules = {{ health = 'hp', damage = 'a.{word} + p.{word}' }}
        powers.jab = {{ {word} = 3, affects = 'enemies', change.a.{word} = 1, priority = 2 }}
        heroes.imp = {{ {word} = 2, powers = ['jab'] }}
        teams = {{ a = ['imp'], b = [{{ hero = 'imp', {word} = 4 }}] }}"
    )
}

#[test]
fn a_declared_name_wins_over_a_key() {
    let read = |word: &str| checked(&sandbox(&game(word)), "game.toml").to_string();
    let usual = read("zest");
    assert!(usual.contains(r#""priority":2,"#) && usual.contains(r#""damage":5.0"#), "{usual}");
    for word in WORDS {
        assert_eq!(read(word), usual.replace("zest", word));
        let design = Design::parse(&game(word)).unwrap();
        let set = design.with_settings([format!("heroes.imp.{word}=7")]).unwrap();
        assert_eq!(set.scenario().unwrap().starting_score(0, word), Some(7.0));
    }
}

#[test]
fn and_over_a_word_of_formulas() {
    let words = "sum least greatest it other main each with fallen action fight amount potency";
    for word in words.split(' ') {
        let game = format!(
            "attributes = {{ hp = 20, {word} = 1 }}\nconstants.{word} = 2\nheroes.imp = {{}}
            rules = {{ health = 'hp', damage = '{word} + a.{word}' }}
            teams = {{ a = ['imp'], b = ['imp'] }}"
        );
        assert_eq!(checked(&sandbox(&game), "game.toml")["pairings"][0]["damage"], 3.0, "{word}");
    }
}

#[test]
fn a_column_that_was_an_effect_stays_one() {
    let sandbox = sandbox(
        "sheets.powers = 'powers.csv'
        attributes = { hp = 9, area = 1 }
        rules = { health = 'hp', damage = 'a.area' }
        heroes.imp.powers = ['grow']",
    );
    sandbox.write("powers.csv", "name,affects,area\ngrow,self,2");
    assert_eq!(checked(&sandbox, "game.toml")["scenario"]["powers"]["grow"]["effect"]["area"], 2);
}

#[test]
fn a_column_for_something_else_is_still_left_alone() {
    let read = |more: &str, powers: &str| {
        let sandbox = sandbox(&format!(
            "attributes.hp = 9\nrules = {{ health = 'hp', damage = 1 }}
            sheets.powers = 'powers.csv'\n[sheets.heroes]\nfile = 'heroes.csv'\n{more}"
        ));
        sandbox.write("powers.csv", powers);
        sandbox.write("heroes.csv", "Name,HP,Powers,Vital\nimp,5,jab,yes");
        checked(&sandbox, "game.toml")
    };
    let older = "Name,Damage,Area,On,Revive,Summons\njab,2,forest,yes,50,imp";
    let as_before = read("", older);
    assert_eq!(
        as_before["scenario"]["powers"]["jab"],
        json!({ "affects": "enemies", "damage": 2 })
    );
    assert_eq!(as_before["scenario"]["heroes"]["imp"], json!({ "hp": 5, "powers": ["jab"] }));
    let advice = "to read `vital`, write columns = { vital = \"Vital\" }";
    assert!(as_before["warnings"][1].as_str().unwrap().ends_with(advice), "{as_before}");
    for (more, powers) in [
        ("columns.vital = 'Vital'", older),
        ("", "Name,Can target\njab,b.slot == 1"),
        ("", "Name,On,change.a.hp\njab,is hit,1"),
    ] {
        assert_eq!(read(more, powers)["scenario"]["heroes"]["imp"]["vital"], true);
    }
}
