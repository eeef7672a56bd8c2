//! Moving into range, in the scalar engine's order of float operations.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::Mask;
use super::picking::Who;
use super::turn::Deed;
use crate::model::{Movement, SLACK};

impl<S: Simd, const DUEL: bool, const SCOPE: u8> Field<'_, S, DUEL, SCOPE> {
    /// Moves if necessary, and gives the lanes in which the target is then in range.
    #[inline(always)]
    pub fn move_into_range(
        &mut self,
        who: Who<S>,
        actor: &Fighter<S>,
        post: &mut Post<S>,
        main: Who<S>,
        deed: &Deed<S>,
        acting: Mask<S>,
    ) -> Mask<S> {
        let (supers, uses, range) = (self.supers(), self.uses(), deed.range);
        let (mut target, mut squared) = (*post, self.duel_gap_squared);
        if !DUEL {
            target = main.find(&self.candidates, &self.pack.posts, uses.heights);
            squared = post.distance_squared(&target, uses.heights);
        }
        let reach = range + SLACK;
        let moving = (acting & main.member.ne(who.member)).widen() & !squared.le(reach * reach);
        if !moving.any() {
            return acting;
        }
        if DUEL {
            let both = &self.pack.posts[..2];
            (*post, target) =
                (who.find(both, both, uses.heights), main.find(both, both, uses.heights));
        }
        let distance = squared.sqrt();
        let step = match self.plan.rules.movement {
            Movement::Speed => (distance - range).min(actor.current(SPEED, uses).widen().to_real()),
            Movement::Unlimited => distance - range,
        };
        let fraction = step / distance;
        let before = *post;
        for axis in 0..3 {
            let moved = before.place[axis].as_real() + target.apart(&before, axis) * fraction;
            post.place[axis].assign(moving, moved.bits());
        }
        who.relocate(&mut self.pack.posts[..supers], [&before, post], moving, uses.heights);
        self.measure_duel_gap();
        acting & (!moving | (distance - step).le(reach)).narrow()
    }

    /// A duel has only one distance, and most of it is fought standing still.
    #[inline(always)]
    pub fn measure_duel_gap(&mut self) {
        if DUEL {
            self.duel_gap_squared =
                self.pack.posts[0].distance_squared(&self.pack.posts[1], self.uses().heights);
        }
    }
}
