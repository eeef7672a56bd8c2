//! Who takes part: every squad of a size, or a seeded sample of them.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// How many squads of `size` different heroes there are, if that fits 64 bits.
pub fn count_squads(heroes: usize, size: usize) -> Option<u64> {
    (0..size.min(heroes - size)).try_fold(1, |count: u64, taken| {
        (u128::from(count) * (heroes - taken) as u128 / (taken + 1) as u128).try_into().ok()
    })
}

/// All the squads if there are at most `most`, or else that many drawn evenly. A squad lists
/// its heroes in rising order, and so does the list of squads.
pub fn squads(heroes: usize, size: usize, most: usize, seed: u64) -> Vec<Vec<usize>> {
    if count_squads(heroes, size).is_some_and(|count| count <= most as u64) {
        return std::iter::successors(Some((0..size).collect()), |squad: &Vec<_>| {
            next_squad(squad, heroes)
        })
        .collect();
    }
    let (mut rng, mut drawn) = (ChaCha8Rng::seed_from_u64(seed), BTreeSet::new());
    while drawn.len() < most {
        let mut squad = rand::seq::index::sample(&mut rng, heroes, size).into_vec();
        squad.sort_unstable();
        drawn.insert(squad);
    }
    drawn.into_iter().collect()
}

fn next_squad(squad: &[usize], heroes: usize) -> Option<Vec<usize>> {
    let movable = (0..squad.len()).rfind(|&place| squad[place] + squad.len() - place < heroes)?;
    Some(squad[..movable].iter().copied().chain(squad[movable] + 1..).take(squad.len()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn within_the_limit_every_squad_plays() {
        assert_eq!(squads(4, 2, 6, 0), [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]);
        assert_eq!(squads(3, 1, 100, 0), [[0], [1], [2]]);
        let counts = [(8, 4), (52, 5), (129, 128), (500, 128)].map(|(n, k)| count_squads(n, k));
        assert_eq!(counts, [Some(70), Some(2_598_960), Some(129), None]);
    }

    #[test]
    fn past_the_limit_the_seed_draws_different_squads_of_different_heroes() {
        let (all, drawn) = (squads(8, 4, 70, 0), squads(8, 4, 69, 0));
        assert_eq!(all.iter().filter(|squad| drawn.contains(squad)).count(), 69);
        assert_ne!(squads(8, 4, 20, 7), squads(8, 4, 20, 8));
    }

    /// `rand` may change how it samples, and picks among methods by size. A stored study must not.
    #[test]
    fn a_seed_draws_the_same_squads_in_every_release() {
        assert_eq!(squads(8, 4, 2, 7), [[0, 1, 4, 5], [0, 1, 5, 7]]);
        let sums = [(40, 12), (500, 30), (500, 128), (100_000, 128)]
            .map(|(heroes, size)| squads(heroes, size, 3, 7).concat().iter().sum::<usize>());
        assert_eq!(sums, [654, 19340, 97643, 18843888]);
    }
}
