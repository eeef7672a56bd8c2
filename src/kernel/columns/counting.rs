//! The engine's tallies, kept in plain arrays and turned into a [`Tally`] at the end.

use std::ops::Range;

use super::plan::{Move, Plan};
use super::state::Lane;
use super::{Members, Row};
use crate::tally::{Detail, Endings, Record, Survivors, Tally, Winner};

/// Hits of less damage than this have a counter each.
const COUNTED_DAMAGE: u32 = 4096;

/// Of one member's use of one power.
#[derive(Clone, Default)]
pub struct Sums {
    pub uses: u64,
    pub attempts: u64,
    pub effects_landed: u64,
    pub knockouts: u64,
    drain: u128,
    healing: u128,
    /// By damage.
    hits: Vec<u64>,
}

impl Sums {
    #[inline(always)]
    pub fn add_health(&mut self, change: i64) {
        self.drain += u128::from(change.min(0).unsigned_abs());
        self.healing += u128::from(change.max(0).unsigned_abs());
    }
}

pub struct Counter<'a> {
    plan: &'a Plan<'a>,
    tally: Tally,
    first_battle: u64,
    /// By length and winner.
    endings: Vec<[Endings; 3]>,
    sums: Vec<Sums>,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan<'a>, battles: &Range<u64>, detail: Detail) -> Self {
        Self {
            plan,
            tally: Tally::with_blank_records(plan.scenario, battles, detail),
            first_battle: battles.start,
            endings: Vec::new(),
            sums: vec![Sums::default(); plan.slots.pairs.len()],
        }
    }

    #[inline(always)]
    pub fn of(&mut self, used: &Move, member: u8) -> &mut Sums {
        &mut self.sums[used.slots[usize::from(member)]]
    }

    #[inline(always)]
    pub fn count_hit(&mut self, used: &Move, row: Row, damage: u32) {
        let Some(actions) = &mut self.tally.actions else { return };
        actions.damage_taken[usize::from(row.b)] += u128::from(damage);
        let slot = used.slots[usize::from(row.a)];
        let hits = &mut self.sums[slot].hits;
        if let Some(count) = hits.get_mut(damage as usize) {
            *count += 1;
        } else if damage < COUNTED_DAMAGE {
            hits.resize(damage as usize, 0);
            hits.push(1);
        } else {
            actions.powers[slot].add_hits(damage, 1);
        }
    }

    pub fn count_ending(&mut self, lane: &Lane) {
        let winner = match lane.counts.map(|count| count > 0) {
            [true, false] => Winner::A,
            [false, true] => Winner::B,
            _ => Winner::Draw,
        };
        let (battle, rounds, mut survivors) = (lane.battle, lane.round, Survivors::default());
        self.endings.resize(self.endings.len().max(rounds as usize + 1), Default::default());
        self.endings[rounds as usize][winner as usize].add(Endings { count: 1, first: battle });
        for (first, bits) in self.plan.firsts.into_iter().zip(lane.standing) {
            for member in (Members { first, bits }).map(usize::from) {
                self.tally.survivals[member] += 1;
                survivors.set(member, true);
            }
        }
        if let Some(record) = self.tally.records.get_mut((battle - self.first_battle) as usize) {
            *record = Record { battle, winner, rounds, damage: lane.dealt, survivors };
        }
    }

    pub fn finish(mut self) -> Tally {
        self.tally.add_endings_by_length(&self.endings);
        for (power, sums) in
            self.tally.actions.iter_mut().flat_map(|it| &mut it.powers).zip(self.sums)
        {
            (power.uses, power.attempts) = (sums.uses, sums.attempts);
            (power.effects_landed, power.knockouts) = (sums.effects_landed, sums.knockouts);
            (power.drain, power.healing) = (sums.drain, sums.healing);
            for (damage, count) in (0..).zip(sums.hits).filter(|&(_, count)| count > 0) {
                power.add_hits(damage, count);
            }
        }
        self.tally
    }
}
