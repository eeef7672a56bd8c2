//! Lists of who acts on whom, and where in a turn a list is.

use super::columns::MOST_LANES;
use crate::model::Side;

/// One super acting on another in one lane. A *fighter* is a seat in a lane.
///
/// From the low end, it holds the fighters `a` and `b`, their seats, the team of `a`, and the
/// lane. Changing a seat then takes one sum.
#[derive(Clone, Copy, Default)]
pub struct Row(pub u64);

const LANE_SHIFT: u32 = u64::BITS - MOST_LANES.ilog2();
const TEAM_SHIFT: u32 = LANE_SHIFT - 1;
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

    /// The team of `a`, among those of all lanes.
    #[inline(always)]
    pub fn team(self) -> usize {
        (self.0 >> TEAM_SHIFT) as usize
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

    /// With one of the first lane on both sides.
    pub fn of_seat(seat: usize, team: usize) -> Self {
        Self((team as u64) << TEAM_SHIFT).moved(seat, NEXT[0] + NEXT[1])
    }

    /// For a row that [`Self::of_lane`] gave: one that [`Self::of_seat`] gave, in this lane.
    #[inline(always)]
    pub fn with(self, seat: Self) -> Self {
        Self(self.0.wrapping_add(seat.0))
    }

    #[inline(always)]
    pub fn aimed_at(self, seat: usize) -> Self {
        self.moved(seat.wrapping_sub(self.seat(Side::B)), NEXT[1])
    }

    #[inline(always)]
    pub fn aimed_further(self, seats: usize) -> Self {
        self.moved(seats, NEXT[1])
    }

    /// For a row whose sides are enemies.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        let apart = self.seat(Side::B).wrapping_sub(self.seat(Side::A));
        Self(self.0 ^ 1 << TEAM_SHIFT).moved(apart, NEXT[0].wrapping_sub(NEXT[1]))
    }

    #[inline(always)]
    fn moved(self, seats: usize, each: u64) -> Self {
        Self(self.0.wrapping_add((seats as isize as u64).wrapping_mul(each)))
    }
}

/// Moves the rows for which something holds to the front, without a branch, and counts them.
#[inline(always)]
pub fn sift(rows: &mut [Row], mut holds: impl FnMut(Row) -> bool) -> usize {
    sift_more(rows, 0, 0, |_, row| holds(row))
}

/// Goes on with a [`sift`] that has `kept` some of the rows before `first`. `holds` is also given
/// how far a row is from `first`.
#[inline(always)]
pub fn sift_more(
    rows: &mut [Row],
    mut kept: usize,
    first: usize,
    mut holds: impl FnMut(usize, Row) -> bool,
) -> usize {
    for place in first..rows.len() {
        let row = rows[place];
        rows[place] = std::mem::replace(&mut rows[kept], row);
        kept = kept.wrapping_add(holds(place.wrapping_sub(first), row).into());
    }
    kept
}

/// Those that a [`sift`] keeps.
#[inline(always)]
pub fn sifted(rows: &mut [Row], holds: impl FnMut(Row) -> bool) -> &mut [Row] {
    let kept = sift(rows, holds);
    &mut rows[..kept]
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
