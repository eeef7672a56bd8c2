//! How long the battles that are still to come will take.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::engine::Engine;
use crate::engine::board::Listeners;
use crate::engine::dice::SeededDice;
use crate::engine::reference::{Battle, Observer};
use crate::model::Compiled;

/// A battle is timed by itself if it could take this many steps: a chunk of such battles may be
/// too long in coming to wait for.
const HEAVY: u64 = 1_000_000;
const LONGEST_TRIAL: Duration = Duration::from_millis(100);
/// Less play than this shows mostly what it takes to begin.
const SHORTEST_MEASURE: Duration = Duration::from_millis(500);
/// About how much faster than the scalar engine the kernel is in large battles.
const KERNEL_GAIN: f64 = 5.0;

/// The work of a battle that runs to the round limit.
pub(super) fn most_steps(scenario: &Compiled) -> u64 {
    let supers = scenario.seat_count() as u64;
    let fights = scenario.seats().fight_count() as u64;
    u64::from(scenario.laws().max_rounds) * fights * supers * (4 + supers / 2)
}

#[derive(Default)]
pub(super) struct Pace {
    trial: Mutex<Option<Trial>>,
    /// When the first chunk began. A study that resumes may read its checkpoint for a while before.
    first_began: OnceLock<Instant>,
    last_ended: Mutex<Option<Instant>>,
}

/// The timing of one heavy battle.
#[derive(Clone, Copy)]
struct Trial {
    most_steps: u64,
    seconds: f64,
    /// How many battles had been finished by then.
    played: u64,
}

impl Pace {
    /// Before a chunk is played. Times the first battle of each new size.
    pub fn meet(&self, scenario: &Compiled, seed: u64, engine: Engine, played: u64) {
        self.begin();
        let most_steps = most_steps(scenario);
        if most_steps >= HEAVY {
            let mut trial = self.trial.lock().unwrap_or_else(PoisonError::into_inner);
            if trial.is_none_or(|trial| trial.most_steps != most_steps) {
                let gain = if engine == Engine::Scalar { 1.0 } else { KERNEL_GAIN };
                *trial = Some(Trial {
                    most_steps,
                    seconds: time_a_battle(scenario, seed) / gain,
                    played,
                });
            }
        }
    }

    pub fn begin(&self) {
        self.first_began.get_or_init(Instant::now);
    }

    /// After a chunk is played.
    pub fn count(&self) {
        *self.last_ended.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    /// The seconds that each battle adds: as measured so far, or by the trial until a battle has
    /// finished after it.
    pub fn seconds_a_battle(&self, played: u64, elapsed: Duration, threads: usize) -> Option<f64> {
        let trial = *self.trial.lock().unwrap_or_else(PoisonError::into_inner);
        // The chunks that are under way have added to the time, but not yet to the battles.
        let ended = *self.last_ended.lock().unwrap_or_else(PoisonError::into_inner);
        let busy = ended.zip(self.first_began.get()).map_or(elapsed, |(end, &start)| end - start);
        let is_known = played > 0 && busy >= SHORTEST_MEASURE;
        let measured = is_known.then(|| busy.as_secs_f64() / played as f64);
        let foreseen = trial.filter(|trial| played <= trial.played);
        foreseen.map(|trial| trial.seconds / threads as f64).or(measured)
    }
}

/// One that is not over soon is taken to last to the round limit.
fn time_a_battle(scenario: &Compiled, seed: u64) -> f64 {
    let (start, listeners) = (Instant::now(), Listeners::of(scenario));
    let nobody: &mut dyn Observer = &mut ();
    let mut battle =
        Battle::new(scenario, &listeners, SeededDice::new(seed, scenario.seat_count()), nobody);
    battle.dice.turn_to(0);
    battle.begin();
    let mut rounds = 1;
    while battle.play_round().is_none() {
        if start.elapsed() > LONGEST_TRIAL {
            return start.elapsed().as_secs_f64() * f64::from(scenario.laws().max_rounds)
                / f64::from(rounds);
        }
        rounds += 1;
    }
    start.elapsed().as_secs_f64()
}
