//! Effects landing and ending. `ledger` explains how timed ones are remembered.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask};
use super::plan::{Features, flag};
use super::turn::Deed;
use crate::model::limits::MAX_SCORE;

impl<S: Simd> Deed<S> {
    /// Gives the lanes where it only restarted, and what a permanent effect did to endurance.
    #[inline(always)]
    pub fn land_effect(
        &self,
        uses: Features,
        target: &mut Fighter<S>,
        lands: Mask<S>,
    ) -> (Mask<S>, Int<S>) {
        let ledger = target[LEDGER];
        let restarted = lands & ledger.has(self.timer);
        let fresh = lands & !restarted;
        target[LEDGER].add_in(fresh, self.mark);
        target[LEDGER].assign(restarted, ledger ^ ((ledger ^ self.mark) & self.timer));

        let [first, second] = self.effect_pairs;
        let mut effect = [first >> 16, first << 16 >> 16, second >> 16, second << 16 >> 16];
        let permanent = fresh & self.flags.has(flag::PERMANENT);
        let mut mended = effect[ENDURANCE].when(permanent, 0);
        if uses.heals {
            mended = mended.min(target[MISSING]).when(permanent, 0);
            target[MISSING] = target[MISSING] - mended;
            effect[ENDURANCE] = effect[ENDURANCE].when(fresh & !permanent, mended);
        } else {
            effect[ENDURANCE] = effect[ENDURANCE].when(fresh, 0);
        }
        if uses.base_scores() {
            target[BASE + ENDURANCE] = target[BASE + ENDURANCE] + mended;
        }
        if uses.permanent_scores {
            for attribute in [STRENGTH, AGILITY, SPEED] {
                let base = target[BASE + attribute];
                let held = (base + effect[attribute]).max(0).min(MAX_SCORE);
                effect[attribute].assign(permanent, held - base);
                target[BASE + attribute].assign(permanent, held);
            }
        }
        target[ENDURANCE] = target[ENDURANCE] + effect[ENDURANCE];
        for attribute in [STRENGTH, AGILITY, SPEED] {
            target[attribute].add_in(fresh, effect[attribute]);
        }
        (restarted, mended)
    }
}

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// Exchanges everyone's first ledger word with the one that the deed's power is in. Done
    /// before and after a turn, it lets the turn know of one word only.
    #[inline(always)]
    pub fn swap_ledger_words(&mut self, deed: &Deed<S>) {
        let later = self.plan.ledger.words() - 1;
        for word in 0..later {
            let wanted = (deed.flags >> flag::WORD_SHIFT).eq(word as i32 + 1);
            if !wanted.any() {
                continue;
            }
            for (member, fighter) in self.fighters.iter_mut().enumerate() {
                fighter[LEDGER].swap_in(wanted, &mut self.later_words[member * later + word]);
            }
        }
    }

    /// The close of a round. The scores of the fallen change too, but nothing reads them.
    #[inline(always)]
    pub fn end_due_effects(&mut self) {
        let (ledger, supers, uses, closing) =
            (&self.plan.ledger, self.supers(), self.uses(), self.playing);
        let words = if uses.later_words { ledger.words() } else { 1 };
        let (ring_mask, tick) = (ledger.ring_len - 1, self.tick);
        for member in 0..supers {
            let (fighter, constants) = (&mut self.fighters[member], &self.members[member]);
            let mut scores =
                [fighter[STRENGTH], fighter[ENDURANCE], fighter[AGILITY], fighter[SPEED]];
            for word in 0..words {
                let stored = if word == 0 {
                    &mut fighter[LEDGER]
                } else {
                    &mut self.later_words[member * (words - 1) + word - 1]
                };
                let (expiries, mut bits) = (
                    if word == 0 {
                        &constants.first_word
                    } else {
                        &constants.later_words[word - 1]
                    },
                    *stored,
                );
                let ring =
                    &mut self.ring[(member * words + word) * (ring_mask + 1)..][..=ring_mask];
                ring[tick & ring_mask] = bits;
                for count in &expiries.counts {
                    let then = ring[tick.wrapping_sub(count.ticks) & ring_mask];
                    // In a young battle, the ring that far back is an earlier battle's.
                    let ending = (then.shift_down_by(count.shift) & count.bits)
                        .when(self.round.gt(count.rounds), 0);
                    for (score, &part) in scores.iter_mut().zip(&count.effect) {
                        *score = *score - ending * part;
                    }
                }
                for timer in &expiries.timers {
                    let ends = (bits & timer.field).eq(timer.last);
                    for (score, part) in scores.iter_mut().zip(&timer.effect) {
                        *score = *score - part.when(ends, 0);
                    }
                    bits = bits - (bits & timer.bits).min(timer.step).max(timer.last.when(ends, 0));
                }
                *stored = bits & expiries.lasting;
            }
            [fighter[STRENGTH], fighter[ENDURANCE], fighter[AGILITY], fighter[SPEED]] = scores;

            if constants.can_lose_endurance {
                let fallen = closing & fighter.is_standing() & fighter.life(uses).lt(1);
                fighter[KEY].assign(fallen, DOWN);
                let none = fallen & !fallen;
                if member < self.plan.size_of_a {
                    self.count_fallen(fallen, none)
                } else {
                    self.count_fallen(none, fallen)
                }
            }
        }
    }
}
