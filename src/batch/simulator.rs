//! The means of playing battles: a seed, an engine and threads.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::pace::{Pace, most_steps};
use crate::engine::learner::{Experience, Manner, Playground};
use crate::engine::tally::{Bout, Detail, Tally};
use crate::engine::{Engine, Means, Prepared};
use crate::model::{Compiled, Scenario};
use crate::{Error, Result};

const MAX_THREADS: usize = 1024;
/// More only take turns, and rayon's idle threads each search all the others for work.
const MOST_THREADS_A_CORE: usize = 8;

/// How far a [`Simulator`] has come, in battles, over all the studies that it has been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    pub played: u64,
    /// The total as now foreseen. Searches and `precision` revise it as they go.
    pub expected: u64,
}

/// Plays the battles of a study. The seed decides the results; threads and engine only the speed.
#[derive(Default)]
pub struct Simulator {
    seed: u64,
    engine: Engine,
    /// `None` is rayon's global pool.
    pool: Option<ThreadPool>,
    stop: Arc<AtomicBool>,
    on_progress: Option<Box<dyn Fn(Progress) + Send + Sync>>,
    played: AtomicU64,
    expected: AtomicU64,
    runaways: AtomicU64,
    /// A bit for each [`Engine`] that has played.
    engines_used: AtomicU8,
    /// Only if somebody will ask for a forecast.
    pace: Option<Pace>,
}

impl fmt::Debug for Simulator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Simulator");
        fields.field("seed", &self.seed).field("engine", &self.engine).finish_non_exhaustive()
    }
}

impl Simulator {
    /// Seed 0, the fastest engine, and all cores.
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fails if this CPU lacks the engine.
    pub fn with_engine(self, engine: Engine) -> Result<Self> {
        if engine.is_available() {
            return Ok(Self { engine, ..self });
        }
        let best = Engine::Auto.resolved();
        Err(Error::input(format!(
            "this CPU cannot run the {engine} engine; use `auto`, which is {best} here"
        )))
    }

