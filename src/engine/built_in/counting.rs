//! The kernel's tallies.
//!
//! All that a blow adds to the tallies follows from three things: its slot (member and power), its
//! kind and its amount (damage, or else healing, or else further gifts). Packed together they are a cell of a histogram,
//! which is unpacked once at the end.

use fearless_simd::Simd;

use super::admission::Power;
use super::combat::{Blow, Wound};
use super::features::is_heal;
use super::fighter::{NOWHERE, TAKEN};
use super::histogram::Histogram;
use super::pack::{Dealt, Pack};
use super::plan::{KIND_BITS, KernelPlan};
use super::turn::Deed;
use crate::engine::simd::lanes::{Int, LanesIn, Mask, Operand, Word, lanes};
use crate::engine::tally::{Bout, Detail, Endings, Record, Survivors, Tally, Winner};
use crate::model::Affects;
use crate::model::Attribute::Endurance;

/// Kinds of blow. `FURTHER` is added for any target but the main one.
const MISSED: i16 = 1;
const CONNECTED: i16 = 2;
const RESTARTED: i16 = 3;
const FELLED_BY_DAMAGE: i16 = 4;
const FELLED_BY_EFFECT: i16 = 5;
/// A lane in which nothing happened.
const IDLE: i16 = 0;
const FURTHER: i16 = 8;

/// In a short batch, growing a list round by round would show.
const USUAL_ROUNDS: usize = 64;

/// Which of a deed's targets a blow is at.
#[derive(Clone, Copy)]
pub enum Aim<S: Simd> {
    /// With the number of further targets who were given a deed that leaves endurance alone.
    Main {
        gifts: Int<S>,
    },
    Further,
}

