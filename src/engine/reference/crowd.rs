//! Some members of one team.

use std::ops::{BitAnd, Range};

use crate::model::limits::TEAM_SIZE;

const _: () = assert!(TEAM_SIZE <= u128::BITS as usize);

/// It iterates over them as listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crowd {
    /// The team's first member.
    first: usize,
    bits: u128,
}

impl Crowd {
    pub fn whole(team: Range<usize>) -> Self {
        Self { first: team.start, bits: u128::MAX >> (u128::BITS as usize - team.len()) }
    }

    /// For a member of its team, here and below.
    pub fn has(self, member: usize) -> bool {
        self.bits >> (member - self.first) & 1 == 1
    }

    pub fn without(self, member: usize) -> Self {
        Self { bits: self.bits & !(1 << (member - self.first)), ..self }
    }

    pub fn only(self, member: usize) -> Self {
        Self { bits: self.bits & 1 << (member - self.first), ..self }
    }

    pub fn those(self, mut holds: impl FnMut(usize) -> bool) -> Self {
        self.fold(self, |kept, member| if holds(member) { kept } else { kept.without(member) })
    }

    pub fn size(self) -> usize {
        self.bits.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.bits == 0
    }
}

impl BitAnd for Crowd {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { bits: self.bits & other.bits, ..self }
    }
}

impl Iterator for Crowd {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let member =
            (!self.is_empty()).then(|| self.first + self.bits.trailing_zeros() as usize)?;
        self.bits &= self.bits - 1;
        Some(member)
    }
}
