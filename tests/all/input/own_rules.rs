//! Scenario files in own rules: declarations, paths, counts, the canonical form and mistakes.

use fairfight::Design;
use fairfight::model::Scenario;
use serde_json::json;

use super::assert_says;
use crate::support::{Sandbox, project_file};

fn game(name: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/data/games/{name}.toml"))).unwrap()
}

fn elements(settings: &[&str]) -> fairfight::Result<Scenario> {
    Design::parse(&game("elements"))?.with_settings(settings)?.scenario()
}

fn sandbox(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game(name));
    sandbox
}

/// The design that a run's manifest keeps.
fn stored(sandbox: &Sandbox, settings: &str) -> Design {
    sandbox.ok(&format!("run game.toml --battles 1 --no-charts --force --out out {settings}"));
    Design::parse(sandbox.manifest("out")["scenario_toml"].as_str().unwrap()).unwrap()
}

#[test]
fn a_setting_gives_what_the_same_edit_gives() {
    for [setting, old, new] in [
        ["constants.level=12", "level = 10", "level = 12"],
        ["attributes.def.default=3*level", "def = 14", "def = '3*level'"],
        ["attributes.luck.max=0.1", "max = 1,", "max = 0.1,"],
        ["attributes.mana.pool=false", "pool = true", "pool = false"],
        ["power_attributes.accuracy.default=50.5", "accuracy = 95", "accuracy = 50.5"],
        ["tables.chart.fire.water=0.25", "water = 0.5", "water = 0.25"],
        ["tables.chart.fire.fire=0", "fire = { plant", "fire = { fire = 0, plant"],
        ["tables.chart.default=2", "default = 1\n", "default = 2\n"],
        ["rules.target=lowest(b.hp)", "min_damage", "target.lowest = 'b.hp'\nmin_damage"],
        ["rules.deaths=round", "min_damage", "deaths = 'round'\nmin_damage"],
        ["rules.upkeep.mana=d2", "mana = 1,", "mana = 'd2',"],
        ["rules.hit=true", "\"chance(p.accuracy)\"", "true"],
        ["powers.slash.let.base=5", "weight = 2", "weight = 2, let.base = 5"],
        ["powers.flame.cost.mana=7", "mana = 5", "mana = 7"],
        ["powers.flame.element=Water", "\"fire\", might", "'water', might"],
        ["powers.spores.change.b.asleep=2", "\"d2\"", "2"],
        ["powers.focus.effect.luck=0.07", "luck = 0.35", "luck = 0.07"],
        ["powers.slash.uses=none", "", ""],
        ["equipment.charm.effect.hp=9", "def = -2", "def = -2, hp = 9"],
        ["heroes.bat.hp=a.atk", "grit = 3", "grit = 3, hp = 'a.atk'"],
        ["teams.b.tide.atk=9", "grit = 7", "grit = 7, atk = 9"],
        ["teams.b.tide.count=2", "grit = 7", "grit = 7, count = 2"],
        ["teams.b.tide.powers.flood.cooldown=2", "grit = 7", "grit = 7, tweaks.flood.cooldown = 2"],
    ] {
        let edited =
            Design::parse(&game("elements").replacen(old, new, 1)).unwrap().scenario().unwrap();
        assert!(elements(&[setting]).unwrap() == edited, "{setting}");
        assert_eq!(edited == elements(&[]).unwrap(), old.is_empty(), "{setting}");
    }
}

#[test]
fn scores_follow_constants_and_a_members_overrides() {
    let scenario = elements(&["constants.level=11"]).unwrap();
    // 60 + grit * 11 * 1.5, rounded down. The last member overrides its hero's grit.
    assert_eq!([1, 5].map(|it| scenario.starting_score(it, "hp").unwrap()), [142.0, 175.0]);
    assert_eq!(
        (scenario.starting_score(0, "luck"), scenario.label(0, "element")),
        (Some(0.15), Some("fire"))
    );
}

