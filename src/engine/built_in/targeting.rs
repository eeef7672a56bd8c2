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
        let (team_a, team_b) = self.pack.posts.split_at(self.plan.size_of_a);
        let (smaller, larger, of_larger) = if team_a.len() <= team_b.len() {
            (team_a, team_b, of_team_b)
        } else {
            (team_b, team_a, !of_team_b)
        };
        // The larger team's further places are looked through only if some lane aims at it.
        let further = if (of_larger & aiming).any() { &larger[smaller.len()..] } else { &[] };
        let (paired, unpaired) = self.candidates.split_at_mut(smaller.len());
        let (of_larger, far) = (of_larger.widen(), Real::splat(self.simd, f32::INFINITY));
        let mut least = far;
        for (candidate, one) in unpaired.iter_mut().zip(further) {
            let mut post = *one;
            post.fell(post.key.eq(actor.key));
            candidate.1 = actor.distance_squared(&post, heights);
            least = least.min_number(candidate.1);
        }
        if !further.is_empty() {
            least = least.bits().when(of_larger, far.bits()).as_real();
        }
        for ((candidate, one), other) in paired.iter_mut().zip(larger).zip(smaller) {
            let mut post = *actor;
            post.key = one.key.when(of_larger, other.key);
            for axis in axes(heights) {
                post.place[axis] = one.place[axis].when(of_larger, other.place[axis]);
            }
            post.fell(post.key.eq(actor.key));
            *candidate = (post.key, actor.distance_squared(&post, heights));
            least = least.min_number(candidate.1);
        }
        let tied = least.sqrt() + SLACK;
        let mut earliest = Word::splat(self.simd, DOWN);
        for ((_, squared), one) in unpaired.iter().zip(further) {
            earliest = earliest.max(one.key.when(squared.le(tied * tied), DOWN));
        }
        if !further.is_empty() {
            earliest = earliest.when(of_larger, DOWN);
        }
        for (key, squared) in &*paired {
            earliest = earliest.max(key.when(squared.le(tied * tied), DOWN));
        }
        (actor.key.when(earliest.eq(DOWN), earliest), tied * tied)
    }
}
