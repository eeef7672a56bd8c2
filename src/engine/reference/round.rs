//! A round: its start, initiative, the turns, and the close.

use super::{Battle, Event, Observer, Outcome, luck};
use crate::engine::board::Settling;
use crate::engine::dice::Dice;
use crate::model::Happening;
use crate::model::program::Occasion;

impl<D: Dice, O: Observer + ?Sized> Battle<'_, D, O> {
    /// Plays one round, and gives the outcome if it was the last.
    pub fn play_round(&mut self) -> Option<Outcome> {
        self.board.begin_round();
        let round = self.board.round;
        self.dice.begin_round(round);
        if round == 1 {
            self.welcome_newcomers();
            self.announce(Happening::FightStart);
        }
        self.announce(Happening::RoundStart);

        if !self.board.is_decided {
            self.roll_initiative();
            self.observer.see(Event::RoundBegan { round, order: self.board.make_order() });
        }
        while let Some(actor) = self.next_turn() {
            self.take_turn(actor);
        }

        self.announce(Happening::RoundEnd);
        if !self.board.is_decided {
            self.end_what_is_due();
            self.settle(Settling::LastOfRound);
        }
        let (fighters, rows) = (&self.fighters, self.board.rows());
        self.observer.see(Event::RoundEnded { round, fighters, rows });
        let outcome = self.board.outcome()?;
        if self.scenario.seats().is_dungeon() { self.end_fight(outcome) } else { Some(outcome) }
    }

    fn announce(&mut self, happening: Happening) {
        if self.scenario.laws().is_eventful && !self.board.is_decided {
            self.observer.see(Event::Announced { happening, round: self.board.round });
            self.board.announce(happening);
            self.settle(Settling::Usual);
        }
    }

    fn roll_initiative(&mut self) {
        let laws = self.scenario.laws();
        for seat in self.board.rollers() {
            let roll = match seat < self.scenario.seat_count() {
                true => self.dice.initiative(seat, laws.initiative_die),
                false => self.board.roll_for_a_summon(seat, luck(&mut self.dice)),
            };
            let scene = self.scene(Occasion::Turn, seat);
            let value = laws.initiative.as_ref().map_or(0.0, |it| self.work_out(it, scene));
            self.board.set_initiative(seat, value, roll);
        }
    }

    fn next_turn(&mut self) -> Option<usize> {
        if let Some(tempo) = &self.scenario.laws().tempo {
            for seat in self.board.up[0].and(self.board.up[1]) {
                self.board.seats[seat].tempo =
                    self.evaluate(tempo, self.scene(Occasion::Turn, seat));
            }
        }
        self.board.next_turn(luck(&mut self.dice))
    }
}
