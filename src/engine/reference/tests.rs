//! The rules, one by one, on scripted rolls.

use std::collections::VecDeque;

use super::*;
use crate::engine::dice::{InitiativeRoll, Moment};
use crate::model::samples::{assemble, hero};
use crate::model::*;

const HIT: i32 = 1;
const MISS: i32 = 100;
const AVERAGE: [i32; 4] = [50; 4];

/// To-hit rolls and power choices in the order that they are asked for. Unless `initiative` says
/// otherwise, everyone rolls 1 and ties go to the first listed.
#[derive(Default)]
struct Script {
    hits: VecDeque<i32>,
    powers: VecDeque<usize>,
    places: VecDeque<usize>,
    initiative: Vec<i32>,
}

impl Dice for Script {
    fn place(&mut self, _: usize, _: usize) -> usize {
        self.places.pop_front().unwrap()
    }
    fn begin_fight(&mut self, _: usize) {}

    fn begin_round(&mut self, _: u32) {}
    fn initiative(&mut self, member: usize, _: i32) -> InitiativeRoll {
        let roll = self.initiative.get(member).copied().unwrap_or(1);
        InitiativeRoll { roll, tie_break: 255 - member as u32 }
    }
    fn power(&mut self, _: usize, _: f64) -> f64 {
        self.powers.pop_front().unwrap() as f64
    }
    fn to_hit(&mut self, _: usize) -> i32 {
        self.hits.pop_front().unwrap()
    }
    fn to_hit_further(&mut self, attacker: usize, _: usize) -> i32 {
        self.to_hit(attacker)
    }
    fn words(&mut self, _: Moment, _: u32, _: u32) -> [u32; 2] {
        panic!("the built-in game rolls no dice of own rules")
    }
}

fn hits(rolls: &[i32]) -> Script {
    Script { hits: rolls.iter().copied().collect(), ..Script::default() }
}

#[derive(Default)]
struct Seen {
    actors: Vec<usize>,
    endurance: Vec<Vec<i32>>,
    fighters: Vec<Fighter>,
    outcome: Option<Outcome>,
}

impl Observer for Seen {
    fn see(&mut self, event: Event<'_>) {
        match event {
            Event::Chose(deed) => self.actors.push(deed.actor),
            Event::RoundEnded { fighters, .. } => {
                self.endurance.push(fighters.iter().map(|one| one.health()).collect());
                self.fighters = fighters.to_vec();
            }
            _ => {}
        }
    }
}

impl Seen {
    fn endurance_of(&self, member: usize) -> Vec<i32> {
        self.endurance.iter().map(|round| round[member]).collect()
    }
}

fn fight(rules: Rules, powers: &[Power], teams: [&[Super]; 2], rounds: i32, dice: Script) -> Seen {
    let rules = Rules { max_rounds: rounds, ..rules };
    let scenario = assemble(rules, powers.to_vec(), teams.map(<[_]>::to_vec));
    let mut seen = Seen::default();
    let listeners = Listeners::of(scenario.compiled());
    let mut battle = Battle::new(scenario.compiled(), &listeners, dice, &mut seen);
    battle.begin();
    let outcome = (0..rounds).find_map(|_| battle.play_round());
    let Script { hits, powers, places, .. } = battle.dice;
    assert_eq!(hits.len() + powers.len() + places.len(), 0, "rolls were left over");
    Seen { outcome, ..seen }
}

/// Power 0 of every test that has bystanders: a turn that does nothing.
fn idle() -> Power {
    Power { affects: Affects::Caster, ..Power::plain("idle") }
}

fn bystander(x: f32) -> Super {
    hero(AVERAGE, x, &[0])
}

fn changing(endurance: i32, duration: Duration, affects: Affects) -> Power {
    Power { effect: Effect([0, endurance, 0, 0]), duration, affects, ..Power::plain("change") }
}

fn harmless() -> Rules {
    Rules { damage_base: -9999, ..Rules::default() }
}

