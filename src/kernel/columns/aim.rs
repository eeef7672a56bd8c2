//! Steps 3 and 4: the main target, and moving into its range.

use super::choice::all_if;
use super::plan::{Aim, Move};
use super::round::in_order;
use super::{Columns, Members, Row, Stage};
use crate::model::{Action, Affects, SLACK};

impl Columns<'_> {
    /// Sets each row's `b` to one of its use's `pending`, which is never empty.
    pub(super) fn aim(&mut self, aimed: &Move, rows: &mut [Row], stage: Stage) {
        let action = aimed.action;
        match &aimed.aim {
            _ if action.affects == Affects::Caster => rows.iter_mut().for_each(|row| row.b = row.a),
            // A reaction's only candidate is already there.
            _ if stage.struck.is_some() => {}
            Aim::Nearest => rows
                .iter_mut()
                .for_each(|row| row.b = self.nearest(*row, self.pending(*row, action, stage))),
            Aim::Random(code) => {
                let mut rolls = self.list();
                rolls.extend(
                    rows.iter()
                        .map(|&row| Row { moment: row.moment.blow(stage.strike.max(1), 0), ..row }),
                );
                let faces = self.run(code, &rolls, stage, true);
                for (row, &face) in rows.iter_mut().zip(faces.of(0)) {
                    row.b = self
                        .pending(*row, action, stage)
                        .nth(face as u8 as usize - 1)
                        .unwrap_or(row.b);
                }
                self.sheet.recycle(faces);
                self.recycle(rolls);
            }
            Aim::Lowest(code) => {
                let mut pairs = self.list();
                for (place, &row) in rows.iter().enumerate() {
                    self.pending(row, action, stage).for_each(|b| pairs.push(row.marked(b, place)));
                }
                let (measures, mut best) =
                    (self.run(code, &pairs, stage, true), vec![u128::MAX; rows.len()]);
                for (pair, &measure) in pairs.iter().zip(measures.of(0)) {
                    let key = u128::from(in_order(measure)) << u64::BITS
                        | u128::from(self.by_rank(*pair, pair.b));
                    best[pair.mark()] = best[pair.mark()].min(key);
                }
                rows.iter_mut().zip(best).for_each(|(row, key)| row.b = key as u8);
                self.sheet.recycle(measures);
                self.recycle(pairs);
            }
        }
    }

    #[inline(always)]
    pub(super) fn pending(&self, row: Row, action: &Action, stage: Stage) -> Members {
        let first = self.plan.firsts[self.plan.aimed_team(row.a, action)];
        Members { first, bits: self.uses[stage.depth()][row.lane()].pending }
    }

    /// The member in the low byte, and above it its place in the round.
    #[inline(always)]
    fn by_rank(&self, row: Row, member: u8) -> u32 {
        u32::from(self.state.ranks[row.fighter(member)]) << u8::BITS | u32::from(member)
    }

    #[inline(always)]
    fn nearest(&self, row: Row, mut among: Members) -> u8 {
        let seat = self.plan.seat(row.a);
        among.bits &= !(seat.bit & all_if(among.first == self.plan.firsts[seat.team & 1]));
        // One alone, or nobody but the actor.
        if among.bits & among.bits.wrapping_sub(1) == 0 {
            return among.next().unwrap_or(row.a);
        } else if self.plan.is_flat {
            return among.fold(u32::MAX, |earliest, member| earliest.min(self.by_rank(row, member)))
                as u8;
        }
        let squared = |member| self.state.distance_squared(row, row.a, member);
        let least = among
            .map(squared)
            .fold(f32::INFINITY, |least, next| if next < least { next } else { least });
        let tied = least.sqrt() + SLACK;
        let key = |member| {
            self.by_rank(row, member) | u32::from(squared(member) > tied * tied) << u16::BITS
        };
        among.map(key).fold(u32::MAX, u32::min) as u8
    }

    /// Those of `among`, on the team that the action is aimed at, who are in range of `centre`.
    #[inline(always)]
    pub(super) fn within(
        &self,
        row: Row,
        among: u128,
        action: &Action,
        centre: u8,
        range: f32,
    ) -> u128 {
        if self.plan.is_flat {
            return among;
        }
        let (first, reach) = (self.plan.firsts[self.plan.aimed_team(row.a, action)], range + SLACK);
        let is_near = |member| self.state.distance_squared(row, centre, member) <= reach * reach;
        Members { first, bits: among }
            .fold(0, |near, member| near | self.plan.seat(member).bit & all_if(is_near(member)))
    }

    /// Leaves the rows whose target is then in range.
    pub(super) fn move_into_range(&mut self, range: f32, rows: Vec<Row>) -> Vec<Row> {
        if self.plan.is_flat {
            return rows;
        }
        let is_near = |this: &Self, row: Row| {
            this.state.distance_squared(row, row.a, row.b) <= (range + SLACK) * (range + SLACK)
        };
        let moving = self.select(&rows, |this, _, row| !is_near(this, row));
        if moving.is_empty() {
            self.recycle(moving);
            return rows;
        }
        let mut arrived = self.select(&rows, |this, _, row| is_near(this, row));
        let paces =
            self.plan.pace.as_ref().map(|code| self.run(code, &moving, Stage::default(), true));
        for (place, &row) in moving.iter().enumerate() {
            let pace =
                paces.as_ref().map_or(f32::INFINITY, |paces| paces.of(0)[place].max(0.0) as f32);
            let goal = self.state.places[row.fighter(row.b)];
            let here = &mut self.state.places[row.fighter(row.a)];
            let walk = here.walk(goal, range, pace);
            *here = walk.to;
            arrived.extend(walk.arrived.then_some(row));
        }
        paces.into_iter().for_each(|paces| self.sheet.recycle(paces));
        [rows, moving].into_iter().for_each(|rows| self.recycle(rows));
        arrived
    }
}

impl Row {
    /// For a formula that rolls no dice, and so leaves the moment free to hold a place in a list.
    #[inline(always)]
    pub(super) fn marked(mut self, b: u8, place: usize) -> Self {
        (self.b, self.moment.0[0]) = (b, place as u32);
        self
    }

    #[inline(always)]
    pub(super) fn mark(self) -> usize {
        self.moment.0[0] as usize
    }
}
