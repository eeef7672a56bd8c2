//! Counts how often each number occurs. Numbers are queued a vector at a time and counted later,
//! so that the counting never waits for them.

use fearless_simd::prelude::*;

use crate::engine::simd::lanes::{MOST_LANES, Mask, Word, lanes};

const QUEUE_LEN: usize = 1024;

pub struct Histogram {
    queue: Box<[i32; QUEUE_LEN + MOST_LANES]>,
    queued: usize,
    /// As long as the greatest number needs, rounded up to a power of two.
    counts: Vec<u64>,
}

impl Histogram {
    pub fn new() -> Self {
        Self { queue: Box::new([0; _]), queued: 0, counts: Vec::new() }
    }

    #[inline(always)]
    pub fn add_all<S: Simd>(&mut self, numbers: Word<S>) {
        // Among vector work, as much counting as this costs next to nothing.
        if let Some(rest) = self.queued.checked_sub(lanes::<S>()) {
            count(&self.queue[rest % QUEUE_LEN..][..lanes::<S>()], &mut self.counts);
            self.queued = rest;
        }
        self.enqueue::<S>(numbers.0, [lanes::<S>() / 2; 2]);
    }

    #[inline(always)]
    pub fn add_some<S: Simd>(&mut self, mask: Mask<S>, numbers: Word<S>) {
        let [first, second] = mask.widen().0;
        self.enqueue::<S>(
            [numbers.0[0].compress(first), numbers.0[1].compress(second)],
            [first.to_bitmask().count_ones() as usize, second.to_bitmask().count_ones() as usize],
        );
    }

    /// Queues the first `counts` numbers of each vector. The others must be 0.
    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, numbers: [S::i32s; 2], counts: [usize; 2]) {
        let (queued, half) = (self.queued % QUEUE_LEN, lanes::<S>() / 2);
        numbers[0].store_slice(&mut self.queue[queued..][..half]);
        numbers[1].store_slice(&mut self.queue[queued + counts[0]..][..half]);
        self.queued = queued + counts[0] + counts[1];
        let is_short = (numbers[0] | numbers[1]).simd_gt(self.counts.len() as i32 - 1).any_true();
        if is_short || self.queued >= QUEUE_LEN {
            self.drain_queue();
        }
    }

    #[cold]
    #[inline(never)]
    fn drain_queue(&mut self) {
        let queue = &self.queue[..std::mem::take(&mut self.queued)];
        let all_bits = queue.iter().fold(0, |bits, &number| bits | number as u32) as usize;
        if all_bits >= self.counts.len() {
            self.counts.resize((all_bits + 1).next_power_of_two(), 0);
        }
        count(queue, &mut self.counts);
    }

    /// Each number that occurred since the last call, and how often.
    pub fn take(&mut self) -> impl Iterator<Item = (usize, u64)> + use<> {
        self.drain_queue();
        std::mem::take(&mut self.counts).into_iter().enumerate().filter(|(_, count)| *count > 0)
    }
}

#[inline(always)]
fn count(numbers: &[i32], counts: &mut [u64]) {
    // The mask changes nothing, but it spares each number a check of the bounds.
    let last = counts.len() - 1;
    let counts = &mut counts[..=last];
    for &number in numbers {
        counts[number as u32 as usize & last] += 1;
    }
}
