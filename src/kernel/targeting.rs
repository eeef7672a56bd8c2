//! Whom a turn is aimed at.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Real, WideMask, Word};
use super::picking::{Who, masks_posts};
use super::plan::flag;
use super::turn::Deed;
use crate::model::SLACK;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    #[inline(always)]
    pub fn main_target(&mut self, who: Who<S>, actor: &Post<S>, deed: &Deed<S>) -> Who<S> {
        if DUEL {
            return Who { member: (who.member ^ 1).when(deed.hostile, who.member), ..who };
        }
        let nearest = if self.uses().heights {
            self.nearest(actor, deed.at_team_b.widen(), true)
        } else {
            self.nearest(actor, deed.at_team_b.widen(), false)
        };
        Who::new(who.key.when(deed.flags.has(flag::ON_CASTER).widen(), nearest), self.salt)
    }

    /// The key of the nearest on one team, whose posts are left in `candidates` if
    /// [`Who::find`] will read them.
    ///
    /// The actor counts as fallen, and is its own target if that leaves nobody.
    #[inline(always)]
    fn nearest(&mut self, actor: &Post<S>, of_team_b: WideMask<S>, heights: bool) -> Word<S> {
        let (team_a, team_b) = self.pack.posts.split_at(self.plan.size_of_a);
        let (smaller, larger, of_larger) = if team_a.len() <= team_b.len() {
            (team_a, team_b, of_team_b)
        } else {
            (team_b, team_a, !of_team_b)
        };
        let (last, keeps_places) = (&smaller[smaller.len() - 1], masks_posts::<S>(larger.len()));
        let mut least = Real::splat(self.simd, f32::INFINITY);
        let scratch = self.candidates.iter_mut().zip(&mut self.squared_distances);
        for (position, ((candidate, distance), one)) in scratch.zip(larger).enumerate() {
            // The smaller team's last member stands in for the places that it lacks.
            let (other, mut post) = (smaller.get(position).unwrap_or(last), *actor);
            post.key = one.key.when(of_larger, other.key);
            for axis in axes(heights) {
                post.place[axis] = one.place[axis].when(of_larger, other.place[axis]);
                if keeps_places {
                    candidate.place[axis] = post.place[axis];
                }
            }
            post.fell(post.key.eq(actor.key));
            (candidate.key, *distance) = (post.key, actor.distance_squared(&post, heights));
            least = least.min_number(*distance);
        }
        let tied = least.sqrt() + SLACK;
        let mut earliest = Word::splat(self.simd, DOWN);
        for (candidate, squared) in self.candidates.iter().zip(&self.squared_distances) {
            earliest = earliest.max(candidate.key.when(squared.le(tied * tied), DOWN));
        }
        actor.key.when(earliest.eq(DOWN), earliest)
    }
}
