//! Steps 1 and 2 of a turn or a reaction: who acts, and by which rule.

use super::aim::pairs;
use super::plan::{Aim, Kit, Move};
use super::{Battles, Row, Stage, sift};
use crate::engine::code::Code;
use crate::engine::dice::layout::{HIT_DIE, split};
use crate::engine::dice::{share, site};
use crate::model::program::{Need, Occasion};
use crate::model::{Deaths, Side};

/// The rows in which a move is usable, and its weight in each, unless that is always 1.
type Offer = (Vec<Row>, Option<Vec<i32>>);

impl<'a> Battles<'a> {
    /// For each move, the rows that use it. Where it has only one candidate, that is their `b`.
    pub(super) fn choose(
        &mut self,
        occasion: Occasion,
        mut rows: Vec<Row>,
        stage: Stage,
    ) -> Vec<Vec<Row>> {
        let (plan, kits) = (self.plan, &self.plan.kits[occasion as usize]);
        if let Some(can_act) = plan.can_act.as_ref().filter(|_| occasion.is_an_act()) {
            self.keep_where(can_act, &mut rows, stage);
        }
        let mut by_move = vec![Vec::new(); plan.moves.len()];
        if let Some(common) = kits.common {
            self.choose_from(&kits.all[common], &mut rows, stage, &mut by_move);
            return by_move;
        }
        let mut by_kit = std::mem::take(&mut self.by_kit);
        let kit_of = &self.state.kits[occasion as usize][..];
        for &row in &rows {
            by_kit[usize::from(kit_of[row.a()])].push(row);
        }
        for (kit, rows) in kits.all.iter().zip(&mut by_kit).filter(|(_, rows)| !rows.is_empty()) {
            self.choose_from(kit, rows, stage, &mut by_move);
            rows.clear();
        }
        self.by_kit = by_kit;
        by_move
    }

    fn choose_from(
        &mut self,
        kit: &Kit,
        rows: &mut Vec<Row>,
        stage: Stage,
        by_move: &mut [Vec<Row>],
    ) {
        let moves = &self.plan.moves;
        for (place, tier) in kit.iter().enumerate() {
            match tier[..] {
                _ if rows.is_empty() => break,
                [only] if moves[only].weight.is_none() => {
                    let usable = self.usable(&moves[only], rows.clone(), stage);
                    if place + 1 < kit.len() {
                        leave_out(rows, &usable);
                    }
                    join(&mut by_move[only], usable);
                }
                _ => self.draw_by_weight(tier, rows, stage, by_move),
            }
        }
    }

    fn keep_where(&mut self, condition: &'a Code, rows: &mut Vec<Row>, stage: Stage) {
        let holds = self.evaluator.wholes(condition, &self.state, rows, stage);
        sift(rows, |place, _| holds[place] != 0);
    }

    /// Leaves in `rows` those that have nothing usable in the tier.
    fn draw_by_weight(
        &mut self,
        tier: &[usize],
        rows: &mut Vec<Row>,
        stage: Stage,
        by_move: &mut [Vec<Row>],
    ) {
        let offers = Vec::from_iter(tier.iter().map(|&number| -> Offer {
            let offered = &self.plan.moves[number];
            let usable = self.usable(offered, rows.clone(), stage);
            let weights = offered.weight.as_ref();
            let weights =
                weights.map(|code| self.evaluator.wholes(code, &self.state, &usable, stage));
            (usable, weights)
        }));
        let weight = |weights: &Option<Vec<i32>>, place: usize| {
            weights.as_ref().map_or(1, |weights| i64::from(weights[place]))
        };
        let (state, left) = (&self.state, &mut self.weights[..]);
        rows.iter().for_each(|row| left[row.lane()] = 0);
        for (usable, weights) in &offers {
            for (place, row) in usable.iter().enumerate() {
                left[row.lane()] += weight(weights, place);
            }
        }
        sift(rows, |_, row| {
            let word = match stage.struck {
                _ if tier.len() == 1 => 0,
                None => split(state.action_words[row.a()], HIT_DIE).1,
                Some(_) => state.own_word(row, stage, site::POWER),
            };
            let total = left[row.lane()];
            left[row.lane()] = whole_share(word, total);
            total == 0
        });
        for (&number, (mut usable, weights)) in tier.iter().zip(offers) {
            sift(&mut usable, |place, row| {
                let (left, weight) = (&mut left[row.lane()], weight(&weights, place));
                let is_drawn = (*left as u64) < weight as u64;
                *left -= weight;
                is_drawn
            });
            join(&mut by_move[number], usable);
        }
    }

