//! Where each roll comes from.
//!
//! The generator is ChaCha8, keyed by the seed, with the battle's index as the stream. A roll is
//! not "the next number": it has an address in that stream (see [`layout`]), so changing one power
//! leaves every other roll as it was, and two scenarios can be compared on the same luck.

pub mod layout;
mod own;
mod seeded;

pub use layout::share;
use layout::{MEMBER_BITS, MEMBER_MASK, TIE_BITS, split};
pub use own::{Bits, Keys, Moment, STRIKE_BITS, salt, site, words_at};
pub use seeded::SeededDice;

/// Part of every study. It must change whenever a seed and battle number would play differently.
pub const RULES_VERSION: u32 = 1;

/// One super's luck at the start of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InitiativeRoll {
    /// 1..=die, or 0 with no die.
    pub roll: i32,
    /// Orders equal initiatives, higher first. No two supers have the same in one round.
    pub tie_break: u32,
}

impl InitiativeRoll {
    /// `words` are the round's first, and the member's own.
    #[inline(always)]
    pub fn new([first, own]: [u32; 2], member: usize, die: i32) -> Self {
        let (below, rest) = split(own, die.max(1) as u32);
        let salted = (member as u32 ^ first) & MEMBER_MASK;
        let tie_break = rest >> (32 - TIE_BITS) << MEMBER_BITS | salted;
        Self { roll: below as i32 + i32::from(die > 0), tie_break }
    }
}

/// The rolls of one battle. Members are places in the scenario's list of supers.
pub trait Dice {
    /// One step of a shuffle: a number below `among`.
    fn place(&mut self, member: usize, among: usize) -> usize;

    /// Called before each fight of a dungeon but the first, which is number 0. Each has luck of its own.
    fn begin_fight(&mut self, fight: usize);
    /// Called before each round's rolls, with rounds counted from 1.
    fn begin_round(&mut self, round: u32);

    fn initiative(&mut self, member: usize, die: i32) -> InitiativeRoll;

    /// A number below `total`, to find a member's power among weights that add up to that.
    fn power(&mut self, member: usize, total: f64) -> f64;

    /// 1..=100, against the main target.
    fn to_hit(&mut self, attacker: usize) -> i32;

    /// 1..=100, against a further target of an area attack, named by its position in its team.
    fn to_hit_further(&mut self, attacker: usize, position: usize) -> i32;

    /// The luck of two dice of own rules.
    fn words(&mut self, moment: Moment, site: u32, pair: u32) -> [u32; 2];
}
