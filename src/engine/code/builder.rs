//! Putting code together, as lines that know their bounds but not yet their width.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Code, Register, Writer, narrowing, sums};
use crate::formula::{Bounds, Chart, Die, Keep, Op, Step};
use crate::model::program::{Expression, Input};

/// Of a table, for each lookup.
const MOST_CELLS: f64 = 1024.0;

#[derive(Clone)]
pub enum Line {
    Constant(f64),
    Read(Input),
    Sum(sums::Sum),
    Apply(Op, [Register; 3]),
    /// The luck of one die, less 2^31 so that it fits a whole number.
    Word {
        site: u32,
    },
    /// Sides and counts are already whole and within the limits.
    Die {
        site: u32,
        sides: Register,
    },
    Dice {
        keep: Keep,
        site: u32,
        operands: [Register; 2],
    },
    Lookup(Arc<Chart>, [Register; 2]),
    /// One of some values, by its place.
    Cell(Arc<[f64]>, Register),
}

impl Line {
    pub fn operands(&self) -> &[Register] {
        match self {
            Self::Constant(_) | Self::Read(_) | Self::Sum(_) | Self::Word { .. } => &[],
            Self::Die { sides: only, .. } | Self::Cell(_, only) => std::slice::from_ref(only),
            Self::Apply(op, operands) => &operands[..op.arity()],
            Self::Dice { operands, .. } | Self::Lookup(_, operands) => operands,
        }
    }
}

/// Line i leaves its result in register i.
pub struct Builder<'a> {
    writer: &'a Writer<'a>,
    lines: Vec<Line>,
    bounds: Vec<Bounds>,
    /// By their bits.
    constants: BTreeMap<u64, Register>,
    reads: Vec<(Input, Register)>,
    /// The inputs that this code works out itself.
    provided: Vec<(Input, Register)>,
}

impl<'a> Builder<'a> {
    pub fn new(writer: &'a Writer<'a>) -> Self {
        Self {
            writer,
            lines: Vec::new(),
            bounds: Vec::new(),
            constants: BTreeMap::new(),
            reads: Vec::new(),
            provided: Vec::new(),
        }
    }

    pub fn push(&mut self, line: Line) -> Register {
        let of = |register: Register| self.bounds[register];
        let bounds = match line {
            Line::Constant(value) => Bounds::exactly(value),
            Line::Apply(op, operands) => Bounds::of(op, operands.map(of)),
            Line::Dice { keep, operands, .. } => Bounds::of_roll(Die::Dice(keep), operands.map(of)),
            Line::Die { sides, .. } => Bounds::whole(1.0, of(sides).most),
            Line::Read(read) => self.bounds_of_read(read),
            Line::Sum(_) => unreachable!("sums are gathered last"),
            Line::Word { .. } => Bounds::whole(i32::MIN.into(), i32::MAX.into()),
            Line::Lookup(ref chart, _) => Bounds::of_chart(chart),
            Line::Cell(ref cells, _) => {
                cells.iter().fold(Bounds::exactly(cells[0]), |all, &it| all.or(Bounds::exactly(it)))
            }
        };
        self.lines.push(line);
        self.bounds.push(bounds);
        self.lines.len() - 1
    }

    fn bounds_of_read(&self, read: Input) -> Bounds {
        match read {
            Input::Current(_, at) | Input::Start(_, at) => {
                let Bounds { least, most, .. } = self.writer.ranges.input(read);
                let unit = self.writer.scenario.laws().scales[at].unit;
                Bounds::whole((least * unit).round(), (most * unit).round())
            }
            _ => self.writer.ranges.input(read),
        }
    }

    pub fn bounds(&self, register: Register) -> Bounds {
        self.bounds[register]
    }

    pub fn constant(&mut self, value: impl Into<f64>) -> Register {
        let value = value.into();
        let known = self.constants.get(&value.to_bits()).copied();
        known.unwrap_or_else(|| {
            self.constants.insert(value.to_bits(), self.lines.len());
            self.push(Line::Constant(value))
        })
    }

