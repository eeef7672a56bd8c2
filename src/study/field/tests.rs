use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::batch::Simulator;
use crate::stats::Outcomes;
use crate::stats::{Estimate, Joint};

fn field(heroes: usize, entry: &Entry, seed: u64) -> Field {
    let names = (0..heroes).map(|hero| format!("h{hero:05}")).collect();
    let against = entry.against.as_ref().map(|_| Team::B);
    // A hero's strength is its place in the list.
    let legal = entry.filter.as_ref().map(|formula| {
        let values = Vec::from_iter((0..heroes).map(|hero| vec![hero as f64; 4]));
        let formula = crate::value::formulas::parse(formula).unwrap();
        let rule =
            SquadRule::new(&crate::model::Game::built_in(), &formula, entry.size.unwrap(), values);
        Legal::find(&rule.unwrap(), Field::room(heroes, entry, against)[0], seed).unwrap()
    });
    Field::of(names, legal, entry, against, seed)
}

fn sized(size: usize) -> Entry {
    Entry { size: Some(size), ..Entry::default() }
}

fn budgeted(entry: Entry) -> Entry {
    Entry { filter: Some("abs(sum(allies, each.strength) - 14) <= 4".into()), ..entry }
}

/// A made-up game, in which later heroes are stronger by `slope`, and the first two help each other.
fn chance(field: &Field, matchup: &Matchup, slope: f64) -> f64 {
    let strength = |entrant: usize| {
        let squad = &field.squads[entrant];
        let middle = (field.heroes.len() - 1) as f64 / 2.0;
        let own: f64 = squad.iter().map(|&hero| hero as f64 / middle - 1.0).sum();
        slope * (own + f64::from(squad.starts_with(&[0, 1])))
    };
    1.0 / (1.0 + (matchup.opponent.map_or(0.0, strength) - strength(matchup.entrant)).exp())
}

fn with_wins(field: &Field, battles: u64, wins: impl FnMut(&Matchup) -> u64) -> Played {
    let outcome = |wins| Totals {
        outcomes: Outcomes { losses: battles - wins, draws: 0, wins },
        ..Totals::default()
    };
    Vec::from_iter(field.matchups.iter().map(wins).map(outcome)).into()
}

fn exactly(field: &Field, slope: f64) -> Played {
    with_wins(field, 1 << 40, |matchup| (chance(field, matchup, slope) * 2_f64.powi(40)) as u64)
}

/// The shares of hero scores and of synergies whose intervals hold the truth.
fn coverage(heroes: usize, entry: &Entry, battles: u64, slope: f64) -> [f64; 2] {
    let whole = field(
        heroes,
        &Entry { max_entrants: None, max_matchups: Some(1 << 20), ..entry.clone() },
        0,
    );
    let truth = exactly(&whole, slope);
    let (scores, pairs) = (whole.scores(&truth), whole.synergies(&whole.entrant_scores(&truth)));
    let mut held = [Vec::new(), Vec::new()];
    for seed in 0..200 {
        let (field, mut rng) = (field(heroes, entry, seed), ChaCha8Rng::seed_from_u64(seed));
        let played = with_wins(&field, battles, |matchup| {
            let chance = chance(&field, matchup, slope);
            (0..battles).filter(|_| rng.random_bool(chance)).count() as u64
        });
        let holds = |(found, truth): (&Estimate, &Estimate)| found.interval().contains(truth.value);
        held[0].extend(field.scores(&played).iter().zip(&scores).map(holds));
        for found in field.synergies(&field.entrant_scores(&played)).iter().step_by(5) {
            let truth = pairs.iter().find(|pair| pair.heroes == found.heroes).unwrap();
            held[1].push(holds((&found.excess, &truth.excess)));
        }
    }
    held.map(|held| held.iter().filter(|&&held| held).count() as f64 / held.len() as f64)
}

#[test]
fn intervals_cover_in_full_fields_and_in_samples() {
    let matchups = |size, most| Entry { max_matchups: Some(most), ..sized(size) };
    let squads = |most| Entry { max_entrants: Some(most), ..sized(3) };
    let against = |entry| Entry { against: Some("teams.b".into()), ..entry };
    let mut strays = Vec::new();
    for (heroes, entry, battles) in [
        (12, sized(1), 100),
        (7, sized(3), 8),
        (5, sized(2), 100),
        (60, matchups(1, 900), 4),
        (10, matchups(3, 600), 8),
        (12, squads(40), 8),
        (18, matchups(3, 800), 4),
        (9, against(sized(3)), 40),
        (12, against(squads(60)), 40),
        (11, budgeted(matchups(3, 800)), 4),
        (11, budgeted(against(squads(60))), 40),
    ] {
        for slope in [0.0, 1.5] {
            let [scores, pairs] = coverage(heroes, &entry, battles, slope);
            let most = if field(heroes, &entry, 0).is_sampled() { 0.985 } else { 0.97 };
            if !(0.93..=most).contains(&scores) || pairs < 0.93 {
                strays.push(format!("{scores} {pairs} at {slope} in {entry:?}"));
            }
        }
    }
    assert!(strays.is_empty(), "{strays:#?}");
}

