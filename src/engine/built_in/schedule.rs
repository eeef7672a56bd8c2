//! The battles that are yet to start.
//!
//! Bouts whose line-ups differ only in their starting scores share one plan and one field. So a
//! tournament's small bouts are not each prepared anew, and the next fills the lanes that one leaves.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::tally::Bout;
use crate::model::{Compiled, Scores};

/// A lane has 16 bits for the number of its bout.
pub const MOST_BOUTS: usize = i16::MAX as usize;

/// For each of the cast, a number that only those with the same list of rules share.
pub fn kits(roster: &Compiled) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let kits = roster.cast().iter().enumerate().map(|(number, member)| {
        let rules = Vec::from_iter(member.choices.iter().map(|it| Arc::as_ptr(&it.rule)));
        *firsts.entry(rules).or_insert(number)
    });
    kits.collect()
}

pub struct Schedule<'a> {
    roster: &'a Compiled,
    pub bouts: &'a [&'a Bout],
    begun: usize,
    /// What is left of the bout that was begun last.
    pub battles: Range<u64>,
}

impl<'a> Schedule<'a> {
    pub fn new(roster: &'a Compiled, bouts: &'a [&'a Bout]) -> Self {
        Self { roster, bouts, begun: 0, battles: 0..0 }
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.battles.is_empty() && self.begun == self.bouts.len()
    }

    /// The number of the bout that `battles` are of.
    #[inline(always)]
    pub fn bout(&self) -> usize {
        self.begun - 1
    }

    /// Goes on to the next bout, and gives each seat's starting scores.
    pub fn next_bout(&mut self) -> Option<impl Iterator<Item = Scores> + use<'a>> {
        let bout = *self.bouts.get(self.begun)?;
        (self.begun, self.battles) = (self.begun + 1, bout.battles.clone());
        let cast = self.roster.cast();
        Some(bout.line_up.iter().map(|&member| Scores::first_of(&cast[member].start)))
    }
}
