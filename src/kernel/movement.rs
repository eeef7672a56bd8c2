//! Moving into range, in the scalar engine's order of float operations.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::{Mask, Real};
use crate::model::{Movement, SLACK};

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// Moves if necessary, and gives the lanes in which the target is then in range.
    #[inline(always)]
    pub fn move_into_range(
        &mut self,
        who: Who<S>,
        actor: &mut Fighter<S>,
        target: &Fighter<S>,
        range: Real<S>,
        acting: Mask<S>,
    ) -> Mask<S> {
        let (supers, uses) = (self.supers(), self.uses());
        let (reach, squared) = (range + SLACK, actor.distance_squared(target, uses.heights));
        let moving = acting & !squared.le(reach * reach);
        if !moving.any() {
            return acting;
        }
        let distance = squared.sqrt();
        let step = match self.plan.rules.movement {
            Movement::Speed => (distance - range).min(actor.current(SPEED, uses).to_real()),
            Movement::Unlimited => distance - range,
        };
        let fraction = step / distance;
        for axis in [X, Y, Z] {
            let moved = actor[axis].as_real() + target.apart(actor, axis) * fraction;
            actor[axis].assign(moving, moved.bits());
        }
        who.put(&mut self.fighters[..supers], [X, Y], actor, moving);
        if uses.heights {
            who.put(&mut self.fighters[..supers], [Z], actor, moving);
        }
        acting & (!moving | (distance - step).le(reach))
    }
}
