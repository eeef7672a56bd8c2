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

pub const KIND_BITS: u32 = 4;
const MOST_COUNTERS: i32 = 1 << 20;

/// An *action* is what a super will do in this round, in one word.
pub mod action {
    pub const POWER: i32 = 511;
    pub const SLOT_SHIFT: u32 = 9;
    pub const SLOT: i32 = (1 << 14) - 1;
    /// These two spare the search for a target the wait for the power's row.
    pub const HOSTILE: i32 = 1 << 23;
    pub const AT_TEAM_B: i32 = 1 << 24;
    /// The highest bits hold its to-hit roll, from 0.
    pub const ROLL_SHIFT: u32 = 25;
}

const _: () = {
    assert!(limits::POWERS_A_BATTLE <= action::POWER as usize);
    assert!(limits::SUPERS * limits::POWERS_A_SUPER <= action::SLOT as usize + 1);
};

/// The bits of a power's first column.
pub mod flag {
    pub const AREA_ATTACK: i32 = 1;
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
    pub ledger: Ledger,
    pub network: Vec<[u8; 2]>,
    pub uses: Features,
    pub has_areas: bool,
    /// The members who have an area attack.
    pub area_attackers: Vec<usize>,
}

/// The uncommon features that a scenario uses. The kernel is compiled once more for plain ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// Not everyone stands at the same height.
    pub heights: bool,
    /// A score might pass 9999.
    pub high_scores: bool,
    /// The ledger has more than one word.
    pub later_words: bool,
    /// A permanent effect on strength, agility or speed.
    pub permanent_scores: bool,
    pub heals: bool,
    pub carry: bool,
    /// `lethal_drain = false`.
    pub gentle_drain: bool,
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
            uses: Features::of(scenario, &ledger),
            ledger,
            network: sorting::network(supers.len()),
            has_areas: scenario.powers().iter().any(Power::has_area),
            area_attackers: (0..supers.len())
                .filter(|&member| {
                    scenario
                        .choices(member)
                        .iter()
                        .any(|&power| is_area_attack(&scenario.powers()[power]))
                })
                .collect(),
        })
    }

    /// A blow's counter is its kind, then its slot, then from this bit its amount.
    pub fn amount_shift(&self) -> u32 {
        KIND_BITS + self.slots.pairs.len().next_power_of_two().ilog2()
    }

    /// The first amount that has no counter.
    pub fn small_amounts(&self) -> i32 {
        MOST_COUNTERS >> self.amount_shift()
    }

    /// The actions that a member draws from, without their rolls.
    pub fn actions(&self, member: usize) -> Vec<[i32; 1]> {
        let packed = self.scenario.choices(member).iter().map(|&power| {
            let hostile = self.scenario.powers()[power].affects == Affects::Enemies;
            let at_team_b = hostile == (member < self.size_of_a);
            let aim =
                (i32::from(hostile) * action::HOSTILE) | (i32::from(at_team_b) * action::AT_TEAM_B);
            [aim | (self.slots.find(member, power) as i32) << action::SLOT_SHIFT | power as i32]
        });
        packed.collect()
    }
}

fn power_row((power, entry): (&Power, &Entry)) -> PowerRow {
    let flags = [
        (flag::AREA_ATTACK, is_area_attack(power)),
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

fn is_area_attack(power: &Power) -> bool {
    power.has_area() && power.affects == Affects::Enemies
}

pub fn is_heal(power: &Power) -> bool {
    power.duration == Duration::Permanent && power.effect[Endurance] > 0
}

impl Features {
    fn of(scenario: &Scenario, ledger: &Ledger) -> Self {
        let (rules, supers) = (scenario.rules(), scenario.supers());
        let changes_scores =
            |power: &Power| [Strength, Agility, Speed].map(|k| power.effect[k]) != [0; 3];
        let permanent_scores = scenario
            .powers()
            .iter()
            .any(|power| power.duration == Duration::Permanent && changes_scores(power));
        let highest_start = supers.iter().flat_map(|member| member.starting_scores().0).max();
        let highest = i64::from(highest_start.unwrap_or(0)) + ledger.most_gain;
        Self {
            heights: supers.iter().any(|member| member.location.0[2] != supers[0].location.0[2]),
            high_scores: permanent_scores || highest > limits::MAX_SCORE.into(),
            later_words: ledger.words() > 1,
            permanent_scores,
            heals: scenario.powers().iter().any(is_heal),
            carry: rules.damage_rounding == Rounding::Carry,
            gentle_drain: !rules.lethal_drain,
        }
    }

    /// The most that a plain scenario uses. Heals are common in teams and rare in duels.
    pub const fn plain(duel: bool) -> Self {
        Self {
            heights: false,
            high_scores: false,
            later_words: false,
            permanent_scores: false,
            heals: !duel,
            carry: false,
            gentle_drain: false,
        }
    }

    pub fn is_plain(self, duel: bool) -> bool {
        Self { heals: self.heals || !duel, ..self } == Self::plain(duel)
    }

    /// Whether a fighter's base scores and remainder are kept at all.
    #[inline(always)]
    pub fn base_scores(self) -> bool {
        self.permanent_scores || self.carry || self.gentle_drain
    }
}
