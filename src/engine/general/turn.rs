//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::plan::Move;
use super::{Battles, Row, Stage, Step, sift, sifted};
use crate::engine::code::WIDTH;
use crate::engine::dice::layout::{self, HIT_DIE};
use crate::formula::Throw;
use crate::model::program::{Area, Occasion};
use crate::model::{Deaths, Side};

impl<'a> Battles<'a> {
    pub(super) fn take_turns(&mut self, turns: Vec<Row>) {
        let actors = self.plan.has(Occasion::Upkeep).then(|| turns.clone());

        // 1 to 6.
        self.act(Occasion::Turn, turns, Stage::default());

        // 7. Upkeep.
        if let Some(mut rows) = actors {
            let goes_on = &self.state.goes_on[..];
            sift(&mut rows, |_, row| goes_on[row.a()]);
            self.act(Occasion::Upkeep, rows, Stage::default());
        }
        if self.plan.scenario.laws().deaths == Deaths::Turn {
            self.state.put_down_the_fallen();
        }
    }

    fn act(&mut self, occasion: Occasion, rows: Vec<Row>, stage: Stage) {
        if rows.is_empty() {
            return;
        }
        // 1 and 2. Power.
        let groups = self.plan.moves.iter().zip(self.choose(occasion, rows, stage));
        for (chosen, mut rows) in groups.filter(|(_, rows)| !rows.is_empty()) {
            // 3. Main target. 4. Move.
            if !chosen.has_one_candidate() {
                self.aim(chosen, &mut rows, stage);
            }
            if occasion == Occasion::Turn {
                self.move_into_range(chosen.rule.selection.range, &mut rows);
            }

            // 5. Spend. 6. Each strike.
            self.counter.count(chosen, &rows, &self.state.cast, |sums| &mut sums.uses);
            self.perform(chosen, &chosen.payment, &rows, stage);
            self.perform(chosen, &chosen.opening, &rows, stage);
            if !chosen.rule.blow.is_empty() {
                self.strike(chosen, rows, stage);
            }
        }
    }

    fn strike(&mut self, used: &'a Move, mut rows: Vec<Row>, mut stage: Stage) {
        if !used.rule.repeats() {
            return self.strike_once(used, &rows, Stage { strike: 1, ..stage });
        }
        for row in rows.iter().filter(|_| used.spreads()) {
            self.state.unstruck[used.reach_of(*row)].fill(true);
        }
        while !rows.is_empty() {
            stage.strike += 1;
            sift(&mut rows, |_, row| {
                let strikes = self.state.lanes[row.lane()].strikes[stage.depth()];
                (u32::from(strikes) >= stage.strike) & self.state.goes_on[row.a()]
            });
            if stage.strike > 1 {
                self.aim_again(used, &mut rows, stage);
            }
            self.strike_once(used, &rows, stage);
        }
    }

    /// Drops the rows that need a new main target and find none.
    fn aim_again(&mut self, used: &'a Move, rows: &mut Vec<Row>, stage: Stage) {
        let keeps = |row: Row| !used.rule.selection.spreads & self.state.stands[row.b()];
        let mut lost = sifted(rows, |_, row| !keeps(row));
        if !lost.is_empty() {
            sift(rows, |_, row| keeps(row));
            if !used.has_one_candidate() {
                self.aim(used, &mut lost, stage);
                rows.extend(lost);
            }
        }
    }

    /// A blow for each main target, and then for each place from the front that holds a further one.
    fn strike_once(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        self.blow(used, rows, Stage { step: Step::MainBlow, ..stage });
        let Area::Around(centre, range) = used.rule.selection.area else { return };
        if used.has_one_candidate() {
            return;
        }
        if used.rolls_to_hit() && stage.strike == 1 {
            rows.chunks(WIDTH).for_each(|rows| self.roll_for_areas(used, rows));
        }
        let mut further = Vec::new();
        for place in used.reach.clone() {
            let (state, allowed) = (&self.state, self.state.allowed(used));
            let seat =
                |row: Row| state.rows.get(row.fighter_of(place)).map_or(place, |&it| it.into());
            rows.clone_into(&mut further);
            sift(&mut further, |_, row| {
                let other = row.fighter_of(seat(row));
                (other != row.b()) & state.stands[other] & allowed[other]
            });
            if !self.plan.is_flat {
                let places = &state.places;
                sift(&mut further, |_, row| {
                    places
                        .get(row.fighter(centre))
                        .is_in_range(places.get(row.fighter_of(seat(row))), range)
                });
            }
            if used.rule.is_hostile() {
                sift(&mut further, |_, row| state.goes_on[row.a()]);
            }
            further.iter_mut().for_each(|row| *row = row.aimed_at(seat(*row)));
            self.blow(used, &further, Stage { step: Step::FurtherBlow, ..stage });
        }
    }

    fn blow(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        if used.spreads() {
            rows.iter().for_each(|row| self.state.unstruck[row.b()] = false);
        }
        self.perform(used, &used.blow, rows, stage);
        if used.rule.provokes() && self.plan.has(Occasion::Struck) {
            let (kits, goes_on) =
                (&self.state.kits[Occasion::Struck as usize], &self.state.goes_on);
            let mut rows = Vec::from_iter(rows.iter().map(|row| row.reversed()));
            sift(&mut rows, |_, row| (kits[row.a()] != 0) & goes_on[row.a()]);
            self.act(
                Occasion::Struck,
                rows,
                Stage { struck: Some(stage.strike), ..Stage::default() },
            );
        }
    }

    /// For up to [`WIDTH`] rows. It borrows the room for a round's words.
    fn roll_for_areas(&mut self, used: &Move, rows: &[Row]) {
        let (supers, words) = (self.plan.seats, &mut self.order.words);
        let first = |row: Row, round| [layout::area_block(round, supers, row.seat(Side::A)), 0];
        self.evaluator.vectors.draw(&self.state.requests(rows, first), used.reach.len(), words);
        for (seat, words) in used.reach.clone().zip(words) {
            for (row, &word) in rows.iter().zip(&words.0) {
                self.state.area_rolls[row.fighter_of(seat)] =
                    Throw::face(word as u32, HIT_DIE) as u8;
            }
        }
    }
}
