//! A formula as a tree, with all that is known of its member worked out.

use std::collections::HashMap;
use std::sync::Arc;

use super::cells::{CARRIED, Column, ID, OF_AURAS, Role, SLOT, START_SLOT, of_battle, role};
use super::crowd::IDS;
use super::plan::Plan;
use crate::formula::{Bounds, Chart, Die, Fold, Op, Step};
use crate::model::program::{Expression, Input, Member, Party, Trait};

const ANY: Bounds = Bounds::ANY;
const COUNT: Bounds = Bounds::whole(0.0, u32::MAX as f64);
const MEMBERS: Bounds = Bounds::whole(0.0, IDS as f64);

#[derive(Clone)]
pub enum Kind {
    Constant(f64),
    Read(Role, Column),
    /// What has no cell. The input's own party doesn't count.
    Ask(Role, Input),
    Apply(Op),
    Roll(Die, u32),
    Lookup(Arc<Chart>),
    /// Of its one operand, over the group that the input counts.
    Fold(Fold, Input),
}

#[derive(Clone)]
pub struct Term {
    pub kind: Kind,
    pub operands: Vec<Term>,
    pub bounds: Bounds,
    /// A bit for each role that it reads.
    roles: u8,
    pub rolls: bool,
}

impl Term {
    pub fn constant(value: f64) -> Self {
        Self::new(Kind::Constant(value), Vec::new(), Bounds::exactly(value))
    }

    pub fn read(role: Role, column: Column, bounds: Bounds) -> Self {
        Self::new(Kind::Read(role, column), Vec::new(), bounds)
    }

    fn new(kind: Kind, operands: Vec<Self>, bounds: Bounds) -> Self {
        let roles = operands.iter().fold(0, |roles, it| roles | it.roles);
        let roles = match kind {
            Kind::Read(role, _) | Kind::Ask(role, _) => 1 << role,
            Kind::Fold(..) => roles & !(1 << role::EACH),
            _ => roles,
        };
        let rolls = matches!(kind, Kind::Roll(..) | Kind::Ask(_, Input::HitRoll))
            || operands.iter().any(|it| it.rolls);
        Self { kind, operands, bounds, roles, rolls }
    }

    pub fn value(&self) -> Option<f64> {
        if let Kind::Constant(value) = self.kind { Some(value) } else { None }
    }

    /// Whether it can differ among those who are asked about in a role. Each has dice of its own.
    pub fn varies_with(&self, role: Role) -> bool {
        self.rolls || self.roles >> role & 1 == 1
    }

    /// `self` and then some constants.
    pub fn then(self, op: Op, constants: &[f64]) -> Self {
        let constants = constants.iter().map(|&it| Self::constant(it));
        Self::apply(op, [self].into_iter().chain(constants).collect())
    }

    /// No step can fail and no roll moves another, so an operand that has no say can be dropped.
    pub fn apply(op: Op, mut operands: Vec<Self>) -> Self {
        let known: [_; 3] =
            std::array::from_fn(|at| operands.get(at).map_or(Some(0.0), Self::value));
        let [x, y, z] = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)].bounds);
        let bounds = Bounds::of(op, [x, y, z]);
        let kept = match (op, known) {
            _ if bounds.least == bounds.most => return Self::constant(bounds.least),
            (Op::Clamp, _) => {
                let least = operands.remove(1);
                return Self::apply(Op::Max, vec![least, Self::apply(Op::Min, operands)]);
            }
            (Op::Min | Op::Max, _) if x.most <= y.least => Some(usize::from(op == Op::Max)),
            (Op::Min | Op::Max, _) if y.most <= x.least => Some(usize::from(op == Op::Min)),
            (Op::Choose, [Some(holds), ..]) => Some(if holds == 0.0 { 2 } else { 1 }),
            (Op::Choose, [_, Some(1.0), Some(0.0)]) => Some(0),
            (Op::And | Op::Multiply, [Some(1.0), ..]) | (Op::Or | Op::Add, [Some(0.0), ..]) => {
                Some(1)
            }
            (Op::And | Op::Multiply | Op::Divide, [_, Some(1.0), _]) => Some(0),
            (Op::Or | Op::Add | Op::Subtract, [_, Some(0.0), _]) => Some(0),
            (Op::Greater | Op::Unequal, [_, Some(0.0), _]) if x == Bounds::TRUTH => Some(0),
            (Op::Floor | Op::Ceil, _) if x.is_whole => Some(0),
            _ => None,
        };
        match kept {
            Some(kept) => operands.swap_remove(kept),
            None => Self::new(Kind::Apply(op), operands, bounds),
        }
    }

    fn roll(die: Die, site: u32, operands: Vec<Self>) -> Self {
        match Bounds::of_roll(die, [0, 1].map(|at| operands[at].bounds)) {
            Bounds { least, most, .. } if least == most => Self::constant(least),
            bounds => Self::new(Kind::Roll(die, site), operands, bounds),
        }
    }
}

