//! Dungeons: their small print on games in which no die matters, and then every command.

mod commands;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Members act from the highest `haste` down. A `dummy` never acts, and a blow deals 1.
fn scenario(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let common = "attributes = { hp = 10, haste = 0, mood = { default = 0, min = -9 }, \
                  mana = { default = 4, pool = true }, bag = { default = 3, team = true } }\n\
                  heroes.x = { haste = 1, powers = ['poke'] }\n\
                  heroes.dummy = { hp = 1, powers = ['wait'] }\n\
                  powers.wait.when = false\npowers.poke = {}\n\
                  rules.health = 'hp'\nrules.initiative = 'a.haste'\nrules.damage = 1\n";
    sandbox.write("game.toml", format!("{common}{game}"));
    sandbox
}

fn battle(game: &str) -> Value {
    scenario(game).ok("replay game.toml --battle 0 --json").json()
}

fn run(game: &str) -> Value {
    scenario(game).ok("run game.toml --battles 40 --no-charts --json").json()
}

fn events<'a>(battle: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    battle["events"].as_array().unwrap().iter().filter(move |event| event["event"] == kind)
}

fn each(battle: &Value, kind: &str, key: &str) -> Value {
    events(battle, kind).map(|event| event[key].clone()).collect()
}

fn column(results: &Value, table: &str, key: &str) -> Value {
    results[table].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// A listed seat's value as each fight begins.
fn on_arrival(battle: &Value, seat: usize, attribute: &str) -> Value {
    events(battle, "fight_began")
        .map(|it| it["supers"][seat]["scores"][attribute].clone())
        .collect()
}

fn ending(battle: &Value) -> (&str, u64) {
    (battle["winner"].as_str().unwrap(), battle["rounds"].as_u64().unwrap())
}

const TWO_DUMMIES: &str = "fights = [{ b = ['dummy'] }, { b = ['dummy'] }]";

#[test]
fn rounds_start_again_in_each_fight_and_add_up() {
    let game = "rules.max_rounds = 3\nteams.a = ['x']\n\
                fights = [{ b = [{ hero = 'dummy', hp = 3 }] }, { b = [{ hero = 'dummy', count = 2 }] }, { b = ['dummy'] }]";
    let battle = battle(game);
    assert_eq!(ending(&battle), ("a", 6));
    assert_eq!(each(&battle, "used", "round"), json!([1, 2, 3, 1, 2, 1]));
    assert_eq!(each(&battle, "used", "fight"), json!([1, 1, 1, 2, 2, 3]));
    assert_eq!(column(&run(game), "fights", "mean_rounds"), json!([3.0, 2.0, 1.0]));
}

#[test]
fn a_battle_ends_as_the_first_fight_that_is_not_won() {
    let game = |timeout: &str| {
        format!(
            "rules.max_rounds = 2\nrules.timeout = '{timeout}'\nteams.a = ['x']\n\
             fights = [{{ b = ['dummy'] }}, {{ b = [{{ hero = 'dummy', hp = 9 }}] }}, {{ b = ['dummy'] }}]"
        )
    };
    assert_eq!(ending(&battle(&game("b"))), ("b", 3));
    assert_eq!(ending(&battle(&game("a"))), ("a", 4));
    let drawn = run(&game("draw"));
    assert_eq!(column(&drawn, "fights", "reached"), json!([40, 40, 0]));
    assert_eq!(column(&drawn, "fights", "draws"), json!([0, 40, 0]));
    assert_eq!(column(&drawn, "fights", "health_rate"), json!([1.0, 1.0, null]));
    assert!(drawn["warnings"].to_string().contains("reach the round limit"), "{drawn}");
}

#[test]
fn formulas_read_the_fight() {
    let battle = battle(
        "powers.grow = { damage = 'fight' }\nteams.a = [{ hero = 'x', powers = ['grow'] }]\n\
         fights = [{ b = ['dummy'] }, { b = ['dummy'] }, { b = ['dummy'] }]",
    );
    assert_eq!(each(&battle, "damaged", "damage"), json!([1, 2, 3]));
}

#[test]
fn the_fight_ends_for_surviving_enemies_too_but_not_after_the_last() {
    let battle = battle(
        "powers.curse = { on = 'fight ends', affects = 'enemies', damage = 4 }\n\
         powers.rest = { on = 'fight ends', change = { a.mood = 'fight + 10 * round' } }\n\
         rules.target = { lowest = 'b.slot' }\nteams.a = [{ hero = 'x', powers = ['poke', 'rest'] }]\n\
         fights = [{ b = [{ hero = 'dummy', hp = 2, vital = true }, { hero = 'dummy', powers = ['wait', 'curse'] }] }, \
                   { b = [{ hero = 'dummy', powers = ['wait', 'curse'] }] }, { b = ['dummy'] }]",
    );
    // The second fight's curse is down, and so doesn't hear it.
    assert_eq!(on_arrival(&battle, 0, "hp"), json!([10, 6, 6]));
    assert_eq!(on_arrival(&battle, 0, "mood"), json!([0, 21, 33]));
    assert_eq!(events(&battle, "triggered").count(), 3);
}

#[test]
fn a_party_that_the_fights_end_beats_has_drawn_whenever_deaths_are_due() {
    for deaths in ["at once", "strike", "turn", "round"] {
        let game = format!(
            "rules.deaths = '{deaths}'\npowers.doom = {{ on = 'fight ends', change = {{ a.hp = -99 }} }}\n\
             teams.a = ['x', {{ hero = 'dummy', vital = true, powers = ['wait', 'doom'] }}]\n{TWO_DUMMIES}"
        );
        assert_eq!(ending(&battle(&game)), ("draw", 1), "{deaths}");
        let results = run(&game);
        assert_eq!(column(&results, "fights", "draws"), json!([40, 0]), "{deaths}");
        assert!(results.to_string().contains("as a fight ends"), "{results}");
    }
}

#[test]
fn values_growth_and_uses_carry_over_and_cooldowns_do_not() {
    let battle = battle(
        "powers.once = { priority = 2, uses = 1, cost = { mana = 1, bag = 1 } }\n\
         powers.slow = { priority = 1, cooldown = 9, affects = 'enemies', change = { a.start.hp = 5, a.hp = -2 } }\n\
         teams.a = [{ hero = 'x', powers = ['once', 'slow', 'poke'] }]\n\
         fights = [{ b = [{ hero = 'dummy', hp = 3 }] }, { b = [{ hero = 'dummy', hp = 2 }] }]",
    );
    assert_eq!(each(&battle, "used", "power"), json!(["once", "slow", "poke", "slow", "poke"]));
    let carried = ["hp", "mana", "bag"].map(|it| on_arrival(&battle, 0, it)[1].clone());
    assert_eq!(carried, [13, 3, 2]);
}

#[test]
fn each_fights_monsters_have_their_own_uses_and_their_own_bag() {
    let battle = battle(
        "powers.once = { uses = 1, cost = { bag = 3 } }\nheroes.imp = { hp = 2, haste = 5, powers = ['once'] }\n\
         teams.a = ['x']\nfights = [{ b = ['imp'] }, { b = ['imp'] }, { b = ['dummy'] }]",
    );
    assert_eq!(on_arrival(&battle, 0, "hp"), json!([10, 9, 8]));
    assert_eq!(on_arrival(&battle, 0, "bag"), json!([3, 3, 3]));
}

#[test]
fn effects_statuses_auras_and_fractions_are_as_at_the_start() {
    let battle = battle(
        "rules.damage_rounding = 'carry'\nstatuses.rage = { effect = { mood = 1 } }\n\
         powers.shout = { affects = 'self', on = 'kills', effect = { mood = 100 }, duration = 9, change = { a.rage = 5 } }\n\
         powers.glare = { affects = 'enemies', aura = { mood = 1000 } }\npowers.nip = { damage = 0.6 }\n\
         powers.feel = { damage = 'a.mood' }\nheroes.gnat = { hp = 1, haste = 5, powers = ['nip'] }\n\
         teams.a = [{ hero = 'x', rage = 2, powers = ['feel', 'shout'] }]\n\
         fights = [{ b = [{ hero = 'gnat', powers = ['nip', 'glare'] }] }, { b = ['gnat'] }]",
    );
    assert_eq!(each(&battle, "damaged", "damage"), json!([0, 1002, 0, 2]));
}

#[test]
fn whoever_stood_has_some_health_and_whoever_is_down_stays_so_until_revived() {
    // The first stands only by an effect, and the second is down only by one.
    let battle = battle(&format!(
        "powers.brave = {{ on = 'fight starts', when = 'fight == 1', effect = {{ hp = 50 }}, duration = 9, change = {{ a.hp = -30 }} }}\n\
         powers.faint = {{ on = 'fight starts', effect = {{ hp = -50 }}, duration = 9, affects = 'self' }}\n\
         powers.raise = {{ when = 'fight == 3', revive = 7, priority = 1 }}\n\
         teams.a = [{{ hero = 'x', powers = ['poke', 'raise', 'brave'] }}, {{ hero = 'dummy', hp = 10, powers = ['wait', 'faint'] }}]\n{}",
        "fights = [{ b = ['dummy'] }, { b = ['dummy'] }, { b = ['dummy'] }]"
    ));
    assert_eq!(on_arrival(&battle, 0, "hp"), json!([10, 1, 1]));
    assert_eq!(on_arrival(&battle, 1, "hp"), json!([10, 0, 0]));
    assert_eq!(each(&battle, "revived", "fight"), json!([3]));
    assert_eq!(events(&battle, "round_ended").last().unwrap()["supers"][1]["scores"]["hp"], 7);
}

#[test]
fn summons_leave_and_the_row_and_places_are_as_at_the_start() {
    let battle = battle(
        "rules.space = true\nrules.start_distance = 4\n\
         powers.call = { on = 'fight starts', when = 'fight == 1', summon = { hero = 'dummy' }, change = { a.slot = 1 } }\n\
         teams.a = [{ hero = 'x', powers = ['poke', 'call'] }, { hero = 'dummy', id = 'last' }]\n\
         fights = [{ b = ['dummy'] }, { b = ['dummy'] }]",
    );
    let rows = Value::from_iter(events(&battle, "round_ended").map(|it| it["rows"]["a"].clone()));
    assert_eq!(rows, json!([["a.last", "a.x", "a.dummy-2"], ["a.x", "a.last"]]));
    assert_eq!(each(&battle, "moved", "from"), json!([[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]]));
}

#[test]
fn meters_and_a_kept_initiative_start_afresh() {
    let clock = battle(&format!(
        "rules.order = 'clock'\nrules.tempo = '100 * a.haste'\n\
         powers.rush = {{ on = 'fight ends', change = {{ a.meter = 90 }} }}\n\
         teams.a = [{{ hero = 'x', haste = 2, powers = ['poke', 'rush'] }}]\n{TWO_DUMMIES}"
    ));
    assert_eq!(each(&clock, "turn_began", "time"), json!([0.5, 0.5]));

    let kept = battle(
        "rules.reroll_initiative = false\npowers.tire = { on = 'fight ends', change = { a.haste = -9 } }\n\
         heroes.imp = { hp = 1, haste = 5, powers = ['poke'] }\n\
         teams.a = [{ hero = 'x', haste = 9, powers = ['poke', 'tire'] }]\n\
         fights = [{ b = ['imp'] }, { b = ['imp'] }]",
    );
    assert_eq!(each(&kept, "chose", "actor"), json!(["a.x", "b.fight-2.imp", "a.x"]));
}

#[test]
fn room_and_runaways_go_by_the_fight_at_hand() {
    let crowd = "{ b = [{ hero = 'dummy', count = 20 }] }";
    let party =
        "powers.sweep = { type = 'multiple' }\nteams.a = [{ hero = 'x', powers = ['sweep'] }]";
    let results = run(&format!(
        "powers.swarm = {{ on = 'fight starts', summon = {{ hero = 'dummy', count = 30 }} }}\n{party}\n\
         fights = [{crowd}, {{ b = [{{ hero = 'dummy', powers = ['wait', 'swarm'] }}] }}]"
    ));
    assert_eq!(column(&results, "summons", "mean_arrived"), json!([15.0]));

    let battle = battle(&format!(
        "powers.loop = {{ on = ['fight starts', 'is hurt', 'is healed'], change = {{ a.hp = 'a.hp == 9 ? -1 : 1' }} }}\n{party}\n\
         fights = [{crowd}, {{ b = [{{ hero = 'dummy', hp = 9, powers = ['wait', 'loop'] }}] }}]"
    ));
    assert_eq!((ending(&battle), &battle["decided_by"]), (("draw", 2), &json!("runaway")));
    assert_eq!(events(&battle, "triggered").count(), 2001);
}

#[test]
fn each_fight_has_its_own_luck_however_long_the_earlier_ones_took() {
    let rolls = |first: u32| {
        let battle = battle(&format!(
            "powers.low = {{ damage = 'd1000' }}\npowers.high = {{ damage = '1000 + d1000' }}\n\
             teams.a = [{{ hero = 'x', powers = ['low', 'high'] }}]\n\
             fights = [{{ b = [{{ hero = 'dummy', hp = {first} }}] }}, {{ b = [{{ hero = 'dummy', hp = 9999 }}] }}]"
        ));
        [1, 2].map(|fight| {
            let blows = events(&battle, "damaged").filter(|it| it["fight"] == fight);
            Value::from_iter(blows.map(|it| it["damage"].clone()))
        })
    };
    let ([_, after_a_short_one], [first, after_a_long_one]) = (rolls(1), rolls(9999));
    assert_eq!(after_a_short_one, after_a_long_one);
    assert_ne!(first, after_a_long_one);
}

#[test]
fn a_shuffled_party_keeps_its_places_and_monsters_are_dealt_in_each_fight() {
    let battle = battle(&format!(
        "rules.space = true\nrules.formation = 'shuffled'\nteams.a = [{{ hero = 'x', count = 6 }}]\nfights = [{}]",
        "{ b = [{ hero = 'dummy', count = 6 }] },".repeat(3)
    ));
    let places = |seats: std::ops::Range<usize>| {
        let of = |it: &Value| {
            Value::from_iter(seats.clone().map(|seat| it["supers"][seat]["at"].clone()))
        };
        Vec::from_iter(events(&battle, "fight_began").map(of))
    };
    let (party, monsters) = (places(0..6), places(6..12));
    assert!(party.len() == 3 && party.iter().all(|it| *it == party[0]), "{party:?}");
    assert!(monsters[0] != monsters[1] && monsters[1] != monsters[2], "{monsters:?}");
}

#[test]
fn the_tables_count_what_those_who_stand_arrive_with() {
    let results = run(
        "powers.toll = { on = 'fight ends', change = { a.hp = '-4 * a.slot', a.mana = -1 } }\n\
         powers.sip = { on = 'fight ends', cost = { bag = 1 }, when = 'a.slot == 1' }\n\
         teams.a = [{ hero = 'x', powers = ['poke', 'toll', 'sip'] }, { hero = 'x', powers = ['poke', 'toll'] }]\n\
         fights = [{ b = ['dummy'] }, { b = ['dummy'] }, { b = ['dummy'] }]",
    );
    assert_eq!(column(&results, "fights", "mean_members"), json!([2.0, 2.0, 1.0]));
    assert_eq!(column(&results, "fights", "health_rate"), json!([1.0, 0.4, 0.1]));
    assert_eq!(column(&results, "fight_pools", "attribute")[5], "bag");
    let left = json!([20.0, 8.0, 3.0, 8.0, 6.0, 2.0, 2.0, 2.0, 1.0]);
    assert_eq!(column(&results, "fight_pools", "mean_left"), left);
    assert_eq!(column(&results, "supers", "survival_rate"), json!([1.0, 0.0, null, null, null]));
}

#[test]
fn sixty_four_fights_may_have_more_monsters_than_a_battle_has_seats() {
    let sandbox = scenario(&format!(
        "powers.sweep = {{ type = 'multiple' }}\nteams.a = [{{ hero = 'x', powers = ['sweep'] }}]\nfights = [{}]",
        "{ name = 'Hall', b = [{ hero = 'dummy', count = 6 }] },".repeat(64)
    ));
    let results = sandbox.ok("run game.toml --battles 10 --no-charts --json --per-battle").json();
    assert_eq!(column(&results, "summary", "mean_rounds"), json!([64.0]));
    let last = &results["supers"][64 * 6];
    assert_eq!((&last["id"], &last["mean_damage_taken"]), (&json!("Hall-64.dummy-6"), &json!(1.0)));
    assert!(
        sandbox.ok("replay game.toml --battle 0").stdout.contains("Hall-64, round 1 (64 in all)")
    );
}

#[test]
fn a_defeat_by_an_unhurt_boss_is_no_close_finish() {
    // The first fight has nearly all of the monsters' health.
    let game = "heroes.wall = { hp = 50, powers = ['wait'] }\n\
        heroes.boss = { hp = 2, haste = 9, powers = ['crush'] }\npowers.crush.damage = 99\n\
        teams.a = ['x']\nfights = [{ b = ['wall'] }, { b = ['boss'] }]";
    let results = run(game);
    assert_eq!(results["summary"][0]["win_rate_b"], 1.0);
    assert!(results["story"].as_array().unwrap().iter().all(|row| row["value"].is_null()));
    let through = run(&game.replace("damage = 99", "damage = 4"));
    assert!(through["notes"].to_string().contains("parties that got through, 100%"), "{through}");
}
