//! Steps 1 and 2 of a turn or a reaction: who acts, and by which rule.

use super::columns::ByFighter;
use super::marks::{self, Marks, in_blocks};
use super::picking::Test;
use super::places::Places;
use super::plan::{Aim, Kit, Move};
use super::state::State;
use super::{Battles, Row, Stage, sift, sifted};
use crate::engine::code::{Code, WIDTH};
use crate::engine::dice::layout::{HIT_DIE, split};
use crate::engine::dice::{share, site};
use crate::model::Deaths;
use crate::model::program::{Need, Occasion};

impl<'a> Battles<'a> {
    /// Puts each row in `by_move`, unless it does nothing.
    pub(super) fn choose(&mut self, occasion: Occasion, mut rows: &mut [Row], stage: Stage) {
        let (plan, kits) = (self.plan, &self.plan.kits[occasion as usize]);
        if let Some(can_act) = plan.can_act.as_ref().filter(|_| occasion.is_an_act()) {
            let able = self.evaluator.sift(can_act, &self.state, rows, stage);
            rows = &mut rows[..able];
        }
        if let Some(common) = kits.common {
            return self.choose_from(&kits.all[common], rows, stage);
        }
        let mut by_kit = std::mem::take(&mut self.by_kit);
        sort_by_kit(rows, &self.state.kits[occasion as usize], &mut by_kit);
        for (kit, rows) in kits.all.iter().zip(&mut by_kit).filter(|(_, rows)| !rows.is_empty()) {
            self.choose_from(kit, rows, stage);
            rows.clear();
        }
        self.by_kit = by_kit;
    }

    fn choose_from(&mut self, kit: &Kit, mut rows: &mut [Row], stage: Stage) {
        let moves = &self.plan.moves;
        for tier in kit {
            rows = match tier[..] {
                _ if rows.is_empty() => break,
                _ if tier.len() > Marks::BITS as usize
                    || tier.iter().any(|&it| moves[it].weight.is_some()) =>
                {
                    self.draw_by_weight(tier, rows, stage)
                }
                [only] => {
                    let usable = self.usable(&moves[only], rows, stage);
                    self.by_move[only].extend_from_slice(&rows[..usable]);
                    &mut rows[usable..]
                }
                _ => self.draw_evenly(tier, rows, stage),
            };
        }
    }

