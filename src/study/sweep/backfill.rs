//! Adds to a stored point what its checkpoint lacks, by playing those battles again.

use super::Options;
use crate::engine::tally::{Detail, Tally};
use crate::goal::story_suffices;
use crate::model::Scenario;
use crate::model::program::Cause;
use crate::store::Wave;
use crate::table::Point;
use crate::{Result, Simulator};

/// The first format whose records hold their survivors.
const WITH_SURVIVORS: u32 = 2;
/// The first that counts the health which upkeep and costs move.
const WITH_UPKEEP: u32 = 3;

pub struct Backfill<'a> {
    pub options: &'a Options,
    pub simulator: &'a Simulator,
    pub scenario_of: &'a dyn Fn(&Point) -> Result<Scenario>,
}

impl Backfill<'_> {
    /// For a wave that was stored in this format `version`. Its open tallies are left as they are.
    pub fn restore(&self, wave: &mut Wave, version: u32) -> Result<()> {
        for point in wave.finished.iter_mut().chain(&mut wave.early_records) {
            if version < WITH_UPKEEP
                && (point.tally.actions.is_some() || !point.tally.records.is_empty())
            {
                let scenario = (self.scenario_of)(point)?;
                complete(&mut point.tally, version, &scenario, self.simulator)?;
            }
        }
        let goals = &self.options.expect;
        let untold = wave.finished.iter_mut().filter(|point| {
            point.story.as_ref().is_none_or(|it| !story_suffices(it, goals, point.tally.battles))
        });
        for point in untold.filter(|_| self.options.needs_story()) {
            let scenario = (self.scenario_of)(point)?;
            point.tell(&scenario, self.simulator.story(&scenario, point.tally.battles, goals)?);
        }
        Ok(())
    }
}

/// Adds to a tally what its format `version` didn't count.
pub fn complete(
    tally: &mut Tally,
    version: u32,
    scenario: &Scenario,
    simulator: &Simulator,
) -> Result<()> {
    if version < WITH_SURVIVORS
        && let Some(first) = tally.records.first()
    {
        let battles = first.battle..first.battle + tally.records.len() as u64;
        let detail = Detail { records: true, ..Detail::default() };
        tally.records = simulator.tally(scenario, battles, detail)?.records;
    }
    if version < WITH_UPKEEP && tally.actions.is_some() && has_uncredited_health(scenario) {
        let detail = Detail { actions: true, ..Detail::default() };
        tally.actions = simulator.tally(scenario, 0..tally.battles, detail)?.actions;
    }
    Ok(())
}

fn has_uncredited_health(scenario: &Scenario) -> bool {
    let (compiled, health) = (scenario.compiled(), scenario.game().health());
    let mut rules = compiled.cast().iter().flat_map(|member| member.rules());
    rules.any(|rule| rule.shifts(health, &[Cause::Cost, Cause::Upkeep]))
}