    /// At most eight for each core are started.
    pub fn with_threads(self, threads: usize) -> Result<Self> {
        let refuse = |why: String| Error::input(format!("cannot use {threads} threads: {why}"));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(refuse(format!("choose from 1 to {MAX_THREADS}")));
        }
        let cores = std::thread::available_parallelism().map_or(threads, usize::from);
        let pool =
            ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS_A_CORE * cores)).build();
        let pool = pool.map_err(|error| refuse(format!("{error}; ask for fewer")))?;
        Ok(Self { pool: Some(pool), ..self })
    }

    /// Once `flag` is true, studies end with [`Error::Interrupted`], even in mid-battle.
    #[must_use]
    pub fn with_stop_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// `callback` is called from the worker threads, often.
    #[must_use]
    pub fn with_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Box::new(callback)), ..self }
    }

    /// Makes [`Self::forecast`] possible.
    pub(crate) fn timed(self) -> Self {
        Self { pace: Some(Pace::default()), ..self }
    }

    /// The battles that are planned in all, and the seconds that those still to come will take.
    pub(crate) fn forecast(&self, elapsed: Duration) -> Option<(u64, f64)> {
        let (played, planned) = (self.played(), self.expected.load(Relaxed));
        let each = self.pace.as_ref()?.seconds_a_battle(played, elapsed, self.threads())?;
        Some((planned, planned.saturating_sub(played) as f64 * each))
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.as_ref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    pub(crate) fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    /// How many of the battles that were played ran away.
    pub(crate) fn runaways(&self) -> u64 {
        self.runaways.load(Relaxed)
    }

    /// The engines that have played so far, fastest first.
    pub(crate) fn engines_used(&self) -> Vec<Engine> {
        let bits = self.engines_used.load(Relaxed);
        Engine::ALL.into_iter().rev().filter(|&engine| bits >> engine as u8 & 1 == 1).collect()
    }

    pub(super) fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    pub(crate) fn check_not_stopped(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Adds to the battles that progress is measured against.
    pub(crate) fn expect(&self, battles: u64) {
        self.expected.fetch_add(battles, Relaxed);
    }

    /// Replaces the forecast: this many battles are still to come.
    pub(crate) fn expect_only(&self, battles: u64) {
        self.expected.store(self.played().saturating_add(battles), Relaxed);
    }

    /// Runs `work` with rayon's parallel iterators on this simulator's threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let Some(pool) = &self.pool else { return work() };
        // Behind `dyn`, rayon's way into a pool is compiled once.
        let (mut work, mut done) = (Some(work), None);
        let once: &mut (dyn FnMut() + Send) = &mut || done = work.take().map(|work| work());
        pool.install(once);
        done.expect("the pool has run it")
    }

    /// Runs `worker` once for each thread, and meanwhile `errand` on the calling one.
    pub(crate) fn on_every_thread<T>(
        &self,
        worker: impl Fn() + Sync,
        errand: impl FnOnce() -> T,
    ) -> T {
        fn start<'a>(scope: &Scope<'a>, threads: usize, worker: &'a (impl Fn() + Sync)) {
            (0..threads).for_each(|_| scope.spawn(|_| worker()));
        }
        let threads = self.threads();
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| {
                start(scope, threads, &worker);
                errand()
            }),
            None => rayon::in_place_scope(|scope| {
                start(scope, threads, &worker);
                errand()
            }),
        }
    }

    /// Plays `battles` on this thread.
    pub(crate) fn play(
        &self,
        scenario: &Compiled,
        battles: Range<u64>,
        detail: Detail,
    ) -> Result<Tally> {
        self.play_prepared(&Prepared::new(scenario), battles, detail)
    }

    /// The same for a scenario that is played in many parts.
    pub(crate) fn play_prepared(
        &self,
        prepared: &Prepared,
        battles: Range<u64>,
        detail: Detail,
    ) -> Result<Tally> {
        self.pace
            .iter()
            .for_each(|pace| pace.meet(prepared.scenario(), self.seed, self.engine, self.played()));
        let played = prepared.play(battles, self.means(detail)).ok_or(Error::Interrupted)?;
        self.count(std::slice::from_ref(&played));
        Ok(played.0)
    }

    /// Plays some line-ups of a roster together, on this thread.
    pub(crate) fn play_bouts(
        &self,
        roster: &Prepared,
        bouts: &[Bout],
        records: bool,
    ) -> Result<Vec<Tally>> {
        if let Some((pace, first)) = self.pace.as_ref().zip(bouts.first()) {
            let battle = roster.scenario().lined_up(&first.line_up);
            pace.meet(&battle, self.seed, self.engine, self.played());
        }
        let means = self.means(Detail { actions: false, records });
        let played = roster.play_bouts(bouts, means).ok_or(Error::Interrupted)?;
        self.count(&played);
        Ok(played.into_iter().map(|(tally, _)| tally).collect())
    }

    /// Plays `battles` on this thread, with one team in the hands of a learner.
    pub(crate) fn practise(
        &self,
        ground: &Playground,
        manner: Manner,
        battles: Range<u64>,
    ) -> Result<Experience> {
        self.pace.iter().for_each(Pace::begin);
        let seen = ground.play(manner, (self.engine, self.seed), battles, &self.stop);
        let seen = seen.ok_or(Error::Interrupted)?;
        self.advance(seen.outcomes.len() as u64);
        Ok(seen)
    }

    /// See [`Playground::work`].
    pub(crate) fn work(
        &self,
        ground: &Playground,
        manner: Manner,
        battles: Range<u64>,
    ) -> Result<u64> {
        ground.work(manner, self.seed, battles, &self.stop).ok_or(Error::Interrupted)
    }

    fn means(&self, detail: Detail) -> Means<'_> {
        Means { engine: self.engine, seed: self.seed, detail, stop: &self.stop }
    }

    fn count(&self, played: &[(Tally, Engine)]) {
        let engines = played.iter().fold(0, |bits, &(_, engine)| bits | 1 << engine as u8);
        self.engines_used.fetch_or(engines, Relaxed);
        self.runaways
            .fetch_add(played.iter().map(|(tally, _)| tally.runaways.count).sum(), Relaxed);
        self.advance(played.iter().map(|(tally, _)| tally.battles).sum());
    }

    fn advance(&self, battles: u64) {
        let played = self.played.fetch_add(battles, Relaxed) + battles;
        self.pace.iter().for_each(Pace::count);
        if let Some(callback) = &self.on_progress {
            callback(Progress { played, expected: self.expected.load(Relaxed).max(played) });
        }
    }

    /// Plays `battles` across the threads.
    pub(crate) fn tally(
        &self,
        scenario: &Scenario,
        battles: Range<u64>,
        detail: Detail,
    ) -> Result<Tally> {
        let merge = |mut earlier: Tally, later| {
            earlier.merge(later);
            earlier
        };
        let prepared = Prepared::new(scenario.compiled());
        self.fold(scenario, battles, |chunk| self.play_prepared(&prepared, chunk, detail), merge)
    }

    /// Does `work` on chunks of `battles` across the threads, and merges the results in order.
    pub(crate) fn fold<T: Send>(
        &self,
        scenario: &Scenario,
        battles: Range<u64>,
        work: impl Fn(Range<u64>) -> Result<T> + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Result<T> {
        let chunk = self.chunk_size(scenario, battles.end - battles.start, &Tally::default());
        self.install(|| halve(battles, chunk, &work, &merge))
    }

    /// How many of a job's `battles` to play at one go: enough to fill the lanes many times over,
    /// but a fraction of a second's work even if every battle runs to the round limit, or is many
    /// times as long as those that have been `played`. Where both can't hold, full lanes come first.
    pub(crate) fn chunk_size(&self, scenario: &Scenario, battles: u64, played: &Tally) -> u64 {
        const MARGIN: u128 = 8;
        let (fewest, timely) = self.chunk_limits(scenario.compiled(), 1);
        let fair_share = (battles / (8 * self.threads() as u64)).max((timely / 16).max(4 * fewest));
        let limit = u128::from(scenario.compiled().laws().max_rounds) * u128::from(played.battles);
        let shortness = limit / (MARGIN * played.length_sums().0).max(1);
        let (_, likely) = self.chunk_limits(scenario.compiled(), shortness.max(1) as u64);
        // Long battles may be too rare to have been met yet.
        likely.min(played.battles).max(timely).min(fair_share)
    }

    /// Into how many even parts to cut this many battles of a roster. Its line-ups differ, so they
    /// need more battles at one go than one line-up does.
    pub(crate) fn parts(&self, roster: &Compiled, battles: u64) -> u64 {
        let (fewest, timely) = self.chunk_limits(roster, 1);
        battles
            .div_ceil(4 * timely)
            .max((self.threads() as u64).min(battles / (16 * fewest)))
            .max(1)
    }

    /// The fewest battles that fill the lanes, and the most that are soon over if the round limit is
    /// `shortness` times their length.
    fn chunk_limits(&self, scenario: &Compiled, shortness: u64) -> (u64, u64) {
        const NANOSECONDS: u64 = 500_000_000;
        let steps = most_steps(scenario).div_ceil(shortness);
        // The eventful engine has no lanes to fill, and its steps are many times as long.
        if scenario.laws().is_eventful {
            return (16, (NANOSECONDS / 64 / steps).clamp(1 << 8, 1 << 12));
        }
        let (slowness, fewest) = if self.engine == Engine::Scalar { (8, 32) } else { (1, 128) };
        (fewest, (NANOSECONDS / (steps * slowness)).clamp(fewest, 1 << 15))
    }
}

