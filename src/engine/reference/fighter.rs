//! A super's scores and place during a battle.

use super::Deed;
use super::timers::Clock;
use crate::model::program::{Member, Occasion, Scale};
use crate::model::{Compiled, Location};

/// Scores are in steps, by the attribute's number.
#[derive(Clone, Debug, Default)]
pub struct Fighter {
    /// Of the cast.
    pub member: usize,
    pub location: Location,
    /// Where it began the battle.
    pub(super) home: Location,
    /// Whom its latest strike reached.
    pub targets: Vec<usize>,
    pub current: Vec<i32>,
    pub start: Vec<i32>,
    pub(super) base: Vec<i64>,
    /// The sum of the timed effects and the auras that are on it, and of the auras alone.
    pub(super) timed: Vec<i64>,
    pub(super) auras: Vec<i64>,
    pub(super) clocks: Vec<Clock>,
    /// What earlier hits left over, by [`Carried`](crate::model::program::Carried).
    pub(super) carried: [f64; 2],
    /// For each of [`Occasion::CHOSEN`].
    pub(super) has_rule: [bool; Occasion::CHOSEN.len()],
    pub(super) felled_by: Option<Deed>,
    /// The number of the attribute that is its health.
    health: usize,
}

impl Fighter {
    pub(super) fn new(scenario: &Compiled) -> Self {
        let (count, health) = (scenario.laws().scales.len(), scenario.laws().health);
        let [base, timed, auras] = [(); 3].map(|()| vec![0; count]);
        let (current, start, member) = (vec![0; count], vec![0; count], usize::MAX);
        Self { member, current, start, base, timed, auras, health, ..Self::default() }
    }

    pub(super) fn reset(&mut self, number: usize, member: &Member, location: Location) {
        if std::mem::replace(&mut self.member, number) != number {
            self.has_rule = Occasion::CHOSEN.map(|it| member.rules().any(|rule| rule.on == it));
            self.clocks.resize(member.choices.len(), Clock::default());
        }
        (self.location, self.home, self.carried) = (location, location, [0.0; 2]);
        self.targets.clear();
        self.clocks.fill(Clock::default());
        member.start.iter().enumerate().for_each(|(attribute, &it)| self.start_with(attribute, it));
    }

    pub(super) fn start_with(&mut self, attribute: usize, score: i32) {
        (self.start[attribute], self.current[attribute]) = (score, score);
        (self.base[attribute], self.timed[attribute], self.auras[attribute]) = (score.into(), 0, 0);
    }

    /// It loses its timed effects and auras.
    pub(super) fn revive(&mut self, scales: &[Scale], health: i32) {
        let start = &mut self.start[self.health];
        *start = (*start).max(1);
        self.base[self.health] = health.min(*start).into();
        self.lose_modifiers(scales);
    }

    /// Into the next fight of a dungeon, with only its base and starting values and its spent uses.
    pub(super) fn travel_on(&mut self, scales: &[Scale], stands: bool) {
        (self.location, self.carried) = (self.home, [0.0; 2]);
        self.targets.clear();
        self.clocks.iter_mut().for_each(|clock| clock.ready_in = 0);
        let (start, base) = (&mut self.start[self.health], &mut self.base[self.health]);
        (*start, *base) = if stands { ((*start).max(1), (*base).max(1)) } else { (*start, 0) };
        self.lose_modifiers(scales);
    }

    fn lose_modifiers(&mut self, scales: &[Scale]) {
        self.auras.fill(0);
        for (attribute, &scale) in scales.iter().enumerate() {
            self.add_timed(scale, attribute, -self.timed[attribute]);
        }
    }

    pub fn health(&self) -> i32 {
        self.current[self.health]
    }

    pub fn is_standing(&self) -> bool {
        self.health() > 0
    }

    /// Adds to a base score, which is then held, and says how far it moved.
    #[inline]
    pub(super) fn shift(&mut self, scale: Scale, attribute: usize, by: i64) -> i64 {
        let before = self.base[attribute];
        self.base[attribute] = scale.shifted(before, self.start[attribute], by);
        self.add_timed(scale, attribute, 0);
        self.base[attribute] - before
    }

    /// The same for a starting value, which takes the base with it.
    pub(super) fn grow(&mut self, scale: Scale, attribute: usize, by: i64) -> i64 {
        let before = i64::from(self.start[attribute]);
        let start = (before + by).clamp(scale.min.into(), scale.max.into());
        self.start[attribute] = start as i32;
        self.shift(scale, attribute, start - before);
        start - before
    }

    #[inline]
    pub(super) fn add_timed(&mut self, scale: Scale, attribute: usize, by: i64) {
        self.timed[attribute] += by;
        self.current[attribute] = scale.current(self.base[attribute], self.timed[attribute]);
    }
}
