//! Sets of members, as the bits of one word.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Range};

/// A member's place in this engine. That of a listed one is its seat, and the rest follow in the
/// order of theirs.
pub type Id = usize;

pub const IDS: usize = u64::BITS as usize;
pub const NOBODY: u8 = u8::MAX;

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
