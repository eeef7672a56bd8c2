//! Sets of members, as the bits of one word.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Range};

use crate::formula::Throw;

/// A member's place in this engine. That of a listed one is its seat, and the rest follow in the
/// order of theirs.
pub type Id = usize;

pub const IDS: usize = u64::BITS as usize;
pub const NOBODY: u8 = u8::MAX;

/// For each byte, the places of its bits.
static BITS_OF: [[u8; 8]; 256] = {
    let (mut all, mut at) = ([[0; 8]; 256], 0_usize);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        all[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        at += 1;
    }
    all
};

/// It iterates in the order of seats.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Crowd(pub u64);

impl Crowd {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn of(id: Id) -> Self {
        Self(1 << (id % IDS))
    }

    pub fn spanning(ids: Range<Id>) -> Self {
        ids.fold(Self::NONE, |crowd, id| crowd | Self::of(id))
    }

    #[inline(always)]
    pub fn has(self, id: Id) -> bool {
        self.0 >> (id % IDS) & 1 == 1
    }

    #[inline(always)]
    pub fn add(&mut self, id: Id) {
        *self |= Self::of(id);
    }

    #[inline(always)]
    pub fn remove(&mut self, id: Id) {
        *self = self.without(id);
    }

    #[inline(always)]
    pub fn set(&mut self, id: Id, is_in: bool) {
        self.0 = self.without(id).0 | u64::from(is_in) << (id % IDS);
    }

    #[inline(always)]
    pub fn but(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline(always)]
    pub fn without(self, id: Id) -> Self {
        self.but(Self::of(id))
    }

    #[inline(always)]
    pub fn those(self, mut holds: impl FnMut(Id) -> bool) -> Self {
        let mut bits = 0;
        for id in self {
            bits |= u64::from(holds(id)) << (id % IDS);
        }
        Self(bits)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    /// The one that a random word gives, of a crowd that is not empty. No branch goes by the word.
    #[inline(always)]
    pub fn drawn(self, word: u32) -> Id {
        // Each byte counts the members up to its own end.
        const ONES: u64 = u64::MAX / 255;
        let pairs = self.0 - (self.0 >> 1 & (0x55 * ONES));
        let fours = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
        let sums = ((fours + (fours >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
        let place = u64::from(Throw::face(word, (sums >> 56) as u32));
        let skipped = (((sums | ONES << 7) - place * ONES) & ONES << 7).trailing_zeros() & 56;
        let (byte, before) = ((self.0 >> skipped) as u8, (sums << 8 >> skipped) as u8);
        (skipped
            + u32::from(BITS_OF[usize::from(byte)][(place as usize - 1 - usize::from(before)) % 8]))
            as Id
    }

    /// Of a crowd that is not empty.
    #[inline(always)]
    pub fn first(self) -> Id {
        self.0.trailing_zeros() as Id
    }
}

impl Iterator for Crowd {
    type Item = Id;

    #[inline(always)]
    fn next(&mut self) -> Option<Id> {
        if self.is_empty() {
            return None;
        }
        let first = self.first();
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl BitAnd for Crowd {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Crowd {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAndAssign for Crowd {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl BitOrAssign for Crowd {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// It has a place for any id, which so needs no check.
pub struct ById<T>(pub [T; IDS]);

impl<T> Index<Id> for ById<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &self.0[id % IDS]
    }
}

impl<T> IndexMut<Id> for ById<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id % IDS]
    }
}

/// The same with places for [`NOBODY`] and for the heads of rows.
pub struct ByByte<T>(pub [T; 1 << u8::BITS]);

impl<T: Copy> ByByte<T> {
    pub fn all(value: T) -> Self {
        Self([value; _])
    }
}

impl<T> Index<u8> for ByByte<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: u8) -> &T {
        &self.0[usize::from(id)]
    }
}

impl<T> IndexMut<u8> for ByByte<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: u8) -> &mut T {
        &mut self.0[usize::from(id)]
    }
}

/// Some members in an order.
pub struct List {
    ids: ById<u8>,
    length: usize,
}

impl List {
    pub const EMPTY: Self = Self { ids: ById([0; IDS]), length: 0 };

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, id: Id) {
        self.push_if(true, id);
    }

    /// For a list that is filled in any order.
    #[inline(always)]
    pub fn put(&mut self, place: usize, id: Id) {
        self.ids[place] = id as u8;
        self.length += 1;
    }

    /// Without a branch. The list must not be full.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, id: Id) {
        self.ids[self.length] = id as u8;
        self.length += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn places(&self) -> Range<usize> {
        0..self.length
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> Id {
        self.ids[place].into()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_draw_gives_the_member_that_the_die_counts_to() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let sparse = |ands| (0..ands).fold(u64::MAX, |bits, _| bits & rng.random::<u64>());
        let crowds = Vec::from_iter((0..2000).map(|it| it % 6).map(sparse).chain([1, 1 << 63]));
        for crowd in crowds.into_iter().filter(|&it| it != 0).map(Crowd) {
            for word in [0, u32::MAX, rng.random()] {
                let place = Throw::face(word, crowd.size()) as usize - 1;
                assert_eq!(Some(crowd.drawn(word)), { crowd }.nth(place));
            }
        }
    }
}
