//! Watches the first battles of a scenario with the scalar engine, for its story.

use std::ops::Range;

use super::{Simulator, each_item};
use crate::engine::tally::{Figure, Story, Traces};
use crate::goal::{Goal, LONGEST_STORY, story_suffices};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, paired_means};
use crate::{Error, Result};

/// Enough to know a rate to 1.5 points.
const MOST_BATTLES: u64 = 4000;
/// These few show what a battle costs. The story stops short where more would pass [`MOST_WORK`],
/// which is a few tenths of a second.
const FEWEST_BATTLES: u64 = 10;
const MOST_WORK: u64 = 800_000;

/// A figure in two versions of the same battles.
pub(crate) struct Retold {
    pub values: [Option<f64>; 2],
    pub change: Option<Interval>,
}

impl Simulator {
    /// Of the first of a run of `battles`: what a moment affords, and then twice as many until that
    /// settles the `goals` on it. How many depends only on those, the scenario and the seed.
    pub(crate) fn story(&self, scenario: &Scenario, battles: u64, goals: &[Goal]) -> Result<Story> {
        let mut traces = self.trace_first(scenario, battles)?;
        loop {
            let story = Story::new(scenario, traces.clone());
            if story_suffices(&story, goals, battles) {
                return Ok(story);
            }
            let more = story.battles..(2 * story.battles).min(battles).min(LONGEST_STORY);
            self.trace_more(scenario, more, &mut traces)?;
        }
    }

    /// Of exactly these battles.
    pub(crate) fn story_of(&self, scenario: &Scenario, battles: Range<u64>) -> Result<Story> {
        let mut traces = self.trace_first(scenario, 0)?;
        self.trace_more(scenario, battles, &mut traces).map(|()| Story::new(scenario, traces))
    }

    /// The share of its health that a team has left after those of these battles that it wins, if any.
    pub(crate) fn health_left(
        &self,
        scenario: &Scenario,
        team: Team,
        battles: Range<u64>,
    ) -> Result<Option<Interval>> {
        let mut traces = self.trace_first(scenario, 0)?;
        self.trace_more(scenario, battles, &mut traces)?;
        traces.battles.retain(|trace| trace.winner == Some(team));
        Ok((!traces.battles.is_empty())
            .then(|| Story::new(scenario, traces).estimate(Figure::HealthLeft))
            .flatten())
    }

    /// Each [`Figure`], and over how many battles.
    pub(crate) fn retell(
        &self,
        [old, new]: [&Scenario; 2],
        battles: u64,
    ) -> Result<([Retold; 7], usize)> {
        let old = self.trace_first(old, battles)?.battles;
        let new = self.trace_first(new, old.len() as u64)?.battles;
        let retold = Figure::ALL.map(|figure| {
            let pairs = old.iter().zip(&new).map(|(old, new)| [figure.of(old), figure.of(new)]);
            let (values, change) = paired_means(&pairs.collect::<Vec<_>>());
            Retold { values, change }
        });
        Ok((retold, new.len()))
    }

    fn trace_first(&self, scenario: &Scenario, battles: u64) -> Result<Traces> {
        let pilot = battles.min(FEWEST_BATTLES);
        let mut traces =
            Traces::of(scenario, self.seed(), 0..0, self.stop_flag()).ok_or(Error::Interrupted)?;
        self.trace_more(scenario, 0..pilot, &mut traces)?;
        let affordable =
            (MOST_WORK * pilot / traces.work.max(1)).clamp(FEWEST_BATTLES, MOST_BATTLES);
        let round_number = affordable - affordable % 10_u64.pow(affordable.ilog10());
        self.trace_more(scenario, pilot..battles.min(round_number), &mut traces)?;
        Ok(traces)
    }

    fn trace_more(
        &self,
        scenario: &Scenario,
        battles: Range<u64>,
        traces: &mut Traces,
    ) -> Result<()> {
        let size = ((battles.end - battles.start) / (4 * self.threads() as u64)).max(1);
        let starts: Vec<_> = battles.clone().step_by(size as usize).collect();
        let part = |&start: &u64| {
            let part = start..battles.end.min(start + size);
            Traces::of(scenario, self.seed(), part, self.stop_flag()).ok_or(Error::Interrupted)
        };
        self.install(|| each_item(&starts, part))?.into_iter().for_each(|part| traces.merge(part));
        Ok(())
    }
}
