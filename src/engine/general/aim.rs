//! Steps 3 and 4: the main target, and moving into its range.

use super::columns::ByTeam;
use super::marks::{self, Marks, Reach, in_blocks};
use super::picking::{Candidates, Measure, Test};
use super::plan::{Aim, Move};
use super::state::State;
use super::{Battles, Fighter, Row, Stage, Step, sift, sift_more, sifted};
use crate::engine::code::WIDTH;
use crate::model::Side;

impl State<'_> {
    /// Does nothing for a move that has several candidates.
    pub(super) fn aim_at_the_only(&self, aimed: &Move, rows: &mut [Row]) {
        match aimed.aim {
            Aim::Owner => rows.iter_mut().for_each(|row| *row = row.aimed_at(row.on(Side::A))),
            Aim::Lone => self.plan.aim_at_the_front(aimed.reach, rows),
            Aim::Attacker => {
                rows.iter_mut().for_each(|row| *row = row.aimed_at(self.lanes[row.lane()].attacker))
            }
            Aim::Nearest | Aim::Random(_) | Aim::Lowest(_) => {}
        }
    }
}

impl<'a> Battles<'a> {
    /// Gives each row its main target: at first among all that are allowed, and for a later strike
    /// among those just narrowed.
    pub(super) fn aim(&mut self, aimed: &'a Move, rows: &mut [Row], stage: Stage) {
        let (state, sheet, reach) = (&self.state, &mut self.evaluator, aimed.reach);
        let marks = if stage.strike > 1 { &*state.narrowed } else { state.allowed(aimed) };
        let measure = match &aimed.aim {
            Aim::Owner | Aim::Lone | Aim::Attacker => return state.aim_at_the_only(aimed, rows),
            Aim::Random(code) => {
                for rows in rows.chunks_mut(WIDTH) {
                    let words = sheet.run(code, state, rows, Stage { step: Step::Aiming, ..stage });
                    aim_at_random(reach, rows, &self.plan.fronts, marks, words.whole(code, 0));
                }
                return;
            }
            Aim::Nearest => {
                self.plan.aim_at_the_front(reach, rows);
                Measure::Distance(state.places.as_ref())
            }
            Aim::Lowest(code) => {
                sheet.survey(code, state, reach, rows, stage);
                if code.gives_a_whole() {
                    Measure::Wholes(&sheet.wholes)
                } else {
                    Measure::Reals(&sheet.reals)
                }
            }
        };
        sheet.vectors.aim(
            Candidates { reach, marks, ranks: &state.ranks, mark_of_seat: &self.plan.marks },
            rows,
            measure,
        );
    }

    /// For a later strike. Sifts the rows by whether they have a main target.
    pub(super) fn aim_again(&mut self, used: &'a Move, rows: &mut [Row], stage: Stage) -> usize {
        let (selection, reach) = (&used.rule.selection, used.reach);
        let (stands, goes_on) = (&*self.state.stands, &*self.state.goes_on);
        let keeps = |row: Row| stands[row.b()] & goes_on[row.a()];
        let kept = if selection.spreads { 0 } else { sift(rows, keeps) };
        let lost = sifted(&mut rows[kept..], |row| goes_on[row.a()]);
        if lost.is_empty() || used.has_one_candidate() {
            return kept;
        }
        let struck =
            |struck: &[Marks], row: Row| if selection.spreads { struck[row.lane()] } else { 0 };
        self.narrow(used, lost, (Side::A, selection.range), struck);
        let found = sift(lost, |row| self.state.narrowed[reach.team(row)] != 0);
        self.aim(used, &mut lost[..found], stage);
        kept + found
    }

    /// Notes the allowed who stand within a distance of one side, but for those `left_out`, which
    /// is given [`State::struck`].
    #[inline(always)]
    pub(super) fn narrow(
        &mut self,
        used: &Move,
        rows: &[Row],
        (centre, range): (Side, f32),
        left_out: impl Fn(&[Marks], Row) -> Marks,
    ) {
        let State { allowed, standing, narrowed, struck, places, .. } = &mut self.state;
        let (standing, narrowed, reach) = (&**standing, &mut **narrowed, used.reach);
        let allowed = if used.is_choosy { &allowed[used.list] } else { standing };
        for &row in rows {
            let team = reach.team(row);
            narrowed[team] = allowed[team] & standing[team] & !left_out(struck, row);
        }
        if let Some(places) = places {
            self.evaluator.vectors.narrow(
                Test::Within(places, &self.plan.fronts, centre, range),
                reach,
                rows,
                narrowed,
            );
        }
    }

    /// Sifts the rows by whether their target is then in range.
    pub(super) fn move_into_range(&mut self, range: f32, rows: &mut [Row]) -> usize {
        let Some(places) = &self.state.places else { return rows.len() };
        let mut near =
            sift(rows, |row| places.get(row.a()).is_in_range(places.get(row.b()), range));
        for first in (near..rows.len()).step_by(WIDTH) {
            let end = rows.len().min(first + WIDTH);
            let paces = self.plan.pace.as_ref().map(|code| {
                self.evaluator
                    .run(code, &self.state, &rows[first..end], Stage::default())
                    .real(code, 0)
            });
            let Some(places) = &mut self.state.places else { break };
            near = sift_more(&mut rows[..end], near, first, |place, row| {
                let pace = paces.map_or(f32::INFINITY, |paces| paces[place].max(0.0) as f32);
                let walk = places.get(row.a()).walk(places.get(row.b()), range, pace);
                places.set(row.a(), walk.to);
                walk.arrived
            });
        }
        near
    }
}

/// The `words` are less 2^31.
#[inline(never)]
fn aim_at_random(
    reach: Reach,
    rows: &mut [Row],
    fronts: &ByTeam<Fighter>,
    marks: &ByTeam<Marks>,
    words: &[i32],
) {
    in_blocks(
        reach.size,
        #[inline(always)]
        |blocks| {
            for (row, &word) in rows.iter_mut().zip(words) {
                let team = reach.team(*row);
                let drawn = marks::draw(marks[team], blocks, (word ^ i32::MIN) as u32);
                *row = row.aimed_at(fronts[team]).aimed_further(drawn);
            }
        },
    );
}
