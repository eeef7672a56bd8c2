//! Programs take turns, so that a spell of load on the host slows neighbours alike.

use crate::contestants::Timing;

/// How thorough a race is.
#[derive(Clone, Copy)]
pub struct Length {
    pub rounds: usize,
    pub seconds_a_turn: f64,
}

impl Length {
    /// Its turns are long enough that starting the process and writing its tables is a small part.
    pub const USUAL: Self = Self { rounds: 7, seconds_a_turn: 1.0 };
    /// For a table of dozens of rows.
    pub const SHORT: Self = Self { rounds: 3, seconds_a_turn: 0.25 };
}

/// How many battles keep a program busy for a turn. A short trial says too few, as starting takes
/// much of it, and so does one that the host holds up: the count is tried until two fill a turn.
pub fn a_turns_worth(length: Length, program: impl Fn(u64) -> Timing) -> u64 {
    let mut battles = 64;
    loop {
        let trial = program(battles);
        let fills_a_turn = |trial: Timing| trial.seconds > 0.8 * length.seconds_a_turn;
        if fills_a_turn(trial) && fills_a_turn(program(battles)) {
            return battles;
        }
        battles = battles.max((trial.rate() * length.seconds_a_turn) as u64).min(64 * battles);
    }
}

/// For each round, each program's timing.
pub struct Rounds(Vec<Vec<Timing>>);

impl Rounds {
    pub fn new(rounds: usize, programs: usize, time: impl Fn(usize) -> Timing) -> Self {
        Self((0..rounds).map(|_| (0..programs).map(&time).collect()).collect())
    }

    /// The lower quartile, the median and the upper quartile of a figure of each round.
    fn quartiles(&self, figure: impl Fn(&[Timing]) -> f64) -> [f64; 3] {
        let mut figures = Vec::from_iter(self.0.iter().map(|round| figure(round)));
        figures.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| figures[quarter * figures.len() / 4])
    }

    pub fn median(&self, program: usize, figure: fn(Timing) -> f64) -> f64 {
        self.quartiles(|round| figure(round[program]))[1]
    }

    /// How many times the rate of `other` a program has, with the middle half of the rounds.
    pub fn ratio(&self, program: usize, other: usize) -> String {
        let [low, median, high] =
            self.quartiles(|round| round[program].rate() / round[other].rate());
        format!("{median:.2}x ({low:.2} to {high:.2})")
    }

    pub fn wins(&self, program: usize) -> String {
        self.0[0][program].wins()
    }
}
