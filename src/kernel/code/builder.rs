//! Code, and the putting together of it.

use std::sync::Arc;

use crate::formula::{Bounds, Chart, Die, Keep, Op, Step};
use crate::model::{Compiled, Input, Local, Program, Ranges, Side};

pub type Register = usize;

/// What code can fetch for a row. Scores come in steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Read {
    Input(Input),
    /// The built-in dice.
    HitRoll,
    InitiativeRoll,
    /// What `b` carries from hits of the built-in formula, and from those of own ones.
    Remainder,
    Fraction,
    /// How many there are to choose a main target from.
    Pending,
}

#[derive(Clone)]
pub enum Line {
    Constant(f64),
    Read(Read),
    Apply(Op, [Register; 3]),
    /// The luck of one die, from 0 to 2^32 - 1.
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
}

impl Line {
    fn operands(&mut self) -> &mut [Register] {
        match self {
            Self::Constant(_) | Self::Read(_) | Self::Word { .. } => &mut [],
            Self::Die { sides, .. } => std::slice::from_mut(sides),
            Self::Apply(_, operands) => operands,
            Self::Dice { operands, .. } | Self::Lookup(_, operands) => operands,
        }
    }
}

/// Line i leaves its result in register i.
#[derive(Default)]
pub struct Code {
    pub lines: Vec<Line>,
    pub outputs: Vec<Register>,
    /// Of each output.
    pub bounds: Vec<Bounds>,
    /// How many lines at the start are constants, and how many after them are reads.
    pub(super) constants: usize,
    pub(super) reads: usize,
    pub rolls: bool,
}

impl Code {
    /// Each constant's register and value.
    pub fn constants(&self) -> impl Iterator<Item = (Register, f64)> {
        let value =
            |line: &Line| if let Line::Constant(value) = *line { Some(value) } else { None };
        self.lines.iter().map_while(value).enumerate()
    }

    pub fn reads(&self) -> impl Iterator<Item = (Register, Read)> {
        let read = |line: &Line| if let Line::Read(read) = *line { Some(read) } else { None };
        (self.constants..).zip(self.lines[self.constants..].iter().map_while(read))
    }

    pub fn reads_b(&self) -> bool {
        self.reads().any(|(_, read)| {
            let Read::Input(input) = read else { return false };
            matches!(input, Input::Current(Side::B, _) | Input::Start(Side::B, _) | Input::Distance)
        })
    }
}

pub struct Builder<'a> {
    scenario: &'a Compiled,
    ranges: &'a Ranges<'a>,
    /// For each attribute, whether anything changes it.
    is_touched: &'a [bool],
    lines: Vec<Line>,
    bounds: Vec<Bounds>,
    /// The inputs that this code works out itself.
    provided: Vec<(Input, Register)>,
}

impl<'a> Builder<'a> {
    pub fn new(scenario: &'a Compiled, ranges: &'a Ranges<'a>, is_touched: &'a [bool]) -> Self {
        Self {
            scenario,
            ranges,
            is_touched,
            lines: Vec::new(),
            bounds: Vec::new(),
            provided: Vec::new(),
        }
    }

    pub fn push(&mut self, line: Line) -> Register {
        let of = |register: Register| self.bounds[register];
        self.bounds.push(match line {
            Line::Constant(value) => Bounds::exactly(value),
            Line::Apply(op, operands) => Bounds::of(op, operands.map(of)),
            Line::Dice { keep, operands, .. } => Bounds::of_roll(Die::Dice(keep), operands.map(of)),
            Line::Die { sides, .. } => Bounds::whole(1.0, of(sides).most),
            Line::Read(_) | Line::Word { .. } | Line::Lookup(..) => Bounds::ANY,
        });
        self.lines.push(line);
        self.lines.len() - 1
    }

    pub fn constant(&mut self, value: impl Into<f64>) -> Register {
        let value = value.into();
        let known =
            self.lines.iter().position(|line| matches!(line, Line::Constant(it) if *it == value));
        known.unwrap_or_else(|| self.push(Line::Constant(value)))
    }

    pub fn read(&mut self, read: Read) -> Register {
        let known =
            self.lines.iter().position(|line| matches!(line, Line::Read(it) if *it == read));
        known.unwrap_or_else(|| self.push(Line::Read(read)))
    }

