//! A blow in each row: the roll, the damage, the changes, the effect and the reaction.

use super::plan::Move;
use super::reading::Outputs;
use super::{Columns, Row, Stage};
use crate::kernel::code::output;
use crate::model::{Change, Rule, Side};

impl Columns<'_> {
    pub(super) fn blow(&mut self, used: &Move, rows: &[Row], stage: Stage, on_main_target: bool) {
        let (action, changes) = (used.action, &used.action.own.changes);

        // 1. All is worked out before any score changes.
        let outputs = self.run(&used.blow, rows, stage, on_main_target);
        let (mut hits, mut count) = (self.list(), 0);
        hits.extend_from_slice(rows);
        for (place, (&row, &hit)) in rows.iter().zip(outputs.of(output::HIT)).enumerate() {
            hits[count] = row.marked(row.b, place);
            count += usize::from(hit != 0.0);
        }
        hits.truncate(count);

        // 2. Damage.
        if action.is_attack() {
            rows.iter().for_each(|row| self.counter.of(used, row.a).attempts += 1);
            self.wound(used, &hits, &outputs);
        }

        // 3. Changes and the effect.
        for side in [Side::B, Side::A] {
            if changes.iter().any(|change| change.side == side) {
                self.change(used, side, &hits, &outputs);
            }
            if side == Side::B && !used.parts.is_empty() {
                self.land_effect(used, &hits, &outputs);
            }
        }
        self.recycle(hits);

        // 4. A reaction, which provokes none.
        if action.is_attack() && stage.struck.is_none() && self.plan.has_reactions {
            self.react(rows, stage, &outputs);
        }
        self.sheet.recycle(outputs);
    }

    fn wound(&mut self, used: &Move, hits: &[Row], outputs: &Outputs) {
        let (plan, amounts) = (self.plan, outputs.of(output::DAMAGE));
        let health = plan.scenario.laws().health;
        let scale = plan.scenario.laws().scales[health];
        for &row in hits {
            let amount = amounts[row.mark()] as i32;
            self.counter.count_hit(used, row, amount as u32);
            let dealt = &mut self.state.lanes[row.lane()].dealt[plan.seat(row.a).team & 1];
            *dealt = dealt.saturating_add(amount as u64);
            self.state.scores[health][row.fighter(row.b)].shift(scale, (-amount).into());
            self.check_knockout(used, row);
        }
        if !self.state.carried.is_empty() && used.action.own.damage != Rule::Absent {
            let (kind, carried) =
                (usize::from(used.action.own.damage != Rule::BuiltIn), outputs.of(output::CARRIED));
            hits.iter()
                .for_each(|row| self.state.carried[row.fighter(row.b)][kind] = carried[row.mark()]);
        }
    }

    fn change(&mut self, used: &Move, side: Side, hits: &[Row], outputs: &Outputs) {
        for &row in hits {
            if self.state.stands(row, [row.a, row.b][side as usize]) {
                let amount = |index| outputs.of(output::CHANGES + index)[row.mark()];
                let health = self.apply_changes(&used.action.own.changes, side, row, amount);
                self.counter.of(used, row.a).add_health(health);
                match side {
                    Side::A => _ = self.state.check_fall(row.lane(), row.a),
                    Side::B => self.check_knockout(used, row),
                }
            }
        }
    }

    /// Gives one side its changes, and says what they did to its health.
    #[inline(always)]
    pub(super) fn apply_changes(
        &mut self,
        changes: &[Change],
        side: Side,
        row: Row,
        amount: impl Fn(usize) -> f64,
    ) -> i64 {
        let (member, mut health) = ([row.a, row.b][side as usize], 0);
        for (index, change) in changes.iter().enumerate().filter(|(_, change)| change.side == side)
        {
            let moved = self.state.shift(row, member, change.attribute, amount(index) as i64);
            health += if change.attribute == self.plan.scenario.laws().health { moved } else { 0 };
        }
        health
    }

    fn land_effect(&mut self, used: &Move, hits: &[Row], outputs: &Outputs) {
        let lands = outputs.of(output::LANDS);
        for &row in hits {
            if lands[row.mark()] != 0.0 && self.state.stands(row, row.b) {
                let (health, sums) = (self.state.land(row, used), self.counter.of(used, row.a));
                sums.effects_landed += 1;
                sums.add_health(health);
                self.check_knockout(used, row);
            }
        }
    }

    #[inline(always)]
    fn check_knockout(&mut self, used: &Move, row: Row) {
        if self.state.check_fall(row.lane(), row.b) && used.action.is_attack() {
            self.counter.of(used, row.a).knockouts += 1;
        }
    }

    fn react(&mut self, blows: &[Row], stage: Stage, outputs: &Outputs) {
        for ((row, &hit), &damage) in
            blows.iter().zip(outputs.of(output::HIT)).zip(outputs.of(output::DAMAGE))
        {
            let using = &mut self.uses[1][row.lane()];
            (using.struck_hit, using.struck_damage) = (hit != 0.0, (hit * damage) as i32);
        }
        let mut rows = self.select(blows, |this, _, row| {
            this.plan.seat(row.b).reacts & !this.state.must_stop(row.lane(), row.b)
        });
        rows.iter_mut().for_each(|row| {
            *row = Row { a: row.b, b: row.a, moment: row.moment.reaction(), ..*row }
        });
        if !rows.is_empty() {
            self.act(&rows, Stage { strike: 0, struck: Some(stage.strike) });
        }
        self.recycle(rows);
    }
}
