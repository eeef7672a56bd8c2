//! Running code. Each loop has a fixed length, and the compiler makes the vectors.
//!
//! Rows that hold no battle are worked out too, from whatever they hold, so nothing here may fail.

use fearless_simd::Simd;

use super::rolling::Addresses;
use super::{Code, Instruction, Register};
use crate::formula::Op;

/// The most rows that code runs over at one go.
pub const WIDTH: usize = 32;

/// Up to here, a quotient of 32-bit floats rounds down to the exact one.
pub const MOST_DIVIDED: i32 = 1 << 21;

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
            wholes: vec![Column([0; WIDTH]); count],
            reals: vec![Column([0.0; WIDTH]); count],
            addresses: Addresses::default(),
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

/// An expression of `row`, for each row.
macro_rules! each {
    ($row:ident => $value:expr) => {{
        let mut values = [Default::default(); ROWS];
        for $row in 0..ROWS {
            values[$row] = $value;
        }
        values
    }};
}
pub(super) use each;

/// The same into a column. All are worked out before any is stored, so the compiler need not fear
/// that a store changes an operand.
macro_rules! fill {
    ($column:expr, $row:ident => $value:expr) => {{
        let values = each!($row => $value);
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
        if rows > WIDTH / 2 {
            self.run_on::<S, WIDTH>(simd, registers);
        } else {
            self.run_on::<S, { WIDTH / 2 }>(simd, registers);
        }
    }

    #[inline(never)]
    fn run_on<S: Simd, const ROWS: usize>(&self, simd: S, registers: &mut Registers) {
        simd.vectorize(
            #[inline(always)]
            || self.run_each::<ROWS>(registers),
        );
    }

    #[inline(always)]
    fn run_each<const ROWS: usize>(&self, registers: &mut Registers) {
        let Registers { wholes, reals, addresses } = registers;
        let (wholes, reals) = (&mut wholes[..], &mut reals[..]);
        for &(out, ref instruction) in &self.instructions {
            match *instruction {
                Instruction::ToWhole => fill!(wholes[out], row => low_bits(reals[out].0[row])),
                Instruction::ToReal => fill!(reals[out], row => f64::from(wholes[out].0[row])),
                Instruction::Whole(op, operands) => on_wholes::<ROWS>(op, wholes, operands, out),
                Instruction::Real(op, operands) => on_reals::<ROWS>(op, reals, operands, out),
                Instruction::Word { site } => {
                    let [words, _] = addresses.words::<ROWS>(site, 0);
                    fill!(reals[out], row => f64::from(words[row]));
                }
                Instruction::Die { site, sides } => {
                    let faces = addresses.die::<ROWS>(site, &wholes[sides].0);
                    fill!(wholes[out], row => faces[row]);
                }
                Instruction::Dice { keep, site, operands: [counts, sides] } => {
                    let sums =
                        addresses.dice::<ROWS>(keep, site, &wholes[counts].0, &wholes[sides].0);
                    fill!(wholes[out], row => sums[row]);
                }
                Instruction::Lookup(ref chart, [first, second]) => {
                    let labels = wholes[first].0.iter().zip(&wholes[second].0);
                    for (cell, (&first, &second)) in reals[out].0[..ROWS].iter_mut().zip(labels) {
                        *cell = chart.get(first as usize, second as usize).unwrap_or_default();
                    }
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
            }
        };
    }
    one_loop_each!(
        Negate Not Abs Floor Ceil Round Sqrt Add Subtract Multiply Divide Quotient Remainder Power
        Min Max Less AtMost Greater AtLeast Equal Unequal And Or Clamp Choose
    )
}

#[inline(always)]
fn on_wholes<const ROWS: usize>(
    op: Op,
    all: &mut [Column<i32>],
    [x, y, z]: [Register; 3],
    out: Register,
) {
    let (xs, ys, zs) = (&all[x].0, &all[y].0, &all[z].0);
    macro_rules! one_loop_each {
        ($x:ident $y:ident $z:ident: $($op:ident => $value:expr,)*) => {
            match op {
                $(Op::$op => fill!(all[out], row => {
                    #[allow(unused_variables)]
                    let ($x, $y, $z) = (xs[row], ys[row], zs[row]);
                    $value
                }),)*
                _ => unreachable!("that is worked out in real numbers"),
            }
        };
    }
    one_loop_each!(x y z:
        Negate => x.wrapping_neg(),
        Not => i32::from(x == 0),
        Abs => x.wrapping_abs(),
        Add => x.wrapping_add(y),
        Subtract => x.wrapping_sub(y),
        Multiply => x.wrapping_mul(y),
        Quotient => if y == 0 { 0 } else { quotient(x, y) },
        Remainder => if y == 0 { 0 } else { x.wrapping_sub(y.wrapping_mul(quotient(x, y))) },
        Min => x.min(y),
        Max => x.max(y),
        Less => i32::from(x < y),
        AtMost => i32::from(x <= y),
        Greater => i32::from(x > y),
        AtLeast => i32::from(x >= y),
        Equal => i32::from(x == y),
        Unequal => i32::from(x != y),
        And => x & y,
        Or => x | y,
        Clamp => x.min(z).max(y),
        Choose => if x == 0 { z } else { y },
    )
}

// A cast from a float would check each row's range, one by one. Adding one and a half times the
// float's last exact power of two leaves the nearest whole number in its low bits.

#[inline(always)]
fn low_bits(whole: f64) -> i32 {
    (whole + (3_u64 << 51) as f64).to_bits() as i32
}

#[inline(always)]
fn quotient(x: i32, y: i32) -> i32 {
    const LIFT: f32 = (3 << 22) as f32;
    let exact = x as f32 / y as f32;
    let lifted = exact + LIFT;
    let nearest = lifted.to_bits().wrapping_sub(LIFT.to_bits()) as i32;
    nearest.wrapping_sub((lifted - LIFT > exact).into())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn whole_quotients_are_exact_on_both_sides_of_a_step() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200_000 {
            let [x, y] = [3, 22].map(|shifts| {
                rng.random_range(-MOST_DIVIDED..=MOST_DIVIDED) >> rng.random_range(0..shifts)
            });
            for x in (-1..=1).filter_map(|nudge| Some(x.checked_div(y)? * y + nudge)) {
                let expected = Op::Quotient.apply(x.into(), y.into(), 0.0);
                assert_eq!(f64::from(quotient(x, y)), expected, "{x} // {y}");
            }
        }
    }
}
