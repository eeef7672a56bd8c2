//! Counts how often each number occurs. Numbers are queued a vector at a time, and counted in a
//! tight loop now and then.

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

    /// Queues the first `counts` numbers of each vector.
    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, numbers: [S::i32s; 2], counts: [usize; 2]) {
        let (queued, half) = (self.queued % QUEUE_LEN, lanes::<S>() / 2);
        numbers[0].store_slice(&mut self.queue[queued..][..half]);
        numbers[1].store_slice(&mut self.queue[queued + counts[0]..][..half]);
        self.queued = queued + counts[0] + counts[1];
        if self.queued >= QUEUE_LEN {
            self.drain_queue();
        }
    }

    #[inline(never)]
    fn drain_queue(&mut self) {
        let queue = &self.queue[..std::mem::take(&mut self.queued)];
        // Sixteen at a time: a plain fold is hardly unrolled.
        let (sixteens, rest) = queue.as_chunks::<16>();
        let mut by_place = [0; 16];
        for numbers in sixteens {
            by_place.iter_mut().zip(numbers).for_each(|(bits, number)| *bits |= number);
        }
        let all_bits =
            by_place.iter().chain(rest).fold(0, |bits, &number| bits | number as u32) as usize;
        if all_bits >= self.counts.len() {
            self.counts.resize((all_bits + 1).next_power_of_two(), 0);
        }
        // The mask changes nothing, but it spares each number a check of the bounds.
        let last = self.counts.len() - 1;
        let counts = &mut self.counts[..=last];
        // Intel adds a register to memory in fewer steps than it increments.
        let one = std::hint::black_box(1);
        for &number in queue {
            counts[number as usize & last] += one;
        }
    }

    /// Each number that occurred since the last call, and how often.
    pub fn take(&mut self) -> impl Iterator<Item = (usize, u64)> + use<> {
        self.drain_queue();
        std::mem::take(&mut self.counts).into_iter().enumerate().filter(|(_, count)| *count > 0)
    }
}
