//! Every engine against the scalar one.

mod eventful;
mod general;
mod kernel;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::built_in::plan::KernelPlan;
use super::dispatch::{GeneralBatch, on_level};
use super::{Engine, Means, Prepared, play};
use crate::engine::tally::{Bout, Detail, Tally};
use crate::formula::Formula;
use crate::model::own_samples::{random_eventful_scenario, random_formulas, random_own_scenario};
use crate::model::samples::{assemble, hero, random_scenario};
use crate::model::*;

const EVERYTHING: Detail = Detail { actions: true, records: true };

fn vector_engines() -> impl Iterator<Item = Engine> {
    [Engine::Portable, Engine::Avx2, Engine::Avx512]
        .into_iter()
        .filter(|engine| engine.is_available())
}

#[track_caller]
fn assert_engines_agree(
    scenario: &Scenario,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
) -> Tally {
    let on = |engine| {
        play(engine, scenario.compiled(), seed, battles.clone(), detail, &AtomicBool::new(false))
            .unwrap()
    };
    let (expected, _) = on(Engine::Scalar);
    for engine in vector_engines() {
        let (tally, used) = on(engine);
        assert_eq!(used, engine, "seed {seed} fell back");
        assert!(
            tally == expected,
            "{engine} differs on seed {seed}:\n{tally:?}\n{expected:?}\n{scenario:?}"
        );
    }
    expected
}

/// `FAIRFIGHT_SCENARIOS=100000` makes this a long search.
#[test]
fn engines_agree_on_random_scenarios() {
    let scenarios =
        std::env::var("FAIRFIGHT_SCENARIOS").map_or(900, |count| count.parse().unwrap());
    for seed in 0..scenarios {
        let first = [0, 17, (1 << 32) - 20, limits::BATTLES - 200][seed as usize % 4];
        let detail = Detail { actions: seed % 5 != 0, records: seed % 7 > 1 };
        assert_engines_agree(
            &random_scenario(seed, 12),
            seed,
            first..first + 1 + seed % 197,
            detail,
        );
    }
}

#[test]
fn engines_agree_on_random_own_rules() {
    let scenarios =
        std::env::var("FAIRFIGHT_SCENARIOS").map_or(300, |count| count.parse().unwrap());
    let mut decided = 0;
    for seed in 0..scenarios {
        let first = [0, 17, (1 << 32) - 20, limits::BATTLES - 2000][seed as usize % 4];
        let detail = Detail { actions: seed % 5 != 0, records: seed % 7 > 1 };
        let (most, battles) = match seed % 100 {
            1 => (128, 3),
            // More than there are lanes, so that each plays several in turn.
            place if place % 10 == 2 => (3, 1500),
            _ => (9, 1 + seed % 71),
        };
        let tally = assert_engines_agree(
            &random_own_scenario(seed, most),
            seed,
            first..first + battles,
            detail,
        );
        decided += u64::from(tally.outcomes().draws < battles);
    }
    assert!(decided * 3 > scenarios, "only {decided} scenarios had a winner");
}

#[test]
fn engines_agree_on_what_is_proved_to_be_a_stalemate() {
    for draw in [random_scenario, random_own_scenario] {
        let scenarios = (0..1500).map(|seed| (seed, draw(seed, 3)));
        let proved = Vec::from_iter(scenarios.filter(|(_, it)| it.compiled().is_stalemate()));
        let attacks =
            |scenario: &Scenario| scenario.compiled().rules().iter().any(|it| it.0.is_hostile());
        assert!(proved.iter().filter(|(_, scenario)| attacks(scenario)).count() > 10);
        for (seed, scenario) in proved {
            assert_engines_agree(&scenario, seed, 3..23, Detail { actions: false, records: true });
        }
    }
}

#[test]
fn engines_agree_on_own_formulas_in_the_kernel() {
    let scenarios =
        std::env::var("FAIRFIGHT_SCENARIOS").map_or(500, |count| count.parse().unwrap());
    let mut hooked = 0;
    for seed in 0..scenarios {
        let scenario = random_formulas(seed, 9);
        if KernelPlan::new(scenario.compiled(), true).is_some_and(|plan| plan.uses.hooks) {
            assert_engines_agree(&scenario, seed, 9..10 + seed % 150, EVERYTHING);
            hooked += 1;
        }
    }
    assert!(hooked * 5 > scenarios, "the kernel took only {hooked} scenarios");
}

