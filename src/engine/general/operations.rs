//! What each operation does in each row.

use super::marks::{all_of, places_in};
use super::plan::Move;
use super::{Battles, Row, Stage, Step};
use crate::engine::code::{HIT, Script, WIDTH};
use crate::model::Side;
use crate::model::program::{Occasion, Operation};

impl<'a> Battles<'a> {
    #[inline(always)]
    pub(super) fn perform(&mut self, used: &Move, script: &'a Script, rows: &[Row], stage: Stage) {
        if !script.steps.is_empty() {
            rows.chunks(WIDTH).for_each(|rows| self.go_through(used, script, rows, stage));
        }
    }

    /// For up to [`WIDTH`] rows.
    #[inline(never)]
    fn go_through(&mut self, used: &Move, script: &'a Script, rows: &[Row], stage: Stage) {
        let (plan, state, counter) = (self.plan, &mut self.state, &mut self.counter);
        let (code, health) = (&script.code, plan.scenario.laws().health);
        self.evaluator.run(code, state, rows, stage);
        let (outputs, vectors) = (&self.evaluator.registers, &*self.evaluator.vectors);
        let nonzero = |output| vectors.nonzero(outputs.whole(code, output)) & all_of(rows);
        // Damage finds out on its way whom the next judgement is about.
        let mut spent = None;
        for &(ref operation, output) in &script.steps {
            match *operation {
                Operation::Let { slot, .. } => {
                    let kept = &mut state.kept[stage.depth()];
                    for (row, &value) in rows.iter().zip(outputs.real(code, output)) {
                        kept[row.lane() * plan.kept_slots + slot] = value;
                    }
                }
                Operation::Test(_) => {}
                Operation::Spend { cooldown } => {
                    let (clocks, rounds) = (&mut *state.clocks[used.clock], &*state.rounds);
                    for row in rows {
                        clocks[row.a()].spend(rounds[row.lane()], cooldown);
                    }
                }
                Operation::Repeat(_) => {
                    for (row, &strikes) in rows.iter().zip(outputs.whole(code, output)) {
                        state.strikes[row.lane()][stage.depth()] = strikes as u8;
                    }
                }
                Operation::Damage(_) => {
                    let [hits, amounts] = [outputs.whole(code, HIT), outputs.whole(code, output)];
                    spent = Some(state.hurt(rows, amounts));
                    counter.count_attempts(used, rows, hits, amounts);
                    if used.rule.provokes() && plan.has(Occasion::Struck) {
                        for ((row, &hit), &damage) in rows.iter().zip(hits).zip(amounts) {
                            let lane = &mut state.lanes[row.lane()];
                            (lane.struck_hit, lane.struck_damage) = (hit != 0, damage);
                            lane.attacker = row.on(Side::A);
                        }
                    }
                }
                Operation::Carry(kind, _) => {
                    for (row, &carried) in rows.iter().zip(outputs.real(code, output)) {
                        state.carried[row.b()][kind as usize] = carried;
                    }
                }
                Operation::Shift { side, attribute, cause, .. } => {
                    let changed = (rows, nonzero(output));
                    state.shift(attribute, changed, side, outputs.whole(code, output));
                    if attribute == health {
                        counter.count_health(used, changed, cause, &state.moved);
                    }
                }
                Operation::Modify { .. } => {
                    let (mut landed, mut count) = ([Row::default(); WIDTH], 0);
                    for row in places_in(nonzero(output)).map(|place| rows[place]) {
                        landed[count % WIDTH] = row;
                        count += usize::from(state.stands[row.b()]);
                    }
                    state.land_effect(used, &mut landed[..count], &mut self.calendar, counter);
                }
                Operation::Adjust { .. }
                | Operation::Give { .. }
                | Operation::Revive(_)
                | Operation::Summon { .. } => unreachable!("only eventful rules have this"),
                Operation::Judge(side) => {
                    let spent = spent.take().unwrap_or_else(|| state.spent(rows, side));
                    let fell = if spent == 0 { 0 } else { state.judge(rows, side, spent) };
                    if side == Side::B && stage.step != Step::Outside && used.rule.is_hostile() {
                        counter.count_knockouts(used, rows, fell);
                    }
                }
            }
        }
    }
}
