//! The eventful engine: triggers, statuses, summons, clocks and dungeons, with exactly the reference
//! engine's results.
//!
//! Such battles part ways at every event, so vectors gain them little. This engine plays one at a
//! time, and is quick for what it leaves out. Each member's fixed scores are worked into its rules. A
//! set of members is one word, and an aura is worked out only where something that it reads has
//! changed.
//!
//! A CPU foresees an `if` far better than a jump through a table or a pointer. So an enum that is
//! matched at every turn has three variants at most, and the rarer cases are nested in the last.
//! `repr(u8)` keeps the compiler from joining them again.
//!
//! | files | job |
//! | --- | --- |
//! | `crowd`, `cells` | sets of members, and the numbers that formulas read |
//! | `plan`, `kit`, `moves` | what is decided once for a program, a member and a rule |
//! | `term`, `maker`, `conditions` | making formulas ready |
//! | `numbers`, `filters`, `sifting` | working them out |
//! | `lets`, `operations` | what a rule does |
//! | `members`, `rows`, `scores`, `statuses` | the state of a battle |
//! | `fight`, `order`, `clock`, `turn`, `choice`, `strikes`, `queue`, `triggers`, `auras` | its course, as in `reference` |
//! | `counting`, `playing` | tallies, and battles with a player |

mod auras;
mod cells;
mod choice;
mod clock;
mod conditions;
mod counting;
mod crowd;
mod fight;
mod filters;
mod kit;
mod lets;
mod maker;
mod members;
mod moves;
mod numbers;
mod operations;
mod order;
mod plan;
mod playing;
mod queue;
mod rows;
mod scores;
mod sifting;
mod statuses;
mod strikes;
mod term;
mod triggers;
mod turn;

use std::sync::atomic::AtomicBool;

use cells::{CELLS, Cells, DEPTHS, ID};
use crowd::{ByByte, ById, Crowd, IDS, Id, NOBODY};
use members::Fighter;
pub use plan::Plan;
pub use playing::practise;

use crate::engine::board::{Opening, Player, Settling};
use crate::engine::dice::{Moment, SeededDice};
use crate::engine::tally::{Bout, Detail, Tally};
use crate::model::program::Laws;

pub struct Battle<'a> {
    plan: &'a Plan,
    laws: &'a Laws,
    /// The seat and the team of each id, and two things of the plan that every event asks.
    seats: ById<u8>,
    teams: ByByte<u8>,
    looked_on: u32,
    first_to_put_down: Option<Settling>,

    seed: u64,
    dice: SeededDice,
    /// That of this fight's own dice.
    key: [u32; 2],
    cells: Cells,
    /// Whom the formula at hand reads, by role, and when it rolls.
    roles: ByByte<u8>,
    rolling: Moment,
    answers: sifting::Answers,
    fighters: ById<Fighter<'a>>,

    /// Who stands, who is not down, and who has a seat at all.
    standing: Crowd,
    up: Crowd,
    seated: Crowd,
    /// Those who no longer stand and are not yet down.
    fallen: Crowd,
    /// Those who are down, and still hear the events that they are a party to.
    lingering: Crowd,
    /// Those who have gone down since their latest action began.
    went_down: Crowd,
    vital: Crowd,
    /// Those whose auras must be worked out again, and those who may have auras on others.
    stirred: Crowd,
    radiant: Crowd,
    /// Those who have not yet been given the statuses that they start with.
    newcomers: Vec<Id>,
    rows: rows::Rows,
    room: [usize; 2],

    uses: [turn::Use; DEPTHS],
    offers: Vec<choice::Offer<'a>>,
    player: Option<&'a mut dyn Player>,
    openings: Vec<Opening>,
    /// What a reaction reads of the blow that it answers.
    latest_damage: i32,
    queue: queue::Queue<'a>,
    order: order::TurnOrder,
    clock: clock::Clock,
    fight: usize,
    round: u32,
    /// Whose turn it is, and which action of it.
    actor: u8,
    action: u32,
    /// Whether anything has happened since the last settling, or someone has yet to go down.
    is_unsettled: bool,
    /// Nothing more happens.
    is_decided: bool,
    is_runaway: bool,
    /// A summon found no id.
    is_too_crowded: bool,
    counter: counting::Counter,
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
    #[inline(always)]
    fn new(plan: &'a Plan, seed: u64) -> Self {
        let (scenario, mut seats, mut teams) = (&plan.scenario, ById([0; IDS]), ByByte::all(0));
        for (id, &seat) in plan.seats.iter().enumerate() {
            (seats[id], teams[id as u8]) = (seat as u8, scenario.team_of(seat) as u8);
        }
        let mut battle = Self {
            plan,
            laws: scenario.laws(),
            seats,
            teams,
            looked_on: plan.looked_on,
            first_to_put_down: Settling::first_for(scenario.laws().deaths),
            seed,
            dice: SeededDice::new(seed, scenario.seat_count()),
            key: [0; 2],
            cells: Cells([0.0; CELLS]),
            roles: ByByte::all(0),
            rolling: Moment::default(),
            answers: sifting::Answers::NONE,
            fighters: ById(std::array::from_fn(|_| Fighter::new(plan.kit(0)))),
            standing: Crowd::NONE,
            up: Crowd::NONE,
            seated: Crowd::NONE,
            fallen: Crowd::NONE,
            lingering: Crowd::NONE,
            went_down: Crowd::NONE,
            vital: Crowd::NONE,
            stirred: Crowd::NONE,
            radiant: Crowd::NONE,
            newcomers: Vec::new(),
            rows: rows::Rows::new(),
            room: [0; 2],
            uses: Default::default(),
            offers: Vec::new(),
            player: None,
            openings: Vec::new(),
            latest_damage: 0,
            queue: queue::Queue::new(plan.looked_on),
            order: order::TurnOrder::NONE,
            clock: clock::Clock::EMPTY,
            fight: 0,
            round: 0,
            actor: NOBODY,
            action: 1,
            is_unsettled: false,
            is_decided: false,
            is_runaway: false,
            is_too_crowded: false,
            counter: Default::default(),
        };
        (0..IDS).for_each(|id| battle.cells[(ID, id)] = id as f64);
        battle
    }
}
