//! The small print of a turn under own rules, on fights in which no die matters.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Members act from the highest `haste` down. `game` adds rules, powers and teams.
fn scenario(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let common = "attributes = { hp = 10, haste = 0, mood = { default = 0, min = -5, max = 5 }, \
                  mana = { default = 4, pool = true } }\nheroes.x = {}\npowers.wait.when = false\n\
                  rules.health = 'hp'\nrules.initiative = 'a.haste'\n";
    sandbox.write("game.toml", format!("{common}{game}"));
    sandbox
}

fn fight(game: &str) -> Value {
    scenario(game).ok("replay game.toml --battle 0 --json").json()
}

fn events<'a>(fight: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    fight["events"].as_array().unwrap().iter().filter(move |event| event["event"] == kind)
}

fn each(fight: &Value, kind: &str, key: &str) -> Value {
    events(fight, kind).map(|event| event[key].clone()).collect()
}

/// Everyone's score at the end.
fn last(fight: &Value, attribute: &str) -> Value {
    let supers = events(fight, "round_ended").last().unwrap()["supers"].as_array().unwrap();
    supers.iter().map(|member| member["scores"][attribute].clone()).collect()
}

/// The first acts first, and the second only waits.
fn against_dummy(rounds: u32, powers: &str, names: &str) -> Value {
    fight(&format!(
        "rules.max_rounds = {rounds}\n{powers}\nteams.a = [{{ hero = 'x', haste = 1, powers = [{names}] }}]\n\
         teams.b = [{{ hero = 'x', hp = 99, powers = ['wait'] }}]"
    ))
}

#[test]
fn cooldowns_uses_and_costs_decide_between_priorities() {
    let powers = "powers.once = { damage = 1, priority = 3, uses = 1 }\n\
                  powers.slow = { damage = 1, priority = 2, cooldown = 2 }\n\
                  powers.dear = { damage = 1, priority = 1, cost = { mana = 2 } }\n\
                  powers.gory = { damage = 1, cost = { hp = 5 } }";
    let fight = against_dummy(8, powers, "'gory', 'dear', 'slow', 'slow', 'once', 'once'");
    let expected = ["once", "slow", "dear", "dear", "slow", "gory", "slow"];
    assert_eq!(each(&fight, "used", "power"), json!(expected));
    assert_eq!(each(&fight, "used", "round"), json!([1, 2, 3, 4, 5, 6, 8]));
    assert_eq!((last(&fight, "hp"), last(&fight, "mana")), (json!([5, 92]), json!([0, 4])));
}

#[test]
fn a_blow_reads_scores_as_they_were_and_holds_what_it_changes() {
    let powers = "powers.sap = { damage = '3 + b.mood', affects = 'enemies', \
                  change = { b.mood = -2.5, a.mood = 'damage - b.mood', a.mana = 9, a.hp = 9 } }";
    let fight = against_dummy(2, powers, "'sap'");
    assert_eq!(each(&fight, "damaged", "damage"), json!([3, 0]));
    assert_eq!(last(&fight, "mood"), json!([5, -5]));
    assert_eq!((last(&fight, "mana"), last(&fight, "hp")), (json!([4, 4]), json!([10, 96])));
}

#[test]
fn once_is_worked_out_after_the_cost_and_upkeep_reads_the_old_scores() {
    let powers = "rules.upkeep = { mana = 1, hp = '-a.mana // 3' }\n\
                  powers.bolt = { cost = { mana = 1 }, once.x = 'a.mana', strikes = 'x - 1', damage = 'x * strike' }";
    let fight = against_dummy(1, powers, "'bolt'");
    assert_eq!(each(&fight, "damaged", "damage"), json!([3, 6]));
    assert_eq!((last(&fight, "hp"), last(&fight, "mana")), (json!([9, 88]), json!([4, 4])));
}

#[test]
fn an_exponent_may_follow_starting_scores_within_its_limits() {
    let powers = "powers.jab = { let.n = 'a.start.mana', damage = '2 ^ n' }";
    assert_eq!(each(&against_dummy(1, powers, "'jab'"), "damaged", "damage"), json!([16]));
    let teams = "teams = { a = [{ hero = 'x', mana = 101, powers = ['jab'] }], b = ['x'] }";
    scenario(&format!("{powers}\n{teams}")).fails("check game.toml", 2, "from 0 to 100, not 101");
}

#[test]
fn a_carried_fraction_adds_up() {
    let powers = "rules.damage_rounding = 'carry'\npowers.jab = { damage = 0.7, strikes = 10 }";
    let fight = against_dummy(1, powers, "'jab'");
    assert_eq!(each(&fight, "damaged", "damage"), json!([0, 1, 1, 0, 1, 1, 0, 1, 1, 1]));
}

