//! Running code for a list of rows: fetching its inputs, and handing back its outputs.

use super::plan::Plan;
use super::state::State;
use super::vectors::{Requests, Vectors};
use super::{Row, Stage, Step};
use crate::engine::code::{Addresses, Code, Register, Registers, WIDTH};
use crate::engine::dice::layout::HIT_DIE;
use crate::engine::dice::{Moment, site};
use crate::formula::Throw;
use crate::model::Side;
use crate::model::program::{Input, Party};

/// Room to work in.
pub struct Worksheet<'a> {
    pub vectors: &'a mut dyn Vectors,
    registers: Registers,
    /// The code whose constants the registers hold.
    last: Option<&'a Code>,
}

impl<'a> Worksheet<'a> {
    pub fn new(plan: &Plan, vectors: &'a mut dyn Vectors) -> Self {
        Self { vectors, registers: Registers::new(plan.most_registers()), last: None }
    }

    /// For up to [`WIDTH`] rows.
    pub fn run(&mut self, code: &'a Code, state: &State, rows: &[Row], stage: Stage) -> &Registers {
        if !self.last.replace(code).is_some_and(|last| std::ptr::eq(last, code)) {
            self.vectors.set_constants(code, &mut self.registers);
        }
        for &(register, input) in &code.reads {
            state.fetch(input, rows, stage, &mut self.registers, register);
        }
        if code.rolls {
            // Each arm is a loop that knows which it is.
            let addresses = &mut self.registers.addresses;
            match stage {
                Stage { struck: Some(_), .. } => state.address(rows, stage, addresses),
                Stage { step: Step::MainBlow | Step::FurtherBlow, .. } => state.address(
                    rows,
                    Stage { step: Step::MainBlow, struck: None, ..stage },
                    addresses,
                ),
                _ => state.address(rows, Stage { struck: None, ..stage }, addresses),
            }
        }
        self.vectors.run(code, rows.len(), &mut self.registers);
        &self.registers
    }

    /// Its only output for any number of rows, here and below.
    pub fn wholes(
        &mut self,
        code: &'a Code,
        state: &State,
        rows: &[Row],
        stage: Stage,
    ) -> Vec<i32> {
        let mut all = Vec::with_capacity(rows.len().next_multiple_of(WIDTH));
        rows.chunks(WIDTH)
            .for_each(|it| all.extend(self.run(code, state, it, stage).whole(code, 0)));
        all
    }

    pub fn reals(&mut self, code: &'a Code, state: &State, rows: &[Row], stage: Stage) -> Vec<f64> {
        let mut all = Vec::with_capacity(rows.len().next_multiple_of(WIDTH));
        rows.chunks(WIDTH)
            .for_each(|it| all.extend(self.run(code, state, it, stage).real(code, 0)));
        all
    }
}

#[inline(always)]
fn fill<T>(values: &mut [T; WIDTH], rows: &[Row], value: impl Fn(Row) -> T) {
    values.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = value(row));
}

