//! The engine's tallies.

use std::sync::atomic::AtomicBool;

use super::Battle;
use super::crowd::{Id, team_of};
use super::queue::Cause;
use crate::engine::tally::{
    Bout, Detail, Endings, PowerTally, Presence, Record, Slots, Survivors, Tally, Winner,
};
use crate::model::{PowerId, program};

/// Hits of less damage than this have a counter each.
const COUNTED_DAMAGE: usize = 4096;

#[derive(Default)]
pub struct Counter {
    pub tally: Tally,
    /// For each slot of the tally, the hits by damage that are not in it yet.
    hits: Vec<Vec<u64>>,
    /// Dealt by each team in this battle.
    damage: [u64; 2],
}

impl Counter {
    /// `None` unless actions are counted, here and in the next.
    #[inline(always)]
    pub fn power(&mut self, cause: Cause) -> Option<&mut PowerTally> {
        Some(&mut self.tally.actions.as_mut()?.powers[cause.slot as usize])
    }

    #[inline(always)]
    pub fn presence(&mut self, member: usize) -> Option<&mut Presence> {
        self.tally.actions.as_mut()?.presence.get_mut(member)
    }

    #[inline(always)]
    pub fn slot(&self, slots: &Slots, member: usize, power: PowerId) -> u32 {
        if self.tally.actions.is_some() { slots.find(member, power) as u32 } else { 0 }
    }

    /// On `b`, who is this member of the cast.
    #[inline(always)]
    pub fn count_a_hit(&mut self, cause: Cause, b: Id, member: usize, amount: i32) {
        let (is_dealt, slot) = (cause.is_hostile_to(b), cause.slot as usize);
        let dealt = &mut self.damage[team_of(b) ^ 1];
        *dealt = dealt.saturating_add(amount as u64 * u64::from(is_dealt));
        let Some(actions) = &mut self.tally.actions else { return };
        if !is_dealt {
            return actions.powers[slot].add_endurance_change(-amount, 1);
        }
        actions.damage_taken[member] += amount as u128;
        match self.hits[slot].get_mut(amount as usize) {
            Some(count) => *count += 1,
            None => self.count_a_rare_hit(slot, amount as usize),
        }
    }

    #[cold]
    fn count_a_rare_hit(&mut self, slot: usize, amount: usize) {
        if amount < COUNTED_DAMAGE {
            self.hits[slot].resize(amount, 0);
            self.hits[slot].push(1);
        } else {
            self.add_hits(slot, amount, 1);
        }
    }

    fn add_hits(&mut self, slot: usize, amount: usize, count: u64) {
        if let Some(actions) = self.tally.actions.as_mut().filter(|_| count > 0) {
            actions.powers[slot].attempts += count;
            actions.powers[slot].add_hits(amount as u32, count);
        }
    }

    /// Of the base health of a member of the cast.
    #[inline(always)]
    pub fn count_a_change(
        &mut self,
        (why, cause): (program::Cause, Cause),
        member: usize,
        moved: i64,
    ) {
        let Some(actions) = &mut self.tally.actions else { return };
        match why {
            program::Cause::Blow => {
                actions.powers[cause.slot as usize].add_endurance_change(moved as i32, 1)
            }
            _ => actions.uncredited[member].add(why, moved),
        }
    }
}

impl Battle<'_> {
    /// `None` if `stop` was raised.
    pub(super) fn tally(
        &mut self,
        bout: &Bout,
        detail: Detail,
        stop: &AtomicBool,
    ) -> Option<Tally> {
        let scenario = &self.plan.scenario;
        let hits = vec![Vec::new(); if detail.actions { self.plan.slots.pairs.len() } else { 0 }];
        self.counter = Counter { tally: Tally::empty(scenario, detail), hits, damage: [0; 2] };
        for battle in bout.battles.clone() {
            let outcome = self.play(&bout.line_up, battle, stop)?;
            let (tally, winner, rounds) =
                (&mut self.counter.tally, Winner::from(outcome.winner), outcome.rounds);
            tally.add_endings(rounds, winner, Endings { count: 1, first: battle });
            if outcome.is_runaway {
                tally.runaways.add(Endings { count: 1, first: battle });
            }
            let mut survivors = Survivors::default();
            self.standing.within(self.listed).each(|id| {
                let seat = self.fighters[id].seat;
                survivors.set(seat, true);
                tally.survivals.get_mut(seat).into_iter().for_each(|count| *count += 1);
            });
            let damage = std::mem::take(&mut self.counter.damage);
            tally.records.extend(detail.records.then_some(Record {
                battle,
                winner,
                rounds,
                damage,
                survivors,
            }));
        }
        for (slot, hits) in std::mem::take(&mut self.counter.hits).into_iter().enumerate() {
            (0..).zip(hits).for_each(|(amount, count)| self.counter.add_hits(slot, amount, count));
        }
        Some(std::mem::take(&mut self.counter.tally))
    }

    #[inline(always)]
    pub(super) fn count_a_turn(&mut self, id: Id) {
        let (it, first) = (&self.fighters[id], self.cell(id, self.plan.layout.stacks(0)));
        if let Some(counts) = self.counter.presence(it.member) {
            counts.turns += 1;
            let statuses = if it.landings.is_empty() { &mut [] } else { &mut counts.statuses[..] };
            for (counts, cell) in statuses.iter_mut().zip(first..) {
                counts[1] += u64::from(self.cells[cell] > 0.0);
            }
        }
    }
}
