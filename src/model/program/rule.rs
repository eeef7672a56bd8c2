//! One rule: on this occasion, for these supers, if this holds, do these operations. Every power
//! is one, and so is upkeep.

use std::sync::Arc;

use super::input::{Carried, Expression, Input};
use crate::formula::Aside;
use crate::model::own::{Side, Target};
use crate::model::power::PowerId;
use crate::model::team::Team;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The power that has the credit for it.
    pub power: Aside<Option<PowerId>>,
    pub on: Occasion,
    /// Among the usable rules of the highest priority, one is drawn by weight.
    pub priority: i32,
    pub weight: Option<Expression>,
    pub needs: Vec<Need>,
    pub selection: Selection,
    /// A use is these three lists of operations in turn, and the last for each target of each
    /// strike. Within a list, all formulas come before anything that changes a score.
    pub payment: Vec<Operation>,
    pub opening: Vec<Operation>,
    pub blow: Vec<Operation>,
    /// Whether the target of each blow has the occasion [`Occasion::Struck`].
    pub provokes: bool,
}

/// When a super uses one of its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Turn,
    /// After an enemy's blow.
    Struck,
    /// At the end of its turn, whether or not it could act.
    Upkeep,
}

impl Occasion {
    pub const ALL: [Self; 3] = [Self::Turn, Self::Struck, Self::Upkeep];

    /// Whether a super that cannot act loses it.
    pub fn is_an_act(self) -> bool {
        self != Self::Upkeep
    }
}

/// A condition on a rule's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Its cooldown is over, and it has been used fewer times than this.
    Ready { uses: Option<u32> },
    /// In steps.
    Score { attribute: usize, least: i32 },
}

/// Whom a rule is used on.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Its candidates are those of these who stand, and for whom `when` holds.
    pub among: Among,
    pub when: Option<Expression>,
    pub main: Target<Expression>,
    pub range: f32,
    pub area: Area,
    /// Each strike goes to a candidate that this use hasn't struck yet.
    pub spreads: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Enemies,
    Allies,
    Owner,
    /// The one whose blow is being answered, if it is in range.
    Attacker,
}

impl Among {
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Enemies | Self::Attacker)
    }

    /// For an owner of this team.
    pub fn team(self, ours: Team) -> Team {
        if self.is_hostile() { ours.other() } else { ours }
    }
}

/// Which candidates a strike reaches besides its main target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    None,
    /// Those within a distance of the owner (`a`) or of the main target (`b`).
    Around(Side, f32),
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
            | Self::Judge(_) => None,
        }
    }
}

impl Rule {
    /// Whether two are one version of one power.
    pub fn is_same(one: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(one, other) || (one.power.0 == other.power.0 && one == other)
    }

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
        let Selection { when, main, .. } = &self.selection;
        let choosing = [when.as_ref(), self.weight.as_ref(), main.formula()];
        self.operations().filter_map(Operation::expression).chain(choosing.into_iter().flatten())
    }
}
