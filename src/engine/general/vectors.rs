//! All that the engine does with vector instructions, for up to [`WIDTH`] rows at a time.

use fearless_simd::Simd;

use crate::engine::code::{Code, Column, Registers, WIDTH};
use crate::engine::dice::InitiativeRoll;
use crate::engine::dice::layout::{self, BLOCK_WORDS};
use crate::engine::simd::lanes::{Word, lanes};
use crate::engine::simd::sorting;
use crate::engine::simd::streams::Streams;
use crate::model::Compiled;

/// For each row, a battle and a place in its stream.
pub struct Requests {
    pub rows: usize,
    /// The halves of the battle's number.
    pub battles: [[i32; WIDTH]; 2],
    pub blocks: [i32; WIDTH],
    /// How many words of the first block to pass over: a multiple of those that are wanted.
    pub skipped: [i32; WIDTH],
}

/// A round's luck and order, for each row.
pub struct Order {
    pub words: Vec<Column<i32>>,
    /// By member, and once they are sorted, by place in the order.
    pub initiatives: Vec<Column<f64>>,
    /// Tie-breaks, each with its member in the low byte.
    pub ties: Vec<Column<i64>>,
    network: Vec<[u8; 2]>,
    die: i32,
}

impl Order {
    pub fn new(scenario: &Compiled) -> Self {
        let supers = scenario.seat_count();
        Self {
            words: vec![Column([0; WIDTH]); layout::words_a_round(supers).max(BLOCK_WORDS)],
            initiatives: vec![Column([0.0; WIDTH]); supers],
            ties: vec![Column([0; WIDTH]); supers],
            network: sorting::network(supers),
            die: scenario.laws().initiative_die,
        }
    }
}

/// Hides the kind of CPU, so that the rest of the engine is compiled once.
pub trait Vectors {
    fn set_constants(&self, code: &Code, registers: &mut Registers);

    /// The registers of constants and reads are already filled.
    fn run(&self, code: &Code, rows: usize, registers: &mut Registers);

    /// Fills the first `count` of `words`, which has room for whole blocks.
    fn draw(&mut self, requests: &Requests, count: usize, words: &mut [Column<i32>]);

    /// Adds the built-in die to the initiatives, and sorts them.
    fn sort(&self, order: &mut Order);
}

pub struct Instructions<S: Simd> {
    simd: S,
    streams: Streams<S>,
}

impl<S: Simd> Instructions<S> {
    pub fn new(simd: S, seed: u64) -> Self {
        Self { simd, streams: Streams::new(simd, seed) }
    }

    #[inline(always)]
    fn draw_blocks(&mut self, requests: &Requests, words: &mut [Column<i32>]) {
        let (simd, [low, high]) = (self.simd, &requests.battles);
        let mut block = [Word::splat(simd, 0); BLOCK_WORDS];
        for row in (0..requests.rows).step_by(lanes::<S>()) {
            self.streams
                .set_battles([Word::load(simd, &low[row..]), Word::load(simd, &high[row..])]);
            for (later, columns) in words.chunks_mut(BLOCK_WORDS).enumerate() {
                let numbers = Word::load(simd, &requests.blocks[row..]) + later as i32;
                self.streams.fill(&mut block, &numbers);
                for (column, word) in columns.iter_mut().zip(&block) {
                    word.store(&mut column.0[row..]);
                }
            }
        }
    }
}

impl<S: Simd> Vectors for Instructions<S> {
    fn set_constants(&self, code: &Code, registers: &mut Registers) {
        self.simd.vectorize(
            #[inline(always)]
            || code.set_constants(registers),
        );
    }

    fn run(&self, code: &Code, rows: usize, registers: &mut Registers) {
        code.run(self.simd, rows, registers);
    }

    fn draw(&mut self, requests: &Requests, count: usize, words: &mut [Column<i32>]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.draw_blocks(requests, &mut words[..count.next_multiple_of(BLOCK_WORDS)]);
                for later in count..if count.is_power_of_two() { BLOCK_WORDS } else { 0 } {
                    let (word, skipped) = (later % count, (later - later % count) as i32);
                    for row in (0..WIDTH).step_by(lanes::<S>()) {
                        let is_it = Word::load(self.simd, &requests.skipped[row..]).eq(skipped);
                        let found = Word::load(self.simd, &words[later].0[row..])
                            .when(is_it, Word::load(self.simd, &words[word].0[row..]));
                        found.store(&mut words[word].0[row..]);
                    }
                }
            },
        );
    }

    fn sort(&self, order: &mut Order) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                order.roll();
                order.sort();
            },
        );
    }
}

impl Order {
    #[inline(always)]
    fn roll(&mut self) {
        let first = self.words[0].0;
        for (member, (values, ties)) in self.initiatives.iter_mut().zip(&mut self.ties).enumerate()
        {
            let (own, mut sums) = (self.words[layout::initiative_word(member)].0, values.0);
            for row in 0..WIDTH {
                let words = [first[row] as u32, own[row] as u32];
                let InitiativeRoll { roll, tie_break } =
                    InitiativeRoll::new(words, member, self.die);
                sums[row] += f64::from(roll);
                ties.0[row] = (tie_break << u8::BITS | member as u32).into();
            }
            values.0 = sums;
        }
    }

    #[inline(always)]
    fn sort(&mut self) {
        for &[one, other] in &self.network {
            let places = [usize::from(one), usize::from(other)];
            let values = self.initiatives.get_disjoint_mut(places).expect("two places");
            let ties = self.ties.get_disjoint_mut(places).expect("two places");
            let ([first, second], [first_ties, second_ties]) = (values, ties);
            put_in_order(&mut first.0, &mut second.0, &mut first_ties.0, &mut second_ties.0);
        }
    }
}

/// The greater of each row goes first.
#[inline(always)]
fn put_in_order(
    first: &mut [f64; WIDTH],
    second: &mut [f64; WIDTH],
    first_ties: &mut [i64; WIDTH],
    second_ties: &mut [i64; WIDTH],
) {
    for row in 0..WIDTH {
        let (x, y, x_tie, y_tie) = (first[row], second[row], first_ties[row], second_ties[row]);
        let swaps = (x < y) | ((x == y) & (x_tie < y_tie));
        // Of a plain choice the compiler makes masked stores, which are slow on AMD's AVX2.
        let (mask, x, y) = (u64::from(swaps).wrapping_neg(), x.to_bits(), y.to_bits());
        let (change, tie_change) = ((x ^ y) & mask, (x_tie ^ y_tie) & mask as i64);
        (first[row], second[row]) = (f64::from_bits(x ^ change), f64::from_bits(y ^ change));
        (first_ties[row], second_ties[row]) = (x_tie ^ tie_change, y_tie ^ tie_change);
    }
}
