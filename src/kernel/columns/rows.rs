//! Lists of who acts on whom, and where in a turn a list is.

use crate::model::Side;

/// One super acting on another in one lane. A *fighter* is a member in a lane.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Row {
    /// By [`Side`].
    fighters: [u16; 2],
    members: [u8; 2],
    lane: u16,
}

impl Row {
    /// With the first member on both sides.
    pub fn of_lane(lane: usize, supers: usize) -> Self {
        Self { fighters: [(lane * supers) as u16; 2], members: [0; 2], lane: lane as u16 }
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.lane.into()
    }

    #[inline(always)]
    pub fn fighter(self, side: Side) -> usize {
        (if side == Side::A { self.fighters[0] } else { self.fighters[1] }).into()
    }

    #[inline(always)]
    pub fn member(self, side: Side) -> usize {
        (if side == Side::A { self.members[0] } else { self.members[1] }).into()
    }

    #[inline(always)]
    pub fn a(self) -> usize {
        self.fighter(Side::A)
    }

    #[inline(always)]
    pub fn b(self) -> usize {
        self.fighter(Side::B)
    }

    /// The fighter that a member is in this lane.
    #[inline(always)]
    pub fn fighter_of(self, member: usize) -> usize {
        self.a().wrapping_sub(self.member(Side::A)).wrapping_add(member)
    }

    /// The member on both sides.
    #[inline(always)]
    pub fn of(self, member: usize) -> Self {
        let fighter = self.fighter_of(member) as u16;
        Self { fighters: [fighter; 2], members: [member as u8; 2], ..self }
    }

    #[inline(always)]
    pub fn aimed_at(mut self, member: usize) -> Self {
        (self.fighters[1], self.members[1]) = (self.fighter_of(member) as u16, member as u8);
        self
    }

    #[inline(always)]
    pub fn aimed_at_the_next(mut self) -> Self {
        self.fighters[1] = self.fighters[1].wrapping_add(1);
        self.members[1] = self.members[1].wrapping_add(1);
        self
    }

    #[inline(always)]
    pub fn reversed(mut self) -> Self {
        self.fighters.reverse();
        self.members.reverse();
        self
    }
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
