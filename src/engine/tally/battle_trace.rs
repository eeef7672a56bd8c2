//! How single battles go, from the scalar engine's events.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use crate::engine::board::Listeners;
use crate::engine::dice::SeededDice;
use crate::engine::reference::{Battle, Event, Fighter, Observer};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, mean_interval, spread};

/// A team is far behind once its share of health is lower than the other's by one in this many.
const FAR_BEHIND: u128 = 4;

/// One battle.
#[derive(Clone, Debug, Default)]
pub struct BattleTrace {
    /// A dungeon's figures are those of the parties that got through, so it has none but team a.
    pub winner: Option<Team>,
    pub rounds: u32,
    pub(super) first_mover: Option<Team>,
    pub(super) first_to_lose_someone: Option<Team>,
    /// Of the cast. In a dungeon, the first of team a.
    pub(super) first_down: Option<usize>,
    /// Whether each team had anyone fall, even to rise again.
    pub(super) lost_someone: [bool; 2],
    /// Whether each team was far behind at the close of some round, and of the latest.
    pub(super) trailed: [bool; 2],
    pub(super) trails: [bool; 2],
    pub(super) at_start: [Strength; 2],
    pub(super) at_end: [Strength; 2],
    /// Each team's health in thousandths, at the close of each [`is_charted`] round and of the last.
    pub(super) health: Vec<[u16; 2]>,
}

/// What a team has standing, summons included. In a dungeon, so are the monsters still to come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strength {
    pub members: u64,
    /// Nobody counts for more than it started with, and nor does a team.
    pub health: u64,
}

/// The start, the first 64 rounds, and 32 in each doubling after that.
pub(super) fn is_charted(round: u32) -> bool {
    round.is_multiple_of((round.next_power_of_two() / 64).max(1))
}

/// Of a whole number over battles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Sums {
    pub values: u128,
    pub squares: u128,
}

impl Sums {
    pub(super) fn add(&mut self, value: u64) {
        self.merge(Self { values: value.into(), squares: u128::from(value).pow(2) });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.values += other.values;
        self.squares += other.squares;
    }

    /// The variance, times the square of the battles.
    pub fn spread(self, battles: u64) -> f64 {
        spread(battles, self.values, self.squares)
    }

    pub fn mean(self, battles: u64, most: f64) -> Interval {
        let mean = mean_interval(battles, self.values, self.squares);
        mean.within(0.0, most.max(mean.estimate))
    }
}

/// A run of battles.
#[derive(Clone, Debug, Default)]
pub struct Traces {
    pub battles: Vec<BattleTrace>,
    /// As in [`Story::members`](super::Story::members).
    pub(super) members: Vec<[Sums; 5]>,
    /// The turns that were taken, each weighed by how many supers there were to look at.
    pub work: u64,
}

impl Traces {
    /// `None` if `stop` was raised.
    pub fn of(
        scenario: &Scenario,
        seed: u64,
        battles: Range<u64>,
        stop: &AtomicBool,
    ) -> Option<Self> {
        let (supers, cast) = (scenario.compiled().seat_count(), scenario.compiled().cast().len());
        let mut traces = Self { members: vec![Default::default(); cast], ..Self::default() };
        let (trace, has_begun_to_act, work, fight, earlier_rounds) = Default::default();
        let seats = Vec::from_iter((0..scenario.compiled().seats().count()).map(|it| (it, 0)));
        let done = vec![[0; 5]; cast];
        let mut tracer =
            Tracer { scenario, trace, seats, has_begun_to_act, done, work, fight, earlier_rounds };
        let listeners = Listeners::of(scenario.compiled());
        let mut field = Battle::new(
            scenario.compiled(),
            &listeners,
            SeededDice::new(seed, supers),
            &mut tracer,
        );
        for battle in battles {
            let outcome = field.play(battle, stop)?;
            let mut trace = std::mem::take(&mut field.observer.trace);
            // The monsters of earlier fights count as lost health, so most defeats at a late fight
            // would pass for close finishes.
            trace.winner = outcome.winner.filter(|&it| it == Team::A || !scenario.is_dungeon());
            trace.rounds = outcome.rounds;
            if !is_charted(trace.rounds) {
                trace.chart_health();
            }
            traces.battles.push(trace);
            for (sums, done) in traces.members.iter_mut().zip(&mut field.observer.done) {
                sums.iter_mut().zip(std::mem::take(done)).for_each(|(sums, value)| sums.add(value));
            }
        }
        Some(Self { work: tracer.work, ..traces })
    }

    /// Adds the next battles.
    pub fn merge(&mut self, later: Self) {
        self.battles.extend(later.battles);
        let more = later.members.into_iter().flatten();
        self.members.iter_mut().flatten().zip(more).for_each(|(sums, more)| sums.merge(more));
        self.work += later.work;
    }
}

impl BattleTrace {
    fn chart_health(&mut self) {
        self.health.push([0, 1].map(|team| {
            let (left, full) = (self.at_end[team].health, self.at_start[team].health);
            ((1000 * left + full / 2) / full) as u16
        }));
    }
}

