//! What each member did with each of its powers.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::engine::board::Presence;
use crate::model::program::Cause;
use crate::model::{Compiled, PowerId};

/// Every pair of a member of the cast and a power that it can have the credit for, in the order of the `powers` table.
pub struct Slots {
    pub pairs: Vec<(usize, PowerId)>,
    first_of_member: Vec<usize>,
}

impl Slots {
    pub fn of(scenario: &Compiled) -> Self {
        Self::new((0..scenario.cast().len()).map(|member| scenario.credited(member)))
    }

    /// From each member's powers, repeats included.
    pub fn new(members: impl Iterator<Item = impl Iterator<Item = PowerId>>) -> Self {
        let (mut pairs, mut first_of_member) = (Vec::new(), Vec::new());
        for (member, powers) in members.enumerate() {
            let first = pairs.len();
            first_of_member.push(first);
            for power in powers {
                if !pairs[first..].contains(&(member, power)) {
                    pairs.push((member, power));
                }
            }
        }
        Self { pairs, first_of_member }
    }

    /// The slot of a power that the member has.
    pub fn find(&self, member: usize, power: PowerId) -> usize {
        let first = self.first_of_member[member];
        first + self.pairs[first..].iter().take_while(|pair| pair.1 != power).count()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PowerTally {
    pub uses: u64,
    pub attempts: u64,
    /// Hits by damage, which above 1024 is rounded to three significant digits.
    pub damage: BTreeMap<u32, u64>,
    pub damage_sum: u128,
    /// The least and the most that a hit dealt, exactly.
    pub extremes: Option<[u32; 2]>,
    pub effects_landed: u64,
    pub knockouts: u64,
    /// Endurance that its effect took.
    pub drain: u128,
    /// Endurance that its effect gave.
    pub healing: u128,
}

impl PowerTally {
    pub fn hits(&self) -> u64 {
        self.damage.values().sum()
    }

    pub fn add_hits(&mut self, damage: u32, count: u64) {
        *self.damage.entry(bin(damage)).or_default() += count;
        self.damage_sum += u128::from(damage) * u128::from(count);
        self.stretch([damage; 2]);
    }

    fn stretch(&mut self, [low, high]: [u32; 2]) {
        let [least, most] = self.extremes.unwrap_or([low, high]);
        self.extremes = Some([least.min(low), most.max(high)]);
    }

    pub fn add_endurance_change(&mut self, change: i32, count: u64) {
        let sum = if change < 0 { &mut self.drain } else { &mut self.healing };
        *sum += u128::from(change.unsigned_abs()) * u128::from(count);
    }

    fn merge(&mut self, other: Self) {
        self.uses += other.uses;
        self.attempts += other.attempts;
        for (damage, count) in other.damage {
            *self.damage.entry(damage).or_default() += count;
        }
        self.damage_sum += other.damage_sum;
        other.extremes.into_iter().for_each(|extremes| self.stretch(extremes));
        self.effects_landed += other.effects_landed;
        self.knockouts += other.knockouts;
        self.drain += other.drain;
        self.healing += other.healing;
    }
}

/// Bounds the size of a histogram. Nothing is rounded down into the exact values.
fn bin(damage: u32) -> u32 {
    const LAST_EXACT: u32 = 1024;
    if damage <= LAST_EXACT {
        return damage;
    }
    let unit = 10_u32.pow(damage.ilog10() - 2);
    (damage + unit / 2) / unit * unit
}

/// What moved one member's health without being anybody's blow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Uncredited {
    pub upkeep_damage: u128,
    pub upkeep_healing: u128,
    /// As the cost of its powers.
    pub paid: u128,
}

impl Uncredited {
    #[inline(always)]
    pub fn add(&mut self, cause: Cause, change: i64) {
        let sum = match cause {
            Cause::Blow => return,
            Cause::Cost => &mut self.paid,
            Cause::Upkeep if change < 0 => &mut self.upkeep_damage,
            Cause::Upkeep => &mut self.upkeep_healing,
        };
        *sum += u128::from(change.unsigned_abs());
    }

    fn merge(&mut self, other: Self) {
        self.upkeep_damage += other.upkeep_damage;
        self.upkeep_healing += other.upkeep_healing;
        self.paid += other.paid;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Actions {
    /// For each of the scenario's [`Slots`].
    pub powers: Vec<PowerTally>,
    /// For each member of the cast, here and below: from hits.
    pub damage_taken: Vec<u128>,
    pub uncredited: Vec<Uncredited>,
    /// Empty unless the rules are eventful.
    pub presence: Vec<Presence>,
}

impl Actions {
    pub(super) fn empty(scenario: &Compiled) -> Self {
        let powers = vec![PowerTally::default(); Slots::of(scenario).pairs.len()];
        Self {
            presence: Presence::blank(scenario),
            ..Self::of_blows(powers, vec![0; scenario.cast().len()])
        }
    }

    /// With nothing uncredited.
    pub fn of_blows(powers: Vec<PowerTally>, damage_taken: Vec<u128>) -> Self {
        Self {
            powers,
            uncredited: vec![Uncredited::default(); damage_taken.len()],
            damage_taken,
            presence: Vec::new(),
        }
    }

    pub fn add_presence(&mut self, more: &[Presence]) {
        self.presence.iter_mut().zip(more).for_each(|(sum, more)| sum.merge(more));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.add_presence(&other.presence);
        self.powers.iter_mut().zip(other.powers).for_each(|(sum, more)| sum.merge(more));
        self.damage_taken.iter_mut().zip(other.damage_taken).for_each(|(sum, more)| *sum += more);
        self.uncredited.iter_mut().zip(other.uncredited).for_each(|(sum, more)| sum.merge(more));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_hits_are_binned_but_summed_exactly() {
        let bins = [0, 1023, 1024, 1025, 12_349, 12_350, 599_860_008].map(bin);
        assert_eq!(bins, [0, 1023, 1024, 1030, 12_300, 12_400, 600_000_000]);
        let mut tally = PowerTally::default();
        tally.add_hits(599_860_008, 1 << 40);
        assert_eq!((tally.damage_sum, tally.hits()), (599_860_008 << 40, 1 << 40));
    }
}
