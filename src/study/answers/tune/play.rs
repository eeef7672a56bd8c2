//! A value's battles: the file's own, or every squad against one of its teams. Each is played
//! once, however many targets ask for it.

use std::collections::HashMap;
use std::ops::{Add, Range};
use std::sync::{Mutex, PoisonError};

use super::candidates::Candidates;
use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::Detail;
use crate::model::Team;
use crate::stats::{Interval, mean_interval};
use crate::study::field::{Field, Totals};

pub struct ValuePlayer<'a> {
    candidates: &'a Candidates,
    field: Option<&'a Field>,
    simulator: &'a Simulator,
    known: Mutex<HashMap<(usize, Range<u64>), Totals>>,
}

impl<'a> ValuePlayer<'a> {
    pub fn new(
        candidates: &'a Candidates,
        field: Option<&'a Field>,
        simulator: &'a Simulator,
    ) -> Self {
        Self { candidates, field, simulator, known: Mutex::default() }
    }

    /// A count of battles, raised until all squads play equally many.
    pub fn evened(&self, battles: u64) -> u64 {
        battles.next_multiple_of(self.squads())
    }

    fn squads(&self) -> u64 {
        self.field.map_or(1, |field| field.matchups().len() as u64)
    }

    /// Team a's results at a value.
    pub fn totals(&self, place: usize, battles: Range<u64>) -> Result<Totals> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&totals) = known().get(&(place, battles.clone())) {
            return Ok(totals);
        }
        let totals = self.play(place, battles.clone())?;
        known().insert((place, battles), totals);
        Ok(totals)
    }

    pub fn mean_rounds(&self, place: usize, battles: Range<u64>) -> Result<Interval> {
        let totals = self.totals(place, battles)?;
        let mean = mean_interval(totals.outcomes.battles(), totals.rounds, totals.squared_rounds);
        Ok(mean.within(1.0, self.candidates.scenario(place)?.rules().max_rounds.into()))
    }

    fn play(&self, place: usize, battles: Range<u64>) -> Result<Totals> {
        let Some(field) = self.field else {
            let tally = self.simulator.tally(
                &self.candidates.scenario(place)?,
                battles,
                Detail::default(),
            )?;
            return Ok(Totals::of(&tally, Team::A));
        };
        let each = battles.start.div_ceil(self.squads())..battles.end.div_ceil(self.squads());
        let played = field.play(&self.candidates.design(place)?, each, self.simulator)?;
        let mut totals = played.totals.into_iter().fold(Totals::default(), Add::add);
        if field.against() == Some(Team::A) {
            totals.outcomes = totals.outcomes.reversed();
        }
        Ok(totals)
    }
}
