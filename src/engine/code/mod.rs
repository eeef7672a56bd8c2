//! Formulas as flat code over registers, which both vector engines run. All that one step of the
//! rules works out is one piece of code: it reads each input once, leaves out what the scenario's
//! bounds settle, and works in whole numbers of 32 or 16 bits wherever they prove that to be exact.
//!
//! | files | job |
//! | --- | --- |
//! | `writer` | the code of a formula, or of a list of operations |
//! | `builder` | lines, their bounds, and folding |
//! | `sums` | lines that the kernel works out itself |
//! | `narrowing` | from lines to instructions of one width or the other |
//! | `run`, `wholes`, `rolling` | running instructions over a few dozen rows |
//! | `in_lanes` | running them over one vector |

mod builder;
mod in_lanes;
mod narrowing;
mod rolling;
mod run;
mod sums;
mod wholes;
mod writer;

use std::sync::Arc;

pub use in_lanes::InLanes;
pub use rolling::Addresses;
pub(super) use run::each_vector;
pub use run::{BATCH, Column, Registers, WIDTH};
pub use sums::FOUR;
pub use writer::{HIT, Script, Writer};

use crate::formula::{Chart, Keep, Op};
use crate::model::program::{Input, Party};

/// Each has a place for whole numbers, and one for real ones.
pub type Register = usize;

/// Whether an input is fetched as a real number. Scores come in whole steps.
fn is_real(input: Input) -> bool {
    matches!(input, Input::Carried(_) | Input::Local(_) | Input::Distance)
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
    Cell(Arc<[f64]>, Register),
}

#[derive(Default)]
pub struct Code {
    // Each with the register that it fills.
    whole_constants: Vec<(Register, i32)>,
    real_constants: Vec<(Register, f64)>,
    pub reads: Vec<(Register, Input)>,
    sums: Vec<(Register, sums::Sum)>,
    instructions: Vec<(Register, Instruction)>,

    pub registers: usize,
    pub rolls: bool,
    /// The outputs.
    pub wholes: Vec<Register>,
    reals: Vec<Register>,
}

impl Code {
    pub fn gives_a_whole(&self) -> bool {
        !self.wholes.is_empty()
    }

    /// One of its whole outputs, if that is always the same.
    pub fn constant(&self, output: usize) -> Option<i32> {
        self.whole_constants.iter().find(|it| it.0 == self.wholes[output]).map(|it| it.1)
    }

    pub fn reads_any(&self, is_it: impl Fn(Input) -> bool) -> bool {
        self.reads.iter().any(|&(_, input)| is_it(input))
    }

    pub fn reads_b(&self) -> bool {
        self.reads_any(|input| {
            matches!(
                input,
                Input::Current(Party::B, _) | Input::Start(Party::B, _) | Input::Distance
            )
        })
    }
}
