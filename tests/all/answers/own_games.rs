//! The questions, asked of a game with its own rules.

use fairfight::{Design, Robustness, Run, Sweep, Weights};

use super::known::*;
use crate::support::Sandbox;

/// The first hit wins, and the order of each round is drawn.
const SHOOTOUT: &str = r#"
[attributes]
hp = 5
level = 3
aim = "20 + 10 * a.level"
luck = { default = 0, decimals = 2, max = 1 }
hat = { default = "white", labels = ["white", "black"] }

[rules]
health = "hp"
hit = "chance(a.aim + 100 * a.luck)"
damage = 99

[powers.shoot]

[equipment]
lens = { effect = { aim = 20 }, slot = "eye", price = 0.2 }
scope = { effect = { aim = 10 }, slot = "Eye", price = 0.1 }
ring = { effect = { aim = 5 }, price = 0.1 }
curse = { effect = { hp = -5 }, price = 0 }

[heroes]
kid = { powers = ["shoot"] }
doc = { powers = ["shoot"], level = 1, equipment = ["scope"] }
tex = { powers = ["shoot"], level = 5 }

[teams]
a = ["kid"]
b = ["doc"]
"#;

fn shootout(settings: &[&str]) -> Design {
    Design::parse(SHOOTOUT).unwrap().with_settings(settings).unwrap()
}

/// The chance to win with this aim against that one.
fn wins(aim: i32, against: i32) -> f64 {
    let [own, other] = [aim, against].map(|aim| f64::from(aim) / 100.0);
    own * (1.0 - other / 2.0) / (1.0 - (1.0 - own) * (1.0 - other))
}

#[test]
fn weights_prices_each_number_of_the_game_with_what_follows_from_it() {
    let results = Weights::new(&shootout(&[])).step(1).battles(40_000).play(&simulator()).unwrap();
    assert_eq!(column(&results, "weights", "name")[..5], ["hp", "level", "aim", "luck", "shoot"]);
    let price = |name| find(&results, "weights", &[("id", "kid"), ("name", name)]);
    price("level").assert_near("change", (wins(60, 40) - wins(40, 40)) / 2.0, 0.002);
    price("aim").assert_near("change", (wins(51, 40) - wins(49, 40)) / 2.0, 0.001);
    // It cannot go below 0, and is priced by the hundredth.
    price("luck").assert_near("change", wins(51, 40) - wins(50, 40), 0.001);
    assert_eq!([price("luck").text("per"), price("hp").text("change")], ["0.01", "0"]);
    assert_eq!([price("luck").text("held"), price("aim").text("held")], ["false", "true"]);
    assert_says(&results, "Giving doc +1 level");
    assert!(!results.verdict().contains("shoot"), "{}", results.verdict());
}