#[test]
fn engines_agree_on_both_sides_of_what_fits_32_bits() {
    let chain = Vec::from_iter((0..150).map(|term| format!("d{}", term + 2))).join(" - ");
    let damages = [
        "(2097149 + d3) // (d5 - 3) % 97",
        "(2097150 + d3) // (d5 - 3) % 97",
        "(-2097150 - d3) % (d9 - 5) + 9",
        "(2147483644 + d3) % 89",
        "(2147483645 + d3) % 89",
        "abs(-2147483645 - d3) % 89",
        "(46338 + d3) * (46338 + d2) % 83",
        "min(d6 - 2147483650, d4) + 2147483650",
        "chance(100 / 3) ? d4 : chance(0) ? 99 : chance(100) ? 0 : 99",
        // It has more registers than a byte can name.
        &format!("abs({chain} + b.agility) % 50"),
    ];
    for (seed, damage) in (0..).zip(damages) {
        for is_hooked in [true, false] {
            let mut rules = Rules { max_rounds: 9, ..Rules::default() };
            rules.own.attacks.damage = Some(Formula::parse(damage).unwrap());
            rules.own.reroll_initiative = is_hooked;
            let team = vec![hero([50, 200, 50, 50], 0.0, &[]), hero([50, 200, 40, 60], 0.0, &[])];
            let scenario = assemble(rules, Vec::new(), [team.clone(), team]);
            assert_eq!(KernelPlan::new(scenario.compiled(), true).is_some(), is_hooked);
            let tally = assert_engines_agree(&scenario, seed, 0..40, EVERYTHING);
            assert!(tally.actions.unwrap().powers[0].damage.len() > 1, "{damage}");
        }
    }
}

#[test]
fn the_general_engine_plays_the_built_in_game_too() {
    for seed in 0..300 {
        let (scenario, stop) = (random_scenario(seed, 20), &AtomicBool::new(false));
        let (scenario, engine) = (scenario.compiled(), Engine::Auto.resolved());
        let means = Means { engine, seed, detail: EVERYTHING, stop };
        let bout = Bout { line_up: (0..scenario.seat_count()).collect(), battles: 5..40 };
        let batch =
            GeneralBatch { plan: &super::general::Plan::new(scenario), bouts: &[&bout], means };
        let (of_the_kernel, _) = Prepared::new(scenario).play(5..40, means).unwrap();
        assert!(on_level(engine, batch).unwrap() == [of_the_kernel], "seed {seed}");
    }
}

/// Each member of a scenario as a hero, in a battle in which it leads both teams.
fn heroes_of(scenario: &Scenario) -> Vec<Scenario> {
    let others = &scenario.supers()[scenario.members(Team::B)];
    let battle = |hero: &Super| {
        let teams = [vec![hero.clone()], [std::slice::from_ref(hero), others].concat()];
        assemble(scenario.rules().clone(), scenario.powers().to_vec(), teams)
    };
    scenario.supers().iter().map(battle).collect()
}

#[test]
fn engines_agree_on_the_line_ups_of_a_roster() {
    let (mut rng, stop) = (ChaCha8Rng::seed_from_u64(8), &AtomicBool::new(false));
    for seed in 0..60 {
        let draw =
            [random_scenario, random_own_scenario, random_eventful_scenario, random_formulas];
        let scenario = draw[seed as usize % 4](seed, 5);
        let (heroes, size) = (heroes_of(&scenario), rng.random_range(1..=4));
        let fixed = (seed % 5 == 0).then_some(Team::B);
        let roster = Compiled::of_roster(&heroes, size, fixed).unwrap();
        let bouts = Vec::from_iter((0..if seed % 24 == 1 { 150 } else { 9 }).map(|_| {
            let [a, b] = [(); 2]
                .map(|()| Vec::from_iter((0..size).map(|_| rng.random_range(0..heroes.len()))));
            let first = rng.random_range(0..1 << 60);
            let line_up = roster.line_up([Some(&a), fixed.is_none().then_some(&b)]);
            Bout { line_up, battles: first..first + rng.random_range(1..20) }
        }));
        let on = |engine| {
            let means = Means { engine, seed, detail: EVERYTHING, stop };
            let played = Prepared::new(&roster).play_bouts(&bouts, means).unwrap();
            assert!(played.iter().all(|&(_, used)| used == engine), "seed {seed} fell back");
            Vec::from_iter(played.into_iter().map(|(tally, _)| tally))
        };
        let expected = on(Engine::Scalar);
        vector_engines()
            .for_each(|engine| assert!(on(engine) == expected, "{engine}, seed {seed}"));
    }
}

#[test]
fn a_rosters_line_up_plays_as_the_same_battle_does_when_it_is_written_out() {
    let stop = &AtomicBool::new(false);
    for seed in 0..120 {
        let scenario = [random_scenario, random_own_scenario][seed as usize % 2](seed, 3);
        let (rules, supers, heroes) = (scenario.rules(), scenario.supers(), heroes_of(&scenario));
        let (roster, last) = (Compiled::of_roster(&heroes, 1, None).unwrap(), supers.len() - 1);
        let teams = [(Team::A, last), (Team::B, 0)].map(|(team, hero)| {
            vec![Super { location: rules.default_place(team, 0), ..supers[hero].clone() }]
        });
        let written = assemble(rules.clone(), scenario.powers().to_vec(), teams);
        let lined_up = roster.lined_up(&roster.line_up([Some(&[last]), Some(&[0])]));
        let [found, expected] = [&lined_up, written.compiled()]
            .map(|battle| play(Engine::Scalar, battle, seed, 0..10, EVERYTHING, stop));
        assert!(found == expected, "seed {seed}");
    }
}
