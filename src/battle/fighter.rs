//! A super during a battle.

use crate::model::Attribute::Endurance;
use crate::model::{Location, PowerId, Rules, Scores, Super};

/// A timed effect that is on a super.
#[derive(Clone, Copy, Debug)]
pub(super) struct Active {
    pub power: PowerId,
    pub until: u32,
}

#[derive(Clone, Debug)]
pub struct Fighter {
    /// Its location and targets change as the battle goes.
    pub hero: Super,
    pub current: Scores,
    pub base: Scores,
    pub(super) start: Scores,
    /// The sum of the effects in `active`.
    pub(super) timed: Scores,
    pub(super) active: Vec<Active>,
    /// The remainder of earlier hits, under `damage_rounding = "carry"`.
    pub(super) carried: i32,
    pub(super) tie_break: u32,
    /// Its place in this round's order.
    pub(super) rank: usize,
}

impl Fighter {
    pub(super) fn new(hero: &Super) -> Self {
        let start = hero.starting_scores();
        Self {
            hero: hero.clone(),
            current: start,
            base: start,
            start,
            timed: Scores::default(),
            active: Vec::new(),
            carried: 0,
            tie_break: 0,
            rank: 0,
        }
    }

    pub(super) fn reset(&mut self, location: Location) {
        self.hero.location = location;
        self.hero.targets.clear();
        (self.current, self.base, self.timed) = (self.start, self.start, Scores::default());
        self.active.clear();
        self.carried = 0;
    }

    pub fn is_standing(&self) -> bool {
        self.current[Endurance] > 0
    }

    /// Works out current scores again, after base scores or timed effects changed.
    pub(super) fn settle(&mut self, rules: &Rules) {
        self.current = Scores(std::array::from_fn(|k| self.base.0[k] + self.timed.0[k])).held();
        if !rules.lethal_drain && self.base[Endurance] > 0 {
            self.current[Endurance] = self.current[Endurance].max(1);
        }
    }
}
