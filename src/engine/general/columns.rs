//! Columns with a place for any row's fighter or lane. Their size is fixed, so a loop over rows
//! needs no check of its bounds, and can be unrolled.

use std::ops::{Index, IndexMut};

use super::Row;
use super::marks::{BLOCK, QUAD};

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

    /// Fills some lanes. `value` is given each seat, and its place here.
    #[inline(always)]
    pub fn reset(&mut self, lanes: &[Row], seats: usize, value: impl Fn(usize, usize) -> T) {
        if seats < QUAD {
            self.reset_by::<1>(lanes, seats, value);
        } else {
            self.reset_by::<QUAD>(lanes, seats, value);
        }
    }

    /// The last `N` seats may overlap those before.
    #[inline(always)]
    fn reset_by<const N: usize>(
        &mut self,
        lanes: &[Row],
        seats: usize,
        value: impl Fn(usize, usize) -> T,
    ) {
        for seat in (0..seats).step_by(N).map(|seat| usize::from(seat.min(seats - N) as u8)) {
            for row in lanes {
                let (first, mut values) = ((row.a() + seat) % MOST_FIGHTERS, [T::default(); N]);
                (0..N).for_each(|later| values[later] = value(seat + later, first + later));
                self.0[first..][..N].copy_from_slice(&values);
            }
        }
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
