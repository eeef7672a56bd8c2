//! The general engine: any rules that are not eventful, with exactly the reference engine's results.
//!
//! Hundreds of battles are under way at once, each in a *lane* and each with a line-up of its own,
//! and all go through a round together. A step takes the next turn of every lane, as a list of
//! [`Row`]s, and sorts them into groups that use the same power. Each group then goes through the
//! rules together, so a formula is worked out an instruction at a time over a dense slice. Few loops
//! over rows have a branch that chance decides: where rows part ways, the list is [`sift`]ed.
//!
//! | files | job |
//! | --- | --- |
//! | `plan` | what is decided once for a program |
//! | `vectors` | the way to all that is compiled for each kind of CPU |
//! | `order`, `picking` | sorting by initiative, and looking through a team |
//! | `reading`, `luck` | fetching a formula's inputs, and the addresses of its dice |
//! | `rows`, `marks`, `columns` | lists of rows, sets of members, and room for every fighter |
//! | `state`, `scores`, `places` | the battles under way |
//! | `round`, `choice`, `aim`, `turn`, `area`, `operations`, `effects` | the rules, in the order of `reference` |
//! | `counting` | tallies |

mod aim;
mod area;
mod choice;
mod columns;
mod counting;
mod effects;
mod luck;
mod marks;
mod operations;
mod order;
mod picking;
mod places;
mod plan;
mod reading;
mod round;
mod rows;
mod scores;
mod state;
mod turn;
mod vectors;

use std::sync::atomic::{AtomicBool, Ordering};

use columns::{ByLane, MOST_FIGHTERS, MOST_LANES, filled};
use counting::Counter;
use effects::Calendar;
use marks::Marks;
use order::Order;
pub use plan::Plan;
use reading::Worksheet;
use rows::{Fighter, Row, Stage, Step, sift, sift_more, sifted};
use state::State;
pub use vectors::Instructions;
use vectors::Vectors;

use crate::engine::dice::Keys;
use crate::engine::tally::{Bout, Detail, Tally};

/// There are fewer lanes if what their powers must remember could pass this.
const MOST_BYTES: usize = 64 << 20;

struct Battles<'a> {
    plan: &'a Plan,
    keys: Keys,
    state: State<'a>,
    calendar: Calendar,
    order: Order,
    /// Room to sort rows in.
    by_kit: Vec<Vec<Row>>,
    by_move: Vec<Vec<Row>>,
    /// For each lane, the weight of its usable powers, and then what is left of its draw.
    weights: Box<ByLane<i64>>,
    /// For each lane, the usable powers of a tier that has no weights.
    usable: Box<ByLane<Marks>>,
    evaluator: Worksheet<'a>,
    counter: Counter<'a>,
}

/// A tally for each bout. Only a single one can have its actions counted. `None` if `stop` was
/// raised.
pub fn play(
    vectors: &mut dyn Vectors,
    plan: &Plan,
    seed: u64,
    bouts: &[&Bout],
    detail: Detail,
    stop: &AtomicBool,
) -> Option<Vec<Tally>> {
    let (supers, count) = (plan.seats, bouts.iter().map(|bout| bout.size()).sum::<u64>());
    let lanes = lanes_for(plan).min(count.try_into().unwrap_or(usize::MAX));
    let mut battles = (bouts.iter().enumerate())
        .flat_map(|(place, bout)| bout.battles.clone().map(move |battle| (place, battle)));
    let mut columns = Battles {
        plan,
        keys: Keys::new(seed),
        state: State::new(plan, bouts, lanes, detail),
        calendar: Calendar::new(plan),
        order: Order::new(&plan.scenario, &plan.initiative),
        by_kit: vec![Vec::new(); plan.kits.iter().map(|kits| kits.all.len()).max().unwrap_or(0)],
        by_move: vec![Vec::new(); plan.moves.len()],
        weights: filled(),
        usable: filled(),
        evaluator: Worksheet::new(plan, vectors),
        counter: Counter::new(plan, bouts, detail),
    };
    let (mut playing, mut turns) = (Vec::new(), filled());
    let mut free = Vec::from_iter((0..lanes).map(|lane| Row::of(plan.fronts[2 * lane])));
    loop {
        columns.open_round(&mut playing, free, &mut battles);
        if playing.is_empty() {
            return Some(columns.counter.finish());
        }
        for place in 0..supers {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            columns.take_turns(columns.turns(&playing, place, &mut turns));
        }
        free = columns.close_round(&mut playing);
    }
}

fn lanes_for(plan: &Plan) -> usize {
    let supers = plan.seats;
    let bytes = supers * plan.timers * 2 * size_of::<u32>() + Calendar::most_bytes(plan);
    let affordable = (MOST_BYTES / bytes.max(1)).max(1);
    (MOST_FIGHTERS / supers).min(MOST_LANES).min(affordable)
}
