//! Every engine against the scalar one, and the kernel's own arithmetic against the plain kind.

mod eventful;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fearless_simd::Simd;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::built_in::constants::LaneRules;
use super::built_in::features::EXACT_DIVIDENDS;
use super::built_in::plan::KernelPlan;
use super::dispatch::{GeneralBatch, Vectorised, on_level};
use super::simd::lanes::{Int, Word, lanes};
use super::simd::streams;
use super::{Engine, Means, Prepared, general, play};
use crate::engine::dice::layout;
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
        let batch = GeneralBatch { plan: &general::Plan::new(scenario), bouts: &[&bout], means };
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
        assert!(total > 10_000 || KernelPlan::new(scenario.compiled(), true).is_some());
        assert_engines_agree(&scenario, seed, 0..20, EVERYTHING);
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
