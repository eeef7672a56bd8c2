//! The blows of a strike on its further targets.

use super::marks::{Marks, places_in};
use super::plan::Move;
use super::{Battles, Row, Stage, Step, sift};
use crate::engine::code::WIDTH;
use crate::engine::dice::layout::{self, HIT_DIE};
use crate::formula::Throw;
use crate::model::Side;

impl<'a> Battles<'a> {
    pub(super) fn strike_around(
        &mut self,
        used: &'a Move,
        rows: &[Row],
        area: (Side, f32),
        stage: Stage,
    ) {
        let (plan, stage) = (self.plan, Stage { step: Step::FurtherBlow, ..stage });
        self.narrow(used, rows, area, |_, row| plan.marks[row.seat(Side::B)]);
        let mut rows = rows.to_vec();
        plan.aim_at_the_front(used.reach, &mut rows);
        self.keep_the_unfinished(used, &mut rows);
        if used.rolls_to_hit() && stage.strike == 1 {
            rows.chunks(WIDTH).for_each(|rows| self.roll_for_areas(used, rows));
        }
        if used.strikes_at_once {
            self.strike_all(used, &rows, stage);
        } else {
            self.strike_from_the_front(used, rows, stage);
        }
    }

    /// Only a friendly strike goes on once its user is down. Here and below, the rows are aimed at
    /// the first of a team.
    fn keep_the_unfinished(&self, used: &Move, rows: &mut Vec<Row>) {
        let (state, reach) = (&self.state, used.reach);
        let kept = sift(rows, |row| {
            (state.narrowed[row.aimed_team()] != 0) & (state.goes_on[row.a()] | !reach.is_hostile)
        });
        rows.truncate(kept);
    }

    #[inline(never)]
    fn strike_all(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        let (reach, mut further) = (used.reach, Vec::with_capacity(rows.len() * used.reach.size));
        for passed in (0..reach.size).step_by(u64::BITS as usize) {
            for &row in rows {
                let marks = self.state.narrowed[row.aimed_team()] >> passed;
                let first = row.aimed_further(passed);
                places_in(marks as u64).for_each(|place| further.push(first.aimed_further(place)));
            }
        }
        self.blow(used, &further, stage);
    }

    /// The first target of every row, then the second, and so on.
    fn strike_from_the_front(&mut self, used: &'a Move, mut rows: Vec<Row>, stage: Stage) {
        let (reach, mut further) = (used.reach, Vec::new());
        for &row in rows.iter().filter(|_| self.plan.needs_rows) {
            let first = row.seat(Side::B);
            let seats = &self.state.rows[row.b()..][..reach.size];
            let marks = &mut self.state.narrowed[row.aimed_team()];
            let mark = |&seat: &u8| *marks >> (usize::from(seat) - first) & 1;
            *marks = seats.iter().rfold(0, |by_place: Marks, seat| by_place << 1 | mark(seat));
        }
        while !rows.is_empty() {
            let state = &mut self.state;
            further.clear();
            further.extend(rows.iter().map(|&row| {
                let marks = &mut state.narrowed[row.aimed_team()];
                let place = marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let in_its_place = |&seat: &u8| usize::from(seat) - row.seat(Side::B);
                row.aimed_further(state.rows.get(row.b() + place).map_or(place, in_its_place))
            }));
            let standing = sift(&mut further, |row| state.stands[row.b()]);
            self.blow(used, &further[..standing], stage);
            self.keep_the_unfinished(used, &mut rows);
        }
    }

    /// For up to [`WIDTH`] rows. It borrows the room for a round's words.
    fn roll_for_areas(&mut self, used: &Move, rows: &[Row]) {
        let (supers, words, reach) = (self.plan.seats, &mut self.order.words, used.reach);
        let first = |row: Row, round| [layout::area_block(round, supers, row.seat(Side::A)), 0];
        self.evaluator.vectors.draw(&self.state.requests(rows, first), reach.size, words);
        for (place, &row) in (0..WIDTH).zip(rows) {
            let rolls = self.state.area_rolls.range_mut(row.b(), reach.size);
            for (roll, words) in rolls.iter_mut().zip(&*words) {
                *roll = Throw::face(words.0[place] as u32, HIT_DIE) as u8;
            }
        }
    }
}
