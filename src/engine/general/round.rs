//! A round in every lane: new battles, initiative, whose turn it is, and the close.
//!
//! A list of lanes is one of rows, each with its first seat on both sides.

use super::state::Lane;
use super::{Battles, Row, Stage, sift, sifted};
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
        let standing = Team::BOTH.map(|team| plan.scenario.seats_of(team).len() as u8);
        playing.iter().for_each(|row| self.state.lanes[row.lane()].round += 1);
        for (row, (bout, battle)) in free.into_iter().zip(battles) {
            let key = self.keys.of(battle);
            self.state.lanes[row.lane()] =
                Lane { battle, key, round: 1, standing, ..Lane::default() };
            self.state.seat(row, bout);
            playing.push(row);
        }
        let fresh = &playing[continuing..];
        self.state.begin(fresh);
        if plan.scenario.seats().deals != [Deal::Nothing; 2] && (plan.needs_rows || !plan.is_flat) {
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
                for seat in seats.clone().skip(1).filter(|_| !plan.is_flat) {
                    self.state.places.swap(row.a() + seat, row.a() + other(seat, place));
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
        let (code, state) = (&self.plan.initiative, &mut self.state);
        let rows = &mut [Row::default(); WIDTH][..lanes.len()];
        for (seat, initiatives) in self.order.initiatives.iter_mut().enumerate() {
            rows.iter_mut().zip(lanes).for_each(|(row, lane)| *row = lane.of(seat));
            let values = self.evaluator.run(code, state, rows, Stage::default()).real(code, 0);
            for ((initiative, value), row) in initiatives.0.iter_mut().zip(values).zip(&*rows) {
                *initiative = value + [f64::NEG_INFINITY, 0.0][usize::from(state.stands[row.a()])];
            }
        }
        self.evaluator.vectors.sort(&mut self.order);
        let (order, ranks) = (&mut state.order[..], &mut state.ranks[..]);
        for (place, ties) in self.order.ties.iter().enumerate() {
            for (row, &tie) in lanes.iter().zip(&ties.0) {
                order[row.a() + place] = tie as u8;
                ranks[row.a() + usize::from(tie as u8)] = place as u8;
            }
        }
    }

    /// The turns of those who have this place in their lane's order.
    #[inline(never)]
    pub(super) fn turns(&self, playing: &[Row], place: usize) -> Vec<Row> {
        let (order, goes_on) = (&self.state.order[place..], &self.state.goes_on[..]);
        let mut turns = playing.to_vec();
        let (all, mut count) = (&mut turns[..], 0);
        for lane in playing {
            let turn = lane.of(order[lane.a()].into());
            all[count] = turn;
            count += usize::from(goes_on[turn.a()]);
        }
        turns.truncate(count);
        turns
    }

    /// Takes the lanes whose battle is over out of `playing`, and gives them.
    pub(super) fn close_round(&mut self, playing: &mut Vec<Row>) -> Vec<Row> {
        self.end_due_effects();
        self.state.put_down_the_fallen();
        let most_rounds = self.plan.scenario.laws().max_rounds;
        let is_over = |row: Row| {
            let lane = &self.state.lanes[row.lane()];
            lane.is_decided | (lane.round >= most_rounds)
        };
        let over = sifted(playing, |_, row| is_over(row));
        sift(playing, |_, row| !is_over(row));
        self.counter.count_endings(&over, &mut self.state);
        over
    }
}
