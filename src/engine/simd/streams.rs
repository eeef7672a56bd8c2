//! ChaCha8 with a stream and a block of its own in each lane.

use fearless_simd::prelude::*;

use super::avx2;
use super::lanes::{Int, Mask, Word, can_shuffle, lanes};
use crate::engine::dice::layout::{self, BLOCK_WORDS};

const CONSTANT: [u8; 16] = *b"expand 32-byte k";

pub type Block<S> = [Word<S>; BLOCK_WORDS];
type State<S> = [<S as Simd>::i32s; BLOCK_WORDS];

pub struct Streams<S: Simd> {
    simd: S,
    seed: u64,
    /// The low and high halves of each lane's stream.
    halves: [Word<S>; 2],
    /// The shuffles that turn a word by one byte and by two. If it knows them, the compiler
    /// shuffles both sides of an XOR instead of its result.
    byte_turns: [S::u8s; 2],
}

impl<S: Simd> Streams<S> {
    pub fn new(simd: S, seed: u64) -> Self {
        let turn = |by| S::u8s::from_fn(simd, |byte| (byte & 12 | (byte + 4 - by) & 3) as u8);
        Self { simd, seed, halves: [Word::splat(simd, 0); 2], byte_turns: [turn(1), turn(2)] }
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

    /// Each lane's block number `numbers`.
    #[inline(always)]
    pub fn fill(&self, block: &mut Block<S>, numbers: &Word<S>) {
        self.draw(block, numbers, &self.halves, 2);
    }

    /// [`Self::fill`] for the first `words` of the `wanted` lanes, which costs half as much if they
    /// fit one vector.
    #[inline(always)]
    pub fn fill_some(
        &self,
        block: &mut Block<S>,
        numbers: &Word<S>,
        wanted: Mask<S>,
        words: usize,
    ) {
        if !can_shuffle::<S>() || 2 * wanted.bits().count_ones() as usize > lanes::<S>() {
            return self.fill(block, numbers);
        }
        let [staying, lodging] = wanted.widen().0;
        let mut address = [*numbers, self.halves[0], self.halves[1]];
        for Word([first, second]) in &mut address {
            *first = staying.select(*first, second.compress(lodging).expand(!staying));
        }
        let [numbers, halves @ ..] = &address;
        self.draw(block, numbers, halves, 1);
        for Word([first, second]) in &mut block[..words] {
            *second = first.compress(!staying).expand(lodging);
        }
    }

    /// Kept out of line: it needs every register.
    #[inline(never)]
    fn draw(
        &self,
        block: &mut Block<S>,
        number: &Word<S>,
        [low, high]: &[Word<S>; 2],
        vectors: usize,
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                // A vector on the stack aligns it. Otherwise a spill may straddle two pages, which
                // doubles the time.
                std::hint::black_box(&S::i32s::splat(self.simd, 0));
                // Worked out here, so that the compiler sees the key's zeros.
                let key = layout::key(self.seed);
                for vector in 0..vectors.min(2) {
                    let mut start = [S::i32s::splat(self.simd, 0); BLOCK_WORDS];
                    for (word, start) in start[..12].iter_mut().enumerate() {
                        let bytes =
                            if word < 4 { &CONSTANT[4 * word..] } else { &key[4 * word - 16..] };
                        *start =
                            S::i32s::splat(self.simd, i32::from_le_bytes(bytes.as_chunks().0[0]));
                    }
                    start[12] = number.0[vector];
                    [start[14], start[15]] = [low.0[vector], high.0[vector]];
                    let mut state = start;
                    // Apart from the loop, the first is spared its sums of zeros.
                    self.double_round(&mut state);
                    for _ in 1..4 {
                        self.double_round(&mut state);
                    }
                    for word in 0..BLOCK_WORDS {
                        block[word].0[vector] = state[word] + start[word];
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn double_round(&self, state: &mut State<S>) {
        self.quarter_round(state, [0, 4, 8, 12]);
        self.quarter_round(state, [1, 5, 9, 13]);
        self.quarter_round(state, [2, 6, 10, 14]);
        self.quarter_round(state, [3, 7, 11, 15]);
        self.quarter_round(state, [0, 5, 10, 15]);
        self.quarter_round(state, [1, 6, 11, 12]);
        self.quarter_round(state, [2, 7, 8, 13]);
        self.quarter_round(state, [3, 4, 9, 14]);
    }

    #[inline(always)]
    fn quarter_round(&self, state: &mut State<S>, [a, b, c, d]: [usize; 4]) {
        self.mix(state, [a, b, d], 16);
        self.mix(state, [c, d, b], 12);
        self.mix(state, [a, b, d], 8);
        self.mix(state, [c, d, b], 7);
    }

    #[inline(always)]
    fn mix(&self, state: &mut State<S>, [sum, addend, turned]: [usize; 3], bits: u32) {
        state[sum] += state[addend];
        let mixed = (state[turned] ^ state[sum]).cast_unsigned();
        state[turned] = if avx2::is_used::<S>() && bits.is_multiple_of(8) {
            mixed.swizzle_dyn_within_blocks(self.byte_turns[bits as usize / 8 - 1]).cast_signed()
        } else {
            (mixed << bits | mixed >> (32 - bits)).cast_signed()
        };
    }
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
