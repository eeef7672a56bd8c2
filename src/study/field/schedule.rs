//! Who meets whom.
//!
//! The entrants stand in a ring, in random order. In a *lap* each meets the one that is a certain
//! number of places on, and so plays twice. All the laps make a round robin, and a random few of
//! them make a sample in which everyone has as many opponents.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::squads::shuffled;

/// Entrants are places in the field's list of squads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Matchup {
    pub entrant: usize,
    /// `None` is the fixed team.
    pub opponent: Option<usize>,
}

pub fn against_one(entrants: usize) -> Vec<Matchup> {
    (0..entrants).map(|entrant| Matchup { entrant, opponent: None }).collect()
}

/// Every two entrants once, or else as many laps as fit in `most` matchups, and one at least.
pub fn round_robin(entrants: usize, most: usize, seed: u64) -> Vec<Matchup> {
    let between = |one: usize, other: usize| Matchup {
        entrant: one.min(other),
        opponent: Some(one.max(other)),
    };
    if entrants * (entrants - 1) / 2 <= most.max(entrants) {
        let later = |one: usize| (one + 1..entrants).map(move |other| between(one, other));
        return (0..entrants).flat_map(later).collect();
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(1);
    let ring = &shuffled(entrants, &mut rng);
    let lap = |gap: usize| {
        (0..entrants).map(move |place| between(ring[place], ring[(place + gap + 1) % entrants]))
    };
    let gaps = shuffled((entrants - 1) / 2, &mut rng).into_iter();
    let mut matchups: Vec<_> = gaps.take((most / entrants).max(1)).flat_map(lap).collect();
    matchups.sort_unstable();
    matchups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_meets_as_many_different_opponents() {
        for entrants in 2..24 {
            for most in [1, 40, 100, 1000] {
                let matchups = round_robin(entrants, most, 3);
                assert!(matchups.is_sorted_by(|one, next| one < next));
                assert!(matchups.iter().all(|one| Some(one.entrant) < one.opponent));
                assert!(matchups.len() <= most.max(entrants));
                let played = |entrant| {
                    let is_in = |m: &&Matchup| m.entrant == entrant || m.opponent == Some(entrant);
                    matchups.iter().filter(is_in).count()
                };
                assert!((0..entrants).all(|e| played(e) * entrants == 2 * matchups.len()));
                assert!(most < 1000 || played(0) == entrants - 1);
            }
        }
    }
}
