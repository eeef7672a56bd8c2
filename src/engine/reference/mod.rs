//! The reference engine: the rules program in readable form, one battle at a time.
//!
//! It is the definition that the other engines must match, so it stays plain.

mod choice;
mod dungeon;
mod effects;
mod events;
mod fighter;
mod operations;
mod round;
mod scene;
mod settling;
mod targeting;
mod timers;
mod turn;

#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

pub use choice::Usable;
pub use events::{Deed, Event, Landing, Observer, Obstacle, Turn, Working};
pub use fighter::Fighter;
pub use timers::{Active, Clock};

use crate::engine::board::{Board, Listeners, Luck};
pub use crate::engine::board::{Initiative, Outcome};
use crate::engine::dice::{Dice, SeededDice};
use crate::model::program::{Choice, Deal, Rule};
use crate::model::{Compiled, Location, Team};

/// Plays battle number `index` of a seed.
pub fn play(scenario: &Compiled, seed: u64, index: u64, observer: &mut dyn Observer) -> Outcome {
    let dice = SeededDice::new(seed, scenario.seat_count());
    let listeners = Listeners::of(scenario);
    let outcome =
        Battle::new(scenario, &listeners, dice, observer).play(index, &AtomicBool::new(false));
    outcome.expect("nobody can raise the flag")
}

/// A battlefield that can be used for one battle after another. The whole engine is compiled anew for
/// each type of observer, so use `dyn Observer` unless its battles are many.
pub struct Battle<'a, D, O: ?Sized> {
    scenario: &'a Compiled,
    pub dice: D,
    pub observer: &'a mut O,
    pub board: Board<'a>,
    /// By seat, here and below.
    fighters: Vec<Fighter>,
    active: Vec<Vec<Active<'a>>>,
    /// The attributes that some aura modifies.
    with_auras: Vec<usize>,
    /// The slots of the use at each [`Occasion::depth`](crate::model::program::Occasion::depth).
    locals: [Vec<f64>; 3],
    /// Those of a dungeon's fights that are over.
    earlier_rounds: u32,
    // Room to work in, kept so that a turn allocates nothing.
    usable: Vec<Usable<'a>>,
    values: Vec<f64>,
    in_a_group: Vec<f64>,
    moves: Vec<(usize, i32)>,
}

impl<O: Observer + ?Sized> Battle<'_, SeededDice, O> {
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

impl<'a, D: Dice, O: Observer + ?Sized> Battle<'a, D, O> {
    pub fn new(
        scenario: &'a Compiled,
        listeners: &'a Listeners,
        dice: D,
        observer: &'a mut O,
    ) -> Self {
        let (cast, seats) = (scenario.cast(), scenario.seats().count());
        let slots = cast.iter().flat_map(|member| member.rules()).map(Rule::slots).max();
        Self {
            scenario,
            dice,
            observer,
            board: Board::new(scenario, listeners, true),
            fighters: vec![Fighter::new(scenario); seats],
            active: vec![Vec::new(); seats],
            with_auras: scenario.with_auras(),
            locals: [(); 3].map(|()| vec![0.0; slots.unwrap_or(0)]),
            earlier_rounds: 0,
            usable: Vec::new(),
            values: Vec::new(),
            in_a_group: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// By seat. A spare seat that is empty has no health.
    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters
    }

    /// Puts everyone in their starting state and place.
    pub fn begin(&mut self) {
        let seats = self.scenario.seats();
        self.earlier_rounds = 0;
        self.board.begin(0..seats.members(Team::B, 0).end);
        Team::BOTH.into_iter().for_each(|team| self.line_up(team));
        self.observer.see(Event::Began { fighters: &self.fighters[..self.board.listed] });
        if seats.is_dungeon() {
            self.announce_the_fight();
        }
    }

    /// Does so for one team of the fight at hand, and empties the seats that are not listed in it.
    fn line_up(&mut self, team: Team) {
        let seats = self.scenario.seats();
        let (places, deal) = (seats.places_of(team, self.board.fight), seats.deals[team as usize]);
        let first = seats.listed(team).start;
        let mut positions = Vec::from_iter(0..places.len());
        for last in (1..places.len()).filter(|_| deal != Deal::Nothing) {
            positions.swap(last, self.dice.place(first + last, last + 1));
        }
        for (seat, &position) in (first..).zip(&positions) {
            self.enter(seat, places[position]);
        }
        if deal == Deal::Order {
            self.board.arrange(team, &positions);
        }
        self.fighters[self.board.listed..].iter_mut().for_each(|it| it.current.fill(0));
    }

    /// The member that the board has in a seat, as it starts.
    fn enter(&mut self, seat: usize, place: Location) {
        let member = self.board.seats[seat].member;
        self.fighters[seat].reset(member, &self.scenario.cast()[member], place);
        self.active[seat].clear();
    }

    fn choices(&self, seat: usize) -> &'a [Choice] {
        &self.scenario.cast()[self.board.seats[seat].member].choices
    }
}

/// What a board asks of the dice.
fn luck(dice: &mut impl Dice) -> impl Luck {
    |moment, site| dice.words(moment, site, 0)[0]
}