#[test]
fn weights_prices_each_copy_of_a_counted_member_alone() {
    let ids_and_prices = |team: &str| {
        let design = Design::parse(&SHOOTOUT.replace(r#"["doc"]"#, team)).unwrap();
        let results = Weights::new(&design).battles(300).play(&simulator()).unwrap();
        ["id", "change"].map(|name| column(&results, "weights", name))
    };
    assert_eq!(
        ids_and_prices(r#"[{ hero = "doc", count = 2 }]"#),
        ids_and_prices(r#"["doc", "doc"]"#)
    );
}

#[test]
fn across_the_field_an_item_is_priced_against_its_empty_slot() {
    let results =
        Weights::new(&shootout(&[])).size(1).step(1).battles(25_000).play(&simulator()).unwrap();
    let price = |hero, name| find(&results, "hero_weights", &[("hero", hero), ("name", name)]);
    let doc = |aim| (wins(aim, 50) + wins(aim, 70)) / 2.0;
    price("doc", "level").assert_near("change", (doc(50) - doc(30)) / 2.0, 0.002);
    price("doc", "scope").assert_near("change", doc(40) - doc(30), 0.003);
    price("doc", "lens").assert_near("change", doc(50) - doc(30), 0.003);
    price("doc", "ring").assert_near("change", doc(45) - doc(40), 0.003);
    assert_eq!(
        ["scope", "lens"].map(|item| price("doc", item).text("held").to_owned()),
        ["true", "false"]
    );
    assert!(!column(&results, "hero_weights", "name").contains(&"luck".into()));
    assert_eq!(price("kid", "curse").text("change"), "");
    assert_says(&results, "lens for doc gains its team");
    assert_says(&results, "no other item matters as much");
    assert_refused(Weights::new(&shootout(&[])).size(3).play(&simulator()), "must be from 1 to 2");
}

#[test]
fn robustness_tries_only_the_rules_that_bear_on_the_game() {
    let tried = |settings: &[&str]| {
        let results = Robustness::new(&shootout(settings)).battles(10).play(&simulator()).unwrap();
        let mut paths = column(&results, "readings", "path");
        paths.dedup();
        paths.join(" ").replace("rules.", "")
    };
    assert_eq!(tried(&[]), "deaths reroll_initiative");
    assert_eq!(tried(&["rules.damage=d6 / 2"]), "damage_rounding deaths reroll_initiative");
    assert_eq!(tried(&["teams.b.doc.count=2"]), "target deaths reroll_initiative");
    assert_eq!(
        tried(&["teams.b.doc.count=2", "powers.shoot.target=random"]),
        "deaths reroll_initiative"
    );
    let draining = ["powers.shoot.affects=enemies", "powers.shoot.effect.hp=-1"];
    assert_eq!(tried(&draining), "lethal_drain deaths reroll_initiative");
}

#[test]
fn a_slot_or_a_price_does_not_make_the_built_in_game_an_own_one() {
    let readings = |settings: &[&str]| {
        let results = Robustness::new(&sudden_death(settings)).battles(10).play(&simulator());
        column(&results.unwrap(), "readings", "value")
    };
    assert_eq!(readings(&["equipment.boots.price=3", "equipment.boots.slot=feet"]), readings(&[]));
}

#[test]
fn deaths_at_the_end_of_the_round_turn_double_hits_into_draws() {
    let results = Robustness::new(&shootout(&[])).battles(20_000).play(&simulator()).unwrap();
    let draws = find(&results, "readings", &[("value", "round")]).number("draw_rate");
    assert!((draws - 0.5 * 0.4 / 0.7).abs() < 0.015, "{draws}");
}

#[test]
fn a_run_warns_of_a_power_that_nobody_used_unless_it_is_meant_so() {
    let warnings = |power: &str| {
        let file =
            SHOOTOUT.replace("[powers.shoot]", &format!("[powers.shoot]\n[powers.bomb]\n{power}"));
        let design = Design::parse(&file).unwrap().with_settings(["heroes.kid.powers=shoot+bomb"]);
        Run::new(&design.unwrap()).battles(200).play(&simulator()).unwrap().warnings().join("\n")
    };
    for never in ["when = 'round > 500'", "priority = -1"] {
        assert!(warnings(never).contains("`bomb` was never used in 200 battles"), "{never}");
    }
    for fine in ["when = false", "when = 'round > 1'"] {
        assert!(!warnings(fine).contains("never used"), "{fine}");
    }
}

#[test]
fn a_star_sweeps_every_legal_loadout_within_the_budget() {
    const AXIS: &str = "heroes.kid.equipment";
    let sweep = |design: &Design| Sweep::new(design).vary(format!("{AXIS}=*")).battles(4000);
    let loadouts =
        |sweep: Sweep| column(&sweep.play(&simulator()).unwrap(), "summary", AXIS).join(" ");
    let all = sweep(&shootout(&[]));
    assert_eq!(loadouts(all.clone()), "none lens ring scope lens+ring ring+scope");
    assert_eq!(loadouts(all.clone().budget(0.3)), loadouts(all.clone()));
    assert_eq!(loadouts(all.clone().budget(0.2)), "none lens ring scope ring+scope");
    assert_eq!(loadouts(all.clone().budget(0.0)), "none");
    assert_says(&all.play(&simulator()).unwrap(), "lens+ring");

    assert_refused(all.budget(-1.0).play(&simulator()), "must be 0 or more");
    let unpriced = Design::parse(&SHOOTOUT.replace(", price = 0 }", " }")).unwrap();
    assert_refused(sweep(&unpriced).budget(1.0).play(&simulator()), "needs a price for `curse`");
    let plain = Sweep::new(&unpriced).vary("heroes.kid.level=1,2").budget(1.0);
    assert_refused(plain.play(&simulator()), "no axis has any");
}

#[test]
fn nothing_written_about_a_game_with_its_own_health_says_endurance() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", SHOOTOUT);
    for command in [
        "run game.toml --battles 200",
        "sweep game.toml --vary heroes.kid.level=1..3 --battles 200",
        "tune game.toml --vary heroes.kid.aim=30..50 --battles 200",
        "compare game.toml game.toml --set-new heroes.kid.hp=9 --battles 200",
        "weights game.toml --all-items --battles 200",
        "weights game.toml --size 2 --battles 200",
        "robustness game.toml --battles 200",
        "replay game.toml --battle 0",
    ] {
        let ran = sandbox.run(&format!("{command} --chart-format svg --out out --force"));
        assert!(ran.code <= 1, "{command}\n{}", ran.stderr);
        let files = sandbox.list("out");
        let texts =
            files.iter().filter(|name| [".csv", ".html"].iter().any(|end| name.ends_with(end)));
        for text in texts.map(|name| sandbox.read(&format!("out/{name}"))).chain([ran.stdout]) {
            assert!(!text.to_lowercase().contains("endurance"), "{command}\n{text}");
        }
    }
    assert!(
        sandbox.rows("out/track.csv")[0]["hp"] == "5" && sandbox.path("out/health.svg").exists()
    );
}
