//! Each recipe of `docs/cookbook.md` does what the page says.

use fairfight::{Design, Results, Run, Simulator};

use crate::games::column;
use crate::support::project_file;

fn page() -> String {
    std::fs::read_to_string(project_file("docs/cookbook.md")).unwrap()
}

fn recipe(heading: &str, settings: &str) -> Design {
    let page = page();
    let text = page.split(&format!("## {heading}")).nth(1).unwrap().split("```").nth(1).unwrap();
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

/// How often team a wins, and in how many rounds.
fn outcome(heading: &str, settings: &str) -> [f64; 2] {
    let results = play(heading, settings);
    ["win_rate_a", "mean_rounds"].map(|name| column(&results, "summary", name)[0])
}

#[test]
fn every_recipe_is_tested_and_plays_without_a_warning() {
    let page = page();
    let headings: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(headings.len(), 10);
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
}

#[test]
fn stun() {
    assert_eq!(dealt("Stun", 6), [4.0, 20.0]);
}

#[test]
fn taunt() {
    assert_eq!(means("Taunt", 2, "mean_damage_taken")[..2], [10.0, 0.0]);
    assert_eq!(means("Taunt", 4, "mean_damage_taken")[..2], [10.0, 10.0]);
}

#[test]
fn shields() {
    assert_eq!([2, 3, 4].map(|rounds| dealt("Shields", rounds)[0]), [0.0, 5.0, 15.0]);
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
