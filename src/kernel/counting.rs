//! The kernel's tallies.
//!
//! All that a blow adds to the tallies follows from three things: its slot (member and power), its
//! kind and its amount. Packed together they are the index of a counter. Blows are queued a
//! vector at a time, counted in a tight loop now and then, and unpacked once at the end.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::combat::Blow;
use super::dice::Streams;
use super::fighter::{Fighter, TAKEN, Who};
use super::lanes::{Int, LanesIn, MOST_LANES, Mask, Operand, lanes};
use super::plan::{KIND_BITS, Plan, action, is_heal};
use super::turn::Deed;
use crate::model::Affects;
use crate::model::Attribute::Endurance;
use crate::tally::{Detail, Endings, Record, Survivors, Tally, Winner};

/// Kinds of blow. `FURTHER` is added for any target but the main one.
const MISSED: i32 = 0;
const CONNECTED: i32 = 1;
const RESTARTED: i32 = 2;
const FELLED_BY_DAMAGE: i32 = 3;
const FELLED_BY_EFFECT: i32 = 4;
/// Stands beside one of the others, with the endurance that a heal gave as its amount.
const HEALED: i32 = 5;
/// A lane in which nothing happened.
const IDLE: i32 = 6;
const FURTHER: i32 = 8;

const QUEUE_LEN: usize = 1024;
/// A super takes under 2^16 of small hits in a round, so its 32-bit sum lasts far longer than this.
const TICKS_A_BANKING: usize = 1 << 12;

