//! Settings, what counts as used, and the copies that commands store.

use fairfight::Design;
use serde_json::json;

use super::{CRYPT, checked, crypt_with, sandbox};

#[test]
fn a_setting_is_the_same_as_writing_it() {
    let written = Design::parse(CRYPT).unwrap();
    for (setting, old, new) in [
        ("statuses.burn.turns=3", "turns = 2", "turns = 3"),
        ("statuses.burn.turns=none", "turns = 2, ", ""),
        ("statuses.burn.potency=d4", "a.attack / 2", "d4"),
        ("statuses.burn.tags=none", ", tags = [\"debuff\"]", ""),
        ("statuses.ward.tags=debuff", "max = 3", "max = 3, tags = 'debuff'"),
        ("statuses.stun.effect.attack=-1", "attack = -2", "attack = -1"),
        ("statuses.ward.separate=true", "max = 3", "max = 3, separate = true"),
        ("powers.drink.on=Is Hit+dodges", "\"is hurt\"", "['is hit', 'dodges']"),
        ("powers.brood.summon.hero=priest", "hero = \"wisp\"", "hero = 'priest'"),
        ("powers.brood.summon.count=d2", "count = 1", "count = 'd2'"),
        ("powers.brood.summon.hp=9", "count = 1", "count = 1, hp = 9"),
        ("powers.brood.summon.kind=man", "kind = \"will-o'-wisp\"", "kind = 'man'"),
        ("powers.banner.aura.attack=2", "attack = 1", "attack = 2"),
        ("powers.raise.revive=b.start.hp", "revive = 5", "revive = 'b.start.hp'"),
        ("powers.raise.priority=0.5", "revive = 5", "revive = 5, priority = 0.5"),
        ("powers.bash.change.b.meter=-2.5", "-20", "-2.5"),
        ("powers.bash.change.b.slot=1", "-20", "-20, b.slot = 1"),
        ("powers.bash.change.a.start.hp=1", "-20", "-20, a.start.hp = 1"),
        ("heroes.wisp.ward=2", "hp = 4, attack", "hp = 4, ward = 2, attack"),
        ("teams.a.witch.vital=true", "\"witch\"]", "{ hero = 'witch', vital = true }]"),
        ("rules.powers=none", "powers = [\"drink\"]", ""),
        ("rules.timeout=b", "max_rounds", "timeout = 'b'\nmax_rounds"),
        ("rules.change.b.ward=-1", "max_rounds", "change.b.ward = -1\nmax_rounds"),
        ("attributes.potions.team=false", ", team = true", ""),
    ] {
        let scenario = |design: Design| design.scenario().unwrap();
        let set = scenario(written.with_settings([setting]).unwrap());
        let edited = scenario(Design::parse(&CRYPT.replace(old, new)).unwrap());
        assert!(set != scenario(written.clone()), "{setting}");
        assert!(set == edited, "{setting}");
    }
}

