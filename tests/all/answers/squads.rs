//! `[squads]`, in a game without dice: the front members trade blows, and the stronger row wins.

use std::collections::BTreeSet;

use crate::support::Sandbox;

/// A hero's gold is its tier, and the knight's sword costs 1 more.
const GAME: &str = r#"
constants.budget = 4
attributes = { hp = 10, might = 1, tier = 1, gold = "a.tier" }
rules = { health = "hp", damage = "a.might", deaths = "round", can_target = "b.slot == 1", can_act = "a.slot == 1" }
equipment.sword.effect = { gold = 1, might = 1 }

[heroes]
ant = { tier = 1 }
bee = { tier = 1, might = 2 }
cat = { tier = 2, might = 3 }
knight = { tier = 2, might = 3, equipment = ["sword"] }
giant = { tier = 4, might = 9 }
"#;

const BUDGET: &str = "[squads]\nsize = 2\nwhere = 'sum(allies, each.gold) <= budget'\n";

fn game(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("{GAME}{more}"));
    sandbox
}

fn run(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(&format!("{command} --battles 32 --no-charts --out out --force")).stdout
}

fn entrants(sandbox: &Sandbox, options: &str) -> String {
    run(sandbox, &format!("tournament game.toml {options}"));
    let names = sandbox.rows("out/ratings.csv").into_iter().map(|row| row["entrant"].clone());
    Vec::from_iter(BTreeSet::from_iter(names)).join(" ")
}

#[test]
fn a_boss_without_a_cost_does_not_bend_the_trend_in_silence() {
    let sandbox = Sandbox::new();
    let game = "attributes = { hp = {}, gold = 0 }
        rules = { health = 'hp', damage = 'd6' }
        teams = { a = ['ant'], b = ['boss', 'bee'] }
        [heroes]
        ant = { hp = 10, gold = 1 }
        bee = { hp = 12, gold = 2 }
        cat = { hp = 14, gold = 3 }
        boss = { hp = 90 }";
    sandbox.write("game.toml", game);
    for (options, warns) in
        [("", true), ("--except boss", false), ("--set heroes.cat.gold=0", false)]
    {
        let command = "tournament game.toml --by gold --battles 100 --no-charts --force";
        let said = sandbox.ok(&format!("{command} {options}")).stderr;
        assert_eq!(said.contains("the trend counts boss, only in team b"), warns, "{said}");
    }
}

#[test]
fn only_legal_squads_enter_and_flags_override_the_table() {
    let sandbox = game(BUDGET);
    assert_eq!(entrants(&sandbox, ""), "ant+bee ant+cat ant+knight bee+cat bee+knight");
    let said = run(&sandbox, "tournament game.toml");
    assert!(said.contains("Of the 10 squads of 2, 5 are legal."), "{said}");
    assert!(said.contains("in no legal squad: giant."), "{said}");
    for (options, expected) in [
        ("--set constants.budget=3", "ant+bee ant+cat bee+cat"),
        ("--size 3 --set constants.budget=5", "ant+bee+cat ant+bee+knight"),
        ("--where sum(allies,each.gold)>5", "cat+giant giant+knight"),
        ("--where a.might>1", "bee+cat bee+knight"),
        ("--except bee", "ant+cat ant+knight"),
    ] {
        assert_eq!(entrants(&sandbox, options), expected, "{options}");
    }
}

#[test]
fn the_table_says_who_may_enter() {
    let sandbox = game("[squads]\nheroes = 'a.gold != 3'\nexcept = ['ant']");
    assert_eq!(entrants(&sandbox, ""), "bee cat giant");
    assert_eq!(entrants(&sandbox, "--also knight"), "bee cat giant knight");
    for shard in [1, 2] {
        sandbox.ok(&format!(
            "tournament game.toml --also ant --battles 32 --shard {shard}/2 --out s{shard}"
        ));
    }
    sandbox.ok("merge s1 s2 --no-charts --out merged");
    assert_eq!(sandbox.rows("merged/heroes.csv").len(), 4);
    assert_eq!(entrants(&game("[squads]\nheroes = ['cat', 'ant']"), ""), "ant cat");
}

#[test]
fn an_order_decides_who_stands_in_front() {
    // Only the front acts, and the wall is won only by felling it in the first round.
    let stage =
        "wall = { hp = 9, might = 99 }\n[teams]\na = ['ant']\nb = ['wall']\n[squads]\nsize = 2\n";
    let score = |order: &str| {
        let sandbox = game(&format!("{stage}{order}"));
        let options = "--against teams.b --set rules.max_rounds=1 --set rules.timeout=b";
        sandbox.ok(&format!("tournament game.toml {options} --battles 400 --no-charts --out out"));
        let rows = sandbox.rows("out/heroes.csv").into_iter();
        let giant = rows.into_iter().find(|row| row["hero"] == "giant").unwrap();
        giant["mean_score"].parse::<f64>().unwrap()
    };
    assert_eq!([score("order = 'a.might'"), score("order = '-a.might'")], [1.0, 0.0]);
    assert!((score("") - 0.5).abs() < 0.05);
}