impl State<'_> {
    #[inline(always)]
    fn fetch(&self, input: Input, rows: &[Row], stage: Stage, into: &mut Registers, at: Register) {
        let (plan, wholes, reals) = (self.plan, &mut into.wholes[at].0, &mut into.reals[at].0);
        let lane = |row: Row| &self.lanes[row.lane()];
        let standing = |row: Row, of_enemies: usize| {
            lane(row).standing[plan.team_of(row.seat(Side::A)) ^ of_enemies].into()
        };
        match input {
            Input::Current(party, attribute) | Input::Start(party, attribute) => {
                let scores = &self.scores[attribute];
                let is_start = matches!(input, Input::Start(..));
                let scores = if is_start { &scores.starts[..] } else { &scores.current[..] };
                match party {
                    Party::A => fill(wholes, rows, |row| scores[row.a()]),
                    _ => fill(wholes, rows, |row| scores[row.b()]),
                }
            }
            Input::Local(slot) => {
                let kept = &self.kept[stage.depth()][..];
                fill(reals, rows, |row| kept[row.lane() * plan.kept_slots + slot]);
            }
            Input::Of(..)
            | Input::Fallen
            | Input::Action
            | Input::Fight
            | Input::Amount
            | Input::With(_)
            | Input::Stacks
            | Input::Potency => unreachable!("only eventful rules have this"),
            Input::Round => fill(wholes, rows, |row| lane(row).round as i32),
            Input::Distance => {
                fill(reals, rows, |row| self.distance_squared(row.a(), row.b()).sqrt().into())
            }
            Input::Allies => fill(wholes, rows, |row| standing(row, 0)),
            Input::Enemies => fill(wholes, rows, |row| standing(row, 1)),
            Input::Strike => wholes.fill(stage.strike as i32),
            Input::StruckNumber => wholes.fill(stage.struck.unwrap_or(0) as i32),
            Input::StruckHit => fill(wholes, rows, |row| lane(row).struck_hit.into()),
            Input::StruckDamage => fill(wholes, rows, |row| lane(row).struck_damage),
            Input::Setting(place) => wholes.fill(plan.scenario.laws().settings.numbers()[place]),
            Input::HitRoll => fill(wholes, rows, |row| self.hit_roll(row, stage) as i32),
            Input::Carried(kind) => fill(reals, rows, |row| self.carried[row.b()][kind as usize]),
        }
    }

    #[inline(always)]
    fn address(&self, rows: &[Row], stage: Stage, addresses: &mut Addresses) {
        for (place, &row) in rows.iter().enumerate().take(WIDTH) {
            let (key, Moment { place: moment, .. }) =
                (self.lanes[row.lane()].key, self.moment(row, stage));
            for half in 0..2 {
                addresses.keys[half][place] = key[half] as i32;
                addresses.moments[half][place] = moment[half] as i32;
            }
        }
    }

    #[inline(always)]
    fn moment(&self, row: Row, stage: Stage) -> Moment {
        let (lane, a) = (&self.lanes[row.lane()], row.seat(Side::A));
        let within = |moment: Moment| match stage.step {
            Step::Outside => moment,
            Step::Aiming => moment.blow(stage.strike.max(1), 0),
            Step::MainBlow | Step::FurtherBlow => moment.blow(stage.strike, row.seat(Side::B)),
        };
        match stage.struck {
            None => within(Moment::turn(lane.round, a)),
            Some(strike) => {
                within(Moment::turn(lane.round, lane.attacker.into()).blow(strike, a).reaction())
            }
        }
    }

    #[inline(always)]
    pub fn own_word(&self, row: Row, stage: Stage, site: u32) -> u32 {
        self.moment(row, stage).words(self.lanes[row.lane()].key, site, 0)[0]
    }

    #[inline(always)]
    fn hit_roll(&self, row: Row, stage: Stage) -> u32 {
        match stage.step {
            _ if stage.strike > 1 || stage.struck.is_some() => {
                Throw::face(self.own_word(row, stage, site::HIT), HIT_DIE)
            }
            Step::FurtherBlow => self.area_rolls[row.b()].into(),
            _ => Throw::face(self.action_words[row.a()], HIT_DIE),
        }
    }

    /// For up to [`WIDTH`] rows. `place` gives a block, and the words to skip in it.
    #[inline(always)]
    pub fn requests(&self, rows: &[Row], place: impl Fn(Row, u32) -> [u32; 2]) -> Requests {
        let blank = [0; WIDTH];
        let mut requests =
            Requests { rows: rows.len(), battles: [blank; 2], blocks: blank, skipped: blank };
        for (at, &row) in (0..WIDTH).zip(rows) {
            let lane = &self.lanes[row.lane()];
            let [block, skipped] = place(row, lane.round);
            (requests.blocks[at], requests.skipped[at]) = (block as i32, skipped as i32);
            requests.battles[0][at] = lane.battle as i32;
            requests.battles[1][at] = (lane.battle >> u32::BITS) as i32;
        }
        requests
    }
}
