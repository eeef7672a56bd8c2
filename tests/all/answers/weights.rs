use fairfight::model::Team;
use fairfight::{Results, Weights};

use super::known::*;

fn price(results: &Results, id: &str, name: &str) -> Row {
    find(results, "weights", &[("id", id), ("name", name)])
}

#[test]
fn prices_match_the_formula_and_are_signed_for_the_owners_team() {
    let design = sudden_death(&["heroes.hare.equipment=cloak"]);
    let results = Weights::new(&design).battles(30_000).step(5).play(&simulator()).unwrap();
    let (as_written, bare) = (hare_wins(10, 0.5), hare_wins(0, 1.0));
    let slope = (hare_wins(15, 0.5) - hare_wins(5, 0.5)) / 10.0;
    for id in ["hare", "toad"] {
        price(&results, id, "agility").assert_near("change", slope, 0.0003);
        // Two of the four attributes count here, and equally.
        assert_eq!(price(&results, id, "speed").text("attribute_points"), "2");
        let idle = price(&results, id, "strength");
        assert_eq!([idle.text("change"), idle.text("significant")], ["0", "false"]);
    }
    price(&results, "hare", "rest").assert_near("change", as_written - hare_wins(10, 1.0), 0.004);
    price(&results, "hare", "jab").assert_near("change", as_written, 0.004);

    let cloak = price(&results, "hare", "cloak");
    cloak.assert_near("change", as_written - bare, 0.004);
    cloak.assert_near("modifiers_change", hare_wins(10, 1.0) - bare, 0.004);
    let parts = cloak.number("modifiers_change") + cloak.number("powers_change");
    assert!((parts - cloak.number("change")).abs() < 1e-12);
    assert_says(&results, "These hurt their owner: hare's rest (-");
}

#[test]
fn the_rosters_items_are_priced_on_request() {
    let weights = Weights::new(&sudden_death(&[])).battles(10_000);
    assert!(
        !column(&weights.play(&simulator()).unwrap(), "weights", "kind")
            .contains(&"equipment".into())
    );
    let results = weights.all_items(true).play(&simulator()).unwrap();
    let boots = price(&results, "toad", "boots");
    boots.assert_near("change", hare_wins(0, 1.0) - hare_wins(-5, 1.0), 0.004);
    assert_eq!(
        ["held", "powers_change", "powers_change_high"].map(|name| boots.text(name)),
        ["false", "0", "0"]
    );
    assert_eq!(price(&results, "hare", "curse").text("change"), "");
    assert_says(&results, "no endurance or too many powers: curse for hare and curse for toad.");
}

#[test]
fn a_step_stops_at_the_limit_of_a_score() {
    let design =
        sudden_death(&["heroes.hare.agility=2", "heroes.hare.speed=98", "heroes.hare.endurance=1"]);
    let results = Weights::new(&design).battles(20_000).step(10).play(&simulator()).unwrap();
    let slope = (hare_wins(10, 1.0) - hare_wins(-2, 1.0)) / 12.0;
    price(&results, "hare", "agility").assert_near("change", slope, 0.0003);
    assert_eq!(price(&results, "hare", "endurance").text("change"), "0");
    assert_refused(Weights::new(&design).step(0).play(&simulator()), "`step` must be from 1");
}

#[test]
fn a_large_battle_lists_each_members_prices_together() {
    let results = Weights::new(&case("war")).battles(2).play(&simulator()).unwrap();
    let prices = rows(&results, "weights");
    let members: Vec<_> = prices.chunk_by(|one, next| one.text("id") == next.text("id")).collect();
    assert_eq!(members.len(), 32);
    for member in members {
        let names: Vec<_> = member[..4].iter().map(|price| price.text("name")).collect();
        assert_eq!(names, ["strength", "endurance", "agility", "speed"]);
        assert_eq!(member[4].text("kind"), "power");
    }
}

#[test]
fn a_power_that_is_no_better_than_bare_hands_is_worth_exactly_nothing() {
    let results = Weights::new(&sudden_death(&[])).battles(10).play(&simulator()).unwrap();
    assert_eq!(price(&results, "toad", "jab").ends("change"), [0.0; 2]);
}