    fn read(&mut self, read: Input) -> Register {
        let known = self.reads.iter().find(|(known, _)| *known == read).map(|known| known.1);
        known.unwrap_or_else(|| {
            self.reads.push((read, self.lines.len()));
            self.push(Line::Read(read))
        })
    }

    pub fn input(&mut self, input: Input) -> Register {
        let Bounds { least, most, .. } = self.writer.ranges.input(input);
        if least == most {
            return self.constant(least);
        }
        match input {
            Input::Current(side, attribute) if !self.writer.is_touched[attribute] => {
                self.input(Input::Start(side, attribute))
            }
            Input::Current(_, attribute) | Input::Start(_, attribute) => {
                let steps = self.read(input);
                self.with(Op::Divide, steps, self.writer.scenario.laws().scales[attribute].unit)
            }
            _ => match self.provided.iter().find(|(known, _)| *known == input) {
                Some(&(_, register)) => register,
                None => self.read(input),
            },
        }
    }

    pub fn provide(&mut self, input: Input, register: Register) {
        self.provided.push((input, register));
    }

    pub fn apply(&mut self, op: Op, given: &[Register]) -> Register {
        let operands = std::array::from_fn(|index| given[index.min(op.arity() - 1)]);
        let values = operands
            .map(|at| if let Line::Constant(it) = self.lines[at] { Some(it) } else { None });
        let [x, y, z] = operands.map(|at| self.bounds[at]);
        // Past this size, adding a half can round to another whole number.
        let is_whole = x.is_whole && x.reach() < 1e15;
        match (op, values) {
            (Op::Floor | Op::Ceil | Op::Round, _) if is_whole => operands[0],
            // Of whole numbers, that needs no floats.
            (Op::Floor, _) if let Line::Apply(Op::Divide, parts) = self.lines[operands[0]] => {
                self.apply(Op::Quotient, &parts)
            }
            (Op::Max, _) if x.least >= y.most => operands[0],
            (Op::Clamp, _) if x.least >= y.most && x.most <= z.least => operands[0],
            (_, [Some(x), Some(y), Some(z)]) => self.constant(op.apply(x, y, z)),
            (Op::Add | Op::Subtract, [_, Some(0.0), _]) => operands[0],
            (Op::Multiply | Op::Divide | Op::And, [_, Some(1.0), _]) => operands[0],
            (Op::Multiply | Op::And, [Some(1.0), ..]) => operands[1],
            (Op::Choose, _) if operands[1] == operands[2] => operands[1],
            (Op::Choose, [_, Some(1.0), Some(0.0)]) => operands[0],
            (Op::Choose, [Some(holds), ..]) => operands[if holds == 0.0 { 2 } else { 1 }],
            _ => self.push(Line::Apply(op, operands)),
        }
    }

    /// An operation whose second operand is a constant.
    pub fn with(&mut self, op: Op, x: Register, y: impl Into<f64>) -> Register {
        let y = self.constant(y);
        self.apply(op, &[x, y])
    }

    pub fn clamp(&mut self, x: Register, limits: [f64; 2]) -> Register {
        let [least, most] = limits.map(|limit| self.constant(limit));
        self.apply(Op::Clamp, &[x, least, most])
    }

    /// Rounded down, and then held.
    pub fn whole(&mut self, x: Register, limits: [f64; 2]) -> Register {
        let whole = self.apply(Op::Floor, &[x]);
        self.clamp(whole, limits)
    }

    pub fn program(&mut self, program: &Expression) -> Register {
        let mut registers: Vec<Register> = Vec::new();
        for (step, Bounds { least, most, .. }) in
            program.steps().iter().zip(self.writer.ranges.steps(program))
        {
            let register = match step {
                _ if least == most => self.constant(least),
                Step::Constant(value) => self.constant(*value),
                Step::Input(input) => self.input(*input),
                Step::Apply(op, operands) => self.apply(*op, &operands.map(|at| registers[at])),
                Step::Roll { die, site, operands } => {
                    self.roll(*die, *site, operands.map(|at| registers[at]))
                }
                Step::Lookup(chart, operands) => {
                    self.look_up(chart, operands.map(|at| registers[at]))
                }
                Step::Fold(_) => unreachable!("only eventful rules have this"),
            };
            registers.push(register);
        }
        registers[registers.len() - 1]
    }

