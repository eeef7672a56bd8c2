//! All that the engine does with vector instructions. Each loop has a fixed length, and the
//! compiler makes the vectors.

use fearless_simd::Simd;

use super::code::{Code, Line};
use crate::dice::layout::BLOCK_WORDS;
use crate::dice::{Moment, share};
use crate::formula::{Keep, Op, Throw};
use crate::kernel::dice::Streams;
use crate::kernel::lanes::{Word, lanes};

/// How many rows code runs over at one go.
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

/// A block of a battle's stream, and where to put it.
pub struct Request {
    pub battle: u64,
    pub block: u32,
    pub place: usize,
}

/// Hides the kind of CPU, so that the rest of the engine is compiled once.
pub trait Vectors {
    /// The registers of constants and reads are already filled.
    fn run(&self, code: &Code, registers: &mut [Values], addresses: &Addresses);

    fn draw(&mut self, requests: &[Request], blocks: &mut [[u32; BLOCK_WORDS]]);
}

pub struct Instructions<S: Simd> {
    simd: S,
    streams: Streams<S>,
}

impl<S: Simd> Instructions<S> {
    pub fn new(simd: S, seed: u64) -> Self {
        Self { simd, streams: Streams::new(simd, seed) }
    }
}

impl<S: Simd> Vectors for Instructions<S> {
    fn run(&self, code: &Code, registers: &mut [Values], addresses: &Addresses) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (register, line) in
                    code.lines.iter().enumerate().skip(code.constants + code.reads)
                {
                    let (earlier, rest) = registers.split_at_mut(register);
                    rest[0] = run_line(line, earlier, addresses);
                }
            },
        );
    }

    fn draw(&mut self, requests: &[Request], blocks: &mut [[u32; BLOCK_WORDS]]) {
        let mut numbers = Word::splat(self.simd, 0);
        let mut drawn = [numbers; BLOCK_WORDS];
        for requests in requests.chunks(lanes::<S>()) {
            for (lane, request) in requests.iter().enumerate() {
                self.streams.set_battle(lane, request.battle);
                numbers.set(lane, request.block as i32);
            }
            self.streams.fill(&mut drawn, &numbers);
            for (lane, request) in requests.iter().enumerate() {
                for (word, all) in blocks[request.place].iter_mut().zip(&drawn) {
                    *word = all.get(lane) as u32;
                }
            }
        }
    }
}

/// An expression of `row`, for each row.
macro_rules! each {
    ($row:ident => $value:expr) => {{
        let mut values = [0.0; WIDTH];
        for $row in 0..WIDTH {
            values[$row] = $value;
        }
        Values(values)
    }};
}

#[inline(always)]
fn run_line(line: &Line, registers: &[Values], addresses: &Addresses) -> Values {
    match *line {
        Line::Constant(_) | Line::Read(_) => unreachable!("these come first"),
        Line::Apply(op, [x, y, z]) => apply(op, &registers[x].0, &registers[y].0, &registers[z].0),
        Line::Word { site } => {
            let [words, _] = addresses.words(site, 0);
            each!(row => words[row].into())
        }
        Line::Dice { keep, site, operands: [counts, sides] } => {
            roll(keep, site, &registers[counts].0, &registers[sides].0, addresses)
        }
        Line::Lookup(ref chart, [rows, columns]) => {
            let (rows, columns) = (&registers[rows].0, &registers[columns].0);
            each!(row => chart.get(rows[row] as u16 as usize, columns[row] as u16 as usize).unwrap_or_default())
        }
    }
}

#[inline(always)]
fn apply(op: Op, x: &[f64; WIDTH], y: &[f64; WIDTH], z: &[f64; WIDTH]) -> Values {
    macro_rules! one_loop_each {
        ($($op:ident)*) => {
            match op {
                $(Op::$op => each!(row => Op::$op.apply(x[row], y[row], z[row])),)*
            }
        };
    }
    one_loop_each!(
        Negate Not Abs Floor Ceil Round Sqrt Add Subtract Multiply Divide Quotient Remainder Power
        Min Max Less AtMost Greater AtLeast Equal Unequal And Or Clamp Choose
    )
}

#[inline(always)]
fn roll(
    keep: Keep,
    site: u32,
    counts: &[f64; WIDTH],
    sides: &[f64; WIDTH],
    addresses: &Addresses,
) -> Values {
    let mut most = 0.0;
    for &count in counts {
        most = if count > most { count } else { most };
    }
    let (mut totals, mut words) = (Values([0.0; WIDTH]), [[0; WIDTH]; 2]);
    if !matches!(keep, Keep::All | Keep::Highest(1) | Keep::Lowest(1)) {
        return roll_and_sort(keep, site, counts, sides, addresses);
    }
    for die in 0..most as u32 {
        if die % 2 == 0 {
            words = addresses.words(site, die / 2);
        }
        // The product has at most 53 bits, so this is `Throw::face`.
        let words = &words[die as usize % 2];
        let faces = each!(row => share(words[row], sides[row]).floor() + 1.0).0;
        let sums = totals.0;
        let with_it = match keep {
            Keep::Highest(_) => each!(row => Op::Max.apply(sums[row], faces[row], 0.0)),
            Keep::Lowest(_) if die > 0 => each!(row => Op::Min.apply(sums[row], faces[row], 0.0)),
            _ => each!(row => sums[row] + faces[row]),
        };
        totals =
            each!(row => if f64::from(die) < counts[row] { with_it.0[row] } else { sums[row] });
    }
    totals
}

#[inline(never)]
fn roll_and_sort(
    keep: Keep,
    site: u32,
    counts: &[f64; WIDTH],
    sides: &[f64; WIDTH],
    addresses: &Addresses,
) -> Values {
    each!(row => {
        let throw = Throw::Dice { count: counts[row] as u32, sides: sides[row] as u32, keep };
        throw.result(|die| addresses.of(row, site, die / 2)[die as usize % 2])
    })
}

impl Addresses {
    #[inline(always)]
    fn of(&self, row: usize, site: u32, pair: u32) -> [u32; 2] {
        let moment = Moment([self.moments[0][row], self.moments[1][row]]);
        moment.words([self.keys[0][row], self.keys[1][row]], site, pair)
    }

    #[inline(always)]
    fn words(&self, site: u32, pair: u32) -> [[u32; WIDTH]; 2] {
        let [mut first, mut second] = [[0; WIDTH]; 2];
        for row in 0..WIDTH {
            [first[row], second[row]] = self.of(row, site, pair);
        }
        [first, second]
    }
}
