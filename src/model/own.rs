//! The keys of a designer's own rules, as written. `docs/own-rules.md` explains each. The default
//! of every type here is the built-in game.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::game::Game;
use crate::formula::Formula;

/// By the attribute's number in the [`Game`].
pub type ByAttribute<T> = BTreeMap<usize, T>;

/// When a super whose health has reached 0 is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deaths {
    #[default]
    AtOnce,
    Turn,
    Round,
}

/// How a main target is chosen.
#[derive(Clone, Debug, PartialEq)]
pub enum Target<F = Formula> {
    Nearest,
    Random,
    Lowest(F),
    Highest(F),
}

impl<F> Target<F> {
    pub fn formula(&self) -> Option<&F> {
        match self {
            Self::Nearest | Self::Random => None,
            Self::Lowest(formula) | Self::Highest(formula) => Some(formula),
        }
    }
}

/// In a formula, `a` acts and `b` is its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    A,
    B,
}

/// The keys that a power takes from the rules, unless it has its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inherited {
    pub hit: Option<Formula>,
    pub damage: Option<Formula>,
    pub lets: BTreeMap<String, Formula>,
    pub target: Option<Target>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OwnRules {
    pub game: Arc<Game>,
    pub initiative: Option<Formula>,
    pub reroll_initiative: bool,
    pub can_act: Option<Formula>,
    pub upkeep: ByAttribute<Formula>,
    pub deaths: Deaths,
    pub space: Option<bool>,
    pub pace: Option<Formula>,
    pub attacks: Inherited,
}

impl Default for OwnRules {
    fn default() -> Self {
        Self {
            game: Game::built_in(),
            initiative: None,
            reroll_initiative: true,
            can_act: None,
            upkeep: ByAttribute::new(),
            deaths: Deaths::AtOnce,
            space: None,
            pace: None,
            attacks: Inherited::default(),
        }
    }
}

impl OwnRules {
    pub fn has_space(&self) -> bool {
        self.space.unwrap_or(!self.game.is_blank())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnPower {
    /// By their places among the game's power attributes.
    pub attributes: BTreeMap<usize, f64>,
    /// The parts of its effect that are on declared attributes.
    pub effect: ByAttribute<f64>,
    pub overrides: Inherited,
    pub when: Option<Formula>,
    pub priority: i32,
    pub weight: Option<Formula>,
    pub cooldown: u32,
    pub uses: Option<u32>,
    pub cost: ByAttribute<f64>,
    pub once: BTreeMap<String, Formula>,
    pub strikes: Option<Formula>,
    pub spread: bool,
    pub radius: Option<f32>,
    pub change: BTreeMap<(Side, usize), Formula>,
    pub effect_when: Option<Formula>,
    pub is_reaction: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnSuper {
    /// Its own scores in the declared attributes, before equipment.
    pub scores: ByAttribute<f64>,
    /// Scores still to be worked out, of the four too. They win over numbers.
    pub formulas: ByAttribute<Formula>,
    pub target: Option<Target>,
}
