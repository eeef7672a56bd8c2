//! One rule: on this occasion, for these supers, if this holds, do these operations. Every power
//! is one, and so are upkeep, a status's effect and the statuses that a hero starts with.

use std::sync::Arc;

use super::input::{Carried, Expression, Input};
use crate::formula::Aside;
use crate::model::cue::Cue;
use crate::model::own::{Side, Target};
use crate::model::power::PowerId;
use crate::model::team::Team;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The power that has the credit for it.
    pub power: Aside<Option<PowerId>>,
    pub on: Occasion,
    /// For a trigger: its events, and the number that gives it dice of its own.
    pub cues: Vec<Cue>,
    pub luck: u32,
    /// Its owner has it only while it has this status.
    pub status: Option<usize>,
    /// Its power attributes, where some trigger can read them.
    pub attributes: Vec<f64>,
    /// Among the usable rules of the highest priority, one is drawn by weight.
    pub priority: Priority,
    pub weight: Option<Expression>,
    pub needs: Vec<Need>,
    pub selection: Selection,
    /// A use is these three lists of operations in turn, and the last for each target of each
    /// strike. Within a list, all formulas come before anything that changes a score.
    pub payment: Vec<Operation>,
    pub opening: Vec<Operation>,
    pub blow: Vec<Operation>,
    /// Whether it is an attack on a turn, which can be covered, raises attack events and provokes.
    pub is_attack: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Priority {
    Fixed(f64),
    /// The highest that this gives for anyone who may be the main target.
    Highest(Expression),
}

/// When a super uses one of its rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Occasion {
    #[default]
    Turn,
    /// After an enemy's blow.
    Struck,
    /// At the end of its turn, whether or not it could act.
    Upkeep,
    /// At each event that fits one of its cues.
    Event,
    /// When it enters the battle.
    Arrival,
    /// Whenever auras are worked out.
    Always,
}

impl Occasion {
    /// Those on which a super chooses among its rules.
    pub const CHOSEN: [Self; 3] = [Self::Turn, Self::Struck, Self::Upkeep];

    /// Whether a super that cannot act loses it.
    pub fn is_an_act(self) -> bool {
        matches!(self, Self::Turn | Self::Struck)
    }

    /// A turn's use may have a reaction or a trigger within it, and any use an arrival.
    #[inline(always)]
    pub fn depth(self) -> usize {
        match self {
            Self::Turn | Self::Upkeep => 0,
            Self::Struck | Self::Event | Self::Always => 1,
            Self::Arrival => 2,
        }
    }
}

/// A condition on a rule's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Its cooldown is over, and it has been used fewer times than this.
    Ready { uses: Option<u32> },
    /// In steps.
    Score { attribute: usize, least: i32 },
    /// Its team, or the team that it revives in, has room for one more.
    Room,
}

/// Whom a rule is used on.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Its candidates are those of these who stand, or who are down, and for whom `when` holds.
    pub among: Among,
    pub are_down: bool,
    pub when: Option<Expression>,
    /// Which of them may be a main target, and which of those is.
    pub can_target: Option<Expression>,
    pub main: Target<Expression>,
    pub range: f32,
    pub area: Area,
    /// Each strike goes to a candidate that this use hasn't struck yet.
    pub spreads: bool,
    /// Each strike finds its candidates and its main target afresh.
    pub retargets: bool,
}

impl Selection {
    /// Of a rule that is used on its owner and asks nothing.
    pub const OWNER: Self = Self {
        among: Among::Owner,
        are_down: false,
        when: None,
        can_target: None,
        main: Target::Nearest,
        range: f32::INFINITY,
        area: Area::None,
        spreads: false,
        retargets: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Enemies,
    Allies,
    Owner,
    /// The one whose blow is being answered, if it is in range.
    Attacker,
    /// Whom a trigger's event is about, and the other party.
    It,
    Other,
}

impl Among {
    #[inline]
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Enemies | Self::Attacker)
    }

    /// For an owner of this team. An event's parties may be of either.
    pub fn team(self, ours: Team) -> Team {
        if self.is_hostile() { ours.other() } else { ours }
    }
}

