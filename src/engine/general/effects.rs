//! Effects landing and ending. All lanes close their rounds together, so one calendar tells when
//! each timed effect is due.

use std::collections::VecDeque;

use super::counting::Counter;
use super::marks::all_of;
use super::plan::{Move, Plan, Timed};
use super::scores::Scores;
use super::state::State;
use super::{Battles, Row, sift_more, sifted};
use crate::engine::code::WIDTH;
use crate::model::Side;
use crate::model::program::Cause;

/// For each move with a timed effect, and each round from this one on, the rows whose `b` it is
/// due to leave, and how many times over.
pub struct Calendar(Vec<VecDeque<Vec<(Row, u32)>>>);

impl Calendar {
    pub fn new(plan: &Plan) -> Self {
        Self(plan.moves.iter().map(|it| vec![Vec::new(); Self::days(it)].into()).collect())
    }

    /// For each lane.
    pub fn most_bytes(plan: &Plan) -> usize {
        let landings = plan.moves.iter().map(|it| Self::days(it) * plan.seats);
        landings.sum::<usize>().saturating_mul(size_of::<(Row, u32)>())
    }

    fn days(of: &Move) -> usize {
        of.timer.map_or(0, |timed| timed.rounds as usize + 1)
    }
}

impl State<'_> {
    /// For up to [`WIDTH`] rows.
    pub(super) fn land_effect(
        &mut self,
        used: &Move,
        mut rows: &mut [Row],
        calendar: &mut Calendar,
        counter: &mut Counter,
    ) {
        let laws = self.plan.scenario.laws();
        counter.count(used, rows, |sums| &mut sums.effects_landed);
        if let (Some(timer), Some(day)) = (used.timer, calendar.0[used.number].back_mut()) {
            rows = self.start_timers(used, timer, rows, day);
        }
        for &(attribute, part) in &used.parts {
            match used.timer {
                None => self.shift(attribute, (rows, all_of(rows)), Side::B, &[part; WIDTH]),
                Some(_) => {
                    self.scores[attribute].add_timed(rows.iter().map(|&row| (row, part.into())));
                    self.moved[..rows.len()].fill(part.into());
                }
            }
            if attribute == laws.health {
                counter.count_health(used, (rows, all_of(rows)), Cause::Blow, &self.moved);
            }
        }
    }

    /// Gives the rows in which the effect does more than restart.
    fn start_timers<'r>(
        &mut self,
        used: &Move,
        Timed { timer, rounds, stacks, has_versions }: Timed,
        rows: &'r mut [Row],
        day: &mut Vec<(Row, u32)>,
    ) -> &'r mut [Row] {
        let timer_of = |row: Row| row.b() * self.plan.timers + timer;
        // A timer is seldom in the cache. Fetched in a loop of their own, they arrive together.
        let (mut was_off, mut is_later) = ([false; WIDTH], [false; WIDTH]);
        for (place, &row) in (0..WIDTH).zip(&*rows) {
            let until = self.rounds[row.lane()] + rounds;
            let before = std::mem::replace(&mut self.timers[timer_of(row)], until);
            (was_off[place], is_later[place]) = (before == 0, before != until);
        }
        for (place, &row) in (0..WIDTH).zip(&*rows) {
            if is_later[place] {
                day.push((row, 1));
            }
            match (stacks, is_later[place]) {
                (true, true) => self.landings[timer_of(row)] = day.len() as u32 - 1,
                (true, false) => day[self.landings[timer_of(row)] as usize].1 += 1,
                _ if has_versions && was_off[place] => {
                    self.landings[timer_of(row)] = used.number as u32
                }
                _ => {}
            }
        }
        let kept =
            if stacks { rows.len() } else { sift_more(rows, 0, 0, |place, _| was_off[place]) };
        &mut rows[..kept]
    }
}

impl Battles<'_> {
    /// The scores of the fallen and of finished battles change too, but nothing reads them.
    pub(super) fn end_due_effects(&mut self) {
        let (plan, state, laws) = (self.plan, &mut self.state, self.plan.scenario.laws());
        let mut weakened = Vec::new();
        for (due, days) in plan.moves.iter().zip(&mut self.calendar.0) {
            let (Some(Timed { timer, rounds, stacks, has_versions }), Some(mut today)) =
                (due.timer, days.pop_front())
            else {
                continue;
            };
            // First how many landings end, so that the loops over scores have no branch.
            for (row, count) in &mut today {
                let round = state.rounds[row.lane()];
                if stacks {
                    // In a young battle, what is due landed in the lane's last one.
                    *count *= u32::from(round > rounds);
                } else {
                    let timer = &mut state.timers[row.b() * plan.timers + timer];
                    *count = u32::from(*timer == round);
                    *timer *= 1 - *count;
                }
            }
            let mut end = |ending: &Move, landings: &[(Row, u32)], scores: &mut [Scores]| {
                for &(attribute, part) in &ending.parts {
                    let amounts = landings
                        .iter()
                        .map(|&(row, count)| (row, i64::from(-part) * i64::from(count)));
                    scores[attribute].add_timed(amounts);
                    if attribute == laws.health && part > 0 {
                        weakened.extend(landings.iter().map(|it| it.0));
                    }
                }
            };
            if has_versions {
                for landing in today.iter().filter(|it| it.1 > 0) {
                    let number = state.landings[landing.0.b() * plan.timers + timer];
                    end(&plan.moves[number as usize], &[*landing], &mut state.scores);
                }
            } else {
                end(due, &today, &mut state.scores);
            }
            today.clear();
            days.push_back(today);
        }
        for rows in sifted(&mut weakened, |row| !state.lanes[row.lane()].is_decided).chunks(WIDTH) {
            state.judge(rows, Side::B, state.spent(rows, Side::B));
        }
    }
}
