//! A round: initiative, a turn for everyone, and the close.

use std::cmp::Reverse;

use super::{Battle, Event, Initiative, Observer, Outcome};
use crate::dice::Dice;
use crate::model::Attribute::Speed;

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    /// Plays one round, and gives the outcome if it was the last.
    pub fn play_round(&mut self) -> Option<Outcome> {
        self.round += 1;
        self.dice.begin_round(self.round);
        self.roll_initiative();
        self.observer.see(Event::RoundBegan { round: self.round, order: &self.order });

        for rank in 0..self.order.len() {
            let actor = self.order[rank].member;
            if !self.is_decided() && self.fighters[actor].is_standing() {
                self.take_turn(actor);
            }
        }

        if !self.is_decided() {
            self.end_due_effects();
        }
        self.observer.see(Event::RoundEnded { round: self.round, fighters: &self.fighters });
        self.outcome()
    }

    fn roll_initiative(&mut self) {
        let die = self.scenario.rules().initiative_die;
        self.order.clear();
        for (member, fighter) in self.fighters.iter_mut().enumerate() {
            if fighter.is_standing() {
                let luck = self.dice.initiative(member, die);
                fighter.tie_break = luck.tie_break;
                self.order.push(Initiative {
                    member,
                    speed: fighter.current[Speed],
                    roll: luck.roll,
                });
            }
        }
        self.order.sort_unstable_by_key(|entry| {
            Reverse((entry.speed + entry.roll, self.fighters[entry.member].tie_break))
        });
        for (rank, entry) in self.order.iter().enumerate() {
            self.fighters[entry.member].rank = rank;
        }
    }
}
