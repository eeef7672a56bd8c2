//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use std::iter::repeat;

use super::plan::Move;
use super::{Columns, Row, Stage, Step, sift, sifted};
use crate::engine::code::WIDTH;
use crate::engine::dice::layout::{self, HIT_DIE};
use crate::engine::reference::Cause;
use crate::formula::Throw;
use crate::model::{Deaths, Rule, Side};

impl<'a> Columns<'a> {
    pub(super) fn take_turns(&mut self, turns: Vec<Row>) {
        let laws = self.plan.scenario.laws();
        let actors = (!laws.upkeep.is_empty()).then(|| turns.clone());

        // 1 to 6.
        self.act(turns, Stage::default());

        // 7. Upkeep.
        if let Some(mut rows) = actors {
            let (code, state) = (&self.plan.upkeep, &mut self.state);
            let (stands, goes_on) = (&state.stands[..], &state.goes_on[..state.stands.len()]);
            sift(&mut rows, |_, row| stands[row.a()] & goes_on[row.a()]);
            for rows in rows.chunks(WIDTH) {
                let outputs = self.sheet.run(code, state, rows, Stage::default());
                for (index, change) in laws.upkeep.iter().enumerate() {
                    let amounts = rows.iter().zip(outputs.whole(code, index));
                    let count = self.counter.uncredited(change.attribute, Cause::Upkeep);
                    state.shift((Side::A, change.attribute), amounts, count);
                }
            }
            if laws.upkeep.iter().any(|change| change.attribute == laws.health) {
                state.check_falls(&rows, Side::A, |_| {});
            }
        }
        if laws.deaths == Deaths::Turn {
            self.state.put_down_the_fallen();
        }
    }

    pub(super) fn act(&mut self, rows: Vec<Row>, stage: Stage) {
        if rows.is_empty() {
            return;
        }
        // 1 and 2. Power.
        let groups = self.plan.moves.iter().zip(self.choose_powers(rows, stage));
        for (chosen, mut rows) in groups.filter(|(_, rows)| !rows.is_empty()) {
            // 3. Main target. 4. Move.
            if !chosen.has_one_candidate() {
                self.aim(chosen, &mut rows, stage);
            }
            if stage.struck.is_none() {
                self.move_into_range(chosen.action.range, &mut rows);
            }

            // 5. Spend. 6. Each strike.
            self.spend(chosen, &rows, stage);
            self.strike(chosen, rows, stage);
        }
    }

    fn spend(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        let (plan, state, own) = (self.plan, &mut self.state, &used.action.own);
        self.counter.count(used, rows, |sums| &mut sums.uses);
        if let Some(clocks) = &used.clocks {
            for &row in rows {
                let round = state.lanes[row.lane()].round;
                state.clocks[plan.clock(clocks, row)].spend(round, own.cooldown);
            }
        }
        for &(attribute, cost) in &own.cost {
            let count = self.counter.uncredited(attribute, Cause::Cost);
            state.shift((Side::A, attribute), rows.iter().zip(repeat(&-cost)), count);
        }
        let Some(code) = &used.start else { return };
        for rows in rows.chunks(WIDTH) {
            let outputs = self.sheet.run(code, state, rows, stage);
            for (row, &strikes) in rows.iter().zip(outputs.whole(code, 0)) {
                state.lanes[row.lane()].strikes[stage.depth()] = strikes as u8;
            }
            for (index, local) in own.once.iter().enumerate() {
                for (row, &value) in rows.iter().zip(outputs.real(code, index)) {
                    state.once[stage.depth()][row.lane() * plan.once_slots + local.slot] = value;
                }
            }
        }
    }

    fn strike(&mut self, used: &'a Move, mut rows: Vec<Row>, mut stage: Stage) {
        if used.action.own.strikes.is_none() {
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
        let keeps = |row: Row| !used.action.own.spread & self.state.stands[row.b()];
        let mut lost = sifted(rows, |_, row| !keeps(row));
        if !lost.is_empty() {
            sift(rows, |_, row| keeps(row));
            if !used.has_one_candidate() {
                self.aim(used, &mut lost, stage);
                rows.extend(lost);
            }
        }
    }

    /// A blow for each main target, and then for each member in turn where it is a further one.
    fn strike_once(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        let action = used.action;
        self.blow(used, rows, Stage { step: Step::MainBlow, ..stage });
        if !action.has_area() || used.has_one_candidate() {
            return;
        }
        if action.own.hit == Rule::BuiltIn && stage.strike == 1 {
            rows.chunks(WIDTH).for_each(|rows| self.roll_for_areas(used, rows));
        }
        let (centre, range) = action.own.radius.map_or((Side::A, action.range), |it| (Side::B, it));
        let mut further = Vec::new();
        for member in used.reach.clone() {
            let (state, allowed) = (&self.state, self.state.allowed(used));
            rows.clone_into(&mut further);
            sift(&mut further, |_, row| {
                let other = row.fighter_of(member);
                (other != row.b()) & state.stands[other] & allowed[other]
            });
            if !self.plan.is_flat {
                let places = &state.places[..];
                sift(&mut further, |_, row| {
                    places[row.fighter(centre)].is_in_range(places[row.fighter_of(member)], range)
                });
            }
            if action.is_attack() {
                sift(&mut further, |_, row| state.goes_on[row.a()]);
            }
            further.iter_mut().for_each(|row| *row = row.aimed_at(member));
            self.blow(used, &further, Stage { step: Step::FurtherBlow, ..stage });
        }
    }

    /// For up to [`WIDTH`] rows. It borrows the room for a round's words.
    fn roll_for_areas(&mut self, used: &Move, rows: &[Row]) {
        let (supers, words) = (self.plan.scenario.supers().len(), &mut self.order.words);
        let first = |row: Row, round| [layout::area_block(round, supers, row.member(Side::A)), 0];
        self.sheet.vectors.draw(&self.state.requests(rows, first), used.reach.len(), words);
        for (member, words) in used.reach.clone().zip(words) {
            for (row, &word) in rows.iter().zip(&words.0) {
                self.state.area_rolls[row.fighter_of(member)] =
                    Throw::face(word as u32, HIT_DIE) as u8;
            }
        }
    }
}
