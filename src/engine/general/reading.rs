//! Running code for a list of rows: fetching its inputs, and handing back its outputs.

use super::marks::{BLOCK, QUAD, Reach};
use super::plan::{Plan, STARTS};
use super::state::State;
use super::vectors::Vectors;
use super::{Row, Stage, sift_more};
use crate::engine::code::{Code, Register, Registers, WIDTH};
use crate::model::Side;
use crate::model::program::{Input, Party};

/// Room to work in.
pub struct Worksheet<'a> {
    pub vectors: &'a mut dyn Vectors,
    pub registers: Registers,
    /// The code whose constants the registers hold, and for how many rows.
    last: Option<(&'a Code, usize)>,
    /// Rows that are aimed at the first of four.
    quads: Vec<Row>,
    /// What [`Self::survey`] found.
    pub wholes: Vec<i32>,
    pub reals: Vec<f64>,
}

impl<'a> Worksheet<'a> {
    pub fn new(plan: &Plan, vectors: &'a mut dyn Vectors) -> Self {
        let registers = Registers::new(plan.most_registers());
        Self {
            vectors,
            registers,
            last: None,
            quads: Vec::new(),
            wholes: Vec::new(),
            reals: Vec::new(),
        }
    }

    /// For up to [`WIDTH`] rows.
    pub fn run(&mut self, code: &'a Code, state: &State, rows: &[Row], stage: Stage) -> &Registers {
        for &(register, input) in &code.reads {
            state.fetch::<1>(input, rows, stage, &mut self.registers, register);
        }
        if code.rolls {
            self.vectors.address(state, rows, stage, &mut self.registers.addresses);
        }
        self.work_out(code, rows.len());
        &self.registers
    }

    #[inline(always)]
    fn work_out(&mut self, code: &'a Code, rows: usize) {
        if !self.last.is_some_and(|(last, most)| std::ptr::eq(last, code) && rows <= most) {
            self.vectors.set_constants(code, rows, &mut self.registers);
            self.last = Some((code, rows));
        }
        self.vectors.run(code, rows, &mut self.registers);
    }

    /// [`sift`](super::sift) by a formula.
    pub fn sift(&mut self, code: &'a Code, state: &State, rows: &mut [Row], stage: Stage) -> usize {
        (0..rows.len()).step_by(WIDTH).fold(0, |kept, first| {
            let end = rows.len().min(first + WIDTH);
            let holds = self.run(code, state, &rows[first..end], stage).whole(code, 0);
            sift_more(&mut rows[..end], kept, first, |place, _| holds[place % WIDTH] != 0)
        })
    }

    /// Works out a formula without dice for the whole of a team in each row, which it aims at the
    /// first. Fetching four neighbours costs no more than one, so it doesn't pay to leave out the
    /// fallen.
    pub fn survey(
        &mut self,
        code: &'a Code,
        state: &State,
        reach: Reach,
        rows: &mut [Row],
        stage: Stage,
    ) {
        let (mut quads, each) = (std::mem::take(&mut self.quads), reach.quads());
        quads.clear();
        state.plan.aim_at_the_front(reach, rows);
        for row in rows.iter().filter(|_| each > 1) {
            quads.extend((0..each).map(|it| row.aimed_further(it * QUAD)));
        }
        self.wholes.clear();
        self.reals.clear();
        let all = if each > 1 { &quads[..] } else { rows };
        for quads in all.chunks(WIDTH / QUAD) {
            for &(register, input) in &code.reads {
                state.fetch::<QUAD>(input, quads, stage, &mut self.registers, register);
            }
            self.work_out(code, quads.len() * QUAD);
            match code.gives_a_whole() {
                true => self.wholes.extend(self.registers.whole(code, 0)),
                false => self.reals.extend(self.registers.real(code, 0)),
            }
        }
        self.wholes.extend([0; BLOCK]);
        self.reals.extend([0.0; BLOCK]);
        self.quads = quads;
    }
}

