//! Timed effects that can take strength, agility or speed past 16 bits.
//!
//! Such a score is split between the fighter, whose part is held to 0..=9999, and a 32-bit
//! *surplus*. One more effect then fits the fighter's part, so a turn need know nothing of this.

use fearless_simd::Simd;

use super::fighter::{AGILITY, ENDURANCE, Fighter, SPEED, STRENGTH};
use crate::engine::simd::lanes::{Int, Operand, Same, Word};
use crate::model::limits::MAX_SCORE;

const SCORES: [usize; 3] = [STRENGTH, AGILITY, SPEED];

#[derive(Clone, Copy)]
pub struct Surplus<S: Simd>(pub [Word<S>; SCORES.len()]);

impl<S: Simd> Surplus<S> {
    /// Ends `count` effects of one power, which together may not fit 16 bits.
    #[inline(always)]
    pub fn undo(&mut self, fighter: &mut Fighter<S>, count: Int<S>, undoing: &[Same; 4]) {
        fighter[ENDURANCE] = fighter[ENDURANCE] + count * undoing[ENDURANCE];
        for (surplus, attribute) in self.0.iter_mut().zip(SCORES) {
            *surplus = *surplus + count.widen() * undoing[attribute].like(count).widen();
        }
    }
}

/// Splits everyone's scores anew, after effects have landed or ended.
#[inline(never)]
pub fn split_scores<S: Simd>(simd: S, fighters: &mut [Fighter<S>], surpluses: &mut [Surplus<S>]) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (fighter, surplus) in fighters.iter_mut().zip(surpluses) {
                for (surplus, attribute) in surplus.0.iter_mut().zip(SCORES) {
                    let total = *surplus + fighter[attribute].widen();
                    fighter[attribute] = total.narrow().max(0).min(MAX_SCORE as i16);
                    *surplus = total - fighter[attribute].widen();
                }
            }
        },
    );
}
