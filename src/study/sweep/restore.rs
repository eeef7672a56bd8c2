//! Adds to a stored point what its checkpoint lacks, by playing those battles again.

use super::Options;
use crate::engine::tally::{Detail, Tally};
use crate::model::Scenario;
use crate::store::Wave;
use crate::table::Point;
use crate::{Result, Simulator};

/// The first format whose records hold their survivors.
const WITH_SURVIVORS: u32 = 2;

pub struct Restorer<'a> {
    pub options: &'a Options,
    pub simulator: &'a Simulator,
    pub scenario_of: &'a dyn Fn(&Point) -> Result<Scenario>,
}

impl Restorer<'_> {
    /// For a wave that was stored in this format `version`. Its open tallies are left as they are.
    pub fn restore(&self, wave: &mut Wave, version: u32) -> Result<()> {
        for point in wave.finished.iter_mut().chain(&mut wave.early_records) {
            if lacks_survivors(&point.tally, version) {
                let scenario = (self.scenario_of)(point)?;
                find_survivors(&mut point.tally, &scenario, self.simulator)?;
            }
        }
        let untold = wave.finished.iter_mut().filter(|point| point.story.is_none());
        for point in untold.filter(|_| self.options.needs_story()) {
            let scenario = (self.scenario_of)(point)?;
            point.tell(&scenario, self.simulator.story(&scenario, point.tally.battles)?);
        }
        Ok(())
    }
}

pub fn lacks_survivors(tally: &Tally, version: u32) -> bool {
    version < WITH_SURVIVORS && !tally.records.is_empty()
}

pub fn find_survivors(tally: &mut Tally, scenario: &Scenario, simulator: &Simulator) -> Result<()> {
    let first = tally.records[0].battle;
    let (battles, detail) =
        (first..first + tally.records.len() as u64, Detail { records: true, ..Detail::default() });
    tally.records = simulator.tally(scenario, battles, detail)?.records;
    Ok(())
}
