//! Blocks of dice that a thread keeps while it plays the same few battles again and again, as for
//! the small points of a sweep. Reading a block is faster than ChaCha.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;

use crate::engine::dice::layout::BLOCK_WORDS;
use crate::engine::simd::lanes::{Mask, Word, lanes};
use crate::engine::simd::streams::{Block, Streams};

/// A megabyte: more would not stay in the cache.
const MOST_BLOCKS: usize = 1 << 14;
/// With room for fewer blocks than this to a battle, some lane would mostly be past them.
const FEWEST_A_BATTLE: u64 = 16;
/// Keeping blocks costs more than it saves unless they are read a few times.
const REPEATS_BEFORE_KEEPING: u64 = 3;

thread_local!(static LATEST: Cell<DiceCache> = Cell::default());

#[derive(Default)]
pub struct DiceCache {
    seed: u64,
    battles: Range<u64>,
    repeats: u64,
    /// Every battle's first block, then every battle's second, and so on.
    blocks: Vec<[i32; BLOCK_WORDS]>,
}

impl DiceCache {
    /// This thread's, if it is worth using for these battles.
    pub fn take(seed: u64, battles: &Range<u64>) -> Option<Self> {
        let mut cache = LATEST.take();
        if (cache.seed, &cache.battles) != (seed, battles) {
            cache = Self { seed, battles: battles.clone(), ..Self::default() };
        }
        cache.repeats += 1;
        let fits = battles.end - battles.start <= MOST_BLOCKS as u64 / FEWEST_A_BATTLE;
        if fits && cache.repeats > REPEATS_BEFORE_KEEPING {
            return Some(cache);
        }
        cache.give_back();
        None
    }

    pub fn give_back(self) {
        LATEST.set(self);
    }

    /// Does [`Streams::fill`] for the `playing` lanes, unless one is too far into its battle.
    #[inline(never)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        streams: &Streams<S>,
        block: &mut Block<S>,
        numbers: &Word<S>,
        playing: &Mask<S>,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let count = (self.battles.end - self.battles.start) as usize;
                let place =
                    *numbers * count as i32 + streams.low_halves() - self.battles.start as i32;
                let place = place.only(playing.widen());
                while place.gt(self.blocks.len() as i32 - 1).any() {
                    if self.blocks.len() + count > MOST_BLOCKS {
                        return false;
                    }
                    self.draw_next_blocks(simd, block);
                }
                // A battle's block is a row, and a word of all lanes a column.
                let len = lanes::<S>() / 2;
                for vector in 0..2 {
                    let mut rows = [&self.blocks[0]; BLOCK_WORDS];
                    for (row, &place) in rows.iter_mut().zip(place.0[vector].as_slice()) {
                        *row = &self.blocks[place as usize];
                    }
                    for first in (0..BLOCK_WORDS).step_by(len) {
                        let mut square = [place.0[0]; BLOCK_WORDS];
                        for row in 0..len {
                            square[row] = S::i32s::from_slice(simd, &rows[row][first..first + len]);
                        }
                        for _ in 0..len.ilog2() {
                            let before = square;
                            for row in 0..len / 2 {
                                (square[2 * row], square[2 * row + 1]) =
                                    before[row].interleave(before[row + len / 2]);
                            }
                        }
                        for word in 0..len {
                            block[first + word].0[vector] = square[word];
                        }
                    }
                }
                true
            },
        )
    }

    #[cold]
    fn draw_next_blocks<S: Simd>(&mut self, simd: S, scratch: &mut Block<S>) {
        let (Range { start, end }, mut streams) =
            (self.battles.clone(), Streams::new(simd, self.seed));
        let number = Word::splat(simd, (self.blocks.len() as u64 / (end - start)) as i32);
        for first in (start..end).step_by(lanes::<S>()) {
            let used = 0..lanes::<S>().min((end - first) as usize);
            used.clone().for_each(|lane| streams.set_battle(lane, first + lane as u64));
            streams.fill(scratch, &number);
            self.blocks.extend(used.map(|lane| scratch.each_ref().map(|word| word.get(lane))));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::engine::tally::Detail;
    use crate::engine::{Engine, play};
    use crate::model::samples::{assemble, hero};
    use crate::model::{Power, Rules};

    #[test]
    fn kept_dice_play_as_fresh_ones_do() {
        let (detail, go_on) = (Detail { actions: true, records: true }, AtomicBool::new(false));
        let across_32_bits = (1 << 32) - 500..(1 << 32) + 500;
        for (seed, battles) in [(1, 0..37), (2, 0..37), (2, 1..37), (2, across_32_bits)] {
            // The hardiest outlast the blocks that there is room for.
            for endurance in [20, 30, 40, 50, 60, 70, 110, 25] {
                let team = |x| vec![hero([50, endurance, 50, 50], x, &[0])];
                let powers = vec![Power::plain("punch")];
                let scenario = assemble(Rules::default(), powers, [team(0.0), team(9.0)]);
                let on = |engine| {
                    let played =
                        play(engine, scenario.compiled(), seed, battles.clone(), detail, &go_on);
                    played.unwrap().0
                };
                let expected = on(Engine::Scalar);
                for engine in [Engine::Portable, Engine::Avx2, Engine::Avx512] {
                    assert!(!engine.is_available() || on(engine) == expected, "{engine}");
                }
            }
            let cache = DiceCache::take(seed, &battles).unwrap();
            let is_full = cache.blocks.len() + battles.clone().count() > MOST_BLOCKS;
            assert!(!cache.blocks.is_empty() && (is_full || battles.count() < 1000));
            cache.give_back();
        }
    }
}
