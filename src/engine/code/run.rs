//! Running code. For real numbers the compiler makes the vectors.
//!
//! Rows that hold no battle are worked out too, from whatever they hold, so nothing here may fail.

use fearless_simd::Simd;

use super::rolling::{self, Addresses};
use super::{Code, Instruction, Register, wholes};
use crate::engine::simd::lanes::lanes;
use crate::formula::Op;

/// The most rows that code runs over at one go.
pub const WIDTH: usize = 64;
/// The length of the loops that are left to the compiler.
pub const BATCH: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Column<T>(pub [T; WIDTH]);

pub struct Registers {
    pub wholes: Vec<Column<i32>>,
    pub reals: Vec<Column<f64>>,
    pub addresses: Addresses,
}

impl Registers {
    pub fn new(count: usize) -> Self {
        Self {
            wholes: vec![Column([0; WIDTH]); count.max(wholes::FAST_REGISTERS)],
            reals: vec![Column([0.0; WIDTH]); count],
            addresses: Addresses { keys: [[0; WIDTH]; 2], moments: [[0; WIDTH]; 2] },
        }
    }

    /// One of the outputs of the code that ran last, here and below.
    #[inline(always)]
    pub fn whole(&self, code: &Code, output: usize) -> &[i32; WIDTH] {
        &self.wholes[code.wholes[output]].0
    }

    #[inline(always)]
    pub fn real(&self, code: &Code, output: usize) -> &[f64; WIDTH] {
        &self.reals[code.reals[output]].0
    }
}

/// Does something for the rows from `$row` on, a vector at a time, until `$rows` are done.
macro_rules! each_vector {
    ($row:ident < $rows:expr => $body:expr) => {
        for $row in (0..WIDTH).step_by(lanes::<S>()) {
            $body;
            if $row + lanes::<S>() >= $rows {
                break;
            }
        }
    };
}
pub(in crate::engine) use each_vector;

/// An expression of `row` into each row of a column. A batch is worked out before any of it is
/// stored, so the compiler need not fear that a store changes an operand.
macro_rules! fill {
    ($column:expr, $row:ident < $rows:expr => $value:expr) => {
        for batch in 0..$rows / BATCH {
            let (first, mut values) = (batch * BATCH % WIDTH, [Default::default(); BATCH]);
            for place in 0..BATCH {
                let $row = first + place;
                values[place] = $value;
            }
            $column.0[first..first + BATCH].copy_from_slice(&values);
        }
    };
}

impl Code {
    #[inline(always)]
    pub fn set_constants(&self, registers: &mut Registers) {
        self.set_constants_for(WIDTH, registers);
    }

    #[inline(always)]
    pub fn set_constants_for(&self, rows: usize, registers: &mut Registers) {
        #[inline(always)]
        fn set<T: Copy>(columns: &mut [Column<T>], constants: &[(Register, T)], rows: usize) {
            for &(register, value) in constants {
                let (first, second) = columns[register].0.split_at_mut(WIDTH / 2);
                first.fill(value);
                if rows > WIDTH / 2 {
                    second.fill(value);
                }
            }
        }
        set(&mut registers.wholes, &self.whole_constants, rows);
        set(&mut registers.reals, &self.real_constants, rows);
    }

    /// Works out the first `rows` rows, and the rest of their last vector or batch. Constants and
    /// reads are already in their registers.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, rows: usize, registers: &mut Registers) {
        if rows <= lanes::<S>().max(BATCH) {
            run_on::<S, true>(simd, &self.instructions, rows, registers);
        } else {
            run_on::<S, false>(simd, &self.instructions, rows, registers);
        }
    }
}

/// With `FEW` rows, their loops are not worth their upkeep.
#[inline(never)]
pub(super) fn run_on<S: Simd, const FEW: bool>(
    simd: S,
    instructions: &[(Register, Instruction)],
    rows: usize,
    registers: &mut Registers,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let Registers { wholes, reals, addresses } = registers;
            let (wholes, reals, step) = (&mut wholes[..], &mut reals[..], lanes::<S>().max(BATCH));
            let rows = if FEW { step } else { rows.div_ceil(step) * step };
            for &(out, ref instruction) in instructions {
                instruction.run(simd, rows, wholes, reals, addresses, out);
            }
        },
    );
}

impl Instruction {
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        rows: usize,
        wholes: &mut [Column<i32>],
        reals: &mut [Column<f64>],
        addresses: &Addresses,
        out: Register,
    ) {
        match *self {
            Self::Wholes(ref operations) => {
                let all = wholes.first_chunk_mut().expect("the fast registers");
                for operation in operations {
                    wholes::apply(simd, rows, operation, all, None);
                }
            }
            Self::Die { site, sides } => {
                rolling::die(simd, rows, addresses, site, wholes, [sides, out])
            }
            Self::ToWhole => fill!(wholes[out], row < rows => low_bits(reals[out].0[row])),
            Self::ToReal => fill!(reals[out], row < rows => f64::from(wholes[out].0[row])),
            Self::Real(op, operands) => on_reals(op, rows, reals, operands, out),
            Self::Word { site } => {
                for row in (0..rows).step_by(lanes::<S>()) {
                    let [words, _] = addresses.words(simd, row, site, 0);
                    (words ^ i32::MIN).store(&mut wholes[out].0[row..]);
                }
            }
            Self::Dice { keep, site, operands } => {
                rolling::dice(simd, rows, addresses, (keep, site), wholes, operands, out)
            }
            Self::Cell(ref cells, places) => {
                let last = cells.len() - 1;
                for (cell, &place) in reals[out].0[..rows].iter_mut().zip(&wholes[places].0) {
                    *cell = cells[last.min(place as usize)];
                }
            }
            Self::Lookup(ref chart, [first, second]) => {
                let labels = wholes[first].0.iter().zip(&wholes[second].0);
                for (cell, (&first, &second)) in reals[out].0[..rows].iter_mut().zip(labels) {
                    *cell = chart.get(first as usize, second as usize).unwrap_or_default();
                }
            }
        }
    }
}

#[inline(always)]
fn on_reals(op: Op, rows: usize, all: &mut [Column<f64>], [x, y, z]: [Register; 3], out: Register) {
    assert!(x.max(y).max(z).max(out) < all.len());
    macro_rules! one_loop_each {
        ($($op:ident)*) => {
            match op {
                $(Op::$op => fill!(all[out], row < rows => Op::$op.apply(all[x].0[row], all[y].0[row], all[z].0[row])),)*
                // Of a plain choice the compiler makes one of addresses, row by row.
                Op::Choose => fill!(all[out], row < rows => {
                    let (y, z) = (all[y].0[row].to_bits(), all[z].0[row].to_bits());
                    f64::from_bits(y ^ (y ^ z) & u64::from(all[x].0[row] == 0.0).wrapping_neg())
                }),
            }
        };
    }
    one_loop_each!(
        Negate Not Abs Floor Ceil Round Sqrt Add Subtract Multiply Divide Quotient Remainder Power
        Min Max Less AtMost Greater AtLeast Equal Unequal And Or Clamp
    )
}

/// A cast would check each row's range, one by one.
#[inline(always)]
fn low_bits(whole: f64) -> i32 {
    (whole + (3_u64 << 51) as f64).to_bits() as i32
}
