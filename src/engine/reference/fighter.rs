//! A super during a battle.

use super::timers::Clock;
use crate::model::program::{Member, Occasion};
use crate::model::{Compiled, Location};

/// Scores are in steps, by the attribute's number.
#[derive(Clone, Debug, Default)]
pub struct Fighter {
    pub location: Location,
    /// Whom its latest strike reached.
    pub targets: Vec<usize>,
    pub current: Vec<i32>,
    pub(super) base: Vec<i64>,
    /// The sum of the timed effects that are on it.
    pub(super) timed: Vec<i64>,
    pub(super) clocks: Vec<Clock>,
    /// What earlier hits left over, by [`Carried`](crate::model::program::Carried).
    pub(super) carried: [f64; 2],
    /// By [`Occasion`].
    pub(super) has_rule: [bool; Occasion::ALL.len()],
    pub(super) is_down: bool,
    pub(super) tie_break: u32,
    /// Its place in this round's order.
    pub(super) rank: usize,
    /// The number of the attribute that is its health.
    health: usize,
}

impl Fighter {
    pub(super) fn new(member: &Member, health: usize) -> Self {
        Self {
            current: member.start.clone(),
            base: vec![0; member.start.len()],
            timed: vec![0; member.start.len()],
            clocks: vec![Clock::default(); member.choices.len()],
            has_rule: Occasion::ALL.map(|it| member.rules().any(|rule| rule.on == it)),
            health,
            ..Self::default()
        }
    }

    pub(super) fn reset(&mut self, member: &Member, location: Location) {
        self.location = location;
        self.targets.clear();
        self.current.copy_from_slice(&member.start);
        self.base.iter_mut().zip(&member.start).for_each(|(base, &start)| *base = start.into());
        self.timed.fill(0);
        self.clocks.fill(Clock::default());
        (self.carried, self.is_down) = ([0.0; 2], false);
    }

    pub fn health(&self) -> i32 {
        self.current[self.health]
    }

    pub fn is_standing(&self) -> bool {
        self.health() > 0
    }

    /// Adds to a base score, which is then held, and says how far it moved.
    pub(super) fn shift(
        &mut self,
        scenario: &Compiled,
        me: usize,
        attribute: usize,
        by: i64,
    ) -> i64 {
        let (scale, before) = (scenario.laws().scales[attribute], self.base[attribute]);
        self.base[attribute] = scale.shifted(before, scenario.cast()[me].start[attribute], by);
        self.current[attribute] = scale.current(self.base[attribute], self.timed[attribute]);
        self.base[attribute] - before
    }

    pub(super) fn add_timed(&mut self, scenario: &Compiled, attribute: usize, by: i64) {
        self.timed[attribute] += by;
        self.current[attribute] =
            scenario.laws().scales[attribute].current(self.base[attribute], self.timed[attribute]);
    }
}
