//! The address of each roll in a battle's stream, and how a 32-bit word becomes a roll.
//!
//! | words from | one for each | gives |
//! | --- | --- | --- |
//! | block 0 | round, super, and initiative or action | initiative and tie-break; to-hit and power |
//! | [`FORMATION_BLOCK`] | super | its step of the shuffle |
//! | [`AREA_BLOCK`] | round, attacker, defender | to-hit against a further target |
//!
//! Stored seeds and battle numbers depend on all of this: see [`RULES_VERSION`](super::RULES_VERSION).

use crate::model::limits;
pub use crate::model::program::HIT_DIE;

pub const BLOCK_WORDS: usize = 16;
pub const FORMATION_BLOCK: u32 = 1 << 29;
pub const AREA_BLOCK: u32 = 1 << 30;
/// Each fight of a dungeon has all of the above to itself, this many blocks after the last.
pub const BLOCKS_A_FIGHT: u128 = 1 << 32;
pub const AREA_BLOCKS_AN_ATTACKER: u32 = (limits::TEAM_SIZE / BLOCK_WORDS) as u32;

/// A tie-break is this many random bits above [`MEMBER_BITS`].
pub const TIE_BITS: u32 = 10;
/// The rest is the member's index, XORed with a byte that is drawn once a round. Of two supers
/// whose random bits are equal too, each then goes first for exactly half of the bytes.
pub const MEMBER_BITS: u32 = 8;
pub const MEMBER_MASK: u32 = (1 << MEMBER_BITS) - 1;

const _: () = {
    let super_rounds = *limits::MAX_ROUNDS.end() as u64 * limits::SUPERS as u64;
    assert!(limits::SUPERS <= 1 << MEMBER_BITS);
    assert!(2 * super_rounds / BLOCK_WORDS as u64 <= FORMATION_BLOCK as u64);
    assert!(AREA_BLOCK as u64 + super_rounds * AREA_BLOCKS_AN_ATTACKER as u64 <= i32::MAX as u64);
};

/// The ChaCha key: the seed, little-endian, then zeros.
pub fn key(seed: u64) -> [u8; 32] {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key
}

/// Two words a super, padded so that rounds divide a block or fill whole blocks.
pub fn words_a_round(supers: usize) -> usize {
    match 2 * supers {
        words @ ..BLOCK_WORDS => words.next_power_of_two(),
        words => words.next_multiple_of(BLOCK_WORDS),
    }
}

pub fn initiative_word(member: usize) -> usize {
    2 * member
}

pub fn action_word(member: usize) -> usize {
    2 * member + 1
}

/// The first block of an attacker's rolls against further targets.
pub fn area_block(round: u32, supers: usize, attacker: usize) -> u32 {
    AREA_BLOCK + ((round - 1) * supers as u32 + attacker as u32) * AREA_BLOCKS_AN_ATTACKER
}

/// A roll below `sides`, and what is left of the word for a second roll.
///
/// No outcome's chance is off by more than `sides` / 2^32 of itself, which is under 1e-6.
#[inline(always)]
pub fn split(word: u32, sides: u32) -> (u32, u32) {
    let wide = u64::from(word) * u64::from(sides);
    ((wide >> 32) as u32, wide as u32)
}

/// A real number below `total`. Its whole part is what [`split`] would roll.
#[inline(always)]
pub fn share(word: u32, total: f64) -> f64 {
    f64::from(word) / (1_u64 << 32) as f64 * total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_never_straddle_a_block_that_they_do_not_fill() {
        assert_eq!([2, 3, 4, 5, 8, 9, 256].map(words_a_round), [4, 8, 8, 16, 16, 32, 512]);
    }

    #[test]
    fn a_word_covers_every_side_from_first_to_last() {
        assert_eq!(split(0, 100), (0, 0));
        assert_eq!(split(u32::MAX, 100).0, 99);
        assert_eq!([split((1 << 31) - 1, 100).0, split(1 << 31, 100).0], [49, 50]);
    }
}
