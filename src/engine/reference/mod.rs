//! The scalar engine: `docs/rules.md` and `docs/own-rules.md` in readable form, one battle at a time.
//!
//! It is the definition that the vector kernel must match, so it stays plain.

mod choice;
mod combat;
mod crowd;
mod effects;
mod events;
mod fighter;
mod round;
mod scene;
mod targeting;
mod timers;
mod turn;

#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

use choice::Usable;
use crowd::Crowd;
pub use events::{
    Cause, Deed, Event, Initiative, Landing, Observer, Obstacle, Roll, Working, Wound,
};
pub use fighter::Fighter;
pub use timers::Clock;

use crate::engine::dice::{Dice, SeededDice};
use crate::model::{Compiled, Formation, Team};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Team>,
    pub rounds: u32,
}

/// Plays battle number `index` of a seed.
pub fn play(scenario: &Compiled, seed: u64, index: u64, observer: &mut impl Observer) -> Outcome {
    let dice = SeededDice::new(seed, scenario.supers().len());
    let outcome = Battle::new(scenario, dice, observer).play(index, &AtomicBool::new(false));
    outcome.expect("nobody can raise the flag")
}

/// A battlefield that can be used for one battle after another.
pub struct Battle<'a, D, O> {
    scenario: &'a Compiled,
    pub dice: D,
    pub observer: &'a mut O,
    fighters: Vec<Fighter>,
    /// This round's standing supers, first to act first.
    order: Vec<Initiative>,
    round: u32,
    standing: [Crowd; 2],
    /// Those who no longer stand and are not yet down, and by whose deed.
    fallen: Vec<(usize, Option<Deed>)>,
    not_down: [usize; 2],
    // Room to work in, kept so that a turn allocates nothing.
    usable: Vec<Usable<'a>>,
    values: Vec<f64>,
    amounts: Vec<i64>,
    moves: Vec<(usize, i32)>,
}

impl<O: Observer> Battle<'_, SeededDice, O> {
    /// Plays battle number `index` to its end. `None` if `stop` was raised.
    pub fn play(&mut self, index: u64, stop: &AtomicBool) -> Option<Outcome> {
        self.dice.turn_to(index);
        self.begin();
        while !stop.load(Ordering::Relaxed) {
            if let Some(outcome) = self.play_round() {
                return Some(outcome);
            }
        }
        None
    }
}

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub fn new(scenario: &'a Compiled, dice: D, observer: &'a mut O) -> Self {
        let fighter = |member| Fighter::new(member, scenario.laws().health);
        Self {
            scenario,
            dice,
            observer,
            fighters: scenario.supers().iter().map(fighter).collect(),
            order: Vec::new(),
            round: 0,
            standing: Default::default(),
            fallen: Vec::new(),
            not_down: [0; 2],
            usable: Vec::new(),
            values: Vec::new(),
            amounts: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters
    }

    /// Puts everyone in their starting state and place.
    pub fn begin(&mut self) {
        self.round = 0;
        self.standing = Team::BOTH.map(|team| Crowd::whole(self.scenario.members(team)));
        self.not_down = self.standing.map(Crowd::size);
        for (fighter, listed) in self.fighters.iter_mut().zip(self.scenario.supers()) {
            fighter.reset(listed);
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
                let places = [member, other].map(|one| self.fighters[one].location);
                self.fighters[member].location = places[1];
                self.fighters[other].location = places[0];
            }
        }
    }

    fn is_decided(&self) -> bool {
        self.not_down.contains(&0)
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = match self.not_down {
            [0, 0] => None,
            [_, 0] => Some(Team::A),
            [0, _] => Some(Team::B),
            _ if self.round >= self.scenario.rules().max_rounds as u32 => None,
            _ => return None,
        };
        Some(Outcome { winner, rounds: self.round })
    }
}
