//! All that the engine does with vector instructions.

use fearless_simd::prelude::*;

use super::columns::ByTeam;
use super::marks::{Marks, Reach};
use super::order::Order;
use super::picking::{Candidates, Measure, Test};
use super::state::State;
use super::{Row, Stage};
use crate::engine::code::{Addresses, Code, Column, Registers, WIDTH};
use crate::engine::dice::layout::BLOCK_WORDS;
use crate::engine::simd::lanes::{Word, lanes};
use crate::engine::simd::streams::Streams;

/// For each row, a battle and a place in its stream.
pub struct Requests {
    pub rows: usize,
    /// The halves of the battle's number.
    pub battles: [[i32; WIDTH]; 2],
    pub blocks: [i32; WIDTH],
    /// How many words of the first block to pass over: a multiple of those that are wanted.
    pub skipped: [i32; WIDTH],
}

/// Hides the kind of CPU, so that the rest of the engine is compiled once.
pub trait Vectors {
    fn set_constants(&self, code: &Code, rows: usize, registers: &mut Registers);

    /// The registers of constants and reads are already filled.
    fn run(&self, code: &Code, rows: usize, registers: &mut Registers);

    /// A bit for each value that is not 0.
    fn nonzero(&self, values: &[i32; WIDTH]) -> u64;

    fn address(&self, state: &State, rows: &[Row], stage: Stage, addresses: &mut Addresses);

    /// Fills the first `count` of `words`, which has room for whole blocks.
    fn draw(&mut self, requests: &Requests, count: usize, words: &mut [Column<i32>]);

    fn sort(&self, order: &mut Order, rows: usize);

    /// The rows are aimed at the first of a team.
    fn aim(&self, candidates: Candidates, rows: &mut [Row], measure: Measure);

    fn narrow(&self, test: Test, reach: Reach, rows: &[Row], marks: &mut ByTeam<Marks>);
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
    fn set_constants(&self, code: &Code, rows: usize, registers: &mut Registers) {
        self.simd.vectorize(
            #[inline(always)]
            || code.set_constants_for(rows, registers),
        );
    }

    fn run(&self, code: &Code, rows: usize, registers: &mut Registers) {
        code.run(self.simd, rows, registers);
    }

    fn nonzero(&self, values: &[i32; WIDTH]) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut zeros = 0;
                for first in (0..WIDTH).step_by(S::i32s::LEN) {
                    let some = S::i32s::from_slice(self.simd, &values[first..][..S::i32s::LEN]);
                    zeros |= some.simd_eq(0).to_bitmask() << first;
                }
                !zeros
            },
        )
    }

    fn address(&self, state: &State, rows: &[Row], stage: Stage, addresses: &mut Addresses) {
        self.simd.vectorize(
            #[inline(always)]
            || state.address(self.simd, rows, stage, addresses),
        );
    }

    fn draw(&mut self, requests: &Requests, count: usize, words: &mut [Column<i32>]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.draw_blocks(requests, &mut words[..count.next_multiple_of(BLOCK_WORDS)]);
                for later in count..if count.is_power_of_two() { BLOCK_WORDS } else { 0 } {
                    let (word, skipped) = (later % count, (later - later % count) as i32);
                    for row in (0..requests.rows).step_by(lanes::<S>()) {
                        let is_it = Word::load(self.simd, &requests.skipped[row..]).eq(skipped);
                        let found = Word::load(self.simd, &words[later].0[row..])
                            .when(is_it, Word::load(self.simd, &words[word].0[row..]));
                        found.store(&mut words[word].0[row..]);
                    }
                }
            },
        );
    }

    fn sort(&self, order: &mut Order, rows: usize) {
        self.simd.vectorize(
            #[inline(always)]
            || order.sort(self.simd, rows),
        );
    }

    fn aim(&self, candidates: Candidates, rows: &mut [Row], measure: Measure) {
        self.simd.vectorize(
            #[inline(always)]
            || candidates.aim(self.simd, rows, measure),
        );
    }

    fn narrow(&self, test: Test, reach: Reach, rows: &[Row], marks: &mut ByTeam<Marks>) {
        self.simd.vectorize(
            #[inline(always)]
            || test.narrow(self.simd, reach, rows, marks),
        );
    }
}
