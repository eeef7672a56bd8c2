//! The entrants: every squad of a size, or a seeded sample of them.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How many squads of `size` different heroes there are, if that fits 64 bits.
pub fn count(heroes: usize, size: usize) -> Option<u64> {
    (0..size.min(heroes.checked_sub(size)?)).try_fold(1, |count: u64, taken| {
        (u128::from(count) * (heroes - taken) as u128 / (taken + 1) as u128).try_into().ok()
    })
}

/// All the squads, unless there are more than `most`.
pub fn every(heroes: usize, size: usize, most: usize) -> Option<Vec<Vec<usize>>> {
    let all =
        std::iter::successors(Some((0..size).collect()), |squad: &Vec<_>| next(squad, heroes));
    count(heroes, size).is_some_and(|count| count <= most as u64).then(|| all.collect())
}

/// All the squads if there are at most `most`. Otherwise the roster is shuffled and dealt into
/// squads until there are that many, so that all heroes are in about as many. A squad lists its
/// heroes in rising order, and so does the list of squads.
pub fn enter(heroes: usize, size: usize, most: usize, seed: u64) -> Vec<Vec<usize>> {
    if let Some(all) = every(heroes, size, most) {
        return all;
    }
    let (mut rng, mut dealt) = (ChaCha8Rng::seed_from_u64(seed), BTreeSet::new());
    while dealt.len() < most {
        let mut deck = shuffled(heroes, &mut rng);
        deck.extend_from_within(..heroes.next_multiple_of(size) - heroes);
        for squad in deck.chunks_mut(size).take(most - dealt.len()) {
            squad.sort_unstable();
            dealt.insert(squad.to_vec());
        }
    }
    dealt.into_iter().collect()
}

/// The heroes that are in some squad, with the squads renumbered to match.
pub fn keep_entered(heroes: Vec<String>, squads: &mut [Vec<usize>]) -> Vec<String> {
    let entered = Vec::from_iter(BTreeSet::from_iter(squads.iter().flatten().copied()));
    for hero in squads.iter_mut().flatten() {
        *hero = entered.partition_point(|other| other < hero);
    }
    entered.into_iter().map(|hero| heroes[hero].clone()).collect()
}

/// The numbers below `count` in a random order. `rand` may change how it shuffles, and a stored
/// study must not.
pub fn shuffled(count: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    for last in 1..count {
        order.swap(last, (rng.next_u64() % (last as u64 + 1)) as usize);
    }
    order
}

fn next(squad: &[usize], heroes: usize) -> Option<Vec<usize>> {
    let movable = (0..squad.len()).rfind(|&place| squad[place] + squad.len() - place < heroes)?;
    Some(squad[..movable].iter().copied().chain(squad[movable] + 1..).take(squad.len()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn within_the_limit_every_squad_plays() {
        assert_eq!(enter(4, 2, 6, 0), [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]);
        assert_eq!(enter(3, 1, 100, 0), [[0], [1], [2]]);
        let counts = [(8, 4), (52, 5), (129, 128), (500, 128)].map(|(n, k)| count(n, k));
        assert_eq!(counts, [Some(70), Some(2_598_960), Some(129), None]);
    }

    #[test]
    fn past_the_limit_the_seed_draws_different_squads_of_different_heroes() {
        let (all, drawn) = (enter(8, 3, 56, 0), enter(8, 3, 55, 0));
        assert_eq!(all.iter().filter(|squad| drawn.contains(squad)).count(), 55);
        assert_ne!(enter(8, 4, 20, 7), enter(8, 4, 20, 8));
    }

    #[test]
    fn one_deal_holds_every_hero_and_less_leaves_some_out() {
        let names = |count: usize| Vec::from_iter((0..count).map(|hero| hero.to_string()));
        assert_eq!(keep_entered(names(1000), &mut enter(1000, 3, 334, 5)).len(), 1000);
        let mut squads = [vec![1, 4], vec![4, 5]];
        assert_eq!(keep_entered(names(7), &mut squads), ["1", "4", "5"]);
        assert_eq!(squads, [[0, 1], [1, 2]]);
    }
}
