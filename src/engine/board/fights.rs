//! From one fight of a dungeon to the next.

use super::{Board, Crowd, Outcome};
use crate::model::{Happening, Team};

impl Board<'_> {
    /// Team a has won a fight that is not the last. This queues `fight ends`, to be settled.
    pub fn announce_the_fights_end(&mut self) {
        self.is_decided = false;
        self.announce(Happening::FightEnd);
    }

    /// Once that is settled.
    pub fn outcome_after_the_fight(&self) -> Outcome {
        let goes_on = !self.is_runaway && !self.has_lost(0);
        Outcome {
            winner: goes_on.then_some(Team::A),
            rounds: self.round,
            is_runaway: self.is_runaway,
        }
    }

    /// As [`Self::begin`], with these members of the cast as team b. Team a has the row that it
    /// began the battle with, and whoever of it is down stays so.
    pub fn next_fight(&mut self, monsters: impl Iterator<Item = usize>) {
        let (party, fight) = (self.scenario.seats_of(Team::A), self.fight + 1);
        let down = Crowd::from_iter(party.clone()).but(self.up[0]);
        let (members, positions): (Vec<_>, Vec<_>) =
            self.seats[party].iter().map(|it| (it.member, usize::from(it.start_slot) - 1)).unzip();
        self.begin(members.into_iter().chain(monsters));
        (self.fight, self.room) = (fight, self.scenario.seats().room_in(fight));
        self.arrange(Team::A, &positions);
        self.up[0] = self.up[0].but(down);
        self.standing[0] = self.up[0];
        self.newcomers.retain(|&seat| !down.has(seat));
        self.close_up(0);
    }
}
