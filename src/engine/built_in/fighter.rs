//! A super in all lanes.

use std::ops::{Index, IndexMut};

use fearless_simd::Simd;

use super::features::Features;
use crate::engine::simd::lanes::{Int, Mask, Operand, Real, WideMask, Word};
use crate::model::limits::MAX_SCORE;

/// Base score plus timed effects, not yet held to 0..=9999.
pub const STRENGTH: usize = 0;
pub const ENDURANCE: usize = 1;
pub const AGILITY: usize = 2;
pub const SPEED: usize = 3;
/// How far base endurance is below its starting value.
pub const MISSING: usize = 4;
/// Its first timer word.
pub const LEDGER: usize = 5;
/// Damage taken that is not yet in the tally, without a sign.
pub const TAKEN: usize = 6;
/// The fields above are all that a plain scenario keeps from round to round.
pub const PLAIN_FIELDS: usize = 7;
/// What it will do in this round, and where that is tallied.
pub const ACTION: usize = 7;
pub const SLOT: usize = 8;
/// Kept only under a gentle drain.
pub const BASE_ENDURANCE: usize = 9;
/// The halves of the remainder of hits. Kept only when rounding carries.
pub const CARRIED: [usize; 2] = [10, 11];
/// Base strength, agility and speed. Kept only if permanent effects change them.
pub const BASE_SCORES: [usize; 3] = [12, 13, 14];
pub const FIELDS: usize = 15;

/// The fields past [`PLAIN_FIELDS`] that a scenario keeps from round to round.
pub fn uncommon_fields(uses: Features) -> Vec<usize> {
    let groups: [(bool, &[usize]); 3] = [
        (uses.gentle_drain, &[BASE_ENDURANCE]),
        (uses.carry, &CARRIED),
        (uses.permanent_scores, &BASE_SCORES),
    ];
    groups
        .into_iter()
        .filter(|(is_used, _)| *is_used)
        .flat_map(|(_, fields)| fields)
        .copied()
        .collect()
}

/// Below every other key.
pub const DOWN: i32 = i32::MIN;

/// Everything about a super that comes in 16 bits.
#[derive(Clone, Copy)]
pub struct Fighter<S: Simd>(pub [Int<S>; FIELDS]);

impl<S: Simd> Index<usize> for Fighter<S> {
    type Output = Int<S>;

    #[inline(always)]
    fn index(&self, field: usize) -> &Int<S> {
        &self.0[field]
    }
}

impl<S: Simd> IndexMut<usize> for Fighter<S> {
    #[inline(always)]
    fn index_mut(&mut self, field: usize) -> &mut Int<S> {
        &mut self.0[field]
    }
}

impl<S: Simd> Fighter<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        Self([Int::splat(simd, 0); FIELDS])
    }

    #[inline(always)]
    pub fn taken(&self, lane: usize) -> i32 {
        (self[TAKEN].get(lane) as u16).into()
    }

    /// A current score of a standing super.
    #[inline(always)]
    pub fn current(&self, attribute: usize, uses: Features) -> Int<S> {
        let score = self[attribute];
        let floored = if attribute != ENDURANCE {
            score.max(0)
        } else if uses.gentle_drain {
            score.max(1)
        } else {
            score
        };
        if uses.high_scores { floored.min(MAX_SCORE as i16) } else { floored }
    }

    /// The lanes where a standing super must go down.
    #[inline(always)]
    pub fn is_spent(&self, uses: Features) -> Mask<S> {
        let mut life = self[ENDURANCE];
        if uses.gentle_drain {
            life = life.max(self[BASE_ENDURANCE]);
        }
        life.lt(1)
    }
}

/// Where a super stands, on the field and in the round.
#[derive(Clone, Copy)]
pub struct Post<S: Simd> {
    /// This round's initiative and tie-break, which also identify the super; or [`DOWN`] if it was
    /// down when the round began.
    pub key: Word<S>,
    /// The bits of floats. The third is kept only if the plan uses heights.
    pub place: [Word<S>; 3],
}

/// The x of the fallen. It is not a number, so they are never nearest and never in range.
pub const NOWHERE: i32 = -1;

#[inline(always)]
pub fn axes(heights: bool) -> impl Iterator<Item = usize> {
    (0..3).take_while(move |&axis| axis < 2 || heights)
}

impl<S: Simd> Post<S> {
    #[inline(always)]
    pub fn nobody(simd: S) -> Self {
        Self { key: Word::splat(simd, DOWN), place: [Word::splat(simd, NOWHERE); 3] }
    }

    #[inline(always)]
    pub fn is_down(&self) -> WideMask<S> {
        self.place[0].eq(NOWHERE)
    }

    #[inline(always)]
    pub fn fell(&mut self, felled: WideMask<S>) {
        self.place[0] = self.place[0] | NOWHERE.like(self.key).only(felled);
    }

    /// With no heights, the third term is exactly 0.
    #[inline(always)]
    pub fn distance_squared(&self, other: &Self, heights: bool) -> Real<S> {
        let (x, y, z) = (self.apart(other, 0), self.apart(other, 1), self.apart(other, 2));
        if heights { x * x + y * y + z * z } else { x * x + y * y }
    }

    #[inline(always)]
    pub fn apart(&self, other: &Self, axis: usize) -> Real<S> {
        self.place[axis].as_real() - other.place[axis].as_real()
    }
}
