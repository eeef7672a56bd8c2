//! From lines to instructions. Formulas mean 64-bit floats, but a line whose operands and result
//! are sure to be small whole numbers gives the same in 32 bits, several times as fast.

use super::builder::Line;
use super::wholes::{FAST_REGISTERS, MOST_DIVIDED, Operation};
use super::{Code, Instruction, Register};
use crate::formula::{Bounds, Op};

#[derive(Clone, Copy, PartialEq)]
enum Width {
    Whole,
    Real,
}

struct Narrowing<'a> {
    lines: &'a [Line],
    code: Code,
    /// For each line, its register, and which of that one's places are filled.
    homes: Vec<(Register, [bool; 2])>,
}

/// Only the lines that the outputs need are kept.
pub fn narrow(lines: &[Line], bounds: &[Bounds], wholes: Vec<usize>, reals: Vec<usize>) -> Code {
    let mut is_needed = vec![false; lines.len()];
    wholes.iter().chain(&reals).for_each(|&output| is_needed[output] = true);
    for (place, line) in lines.iter().enumerate().rev() {
        if is_needed[place] {
            line.operands().iter().for_each(|&operand| is_needed[operand] = true);
        }
    }
    let homes = vec![(0, [false; 2]); lines.len()];
    let mut narrowing = Narrowing { lines, code: Code::default(), homes };
    (0..lines.len()).filter(|&place| is_needed[place]).for_each(|it| narrowing.add(it, bounds));
    let wholes = wholes.into_iter().map(|it| narrowing.operand(it, Width::Whole)).collect();
    let reals = reals.into_iter().map(|it| narrowing.operand(it, Width::Real)).collect();
    Code { wholes, reals, ..narrowing.code }
}

impl Narrowing<'_> {
    fn add(&mut self, place: usize, bounds: &[Bounds]) {
        let (register, line) = (self.code.registers, &self.lines[place]);
        self.code.registers += 1;
        self.homes[place].0 = register;
        self.code.rolls |= matches!(line, Line::Word { .. } | Line::Die { .. } | Line::Dice { .. });
        let mut whole = |operand| self.operand(operand, Width::Whole);
        let (instruction, width) = match *line {
            Line::Constant(_) => return,
            Line::Read(read) => {
                self.code.reads.push((register, read));
                self.homes[place].1[usize::from(read.is_real())] = true;
                return;
            }
            Line::Apply(op, operands)
                if register < FAST_REGISTERS
                    && fits(op, operands.map(|it| bounds[it]), bounds[place]) =>
            {
                let operands = operands.map(|operand| whole(operand) as u8);
                let operation = Operation { op, operands, out: register as u8 };
                self.homes[place].1[Width::Whole as usize] = true;
                if let Some((_, Instruction::Wholes(run))) = self.code.instructions.last_mut() {
                    return run.push(operation);
                }
                (Instruction::Wholes(vec![operation]), Width::Whole)
            }
            Line::Apply(op, operands) => {
                let operands = operands.map(|operand| self.operand(operand, Width::Real));
                (Instruction::Real(op, operands), Width::Real)
            }
            Line::Word { site } => (Instruction::Word { site }, Width::Whole),
            Line::Die { site, sides } => {
                (Instruction::Die { site, sides: whole(sides) }, Width::Whole)
            }
            Line::Dice { keep, site, operands } => {
                (Instruction::Dice { keep, site, operands: operands.map(whole) }, Width::Whole)
            }
            Line::Lookup(ref chart, labels) => {
                (Instruction::Lookup(chart.clone(), labels.map(whole)), Width::Real)
            }
        };
        self.code.instructions.push((register, instruction));
        self.homes[place].1[width as usize] = true;
    }

    /// A line's register, with its value in the place of that width.
    fn operand(&mut self, place: usize, width: Width) -> Register {
        let (register, is_filled) = &mut self.homes[place];
        if !std::mem::replace(&mut is_filled[width as usize], true) {
            let (code, register) = (&mut self.code, *register);
            match (&self.lines[place], width) {
                (&Line::Constant(it), Width::Whole) => {
                    code.whole_constants.push((register, it as i32))
                }
                (&Line::Constant(it), Width::Real) => code.real_constants.push((register, it)),
                (_, Width::Whole) => code.instructions.push((register, Instruction::ToWhole)),
                (_, Width::Real) => code.instructions.push((register, Instruction::ToReal)),
            }
        }
        *register
    }
}

fn fits(op: Op, operands: [Bounds; 3], result: Bounds) -> bool {
    let range = match op {
        Op::Floor | Op::Ceil | Op::Round | Op::Sqrt | Op::Divide | Op::Power => return false,
        Op::Quotient | Op::Remainder => -MOST_DIVIDED..=MOST_DIVIDED,
        _ => i32::MIN..=i32::MAX,
    };
    let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
    operands
        .into_iter()
        .chain([result])
        .all(|it| it.is_whole && it.least >= least && it.most <= most)
}
