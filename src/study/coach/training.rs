//! Learning by steps: play a batch of battles, and move the weights towards what went well.

use std::ops::Range;

use rayon::prelude::*;

use super::pupils::{Class, parts};
use crate::Result;
use crate::batch::Simulator;
use crate::engine::learner::{Critic, Experience, Manner, Scaling, Slope, Weights};

/// The most numbers that a batch keeps.
const ROOM: usize = 1 << 26;

#[derive(Clone, Debug)]
pub(super) struct Learner {
    /// Of the features as they are read.
    pub weights: Weights,
    /// For each power, the places of the weights that it learns.
    pub free: Vec<Vec<usize>>,
    pub without: Option<usize>,
    pub scaling: Scaling,
    critic: Critic,
    /// The number of its next battle.
    next: u64,
}

impl Learner {
    /// Styles are judged on battles with far lower numbers.
    const FIRST_BATTLE: u64 = 1 << 62;

    pub fn new(class: &Class) -> Self {
        let (weights, ground) = (class.blank_weights(), &class.playground);
        Self {
            free: weights.iter().map(|it| (0..it.len()).collect()).collect(),
            weights,
            without: None,
            scaling: Scaling::new(ground),
            critic: Critic::new(ground),
            next: Self::FIRST_BATTLE,
        }
    }

    /// The mean [work](crate::engine::learner::Playground::work) of its next battles.
    pub fn work(&self, class: &Class, battles: u64, simulator: &Simulator) -> Result<u64> {
        let manner = Manner { weights: &self.weights, without: self.without, explores: Some(0) };
        Ok(simulator.work(&class.playground, manner, self.next..self.next + battles)? / battles)
    }

    /// Plays new battles, trying out moves, and gives their decisions scaled.
    pub fn explore(
        &mut self,
        class: &Class,
        battles: u64,
        simulator: &Simulator,
    ) -> Result<Vec<Experience>> {
        let explores = Some(ROOM / battles as usize);
        let manner = Manner { weights: &self.weights, without: self.without, explores };
        let mut batch = practise(class, manner, self.next..self.next + battles, simulator)?;
        self.next += battles;
        let scalings: Vec<_> = batch.par_iter().map(Scaling::of).collect();
        scalings.iter().for_each(|it| self.scaling.merge(it));
        batch.par_iter_mut().for_each(|it| self.scaling.apply(it));
        Ok(batch)
    }

    /// Takes `steps` steps of so many `battles`, over a `stretch` of a course that runs from 0 to 1.
    pub fn train(
        &mut self,
        class: &Class,
        stretch: Range<f64>,
        [steps, battles]: [u64; 2],
        simulator: &Simulator,
    ) -> Result<()> {
        for step in 0..steps {
            let progress =
                stretch.start + (stretch.end - stretch.start) * step as f64 / steps as f64;
            let batch = self.explore(class, battles, simulator)?;
            self.learn(batch, progress);
        }
        Ok(())
    }

    fn learn(&mut self, mut batch: Vec<Experience>, progress: f64) {
        let between = |first: f64, last: f64| first + (last - first) * progress.min(1.0);
        // How well a battle went shows the way while all are lost, or all are won.
        let margin = between(0.5, -0.5).max(0.1) as f32;
        // How far a step changes the play, as a divergence in each decision. It shrinks, as more and
        // more of what is left to follow is luck.
        let pace = 1.0 / between(1.0, 5.0);
        let stride = 0.05 * pace * pace;
        // Forgetting keeps every move in play, and clears away what was learned from luck.
        let kept = 1.0 - (pace * between(0.03, 0.0)) as f32;

        batch.par_iter_mut().for_each(|it| it.review(&self.critic, margin));
        let decisions = batch.iter().map(Experience::decision_count).sum::<usize>() as f64;
        let damping = 5.0 + 0.001 * decisions;
        let steps = || {
            let slopes = slopes(&self.weights, &batch, damping);
            slopes.par_iter().zip(&self.free).map(|(slope, free)| slope.step(free)).collect()
        };
        let (steps, ()): (Vec<_>, _) = rayon::join(steps, || self.critic.learn(&batch));

        let gain: f64 = steps.iter().map(|(_, gain)| gain).sum();
        if gain > 0.0 {
            let length = (2.0 * stride * decisions / gain).sqrt() as f32;
            for (weights, (step, _)) in self.weights.iter_mut().zip(steps) {
                let step = self.scaling.unscaled(&held(step, length));
                weights.iter_mut().zip(step).for_each(|(it, step)| *it = kept * *it + step);
            }
        }
    }
}

/// One for each power. A batch is larger than the cache, so a thread reads it once for all its powers.
pub(super) fn slopes(weights: &Weights, batch: &[Experience], damping: f64) -> Vec<Slope> {
    let share = weights.len().div_ceil(rayon::current_num_threads()).max(1);
    let of_part = |(part, weights)| Slope::of_each(part * share, weights, batch, damping);
    weights.par_chunks(share).enumerate().flat_map_iter(of_part).collect()
}

/// `length` times a step, or less if that would move a scaled weight by over 1.
pub(super) fn held(step: Vec<f32>, length: f32) -> Vec<f32> {
    let length = step.iter().fold(length, |length, it| length.min(1.0 / it.abs()));
    step.into_iter().map(|it| it * length).collect()
}

pub(super) fn practise(
    class: &Class,
    manner: Manner,
    battles: Range<u64>,
    simulator: &Simulator,
) -> Result<Vec<Experience>> {
    let play = |part| simulator.practise(&class.playground, manner, part);
    parts(battles).into_par_iter().map(play).collect()
}