    /// The part of a table that the labels can reach is copied out, unless it is large.
    fn look_up(&mut self, chart: &Arc<Chart>, labels: [Register; 2]) -> Register {
        let [rows, columns] = labels.map(|it| self.bounds[it]);
        let [height, width] = [rows, columns].map(|it| it.most - it.least + 1.0);
        if !(rows.is_whole
            && columns.is_whole
            && rows.least.min(columns.least) >= 0.0
            && height * width <= MOST_CELLS)
        {
            return self.push(Line::Lookup(chart.clone(), labels));
        }
        let cell = |place: usize| {
            let (row, column) = (place / width as usize, place % width as usize);
            chart
                .get(rows.least as usize + row, columns.least as usize + column)
                .unwrap_or_default()
        };
        let before = self.with(Op::Multiply, labels[0], width);
        let place = self.apply(Op::Add, &[before, labels[1]]);
        let place = self.with(Op::Subtract, place, rows.least * width + columns.least);
        self.push(Line::Cell((0..(height * width) as usize).map(cell).collect(), place))
    }

    /// Held even where the bounds say that it need not be: a row with no battle may hold anything,
    /// and must not roll more dice than the others.
    fn held(&mut self, x: Register, [least, most]: [f64; 2]) -> Register {
        let whole = self.apply(Op::Floor, &[x]);
        let reached = [self.bounds[whole].least, self.bounds[whole].most];
        let [least, most] = reached.map(|limit| self.constant(limit.clamp(least, most)));
        if least == most { least } else { self.push(Line::Apply(Op::Clamp, [whole, least, most])) }
    }

    fn roll(&mut self, die: Die, site: u32, [x, y]: [Register; 2]) -> Register {
        let [first, second] = die.limits();
        let (first, second) = (self.held(x, first), self.held(y, second));
        match die {
            Die::Dice(keep)
                if keep.of(1) == 1 && matches!(self.lines[first], Line::Constant(1.0)) =>
            {
                self.push(Line::Die { site, sides: second })
            }
            Die::Dice(keep) => self.push(Line::Dice { keep, site, operands: [first, second] }),
            Die::Random => {
                let below = self.with(Op::Subtract, first, 1);
                let sides = self.apply(Op::Subtract, &[second, below]);
                let sides = self.with(Op::Max, sides, 1);
                let face = self.push(Line::Die { site, sides });
                self.apply(Op::Add, &[below, face])
            }
            Die::Chance => {
                let word = self.push(Line::Word { site });
                if let Line::Constant(percent) = self.lines[x] {
                    return self.with(Op::Less, word, words_below(percent) + f64::from(i32::MIN));
                }
                let word = self.with(Op::Subtract, word, i32::MIN);
                let drawn = self.with(Op::Multiply, word, Die::PERCENT_A_WORD);
                self.apply(Op::Less, &[drawn, x])
            }
        }
    }

    /// The values of `wholes` must be whole and fit 32 bits.
    pub fn finish(mut self, wholes: Vec<Register>, reals: Vec<Register>) -> Code {
        if self.writer.is_for_kernel {
            sums::gather(&mut self.lines, &self.bounds);
        }
        narrowing::narrow(&self.lines, &self.bounds, wholes, reals)
    }
}

/// How many words make a chance come true. Their percentages are exact, so only the quotient rounds.
fn words_below(percent: f64) -> f64 {
    let nearest = (percent.clamp(0.0, 100.0) / Die::PERCENT_A_WORD).round();
    nearest + f64::from(nearest * Die::PERCENT_A_WORD < percent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Throw;

    #[test]
    fn a_fixed_chance_comes_true_up_to_the_same_word() {
        for percent in (-3..=3003).map(|thirtieths| f64::from(thirtieths) / 30.0) {
            let count = words_below(percent) as i64;
            for word in [count - 1, count].into_iter().filter_map(|it| u32::try_from(it).ok()) {
                let comes_true = Throw::Chance { percent }.result(|_| word) == 1.0;
                assert_eq!(comes_true, i64::from(word) < count, "{percent}");
            }
        }
    }
}
