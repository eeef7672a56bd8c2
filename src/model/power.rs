//! Powers: what a super does with its turn.

use super::Effect;
use super::own::OwnPower;

/// A power's place in [`Scenario::powers`](super::Scenario::powers).
pub type PowerId = usize;

/// How long an effect stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duration {
    /// An effect that lands in round r ends at the close of round r + N.
    Rounds(u32),
    /// The effect changes base scores.
    Permanent,
}

/// How many supers one use reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PowerType {
    #[default]
    Single,
    Multiple,
}

/// Whom a power is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Affects {
    Enemies,
    Allies,
    /// Written `self` in scenario files.
    Caster,
    /// In a trigger, whom its event is about, and the other party.
    It,
    Other,
}

impl Affects {
    /// Whom a power affects when its file doesn't say.
    pub(crate) fn inferred(effect: Effect, kind: PowerType) -> Self {
        match (effect.is_helpful(), kind) {
            (false, _) => Self::Enemies,
            (true, PowerType::Single) => Self::Caster,
            (true, PowerType::Multiple) => Self::Allies,
        }
    }
}

/// An attack, a boost or a heal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Power {
    /// Two powers share a name when one was changed for a single member. They still count as
    /// one for `stacks = false`.
    pub name: String,
    pub effect: Effect,
    pub duration: Duration,
    /// Written `type` in scenario files.
    pub kind: PowerType,
    pub range: f32,
    pub affects: Affects,
    pub stacks: bool,
    pub(crate) own: OwnPower,
}

impl Power {
    pub(crate) const UNARMED: &str = "unarmed";

    /// Whether it takes the keys of attacks from the rules and its user.
    pub(crate) fn is_attack(&self) -> bool {
        let by_default = self.affects == Affects::Enemies && self.own.on.is_empty();
        self.own.aura.is_empty() && self.own.as_attack.unwrap_or(by_default)
    }

    /// Whether it is a trigger or an aura, which nobody chooses.
    pub(crate) fn is_passive(&self) -> bool {
        !self.own.on.is_empty() || !self.own.aura.is_empty()
    }

    /// Whom it affects when its file doesn't say.
    pub(crate) fn implied_affects(&self) -> Affects {
        self.usual_affects().unwrap_or(match self.own.overrides.damage {
            Some(_) => Affects::Enemies,
            None => Affects::inferred(self.effect, self.kind),
        })
    }

    /// Likewise, if it is a trigger, an aura, a summon or a revival.
    pub(crate) fn usual_affects(&self) -> Option<Affects> {
        match self.own.revive {
            Some(_) if !self.is_passive() => Some(Affects::Allies),
            _ => (self.is_passive() || self.own.summon.is_some()).then_some(Affects::Caster),
        }
    }

    /// A power with every default: a plain attack on one enemy at range 1.
    pub(crate) fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            effect: Effect::NONE,
            duration: Duration::Rounds(0),
            kind: PowerType::Single,
            range: 1.0,
            affects: Affects::Enemies,
            stacks: true,
            own: OwnPower::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_go_to_friends_and_everything_else_to_enemies() {
        use PowerType::{Multiple, Single};
        for (effect, kind, affects) in [
            ([4, 0, 2, 0], Single, Affects::Caster),
            ([4, 0, 2, 0], Multiple, Affects::Allies),
            ([-10, -20, 0, 0], Single, Affects::Enemies),
            ([5, -1, 0, 0], Multiple, Affects::Enemies),
            ([0, 0, 0, 0], Single, Affects::Enemies),
        ] {
            assert_eq!(Affects::inferred(Effect(effect), kind), affects);
        }
    }
}