#[test]
fn a_change_of_order_alone_is_compared() {
    let sandbox = game("[squads]\nsize = 2\norder = 'a.might'");
    sandbox.write("new/game.toml", format!("{GAME}[squads]\nsize = 2\norder = '-a.might'"));
    let giant = |command: &str, table: &str, name: &str, column: &str| {
        run(&sandbox, command);
        let mut rows = sandbox.rows(table).into_iter();
        rows.find(|row| row.values().any(|it| it == name)).unwrap()[column].parse::<f64>().unwrap()
    };
    let [old, new] = ["game", "new/game"].map(|file| {
        giant(&format!("tournament {file}.toml"), "out/heroes.csv", "giant", "mean_score")
    });
    let compared =
        giant("compare game.toml new/game.toml", "out/differences.csv", "hero_score.giant", "new");
    assert!((old - new).abs() > 0.02 && (compared - new).abs() < 1e-6, "{old} {new} {compared}");
    assert_eq!(sandbox.rows("out/settings.csv")[0]["path"], "squads.order");
}

#[test]
fn every_command_that_makes_up_squads_keeps_to_it() {
    let sandbox = game(BUDGET);
    for command in ["weights game.toml", "compare game.toml game.toml --set-new heroes.ant.hp=20"] {
        assert!(
            run(&sandbox, command).contains("Of the 10 squads of 2, 5 are legal."),
            "{command}"
        );
    }
    // A price that changes the squads is an edit like any other.
    run(&sandbox, "compare game.toml game.toml --set-new heroes.giant.tier=3");
    let giant = sandbox.rows("out/differences.csv").into_iter();
    let giant = giant.into_iter().find(|row| row["metric"] == "hero_score.giant").unwrap();
    assert!(giant["old"].is_empty() && giant["new"].parse::<f64>().unwrap() > 0.6, "{giant:?}");

    let sandbox = game(&format!("{BUDGET}[teams]\na = ['ant']\nb = ['giant']"));
    let tune = "tune game.toml --against teams.b --no-charts --battles 50 --out out --vary";
    let tuned = sandbox.run(&format!("{tune} heroes.giant.hp=1..20"));
    assert!(tuned.stdout.contains("Of the 6 squads of 2, 5 are legal."), "{tuned:#?}");
    sandbox.fails(&format!("{tune} heroes.cat.tier=1..3"), 2, "decides which squads are legal");
    let balanced = sandbox.run("balance game.toml --adjust heroes.ant.tier --adjust heroes.ant.hp=9..11 --battles 200 --no-charts");
    assert!(balanced.stderr.contains("leaves heroes.ant.tier alone"), "{balanced:#?}");
}

#[test]
fn mistakes_name_their_place_and_remedy() {
    for (keys, message) in [
        ("size = 2\nwhere = 'sum(allies, each.gold) < 2'", "no squad of 2 among the 5 heroes"),
        ("size = 2\nwhere = 'sum(allies, each.gold) == 2'", "so it has no opponent"),
        ("size = 5", "the `size` of [squads] must be from 1 to 4"),
        ("where = 'sum(enemies, each.gold) < 2'", "the only group here is `allies`"),
        ("where = 'each.gold < 2'", "only inside a group"),
        ("where = 'sum(allies, each.glod) < d6'", "`gold`"),
        ("order = 'a.gold > 1'", "the highest stands in front"),
        ("heroes = 'count(allies, true) > 1'", "goes in `where`"),
        ("except = ['gaint']", "`giant`"),
    ] {
        game(&format!("[squads]\n{keys}")).fails("tournament game.toml", 2, message);
    }
}

#[test]
fn a_name_with_a_plus_has_no_order_and_one_in_brackets_has() {
    let sandbox = game("[squads]\nsize = 2\n");
    let said = run(&sandbox, "tournament game.toml");
    assert!(said.contains("from A to Z, and says nothing of who stands in front"), "{said}");
    assert!(!run(&sandbox, "tournament game.toml --size 1").contains("A to Z"));
    let said = sandbox.ok("best game.toml --battles 2000 --no-charts").stdout;
    assert!(said.contains("] from the front") && !said.contains('+'), "{said}");
}