/// An average super uses `power` on an idle one at `x`.
fn against_bystander(rules: Rules, power: Power, x: f32, rounds: i32, rolls: &[i32]) -> Seen {
    fight(
        rules,
        &[idle(), power],
        [&[hero(AVERAGE, 0.0, &[1])], &[bystander(x)]],
        rounds,
        hits(rolls),
    )
}

#[test]
fn a_roll_hits_up_to_the_number_needed() {
    let seen = against_bystander(Rules::default(), Power::plain("punch"), 1.0, 2, &[51, 50]);
    assert_eq!(seen.endurance_of(1), [50, 47]);
    assert_eq!(seen.outcome, Some(Outcome { winner: None, rounds: 2, is_runaway: false }));
}

#[test]
fn order_is_by_speed_plus_roll_whatever_the_team() {
    let order = |initiative: [i32; 3]| {
        let dice = Script { initiative: initiative.to_vec(), ..Script::default() };
        let quick = hero([50, 50, 50, 55], 0.0, &[0]);
        fight(harmless(), &[idle()], [&[bystander(0.0), bystander(0.0)], &[quick]], 1, dice).actors
    };
    assert_eq!(order([5, 7, 1]), [1, 2, 0]);
    assert_eq!(order([7, 5, 1]), [0, 2, 1]);
}

#[test]
fn a_battle_ends_with_the_last_enemy_and_the_fallen_do_not_act() {
    let teams: [&[_]; 2] =
        [&[hero(AVERAGE, 0.0, &[]), hero(AVERAGE, 0.0, &[])], &[hero([9, 6, 50, 9], 1.0, &[])]];
    let seen = fight(Rules::default(), &[], teams, 5, hits(&[HIT]));
    assert_eq!(seen.outcome, Some(Outcome { winner: Some(Team::A), rounds: 1, is_runaway: false }));
    assert_eq!(seen.actors, [0]);
}

#[test]
fn a_super_moves_by_its_speed_and_attacks_only_on_arrival() {
    let place = |rules, x, rolls: &[i32]| {
        against_bystander(rules, Power::plain("punch"), x, 1, rolls).fighters[0].location.0[0]
    };
    let rules = Rules::default;
    assert_eq!(place(rules(), 1.005, &[MISS]), 0.0);
    assert!(place(rules(), 1.02, &[MISS]) > 0.019);
    assert!((place(rules(), 51.005, &[MISS]) - 50.0).abs() < 1e-4);
    assert!((place(rules(), 51.02, &[]) - 50.0).abs() < 1e-4);
    assert_eq!(place(Rules { movement: Movement::Unlimited, ..rules() }, 512.0, &[MISS]), 511.0);
}

#[test]
fn the_nearest_is_the_target_and_a_near_tie_goes_to_the_earlier_in_the_round() {
    let target = |second_x| {
        let arrow = Power { range: 99.0, ..Power::plain("arrow") };
        let dice = Script { initiative: vec![9, 1, 5], ..hits(&[MISS]) };
        let teams: [&[_]; 2] =
            [&[hero(AVERAGE, 0.0, &[1])], &[bystander(10.0), bystander(second_x)]];
        fight(harmless(), &[idle(), arrow], teams, 1, dice).fighters[0].targets.clone()
    };
    assert_eq!([target(-10.009), target(-10.011)], [[2], [1]]);
}

#[test]
fn an_area_attack_rolls_for_each_enemy_in_range_after_the_move() {
    let quake = Power { kind: PowerType::Multiple, range: 10.0, ..Power::plain("quake") };
    let enemies = [20.0, 20.005, 20.009, 20.02].map(bystander);
    let teams: [&[_]; 2] = [&[hero(AVERAGE, 0.0, &[1])], &enemies];
    let seen = fight(Rules::default(), &[idle(), quake], teams, 1, hits(&[HIT, MISS, HIT]));
    assert_eq!(seen.endurance[0], [50, 47, 50, 47, 50]);
}

