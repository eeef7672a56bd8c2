//! `replay` of games with triggers, statuses, auras, summons and the clock. No game here has any
//! luck, unless it says so, and so every line follows from its rules.

use serde_json::{Value, json};

use super::{assert_shows, drawn};
use crate::support::Sandbox;

fn with(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("name = 'game'\n{game}"));
    sandbox
}

/// From the first round on.
fn told(game: &str, options: &str) -> String {
    let text = with(game).ok(&format!("replay game.toml --battle 0 {options}")).stdout;
    text[text.find("Round ").expect("a round is shown")..].to_owned()
}

fn document(game: &str) -> Value {
    with(game).ok("replay game.toml --battle 0 --json").json()
}

/// One key of each event of a kind.
fn each(document: &Value, kind: &str, key: &str) -> Value {
    let events = document["events"].as_array().unwrap().iter();
    events.filter(|event| event["event"] == kind).map(|event| event[key].clone()).collect()
}

/// The ogre kills an imp in each round, and the witch's next takes the same seat.
const IMPS: &str = r#"
attributes = { hp = {}, attack = 0, haste = 0 }
[rules]
health = "hp"
initiative = "a.haste"
damage = "a.attack"
target = { lowest = "b.hp" }
team_size = 2
max_rounds = 3
timeout = "a"
[statuses]
burn = { turns = 1, powers = ["burning"] }
[powers]
call = { summon = { hero = "imp", count = 2 } }
scorch = { on = "falls", affects = "other", change = { b.burn = 2 } }
burning = { on = "turn starts", affects = "self", damage = "stacks" }
mourn = { on = "ally falls", when = "it != a and count(allies, each.hp > 1) == 1", change = { a.start.hp = 1 } }
[heroes]
witch = { hp = 9, haste = 2, powers = ["call", "mourn"] }
imp = { hp = 1, powers = ["scorch"] }
ogre = { hp = 20, attack = 3, haste = 1 }
[teams]
a = ["witch"]
b = ["ogre"]
"#;

