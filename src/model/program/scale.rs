//! An attribute's limits.

use super::rule::Occasion;
use crate::model::game::in_steps;
use crate::model::limits::MAX_AMOUNT;

/// An attribute's limits, in steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub min: i32,
    pub max: i32,
    /// How many steps make 1.
    pub unit: f64,
    pub is_pool: bool,
    /// One value for a whole team.
    pub is_team: bool,
    /// Base health has no floor.
    pub is_health: bool,
    /// For health under `lethal_drain = false`.
    pub is_spared: bool,
}

impl Scale {
    /// A base score that began at `start`, after `by` is added to it.
    #[inline(always)]
    pub fn shifted(self, base: i64, start: i32, by: i64) -> i64 {
        let floor = if self.is_health { i64::MIN } else { self.min.into() };
        (base + by).max(floor).min(if self.is_pool { start } else { self.max }.into())
    }

    #[inline(always)]
    pub fn current(self, base: i64, timed: i64) -> i32 {
        let floor = self.min + i32::from(self.is_spared & (base > 0));
        (base + timed).max(floor.into()).min(self.max.into()) as i32
    }

    /// A score that a summon is given, held to the limits. Health is 1 at least.
    pub fn summoned(self, steps: i64) -> i32 {
        steps.clamp((self.min + i32::from(self.is_health)).into(), self.max.into()) as i32
    }

    /// A score as formulas read it.
    #[inline(always)]
    pub fn value(self, steps: i32) -> f64 {
        if self.unit == 1.0 { steps.into() } else { f64::from(steps) / self.unit }
    }

    /// Whether one who no longer stands still pays a cost of this score. Otherwise it could use a
    /// trigger, or its team's stock, for nothing.
    #[inline(always)]
    pub fn is_paid_by_the_fallen(self, occasion: Occasion) -> bool {
        self.is_team || occasion == Occasion::Event
    }

    /// What one aura adds to a score. It is held so that all together still fit 64 bits.
    #[inline(always)]
    pub fn aura(steps: i32, stacks: u32) -> i64 {
        (i64::from(steps) * i64::from(stacks)).clamp(-1 << 40, 1 << 40)
    }

    /// A formula's result as a change, in steps.
    #[inline(always)]
    pub fn change(self, value: f64) -> f64 {
        in_steps(value.clamp(-MAX_AMOUNT, MAX_AMOUNT), self.unit)
    }
}