    /// Gives the rows that have nothing usable in the tier, here and below.
    fn draw_evenly<'r>(
        &mut self,
        tier: &[usize],
        rows: &'r mut [Row],
        stage: Stage,
    ) -> &'r mut [Row] {
        let offers = (0..).zip(tier.iter().map(|&number| &self.plan.moves[number]));
        let always = offers
            .clone()
            .fold(0, |all, (place, it)| all | Marks::from(it.is_always_usable) << place);
        rows.iter().for_each(|row| self.usable[row.lane()] = always);
        for (place, offered) in offers.filter(|(_, it)| !it.is_always_usable) {
            let usable = self.usable(offered, rows, stage);
            rows[..usable].iter().for_each(|row| self.usable[row.lane()] |= 1 << place);
        }
        let Self { usable, state, by_move, .. } = self;
        let able = if always == 0 { sift(rows, |row| usable[row.lane()] != 0) } else { rows.len() };
        in_blocks(
            tier.len(),
            #[inline(always)]
            |blocks| {
                for &row in &rows[..able] {
                    let drawn =
                        marks::draw(usable[row.lane()], blocks, state.power_word(row, stage));
                    by_move[tier[drawn]].push(row);
                }
            },
        );
        &mut rows[able..]
    }

    fn draw_by_weight<'r>(
        &mut self,
        tier: &[usize],
        rows: &'r mut [Row],
        stage: Stage,
    ) -> &'r mut [Row] {
        rows.iter().for_each(|row| self.weights[row.lane()] = 0);
        // Each move's rows and its weight in them, and where each move's end.
        let (mut offers, mut ends) = (Vec::with_capacity(tier.len() * rows.len()), Vec::new());
        for offered in tier.iter().map(|&number| &self.plan.moves[number]) {
            let usable = self.usable(offered, rows, stage);
            for rows in rows[..usable].chunks(WIDTH) {
                let weights = match &offered.weight {
                    Some(code) => self.evaluator.run(code, &self.state, rows, stage).whole(code, 0),
                    None => &[1; WIDTH],
                };
                offers.extend(rows.iter().zip(weights).map(|(&row, &it)| (row, i64::from(it))));
            }
            ends.push(offers.len());
        }
        let (state, left) = (&self.state, &mut self.weights);
        offers.iter().for_each(|(row, weight)| left[row.lane()] += weight);
        let unable = sifted(rows, |row| {
            let word = if tier.len() == 1 { 0 } else { state.power_word(row, stage) };
            let total = left[row.lane()];
            left[row.lane()] = whole_share(word, total);
            total == 0
        });
        let mut first = 0;
        for (&number, end) in tier.iter().zip(ends) {
            let (offers, mut kept) = (&mut offers[first..end], 0);
            for place in 0..offers.len() {
                let (row, weight) = offers[place];
                offers[kept].0 = row;
                kept += usize::from((left[row.lane()] as u64) < weight as u64);
                left[row.lane()] -= weight;
            }
            self.by_move[number].extend(offers[..kept].iter().map(|it| it.0));
            first = end;
        }
        unable
    }

    /// Sifts the rows by whether all but its weight allows a move.
    fn usable(&mut self, offered: &'a Move, mut rows: &mut [Row], stage: Stage) -> usize {
        let state = &self.state;
        if offered.is_always_usable {
            return rows.len();
        }
        for &need in &offered.rule.needs {
            rows = match need {
                Need::Ready { uses } => {
                    let (clocks, uses) = (&*state.clocks[offered.clock], uses.unwrap_or(u32::MAX));
                    sifted(rows, |row| {
                        let clock = clocks[row.a()];
                        (clock.used < uses) & (clock.ready_in <= state.rounds[row.lane()])
                    })
                }
                Need::Room => unreachable!("only eventful rules have this"),
                Need::Score { attribute, least } => {
                    let scores = &*state.scores[attribute].current;
                    sifted(rows, |row| scores[row.a()] >= least)
                }
            };
        }
        state.aim_at_the_only(offered, rows);
        rows = match offered.aim {
            Aim::Attacker => sifted(rows, |row| {
                let range = offered.rule.selection.range;
                let is_near = |it: &Places| it.get(row.a()).is_in_range(it.get(row.b()), range);
                state.stands[row.b()] & state.places.as_ref().is_none_or(is_near)
            }),
            _ if offered.is_choosy || self.plan.scenario.laws().deaths == Deaths::AtOnce => rows,
            Aim::Owner | Aim::Lone => sifted(rows, |row| state.stands[row.b()]),
            _ => sifted(rows, |row| state.counts[offered.reach.team(row)] > 0),
        };
        match &offered.when {
            _ if rows.is_empty() => 0,
            Some(when) if offered.is_choosy => self.ask_each(offered, when, rows, stage),
            Some(when) => self.evaluator.sift(when, state, rows, stage),
            None => rows.len(),
        }
    }

    /// Notes whom `when` holds for, and sifts the rows by whether it holds for anyone.
    fn ask_each(
        &mut self,
        offered: &Move,
        when: &'a Code,
        rows: &mut [Row],
        stage: Stage,
    ) -> usize {
        let (reach, sheet) = (offered.reach, &mut self.evaluator);
        sheet.survey(when, &self.state, reach, rows, stage);
        let (standing, allowed) = (&*self.state.standing, &mut *self.state.allowed[offered.list]);
        rows.iter().for_each(|&row| allowed[reach.team(row)] = standing[reach.team(row)]);
        sheet.vectors.narrow(Test::Holds(&sheet.wholes), reach, rows, allowed);
        sift(rows, |row| allowed[reach.team(row)] != 0)
    }
}

impl State<'_> {
    /// The luck that draws a power.
    #[inline(always)]
    fn power_word(&self, row: Row, stage: Stage) -> u32 {
        match stage.struck {
            None => split(self.action_words[row.a()], HIT_DIE).1,
            Some(_) => self.own_word(row, stage, site::POWER),
        }
    }
}

#[inline(never)]
fn sort_by_kit(rows: &[Row], kits: &ByFighter<u16>, lists: &mut [Vec<Row>]) {
    rows.iter().for_each(|&row| lists[usize::from(kits[row.a()])].push(row));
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
