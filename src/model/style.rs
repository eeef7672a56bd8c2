//! Styles of play: how a team chooses among what the rules allow.

use std::collections::BTreeMap;

use super::own::Target;
use super::power::Power;
use crate::formula::Formula;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Written,
    /// Any usable power, on any target that it may have.
    Random,
    Own {
        /// For the attacks that have none of their own.
        target: Option<Target>,
        /// By the power's name.
        tactics: BTreeMap<String, Tactic>,
    },
}

/// What a style says of one power.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tactic {
    pub when: Option<Formula>,
    pub priority: Option<Formula>,
    pub weight: Option<Formula>,
    pub target: Option<Target>,
}

impl Power {
    /// Whether it is chosen on a turn, and so is a style's concern.
    pub(crate) fn is_for_a_turn(&self) -> bool {
        !self.is_passive() && !self.own.is_reaction
    }
}
