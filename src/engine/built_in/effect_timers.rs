//! How timed effects are remembered without a list: each timed power has a few bits in the *timer words*
//! of every super on whom it can land. Most scenarios need one 16-bit word.
//!
//! - A stacking power's bits count its landings in this round. At the close the words go into
//!   a ring of past rounds, where the count is found again when it is due.
//! - A power that doesn't stack has a timer. Powers of one name share it, and a tag beside it says
//!   whose effect is on.

use super::admission::{Game, Power};
use crate::engine::simd::lanes::Same;
use crate::model::Attribute::Endurance;
use crate::model::{Affects, Duration, Effect, PowerId, Team, limits};
use std::ops::Range;

/// The sign bit stays clear, so that fields compare as numbers.
const WORD_BITS: u32 = 15;

/// What landing a power does to the timer words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub word: usize,
    /// Added on a fresh landing.
    pub mark: i32,
    /// If any of these bits is set, the landing only restarts them. None for a stacking power.
    pub timer: i32,
}

/// Where a stacking power's landings are counted.
#[derive(Clone, Copy)]
pub struct Count {
    pub word: usize,
    pub undoing: [Same; 4],
    pub shift: u32,
    pub field: Same,
    pub rounds: Same,
    pub ticks: usize,
}

/// Where the rounds left of a power that doesn't stack are kept.
#[derive(Clone, Copy)]
pub struct Timer {
    pub word: usize,
    pub undoing: [Same; 4],
    /// The timer's bits.
    pub bits: Same,
    /// The timer's bits and the tag's.
    pub field: Same,
    /// What the field holds in the effect's last round.
    pub last: Same,
    /// Taken off a running timer. Of powers that share one, only the last in the list takes any.
    pub step: Same,
}

pub struct EffectTimers {
    /// For each power.
    pub entries: Vec<Entry>,
    /// Each power, with each run of team-mates that it can land on.
    pub counts: Vec<(Range<usize>, Count)>,
    pub timers: Vec<(Range<usize>, Timer)>,
    /// The members whom an effect's ending can put down.
    pub fragile: Vec<usize>,
    pub words: usize,
    /// For each attribute, the most by which timed effects can raise it at once, and lower it.
    pub most_gain: [i64; 4],
    pub most_loss: [i64; 4],
    /// A power of two, longer than any stacking effect.
    pub ring_len: usize,
    /// For each member, counting through all words.
    bits_used: Vec<u32>,
    size_of_a: usize,
}

impl EffectTimers {
    /// `None` if a timer and its tag need more than a word: that takes a power of hundreds of
    /// rounds, in more than 64 versions.
    pub fn new(scenario: &Game) -> Option<Self> {
        let (powers, supers) = (&scenario.powers[..], scenario.supers.len());
        let mut casters = vec![Members::default(); powers.len()];
        for member in 0..supers {
            scenario.choices(member).for_each(|power| casters[power].add(member));
        }
        let rounds = |power: PowerId| match powers[power].duration {
            Duration::Rounds(rounds)
                if !powers[power].effect.is_none() && casters[power].count() > 0 =>
            {
                Some(scenario.max_rounds.min(rounds as i32))
            }
            _ => None,
        };
        let timed: Vec<_> =
            (0..powers.len()).filter_map(|power| Some((power, rounds(power)?))).collect();

        let mut effect_timers = Self {
            entries: vec![Entry::default(); powers.len()],
            counts: Vec::new(),
            timers: Vec::new(),
            fragile: Vec::new(),
            words: 1,
            most_gain: [0; 4],
            most_loss: [0; 4],
            ring_len: 1,
            bits_used: vec![0; supers],
            size_of_a: scenario.members(Team::A).len(),
        };
        let receivers = |power: PowerId| receivers(scenario, powers[power].affects, casters[power]);
        for &(power, rounds) in &timed {
            let Power { effect, affects, family, .. } = powers[power];
            let mut most_at_once = 1;
            if family.is_none() {
                let most_a_round =
                    if affects == Affects::Caster { 1 } else { casters[power].count() as i32 };
                effect_timers.add_count(power, effect, most_a_round, rounds, receivers(power))?;
                most_at_once = most_a_round * (rounds + 1);
            } else if effect_timers.entries[power].timer == 0 {
                let is_kin = |other: PowerId| powers[other].family == family;
                let family: Vec<_> =
                    timed.iter().copied().filter(|&(other, _)| is_kin(other)).collect();
                effect_timers.add_timer(powers, &family, receivers)?;
            }
            for (attribute, part) in effect.0.into_iter().enumerate() {
                let most = if part > 0 {
                    &mut effect_timers.most_gain
                } else {
                    &mut effect_timers.most_loss
                };
                most[attribute] += i64::from(part.abs()) * i64::from(most_at_once);
            }
        }
        let boosts = timed.iter().filter(|&&(power, _)| powers[power].effect[Endurance] > 0);
        effect_timers
            .fragile
            .extend(Members::from_iter(boosts.flat_map(|&(power, _)| receivers(power))));
        Some(effect_timers)
    }

