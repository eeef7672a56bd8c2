use std::collections::BTreeSet;

use fairfight::{Design, Tournament};

use super::known::*;

/// Can't move, and falls to any hit.
const PEASANT: &str = "heroes.peasant = { strength = 0, endurance = 1, agility = 0, speed = 0 }";

fn roster(more: &str) -> Tournament {
    Tournament::new(&Design::parse(&format!("{ROCK_PAPER_SCISSORS}{more}")).unwrap()).battles(100)
}

#[test]
fn rock_paper_scissors_is_one_cycle_of_equals() {
    let results = roster("").play(&simulator()).unwrap();
    assert_eq!(column(&results, "cycles", "entrant"), ["archer", "tank", "runner"]);
    assert_eq!(column(&results, "matchups", "score"), ["0", "1", "1", "0", "0", "1"]);
    for row in rows(&results, "ratings") {
        assert!(row.number("rating").abs() < 1e-9 && row.covers("rating", 0.0));
        assert!((row.number("nash_share") - 1.0 / 3.0).abs() < 1e-9);
    }
    assert_says(&results, "None of the 3 heroes is too strong or too weak");
    assert_says(&results, "archer beats tank, which beats runner, which beats archer.");
    assert_says(&results, "No pick is dominated.");
}

#[test]
fn one_who_never_wins_is_dominated_with_a_finite_rating() {
    let results = roster(PEASANT).play(&simulator()).unwrap();
    let peasant = find(&results, "ratings", &[("entrant", "peasant")]);
    assert_eq!([peasant.text("nash_share"), peasant.text("dominated_by")], ["0", "archer"]);
    let [low, high] = peasant.ends("rating");
    assert!(-2000.0 < low && low < peasant.number("rating") && high < 0.0);
    // Neither the tank nor the peasant can reach the other.
    assert_says(&results, "a stalemate whatever the score: peasant against tank.");
}

#[test]
fn two_heroes_are_rated_by_their_exact_odds() {
    let results =
        Tournament::new(&case("rounding-down")).battles(20_000).play(&simulator()).unwrap();
    let chance = expected("rounding-down", "win_rate_b");
    rows(&results, "matchups")[0].assert_near("score", chance, 0.004);
    let best = &rows(&results, "ratings")[0];
    best.assert_near("rating", 200.0 * (chance / (1.0 - chance)).log10(), 2.0);
    assert_eq!(best.text("nash_share"), "1");
    assert_says(&results, "There are no rock-paper-scissors cycles.");
}

#[test]
fn squads_all_play_up_to_the_limit_and_are_sampled_past_it() {
    let pairs = roster(PEASANT).size(2).battles(10);
    let results = pairs.play(&simulator()).unwrap();
    assert_eq!((rows(&results, "matchups").len(), results.warnings().len()), (6 * 5, 0));
    find(&results, "ratings", &[("entrant", "archer+tank")]);
    assert_eq!(column(&results, "heroes", "squads"), ["3"; 4]);
    assert_eq!(column(&results, "heroes", "hero")[3], "peasant");

    let one_short = roster(PEASANT).max_entrants(3).play(&simulator()).unwrap();
    assert_says(&one_short, "a sample of 3 of the 4 heroes");
    assert_says(&one_short, "leave 1 of the heroes unranked");

    let sampled = pairs.max_entrants(4).play(&simulator()).unwrap();
    assert_eq!(rows(&sampled, "ratings").len(), 4);
    assert_says(&sampled, "only 4 of the 6 possible picks play");
}

#[test]
fn a_slot_is_scored_for_its_own_team() {
    let third = "heroes.newt = { strength = 9, endurance = 9, agility = 80, speed = 30 }";
    let design = Design::parse(&format!("{SUDDEN_DEATH}{third}")).unwrap();
    let slot = Tournament::new(&design).slot("teams.b.toad");
    let results = slot.clone().battles(10).play(&simulator()).unwrap();
    assert_eq!(
        BTreeSet::from_iter(column(&results, "ratings", "entrant")),
        ["newt", "toad"].map(String::from).into()
    );
    assert_says(&results, "for appearing only in the fixed team: hare");
    let alone = slot.clone().except(["newt"]).battles(10).play(&simulator()).unwrap();
    assert!(alone.verdict().starts_with("In the place of"), "{}", alone.verdict());

    let results = slot.also(["hare"]).battles(10_000).play(&simulator()).unwrap();
    assert_eq!(column(&results, "ratings", "entrant"), ["hare", "newt", "toad"]);
    assert_eq!(column(&results, "ratings", "dominated_by"), ["", "hare", "hare"]);
    for (row, score) in
        rows(&results, "matchups").iter().zip([0.5, 1.0 - hare_wins(-10, 1.0), 1.0 / 3.0])
    {
        row.assert_near("score", score, 0.006);
        row.assert_near("change", score - 1.0 / 3.0, 0.006);
    }
    assert_says(&results, "In the place of teams.b.toad, hare does best for Team B");

    let pinned = design.with_settings(["teams.b.toad.speed=1"]).unwrap();
    let results =
        Tournament::new(&pinned).slot("teams.b.toad").battles(10).play(&simulator()).unwrap();
    assert_says(&results, "teams.b.toad overrides speed, for every hero");
}

#[test]
fn impossible_tournaments_are_refused() {
    let duel = || Tournament::new(&case("duel"));
    let frail = "heroes.ghost = { strength = 1, endurance = 0, agility = 1, speed = 1 }";
    for (tournament, words) in [
        (Tournament::new(&case("mirror")), "at least two heroes"),
        (roster("").size(3), "`size` must be from 1 to 2"),
        (roster("").size(0), "`size` must be from 1 to 2"),
        (roster("").max_entrants(1), "`max_entrants` must be from 2"),
        (roster("").slot("teams.a.tank"), "no teams"),
        (roster(frail), "no endurance"),
        (duel().slot("titan"), "the members are teams.a.titan and teams.b.vex"),
        (duel().slot("teams.a.titna"), "did you mean `titan`?"),
        (Tournament::new(&case("squad")).size(4).battles(1_000_000_000), "lower `battles`"),
    ] {
        assert_refused(tournament.play(&simulator()), words);
    }
}
