//! The code of a formula, or of a list of operations.

use super::builder::{Builder, Line};
use super::{Code, Register};
use crate::engine::dice::site;
use crate::formula::{Bounds, Op};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES, TEAM_SIZE};
use crate::model::program::{Adjusted, Amount, Expression, Input, Operation};
use crate::model::{Compiled, Ranges};

/// The first whole output of a [`Script`]. On a miss it is 0, and so are all the others.
pub const HIT: usize = 0;

/// A list of operations whose formulas are one piece of code.
pub struct Script {
    /// They come first, and each keeps one slot that a fold in `code` reads.
    pub preludes: Vec<Script>,
    pub code: Code,
    /// What is left to do.
    pub steps: Vec<(Operation, Outputs)>,
}

/// The first output of each kind that is a step's.
#[derive(Clone, Copy)]
pub struct Outputs {
    pub whole: usize,
    pub real: usize,
}

pub struct Writer<'a> {
    pub scenario: &'a Compiled,
    pub ranges: &'a Ranges<'a>,
    /// [`Compiled::touched`].
    pub is_touched: &'a [bool],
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

    /// Its output is whole if it can be.
    pub fn measure(&self, expression: &Expression, sign: f64) -> Code {
        let mut code = Builder::new(self);
        let value = code.program(expression);
        let signed = code.with(Op::Multiply, value, sign);
        match code.bounds(signed) {
            bounds if bounds.is_whole && bounds.reach() <= i32::MAX.into() => {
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
        (is_whole && most - least < span.into()).then(|| code.finish(vec![above], Vec::new()))
    }

    /// Rounded down, and held from 0 to `most`.
    pub fn count(&self, expression: &Expression, most: f64) -> Code {
        self.whole(|code| {
            let count = code.program(expression);
            code.whole(count, [0.0, most])
        })
    }

    /// The word that draws a target, less 2^31.
    pub fn random_target(&self) -> Code {
        self.whole(|code| code.push(Line::Word { site: site::TARGET }))
    }

    /// The slots that are `kept` are read by a later list.
    pub fn script(&self, operations: &[Operation], kept: &[usize]) -> Script {
        let folds = operations.iter().flat_map(Operation::expression).flat_map(Expression::folds);
        let folded = Vec::from_iter(folds.flat_map(|it| it.body.inputs()));
        let lets = Vec::from_iter(
            operations.iter().filter(|it| matches!(it, Operation::Let { .. })).cloned(),
        );
        let prelude = |(place, operation): (usize, &Operation)| match *operation {
            Operation::Let { slot, .. } if folded.contains(&Input::Local(slot)) => {
                Some(self.list(&lets[..=place], &[slot]))
            }
            _ => None,
        };
        Script {
            preludes: lets.iter().enumerate().filter_map(prelude).collect(),
            ..self.list(operations, kept)
        }
    }

    fn list(&self, operations: &[Operation], kept: &[usize]) -> Script {
        let mut code = Builder::new(self);
        let (mut wholes, mut reals, mut steps) = (vec![code.constant(1)], Vec::new(), Vec::new());
        for operation in operations {
            let (hit, mut outputs) =
                (wholes[HIT], Outputs { whole: wholes.len(), real: reals.len() });
            match *operation {
                Operation::Let { slot, ref value } => {
                    let value = code.program(value);
                    code.provide(Input::Local(slot), value);
                    if !kept.contains(&slot) {
                        continue;
                    }
                    reals.push(value);
                }
                Operation::Test(ref holds) => {
                    wholes[HIT] = or(&mut code, holds.as_ref(), 1);
                    continue;
                }
                Operation::Carry(kind, slot) => {
                    let [after, before] =
                        [Input::Local(slot), Input::Carried(kind)].map(|it| code.input(it));
                    reals.push(code.apply(Op::Choose, &[hit, after, before]));
                }
                Operation::Adjust { what: Adjusted::Meter, slot, .. }
                | Operation::Give { potency: Some(slot), .. } => {
                    reals.push(code.input(Input::Local(slot)))
                }
                _ => {}
            }
            let amounts = self.amounts(&mut code, operation);
            if amounts.is_empty() {
                outputs.whole = HIT;
            }
            let nothing = code.constant(0);
            wholes
                .extend(amounts.into_iter().map(|it| code.apply(Op::Choose, &[hit, it, nothing])));
            steps.push((operation.clone(), outputs));
        }
        Script { preludes: Vec::new(), code: code.finish(wholes, reals), steps }
    }

    /// The whole numbers that an operation needs on a hit. With none, it reads [`HIT`].
    fn amounts(&self, code: &mut Builder, operation: &Operation) -> Vec<Register> {
        let whole = |code: &mut Builder, slot, limits| {
            let value = code.input(Input::Local(slot));
            code.whole(value, limits)
        };
        let steps = |code: &mut Builder, slot, attribute: usize| {
            let value = code.input(Input::Local(slot));
            in_steps(code, value, self.scenario.laws().scales[attribute].unit)
        };
        vec![match *operation {
            Operation::Let { .. }
            | Operation::Test(_)
            | Operation::Carry(..)
            | Operation::Spend { .. }
            | Operation::Judge(_)
            | Operation::Modify { when: None, .. }
            | Operation::Adjust { what: Adjusted::Meter, .. } => return Vec::new(),
            Operation::Repeat(slot) => whole(code, slot, [0.0, MAX_STRIKES.into()]),
            Operation::Damage(Amount::Steps(steps))
            | Operation::Shift { amount: Amount::Steps(steps), .. } => code.constant(steps),
            Operation::Damage(Amount::Slot(slot)) | Operation::Modify { when: Some(slot), .. } => {
                code.input(Input::Local(slot))
            }
            Operation::Shift { attribute, amount: Amount::Slot(slot), .. }
            | Operation::Adjust {
                what: Adjusted::Start(attribute) | Adjusted::Aura { attribute, .. },
                slot,
                ..
            } => steps(code, slot, attribute),
            Operation::Adjust { what: Adjusted::Slot | Adjusted::Stacks(_), slot, .. } => {
                whole(code, slot, [-MAX_AMOUNT, MAX_AMOUNT])
            }
            Operation::Give { stacks, when, .. } => {
                let stacks = match stacks {
                    Amount::Steps(steps) => code.constant(steps),
                    Amount::Slot(slot) => whole(code, slot, [0.0, MAX_AMOUNT]),
                };
                when.map_or(stacks, |slot| {
                    let operands = [code.input(Input::Local(slot)), stacks, code.constant(0)];
                    code.apply(Op::Choose, &operands)
                })
            }
            Operation::Revive(slot) => whole(code, slot, [1.0, MAX_AMOUNT]),
            Operation::Summon { count, ref scores, .. } => {
                let count = whole(code, count, [0.0, TEAM_SIZE as f64]);
                let scores = scores.iter().map(|it| steps(code, it.slot, it.attribute));
                return [count].into_iter().chain(scores).collect();
            }
        }]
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
