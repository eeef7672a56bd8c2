//! The dice of own rules, for each row.

use fearless_simd::prelude::*;

use super::{Column, Register, WIDTH};
use crate::engine::dice::{Bits, words_at};
use crate::engine::simd::lanes::{Operand, Word, lanes};
use crate::formula::{Keep, Throw};

/// The halves of each row's key, and of its moment.
#[repr(align(64))]
pub struct Addresses {
    pub keys: [[i32; WIDTH]; 2],
    pub moments: [[i32; WIDTH]; 2],
}

impl<S: Simd> Bits for Word<S> {
    #[inline(always)]
    fn same(self, value: u32) -> Self {
        (value as i32).like(self)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn turned(self, bits: u32) -> Self {
        self << bits | self >> (u32::BITS - bits)
    }
}

impl Addresses {
    /// For the rows from `row` on.
    #[inline(always)]
    pub(super) fn words<S: Simd>(&self, simd: S, row: usize, site: u32, pair: u32) -> [Word<S>; 2] {
        let Self { keys: [low, high], moments: [turns, blows] } = self;
        let key = [Word::load(simd, &low[row..]), Word::load(simd, &high[row..])];
        words_at(
            [Word::load(simd, &turns[row..]), Word::load(simd, &blows[row..])],
            key,
            site,
            pair,
        )
    }

    /// Keeping several of the highest or lowest takes sorting, row by row.
    #[inline(never)]
    fn sorted_dice(&self, row: usize, site: u32, throw: Throw) -> i32 {
        let [key, moment] =
            [&self.keys, &self.moments].map(|it| [it[0][row] as u32, it[1][row] as u32]);
        throw.result(|die| words_at(moment, key, site, die / 2)[die as usize % 2]) as i32
    }
}

#[inline(always)]
pub fn die<S: Simd>(
    simd: S,
    rows: usize,
    addresses: &Addresses,
    site: u32,
    all: &mut [Column<i32>],
    [sides, out]: [Register; 2],
) {
    for row in (0..rows).step_by(lanes::<S>()) {
        let [words, _] = addresses.words(simd, row, site, 0);
        (below(words, Word::load(simd, &all[sides].0[row..])) + 1).store(&mut all[out].0[row..]);
    }
}

#[inline(always)]
pub fn dice<S: Simd>(
    simd: S,
    rows: usize,
    addresses: &Addresses,
    (keep, site): (Keep, u32),
    all: &mut [Column<i32>],
    [counts, sides]: [Register; 2],
    out: Register,
) {
    if !matches!(keep, Keep::All | Keep::Highest(1) | Keep::Lowest(1)) {
        for row in 0..rows {
            let (count, sides) = (all[counts].0[row] as u32, all[sides].0[row] as u32);
            all[out].0[row] = addresses.sorted_dice(row, site, Throw::Dice { count, sides, keep });
        }
        return;
    }
    for row in (0..rows).step_by(lanes::<S>()) {
        let counts = Word::load(simd, &all[counts].0[row..]);
        let sides = Word::load(simd, &all[sides].0[row..]);
        // Faces count from 0 here, so a die that is not rolled adds nothing.
        let (mut kept, mut left) = (Word::splat(simd, 0), counts);
        for pair in 0.. {
            let [first, second] = addresses.words(simd, row, site, pair);
            let (first, second) = (below(first, sides), below(second, sides));
            let [has_first, has_second] = [left.gt(0), left.gt(1)];
            kept = match keep {
                Keep::Highest(_) => kept.max(first.only(has_first)).max(second.only(has_second)),
                Keep::Lowest(_) => {
                    kept.max((sides - first).only(has_first)).max((sides - second).only(has_second))
                }
                _ => kept + first.only(has_first) + second.only(has_second),
            };
            left = left - 2;
            if !left.gt(0).any() {
                break;
            }
        }
        let result = match keep {
            Keep::Highest(_) => (kept + 1).only(counts.gt(0)),
            Keep::Lowest(_) => (sides - kept + 1).only(counts.gt(0)),
            _ => kept + counts,
        };
        result.store(&mut all[out].0[row..]);
    }
}

/// [`Throw::face`], less 1.
#[inline(always)]
pub fn below<S: Simd>(words: Word<S>, sides: Word<S>) -> Word<S> {
    Word([high_product::<S>(words.0[0], sides.0[0]), high_product::<S>(words.0[1], sides.0[1])])
}

/// The high half of the product, without signs.
#[inline(always)]
fn high_product<S: Simd>(one: S::i32s, other: S::i32s) -> S::i32s {
    let (one, other): (S::u64s, S::u64s) = (one.bitcast(), other.bitcast());
    let low_halves = u64::from(u32::MAX);
    let (even, odd) = ((one & low_halves) * (other & low_halves), (one >> 32) * (other >> 32));
    (even >> 32 | odd & !low_halves).bitcast()
}
