//! A list of operations as one member has it: without those that do nothing, and with each formula
//! in the place where it is used, if that gives the same.

use super::cells::role;
use super::closures::{Closure, Number};
use super::term::{Kind, Reader, Term};
use crate::formula::Step;
use crate::model::Side;
use crate::model::program::{
    Adjusted, Amount, Cause, Expression, Given, Input, Modifier, Operation, Rule,
};

/// Formulas are joined only while they are this small, as closures call each other.
const MOST_JOINED: usize = 100;

/// An [`Operation`], which has the docs.
pub enum Deed {
    Let {
        cell: u16,
        value: Closure<f64>,
    },
    Test(Closure<bool>),
    Spend {
        cooldown: u32,
    },
    Repeat(Number),
    /// It judges `b` too.
    Damage(Number),
    Carry(u16, Number),
    Shift {
        side: Side,
        attribute: usize,
        amount: Steps,
        cause: Cause,
    },
    Modify {
        when: Number,
        modifier: Modifier,
    },
    Judge(Side),
    Adjust {
        side: Side,
        what: Adjusted,
        value: Number,
    },
    Give {
        side: Side,
        status: usize,
        stacks: Number,
        when: Number,
        potency: Number,
    },
    Revive(Number),
    Summon {
        kind: usize,
        count: Number,
        scores: Vec<(Given, Number)>,
    },
}

pub enum Steps {
    Known(i64),
    Of(Number),
}

impl Reader<'_> {
    /// The lists of a rule are given in their order.
    pub fn deeds(&mut self, rule: &Rule, list: &[Operation]) -> Vec<Deed> {
        let mut deeds = Vec::new();
        for (place, operation) in list.iter().enumerate() {
            let deed = match *operation {
                Operation::Let { slot, ref value } => {
                    self.keep(slot, value, is_read_once(slot, rule, &list[place..]))
                }
                Operation::Judge(Side::B)
                    if deeds
                        .iter()
                        .rfind(|it| !matches!(it, Deed::Carry(..)))
                        .is_some_and(|it| matches!(it, Deed::Damage(_))) =>
                {
                    None
                }
                _ => self.deed(operation),
            };
            deeds.extend(deed);
        }
        deeds
    }

    fn keep(&mut self, slot: usize, value: &Expression, is_read_once: bool) -> Option<Deed> {
        let (term, cell) = (self.term(value), self.plan.layout.local(self.depth, slot));
        let is_steady = match term.kind {
            Kind::Constant(_) => true,
            Kind::Read(cell) => cell.role == role::BATTLE,
            _ => false,
        };
        if is_steady || (is_read_once && size(&term) < MOST_JOINED) {
            self.locals.insert(slot, term);
            return None;
        }
        self.locals.insert(slot, Term::read(role::BATTLE, cell, term.is_whole));
        Some(Deed::Let { cell, value: self.maker().number(&term).into_closure() })
    }

    fn deed(&self, operation: &Operation) -> Option<Deed> {
        let number = |slot: usize| self.maker().number(&self.locals[&slot]);
        let optional = |slot: Option<usize>, usual| slot.map_or(Number::Constant(usual), number);
        let amount = |amount| match amount {
            Amount::Steps(steps) => Number::Constant(steps.into()),
            Amount::Slot(slot) => number(slot),
        };
        let deed = match *operation {
            Operation::Let { .. } | Operation::Test(None) => return None,
            Operation::Test(Some(ref holds)) => Deed::Test(self.maker().truth(&self.term(holds))),
            Operation::Spend { cooldown } => Deed::Spend { cooldown },
            Operation::Repeat(slot) => Deed::Repeat(number(slot)),
            Operation::Damage(it) => Deed::Damage(amount(it)),
            Operation::Carry(kind, slot) => Deed::Carry(kind as u16, number(slot)),
            Operation::Shift { side, attribute, amount, cause } => {
                let scale = self.plan.attributes[attribute].scale;
                let amount = match amount {
                    Amount::Steps(steps) => Steps::Known(steps.into()),
                    Amount::Slot(slot) => match number(slot) {
                        Number::Constant(value) => Steps::Known(scale.change(value) as i64),
                        number => Steps::Of(number),
                    },
                };
                Deed::Shift { side, attribute, amount, cause }
            }
            Operation::Modify { when, ref modifier } => {
                Deed::Modify { when: optional(when, 1.0), modifier: modifier.clone() }
            }
            Operation::Judge(side) => Deed::Judge(side),
            Operation::Adjust { side, what, slot } => {
                Deed::Adjust { side, what, value: number(slot) }
            }
            Operation::Give { side, status, stacks, when, potency } => Deed::Give {
                side,
                status,
                stacks: amount(stacks),
                when: optional(when, 1.0),
                potency: optional(potency, 0.0),
            },
            Operation::Revive(slot) => Deed::Revive(number(slot)),
            Operation::Summon { kind, count, ref scores } => {
                let scores = scores.iter().map(|&given| (given, number(given.slot))).collect();
                Deed::Summon { kind, count: number(count), scores }
            }
        };
        match deed {
            Deed::Give { stacks: Number::Constant(..=0.0), .. }
            | Deed::Adjust { what: Adjusted::Stacks(_), value: Number::Constant(0.0..), .. } => {
                None
            }
            deed => Some(deed),
        }
    }
}

fn size(term: &Term) -> usize {
    1 + term.operands.iter().map(size).sum::<usize>()
}

/// Whether all that reads a slot is one step of a formula in `rest`, outside its groups, or the
/// first operation there that changes anything.
fn is_read_once(slot: usize, rule: &Rule, rest: &[Operation]) -> bool {
    let wanted = Input::Local(slot);
    let inputs = rule.operations().filter_map(Operation::expression).flat_map(Expression::inputs);
    let readers = inputs.filter(|&it| it == wanted).count()
        + rule.operations().map(|it| reads_of(it, slot)).sum::<usize>();
    let mut steps = rest.iter().filter_map(Operation::expression).flat_map(Expression::steps);
    let first = rest.iter().find(|it| !matches!(it, Operation::Let { .. } | Operation::Test(_)));
    let is_at_once =
        |it: &Operation| !matches!(it, Operation::Summon { .. }) && reads_of(it, slot) == 1;
    readers == 0
        || (readers == 1
            && (steps.any(|it| *it == Step::Input(wanted)) || first.is_some_and(is_at_once)))
}

/// How often an operation reads a slot, outside its formula.
fn reads_of(operation: &Operation, wanted: usize) -> usize {
    let of = |amount| if let Amount::Slot(slot) = amount { Some(slot) } else { None };
    let slots = match *operation {
        Operation::Let { .. }
        | Operation::Test(_)
        | Operation::Spend { .. }
        | Operation::Judge(_) => vec![],
        Operation::Repeat(slot)
        | Operation::Carry(_, slot)
        | Operation::Adjust { slot, .. }
        | Operation::Revive(slot) => vec![Some(slot)],
        Operation::Damage(amount) | Operation::Shift { amount, .. } => vec![of(amount)],
        Operation::Modify { when, .. } => vec![when],
        Operation::Give { stacks, when, potency, .. } => vec![of(stacks), when, potency],
        Operation::Summon { count, ref scores, .. } => {
            scores.iter().map(|it| it.slot).chain([count]).map(Some).collect()
        }
    };
    slots.into_iter().filter(|&it| it == Some(wanted)).count()
}
