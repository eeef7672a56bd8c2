//! Formulas as flat code over registers, which both vector engines run. All that one step of the
//! rules works out is one piece of code: it reads each input once, leaves out what the scenario's
//! bounds settle, and works in 32-bit whole numbers wherever they prove that to be exact.
//!
//! | files | job |
//! | --- | --- |
//! | `writer` | the code of each step of the rules |
//! | `builder` | lines, their bounds, and folding |
//! | `narrowing` | from lines to instructions of one width or the other |
//! | `run`, `wholes`, `rolling` | running instructions over a few dozen rows |

mod builder;
mod narrowing;
mod rolling;
mod run;
mod wholes;
mod writer;

use std::sync::Arc;

pub use rolling::Addresses;
pub use run::{Column, Registers, WIDTH};
pub use writer::{Writer, output};

use crate::formula::{Chart, Keep, Op};
use crate::model::{Input, Rounding, Rule, Rules, Side};

/// Each has a place for whole numbers, and one for real ones.
pub type Register = usize;

/// What code can fetch for a row. Scores come in steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Read {
    Input(Input),
    /// The built-in die.
    HitRoll,
    /// What `b` carries from hits of the built-in formula, and from those of own ones.
    Remainder,
    Fraction,
}

impl Read {
    /// What a rule for damage carries from one hit to the next.
    pub fn carried(damage: &Rule, rules: &Rules) -> Option<Self> {
        match damage {
            _ if rules.damage_rounding != Rounding::Carry => None,
            Rule::Absent => None,
            Rule::BuiltIn => Some(Self::Remainder),
            Rule::Own(_) => Some(Self::Fraction),
        }
    }

    fn is_real(self) -> bool {
        use Input::{Distance, Local};
        matches!(self, Self::Remainder | Self::Fraction | Self::Input(Local(_) | Distance))
    }
}

enum Instruction {
    /// Several in a row, each with its own register to fill.
    Wholes(Vec<wholes::Operation>),
    Die {
        site: u32,
        sides: Register,
    },
    /// From the register's other place.
    ToWhole,
    ToReal,
    Real(Op, [Register; 3]),
    Word {
        site: u32,
    },
    Dice {
        keep: Keep,
        site: u32,
        operands: [Register; 2],
    },
    Lookup(Arc<Chart>, [Register; 2]),
}

#[derive(Default)]
pub struct Code {
    // Each with the register that it fills.
    whole_constants: Vec<(Register, i32)>,
    real_constants: Vec<(Register, f64)>,
    pub reads: Vec<(Register, Read)>,
    instructions: Vec<(Register, Instruction)>,

    pub registers: usize,
    pub rolls: bool,
    /// The outputs.
    wholes: Vec<Register>,
    reals: Vec<Register>,
}

impl Code {
    pub fn gives_a_whole(&self) -> bool {
        !self.wholes.is_empty()
    }

    pub fn reads_b(&self) -> bool {
        self.reads.iter().any(|&(_, read)| {
            let Read::Input(input) = read else { return false };
            matches!(input, Input::Current(Side::B, _) | Input::Start(Side::B, _) | Input::Distance)
        })
    }
}
