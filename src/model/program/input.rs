//! What a formula can read in a battle.

/// A formula with its names looked up.
pub type Expression = crate::formula::Program<Input>;

/// The sides of the built-in roll to hit.
pub const HIT_DIE: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// By the attribute's number.
    Current(Party, usize),
    Start(Party, usize),
    Of(Party, Trait),
    /// What an earlier [`Let`](super::Operation::Let) left in this [`slot`].
    Local(usize),
    Round,
    /// Which fight of a dungeon it is, from 1.
    Fight,
    Distance,
    Allies,
    Enemies,
    /// How many of the listed members of a's team are down.
    Fallen,
    Action,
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
    /// Of the event that a trigger answers.
    Amount,
    /// A power attribute of the power that caused it.
    With(usize),
    /// Of the landing that a status's trigger is used for.
    Stacks,
    Potency,
}

/// Whom a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    A,
    B,
    Main,
    It,
    Other,
    Each,
}

/// What can be read of a super besides its scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trait {
    /// Who it is.
    Seat,
    Slot,
    StartSlot,
    Meter,
    /// By the status's number, or the tag's.
    Stacks(usize),
    Tagged(usize),
    /// The seat of whoever gave a status's newest landing, or -1.
    Giver(usize),
}

impl Input {
    /// Whether it can be read only where the battle keeps a board: see [`Laws::is_eventful`](super::Laws).
    pub(super) fn is_eventful(self) -> bool {
        match self {
            Self::Current(party, _) | Self::Start(party, _) => {
                !matches!(party, Party::A | Party::B)
            }
            Self::Of(..) | Self::Fallen | Self::Action | Self::Fight => true,
            Self::Amount | Self::With(_) | Self::Stacks | Self::Potency => true,
            Self::Local(_) | Self::Round | Self::Distance | Self::Allies | Self::Enemies => false,
            Self::Strike | Self::StruckNumber | Self::StruckHit | Self::StruckDamage => false,
            Self::Setting(_) | Self::HitRoll | Self::Carried(_) => false,
        }
    }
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
    pub const STRIKES: usize = 3;
    /// From here on are the names under `let` and `once`, and then all other amounts.
    pub const FIRST_NAMED: usize = 4;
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
