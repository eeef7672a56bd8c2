//! Finding each lane's next turn: through the close of a round, a new battle and initiative.

use std::ops::Range;

use super::vectors::Request;
use super::{Columns, Members, Row, Stage};
use crate::dice::Moment;
use crate::dice::layout::{self, BLOCK_WORDS, split};
use crate::model::{Formation, Team};

/// Up to here, counting who is ahead of each beats sorting, as it has no branch.
const MOST_COUNTED: usize = 16;

impl Columns<'_> {
    /// One row for each lane that has a battle. `playing` and `free` list the lanes.
    pub(super) fn next_turns(
        &mut self,
        playing: &mut Vec<usize>,
        free: &mut Vec<usize>,
        battles: &mut Range<u64>,
    ) -> Vec<Row> {
        let (mut turns, mut opening) = (self.list(), Vec::new());
        playing.retain(|&lane| {
            if let Some(turn) = self.next_turn(lane) {
                turns.push(turn);
                return true;
            }
            let goes_on = self.close_round(lane);
            if goes_on { &mut opening } else { &mut *free }.push(lane);
            goes_on
        });
        let continuing = opening.len();
        for (lane, battle) in free.drain(..).zip(battles) {
            self.state.begin(lane, battle, self.keys.of(battle));
            opening.push(lane);
        }
        playing.extend(&opening[continuing..]);
        if self.plan.scenario.rules().formation == Formation::Shuffled && !self.plan.is_flat {
            self.shuffle_places(&opening[continuing..]);
        }
        self.begin_rounds(&opening);
        self.roll_initiative(if self.plan.scenario.laws().reroll_initiative {
            &opening
        } else {
            &opening[continuing..]
        });
        turns.extend(opening.into_iter().filter_map(|lane| self.next_turn(lane)));
        turns
    }

    #[inline(always)]
    fn turn(&self, lane: usize, actor: u8) -> Row {
        let moment = Moment::turn(self.state.lanes[lane].round, actor.into());
        Row {
            first: (lane * self.state.supers) as u32,
            lane: lane as u16,
            a: actor,
            b: actor,
            moment,
        }
    }

    #[inline(always)]
    fn next_turn(&mut self, lane: usize) -> Option<Row> {
        loop {
            let battle = &mut self.state.lanes[lane];
            if battle.is_decided | (battle.next == battle.last) {
                return None;
            }
            let actor = self.state.order[lane * self.state.supers + usize::from(battle.next)];
            battle.next += 1;
            if !self.state.must_stop(lane, actor) {
                return Some(self.turn(lane, actor));
            }
        }
    }

    /// Whether the battle goes on.
    fn close_round(&mut self, lane: usize) -> bool {
        if !self.state.lanes[lane].is_decided {
            self.state.end_due_effects(lane);
        }
        let battle = &mut self.state.lanes[lane];
        battle.put_down_the_fallen();
        let is_over =
            battle.is_decided || battle.round >= self.plan.scenario.rules().max_rounds as u32;
        if is_over {
            self.counter.count_ending(battle);
        }
        !is_over
    }

    /// It borrows the room for the rounds' words, which are drawn afterwards.
    fn shuffle_places(&mut self, lanes: &[usize]) {
        let (supers, stride) = (self.state.supers, self.round_words.len() / self.state.lanes.len());
        let requests = Vec::from_iter(lanes.iter().flat_map(|&lane| {
            let battle = self.state.lanes[lane].battle;
            Request::run(
                battle,
                layout::FORMATION_BLOCK,
                lane * stride,
                supers.div_ceil(BLOCK_WORDS),
            )
        }));
        self.vectors.draw(&requests, &mut self.round_words);
        for &lane in lanes {
            let (words, places) = (
                self.round_words[lane * stride..].as_flattened(),
                &mut self.state.places[lane * supers..],
            );
            for members in Team::BOTH.map(|team| self.plan.scenario.members(team)) {
                for member in members.clone().skip(1) {
                    let drawn = split(words[member], (member - members.start + 1) as u32).0;
                    places.swap(member, members.start + drawn as usize);
                }
            }
        }
    }

    fn begin_rounds(&mut self, lanes: &[usize]) {
        let words = layout::words_a_round(self.state.supers);
        let (blocks, mut requests) = (words.div_ceil(BLOCK_WORDS), Vec::with_capacity(lanes.len()));
        for &lane in lanes {
            let battle = &mut self.state.lanes[lane];
            let earlier = battle.round as usize * words;
            (battle.round, battle.next) = (battle.round + 1, 0);
            battle.first_word = (lane * blocks * BLOCK_WORDS + earlier % BLOCK_WORDS) as u32;
            if earlier.is_multiple_of(BLOCK_WORDS) {
                requests.extend(Request::run(
                    battle.battle,
                    (earlier / BLOCK_WORDS) as u32,
                    lane * blocks,
                    blocks,
                ));
            }
        }
        self.vectors.draw(&requests, &mut self.round_words);
    }

    fn roll_initiative(&mut self, lanes: &[usize]) {
        let mut rows = self.list();
        for &lane in lanes {
            for (first, bits) in self.plan.firsts.into_iter().zip(self.state.lanes[lane].standing) {
                for member in (Members { first, bits }) {
                    rows.push(self.turn(lane, member));
                }
            }
        }
        let outputs = self.run(&self.plan.initiative, &rows, Stage::default(), true);
        let (mut keys, mut entries) = (Vec::new(), rows.iter().zip(outputs.of(0)));
        for &lane in lanes {
            let count = self.state.lanes[lane].counts.map(usize::from).iter().sum();
            keys.clear();
            keys.extend(entries.by_ref().take(count).map(|(&row, &value)| {
                let tie = self.initiative_roll(row).tie_break << u8::BITS | u32::from(row.a);
                u128::from(in_order(value)) << u64::BITS | u128::from(tie)
            }));
            if count > MOST_COUNTED {
                keys.sort_unstable_by(|one, other| other.cmp(one));
            }
            let first = lane * self.state.supers;
            for (place, &key) in keys.iter().enumerate() {
                let rank = if count > MOST_COUNTED {
                    place
                } else {
                    keys.iter().filter(|&&other| other > key).count()
                };
                self.state.order[first + rank] = key as u8;
                self.state.ranks[first + usize::from(key as u8)] = rank as u8;
            }
            self.state.lanes[lane].last = count as u16;
        }
        self.sheet.recycle(outputs);
        self.recycle(rows);
    }
}

/// Bits that compare as the numbers do. Adding zero turns -0 into 0.
#[inline(always)]
pub fn in_order(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

impl Request {
    /// `count` blocks in a row.
    pub fn run(battle: u64, block: u32, place: usize, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |later| Self {
            battle,
            block: block + later as u32,
            place: place + later,
        })
    }
}
