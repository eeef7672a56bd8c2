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
    /// Empty unless it is a dungeon. Then team b has as many listed seats as the largest fight, and
    /// `room` is the most that any fight has.
    pub fights: Vec<Encounter>,
}

/// The monsters of one fight of a dungeon. They take the first of team b's seats.
#[derive(Clone, Debug, PartialEq)]
pub struct Encounter {
    /// Their places in a line-up.
    pub members: Range<usize>,
    pub places: Vec<Location>,
    pub room: usize,
}

impl Seats {
    /// Whether everyone stands in one place, so that nobody ever moves.
    pub fn are_flat(&self) -> bool {
        let of_monsters = self.fights.iter().flat_map(|fight| &fight.places);
        self.places.iter().chain(of_monsters).all(|place| *place == self.places[0])
    }

    pub fn is_dungeon(&self) -> bool {
        !self.fights.is_empty()
    }

    /// A battle that is no dungeon has one. Here they are numbered from 0.
    pub fn fight_count(&self) -> usize {
        self.fights.len().max(1)
    }

    /// The places in a line-up of those whom a team begins a fight with.
    pub fn members(&self, team: Team, fight: usize) -> Range<usize> {
        self.encounter(team, fight).map_or(self.listed(team), |it| it.members.clone())
    }

    /// Where those start.
    pub fn places_of(&self, team: Team, fight: usize) -> &[Location] {
        self.encounter(team, fight).map_or(&self.places[self.listed(team)], |it| &it.places)
    }

    pub fn room_in(&self, fight: usize) -> [usize; 2] {
        [self.room[0], self.fights.get(fight).map_or(self.room[1], |it| it.room)]
    }

    /// The first fight of whoever has this place in a line-up.
    pub fn fight_of(&self, member: usize) -> usize {
        self.fights.partition_point(|fight| fight.members.end <= member)
    }

    fn encounter(&self, team: Team, fight: usize) -> Option<&Encounter> {
        self.fights.get(fight).filter(|_| team == Team::B)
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
