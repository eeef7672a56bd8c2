//! Every engine against the scalar one, and the kernel's own arithmetic against the plain kind.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fearless_simd::Simd;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::combat::EXACT_DIVIDENDS;
use super::constants::LaneRules;
use super::dispatch::{Vectorised, on_level};
use super::lanes::{Int, lanes};
use super::plan::Plan;
use super::{Engine, dice, play};
use crate::dice::layout;
use crate::model::samples::{assemble, hero, random_scenario};
use crate::model::*;
use crate::tally::{Detail, Tally};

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
        play(engine, scenario, seed, battles.clone(), detail, &AtomicBool::new(false)).unwrap()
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
            first..first + 1 + seed % 101,
            detail,
        );
    }
}

#[test]
fn engines_agree_on_large_teams() {
    let scenarios = (0..).map(|seed| (seed, random_scenario(seed, 128)));
    for (seed, scenario) in scenarios.filter(|(_, scenario)| scenario.supers().len() > 24).take(12)
    {
        assert_engines_agree(&scenario, u64::MAX - seed, 0..35, EVERYTHING);
    }
}

#[test]
fn engines_agree_when_long_battles_deal_more_than_32_bits() {
    let lasting = |endurance| Power {
        effect: Effect([0, endurance, 0, 0]),
        duration: Duration::Rounds(500),
        affects: Affects::Caster,
        ..Power::plain("swell")
    };
    let mend = Power { duration: Duration::Permanent, ..lasting(9999) };
    let giant = vec![hero([9999, 9999, 0, 9999], 0.0, &[0, 1, 1, 2, 3])];
    let rules =
        Rules { max_rounds: 9000, damage_divisor: 70_000, hit_base: 90, ..Rules::default() };
    let powers = vec![lasting(9999), mend, Power::plain("punch"), lasting(1)];
    let scenario = assemble(rules, powers.clone(), [giant.clone(), giant.clone()]);
    assert!(assert_engines_agree(&scenario, 1, 0..35, EVERYTHING).lengths.contains_key(&9000));

    let rules = Rules { damage_base: 9999, damage_offset: 9999, damage_divisor: 1, ..rules };
    let blast = Power { kind: PowerType::Multiple, ..Power::plain("blast") };
    let teams = [vec![hero([9999; 4], 0.0, &[0])], vec![hero([0, 1, 0, 0], 0.0, &[0]); 128]];
    let tally = assert_engines_agree(&assemble(rules, vec![blast], teams), 1, 0..3, EVERYTHING);
    assert_eq!(tally.records[0].damage, [128 * 599_860_008, 0]);
}

#[test]
fn engines_agree_when_a_small_hit_carries_a_large_heal() {
    let effect = Effect([0, 9999, 0, 0]);
    let mercy = Power { effect, duration: Duration::Permanent, ..Power::plain("mercy") };
    let team = vec![hero([5000, 9000, 0, 50], 0.0, &[0, 1, 1]); 16];
    let rules =
        Rules { damage_base: 4500, damage_divisor: 9000, max_rounds: 9, ..Rules::default() };
    let scenario = assemble(rules, vec![mercy, Power::plain("punch")], [team.clone(), team]);
    assert_engines_agree(&scenario, 1, 0..40, EVERYTHING);
}

#[test]
fn only_a_vast_ring_of_effects_falls_back_to_the_scalar_engine() {
    let engine_for = |kinds: usize| {
        let curse = |id| Power {
            effect: Effect([-1, 0, 0, 0]),
            duration: Duration::Rounds(500),
            ..Power::plain(&format!("curse-{id}"))
        };
        let team = vec![hero([999, 1, 0, 0], 0.0, &Vec::from_iter(0..kinds)); 128];
        let scenario =
            assemble(Rules::default(), (0..kinds).map(curse).collect(), [team.clone(), team]);
        play(Engine::Portable, &scenario, 0, 0..1, EVERYTHING, &AtomicBool::new(false)).unwrap().1
    };
    assert_eq!([engine_for(6), engine_for(30)], [Engine::Portable, Engine::Scalar]);
}

struct Arithmetic;

impl Vectorised for Arithmetic {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let zero = Int::splat(simd, 0);

        let (mut streams, mut numbers, mut block) =
            (dice::Streams::new(simd, u64::MAX - 5), zero, [zero; 16]);
        for lane in 0..lanes::<S>() {
            streams.set_battle(lane, rng.random());
            numbers.set(lane, rng.random_range(0..i32::MAX));
        }
        streams.fill(&mut block, &numbers);
        for lane in 0..lanes::<S>() {
            let mut reference = ChaCha8Rng::from_seed(layout::key(u64::MAX - 5));
            reference.set_stream(streams.battle(lane));
            reference.set_word_pos(16 * numbers.get(lane) as u128);
            assert_eq!(
                block.map(|word| word.get(lane) as u32),
                [(); 16].map(|()| reference.next_u32())
            );
        }

        let scenario = random_scenario(1, 1);
        let mut plan = Plan::new(&scenario).unwrap();
        for _ in 0..40_000 {
            // Both sides of a step, where an inexact method would show.
            let (sides, nudge) = (rng.random_range(1..=1000), rng.random_range(-1..=1));
            let word = ((rng.random_range(0..=sides as i64) << 32) / i64::from(sides)
                + i64::from(nudge)) as u32;
            let (roll, rest) = dice::split(Int::splat(simd, word as i32), sides);
            assert_eq!((roll.get(0) as u32, rest.get(0) as u32), layout::split(word, sides as u32));

            let divisor = (rng.random_range(1..=1_000_000) >> rng.random_range(0..20)).max(1);
            let near = rng.random_range(0..602_000_000) >> rng.random_range(0..12);
            let dividend = (near / divisor * divisor + nudge).max(0);
            plan.rules.damage_divisor = divisor;
            let (rules, halves) = (LaneRules::new(simd, &plan), Int::splat(simd, 2 * dividend + 1));
            let estimate = rules.estimate_quotient(halves);
            assert!(dividend > EXACT_DIVIDENDS || estimate.get(0) == dividend / divisor);
            assert_eq!(rules.correct_quotient(halves, estimate).get(0), dividend / divisor);
        }
    }
}

#[test]
fn lanes_roll_and_divide_exactly_as_the_scalar_engine_does() {
    vector_engines().for_each(|engine| on_level(engine, Arithmetic));
}
