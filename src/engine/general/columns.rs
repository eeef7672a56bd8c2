//! Columns with a place for any row's fighter or lane. Their size is fixed, so a loop over rows
//! needs no check of its bounds, and can be unrolled.

use std::ops::{Index, IndexMut};

use super::marks::BLOCK;

pub const MOST_LANES: usize = 1 << 10;
pub const MOST_FIGHTERS: usize = 1 << 13;

pub type ByLane<T> = [T; MOST_LANES];
/// For [`Row::team`](super::Row::team).
pub type ByTeam<T> = [T; 2 * MOST_LANES];

pub fn filled<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("as many as were asked for")
}

/// A lane's fighters are side by side, in the order of their seats.
pub struct ByFighter<T>([T; MOST_FIGHTERS + BLOCK]);

impl<T: Copy + Default> ByFighter<T> {
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::new(Self([T::default(); _]))
    }

    /// Up to a [`BLOCK`], which may reach past the end of a team or of the lane.
    #[inline(always)]
    pub fn several<const N: usize>(&self, first: usize) -> [T; N] {
        *self.0[first % MOST_FIGHTERS..].first_chunk().expect("room for a block")
    }

    #[inline(always)]
    pub fn range(&self, first: usize, count: usize) -> &[T] {
        &self.0[first..][..count]
    }

    #[inline(always)]
    pub fn range_mut(&mut self, first: usize, count: usize) -> &mut [T] {
        &mut self.0[first..][..count]
    }
}

impl<T> Index<usize> for ByFighter<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, fighter: usize) -> &T {
        &self.0[fighter % MOST_FIGHTERS]
    }
}

impl<T> IndexMut<usize> for ByFighter<T> {
    #[inline(always)]
    fn index_mut(&mut self, fighter: usize) -> &mut T {
        &mut self.0[fighter % MOST_FIGHTERS]
    }
}
