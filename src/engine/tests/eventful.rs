//! Triggers, statuses, auras, summons and the orders of turns, on random scenarios.

use std::sync::atomic::AtomicBool;

use super::{EVERYTHING, assert_engines_agree};
use crate::engine::tally::{Detail, Tally};
use crate::engine::{Engine, play};
use crate::formula::Formula;
use crate::model::own_samples::{random_dungeon, random_eventful_scenario, random_own_scenario};
use crate::model::samples::{assemble, hero, random_scenario};
use crate::model::*;

fn played(scenario: &Scenario, engine: Engine, battles: u64, detail: Detail) -> Tally {
    play(engine, scenario.compiled(), 7, 0..battles, detail, &AtomicBool::new(false)).unwrap().0
}

fn teams_of(scenario: &Scenario) -> [Vec<Super>; 2] {
    Team::BOTH.map(|team| scenario.supers()[scenario.members(team)].to_vec())
}

/// `FAIRFIGHT_SCENARIOS=100000` makes this a long search.
#[test]
fn engines_agree_on_random_triggers_statuses_and_summons() {
    let scenarios =
        std::env::var("FAIRFIGHT_SCENARIOS").map_or(300, |count| count.parse().unwrap());
    let mut seen = [0; 5];
    for seed in 0..scenarios {
        let detail = Detail { actions: seed % 5 != 0, records: seed % 7 > 1 };
        let (most, battles) = match seed % 50 {
            1 => (18, 2),
            2 => (2, 300),
            _ => (5, 1 + seed % 23),
        };
        let scenario = random_eventful_scenario(seed, most);
        let tally = assert_engines_agree(&scenario, seed, seed..seed + battles, detail);
        let presence = || tally.actions.iter().flat_map(|actions| &actions.presence);
        let met = [
            tally.outcomes().draws < battles,
            tally.runaways != Default::default(),
            presence().any(|it| it.arrived > 0),
            presence().any(|it| it.lost > 0),
            presence().any(|it| it.statuses.iter().any(|[_, turns]| *turns > 0)),
        ];
        seen.iter_mut().zip(met).for_each(|(count, met)| *count += u64::from(met));
    }
    assert!(seen.iter().all(|count| count * 100 > scenarios), "too few of some kind: {seen:?}");
}

#[test]
fn engines_agree_at_the_edges_of_what_the_eventful_engine_folds_together() {
    let nested = |inner, _| format!("chance(a.endurance > 1 and {inner} ? 70 : 20)");
    // Working out each level twice would never end.
    let nested = format!("{} ? 9 : d4", (0..30).fold("chance(50)".into(), nested));
    let damages = [
        &nested,
        "floor(b.endurance * d6 * 99999999999999) % 7 + 3",
        "min(floor(b.endurance / d4), 12.5) * 2",
        "max(floor(-b.endurance / 7), -9) + 12",
        "b.endurance / (d3 - 2) / 9 + 5",
        "(d2 - 1) / (d2 - 1) + d9",
        "b.endurance != 0 and b.endurance != 40 and not (b.endurance <= 20.5) ? d12 : 3",
        "enemies * d3 + allies",
    ];
    let initiatives = ["d3 / 10 + d3 / 10", "1 - d3", "(d3 - 2) * 0", "268435455 + d3"];
    for (seed, (damage, initiative)) in (0..).zip(damages.iter().zip(initiatives.iter().cycle())) {
        let mut rules = Rules { max_rounds: 9, ..Rules::default() };
        rules.own.attacks.damage = Some(Formula::parse(damage).unwrap());
        rules.own.initiative = Some(Formula::parse(initiative).unwrap());
        rules.own.actions = Some(Formula::parse("a.slot").unwrap());
        let team = vec![hero([50, 60, 50, 50], 0.0, &[]), hero([50, 40, 40, 60], 0.0, &[])];
        let scenario = assemble(rules, Vec::new(), [team.clone(), team]);
        assert!(scenario.compiled().laws().is_eventful);
        let tally = assert_engines_agree(&scenario, seed, 0..60, EVERYTHING);
        assert!(tally.actions.unwrap().powers[0].damage.len() > 1, "{damage}");
    }
}

#[test]
fn a_new_key_that_changes_no_rule_changes_no_battle() {
    for seed in 0..300 {
        let plain = [random_scenario, random_own_scenario][seed as usize % 2](seed, 4);
        let mut rules =
            Rules { max_rounds: plain.rules().max_rounds.min(30), ..plain.rules().clone() };
        let plain = assemble(rules.clone(), plain.powers().to_vec(), teams_of(&plain));
        rules.own.cover = Some(Formula::parse("each.slot > 200").unwrap());
        let eventful = assemble(rules, plain.powers().to_vec(), teams_of(&plain));
        assert!(eventful.compiled().laws().is_eventful);
        let mut found = played(&eventful, Engine::Scalar, 10, EVERYTHING);
        found.actions.iter_mut().for_each(|actions| actions.presence.clear());
        assert!(found == played(&plain, Engine::Scalar, 10, EVERYTHING), "seed {seed}");
    }
}

