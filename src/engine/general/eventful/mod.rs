//! A round where the rules are eventful. Each lane keeps a [`Board`], which says whose turn it is
//! and which trigger is next, and rows are grouped by what their boards say.
//!
//! | file | job, as in `reference` |
//! | --- | --- |
//! | this one | the round |
//! | `settling` | answering events, and auras |
//! | `choice` | usable rules, and main targets |
//! | `turn` | the turn, and a use's strikes |
//! | `operations` | what an operation does to a board |

mod choice;
mod operations;
mod settling;
mod turn;

use std::sync::atomic::{AtomicBool, Ordering};

use super::state::State;
use super::{Battles, Row, Stage, sift, sifted};
use crate::engine::board::{Board, Luck, Settling};
use crate::engine::code::WIDTH;
use crate::engine::dice::{InitiativeRoll, Moment, layout};
use crate::model::{Happening, Order, Side};

impl<'a> State<'a> {
    #[inline(always)]
    fn board(&self, row: Row) -> &Board<'a> {
        &self.boards[row.lane()]
    }

    #[inline(always)]
    fn board_mut(&mut self, row: Row) -> &mut Board<'a> {
        &mut self.boards[row.lane()]
    }

    #[inline(always)]
    fn luck(&self, row: Row) -> impl Luck + use<> {
        let key = self.lanes[row.lane()].key;
        move |moment: Moment, site| moment.words(key, site, 0)[0]
    }

    fn undecided(&self, rows: &[Row]) -> Vec<Row> {
        sifted(rows, |_, row| !self.board(row).is_decided)
    }
}

impl Battles<'_> {
    /// One round in each lane. `None` if `stop` was raised.
    pub(super) fn play_on_the_boards(&mut self, lanes: &[Row], stop: &AtomicBool) -> Option<()> {
        lanes.iter().for_each(|&lane| self.state.board_mut(lane).begin_round());
        let fresh = sifted(lanes, |_, lane| self.state.board(lane).round == 1);
        self.welcome_newcomers(&fresh);
        self.announce(&fresh, Happening::FightStart);
        self.announce(lanes, Happening::RoundStart);

        let mut going = self.state.undecided(lanes);
        going.chunks(WIDTH).for_each(|lanes| self.make_orders(lanes));
        while !going.is_empty() {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            going = self.next_turns(&going);
            self.take_turns_on_the_boards(&going);
        }

        self.announce(lanes, Happening::RoundEnd);
        let going = self.state.undecided(lanes);
        self.end_what_is_due(&going);
        self.calendar.is_closed = true;
        self.settle(&going, Settling::LastOfRound);
        self.calendar.is_closed = false;
        for lane in lanes {
            self.state.lanes[lane.lane()].is_decided = self.state.boards[lane.lane()].is_decided;
        }
        Some(())
    }

    fn announce(&mut self, lanes: &[Row], happening: Happening) {
        let lanes = self.state.undecided(lanes);
        lanes.iter().for_each(|&lane| self.state.board_mut(lane).announce(happening));
        self.settle(&lanes, Settling::Usual);
    }

    /// For up to [`WIDTH`] lanes.
    fn make_orders(&mut self, lanes: &[Row]) {
        let (plan, laws) = (self.plan, self.plan.scenario.laws());
        let (mut rollers, mut places) = (Vec::new(), Vec::new());
        for (place, &lane) in lanes.iter().enumerate() {
            rollers.extend(self.state.board(lane).rollers().map(|seat| lane.with(seat)));
            places.resize(rollers.len(), place);
        }
        if !rollers.is_empty() || (laws.order == Order::Initiative && plan.needs_action_words) {
            self.draw_round(lanes);
        }
        let values =
            self.evaluator.reals(&plan.initiative, &self.state, &rollers, Stage::default());
        for ((&row, place), value) in rollers.iter().zip(places).zip(values) {
            let (seat, word) =
                (row.seat(Side::A), |at: usize| self.order.words[at].0[place] as u32);
            let roll = match seat < plan.listed {
                true => InitiativeRoll::new(
                    [0, layout::initiative_word(seat)].map(word),
                    seat,
                    laws.initiative_die,
                ),
                false => self.state.board(row).roll_for_a_summon(seat, self.state.luck(row)),
            };
            self.state.board_mut(row).set_initiative(seat, value, roll);
        }
        lanes.iter().for_each(|&lane| _ = self.state.board_mut(lane).make_order());
    }

    /// For each of these lanes that has one more turn in the round, the row of that turn.
    fn next_turns(&mut self, lanes: &[Row]) -> Vec<Row> {
        let state = &mut self.state;
        if let Some(tempo) = &self.plan.tempo {
            let mut everyone = Vec::with_capacity(lanes.len() * self.plan.listed);
            for &lane in lanes {
                let [a, b] = state.board(lane).up;
                everyone.extend(a.and(b).map(|seat| lane.with(seat)));
            }
            let tempos = self.evaluator.reals(tempo, state, &everyone, Stage::default());
            for (&row, tempo) in everyone.iter().zip(tempos) {
                state.board_mut(row).seats[row.seat(Side::A)].tempo = tempo;
            }
        }
        let turn = |&lane: &Row| {
            let luck = state.luck(lane);
            Some(lane.with(state.board_mut(lane).next_turn(luck)?))
        };
        lanes.iter().filter_map(turn).collect()
    }

    fn end_what_is_due(&mut self, lanes: &[Row]) {
        for &lane in lanes.iter().filter(|_| !self.plan.scenario.laws().statuses.is_empty()) {
            let board = self.state.board_mut(lane);
            board.standing[0]
                .and(board.standing[1])
                .for_each(|it| board.end_statuses(it, false, |_| {}));
        }
        let mut weakened = self.end_due_effects();
        sift(&mut weakened, |_, row| !self.state.board(row).is_decided);
        for &row in &weakened {
            self.state.judge_on_the_board(row, row.seat(Side::B), Default::default());
        }
        weakened.into_iter().for_each(|row| self.state.put_down_if_due(row, None));
    }
}
