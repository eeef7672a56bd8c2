//! ChaCha8 with a stream and a block of its own in each lane.

use fearless_simd::prelude::*;

use super::lanes::{Int, Word};
use crate::dice::layout::{self, BLOCK_WORDS};

pub type Block<S> = [Word<S>; BLOCK_WORDS];
type State<S> = [<S as Simd>::i32s; BLOCK_WORDS];

pub struct Streams<S: Simd> {
    simd: S,
    /// The constant and the key.
    shared: [i32; 12],
    /// The low and high halves of each lane's stream.
    halves: [Word<S>; 2],
}

impl<S: Simd> Streams<S> {
    pub fn new(simd: S, seed: u64) -> Self {
        let bytes = [b"expand 32-byte k".as_slice(), &layout::key(seed)].concat();
        let shared = std::array::from_fn(|word| i32::from_le_bytes(bytes.as_chunks().0[word]));
        Self { simd, shared, halves: [Word::splat(simd, 0); 2] }
    }

    #[inline(always)]
    pub fn set_battle(&mut self, lane: usize, battle: u64) {
        self.halves[0].set(lane, battle as i32);
        self.halves[1].set(lane, (battle >> 32) as i32);
    }

    #[inline(always)]
    pub fn set_battles(&mut self, halves: [Word<S>; 2]) {
        self.halves = halves;
    }

    #[inline(always)]
    pub fn battle(&self, lane: usize) -> u64 {
        u64::from(self.halves[0].get(lane) as u32)
            | u64::from(self.halves[1].get(lane) as u32) << 32
    }

    /// Each lane's block number `numbers`. Kept out of line: it needs every register.
    #[inline(never)]
    pub fn fill(&self, block: &mut Block<S>, numbers: &Word<S>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for vector in 0..2 {
                    let mut start = [S::i32s::splat(self.simd, 0); BLOCK_WORDS];
                    for (word, &value) in start.iter_mut().zip(&self.shared) {
                        *word = S::i32s::splat(self.simd, value);
                    }
                    start[12] = numbers.0[vector];
                    [start[14], start[15]] = [self.halves[0].0[vector], self.halves[1].0[vector]];
                    let mut state = start;
                    for _ in 0..4 {
                        double_round::<S>(&mut state);
                    }
                    for word in 0..BLOCK_WORDS {
                        block[word].0[vector] = state[word] + start[word];
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn double_round<S: Simd>(state: &mut State<S>) {
    quarter_round::<S>(state, [0, 4, 8, 12]);
    quarter_round::<S>(state, [1, 5, 9, 13]);
    quarter_round::<S>(state, [2, 6, 10, 14]);
    quarter_round::<S>(state, [3, 7, 11, 15]);
    quarter_round::<S>(state, [0, 5, 10, 15]);
    quarter_round::<S>(state, [1, 6, 11, 12]);
    quarter_round::<S>(state, [2, 7, 8, 13]);
    quarter_round::<S>(state, [3, 4, 9, 14]);
}

#[inline(always)]
fn quarter_round<S: Simd>(state: &mut State<S>, [a, b, c, d]: [usize; 4]) {
    mix::<S>(state, [a, b, d], 16);
    mix::<S>(state, [c, d, b], 12);
    mix::<S>(state, [a, b, d], 8);
    mix::<S>(state, [c, d, b], 7);
}

#[inline(always)]
fn mix<S: Simd>(state: &mut State<S>, [sum, addend, turned]: [usize; 3], bits: u32) {
    state[sum] += state[addend];
    let mixed = (state[turned] ^ state[sum]).cast_unsigned();
    state[turned] = (mixed << bits | mixed >> (32 - bits)).cast_signed();
}

/// A word of the stream in each lane, or what earlier rolls left of it.
#[derive(Clone, Copy)]
pub struct Luck<S: Simd> {
    pub low: Int<S>,
    pub high: Int<S>,
}

impl<S: Simd> Luck<S> {
    #[inline(always)]
    pub fn new(word: Word<S>) -> Self {
        let (low, high) = word.halves();
        Self { low, high }
    }

    /// [`layout::split`], as a long multiplication in 16-bit digits.
    #[inline(always)]
    pub fn split(self, sides: Int<S>) -> (Int<S>, Self) {
        let carried = self.low.high_product(sides);
        let rest = Self { low: self.low * sides, high: self.high * sides + carried };
        let mut roll = self.high.high_product(sides);
        roll.add_in((rest.high ^ i16::MIN).lt(carried ^ i16::MIN), 1);
        (roll, rest)
    }
}
