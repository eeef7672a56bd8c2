//! The general vector engine: any rules, with exactly the scalar engine's results.
//!
//! Hundreds of battles are under way at once, each in a *lane*. A step takes the next turn of
//! every lane, as a list of [`Row`]s, and sorts them into groups that use the same power. Each
//! group then goes through the rules together, so a formula is worked out an instruction at a time
//! over a dense slice, and no branch on the power is ever mispredicted.
//!
//! | files | job |
//! | --- | --- |
//! | `plan` | what is decided once for a scenario |
//! | `vectors` | running code, and ChaCha8: the only part compiled for each kind of CPU |
//! | `reading` | fetching a formula's inputs |
//! | `state` | scores, effects and falling |
//! | `round`, `choice`, `aim`, `turn`, `blow` | the rules, in the order of `battle` |
//! | `counting` | tallies |

mod aim;
mod blow;
mod choice;
mod counting;
mod plan;
mod reading;
mod round;
mod state;
mod turn;
mod vectors;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use counting::Counter;
use plan::Plan;
use reading::Worksheet;
use state::State;
pub use vectors::{Instructions, Vectors};

use crate::dice::layout::{self, BLOCK_WORDS};
use crate::dice::{Keys, Moment};
use crate::model::Compiled;
use crate::tally::{Detail, Tally};

/// More lanes make larger groups, until the fighters of all lanes no longer fit the cache.
const MOST_FIGHTERS: usize = 4096;
const LANES: Range<usize> = 128..512;

/// One super acting on another in one lane.
#[derive(Clone, Copy)]
struct Row {
    /// The lane's first fighter in the columns of the [`State`].
    first: u32,
    lane: u16,
    a: u8,
    b: u8,
    moment: Moment,
}

impl Row {
    #[inline(always)]
    fn lane(self) -> usize {
        self.lane.into()
    }

    #[inline(always)]
    fn fighter(self, member: u8) -> usize {
        self.first as usize + usize::from(member)
    }
}

/// Where in a turn all the rows of a group are.
#[derive(Clone, Copy, Default)]
struct Stage {
    strike: u32,
    /// In a reaction, the strike that it answers.
    struck: Option<u32>,
}

impl Stage {
    /// A lane has one use under way for its turn, and one for a reaction within it.
    #[inline(always)]
    fn depth(self) -> usize {
        self.struck.is_some().into()
    }
}

/// A use of a power. Sets are bits for the members of the team that it is aimed at.
#[derive(Clone, Copy, Default)]
struct Use {
    candidates: u128,
    unstruck: u128,
    /// Those to choose a main target from, and then the targets still to get their blows.
    pending: u128,
    strikes: u32,
    /// Of the blow that a reaction answers.
    struck_hit: bool,
    struck_damage: i32,
}

struct Columns<'a> {
    plan: &'a Plan<'a>,
    vectors: &'a mut dyn Vectors,
    keys: Keys,
    state: State<'a>,
    /// By depth and lane.
    uses: [Vec<Use>; 2],
    /// By depth, then lane and slot.
    once: [Vec<f64>; 2],
    /// For each lane, the blocks that hold its round's usual words, and its area's.
    round_words: Vec<[u32; BLOCK_WORDS]>,
    area_words: Vec<[u32; BLOCK_WORDS]>,
    sheet: Worksheet,
    counter: Counter<'a>,
    /// Emptied lists, kept so that a step allocates next to nothing.
    spare: Vec<Vec<Row>>,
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
    let lanes = (MOST_FIGHTERS / supers).clamp(LANES.start, LANES.end);
    let lanes = (battles.end - battles.start).min(lanes as u64) as usize;
    let blocks = |each: usize| vec![[0; BLOCK_WORDS]; lanes * each];
    let mut columns = Columns {
        plan,
        vectors,
        keys: Keys::new(seed),
        state: State::new(plan, lanes),
        uses: [(); 2].map(|()| vec![Use::default(); lanes]),
        once: [(); 2].map(|()| vec![0.0; lanes * plan.once_slots]),
        round_words: blocks(layout::words_a_round(supers).div_ceil(BLOCK_WORDS)),
        area_words: blocks(plan.area_blocks),
        sheet: Worksheet::new(plan),
        counter: Counter::new(plan, &battles, detail),
        spare: Vec::new(),
    };
    let (mut playing, mut free) = (Vec::new(), Vec::from_iter(0..lanes));
    loop {
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let turns = columns.next_turns(&mut playing, &mut free, &mut battles);
        if turns.is_empty() {
            return Some(columns.counter.finish());
        }
        columns.take_turns(turns);
    }
}

impl Columns<'_> {
    fn list(&mut self) -> Vec<Row> {
        self.spare.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut rows: Vec<Row>) {
        rows.clear();
        self.spare.push(rows);
    }

    /// The rows for whose places `keep` holds, without a branch that chance would decide.
    #[inline(always)]
    fn select(&mut self, rows: &[Row], keep: impl Fn(&Self, usize, Row) -> bool) -> Vec<Row> {
        let (mut kept, mut count) = (self.list(), 0);
        kept.extend_from_slice(rows);
        for (place, &row) in rows.iter().enumerate() {
            kept[count] = row;
            count += usize::from(keep(self, place, row));
        }
        kept.truncate(count);
        kept
    }
}

/// The members of a set, as listed.
#[derive(Clone, Copy)]
struct Members {
    /// The team's first member.
    first: u8,
    bits: u128,
}

impl Iterator for Members {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let member = (self.bits != 0).then(|| self.first + self.bits.trailing_zeros() as u8)?;
        self.bits &= self.bits - 1;
        Some(member)
    }
}
