//! What happens between the fights of a dungeon.

use super::{Battle, Event, Observer, Outcome};
use crate::engine::board::Settling;
use crate::engine::dice::Dice;
use crate::model::{Happening, Team};

impl<D: Dice, O: Observer + ?Sized> Battle<'_, D, O> {
    /// A fight has ended so. Gives the battle's outcome, unless the party goes on.
    pub(super) fn end_fight(&mut self, mut outcome: Outcome) -> Option<Outcome> {
        let is_last = self.board.fight + 1 == self.scenario.seats().fight_count();
        if outcome.winner == Some(Team::A) && !is_last {
            let (happening, round) = (Happening::FightEnd, self.board.round);
            self.observer.see(Event::Announced { happening, round });
            self.board.announce_the_fights_end();
            self.settle(Settling::LastOfRound);
            outcome = self.board.outcome_after_the_fight();
        }
        self.observer.see(Event::FightEnded { outcome, fighters: &self.fighters });
        self.earlier_rounds += outcome.rounds;
        if outcome.winner != Some(Team::A) || is_last {
            return Some(Outcome { rounds: self.earlier_rounds, ..outcome });
        }
        self.go_on();
        None
    }

    /// Team a keeps its seats, and the next fight's monsters take those of team b.
    fn go_on(&mut self) {
        let (scenario, fight) = (self.scenario, self.board.fight + 1);
        self.board.next_fight(scenario.seats().members(Team::B, fight));
        self.dice.begin_fight(fight);
        for seat in scenario.seats_of(Team::A) {
            self.fighters[seat].travel_on(&scenario.laws().scales, self.board.is_up(seat));
            self.active[seat].clear();
        }
        self.line_up(Team::B);
        self.announce_the_fight();
    }

    pub(super) fn announce_the_fight(&mut self) {
        let (fight, fighters) = (self.board.fight, &self.fighters[..self.board.listed]);
        self.observer.see(Event::FightBegan { fight, fighters });
    }
}
