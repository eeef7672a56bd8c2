//! Running code. Each loop has a fixed length, and the compiler makes the vectors.

use super::builder::{Code, Line};
use crate::dice::{Moment, share};
use crate::formula::{Keep, Op, Throw};

/// The most rows that code runs over at one go.
pub const WIDTH: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Values(pub [f64; WIDTH]);

/// Each row's key and moment.
#[derive(Default)]
pub struct Addresses {
    pub keys: [[u32; WIDTH]; 2],
    pub moments: [[u32; WIDTH]; 2],
}

impl Code {
    /// Works out the first `rows` rows, whose constants and reads are already in their registers.
    /// `rows` must be known when this is compiled.
    #[inline(always)]
    pub fn run(&self, rows: usize, registers: &mut [Values], addresses: &Addresses) {
        for (register, line) in self.lines.iter().enumerate().skip(self.constants + self.reads) {
            let (earlier, rest) = registers.split_at_mut(register);
            run_line(rows, line, earlier, addresses, &mut rest[0].0);
        }
    }
}

type Column = [f64; WIDTH];

/// An expression of `row`, for each row. All are worked out before any is stored, so the compiler
/// need not fear that a store changes an operand.
macro_rules! each {
    ($row:ident in $rows:ident: $out:expr => $value:expr) => {{
        let mut values = [0.0; WIDTH];
        for $row in 0..$rows {
            values[$row] = $value;
        }
        $out[..$rows].copy_from_slice(&values[..$rows]);
    }};
}

#[inline(always)]
fn run_line(
    rows: usize,
    line: &Line,
    registers: &[Values],
    addresses: &Addresses,
    out: &mut Column,
) {
    match *line {
        Line::Constant(_) | Line::Read(_) => unreachable!("these come first"),
        Line::Apply(op, [x, y, z]) => {
            apply(rows, op, [&registers[x].0, &registers[y].0, &registers[z].0], out)
        }
        Line::Word { site } => {
            let [words, _] = addresses.words(rows, site, 0);
            each!(row in rows: out => words[row].into());
        }
        Line::Die { site, sides } => {
            let ([words, _], sides) = (addresses.words(rows, site, 0), &registers[sides].0);
            each!(row in rows: out => face(words[row], sides[row]));
        }
        Line::Dice { keep, site, operands: [counts, sides] } => {
            let operands = [&registers[counts].0, &registers[sides].0];
            match keep {
                Keep::All | Keep::Highest(1) | Keep::Lowest(1) => {
                    roll(rows, keep, site, operands, addresses, out)
                }
                _ => roll_and_sort(rows, keep, site, operands, addresses, out),
            }
        }
        Line::Lookup(ref chart, [first, second]) => {
            let label =
                |register: usize, row: usize| usize::from(registers[register].0[row] as u16);
            each!(row in rows: out => chart.get(label(first, row), label(second, row)).unwrap_or_default());
        }
    }
}

#[inline(always)]
fn apply(rows: usize, op: Op, [x, y, z]: [&Column; 3], out: &mut Column) {
    macro_rules! one_loop_each {
        ($($op:ident)*) => {
            match op {
                $(Op::$op => each!(row in rows: out => Op::$op.apply(x[row], y[row], z[row])),)*
            }
        };
    }
    one_loop_each!(
        Negate Not Abs Floor Ceil Round Sqrt Add Subtract Multiply Divide Quotient Remainder Power
        Min Max Less AtMost Greater AtLeast Equal Unequal And Or Clamp Choose
    )
}

/// [`Throw::face`] in floats, which hold the product exactly.
#[inline(always)]
fn face(word: u32, sides: f64) -> f64 {
    share(word, sides).floor() + 1.0
}

#[inline(always)]
fn roll(
    rows: usize,
    keep: Keep,
    site: u32,
    [counts, sides]: [&Column; 2],
    addresses: &Addresses,
    out: &mut Column,
) {
    // Floats that are not negative compare as their bits do, and that needs no order.
    let mut most = 0;
    for count in &counts[..rows] {
        most = most.max(count.to_bits() as i64);
    }
    let (mut words, mut faces) = ([[0; WIDTH]; 2], [0.0; WIDTH]);
    out[..rows].fill(0.0);
    for die in 0..f64::from_bits(most as u64) as u32 {
        if die % 2 == 0 {
            words = addresses.words(rows, site, die / 2);
        }
        let words = &words[die as usize % 2];
        each!(row in rows: faces => face(words[row], sides[row]));
        match keep {
            Keep::Highest(_) => {
                each!(row in rows: faces => Op::Max.apply(out[row], faces[row], 0.0))
            }
            Keep::Lowest(_) if die > 0 => {
                each!(row in rows: faces => Op::Min.apply(out[row], faces[row], 0.0))
            }
            _ => each!(row in rows: faces => out[row] + faces[row]),
        }
        each!(row in rows: out => Op::Choose.apply(Op::Less.apply(die.into(), counts[row], 0.0), faces[row], out[row]));
    }
}

#[inline(never)]
fn roll_and_sort(
    rows: usize,
    keep: Keep,
    site: u32,
    [counts, sides]: [&Column; 2],
    addresses: &Addresses,
    out: &mut Column,
) {
    each!(row in rows: out => {
        let throw = Throw::Dice { count: counts[row] as u32, sides: sides[row] as u32, keep };
        throw.result(|die| addresses.of(row, site, die / 2)[die as usize % 2])
    });
}

impl Addresses {
    #[inline(always)]
    fn of(&self, row: usize, site: u32, pair: u32) -> [u32; 2] {
        let moment = Moment([self.moments[0][row], self.moments[1][row]]);
        moment.words([self.keys[0][row], self.keys[1][row]], site, pair)
    }

    #[inline(always)]
    fn words(&self, rows: usize, site: u32, pair: u32) -> [[u32; WIDTH]; 2] {
        let [mut first, mut second] = [[0; WIDTH]; 2];
        for row in 0..rows {
            [first[row], second[row]] = self.of(row, site, pair);
        }
        [first, second]
    }
}
