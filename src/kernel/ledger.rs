//! How timed effects are remembered without a list: each timed power has a few bits in the *ledger*
//! of every super on whom it can land. A ledger is one 16-bit word for most scenarios.
//!
//! - A stacking power's bits count its landings in this round. At the close the ledger goes into
//!   a ring of past rounds, where the count is found again when it is due.
//! - A power that doesn't stack has a timer. Powers of one name share it, and a tag beside it says
//!   whose effect is on.

use std::sync::Arc;

use crate::model::{Action, Affects, Compiled, Duration, Effect, PowerId, Team};

/// The sign bit stays clear, so that fields compare as numbers.
const WORD_BITS: u32 = 15;

/// What landing a power does to the ledger.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub word: usize,
    /// Added on a fresh landing.
    pub mark: i32,
    /// If any of these bits is set, the landing only restarts them. None for a stacking power.
    pub timer: i32,
}

/// Where a stacking power's landings are counted.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub word: usize,
    pub effect: Effect,
    pub shift: u32,
    pub bits: i32,
    pub rounds: i32,
}

/// Where the rounds left of a power that doesn't stack are kept.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub word: usize,
    pub effect: Effect,
    /// The timer's bits, and the lowest of them.
    pub bits: i32,
    pub one: i32,
    /// The timer's bits and the tag's.
    pub field: i32,
    pub tag: i32,
}

#[derive(Debug, Default)]
pub struct Ledger {
    /// For each power.
    pub entries: Vec<Entry>,
    /// For each member, the powers that can land on it.
    pub counts: Vec<Vec<Count>>,
    pub timers: Vec<Vec<Timer>>,
    pub words: usize,
    /// For each attribute, the most by which timed effects can raise it at once, and lower it.
    pub most_gain: [i64; 4],
    pub most_loss: [i64; 4],
    /// A power of two, longer than any stacking effect.
    pub ring_len: usize,
    /// For each member, counting through all words.
    bits_used: Vec<u32>,
}

impl Ledger {
    /// `None` if a timer and its tag need more than a word: that takes a power of hundreds of
    /// rounds, in more than 64 versions.
    pub fn new(scenario: &Compiled) -> Option<Self> {
        let (powers, supers) = (scenario.powers(), scenario.supers().len());
        let mut casters = vec![Vec::new(); powers.len()];
        for member in 0..supers {
            for power in scenario.choices(member) {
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
            counts: vec![Vec::new(); supers],
            timers: vec![Vec::new(); supers],
            words: 1,
            most_gain: [0; 4],
            most_loss: [0; 4],
            ring_len: 1,
            bits_used: vec![0; supers],
        };
        let receivers =
            |power: PowerId| receivers(scenario, powers[power].affects, &casters[power]);
        for &(power, rounds) in &timed {
            let Action { effect, affects, family, .. } = *powers[power];
            let mut most_at_once = 1;
            if family.is_none() {
                let most_a_round =
                    if affects == Affects::Caster { 1 } else { casters[power].len() as i32 };
                ledger.add_count(power, effect, most_a_round, rounds, &receivers(power))?;
                most_at_once = most_a_round * (rounds + 1);
            } else if ledger.entries[power].timer == 0 {
                let is_kin = |other: PowerId| powers[other].family == family;
                let family: Vec<_> =
                    timed.iter().copied().filter(|&(other, _)| is_kin(other)).collect();
                let all: Vec<_> = family.iter().flat_map(|&(kin, _)| receivers(kin)).collect();
                for (kin, timer) in ledger.add_timer(powers, &family, &all)? {
                    receivers(kin).into_iter().for_each(|member| ledger.timers[member].push(timer));
                }
            }
            for (attribute, part) in effect.0.into_iter().enumerate() {
                let most = if part > 0 { &mut ledger.most_gain } else { &mut ledger.most_loss };
                most[attribute] += i64::from(part.abs()) * i64::from(most_at_once);
            }
        }
        Some(ledger)
    }

    /// The word and the lowest bit of a new field. Powers that never land on the same super may
    /// have the same bits.
    fn reserve(&mut self, bits: u32, receivers: &[usize]) -> Option<(usize, u32)> {
        let mut first = receivers.iter().map(|&member| self.bits_used[member]).max().unwrap_or(0);
        if first % WORD_BITS + bits > WORD_BITS {
            first = first.next_multiple_of(WORD_BITS);
        }
        receivers.iter().for_each(|&member| self.bits_used[member] = first + bits);
        let word = (first / WORD_BITS) as usize;
        self.words = self.words.max(word + 1);
        (bits <= WORD_BITS).then_some((word, first % WORD_BITS))
    }

    fn add_count(
        &mut self,
        power: PowerId,
        effect: Effect,
        most: i32,
        rounds: i32,
        receivers: &[usize],
    ) -> Option<()> {
        let width = bits_for(most);
        let (word, shift) = self.reserve(width, receivers)?;
        self.entries[power] = Entry { word, mark: 1 << shift, timer: 0 };
        self.ring_len = self.ring_len.max((rounds as usize + 1).next_power_of_two());
        let count = Count { word, effect, shift, bits: ones(width), rounds };
        receivers.iter().for_each(|&member| self.counts[member].push(count));
        Some(())
    }

    fn add_timer(
        &mut self,
        powers: &[Arc<Action>],
        family: &[(PowerId, i32)],
        receivers: &[usize],
    ) -> Option<Vec<(PowerId, Timer)>> {
        let timer_width = family.iter().map(|(_, rounds)| bits_for(rounds + 1)).max().unwrap_or(0);
        let width = timer_width + bits_for(family.len() as i32 - 1);
        let (word, shift) = self.reserve(width, receivers)?;
        let (timer, field) = (ones(timer_width) << shift, ones(width) << shift);
        let timers = family.iter().zip(0..).map(|(&(power, rounds), number)| {
            let tag = number << timer_width << shift;
            self.entries[power] = Entry { word, mark: tag | (rounds + 1) << shift, timer };
            (
                power,
                Timer {
                    word,
                    effect: powers[power].effect,
                    bits: timer,
                    one: 1 << shift,
                    field,
                    tag,
                },
            )
        });
        Some(timers.collect())
    }
}

fn receivers(scenario: &Compiled, affects: Affects, casters: &[usize]) -> Vec<usize> {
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
