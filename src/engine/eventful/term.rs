//! A formula as a tree, with all that is known of its member worked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cells::{Cell, OF_AURAS, Role, of_battle, of_member, role, role_of};
use super::plan::Plan;
use crate::formula::{Bounds, Chart, Die, Fold, Op, Step};
use crate::model::program::{Expression, Input, Member, Party};

const ANY: Bounds = Bounds::ANY;
const COUNT: Bounds = Bounds::whole(0.0, u32::MAX as f64);

#[derive(Clone)]
pub enum Kind {
    Constant(f64),
    Read(Cell),
    Apply(Op),
    Roll(Die, u32),
    Lookup(Arc<Chart>),
    /// Of its one operand, over the group that the input counts.
    Fold(Fold, Input),
    /// What has no cell. Its operands give the ids of whom it reads.
    Ask(Input),
}

#[derive(Clone)]
pub struct Term {
    pub kind: Kind,
    pub operands: Vec<Term>,
    /// A bit for each role that it reads.
    roles: u16,
    pub rolls: bool,
    pub bounds: Bounds,
}

impl Term {
    pub fn constant(value: f64) -> Self {
        Self::new(Kind::Constant(value), Vec::new(), Bounds::exactly(value))
    }

    pub fn read(role: Role, offset: u16, bounds: Bounds) -> Self {
        Self::new(Kind::Read(Cell { role, offset }), Vec::new(), bounds)
    }

    fn new(kind: Kind, operands: Vec<Self>, bounds: Bounds) -> Self {
        let roles = operands.iter().fold(0, |roles, it| roles | it.roles);
        let roles = match kind {
            Kind::Read(cell) => 1 << cell.role,
            Kind::Fold(..) => roles & !(1 << role::EACH),
            _ => roles,
        };
        let rolls = matches!(kind, Kind::Roll(..) | Kind::Ask(Input::HitRoll))
            || operands.iter().any(|it| it.rolls);
        Self { kind, operands, roles, rolls, bounds }
    }

    pub fn value(&self) -> Option<f64> {
        if let Kind::Constant(value) = self.kind { Some(value) } else { None }
    }

    pub fn reads(&self, role: Role) -> bool {
        self.roles >> role & 1 == 1
    }

    /// No step can fail and no roll moves another, so an operand that has no say can be dropped.
    pub fn apply(op: Op, mut operands: Vec<Self>) -> Self {
        let known: [_; 3] =
            std::array::from_fn(|at| operands.get(at).map_or(Some(0.0), Self::value));
        let [x, y, z] = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)].bounds);
        let bounds = Bounds::of(op, [x, y, z]);
        let kept = match (op, known) {
            _ if bounds.least == bounds.most => return Self::constant(bounds.least),
            (Op::Clamp, _) if y.most <= x.least && x.most <= z.least => Some(0),
            (Op::Choose, [Some(holds), ..]) => Some(if holds == 0.0 { 2 } else { 1 }),

            (Op::And | Op::Multiply, [Some(1.0), ..]) | (Op::Or | Op::Add, [Some(0.0), ..]) => {
                Some(1)
            }
            (Op::And | Op::Multiply | Op::Divide, [_, Some(1.0), _]) => Some(0),
            (Op::Or | Op::Add | Op::Subtract, [_, Some(0.0), _]) => Some(0),
            (Op::Floor | Op::Ceil, _) if x.is_whole => Some(0),
            _ => None,
        };
        if let Some(kept) = kept {
            return operands.swap_remove(kept);
        }
        Self::new(Kind::Apply(op), operands, bounds)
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
    /// The role that `b` always is, if it has only one candidate.
    pub b: Role,
    /// What stands for a slot, in place of its cell.
    pub locals: BTreeMap<usize, Term>,
}

