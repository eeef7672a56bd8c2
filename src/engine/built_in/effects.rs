//! Effects landing and ending. `effect_timers` explains how timed ones are remembered.

use std::ops::Range;

use fearless_simd::Simd;

use super::features::Features;
use super::field::Field;
use super::fighter::*;
use super::pack::Pack;
use super::plan::flag;
use super::surplus::split_scores;
use super::turn::Deed;
use crate::engine::simd::lanes::{Int, Mask, Operand};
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
        let running = target[LEDGER] & self.timer;
        let (fresh, restarted) = (lands & running.eq(0), lands & !running.eq(0));
        // A restart leaves the tag alone.
        let mark = self.mark.only(fresh) | self.mark & self.timer;
        target[LEDGER].add_in(lands, mark - running);

        let mut effect = self.effect;
        for part in &mut effect {
            *part = part.only(fresh);
        }
        let permanent = self.flags.has(flag::PERMANENT);
        let mut mended = effect[ENDURANCE].only(permanent);
        if uses.heals {
            mended = mended.min(target[MISSING]).only(fresh);
            target[MISSING] = target[MISSING] - mended;
            effect[ENDURANCE].assign(permanent, mended);
        }
        if uses.gentle_drain {
            target[BASE_ENDURANCE] = target[BASE_ENDURANCE] + mended;
        }
        if uses.permanent_scores {
            for (attribute, field) in [STRENGTH, AGILITY, SPEED].into_iter().zip(BASE_SCORES) {
                let base = target[field];
                let held = (base + effect[attribute]).max(0).min(MAX_SCORE as i16);
                effect[attribute].assign(permanent, held - base);
                target[field].assign(permanent, held);
            }
        }
        for (attribute, part) in effect.into_iter().enumerate() {
            target[attribute] = target[attribute] + part;
        }
        (restarted, mended)
    }
}

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// Exchanges everyone's first timer word with the one that the deed's power is in. Done
    /// before and after a turn, it lets the turn know of one word only.
    #[inline(always)]
    pub fn swap_ledger_words(&mut self, deed: &Deed<S>) {
        let later = self.plan.effect_timers.words - 1;
        for word in 0..later {
            let wanted = (deed.flags >> flag::WORD_SHIFT).eq(word as i16 + 1);
            if !wanted.any() {
                continue;
            }
            for (member, fighter) in self.pack.fighters.iter_mut().enumerate() {
                let (first, other) =
                    (fighter[LEDGER], &mut self.pack.later_words[member * later + word]);
                fighter[LEDGER].assign(wanted, *other);
                other.assign(wanted, first);
            }
        }
    }

    /// The close of a round. The scores of the fallen change too, but nothing reads them.
    #[inline(always)]
    pub fn end_due_effects(&mut self) {
        let (effect_timers, supers, uses) = (&self.plan.effect_timers, self.supers(), self.uses());
        let Pack {
            fighters,
            posts,
            surpluses,
            later_words,
            ring,
            tick,
            round,
            standing,
            playing,
            ..
        } = &mut self.pack;
        let (fighters, ring, round) =
            (&mut fighters[..supers], ring.as_mut_slice(), round.narrow());
        let later = if uses.later_words { effect_timers.words - 1 } else { 0 };
        let later_word = |member, word| (later > 0 && word > 0).then(|| member * later + word - 1);

        // A tick's place in the ring has everyone's first word, and then all the later ones.
        let (tick, ring_mask) = (*tick, effect_timers.ring_len - 1);
        let start = |back: usize| (tick.wrapping_sub(back) & ring_mask) * supers * (1 + later);
        let (firsts, laters) = ring[start(0)..].split_at_mut(supers);
        for (kept, fighter) in firsts.iter_mut().zip(&*fighters) {
            *kept = fighter[LEDGER];
        }
        if later > 0 {
            laters[..later_words.len()].copy_from_slice(later_words);
        }

        let run = |of: &Range<usize>| of.start..if DUEL { of.start + 1 } else { of.end };
        for (members, count) in &effect_timers.counts {
            // In a young battle, the ring that far back is an earlier battle's.
            let field = count.field.like(round).only(round.gt(count.rounds));
            let (past, shift) = (&ring[start(count.ticks)..], count.shift);
            let (counted, mut undoing) = (count.field.like(round), [round; 4]);
            for (all, part) in undoing.iter_mut().zip(&count.undoing) {
                *all = part.like(round);
            }
            for (fighter, member) in fighters[run(members)].iter_mut().zip(members.start..) {
                let later = later_word(member, count.word);
                let ending = (past[later.map_or(member, |place| supers + place)] & field) >> shift;
                if uses.vast_scores {
                    surpluses[member].undo(fighter, ending, &count.undoing);
                } else {
                    for (attribute, &part) in undoing.iter().enumerate() {
                        fighter[attribute] = fighter[attribute] + ending * part;
                    }
                }
                let bits = later.map_or(&mut fighter[LEDGER], |place| &mut later_words[place]);
                *bits = *bits - (*bits & counted);
            }
        }
        for &(ref members, timer) in &effect_timers.timers {
            for (fighter, member) in fighters[run(members)].iter_mut().zip(members.start..) {
                let later = later_word(member, timer.word);
                let bits = later.map_or(&mut fighter[LEDGER], |place| &mut later_words[place]);
                let held = *bits & timer.field;
                let ends = held.eq(timer.last);
                *bits = *bits - (*bits & timer.bits).min(timer.step).max(held.only(ends));
                if uses.vast_scores {
                    surpluses[member].undo(fighter, 1.like(held).only(ends), &timer.undoing);
                } else {
                    for (attribute, &part) in timer.undoing.iter().enumerate() {
                        fighter[attribute].add_in(ends, part);
                    }
                }
            }
        }
        if uses.vast_scores {
            split_scores(self.simd, fighters, surpluses);
        }

        if effect_timers.fragile.is_empty() {
            return;
        }
        for &member in &effect_timers.fragile {
            let (post, is_spent) = (&mut posts[member], fighters[member].is_spent(uses));
            let fallen = *playing & !post.is_down().narrow() & is_spent;
            post.fell(fallen.widen());
            let team = self.plan.scenario.team_of(member);
            standing[team as usize].add_in(fallen, -1);
        }
        self.pack.end_decided_battles();
    }
}