/// Which candidates a strike reaches besides its main target.
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    None,
    /// Those within a distance of the owner (`a`) or of the main target (`b`).
    Around(Side, f32),
    Where(Expression),
}

/// One step of a use. An operation on a super that no longer stands does nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// Works out a formula into a slot.
    Let { slot: usize, value: Expression },
    /// The roll to hit. If it is false, the rest of the list is left out.
    Test(Option<Expression>),
    /// Counts a use, and starts the cooldown.
    Spend { cooldown: u32 },
    /// The use has as many strikes as this slot says, in place of one.
    Repeat(usize),
    /// Takes from the base health of `b`.
    Damage(Amount),
    /// `b` keeps this slot's value for the next hit.
    Carry(Carried, usize),
    /// Adds to a base score, which is then held to its limits.
    Shift { side: Side, attribute: usize, amount: Amount, cause: Cause },
    /// Lands an effect on `b`, if the slot `when` is true.
    Modify { when: Option<usize>, modifier: Modifier },
    /// A super stands until this finds its health at 0.
    Judge(Side),
    /// Adds a slot's value to something that is no base score.
    Adjust { side: Side, what: Adjusted, slot: usize },
    /// Gives stacks of a status, if the slot `when` is true and they are more than none.
    Give { side: Side, status: usize, stacks: Amount, when: Option<usize>, potency: Option<usize> },
    /// `b`, who is down, stands again with this slot's health.
    Revive(usize),
    /// Brings as many of a kind of [`Member`](super::Member) as the slot `count` says.
    Summon { kind: usize, count: usize, scores: Vec<Given> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjusted {
    /// A starting value, and the score with it.
    Start(usize),
    Slot,
    Meter,
    /// Only what is negative counts: it takes stacks away.
    Stacks(usize),
    /// The sum of the auras on a score. For a status's effect, once for each stack.
    Aura {
        attribute: usize,
        for_each: Option<usize>,
    },
}

/// A score of a summon that a slot gives, and what its equipment adds to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Given {
    pub attribute: usize,
    pub slot: usize,
    pub worn: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Steps(i32),
    /// A formula's result, still to be rounded to steps.
    Slot(usize),
}

/// Why a base score changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Blow,
    Cost,
    Upkeep,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Modifier {
    /// Each attribute that it modifies, and by how many steps. Never empty.
    pub parts: Vec<(usize, i32)>,
    pub lasting: Lasting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasting {
    /// It changes base scores.
    Permanent,
    /// Effects of one family only restart each other, and those of none add up.
    Timed { rounds: u32, family: Option<usize> },
}

impl Operation {
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Self::Let { value, .. } => Some(value),
            Self::Test(holds) => holds.as_ref(),
            Self::Spend { .. }
            | Self::Repeat(_)
            | Self::Damage(_)
            | Self::Carry(..)
            | Self::Shift { .. }
            | Self::Modify { .. }
            | Self::Judge(_)
            | Self::Adjust { .. }
            | Self::Give { .. }
            | Self::Revive(_)
            | Self::Summon { .. } => None,
        }
    }
}

impl Rule {
    /// A rule that no power has the credit for, and that does nothing yet.
    pub fn on(occasion: Occasion) -> Self {
        Self {
            power: Aside(None),
            on: occasion,
            cues: Vec::new(),
            luck: 0,
            status: None,
            attributes: Vec::new(),
            priority: Priority::Fixed(0.0),
            weight: None,
            needs: Vec::new(),
            selection: Selection::OWNER,
            payment: Vec::new(),
            opening: Vec::new(),
            blow: Vec::new(),
            is_attack: false,
        }
    }

    /// Whether the target of each blow has the occasion [`Occasion::Struck`].
    pub fn provokes(&self) -> bool {
        self.is_attack && self.is_hostile()
    }

    /// Whether each of its blows is tallied as an attempt.
    pub fn deals_damage(&self) -> bool {
        self.blow.iter().any(|operation| matches!(operation, Operation::Damage(_)))
    }