#[test]
fn strikes_move_on_from_the_fallen_and_a_chain_never_returns() {
    let struck = |keys: &str| {
        let fight = fight(&format!(
            "rules.max_rounds = 1\npowers.it = {{ damage = 6, strikes = 4, target = {{ lowest = 'b.hp' }}, {keys} }}\n\
             teams.a = [{{ hero = 'x', haste = 9, powers = ['it'] }}]\n\
             teams.b = [{{ hero = 'x', id = 'p', hp = 30 }}, {{ hero = 'x', id = 'q' }}, {{ hero = 'x', id = 'r', haste = 1 }}]"
        ));
        let mine = events(&fight, "damaged").filter(|event| event["power"] == "it");
        mine.map(|event| &event["target"].as_str().unwrap()[2..]).collect::<String>()
    };
    assert_eq!(struck("spread = false"), "rrqq");
    assert_eq!(struck("spread = true"), "rqp");
    assert_eq!(struck("when = 'b.haste == 1'"), "rr");
    assert_eq!(struck("type = 'multiple'"), "rpqrpqpp");
}

#[test]
fn the_fallen_go_on_until_they_are_down() {
    let end = |deaths: &str, powers_of_b: &str| {
        let fight = fight(&format!(
            "rules.deaths = '{deaths}'\nrules.damage = 10\npowers.hit = {{}}\npowers.back.reaction = true\n\
             teams.a = [{{ hero = 'x', haste = 1, powers = ['hit'] }}]\nteams.b = [{{ hero = 'x', powers = [{powers_of_b}] }}]"
        ));
        fight["winner"].as_str().unwrap().to_owned()
    };
    assert_eq!(["at once", "turn", "round"].map(|deaths| end(deaths, "'hit'")), ["a", "a", "draw"]);
    assert_eq!(
        ["at once", "turn", "round"].map(|deaths| end(deaths, "'back'")),
        ["a", "draw", "draw"]
    );
}

#[test]
fn a_blow_that_fells_both_is_a_draw() {
    let fight =
        against_dummy(1, "powers.boom = { damage = 99, change = { a.hp = -10 } }", "'boom'");
    assert_eq!((&fight["winner"], last(&fight, "hp")), (&json!("draw"), json!([0, 0])));
}

