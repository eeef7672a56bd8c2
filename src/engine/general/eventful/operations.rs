//! What an operation does in one row whose lane keeps a board.

use crate::engine::board::{self, Occurrence};
use crate::engine::code::WIDTH;
use crate::engine::general::Row;
use crate::engine::general::counting::Counter;
use crate::engine::general::plan::Move;
use crate::engine::general::state::State;
use crate::model::program::{Adjusted, Cause, Given, Operation, Scale};
use crate::model::{Happening, Side};

impl State<'_> {
    #[inline(always)]
    fn cause(&self, used: &Move, row: Row) -> board::Cause {
        self.board(row).cause(used.rule.on, row.seat(Side::A), used.rule.power.0)
    }

    /// Gives what each row did deal.
    pub fn deal_damage(
        &mut self,
        used: &Move,
        rows: &[Row],
        [hits, amounts]: [&[i32; WIDTH]; 2],
        counter: &mut Counter,
    ) -> [i32; WIDTH] {
        let (health, mut dealt) = (self.plan.scenario.laws().health, [0; WIDTH]);
        for (place, &row) in rows.iter().enumerate() {
            let (b, cause, scores) =
                (row.seat(Side::B), self.cause(used, row), &mut self.scores[health]);
            let (before, amount) =
                (scores.current[row.b()], amounts[place] * i32::from(self.stands[row.b()]));
            scores.hurt(&[row], &[amount], &mut self.taken);
            let board = &mut self.boards[row.lane()];
            if used.rule.is_attack {
                let happening = if hits[place] != 0 { Happening::Hit } else { Happening::Miss };
                board.raise(Occurrence::of(happening, b, cause, amount));
            }
            board.raise_change(b, cause, [before, scores.current[row.b()]]);
            let credit = self.credit[row.a()];
            if self.plan.scenario.are_enemies(credit.into(), b) {
                counter.count_attempts(used, &[row], &self.credit, &[hits[place]], &[amount]);
                counter.count_taken(self.cast[row.b()], amount);
            } else {
                self.taken[row.b()] -= amount as u64;
                counter.count_health(used, [credit; 2], Cause::Blow, (-amount).into());
            }
            dealt[place] = amount;
        }
        dealt
    }

    pub fn shift_on_the_board(
        &mut self,
        used: &Move,
        (row, side): (Row, Side),
        (attribute, by): (usize, i32),
        cause: Cause,
        counter: &mut Counter,
    ) {
        let (fighter, is_health) =
            (row.fighter(side), attribute == self.plan.scenario.laws().health);
        let scale = self.plan.scenario.laws().scales[attribute];
        let is_owed = cause == Cause::Cost && scale.is_paid_by_the_fallen(used.rule.on);
        if by == 0 || !(self.stands[fighter] || is_owed) {
            return;
        }
        let (members, scores) =
            ([self.cast[row.a()], self.credit[row.a()]], &mut self.scores[attribute]);
        let before = scores.current[fighter];
        scores.shift(side, [(row, by)].into_iter(), |_, moved| {
            if is_health {
                counter.count_health(used, members, cause, moved);
            }
        });
        if is_health && cause != Cause::Cost {
            let (healths, by) = ([before, scores.current[fighter]], self.cause(used, row));
            self.board_mut(row).raise_change(row.seat(side), by, healths);
        }
        self.share(row, row.seat(side), attribute);
    }

    /// Gives a score that is a whole team's to the rest of that team.
    #[inline(always)]
    fn share(&mut self, row: Row, from: usize, attribute: usize) {
        if self.plan.scenario.laws().scales[attribute].is_team {
            let (board, scores) = (&self.boards[row.lane()], &mut self.scores[attribute]);
            let (start, score) =
                (scores.starts[row.fighter_of(from)], scores.get(row.fighter_of(from)));
            board.seated[board.seats[from].team]
                .for_each(|it| scores.set(row.fighter_of(it), start, score));
        }
    }

    /// Says whether the seat's super fell.
    #[inline(always)]
    pub(super) fn judge_on_the_board(
        &mut self,
        row: Row,
        seat: usize,
        cause: board::Cause,
    ) -> bool {
        let (fighter, health) = (row.fighter_of(seat), self.plan.scenario.laws().health);
        let falls = self.scores[health].current[fighter] < 1 && self.stands[fighter];
        if falls {
            self.stands[fighter] = false;
            self.board_mut(row).fall(seat, cause);
        }
        falls
    }

    #[inline(always)]
    pub fn judge_a_deed(
        &mut self,
        used: &Move,
        (row, side): (Row, Side),
        is_a_blow: bool,
        counter: &mut Counter,
    ) {
        let (scenario, seat) = (&self.plan.scenario, row.seat(side));
        if self.judge_on_the_board(row, seat, self.cause(used, row)) {
            if is_a_blow && scenario.are_enemies(self.credit[row.a()].into(), seat) {
                counter.count(used, &[row], &self.credit, |sums| &mut sums.knockouts);
            }
            self.put_down_if_due(row, None);
        }
    }

    /// One of the operations that only a board knows. `whole` gives its whole outputs by their
    /// order, and `real` its real one.
    pub fn operate(
        &mut self,
        used: &Move,
        operation: &Operation,
        row: Row,
        whole: impl Fn(usize) -> i32,
        real: impl Fn() -> f64,
    ) {
        let (a, amount) = (row.seat(Side::A), whole(0));
        match *operation {
            _ if amount == 0 => {}
            Operation::Adjust { side, .. } | Operation::Give { side, .. }
                if !self.stands[row.fighter(side)] => {}
            Operation::Adjust { side, what, .. } => {
                let (seat, board) = (row.seat(side), &mut self.boards[row.lane()]);
                match what {
                    Adjusted::Start(attribute) => {
                        self.scores[attribute].grow(side, row, amount);
                        self.share(row, seat, attribute);
                    }
                    Adjusted::Slot => _ = board.push(seat, amount),
                    Adjusted::Meter => board.charge(seat, real()),
                    Adjusted::Stacks(status) => {
                        _ = board.take(seat, status, amount.min(0).unsigned_abs())
                    }
                    Adjusted::Aura { attribute, for_each } => {
                        let stacks = for_each.map_or(1, |status| board.stacks(seat, status));
                        self.scores[attribute].auras[row.fighter(side)] +=
                            Scale::aura(amount, stacks);
                    }
                }
            }
            Operation::Give { side, status, potency, .. } => {
                let potency = potency.map_or(0.0, |_| real());
                self.board_mut(row).give([a, row.seat(side)], status, amount as u32, potency);
            }
            Operation::Revive(_) => self.revive(used, row, amount),
            Operation::Summon { kind, ref scores, .. } => {
                (0..amount).for_each(|_| self.summon(used, row, kind, scores, &whole))
            }
            _ => unreachable!("the others need no board"),
        }
    }

    fn revive(&mut self, used: &Move, row: Row, health: i32) {
        let (fighter, cause) = (row.b(), self.cause(used, row));
        if self.board_mut(row).revive(row.seat(Side::B), cause) {
            self.scores.iter_mut().for_each(|scores| scores.strip(fighter));
            let scores = &mut self.scores[self.plan.scenario.laws().health];
            let start = scores.starts[fighter].max(1);
            scores.set(fighter, start, health.min(start));
            self.begin_a_life(fighter);
        }
    }

    fn summon(
        &mut self,
        used: &Move,
        row: Row,
        kind: usize,
        scores: &[Given],
        whole: impl Fn(usize) -> i32,
    ) {
        let (scenario, a, cause) = (&self.plan.scenario, row.seat(Side::A), self.cause(used, row));
        let (member, scales) =
            (scenario.summoned(scenario.team_of(a), kind), &scenario.laws().scales);
        let Some(seat) = self.board_mut(row).summon(a, member, cause) else { return };
        let fighter = row.fighter_of(seat);
        self.enter(fighter, member, self.places.get(row.a()).copied().unwrap_or_default());
        for (&Given { attribute, worn, .. }, output) in scores.iter().zip(1..) {
            let score = scales[attribute].summoned(i64::from(whole(output)) + i64::from(worn));
            self.scores[attribute].set(fighter, score, score);
        }
        (0..scales.len()).for_each(|attribute| self.share(row, a, attribute));
    }
}
