//! Lists of who acts on whom, and where in a turn a list is.

use super::columns::{MOST_FIGHTERS, MOST_LANES};
use crate::engine::dice::layout::MEMBER_BITS;
use crate::model::Side;

/// A seat in a lane. From the low end, it holds its place in a column, the seat, the team and the
/// lane, so a later one of its team is one sum away.
#[derive(Clone, Copy, Default)]
pub struct Fighter(u32);

pub const SEAT_SHIFT: u32 = MOST_FIGHTERS.ilog2();
const TEAM_SHIFT: u32 = SEAT_SHIFT + MEMBER_BITS;
/// What the next seat adds.
const NEXT: u32 = 1 | 1 << SEAT_SHIFT;

const _: () = assert!(TEAM_SHIFT + 1 + MOST_LANES.ilog2() == u32::BITS);

impl Fighter {
    /// The lane's fighters begin at `first`, and `team` is among those of all lanes.
    pub fn new(first: usize, team: usize, seat: usize) -> Self {
        Self((team as u32) << TEAM_SHIFT | (first as u32 + seat as u32 * NEXT))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % MOST_FIGHTERS
    }

    #[inline(always)]
    pub fn seat(self) -> usize {
        ((self.0 >> SEAT_SHIFT) as u8).into()
    }

    /// Among those of all lanes.
    #[inline(always)]
    pub fn team(self) -> usize {
        (self.0 >> TEAM_SHIFT) as usize
    }
}

/// One fighter acting on another of its lane: `a` in the high half, and `b` in the low.
#[derive(Clone, Copy, Default)]
pub struct Row(pub u64);

impl Row {
    /// With one fighter on both sides.
    pub fn of(fighter: Fighter) -> Self {
        Self(u64::from(fighter.0) << u32::BITS).aimed_at(fighter)
    }

    #[inline(always)]
    pub fn on(self, side: Side) -> Fighter {
        Fighter((self.0 >> if side == Side::A { u32::BITS } else { 0 }) as u32)
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.team() / 2
    }

    /// That of `a`.
    #[inline(always)]
    pub fn team(self) -> usize {
        self.on(Side::A).team()
    }

    #[inline(always)]
    pub fn aimed_team(self) -> usize {
        self.on(Side::B).team()
    }

    #[inline(always)]
    pub fn seat(self, side: Side) -> usize {
        self.on(side).seat()
    }

    #[inline(always)]
    pub fn a(self) -> usize {
        self.on(Side::A).index()
    }

    #[inline(always)]
    pub fn b(self) -> usize {
        self.on(Side::B).index()
    }

    /// For a row of a lane's first seat: a row of the first lane, moved to this one.
    #[inline(always)]
    pub fn with(self, seat: Self) -> Self {
        Self(self.0.wrapping_add(seat.0))
    }

    #[inline(always)]
    pub fn aimed_at(self, target: Fighter) -> Self {
        Self(self.0 >> u32::BITS << u32::BITS | u64::from(target.0))
    }

    /// Within the team.
    #[inline(always)]
    pub fn aimed_further(self, seats: usize) -> Self {
        Self(self.0.wrapping_add((seats as u64).wrapping_mul(NEXT.into())))
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(self.0.rotate_left(u32::BITS))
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
