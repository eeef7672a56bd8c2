//! Effects landing and ending. `ledger` explains how timed ones are remembered.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask};
use super::ledger::Clock;
use super::plan::{Plan, flag};
use super::turn::Deed;
use crate::model::limits::MAX_SCORE;

impl<S: Simd> Deed<S> {
    /// Gives the lanes where it only restarted, and what a permanent effect did to endurance.
    #[inline(always)]
    pub fn land_effect(
        &self,
        plan: &Plan<'_>,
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
        let mut mended = first & 0;
        if plan.uses.permanent_effects {
            let permanent = fresh & self.flags.has(flag::PERMANENT);
            mended = effect[ENDURANCE].min(target[MISSING]).when(permanent, 0);
            effect[ENDURANCE].assign(permanent, mended);
            target[MISSING] = target[MISSING] - mended;
            if plan.uses.base_scores {
                target[BASE + ENDURANCE] = target[BASE + ENDURANCE] + mended;
            }
            if plan.uses.permanent_scores {
                for attribute in [STRENGTH, AGILITY, SPEED] {
                    let base = target[BASE + attribute];
                    let held = (base + effect[attribute]).max(0).min(MAX_SCORE);
                    effect[attribute].assign(permanent, held - base);
                    target[BASE + attribute].assign(permanent, held);
                }
            }
        }
        for attribute in 0..4 {
            target[attribute].add_in(fresh, effect[attribute]);
        }
        (restarted, mended)
    }
}

impl<S: Simd, const DUEL: bool> Field<'_, S, DUEL> {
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
        let (ledger, supers, closing) = (&self.plan.ledger, self.supers(), self.playing);
        let words = ledger.words();
        for member in 0..supers {
            let fighter = &mut self.fighters[member];
            let later_words = &mut self.later_words[member * (words - 1)..][..words - 1];
            let place = |tick: usize| ((tick & (ledger.ring_len - 1)) * supers + member) * words;
            for word in 0..words {
                let bits =
                    if word == 0 { &mut fighter[LEDGER] } else { &mut later_words[word - 1] };
                self.ring[place(self.tick) + word] = *bits;
                *bits = *bits & !ledger.counts[word];
            }

            let mut scores =
                [fighter[STRENGTH], fighter[ENDURANCE], fighter[AGILITY], fighter[SPEED]];
            let mut loses_endurance = false;
            for expiry in &ledger.expiries[member] {
                let ending = match expiry.clock {
                    Clock::Count { shift, bits, rounds } => {
                        // In a young battle, the ring that far back is an earlier battle's.
                        let then =
                            self.ring[place(self.tick.wrapping_sub(rounds as usize)) + expiry.word];
                        (then >> shift & bits).when(self.round.gt(rounds), 0)
                    }
                    Clock::Timer { one, timer, field, tag } => {
                        let bits = if expiry.word == 0 {
                            &mut fighter[LEDGER]
                        } else {
                            &mut later_words[expiry.word - 1]
                        };
                        let own = *bits & field ^ tag;
                        bits.add_in(own.has(timer) & !own.has(!timer), one.wrapping_neg());
                        bits.add_in(own.eq(one), tag.wrapping_neg());
                        Int::splat(self.simd, 1).when(own.eq(one), 0)
                    }
                };
                for attribute in 0..4 {
                    scores[attribute] = scores[attribute] - ending * expiry.effect.0[attribute];
                }
                loses_endurance |= expiry.effect.0[ENDURANCE] > 0;
            }
            [fighter[STRENGTH], fighter[ENDURANCE], fighter[AGILITY], fighter[SPEED]] = scores;

            if loses_endurance {
                let fallen = closing
                    & fighter.is_standing()
                    & fighter.is_spent(self.plan.rules.lethal_drain);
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
