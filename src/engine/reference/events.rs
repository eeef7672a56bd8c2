//! What the reference engine reports as it plays. Supers are seats, and a listed member's
//! seat is its place in the scenario's list.

use super::{Fighter, Usable};
use crate::engine::board::{Call, Initiative, Outcome};
use crate::model::program::{Adjusted, Cause, Expression};
use crate::model::{Cue, Happening, Location, PowerId, Team};

/// Watches a battle. `()` watches nothing.
pub trait Observer {
    fn see(&mut self, event: Event<'_>);

    /// Lets a player take away some of the rules that a turn would draw among, and of their main
    /// targets.
    #[inline(always)]
    fn narrow(&mut self, _: &mut Vec<Usable<'_>>, _: Turn<'_>) {}
}

/// What a player sees before a turn's choice.
pub struct Turn<'a> {
    pub actor: usize,
    pub team: Team,
    pub fighters: &'a [Fighter],
    /// Works out a formula, with a seat as its `b`.
    pub read: &'a mut dyn FnMut(&Expression, usize) -> f64,
}

impl Observer for () {
    fn see(&mut self, _: Event<'_>) {}
}

/// Who uses which power on whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub actor: usize,
    pub power: PowerId,
    pub target: usize,
    /// The member of the cast whose deed it is: the actor's, or for a status's trigger its giver's.
    pub credit: usize,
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
    NoRoom,
}

/// Something that happened. Every `scores` is the super's current scores afterwards, and like
/// every amount they are in steps.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// `fighters` are the listed ones, here and in the next.
    Began {
        fighters: &'a [Fighter],
    },
    /// Only in a dungeon, here and in the next. Fights count from 0, and the first follows `Began`.
    FightBegan {
        fight: usize,
        fighters: &'a [Fighter],
    },
    /// After its last round, and after any triggers of `fight ends`. `fighters` are by seat.
    FightEnded {
        outcome: Outcome,
        fighters: &'a [Fighter],
    },
    /// Only where the rules are eventful, here and in the next: the fight or a round starts, or a
    /// round or the fight ends, and the triggers of that follow.
    Announced {
        happening: Happening,
        round: u32,
    },
    /// On the clock, `elapsed` is how much of the round has passed, from 0 to 1.
    TurnBegan {
        actor: usize,
        elapsed: f64,
    },
    /// The round's order is made, from those whose initiative counted.
    RoundBegan {
        round: u32,
        order: &'a [Initiative],
    },
    Worked {
        member: usize,
        working: Working<'a>,
    },
    /// A power's `when`, `weight` or `target` was worked out, whether or not it is then chosen.
    /// For `cover`, the deed's target is the one who would cover.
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
    /// A trigger is used. All that it does comes before the next one.
    Triggered {
        deed: Deed,
        cue: Cue,
        call: Call,
    },
    /// The deed's target takes a strike in place of `covered`.
    Covered {
        deed: Deed,
        covered: usize,
    },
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
        credit: usize,
    },
    /// A strike begins.
    Targeted {
        actor: usize,
        power: PowerId,
        strike: u32,
        targets: &'a [usize],
    },
    /// For each blow that can deal damage, which on an enemy is an attempt, and each other that could miss.
    Rolled {
        deed: Deed,
        hit: bool,
        is_attempt: bool,
    },
    /// For each blow with damage that hits. Only on an enemy of whoever has the credit does it count
    /// as dealt and taken. On a friend it counts as drain.
    Damaged {
        deed: Deed,
        is_dealt: bool,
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
    /// `amount` is how far it did move: in steps, places, stacks or points of a meter. Auras are told
    /// by the next event, and not by this one.
    Adjusted {
        member: usize,
        what: Adjusted,
        amount: f64,
        scores: &'a [i32],
    },
    /// The sum of the auras and statuses' effects on a score has changed by `amount`.
    AurasChanged {
        member: usize,
        attribute: usize,
        amount: i64,
        scores: &'a [i32],
    },
    /// `total` is how many stacks it then has, here and in the next.
    StatusLanded {
        member: usize,
        giver: usize,
        status: usize,
        stacks: u32,
        total: u32,
    },
    StatusEnded {
        member: usize,
        status: usize,
        total: u32,
    },
    /// A member of the cast is summoned, and is the deed's target, unless there is no room for it.
    Summoned {
        deed: Deed,
        member: usize,
        fighter: Option<&'a Fighter>,
    },
    /// `scores` is `None` if there is no room.
    Revived {
        deed: Deed,
        scores: Option<&'a [i32]>,
    },
    /// Its health has reached 0, and it will be down later.
    Fell {
        member: usize,
        by: Option<Deed>,
    },
    /// In the order of falling. `by` is `None` for upkeep and the close of a round, and may be a
    /// friend's deed.
    Down {
        member: usize,
        by: Option<Deed>,
    },
    /// Also after the last round, even if that was cut short. `fighters` are by seat, and a spare
    /// seat that is empty has no health. `rows` are each team's seats that are taken, from the front.
    RoundEnded {
        round: u32,
        fighters: &'a [Fighter],
        rows: &'a [Vec<usize>; 2],
    },
}
