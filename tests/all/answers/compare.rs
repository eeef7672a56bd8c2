use fairfight::{Compare, Design, Results};

use super::known::*;

fn metric(results: &Results, name: &str) -> Row {
    find(results, "differences", &[("metric", name)])
}

#[test]
fn a_file_differs_from_itself_by_exactly_zero() {
    let squad = case("squad");
    let results = Compare::new(&squad, &squad).battles(300).play(&simulator()).unwrap();
    let differences = rows(&results, "differences");
    assert_eq!(differences.len(), 5 + 8 + 7);
    for row in differences {
        assert_eq!((row.text("difference"), row.ends("difference")), ("0", [0.0; 2]));
        assert_eq!((row.text("old"), row.text("judgement")), (row.text("new"), "same"));
    }
    assert!(rows(&results, "settings").is_empty());
    assert_says(&results, "Nothing changes");
}

#[test]
fn a_change_of_rounding_has_its_exact_effect() {
    let [old, new] = ["rounding-down", "rounding-carry"];
    let results = Compare::new(&case(old), &case(new)).battles(40_000).play(&simulator()).unwrap();
    for (name, figure, error, judgement) in [
        ("score_a", "win_rate_a", 0.002, "higher"),
        ("win_rate_b", "win_rate_b", 0.002, "lower"),
        ("draw_rate", "draw_rate", 0.0001, "same"),
        ("mean_rounds", "mean_rounds", 0.01, "lower"),
        ("survival_rate.b.blue", "win_rate_b", 0.002, "lower"),
    ] {
        let row = metric(&results, name);
        row.assert_near("difference", expected(new, figure) - expected(old, figure), error);
        assert!((row.number("new") - row.number("old") - row.number("difference")).abs() < 1e-12);
        assert_eq!(row.text("judgement"), judgement);
    }
    assert_says(&results, "The edit raises the score of Team A by 3.");
    assert_says(&results, "One setting differs: rules.damage_rounding, from down to carry.");
}

#[test]
fn a_real_difference_is_judged_against_the_tolerance() {
    // One point of agility is worth 1.1 points here.
    let edit = Compare::new(&sudden_death(&[]), &sudden_death(&["heroes.hare.agility=41"]));
    let truth = hare_wins(1, 1.0) - hare_wins(0, 1.0);
    for (tolerance, judgement) in [(0.002, "higher"), (truth, "unsure"), (0.05, "same")] {
        let results = edit.clone().battles(20_000).tolerance(tolerance).play(&simulator()).unwrap();
        let score = metric(&results, "score_a");
        assert!(score.ends("difference")[0] > 0.0);
        assert_eq!(score.text("judgement"), judgement);
    }
}

#[test]
fn members_are_matched_by_id_and_a_newcomer_has_no_difference() {
    let joined = SUDDEN_DEATH.replace(r#"a = ["hare"]"#, r#"a = ["toad", "hare"]"#);
    let edit = Compare::new(&sudden_death(&[]), &Design::parse(&joined).unwrap());
    let results = edit.battles(2000).play(&simulator()).unwrap();
    let newcomer = metric(&results, "survival_rate.a.toad");
    assert_eq!([newcomer.text("old"), newcomer.text("difference")], ["", ""]);
    let (rival, wins) = (metric(&results, "survival_rate.b.toad"), metric(&results, "win_rate_b"));
    assert_eq!(rival.text("difference"), wins.text("difference"));
    assert_says(&results, "In one version only: Survival of toad (Team A).");
    assert_eq!(find(&results, "settings", &[("path", "teams.a.toad.hero")]).text("old"), "");
}

#[test]
fn an_even_score_that_turns_into_draws_is_reported() {
    let stalled = case("mirror").with_settings(["heroes.twin.endurance=90", "rules.max_rounds=30"]);
    let edit = Compare::new(&case("mirror"), &stalled.unwrap());
    let results = edit.battles(500).play(&simulator()).unwrap();
    assert_eq!(metric(&results, "draw_rate").text("new"), "1");
    assert_says(&results, "The new version is a stalemate");
}

#[test]
fn an_override_is_set_against_what_the_member_inherited() {
    let overrides =
        ["teams.b.vex.strength=60", "teams.b.vex.powers.drain.range=9", "teams.b.vex.speed=52"];
    let edit = Compare::new(&case("duel"), &case("duel").with_settings(overrides).unwrap());
    let results = edit.battles(10).play(&simulator()).unwrap();
    let settings = rows(&results, "settings");
    let changes = Vec::from_iter(settings.iter().map(|row| [row.text("old"), row.text("new")]));
    assert_eq!(changes, [["55", "60"], ["30", "9"]]);
}

#[test]
fn rosters_are_compared_hero_by_hero() {
    let hero = |name| {
        format!("heroes.{name} = {{ strength = 50, endurance = 50, agility = 50, speed = 50 }}\n")
    };
    let roster = |names: &[&'static str]| {
        let text =
            String::from_iter(names.iter().copied().map(hero)) + "rules.damage_divisor = 400";
        fairfight::Design::parse(&text).unwrap()
    };
    let old = roster(&["ann", "bob", "cyd", "dee"]);
    let compared = |new| Compare::new(&old, &new).size(2).battles(4000).play(&simulator()).unwrap();
    let change = |results, hero| {
        find(results, "differences", &[("metric", &format!("hero_score.{hero}"))])
            .ends("difference")
    };

    let edited = compared(old.with_settings(["heroes.bob.agility=60"]).unwrap());
    assert_says(&edited, "The edit raises bob");
    assert_eq!(column(&edited, "settings", "path"), ["heroes.bob.agility"]);
    // Scores average one half, so three equal heroes each lose a third of what the fourth gains.
    assert!((change(&edited, "bob")[0] + 3.0 * change(&edited, "ann")[1]).abs() < 0.02);

    let same = compared(old.clone());
    assert_eq!(change(&same, "cyd"), [0.0; 2]);
    assert_says(
        &compared(roster(&["ann", "bob", "cyd", "eve"])),
        "In one version only: hero_score.dee and hero_score.eve.",
    );
}