    /// Those of the rows in which all but its weight allows a move.
    fn usable(&mut self, offered: &'a Move, mut rows: Vec<Row>, stage: Stage) -> Vec<Row> {
        let (plan, state) = (self.plan, &self.state);
        match offered.aim {
            Aim::Owner => rows.iter_mut().for_each(|row| *row = row.aimed_at(row.seat(Side::A))),
            Aim::Lone => rows.iter_mut().for_each(|row| *row = row.aimed_at(offered.reach.start)),
            _ => {}
        }
        if offered.is_always_usable {
            return rows;
        }
        for &need in &offered.rule.needs {
            match need {
                Need::Ready { uses } => sift(&mut rows, |_, row| {
                    let clock = state.clocks[state.clock(offered, row)];
                    (clock.used < uses.unwrap_or(u32::MAX))
                        & (clock.ready_in <= state.lanes[row.lane()].round)
                }),
                Need::Room => unreachable!("only eventful rules have this"),
                Need::Score { attribute, least } => {
                    let scores = &state.scores[attribute].current[..];
                    sift(&mut rows, |_, row| scores[row.a()] >= least);
                }
            }
        }
        match offered.aim {
            Aim::Owner | Aim::Lone => sift(&mut rows, |_, row| state.stands[row.b()]),
            Aim::Attacker => sift(&mut rows, |_, row| {
                state.stands[row.b()]
                    & state.is_in_range(row.a(), row.b(), offered.rule.selection.range)
            }),
            _ if offered.is_choosy() || plan.scenario.laws().deaths == Deaths::AtOnce => {}
            _ => sift(&mut rows, |_, row| state.lanes[row.lane()].standing[offered.team] > 0),
        }
        match &offered.when {
            Some(when) if offered.is_choosy() => self.ask_each(offered, when, &mut rows, stage),
            Some(when) => self.keep_where(when, &mut rows, stage),
            None => {}
        }
        rows
    }

    /// Notes whom `when` holds for, and leaves the rows in which it holds for anyone.
    fn ask_each(&mut self, offered: &Move, when: &'a Code, rows: &mut Vec<Row>, stage: Stage) {
        let pairs = pairs(offered, rows, &self.state.stands);
        let holds = self.evaluator.wholes(when, &self.state, &pairs, stage);
        let (lanes, allowed) = (&mut self.state.lanes, &mut self.state.allowed[offered.number][..]);
        for &row in rows.iter() {
            allowed[offered.reach_of(row)].fill(false);
            lanes[row.lane()].has_a_candidate = false;
        }
        for (pair, holds) in pairs.iter().zip(holds) {
            allowed[pair.b()] = holds != 0;
            lanes[pair.lane()].has_a_candidate |= holds != 0;
        }
        sift(rows, |_, row| lanes[row.lane()].has_a_candidate);
    }
}

/// [`share`], rounded down.
#[inline(always)]
fn whole_share(word: u32, total: i64) -> i64 {
    // Below this its product is exact, and so the same as in whole numbers.
    if total < 1 << (f64::MANTISSA_DIGITS - u32::BITS) {
        return (i64::from(word) * total) >> u32::BITS;
    }
    share(word, total as f64) as i64
}

/// `some` are in the order of `rows`.
fn leave_out(rows: &mut Vec<Row>, some: &[Row]) {
    let (Some(last), mut next) = (some.len().checked_sub(1), 0) else { return };
    sift(rows, |_, row| {
        let is_among = some[next.min(last)].lane() == row.lane();
        next += usize::from(is_among);
        !is_among
    });
}

fn join(rows: &mut Vec<Row>, more: Vec<Row>) {
    if rows.is_empty() {
        *rows = more;
    } else {
        rows.extend(more);
    }
}
