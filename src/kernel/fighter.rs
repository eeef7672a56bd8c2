//! A super in all lanes, and picking a different super in each lane.

use std::ops::{Index, IndexMut};

use fearless_simd::Simd;

use super::lanes::{Int, LanesIn, Mask, Real, lanes};
use super::plan::Features;
use crate::dice::layout::MEMBER_MASK;
use crate::model::limits::MAX_SCORE;

/// Base score plus timed effects, not yet held to 0..=9999.
pub const STRENGTH: usize = 0;
pub const ENDURANCE: usize = 1;
pub const AGILITY: usize = 2;
pub const SPEED: usize = 3;
/// How far base endurance is below its starting value. Right only if the plan uses heals.
pub const MISSING: usize = 4;
/// The first word of its ledger.
pub const LEDGER: usize = 5;
/// Damage taken that is not yet in the tally.
pub const TAKEN: usize = 6;
/// This round's initiative and tie-break, which also identify the super; or [`DOWN`].
pub const KEY: usize = 7;
pub const ACTION: usize = 8;
/// The bits of floats.
pub const X: usize = 9;
pub const Y: usize = 10;
pub const Z: usize = 11;
/// Kept only if the plan uses base scores: the four of them, then the remainder of hits.
pub const BASE: usize = 12;
pub const CARRIED: usize = 16;
const FIELDS: usize = 17;

/// Below every other key.
pub const DOWN: i32 = i32::MIN;
/// Above every key.
const NOBODY: i32 = i32::MAX;

/// Whether blending all the supers beats reading lane by lane.
#[inline(always)]
fn blends<S: Simd>(supers: usize) -> bool {
    supers <= lanes::<S>() + 2
}

#[derive(Clone, Copy)]
pub struct Fighter<S: Simd>([Int<S>; FIELDS]);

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
    /// Down, with no action.
    #[inline(always)]
    pub fn nobody(simd: S) -> Self {
        let mut fighter = Self([Int::splat(simd, 0); FIELDS]);
        fighter[KEY] = Int::splat(simd, DOWN);
        fighter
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
        if uses.high_scores { floored.min(MAX_SCORE) } else { floored }
    }

    #[inline(always)]
    pub fn is_standing(&self) -> Mask<S> {
        self[KEY].gt(DOWN)
    }

    /// Below 1, the super goes down.
    #[inline(always)]
    pub fn life(&self, uses: Features) -> Int<S> {
        if !uses.gentle_drain {
            self[ENDURANCE]
        } else {
            self[ENDURANCE].max(self[BASE + ENDURANCE])
        }
    }

    /// With no heights, the third term is exactly 0.
    #[inline(always)]
    pub fn distance_squared(&self, other: &Self, heights: bool) -> Real<S> {
        let (x, y) = (self.apart(other, X), self.apart(other, Y));
        let flat = x * x + y * y;
        if heights { flat + self.apart(other, Z) * self.apart(other, Z) } else { flat }
    }

    #[inline(always)]
    pub fn apart(&self, other: &Self, axis: usize) -> Real<S> {
        self[axis].as_real() - other[axis].as_real()
    }
}

/// One super in each lane, named by its key.
#[derive(Clone, Copy)]
pub struct Who<S: Simd> {
    pub key: Int<S>,
    /// The byte that this round's member indices are XORed with.
    pub salt: Int<S>,
}

impl<S: Simd> Who<S> {
    #[inline(always)]
    pub fn member(self) -> Int<S> {
        (self.key ^ self.salt) & MEMBER_MASK as i32
    }

    /// Copies these fields of each lane's super into `picked`. Where that super has gone down
    /// since the key was made, they are some other super's, so its [`KEY`] differs.
    #[inline(always)]
    pub fn pick<const N: usize>(
        self,
        fighters: &[Fighter<S>],
        fields: [usize; N],
        picked: &mut Fighter<S>,
    ) {
        let mut values = [self.key; N];
        if blends::<S>(fighters.len()) {
            for i in 0..N {
                values[i] = fighters[0][fields[i]];
            }
            for fighter in &fighters[1..] {
                let is_it = fighter[KEY].eq(self.key);
                for i in 0..N {
                    values[i].assign(is_it, fighter[fields[i]]);
                }
            }
        } else {
            let (members, mut found) = (self.member().min(fighters.len() as i32 - 1), values);
            for lane in 0..lanes::<S>() {
                let fighter = &fighters[members.get(lane) as usize];
                for i in 0..N {
                    found[i].set(lane, fighter[fields[i]].get(lane));
                }
            }
            values = found;
        }
        for i in 0..N {
            picked[fields[i]] = values[i];
        }
    }

    /// Copies these fields back, in the lanes of `mask`.
    #[inline(always)]
    pub fn put<const N: usize>(
        self,
        fighters: &mut [Fighter<S>],
        fields: [usize; N],
        picked: &Fighter<S>,
        mask: Mask<S>,
    ) {
        let mut values = [self.key; N];
        for i in 0..N {
            values[i] = picked[fields[i]];
        }
        if blends::<S>(fighters.len()) {
            let key = self.key.when(mask, NOBODY);
            for fighter in fighters {
                let is_it = fighter[KEY].eq(key);
                for i in 0..N {
                    fighter[fields[i]].assign(is_it, values[i]);
                }
            }
        } else {
            let (members, changed) = (self.member(), values);
            for lane in LanesIn(mask.bits()) {
                let fighter = &mut fighters[members.get(lane) as usize];
                for i in 0..N {
                    fighter[fields[i]].set(lane, changed[i].get(lane));
                }
            }
        }
    }
}
