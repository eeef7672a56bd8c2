//! A list of operations as one member has it: without those that do nothing, and with each formula
//! in the place where it is used, if that gives the same.

use super::cells::role;
use super::operations::Deed;
use super::term::{Kind, Reader, Term};
use crate::formula::Step;
use crate::model::Side;
use crate::model::program::{Amount, Expression, Input, Operation, Rule};

/// Formulas are joined only while they are this small, as closures call each other.
const MOST_JOINED: usize = 100;

impl Reader<'_> {
    /// The lists of a rule are given in their order.
    pub fn deeds(&mut self, rule: &Rule, list: &[Operation]) -> Vec<Deed> {
        let mut deeds = Vec::new();
        for (place, operation) in list.iter().enumerate() {
            let deed = match *operation {
                Operation::Let { slot, ref value } => {
                    self.keep(slot, value, is_read_once(slot, rule, &list[place..]))
                }
                Operation::Judge(Side::B) if follows_damage(&list[..place]) => None,
                _ => self.deed(rule, operation),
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
        self.locals.insert(slot, Term::read(role::BATTLE, cell, term.bounds));
        Some(self.keeping(cell, &term))
    }
}

/// Damage judges its target itself.
fn follows_damage(earlier: &[Operation]) -> bool {
    matches!(earlier, [.., Operation::Damage(_)] | [.., Operation::Damage(_), Operation::Carry(..)])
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
