//! Moving into range, in the scalar engine's order of float operations.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::picking::Who;
use super::turn::Deed;
use crate::engine::simd::lanes::{Mask, Real, WideMask};
use crate::model::SLACK;

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// Moves if necessary, and gives the lanes in which the target is then in range, and those that moved.
    ///
    /// The target's place is read only where the squared distance that it is `within` is too far.
    #[inline(always)]
    pub fn move_into_range(
        &mut self,
        who: Who<S>,
        actor: &Fighter<S>,
        post: &mut Post<S>,
        (main, within): (Who<S>, Real<S>),
        deed: &Deed<S>,
        acting: Mask<S>,
    ) -> (Mask<S>, Mask<S>) {
        let heights = self.uses().heights;
        let doubtful = acting & main.member.ne(who.member) & !deed.reaches(within).narrow();
        if !doubtful.any() {
            return (acting, doubtful);
        }
        let target = main.find(&self.pack.posts, heights);
        let squared = post.distance_squared(&target, heights);
        let moving = doubtful.widen() & !deed.reaches(squared);
        let (fraction, arrives) = self.step(actor, deed, squared.sqrt());
        for axis in axes(heights) {
            let moved = post.place[axis].as_real() + target.apart(post, axis) * fraction;
            post.place[axis].assign(moving, moved.bits());
        }
        who.relocate(&mut self.pack.posts, post, moving, heights);
        (acting & !(moving & !arrives).narrow(), moving.narrow())
    }

    /// What part of the way to its target the actor goes, and whether that brings it in range.
    #[inline(always)]
    pub fn step(
        &self,
        actor: &Fighter<S>,
        deed: &Deed<S>,
        distance: Real<S>,
    ) -> (Real<S>, WideMask<S>) {
        let mut step = distance - deed.range;
        if self.plan.scenario.moves_by_speed {
            step = step.min(actor.current(SPEED, self.uses()).widen().to_real());
        }
        (step / distance, (distance - step).le(deed.range + SLACK))
    }
}

impl<S: Simd> Deed<S> {
    /// Whether a target at this squared distance is in range.
    #[inline(always)]
    pub fn reaches(&self, squared: Real<S>) -> WideMask<S> {
        let reach = self.range + SLACK;
        squared.le(reach * reach)
    }
}