#[test]
fn titan_is_better_off_without_focus() {
    let results = Weights::new(&case("duel")).battles(3000).play(&simulator()).unwrap();
    price(&results, "titan", "focus").assert_near("change", 0.48 - 0.74, 0.012);
}

#[test]
fn a_rout_or_a_stalemate_has_no_useful_prices() {
    let rout = Weights::new(&sudden_death(&["heroes.hare.agility=500"]));
    let results = rout.battles(200).play(&simulator()).unwrap();
    assert_says(&results, "too one-sided to show what anything is worth");
    assert_eq!(price(&results, "hare", "agility").text("attribute_points"), "");
    assert_says(
        &Weights::new(&case("stalemate")).battles(50).play(&simulator()).unwrap(),
        "drawn too often",
    );
}

#[test]
fn a_mirror_is_never_one_sided_and_neither_twin_matters_more() {
    let mirror = Weights::new(&case("mirror"));
    for (seed, battles) in (0..60).zip([1, 3, 20, 400].into_iter().cycle()) {
        let results = mirror.clone().battles(battles).play(&simulator().with_seed(seed)).unwrap();
        let verdict = results.verdict();
        assert!(!verdict.contains("one-sided") && !verdict.contains("no other"), "{verdict}");
    }
    assert_says(&mirror.battles(10_000).play(&simulator()).unwrap(), "about as much");
}

#[test]
fn an_only_power_is_said_to_be_compared_with_unarmed() {
    let design = fairfight::Design::parse(
        "attributes = { hp = 50 }
        rules = { health = 'hp', damage = 'd12' }
        powers = { staff = { damage = 'd4' }, bite = {}, nip = { damage = 1 } }
        heroes = { mage = { powers = ['staff'] }, rat = { hp = 30, powers = ['bite', 'nip'] } }
        teams = { a = ['mage'], b = ['rat'] }",
    )
    .unwrap();
    let results = Weights::new(&design).battles(2000).play(&simulator()).unwrap();
    let flags = [("mage", "staff"), ("mage", "hp"), ("rat", "nip")];
    let flags = flags.map(|(id, name)| price(&results, id, name).text("against_unarmed") == "true");
    assert_eq!(flags, [true, false, false]);
    assert_says(&results, "[rules]), so their worth is what they add to that: mage's staff.");
    assert_says(&results, "These do worse than that plain attack: mage's staff (-");
    assert_says(&results, "These hurt their owner: rat's nip (-");

    let alone = design.with_settings(["heroes.rat.powers=none", "heroes.rat.hp=20"]).unwrap();
    let results = Weights::new(&alone).battles(2000).play(&simulator()).unwrap();
    let report = results.draw(fairfight::ChartFormat::Svg).unwrap();
    let kit = &report.files.iter().find(|(name, _)| name == "kit.svg").unwrap().1;
    assert!(
        String::from_utf8_lossy(kit).contains("matters most is mage’s staff in place of unarmed")
    );
}

#[test]
fn one_kind_or_one_team_is_priced_alone_and_as_among_all() {
    let weights = Weights::new(&sudden_death(&["heroes.hare.equipment=cloak"])).battles(2000);
    let all = weights.play(&simulator()).unwrap();
    let powers = weights.clone().only("powers").team(Team::A).play(&simulator()).unwrap();
    assert_eq!(column(&powers, "weights", "name"), ["jab", "rest"]);
    assert_eq!(
        price(&powers, "hare", "rest").text("change"),
        price(&all, "hare", "rest").text("change")
    );
    let attributes = weights.clone().only("attributes").team(Team::B).play(&simulator()).unwrap();
    assert_eq!(column(&attributes, "weights", "id"), ["toad"; 4]);

    let refused = |weights: Weights, words| assert_refused(weights.play(&simulator()), words);
    refused(weights.clone().only("items").team(Team::B), "there are no items to try");
    refused(weights.clone().only("spells"), "must be attributes, powers or items");
    refused(weights.clone().only("powers").size(1), "tries no powers");
    refused(weights.clone().only("powers").all_items(true), "drop one of them");
    refused(weights.team(Team::A).size(1), "makes its own teams");
}