    /// The word and the lowest bit of a new field. Powers that never land on the same super may
    /// have the same bits.
    fn reserve(&mut self, bits: u32, receivers: Members) -> Option<(usize, u32)> {
        let mut first = receivers.map(|member| self.bits_used[member]).max().unwrap_or(0);
        if first % WORD_BITS + bits > WORD_BITS {
            first = first.next_multiple_of(WORD_BITS);
        }
        receivers.for_each(|member| self.bits_used[member] = first + bits);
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
        receivers: Members,
    ) -> Option<()> {
        let width = bits_for(most);
        let (word, shift) = self.reserve(width, receivers)?;
        self.entries[power] = Entry { word, mark: 1 << shift, timer: 0 };
        self.ring_len = self.ring_len.max((rounds as usize + 1).next_power_of_two());
        let (field, ticks) = (Same::new(ones(width) << shift), rounds as usize);
        let count = Count {
            word,
            undoing: undoing(effect),
            shift,
            field,
            rounds: Same::new(rounds),
            ticks,
        };
        self.counts.extend(receivers.runs(self.size_of_a).map(|run| (run, count)));
        Some(())
    }

    fn add_timer(
        &mut self,
        powers: &[Power],
        family: &[(PowerId, i32)],
        receivers: impl Fn(PowerId) -> Members,
    ) -> Option<()> {
        let timer_width = family.iter().map(|(_, rounds)| bits_for(rounds + 1)).max().unwrap_or(0);
        let width = timer_width + bits_for(family.len() as i32 - 1);
        let (word, shift) =
            self.reserve(width, family.iter().flat_map(|&(kin, _)| receivers(kin)).collect())?;
        let (timer, one) = (ones(timer_width) << shift, 1 << shift);
        let (first, mut stepped) = (self.timers.len(), Members::default());
        for (number, &(power, rounds)) in family.iter().enumerate().rev() {
            let tag = (number as i32) << timer_width << shift;
            self.entries[power] = Entry { word, mark: tag | (rounds + 1) << shift, timer };
            let [bits, field, last] = [timer, ones(width) << shift, tag | one].map(Same::new);
            let undoing = undoing(powers[power].effect);
            for step in [0, one] {
                let members = receivers(power).filter(|&member| stepped.has(member) == (step == 0));
                let timer = Timer { word, undoing, bits, field, last, step: Same::new(step) };
                self.timers.extend(
                    Members::from_iter(members).runs(self.size_of_a).map(|run| (run, timer)),
                );
            }
            receivers(power).for_each(|member| stepped.add(member));
        }
        self.timers[first..].reverse();
        Some(())
    }
}

fn receivers(scenario: &Game, affects: Affects, casters: Members) -> Members {
    if affects == Affects::Caster {
        return casters;
    }
    let is_reached = |team: &Team| {
        { casters }
            .any(|caster| (scenario.team_of(caster) == *team) == (affects == Affects::Allies))
    };
    Team::BOTH.into_iter().filter(is_reached).flat_map(|team| scenario.members(team)).collect()
}

/// A bit for each member. A list would have to be allocated, for every power of every batch.
#[derive(Clone, Copy, Default)]
struct Members([u64; limits::SUPERS / 64]);

impl Members {
    fn add(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    fn has(self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    /// None holds members of both teams.
    fn runs(self, size_of_a: usize) -> impl Iterator<Item = Range<usize>> {
        let mut members = self.peekable();
        std::iter::from_fn(move || {
            let mut run = members.next().map(|first| first..first + 1)?;
            while run.end != size_of_a && members.next_if_eq(&run.end).is_some() {
                run.end += 1;
            }
            Some(run)
        })
    }
}

impl Iterator for Members {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let (word, bits) = self.0.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
        let member = 64 * word + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(member)
    }
}

impl FromIterator<usize> for Members {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut all = Self::default();
        members.into_iter().for_each(|member| all.add(member));
        all
    }
}

fn undoing(effect: Effect) -> [Same; 4] {
    effect.0.map(|part| Same::new(-part))
}

fn bits_for(most: i32) -> u32 {
    i32::BITS - most.leading_zeros()
}

fn ones(width: u32) -> i32 {
    (1 << width) - 1
}
