//! Moving into range, in the scalar engine's order of float operations.

use fearless_simd::Simd;

use super::field::Field;
use super::fighter::*;
use super::lanes::Mask;
use super::turn::Deed;
use crate::model::{Movement, SLACK};

impl<S: Simd, const DUEL: bool, const PLAIN: bool> Field<'_, S, DUEL, PLAIN> {
    /// Moves if necessary, and gives the lanes in which the target is then in range. Outside a
    /// duel, the actor's place must have been picked.
    #[inline(always)]
    pub fn move_into_range(
        &mut self,
        who: Who<S>,
        actor: &mut Fighter<S>,
        main: Who<S>,
        deed: &Deed<S>,
        acting: Mask<S>,
    ) -> Mask<S> {
        let (supers, uses, range) = (self.supers(), self.uses(), deed.range);
        let mut target = Fighter::nobody(self.simd);
        let squared = if DUEL {
            self.duel_gap_squared.when(deed.hostile, 0.0)
        } else {
            self.pick_place(main, &mut target);
            actor.distance_squared(&target, uses.heights)
        };
        let reach = range + SLACK;
        let moving = acting & !squared.le(reach * reach);
        if !moving.any() {
            return acting;
        }
        if DUEL {
            self.pick_place(who, actor);
            self.pick_place(main, &mut target);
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
        self.measure_duel_gap();
        acting & (!moving | (distance - step).le(reach))
    }

    #[inline(always)]
    fn pick_place(&self, who: Who<S>, picked: &mut Fighter<S>) {
        let fighters = &self.fighters[..self.supers()];
        who.pick(fighters, [X, Y], picked);
        if self.uses().heights {
            who.pick(fighters, [Z], picked);
        }
    }

    /// A duel has only one distance, and most of it is fought standing still.
    #[inline(always)]
    pub fn measure_duel_gap(&mut self) {
        if DUEL {
            self.duel_gap_squared =
                self.fighters[0].distance_squared(&self.fighters[1], self.uses().heights);
        }
    }
}
