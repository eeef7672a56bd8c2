//! Statuses from a sheet, and the new keys from columns.

use serde_json::json;

use super::{CRYPT, checked, sandbox};
use crate::support::Sandbox;

const STATUSES: &str = "Name,Turns,Max,Attack,Potency,Powers,Tags
ward,,3,,,,
stun,1,1,-2,,,debuff
burn,2,,,a.attack / 2,burning,debuff
";
const POWERS: &str = "Name,On,Affects,When,Damage,Potions cost,Uses,change.a.hp,change.a.debuff,change.b.burn,change.b.stun,change.b.meter,Summon,Summon count,Summon kind,Aura attack,Revive
drink,Is hurt,,a.hp < 8,,1,,4,-1,,,,,,,,
burning,turn starts,self,,stacks * potency,,,,,,,,,,,,
torch,,enemies,,,,,,,1,,,,,,,
bash,,enemies,,,,,,,,1,-20,,,,,
brood,\"falls, fight starts\",,,,,,,,,,,wisp,1,will-o'-wisp,,
banner,,allies,,,,,,,,,,,,,1,
raise,,,,,,1,,,,,,,,,,5
";
const HEROES: &str = "Name,HP,Attack,Ward,Powers
knight,30,,1,bash+banner
witch,20,,,brood
priest,22,,,bash+raise
wisp,4,2,,torch
";

fn in_sheets(statuses: &str, powers: &str) -> Sandbox {
    let (rules, teams) =
        (CRYPT.split_once("[statuses]").unwrap().0, CRYPT.split_once("[teams]").unwrap().1);
    let sheets =
        "sheets = { heroes = 'heroes.csv', powers = 'powers.csv', statuses = 'statuses.csv' }";
    let sandbox = sandbox(&format!("{sheets}\n{rules}[teams]{teams}"));
    for (file, text) in [("statuses.csv", statuses), ("powers.csv", powers), ("heroes.csv", HEROES)]
    {
        sandbox.write(file, text);
    }
    sandbox
}

#[test]
fn sheets_give_the_same_game() {
    assert_eq!(
        checked(&in_sheets(STATUSES, POWERS), "game.toml"),
        checked(&sandbox(CRYPT), "game.toml")
    );
}

#[test]
fn a_mistake_is_shown_in_its_cell() {
    for (old, new, expected) in [
        ("Is hurt", "Is hrut", "cell B2"),
        (",wisp,", ",wsip,", "did you mean `wisp`?"),
        (",burning,d", ",burnign,d", "did you mean `burning`?"),
        ("a.attack / 2", "a.atack / 2", "cell E4"),
        ("ward,,3", "on fire,,3", "cannot be a name in formulas"),
    ] {
        let sandbox = in_sheets(&STATUSES.replace(old, new), &POWERS.replace(old, new));
        sandbox.fails("check game.toml", 2, expected);
    }
}

#[test]
fn lists_in_json_are_events_and_tags() {
    let sandbox = sandbox(
        "sheets = { statuses = 'statuses.json', powers = 'powers.json' }
        attributes.hp = 9
        rules = { health = 'hp', damage = 'b.bad + b.hot' }
        heroes.imp.powers = ['spite']",
    );
    sandbox.write("statuses.json", r#"[{ "name": "burn", "tags": ["bad", "hot"] }]"#);
    let spite =
        json!([{ "name": "spite", "on": ["hits", "kills"], "change": { "a": { "burn": 1 } } }]);
    sandbox.write("powers.json", spite.to_string());
    let read = &checked(&sandbox, "game.toml")["scenario"];
    assert_eq!(read["statuses"]["burn"]["tags"], json!(["bad", "hot"]));
    assert_eq!(read["powers"]["spite"]["on"], spite[0]["on"]);
}
