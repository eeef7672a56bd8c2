//! Running code. Each loop has a fixed length, and for real numbers the compiler makes the vectors.
//!
//! Rows that hold no battle are worked out too, from whatever they hold, so nothing here may fail.

use fearless_simd::Simd;

use super::rolling::{self, Addresses};
use super::{Code, Instruction, Register, wholes};
use crate::engine::simd::lanes::lanes;
use crate::formula::Op;

/// The most rows that code runs over at one go.
pub const WIDTH: usize = 32;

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
            addresses: Addresses::default(),
        }
    }

    /// Those that a byte can name, and the addresses.
    #[inline(always)]
    pub fn fast(&mut self) -> (&mut [Column<i32>; wholes::FAST_REGISTERS], &mut Addresses) {
        (self.wholes.first_chunk_mut().expect("the fast registers"), &mut self.addresses)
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

/// An expression of `row` into each row of a column. All are worked out before any is stored, so
/// the compiler need not fear that a store changes an operand.
macro_rules! fill {
    ($column:expr, $row:ident => $value:expr) => {{
        let mut values = [Default::default(); ROWS];
        for $row in 0..ROWS {
            values[$row] = $value;
        }
        $column.0[..ROWS].copy_from_slice(&values);
    }};
}

impl Code {
    #[inline(always)]
    pub fn set_constants(&self, registers: &mut Registers) {
        for &(register, value) in &self.whole_constants {
            registers.wholes[register].0 = [value; WIDTH];
        }
        for &(register, value) in &self.real_constants {
            registers.reals[register].0 = [value; WIDTH];
        }
    }

    /// Works out the first `rows` rows, whose constants and reads are already in their registers.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, rows: usize, registers: &mut Registers) {
        if rows.max(lanes::<S>()) > WIDTH / 2 {
            self.run_on::<S, WIDTH>(simd, registers);
        } else {
            self.run_on::<S, { WIDTH / 2 }>(simd, registers);
        }
    }

    #[inline(never)]
    fn run_on<S: Simd, const ROWS: usize>(&self, simd: S, registers: &mut Registers) {
        simd.vectorize(
            #[inline(always)]
            || {
                let Registers { wholes, reals, addresses } = registers;
                let (wholes, reals) = (&mut wholes[..], &mut reals[..]);
                for &(out, ref instruction) in &self.instructions {
                    instruction.run::<S, ROWS>(simd, wholes, reals, addresses, out);
                }
            },
        );
    }
}

impl Instruction {
    #[inline(always)]
    fn run<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        wholes: &mut [Column<i32>],
        reals: &mut [Column<f64>],
        addresses: &Addresses,
        out: Register,
    ) {
        match *self {
            Self::Wholes(ref operations) => {
                let all = wholes.first_chunk_mut().expect("the fast registers");
                for operation in operations {
                    wholes::apply::<S, ROWS>(simd, operation, all);
                }
            }
            Self::Die { site, sides } => {
                rolling::die::<S, ROWS>(simd, addresses, site, wholes, [sides, out])
            }
            Self::ToWhole => fill!(wholes[out], row => low_bits(reals[out].0[row])),
            Self::ToReal => fill!(reals[out], row => f64::from(wholes[out].0[row])),
            Self::Real(op, operands) => on_reals::<ROWS>(op, reals, operands, out),
            Self::Word { site } => {
                for row in (0..ROWS).step_by(lanes::<S>()) {
                    let [words, _] = addresses.words(simd, row, site, 0);
                    (words ^ i32::MIN).store(&mut wholes[out].0[row..]);
                }
            }
            Self::Dice { keep, site, operands } => {
                rolling::dice::<S, ROWS>(simd, addresses, (keep, site), wholes, operands, out)
            }
            Self::Lookup(ref chart, [first, second]) => {
                let labels = wholes[first].0.iter().zip(&wholes[second].0);
                for (cell, (&first, &second)) in reals[out].0[..ROWS].iter_mut().zip(labels) {
                    *cell = chart.get(first as usize, second as usize).unwrap_or_default();
                }
            }
        }
    }
}

#[inline(always)]
fn on_reals<const ROWS: usize>(
    op: Op,
    all: &mut [Column<f64>],
    [x, y, z]: [Register; 3],
    out: Register,
) {
    let (x, y, z) = (&all[x].0, &all[y].0, &all[z].0);
    macro_rules! one_loop_each {
        ($($op:ident)*) => {
            match op {
                $(Op::$op => fill!(all[out], row => Op::$op.apply(x[row], y[row], z[row])),)*
                // Of a plain choice the compiler makes one of addresses, row by row.
                Op::Choose => fill!(all[out], row => {
                    let (y, z) = (y[row].to_bits(), z[row].to_bits());
                    f64::from_bits(y ^ (y ^ z) & u64::from(x[row] == 0.0).wrapping_neg())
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