#[test]
fn friendly_powers_need_no_roll_and_reach_the_caster_when_multiple_or_alone() {
    let boosted = |kind, allies: &[Super]| {
        let boost = Power { kind, range: 5.0, ..changing(5, Duration::Rounds(1), Affects::Allies) };
        let team = [&[hero(AVERAGE, 0.0, &[1])], allies].concat();
        fight(harmless(), &[idle(), boost], [&team, &[bystander(1.0)]], 1, hits(&[]))
            .endurance
            .concat()
    };
    let allies = [bystander(4.0), bystander(3.0), bystander(6.0)];
    assert_eq!(boosted(PowerType::Single, &allies), [50, 50, 55, 50, 50]);
    assert_eq!(boosted(PowerType::Multiple, &allies), [55, 55, 55, 50, 50]);
    assert_eq!(boosted(PowerType::Single, &[]), [55, 50]);
}

#[test]
fn timed_effects_add_up_or_restart_and_then_give_back() {
    let drained = |rounds, stacks| {
        let drain = Power { stacks, ..changing(-20, Duration::Rounds(rounds), Affects::Enemies) };
        against_bystander(harmless(), drain, 1.0, 4, &[HIT, HIT, MISS, MISS]).endurance_of(1)
    };
    assert_eq!(drained(0, true), [50, 50, 50, 50]);
    assert_eq!(drained(2, true), [30, 10, 30, 50]);
    assert_eq!(drained(2, false), [30, 30, 30, 50]);
}

#[test]
fn a_power_changed_for_one_member_still_does_not_stack_with_the_original() {
    let drain = |by| Power { stacks: false, ..changing(by, Duration::Rounds(1), Affects::Enemies) };
    let casters = [hero(AVERAGE, 0.0, &[1]), hero(AVERAGE, 0.0, &[2])];
    let powers = [idle(), drain(-20), drain(-5)];
    let seen =
        fight(harmless(), &powers, [&casters, &[bystander(1.0)]], 2, hits(&[HIT, HIT, MISS, MISS]));
    assert_eq!(seen.endurance_of(2), [30, 50]);
}

#[test]
fn a_drain_puts_a_super_down_only_if_lethal() {
    let end = |lethal_drain, by| {
        let drain = changing(by, Duration::Rounds(1), Affects::Enemies);
        let seen = against_bystander(Rules { lethal_drain, ..harmless() }, drain, 1.0, 1, &[HIT]);
        (seen.endurance[0][1], seen.outcome.unwrap().winner)
    };
    assert_eq!(
        [end(true, -49), end(true, -50), end(false, -99)],
        [(1, None), (0, Some(Team::A)), (1, None)]
    );
}

#[test]
fn permanent_effects_are_held_and_a_heal_stops_at_the_start() {
    let effect = Effect([-60, 2, 9999, 0]);
    let curse = Power { effect, ..changing(0, Duration::Permanent, Affects::Enemies) };
    let after = |rules| against_bystander(rules, curse.clone(), 1.0, 1, &[HIT]).fighters.remove(1);
    assert_eq!(after(Rules::default()).current, [0, 49, 9999, 50]);
    assert_eq!(after(harmless()).current, [0, 50, 9999, 50]);
}

#[test]
fn two_who_lose_their_last_boost_at_one_close_draw() {
    let powers = [changing(30, Duration::Rounds(1), Affects::Caster), Power::plain("punch")];
    let twin = [hero(AVERAGE, 0.0, &[0, 1])];
    let dice = Script { powers: [0, 0, 1, 1].into(), ..hits(&[HIT, HIT]) };
    let seen = fight(Rules { min_damage: 60, ..harmless() }, &powers, [&twin, &twin], 9, dice);
    assert_eq!(seen.endurance, [[80, 80], [0, 0]]);
    assert_eq!(seen.outcome, Some(Outcome { winner: None, rounds: 2, is_runaway: false }));
}

#[test]
fn a_shuffle_deals_a_teams_places_among_its_members() {
    let rules = Rules { formation: Formation::Shuffled, ..harmless() };
    let dice = Script { places: [0, 1].into(), ..Script::default() };
    let seen =
        fight(rules, &[idle()], [&[bystander(9.0)], &[1.0, 2.0, 3.0].map(bystander)], 1, dice);
    let places: Vec<_> = seen.fighters.iter().map(|one| one.location.0[0]).collect();
    assert_eq!(places, [9.0, 2.0, 3.0, 1.0]);
}
