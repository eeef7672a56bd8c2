//! What a formula can read in a battle.

use crate::model::own::Side;

/// A formula with its names looked up.
pub type Expression = crate::formula::Program<Input>;

/// The sides of the built-in roll to hit.
pub const HIT_DIE: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// By the attribute's number.
    Current(Side, usize),
    Start(Side, usize),
    /// What an earlier [`Let`](super::Operation::Let) left in this [`slot`].
    Local(usize),
    Round,
    Distance,
    Allies,
    Enemies,
    Strike,
    StruckNumber,
    StruckHit,
    StruckDamage,
    /// A place in [`Settings::numbers`].
    Setting(usize),
    /// A roll of [`HIT_DIE`].
    HitRoll,
    /// What `b` carries from earlier hits.
    Carried(Carried),
}

/// What `damage_rounding = "carry"` keeps on the defender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Carried {
    /// Of the built-in formula's division.
    Remainder,
    Fraction,
}

/// The slots that a use of a rule keeps its values in.
pub mod slot {
    /// A blow's damage before it is rounded. In the built-in formula, before it is divided.
    pub const EXACT: usize = 0;
    pub const DAMAGE: usize = 1;
    pub const CARRIED: usize = 2;
    pub const LANDS: usize = 3;
    pub const STRIKES: usize = 4;
    /// From here on are the names under `let` and `once`, and then the amounts of changes.
    pub const FIRST_NAMED: usize = 5;
}

/// The numbers that the [`Supplied`](super::Supplied) formulas read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub hit_base: i32,
    pub damage_base: i32,
    pub damage_offset: i32,
    pub damage_divisor: i32,
    /// Added to a dividend, it turns rounding down into the chosen rounding.
    pub rounding_bias: i32,
    pub min_damage: i32,
}

impl Settings {
    pub(super) const NAMES: [&str; 6] =
        ["hit_base", "damage_base", "damage_offset", "damage_divisor", "bias", "min_damage"];

    #[inline]
    pub fn numbers(&self) -> [i32; 6] {
        [
            self.hit_base,
            self.damage_base,
            self.damage_offset,
            self.damage_divisor,
            self.rounding_bias,
            self.min_damage,
        ]
    }
}