pub struct Counter<'a> {
    plan: &'a Plan<'a>,
    detail: Detail,
    tally: Tally,
    first_battle: u64,
    /// By length and winner.
    endings: Vec<[Endings; 3]>,
    amount_shift: u32,
    queue: Box<[i32; QUEUE_LEN + MOST_LANES]>,
    queued: usize,
    counters: Vec<u64>,
    /// What each team has dealt in each lane's battle, as far as it has been banked.
    dealt: [[u64; 2]; MOST_LANES],
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan<'a>, battles: &Range<u64>, detail: Detail) -> Self {
        let mut tally = Tally::empty(plan.scenario, detail);
        if detail.records {
            let blank = |battle| Record {
                battle,
                winner: Winner::Draw,
                rounds: 0,
                damage: [0; 2],
                survivors: Survivors::default(),
            };
            tally.records.extend(battles.clone().map(blank));
        }
        Self {
            plan,
            detail,
            tally,
            first_battle: battles.start,
            endings: Vec::new(),
            amount_shift: plan.amount_shift(),
            queue: Box::new([0; _]),
            queued: 0,
            counters: Vec::new(),
            dealt: [[0; 2]; MOST_LANES],
        }
    }

    #[inline(always)]
    pub fn count_blow<S: Simd>(
        &mut self,
        deed: &Deed<S>,
        blow: &Blow<S>,
        target: Who<S>,
        further: bool,
    ) {
        if !self.detail.actions && !blow.may_be_large {
            return;
        }
        let slot = (deed.action >> action::SLOT_SHIFT & action::SLOT) << KIND_BITS;
        let mut cell = slot + if further { FURTHER } else { MISSED };
        cell.add_in(blow.connected, CONNECTED - MISSED);
        cell.add_in(blow.restarted, RESTARTED - CONNECTED);
        cell.add_in(blow.felled, FELLED_BY_EFFECT - CONNECTED);
        cell.add_in(blow.felled_by_damage, FELLED_BY_DAMAGE - FELLED_BY_EFFECT);

        let mut small = blow.reached;
        if blow.may_be_large {
            let mended = blow.mended.unwrap_or(0.like(cell));
            small = small & blow.damage.max(mended).lt(self.plan.small_amounts());
            self.count_large(
                (blow.reached & !small).bits(),
                &[cell, blow.damage, mended, target.member()],
            );
            if !self.detail.actions {
                return;
            }
        }
        let cell = cell | blow.damage << self.amount_shift;
        if further {
            self.enqueue_some(small, cell);
        } else {
            // Nearly every lane has a main target, so closing the gaps would cost more than it saves.
            self.enqueue(cell.when(small, slot + IDLE), lanes::<S>());
        }
        if let Some(mended) = blow.mended {
            self.enqueue_some(small & mended.gt(0), (slot + HEALED) | mended << self.amount_shift);
        }
    }

    #[inline(always)]
    fn enqueue_some<S: Simd>(&mut self, mask: Mask<S>, cells: Int<S>) {
        self.enqueue(Int::<S>(cells.0.compress(mask.0)), mask.bits().count_ones() as usize);
    }

    /// Queues the first `count` lanes.
    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, cells: Int<S>, count: usize) {
        let queued = self.queued % QUEUE_LEN;
        cells.0.store_slice(&mut self.queue[queued..][..lanes::<S>()]);
        self.queued = queued + count;
        if self.queued >= QUEUE_LEN {
            self.drain_queue();
        }
    }

    #[inline(never)]
    fn drain_queue(&mut self) {
        let queue = &self.queue[..std::mem::take(&mut self.queued)];
        let mut counted = 0;
        while counted < queue.len() {
            let counters = self.counters.as_mut_slice();
            let fitting = queue[counted..].iter().map_while(|&cell| {
                counters.get_mut(cell as u32 as usize).map(|counter| *counter += 1)
            });
            counted += fitting.count();
            if let Some(&beyond) = queue.get(counted) {
                self.counters.resize((beyond as usize + 1).next_power_of_two(), 0);
            }
        }
    }

    #[inline(never)]
    fn count_large<S: Simd>(&mut self, lanes: u64, [cell, damage, mended, target]: &[Int<S>; 4]) {
        for lane in LanesIn(lanes) {
            let (slot, kind) =
                ((cell.get(lane) >> KIND_BITS) as usize, cell.get(lane) % (1 << KIND_BITS));
            self.unpack(slot, kind, damage.get(lane), 1);
            self.unpack(slot, HEALED, mended.get(lane).max(0), 1);
            // Small damage beside a large heal is already in the target's running sum.
            if damage.get(lane) >= self.plan.small_amounts() {
                self.bank(lane, target.get(lane) as usize, damage.get(lane));
            }
        }
    }

    fn unpack(&mut self, slot: usize, kind: i32, amount: i32, count: u64) {
        let Some(actions) = &mut self.tally.actions else { return };
        let (tally, power) = (
            &mut actions.powers[slot],
            &self.plan.scenario.powers()[self.plan.slots.pairs[slot].1],
        );
        match kind {
            IDLE => return,
            HEALED => return tally.add_endurance_change(amount, count),
            _ => {}
        }
        let (is_main, kind) = (kind & FURTHER == 0, kind & !FURTHER);
        tally.uses += if is_main { count } else { 0 };
        if power.affects == Affects::Enemies {
            tally.attempts += count;
            if kind != MISSED {
                tally.add_hits(amount as u32, count);
            }
            tally.knockouts +=
                if matches!(kind, FELLED_BY_DAMAGE | FELLED_BY_EFFECT) { count } else { 0 };
        }
        if !matches!(kind, MISSED | FELLED_BY_DAMAGE) && !power.effect.is_none() {
            tally.effects_landed += count;
            if kind != RESTARTED && !is_heal(power) {
                tally.add_endurance_change(power.effect[Endurance], count);
            }
        }
    }

    #[inline(always)]
    fn bank(&mut self, lane: usize, member: usize, taken: i32) {
        self.dealt[lane][usize::from(member < self.plan.size_of_a)] += taken as u64;
        if let Some(actions) = &mut self.tally.actions {
            actions.damage_taken[member] += taken as u128;
        }
    }

    /// Moves the damage taken in all lanes into wider sums.
    #[inline(never)]
    fn bank_all<S: Simd>(&mut self, fighters: &mut [Fighter<S>]) {
        for (member, fighter) in fighters.iter_mut().enumerate() {
            for lane in 0..lanes::<S>() {
                self.bank(lane, member, fighter[TAKEN].get(lane));
                fighter[TAKEN].set(lane, 0);
            }
        }
    }

    #[inline(always)]
    pub fn keep_up<S: Simd>(&mut self, tick: usize, fighters: &mut [Fighter<S>]) {
        if tick.is_multiple_of(TICKS_A_BANKING) {
            self.bank_all(fighters);
        }
    }

    #[inline(always)]
    pub fn count_endings<S: Simd>(
        &mut self,
        ended: Mask<S>,
        streams: &Streams<S>,
        round: &Int<S>,
        standing: &[Int<S>; 2],
        fighters: &mut [Fighter<S>],
    ) {
        for (survivals, fighter) in self.tally.survivals.iter_mut().zip(&*fighters) {
            *survivals += u64::from((ended & fighter.is_standing()).bits().count_ones());
        }
        let (a_stands, b_stands) = (standing[0].gt(0), standing[1].gt(0));
        let mut winners = (Winner::Draw as i32).like(*round);
        winners.assign(a_stands & !b_stands, Winner::A as i32);
        winners.assign(b_stands & !a_stands, Winner::B as i32);
        for lane in LanesIn(ended.bits()) {
            let (battle, rounds, winner) =
                (streams.battle(lane), round.get(lane) as usize, winners.get(lane) as usize);
            if rounds >= self.endings.len() {
                self.endings.resize(rounds + 1, Default::default());
            }
            self.endings[rounds][winner].add(Endings { count: 1, first: battle });
            if self.detail.records {
                let mut survivors = Survivors::default();
                for (member, fighter) in fighters.iter().enumerate() {
                    survivors.set(member, fighter.is_standing().bits() >> lane & 1 == 1);
                    self.bank(lane, member, fighter[TAKEN].get(lane));
                }
                let (damage, winner) = (std::mem::take(&mut self.dealt[lane]), Winner::ALL[winner]);
                self.tally.records[(battle - self.first_battle) as usize] =
                    Record { battle, winner, rounds: rounds as u32, damage, survivors };
            }
        }
        if self.detail.records {
            for fighter in fighters {
                fighter[TAKEN].assign(ended, 0);
            }
        }
    }

    #[inline(never)]
    pub fn finish<S: Simd>(mut self, fighters: &mut [Fighter<S>]) -> Tally {
        self.bank_all(fighters);
        self.drain_queue();
        for (cell, count) in std::mem::take(&mut self.counters)
            .into_iter()
            .enumerate()
            .filter(|(_, count)| *count > 0)
        {
            let slot = (cell % (1 << self.amount_shift)) >> KIND_BITS;
            self.unpack(
                slot,
                cell as i32 % (1 << KIND_BITS),
                (cell >> self.amount_shift) as i32,
                count,
            );
        }
        for (rounds, by_winner) in (0..).zip(self.endings) {
            for (winner, endings) in
                Winner::ALL.into_iter().zip(by_winner).filter(|(_, endings)| endings.count > 0)
            {
                self.tally.add_endings(rounds, winner, endings);
            }
        }
        self.tally
    }
}