impl Reader<'_> {
    pub fn term(&self, expression: &Expression) -> Term {
        self.step(expression.steps(), expression.steps().len() - 1, role::main(self.depth))
    }

    fn step(&self, steps: &[Step<Input>], place: usize, each: Role) -> Term {
        let terms =
            |places: &[usize]| places.iter().map(|&it| self.step(steps, it, each)).collect();
        match &steps[place] {
            Step::Constant(value) => Term::constant(*value),
            Step::Input(input) => self.input(*input, each),
            Step::Apply(op, operands) => Term::apply(*op, terms(&operands[..op.arity()])),
            Step::Roll { die, site, operands } => Term::roll(*die, *site, terms(operands)),
            Step::Lookup(chart, labels) => {
                Term::new(Kind::Lookup(chart.clone()), terms(labels), Bounds::of_chart(chart))
            }
            Step::Fold(folding) => {
                let body = folding.body.steps();
                let body = self.step(body, body.len() - 1, role::EACH);
                let bounds = Bounds { is_whole: body.bounds.is_whole, ..Bounds::ANY };
                Term::new(Kind::Fold(folding.fold, folding.group), vec![body], bounds)
            }
        }
    }

    fn input(&self, input: Input, each: Role) -> Term {
        let (plan, layout) = (self.plan, &self.plan.layout);
        let role = |party| match party {
            Party::B => self.b,
            Party::Each => each,
            _ => role_of(party, self.depth),
        };
        let of_battle = |cell, bounds| Term::read(role::BATTLE, cell, bounds);
        let ask = |parties: &[Party], bounds| {
            let ids = parties.iter().map(|&it| Term::read(role(it), of_member::ID, COUNT));
            Term::new(Kind::Ask(input), ids.collect(), bounds)
        };
        match input {
            Input::Current(party, attribute) | Input::Start(party, attribute) => {
                let (it, is_start) =
                    (&plan.attributes[attribute], matches!(input, Input::Start(..)));
                let moves = (if is_start { it.grows } else { it.is_touched })
                    || (it.is_given && self.member.kind.is_some());
                let offset = match is_start {
                    _ if !moves && role(party) == role::a(self.depth) => {
                        return Term::constant(it.scale.value(self.member.start[attribute]));
                    }
                    true => it.start,
                    false if self.depth == OF_AURAS => it.bare,
                    false => it.current,
                };
                let [least, most] = [it.scale.min, it.scale.max].map(|limit| it.scale.value(limit));
                Term::read(
                    role(party),
                    offset,
                    Bounds { least, most, is_whole: it.scale.unit == 1.0 },
                )
            }
            Input::Of(party, wanted) => match layout.of_trait(wanted) {
                Some(offset) => Term::read(role(party), offset, COUNT),
                None => ask(&[party], ANY),
            },
            Input::Local(slot) => (self.locals.get(&slot).cloned())
                .unwrap_or_else(|| of_battle(layout.local(self.depth, slot), ANY)),
            Input::Round => of_battle(of_battle::ROUND, COUNT),
            Input::Fight => of_battle(of_battle::FIGHT, COUNT),
            Input::Action => of_battle(of_battle::ACTION, COUNT),
            Input::Amount => of_battle(of_battle::AMOUNT, COUNT),
            Input::Stacks => of_battle(of_battle::STACKS, COUNT),
            Input::Potency => of_battle(of_battle::POTENCY, ANY),
            Input::StruckNumber => of_battle(of_battle::STRUCK_NUMBER, COUNT),
            Input::StruckHit => of_battle(of_battle::STRUCK_HIT, COUNT),
            Input::StruckDamage => of_battle(of_battle::STRUCK_DAMAGE, COUNT),
            Input::Setting(place) => {
                Term::constant(plan.scenario.laws().settings.numbers()[place].into())
            }
            Input::Carried(kind) => Term::read(self.b, of_member::CARRIED + kind as u16, ANY),
            Input::Distance => ask(&[Party::A, Party::B], ANY),
            Input::HitRoll => ask(&[Party::A, Party::B], COUNT),
            Input::Allies | Input::Enemies | Input::Fallen | Input::Strike => ask(&[], COUNT),
            Input::With(_) => ask(&[], ANY),
        }
    }
}
