//! Steps 3 and 4: the main target, and moving into its range.

use super::plan::{Aim, Move};
use super::state::State;
use super::{Columns, Row, Stage, Step, sift, sifted};
use crate::model::SLACK;

impl State<'_> {
    /// Each row once for each standing fighter in the move's reach for which `holds`, as its `b`.
    /// Its lane notes where they are in the list.
    #[inline(always)]
    pub(super) fn pairs(
        &mut self,
        aimed: &Move,
        rows: &[Row],
        holds: impl Fn(&Self, Row) -> bool,
    ) -> Vec<Row> {
        let (mut pairs, mut count) = (Vec::new(), 0);
        pairs.resize(rows.len() * aimed.reach.len(), Row::default());
        for &row in rows {
            let (first, mut pair) = (count, row.aimed_at(aimed.reach.start));
            for &stands in &self.stands[pair.b()..][..aimed.reach.len()] {
                pairs[count] = pair;
                count += usize::from(stands & holds(self, pair));
                pair = pair.aimed_at_the_next();
            }
            let lane = &mut self.lanes[row.lane()];
            (lane.first_pair, lane.candidates) = (first as u32, (count - first) as u32);
        }
        pairs.truncate(count);
        pairs
    }

    /// Aims each row at the earliest in the round of those whose measure ties with the least.
    #[inline(always)]
    fn aim_at_the_least(
        &mut self,
        rows: &mut [Row],
        pairs: &[Row],
        measures: &[f64],
        most_tied: impl Fn(f64) -> f64,
    ) {
        let lanes = &mut self.lanes[..];
        rows.iter().for_each(|row| lanes[row.lane()].least = f64::INFINITY);
        for (pair, &measure) in pairs.iter().zip(measures) {
            let least = &mut lanes[pair.lane()].least;
            *least = if *least < measure { *least } else { measure };
        }
        for row in rows.iter() {
            let lane = &mut lanes[row.lane()];
            (lane.least, lane.best) = (most_tied(lane.least), u32::MAX);
        }
        for (pair, &measure) in pairs.iter().zip(measures) {
            let (lane, rank) = (&mut lanes[pair.lane()], self.ranks[pair.b()]);
            let key = u32::from(measure > lane.least) << u8::BITS | u32::from(rank);
            lane.best = lane.best.min(key);
        }
        for row in rows {
            let rank = lanes[row.lane()].best as usize;
            *row = row.aimed_at(self.order[row.fighter_of(rank)].into());
        }
    }
}

impl<'a> Columns<'a> {
    /// Gives each row its main target. After the first strike, rows that find none are dropped.
    pub(super) fn aim(&mut self, aimed: &'a Move, rows: &mut Vec<Row>, stage: Stage) {
        let (state, action) = (&mut self.state, aimed.action);
        let is_allowed = |state: &State, pair: Row| state.allowed(aimed)[pair.b()];
        let pairs = if stage.strike > 1 {
            let pairs = state.pairs(aimed, rows, |state, pair| {
                is_allowed(state, pair)
                    & (!action.own.spread | state.unstruck[pair.b()])
                    & state.is_in_range(pair.a(), pair.b(), action.range)
            });
            sift(rows, |_, row| state.lanes[row.lane()].candidates > 0);
            pairs
        } else if aimed.is_choosy() {
            state.pairs(aimed, rows, is_allowed)
        } else {
            state.pairs(aimed, rows, |_, _| true)
        };
        match &aimed.aim {
            Aim::Random(code) => {
                let faces =
                    self.sheet.wholes(code, state, rows, Stage { step: Step::Aiming, ..stage });
                for (row, face) in rows.iter_mut().zip(faces) {
                    *row = pairs[state.lanes[row.lane()].first_pair as usize + face as usize - 1];
                }
            }
            Aim::Lowest(code) => {
                let measures = self.sheet.reals(code, state, &pairs, stage);
                state.aim_at_the_least(rows, &pairs, &measures, |least| least);
            }
            _ => {
                // The actor itself is the furthest of all.
                let measures = Vec::from_iter(pairs.iter().map(|pair| {
                    let squared = state.distance_squared(pair.a(), pair.b());
                    f64::from(squared) + [0.0, f64::INFINITY][usize::from(pair.a() == pair.b())]
                }));
                state.aim_at_the_least(rows, &pairs, &measures, |least| {
                    let tied = (least as f32).sqrt() + SLACK;
                    (tied * tied).into()
                });
            }
        }
    }

    /// Leaves the rows whose target is then in range.
    pub(super) fn move_into_range(&mut self, range: f32, rows: &mut Vec<Row>) {
        if self.plan.is_flat {
            return;
        }
        let state = &mut self.state;
        let mut moving = sifted(rows, |_, row| !state.is_in_range(row.a(), row.b(), range));
        if moving.is_empty() {
            return;
        }
        sift(rows, |_, row| state.is_in_range(row.a(), row.b(), range));
        let paces = self.plan.pace.as_ref();
        let paces = paces.map(|code| self.sheet.reals(code, state, &moving, Stage::default()));
        sift(&mut moving, |place, row| {
            let pace = paces.as_ref().map_or(f32::INFINITY, |paces| paces[place].max(0.0) as f32);
            let walk = state.places[row.a()].walk(state.places[row.b()], range, pace);
            state.places[row.a()] = walk.to;
            walk.arrived
        });
        rows.extend(moving);
    }
}
