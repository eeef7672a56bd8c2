//! Short cuts for one against one.
//!
//! There is only one distance, and the first fall ends the battle. So nobody is found by its key,
//! and the posts learn who is down only at the end.

use fearless_simd::Simd;

use super::features::scope;
use super::field::Field;
use super::fighter::{Fighter, axes};
use super::picking::Who;
use super::turn::Deed;
use crate::engine::dice::layout::TIE_BITS;
use crate::engine::simd::lanes::{Mask, Operand, Word};

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    #[inline(always)]
    pub fn take_both_turns(&mut self, first_word: usize) {
        let (words, uses) = (&self.blocks.as_flattened()[first_word..][..4], self.uses());
        let (fighters, members) = (&mut self.pack.fighters[..2], &self.members[..2]);
        let (rules, hooks) = (&self.rules, &self.hooks);
        let (of_a, luck_of_a) = members[0].roll(rules, uses, hooks, (words, 0), &mut fighters[0]);
        let (mut of_b, luck_of_b) =
            members[1].roll(rules, uses, hooks, (words, 1), &mut fighters[1]);
        // The salted indices differ only in their lowest bit, which settles the last tie.
        let b_leads_by = (luck_of_b >> (16 - TIE_BITS)) - (luck_of_a >> (16 - TIE_BITS));
        of_b.add_in(b_leads_by.gt((self.salt & 1) - 1), 1);
        let (key, first) = (Word::splat(self.simd, 0), 1.like(of_a).only(of_b.gt(of_a)));
        if SCOPE != scope::USUAL {
            // Worth a second copy of the turn only here, where a turn is shortest.
            self.take_turn(Who { key, member: first }, self.pack.playing);
            self.take_turn(Who { key, member: first ^ 1 }, self.pack.playing);
        } else {
            for place in 0..2 {
                self.take_turn(Who { key, member: first ^ place }, self.pack.playing);
            }
        }
    }

    /// A duel's [`Self::move_into_range`]. Most of a duel is fought standing still.
    #[inline(always)]
    pub fn close_duel_gap(
        &mut self,
        who: Who<S>,
        actor: &Fighter<S>,
        deed: &Deed<S>,
        acting: Mask<S>,
    ) -> Mask<S> {
        let moving = acting & deed.hostile & !deed.reaches(self.duel_gap_squared).narrow();
        if !moving.any() {
            return acting;
        }
        let (fraction, arrives) = self.step(actor, deed, self.duel_gap);
        let (arrived, moving) = (acting & (!moving | arrives.narrow()), moving.widen());
        let (is_first, heights) = (who.member.eq(0).widen(), self.uses().heights);
        let [first, second] = self.pack.posts.first_chunk_mut().expect("two supers");
        for axis in axes(heights) {
            if axis > 0 && self.plan.is_in_line {
                break;
            }
            // A change of sign is exact, so one product serves for both directions.
            let way = (second.apart(first, axis) * fraction).bits();
            let (forth, back) = (way.only(moving & is_first), way.only(moving & !is_first));
            first.place[axis] = (first.place[axis].as_real() + forth.as_real()).bits();
            second.place[axis] = (second.place[axis].as_real() - back.as_real()).bits();
        }
        self.measure_duel_gap();
        arrived
    }

    #[inline(always)]
    pub fn measure_duel_gap(&mut self) {
        let [first, second] = self.pack.posts.first_chunk().expect("two supers");
        self.duel_gap_squared = first.distance_squared(second, self.uses().heights);
        self.duel_gap = self.duel_gap_squared.sqrt();
    }

    #[inline(always)]
    pub fn mark_fallen_duellists(&mut self) {
        for (post, standing) in self.pack.posts.iter_mut().zip(self.pack.standing) {
            post.fell(standing.eq(0).widen());
        }
    }
}