struct Tracer<'a> {
    scenario: &'a Scenario,
    trace: BattleTrace,
    /// Who of the cast is in each, and the health that it started with.
    seats: Vec<(usize, u64)>,
    /// In this turn. It is idle only if its first action is.
    has_begun_to_act: bool,
    /// In this battle, as in [`Traces::members`].
    done: Vec<[u64; 5]>,
    work: u64,
    /// Of a dungeon: the fight at hand, and the rounds of those before it.
    fight: usize,
    earlier_rounds: u32,
}

fn health_of(fighter: &Fighter) -> u64 {
    if fighter.is_standing() { fighter.health() as u64 } else { 0 }
}

impl Tracer<'_> {
    fn strengths(&self, fighters: &[Fighter]) -> [Strength; 2] {
        Team::BOTH.map(|team| {
            let (compiled, seats) = (self.scenario.compiled(), self.scenario.compiled().seats());
            let full = |member: usize| compiled.cast()[member].start[compiled.laws().health] as u64;
            let (all, now) = (compiled.members_of(team), seats.members(team, self.fight));
            let whole = all.clone().map(full).sum();
            let healths = (seats.listed(team).chain(seats.spare(team)))
                .filter_map(|seat| Some(health_of(fighters.get(seat)?).min(self.seats[seat].1)))
                .chain((now.end..all.end).map(full));
            healths.fold(Strength::default(), |sum, health| Strength {
                members: sum.members + u64::from(health > 0),
                health: (sum.health + health).min(whole),
            })
        })
    }

    fn close_round(&mut self, round: u32, fighters: &[Fighter]) {
        self.trace.at_end = self.strengths(fighters);
        let [left, full] = [self.trace.at_end, self.trace.at_start]
            .map(|teams| teams.map(|team| u128::from(team.health)));
        for [own, other] in [[0, 1], [1, 0]] {
            let gap = (left[other] * full[own]).saturating_sub(left[own] * full[other]);
            self.trace.trails[own] = FAR_BEHIND * gap >= full[own] * full[other];
            self.trace.trailed[own] |= self.trace.trails[own];
        }
        if is_charted(round) {
            self.trace.chart_health();
        }
    }
}

impl Observer for Tracer<'_> {
    #[inline(always)]
    fn see(&mut self, event: Event<'_>) {
        let team_of = |seat| self.scenario.compiled().team_of(seat);
        let is_eventful = self.scenario.compiled().laws().is_eventful;
        match event {
            Event::Began { fighters } => {
                (self.fight, self.earlier_rounds) = (0, 0);
                self.seats.iter_mut().zip(fighters).for_each(|(seat, it)| seat.1 = health_of(it));
                self.trace.at_start = self.strengths(fighters);
                self.close_round(0, fighters);
            }
            Event::FightBegan { fight, fighters } => {
                self.fight = fight;
                let party = self.scenario.compiled().seats().size_of_a;
                for (seat, monster) in self.seats.iter_mut().zip(fighters).skip(party) {
                    *seat = (monster.member, health_of(monster));
                }
            }
            Event::FightEnded { outcome, .. } => self.earlier_rounds += outcome.rounds,
            Event::TurnBegan { actor, .. } => {
                self.trace.first_mover.get_or_insert(team_of(actor));
                self.has_begun_to_act = false;
                self.work += 2 + self.done.len() as u64 / 8;
            }
            Event::Chose(_) => self.has_begun_to_act = is_eventful,
            Event::Summoned { deed, member, fighter: Some(fighter) } => {
                self.seats[deed.target] = (member, health_of(fighter))
            }
            Event::Triggered { .. } => self.work += 1,
            Event::RoundBegan { order, .. } if !is_eventful => {
                self.trace.first_mover.get_or_insert(team_of(order[0].member));
                self.work += (order.len() * (16 + order.len()) / 16) as u64;
            }
            Event::Moved { actor, arrived: false, .. } => self.done[self.seats[actor].0][0] += 1,
            Event::Passed { actor, is_reaction: false, .. } if !self.has_begun_to_act => {
                self.done[self.seats[actor].0][1] += 1;
                self.has_begun_to_act = is_eventful;
            }
            Event::Damaged { deed, is_dealt: true, amount, health_before, .. } => {
                let [.., useful, overkill, dealt] = &mut self.done[deed.credit];
                let beyond = (amount - health_before.max(0)).max(0);
                *useful += (amount - beyond) as u64;
                *overkill += beyond as u64;
                *dealt += amount as u64;
            }
            Event::Fell { member, .. } | Event::Down { member, .. } => {
                self.trace.first_to_lose_someone.get_or_insert(team_of(member));
                if team_of(member) == Team::A || !self.scenario.is_dungeon() {
                    self.trace.first_down.get_or_insert(self.seats[member].0);
                }
                self.trace.lost_someone[team_of(member) as usize] = true;
            }
            Event::RoundEnded { round, fighters, .. } => {
                self.close_round(self.earlier_rounds + round, fighters)
            }
            _ => {}
        }
    }
}
