//! What each operation does in each row.

use super::plan::Move;
use super::{Battles, Row, Stage, Step, sift};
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
    fn go_through(&mut self, used: &Move, script: &'a Script, rows: &[Row], stage: Stage) {
        let (plan, state, counter) = (self.plan, &mut self.state, &mut self.counter);
        let (code, health) = (&script.code, plan.scenario.laws().health);
        let outputs = self.evaluator.run(code, state, rows, stage);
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
                    for &row in rows {
                        let (clock, round) =
                            (state.clock(used, row), state.lanes[row.lane()].round);
                        state.clocks[clock].spend(round, cooldown);
                    }
                }
                Operation::Repeat(_) => {
                    for (row, &strikes) in rows.iter().zip(outputs.whole(code, output)) {
                        state.lanes[row.lane()].strikes[stage.depth()] = strikes as u8;
                    }
                }
                Operation::Damage(_) => {
                    let [hits, amounts] = [HIT, output].map(|it| outputs.whole(code, it));
                    state.scores[health].hurt(rows, amounts, &mut state.taken);
                    counter.count_attempts(used, rows, &state.cast, hits, amounts);
                    if used.rule.provokes() && plan.has(Occasion::Struck) {
                        for ((row, &hit), &damage) in rows.iter().zip(hits).zip(amounts) {
                            let lane = &mut state.lanes[row.lane()];
                            (lane.struck_hit, lane.struck_damage) = (hit != 0, damage);
                            lane.attacker = row.seat(Side::A) as u8;
                        }
                    }
                }
                Operation::Carry(kind, _) => {
                    for (row, &carried) in rows.iter().zip(outputs.real(code, output)) {
                        state.carried[row.b()][kind as usize] = carried;
                    }
                }
                Operation::Shift { side, attribute, cause, .. } => {
                    let (stands, cast) = (&state.stands[..], &state.cast[..]);
                    let amounts = (rows.iter().zip(outputs.whole(code, output)))
                        .map(|(&row, by)| (row, by & -i32::from(stands[row.fighter(side)])));
                    let scores = &mut state.scores[attribute];
                    if attribute == health && counter.counts_actions() {
                        scores.shift(side, amounts, |row, moved| {
                            counter.count_health(used, cast[row.a()], cause, moved)
                        });
                    } else {
                        scores.shift(side, amounts, |_, _| {});
                    }
                }
                Operation::Modify { .. } => {
                    let (lands, mut rows) = (outputs.whole(code, output), rows.to_vec());
                    sift(&mut rows, |place, row| (lands[place] != 0) & state.stands[row.b()]);
                    state.land_effect(used, rows, &mut self.calendar, counter);
                }
                Operation::Adjust { .. }
                | Operation::Give { .. }
                | Operation::Revive(_)
                | Operation::Summon { .. } => unreachable!("only eventful rules have this"),
                Operation::Judge(side) => {
                    let is_a_knockout =
                        side == Side::B && stage.step != Step::Outside && used.rule.is_hostile();
                    state.judge(rows, side, |row, cast| {
                        if is_a_knockout {
                            counter.count(used, &[row], cast, |sums| &mut sums.knockouts);
                        }
                    });
                }
            }
        }
    }
}
