//! The engine's tallies, kept in plain arrays and turned into a [`Tally`] at the end.

use std::ops::Range;

use super::Row;
use super::plan::{Move, Plan};
use super::state::State;
use crate::engine::reference::Cause;
use crate::engine::tally::{Detail, Endings, Record, Survivors, Tally, Winner};
use crate::model::Side;

/// Hits of less damage than this have a counter each.
const COUNTED_DAMAGE: usize = 4096;

/// Of one member's use of one power.
#[derive(Clone, Default)]
pub struct Sums {
    pub uses: u64,
    pub effects_landed: u64,
    pub knockouts: u64,
    drain: u128,
    healing: u128,
    /// The misses, and then the hits by damage.
    attempts: Vec<u64>,
}

pub struct Counter<'a> {
    plan: &'a Plan<'a>,
    tally: Tally,
    first_battle: u64,
    /// By length and winner.
    endings: Vec<[Endings; 3]>,
    /// By slot. Empty unless actions are wanted.
    sums: Vec<Sums>,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan<'a>, battles: &Range<u64>, detail: Detail) -> Self {
        Self {
            plan,
            tally: Tally::with_blank_records(plan.scenario, battles, detail),
            first_battle: battles.start,
            endings: Vec::new(),
            sums: vec![Sums::default(); if detail.actions { plan.slots.pairs.len() } else { 0 }],
        }
    }

    /// Adds 1 for each row.
    #[inline(always)]
    pub fn count(&mut self, used: &Move, rows: &[Row], sum: impl Fn(&mut Sums) -> &mut u64) {
        match used.users[..] {
            _ if self.sums.is_empty() => {}
            [only] => *sum(&mut self.sums[usize::from(used.slots[only])]) += rows.len() as u64,
            _ => rows.iter().for_each(|&row| *sum(&mut self.sums[slot(used, row)]) += 1),
        }
    }

    #[inline(always)]
    pub fn count_health(&mut self, used: &Move, row: Row, change: i64) {
        if let Some(sums) = self.sums.get_mut(slot(used, row)) {
            sums.drain += u128::from(change.min(0).unsigned_abs());
            sums.healing += u128::from(change.max(0).unsigned_abs());
        }
    }

    /// Counts how far an attribute of a row's actor moved, if that is its health.
    #[inline(always)]
    pub fn uncredited(&mut self, attribute: usize, cause: Cause) -> impl FnMut(Row, i64) {
        let is_health = attribute == self.plan.scenario.laws().health;
        let mut actions = self.tally.actions.as_mut().filter(|_| is_health);
        move |row, moved| {
            if let Some(actions) = &mut actions {
                actions.uncredited[row.member(Side::A)].add(cause, moved);
            }
        }
    }

    /// A miss is 0 in both `hits` and `amounts`.
    pub fn count_attempts(&mut self, used: &Move, rows: &[Row], hits: &[i32], amounts: &[i32]) {
        let Some(actions) = &mut self.tally.actions else { return };
        for ((&row, &hit), &damage) in rows.iter().zip(hits).zip(amounts) {
            let (attempts, cell) =
                (&mut self.sums[slot(used, row)].attempts, (hit + damage) as usize);
            if let Some(count) = attempts.get_mut(cell) {
                *count += 1;
            } else if cell <= COUNTED_DAMAGE {
                attempts.resize(cell, 0);
                attempts.push(1);
            } else {
                let power = &mut actions.powers[slot(used, row)];
                power.attempts += 1;
                power.add_hits(damage as u32, 1);
            }
        }
    }

    /// Also clears the damage taken in these lanes.
    pub fn count_endings(&mut self, lanes: &[Row], state: &mut State) {
        for row in lanes {
            let lane = &state.lanes[row.lane()];
            let stands = lane.standing.map(|count| usize::from(count > 0));
            let winner =
                [[Winner::Draw, Winner::B], [Winner::A, Winner::Draw]][stands[0]][stands[1]];
            let (battle, rounds) = (lane.battle, lane.round);
            if self.endings.len() <= rounds as usize {
                self.endings.resize(rounds as usize + 1, Default::default());
            }
            self.endings[rounds as usize][winner as usize].add(Endings { count: 1, first: battle });
            if let Some(record) = self.tally.records.get_mut((battle - self.first_battle) as usize)
            {
                let (mut damage, mut survivors) = ([0_u64; 2], Survivors::default());
                for member in 0..self.tally.survivals.len() {
                    let dealt = &mut damage[self.plan.team_of(member) ^ 1];
                    *dealt = dealt.saturating_add(state.taken[row.fighter_of(member)]);
                    survivors.set(member, state.stands[row.fighter_of(member)]);
                }
                *record = Record { battle, winner, rounds, damage, survivors };
            }
        }
        for (member, survivals) in self.tally.survivals.iter_mut().enumerate() {
            let (mut standing, mut taken) = (0, 0);
            for fighter in lanes.iter().map(|row| row.fighter_of(member)) {
                standing += u64::from(state.stands[fighter]);
                taken += u128::from(std::mem::take(&mut state.taken[fighter]));
            }
            *survivals += standing;
            self.tally.actions.iter_mut().for_each(|it| it.damage_taken[member] += taken);
        }
    }

    pub fn finish(mut self) -> Tally {
        self.tally.set_endings(&self.endings);
        let powers = self.tally.actions.iter_mut().flat_map(|it| &mut it.powers);
        for (power, sums) in powers.zip(self.sums) {
            (power.uses, power.knockouts) = (sums.uses, sums.knockouts);
            (power.drain, power.healing) = (sums.drain, sums.healing);
            power.effects_landed = sums.effects_landed;
            power.attempts += sums.attempts.iter().sum::<u64>();
            for (damage, &count) in (0..).zip(sums.attempts.iter().skip(1)) {
                if count > 0 {
                    power.add_hits(damage, count);
                }
            }
        }
        self.tally
    }
}

#[inline(always)]
fn slot(used: &Move, row: Row) -> usize {
    used.slots[row.member(Side::A)].into()
}
