//! Plays a job's points in waves of about a second.
//!
//! In a wave, every thread takes chunks of battles from the earliest point that has any left, so
//! one huge point and a mass of tiny ones both keep all cores busy. Between waves, each open point
//! has played its battles from 0 up to some count: that state is the checkpoint. The last wave's
//! results are handed over while the next one plays.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::backfill::complete;
use super::{Job, Options};
use crate::batch::each_item;
use crate::engine::Prepared;
use crate::engine::tally::{Story, Tally};
use crate::model::Scenario;
use crate::store::Wave;
use crate::table::Point;
use crate::{Result, Simulator};

/// Waves start short, so that even a process that is soon killed leaves some progress.
const FIRST_WAVE: Duration = Duration::from_millis(60);
const LONGEST_WAVE: Duration = Duration::from_secs(1);
/// These two bound the memory of a wave, and the time to write it out after an interruption. Its
/// scenarios should stay in the cache from their making to their playing.
const SUPERS_A_WAVE: usize = 256;
const RECORDS_A_WAVE: u64 = 1 << 16;

struct OpenPoint {
    index: u64,
    scenario: Arc<Scenario>,
    /// Of battles `0..tally.battles`.
    tally: Tally,
    /// Chunks that came back before an earlier one, by their first battle.
    early: HashMap<u64, Tally>,
    dealt: u64,
    goal: u64,
    story: Option<Story>,
}

pub struct Waves<'a> {
    job: &'a Job,
    simulator: &'a Simulator,
    open: VecDeque<OpenPoint>,
    /// How many of the job's points have been opened.
    opened: u64,
    /// How many points a wave may have open.
    room: usize,
    wave_time: Duration,
}

impl<'a> Waves<'a> {
    pub fn new(job: &'a Job, simulator: &'a Simulator) -> Self {
        Self { job, simulator, open: VecDeque::new(), opened: 0, room: 1, wave_time: FIRST_WAVE }
    }

    /// Goes on after `finished` points and the `open` tallies of the last wave, in its format.
    pub fn resume(&mut self, finished: u64, open: Vec<Tally>, version: u32) -> Result<()> {
        self.opened = finished;
        self.open_more(open.len())?;
        for (point, mut tally) in self.open.iter_mut().zip(open) {
            complete(&mut tally, version, &point.scenario, self.simulator)?;
            (point.dealt, point.goal) = (tally.battles, self.job.options.goal(&tally));
            point.tally = tally;
        }
        Ok(())
    }

    /// Gives `receive` every wave, the last and an interrupted one included.
    pub fn play(mut self, mut receive: impl FnMut(Wave) -> Result<()>) -> Result<()> {
        let (mut unsent, mut spent) = (None, Vec::new());
        loop {
            // The first point shows how large they all are.
            self.open_more(1_usize.saturating_sub(self.open.len()))?;
            self.open_more(self.room.saturating_sub(self.open.len()))?;
            if self.open.is_empty() || self.simulator.check_not_stopped().is_err() {
                unsent.map_or(Ok(()), &mut receive)?;
                return if self.open.is_empty() {
                    Ok(())
                } else {
                    self.simulator.check_not_stopped()
                };
            }
            self.forecast();
            self.play_wave(|| {
                spent.clear();
                unsent.take().map_or(Ok(()), &mut receive)
            })?;
            self.tell_stories();
            unsent = Some(self.harvest(&mut spent));
            self.wave_time = LONGEST_WAVE.min(2 * self.wave_time);
        }
    }

    fn open_more(&mut self, count: usize) -> Result<()> {
        let Job { grid, options, .. } = self.job;
        let hands = (self.opened..).take(count);
        let indices: Vec<_> =
            hands.map_while(|hand| options.share().point(hand, options.points)).collect();
        let open = |&index: &u64| {
            let (tally, scenario) = (Tally::default(), Arc::new(grid.scenario(index)?));
            Ok(OpenPoint {
                index,
                scenario,
                goal: options.goal(&tally),
                tally,
                early: HashMap::new(),
                dealt: 0,
                story: None,
            })
        };
        let points: Vec<_> = self.simulator.install(|| each_item(&indices, open))?;
        if let Some(point) = points.first() {
            // Stories are told between waves, and so must be few.
            let supers = if options.needs_story() { 0 } else { SUPERS_A_WAVE };
            self.room = (supers / point.scenario.supers().len()).max(4 * self.simulator.threads());
        }
        self.opened += points.len() as u64;
        self.open.extend(points);
        Ok(())
    }

    fn forecast(&self) {
        let options = &self.job.options;
        let likely = options.likely_battles();
        let unfinished = self.open.iter().filter(|point| point.dealt < point.goal);
        let open: u64 = unfinished.map(|point| point.goal.max(likely) - point.dealt).sum();
        let unopened = options.share().len(options.points) - self.opened;
        self.simulator.expect_only(open + unopened * likely);
    }