#[test]
fn limits_and_scores_can_be_set_in_any_order() {
    let mut settings =
        ["heroes.bat.hp=50000", "attributes.hp.default=20000", "attributes.hp.max=50000"];
    let scenario = elements(&settings).unwrap();
    settings.reverse();
    assert!(scenario == elements(&settings).unwrap());
    assert_says(elements(&["attributes.agi.max=20"]), "in `heroes.bat`, `agi` must be");
    assert_says(elements(&["attributes.hp.min=-1"]), "is health");
    assert_says(elements(&["rules.health=luck"]), "is health");
    assert_says(elements(&["rules.let.other=1"]), "unknown key `let.other`");
    assert_says(elements(&["tables.chart.fire=1"]), "has parts");
    assert_says(elements(&["tables.chart.fire.fire.fire=1"]), "no cell of this table");
    assert_says(elements(&["rules.hit_base=1"]), "feeds the built-in `hit`");
    assert_says(elements(&["powers.slash.change.b.mana=1"]), "must say whom it `affects`");
    assert_says(elements(&["heroes.bat.hp=50/60"]), "must be a whole number");
}

#[test]
fn a_declared_attribute_stands_in_for_none_that_it_resembles() {
    let hero = "heroes.imp = { hp = 5, strength = 1, agility = 1, speed = 1 }";
    let load = || Design::parse(&format!("attributes.hp = {{}}\n{hero}"));
    assert_says(load(), "has no `endurance`");
    assert_says(load(), "health = \"hp\"");
}

#[test]
fn habits_from_elsewhere_get_their_remedy() {
    for (setting, remedy) in [
        ("rules.hit=75", "chance(75)"),
        ("rules.hit=b.hp < b.max_hp", "`b.start.hp`"),
        ("rules.hit=b.element == fire", "in quotes: 'fire'"),
        ("rules.damage==MAX(1, 2)", "starts with no `=`"),
        ("rules.target=weakest", "did you mean `lowest`?"),
        ("powers.thorn.effect.poison=d4", "`change` takes formulas"),
        ("powers.thorn.dmg=4", "did you mean `damage`?"),
    ] {
        assert_says(elements(&[setting]), remedy);
    }
}

#[test]
fn a_count_stands_for_so_many_listed_copies() {
    let team = |members: &str| {
        let text = format!("constants.n = 3\n{}", game("volleys"))
            .replace("[\"infantry\", \"tank\"]", members);
        Design::parse(&text)
    };
    let listed =
        team("['tank', 'tank', 'tank', 'tank', 'gun', { hero = 'tank', hp = 2 }]").unwrap();
    let counted = team(
        "['tank', { hero = 'tank', count = 'n' }, { hero = 'guard', count = 0 }, 'gun', 'tank']",
    )
    .unwrap();
    let changed = counted.with_settings(["teams.a.tank-5.hp=2"]).unwrap();
    assert!(changed.scenario().unwrap() == listed.scenario().unwrap());
    assert_says(counted.with_settings(["teams.a.tank-3.hp=2"]), "list it by itself");
    assert_says(counted.with_settings(["constants.n=-1"]), "`count` comes to -1");
    let sized = |n: u32| counted.with_settings([format!("constants.n={n}")])?.scenario();
    assert_eq!(sized(125).unwrap().supers()[127].id, "tank-127");
    assert_says(sized(126), "team a has 129 members");
    assert_says(team("[{ hero = 'gun', count = 0 }]").unwrap().scenario(), "team a is empty");
}

