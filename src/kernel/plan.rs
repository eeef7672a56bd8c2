//! What is decided once for a scenario: its powers as rows of numbers, and which features it uses.

use super::lanes::MOST_LANES;
use super::ledger::{Entry, Ledger};
use super::sorting;
use crate::model::Attribute::{Agility, Endurance, Speed, Strength};
use crate::model::{Affects, Duration, Power, Rounding, Rules, Scenario, Team, limits};
use crate::tally::Slots;

/// A scenario whose ring of ledgers would be larger than this, on each thread, is left to the
/// scalar engine. That takes huge teams with dozens of effects that stack for hundreds of rounds.
const MOST_RING_BYTES: usize = 32 << 20;

/// An *action* is what a super will do in this round, in one word.
pub mod action {
    /// The lowest bits hold its to-hit roll, from 0.
    pub const ROLL: i32 = 127;
    pub const POWER_SHIFT: u32 = 7;
    pub const POWER: i32 = 511;
    pub const SLOT_SHIFT: u32 = 16;
    pub const SLOT: i32 = (1 << 14) - 1;
    pub const BY_TEAM_B: i32 = 1 << 30;
}

const _: () = {
    assert!(limits::POWERS_A_BATTLE <= action::POWER as usize);
    assert!(limits::SUPERS * limits::POWERS_A_SUPER <= action::SLOT as usize + 1);
};

/// The bits of a power's first column.
pub mod flag {
    pub const HOSTILE: i32 = 1;
    pub const ON_CASTER: i32 = 2;
    pub const AREA: i32 = 4;
    pub const PERMANENT: i32 = 8;
    /// The power's word of the ledger stands above the flags.
    pub const WORD_SHIFT: u32 = 4;
}

/// Flags, range, the effect as two pairs of 16 bits, and the ledger's mark and timer.
pub type PowerRow = [i32; 6];

pub struct Plan<'a> {
    pub scenario: &'a Scenario,
    pub rules: Rules,
    pub size_of_a: usize,
    pub slots: Slots,
    pub powers: Vec<PowerRow>,
    pub starting_scores: Vec<[i32; 4]>,
    pub ledger: Ledger,
    pub network: Vec<[u8; 2]>,
    pub uses: Features,
}

#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// Not everyone stands at the same height.
    pub heights: bool,
    pub areas: bool,
    pub permanent_effects: bool,
    pub heals: bool,
    /// A permanent effect on strength, agility or speed.
    pub permanent_scores: bool,
    pub carry: bool,
    /// Whether a fighter's base scores and remainder are kept at all.
    pub base_scores: bool,
}

impl<'a> Plan<'a> {
    /// `None` for a scenario too extreme for the kernel.
    pub fn new(scenario: &'a Scenario) -> Option<Self> {
        let (supers, ledger) = (scenario.supers(), Ledger::new(scenario));
        let ring_bytes =
            ledger.ring_len * supers.len() * ledger.words() * size_of::<[i32; MOST_LANES]>();
        (ring_bytes <= MOST_RING_BYTES).then(|| Self {
            scenario,
            rules: *scenario.rules(),
            size_of_a: scenario.members(Team::A).len(),
            slots: Slots::of(scenario),
            powers: scenario.powers().iter().zip(&ledger.entries).map(power_row).collect(),
            starting_scores: supers.iter().map(|member| member.starting_scores().0).collect(),
            ledger,
            network: sorting::network(supers.len()),
            uses: Features::of(scenario),
        })
    }

    /// The actions that a member draws from, without their rolls.
    pub fn actions(&self, member: usize) -> Vec<[i32; 1]> {
        let team = if member < self.size_of_a { 0 } else { action::BY_TEAM_B };
        let packed = self.scenario.choices(member).iter().map(|&power| {
            let slot = self.slots.find(member, power) as i32;
            [team | slot << action::SLOT_SHIFT | (power as i32) << action::POWER_SHIFT]
        });
        packed.collect()
    }
}

fn power_row((power, entry): (&Power, &Entry)) -> PowerRow {
    let flags = [
        (flag::HOSTILE, power.affects == Affects::Enemies),
        (flag::ON_CASTER, power.affects == Affects::Caster),
        (flag::AREA, power.has_area()),
        (flag::PERMANENT, power.duration == Duration::Permanent),
    ];
    let flags: i32 = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum();
    let pair = |high, low| power.effect[high] << 16 | power.effect[low] & 0xffff;
    [
        flags | (entry.word as i32) << flag::WORD_SHIFT,
        power.range.to_bits() as i32,
        pair(Strength, Endurance),
        pair(Agility, Speed),
        entry.mark,
        entry.timer,
    ]
}

impl Features {
    fn of(scenario: &Scenario) -> Self {
        let (rules, supers) = (scenario.rules(), scenario.supers());
        let permanent =
            scenario.powers().iter().filter(|power| power.duration == Duration::Permanent);
        let mut permanent = permanent.map(|power| power.effect);
        let permanent_scores =
            permanent.clone().any(|effect| [Strength, Agility, Speed].map(|k| effect[k]) != [0; 3]);
        let carry = rules.damage_rounding == Rounding::Carry;
        Self {
            heights: supers.iter().any(|member| member.location.0[2] != supers[0].location.0[2]),
            areas: scenario.powers().iter().any(Power::has_area),
            permanent_effects: permanent.clone().next().is_some(),
            heals: permanent.any(|effect| effect[Endurance] > 0),
            permanent_scores,
            carry,
            base_scores: permanent_scores || carry || !rules.lethal_drain,
        }
    }
}
