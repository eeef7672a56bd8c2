//! All that the engine does with vector instructions.

use fearless_simd::Simd;

use crate::dice::layout::BLOCK_WORDS;
use crate::kernel::code::{Addresses, Code, Values, WIDTH};
use crate::kernel::dice::Streams;
use crate::kernel::lanes::{Word, lanes};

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
            || code.run(WIDTH, registers, addresses),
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
