//! The kernel at the edges of what fits it, and its own arithmetic against the plain kind.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use fearless_simd::Simd;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{EVERYTHING, assert_engines_agree, vector_engines};
use crate::engine::built_in::constants::LaneRules;
use crate::engine::built_in::features::EXACT_DIVIDENDS;
use crate::engine::built_in::plan::KernelPlan;
use crate::engine::built_in::schedule;
use crate::engine::dice::layout;
use crate::engine::dispatch::{Vectorised, on_level};
use crate::engine::simd::lanes::{Int, Word, lanes};
use crate::engine::simd::streams;
use crate::engine::tally::Bout;
use crate::engine::{Engine, Means, Prepared};
use crate::formula::Formula;
use crate::model::samples::{assemble, hero, random_scenario};
use crate::model::*;

#[test]
fn losses_far_past_a_score_stay_in_the_kernel() {
    let timed = |name, effect, affects| Power {
        effect: Effect(effect),
        duration: Duration::Rounds(4),
        affects,
        range: 99.0,
        ..Power::plain(name)
    };
    let powers = vec![
        timed("freeze", [-9999, 0, -70, -9999], Affects::Enemies),
        timed("hasten", [30, 0, 4, 25], Affects::Allies),
        Power::plain("punch"),
    ];
    let team = vec![hero([60, 50, 40, 50], 0.0, &[0, 1, 1, 2, 2, 2]); 3];
    let scenario =
        assemble(Rules { damage_base: 200, ..Rules::default() }, powers, [team.clone(), team]);
    assert!(KernelPlan::new(scenario.compiled(), true).is_some());
    assert!(assert_engines_agree(&scenario, 1, 0..200, EVERYTHING).outcomes().draws < 100);
}

#[test]
fn gains_far_past_16_bits_stay_in_the_kernel() {
    let timed = |name, effect, affects, stacks| Power {
        effect: Effect(effect),
        duration: Duration::Rounds(9),
        kind: PowerType::Multiple,
        affects,
        stacks,
        range: 99.0,
        ..Power::plain(name)
    };
    // Gains and losses of about one size, so that a score often comes back between its limits.
    let powers = vec![
        timed("swell", [9999, 3, 9990, 9950], Affects::Allies, true),
        timed("wither", [-9970, 0, -9999, -9999], Affects::Enemies, true),
        timed("surge", [9000, 0, -9999, 30], Affects::Allies, false),
        Power {
            effect: Effect([7, 0, -3, 9999]),
            duration: Duration::Permanent,
            ..Power::plain("gift")
        },
    ];
    let rules = Rules { damage_divisor: 90_000, max_rounds: 60, ..Rules::default() };
    for size in [1, 2, 7] {
        let team = vec![hero([60, 150, 40, 50], 0.0, &[0, 1, 1, 2, 3]); size];
        let scenario = assemble(rules.clone(), powers.clone(), [team.clone(), team]);
        assert!(KernelPlan::new(scenario.compiled(), true).unwrap().uses.vast_scores);
        assert!(assert_engines_agree(&scenario, 1, 0..150, EVERYTHING).lengths.len() > 5);
    }
}

