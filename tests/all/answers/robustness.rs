use fairfight::Robustness;

use super::known::*;

#[test]
fn each_other_value_of_each_rule_is_read_once() {
    let results =
        Robustness::new(&case("rounding-carry")).battles(30_000).play(&simulator()).unwrap();
    let values = ["down", "nearest", "up", "unlimited", "false", "shuffled"];
    assert_eq!(column(&results, "readings", "value"), values);
    let [down, carry] =
        ["rounding-down", "rounding-carry"].map(|name| expected(name, "win_rate_a"));
    let reading = find(&results, "readings", &[("value", "down")]);
    reading.assert_near("score_a", down, 0.003);
    reading.assert_near("difference", down - carry, 0.002);
    // Nobody has a drain, so no battle can change.
    assert_eq!(find(&results, "readings", &[("value", "false")]).text("difference"), "0");
}

#[test]
fn the_squads_even_verdict_rests_on_its_formation() {
    let results = Robustness::new(&case("squad")).battles(2500).play(&simulator()).unwrap();
    let shuffled = find(&results, "readings", &[("path", "rules.formation")]);
    assert_eq!(shuffled.text("holds"), "false");
    assert!((shuffled.number("score_a") - 0.6).abs() < 0.04);
    assert_says(&results, "The result depends on the rules: as written the battle is even");
}

#[test]
fn a_verdict_that_no_rule_touches_holds() {
    let results = Robustness::new(&sudden_death(&[])).battles(2000).play(&simulator()).unwrap();
    assert_eq!(column(&results, "readings", "holds"), ["true"; 6]);
    assert_says(&results, "The result holds: the battle favours Team A under every other rule");
}

#[test]
fn an_even_score_does_not_hold_if_it_was_a_stalemate() {
    // Hits deal 0.95, which only rounding down makes harmless.
    let stalled =
        case("mirror").with_settings(["heroes.twin.endurance=90", "rules.max_rounds=200"]);
    let results = Robustness::new(&stalled.unwrap()).battles(200).play(&simulator()).unwrap();
    let holds = ["false", "false", "false", "true", "true", "true"];
    assert_eq!(column(&results, "readings", "holds"), holds);
    assert_says(&results, "as written the battle is a stalemate");
}

#[test]
fn a_mirror_favours_nobody_however_few_the_battles() {
    let mirror = Robustness::new(&case("mirror"));
    for (seed, battles) in (0..60).zip([3, 20, 100].into_iter().cycle()) {
        let simulator = simulator().with_seed(seed);
        let results = mirror.clone().battles(battles).play(&simulator).unwrap();
        assert!(results.verdict().to_lowercase().contains("too few"), "{}", results.verdict());
        assert!(!column(&results, "readings", "judgement").contains(&"breaks".into()));
    }
    assert_says(
        &mirror.battles(5000).play(&simulator()).unwrap(),
        "The result holds: the battle is even",
    );
}