#[test]
fn engines_agree_on_the_new_keys_that_make_nothing_eventful() {
    let mut won_on_time = 0;
    for seed in 0..120 {
        let plain = random_own_scenario(seed, 4);
        let (mut rules, mut powers) =
            (Rules { max_rounds: 4, ..plain.rules().clone() }, plain.powers().to_vec());
        rules.own.timeout = [Timeout::A, Timeout::B][seed as usize % 2];
        for (place, power) in powers.iter_mut().enumerate() {
            if power.affects == Affects::Enemies && power.own.overrides.damage.is_some() {
                power.own.as_attack = Some(place % 2 == 0);
            }
            power.own.priority =
                Some(Formula::parse(["0.5", "-0", "0", "0.25"][place % 4]).unwrap());
        }
        let scenario = assemble(rules, powers, teams_of(&plain));
        assert!(!scenario.compiled().laws().is_eventful, "seed {seed}");
        let tally = assert_engines_agree(&scenario, seed, 0..20, EVERYTHING);
        won_on_time += tally.lengths.get(&4).map_or(0, |by| by[seed as usize % 2].count);
    }
    assert!(won_on_time > 500, "{won_on_time}");
}

#[test]
fn a_mirror_favours_neither_team_under_any_order_or_deaths() {
    let mut decided = [[0; 4]; 4];
    for seed in (0..660).filter(|seed| seed % 3 != 0 && seed % 30 != 7) {
        let scenario = random_eventful_scenario(seed, 3);
        let (mut rules, [team, _]) = (scenario.rules().clone(), teams_of(&scenario));
        rules.own.timeout = Default::default();
        rules.own.styles[1] = rules.own.styles[0].clone();
        let teams = Team::BOTH.map(|side| {
            let placed = |(at, it): (usize, &Super)| Super {
                location: rules.default_place(side, at),
                ..it.clone()
            };
            team.iter().enumerate().map(placed).collect()
        });
        let (order, deaths) = (rules.own.order, rules.own.deaths);
        let (mirror, detail) =
            (assemble(rules, scenario.powers().to_vec(), teams), Detail::default());
        if played(&mirror, Engine::Auto, 8, detail).runaways != Default::default() {
            continue;
        }
        let outcomes = played(&mirror, Engine::Auto, 400, detail).outcomes();
        let (lead, wins) =
            (outcomes.wins.abs_diff(outcomes.losses), outcomes.wins + outcomes.losses);
        assert!(lead.pow(2) <= 20 * wins, "seed {seed}, {order:?}, {deaths:?}: {outcomes:?}");
        decided[order as usize][deaths as usize] += wins;
    }
    assert!(decided.as_flattened().iter().all(|&wins| wins > 100), "{decided:?}");
}

#[test]
fn engines_agree_on_random_dungeons() {
    let scenarios =
        std::env::var("FAIRFIGHT_SCENARIOS").map_or(200, |count| count.parse().unwrap());
    let mut seen = [0; 4];
    for seed in 0..scenarios {
        let (scenario, battles) = (random_dungeon(seed, 4), 1 + seed % 11);
        let tally = played(&scenario, Engine::Scalar, battles, EVERYTHING);
        assert!(tally == played(&scenario, Engine::Portable, battles, EVERYTHING), "seed {seed}");

        // Whoever wins a fight reaches the next, and the lengths add up.
        let mut going_on = battles;
        for fight in &tally.fights {
            assert_eq!(fight.reached(), going_on, "seed {seed}");
            going_on = fight.endings[0].count;
        }
        assert_eq!(going_on, tally.outcomes().wins, "seed {seed}");
        let rounds: u128 = tally.fights.iter().map(|fight| fight.rounds.values).sum();
        assert_eq!(rounds, tally.length_sums().0, "seed {seed}");

        let (later, party) = (&tally.fights[1..], scenario.members(Team::A).len() as u128);
        let met = [
            later.len() > 1 && going_on > 0,
            later.iter().any(|fight| fight.endings[1].count > 0),
            later.iter().any(|fight| fight.endings[2].count > 0),
            later.iter().any(|fight| fight.members.values < party * u128::from(fight.reached())),
        ];
        seen.iter_mut().zip(met).for_each(|(count, met)| *count += u64::from(met));
    }
    assert!(seen.iter().all(|count| count * 100 > scenarios), "too few of some kind: {seen:?}");
}

#[test]
fn a_dungeon_of_one_fight_plays_as_that_fight_does() {
    for seed in 0..100 {
        let plain = random_eventful_scenario(seed, 4);
        let mut rules = plain.rules().clone();
        rules.own.fights = vec![Fight { name: "only".into(), size: plain.members(Team::B).len() }];
        let dungeon = assemble(rules, plain.powers().to_vec(), teams_of(&plain));
        let [one, other] = [plain, dungeon].map(|it| played(&it, Engine::Scalar, 5, EVERYTHING));
        assert_eq!(one.records, other.records, "seed {seed}");
    }
}

#[test]
fn a_team_too_large_for_the_eventful_engine_is_left_to_the_reference() {
    let plain = random_scenario(3, 1);
    let mut rules = Rules { max_rounds: 3, ..plain.rules().clone() };
    rules.own.order = Order::Sides;
    let engines = [32, 33].map(|size| {
        let teams = teams_of(&plain).map(|team| vec![team[0].clone(); size]);
        let (scenario, stop) =
            (assemble(rules.clone(), plain.powers().to_vec(), teams), AtomicBool::new(false));
        let (tally, engine) =
            play(Engine::Portable, scenario.compiled(), 7, 0..2, EVERYTHING, &stop).unwrap();
        assert!(tally == played(&scenario, Engine::Scalar, 2, EVERYTHING));
        engine
    });
    assert_eq!(engines, [Engine::Portable, Engine::Scalar]);
}
