//! A super during a battle.

use super::timers::{Active, Clock};
use crate::model::{Compiled, Location, Member, Scores};

/// Scores are in steps, by the attribute's number.
#[derive(Clone, Debug, Default)]
pub struct Fighter {
    pub location: Location,
    /// Whom its latest strike reached.
    pub targets: Vec<usize>,
    pub current: Vec<i32>,
    pub(super) base: Vec<i64>,
    /// The sum of the effects in `active`.
    pub(super) timed: Vec<i64>,
    pub(super) active: Vec<Active>,
    pub(super) clocks: Vec<Clock>,
    /// The `let` and `once` of the power that it is using.
    pub(super) locals: Vec<f64>,
    /// Under `damage_rounding = "carry"`, what earlier hits left over: those of the built-in
    /// formula, and those of own ones.
    pub(super) remainder: i32,
    pub(super) fraction: f64,
    pub(super) is_down: bool,
    pub(super) tie_break: u32,
    /// Its place in this round's order.
    pub(super) rank: usize,
    /// The number of the attribute that is its health.
    health: usize,
}

impl Fighter {
    pub(super) fn new(member: &Member, health: usize) -> Self {
        let locals = member.choices.iter().map(|choice| choice.action.locals().count()).max();
        Self {
            current: member.start.clone(),
            base: vec![0; member.start.len()],
            timed: vec![0; member.start.len()],
            clocks: vec![Clock::default(); member.choices.len()],
            locals: vec![0.0; locals.unwrap_or(0)],
            health,
            ..Self::default()
        }
    }

    pub(super) fn reset(&mut self, member: &Member) {
        self.location = member.location;
        self.targets.clear();
        self.current.copy_from_slice(&member.start);
        self.base.iter_mut().zip(&member.start).for_each(|(base, &start)| *base = start.into());
        self.timed.fill(0);
        self.active.clear();
        self.clocks.fill(Clock::default());
        (self.remainder, self.fraction, self.is_down) = (0, 0.0, false);
    }

    pub fn health(&self) -> i32 {
        self.current[self.health]
    }

    pub fn is_standing(&self) -> bool {
        self.health() > 0
    }

    /// The current scores that the built-in formulas read.
    pub(super) fn four(&self) -> Scores {
        Scores::first_of(&self.current)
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
        self.base[attribute] = scale.shifted(before, scenario.supers()[me].start[attribute], by);
        self.current[attribute] = scale.current(self.base[attribute], self.timed[attribute]);
        self.base[attribute] - before
    }

    pub(super) fn add_timed(&mut self, scenario: &Compiled, attribute: usize, by: i64) {
        self.timed[attribute] += by;
        self.current[attribute] =
            scenario.laws().scales[attribute].current(self.base[attribute], self.timed[attribute]);
    }
}
