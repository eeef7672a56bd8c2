//! Answering the queues of events, working out auras, and going down.

use crate::engine::board::Settling;
use crate::engine::general::state::State;
use crate::engine::general::{Battles, Row, Stage, Step, sift, sifted};
use crate::model::program::Occasion;

impl State<'_> {
    /// `None` is the moment of a fall.
    #[inline(always)]
    pub(super) fn put_down_if_due(&mut self, row: Row, settling: Option<Settling>) {
        if self.board(row).are_fallen_due(settling) {
            let luck = self.luck(row);
            self.board_mut(row).put_down(luck, |_| {});
        }
    }
}

/// Calls `each` with every move's number and its rows.
pub fn by_move<T: Copy>(mut rows: Vec<(usize, T)>, mut each: impl FnMut(usize, Vec<T>)) {
    rows.sort_by_key(|&(number, _)| number);
    for group in rows.chunk_by(|one, next| one.0 == next.0) {
        each(group[0].0, group.iter().map(|&(_, row)| row).collect());
    }
}

impl Battles<'_> {
    /// Here and below, there is at most one row for each lane.
    pub(super) fn settle(&mut self, lanes: &[Row], settling: Settling) {
        self.answer(lanes);
        let is_due = |state: &State, lane| {
            !state.board(lane).is_decided && state.board(lane).are_fallen_due(Some(settling))
        };
        let mut open = sifted(lanes, |_, lane| is_due(&self.state, lane));
        while !open.is_empty() {
            open.iter().for_each(|&lane| self.state.put_down_if_due(lane, Some(settling)));
            self.answer(&open);
            sift(&mut open, |_, lane| is_due(&self.state, lane));
        }
        lanes.iter().for_each(|&lane| self.state.board_mut(lane).settled());
    }

    pub(super) fn answer(&mut self, lanes: &[Row]) {
        let (plan, mut lanes) = (self.plan, self.state.undecided(lanes));
        self.work_out_auras(&lanes);
        while !lanes.is_empty() {
            let (state, mut calls, mut used) = (&mut self.state, Vec::new(), Vec::new());
            sift(&mut lanes, |_, lane| {
                let luck = state.luck(lane);
                state.board_mut(lane).next_call(luck)
            });
            for &lane in &lanes {
                let call = state.board(lane).call;
                let owner = lane.with(call.owner);
                state.credit[owner.a()] = call.cause.credit.map_or(0, |(member, _)| member as u16);
                calls.push((plan.moves_of[usize::from(state.cast[owner.a()])][call.choice], owner));
            }
            by_move(calls, |number, rows| {
                let (trigger, stage) = (&plan.moves[number], Stage::on(Occasion::Event));
                let offers = self.offers(trigger, &rows, stage);
                used.extend(offers.iter().map(|offer| offer.row));
                self.aim_and_use(trigger, &offers, stage);
                rows.iter().for_each(|row| self.state.credit[row.a()] = self.state.cast[row.a()]);
            });
            used.iter().for_each(|&row| self.state.board_mut(row).count_a_deed());
            self.work_out_auras(&used);
        }
    }

    /// Gives those who have just entered the statuses that they start with.
    pub(super) fn welcome_newcomers(&mut self, lanes: &[Row]) {
        let (plan, stage) = (self.plan, Stage::on(Occasion::Arrival));
        while lanes.iter().any(|&lane| !self.state.board(lane).newcomers.is_empty()) {
            let mut starts = Vec::new();
            for &lane in lanes {
                let Some(row) = self.state.board_mut(lane).newcomers.pop().map(|it| lane.with(it))
                else {
                    continue;
                };
                let own = plan.moves_of[usize::from(self.state.cast[row.a()])].iter();
                starts.extend(
                    own.filter(|&&it| plan.moves[it].rule.on == stage.occasion)
                        .map(|&it| (it, row)),
                );
            }
            by_move(starts, |it, rows| {
                self.perform(&plan.moves[it], &plan.moves[it].opening, &rows, stage)
            });
        }
    }

    /// All together, from the scores as they would be without any.
    fn work_out_auras(&mut self, lanes: &[Row]) {
        let (plan, stage) = (self.plan, Stage::on(Occasion::Always).at(Step::Asking));
        if plan.with_auras.is_empty() || lanes.is_empty() {
            return;
        }
        let (state, mut seated, mut pairs) = (&mut self.state, Vec::new(), Vec::new());
        for &lane in lanes {
            let board = state.board(lane);
            seated.extend(board.seated[0].and(board.seated[1]).map(|seat| lane.fighter_of(seat)));
            for a in board.up[0].and(board.up[1]) {
                for &number in &plan.auras_of[board.seats[a].member] {
                    let rule = &plan.moves[number].rule;
                    if board.has(rule, a) {
                        pairs.extend(
                            board.among(rule, a, a).map(|b| (number, lane.with(a).aimed_at(b))),
                        );
                    }
                }
            }
        }
        for &attribute in &plan.with_auras {
            let scores = &mut state.scores[attribute];
            for &fighter in &seated {
                scores.add_timed(fighter, -scores.auras[fighter]);
                scores.auras[fighter] *= i64::from(!state.stands[fighter]);
            }
        }
        by_move(pairs, |number, mut pairs| {
            let aura = &plan.moves[number];
            aura.when.iter().for_each(|when| self.keep_where(when, &mut pairs, stage));
            self.perform(aura, &aura.blow, &pairs, stage);
        });
        let state = &mut self.state;
        for &attribute in &plan.with_auras {
            let scores = &mut state.scores[attribute];
            seated.iter().for_each(|&fighter| scores.add_timed(fighter, scores.auras[fighter]));
        }
        for &lane in lanes.iter().filter(|_| plan.with_auras.contains(&plan.scenario.laws().health))
        {
            let [a, b] = state.board(lane).standing;
            a.and(b).for_each(|seat| _ = state.judge_on_the_board(lane, seat, Default::default()));
            state.put_down_if_due(lane, None);
        }
    }
}
