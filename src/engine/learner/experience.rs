//! The decisions of some battles.

use std::ops::Range;

use super::{Critic, Weights, decay, dot};
use crate::stats::Outcome;

/// How much of the next decision's surprise a decision takes on: in its pull, and in what the
/// critic learns. Each is the lambda of generalised advantage estimation.
const BLAME: f32 = 0.8;
const MEMORY: f32 = 0.92;

/// How a team used one power.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub uses: u64,
    /// The turns in which another power was usable too, and in how many of them it was chosen.
    pub contests: u64,
    pub chosen: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experience {
    /// For the learning team, in each battle.
    pub outcomes: Vec<Outcome>,
    pub usage: Vec<Usage>,
    /// How many general features there are, how long a state is, and how long a target's row.
    pub(super) widths: [usize; 3],
    /// For each decision, its general features and then each seat's health.
    pub(super) states: Vec<f32>,
    pub(super) targets: Vec<f32>,
    pub(super) decisions: Vec<Decision>,
    pub(super) offers: Vec<Offer>,
    pub(super) moves: Vec<Move>,
    /// For each battle: its decisions, and from 0 to 1 how well it went, whoever won.
    pub(super) battles: Vec<(Range<usize>, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Decision {
    pub moves: Range<usize>,
    pub chosen: usize,
    /// What the battle came to be worth from here.
    pub worth: f32,
}

/// A power that was usable at a decision.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Offer {
    pub decision: usize,
    pub power: usize,
    pub moves: Range<usize>,
}

/// A power on one target, or on those that are not the player's to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Move {
    /// Of [`Experience::targets`].
    pub row: u32,
    /// Its priority, until that is turned into its probability.
    pub chance: f32,
    /// Its probability when it was played.
    pub played: f32,
    /// How much its priority should rise.
    pub pull: f32,
}

impl Experience {
    pub fn decision_count(&self) -> usize {
        self.decisions.len()
    }

    pub(super) fn state(&self, decision: usize) -> &[f32] {
        &self.states[decision * self.widths[1]..][..self.widths[1]]
    }

    pub(super) fn target(&self, row: u32) -> &[f32] {
        &self.targets[row as usize * self.widths[2]..][..self.widths[2]]
    }

    /// Gives each move of these offers its priority.
    pub(super) fn rank(&mut self, offers: Range<usize>, weights: &Weights) {
        for offer in offers {
            let Offer { decision, power, moves } = self.offers[offer].clone();
            let (general, aimed) = weights[power].split_at(self.widths[0]);
            let base = dot(general, self.state(decision));
            for at in moves {
                let more = if aimed.is_empty() {
                    0.0
                } else {
                    dot(aimed, self.target(self.moves[at].row))
                };
                self.moves[at].chance = base + more;
            }
        }
    }

    /// Pulls towards the moves after which the battle went better than the critic expected. A
    /// battle is worth its outcome, but for a share of `margin` that goes by how well it went.
    pub fn review(&mut self, critic: &Critic, margin: f32) {
        for (battle, (decisions, went)) in self.battles.clone().into_iter().enumerate() {
            let score = self.outcomes[battle] as u8 as f32 / 2.0;
            let mut later = score + margin * (went - score);
            let (mut surprise, mut hindsight) = (0.0, 0.0);
            for at in decisions.rev() {
                let expected = critic.expects(self.state(at));
                surprise = later - expected + BLAME * surprise;
                hindsight = later - expected + MEMORY * hindsight;
                let decision = &mut self.decisions[at];
                (decision.worth, later) = (expected + hindsight, expected);
                for it in &mut self.moves[decision.moves.clone()] {
                    it.pull = -surprise * it.chance;
                }
                self.moves[decision.chosen].pull += surprise;
            }
        }
    }

    /// Pulls these weights of the scaled features towards playing as the battles were played.
    pub fn imitate(&mut self, weights: &Weights) {
        self.rank(0..self.offers.len(), weights);
        for decision in &self.decisions {
            let moves = &mut self.moves[decision.moves.clone()];
            soften(moves);
            moves.iter_mut().for_each(|it| it.pull = it.played - it.chance);
        }
    }
}

/// From priorities to probabilities.
pub(super) fn soften(moves: &mut [Move]) {
    let highest = moves.iter().fold(f32::MIN, |highest, it| highest.max(it.chance));
    moves.iter_mut().for_each(|it| it.chance = decay(it.chance - highest));
    let total: f32 = moves.iter().map(|it| it.chance).sum();
    moves.iter_mut().for_each(|it| it.chance /= total);
}