/// Turns the formulas of one member at one depth into terms.
pub struct Reader<'a> {
    pub plan: &'a Plan,
    pub member: &'a Member,
    pub depth: usize,
    /// By [`Party`]. One that is always another is read as that one.
    pub parties: [Role; 6],
    /// What stands for each slot.
    pub locals: HashMap<usize, Term>,
}

impl<'a> Reader<'a> {
    pub fn new(plan: &'a Plan, member: &'a Member, depth: usize) -> Self {
        let parties = [role::A, role::B, role::MAIN, role::IT, role::OTHER, role::EACH];
        Self { plan, member, depth, parties, locals: HashMap::new() }
    }

    pub fn term(&self, expression: &Expression) -> Term {
        let who = self.parties[Party::Each as usize];
        self.step(expression.steps(), expression.steps().len() - 1, who)
    }

    pub fn term_or_true(&self, expression: &Option<Expression>) -> Term {
        expression.as_ref().map_or(Term::constant(1.0), |it| self.term(it))
    }

    fn step(&self, steps: &[Step<Input>], place: usize, each: Role) -> Term {
        let terms =
            |places: &[usize]| places.iter().map(|&it| self.step(steps, it, each)).collect();
        match &steps[place] {
            Step::Constant(value) => Term::constant(*value),
            Step::Input(input) => self.input(*input, each),
            Step::Apply(Op::Equal, [x, y, _]) => self.equality(terms(&[*x, *y])),
            Step::Apply(op, operands) => Term::apply(*op, terms(&operands[..op.arity()])),
            // A lone operand is listed twice, and reading both would double the tree at each level.
            &Step::Roll { die: Die::Chance, site, operands: [percent, _] } => {
                let operands = vec![self.step(steps, percent, each), Term::constant(0.0)];
                Term::roll(Die::Chance, site, operands)
            }
            Step::Roll { die, site, operands } => Term::roll(*die, *site, terms(operands)),
            Step::Lookup(chart, labels) => {
                let labels = terms(&labels[..chart.arity()]);
                Term::new(Kind::Lookup(chart.clone()), labels, Bounds::of_chart(chart))
            }
            Step::Fold(folding) => {
                let body = folding.body.steps();
                let body = self.step(body, body.len() - 1, role::EACH);
                let bounds = folding.fold.bounds(MEMBERS, body.bounds);
                Term::new(Kind::Fold(folding.fold, folding.group), vec![body], bounds)
            }
        }
    }

    /// Nobody is the giver of a status that isn't there, which is quicker to ask.
    fn equality(&self, operands: Vec<Term>) -> Term {
        let is_there = match (&operands[0].kind, &operands[1].kind) {
            (Kind::Read(_, ID), &Kind::Ask(role, Input::Of(_, Trait::Giver(status))))
            | (&Kind::Ask(role, Input::Of(_, Trait::Giver(status))), Kind::Read(_, ID)) => {
                Term::read(role, self.plan.statuses[status].column, COUNT).then(Op::Greater, &[0.0])
            }
            _ => Term::constant(1.0),
        };
        Term::apply(Op::And, vec![is_there, Term::apply(Op::Equal, operands)])
    }

