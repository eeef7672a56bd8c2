//! The keys of a designer's own rules, as written. `docs/own-rules.md` explains each. The default
//! of every type here is the built-in game.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cue::Cue;
use super::game::Game;
use super::limits::MAX_STACKS;
use super::power::PowerId;
use super::style::Style;
use super::supers::Super;
use crate::formula::Formula;

/// By the attribute's number in the [`Game`].
pub type ByAttribute<T> = BTreeMap<usize, T>;

/// When a super whose health has reached 0 is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deaths {
    #[default]
    AtOnce,
    Strike,
    Turn,
    Round,
}

/// Whose turn it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Initiative,
    Sides,
    Alternate,
    Clock,
}

/// Who wins when the rounds run out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timeout {
    #[default]
    Draw,
    A,
    B,
}

/// What an entry of a `change` names. Statuses and tags are numbered by the [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Changed {
    Start(usize),
    Score(usize),
    Slot,
    Meter,
    Status(usize),
    Tag(usize),
}

pub type Changes = BTreeMap<(Side, Changed), Formula>;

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
    pub can_target: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub turns: Option<u32>,
    pub rounds: Option<u32>,
    pub max: u32,
    pub is_separate: bool,
    pub when: Option<Formula>,
    pub potency: Option<Formula>,
    pub effect: ByAttribute<Formula>,
    /// It may be left empty if nothing in the battle gives the status.
    pub powers: Vec<PowerId>,
}

impl Default for Status {
    fn default() -> Self {
        let (turns, rounds, when, potency, effect, powers) = Default::default();
        Self { turns, rounds, max: MAX_STACKS, is_separate: false, when, potency, effect, powers }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summon {
    /// The `id` of one of [`OwnRules::summons`].
    pub hero: String,
    pub count: Option<Formula>,
    pub scores: ByAttribute<Formula>,
}

/// One fight of a dungeon.
#[derive(Clone, Debug, PartialEq)]
pub struct Fight {
    pub name: String,
    /// How many of team b are in it.
    pub size: usize,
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
    /// It joins that of every attack.
    pub change: Changes,
    /// Those that every super has.
    pub powers: Vec<PowerId>,
    pub cover: Option<Formula>,
    pub actions: Option<Formula>,
    pub timeout: Timeout,
    pub order: Order,
    pub tempo: Option<Formula>,
    pub team_size: Option<u32>,
    /// By team.
    pub styles: [Style; 2],
    /// One for each of [`Game::statuses`].
    pub statuses: Vec<Status>,
    /// The heroes that some power summons, each with its name as its `id`. Their scores that are
    /// formulas are still to be worked out.
    pub summons: Vec<Super>,
    /// Empty unless it is a dungeon. Then team b is the monsters of each in turn.
    pub fights: Vec<Fight>,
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
            change: Changes::new(),
            powers: Vec::new(),
            cover: None,
            actions: None,
            timeout: Timeout::Draw,
            order: Order::Initiative,
            tempo: None,
            team_size: None,
            styles: Default::default(),
            statuses: Vec::new(),
            summons: Vec::new(),
            fights: Vec::new(),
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
    pub priority: Option<Formula>,
    pub weight: Option<Formula>,
    pub cooldown: u32,
    pub uses: Option<u32>,
    pub cost: ByAttribute<f64>,
    pub once: BTreeMap<String, Formula>,
    pub strikes: Option<Formula>,
    pub spread: bool,
    pub radius: Option<f32>,
    pub change: Changes,
    pub effect_when: Option<Formula>,
    pub is_reaction: bool,
    pub area: Option<Formula>,
    pub retarget: bool,
    pub as_attack: Option<bool>,
    pub on: Vec<Cue>,
    pub aura: ByAttribute<Formula>,
    pub summon: Option<Summon>,
    pub revive: Option<Formula>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnSuper {
    /// Its own scores in the declared attributes, before equipment.
    pub scores: ByAttribute<f64>,
    /// Scores still to be worked out, of the four too. They win over numbers.
    pub formulas: ByAttribute<Formula>,
    pub target: Option<Target>,
    pub can_target: Option<Formula>,
    pub is_vital: bool,
    /// The stacks that it starts with, by the status's number.
    pub statuses: BTreeMap<usize, u32>,
}