    /// The statuses that it can give.
    pub fn gives(&self) -> impl Iterator<Item = usize> {
        self.operations().filter_map(|operation| match operation {
            Operation::Give { status, .. } => Some(*status),
            _ => None,
        })
    }

    /// The kind of member that it summons.
    pub fn summons(&self) -> Option<usize> {
        self.blow.iter().find_map(|operation| match operation {
            Operation::Summon { kind, .. } => Some(*kind),
            _ => None,
        })
    }

    /// See [`Laws::is_eventful`](super::Laws). Its formulas are not looked at.
    pub(super) fn is_eventful(&self) -> bool {
        use Operation::{Adjust, Give, Revive, Summon};
        let Selection { can_target, area, retargets, .. } = &self.selection;
        !Occasion::CHOSEN.contains(&self.on)
            || self.status.is_some()
            || matches!(self.priority, Priority::Highest(_))
            || can_target.is_some()
            || matches!(area, Area::Where(_))
            || *retargets
            || (self.deals_damage() && !self.is_hostile())
            || self
                .operations()
                .any(|it| matches!(it, Adjust { .. } | Give { .. } | Revive(_) | Summon { .. }))
    }

    /// Whether two are one version of one power.
    pub fn is_same(one: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(one, other) || (one.power.0 == other.power.0 && one == other)
    }

    #[inline]
    pub fn is_hostile(&self) -> bool {
        self.selection.among.is_hostile()
    }

    /// Whether it has a cooldown or few uses.
    pub fn is_limited(&self) -> bool {
        self.needs.iter().any(|need| matches!(need, Need::Ready { .. }))
    }

    /// Whether it may strike more than once, or not at all.
    pub fn repeats(&self) -> bool {
        self.opening.iter().any(|operation| matches!(operation, Operation::Repeat(_)))
    }

    /// `when = false` is how a file says that a super does nothing.
    pub fn is_never_used(&self) -> bool {
        self.selection.when.as_ref().and_then(Expression::constant) == Some(0.0)
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.payment.iter().chain(&self.opening).chain(&self.blow)
    }

    /// Each slot that it fills, after those that its formula reads.
    pub fn locals(&self) -> impl Iterator<Item = (usize, &Expression)> {
        self.operations().filter_map(|operation| match operation {
            Operation::Let { slot, value } => Some((*slot, value)),
            _ => None,
        })
    }

    /// The slots of its opening that its blows read.
    pub fn kept(&self) -> impl Iterator<Item = usize> {
        let is_read = |slot| {
            let mut inputs =
                self.blow.iter().flat_map(Operation::expression).flat_map(|it| it.inputs());
            inputs.any(|input| input == Input::Local(slot))
        };
        self.opening.iter().filter_map(move |operation| match *operation {
            Operation::Let { slot, .. } if is_read(slot) => Some(slot),
            _ => None,
        })
    }

    pub fn slots(&self) -> usize {
        self.locals().map(|(slot, _)| slot + 1).max().unwrap_or(0)
    }

    pub fn modifier(&self) -> Option<&Modifier> {
        self.blow.iter().find_map(|operation| match operation {
            Operation::Modify { modifier, .. } => Some(modifier),
            _ => None,
        })
    }

    /// Whether it adds to this attribute's base, other than by damage or an effect.
    pub fn shifts(&self, wanted: usize, causes: &[Cause]) -> bool {
        self.operations().any(|operation| {
            matches!(operation, Operation::Shift { attribute, cause, .. }
                if *attribute == wanted && causes.contains(cause))
        })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let Selection { when, can_target, main, area, .. } = &self.selection;
        let area = if let Area::Where(area) = area { Some(area) } else { None };
        let priority = if let Priority::Highest(it) = &self.priority { Some(it) } else { None };
        let choosing = [
            when.as_ref(),
            self.weight.as_ref(),
            main.formula(),
            can_target.as_ref(),
            area,
            priority,
        ];
        self.operations().filter_map(Operation::expression).chain(choosing.into_iter().flatten())
    }
}