#[test]
fn the_canonical_form_reads_back_with_its_statuses_in_order() {
    let sandbox = sandbox(CRYPT);
    let first = checked(&sandbox, "game.toml");
    sandbox.write("again.toml", toml::to_string(&first["scenario"]).unwrap());
    assert_eq!(checked(&sandbox, "again.toml"), first);
    let [one, other] =
        ["game.toml", "again.toml"].map(|it| Design::load(sandbox.path(it)).unwrap());
    assert!(one.scenario().unwrap() == other.scenario().unwrap());
    let names = Vec::from_iter(first["statuses"].as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!(names, ["ward", "stun", "burn"]);
}

#[test]
fn so_does_that_of_the_built_in_game_with_its_defaults_written_out() {
    let sandbox = sandbox(
        "statuses.weak = { turns = 1, effect.strength = -10 }
        powers.sap = { on = 'is hit', affects = 'other', change.b.weak = 1 }
        powers.haste.aura.speed = 3
        heroes.x = { strength = 60, endurance = 60, agility = 50, speed = 50, powers = ['sap', 'haste'] }
        teams = { a = ['x'], b = ['x'] }",
    );
    let first = checked(&sandbox, "game.toml");
    sandbox.write("again.toml", toml::to_string(&first["scenario"]).unwrap());
    assert_eq!(checked(&sandbox, "again.toml"), first);
}

#[test]
fn the_order_of_statuses_is_part_of_a_study() {
    let moved = CRYPT
        .replace("ward = { max = 3 }\n", "")
        .replace("\n[powers]", "ward = { max = 3 }\n[powers]");
    let [one, other] = [CRYPT, &moved].map(|game| {
        let sandbox = sandbox(game);
        sandbox.ok("run game.toml --battles 4 --out results --no-charts");
        sandbox.manifest("results")["study_hash"].as_str().unwrap().to_owned()
    });
    assert_ne!(one, other);
}

#[test]
fn use_is_followed_through_summons_statuses_and_the_rules() {
    let sandbox = sandbox(CRYPT);
    let all = checked(&sandbox, "game.toml");
    assert_eq!(all["unused"], json!(["attributes.kind"]));
    assert_eq!(all["summons"][0]["powers"], json!(["torch", "drink"]));
    assert_eq!(all["members"][0]["keys"], json!({ "ward": 1 }));
    let burning = all["powers"].as_array().unwrap().iter().find(|it| it["name"] == "burning");
    assert_eq!(burning.unwrap()["keys"]["on"], "turn starts");
    assert_eq!(
        checked(&sandbox, "game.toml --set heroes.witch.powers=none")["unused"],
        json!([
            "attributes.kind",
            "powers.brood",
            "powers.burning",
            "powers.torch",
            "heroes.wisp",
            "statuses.burn"
        ])
    );
    for setting in [
        "heroes.wisp.hp=5",
        "powers.burning.damage=potency",
        "powers.drink.uses=1",
        "statuses.burn.max=2",
    ] {
        assert_eq!(sandbox.ok(&format!("check game.toml --set {setting}")).stderr, "");
        let without = format!(
            "check game.toml --set {setting} --set heroes.witch.powers=none --set rules.powers=none"
        );
        assert!(sandbox.ok(&without).stderr.contains("changes nothing"), "{setting}");
    }
}

#[test]
fn members_in_other_slots_have_attacks_of_their_own() {
    let game = crypt_with("powers", "jab.damage = 'b.slot'").replace("[\"brood\"]", "['jab']");
    let checked = checked(&sandbox(&game.replace("\"priest\"]", "'knight']")), "game.toml");
    let jabs = checked["pairings"].as_array().unwrap().iter().filter(|it| it["power"] == "jab");
    assert_eq!(Vec::from_iter(jabs.map(|it| it["damage"].as_f64().unwrap())), [1.0, 2.0]);
}

#[test]
fn an_include_brings_statuses() {
    let (rules, teams) = CRYPT.split_once("[teams]").unwrap();
    let sandbox = sandbox(CRYPT);
    let whole = checked(&sandbox, "game.toml");
    sandbox.write("rules.toml", rules);
    sandbox.write("game.toml", format!("include = ['rules.toml']\n[teams]{teams}"));
    assert_eq!(checked(&sandbox, "game.toml"), whole);
}

#[test]
fn every_command_takes_the_new_paths() {
    let sandbox = sandbox(CRYPT);
    let run = |command: &str| {
        let ran = sandbox.run(&format!("{command} --no-charts"));
        assert!(ran.code < 2, "{command}\n{}", ran.stderr);
    };
    run(
        "sweep game.toml --vary statuses.burn.turns=1..2 --vary powers.brood.on=falls,hits+falls --battles 20 --out sweep",
    );
    assert_eq!(sandbox.rows("sweep/summary.csv")[3]["powers.brood.on"], "hits+falls");
    run("tune game.toml --vary heroes.wisp.hp=1..8 --battles 50 --out tune");
    run("robustness game.toml --battles 20 --out rules");
    let readings = sandbox.read("rules/readings.csv");
    assert!(readings.contains("strike") && !readings.contains("reroll_initiative"), "{readings}");
    run("weights game.toml --battles 20 --out weights");
    let prices = sandbox.read("weights/weights.csv");
    assert!(prices.contains("brood") && !prices.contains("potions"), "{prices}");
    run("tournament game.toml --size 2 --battles 10 --out field");
}

#[test]
fn a_patched_copy_has_the_new_numbers_and_settings() {
    let sandbox = sandbox(CRYPT);
    let settings = "--set statuses.ward.tags=debuff --set powers.drink.on=hurts+kills --set statuses.stun.turns=none --set powers.brood.summon.hp=40";
    let adjust = "--adjust statuses.*.effect.attack=-3..0 --adjust powers.brood.summon.hp=1..40";
    // Against so strong a priest, a weaker summon makes the fight even.
    let options = "--set heroes.priest.attack=14 --battles 2k --out patch --no-charts";
    sandbox.ok(&format!("balance game.toml {settings} {adjust} {options}"));
    let copy = &checked(&sandbox, "patch/patched/game.toml")["scenario"];
    assert!(copy["powers"]["brood"]["summon"]["hp"].as_u64().unwrap() < 40);
    assert_eq!(copy["powers"]["drink"]["on"], json!(["hurts", "kills"]));
    assert_eq!(copy["statuses"]["ward"]["tags"], json!(["debuff"]));
    assert_eq!(copy["statuses"]["stun"]["turns"], "none");
}
