//! When a point has had enough battles.
//!
//! With a precision, a point is judged only at fixed counts of battles, so that where it stops
//! doesn't depend on threads, timing or resuming.

use super::Options;
use crate::engine::tally::Tally;
use crate::stats::{Z, wilson};

const FIRST_LOOK: u64 = 1000;

impl Options {
    /// How many battles the point should have when it is next judged: no more than it has, if done.
    pub(super) fn goal(&self, tally: &Tally) -> u64 {
        if self.precision.is_none() {
            return self.battles;
        }
        let mut look = FIRST_LOOK;
        while look < tally.battles {
            look = next_look(look);
        }
        if look == tally.battles && !self.is_precise(tally) {
            look = next_look(look);
        }
        look.min(self.battles)
    }

    pub(super) fn is_precise(&self, tally: &Tally) -> bool {
        self.precision.is_none_or(|precision| {
            wilson(tally.outcomes().wins, tally.battles).margin() <= precision
        })
    }

    /// For the progress bar: what an even battle needs.
    pub(super) fn likely_battles(&self) -> u64 {
        let needed = self.precision.map(|precision| (Z * 0.5 / precision).powi(2) as u64);
        needed.map_or(self.battles, |needed| needed.max(FIRST_LOOK).min(self.battles))
    }
}

/// A quarter more, in whole thousands.
fn next_look(look: u64) -> u64 {
    look + (look / 4).next_multiple_of(FIRST_LOOK)
}
