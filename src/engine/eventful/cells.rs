//! Where each number that a formula can read is kept, so that reading one is a single load.

use std::ops::{Index, IndexMut};

use super::crowd::{IDS, Id};
use crate::model::program::Occasion;

pub const CELLS: usize = 1 << 14;

/// The first of some cells that hold one number for each id.
pub type Column = u16;

pub struct Cells(pub [f64; CELLS]);

impl Index<(Column, Id)> for Cells {
    type Output = f64;

    #[inline(always)]
    fn index(&self, (column, id): (Column, Id)) -> &f64 {
        &self.0[usize::from(column).wrapping_add(id) % CELLS]
    }
}

impl IndexMut<(Column, Id)> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, (column, id): (Column, Id)) -> &mut f64 {
        &mut self.0[usize::from(column).wrapping_add(id) % CELLS]
    }
}

/// That of [`Occasion::depth`], and one more for auras. Each has slots and dice of its own, so that
/// a trigger in the middle of a turn disturbs nothing.
pub const DEPTHS: usize = 4;
pub const OF_AURAS: usize = 3;

pub fn depth_of(occasion: Occasion) -> usize {
    if occasion == Occasion::Always { OF_AURAS } else { occasion.depth() }
}

/// Whom a formula reads: a place in the battle's list of ids.
pub type Role = u8;

pub mod role {
    use super::Role;

    pub const A: Role = 0;
    pub const B: Role = 1;
    /// In `cover`, `each` has this role.
    pub const MAIN: Role = 2;
    pub const IT: Role = 3;
    pub const OTHER: Role = 4;
    pub const EACH: Role = 5;
    /// Whose blow a reaction answers.
    pub const ATTACKER: Role = 6;
    /// The battle itself, which is id 0.
    pub const BATTLE: Role = 7;
}

/// The battle's own cells.
pub mod of_battle {
    use super::Column;

    pub const ZERO: Column = 0;
    pub const ROUND: Column = 1;
    pub const ACTION: Column = 2;
    pub const FIGHT: Column = 3;
    pub const AMOUNT: Column = 4;
    pub const STACKS: Column = 5;
    pub const POTENCY: Column = 6;
    pub const STRUCK_NUMBER: Column = 7;
    pub const STRUCK_HIT: Column = 8;
    pub const STRUCK_DAMAGE: Column = 9;
    /// How many of each team stand. They are side by side, so a team picks one as an id does.
    pub const STANDING: [Column; 2] = [10, 11];
    /// For the parts of a formula that are the same for all whom it is asked about.
    pub const SPARE: std::ops::Range<Column> = 12..super::ID;
}

const WIDEST: Column = IDS as Column;
pub const ID: Column = WIDEST;
pub const SLOT: Column = 2 * WIDEST;
pub const START_SLOT: Column = 3 * WIDEST;
/// Once a member is down.
pub const METER: Column = 4 * WIDEST;
/// By kind of [`Carried`](crate::model::program::Carried).
pub const CARRIED: [Column; 2] = [5 * WIDEST, 6 * WIDEST];

/// The battle's cell for the first slot of a use at a depth, where a rule has up to so many.
pub fn first_slot(depth: usize, slots: usize) -> usize {
    7 * IDS + depth * slots
}
