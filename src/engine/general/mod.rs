//! The general vector engine: any rules, with exactly the scalar engine's results.
//!
//! Hundreds of battles are under way at once, each in a *lane*, and all go through a round
//! together. A step takes the next turn of every lane, as a list of [`Row`]s, and sorts them into
//! groups that use the same power. Each group then goes through the rules together, so a formula is
//! worked out an instruction at a time over a dense slice. Few loops over rows have a branch that
//! chance decides: where rows part ways, the list is [`sift`]ed.
//!
//! | files | job |
//! | --- | --- |
//! | `plan` | what is decided once for a scenario |
//! | `vectors` | code, ChaCha8 and sorting: the only part compiled for each kind of CPU |
//! | `reading` | fetching a formula's inputs |
//! | `rows`, `state`, `scores` | lists of rows, and the battles under way |
//! | `round`, `choice`, `aim`, `turn`, `blow`, `effects` | the rules, in the order of `battle` |
//! | `counting` | tallies |

mod aim;
mod blow;
mod choice;
mod counting;
mod effects;
mod plan;
mod reading;
mod round;
mod rows;
mod scores;
mod state;
mod turn;
mod vectors;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use counting::Counter;
use effects::{Calendar, Timer};
use plan::Plan;
use reading::Worksheet;
use rows::{ByLane, MOST_LANES, Row, Stage, Step, by_lane, sift, sifted};
use state::State;
pub use vectors::Instructions;
use vectors::{Order, Vectors};

use crate::engine::dice::Keys;
use crate::engine::tally::{Detail, Tally};
use crate::model::{Compiled, limits};

/// More lanes make larger groups, until the fighters of all lanes no longer fit the cache.
const MOST_FIGHTERS: usize = 8192;
const FEWEST_LANES: usize = 128;
/// There are fewer still if what their powers must remember could pass this.
const MOST_BYTES: usize = 64 << 20;

const _: () = assert!(FEWEST_LANES * limits::SUPERS <= 1 << u16::BITS);

struct Columns<'a> {
    plan: &'a Plan<'a>,
    keys: Keys,
    state: State<'a>,
    calendar: Calendar,
    order: Order,
    /// Room to sort rows in.
    by_kit: Vec<Vec<Row>>,
    /// For each lane, the weight of its usable powers, and then what is left of its draw.
    weights: ByLane<i64>,
    /// For each lane, the best candidate so far by a whole measure, and by a real one.
    least_keys: (ByLane<u64>, ByLane<u128>),
    sheet: Worksheet<'a>,
    counter: Counter<'a>,
}

/// `None` if `stop` was raised.
pub fn play(
    vectors: &mut dyn Vectors,
    scenario: &Compiled,
    seed: u64,
    mut battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<Tally> {
    let (plan, supers) = (&Plan::new(scenario), scenario.supers().len());
    let lanes = lanes_for(plan).min((battles.end - battles.start).try_into().unwrap_or(usize::MAX));
    let mut columns = Columns {
        plan,
        keys: Keys::new(seed),
        state: State::new(plan, lanes),
        calendar: Calendar::new(plan),
        order: Order::new(scenario),
        by_kit: vec![Vec::new(); plan.kits.len()],
        weights: by_lane(0),
        least_keys: (by_lane(0), by_lane(0)),
        sheet: Worksheet::new(plan, vectors),
        counter: Counter::new(plan, &battles, detail),
    };
    let mut playing = Vec::new();
    let mut free = Vec::from_iter((0..lanes).map(|lane| Row::of_lane(lane, supers)));
    loop {
        columns.open_round(&mut playing, free, &mut battles);
        if playing.is_empty() {
            return Some(columns.counter.finish());
        }
        for place in 0..supers {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            columns.take_turns(columns.turns(&playing, place));
        }
        free = columns.close_round(&mut playing);
    }
}

fn lanes_for(plan: &Plan) -> usize {
    let supers = plan.scenario.supers().len();
    let choosy = plan.moves.iter().filter(|it| it.is_choosy()).count();
    let bytes = supers * (plan.timers * size_of::<Timer>() + choosy) + Calendar::most_bytes(plan);
    let affordable = (MOST_BYTES / bytes.max(1)).max(1);
    (MOST_FIGHTERS / supers).clamp(FEWEST_LANES, MOST_LANES).min(affordable)
}
