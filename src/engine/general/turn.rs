//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::plan::Move;
use super::{Battles, Row, Stage, Step, sifted};
use crate::model::limits::MAX_STRIKES;
use crate::model::program::{Area, Occasion};
use crate::model::{Deaths, Side};

impl<'a> Battles<'a> {
    pub(super) fn take_turns(&mut self, turns: &mut [Row]) {
        // 1 to 6.
        self.act(Occasion::Turn, turns, Stage::default());

        // 7. Upkeep.
        if self.plan.has(Occasion::Upkeep) {
            let goes_on = &*self.state.goes_on;
            let rows = sifted(turns, |row| goes_on[row.a()]);
            self.act(Occasion::Upkeep, rows, Stage::default());
        }
        if self.plan.scenario.laws().deaths == Deaths::Turn {
            self.state.put_down_the_fallen();
        }
    }

    fn act(&mut self, occasion: Occasion, rows: &mut [Row], stage: Stage) {
        if rows.is_empty() {
            return;
        }
        // 1 and 2. Power.
        self.choose(occasion, rows, stage);
        for &number in &self.plan.kits[occasion as usize].moves {
            if !self.by_move[number].is_empty() {
                let mut rows = std::mem::take(&mut self.by_move[number]);
                self.aim_and_use(&self.plan.moves[number], &mut rows, stage);
                rows.clear();
                self.by_move[number] = rows;
            }
        }
    }

    fn aim_and_use(&mut self, chosen: &'a Move, mut rows: &mut [Row], stage: Stage) {
        // 3. Main target. 4. Move.
        self.aim(chosen, rows, stage);
        if chosen.rule.on == Occasion::Turn {
            let near = self.move_into_range(chosen.rule.selection.range, rows);
            rows = &mut rows[..near];
        }

        // 5. Spend. 6. Each strike.
        self.counter.count(chosen, rows, |sums| &mut sums.uses);
        self.perform(chosen, &chosen.payment, rows, stage);
        self.perform(chosen, &chosen.opening, rows, stage);
        if !chosen.rule.blow.is_empty() {
            self.strike(chosen, rows, stage);
        }
    }

    fn strike(&mut self, used: &'a Move, mut rows: &mut [Row], stage: Stage) {
        if used.spreads() {
            rows.iter().for_each(|row| self.state.struck[row.lane()] = 0);
        }
        for strike in 1..=used.strikes.unwrap_or(MAX_STRIKES) {
            let stage = Stage { strike, ..stage };
            if used.strikes.is_none() {
                let (strikes, depth) = (&*self.state.strikes, stage.depth());
                rows = sifted(rows, |row| u32::from(strikes[row.lane()][depth]) >= strike);
            }
            if strike > 1 {
                let aimed = self.aim_again(used, rows, stage);
                rows = &mut rows[..aimed];
            }
            if rows.is_empty() {
                break;
            }
            self.strike_once(used, rows, stage);
        }
    }

    fn strike_once(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        self.blow(used, rows, Stage { step: Step::MainBlow, ..stage });
        if let Area::Around(centre, range) = used.rule.selection.area
            && !used.has_one_candidate()
        {
            self.strike_around(used, rows, (centre, range), stage);
        }
    }

    pub(super) fn blow(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        if used.spreads() {
            rows.iter().for_each(|&row| {
                self.state.struck[row.lane()] |= self.plan.marks[row.seat(Side::B)]
            });
        }
        self.perform(used, &used.blow, rows, stage);
        if used.rule.provokes() && self.plan.has(Occasion::Struck) {
            let (kits, goes_on) =
                (&*self.state.kits[Occasion::Struck as usize], &*self.state.goes_on);
            let mut rows = Vec::from_iter(rows.iter().map(|row| row.reversed()));
            let rows = sifted(&mut rows, |row| (kits[row.a()] != 0) & goes_on[row.a()]);
            self.act(
                Occasion::Struck,
                rows,
                Stage { struck: Some(stage.strike), ..Stage::default() },
            );
        }
    }
}
