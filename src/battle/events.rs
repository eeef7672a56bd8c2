//! What the scalar engine reports as it plays. Supers are places in the scenario's list.

use super::Fighter;
use crate::model::{Damage, Location, PowerId, Scores};

/// Watches a battle. `()` watches nothing, and compiles away.
pub trait Observer {
    fn see(&mut self, event: Event<'_>);
}

impl Observer for () {
    fn see(&mut self, _: Event<'_>) {}
}

/// One super's initiative in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Initiative {
    pub member: usize,
    pub speed: i32,
    pub roll: i32,
}

/// Who uses which power on whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub actor: usize,
    pub power: PowerId,
    pub target: usize,
}

/// How an effect took hold. `until` is the round at whose close it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Timed { until: u32 },
    Restarted { until: u32 },
    Permanent,
}

/// Something that happened. Every `scores` is the super's current scores afterwards.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Began {
        fighters: &'a [Fighter],
    },
    RoundBegan {
        round: u32,
        order: &'a [Initiative],
    },
    /// A turn begins: the deed names the power and the main target.
    Chose(Deed),
    /// `gap` is the distance left to the main target. The turn ends here unless it `arrived`.
    Moved {
        actor: usize,
        from: Location,
        to: Location,
        step: f32,
        gap: f32,
        arrived: bool,
    },
    /// The power reached its main target, which makes the turn a use.
    Targeted {
        actor: usize,
        power: PowerId,
        targets: &'a [usize],
    },
    /// A hit if `roll <= needed`.
    Rolled {
        deed: Deed,
        roll: i32,
        needed: i32,
    },
    /// `attacker` and `defender` are the scores that went into the formula.
    Damaged {
        deed: Deed,
        damage: Damage,
        attacker: Scores,
        defender: Scores,
        scores: Scores,
    },
    /// `endurance` is what the effect gave (or took, if negative): 0 on a restart.
    EffectLanded {
        deed: Deed,
        landing: Landing,
        endurance: i32,
        scores: Scores,
    },
    EffectEnded {
        member: usize,
        power: PowerId,
    },
    /// `by` is `None` at the close of a round. It may be a friend's deed.
    Down {
        member: usize,
        by: Option<Deed>,
    },
    /// Also after the last round, even if that was cut short.
    RoundEnded {
        round: u32,
        fighters: &'a [Fighter],
    },
}
