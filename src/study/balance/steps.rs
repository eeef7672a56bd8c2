//! A search's battles in short steps. The checkpoint keeps each, and the clock is read between them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::batch::{Simulator, each_number};
use crate::store::{Checkpoint, StepValue};
use crate::{Error, Result};

/// It starts with the first step that the checkpoint does not hold, and stops nothing until one is
/// saved. So every run gets somewhere.
#[derive(Default)]
pub struct Clock {
    /// With the battles that the simulator had played by then.
    start: OnceLock<(Instant, u64)>,
    has_saved: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct Steps<'a> {
    pub simulator: &'a Simulator,
    pub checkpoint: &'a Checkpoint,
    pub clock: &'a Clock,
    /// No step begins after this long.
    pub limit: Option<Duration>,
}

impl Steps<'_> {
    /// As [`Checkpoint::remember`]. Fails with [`Error::Interrupted`] once the time is up.
    pub fn take<T: StepValue>(
        &self,
        key: impl Serialize,
        play: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.simulator.check_not_stopped()?;
        self.checkpoint.remember(key, || {
            let (start, _) =
                self.clock.start.get_or_init(|| (Instant::now(), self.simulator.played()));
            let limit = self.limit.filter(|_| self.clock.has_saved.load(Relaxed));
            if limit.is_some_and(|limit| start.elapsed() > limit) {
                return Err(Error::Interrupted);
            }
            play().inspect(|_| self.clock.has_saved.store(true, Relaxed))
        })
    }

    /// The parts of the step with this key. Each is a step too, unless there is only one.
    pub fn parts<T: StepValue + Send>(
        &self,
        key: &str,
        count: u64,
        play: impl Fn(u64) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if count == 1 {
            return Ok(vec![play(0)?]);
        }
        let part = |part| self.take(("part", key, count, part), || play(part));
        each_number(count, part)
    }

    pub fn without_limit(self) -> Self {
        Self { limit: None, ..self }
    }

    /// With a limit that leaves time for this many battles, if they would take a small part of it.
    pub fn sparing(self, battles: u64) -> Self {
        let spared = self.limit.zip(self.clock.start.get()).and_then(|(limit, (start, before))| {
            let each = start.elapsed().as_secs_f64() / (self.simulator.played() - before) as f64;
            let needed = Duration::try_from_secs_f64(1.3 * each * battles as f64).ok()?;
            (needed < limit / 3).then(|| limit - needed)
        });
        Self { limit: spared.or(self.limit), ..self }
    }
}
