//! From lines to instructions. Formulas mean 64-bit floats, but a line whose operands and result
//! are sure to be small whole numbers gives the same in 32 bits, several times as fast.

use super::builder::Line;
use super::wholes::{FAST_REGISTERS, Kind, Operation, ZERO};
use super::{Code, Instruction, Register, is_real};
use crate::formula::Bounds;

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
    /// For each register, how many operands and outputs it is.
    readers: Vec<usize>,
}

/// Only the lines that the outputs need are kept.
pub fn narrow(lines: &[Line], bounds: &[Bounds], wholes: Vec<usize>, reals: Vec<usize>) -> Code {
    let mut readers = vec![0; lines.len()];
    wholes.iter().chain(&reals).for_each(|&output| readers[output] += 1);
    for (place, line) in lines.iter().enumerate().rev() {
        if readers[place] > 0 {
            line.operands().iter().for_each(|&operand| readers[operand] += 1);
        }
    }
    let homes = vec![(0, [false; 2]); lines.len()];
    // The first register is `ZERO`.
    let code = Code { registers: 1, ..Code::default() };
    let mut narrowing = Narrowing { lines, code, homes, readers: vec![0] };
    for (place, readers) in readers.into_iter().enumerate().filter(|&(_, count)| count > 0) {
        narrowing.readers.push(readers);
        narrowing.add(place, bounds);
    }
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
                self.homes[place].1[usize::from(is_real(read))] = true;
                return;
            }
            Line::Sum(sum) => {
                self.code.sums.push((register, sum));
                self.homes[place].1[Width::Whole as usize] = true;
                return;
            }
            Line::Apply(op, operands)
                if register < FAST_REGISTERS
                    && let Some((kind, places)) =
                        Kind::of(op, operands.map(|it| bounds[it]), bounds[place]) =>
            {
                let operands = std::array::from_fn(|index| {
                    places.get(index).map_or(ZERO, |&at| whole(operands[at]) as u8)
                });
                self.homes[place].1[Width::Whole as usize] = true;
                return self.add_operation(Operation { kind, operands, out: register as u8 });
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
            Line::Cell(ref cells, place) => {
                (Instruction::Cell(cells.clone(), whole(place)), Width::Real)
            }
            Line::Lookup(ref chart, labels) => {
                (Instruction::Lookup(chart.clone(), labels.map(whole)), Width::Real)
            }
        };
        self.code.instructions.push((register, instruction));
        self.homes[place].1[width as usize] = true;
    }

    fn add_operation(&mut self, mut operation: Operation) {
        let Code { instructions, whole_constants, .. } = &mut self.code;
        let Some((_, Instruction::Wholes(run))) = instructions.last_mut() else {
            return instructions.push((operation.out.into(), Instruction::Wholes(vec![operation])));
        };
        while let Some(last) = run.last().filter(|last| self.readers[usize::from(last.out)] == 1)
            && let Some(sum) = operation.joined_with(last)
        {
            run.pop();
            operation = sum;
        }
        if operation.kind == Kind::Sum && !whole_constants.contains(&(ZERO.into(), 0)) {
            whole_constants.push((ZERO.into(), 0));
        }
        run.push(operation);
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
