//! Who sits where.

use std::ops::Range;

use crate::model::location::Location;
use crate::model::team::Team;

/// What is dealt anew to a team's members for each battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deal {
    Nothing,
    Places,
    /// Their order from the front, and the places with it.
    Order,
}

/// A battle's seats are team a's listed ones, team b's, and then each team's spare ones, which
/// summons take.
#[derive(Clone, Debug, PartialEq)]
pub struct Seats {
    /// Of the listed seats. In a game without space, all are one place.
    pub places: Vec<Location>,
    pub size_of_a: usize,
    pub deals: [Deal; 2],
    pub spare: [usize; 2],
    /// The most members that each team may have who are not down.
    pub room: [usize; 2],
}

impl Seats {
    /// Whether everyone stands in one place, so that nobody ever moves.
    pub fn are_flat(&self) -> bool {
        self.places.iter().all(|place| *place == self.places[0])
    }

    /// Spare ones included.
    pub fn count(&self) -> usize {
        self.places.len() + self.spare[0] + self.spare[1]
    }

    pub fn listed(&self, team: Team) -> Range<usize> {
        match team {
            Team::A => 0..self.size_of_a,
            Team::B => self.size_of_a..self.places.len(),
        }
    }

    pub fn spare(&self, team: Team) -> Range<usize> {
        let first = self.places.len() + self.spare[0] * team as usize;
        first..first + self.spare[team as usize]
    }

    #[inline]
    pub fn team_of(&self, seat: usize) -> Team {
        if seat < self.size_of_a || self.spare(Team::A).contains(&seat) { Team::A } else { Team::B }
    }

    /// A seat's number within its team.
    pub fn position(&self, seat: usize) -> usize {
        let (listed, spare) = (self.listed(self.team_of(seat)), self.spare(self.team_of(seat)));
        if listed.contains(&seat) { seat - listed.start } else { listed.len() + seat - spare.start }
    }
}
