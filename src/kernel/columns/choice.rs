//! Steps 1 and 2 of a turn or a reaction: who acts, and with which power.

use super::plan::Move;
use super::{Columns, Members, Row, Stage};
use crate::dice::{share, site};
use crate::model::Affects;

/// A move as one row could use it. It weighs 0 if it is not usable.
#[derive(Clone, Copy)]
struct Offer {
    candidates: u128,
    weight: f64,
}

impl Columns<'_> {
    /// For each move, the rows that use it.
    pub(super) fn choose_powers(&mut self, rows: &[Row], stage: Stage) -> Vec<Vec<Row>> {
        let plan = self.plan;
        let mut by_kit = Vec::from_iter(plan.kits.iter().map(|_| self.list()));
        let mut by_move = Vec::from_iter(plan.moves.iter().map(|_| self.list()));
        let can_act = plan.can_act.as_ref().map(|code| self.run(code, rows, stage, true));
        for (place, &row) in rows.iter().enumerate() {
            if can_act.as_ref().is_none_or(|can_act| can_act.of(0)[place] != 0.0) {
                by_kit[plan.seat(row.a).kit].push(row);
            }
        }
        can_act.into_iter().for_each(|outputs| self.sheet.recycle(outputs));

        let mut offers = Vec::new();
        for (kit, mut rows) in plan.kits.iter().zip(by_kit) {
            for tier in &kit.tiers[stage.depth()] {
                if rows.is_empty() {
                    break;
                }
                offers.clear();
                tier.iter()
                    .for_each(|&index| self.offer(&plan.moves[index], &rows, stage, &mut offers));
                self.draw_by_weight(tier, &offers, &mut rows, stage, &mut by_move);
            }
            self.recycle(rows);
        }
        by_move
    }

    /// Leaves in `rows` those that have nothing usable. `offers` are by move, then row.
    fn draw_by_weight(
        &mut self,
        tier: &[usize],
        offers: &[Offer],
        rows: &mut Vec<Row>,
        stage: Stage,
        by_move: &mut [Vec<Row>],
    ) {
        let (count, mut left) = (rows.len(), 0);
        for place in 0..count {
            let (row, weight) = (rows[place], |index: usize| offers[index * count + place].weight);
            let total: f64 = (0..tier.len()).map(weight).sum();
            if total == 0.0 {
                rows[left] = row;
                left += 1;
                continue;
            }
            let mut chosen = 0;
            if tier.len() > 1 {
                let word = if stage.struck.is_some() {
                    self.own_word(row, site::POWER)
                } else {
                    self.action_roll(row).1
                };
                let mut drawn = share(word, total);
                for index in 0..tier.len() - 1 {
                    drawn -= weight(index);
                    chosen += usize::from(drawn >= 0.0);
                }
            }
            let (candidates, using) = (
                offers[chosen * count + place].candidates,
                &mut self.uses[stage.depth()][row.lane()],
            );
            (using.candidates, using.unstruck, using.pending) =
                (candidates, candidates, candidates);
            by_move[tier[chosen]].push(row);
        }
        rows.truncate(left);
    }

    /// Adds an offer for each row.
    fn offer(&mut self, offered: &Move, rows: &[Row], stage: Stage, all: &mut Vec<Offer>) {
        let (plan, action, state, first) = (self.plan, offered.action, &self.state, all.len());
        all.extend(rows.iter().map(|&row| {
            let standing = state.lanes[row.lane()].standing[plan.aimed_team(row.a, action)];
            let allowed = match (action.affects, stage.struck) {
                (Affects::Caster, _) => plan.seat(row.a).bit,
                (_, None) => u128::MAX,
                (Affects::Allies, Some(_)) => 0,
                (Affects::Enemies, Some(_)) => {
                    self.within(row, plan.seat(row.b).bit, action, row.a, action.range)
                }
            };
            Offer { candidates: standing & allowed, weight: 1.0 }
        }));
        let offers = &mut all[first..];
        if action.own.cooldown > 0 || action.own.uses.is_some() {
            for (offer, &row) in offers.iter_mut().zip(rows) {
                let clock = state.clocks[self.clock(offered, row)];
                let is_ready = (clock.used < action.own.uses.unwrap_or(u32::MAX))
                    & (clock.ready_in <= state.lanes[row.lane()].round);
                offer.keep_if(is_ready);
            }
        }
        for &(attribute, cost) in &action.own.cost {
            let (scores, needs) = (
                &state.scores[attribute],
                cost + i32::from(attribute == plan.scenario.laws().health),
            );
            offers.iter_mut().zip(rows).for_each(|(offer, row)| {
                offer.keep_if(scores[row.fighter(row.a)].current >= needs)
            });
        }
        self.test_when(offered, rows, stage, offers);
        if let Some(code) = &offered.weight {
            let weights = self.run(code, rows, stage, true);
            offers.iter_mut().zip(weights.of(0)).for_each(|(offer, &weight)| offer.weight = weight);
            self.sheet.recycle(weights);
        }
        offers
            .iter_mut()
            .for_each(|offer| offer.weight *= f64::from(u8::from(offer.candidates != 0)));
    }

    fn test_when(&mut self, offered: &Move, rows: &[Row], stage: Stage, offers: &mut [Offer]) {
        let (plan, Some(when)) = (self.plan, &offered.when) else { return };
        if !when.reads_b() {
            let holds = self.run(when, rows, stage, true);
            offers
                .iter_mut()
                .zip(holds.of(0))
                .for_each(|(offer, &holds)| offer.keep_if(holds != 0.0));
            return self.sheet.recycle(holds);
        }
        let mut pairs = self.list();
        for (place, (offer, &row)) in offers.iter().zip(rows).enumerate() {
            let first = plan.firsts[plan.aimed_team(row.a, offered.action)];
            for b in (Members { first, bits: offer.candidates }) {
                pairs.push(row.marked(b, place));
            }
        }
        let holds = self.run(when, &pairs, stage, true);
        for (pair, &holds) in pairs.iter().zip(holds.of(0)) {
            offers[pair.mark()].candidates ^= plan.seat(pair.b).bit & all_if(holds == 0.0);
        }
        self.sheet.recycle(holds);
        self.recycle(pairs);
    }

    /// For a move with a cooldown or few uses.
    #[inline(always)]
    pub(super) fn clock(&self, limited: &Move, row: Row) -> usize {
        row.fighter(row.a) * self.plan.clocks
            + limited.clocks[usize::from(row.a)].unwrap_or_default()
    }
}

impl Offer {
    #[inline(always)]
    fn keep_if(&mut self, holds: bool) {
        self.candidates &= all_if(holds);
    }
}

#[inline(always)]
pub fn all_if(holds: bool) -> u128 {
    u128::from(holds).wrapping_neg()
}