#[test]
fn the_stored_file_gives_the_same_battle() {
    for (name, settings) in [
        (
            "elements",
            "--set teams.b.tide.count=3 --set teams.b.tide.hero=bat --set tables.chart.fire.fire=0",
        ),
        ("d20-party", "--set teams.b.whelp.count=2 --set powers.second-wind.uses=none"),
        ("heroes-with-tactics", "--set teams.a.hawk.powers.grenade.radius=2.5"),
        ("fine-print", ""),
    ] {
        let set = settings.split_whitespace().filter(|word| *word != "--set");
        let written = Design::parse(&format!("name = 'game'\n{}", game(name)))
            .unwrap()
            .with_settings(set)
            .unwrap();
        assert!(
            stored(&sandbox(name), settings).scenario().unwrap() == written.scenario().unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_stored_file_keeps_the_power_that_its_rules_are_written_for() {
    let sandbox = Sandbox::new();
    let rules = "attributes.hp = 9\npower_attributes.might = {}\nrules = { health = 'hp', damage = 'p.might' }";
    let rest = "powers = { bite.damage = 2, spare.might = 3 }\nheroes.rat.powers = ['bite']";
    sandbox.write("game.toml", format!("{rules}\n{rest}\nteams = {{ a = ['rat'], b = ['rat'] }}"));
    stored(&sandbox, "").scenario().unwrap();
}

#[test]
fn an_axis_may_hold_formulas_with_commas() {
    let sandbox = sandbox("d20-party");
    let sweep = "sweep game.toml --battles 10 --no-charts --out out --vary powers.bite.damage=2d6,7,max(d10,d10)";
    sandbox.ok(&format!("{sweep} --vary rules.target=random,lowest(min(b.hp,9))"));
    let rows = sandbox.rows("out/summary.csv");
    assert_eq!((rows.len(), &*rows[5]["powers.bite.damage"]), (6, "max(d10,d10)"));
    assert_eq!(rows[5]["rules.target"], "lowest(min(b.hp,9))");
    sandbox.fails(&format!("{sweep},d8+a.bonsu"), 2, "did you mean `bonus`?");
    let axis = "[[sweep]]\npath = 'heroes.drake.target'\nvalues = ['random', { highest = 'max(b.hp, 9)' }]";
    sandbox.write("game.toml", game("d20-party") + axis);
    assert!(sandbox.ok("check game.toml").stdout.contains("Sweep: 2 variants"));
    stored(&sandbox, "");
}

#[test]
fn declarations_may_come_from_includes_and_after_their_use() {
    let (sandbox, text) = (Sandbox::new(), game("elements"));
    let [rules, powers, teams] =
        ["[rules]", "[powers]", "[teams]"].map(|it| text.find(it).unwrap());
    sandbox.write("lib/declared.toml", &text[..rules]);
    sandbox.write("roster.toml", &text[powers..teams]);
    let head = "name = 'scenario'\ninclude = ['roster.toml', 'lib/declared.toml']";
    sandbox.write("game.toml", format!("{head}\n{}{}", &text[teams..], &text[rules..powers]));
    assert!(
        Design::load(sandbox.path("game.toml")).unwrap().scenario().unwrap()
            == elements(&[]).unwrap()
    );
}

#[test]
fn a_sheet_gives_own_scores_and_a_mistake_names_its_cell() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = {}, level = 2 }\nrules = { health = 'hp', damage = 1 }";
    sandbox.write("game.toml", format!("{game}\nsheets.heroes = 'heroes.csv'"));
    sandbox.write("heroes.csv", "Name,HP\nimp,5 * a.level\n");
    assert_eq!(sandbox.ok("check game.toml --json").json()["members"][0]["scores"]["hp"], 10);
    for (cell, expected) in [("5 * a.levle", "^^^^^^^ cell B2"), ("50/60", "not `50/60`")] {
        sandbox.write("heroes.csv", format!("Name,HP\nimp,{cell}\n"));
        sandbox.fails("check game.toml", 2, expected);
    }
}

#[test]
fn declarations_work_at_their_limits_and_not_past_them() {
    let with = |table: &str, count: usize, entry: &dyn Fn(usize) -> String| {
        let entries: String = (0..count).map(entry).collect();
        let hero = "heroes.imp = { strength = 1, endurance = 1, agility = 1, speed = 1 }";
        Design::parse(&format!("{hero}\n{}", table.replace('@', &entries)))
    };
    let (key, label) = (|it| format!("x{it} = 1\n"), |it| format!("'x{it}',"));
    for (table, most, entry, refusal) in [
        ("[attributes]\n@", 64, &key as &dyn Fn(usize) -> String, "at most 64 attributes"),
        ("[power_attributes]\n@", 32, &key, "at most 32 power attributes"),
        ("[power_attributes]\nkind.labels = [@]", 256, &label, "1 to 256 labels"),
        ("[rules.let]\n@", 1000, &key, "at most 1000 names"),
    ] {
        with(table, most, entry).unwrap();
        assert_says(with(table, most + 1, entry), refusal);
    }
    for (path, last, past) in [
        ("attributes.def.max", "1000000000", "1000000001"),
        ("attributes.luck.decimals", "3", "4"),
        ("powers.focus.effect.luck", "-10000000", "-10000000.01"),
        ("powers.focus.effect.luck", "0.01", "0.001"),
        ("powers.flame.cost.mana", "0", "-1"),
        ("powers.flame.strikes", "32", "33"),
    ] {
        elements(&[&format!("{path}={last}")]).unwrap();
        assert_says(elements(&[&format!("{path}={past}")]), &format!("not `{past}`"));
    }
    elements(&["attributes.luck.max=10000000"]).unwrap();
    assert_says(elements(&["attributes.luck.max=10000001"]), "has a limit past 10000000");
}

#[test]
fn only_likely_mistakes_are_warned_of() {
    let warnings = |name: &str, settings: &str| {
        sandbox(name).ok(&format!("check game.toml {settings}")).stderr
    };
    for name in [
        "brawl",
        "chain-and-taunt",
        "conquest",
        "d20-party",
        "elements",
        "heroes-with-tactics",
        "three-hits",
    ] {
        assert_eq!(warnings(name, ""), "", "{name}");
    }
    for (name, settings, expected) in [
        ("fine-print", "", "game.toml:24: `a.mana` can be 0"),
        ("three-hits", "--set heroes.cactus.defence=1+9/a.attack", "`a.attack` can be 0"),
        ("d20-party", "--set rules.hit=false", "`fighter` (a) can never hit"),
        ("d20-party", "--set powers.cure.duration=2", "a `change` is for good"),
        ("d20-party", "--set powers.bite.spread=true", "strikes only once"),
        ("d20-party", "--set powers.cure.cost.slots=4", "nothing raises that"),
        ("elements", "--set heroes.ember.mana=4", "can never be paid for by `ember`"),
        ("conquest", "--set powers.hold.when=true", "`hold` does nothing"),
        ("volleys", "", "`gun` (b) can never hit"),
        ("three-hits", "--set heroes.cactus.defence=0", "`b.defence` can be 0"),
        ("three-hits", "--set rules.damage=5", "no formula reads `boosted`"),
        ("three-hits", "--set rules.damage=0.5", "`turtle` (a) can never hurt `cactus` (b)"),
        ("three-hits", "--set powers.wave.range=5", "no space, so nothing reads `range`"),
        (
            "elements",
            "--set rules.damage=base --set constants.critical=2",
            "`constants.critical` changes nothing",
        ),
    ] {
        let said = warnings(name, settings);
        assert!(said.contains(expected), "{name} {settings}: {said}");
    }
}

#[test]
fn many_dice_are_worked_out_exactly_and_too_many_are_sampled() {
    let sandbox = Sandbox::new();
    let game = "attributes.hp = 9\nheroes.imp = {}\nteams = { a = ['imp'], b = ['imp'] }
[rules]\nhealth = 'hp'\nlet.roll = 'd20'\nhit = 'roll + d4 > 12'
damage = '11d6 + d8 + d10 + d12 + (roll == 20 ? 2d6 : 0)'";
    sandbox.write("game.toml", game);
    let figures = |settings: &str| {
        let blow =
            sandbox.ok(&format!("check game.toml --json {settings}")).json()["pairings"][0].take();
        let keys = ["hit_chance", "least_damage", "damage", "greatest_damage"];
        (keys.map(|key| blow[key].as_f64().unwrap()), blow["exact"] == true)
    };
    // 42 of the 80 ways hit, and 4 of those are critical.
    let ([hit, least, mean, greatest], is_exact) = figures("");
    assert_eq!((hit, least, greatest, is_exact), (0.525, 14.0, 108.0, true));
    assert!((mean - (55.0 + 7.0 * 4.0 / 42.0)).abs() < 1e-9, "{mean}");
    let ([hit, _, mean, _], is_exact) = figures("--set rules.damage=d2000+d2000+roll*0");
    assert!(!is_exact && (hit - 0.525).abs() < 0.01 && (mean - 2001.0).abs() < 20.0, "{mean}");
}

#[test]
fn check_speaks_the_games_own_words() {
    let sandbox = sandbox("counterattack");
    let document = sandbox.ok("check game.toml --json").json();
    assert_eq!(document["members"][1]["scores"]["hp"], 32);
    assert!(!document.to_string().contains("endurance"));
    // 14 - 10 damage, tripled by a critical of 14 // 2 + 5 - 4 = 8 in 100.
    let blow = &document["pairings"][0];
    assert_eq!([&blow["least_damage"], &blow["greatest_damage"]], [&json!(4.0), &json!(12.0)]);
    assert!((blow["damage"].as_f64().unwrap() - 4.64).abs() < 1e-9);
    insta::assert_snapshot!(sandbox.ok("check game.toml --verbose").stdout);
}

#[test]
fn check_gives_sure_things_exactly_and_shared_scores_once() {
    let sure =
        sandbox("d20-party").ok("check game.toml --json --set powers.breath.once.blast=3d6").json();
    let breath = sure["pairings"].as_array().unwrap().iter().find(|row| row["power"] == "breath");
    assert_eq!(breath.unwrap()["hit_chance"], 1.0);
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.toml",
        std::fs::read(project_file("tests/data/input/vanguard-in-space.toml")).unwrap(),
    );
    let shown = sandbox.ok("check game.toml --verbose").stdout;
    assert!(shown.contains("All have energy 6, ") && !shown.contains(" -0"), "{shown}");
}