#[test]
fn a_reaction_answers_each_blow_in_range_and_provokes_none() {
    let answers = |rules: &str| {
        let fight = fight(&format!(
            "rules.max_rounds = 1\nrules.start_distance = 5\nrules.space = true\n{rules}\n\
             powers.hit = {{ damage = 2, strikes = 3, hit = 'strike != 2', range = 5 }}\n\
             powers.back = {{ reaction = true, range = 5, damage = 'struck.number + struck.damage', when = 'struck.hit or a.mood == 0' }}\n\
             teams.a = [{{ hero = 'x', hp = 99, haste = 1, powers = ['hit', 'back'] }}]\n\
             teams.b = [{{ hero = 'x', powers = ['back'] }}]"
        ));
        let back = events(&fight, "damaged").filter(|event| event["power"] == "back");
        back.map(|event| event["damage"].as_i64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(answers(""), [3, 2, 5]);
    assert_eq!(answers("rules.can_act = 'a.hp > 6'"), [3, 2]);
}

#[test]
fn the_first_order_can_be_kept() {
    let actors = |reroll: bool| {
        let powers = format!(
            "rules.reroll_initiative = {reroll}\npowers.gift = {{ affects = 'enemies', change = {{ b.haste = 5 }} }}"
        );
        let fight = against_dummy(2, &powers, "'gift'");
        events(&fight, "round_began")
            .map(|event| event["order"][0]["member"].clone())
            .collect::<Value>()
    };
    assert_eq!([actors(true), actors(false)], [json!(["a.x", "b.x"]), json!(["a.x", "a.x"])]);
}

#[test]
fn a_replay_fills_in_formulas_and_says_why_a_turn_was_passed() {
    let sandbox = scenario(
        "rules.max_rounds = 2\nrules.can_act = 'a.mood >= 0'\n\
         powers.hex = { damage = 'd1 + a.mana / 8', cooldown = 5, change = { b.mood = -1, a.hp = 12 } }\n\
         teams.a = [{ hero = 'x', id = 'witch', haste = 1, powers = ['hex'] }]\nteams.b = [{ hero = 'x', id = 'ogre' }]",
    );
    let told = sandbox.ok("replay game.toml --battle 0 --verbose").stdout;
    for line in [
        "damage: d1 + a.mana / 8 -> [1] + 4 / 8 -> 1.5",
        "ogre takes 1 (1.5, rounded) and has 9 hp",
        "witch gets hp +0 (now 10)",
        "ogre passes, as `can_act` is false\n      can_act: a.mood >= 0 -> (-1) >= 0 -> false",
        "hex is not ready until round 7",
    ] {
        assert!(told.contains(line), "{line}\n{told}");
    }
}

#[test]
fn changing_one_formula_moves_no_die_of_another() {
    let rolls = |hit: &str| {
        let fight =
            against_dummy(9, &format!("powers.jab = {{ hit = '{hit}', damage = 'd10' }}"), "'jab'");
        each(&fight, "damaged", "damage")
    };
    assert_eq!(rolls("true"), rolls("d6 + 3d4 > 0"));
    assert!(rolls("true").as_array().unwrap().windows(2).any(|pair| pair[0] != pair[1]));
}

#[test]
fn the_built_in_damage_written_out_gives_the_same_battles() {
    let formula =
        "max(0, 50 + a.strength + a.speed - b.agility - b.endurance) * (100 + a.endurance) / 2000";
    let sandbox = Sandbox::new();
    sandbox
        .write("own.toml", format!("rules.damage = '{formula}'\n{}", sandbox.read("squad.toml")));
    let [built_in, own] = ["squad", "own"].map(|name| {
        sandbox.ok(&format!(
            "sweep {name}.toml --vary rules.damage_rounding=down,nearest,up,carry --battles 500 \
             --per-battle --no-charts --out {name}"
        ));
        sandbox.csv_files(name)
    });
    assert!(own.contains_key("battles.csv") && built_in == own);
}

#[test]
fn tables_that_choose_each_others_labels_are_each_read_once() {
    // Working out each level twice would never end.
    let nested = |inner, _| format!("heat[{inner} > 1 ? b.kind : a.kind]");
    let damage = (0..30).fold("heat[a.kind]".to_owned(), nested);
    let game = format!(
        "attributes = {{ hp = 9, kind = {{ labels = ['fire', 'ice'] }} }}
        rules = {{ health = 'hp', order = 'alternate', damage = '{damage}' }}
        tables.heat = {{ fire = 9, ice = 1 }}
        heroes = {{ imp.kind = 'fire', yeti.kind = 'ice' }}
        teams = {{ a = ['imp'], b = ['yeti'] }}"
    );
    // The imp's levels go 9, 1, 9 and so on, and the yeti's are all 1.
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game);
    sandbox.ok("run game.toml --battles 100 --no-charts --out out");
    let summary = &sandbox.rows("out/summary.csv")[0];
    assert_eq!(["wins_a", "mean_rounds"].map(|it| summary[it].parse()), [Ok(100.0), Ok(1.0)]);
}

#[test]
fn a_trigger_pays_its_cost_though_its_owner_is_down() {
    let fight = fight(
        "rules.damage = 99\npowers.rise = { on = 'falls', cost.mana = 2, revive = 1 }\n\
         teams.a = [{ hero = 'x', powers = ['rise', 'wait'] }]\nteams.b = ['x']",
    );
    assert_eq!(each(&fight, "down", "round"), json!([1, 2, 3]));
    assert_eq!(last(&fight, "mana"), json!([0, 4]));
}

#[test]
fn summons_that_fall_as_they_arrive_never_run_out_of_room() {
    let sandbox = scenario(
        "rules.damage = 99\nrules.team_size = 1\n\
         powers.shed = { on = 'falls', when = 'a.haste < 30', summon = { hero = 'form', haste = 'a.haste + 1' } }\n\
         powers.zap = { on = 'enemy arrives', affects = 'it', damage = 99 }\n\
         heroes.form.powers = ['shed', 'wait']\n\
         teams.a = ['form']\nteams.b = [{ hero = 'x', powers = ['zap'] }]",
    );
    sandbox.ok("run game.toml --battles 1 --no-charts --out one");
    sandbox.ok("run game.toml --battles 100 --no-charts --out out");
    let summons = &sandbox.rows("out/summons.csv")[0];
    assert_eq!([&summons["arrived"], &summons["lost"]], ["3000", "0"]);
}

#[test]
fn stacks_and_targets_that_come_to_nothing_are_warned_of() {
    let sandbox = scenario(
        "rules.damage = '1 + b.ward'\nstatuses.ward.max = 1\n\
         powers.half.change.b.ward = 0.5\npowers.half.affects = 'self'\n\
         powers.spite = { on = 'is hit', affects = 'other', damage = 1, target = 'random' }\n\
         teams.a = [{ hero = 'x', ward = 5, powers = ['half', 'spite'] }]\nteams.b = ['x']",
    );
    let said = sandbox.ok("check game.toml").stderr;
    for words in ["`ward` has a `max` below", "`half` changes stacks", "`spite` has a `target`"] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_slow_a_poison_and_a_revival_that_miss_their_mark_are_warned_of() {
    let sandbox = scenario(
        "rules.damage = '1 + b.venom'\nstatuses = { chill.effect.haste = -30, daze.effect.mood = -0.3, venom = {} }\n\
         powers.frost.change = { b.chill = 1, b.daze = 1 }\npowers.frost.affects = 'enemies'\n\
         powers.fang = { on = 'hits', change.b.venom = 1 }\n\
         powers.raise = { on = 'ally falls', revive = 5 }\npowers.pray.revive = 'b.hp / 2'\n\
         teams.a = [{ hero = 'x', powers = ['frost', 'fang', 'raise', 'pray'] }]\nteams.b = ['x']",
    );
    let said = sandbox.ok("check game.toml").stderr;
    for words in [
        "status `chill` lowers haste",
        "`daze` has effect.mood = -0.3",
        "`fang` gives its status to its own owner",
        "`raise` can revive only its owner",
        "`pray` revives with a fraction, or",
    ] {
        assert!(said.contains(words), "{said}");
    }
}
