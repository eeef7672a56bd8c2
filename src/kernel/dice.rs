//! ChaCha8 with a stream and a block of its own in each lane.

use fearless_simd::Simd;

use super::lanes::{Int, Operand};
use crate::dice::layout::{self, BLOCK_WORDS};

pub type Block<S> = [Int<S>; BLOCK_WORDS];

pub struct Streams<S: Simd> {
    simd: S,
    /// The constant and the key.
    shared: [i32; 12],
    /// The low and high halves of each lane's stream.
    halves: [Int<S>; 2],
}

impl<S: Simd> Streams<S> {
    pub fn new(simd: S, seed: u64) -> Self {
        let bytes = [b"expand 32-byte k".as_slice(), &layout::key(seed)].concat();
        let shared = std::array::from_fn(|word| i32::from_le_bytes(bytes.as_chunks().0[word]));
        Self { simd, shared, halves: [Int::splat(simd, 0); 2] }
    }

    #[inline(always)]
    pub fn set_battle(&mut self, lane: usize, battle: u64) {
        self.halves[0].set(lane, battle as i32);
        self.halves[1].set(lane, (battle >> 32) as i32);
    }

    #[inline(always)]
    pub fn battle(&self, lane: usize) -> u64 {
        u64::from(self.halves[0].get(lane) as u32)
            | u64::from(self.halves[1].get(lane) as u32) << 32
    }

    /// Each lane's block number `numbers`. Kept out of line: it needs every register.
    #[inline(never)]
    pub fn fill(&self, block: &mut Block<S>, numbers: &Int<S>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut start = [Int::splat(self.simd, 0); BLOCK_WORDS];
                for (word, &value) in start.iter_mut().zip(&self.shared) {
                    *word = Int::splat(self.simd, value);
                }
                [start[12], start[14], start[15]] = [*numbers, self.halves[0], self.halves[1]];
                let mut state = start;
                for _ in 0..4 {
                    double_round(&mut state);
                }
                for word in 0..BLOCK_WORDS {
                    block[word] = state[word] + start[word];
                }
            },
        );
    }
}

#[inline(always)]
fn double_round<S: Simd>(state: &mut Block<S>) {
    quarter_round(state, [0, 4, 8, 12]);
    quarter_round(state, [1, 5, 9, 13]);
    quarter_round(state, [2, 6, 10, 14]);
    quarter_round(state, [3, 7, 11, 15]);
    quarter_round(state, [0, 5, 10, 15]);
    quarter_round(state, [1, 6, 11, 12]);
    quarter_round(state, [2, 7, 8, 13]);
    quarter_round(state, [3, 4, 9, 14]);
}

#[inline(always)]
fn quarter_round<S: Simd>(state: &mut Block<S>, [a, b, c, d]: [usize; 4]) {
    mix(state, [a, b, d], 16);
    mix(state, [c, d, b], 12);
    mix(state, [a, b, d], 8);
    mix(state, [c, d, b], 7);
}

#[inline(always)]
fn mix<S: Simd>(state: &mut Block<S>, [sum, addend, turned]: [usize; 3], bits: u32) {
    state[sum] = state[sum] + state[addend];
    state[turned] = (state[turned] ^ state[sum]).rotate_left(bits);
}

/// [`layout::split`] without a 64-bit product, for fewer than 2^15 sides.
#[inline(always)]
pub fn split<S: Simd>(word: Int<S>, sides: impl Operand<Int<S>>) -> (Int<S>, Int<S>) {
    let sides = sides.like(word);
    let rest = word * sides;
    // The high half's product falls short of the whole one's top 48 bits by less than `sides`.
    ((word.shift_down(16) * sides - rest.shift_down(16) + 0xffff).shift_down(16), rest)
}
