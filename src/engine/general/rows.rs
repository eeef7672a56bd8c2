//! Lists of who acts on whom, and where in a turn a list is.

use crate::model::Side;

/// One super acting on another in one lane. A *fighter* is a seat in a lane.
///
/// From the low end, it holds the fighters `a` and `b`, their seats, and the lane. Changing a
/// seat then takes one sum.
#[derive(Clone, Copy, Default)]
pub struct Row(u64);

pub const MOST_LANES: usize = 1 << 10;
const LANE_SHIFT: u32 = u64::BITS - MOST_LANES.ilog2();
/// What the next seat adds, on each side.
const NEXT: [u64; 2] = [1 | 1 << 32, 1 << 16 | 1 << 40];

impl Row {
    /// With the first seat on both sides.
    pub fn of_lane(lane: usize, supers: usize) -> Self {
        let first = (lane * supers) as u64;
        Self((lane as u64) << LANE_SHIFT | first << 16 | first)
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        (self.0 >> LANE_SHIFT) as usize
    }

    #[inline(always)]
    pub fn fighter(self, side: Side) -> usize {
        ((self.0 >> (16 * side as u32)) as u16).into()
    }

    #[inline(always)]
    pub fn seat(self, side: Side) -> usize {
        ((self.0 >> (32 + 8 * side as u32)) as u8).into()
    }

    #[inline(always)]
    pub fn a(self) -> usize {
        self.fighter(Side::A)
    }

    #[inline(always)]
    pub fn b(self) -> usize {
        self.fighter(Side::B)
    }

    /// The fighter that a seat is in this lane.
    #[inline(always)]
    pub fn fighter_of(self, seat: usize) -> usize {
        self.a().wrapping_sub(self.seat(Side::A)).wrapping_add(seat)
    }

    /// For a row that [`Self::of_lane`] gave: the seat on both sides.
    #[inline(always)]
    pub fn of(self, seat: usize) -> Self {
        self.moved(seat, NEXT[0] + NEXT[1])
    }

    #[inline(always)]
    pub fn aimed_at(self, seat: usize) -> Self {
        self.moved(seat.wrapping_sub(self.seat(Side::B)), NEXT[1])
    }

    #[inline(always)]
    pub fn aimed_at_the_next(self) -> Self {
        self.moved(1, NEXT[1])
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        let apart = self.seat(Side::B).wrapping_sub(self.seat(Side::A));
        self.moved(apart, NEXT[0].wrapping_sub(NEXT[1]))
    }

    #[inline(always)]
    fn moved(self, seats: usize, each: u64) -> Self {
        Self(self.0.wrapping_add((seats as isize as u64).wrapping_mul(each)))
    }
}

/// It has a place for any row's lane, which so needs no check.
pub type ByLane<T> = Box<[T; MOST_LANES]>;

pub fn by_lane<T: Clone>(value: T) -> ByLane<T> {
    vec![value; MOST_LANES].try_into().ok().expect("as many as there are lanes")
}

/// [`Vec::retain`] without a branch. `holds` is also given the row's place.
#[inline(always)]
pub fn sift(rows: &mut Vec<Row>, mut holds: impl FnMut(usize, Row) -> bool) {
    let (all, mut kept) = (&mut rows[..], 0);
    for place in 0..all.len() {
        let row = all[place];
        all[kept] = row;
        kept = kept.wrapping_add(holds(place, row).into());
    }
    rows.truncate(kept);
}

#[inline(always)]
pub fn sifted(rows: &[Row], holds: impl FnMut(usize, Row) -> bool) -> Vec<Row> {
    let mut rows = rows.to_vec();
    sift(&mut rows, holds);
    rows
}

/// Where in a turn all the rows of a list are.
#[derive(Clone, Copy, Default)]
pub struct Stage {
    pub step: Step,
    pub strike: u32,
    /// In a reaction, the strike that it answers.
    pub struck: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Step {
    #[default]
    Outside,
    Aiming,
    MainBlow,
    FurtherBlow,
}

impl Stage {
    /// A lane has one use under way for its turn, and one for a reaction within it.
    #[inline(always)]
    pub fn depth(self) -> usize {
        self.struck.is_some().into()
    }
}
