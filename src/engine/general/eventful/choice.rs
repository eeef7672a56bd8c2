//! Steps 1 to 3: who acts, by which rule, and on whom.

use super::settling::by_move;
use crate::engine::board::Crowd;
use crate::engine::code::Code;
use crate::engine::dice::layout::{HIT_DIE, split};
use crate::engine::dice::site;
use crate::engine::general::choice::whole_share;
use crate::engine::general::plan::{Aim, Move};
use crate::engine::general::state::State;
use crate::engine::general::{Battles, Row, Stage, Step, sift};
use crate::formula::Throw;
use crate::model::program::{Among, Need, Priority};
use crate::model::{SLACK, Side};

/// A move that is usable in a row.
#[derive(Clone, Copy)]
pub struct Offer {
    pub row: Row,
    pub candidates: Crowd,
    /// Those of them who may be its first main target.
    pub mains: Crowd,
    priority: f64,
    weight: i32,
}

/// Each row, aimed at each of its crowd in turn.
fn pairs(rows: &[Row], crowds: &[Crowd]) -> Vec<Row> {
    let mut pairs = Vec::with_capacity(4 * rows.len());
    rows.iter().zip(crowds).for_each(|(row, crowd)| pairs.extend(crowd.map(|b| row.aimed_at(b))));
    pairs
}

impl State<'_> {
    fn can_afford(&self, offered: &Move, row: Row) -> bool {
        let (board, a) = (self.board(row), row.seat(Side::A));
        let is_met = |need: &Need| match *need {
            Need::Ready { uses } => {
                let clock = self.clocks[self.clock(offered, row)];
                clock.used < uses.unwrap_or(u32::MAX) && clock.ready_in <= board.now(a)
            }
            Need::Score { attribute, least } => self.scores[attribute].current[row.a()] >= least,
            Need::Room => board.has_room_for(&offered.rule, a),
        };
        board.has(&offered.rule, a) && offered.rule.needs.iter().all(is_met)
    }

    /// Of a fighter in the row's lane.
    pub(super) fn within(&self, row: Row, among: Crowd, centre: usize, range: f32) -> Crowd {
        if self.plan.is_flat {
            among
        } else {
            among.those(|it| self.is_in_range(centre, row.fighter_of(it), range))
        }
    }

    fn tie_key(&self, pair: Row, stage: Stage) -> u32 {
        let board = self.board(pair);
        let moment = self.moment(Some(board), pair, stage.at(Step::Asking));
        board.tie_key(pair.seat(Side::B), moment, self.luck(pair))
    }

    /// Of two or more.
    fn nearest(&self, row: Row, among: Crowd, stage: Stage) -> Option<usize> {
        let others = among.without(row.seat(Side::A));
        let squared = |seat| self.distance_squared(row.a(), row.fighter_of(seat));
        let tied = others.map(squared).reduce(f32::min)?.sqrt() + SLACK;
        let tied = others.filter(|&seat| squared(seat) <= tied * tied);
        tied.min_by_key(|&seat| self.tie_key(row.aimed_at(seat), stage))
    }

    /// Among one row's offers of the highest priority, one by weight.
    fn draw<'o>(&self, offers: &'o [(usize, Offer)], stage: Stage) -> Option<&'o (usize, Offer)> {
        let highest =
            offers.iter().fold(f64::NEG_INFINITY, |highest, it| highest.max(it.1.priority));
        let (mut usable, row) =
            (offers.iter().filter(move |it| it.1.priority == highest), offers[0].1.row);
        let word = match usable.clone().count() {
            1 => 0,
            _ if self.uses_the_stream(row, stage) => split(self.action_words[row.a()], HIT_DIE).1,
            _ => self.own_word(row, stage, site::POWER),
        };
        let mut left = whole_share(word, usable.clone().map(|it| i64::from(it.1.weight)).sum());
        usable.find(|it| {
            left -= i64::from(it.1.weight);
            left < 0
        })
    }
}

impl<'a> Battles<'a> {
    /// Has each row that can use one of its rules on this occasion do so.
    pub(super) fn act_on_the_boards(&mut self, mut rows: Vec<Row>, stage: Stage) {
        let (plan, occasion) = (self.plan, stage.occasion);
        if let Some(can_act) = plan.can_act.as_ref().filter(|_| occasion.is_an_act()) {
            self.keep_where(can_act, &mut rows, stage);
        }
        let kit = |row: Row| (self.state.kits[occasion as usize][row.a()].into(), row);
        let mut chosen = Vec::with_capacity(rows.len());
        by_move(rows.into_iter().map(kit).collect(), |kit, mut rows| {
            for tier in &plan.kits[occasion as usize].all[kit] {
                let mut all = Vec::new();
                for &number in tier.iter().filter(|_| !rows.is_empty()) {
                    let offers = self.offers(&plan.moves[number], &rows, stage);
                    all.extend(offers.into_iter().map(|offer| (number, offer)));
                }
                all.sort_by_key(|(_, offer)| offer.row.lane());
                let by_lane = all.chunk_by(|one, next| one.1.row.lane() == next.1.row.lane());
                chosen.extend(by_lane.filter_map(|offers| self.state.draw(offers, stage)));
                let is_served =
                    |row: Row| all.binary_search_by_key(&row.lane(), |it| it.1.row.lane()).is_ok();
                sift(&mut rows, |_, row| !is_served(row));
            }
        });
        by_move(chosen, |number, offers| self.aim_and_use(&plan.moves[number], &offers, stage));
    }

