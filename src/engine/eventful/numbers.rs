//! A number in a battle: a cell, and then steps that each change the value so far.

use std::hint::cold_path;

use super::Battle;
use super::cells::{Column, Role};
use super::crowd::Id;
use super::filters::Passes;
use crate::engine::dice::Moment;
use crate::formula::{Die, Op, Throw, near_down};

/// A cell, times a constant, plus another.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub role: Role,
    pub column: Column,
    pub times: f64,
    pub plus: f64,
}

pub struct Number {
    pub first: Leaf,
    pub steps: Vec<Step>,
}

/// Some work, and then maybe more.
pub struct Step {
    pub work: Work,
    pub finish: Option<Finish>,
}

/// Maybe a division, then limits, and then an ending.
#[derive(Clone, Copy)]
pub struct Finish {
    pub divisor: Option<f64>,
    pub limits: [f64; 2],
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Plain,
    /// Only for a value that is [`NEAR`](crate::formula::NEAR).
    Floored,
    /// Makes 0 of what is not finite.
    Finite,
}

#[repr(u8)]
pub enum Work {
    With(Arithmetic, Leaf),
    WithARoll(Rolled),
    Other(Other),
}

/// These may leave the finite numbers.
#[derive(Clone, Copy)]
pub enum Arithmetic {
    Multiply,
    Add,
    Divide,
}

pub struct Rolled {
    pub op: Arithmetic,
    pub site: u32,
    pub roll: Roll,
}

#[repr(u8)]
pub enum Roll {
    Die {
        low: i32,
        sides: u32,
    },
    /// Its percentage and its outcomes. The first is that of false, here and below.
    Chance(Leaf, [f64; 2]),
}

#[repr(u8)]
pub enum Other {
    Nothing,
    /// By how the value so far compares with another.
    Pick(Passes, Leaf, [Leaf; 2]),
    Nested(Nested),
}

/// What may work out other numbers.
#[repr(u8)]
pub enum Nested {
    With(Arithmetic, Number),
    Pick(Passes, Number, Box<[Number; 2]>),
    Call(Call),
}

/// It is given the value so far.
type Call = Box<dyn Fn(&mut Battle, f64) -> f64 + Send + Sync>;

/// The parts of a formula that are worked out before it is asked about each of a crowd.
#[derive(Default)]
pub struct Shared(pub Vec<(Column, Number)>);

impl Arithmetic {
    #[inline(always)]
    fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Multiply => x * y,
            Self::Add => x + y,
            Self::Divide => x / y,
        }
    }
}

impl Step {
    #[inline(always)]
    fn finished(&self, mut x: f64) -> f64 {
        let Some(Finish { divisor, limits: [least, most], ending }) = self.finish else {
            return x;
        };
        if let Some(divisor) = divisor {
            x /= divisor;
        }
        x = Op::Clamp.apply(x, least, most);
        match ending {
            Ending::Plain => x,
            Ending::Floored => near_down(x),
            Ending::Finite => {
                cold_path();
                Op::Add.apply(x, 0.0, 0.0)
            }
        }
    }
}

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn leaf(&self, it: &Leaf) -> f64 {
        self.cell(it.role, it.column) * it.times + it.plus
    }

    /// For whoever may have a role.
    #[inline(always)]
    pub(super) fn leaf_of_each(&self, leaf: &Leaf, role: Role) -> impl Fn(Id) -> f64 {
        let Leaf { column, times, plus, .. } = *leaf;
        let (column, mask) = match leaf.role == role {
            true => (column, Id::MAX),
            false => (column + Column::from(self.roles[leaf.role]), 0),
        };
        move |id| self.cells[(column, id & mask)] * times + plus
    }

    #[inline(always)]
    pub(super) fn cell(&self, role: Role, column: Column) -> f64 {
        self.cells[(column, self.roles[role].into())]
    }

    #[inline(always)]
    pub(super) fn number(&mut self, it: &Number) -> f64 {
        let first = self.leaf(&it.first);
        if it.steps.is_empty() { first } else { self.go_through(&it.steps, first) }
    }

    /// Its only calls are its last act, so it has no registers to save.
    #[inline(never)]
    fn go_through(&mut self, mut steps: &[Step], mut x: f64) -> f64 {
        while let [step, later @ ..] = steps {
            x = step.finished(match &step.work {
                Work::With(op, y) => op.apply(x, self.leaf(y)),
                Work::WithARoll(roll) => return self.roll_on(steps, x, roll),
                Work::Other(Other::Nothing) => x,
                Work::Other(Other::Pick(passes, y, outcomes)) => {
                    // A branch, so that what follows needn't wait. `cold_path` is only to force that.
                    if passes.holds(x, self.leaf(y)) {
                        cold_path();
                        self.leaf(&outcomes[1])
                    } else {
                        self.leaf(&outcomes[0])
                    }
                }
                Work::Other(Other::Nested(nested)) => return self.go_into(steps, x, nested),
            });
            steps = later;
        }
        x
    }

    /// Does the first of `steps`, whose work it is handed, and then the rest. So does `go_into`.
    #[inline(never)]
    fn roll_on(&mut self, steps: &[Step], x: f64, roll: &Rolled) -> f64 {
        self.go_on(steps, roll.op.apply(x, self.roll(roll)))
    }

    #[inline(never)]
    fn go_into(&mut self, steps: &[Step], x: f64, nested: &Nested) -> f64 {
        let x = match nested {
            Nested::With(op, y) => op.apply(x, self.number(y)),
            Nested::Pick(passes, y, outcomes) => {
                let holds = passes.holds(x, self.number(y));
                self.number(&outcomes[usize::from(holds)])
            }
            Nested::Call(call) => call(self, x),
        };
        self.go_on(steps, x)
    }

    /// After the work of the first of some steps.
    #[inline(always)]
    fn go_on(&mut self, steps: &[Step], x: f64) -> f64 {
        let (x, later) = (steps[0].finished(x), &steps[1..]);
        if later.is_empty() { x } else { self.go_through(later, x) }
    }

    #[inline(always)]
    fn roll(&self, &Rolled { site, ref roll, .. }: &Rolled) -> f64 {
        match roll {
            &Roll::Die { low, sides } => {
                Throw::Random { low, sides }.result(|_| self.word(self.rolling, site))
            }
            Roll::Chance(percent, outcomes) => {
                if self.comes_true(site, percent) {
                    cold_path();
                    return outcomes[1];
                }
                outcomes[0]
            }
        }
    }

    #[inline(always)]
    pub(super) fn comes_true(&self, site: u32, percent: &Leaf) -> bool {
        let percent = self.leaf(percent);
        percent > 0.0 && Throw::Chance { percent }.result(|_| self.word(self.rolling, site)) != 0.0
    }

    /// `known` is what its arguments come to, if they are constants.
    #[inline(always)]
    pub(super) fn throw(
        &mut self,
        die: Die,
        [x, y]: &[Number; 2],
        known: Option<Throw>,
        site: u32,
    ) -> f64 {
        let (throw, mut pair) =
            (known.unwrap_or_else(|| die.throw(self.number(x), self.number(y))), [0; 2]);
        throw.result(|die| {
            if die % 2 == 0 {
                pair = self.rolling.words(self.key, site, die / 2);
            }
            pair[die as usize % 2]
        })
    }

    #[inline(always)]
    pub(super) fn work_out_first(&mut self, shared: &Shared) {
        for (cell, number) in &shared.0 {
            self.cells[(*cell, 0)] = self.number(number);
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, moment: Moment, site: u32) -> u32 {
        moment.words(self.key, site, 0)[0]
    }
}