    pub fn input(&mut self, input: Input) -> Register {
        let (register, bounds) = (self.fetch(input), self.ranges.input(input));
        if self.bounds[register] == Bounds::ANY {
            self.bounds[register] = bounds;
        }
        register
    }

    fn fetch(&mut self, input: Input) -> Register {
        match input {
            Input::Current(side, attribute) if !self.is_touched[attribute] => {
                self.input(Input::Start(side, attribute))
            }
            Input::Current(_, attribute) | Input::Start(_, attribute) => {
                let steps = self.read(Read::Input(input));
                self.with(Op::Divide, steps, self.scenario.laws().scales[attribute].unit)
            }
            _ => match self.provided.iter().find(|(known, _)| *known == input) {
                Some(&(_, register)) => register,
                None => self.read(Read::Input(input)),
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
            (Op::Max, _) if x.least >= y.most => operands[0],
            (Op::Clamp, _) if x.least >= y.most && x.most <= z.least => operands[0],
            (_, [Some(x), Some(y), Some(z)]) => self.constant(op.apply(x, y, z)),
            (Op::Add | Op::Subtract, [_, Some(0.0), _]) => operands[0],
            (Op::Multiply | Op::Divide, [_, Some(1.0), _]) => operands[0],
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

    pub fn locals(&mut self, locals: &[Local]) -> Vec<Register> {
        let bind = |local: &Local| {
            let register = self.program(&local.value);
            self.provide(Input::Local(local.slot), register);
            register
        };
        locals.iter().map(bind).collect()
    }

    pub fn program(&mut self, program: &Program) -> Register {
        let mut registers: Vec<Register> = Vec::new();
        for (step, Bounds { least, most, .. }) in
            program.steps().iter().zip(self.ranges.steps(program))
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
                    self.push(Line::Lookup(chart.clone(), operands.map(|at| registers[at])))
                }
            };
            registers.push(register);
        }
        registers[registers.len() - 1]
    }

    /// Whatever the bounds say: a lane with no battle may hold anything, and must not roll for ever.
    fn held(&mut self, x: Register, limits: [f64; 2]) -> Register {
        let whole = self.apply(Op::Floor, &[x]);
        let [least, most] = limits.map(|limit| self.constant(limit));
        match self.lines[whole] {
            Line::Constant(_) => self.apply(Op::Clamp, &[whole, least, most]),
            _ => self.push(Line::Apply(Op::Clamp, [whole, least, most])),
        }
    }

    fn roll(&mut self, die: Die, site: u32, [x, y]: [Register; 2]) -> Register {
        let [first, second] = die.limits();
        let (first, second) = (self.held(x, first), self.held(y, second));
        match die {
            Die::Dice(_) if matches!(self.lines[first], Line::Constant(1.0)) => {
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
                let drawn = self.with(Op::Multiply, word, Die::PERCENT_A_WORD);
                self.apply(Op::Less, &[drawn, x])
            }
        }
    }

    /// The lines that `outputs` need: constants, then reads, then the rest.
    pub fn finish(mut self, outputs: &[Register]) -> Code {
        let mut is_needed = vec![false; self.lines.len()];
        outputs.iter().for_each(|&output| is_needed[output] = true);
        for (register, line) in self.lines.iter_mut().enumerate().rev() {
            if is_needed[register] {
                line.operands().iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        let part = |line: &Line| match line {
            Line::Constant(_) => 0,
            Line::Read(_) => 1,
            _ => 2,
        };
        let mut kept =
            Vec::from_iter(self.lines.into_iter().enumerate().filter(|(old, _)| is_needed[*old]));
        kept.sort_by_key(|(_, line)| part(line));
        let mut renamed = vec![0; is_needed.len()];
        let mut code =
            Code { bounds: outputs.iter().map(|&it| self.bounds[it]).collect(), ..Code::default() };
        for (old, mut line) in kept {
            renamed[old] = code.lines.len();
            line.operands().iter_mut().for_each(|operand| *operand = renamed[*operand]);
            code.constants += usize::from(part(&line) == 0);
            code.reads += usize::from(part(&line) == 1);
            code.rolls |= matches!(line, Line::Word { .. } | Line::Die { .. } | Line::Dice { .. });
            code.lines.push(line);
        }
        Code { outputs: outputs.iter().map(|&output| renamed[output]).collect(), ..code }
    }
}
