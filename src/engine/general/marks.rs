//! Some members of a team, as a bit for each.

use std::num::NonZero;

use super::Row;
use crate::model::limits;

/// By place among the team's seats.
pub type Marks = u128;

/// Marks are worked on a byte at a time, and so their members this many at a time.
pub const BLOCK: usize = u8::BITS as usize;
/// A formula is worked out for a team's members this many at a time.
pub const QUAD: usize = 4;

const _: () = assert!(limits::TEAM_SIZE <= Marks::BITS as usize);

/// The team that a move chooses among.
#[derive(Clone, Copy)]
pub struct Reach {
    pub size: usize,
    pub is_hostile: bool,
}

impl Reach {
    /// Among those of all lanes.
    #[inline(always)]
    pub fn team(self, row: Row) -> usize {
        row.team() ^ usize::from(self.is_hostile)
    }

    #[inline(always)]
    pub fn quads(self) -> usize {
        self.size.div_ceil(QUAD)
    }
}

/// Gives `work` the number of blocks that so many marks take. Most teams fit one, so there is a
/// copy for that, in which the loops over blocks are gone.
#[inline(always)]
pub fn in_blocks<T>(marks: usize, mut work: impl FnMut(usize) -> T) -> T {
    if marks <= BLOCK { work(1) } else { work(marks.div_ceil(BLOCK).min(size_of::<Marks>())) }
}

/// For each byte, the places of its bits, and last their number.
static PLACES: [[u8; 2 * BLOCK]; 256] = {
    let (mut all, mut step) = ([[0; 2 * BLOCK]; 256], 0);
    while step < 256 * BLOCK {
        let (byte, bit) = (step / BLOCK, step % BLOCK);
        all[byte][all[byte][BLOCK] as usize] = bit as u8;
        all[byte][BLOCK] += (byte >> bit & 1) as u8;
        step += 1;
    }
    all
};

/// The place of the mark that a word of luck draws.
#[inline(always)]
pub fn draw(marks: Marks, blocks: usize, word: u32) -> usize {
    let bytes = &marks.to_le_bytes()[..blocks];
    let count: u64 = bytes.iter().map(|&byte| u64::from(PLACES[usize::from(byte)][BLOCK])).sum();
    let (mut left, mut drawn) = (((u64::from(word) * count) >> u32::BITS) as isize, 0);
    for (block, &byte) in bytes.iter().enumerate() {
        let places = &PLACES[usize::from(byte)];
        let place = block * BLOCK + usize::from(places[left as usize % BLOCK]);
        drawn = std::hint::select_unpredictable(left >= 0, place, drawn);
        left -= isize::from(places[BLOCK]);
    }
    drawn
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn places_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(place)
    })
}

/// A bit for each of up to 64 rows.
#[inline(always)]
pub fn all_of(rows: &[Row]) -> u64 {
    u64::MAX.unbounded_shr(u64::BITS - rows.len() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_is_drawn_by_its_share_of_the_words() {
        for marks in [1, 0x80, 0xff, 0x100, 0x8000_0081, 1 << 127 | 1 << 64 | 6, Marks::MAX] {
            let places = Vec::from_iter((0..128).filter(|place| marks >> place & 1 == 1));
            let (count, blocks) = (places.len() as u64, places[places.len() - 1] / BLOCK + 1);
            for (number, &place) in (0_u64..).zip(&places) {
                let [first, next] = [number, number + 1].map(|it| (it << 32).div_ceil(count));
                assert_eq!([first, next - 1].map(|it| draw(marks, blocks, it as u32)), [place; 2]);
            }
        }
    }
}
