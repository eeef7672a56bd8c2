//! The eventful engine: triggers, statuses, summons, clocks and dungeons, with exactly the reference
//! engine's results.
//!
//! Such battles part ways at every event, so vectors gain them little. This engine plays one at a
//! time, and is quick for what it leaves out. Each member's rules are made into closures, with its
//! fixed scores worked in and without the rules that it can never use. Only the branch that counts
//! is worked out, sets of members are bits, and auras are worked out only where something that
//! they read has changed.
//!
//! | files | job |
//! | --- | --- |
//! | `crowd`, `cells` | sets of members, and the numbers that formulas read |
//! | `plan`, `kit`, `listeners` | what is decided once for a program, and for a member |
//! | `term`, `closures`, `deeds` | formulas and operations, made ready to play |
//! | `reading`, `scores`, `rows`, `statuses` | the state of a battle |
//! | `fight`, `order`, `clock`, `choice`, `turn`, `operations`, `queue`, `auras` | the rules, as in `reference` |
//! | `counting` | tallies |

mod auras;
mod cells;
mod choice;
mod clock;
mod closures;
mod counting;
mod crowd;
mod deeds;
mod fight;
mod kit;
mod listeners;
mod operations;
mod order;
mod plan;
mod queue;
mod reading;
mod rows;
mod scores;
mod statuses;
mod term;
mod turn;

use std::ops::{Index, IndexMut};
use std::sync::atomic::AtomicBool;

use cells::{Cells, DEPTHS, role};
use counting::Counter;
use crowd::{Both, Id, NOBODY, TEAM};
use kit::Kit;
pub use plan::Plan;

use crate::engine::dice::SeededDice;
use crate::engine::reference::{Active, Clock};
use crate::engine::tally::{Bout, Detail, Tally};
use crate::model::Location;
use crate::model::program::Laws;

/// Whoever has a seat. What formulas read of it is in its cells.
struct Fighter<'a> {
    kit: &'a Kit,
    seat: usize,
    member: usize,
    /// What the triggers that it has now hear as a party.
    hears: u32,
    layers: Vec<scores::Layers>,
    clocks: Vec<Clock>,
    active: Vec<Active<'a>>,
    /// Oldest first.
    landings: Vec<statuses::Landing>,
    location: Location,
    /// Where it began the battle.
    home: Location,
    /// How many of its turns have started: in all, and in the round that has a stamp.
    turns: u32,
    turns_in: (u32, u64),
    /// A key that sorts by initiative, or 0 if it has rolled none.
    initiative: u128,
    /// Its place in this round's order.
    rank: u32,
}

/// It has a place for any id, which so needs no check.
struct ById<T>([T; 2 * TEAM]);

impl<T> Index<Id> for ById<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &self.0[id % (2 * TEAM)]
    }
}

impl<T> IndexMut<Id> for ById<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id % (2 * TEAM)]
    }
}

pub struct Battle<'a> {
    plan: &'a Plan,
    laws: &'a Laws,
    dice: SeededDice,
    cells: Cells,
    /// The first cell of whoever has each role, and of each id.
    roles: [u16; role::COUNT],
    firsts: [u16; 2 * TEAM],
    fighters: ById<Fighter<'a>>,
    /// For each steady cell and team, the latest test and who passed it. The test's key holds how
    /// many had entered by then.
    sifted: Vec<[(u64, u64); 2]>,
    entries: u64,
    /// Who stands, who is not down, and who has a seat at all.
    standing: Both,
    up: Both,
    seated: Both,
    /// The seats that are not for summons.
    listed: Both,
    rows: rows::Rows,
    /// Those whose auras must be worked out again, and those who have auras on others.
    stirred: Both,
    radiant: Both,
    uses: [turn::Use; DEPTHS],
    /// Room for the usable rules of a choice.
    usable: Vec<choice::Usable<'a>>,
    queue: queue::Queue<'a>,
    order: order::TurnOrder,
    round: u32,
    /// Whose turn it is, and which action of it.
    actor: Id,
    action: u32,
    /// Whether anything has happened since the last settling, or someone has yet to go down.
    is_unsettled: bool,
    /// Nothing more happens.
    is_decided: bool,
    is_runaway: bool,
    counter: Counter,
}

/// A tally for each bout. `None` if `stop` was raised.
pub fn play(
    plan: &Plan,
    seed: u64,
    bouts: &[&Bout],
    detail: Detail,
    stop: &AtomicBool,
) -> Option<Vec<Tally>> {
    let mut battle = Battle::new(plan, seed);
    bouts.iter().map(|bout| battle.tally(bout, detail, stop)).collect()
}

impl<'a> Battle<'a> {
    fn new(plan: &'a Plan, seed: u64) -> Self {
        let (scenario, seats) = (&plan.scenario, plan.scenario.seats());
        let mut fighters = ById(std::array::from_fn(|_| Fighter {
            kit: plan.kit(0),
            seat: 0,
            member: 0,
            hears: 0,
            layers: Vec::new(),
            clocks: Vec::new(),
            active: Vec::new(),
            landings: Vec::new(),
            location: Location::default(),
            home: Location::default(),
            turns: 0,
            turns_in: (0, 0),
            initiative: 0,
            rank: 0,
        }));
        let (mut ids, mut listed) = (Both::default(), Both::default());
        for seat in 0..seats.count() {
            fighters[plan.id_of(seat)].seat = seat;
            ids.add(plan.id_of(seat));
        }
        (0..scenario.seat_count()).for_each(|seat| listed.add(plan.id_of(seat)));
        let (mut firsts, mut positions) = ([0; 2 * TEAM], 0..);
        ids.each(|id| firsts[id] = plan.layout.first_of(positions.next().unwrap_or(0)));
        Self {
            plan,
            laws: scenario.laws(),
            dice: SeededDice::new(seed, scenario.seat_count()),
            cells: Cells::new(),
            roles: [0; role::COUNT],
            firsts,
            fighters,
            sifted: vec![Default::default(); plan.layout.stride.into()],
            entries: 0,
            standing: Both::default(),
            up: Both::default(),
            seated: Both::default(),
            listed,
            rows: rows::Rows::new(ids.but(listed)),
            stirred: Both::default(),
            radiant: Both::default(),
            uses: Default::default(),
            usable: Vec::new(),
            queue: Default::default(),
            order: Default::default(),
            round: 0,
            actor: NOBODY,
            action: 1,
            is_unsettled: false,
            is_decided: false,
            is_runaway: false,
            counter: Counter::default(),
        }
    }
}
