//! A blow in each row: the roll, the damage, the changes, the effect and the reaction.

use super::counting::Counter;
use super::plan::Move;
use super::state::State;
use super::{Columns, Row, Stage, sift};
use crate::engine::code::{Read, Registers, WIDTH, output};
use crate::model::Side;

impl<'a> Columns<'a> {
    pub(super) fn blow(&mut self, used: &'a Move, rows: &[Row], stage: Stage) {
        let (plan, code, is_attack) = (self.plan, &used.blow, used.action.is_attack());
        let provokes = is_attack && stage.struck.is_none() && plan.has_reactions;
        let (state, counter) = (&mut self.state, &mut self.counter);
        if used.spreads() {
            rows.iter().for_each(|row| state.unstruck[row.b()] = false);
        }
        for rows in rows.chunks(WIDTH) {
            // 1. All is worked out before any score changes.
            let outputs = self.sheet.run(code, state, rows, stage);

            // 2. Damage.
            if is_attack {
                state.wound(used, rows, outputs, counter);
            }

            // 3. Changes and the effect.
            state.change(used, Side::B, rows, outputs, counter);
            if !used.parts.is_empty() {
                let (lands, mut rows) = (outputs.whole(code, output::LANDS), rows.to_vec());
                sift(&mut rows, |place, row| (lands[place] != 0) & state.stands[row.b()]);
                state.land_effect(used, rows, &mut self.calendar, counter);
            }
            state.change(used, Side::A, rows, outputs, counter);

            if provokes {
                let [hits, damage] =
                    [output::HIT, output::DAMAGE].map(|it| outputs.whole(code, it));
                for ((row, &hit), &damage) in rows.iter().zip(hits).zip(damage) {
                    let lane = &mut state.lanes[row.lane()];
                    (lane.struck_hit, lane.struck_damage) = (hit != 0, damage);
                    lane.attacker = row.member(Side::A) as u8;
                }
            }
        }

        // 4. A reaction, which provokes none.
        if provokes {
            let mut rows = Vec::from_iter(rows.iter().map(|row| row.reversed()));
            sift(&mut rows, |_, row| plan.reacts[row.member(Side::A)] & state.goes_on[row.a()]);
            self.act(rows, Stage { struck: Some(stage.strike), ..Stage::default() });
        }
    }
}

impl State<'_> {
    fn wound(&mut self, used: &Move, rows: &[Row], outputs: &Registers, counter: &mut Counter) {
        let (scenario, code) = (self.plan.scenario, &used.blow);
        let (health, amounts) = (scenario.laws().health, outputs.whole(code, output::DAMAGE));
        self.scores[health].hurt(rows, amounts, &mut self.taken);
        if let Some(read) = Read::carried(&used.action.own.damage, scenario.rules()) {
            for (row, &carried) in rows.iter().zip(outputs.real(code, 0)) {
                self.carried[row.b()][usize::from(read == Read::Fraction)] = carried;
            }
        }
        counter.count_attempts(used, rows, outputs.whole(code, output::HIT), amounts);
        self.check_knockouts(used, rows, counter);
    }

    #[inline(always)]
    fn change(
        &mut self,
        used: &Move,
        side: Side,
        rows: &[Row],
        outputs: &Registers,
        counter: &mut Counter,
    ) {
        let mut touches_health = false;
        let changes = used.action.own.changes.iter().enumerate();
        for (index, change) in changes.filter(|(_, change)| change.side == side) {
            let amounts = rows.iter().zip(outputs.whole(&used.blow, output::CHANGES + index));
            if change.attribute == self.plan.scenario.laws().health {
                touches_health = true;
                let count = |row, moved| counter.count_health(used, row, moved);
                self.shift((side, change.attribute), amounts, count);
            } else {
                self.shift((side, change.attribute), amounts, |_, _| {});
            }
        }
        match side {
            _ if !touches_health => {}
            Side::A => self.check_falls(rows, side, |_| {}),
            Side::B => self.check_knockouts(used, rows, counter),
        }
    }

    pub(super) fn check_knockouts(&mut self, used: &Move, rows: &[Row], counter: &mut Counter) {
        let is_attack = used.action.is_attack();
        self.check_falls(rows, Side::B, |row| {
            if is_attack {
                counter.count(used, &[row], |sums| &mut sums.knockouts);
            }
        });
    }
}
