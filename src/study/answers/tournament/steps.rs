//! A tournament's battles in steps, which a checkpoint keeps and shards share out.

use std::ops::{Add, Range};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::Result;
use crate::batch::Simulator;

use crate::stats::{Joint, Outcomes};
use crate::store::{Checkpoint, StepValue, v2};
use crate::study::field::{Cast, Field, Matchup, Played, Totals};
use crate::table::Shard;

/// About this many duels make a step.
const STEP: u64 = 1 << 19;
/// Where there are enough matchups, so that shards get even shares.
const FEWEST_GROUPS: usize = 64;
/// Of one matchup's battles, so that the checkpoint stays small.
const MOST_PARTS: u64 = 1024;
/// The most battles of several steps that play together, and the fewest such runs for each thread.
const RUN: u64 = 1 << 16;
const FEWEST_RUNS: u64 = 8;

/// Battles from here on, or from a multiple, are beyond any that a matchup has had.
pub const FRESH: u64 = 1 << 44;

/// Some matchups, and some battles of each.
type Step = (Range<usize>, Range<u64>);

#[derive(Clone, Copy)]
pub struct Steps<'a> {
    /// Of each matchup.
    pub battles: u64,
    pub shard: Option<Shard>,
    pub simulator: &'a Simulator,
    pub checkpoint: &'a Checkpoint,
}

/// How many matchups a step holds, and how many battles of each.
#[derive(Clone, Copy)]
pub struct Cut {
    pub matchups: usize,
    pub battles: u64,
}

impl Steps<'_> {
    /// What another shard plays is left empty.
    pub fn play_field(&self, field: &Field, cast: &Cast) -> Result<Played> {
        let all = field.matchups();
        let play = |matchups: Range<usize>, battles: Range<u64>| {
            field.play_some(cast, &all[matchups], battles, self.simulator)
        };
        self.total(&cast.step_name("field"), all.len(), self.cut(field, all.len()), play)
            .map(Played::from)
    }

    /// Plays these `battles` of some matchups.
    pub fn play_some(
        &self,
        name: &str,
        field: &Field,
        cast: &Cast,
        all: &[Matchup],
        battles: Range<u64>,
    ) -> Result<Vec<Totals>> {
        let (first, steps) =
            (battles.start, Self { battles: battles.end - battles.start, ..*self });
        let play = |matchups: Range<usize>, part: Range<u64>| {
            field.play_some(
                cast,
                &all[matchups],
                first + part.start..first + part.end,
                self.simulator,
            )
        };
        steps.total(&format!("{name}, from {first}"), all.len(), steps.cut(field, all.len()), play)
    }

    fn cut(&self, field: &Field, matchups: usize) -> Cut {
        let (step, most) =
            ((STEP / field.size().pow(2) as u64).max(1024), matchups.div_ceil(FEWEST_GROUPS));
        Cut { matchups: ((step / self.battles) as usize).min(most).max(1), battles: step }
    }

    /// For each of `count` matchups, the sum of what `play` gives for the parts of its battles.
    pub fn total<T>(
        &self,
        name: &str,
        count: usize,
        cut: Cut,
        play: impl Fn(Range<usize>, Range<u64>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>>
    where
        T: Copy + Default + Add<Output = T> + Send + StepValue,
    {
        let span = cut.battles.max(self.battles.div_ceil(MOST_PARTS));
        let parts = self.battles.div_ceil(span);
        let steps = count.div_ceil(cut.matchups) as u64 * parts;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let own = (0..).map_while(|hand| shard.point(hand, steps)).map(|step| {
            let (first, start) = ((step / parts) as usize * cut.matchups, step % parts * span);
            (first..count.min(first + cut.matchups), start..self.battles.min(start + span))
        });
        let size =
            |(matchups, battles): &Step| matchups.len() as u64 * (battles.end - battles.start);
        let is_due = |step: &Step| !self.checkpoint.holds((name, count, step));
        let left = own.clone().filter(is_due).map(|step| size(&step)).sum();
        self.simulator.expect(left);

        // Small steps that are neighbours play together, so that the engine's lanes stay full.
        let most = (left / (FEWEST_RUNS * self.simulator.threads() as u64)).clamp(RUN / 8, RUN);
        let mut own = own.peekable();
        let runs = std::iter::from_fn(|| {
            let mut run = vec![own.next()?];
            while let Some(next) = own.next_if(|next| {
                let last = &run[run.len() - 1];
                (last.0.end, &last.1) == (next.0.start, &next.1)
                    && size(&(run[0].0.start..next.0.end, next.1.clone())) <= most
                    && is_due(last)
                    && is_due(next)
            }) {
                run.push(next);
            }
            Some(run)
        });
        let totals = Mutex::new(vec![T::default(); count]);
        runs.par_bridge().try_for_each(|run| -> Result<()> {
            let (first, end) = (run[0].0.start, run[run.len() - 1].0.end);
            let played = is_due(&run[0]).then(|| play(first..end, run[0].1.clone())).transpose()?;
            for step in run {
                let found = self.checkpoint.remember((name, count, &step), || match &played {
                    Some(all) => Ok(all[step.0.start - first..step.0.end - first].to_vec()),
                    None => play(step.0.clone(), step.1.clone()),
                })?;
                let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                totals[step.0]
                    .iter_mut()
                    .zip(found)
                    .for_each(|(total, part)| *total = *total + part);
            }
            Ok(())
        })?;
        Ok(totals.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl StepValue for Totals {
    type V2 = v2::Outcome;

    fn from_v2((results, rounds, squared_rounds): Self::V2) -> Self {
        Self { outcomes: Outcomes::from_counts(results), rounds, squared_rounds }
    }
}

impl StepValue for Joint {
    type V2 = v2::Joint;

    fn from_v2(counts: Self::V2) -> Self {
        Self(counts)
    }
}