/// `N` values for each row.
#[inline(always)]
fn fill<T, const N: usize>(all: &mut [T; WIDTH], rows: &[Row], values: impl Fn(Row) -> [T; N]) {
    let (slots, (fours, rest)) = (all.as_chunks_mut::<N>().0, rows.as_chunks::<4>());
    for (slots, rows) in slots.as_chunks_mut::<4>().0.iter_mut().zip(fours) {
        (0..4).for_each(|place| slots[place] = values(rows[place]));
    }
    slots[4 * fours.len()..].iter_mut().zip(rest).for_each(|(slots, &row)| *slots = values(row));
}

impl State<'_> {
    /// For `b` and those after it: `N` in all.
    #[inline(never)]
    fn fetch<const N: usize>(
        &self,
        input: Input,
        rows: &[Row],
        stage: Stage,
        into: &mut Registers,
        at: Register,
    ) {
        let (plan, wholes, reals) = (self.plan, &mut into.wholes[at].0, &mut into.reals[at].0);
        let lane = |row: Row| &self.lanes[row.lane()];
        match input {
            Input::Start(party, attribute) if self.is_as_listed => {
                let starts: &[i32; STARTS] = plan.starts[attribute].first_chunk().expect("padding");
                let several = |seat: usize| *starts[seat..].first_chunk::<N>().expect("padding");
                match party {
                    Party::A => fill(wholes, rows, |row| [starts[row.seat(Side::A)]; N]),
                    _ => fill(wholes, rows, |row| several(row.seat(Side::B))),
                }
            }
            Input::Start(party, attribute) => {
                let (starts, cast) = (&plan.starts[attribute][..], &*self.cast);
                let start = |fighter: usize| starts[usize::from(cast[fighter])];
                match party {
                    Party::A => fill(wholes, rows, |row| [start(row.a()); N]),
                    _ => fill(wholes, rows, |row| {
                        let mut all = [0; N];
                        (0..N).for_each(|later| all[later] = start(row.b() + later));
                        all
                    }),
                }
            }
            Input::Current(party, attribute) => {
                let scores = &*self.scores[attribute].current;
                match party {
                    Party::A => fill(wholes, rows, |row| [scores[row.a()]; N]),
                    _ => fill(wholes, rows, |row| scores.several::<N>(row.b())),
                }
            }
            Input::Local(slot) => {
                let kept = &self.kept[stage.depth()][..];
                fill(reals, rows, |row| [kept[row.lane() * plan.kept_slots + slot]; N]);
            }
            Input::Of(..)
            | Input::Fallen
            | Input::Action
            | Input::Fight
            | Input::Amount
            | Input::With(_)
            | Input::Stacks
            | Input::Potency => unreachable!("only eventful rules have this"),
            Input::Round => fill(wholes, rows, |row| [self.rounds[row.lane()] as i32; N]),
            Input::Distance => match &self.places {
                Some(places) => fill(reals, rows, |row| places.distances::<N>(row.a(), row.b())),
                None => reals.fill(0.0),
            },
            Input::Allies | Input::Enemies => {
                let other = usize::from(matches!(input, Input::Enemies));
                fill(wholes, rows, |row| [self.counts[row.team() ^ other].into(); N]);
            }
            Input::Strike => wholes.fill(stage.strike as i32),
            Input::StruckNumber => wholes.fill(stage.struck.unwrap_or(0) as i32),
            Input::StruckHit => fill(wholes, rows, |row| [lane(row).struck_hit.into(); N]),
            Input::StruckDamage => fill(wholes, rows, |row| [lane(row).struck_damage; N]),
            Input::Setting(place) => wholes.fill(plan.scenario.laws().settings.numbers()[place]),
            Input::HitRoll | Input::Carried(_) if N > 1 => unreachable!("only a blow has this"),
            Input::HitRoll => wholes
                .iter_mut()
                .zip(rows)
                .for_each(|(it, &row)| *it = self.hit_roll(row, stage) as i32),
            Input::Carried(kind) => fill(reals, rows, |row| [self.carried[row.b()][kind as usize]]),
        }
    }
}
