//! Whom a turn is aimed at.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::picking::Who;
use super::plan::flag;
use super::turn::Deed;
use crate::engine::simd::lanes::{Mask, Real, Word};
use crate::model::SLACK;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// The main target, and a squared distance that it is within.
    #[inline(always)]
    pub fn main_target(
        &mut self,
        who: Who<S>,
        actor: &Post<S>,
        deed: &Deed<S>,
        acting: Mask<S>,
    ) -> (Who<S>, Real<S>) {
        let on_caster = deed.flags.has(flag::ON_CASTER);
        let aiming = acting & !on_caster;
        let (nearest, within) = if self.uses().heights {
            self.nearest(actor, deed.at_team_b, aiming, true)
        } else {
            self.nearest(actor, deed.at_team_b, aiming, false)
        };
        let key = who.key.when(on_caster.widen(), nearest);
        (Who::new(key, self.salt), within)
    }

    /// The key of the nearest on one team, and the greatest squared distance that ties with it.
    ///
    /// The actor counts as fallen, and is its own target if that leaves nobody.
    #[inline(always)]
    fn nearest(
        &mut self,
        actor: &Post<S>,
        of_team_b: Mask<S>,
        aiming: Mask<S>,
        heights: bool,
    ) -> (Word<S>, Real<S>) {
        let tied = self.measure(actor, of_team_b, aiming, heights).sqrt() + SLACK;
        let (pairs, mut earliest) = (self.plan.smaller_team, Word::splat(self.simd, DOWN));
        if self.aims_past_pairs(of_team_b, aiming) {
            let further = &self.pack.posts[self.plan.firsts[1] + pairs..];
            for ((_, squared), one) in self.candidates[pairs..].iter().zip(further) {
                earliest = earliest.max(one.key.when(squared.le(tied * tied), DOWN));
            }
            earliest = earliest.when(self.of_larger(of_team_b).widen(), DOWN);
        }
        for (key, squared) in &self.candidates[..pairs] {
            earliest = earliest.max(key.when(squared.le(tied * tied), DOWN));
        }
        (actor.key.when(earliest.eq(DOWN), earliest), tied * tied)
    }

    /// Fills in the candidates of one team, and gives the least of their squared distances.
    #[inline(always)]
    pub fn measure(
        &mut self,
        actor: &Post<S>,
        of_team_b: Mask<S>,
        aiming: Mask<S>,
        heights: bool,
    ) -> Real<S> {
        let ([smaller, larger], pairs) = (self.plan.firsts, self.plan.smaller_team);
        let (posts, of_larger) = (&self.pack.posts[..], self.of_larger(of_team_b).widen());
        let far = Real::splat(self.simd, f32::INFINITY);
        let mut least = far;
        if self.aims_past_pairs(of_team_b, aiming) {
            for (candidate, one) in
                self.candidates[pairs..].iter_mut().zip(&posts[larger + pairs..])
            {
                let mut post = *one;
                post.fell(post.key.eq(actor.key));
                candidate.1 = actor.distance_squared(&post, heights);
                least = least.min_number(candidate.1);
            }
            least = least.bits().when(of_larger, far.bits()).as_real();
        }
        let [smaller, larger] = [&posts[smaller..][..pairs], &posts[larger..][..pairs]];
        for ((candidate, one), other) in
            self.candidates[..pairs].iter_mut().zip(larger).zip(smaller)
        {
            let mut post = *actor;
            post.key = one.key.when(of_larger, other.key);
            for axis in axes(heights) {
                post.place[axis] = one.place[axis].when(of_larger, other.place[axis]);
            }
            post.fell(post.key.eq(actor.key));
            *candidate = (post.key, actor.distance_squared(&post, heights));
            least = least.min_number(candidate.1);
        }
        least
    }

    #[inline(always)]
    fn of_larger(&self, of_team_b: Mask<S>) -> Mask<S> {
        if self.plan.firsts[0] == 0 { of_team_b } else { !of_team_b }
    }

    /// The teams are looked through side by side, and the rest of the larger only if need be.
    #[inline(always)]
    pub fn aims_past_pairs(&self, of_team_b: Mask<S>, aiming: Mask<S>) -> bool {
        self.plan.larger_team > self.plan.smaller_team && (self.of_larger(of_team_b) & aiming).any()
    }
}