#[test]
fn every_template_is_an_even_fight_without_warnings() {
    let sandbox = Sandbox::new();
    for name in ["heroes", "d20", "rpg", "tactics", "auto-battler", "hero-collector"] {
        sandbox.ok(&format!("init {name}.toml --template {name}"));
        let checked = sandbox.ok(&format!("check {name}.toml"));
        assert!(checked.stderr.is_empty() && !checked.stdout.contains("Unused"), "{checked:?}");
        let ran = sandbox.ok(&format!("run {name}.toml --battles 4000 --no-charts --json"));
        let score = ran.json()["summary"][0]["score_a"].as_f64().unwrap();
        assert!(
            ran.json()["warnings"] == json!([]) && (0.4..0.6).contains(&score),
            "{name}: {score} {}",
            ran.stderr
        );
    }
}

#[test]
fn the_manuals_games_are_valid() {
    for page in ["README.md", "docs/own-rules.md"] {
        let text = std::fs::read_to_string(project_file(page)).unwrap();
        let example = text.split("```toml").nth(1).unwrap().split("```").next().unwrap();
        let sandbox = Sandbox::new();
        let sheet = std::fs::read(project_file("configs/tutorial/heroes.csv")).unwrap();
        sandbox.write("heroes.csv", sheet);
        sandbox.write("game.toml", example);
        assert_eq!(sandbox.ok("check game.toml").stderr, "", "{page}");
    }
}