    fn input(&self, input: Input, each: Role) -> Term {
        let plan = self.plan;
        let who = |party| if party == Party::Each { each } else { self.parties[party as usize] };
        let of_battle = |cell, bounds| Term::read(role::BATTLE, cell, bounds);
        let ask = |party, bounds| Term::new(Kind::Ask(who(party), input), Vec::new(), bounds);
        let stacks = |party, status: usize| {
            let it = &plan.statuses[status];
            Term::read(who(party), it.column, Bounds::whole(0.0, it.law.max.into()))
        };
        match input {
            Input::Current(party, attribute) | Input::Start(party, attribute) => {
                let (it, is_start) =
                    (&plan.attributes[attribute], matches!(input, Input::Start(..)));
                let moves = (if is_start { it.grows } else { it.is_touched })
                    || (it.is_given && self.member.kind.is_some());
                let column = match is_start {
                    _ if !moves && who(party) == role::A => {
                        return Term::constant(it.scale.value(self.member.start[attribute]));
                    }
                    true => it.start,
                    false if self.depth == OF_AURAS => it.bare,
                    false => it.current,
                };
                let [least, most] = [it.scale.min, it.scale.max].map(|limit| it.scale.value(limit));
                let bounds = Bounds { least, most, is_whole: it.scale.unit == 1.0 };
                Term::read(who(party), column.column, bounds)
            }
            Input::Of(party, Trait::Slot) => Term::read(who(party), SLOT, COUNT),
            Input::Of(party, Trait::StartSlot) => Term::read(who(party), START_SLOT, COUNT),
            Input::Of(party, Trait::Stacks(status)) => stacks(party, status),
            Input::Of(party, Trait::Tagged(tag)) => {
                let each = plan.scenario.laws().tags[tag].iter().map(|&it| stacks(party, it));
                each.fold(Term::constant(0.0), |sum, more| Term::apply(Op::Add, vec![sum, more]))
            }
            Input::Of(party, Trait::Seat) => Term::read(who(party), ID, MEMBERS),
            Input::Of(party, Trait::Meter | Trait::Giver(_)) => ask(party, ANY),
            Input::Local(slot) => self.locals[&slot].clone(),
            Input::Round => of_battle(of_battle::ROUND, COUNT),
            Input::Fight => of_battle(of_battle::FIGHT, COUNT),
            Input::Action => of_battle(of_battle::ACTION, COUNT),
            Input::Amount => of_battle(of_battle::AMOUNT, COUNT),
            Input::Stacks => of_battle(of_battle::STACKS, COUNT),
            Input::Potency => of_battle(of_battle::POTENCY, ANY),
            Input::StruckNumber => of_battle(of_battle::STRUCK_NUMBER, COUNT),
            Input::StruckHit => of_battle(of_battle::STRUCK_HIT, Bounds::TRUTH),
            Input::StruckDamage => of_battle(of_battle::STRUCK_DAMAGE, COUNT),
            Input::Setting(place) => {
                Term::constant(plan.scenario.laws().settings.numbers()[place].into())
            }
            Input::Carried(kind) => Term::read(who(Party::B), CARRIED[kind as usize], ANY),
            Input::Distance => ask(Party::B, ANY),
            Input::HitRoll => ask(Party::Main, COUNT),
            Input::Allies | Input::Enemies => {
                let team = self.member.team as usize ^ usize::from(input == Input::Enemies);
                of_battle(of_battle::STANDING[team], MEMBERS)
            }
            Input::Fallen => {
                Term::new(Kind::Fold(Fold::Count, input), vec![Term::constant(1.0)], MEMBERS)
            }
            Input::Strike => ask(Party::A, COUNT),
            Input::With(_) => ask(Party::A, ANY),
        }
    }
}
