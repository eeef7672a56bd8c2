//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::plan::Move;
use super::vectors::Request;
use super::{Columns, Row, Stage};
use crate::dice::layout;
use crate::model::{Deaths, Rule, Side};

impl Columns<'_> {
    pub(super) fn take_turns(&mut self, turns: Vec<Row>) {
        // 1 to 6.
        self.act(&turns, Stage::default());

        // 7. Upkeep.
        let laws = self.plan.scenario.laws();
        if !laws.upkeep.is_empty() {
            let rows = self.select(&turns, |this, _, row| {
                this.state.stands(row, row.a) & !this.state.lanes[row.lane()].is_decided
            });
            let amounts = self.run(&self.plan.upkeep, &rows, Stage::default(), true);
            for (place, &row) in rows.iter().enumerate() {
                self.apply_changes(&laws.upkeep, Side::A, row, |index| amounts.of(index)[place]);
                self.state.check_fall(row.lane(), row.a);
            }
            self.sheet.recycle(amounts);
            self.recycle(rows);
        }
        if laws.deaths == Deaths::Turn {
            turns.iter().for_each(|row| self.state.lanes[row.lane()].put_down_the_fallen());
        }
        self.recycle(turns);
    }

    pub(super) fn act(&mut self, rows: &[Row], stage: Stage) {
        // 1 and 2. Power.
        for (chosen, mut rows) in self.plan.moves.iter().zip(self.choose_powers(rows, stage)) {
            if !rows.is_empty() {
                // 3. Main target. 4. Move.
                self.aim(chosen, &mut rows, stage);
                if stage.struck.is_none() {
                    rows = self.move_into_range(chosen.action.range, rows);
                }

                // 5. Spend. 6. Each strike.
                self.spend(chosen, &rows, stage);
                rows = self.strike(chosen, rows, stage);
            }
            self.recycle(rows);
        }
    }

    fn spend(&mut self, used: &Move, rows: &[Row], stage: Stage) {
        let (own, depth) = (&used.action.own, stage.depth());
        rows.iter().for_each(|row| self.counter.of(used, row.a).uses += 1);
        if own.cooldown > 0 || own.uses.is_some() {
            for &row in rows {
                let clock = self.clock(used, row);
                self.state.clocks[clock].spend(self.state.lanes[row.lane()].round, own.cooldown);
            }
        }
        for &(attribute, cost) in &own.cost {
            for &row in rows {
                if self.state.stands(row, row.a) {
                    self.state.shift(row, row.a, attribute, (-cost).into());
                }
            }
        }
        let Some(code) = &used.start else { return };
        let outputs = self.run(code, rows, stage, true);
        for (row, &strikes) in rows.iter().zip(outputs.of(0)) {
            self.uses[depth][row.lane()].strikes = strikes as u32;
        }
        for (index, local) in own.once.iter().enumerate() {
            for (row, &value) in rows.iter().zip(outputs.of(1 + index)) {
                self.once[depth][row.lane() * self.plan.once_slots + local.slot] = value;
            }
        }
        self.sheet.recycle(outputs);
    }

    /// Gives back the list, with whatever is left in it.
    fn strike(&mut self, used: &Move, mut rows: Vec<Row>, mut stage: Stage) -> Vec<Row> {
        let (own, depth) = (&used.action.own, stage.depth());
        loop {
            stage.strike += 1;
            if own.strikes.is_some() {
                let going_on = self.select(&rows, |this, _, row| {
                    (this.uses[depth][row.lane()].strikes >= stage.strike)
                        & !this.state.must_stop(row.lane(), row.a)
                });
                self.recycle(std::mem::replace(&mut rows, going_on));
            }
            if stage.strike > 1 {
                self.aim_again(used, &mut rows, stage);
            }
            if rows.is_empty() {
                return rows;
            }
            self.strike_once(used, &rows, stage);
            if own.strikes.is_none() {
                return rows;
            }
        }
    }

    /// Drops the rows that need a new main target and find none.
    fn aim_again(&mut self, used: &Move, rows: &mut Vec<Row>, stage: Stage) {
        let (plan, action, mut lost) = (self.plan, used.action, self.list());
        rows.retain(|&row| {
            let using = &mut self.uses[stage.depth()][row.lane()];
            using.candidates &=
                self.state.lanes[row.lane()].standing[plan.aimed_team(row.a, action)];
            if !action.own.spread && using.candidates & plan.seat(row.b).bit != 0 {
                return true;
            }
            let among =
                using.candidates & if action.own.spread { using.unstruck } else { u128::MAX };
            let among = self.within(row, among, action, row.a, action.range);
            self.uses[stage.depth()][row.lane()].pending = among;
            lost.extend((among != 0).then_some(row));
            false
        });
        self.aim(used, &mut lost, stage);
        rows.extend(&lost);
        self.recycle(lost);
    }

    /// A blow for each main target, then for each first further one, and so on.
    fn strike_once(&mut self, used: &Move, rows: &[Row], stage: Stage) {
        let (plan, action, depth, mut blows) = (self.plan, used.action, stage.depth(), self.list());
        let blow =
            |row: Row, b: u8| Row { b, moment: row.moment.blow(stage.strike, b.into()), ..row };
        if action.has_area() || action.own.spread {
            for &row in rows {
                let (main, mut further) = (plan.seat(row.b).bit, 0);
                if action.has_area() {
                    let (centre, range) =
                        action.own.radius.map_or((row.a, action.range), |radius| (row.b, radius));
                    further = self.within(
                        row,
                        self.uses[depth][row.lane()].candidates & !main,
                        action,
                        centre,
                        range,
                    );
                }
                let using = &mut self.uses[depth][row.lane()];
                (using.pending, using.unstruck) = (further, using.unstruck & !(main | further));
            }
        }
        blows.extend(rows.iter().map(|&row| blow(row, row.b)));
        self.blow(used, &blows, stage, true);
        if action.has_area() {
            let mut going_on =
                self.select(rows, |this, _, row| this.uses[depth][row.lane()].pending != 0);
            if action.own.hit == Rule::BuiltIn && stage.strike == 1 {
                self.draw_for_areas(&going_on);
            }
            while !going_on.is_empty() {
                blows.clear();
                going_on.retain(|&row| {
                    let mut further = self.pending(row, action, stage);
                    further.bits &=
                        self.state.lanes[row.lane()].standing[plan.aimed_team(row.a, action)];
                    let stops = action.is_attack() && self.state.must_stop(row.lane(), row.a);
                    let Some(b) = further.next().filter(|_| !stops) else { return false };
                    self.uses[depth][row.lane()].pending = further.bits;
                    blows.push(blow(row, b));
                    further.bits != 0
                });
                self.blow(used, &blows, stage, false);
            }
            self.recycle(going_on);
        }
        self.recycle(blows);
    }

    fn draw_for_areas(&mut self, rows: &[Row]) {
        let blocks = self.plan.area_blocks;
        let requests = Vec::from_iter(rows.iter().flat_map(|row| {
            let lane = &self.state.lanes[row.lane()];
            let first = layout::area_block(lane.round, self.state.supers, row.a.into());
            Request::run(lane.battle, first, row.lane() * blocks, blocks)
        }));
        self.vectors.draw(&requests, &mut self.area_words);
    }
}
