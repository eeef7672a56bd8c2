//! Effects landing and ending. `ledger` explains how timed ones are remembered.

use fearless_simd::Simd;

use super::features::Features;
use super::field::Field;
use super::fighter::*;
use super::lanes::{Int, Mask, Operand};
use super::plan::flag;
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
    /// Exchanges everyone's first ledger word with the one that the deed's power is in. Done
    /// before and after a turn, it lets the turn know of one word only.
    #[inline(always)]
    pub fn swap_ledger_words(&mut self, deed: &Deed<S>) {
        let later = self.plan.ledger.words - 1;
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
        let (ledger, supers, uses) = (&self.plan.ledger, self.supers(), self.uses());
        let words = if uses.later_words { ledger.words } else { 1 };
        let (ring_mask, tick, round) =
            (ledger.ring_len - 1, self.pack.tick, self.pack.round.narrow());
        for member in 0..supers {
            let (fighter, constants) = (&mut self.pack.fighters[member], &self.members[member]);
            // A copy can stay in registers.
            let mut scores = *fighter.0.first_chunk::<4>().expect("four scores");
            for word in 0..words {
                let later_word = (word > 0).then(|| member * (words - 1) + word - 1);
                let (expiries, mut bits) = match later_word {
                    None => (&constants.first_word, fighter[LEDGER]),
                    Some(place) => (&constants.later_words[word - 1], self.pack.later_words[place]),
                };
                let ring =
                    &mut self.pack.ring[(member * words + word) * (ring_mask + 1)..][..=ring_mask];
                ring[tick & ring_mask] = bits;
                for count in &expiries.counts {
                    let then = ring[tick.wrapping_sub(count.ticks) & ring_mask];
                    // In a young battle, the ring that far back is an earlier battle's.
                    let ending = (then >> count.shift & count.bits).only(round.gt(count.rounds));
                    for (score, &part) in scores.iter_mut().zip(&count.undoing) {
                        *score = *score + ending * part;
                    }
                }
                for timer in &expiries.timers {
                    let ends = (bits & timer.field).eq(timer.last);
                    for (score, &part) in scores.iter_mut().zip(&timer.undoing) {
                        score.add_in(ends, part);
                    }
                    bits = bits
                        - (bits & timer.bits).min(timer.step).max(timer.last.like(bits).only(ends));
                }
                *later_word
                    .map_or(&mut fighter[LEDGER], |place| &mut self.pack.later_words[place]) =
                    bits & expiries.lasting;
            }
            fighter.0[..4].copy_from_slice(&scores);

            if constants.can_lose_endurance {
                let post = &mut self.pack.posts[member];
                let fallen = self.pack.playing & !post.is_down().narrow() & fighter.is_spent(uses);
                post.fell(fallen.widen());
                let team = self.plan.scenario.team_of(member);
                self.pack.standing[team as usize].add_in(fallen, -1);
            }
        }
        self.pack.end_decided_battles();
    }
}