fn halve<T: Send>(
    battles: Range<u64>,
    chunk: u64,
    work: &(impl Fn(Range<u64>) -> Result<T> + Sync),
    merge: &(impl Fn(T, T) -> T + Sync),
) -> Result<T> {
    let chunks = (battles.end - battles.start).div_ceil(chunk);
    if chunks <= 1 {
        return work(battles);
    }
    // Without this, an error would still be met once in every chunk of a huge range.
    let failed = AtomicBool::new(false);
    let half = |range| {
        let result = (!failed.load(Relaxed)).then(|| halve(range, chunk, work, merge));
        failed.fetch_or(matches!(result, Some(Err(_))), Relaxed);
        result
    };
    let middle = battles.start + chunks / 2 * chunk;
    match rayon::join(|| half(battles.start..middle), || half(middle..battles.end)) {
        (Some(Ok(earlier)), Some(Ok(later))) => Ok(merge(earlier, later)),
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(error),
        _ => Err(Error::Interrupted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tally::{Endings, Winner};
    use crate::model::Rules;
    use crate::model::samples::{assemble, hero, random_scenario};

    const EVERYTHING: Detail = Detail { actions: true, records: true };

    #[test]
    fn threads_change_nothing_and_progress_reaches_the_total() {
        let (scenario, latest) = (random_scenario(4, 3), Arc::new(AtomicU64::new(0)));
        let seen = Arc::clone(&latest);
        let simulator = Simulator::new().with_threads(3).unwrap().with_progress(move |progress| {
            seen.fetch_max(progress.played, Relaxed);
        });
        let shared_out = simulator.tally(&scenario, 5..9000, EVERYTHING).unwrap();
        assert_eq!(latest.load(Relaxed), 8995);
        assert_eq!(
            shared_out,
            Simulator::new().play(scenario.compiled(), 5..9000, EVERYTHING).unwrap()
        );
    }

    #[test]
    fn chunks_grow_only_as_far_as_many_short_battles_show_to_be_safe() {
        let team = vec![hero([50; 4], 0.0, &[]); 16];
        let scenario = assemble(Rules::default(), Vec::new(), [team.clone(), team]);
        let size = |rounds, count| {
            let mut played = Tally::default();
            played.add_endings(rounds, Winner::A, Endings { count, first: 0 });
            Simulator::new().with_threads(1).unwrap().chunk_size(&scenario, 1 << 30, &played)
        };
        let (first, limit) = (size(1, 0), scenario.compiled().laws().max_rounds);
        assert_eq!([size(limit, 1 << 20), size(1, 10)], [first; 2]);
        assert_eq!(size(1, 2 * first), 2 * first);
        assert_eq!(size(limit / 40, 1 << 20) / first, 5);
    }

    #[test]
    fn a_raised_flag_stops_even_the_largest_job() {
        let simulator = Simulator::new().with_stop_flag(Arc::new(AtomicBool::new(true)));
        let result = simulator.tally(&random_scenario(4, 3), 0..1_000_000_000_000, EVERYTHING);
        assert!(matches!(result, Err(Error::Interrupted)));
    }
}