#[test]
fn bouts_that_differ_only_in_scores_play_as_they_do_alone() {
    let (mut rng, stop) = (ChaCha8Rng::seed_from_u64(5), &AtomicBool::new(false));
    let drain = Power {
        effect: Effect([-9, -4, 0, -70]),
        duration: Duration::Rounds(2),
        ..Power::plain("drain")
    };
    let rules = Rules { max_rounds: 50, ..Rules::default() };
    // The last two cannot hurt each other, and the one before needs other arithmetic.
    let scores =
        [[60, 50, 40, 50], [70, 40, 55, 45], [900, 90, 30, 400], [0, 999, 9, 9], [1, 998, 9, 9]];
    let heroes = Vec::from_iter(scores.iter().flat_map(|&scores| {
        [&[0][..], &[0, 1]].map(|own| {
            let powers = vec![Power::plain("punch"), drain.clone()];
            assemble(rules.clone(), powers, [(); 2].map(|()| vec![hero(scores, 0.0, own)]))
        })
    }));
    for size in [1, 3] {
        let roster = Compiled::of_roster(&heroes, size, None).unwrap();
        assert_eq!(HashSet::<_>::from_iter(schedule::kits(&roster)).len(), 2);
        let bouts = Vec::from_iter((0..200 / size).map(|_| {
            let team = |kit: usize| {
                Vec::from_iter((0..size).map(|_| rng.random_range(0..5_usize) * 2 + kit))
            };
            let [a, b] = [0, 1].map(team);
            let first = rng.random_range(0..1 << 60);
            let battles = first..first + rng.random_range(0..25);
            Bout { line_up: roster.line_up([Some(&a), Some(&b)]), battles }
        }));
        let on = |engine| {
            let means = Means { engine, seed: 2, detail: EVERYTHING, stop };
            let played = Prepared::new(&roster).play_bouts(&bouts, means).unwrap();
            Vec::from_iter(played.into_iter().map(|(tally, _)| tally))
        };
        let expected = on(Engine::Scalar);
        vector_engines().for_each(|engine| assert!(on(engine) == expected, "{engine}, {size}"));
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
    let scenario = assemble(rules.clone(), powers.clone(), [giant.clone(), giant.clone()]);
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
fn engines_agree_on_both_sides_of_what_fits_16_bits() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for seed in 0..7 * 4 * 3 * 20 {
        // Four gains that add up to `total`, and four losses.
        let totals = [10_000, 10_001, 19_998, 22_768, 22_769, 32_767, 32_769];
        let (total, attribute) = (totals[seed as usize % 7], seed as usize % 4);
        let parts = [0, 1, 2, 3].map(|earlier| (total - 9999 * earlier).clamp(0, 9999));
        let signs = [[1, -1], [1, 0], [0, -1]][seed as usize % 3];
        let timed = signs.into_iter().flat_map(|sign| parts.map(|part| sign * part)).enumerate();
        let mut powers = Vec::from_iter(timed.map(|(id, part)| Power {
            effect: Effect(std::array::from_fn(|i| if i == attribute { part } else { 0 })),
            duration: Duration::Rounds(rng.random_range(5..30)),
            affects: if part > 0 { Affects::Caster } else { Affects::Enemies },
            stacks: false,
            ..Power::plain(&format!("timed-{id}"))
        }));
        let effect = Effect([0, rng.random_range(-9999..=9999), 0, 0]);
        powers.push(Power { effect, duration: Duration::Permanent, ..Power::plain("lasting") });
        let rules = Rules {
            hit_base: [10, 9999][rng.random_range(0..2)],
            damage_base: 9999,
            damage_divisor: [1_000_000, 20_000, 1][rng.random_range(0..3)],
            lethal_drain: rng.random(),
            max_rounds: 40,
            ..Rules::default()
        };
        let scores = [(); 4].map(|()| [1, 9999, 9999][rng.random_range(0..3)]);
        let team = vec![hero(scores, 0.0, &Vec::from_iter(0..9)); rng.random_range(1..=2)];
        let scenario = assemble(rules, powers, [team.clone(), team]);
        let fits = total <= 10_000 || attribute != Attribute::Endurance as usize;
        assert!(!fits || KernelPlan::new(scenario.compiled(), true).is_some());
        assert_engines_agree(&scenario, seed, 0..20, EVERYTHING);
    }
}

#[test]
fn hooks_agree_on_sums_of_scores_and_on_dice_of_every_kind() {
    let damages = [
        "(32700 + a.strength) % 13",
        "(a.strength - 32800) % 13",
        "(a.strength - 32767) % 13",
        "(32767 - a.strength) % 13",
        "2d6kh1 + 3d4kl2 + dice(a.speed // 20, b.speed // 8)",
        "(3 * (a.speed - b.speed) - -b.agility * 2 + 500 * a.agility) % 13",
        "(a.strength * b.endurance - 700 * b.strength) % 13",
        "d4 + (chance(30) ? a.speed - b.speed : d6) + random(1, a.strength // 20)",
        "(b.speed - d8) * 0.25 + d4 + dice(2, 3)",
    ];
    let powers = vec![
        Power {
            effect: Effect([-4, 0, 3, -5]),
            duration: Duration::Rounds(2),
            ..Power::plain("sap")
        },
        Power {
            effect: Effect([6, 2, 0, 4]),
            affects: Affects::Caster,
            duration: Duration::Rounds(3),
            ..Power::plain("rage")
        },
    ];
    for (damage, size) in damages.into_iter().flat_map(|it| [(it, 1), (it, 3)]) {
        let formula = |text| Some(Formula::parse(text).unwrap());
        let mut rules = Rules::default();
        rules.own.initiative = formula("a.agility - a.endurance + d6");
        rules.own.attacks.damage = formula(damage);
        let teams = [60, 70].map(|strength| vec![hero([strength, 50, 60, 40], 0.0, &[0, 1]); size]);
        let scenario = assemble(rules, powers.clone(), teams);
        assert!(KernelPlan::new(scenario.compiled(), true).is_some(), "{damage}");
        assert_engines_agree(&scenario, 1, 0..100, EVERYTHING);
    }
}

#[test]
fn engines_agree_when_battles_move_through_every_tier() {
    let scenarios = (0..).map(|seed| (seed, random_scenario(seed, 9)));
    let is_long = |scenario: &Scenario| scenario.rules().max_rounds > 7;
    let wanted =
        scenarios.filter(|(_, scenario)| scenario.supers().len() > 11 && is_long(scenario));
    for (seed, scenario) in wanted.take(20) {
        assert_engines_agree(&scenario, seed, 0..500, EVERYTHING);
    }
}

#[test]
fn engines_agree_when_a_gift_reaches_more_allies_than_a_counter_can_hold() {
    let cheer = |id| Power {
        effect: Effect([1, 0, 0, 0]),
        kind: PowerType::Multiple,
        affects: Affects::Allies,
        stacks: false,
        duration: Duration::Rounds(0),
        ..Power::plain(&format!("cheer-{id}"))
    };
    let team = vec![hero([50; 4], 0.0, &Vec::from_iter(0..64)); 40];
    let rules = Rules { max_rounds: 2, ..Rules::default() };
    let scenario = assemble(rules, (0..64).map(cheer).collect(), [team.clone(), team]);
    assert!(KernelPlan::new(scenario.compiled(), true).unwrap().small_amounts < 39);
    assert_engines_agree(&scenario, 1, 0..3, EVERYTHING);
}

#[test]
fn engines_agree_when_the_tied_nearest_stand_on_both_sides_of_the_range() {
    let jab = Power { range: 10.0, ..Power::plain("jab") };
    let rules = Rules { max_rounds: 3, ..Rules::default() };
    for enemies in [2, 14, 30] {
        // With no speed, the attacker never reaches those who are just outside.
        let enemy = |place: usize| hero([0, 9999, 0, 0], [10.007, 10.013][place % 2], &[]);
        let teams = [vec![hero([50, 9999, 50, 0], 0.0, &[0])], (0..enemies).map(enemy).collect()];
        let scenario = assemble(rules.clone(), vec![jab.clone()], teams);
        let tally = assert_engines_agree(&scenario, 1, 0..100, EVERYTHING);
        let uses = tally.actions.unwrap().powers[0].uses;
        assert!((100..200).contains(&uses), "{uses} of 300 turns");
    }
}

#[test]
fn engines_agree_when_an_area_reaches_only_the_last_of_the_largest_team() {
    let blast = Power { kind: PowerType::Multiple, range: 5.0, ..Power::plain("blast") };
    let mut crowd = vec![hero([0, 9999, 0, 0], 100.0, &[]); limits::TEAM_SIZE];
    (crowd[0].location.0[0], crowd[limits::TEAM_SIZE - 1].location.0[0]) = (1.0, 2.0);
    let rules = Rules { max_rounds: 1, ..Rules::default() };
    let scenario = assemble(rules, vec![blast], [vec![hero([50; 4], 0.0, &[0])], crowd]);
    let tally = assert_engines_agree(&scenario, 1, 0..40, EVERYTHING);
    assert_eq!(tally.actions.unwrap().powers[0].attempts, 2 * 40);
}

#[test]
fn engines_agree_with_the_most_powers_and_someone_unarmed() {
    let shot = |id| Power { range: 99.0, ..Power::plain(&format!("shot-{id}")) };
    let ids = Vec::from_iter(0..limits::POWERS_A_BATTLE);
    let armed = ids.chunks(limits::POWERS_A_SUPER).map(|own| hero([50; 4], 0.0, own)).collect();
    let powers = ids.iter().map(shot).collect();
    let scenario = assemble(Rules::default(), powers, [armed, vec![hero([60; 4], 90.0, &[]); 4]]);
    assert_eq!(scenario.powers().len(), limits::POWERS_A_BATTLE + 1);
    assert_engines_agree(&scenario, 1, 0..40, EVERYTHING);
}

#[test]
fn a_timer_longer_than_a_word_is_left_to_the_general_engine() {
    let plan_exists = |versions: usize| {
        let curse = |version| Power {
            effect: Effect([-1 - version as i32, 0, 0, 0]),
            duration: Duration::Rounds(500),
            stacks: false,
            ..Power::plain("curse")
        };
        let team = Vec::from_iter((0..versions).map(|version| hero([99; 4], 0.0, &[version])));
        let rules = Rules { movement: Movement::Unlimited, ..Rules::default() };
        let scenario = assemble(rules, (0..versions).map(curse).collect(), [team.clone(), team]);
        assert_engines_agree(&scenario, 1, 0..2, EVERYTHING);
        KernelPlan::new(scenario.compiled(), true).is_some()
    };
    assert_eq!([64, 65].map(plan_exists), [true, false]);
}

#[test]
fn a_vast_ring_of_effects_is_left_to_the_general_engine() {
    let plan_exists = |kinds: usize| {
        let curse = |id| Power {
            effect: Effect([0, -1, 0, 0]),
            duration: Duration::Rounds(500),
            ..Power::plain(&format!("curse-{id}"))
        };
        let team = vec![hero([999, 1, 0, 0], 0.0, &Vec::from_iter(0..kinds)); 128];
        let scenario =
            assemble(Rules::default(), (0..kinds).map(curse).collect(), [team.clone(), team]);
        KernelPlan::new(scenario.compiled(), true).is_some()
    };
    assert_eq!([3, 30].map(plan_exists), [true, false]);
}

struct Arithmetic;

impl Vectorised for Arithmetic {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let zero = Word::splat(simd, 0);

        let (mut streams, mut numbers, mut block) =
            (streams::Streams::new(simd, u64::MAX - 5), zero, [zero; 16]);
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

        let scenario =
            assemble(Rules::default(), Vec::new(), [(); 2].map(|()| vec![hero([50; 4], 0.0, &[])]));
        let mut plan = KernelPlan::new(scenario.compiled(), true).unwrap();
        for _ in 0..40_000 {
            // Both sides of a step, where an inexact method would show.
            let (sides, nudge) = (rng.random_range(1..=1000), rng.random_range(-1..=1));
            let word = ((rng.random_range(0..=sides as i64) << 32) / i64::from(sides)
                + i64::from(nudge)) as u32;
            let luck = streams::Luck::new(Word::splat(simd, word as i32));
            let (roll, rest) = luck.split(Int::splat(simd, sides as i16));
            let rest = Word::from_halves(rest.low, rest.high);
            assert_eq!((roll.get(0) as u32, rest.get(0) as u32), layout::split(word, sides as u32));

            let divisor = (rng.random_range(1..=1_000_000) >> rng.random_range(0..20)).max(1);
            let near = rng.random_range(0..602_000_000) >> rng.random_range(0..12);
            let dividend = (near / divisor * divisor + nudge).max(0);
            plan.scenario.settings.damage_divisor = divisor;
            let (rules, dividends) = (LaneRules::new(simd, &plan), Word::splat(simd, dividend));
            let estimate = rules.estimate_quotient(dividends);
            assert!(dividend > EXACT_DIVIDENDS || estimate.get(0) == dividend / divisor);
            assert_eq!(rules.correct_quotient(dividends, estimate).get(0), dividend / divisor);
        }
    }
}

#[test]
fn lanes_roll_and_divide_exactly_as_the_scalar_engine_does() {
    vector_engines().for_each(|engine| on_level(engine, Arithmetic));
}
