//! The code of a formula, or of a list of operations.

use super::builder::{Builder, Line};
use super::{Code, Register};
use crate::engine::dice::site;
use crate::formula::{Bounds, Op};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES};
use crate::model::program::{Amount, Expression, Input, Operation};
use crate::model::{Compiled, Ranges};

/// The first whole output of a [`Script`]. On a miss it is 0, and so are the others, but for the kernel.
pub const HIT: usize = 0;

/// A list of operations whose formulas are one piece of code.
pub struct Script {
    pub code: Code,
    /// What is left to do, each with the output that it reads: a real one for what is kept or
    /// carried, and else a whole one.
    pub steps: Vec<(Operation, usize)>,
}

pub struct Writer<'a> {
    pub scenario: &'a Compiled,
    pub ranges: &'a Ranges<'a>,
    /// [`Compiled::touched`].
    pub is_touched: &'a [bool],
    /// The kernel works out [`sums`](super::sums), and drops the damage of a miss itself.
    pub is_for_kernel: bool,
}

impl Writer<'_> {
    fn whole(&self, output: impl FnOnce(&mut Builder) -> Register) -> Code {
        let mut code = Builder::new(self);
        let output = output(&mut code);
        code.finish(vec![output], Vec::new())
    }

    /// With no formula, 0.
    pub fn real(&self, expression: Option<&Expression>) -> Code {
        let mut code = Builder::new(self);
        let output = or(&mut code, expression, 0);
        code.finish(Vec::new(), vec![output])
    }

    pub fn truth(&self, expression: &Expression) -> Code {
        self.whole(|code| code.program(expression))
    }

    /// Its output is whole if it fits 16 bits.
    pub fn measure(&self, expression: &Expression, sign: f64) -> Code {
        let mut code = Builder::new(self);
        let value = code.program(expression);
        let signed = code.with(Op::Multiply, value, sign);
        match code.bounds(signed) {
            bounds if bounds.is_whole && bounds.reach() <= i16::MAX.into() => {
                code.finish(vec![signed], Vec::new())
            }
            _ => code.finish(Vec::new(), vec![signed]),
        }
    }

    /// A value less the least that it can be, if that is always whole and below `span`.
    pub fn small(&self, expression: Option<&Expression>, span: i32) -> Option<Code> {
        let mut code = Builder::new(self);
        let value = or(&mut code, expression, 0);
        let Bounds { least, most, is_whole } = code.bounds(value);
        let above = code.with(Op::Subtract, value, least);
        // Past this size, a float may lose a die that is added to it.
        let is_exact = is_whole && code.bounds(value).reach() < 1e15;
        (is_exact && most - least < span.into()).then(|| code.finish(vec![above], Vec::new()))
    }

    pub fn weight(&self, expression: &Expression) -> Code {
        self.whole(|code| {
            let weight = code.program(expression);
            code.whole(weight, [0.0, MAX_AMOUNT])
        })
    }

    /// The word that draws a target, less 2^31.
    pub fn random_target(&self) -> Code {
        self.whole(|code| code.push(Line::Word { site: site::TARGET }))
    }

    /// The slots that are `kept` are read by a later list.
    pub fn script(&self, operations: &[Operation], kept: &[usize]) -> Script {
        let mut code = Builder::new(self);
        let (mut wholes, mut reals, mut steps) = (vec![code.constant(1)], Vec::new(), Vec::new());
        for operation in operations {
            let hit = wholes[HIT];
            let output = match *operation {
                Operation::Let { slot, ref value } => {
                    let value = code.program(value);
                    code.provide(Input::Local(slot), value);
                    if kept.contains(&slot) {
                        steps.push((operation.clone(), reals.len()));
                        reals.push(value);
                    }
                    continue;
                }
                Operation::Test(ref holds) => {
                    wholes[HIT] = or(&mut code, holds.as_ref(), 1);
                    continue;
                }
                Operation::Carry(kind, slot) => {
                    let [after, before] =
                        [Input::Local(slot), Input::Carried(kind)].map(|it| code.input(it));
                    steps.push((operation.clone(), reals.len()));
                    reals.push(code.apply(Op::Choose, &[hit, after, before]));
                    continue;
                }
                Operation::Spend { .. }
                | Operation::Judge(_)
                | Operation::Modify { when: None, .. } => {
                    steps.push((operation.clone(), HIT));
                    continue;
                }
                Operation::Adjust { .. }
                | Operation::Give { .. }
                | Operation::Revive(_)
                | Operation::Summon { .. } => unreachable!("only eventful rules have this"),
                Operation::Repeat(slot) => {
                    let strikes = code.input(Input::Local(slot));
                    code.whole(strikes, [0.0, MAX_STRIKES.into()])
                }
                Operation::Damage(Amount::Steps(steps))
                | Operation::Shift { amount: Amount::Steps(steps), .. } => code.constant(steps),
                Operation::Damage(Amount::Slot(slot))
                | Operation::Modify { when: Some(slot), .. } => code.input(Input::Local(slot)),
                Operation::Shift { attribute, amount: Amount::Slot(slot), .. } => {
                    let amount = code.input(Input::Local(slot));
                    in_steps(&mut code, amount, self.scenario.laws().scales[attribute].unit)
                }
            };
            let on_a_miss = if self.is_for_kernel { output } else { code.constant(0) };
            steps.push((operation.clone(), wholes.len()));
            wholes.push(code.apply(Op::Choose, &[hit, output, on_a_miss]));
        }
        Script { code: code.finish(wholes, reals), steps }
    }
}

fn or(code: &mut Builder, expression: Option<&Expression>, otherwise: i32) -> Register {
    match expression {
        Some(expression) => code.program(expression),
        None => code.constant(otherwise),
    }
}

/// As `Scale::change` gives it, but held to 32 bits: no score's limits are further apart than that.
fn in_steps(code: &mut Builder, amount: Register, unit: f64) -> Register {
    if unit == 1.0 {
        return code.whole(amount, [-MAX_AMOUNT, MAX_AMOUNT]);
    }
    let held = code.clamp(amount, [-MAX_AMOUNT, MAX_AMOUNT]);
    let steps = code.with(Op::Multiply, held, unit);
    let steps = code.apply(Op::Round, &[steps]);
    code.clamp(steps, [-i32::MAX, i32::MAX].map(f64::from))
}
