//! Sharing a study's points out among machines.
//!
//! Points are dealt in hands of N, one to each shard, so every shard gets an even sample of cheap
//! and costly regions. Each hand starts at a scrambled shard: otherwise a last axis of N values
//! would give one shard all of the costliest value.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// This shard's point from the given hand, unless the points ran out first.
    pub fn point(self, hand: u64, points: u64) -> Option<u64> {
        let point = hand * self.count + (self.index - 1 + scramble(hand) % self.count) % self.count;
        (point < points).then_some(point)
    }

    pub fn len(self, points: u64) -> u64 {
        let full_hands = points / self.count;
        full_hands + u64::from(self.point(full_hands, points).is_some())
    }

    /// Which of `count` shards plays a point.
    pub fn owning(point: u64, count: u64) -> Self {
        let start = scramble(point / count) % count;
        Self { index: (point % count + count - start) % count + 1, count }
    }
}

/// Stored shards depend on this function.
fn scramble(hand: u64) -> u64 {
    crc32fast::hash(&hand.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes()).into()
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index @ 1..), Ok(count @ ..=limits::POINTS))) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err("write I/N, such as 3/8, with I from 1 to N and N at most 1000000".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points_of(shard: Shard, points: u64) -> Vec<u64> {
        (0..).map_while(|hand| shard.point(hand, points)).collect()
    }

    #[test]
    fn shards_cover_every_point_once_and_differ_by_at_most_one() {
        for (points, count) in [(1, 1), (3, 7), (100, 7), (98, 7), (1000, 64)] {
            let mut all = Vec::new();
            for shard in (1..=count).map(|index| Shard { index, count }) {
                let own = points_of(shard, points);
                assert_eq!(own.len() as u64, shard.len(points));
                assert!(shard.len(points).abs_diff(points / count) <= 1);
                assert!(own.iter().all(|&point| Shard::owning(point, count) == shard));
                all.extend(own);
            }
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(0..points));
        }
    }

    #[test]
    fn one_costly_value_of_the_last_axis_is_spread_over_all_shards() {
        for count in [2, 7, 8] {
            for index in 1..=count {
                let own = points_of(Shard { index, count }, 400 * count * count);
                let costly = own.iter().filter(|&point| point % count == 0).count();
                assert!((320..480).contains(&costly), "{index}/{count} has {costly}");
            }
        }
    }

    #[test]
    fn only_a_share_that_exists_is_read() {
        assert_eq!("3/8".parse(), Ok(Shard { index: 3, count: 8 }));
        for text in ["0/8", "9/8", "1/0", "3", "-1/2", "1/99999999999"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