#[test]
fn heroes_that_only_add_up_have_no_synergy() {
    let field = field(9, &sized(3), 0);
    let synergies = |bonus: f64| {
        let score = |squad: &Vec<usize>| Estimate {
            value: squad.iter().map(|&hero| (hero * hero) as f64 / 300.0).sum::<f64>()
                + bonus * f64::from(squad.contains(&2) && squad.contains(&5)),
            ..Estimate::default()
        };
        field.synergies(&Vec::from_iter(field.squads.iter().map(score)))
    };
    assert_eq!(synergies(0.0).len(), 36);
    assert!(synergies(0.0).iter().all(|pair| pair.excess.value.abs() < 1e-12 && pair.squads == 7));
    let found = Vec::from_iter(synergies(0.1).into_iter().filter(|pair| pair.excess.value > 0.02));
    assert!(found.len() == 1 && found[0].heroes == [2, 5], "{found:?}");
}

#[test]
fn a_budget_makes_no_synergy_of_its_own() {
    let field = field(11, &budgeted(sized(3)), 0);
    let score = |squad: &Vec<usize>| Estimate {
        value: squad.iter().map(|&hero| (hero * hero) as f64 / 300.0).sum(),
        ..Estimate::default()
    };
    let found = field.synergies(&Vec::from_iter(field.squads.iter().map(score)));
    assert!(found.len() > 40 && found.iter().all(|it| it.excess.value.abs() < 1e-6), "{found:?}");
}

#[test]
fn the_usual_effort_fits_the_field() {
    for (heroes, size, entrants, matchups, battles) in [
        (12, 1, 12, 66, 100_000),
        (6, 2, 15, 105, 100_000),
        (12, 3, 220, 24_090, 32),
        (1000, 1, 1000, 499_500, 39),
        (10_000, 1, 10_000, 750_000, 16),
        (30, 3, 4060, 81_200, 16),
    ] {
        let field = field(heroes, &sized(size), 0);
        let found = (field.squads.len(), field.matchups.len(), field.usual_battles());
        assert_eq!((field.heroes.len(), found), (heroes, (entrants, matchups, battles)));
    }
    let more = Entry { max_entrants: Some(20_000), ..sized(4) };
    assert_eq!(field(30, &more, 0).squads.len(), 20_000);
    assert_eq!(field(10_000, &sized(128), 0).heroes.len(), 10_000);
}

fn roster() -> Design {
    let hero = |(name, agility)| {
        format!("{name} = {{ strength = 99, endurance = 20, agility = {agility}, speed = 50 }}\n")
    };
    let heroes = [("ash", 50), ("birch", 50), ("cedar", 50), ("elm", 60), ("fir", 45)].map(hero);
    let rules = "rules.max_rounds = 4\nteams = { a = ['ash'], b = ['elm', 'fir'] }";
    Design::parse(&format!("{rules}\n[heroes]\n{}", heroes.concat())).unwrap()
}

#[test]
fn a_matchup_keeps_its_own_luck_whoever_else_enters_and_however_it_is_split() {
    let (design, simulator) = (roster(), Simulator::new());
    let all = Field::new(&design, &sized(1), 0).unwrap();
    let outcomes = all.play(&design, 0..9000, &simulator).unwrap().totals;
    assert_ne!(outcomes[0], outcomes[1], "ash meets two equals");

    let rest = Field::new(&design, &Entry { except: vec!["ash".into()], ..sized(1) }, 0).unwrap();
    let [early, late] = [0..5000, 5000..9000].map(|part| rest.play(&design, part, &simulator));
    let parts = early.unwrap().totals.into_iter().zip(late.unwrap().totals);
    assert_eq!(Vec::from_iter(parts.map(|(early, late)| early + late)), outcomes[4..]);
    assert!(all.scores(&outcomes.into())[3].interval().low > 0.55, "elm wins from either side");
}

#[test]
fn a_replay_plays_only_what_changed_and_pairs_it() {
    for against in [None, Some("teams.b".to_owned())] {
        let (design, simulator) = (roster(), Simulator::new());
        let field = Field::new(&design, &Entry { against, ..sized(2) }, 0).unwrap();
        let edited = design.with_settings(["heroes.birch.agility=53"]).unwrap();
        let old = field.play_paired(&design, 10..310, &simulator).unwrap();
        let before = simulator.played();
        let new = field.replay(&old, &edited, &simulator).unwrap();
        let with_birch = if field.against.is_some() { 2 } else { 45 - 15 };
        assert_eq!(simulator.played() - before, with_birch * 300);
        assert_eq!(new.totals, field.play(&edited, 10..310, &simulator).unwrap().totals);

        let joint: Joint = old.joint(&new, 0).unwrap();
        assert_eq!(joint.old(), old.totals[0].outcomes);
        assert_eq!(joint.changed(), new.totals[0].outcomes);
        let [before, after] = [&old, &new].map(|played| field.scores(played)[1]);
        let change = field.changes(&old, &new)[1];
        assert!((change.value - (after.value - before.value)).abs() < 1e-12);
        assert!(change.interval().low > 0.0 && change.luck < before.luck / 2.0, "{change:?}");
        assert_eq!(field.changes(&old, &old)[1].interval().margin(), 0.0);
    }
}

#[test]
fn overall_means_are_those_of_all_battles() {
    let (design, simulator) = (roster(), Simulator::new());
    let entry = Entry { against: Some("teams.a".into()), ..sized(2) };
    let field = Field::new(&design, &entry, 0).unwrap();
    let played = field.play(&design, 0..500, &simulator).unwrap();
    let total = played.totals.iter().fold(Totals::default(), |sum, &one| sum + one);
    let overall = field.overall(&played);
    assert!((overall.draw_rate.value - total.outcomes.draw_rate()).abs() < 1e-12);
    assert!((overall.mean_rounds.value - total.rounds as f64 / 3000.0).abs() < 1e-12);
    assert!(overall.score.interval().low > 0.7, "two beat one: {overall:?}");
}