pub struct Counter<'a> {
    plan: &'a KernelPlan<'a>,
    detail: Detail,
    bouts: &'a [&'a Bout],
    /// For each bout. Only a bout that is alone has its actions counted.
    tallies: Vec<Tally>,
    /// Those of the last bout, by length and winner: a long one is worth a table.
    endings: Vec<[Endings; 3]>,
    blows: Histogram,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a KernelPlan<'a>, bouts: &'a [&'a Bout], detail: Detail) -> Self {
        assert!(bouts.len() == 1 || !detail.actions);
        let blank = |bout: &&Bout| Tally::with_blank_records(plan.battle, &bout.battles, detail);
        Self {
            plan,
            detail,
            bouts,
            tallies: bouts.iter().map(blank).collect(),
            endings: Vec::with_capacity(USUAL_ROUNDS),
            blows: Histogram::new(),
        }
    }

    #[inline(always)]
    pub fn count_blow<S: Simd>(
        &mut self,
        deed: &Deed<S>,
        blow: &Blow<S>,
        target: Int<S>,
        aim: Aim<S>,
        dealt: &mut Dealt,
    ) {
        let Wound { damage, may_be_large, whole_damage } = blow.wound;
        if !self.detail.actions && !may_be_large {
            return;
        }
        let further = matches!(aim, Aim::Further);
        let mut kind = if further { FURTHER + MISSED } else { MISSED }.like(damage);
        kind.add_in(blow.connected, CONNECTED - MISSED);
        kind.add_in(blow.restarted, RESTARTED - CONNECTED);
        kind.add_in(blow.felled, FELLED_BY_EFFECT - CONNECTED);
        kind.add_in(blow.felled_by_damage, FELLED_BY_DAMAGE - FELLED_BY_EFFECT);

        let (mut small, mut amount) = (blow.reached, damage);
        if let Some(mended) = blow.mended {
            amount = amount.max(mended);
        }
        if let Aim::Main { gifts } = aim {
            amount = amount | gifts;
        }
        if may_be_large {
            let mended = blow.mended.unwrap_or(0.like(kind));
            small = small & amount.lt(self.plan.small_amounts) & !(deed.hostile & mended.gt(0));
            let large = (blow.reached & !small).bits();
            self.count_large(large, &{ whole_damage }, &[deed.slot, kind, mended, target], dealt);
            if !self.detail.actions {
                return;
            }
        }
        let outcome = kind | amount << KIND_BITS;
        if further {
            self.blows.add_some(small, self.cells(deed, outcome));
        } else {
            // Nearly every lane has a main target, so closing the gaps would cost more than it saves.
            self.blows.add_all(self.cells(deed, outcome.when(small, IDLE)));
        }
    }

    #[inline(always)]
    fn cells<S: Simd>(&self, deed: &Deed<S>, outcome: Int<S>) -> Word<S> {
        let shift = self.plan.kind_shift;
        Word::from_halves(deed.slot | outcome << shift, outcome >> (16 - shift))
    }

    #[inline(never)]
    fn count_large<S: Simd>(
        &mut self,
        lanes: u64,
        damage: &Word<S>,
        [slot, kind, mended, target]: &[Int<S>; 4],
        dealt: &mut Dealt,
    ) {
        for lane in LanesIn(lanes) {
            let (slot, damage) = (slot.get(lane) as usize, damage.get(lane));
            self.unpack(slot, kind.get(lane), [damage, mended.get(lane).max(0).into()], 1);
            // Small damage beside a large heal is already in the target's running sum.
            if damage >= self.plan.small_amounts.into() {
                self.bank(&mut dealt[lane], target.get(lane) as usize, damage);
            }
        }
    }

    fn power(&self, slot: usize) -> &'a Power<'a> {
        &self.plan.scenario.powers[self.plan.slots.pairs[slot].1]
    }

    /// `amount` is a hit's damage, or the number of gifts.
    fn unpack(&mut self, slot: usize, kind: i16, [amount, healing]: [i32; 2], count: u64) {
        let power = self.power(slot);
        let Some(actions) = &mut self.tallies[0].actions else { return };
        let tally = &mut actions.powers[slot];
        if kind == IDLE {
            return;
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
            let is_gift = power.affects != Affects::Enemies && power.effect[Endurance] == 0;
            tally.effects_landed += count * (1 + if is_gift { amount as u64 } else { 0 });
            if is_heal(power) {
                tally.add_endurance_change(healing, count);
            } else if kind != RESTARTED {
                tally.add_endurance_change(power.effect[Endurance], count);
            }
        }
    }

    #[inline(always)]
    fn bank(&mut self, dealt: &mut [u64; 2], member: usize, taken: i32) {
        dealt[usize::from(member < self.plan.size_of_a)] += taken as u64;
        if let Some(actions) = &mut self.tallies[0].actions {
            actions.damage_taken[member] += taken as u128;
        }
    }

    /// Moves the damage taken in all lanes into wider sums.
    #[inline(never)]
    fn bank_all<S: Simd>(&mut self, pack: &mut Pack<S>) {
        for (member, fighter) in pack.fighters.iter_mut().enumerate() {
            for lane in 0..lanes::<S>() {
                self.bank(&mut pack.dealt[lane], member, fighter.taken(lane));
                fighter[TAKEN].set(lane, 0);
            }
        }
    }

    /// Called after each block of dice, in whose rounds a sum grows by less than half of what it can hold.
    #[inline(always)]
    pub fn keep_up<S: Simd>(&mut self, supers: usize, pack: &mut Pack<S>) {
        let mut all = 0.like(pack.standing[0]);
        for fighter in &pack.fighters[..supers] {
            all = all | fighter[TAKEN];
        }
        if all.lt(0).any() {
            self.bank_all(pack);
        }
    }

    #[inline(always)]
    pub fn count_endings<S: Simd>(&mut self, mut ended: Mask<S>, pack: &mut Pack<S>) {
        while let Some(lane) = LanesIn(ended.bits()).next() {
            let bout = pack.bout.get(lane);
            self.count_endings_of(bout as usize, ended & pack.bout.eq(bout), pack);
            ended = ended & pack.bout.ne(bout);
        }
    }

    #[inline(always)]
    fn count_endings_of<S: Simd>(&mut self, bout: usize, ended: Mask<S>, pack: &mut Pack<S>) {
        let Pack { streams, round, standing, posts, .. } = pack;
        for (survivals, post) in self.tallies[bout].survivals.iter_mut().zip(&*posts) {
            *survivals += u64::from((ended & !post.is_down().narrow()).bits().count_ones());
        }
        let (a_stands, b_stands) = (standing[0].gt(0), standing[1].gt(0));
        let mut winners = (Winner::Draw as i16).like(standing[0]);
        winners.assign(a_stands & !b_stands, Winner::A as i16);
        winners.assign(b_stands & !a_stands, Winner::B as i16);
        for lane in LanesIn(ended.bits()) {
            let (battle, rounds, winner) =
                (streams.battle(lane), round.get(lane) as usize, winners.get(lane) as usize);
            let ending = Endings { count: 1, first: battle };
            if bout + 1 < self.bouts.len() {
                self.tallies[bout].add_endings(rounds as u32, Winner::ALL[winner], ending);
            } else {
                if rounds >= self.endings.len() {
                    self.endings.resize(rounds + 1, Default::default());
                }
                self.endings[rounds][winner].add(ending);
            }
            if self.detail.records {
                let mut survivors = Survivors::default();
                for (member, fighter) in pack.fighters.iter().enumerate() {
                    survivors.set(member, posts[member].place[0].get(lane) != NOWHERE);
                    self.bank(&mut pack.dealt[lane], member, fighter.taken(lane));
                }
                let (damage, winner) = (std::mem::take(&mut pack.dealt[lane]), Winner::ALL[winner]);
                self.tallies[bout].records[(battle - self.bouts[bout].battles.start) as usize] =
                    Record { battle, winner, rounds: rounds as u32, damage, survivors };
            }
        }
        if self.detail.records {
            for fighter in &mut pack.fighters {
                fighter[TAKEN].assign(ended, 0);
            }
        }
    }

    #[inline(never)]
    pub fn finish<S: Simd>(mut self, packs: &mut [Pack<S>]) -> Vec<Tally> {
        if self.detail.actions {
            packs.iter_mut().for_each(|pack| self.bank_all(pack));
        }
        for (cell, count) in self.blows.take() {
            let (slot, outcome) =
                (cell % (1 << self.plan.kind_shift), cell >> self.plan.kind_shift);
            let (kind, amount) =
                ((outcome % (1 << KIND_BITS)) as i16, (outcome >> KIND_BITS) as i32);
            let healing = if self.power(slot).affects == Affects::Enemies { 0 } else { amount };
            self.unpack(slot, kind, [amount, healing], count);
        }
        self.tallies[self.bouts.len() - 1].set_endings(&self.endings);
        self.tallies
    }
}