    fn play_wave(&mut self, errand: impl FnOnce() -> Result<()>) -> Result<()> {
        let (simulator, detail) = (self.simulator, self.job.detail());
        let dealer = Mutex::new(Dealer {
            options: &self.job.options,
            simulator,
            battles_in_sight: self.open.iter().map(|point| point.goal - point.dealt).sum(),
            points: self.open.make_contiguous(),
            cursor: 0,
            prepared: None,
            battles_left: if detail.records { RECORDS_A_WAVE } else { u64::MAX },
            deadline: Instant::now() + self.wave_time,
        });
        let dealer = || dealer.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = || {
            let mut next = dealer().deal();
            while let Some(Chunk { place, prepared, battles }) = next {
                let Ok(tally) = simulator.play_prepared(&prepared, battles.clone(), detail) else {
                    return;
                };
                let mut dealer = dealer();
                dealer.take_back(place, battles.start, tally);
                next = dealer.deal();
            }
        };
        simulator.on_every_thread(worker, errand)
    }

    /// Those of the points that are next to finish. An interruption leaves some untold.
    fn tell_stories(&mut self) {
        if self.job.options.needs_story() {
            let (simulator, goals) = (self.simulator, &self.job.options.expect);
            let played = self.open.iter_mut().take_while(|point| point.tally.battles == point.goal);
            let played: Vec<_> = played.collect();
            let tell = |point: &mut OpenPoint| {
                point.story = simulator.story(&point.scenario, point.goal, goals).ok()
            };
            simulator.install(|| played.into_par_iter().for_each(tell));
        }
    }

    /// Every thread waits for this, so the finished points' scenarios are left in `spent` to free.
    fn harvest(&mut self, spent: &mut Vec<Arc<Scenario>>) -> Wave {
        let Job { grid, options, .. } = self.job;
        let label = |point: &OpenPoint, tally| {
            Point::new(
                point.index,
                options.cells(&grid.values(point.index)),
                &point.scenario,
                tally,
            )
        };
        let mut wave = Wave::default();
        let is_finished = |point: &mut OpenPoint| {
            point.tally.battles == point.goal && point.story.is_some() == options.needs_story()
        };
        while let Some(mut point) = self.open.pop_front_if(is_finished) {
            let tally = std::mem::take(&mut point.tally);
            let mut finished = label(&point, tally);
            point.story.into_iter().for_each(|story| finished.tell(&point.scenario, story));
            wave.finished.push(finished);
            spent.push(point.scenario);
        }
        if let Some(point) = self.open.front_mut().filter(|point| !point.tally.records.is_empty()) {
            let records = std::mem::take(&mut point.tally.records);
            wave.early_records = Some(label(point, Tally { records, ..Tally::default() }));
        }
        let begun =
            self.open.iter().rposition(|point| point.tally.battles > 0).map_or(0, |last| last + 1);
        wave.open.extend(self.open.iter().take(begun).map(|point| point.tally.clone()));
        wave
    }
}

struct Chunk {
    place: usize,
    prepared: Arc<Prepared>,
    battles: Range<u64>,
}

/// Hands out the chunks of one wave.
struct Dealer<'a> {
    options: &'a Options,
    simulator: &'a Simulator,
    points: &'a mut [OpenPoint],
    /// No point before this has battles to deal.
    cursor: usize,
    /// The scenario of the point that was dealt from last, and its place.
    prepared: Option<(usize, Arc<Prepared>)>,
    battles_in_sight: u64,
    battles_left: u64,
    deadline: Instant,
}

impl Dealer<'_> {
    fn deal(&mut self) -> Option<Chunk> {
        while self.points.get(self.cursor).is_some_and(|point| point.dealt == point.goal) {
            self.cursor += 1;
        }
        // Once one thread has to leave, the wave ends, and the next has them all again.
        if self.cursor == self.points.len() || Instant::now() > self.deadline {
            self.battles_left = 0;
        }
        let point = self.points.get_mut(self.cursor).filter(|_| self.battles_left > 0)?;
        let left = point.goal - point.dealt;
        let in_sight = self.battles_in_sight.min(self.battles_left);
        let most = self.simulator.chunk_size(&point.scenario, in_sight, &point.tally);
        let size = left.div_ceil(left.div_ceil(most));
        point.dealt += size;
        self.battles_left = self.battles_left.saturating_sub(size);
        let battles = point.dealt - size..point.dealt;
        let place = self.cursor;
        self.prepared.take_if(|(known, _)| *known != place);
        let fresh = || (place, Prepared::new(point.scenario.compiled()).into());
        Some(Chunk { place, prepared: self.prepared.get_or_insert_with(fresh).1.clone(), battles })
    }

    fn take_back(&mut self, place: usize, first_battle: u64, tally: Tally) {
        let point = &mut self.points[place];
        if first_battle == point.tally.battles {
            point.tally.merge(tally);
        } else {
            point.early.insert(first_battle, tally);
        }
        while let Some(next) = point.early.remove(&point.tally.battles) {
            point.tally.merge(next);
        }
        if point.tally.battles == point.goal {
            point.goal = self.options.goal(&point.tally);
            if point.dealt < point.goal {
                self.cursor = self.cursor.min(place);
            }
        }
    }
}
