//! Steps 3 and 4: the main target, and moving into its range.

use super::plan::{Aim, Move};
use super::state::State;
use super::{Columns, Row, Stage, Step, sift, sifted};
use crate::formula::Throw;
use crate::kernel::code::WIDTH;
use crate::model::SLACK;

/// A row aimed at each of a move's reach that `marked` has.
pub fn pairs(aimed: &Move, rows: &[Row], marked: &[bool]) -> Vec<Row> {
    let (mut pairs, mut count) = (Vec::new(), 0);
    pairs.resize(rows.len() * aimed.reach.len(), Row::default());
    for &row in rows {
        let mut pair = row.aimed_at(aimed.reach.start);
        for &is_marked in &marked[aimed.reach_of(row)] {
            pairs[count] = pair;
            count += usize::from(is_marked);
            pair = pair.aimed_at_the_next();
        }
    }
    pairs.truncate(count);
    pairs
}

impl State<'_> {
    /// Who can be the main target: at first all that are allowed, and later those just narrowed.
    fn eligible(&self, aimed: &Move, stage: Stage) -> &[bool] {
        if stage.strike > 1 { &self.narrowed } else { self.allowed(aimed) }
    }

    /// For a later strike. Drops the rows in which nobody is left.
    fn narrow(&mut self, aimed: &Move, rows: &mut Vec<Row>) {
        sift(rows, |_, row| {
            let mut finds_any = false;
            for other in aimed.reach_of(row) {
                self.narrowed[other] = self.stands[other]
                    & self.allowed(aimed)[other]
                    & (!aimed.action.own.spread | self.unstruck[other])
                    & self.is_in_range(row.a(), other, aimed.action.range);
                finds_any |= self.narrowed[other];
            }
            finds_any
        });
    }

    /// Aims each row at the earliest in the round of those whose measure ties with the least.
    #[inline(always)]
    fn aim_at_the_least(
        &mut self,
        rows: &mut [Row],
        pairs: &[Row],
        measures: &[f64],
        most_tied: impl Fn(f64) -> f64,
    ) {
        let leaders = &mut self.leaders[..];
        rows.iter().for_each(|row| leaders[row.lane()] = (f64::INFINITY, u32::MAX));
        for (pair, &measure) in pairs.iter().zip(measures) {
            let (least, _) = &mut leaders[pair.lane()];
            *least = if *least < measure { *least } else { measure };
        }
        rows.iter().for_each(|row| leaders[row.lane()].0 = most_tied(leaders[row.lane()].0));
        for (pair, &measure) in pairs.iter().zip(measures) {
            let ((tied, earliest), rank) = (&mut leaders[pair.lane()], self.ranks[pair.b()]);
            *earliest = (u32::from(measure > *tied) << u8::BITS | u32::from(rank)).min(*earliest);
        }
        for row in rows {
            *row = row.aimed_at(self.order[row.fighter_of(leaders[row.lane()].1 as usize)].into());
        }
    }
}

impl<'a> Columns<'a> {
    /// Gives each row its main target. After the first strike, rows that find none are dropped.
    pub(super) fn aim(&mut self, aimed: &'a Move, rows: &mut Vec<Row>, stage: Stage) {
        let state = &mut self.state;
        if stage.strike > 1 {
            state.narrow(aimed, rows);
        }
        match &aimed.aim {
            Aim::Random(code) => {
                let stage = Stage { step: Step::Aiming, ..stage };
                let eligible = state.eligible(aimed, stage);
                let is_everyone = stage.strike <= 1 && !aimed.is_choosy();
                for rows in rows.chunks_mut(WIDTH) {
                    let words = self.sheet.run(code, state, rows, stage).whole(code, 0);
                    for (row, &word) in rows.iter_mut().zip(words) {
                        let marks = &eligible[aimed.reach_of(*row)];
                        let count = match is_everyone {
                            true => state.lanes[row.lane()].standing[aimed.team & 1].into(),
                            false => marks.iter().map(|&mark| u32::from(mark)).sum(),
                        };
                        let drawn = Throw::face((word ^ i32::MIN) as u32, count);
                        *row = row.aimed_at(aimed.reach.start + place_of_mark(marks, drawn));
                    }
                }
            }
            Aim::Lowest(code) => {
                let pairs = pairs(aimed, rows, state.eligible(aimed, stage));
                let measures = self.sheet.reals(code, state, &pairs, stage);
                state.aim_at_the_least(rows, &pairs, &measures, |least| least);
            }
            _ => {
                let pairs = pairs(aimed, rows, state.eligible(aimed, stage));
                // The actor itself is the furthest of all.
                let measures = Vec::from_iter(pairs.iter().map(|pair| {
                    let squared = state.distance_squared(pair.a(), pair.b());
                    f64::from(squared) + [0.0, f64::INFINITY][usize::from(pair.a() == pair.b())]
                }));
                state.aim_at_the_least(rows, &pairs, &measures, |least| {
                    let tied = (least as f32).sqrt() + SLACK;
                    (tied * tied).into()
                });
            }
        }
    }

    /// Leaves the rows whose target is then in range.
    pub(super) fn move_into_range(&mut self, range: f32, rows: &mut Vec<Row>) {
        if self.plan.is_flat {
            return;
        }
        let state = &mut self.state;
        let mut moving = sifted(rows, |_, row| !state.is_in_range(row.a(), row.b(), range));
        if moving.is_empty() {
            return;
        }
        sift(rows, |_, row| state.is_in_range(row.a(), row.b(), range));
        let paces = self.plan.pace.as_ref();
        let paces = paces.map(|code| self.sheet.reals(code, state, &moving, Stage::default()));
        sift(&mut moving, |place, row| {
            let pace = paces.as_ref().map_or(f32::INFINITY, |paces| paces[place].max(0.0) as f32);
            let walk = state.places[row.a()].walk(state.places[row.b()], range, pace);
            state.places[row.a()] = walk.to;
            walk.arrived
        });
        rows.extend(moving);
    }
}

/// Where the mark of this number is, counting from 1.
#[inline(always)]
fn place_of_mark(marks: &[bool], number: u32) -> usize {
    let (mut place, mut left) = (0, number as i32);
    for &mark in marks {
        left -= i32::from(mark);
        place += usize::from(left > 0);
    }
    place
}
