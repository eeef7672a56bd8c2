//! The search's points as designs, played and kept in the checkpoint.

use rayon::prelude::*;

use super::BalancePlan;
use super::measurement::{BattleSet, Measured};
use super::objectives::Objective;
use super::search::{self, Effort, FULL, Point, Reading, Readings};
use crate::batch::Simulator;
use crate::store::Checkpoint;
use crate::study::field::{Cast, Played};
use crate::{Error, Result};

/// For the progress bar: a search takes about this many full readings, and has this many left at
/// least.
const USUAL_READINGS: [u64; 2] = [12, 2];

/// What a checkpoint calls the two kinds of step.
pub struct StepNames {
    search: String,
    afresh: String,
}

impl StepNames {
    pub fn new(cast: Option<&Cast>) -> Self {
        let name = |kind: &str| cast.map_or(kind.into(), |cast| cast.step_name(kind));
        Self { search: name("search"), afresh: name("afresh") }
    }
}

/// Plays versions of a plan's design.
#[derive(Clone, Copy)]
pub struct PatchPlayer<'a> {
    pub plan: &'a BalancePlan,
    pub simulator: &'a Simulator,
    pub checkpoint: &'a Checkpoint,
}

impl PatchPlayer<'_> {
    /// One point on battles that no other reading has, and how many they were. `luck` counts from 1.
    pub fn afresh(&self, point: &Point, share: f64, luck: u64) -> Result<(Measured, u64)> {
        let battle_set = self.battle_set(share, luck)?;
        self.simulator.expect_only(battle_set.battles());
        let name = &self.plan.step_names.afresh;
        let play = || battle_set.measure(&self.plan.patched(point)?, None, self.simulator);
        Ok((
            self.checkpoint.remember((name, luck, battle_set.battles(), entries(point)), play)?,
            battle_set.battles(),
        ))
    }

    fn battle_set(&self, share: f64, luck: u64) -> Result<BattleSet> {
        BattleSet::new(&self.plan.design, &self.plan.counts, share, luck, self.simulator.seed())
    }
}

pub struct BattleEvaluator<'a> {
    player: PatchPlayer<'a>,
    /// What each reading is of.
    pub objectives: Vec<Objective>,
    /// For each effort, with the field as it was last played there.
    battle_sets: Vec<(BattleSet, Option<Played>)>,
    played_at_start: u64,
}

impl<'a> BattleEvaluator<'a> {
    pub fn new(player: PatchPlayer<'a>) -> Result<Self> {
        let battle_set = |effort: Effort| {
            Ok((player.battle_set(0.25_f64.powi((FULL - effort).into()), 0)?, None))
        };
        let battle_sets = (0..=FULL).map(battle_set).collect::<Result<_>>()?;
        Ok(Self {
            player,
            objectives: player.plan.goals.clone(),
            battle_sets,
            played_at_start: player.simulator.played(),
        })
    }

    pub fn full_battles(&self) -> u64 {
        self.battle_sets[usize::from(FULL)].0.battles()
    }

    /// `None` for a point that makes no valid scenario.
    pub fn measure(
        &mut self,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Measured>>> {
        let PatchPlayer { simulator, checkpoint, .. } = self.player;
        let [usual, least] = USUAL_READINGS.map(|count| count * self.full_battles());
        simulator.expect_only(
            usual.saturating_sub(simulator.played() - self.played_at_start).max(least),
        );

        let (player, (battle_set, last)) =
            (self.player, &mut self.battle_sets[usize::from(effort)]);
        let name = &player.plan.step_names.search;
        checkpoint.remember((name, effort, Vec::from_iter(points.iter().map(entries))), || {
            let played = player
                .plan
                .patched(near)
                .and_then(|near| battle_set.play_field(&near, last.as_ref(), simulator));
            *last = unless_invalid(played)?.flatten().or(last.take());
            let measure =
                |point| battle_set.measure(&player.plan.patched(point)?, last.as_ref(), simulator);
            points.par_iter().map(|point| unless_invalid(measure(point))).collect()
        })
    }

    pub fn readings(&self, measured: &Measured) -> std::sync::Arc<[Reading]> {
        self.objectives.iter().map(|objective| objective.reading(measured)).collect()
    }
}

impl search::Evaluator for BattleEvaluator<'_> {
    fn read(&mut self, near: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>> {
        let measured = self.measure(near, points, effort)?;
        Ok(measured.iter().map(|measured| measured.as_ref().map(|it| self.readings(it))).collect())
    }

    fn share(&self, effort: Effort) -> f64 {
        let battles = |effort| self.battle_sets[usize::from(effort)].0.battles() as f64;
        battles(effort) / battles(FULL)
    }
}

fn unless_invalid<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        result => result.map(Some),
    }
}

/// The parameters that a point moves, and where to.
fn entries(point: &Point) -> Vec<(usize, i32)> {
    point.iter().copied().enumerate().filter(|&(_, position)| position != 0).collect()
}
