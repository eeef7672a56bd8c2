//! The squads that a `where` allows: all of them, or a sample in which each is as likely.
//!
//! The `census` counts them exactly, and is quick where the `rule` adds up a few costs, however
//! rare legal squads are. Where it would be slow, squads are drawn at random and the illegal ones
//! dropped.

mod census;
mod rule;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::census::Census;
pub(crate) use self::rule::SquadRule;

/// Looks at a hero that a census may take: first a moment's worth, and then a second or two.
const EFFORTS: [usize; 2] = [400_000, 40_000_000];
/// The most heroes that are drawn for one sample.
const MOST_DRAWN: usize = 40_000_000;
/// Draws that find fewer squads than this are no use as a sample.
const FEWEST_FOUND: usize = 100;

#[derive(Debug)]
pub(crate) struct Legal {
    /// Each lists its heroes in rising order, and so does the list.
    pub squads: Vec<Vec<usize>>,
    /// How many there are, exactly or as the draws suggest.
    pub count: f64,
    pub is_counted: bool,
    /// Those who are known to be in none.
    pub barred: Vec<usize>,
}

impl Legal {
    /// At most `most` of them. `None` if they are too hard to count and too rare to draw.
    pub fn find(rule: &SquadRule, most: usize, seed: u64) -> Option<Self> {
        let counted = |effort| Census::take(rule, effort).map(|it| Self::counted(&it, most, seed));
        let are_plenty = || {
            let pilot = Self::drawn(rule, FEWEST_FOUND, EFFORTS[0], seed);
            pilot.squads.len() == FEWEST_FOUND && pilot.count > 4.0 * most as f64
        };
        let found = counted(EFFORTS[0]).or_else(|| (!are_plenty()).then(|| counted(EFFORTS[1]))?);
        found.or_else(|| {
            let drawn = Self::drawn(rule, most, MOST_DRAWN, seed);
            (drawn.squads.len() >= FEWEST_FOUND.min(most)).then_some(drawn)
        })
    }

    fn counted(census: &Census, most: usize, seed: u64) -> Self {
        let (count, mut rng) = (census.count(), ChaCha8Rng::seed_from_u64(seed));
        let numbers = distinct(count, count.min(most as u128), &mut rng);
        let mut squads = Vec::from_iter(numbers.into_iter().map(|number| census.squad(number)));
        squads.sort_unstable();
        Self { squads, count: count as f64, is_counted: true, barred: census.barred() }
    }

    fn drawn(rule: &SquadRule, most: usize, effort: usize, seed: u64) -> Self {
        let (heroes, size, mut rng) = (rule.heroes(), rule.size(), ChaCha8Rng::seed_from_u64(seed));
        let (mut squads, mut tries, mut hits) = (BTreeSet::new(), 0, 0);
        while squads.len() < most && tries * size < effort {
            let squad = distinct(heroes as u128, size as u128, &mut rng);
            let squad = Vec::from_iter(squad.into_iter().map(|hero| hero as usize));
            tries += 1;
            if rule.allows(&squad) {
                hits += 1;
                squads.insert(squad);
            }
        }
        let all: f64 =
            (0..size).map(|taken| (heroes - taken) as f64 / (taken + 1) as f64).product();
        let count = (all * f64::from(hits) / tries as f64).round().max(squads.len() as f64 + 1.0);
        Self { squads: squads.into_iter().collect(), count, is_counted: false, barred: Vec::new() }
    }
}

/// So many different numbers below `among`, by Floyd's method.
fn distinct(among: u128, count: u128, rng: &mut ChaCha8Rng) -> BTreeSet<u128> {
    let mut chosen = BTreeSet::new();
    for last in among - count..among {
        let mask = u128::MAX.checked_shr(last.leading_zeros()).unwrap_or(0);
        let mut roll = || (u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())) & mask;
        let number = std::iter::repeat_with(&mut roll).find(|it| *it <= last).unwrap_or(last);
        if !chosen.insert(number) {
            chosen.insert(last);
        }
    }
    chosen
}
