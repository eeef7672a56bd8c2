//! A round in every lane: new battles, initiative, whose turn it is, and the close.
//!
//! A list of lanes is one of rows, each with its first seat on both sides.

use std::hint::select_unpredictable;

use super::columns::MOST_LANES;
use super::order::{FALLEN, Initiative, LEAST};
use super::state::{Lane, State};
use super::{Battles, Row, Stage, sift};
use crate::engine::code::WIDTH;
use crate::engine::dice::layout::{self, BLOCK_WORDS, split};
use crate::model::Team;
use crate::model::program::Deal;

impl Battles<'_> {
    /// The `free` lanes join those that are `playing`, as far as the battles go. Each comes
    /// with its bout.
    pub(super) fn open_round(
        &mut self,
        playing: &mut Vec<Row>,
        free: Vec<Row>,
        battles: &mut impl Iterator<Item = (usize, u64)>,
    ) {
        let (plan, continuing) = (self.plan, playing.len());
        playing.iter().for_each(|row| self.state.rounds[row.lane()] += 1);
        for (row, (bout, battle)) in free.into_iter().zip(battles) {
            let [low, high] = self.keys.of(battle);
            self.state.keys[row.lane()] = u64::from(high) << u32::BITS | u64::from(low);
            self.state.lanes[row.lane()] = Lane { battle, ..Lane::default() };
            self.state.seat(row, bout);
            playing.push(row);
        }
        let fresh = &playing[continuing..];
        self.state.begin(fresh);
        let has_places = self.state.places.is_some();
        if plan.scenario.seats().deals != [Deal::Nothing; 2] && (plan.needs_rows || has_places) {
            fresh.chunks(WIDTH).for_each(|lanes| self.deal(lanes));
        }

        let (keeping, rolling) =
            playing.split_at(if plan.scenario.laws().reroll_initiative { 0 } else { continuing });
        if plan.needs_action_words {
            keeping.chunks(WIDTH).for_each(|lanes| self.draw_round(lanes));
        }
        for lanes in rolling.chunks(WIDTH) {
            self.draw_round(lanes);
            self.roll_initiative(lanes);
        }
    }

    /// For up to [`WIDTH`] lanes, here and in the next two.
    fn deal(&mut self, lanes: &[Row]) {
        let (plan, words) = (self.plan, &mut self.order.words);
        let requests = self.state.requests(lanes, |_, _| [layout::FORMATION_BLOCK, 0]);
        self.evaluator.vectors.draw(&requests, plan.seats, words);
        for (team, deal) in Team::BOTH.into_iter().zip(plan.scenario.seats().deals) {
            let seats = plan.scenario.seats_of(team);
            let other = |seat: usize, place: usize| {
                let among = (seat - seats.start + 1) as u32;
                seats.start + split(words[seat].0[place] as u32, among).0 as usize
            };
            for (place, row) in lanes.iter().enumerate().filter(|_| deal != Deal::Nothing) {
                if let Some(places) = &mut self.state.places {
                    for seat in seats.clone().skip(1) {
                        places.swap(row.a() + seat, row.a() + other(seat, place));
                    }
                }
                // Who has each place: the same swaps, backwards.
                if plan.needs_rows && deal == Deal::Order {
                    let rows = &mut self.state.rows[row.a()..];
                    seats.clone().for_each(|seat| rows[seat] = seat as u8);
                    seats
                        .clone()
                        .skip(1)
                        .rev()
                        .for_each(|seat| rows.swap(seat, other(seat, place)));
                }
            }
        }
    }

    fn draw_round(&mut self, lanes: &[Row]) {
        let supers = self.plan.seats;
        let count = layout::words_a_round(supers);
        let requests = self.state.requests(lanes, |_, round| {
            let earlier = (round as usize - 1) * count;
            [(earlier / BLOCK_WORDS) as u32, (earlier % BLOCK_WORDS) as u32]
        });
        self.evaluator.vectors.draw(&requests, count, &mut self.order.words);
        for seat in 0..if self.plan.needs_action_words { supers } else { 0 } {
            for (row, &word) in lanes.iter().zip(&self.order.words[layout::action_word(seat)].0) {
                self.state.action_words[row.a() + seat] = word as u32;
            }
        }
    }

    /// The fallen are sorted too, and come last.
    fn roll_initiative(&mut self, lanes: &[Row]) {
        let (initiative, state) = (&self.plan.initiative, &mut self.state);
        let rows = &mut [Row::default(); WIDTH][..lanes.len()];
        for seat in 0..self.plan.seats {
            rows.iter_mut()
                .zip(lanes)
                .for_each(|(row, lane)| *row = lane.with(self.plan.rows[seat]));
            let outputs = self.evaluator.run(initiative.code(), state, rows, Stage::default());
            let stands = &*state.stands;
            let stand = rows.iter().map(|row| stands[row.a()]);
            match initiative {
                Initiative::Small(code) => {
                    let keys = self.order.keys[seat].0.iter_mut().zip(outputs.whole(code, 0));
                    for ((key, value), stands) in keys.zip(stand) {
                        *key = select_unpredictable(stands, value.wrapping_add(LEAST), FALLEN);
                    }
                }
                Initiative::Real(code) => {
                    let reals = self.order.reals[seat].0.iter_mut().zip(outputs.real(code, 0));
                    for ((real, value), stands) in reals.zip(stand) {
                        *real = value + [f64::NEG_INFINITY, 0.0][usize::from(stands)];
                    }
                }
            }
        }
        self.evaluator.vectors.sort(&mut self.order, lanes.len());
        let (order, ranks, places) = (&mut *state.order, &mut *state.ranks, &self.plan.places);
        for (place, keys) in self.order.keys.iter().enumerate() {
            for (row, &key) in lanes.iter().zip(&keys.0) {
                order[row.a() + place] = key as u8;
                let seat = usize::from(key as u8);
                ranks[row.a() + seat] = u16::from_le_bytes([places[seat], place as u8]);
            }
        }
    }

    /// The turns of those who have this place in their lane's order.
    #[inline(never)]
    pub(super) fn turns<'r>(
        &self,
        playing: &[Row],
        place: usize,
        room: &'r mut [Row; MOST_LANES],
    ) -> &'r mut [Row] {
        let (State { order, goes_on, .. }, mut count) = (&self.state, 0);
        for lane in playing {
            let turn = lane.with(self.plan.rows[usize::from(order[lane.a() + place])]);
            room[count % MOST_LANES] = turn;
            count += usize::from(goes_on[turn.a()]);
        }
        &mut room[..count]
    }

    /// Takes the lanes whose battle is over out of `playing`, and gives them.
    pub(super) fn close_round(&mut self, playing: &mut Vec<Row>) -> Vec<Row> {
        self.end_due_effects();
        self.state.put_down_the_fallen();
        let (State { lanes, rounds, .. }, most) =
            (&self.state, self.plan.scenario.laws().max_rounds);
        let going_on =
            sift(playing, |row| !lanes[row.lane()].is_decided & (rounds[row.lane()] < most));
        let over = playing.split_off(going_on);
        self.counter.count_endings(&over, &mut self.state);
        over
    }
}
