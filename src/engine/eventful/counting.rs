//! The engine's tallies.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::Battle;
use super::crowd::Id;
use super::members::Fighter;
use super::queue::Cause;
use crate::engine::tally::{
    Bout, Detail, Endings, PowerTally, Presence, Record, Survivors, Tally, Winner, play_scalar,
};
use crate::model::program;

/// Hits of less damage than this have a counter each.
const COUNTED_DAMAGE: usize = 4096;

/// What is not in a slot of the tally yet.
#[derive(Clone, Default)]
struct OfSlot {
    uses: u64,
    /// By damage.
    hits: Vec<u64>,
}

#[derive(Default)]
pub struct Counter {
    pub tally: Tally,
    /// Empty unless actions are counted.
    slots: Vec<OfSlot>,
    /// Dealt by each team in this battle.
    damage: [u64; 2],
}

impl Counter {
    /// `None` unless actions are counted, here and in the next.
    #[inline(always)]
    pub fn power(&mut self, cause: Cause) -> Option<&mut PowerTally> {
        self.tally.actions.as_mut()?.powers.get_mut(cause.slot())
    }

    #[inline(always)]
    pub fn presence(&mut self, member: usize) -> Option<&mut Presence> {
        self.tally.actions.as_mut()?.presence.get_mut(member)
    }

    #[inline(always)]
    pub fn count_a_use(&mut self, cause: Cause) {
        if let Some(it) = self.slots.get_mut(cause.slot()) {
            it.uses += 1;
        }
    }

    /// The turns in which a status was on are those by its end, less those by its start.
    #[inline(always)]
    pub fn count_turns_with(&mut self, status: usize, bearer: &Fighter, is_on: bool) {
        if let Some(counts) = self.presence(bearer.kit.member) {
            let (count, turns) = (&mut counts.statuses[status][1], i64::from(bearer.turns));
            *count = count.wrapping_add_signed(if is_on { -turns } else { turns });
        }
    }

    #[cold]
    fn count_a_rare_hit(&mut self, slot: usize, amount: usize) {
        if amount < COUNTED_DAMAGE {
            self.slots[slot].hits.resize(amount, 0);
            self.slots[slot].hits.push(1);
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

    fn finish(mut self) -> Tally {
        for (slot, OfSlot { uses, hits }) in std::mem::take(&mut self.slots).into_iter().enumerate()
        {
            self.tally.actions.iter_mut().for_each(|actions| actions.powers[slot].uses = uses);
            (0..).zip(hits).for_each(|(amount, count)| self.add_hits(slot, amount, count));
        }
        self.tally
    }
}

impl Battle<'_> {
    /// `None` if `stop` was raised, here and in the next. A battle that is too crowded for this
    /// engine is left to the reference.
    pub(super) fn tally(
        &mut self,
        bout: &Bout,
        detail: Detail,
        stop: &AtomicBool,
    ) -> Option<Tally> {
        let (Bout { line_up, battles }, mut tally) = (bout, Tally::default());
        let mut next = battles.start;
        self.listen_for(line_up);
        loop {
            match self.try_to_tally(line_up, next..battles.end, detail, stop)? {
                Ok(rest) => {
                    tally.merge(rest);
                    return Some(tally);
                }
                Err(crowded) => {
                    tally.merge(self.try_to_tally(line_up, next..crowded, detail, stop)?.ok()?);
                    let (scenario, seed) = (self.plan.scenario.lined_up(line_up), self.seed);
                    tally.merge(play_scalar(&scenario, seed, crowded..crowded + 1, detail, stop)?);
                    next = crowded + 1;
                }
            }
        }
    }

    /// The error is the number of the first that is too crowded.
    fn try_to_tally(
        &mut self,
        line_up: &[usize],
        battles: Range<u64>,
        detail: Detail,
        stop: &AtomicBool,
    ) -> Option<Result<Tally, u64>> {
        let slots =
            vec![OfSlot::default(); if detail.actions { self.plan.slots.pairs.len() } else { 0 }];
        self.counter =
            Counter { tally: Tally::empty(&self.plan.scenario, detail), slots, damage: [0; 2] };
        for battle in battles {
            let outcome = self.play(line_up, battle, stop)?;
            if self.is_too_crowded {
                return Some(Err(battle));
            }
            let (tally, winner, rounds) =
                (&mut self.counter.tally, Winner::from(outcome.winner), outcome.rounds);
            tally.add_endings(rounds, winner, Endings { count: 1, first: battle });
            if outcome.is_runaway {
                tally.runaways.add(Endings { count: 1, first: battle });
            }
            let (standing, mut survivors) =
                (self.standing & self.plan.listed, Survivors::default());
            for seat in standing {
                tally.survivals.get_mut(seat).into_iter().for_each(|count| *count += 1);
            }
            survivors.0[0] = standing.0;
            let damage = std::mem::take(&mut self.counter.damage);
            if detail.records {
                tally.records.push(Record { battle, winner, rounds, damage, survivors });
            }
        }
        Some(Ok(std::mem::take(&mut self.counter).finish()))
    }

    /// Of the party at a fight of a dungeon.
    pub(super) fn count_an_arrival(&mut self, fight: usize) {
        if let Some(mut counts) = self.counter.tally.fights.get_mut(fight).map(std::mem::take) {
            let current =
                |id, attribute: usize| self.steps(id, &self.plan.attributes[attribute])[1];
            counts.arrive(&self.plan.scenario, current);
            self.counter.tally.fights[fight] = counts;
        }
    }

    #[inline(always)]
    pub(super) fn count_a_hit(&mut self, cause: Cause, b: Id, amount: i32) {
        if !self.is_hostile(cause, b) {
            return self.count_a_change(program::Cause::Blow, cause, b, (-amount).into());
        }
        let (taken, amount) = (&mut self.fighters[b].damage_taken, amount as u32);
        *taken = taken.wrapping_add(amount.into());
        if let Some(it) = self.counter.slots.get_mut(cause.slot()) {
            match it.hits.get_mut(amount as usize) {
                Some(count) => *count += 1,
                None => self.counter.count_a_rare_hit(cause.slot(), amount as usize),
            }
        }
    }

    /// Of a member's base health.
    #[inline]
    pub(super) fn count_a_change(&mut self, why: program::Cause, cause: Cause, id: Id, moved: i64) {
        let Some(actions) = &mut self.counter.tally.actions else { return };
        match why {
            program::Cause::Blow => {
                actions.powers[cause.slot()].add_endurance_change(moved as i32, 1)
            }
            _ => actions.uncredited[self.fighters[id].kit.member].add(why, moved),
        }
    }

    /// At the end of a member's part in a fight.
    #[inline(always)]
    pub(super) fn retire(&mut self, id: Id) {
        self.clear_statuses(id);
        let it = &mut self.fighters[id];
        let (turns, taken) = (std::mem::take(&mut it.turns), std::mem::take(&mut it.damage_taken));
        let dealt = &mut self.counter.damage[usize::from(it.kit.team ^ 1) % 2];
        *dealt = dealt.saturating_add(taken);
        if let Some(actions) = &mut self.counter.tally.actions {
            actions.damage_taken[it.kit.member] += u128::from(taken);
            if let Some(counts) = actions.presence.get_mut(it.kit.member) {
                counts.turns += u64::from(turns);
            }
        }
    }
}
