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

/// An effect that is due to leave a row's `b`, so many times over, if that is still in this life.
#[derive(Clone)]
struct Due {
    row: Row,
    count: u32,
    life: u32,
}

pub struct Calendar {
    /// For each move with a timed effect, what is due at each close of a round from the next on.
    days: Vec<VecDeque<Vec<Due>>>,
    /// Whether this round's effects have ended. Triggers may still land more.
    pub is_closed: bool,
}

impl Calendar {
    pub fn new(plan: &Plan) -> Self {
        let days = plan.moves.iter().map(|it| vec![Vec::new(); Self::days(it)].into());
        Self { days: days.collect(), is_closed: false }
    }

    /// For each lane.
    pub fn most_bytes(plan: &Plan) -> usize {
        let landings = plan.moves.iter().map(|it| Self::days(it) * it.reach.len());
        landings.sum::<usize>().saturating_mul(size_of::<Due>())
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
        counter.count(used, &rows, self.credit(), |sums| &mut sums.effects_landed);
        if let Some(timed) = used.timer {
            let past = u32::from(calendar.is_closed);
            let rounds = timed.rounds.max(past);
            let day = &mut calendar.days[used.number][(rounds - past) as usize];
            self.start_timers(used, Timed { rounds, ..timed }, &mut rows, day);
        }
        for &(attribute, part) in used.parts() {
            let (scores, is_health) = (&mut self.scores[attribute], attribute == laws.health);
            let credit = if self.credit.is_empty() { &self.cast } else { &self.credit };
            let mut count = |row: Row, moved| {
                if is_health {
                    counter.count_health(used, [credit[row.a()]; 2], Cause::Blow, moved);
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
        day: &mut Vec<Due>,
    ) {
        sift(rows, |_, row| {
            let timer = &mut self.timers[row.b() * self.plan.timers + timer];
            let until = self.lanes[row.lane()].round + rounds;
            let before = std::mem::replace(&mut timer.until, until);
            let life = self.lives.get(row.b()).copied().unwrap_or(0);
            if stacks && before == until {
                day[timer.number as usize].count += 1;
            } else if stacks {
                timer.number = day.len() as u32;
            } else {
                timer.number = [timer.number, used.number as u32][usize::from(before == 0)];
            }
            day.extend((before != until).then_some(Due { row, count: 1, life }));
            stacks | (before == 0)
        });
    }
}

impl Battles<'_> {
    /// Gives the rows whose `b` has lost health by it. Without a board, the scores of the fallen
    /// change too, but nothing reads them.
    pub(super) fn end_due_effects(&mut self) -> Vec<Row> {
        let (plan, state, laws) = (self.plan, &mut self.state, self.plan.scenario.laws());
        let mut weakened = Vec::new();
        for (due, days) in plan.moves.iter().zip(&mut self.calendar.days) {
            let (Some(Timed { timer, rounds, stacks }), Some(mut today)) =
                (due.timer, days.pop_front())
            else {
                continue;
            };
            for Due { row, count, life } in today.drain(..) {
                if plan.is_eventful && (state.lives[row.b()] != life || !state.stands[row.b()]) {
                    continue;
                }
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
        weakened
    }
}
