//! What is decided once for a scenario: its powers as rows of numbers, and which features it uses.

use super::admission::{Game, Power};
use super::area;
use super::effect_timers::{EffectTimers, Entry};
use super::features::{Features, cut_vast_losses};
use super::hooks::Formulas;
use crate::engine::simd::lanes::{MOST_LANES, Same};
use crate::engine::simd::sorting;
use crate::engine::tally::Slots;
use crate::model::{Affects, Compiled, Duration, Team, limits};

/// A scenario whose ring of ledgers would be larger than this, on each thread, is left to the
/// general engine. That takes huge teams with several effects that stack for hundreds of rounds.
const MOST_RING_BYTES: usize = 32 << 20;

pub const KIND_BITS: u32 = 4;
const MOST_COUNTERS: usize = 1 << 20;

const _: () = {
    assert!(limits::SUPERS * limits::POWERS_A_SUPER <= slot::NUMBER as usize + 1);
    // `unarmed` comes on top of the limit, so the limit itself can be a power's index.
    assert!(limits::POWERS_A_BATTLE <= action::POWER as usize);
};

/// An *action* is what a super will do in this round, in 16 bits.
pub mod action {
    pub const POWER: i16 = 511;
    /// The highest bits hold its to-hit roll, from 0.
    pub const ROLL_SHIFT: u32 = 9;
}

/// Where an action is tallied, and whom it is aimed at.
pub mod slot {
    pub const NUMBER: i16 = (1 << 14) - 1;
    pub const AT_TEAM_B: i16 = 1 << 14;
}

/// The bits of a power's first column.
pub mod flag {
    pub const HOSTILE: i16 = 1;
    pub const ON_CASTER: i16 = 2;
    pub const AREA: i16 = 4;
    pub const AREA_ATTACK: i16 = 8;
    pub const PERMANENT: i16 = 16;
    /// The power's timer word stands above the flags.
    pub const WORD_SHIFT: u32 = 5;
}

/// Flags, the halves of the range, the mark and the timer, and the effect.
pub const POWER_COLUMNS: usize = 9;
pub type PowerRow = [i16; POWER_COLUMNS];

pub struct KernelPlan<'a> {
    pub battle: &'a Compiled,
    pub scenario: Game<'a>,
    pub size_of_a: usize,
    /// The first member of the smaller team, and that of the other.
    pub firsts: [usize; 2],
    pub smaller_team: usize,
    pub larger_team: usize,
    pub slots: Slots,
    /// A blow's counter is its slot, then from this bit its kind, then its amount.
    pub kind_shift: u32,
    /// The first amount that has no counter. With its kind, a smaller one fits 16 bits, and as
    /// many as one super can take in a block of dice fit 15.
    pub small_amounts: i16,
    pub powers: Vec<PowerRow>,
    pub effect_timers: EffectTimers,
    /// What sorts the keys, once each run of them is in order.
    pub merges: Vec<[u8; 2]>,
    pub uses: Features,
    pub formulas: Option<Formulas>,
    /// Everyone starts on one line along x, and so stays on it.
    pub is_in_line: bool,
    pub has_areas: bool,
    /// See [`area::groups`].
    pub groups: Vec<[Same; 2]>,
    /// The members who have an area attack.
    pub area_attackers: Vec<usize>,
}

impl<'a> KernelPlan<'a> {
    #[cfg(test)]
    pub fn new(battle: &'a Compiled, takes_formulas: bool) -> Option<Self> {
        Self::of(battle, Game::of(battle).filter(|game| takes_formulas || !game.has_own_formulas)?)
    }

    /// `None` for formulas that read what the kernel lacks, and for a battle too extreme for it.
    pub fn of(battle: &'a Compiled, mut game: Game<'a>) -> Option<Self> {
        let mut effect_timers = EffectTimers::new(&game)?;
        if cut_vast_losses(&mut game, &effect_timers) {
            effect_timers = EffectTimers::new(&game)?;
        }
        let scenario = &game;
        let formulas = match game.has_own_formulas {
            true => Some(Formulas::of(battle, scenario)?),
            false => None,
        };
        let supers = &scenario.supers;
        let ring_bytes = effect_timers.ring_len
            * supers.len()
            * effect_timers.words
            * size_of::<[i16; MOST_LANES]>();
        let (slots, size_of_a) = (
            Slots::new((0..supers.len()).map(|member| scenario.choices(member))),
            scenario.members(Team::A).len(),
        );
        let size_of_b = supers.len() - size_of_a;
        let larger_team = size_of_a.max(size_of_b);
        let kind_shift = slots.pairs.len().next_power_of_two().ilog2();
        let counted = (MOST_COUNTERS >> kind_shift).min(1 << 16) >> KIND_BITS;
        let small_amounts = counted.min(i16::MAX as usize / larger_team) as i16;
        let uses = Features::of(scenario, &effect_timers, small_amounts, formulas.is_some())?;
        if ring_bytes > MOST_RING_BYTES {
            return None;
        }
        Some(Self {
            battle,
            size_of_a,
            firsts: if size_of_a <= size_of_b { [0, size_of_a] } else { [size_of_a, 0] },
            smaller_team: size_of_a.min(size_of_b),
            larger_team,
            slots,
            kind_shift,
            small_amounts,
            powers: scenario.powers.iter().zip(&effect_timers.entries).map(power_row).collect(),
            uses,
            formulas,
            effect_timers,
            merges: sorting::merges(supers.len(), sorting::RUN),
            is_in_line: supers.iter().all(|it| it.location.0[1..] == supers[0].location.0[1..]),
            has_areas: scenario.powers.iter().any(|power| power.has_area),
            groups: area::groups([size_of_a, size_of_b]),
            area_attackers: (0..supers.len())
                .filter(|&member| {
                    scenario.choices(member).any(|power| is_area_attack(&scenario.powers[power]))
                })
                .collect(),
            scenario: game,
        })
    }

    /// The actions that a member draws from, without their rolls, and their slots.
    pub fn actions(&self, member: usize) -> Vec<[i16; 2]> {
        let rows = self.scenario.choices(member).map(|power| {
            let hostile = self.scenario.powers[power].affects == Affects::Enemies;
            let at_team_b = hostile == (member < self.size_of_a);
            let aim = i16::from(at_team_b) * slot::AT_TEAM_B;
            [power as i16, aim | self.slots.find(member, power) as i16]
        });
        rows.collect()
    }
}

fn power_row((power, entry): (&Power, &Entry)) -> PowerRow {
    let flags = [
        (flag::HOSTILE, power.affects == Affects::Enemies),
        (flag::ON_CASTER, power.affects == Affects::Caster),
        (flag::AREA, power.has_area),
        (flag::AREA_ATTACK, is_area_attack(power)),
        (flag::PERMANENT, power.duration == Duration::Permanent),
    ];
    let flags: i16 = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum();
    let (range, [strength, endurance, agility, speed]) = (power.range.to_bits(), power.effect.0);
    let numbers = [
        i32::from(flags) | (entry.word as i32) << flag::WORD_SHIFT,
        range as i32,
        (range >> 16) as i32,
        entry.mark,
        entry.timer,
        strength,
        endurance,
        agility,
        speed,
    ];
    numbers.map(|number| number as i16)
}

fn is_area_attack(power: &Power) -> bool {
    power.has_area && power.affects == Affects::Enemies
}
