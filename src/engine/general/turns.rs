//! Who is to act at each place in the round.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::columns::{ByFighter, ByLane, MOST_LANES};
use super::{Fighter, Row};
use crate::engine::simd::lanes::can_shuffle;

/// No fighter has every bit set, as so many lanes leave no room for so many seats.
const NOBODY: u32 = u32::MAX;

pub struct Turns {
    /// The lanes of one place are side by side, so that vectors can list its turns.
    fighters: Box<ByFighter<u32>>,
    lanes: usize,
    seats: usize,
}

impl Turns {
    /// Each lane must be filled or cleared before it is listed.
    pub fn new(lanes: usize, seats: usize) -> Self {
        Self { fighters: ByFighter::boxed(), lanes, seats }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, fighter: Fighter, goes_on: bool) {
        self.fighters[place * self.lanes + fighter.team() / 2] =
            select_unpredictable(goes_on, fighter.0, NOBODY);
    }

    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        (0..self.seats).for_each(|place| self.fighters[place * self.lanes + lane] = NOBODY);
    }

    /// Says how many rows it gave.
    #[inline(always)]
    pub fn list<S: Simd>(&self, simd: S, place: usize, rows: &mut ByLane<Row>) -> usize {
        let (mut left, mut count) = (self.fighters.range(place * self.lanes, self.lanes), 0);
        while can_shuffle::<S>()
            && let Some((some, rest)) = left.split_at_checked(S::u32s::LEN)
        {
            let some = S::u32s::from_slice(simd, some);
            let go_on = some.simd_ne(NOBODY);
            let listed = some.compress(go_on);
            for (row, &fighter) in
                rows[count..count + S::u32s::LEN].iter_mut().zip(listed.as_slice())
            {
                *row = Row::of(Fighter(fighter));
            }
            (left, count) = (rest, count + go_on.to_bitmask().count_ones() as usize);
        }
        for &fighter in left {
            rows[count % MOST_LANES] = Row::of(Fighter(fighter));
            count += usize::from(fighter != NOBODY);
        }
        count
    }
}
