//! The search's points as designs, played and kept in the checkpoint.

use rayon::prelude::*;

use super::Plan;
use super::arena::{Arena, Measured};
use super::search::{self, Effort, FULL, Point, Reading, Readings};
use super::targets::Target;
use crate::batch::Simulator;
use crate::stats::Z;
use crate::store::Checkpoint;
use crate::study::field::Played;
use crate::{Error, Result};

/// For the progress bar: a search takes about this many full readings, and has this many left at
/// least.
const USUAL_READINGS: [u64; 2] = [12, 2];

/// Plays versions of a plan's design.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub plan: &'a Plan,
    pub simulator: &'a Simulator,
    pub checkpoint: &'a Checkpoint,
}

impl Player<'_> {
    /// One point on battles that no other reading has, and how many they were. `luck` counts from 1.
    pub fn afresh(&self, point: &Point, share: f64, luck: u64) -> Result<(Measured, u64)> {
        let arena = self.arena(share, luck)?;
        self.simulator.expect_only(arena.battles());
        let play = || arena.measure(&self.plan.patched(point)?, None, self.simulator);
        Ok((
            self.checkpoint.remember(("afresh", luck, arena.battles(), entries(point)), play)?,
            arena.battles(),
        ))
    }

    fn arena(&self, share: f64, luck: u64) -> Result<Arena> {
        Arena::new(&self.plan.design, &self.plan.extent, share, luck, self.simulator.seed())
    }
}

pub struct Meter<'a> {
    player: Player<'a>,
    /// What each reading is of.
    pub targets: Vec<Target>,
    /// For each effort, with the field as it was last played there.
    arenas: Vec<(Arena, Option<Played>)>,
    played_at_start: u64,
}

impl<'a> Meter<'a> {
    pub fn new(player: Player<'a>) -> Result<Self> {
        let arena =
            |effort: Effort| Ok((player.arena(0.25_f64.powi((FULL - effort).into()), 0)?, None));
        let arenas = (0..=FULL).map(arena).collect::<Result<_>>()?;
        Ok(Self {
            player,
            targets: player.plan.goals.clone(),
            arenas,
            played_at_start: player.simulator.played(),
        })
    }

    pub fn full_battles(&self) -> u64 {
        self.arenas[usize::from(FULL)].0.battles()
    }

    /// `None` for a point that makes no valid scenario.
    pub fn measure(
        &mut self,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Measured>>> {
        let Player { simulator, checkpoint, .. } = self.player;
        let [usual, least] = USUAL_READINGS.map(|count| count * self.full_battles());
        simulator.expect_only(
            usual.saturating_sub(simulator.played() - self.played_at_start).max(least),
        );

        let (player, (arena, last)) = (self.player, &mut self.arenas[usize::from(effort)]);
        checkpoint.remember(("search", effort, Vec::from_iter(points.iter().map(entries))), || {
            let played = player
                .plan
                .patched(near)
                .and_then(|near| arena.play_field(&near, last.as_ref(), simulator));
            *last = unless_invalid(played)?.flatten().or(last.take());
            let measure =
                |point| arena.measure(&player.plan.patched(point)?, last.as_ref(), simulator);
            points.par_iter().map(|point| unless_invalid(measure(point))).collect()
        })
    }

    pub fn readings(&self, measured: &Measured) -> std::sync::Arc<[Reading]> {
        let reading = |target: &Target| {
            let interval = measured.get(target.gauge);
            Reading { value: interval.estimate, error: (interval.high - interval.low) / (2.0 * Z) }
        };
        self.targets.iter().map(reading).collect()
    }
}

impl search::Meter for Meter<'_> {
    fn read(&mut self, near: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>> {
        let measured = self.measure(near, points, effort)?;
        Ok(measured.iter().map(|measured| measured.as_ref().map(|it| self.readings(it))).collect())
    }

    fn share(&self, effort: Effort) -> f64 {
        let battles = |effort| self.arenas[usize::from(effort)].0.battles() as f64;
        battles(effort) / battles(FULL)
    }
}

fn unless_invalid<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        result => result.map(Some),
    }
}

/// The knobs that a point moves, and where to.
fn entries(point: &Point) -> Vec<(usize, i32)> {
    point.iter().copied().enumerate().filter(|&(_, position)| position != 0).collect()
}