    pub(super) fn offers(&mut self, offered: &'a Move, rows: &[Row], stage: Stage) -> Vec<Offer> {
        let rows =
            Vec::from_iter(rows.iter().copied().filter(|&it| self.state.can_afford(offered, it)));
        let candidates = self.candidates(offered, &rows, stage);
        let mains = self.passing(&offered.can_target, &rows, candidates.clone(), stage);
        let weights =
            offered.weight.as_ref().map(|it| self.evaluator.wholes(it, &self.state, &rows, stage));
        let mut priorities = (offered.priority.as_ref())
            .map(|it| self.evaluator.reals(it, &self.state, &pairs(&rows, &mains), stage))
            .unwrap_or_default()
            .into_iter();
        let offer = |(place, (&row, mains)): (usize, (&Row, Crowd))| {
            let (priority, mains) = match offered.rule.priority {
                Priority::Fixed(priority) => (priority, mains),
                Priority::Highest(_) => {
                    let each = &priorities.as_slice()[..mains.size()];
                    let highest = each.iter().copied().fold(f64::MIN, f64::max);
                    (highest, mains.those(|_| priorities.next() == Some(highest)))
                }
            };
            let weight = weights.as_ref().map_or(1, |weights| weights[place]);
            let offer = Offer { row, candidates: candidates[place], mains, priority, weight };
            (!mains.is_empty() && weight > 0).then_some(offer)
        };
        rows.iter().zip(mains).enumerate().filter_map(offer).collect()
    }

    /// For each row. In a reaction, its `b` is the attacker.
    pub(super) fn candidates(&mut self, used: &'a Move, rows: &[Row], stage: Stage) -> Vec<Crowd> {
        let (state, selection) = (&self.state, &used.rule.selection);
        let among = |&row: &Row| {
            let among = state.board(row).among(&used.rule, row.seat(Side::A), row.seat(Side::B));
            if selection.among == Among::Attacker {
                state.within(row, among, row.a(), selection.range)
            } else {
                among
            }
        };
        self.passing(&used.when, rows, rows.iter().map(among).collect(), stage)
    }

    /// Those of each row's crowd for whom a test holds.
    pub(super) fn passing(
        &mut self,
        test: &'a Option<Code>,
        rows: &[Row],
        mut crowds: Vec<Crowd>,
        stage: Stage,
    ) -> Vec<Crowd> {
        if let Some(test) = test {
            let holds = self.evaluator.wholes(
                test,
                &self.state,
                &pairs(rows, &crowds),
                stage.at(Step::Asking),
            );
            let mut holds = holds.into_iter();
            crowds.iter_mut().for_each(|crowd| *crowd = crowd.those(|_| holds.next() != Some(0)));
        }
        crowds
    }

    /// Each row whose crowd is not empty, aimed at its main target in that.
    pub(super) fn aim_among(
        &mut self,
        used: &'a Move,
        rows: &[Row],
        crowds: &[Crowd],
        stage: Stage,
    ) -> Vec<Row> {
        let (state, asking) = (&self.state, stage.at(Step::Asking));
        let measures = match &used.aim {
            Aim::Lowest(code) if code.gives_a_whole() => self
                .evaluator
                .wholes(code, state, &pairs(rows, crowds), asking)
                .into_iter()
                .map(f64::from)
                .collect(),
            Aim::Lowest(code) => self.evaluator.reals(code, state, &pairs(rows, crowds), asking),
            _ => Vec::new(),
        };
        let mut measures = &measures[..];
        let aimed = |(&row, &(mut among)): (&Row, &Crowd)| {
            let main = match (&used.aim, among.size()) {
                (Aim::Lowest(_), count) => {
                    let own = measures.split_off(..count).unwrap_or_default();
                    let least = own.iter().copied().fold(f64::INFINITY, f64::min);
                    let mut tied: Crowd =
                        among.zip(own).filter(|it| *it.1 == least).map(|it| it.0).collect();
                    match tied.size() {
                        ..=1 => tied.next(),
                        _ => tied.min_by_key(|&seat| state.tie_key(row.aimed_at(seat), stage)),
                    }
                }
                (_, ..=1) => among.next(),
                (Aim::Random(_), count) => {
                    let word = state.own_word(row, stage.at(Step::Aiming), site::TARGET);
                    among.nth(Throw::face(word, count as u32) as usize - 1)
                }
                _ => state.nearest(row, among, stage),
            };
            main.map(|b| row.aimed_at(b))
        };
        rows.iter().zip(crowds).filter_map(aimed).collect()
    }
}
