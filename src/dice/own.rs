//! The dice of own rules. A formula may roll a few dice or thousands, so they are not laid out in
//! a stream: each is a Threefry hash of its address, under a key that ChaCha8 draws for the battle.
//! One ChaCha block for each roll would cost more than the rest of a turn.
//!
//! Stored seeds and battle numbers depend on all of this.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::{self, MEMBER_BITS};
use crate::model::limits::{MAX_ROUNDS, MAX_STRIKES};

/// The sites of the rolls that no formula writes. A written die's site is a hash of its place.
pub mod site {
    pub const TARGET: u32 = 1;
    /// The choice among reactions.
    pub const POWER: u32 = 2;
    /// The built-in roll to hit, after a turn's first strike.
    pub const HIT: u32 = 3;
}

pub const STRIKE_BITS: u32 = 6;
const ANSWER_SHIFT: u32 = STRIKE_BITS + MEMBER_BITS;
const PAIR_SHIFT: u32 = ANSWER_SHIFT + STRIKE_BITS;

const _: () = {
    assert!(*MAX_ROUNDS.end() < 1 << (32 - MEMBER_BITS));
    assert!(MAX_STRIKES + 1 < 1 << STRIKE_BITS);
};

/// When in a battle something is rolled: the turn, and the blow within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub [u32; 2]);

impl Moment {
    /// A super's turn, apart from its strikes.
    #[inline(always)]
    pub fn turn(round: u32, actor: usize) -> Self {
        Self([round << MEMBER_BITS | actor as u32, 0])
    }

    /// A blow of the turn or the reaction that this is. A reaction has only one target.
    #[inline(always)]
    pub fn blow(self, strike: u32, target: usize) -> Self {
        match self.0 {
            [turn, 0] => Self([turn, strike | (target as u32) << STRIKE_BITS]),
            [turn, reaction] => Self([turn, reaction + (strike << ANSWER_SHIFT)]),
        }
    }

    /// The reaction to the blow that this is.
    #[inline(always)]
    pub fn reaction(self) -> Self {
        Self([self.0[0], self.0[1] | 1 << ANSWER_SHIFT])
    }

    /// The luck of two dice of a term: those numbered `2 * pair` and the next.
    #[inline(always)]
    pub fn words(self, key: [u32; 2], site: u32, pair: u32) -> [u32; 2] {
        threefry([key[0], key[1] ^ site], [self.0[0], self.0[1] | pair << PAIR_SHIFT])
    }
}

/// Each battle's key: two words of a stream whose ChaCha key is the seed and then a 1.
pub struct Keys(ChaCha8Rng);

impl Keys {
    pub fn new(seed: u64) -> Self {
        let mut key = layout::key(seed);
        key[size_of::<u64>()] = 1;
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn of(&mut self, battle: u64) -> [u32; 2] {
        // Seeking costs whole blocks, and battles mostly come in order.
        if self.0.get_word_pos() != 2 * u128::from(battle) {
            self.0.set_word_pos(2 * u128::from(battle));
        }
        [self.0.next_u32(), self.0.next_u32()]
    }
}

/// Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011). It is written out here so
/// that a loop over lanes can inline it.
#[inline(always)]
fn threefry([first, second]: [u32; 2], [x, y]: [u32; 2]) -> [u32; 2] {
    let third = first ^ second ^ 0x1BD1_1BDA;
    let mut state = [x.wrapping_add(first), y.wrapping_add(second)];
    state = four_rounds(state, [13, 15, 26, 6], [second, third.wrapping_add(1)]);
    state = four_rounds(state, [17, 29, 16, 24], [third, first.wrapping_add(2)]);
    state = four_rounds(state, [13, 15, 26, 6], [first, second.wrapping_add(3)]);
    mix(state, 17)
}

#[inline(always)]
fn four_rounds(state: [u32; 2], turns: [u32; 4], key: [u32; 2]) -> [u32; 2] {
    let [x, y] = mix(mix(mix(mix(state, turns[0]), turns[1]), turns[2]), turns[3]);
    [x.wrapping_add(key[0]), y.wrapping_add(key[1])]
}

#[inline(always)]
fn mix([x, y]: [u32; 2], turn: u32) -> [u32; 2] {
    let sum = x.wrapping_add(y);
    [sum, y.rotate_left(turn) ^ sum]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_hash_is_threefry() {
        // Random123's known answers for threefry2x32 with 13 rounds.
        assert_eq!(threefry([0; 2], [0; 2]), [0x9d1c_5ec6, 0x8bd5_0731]);
        assert_eq!(threefry([!0; 2], [!0; 2]), [0xfd36_d048, 0x2d17_272c]);
    }

    #[test]
    fn no_two_moments_of_a_battle_are_one() {
        let mut all = Vec::new();
        for turn in [(1, 0), (1, 255), (2, 0), (100_000, 255)].map(|(r, a)| Moment::turn(r, a)) {
            all.push(turn);
            for (strike, target) in (1..=MAX_STRIKES).flat_map(|it| [(it, 0), (it, 1), (it, 255)]) {
                let (blow, reaction) =
                    (turn.blow(strike, target), turn.blow(strike, target).reaction());
                all.extend([blow, reaction]);
                all.extend((1..=MAX_STRIKES).map(|answer| reaction.blow(answer, 7)));
            }
        }
        assert!(all.iter().all(|moment| moment.0[1] < 1 << PAIR_SHIFT));
        assert_eq!(HashSet::<_>::from_iter(all.iter().map(|moment| moment.0)).len(), all.len());
    }

    #[test]
    fn a_battles_key_does_not_depend_on_the_order_of_battles() {
        let mut keys = Keys::new(5);
        let in_order = [7, 8, 9].map(|battle| keys.of(battle));
        assert_eq!([9, 7].map(|battle| keys.of(battle)), [in_order[2], in_order[0]]);
        assert!(in_order[0] != in_order[1] && in_order[0] != Keys::new(6).of(7));
    }
}
