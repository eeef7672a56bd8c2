//! Whom a turn is aimed at.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::picking::Who;
use super::plan::flag;
use super::turn::Deed;
use crate::engine::simd::lanes::{Real, WideMask, Word};
use crate::model::SLACK;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// The main target, and a squared distance that it is within.
    #[inline(always)]
    pub fn main_target(
        &mut self,
        who: Who<S>,
        actor: &Post<S>,
        deed: &Deed<S>,
    ) -> (Who<S>, Real<S>) {
        let (nearest, within) = if self.uses().heights {
            self.nearest(actor, deed.at_team_b.widen(), true)
        } else {
            self.nearest(actor, deed.at_team_b.widen(), false)
        };
        let key = who.key.when(deed.flags.has(flag::ON_CASTER).widen(), nearest);
        (Who::new(key, self.salt), within)
    }

    /// The key of the nearest on one team, and the greatest squared distance that ties with it.
    ///
    /// The actor counts as fallen, and is its own target if that leaves nobody.
    #[inline(always)]
    fn nearest(
        &mut self,
        actor: &Post<S>,
        of_team_b: WideMask<S>,
        heights: bool,
    ) -> (Word<S>, Real<S>) {
        let (team_a, team_b) = self.pack.posts.split_at(self.plan.size_of_a);
        let (smaller, larger, of_larger) = if team_a.len() <= team_b.len() {
            (team_a, team_b, of_team_b)
        } else {
            (team_b, team_a, !of_team_b)
        };
        let last = &smaller[smaller.len() - 1];
        let mut least = Real::splat(self.simd, f32::INFINITY);
        for (position, (candidate, one)) in self.candidates.iter_mut().zip(larger).enumerate() {
            // The smaller team's last member stands in for the places that it lacks.
            let (other, mut post) = (smaller.get(position).unwrap_or(last), *actor);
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
        for (key, squared) in &self.candidates {
            earliest = earliest.max(key.when(squared.le(tied * tied), DOWN));
        }
        (actor.key.when(earliest.eq(DOWN), earliest), tied * tied)
    }
}
