//! The dice of own rules. A formula may roll a few dice or thousands, so they are not laid out in
//! a stream: each is a Threefry hash of its address, under a key that ChaCha8 draws for the battle.
//! One ChaCha block for each roll would cost more than the rest of a turn.
//!
//! Stored seeds and battle numbers depend on all of this.

use std::ops::BitXor;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::{self, MEMBER_BITS};
use crate::model::limits::{MAX_ROUNDS, MAX_STRIKES};

/// The sites of the rolls that no formula writes. A written die's site is a hash of its place.
pub mod site {
    pub const TARGET: u32 = 1;
    /// The choice among powers, and the next, where the battle's stream has no word for it.
    pub const POWER: u32 = 2;
    /// The built-in roll to hit.
    pub const HIT: u32 = 3;
    /// A tie between targets, where no order decides it.
    pub const TIE: u32 = 4;
    /// A summon's initiative, and a tie on the clock.
    pub const ORDER: u32 = 5;
    /// Which team hears an event first, outside a turn.
    pub const COIN: u32 = 6;
    pub const ARRIVAL: u32 = 7;
    /// The key of a dungeon's later fight.
    pub const FIGHT: u32 = 8;
}

pub const STRIKE_BITS: u32 = 6;
const ANSWER_SHIFT: u32 = STRIKE_BITS + MEMBER_BITS;
const PAIR_SHIFT: u32 = ANSWER_SHIFT + STRIKE_BITS;

const _: () = {
    assert!(*MAX_ROUNDS.end() < 1 << (32 - MEMBER_BITS));
    assert!(MAX_STRIKES + 1 < 1 << STRIKE_BITS);
};

/// When in a battle something is rolled: the turn, and the blow within it. The salt tells apart what
/// one super does in one round, and is 0 for the first action of its first turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub place: [u32; 2],
    pub salt: u32,
}

/// A salt that follows from some numbers, and is never 0.
#[inline]
pub fn salt(numbers: &[u32]) -> u32 {
    let mix = |mixed: u64, &number: &u32| {
        let product = (mixed ^ u64::from(number)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 32
    };
    (numbers.iter().fold(0xD6E8_FEB8_6659_FD93, mix) as u32).max(1)
}

impl Moment {
    /// A super's turn, apart from its strikes.
    #[inline(always)]
    pub fn turn(round: u32, actor: usize) -> Self {
        Self { place: [round << MEMBER_BITS | actor as u32, 0], salt: 0 }
    }

    #[inline(always)]
    pub fn salted(self, salt: u32) -> Self {
        Self { salt, ..self }
    }

    /// A blow of the turn or the reaction that this is. A reaction has only one target.
    #[inline(always)]
    pub fn blow(self, strike: u32, target: usize) -> Self {
        let place = match self.place {
            [turn, 0] => [turn, strike | (target as u32) << STRIKE_BITS],
            [turn, reaction] => [turn, reaction + (strike << ANSWER_SHIFT)],
        };
        Self { place, ..self }
    }

    /// The reaction to the blow that this is.
    #[inline(always)]
    pub fn reaction(self) -> Self {
        Self { place: [self.place[0], self.place[1] | 1 << ANSWER_SHIFT], ..self }
    }

    /// The luck of two dice of a term: those numbered `2 * pair` and the next.
    #[inline(always)]
    pub fn words(self, key: [u32; 2], site: u32, pair: u32) -> [u32; 2] {
        words_at(self.place, [key[0] ^ self.salt, key[1]], site, pair)
    }
}

/// Each battle's key: two words of a stream whose ChaCha key is the seed and then a 1.
pub struct Keys {
    stream: ChaCha8Rng,
    next_battle: u128,
}

impl Keys {
    pub fn new(seed: u64) -> Self {
        let mut key = layout::key(seed);
        key[size_of::<u64>()] = 1;
        Self { stream: ChaCha8Rng::from_seed(key), next_battle: 0 }
    }

    pub fn of(&mut self, battle: u64) -> [u32; 2] {
        // Seeking costs whole blocks, and battles mostly come in order.
        let battle = u128::from(battle);
        if std::mem::replace(&mut self.next_battle, battle + 1) != battle {
            self.stream.set_word_pos(2 * battle);
        }
        [self.stream.next_u32(), self.stream.next_u32()]
    }
}

/// One 32-bit word, or one for each of several battles. Arithmetic wraps.
pub trait Bits: Copy + BitXor<Output = Self> {
    fn same(self, value: u32) -> Self;

    fn plus(self, other: Self) -> Self;

    fn turned(self, bits: u32) -> Self;
}

impl Bits for u32 {
    #[inline(always)]
    fn same(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn turned(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }
}

/// [`Moment::words`], for the halves of any number of moments.
#[inline(always)]
pub fn words_at<B: Bits>([turn, blow]: [B; 2], key: [B; 2], site: u32, pair: u32) -> [B; 2] {
    threefry([key[0], key[1] ^ turn.same(site)], [turn, blow ^ turn.same(pair << PAIR_SHIFT)])
}

/// Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011). It is written out here so
/// that vectors can share it.
#[inline(always)]
fn threefry<B: Bits>([first, second]: [B; 2], [x, y]: [B; 2]) -> [B; 2] {
    let third = first ^ second ^ x.same(0x1BD1_1BDA);
    let mut state = [x.plus(first), y.plus(second)];
    state = four_rounds(state, [13, 15, 26, 6], [second, third.plus(x.same(1))]);
    state = four_rounds(state, [17, 29, 16, 24], [third, first.plus(x.same(2))]);
    state = four_rounds(state, [13, 15, 26, 6], [first, second.plus(x.same(3))]);
    mix(state, 17)
}

#[inline(always)]
fn four_rounds<B: Bits>(state: [B; 2], turns: [u32; 4], key: [B; 2]) -> [B; 2] {
    let [x, y] = mix(mix(mix(mix(state, turns[0]), turns[1]), turns[2]), turns[3]);
    [x.plus(key[0]), y.plus(key[1])]
}

#[inline(always)]
fn mix<B: Bits>([x, y]: [B; 2], turn: u32) -> [B; 2] {
    let sum = x.plus(y);
    [sum, y.turned(turn) ^ sum]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_hash_is_threefry() {
        // Random123's known answers for threefry2x32 with 13 rounds.
        assert_eq!(threefry([0_u32; 2], [0; 2]), [0x9d1c_5ec6, 0x8bd5_0731]);
        assert_eq!(threefry([!0_u32; 2], [!0; 2]), [0xfd36_d048, 0x2d17_272c]);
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
        assert!(all.iter().all(|moment| moment.place[1] < 1 << PAIR_SHIFT));
        assert_eq!(HashSet::<_>::from_iter(all.iter().map(|moment| moment.place)).len(), all.len());
    }

    #[test]
    fn a_battles_key_does_not_depend_on_the_order_of_battles() {
        let mut keys = Keys::new(5);
        let in_order = [7, 8, 9].map(|battle| keys.of(battle));
        assert_eq!([9, 7].map(|battle| keys.of(battle)), [in_order[2], in_order[0]]);
        assert!(in_order[0] != in_order[1] && in_order[0] != Keys::new(6).of(7));
    }
}
