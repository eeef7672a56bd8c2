//! The reference engine: the rules program in readable form, one battle at a time.
//!
//! It is the definition that the other engines must match, so it stays plain.

mod choice;
mod crowd;
mod effects;
mod events;
mod fighter;
mod operations;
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
pub use events::{Deed, Event, Initiative, Landing, Observer, Obstacle, Working};
pub use fighter::Fighter;
use timers::Active;
pub use timers::Clock;

use crate::engine::dice::{Dice, SeededDice};
use crate::model::program::{Deal, Rule};
use crate::model::{Compiled, Team};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Team>,
    pub rounds: u32,
}

/// Plays battle number `index` of a seed.
pub fn play(scenario: &Compiled, seed: u64, index: u64, observer: &mut impl Observer) -> Outcome {
    let dice = SeededDice::new(seed, scenario.seat_count());
    let outcome = Battle::new(scenario, dice, observer).play(index, &AtomicBool::new(false));
    outcome.expect("nobody can raise the flag")
}

/// A battlefield that can be used for one battle after another.
pub struct Battle<'a, D, O> {
    scenario: &'a Compiled,
    pub dice: D,
    pub observer: &'a mut O,
    fighters: Vec<Fighter>,
    /// For each seat, the timed effects that are on it.
    active: Vec<Vec<Active<'a>>>,
    /// Each team's seats, from the front.
    rows: [Vec<usize>; 2],
    /// This round's standing supers, first to act first.
    order: Vec<Initiative>,
    round: u32,
    standing: [Crowd; 2],
    /// Those who no longer stand and are not yet down, and by whose deed.
    fallen: Vec<(usize, Option<Deed>)>,
    not_down: [usize; 2],
    /// The slots of a turn's use, and those of a reaction within it.
    locals: [Vec<f64>; 2],
    // Room to work in, kept so that a turn allocates nothing.
    usable: Vec<Usable<'a>>,
    values: Vec<f64>,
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
        let (cast, health) = (scenario.cast(), scenario.laws().health);
        let slots = cast.iter().flat_map(|member| member.rules()).map(Rule::slots).max();
        Self {
            scenario,
            dice,
            observer,
            fighters: cast.iter().map(|member| Fighter::new(member, health)).collect(),
            active: vec![Vec::new(); cast.len()],
            rows: Team::BOTH.map(|team| scenario.seats_of(team).collect()),
            locals: [(); 2].map(|()| vec![0.0; slots.unwrap_or(0)]),
            order: Vec::new(),
            round: 0,
            standing: Default::default(),
            fallen: Vec::new(),
            not_down: [0; 2],
            usable: Vec::new(),
            values: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters
    }

    /// Puts everyone in their starting state and place.
    pub fn begin(&mut self) {
        self.round = 0;
        self.standing = Team::BOTH.map(|team| Crowd::whole(self.scenario.seats_of(team)));
        self.not_down = self.standing.map(Crowd::size);
        let (cast, seats) = (self.scenario.cast(), self.scenario.seats());
        for ((fighter, member), &place) in self.fighters.iter_mut().zip(cast).zip(&seats.places) {
            fighter.reset(member, place);
        }
        self.active.iter_mut().for_each(Vec::clear);
        for (team, deal) in Team::BOTH.into_iter().zip(seats.deals) {
            if deal != Deal::Nothing {
                self.deal(team, deal);
            }
        }
        self.observer.see(Event::Began { fighters: &self.fighters });
    }

    fn deal(&mut self, team: Team, deal: Deal) {
        let seats = self.scenario.seats_of(team);
        let mut positions = Vec::from_iter(0..seats.len());
        for last in 1..seats.len() {
            positions.swap(last, self.dice.place(seats.start + last, last + 1));
        }
        for (seat, position) in seats.clone().zip(positions) {
            self.fighters[seat].location = self.scenario.seats().places[seats.start + position];
            if deal == Deal::Order {
                self.rows[team as usize][position] = seat;
            }
        }
    }

    fn stands(&self, seat: usize) -> bool {
        self.standing[self.scenario.team_of(seat) as usize].has(seat)
    }

    fn is_decided(&self) -> bool {
        self.not_down.contains(&0)
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = match self.not_down {
            [0, 0] => None,
            [_, 0] => Some(Team::A),
            [0, _] => Some(Team::B),
            _ if self.round >= self.scenario.laws().max_rounds => None,
            _ => return None,
        };
        Some(Outcome { winner, rounds: self.round })
    }
}
