//! The scalar engine: `docs/rules.md` in readable form, one battle at a time.
//!
//! It is the definition that the vector kernel must match, so it stays plain.

mod combat;
mod effects;
mod events;
mod fighter;
mod round;
mod targeting;
mod turn;

#[cfg(test)]
mod tests;

pub use events::{Deed, Event, Initiative, Landing, Observer};
pub use fighter::Fighter;

use crate::dice::{Dice, SeededDice};
use crate::model::{Formation, Scenario, Team};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Team>,
    pub rounds: u32,
}

/// Plays battle number `index` of a seed.
pub fn play(scenario: &Scenario, seed: u64, index: u64, observer: &mut impl Observer) -> Outcome {
    let mut dice = SeededDice::new(seed, scenario.supers().len());
    dice.turn_to(index);
    let mut battle = Battle::new(scenario, dice, observer);
    battle.begin();
    loop {
        if let Some(outcome) = battle.play_round() {
            return outcome;
        }
    }
}

/// A battlefield that can be used for one battle after another.
pub struct Battle<'a, D, O> {
    scenario: &'a Scenario,
    pub dice: D,
    pub observer: &'a mut O,
    fighters: Vec<Fighter>,
    /// This round's standing supers, first to act first.
    order: Vec<Initiative>,
    round: u32,
    standing: [usize; 2],
}

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub fn new(scenario: &'a Scenario, dice: D, observer: &'a mut O) -> Self {
        let fighters = scenario.supers().iter().map(Fighter::new).collect();
        Self { scenario, dice, observer, fighters, order: Vec::new(), round: 0, standing: [0; 2] }
    }

    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters
    }

    /// Puts everyone in their starting state and place.
    pub fn begin(&mut self) {
        self.round = 0;
        self.standing = Team::BOTH.map(|team| self.scenario.members(team).len());
        for (fighter, listed) in self.fighters.iter_mut().zip(self.scenario.supers()) {
            fighter.reset(listed.location);
        }
        if self.scenario.rules().formation == Formation::Shuffled {
            self.shuffle_places();
        }
        self.observer.see(Event::Began { fighters: &self.fighters });
    }

    fn shuffle_places(&mut self) {
        for members in Team::BOTH.map(|team| self.scenario.members(team)) {
            for member in members.clone().skip(1) {
                let other = members.start + self.dice.place(member, member - members.start + 1);
                let places = [member, other].map(|one| self.fighters[one].hero.location);
                self.fighters[member].hero.location = places[1];
                self.fighters[other].hero.location = places[0];
            }
        }
    }

    fn is_decided(&self) -> bool {
        self.standing.contains(&0)
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = match self.standing {
            [0, 0] => None,
            [_, 0] => Some(Team::A),
            [0, _] => Some(Team::B),
            _ if self.round >= self.scenario.rules().max_rounds as u32 => None,
            _ => return None,
        };
        Some(Outcome { winner, rounds: self.round })
    }
}
