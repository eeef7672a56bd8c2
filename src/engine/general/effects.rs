//! Effects landing and ending. All lanes close their rounds together, so one calendar tells when
//! each timed effect is due.

use std::collections::VecDeque;

use super::counting::Counter;
use super::plan::{Move, Plan, Timed};
use super::state::State;
use super::{Battles, Row, sift};
use crate::model::Side;
use crate::model::program::Cause;

/// The latest landing on a fighter of one family, or of one move that stacks.
#[derive(Clone, Copy, Default)]
pub struct Timer {
    /// The round at whose close it ends, or 0 if a family has none on.
    until: u32,
    /// For a family, the move whose effect is on. Otherwise the landing's place on its day.
    number: u32,
}

/// For each move with a timed effect, and each round from this one on, the rows whose `b` it is
/// due to leave, and how many times over.
pub struct Calendar(Vec<VecDeque<Vec<(Row, u32)>>>);

impl Calendar {
    pub fn new(plan: &Plan) -> Self {
        Self(plan.moves.iter().map(|it| vec![Vec::new(); Self::days(it)].into()).collect())
    }

    /// For each lane.
    pub fn most_bytes(plan: &Plan) -> usize {
        let landings = plan.moves.iter().map(|it| Self::days(it) * it.reach.len());
        landings.sum::<usize>().saturating_mul(size_of::<(Row, u32)>())
    }

    fn days(of: &Move) -> usize {
        of.timer.map_or(0, |timed| timed.rounds as usize + 1)
    }
}

impl State<'_> {
    pub(super) fn land_effect(
        &mut self,
        used: &Move,
        mut rows: Vec<Row>,
        calendar: &mut Calendar,
        counter: &mut Counter,
    ) {
        let laws = self.plan.scenario.laws();
        counter.count(used, &rows, &self.cast, |sums| &mut sums.effects_landed);
        if let (Some(timer), Some(day)) = (used.timer, calendar.0[used.number].back_mut()) {
            self.start_timers(used, timer, &mut rows, day);
        }
        for &(attribute, part) in used.parts() {
            let (scores, is_health) = (&mut self.scores[attribute], attribute == laws.health);
            let mut count = |row: Row, moved| {
                if is_health {
                    counter.count_health(used, self.cast[row.a()], Cause::Blow, moved);
                }
            };
            if used.timer.is_none() {
                scores.shift(Side::B, rows.iter().map(|&row| (row, part)), count);
                continue;
            }
            for &row in &rows {
                scores.add_timed(row.b(), part.into());
                count(row, part.into());
            }
        }
    }

    /// Drops the rows in which the effect only restarts.
    fn start_timers(
        &mut self,
        used: &Move,
        Timed { timer, rounds, stacks }: Timed,
        rows: &mut Vec<Row>,
        day: &mut Vec<(Row, u32)>,
    ) {
        sift(rows, |_, row| {
            let timer = &mut self.timers[row.b() * self.plan.timers + timer];
            let until = self.lanes[row.lane()].round + rounds;
            let before = std::mem::replace(&mut timer.until, until);
            if stacks && before == until {
                day[timer.number as usize].1 += 1;
            } else if stacks {
                timer.number = day.len() as u32;
            } else {
                timer.number = [timer.number, used.number as u32][usize::from(before == 0)];
            }
            day.extend((before != until).then_some((row, 1)));
            stacks | (before == 0)
        });
    }
}

impl Battles<'_> {
    /// The scores of the fallen and of finished battles change too, but nothing reads them.
    pub(super) fn end_due_effects(&mut self) {
        let (plan, state, laws) = (self.plan, &mut self.state, self.plan.scenario.laws());
        let mut weakened = Vec::new();
        for (due, days) in plan.moves.iter().zip(&mut self.calendar.0) {
            let (Some(Timed { timer, rounds, stacks }), Some(mut today)) =
                (due.timer, days.pop_front())
            else {
                continue;
            };
            for (row, count) in today.drain(..) {
                let round = state.lanes[row.lane()].round;
                let (ending, count) = if stacks {
                    // In a young battle, what is due landed in the lane's last one.
                    (due, count * u32::from(round > rounds))
                } else {
                    let timer = &mut state.timers[row.b() * plan.timers + timer];
                    let ends = timer.until == round;
                    timer.until *= u32::from(!ends);
                    (
                        &plan.moves[[due.number, timer.number as usize][usize::from(ends)]],
                        ends.into(),
                    )
                };
                for &(attribute, part) in ending.parts() {
                    state.scores[attribute].add_timed(row.b(), i64::from(-part) * i64::from(count));
                    weakened.extend((attribute == laws.health && part > 0).then_some(row));
                }
            }
            days.push_back(today);
        }
        sift(&mut weakened, |_, row| !state.lanes[row.lane()].is_decided);
        state.judge(&weakened, Side::B, |_, _| {});
    }
}
