//! The four attributes, and the two things that hold one number for each: scores and effects.

use std::ops::{Index, IndexMut};

use super::limits::MAX_SCORE;

/// One of a super's four attributes. Endurance is also health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Attribute {
    Strength,
    Endurance,
    Agility,
    Speed,
}

impl Attribute {
    /// All four, in the order that effects are written in.
    pub const ALL: [Self; 4] = [Self::Strength, Self::Endurance, Self::Agility, Self::Speed];

    /// The key that scenario files use.
    pub fn name(self) -> &'static str {
        ["strength", "endurance", "agility", "speed"][self as usize]
    }
}

/// A modifier to each attribute, such as (-10, -20, 0, 0).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect(pub [i32; 4]);

impl Effect {
    pub(crate) const NONE: Self = Self([0; 4]);

    pub(crate) fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// Whether it has a positive part and no negative part.
    pub(crate) fn is_helpful(self) -> bool {
        !self.is_none() && self.0.iter().all(|&part| part >= 0)
    }
}

/// A score for each attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores(pub [i32; 4]);

impl Scores {
    /// The four, which come first among a game's attributes unless it is blank.
    pub(crate) fn first_of(scores: &[i32]) -> Self {
        Self(scores.first_chunk().copied().unwrap_or_default())
    }

    pub(crate) fn plus(self, effect: Effect) -> Self {
        Self(std::array::from_fn(|k| self.0[k].saturating_add(effect.0[k])))
    }

    /// Each score held to 0..=9999.
    pub(crate) fn held(self) -> Self {
        Self(self.0.map(|score| score.clamp(0, MAX_SCORE)))
    }
}

impl Index<Attribute> for Effect {
    type Output = i32;

    fn index(&self, attribute: Attribute) -> &i32 {
        &self.0[attribute as usize]
    }
}

impl Index<Attribute> for Scores {
    type Output = i32;

    fn index(&self, attribute: Attribute) -> &i32 {
        &self.0[attribute as usize]
    }
}

impl IndexMut<Attribute> for Scores {
    fn index_mut(&mut self, attribute: Attribute) -> &mut i32 {
        &mut self.0[attribute as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_in_the_fixed_order() {
        let effect = Effect([1, 2, 3, 4]);
        let named = Attribute::ALL.map(|attribute| (attribute.name(), effect[attribute]));
        assert_eq!(named, [("strength", 1), ("endurance", 2), ("agility", 3), ("speed", 4)]);
    }

    #[test]
    fn only_a_pure_gain_is_helpful() {
        assert!(Effect([4, 0, 2, 0]).is_helpful());
        assert!(!Effect([-10, -20, 0, 0]).is_helpful());
        assert!(!Effect([4, 0, -1, 0]).is_helpful());
        assert!(!Effect::NONE.is_helpful());
    }

    #[test]
    fn scores_are_held_after_an_effect_is_added() {
        let (scores, effect) = (Scores([5, 50, 9998, 50]), Effect([-10, -20, 2, 0]));
        assert_eq!(scores.plus(effect), Scores([-5, 30, 10_000, 50]));
        assert_eq!(scores.plus(effect).held(), Scores([0, 30, 9999, 50]));
    }
}
