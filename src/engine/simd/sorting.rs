//! A sorting network: the same comparisons whatever the data, so all lanes sort at once.

use fearless_simd::Simd;

use super::lanes::Word;

/// So many fit in registers.
pub const RUN: usize = 8;

/// The pairs of places to compare and exchange, in order (Batcher's odd-even merge sort).
pub fn network(len: usize) -> Vec<[u8; 2]> {
    merges(len, 1)
}

/// What is left of the [`network`] once each run of a length, a power of two, is in order.
pub fn merges(len: usize, sorted: usize) -> Vec<[u8; 2]> {
    let mut pairs = Vec::new();
    for run in (0..).map(|log| sorted << log).take_while(|&run| run < len) {
        for gap in (0..).map(|log| run >> log).take_while(|&gap| gap > 0) {
            for first in 0..len - gap {
                let same_merge = first / (2 * run) == (first + gap) / (2 * run);
                // A merge starts by pairing its halves; later steps skip each end's first group.
                if same_merge && (first / gap % 2 == 0) == (gap == run) {
                    pairs.push([first as u8, (first + gap) as u8]);
                }
            }
        }
    }
    pairs
}

/// Puts the highest first.
#[inline(always)]
pub fn exchange<S: Simd>(words: &mut [Word<S>], [first, second]: [usize; 2]) {
    let (one, other) = (words[first], words[second]);
    (words[first], words[second]) = (one.max(other), one.min(other));
}

/// The [`network`] of a run, written out.
#[inline(always)]
pub fn sort_run<S: Simd>(run: &mut [Word<S>; RUN]) {
    macro_rules! exchanges {
        ($($pair:tt)*) => { $(exchange(run, $pair);)* };
    }
    exchanges!([0, 1] [2, 3] [0, 2] [1, 3] [1, 2] [4, 5] [6, 7] [4, 6] [5, 7] [5, 6]);
    exchanges!([0, 4] [2, 6] [2, 4] [1, 5] [3, 7] [3, 5] [1, 2] [3, 4] [5, 6]);
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;

    use super::*;

    #[test]
    fn every_length_gets_sorted() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for len in 2..=256 {
            let (pairs, sorted) = (network(len), Vec::from_iter(0..len));
            for _ in 0..2000 / len {
                let mut values = sorted.clone();
                values.shuffle(&mut rng);
                for [a, b] in pairs.iter().map(|pair| pair.map(usize::from)) {
                    (values[a], values[b]) = (values[a].min(values[b]), values[a].max(values[b]));
                }
                assert_eq!(values, sorted);
            }
        }
    }
}
