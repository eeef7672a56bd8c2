//! What the reference engine reports as it plays. Supers are places in the scenario's list.

use super::Fighter;
use crate::model::program::{Cause, Expression};
use crate::model::{Location, PowerId};

/// Watches a battle. `()` watches nothing, and compiles away.
pub trait Observer {
    fn see(&mut self, event: Event<'_>);
}

impl Observer for () {
    fn see(&mut self, _: Event<'_>) {}
}

/// One super's initiative in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Initiative {
    pub member: usize,
    pub value: f64,
    /// The part of it that is the built-in die's.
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

/// A formula, and the value of each of its steps.
#[derive(Clone, Copy, Debug)]
pub struct Working<'a> {
    pub program: &'a Expression,
    pub values: &'a [f64],
}

/// Why a power is not usable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    UsedUp,
    Cooldown { ready_in: u32 },
    Cost { attribute: usize, needs: i32, has: i32 },
    NoCandidate,
    NoWeight,
}

/// Something that happened. Every `scores` is the super's current scores afterwards, and like
/// every amount they are in steps.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Began {
        fighters: &'a [Fighter],
    },
    RoundBegan {
        round: u32,
        order: &'a [Initiative],
    },
    Worked {
        member: usize,
        working: Working<'a>,
    },
    /// A power's `when`, `weight` or `target` was worked out, whether or not it is then chosen.
    Considered {
        deed: Deed,
        working: Working<'a>,
    },
    Unusable {
        actor: usize,
        power: PowerId,
        obstacle: Obstacle,
    },
    /// If it `can_act`, it had no usable power.
    Passed {
        actor: usize,
        can_act: bool,
        is_reaction: bool,
    },
    /// The power and the main target of a turn.
    Chose(Deed),
    Reacted(Deed),
    /// `gap` is the distance left to the main target. The turn ends here unless it `arrived`.
    Moved {
        actor: usize,
        from: Location,
        to: Location,
        step: f32,
        gap: f32,
        arrived: bool,
    },
    /// The power reached its main target.
    Used {
        actor: usize,
        power: PowerId,
    },
    /// A strike begins.
    Targeted {
        actor: usize,
        power: PowerId,
        strike: u32,
        targets: &'a [usize],
    },
    /// For each blow on an enemy, and each friendly one that could miss.
    Rolled {
        deed: Deed,
        hit: bool,
    },
    /// For each hit on an enemy.
    Damaged {
        deed: Deed,
        amount: i32,
        health_before: i32,
        scores: &'a [i32],
    },
    /// `amount` is how far the base score did move.
    Changed {
        member: usize,
        cause: Cause,
        /// Only in a blow.
        by: Option<Deed>,
        attribute: usize,
        amount: i64,
        scores: &'a [i32],
    },
    /// `moves` has what the effect gave each attribute (or took, if negative), and `health` is
    /// the one that counts as drain or healing. A restart gives nothing.
    EffectLanded {
        deed: Deed,
        landing: Landing,
        health: i32,
        moves: &'a [(usize, i32)],
        scores: &'a [i32],
    },
    EffectEnded {
        member: usize,
        power: PowerId,
    },
    /// Its health has reached 0, and it will be down later.
    Fell {
        member: usize,
    },
    /// In the order of falling. `by` is `None` for upkeep and the close of a round, and may be a
    /// friend's deed.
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
