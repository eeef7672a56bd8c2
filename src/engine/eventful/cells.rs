//! Where each number that a formula can read is kept, so that reading one is a single load.

use std::ops::{Index, IndexMut};

use crate::model::Compiled;
use crate::model::program::{Occasion, Party, Rule, Trait};

/// A battle's cells are numbered in 16 bits, so that no read needs a check.
const CELLS: usize = 1 << u16::BITS;

pub struct Cells(Box<[f64; CELLS]>);

impl Cells {
    pub fn new() -> Self {
        Self(vec![0.0; CELLS].try_into().expect("as many as there are cells"))
    }

    #[inline(always)]
    pub fn fill(&mut self, first: u16, values: &[f64]) {
        self.0[first.into()..][..values.len()].copy_from_slice(values);
    }
}

impl Index<u16> for Cells {
    type Output = f64;

    #[inline(always)]
    fn index(&self, cell: u16) -> &f64 {
        &self.0[usize::from(cell)]
    }
}

impl IndexMut<u16> for Cells {
    #[inline(always)]
    fn index_mut(&mut self, cell: u16) -> &mut f64 {
        &mut self.0[usize::from(cell)]
    }
}

/// Whose cells a formula reads. Each depth of use has roles of its own, so that a trigger in the
/// middle of a turn disturbs nothing.
pub type Role = usize;

pub mod role {
    use super::Role;

    pub const COUNT: usize = 16;
    /// The battle itself, whose cells come first.
    pub const BATTLE: Role = 12;
    pub const IT: Role = 13;
    pub const OTHER: Role = 14;
    /// Within a group. In `cover`, `each` has the role of the main target.
    pub const EACH: Role = 15;

    pub const fn a(depth: usize) -> Role {
        3 * depth
    }

    pub const fn b(depth: usize) -> Role {
        3 * depth + 1
    }

    pub const fn main(depth: usize) -> Role {
        3 * depth + 2
    }
}

/// That of [`Occasion::depth`], and one more for auras.
pub const DEPTHS: usize = 4;
pub const OF_AURAS: usize = 3;

pub fn depth_of(occasion: Occasion) -> usize {
    if occasion == Occasion::Always { OF_AURAS } else { occasion.depth() }
}

pub fn role_of(party: Party, depth: usize) -> Role {
    match party {
        Party::A => role::a(depth),
        Party::B => role::b(depth),
        Party::Main => role::main(depth),
        Party::It => role::IT,
        Party::Other => role::OTHER,
        Party::Each => role::EACH,
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub role: Role,
    pub offset: u16,
}

/// The battle's own cells.
pub mod of_battle {
    pub const ROUND: u16 = 0;
    pub const ACTION: u16 = 1;
    pub const FIGHT: u16 = 2;
    pub const AMOUNT: u16 = 3;
    pub const STACKS: u16 = 4;
    pub const POTENCY: u16 = 5;
    pub const STRUCK_NUMBER: u16 = 6;
    pub const STRUCK_HIT: u16 = 7;
    pub const STRUCK_DAMAGE: u16 = 8;
    /// For the parts of a formula that are the same for all whom it is asked about.
    pub const SPARE: std::ops::Range<u16> = 9..40;
}

/// The first cells of each member.
pub mod of_member {
    pub const ID: u16 = 0;
    pub const SEAT: u16 = 1;
    pub const SLOT: u16 = 2;
    pub const START_SLOT: u16 = 3;
    /// Once it is down.
    pub const METER: u16 = 4;
    /// One for each kind of [`Carried`](crate::model::program::Carried).
    pub const CARRIED: u16 = 5;
    pub const SCORES: u16 = 7;
}

/// The cells whose number depends on the program.
pub struct Layout {
    attributes: u16,
    statuses: u16,
    /// The attributes that some aura modifies.
    pub with_auras: Vec<usize>,
    slots: u16,
    /// How many cells each member has.
    pub stride: u16,
}

impl Layout {
    /// `None` if there would be too many.
    pub fn of(scenario: &Compiled) -> Option<Self> {
        let (laws, with_auras) = (scenario.laws(), scenario.with_auras());
        let rules = scenario.cast().iter().flat_map(|member| member.rules());
        let slots = rules.map(Rule::slots).max().unwrap_or(0);
        let [attributes, statuses] = [laws.scales.len(), laws.statuses.len()];
        let stride = usize::from(of_member::SCORES)
            + (2 * attributes + with_auras.len() + statuses + laws.tags.len());
        let all = usize::from(of_battle::SPARE.end)
            + (DEPTHS * slots + scenario.seats().count() * stride);
        (all < CELLS).then_some(Self {
            attributes: attributes as u16,
            statuses: statuses as u16,
            with_auras,
            slots: slots as u16,
            stride: stride as u16,
        })
    }

    pub fn local(&self, depth: usize, slot: usize) -> u16 {
        of_battle::SPARE.end + depth as u16 * self.slots + slot as u16
    }

    /// The first cell of whoever is at a position, counting all of team a's seats first.
    pub fn first_of(&self, position: usize) -> u16 {
        self.local(DEPTHS, 0) + position as u16 * self.stride
    }

    #[inline(always)]
    pub fn current(&self, attribute: usize) -> u16 {
        of_member::SCORES + attribute as u16
    }

    #[inline(always)]
    pub fn start(&self, attribute: usize) -> u16 {
        self.current(attribute) + self.attributes
    }

    #[inline(always)]
    pub fn stacks(&self, status: usize) -> u16 {
        of_member::SCORES + 2 * self.attributes + status as u16
    }

    /// A score as it would be without auras.
    pub fn bare(&self, attribute: usize) -> u16 {
        let place = self.with_auras.iter().position(|&it| it == attribute);
        place.map_or(self.current(attribute), |place| self.stacks(place) + self.statuses)
    }

    pub fn tagged(&self, tag: usize) -> u16 {
        self.stacks(self.with_auras.len() + tag) + self.statuses
    }

    /// `None` for what is looked up when it is read.
    pub fn of_trait(&self, wanted: Trait) -> Option<u16> {
        match wanted {
            Trait::Seat => Some(of_member::SEAT),
            Trait::Slot => Some(of_member::SLOT),
            Trait::StartSlot => Some(of_member::START_SLOT),

            Trait::Stacks(status) => Some(self.stacks(status)),
            Trait::Tagged(tag) => Some(self.tagged(tag)),
            Trait::Meter | Trait::Giver(_) => None,
        }
    }
}
