//! How timed effects are remembered without a list: each timed power has a few bits in every
//! super's *ledger*, which is one word for most scenarios.
//!
//! - A stacking power's bits count its landings in this round. At the close the ledger goes into
//!   a ring of past rounds, where the count is found again when it is due.
//! - A power that doesn't stack has a timer. Powers of one name share it, and a tag beside it says
//!   whose effect is on.

use crate::model::{Affects, Duration, Effect, PowerId, Scenario, Team};

/// What landing a power does to the ledger.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub word: usize,
    /// Added on a fresh landing.
    pub mark: i32,
    /// If any of these bits is set, the landing only restarts them. None for a stacking power.
    pub timer: i32,
}

/// How to find what ends at a round's close.
#[derive(Clone, Copy, Debug)]
pub struct Expiry {
    pub word: usize,
    pub effect: Effect,
    pub clock: Clock,
}

#[derive(Clone, Copy, Debug)]
pub enum Clock {
    Count {
        shift: u32,
        bits: i32,
        rounds: i32,
    },
    /// `field` covers the timer and the tag, and `one` is the timer's lowest bit.
    Timer {
        one: i32,
        timer: i32,
        field: i32,
        tag: i32,
    },
}

#[derive(Debug, Default)]
pub struct Ledger {
    /// For each power.
    pub entries: Vec<Entry>,
    /// For each member, the powers that can land on it.
    pub expiries: Vec<Vec<Expiry>>,
    /// For each word, the bits that count landings.
    pub counts: Vec<i32>,
    /// A power of two, longer than any stacking effect.
    pub ring_len: usize,
    bits_used: u32,
}

impl Ledger {
    pub fn new(scenario: &Scenario) -> Self {
        let (powers, supers) = (scenario.powers(), scenario.supers().len());
        let mut casters = vec![Vec::new(); powers.len()];
        for member in 0..supers {
            for &power in scenario.choices(member) {
                if casters[power].last() != Some(&member) {
                    casters[power].push(member);
                }
            }
        }
        let rounds = |power: PowerId| match powers[power].duration {
            Duration::Rounds(rounds)
                if !powers[power].effect.is_none() && !casters[power].is_empty() =>
            {
                Some(scenario.rules().max_rounds.min(rounds as i32))
            }
            _ => None,
        };
        let timed: Vec<_> =
            (0..powers.len()).filter_map(|power| Some((power, rounds(power)?))).collect();

        let mut ledger = Self {
            entries: vec![Entry::default(); powers.len()],
            expiries: vec![Vec::new(); supers],
            counts: vec![0],
            ring_len: 1,
            bits_used: 0,
        };
        let mut clocks = Vec::new();
        for &(power, rounds) in &timed {
            if powers[power].stacks {
                let most =
                    if powers[power].affects == Affects::Caster { 1 } else { casters[power].len() };
                clocks.push((power, ledger.add_count(power, most, rounds)));
            } else if ledger.entries[power].timer == 0 {
                let is_kin = |other: PowerId| {
                    !powers[other].stacks && scenario.family(other) == scenario.family(power)
                };
                let family: Vec<_> =
                    timed.iter().copied().filter(|&(other, _)| is_kin(other)).collect();
                clocks.extend(ledger.add_timer(&family));
            }
        }
        for (power, clock) in clocks {
            let expiry =
                Expiry { word: ledger.entries[power].word, effect: powers[power].effect, clock };
            for member in receivers(scenario, powers[power].affects, &casters[power]) {
                ledger.expiries[member].push(expiry);
            }
        }
        ledger
    }

    pub fn words(&self) -> usize {
        self.counts.len()
    }

    /// The word and the lowest bit of a new field.
    fn reserve(&mut self, bits: u32) -> (usize, u32) {
        if self.bits_used + bits > i32::BITS {
            self.counts.push(0);
            self.bits_used = 0;
        }
        self.bits_used += bits;
        (self.words() - 1, self.bits_used - bits)
    }

    fn add_count(&mut self, power: PowerId, most: usize, rounds: i32) -> Clock {
        let width = bits_for(most as i32);
        let (word, shift) = self.reserve(width);
        self.counts[word] |= ones(width) << shift;
        self.entries[power] = Entry { word, mark: 1 << shift, timer: 0 };
        self.ring_len = self.ring_len.max((rounds as usize + 1).next_power_of_two());
        Clock::Count { shift, bits: ones(width), rounds }
    }

    fn add_timer(&mut self, family: &[(PowerId, i32)]) -> Vec<(PowerId, Clock)> {
        let timer_width = family.iter().map(|(_, rounds)| bits_for(rounds + 1)).max().unwrap_or(0);
        let width = timer_width + bits_for(family.len() as i32 - 1);
        let (word, shift) = self.reserve(width);
        let (timer, field) = (ones(timer_width) << shift, ones(width) << shift);
        let clocks = family.iter().zip(0..).map(|(&(power, rounds), number)| {
            let tag = number << timer_width << shift;
            self.entries[power] = Entry { word, mark: tag | (rounds + 1) << shift, timer };
            (power, Clock::Timer { one: 1 << shift, timer, field, tag })
        });
        clocks.collect()
    }
}

fn receivers(scenario: &Scenario, affects: Affects, casters: &[usize]) -> Vec<usize> {
    if affects == Affects::Caster {
        return casters.to_vec();
    }
    let is_reached = |team: &Team| {
        casters
            .iter()
            .any(|&caster| (scenario.team_of(caster) == *team) == (affects == Affects::Allies))
    };
    Team::BOTH.into_iter().filter(is_reached).flat_map(|team| scenario.members(team)).collect()
}

fn bits_for(most: i32) -> u32 {
    i32::BITS - most.leading_zeros()
}

fn ones(width: u32) -> i32 {
    (1 << width) - 1
}
