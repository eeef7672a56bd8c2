//! Each recipe of `docs/cookbook.md` does what the page says, and so does each example of the pages
//! on triggers and on rows.

use fairfight::{Design, Results, Run, Simulator};

use crate::games::column;
use crate::support::project_file;

/// The three pages, one after another.
fn page() -> String {
    ["cookbook", "triggers", "rows-and-turns"]
        .map(|name| std::fs::read_to_string(project_file(&format!("docs/{name}.md"))).unwrap())
        .concat()
}

fn recipe(heading: &str, settings: &str) -> Design {
    let page = page();
    let text =
        page.split(&format!("\n## {heading}\n")).nth(1).unwrap().split("```").nth(1).unwrap();
    let design = Design::parse(text.trim_start_matches("toml")).unwrap();
    design.with_settings(settings.split_whitespace()).unwrap()
}

fn play(heading: &str, settings: &str) -> Results {
    Run::new(&recipe(heading, settings)).battles(2000).play(&Simulator::new()).unwrap()
}

/// Each member's mean over so many rounds.
fn means(heading: &str, rounds: u32, name: &str) -> Vec<f64> {
    column(&play(heading, &format!("rules.max_rounds={rounds}")), "supers", name)
}

fn dealt(heading: &str, rounds: u32) -> Vec<f64> {
    means(heading, rounds, "mean_damage_dealt")
}

fn taken(heading: &str, rounds: u32) -> Vec<f64> {
    means(heading, rounds, "mean_damage_taken")
}

/// How often team a wins, and in how many rounds.
fn outcome(heading: &str, settings: &str) -> [f64; 2] {
    let results = play(heading, settings);
    ["win_rate_a", "mean_rounds"].map(|name| column(&results, "summary", name)[0])
}

#[test]
fn every_recipe_is_tested_and_plays_without_a_warning() {
    let page = page();
    let recipes = page.split("\n## ").filter(|section| section.contains("```toml"));
    let headings: Vec<_> = recipes.filter_map(|section| section.lines().next()).collect();
    assert_eq!([headings.len(), page.matches("```toml").count()], [25; 2]);
    for heading in headings {
        assert_eq!(play(heading, "").warnings(), [""; 0], "{heading}");
    }
}

#[test]
fn criticals() {
    let dealt = dealt("Criticals", 4);
    // One blow's deviation is 4.33, so the mean of 8,000 has an error of 0.05.
    assert!((dealt[0] / 4.0 - 12.5).abs() < 0.22 && dealt[1] == 40.0, "{dealt:?}");
}

#[test]
fn armour() {
    assert_eq!(dealt("Armour", 1), [8.0, 1.0]);
}

#[test]
fn mana() {
    assert_eq!(
        [1, 2, 3, 4, 5].map(|rounds| dealt("Mana", rounds)[0]),
        [20.0, 40.0, 43.0, 46.0, 66.0]
    );
}

#[test]
fn poison() {
    assert_eq!(
        ["heroes.ogre.hp=6", "heroes.ogre.hp=7"].map(|it| outcome("Poison", it)[0]),
        [1.0, 0.0]
    );
    assert_eq!(dealt("Poison", 5)[0], 6.0);
}

#[test]
fn stun() {
    assert_eq!(dealt("Stun", 6), [4.0, 20.0]);
}

#[test]
fn taunt() {
    assert_eq!(taken("Taunt", 2)[..2], [10.0, 0.0]);
    assert_eq!(taken("Taunt", 4)[..2], [10.0, 10.0]);
}

#[test]
fn shields() {
    assert_eq!([2, 3, 4].map(|rounds| dealt("Shields", rounds)[0]), [0.0, 5.0, 15.0]);
}

#[test]
fn a_death_summon() {
    assert_eq!(outcome("A death summon", ""), [1.0, 3.0]);
    assert_eq!(taken("A death summon", 9)[0], 3.0);
}

#[test]
fn an_aura() {
    assert_eq!(dealt("An aura", 1)[..4], [7.0, 5.0, 7.0, 5.0]);
    assert_eq!(dealt("An aura", 2)[..4], [7.0 + 5.0, 5.0, 7.0 + 5.0, 5.0 + 5.0]);
}

#[test]
fn a_synergy() {
    assert_eq!(dealt("A synergy", 1), [10.0, 12.0, 12.0, 12.0, 10.0]);
    let two_wolves = play("A synergy", "rules.max_rounds=1 teams.a.wolf.count=2");
    assert_eq!(column(&two_wolves, "supers", "mean_damage_dealt"), [10.0; 4]);
}

#[test]
fn a_guard() {
    assert_eq!(taken("A guard", 2)[..2], [20.0, 0.0]);
    assert_eq!(taken("A guard", 3)[..2], [20.0, 10.0]);
}

#[test]
fn a_revival() {
    // The ogre needs 2 blows for the knight, 1 more once it is raised, and 3 for the priest.
    assert_eq!(outcome("A revival", ""), [0.0, 6.0]);
    assert_eq!(outcome("A revival", "heroes.priest.powers=staff"), [0.0, 5.0]);
}

#[test]
fn a_turn_meter() {
    assert_eq!(dealt("A turn meter", 2)[0], 30.0);
    // The ogre's meter gains 400, and loses 125 before the last moment: enough for two turns.
    assert_eq!(dealt("A turn meter", 4), [60.0, 20.0]);
    let untripped = play("A turn meter", "rules.max_rounds=4 powers.trip.change.b.meter=0");
    assert_eq!(column(&untripped, "supers", "mean_damage_dealt"), [60.0, 40.0]);
}

#[test]
fn lifesteal() {
    // After 15 rounds the vampire has 100 - 15 * 6 = 10, which the next club takes.
    assert_eq!(outcome("Lifesteal", "heroes.ogre.hp=999"), [0.0, 16.0]);
}

#[test]
fn a_surprise_round() {
    assert_eq!(dealt("A surprise round", 2), [20.0, 10.0]);
    assert_eq!(outcome("A surprise round", ""), [1.0, 10.0]);
}

#[test]
fn a_level_curve() {
    let at = |level: u32| {
        let scenario =
            recipe("A level curve", &format!("constants.level={level}")).scenario().unwrap();
        (scenario.starting_score(0, "hp").unwrap(), scenario.supers().len() - 1)
    };
    assert_eq!([1, 2, 8].map(at), [(40.0, 1), (44.0, 1), (77.0, 3)]);
}

#[test]
fn the_page_on_triggers() {
    assert_eq!(taken("Triggers", 3), [5.0 + 6.0 + 7.0, 10.0 + 12.0 + 14.0]);
    assert_eq!(taken("Statuses", 3), [7.0 + 7.0 + 10.0, 5.0 + 5.0]);
    assert_eq!(dealt("Auras", 3)[0], 6.0 + 6.0 + 10.0);
    assert_eq!([1, 2].map(|rounds| taken("Summons", rounds)[2]), [0.0, 3.0 + 3.0]);
    assert_eq!(outcome("Revivals", ""), [0.0, 4.0 + 2.0]);
}

#[test]
fn the_page_on_rows_and_turns() {
    assert_eq!(taken("The row", 1)[..3], [10.0, 5.0, 0.0]);
    assert_eq!(taken("Who is struck", 1)[1..], [0.0, 20.0, 10.0]);
    assert_eq!(dealt("Whose turn it is", 4), [40.0, 20.0, 20.0]);
    assert_eq!(dealt("The clock", 5), [12.0 * 10.0, 4.0 * 31.0]);
}