#[test]
fn what_an_action_sets_off_is_indented_below_it() {
    let expected = "\
Round 2
  witch uses call: imp-2 arrives with 1 hp; witch has no room for another imp
  ogre's turn starts
    ogre's burning (from a fallen imp): 2 damage (18 left)
  ogre uses unarmed on imp-2: 3 damage (0 left)
    imp-2 is down
    imp-2's scorch (falls) on ogre: burn +2 (now 4)
    witch's mourn (imp-2 falls): starting hp +1 (now 11)
  hp: witch 11 | ogre 18 (burn 4)

Battle 0 is won by Team A in 3 rounds, as time runs out.
Both teams still stand, so `rules.timeout` decides.
";
    let text = told(IMPS, "--rounds 2");
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn formulas_name_the_supers_that_they_compare() {
    assert_shows(
        &told(IMPS, "--verbose --rounds 3"),
        &[
            "    witch's mourn (imp-3 falls)\n      when: it != a and count(allies, each.hp > 1) == 1 \
             -> imp-3 != witch and 1 == 1 -> true\n        witch gets starting hp +1 (now 12)\n",
            "imp-3 arrives with 1 hp\n        imp-3: hp 1, attack 0, haste 0\n",
        ],
    );
}

#[test]
fn summons_that_share_a_seat_have_ids_of_their_own() {
    let fight = document(IMPS);
    assert_eq!(each(&fight, "down", "member"), json!(["a.imp-1", "a.imp-2", "a.imp-3"]));
    assert_eq!(
        each(&fight, "summoned", "member"),
        json!(["a.imp-1", null, "a.imp-2", null, "a.imp-3", null])
    );
    assert_eq!(each(&fight, "status_landed", "total"), json!([2, 4, 6]));
    assert_eq!(each(&fight, "grew", "amount"), json!([1, 1, 1]));
    assert_eq!(each(&fight, "round_ended", "rows")[0], json!({"a": ["a.witch"], "b": ["b.ogre"]}));
    assert_eq!(fight["decided_by"], "timeout");

    let listed = IMPS.replace("b = [\"ogre\"]", "b = [{ hero = 'ogre', id = 'imp-2' }]");
    assert_eq!(
        each(&document(&listed), "down", "member"),
        json!(["a.imp-1", "a.imp-3", "a.imp-4"])
    );
}

#[test]
fn a_member_keeps_the_lines_that_it_has_a_part_in_and_their_heads() {
    let expected = "\
Round 1
  witch uses call: imp-1 arrives with 1 hp; witch has no room for another imp
  ogre uses unarmed on imp-1: 3 damage (0 left)
    witch's mourn (imp-1 falls): starting hp +1 (now 10)
  hp: witch 10

";
    let text = told(IMPS, "--member a.witch");
    assert!(text.starts_with(expected), "{text}");
    for form in ["", "--verbose"] {
        let imps = |name| {
            let text = told(IMPS, &format!("{form} --member {name}"));
            ["imp-1", "imp-2", "imp-3"].map(|imp| text.contains(imp))
        };
        assert_eq!(imps("imp-2"), [false, true, false]);
        assert_eq!(imps("imp-1 --member imp-3"), [true, false, true]);
        assert_eq!(imps("imp"), [true; 3]);
    }
}

/// The guard covers until it falls, and is revived once. Then the king is struck.
const COURT: &str = r#"
attributes = { hp = {}, attack = 0, speed = 0, rank = 0 }
[rules]
health = "hp"
order = "clock"
tempo = "a.speed"
damage = "a.attack"
actions = "a.stun > 0 ? 0 : 1"
target = { highest = "b.rank" }
cover = "each.rank == 1 and each != b"
[statuses]
stun = { turns = 1, max = 1 }
[powers]
rebirth = { on = "falls", uses = 1, revive = 4 }
banner = { affects = "allies", when = "b != a", aura = { attack = 1 } }
trip = { on = "fight starts", affects = "enemies", change = { b.stun = 1, b.meter = 50, a.slot = 1 } }
[heroes]
king = { hp = 5, rank = 2, vital = true, powers = ["banner", "trip"] }
guard = { hp = 5, rank = 1, powers = ["rebirth"] }
page = { hp = 5 }
assassin = { hp = 9, attack = 5, speed = 200 }
[teams]
a = ["king", "guard", "page"]
b = ["assassin"]
"#;

#[test]
fn the_clock_tells_the_time_of_each_action() {
    let expected = "\
Round 1
  0.00  the fight starts
          auras change: guard gets attack +1 (now 1); page gets attack +1 (now 1)
          king's trip on assassin: meter +50, stun; king moves 1 place back
  0.25  assassin cannot act (stun)
  0.25  stun ends on assassin
  0.75  assassin uses unarmed on king: guard covers king, 5 damage (0 left)
          guard is down
          guard's rebirth (falls): stands again with 4 hp
          auras change: guard gets attack +1 (now 1)
  1.00  hp: guard 4, king 5, page 5 | assassin 9

Round 2
  1.25  assassin uses unarmed on king: guard covers king, 5 damage (0 left)
          guard is down
  1.75  assassin uses unarmed on king: 5 damage (0 left)
          king is down
          auras change: page gets attack -1 (now 0)
  1.75  hp: page 5 | assassin 9

Battle 0 is won by Team B in 2 rounds, as the vital king is down.
Damage dealt: 0 by Team A, 15 by Team B.
";
    assert_eq!(told(COURT, ""), expected);
    assert_shows(
        &told(COURT, "--verbose"),
        &[
            "assassin passes, as `actions` is 0",
            "for guard, cover: each.rank == 1 and each != b -> 1 == 1 and guard != king -> true",
            "for page, cover: each.rank == 1 and each != b -> 0 == 1 and page != king -> false",
        ],
    );
    let fight = document(COURT);
    assert_eq!(each(&fight, "turn_began", "time"), json!([0.25, 0.75, 1.25, 1.75]));
    assert_eq!(each(&fight, "covered", "covered"), json!(["a.king", "a.king"]));
    assert_eq!(each(&fight, "triggered", "on"), json!(["fight starts", "falls"]));
    assert_eq!(each(&fight, "slot_changed", "amount"), json!([1]));
    assert_eq!(each(&fight, "revived", "scores")[0]["hp"], 4);
    assert_eq!(fight["decided_by"], "vital");
}

fn track(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let rows = sandbox.rows("out/track.csv").into_iter().filter(|row| row["id"] == id);
    rows.map(|row| format!("{}:{}", row["round"], row["hp"])).collect()
}

#[test]
fn the_track_follows_summons_and_the_revived() {
    let sandbox = with(IMPS);
    let charts = drawn(&sandbox, "replay game.toml --battle 0");
    assert_eq!(["imp-1", "imp-3"].map(|id| track(&sandbox, id)), [["1:0"], ["3:0"]]);
    assert_shows(&charts[0], &["as time runs out", "imp-2", "came and fell in round 2"]);
    let charts = drawn(
        &sandbox,
        "replay game.toml --battle 0 --set rules.max_rounds=30 --set heroes.ogre.hp=5000",
    );
    assert_shows(&charts[0], &["summons", "0 of 30 stand at the end"]);

    // Now the page revives the guard, as the second round starts.
    let late = "on = 'round starts', affects = 'allies', uses = 1, revive = 4";
    let game = COURT.replace("on = \"falls\", uses = 1, revive = 4", late);
    let sandbox =
        with(&game.replace("page = { hp = 5 }", "page = { hp = 5, powers = ['rebirth'] }"));
    let charts = drawn(&sandbox, "replay game.toml --battle 0");
    assert_eq!(track(&sandbox, "guard"), ["0:5", "1:0", "2:0"]);
    assert_shows(&charts[0], &["revived, down in round 2"]);
}

#[test]
fn a_runaway_is_cut_short_and_explained() {
    let mirrors = "attributes.hp = 9\nrules = { health = 'hp', damage = 1 }\n\
        powers.reflect = { on = 'is hurt', affects = 'other', damage = 1, change = { b.hp = 1 } }\n\
        heroes.mage.powers = ['reflect']\nteams = { a = ['mage'], b = ['mage'] }";
    let haste = "attributes.hp = 9\nrules = { health = 'hp', order = 'clock', tempo = 100 }\n\
        powers.hurry = { affects = 'self', change = { a.meter = 100 } }\n\
        heroes.mage.powers = ['hurry']\nteams = { a = ['mage'], b = ['mage'] }";
    for (game, power) in [(mirrors, "`reflect`"), (haste, "`hurry`")] {
        let text = told(game, "");
        assert!(text.lines().count() < 30, "{text}");
        assert_shows(&text, &["... and so on", "a draw after 1 round, as it is a runaway", power]);
        assert!(told(game, "--verbose").lines().count() > 2000);
        let fight = document(game);
        assert!(each(&fight, "used", "power").as_array().unwrap().len() >= 2000);
        assert_eq!(fight["decided_by"], "runaway");
    }
}

#[test]
fn damage_is_that_of_the_batch() {
    let sandbox = with(&IMPS.replace("damage = \"stacks\"", "damage = 'stacks + d6'"));
    sandbox.ok("run game.toml --battles 5 --per-battle --no-charts --out out");
    for (battle, row) in sandbox.rows("out/battles.csv").iter().enumerate() {
        let fight = sandbox.ok(&format!("replay game.toml --battle {battle} --json")).json();
        for key in ["rounds", "damage_a", "damage_b"] {
            assert_eq!(fight[key].to_string(), row[key], "{key}");
        }
    }
}
