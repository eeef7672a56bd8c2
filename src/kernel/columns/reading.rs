//! Running code for a group: fetching its inputs, and handing back its outputs.

use super::plan::Plan;
use super::{Columns, Row, Stage};
use crate::dice::layout::{self, BLOCK_WORDS, HIT_DIE, split};
use crate::dice::{InitiativeRoll, site};
use crate::formula::Throw;
use crate::kernel::code::{Addresses, Code, Read, Values, WIDTH};
use crate::model::{Input, Side};

/// Room to work in.
#[derive(Default)]
pub struct Worksheet {
    registers: Vec<Values>,
    addresses: Addresses,
    spare: Vec<Vec<f64>>,
}

impl Worksheet {
    pub fn new(plan: &Plan) -> Self {
        Self { registers: vec![Values([0.0; WIDTH]); plan.longest_code()], ..Self::default() }
    }

    pub fn recycle(&mut self, outputs: Outputs) {
        self.spare.push(outputs.values);
    }
}

/// Each output of some code, for each row.
pub struct Outputs {
    values: Vec<f64>,
    /// From one output to the next.
    stride: usize,
    rows: usize,
}

impl Outputs {
    #[inline(always)]
    pub fn of(&self, output: usize) -> &[f64] {
        &self.values[output * self.stride..][..self.rows]
    }
}

impl Columns<'_> {
    /// `on_main_target` matters only to the built-in roll to hit.
    pub(super) fn run(
        &mut self,
        code: &Code,
        rows: &[Row],
        stage: Stage,
        on_main_target: bool,
    ) -> Outputs {
        let mut registers = std::mem::take(&mut self.sheet.registers);
        let (mut values, stride) =
            (self.sheet.spare.pop().unwrap_or_default(), rows.len().next_multiple_of(WIDTH));
        values.resize(values.len().max(stride * code.outputs.len()), 0.0);
        code.constants().for_each(|(register, value)| registers[register].0 = [value; WIDTH]);
        for (chunk, rows) in rows.chunks(WIDTH).enumerate() {
            for (register, read) in code.reads() {
                let register = &mut registers[register];
                self.fetch(read, rows, stage, on_main_target, &mut register.0);
                // Rows past the end must hold something that the code can take, such as a label.
                let first = register.0[0];
                register.0[rows.len()..].fill(first);
            }
            if code.rolls {
                let Addresses { keys, moments } = &mut self.sheet.addresses;
                for (place, row) in (0..WIDTH).zip(rows) {
                    [keys[0][place], keys[1][place]] = self.state.lanes[row.lane()].key;
                    [moments[0][place], moments[1][place]] = row.moment.0;
                }
            }
            self.vectors.run(code, &mut registers, &self.sheet.addresses);
            for (output, &register) in code.outputs.iter().enumerate() {
                values[output * stride + chunk * WIDTH..][..WIDTH]
                    .copy_from_slice(&registers[register].0);
            }
        }
        self.sheet.registers = registers;
        Outputs { values, stride, rows: rows.len() }
    }

    fn fetch(
        &self,
        read: Read,
        rows: &[Row],
        stage: Stage,
        on_main_target: bool,
        values: &mut [f64; WIDTH],
    ) {
        #[inline(always)]
        fn fill(values: &mut [f64; WIDTH], rows: &[Row], value: impl Fn(Row) -> f64) {
            values.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = value(row));
        }
        let (plan, state, uses) = (self.plan, &self.state, &self.uses[stage.depth()]);
        let standing = |row: Row, team: usize| state.lanes[row.lane()].counts[team & 1].into();
        let input = match read {
            Read::Input(input) => input,
            Read::HitRoll => {
                return fill(values, rows, |row| self.hit_roll(row, stage, on_main_target).into());
            }
            Read::InitiativeRoll => {
                return fill(values, rows, |row| self.initiative_roll(row).roll.into());
            }
            Read::Remainder => {
                return fill(values, rows, |row| state.carried[row.fighter(row.b)][0]);
            }
            Read::Fraction => {
                return fill(values, rows, |row| state.carried[row.fighter(row.b)][1]);
            }
            Read::Pending => {
                return fill(values, rows, |row| uses[row.lane()].pending.count_ones().into());
            }
        };
        match input {
            Input::Current(side, attribute) => {
                let scores = &state.scores[attribute][..];
                match side {
                    Side::A => fill(values, rows, |row| scores[row.fighter(row.a)].current.into()),
                    Side::B => fill(values, rows, |row| scores[row.fighter(row.b)].current.into()),
                }
            }
            Input::Start(side, attribute) => {
                let starts = &plan.starts[attribute];
                match side {
                    Side::A => fill(values, rows, |row| starts[usize::from(row.a)]),
                    Side::B => fill(values, rows, |row| starts[usize::from(row.b)]),
                }
            }
            Input::Local(slot) => {
                fill(values, rows, |row| {
                    self.once[stage.depth()][row.lane() * plan.once_slots + slot]
                });
            }
            Input::Round => fill(values, rows, |row| state.lanes[row.lane()].round.into()),
            Input::Distance if plan.is_flat => values.fill(0.0),
            Input::Distance => {
                fill(values, rows, |row| state.distance_squared(row, row.a, row.b).sqrt().into())
            }
            Input::Allies => fill(values, rows, |row| standing(row, plan.seat(row.a).team)),
            Input::Enemies => fill(values, rows, |row| standing(row, plan.seat(row.a).team ^ 1)),
            Input::Strike => values.fill(stage.strike.into()),
            Input::StruckNumber => values.fill(stage.struck.unwrap_or(0).into()),
            Input::StruckHit => fill(values, rows, |row| uses[row.lane()].struck_hit.into()),
            Input::StruckDamage => fill(values, rows, |row| uses[row.lane()].struck_damage.into()),
            Input::Damage => unreachable!("a blow's code works it out"),
        }
    }

    /// One of the usual words of the row's round.
    #[inline(always)]
    fn round_word(&self, row: Row, word: usize) -> u32 {
        self.round_words.as_flattened()[self.state.lanes[row.lane()].first_word as usize + word]
    }

    #[inline(always)]
    pub(super) fn initiative_roll(&self, row: Row) -> InitiativeRoll {
        let words =
            [self.round_word(row, 0), self.round_word(row, layout::initiative_word(row.a.into()))];
        InitiativeRoll::new(words, row.a.into(), self.plan.scenario.initiative_die())
    }

    /// The roll against the main target, from 0, and what is left for the choice of a power.
    #[inline(always)]
    pub(super) fn action_roll(&self, row: Row) -> (u32, u32) {
        split(self.round_word(row, layout::action_word(row.a.into())), HIT_DIE)
    }

    #[inline(always)]
    pub(super) fn own_word(&self, row: Row, site: u32) -> u32 {
        row.moment.words(self.state.lanes[row.lane()].key, site, 0)[0]
    }

    #[inline(always)]
    fn hit_roll(&self, row: Row, stage: Stage, on_main_target: bool) -> u32 {
        if stage.strike > 1 || stage.struck.is_some() {
            return Throw::face(self.own_word(row, site::HIT), HIT_DIE);
        } else if on_main_target {
            return self.action_roll(row).0 + 1;
        }
        let position = usize::from(row.b - self.plan.firsts[self.plan.seat(row.b).team]);
        let first = row.lane() * self.plan.area_blocks * BLOCK_WORDS;
        Throw::face(self.area_words.as_flattened()[first + position], HIT_DIE)
    }
}
