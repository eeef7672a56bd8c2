//! What went on and on in a runaway battle.

use crate::engine::reference::{Event, Observer, play};
use crate::model::{Happening, Scenario};
use crate::stats::Sorting;

/// A power is in the loop if it was used at least one time for this many uses of the busiest.
const BYSTANDER: u64 = 10;

/// The last round of a runaway.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runaway {
    pub battle: u64,
    pub round: u32,
    /// 0 unless they are what went on.
    pub turns: u64,
    /// The powers that loop, busiest first, each with its uses.
    pub powers: Vec<(String, u64)>,
}

impl Runaway {
    /// Plays that battle again.
    pub fn of(scenario: &Scenario, seed: u64, battle: u64) -> Self {
        let mut last = LastRound { turns: 0, uses: vec![0; scenario.powers().len()] };
        let round = play(scenario.compiled(), seed, battle, &mut last).rounds;
        let mut powers = Vec::<(String, u64)>::new();
        for (power, uses) in scenario.powers().iter().zip(last.uses) {
            match powers.iter_mut().find(|(name, _)| *name == power.name) {
                Some((_, sum)) => *sum += uses,
                None => powers.push((power.name.clone(), uses)),
            }
        }
        let most = powers.iter().map(|&(_, uses)| uses).fold(last.turns, u64::max);
        powers.retain(|&(_, uses)| BYSTANDER * uses >= most);
        powers.sort_on(|&(_, uses)| std::cmp::Reverse(uses));
        let turns = if BYSTANDER * last.turns >= most { last.turns } else { 0 };
        Self { battle, round, turns, powers }
    }
}

struct LastRound {
    turns: u64,
    /// By power.
    uses: Vec<u64>,
}

impl Observer for LastRound {
    fn see(&mut self, event: Event<'_>) {
        match event {
            Event::Announced { happening: Happening::RoundStart, round: 2.. }
            | Event::FightBegan { .. } => {
                self.turns = 0;
                self.uses.fill(0);
            }
            Event::TurnBegan { .. } => self.turns += 1,
            Event::Used { power, .. } => self.uses[power] += 1,
            _ => {}
        }
    }
}