#[test]
fn mistakes() {
    let (sandbox, text) = (Sandbox::new(), game("elements"));
    let message = |[heading, old, new]: [&str; 3]| {
        assert!(text.contains(old), "{heading}");
        sandbox.write("game.toml", text.replacen(old, new, 1));
        format!("## {heading}\n\n{}\n", sandbox.fails("check game.toml", 2, "error").stderr)
    };
    let messages = [
        ["a misspelt attribute", "b.def / 2", "b.dfe / 2"],
        ["an attribute of nobody", "chance(100 * a.luck)", "chance(100 * luck)"],
        ["a misspelt function", "random(80", "randon(80"],
        ["a misspelt label, behind escapes", "b.asleep == 0", "b.element == \\\"fier\\\""],
        ["a number for a truth value", "\"chance(p.accuracy)\"", "\"p.accuracy\""],
        ["a power that nobody has", "[powers]", "[powers]\nspare = { damage = \"d6 + levle\" }"],
        ["a name too early", "weight = \"enemies\"", "weight = \"b.hp\""],
        ["a cycle of scores", "grit = 5", "grit = \"a.hp / 20\""],
        ["a score past its limit", "level * 1.5", "level * 200"],
        ["a range for a roll", "\"d2\"", "\"1-2\""],
        ["a key for a name", "might = 1\n", "might = 1\nrange = 3\n"],
        ["a die for a name", "level = 10", "level = 10\nd8 = 4"],
        ["one name twice", "let.base", "let.level = 3\nlet.base"],
        ["an undeclared health", "health = \"hp\"", "health = \"hpp\""],
        ["an undeclared attribute", "agi = 25", "agi = 25, wisdom = 3"],
        ["a missing score", "agi = 25, ", ""],
        ["too many decimals", "luck = 0.35", "luck = 0.355"],
        ["a misspelt label", "ember = { element = \"fire\"", "ember = { element = \"fier\""],
        ["a misspelt label in a table", "plant = 2", "plnat = 2"],
        ["a gap in a table", "default = 1\n", ""],
        ["an effect on a label", "poison = 6", "element = 1"],
        ["a change to nobody", "b.asleep = ", "asleep = "],
        ["an effect without its aim", ", when = \"a.luck < 0.3\", affects = \"self\"", ""],
        ["a radius for one", "weight = 2", "radius = 2"],
        ["a misspelt target", "highest", "higest"],
        ["a setting of a formula that is gone", "min_damage = 1", "hit_base = 60"],
    ];
    insta::assert_snapshot!(messages.map(message).concat());
}
