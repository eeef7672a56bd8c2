//! A list of operations as one member has it: with each formula in the place where it is used, if
//! that gives the same.

use super::cells::{CARRIED, Column, SLOT, first_slot, of_battle, role};
use super::operations::Deed;
use super::plan::Plan;
use super::term::{Kind, Reader, Term};
use crate::formula::{self, Bounds};
use crate::model::Side;
use crate::model::program::{Adjusted, Amount, Expression, Input, Operation, Rule};

impl Reader<'_> {
    /// Of the rule at a place in its member's list. The lists of a rule are given in their order.
    pub fn deeds(&mut self, place: usize, list: &[Operation]) -> Vec<Deed> {
        let (plan, rule, mut deeds) = (self.plan, &*self.member.choices[place].rule, Vec::new());
        let written = Vec::from_iter(list.iter().flat_map(|it| columns_of(it, plan)));
        for (at, operation) in list.iter().enumerate() {
            match *operation {
                Operation::Let { slot, ref value } => {
                    let mut term = self.term(value);
                    if !can_wait(rule, slot, &term, &list[at..], &written) {
                        let cell = (first_slot(self.depth, plan.slots_a_rule) + slot) as Column;
                        deeds.push(self.keeping(cell, &term));
                        term = Term::read(role::BATTLE, cell, term.bounds);
                    }
                    self.locals.insert(slot, term);
                }
                Operation::Judge(Side::B) if follows_damage(&list[..at]) => {}
                _ => deeds.extend(self.deed(place, operation)),
            }
        }
        deeds
    }
}

/// Whether a slot's term can be worked out where it is read, at no more cost. `rest` is its list
/// from there on, and `written` what that list can change. Only operations read slots.
fn can_wait(rule: &Rule, slot: usize, term: &Term, rest: &[Operation], written: &[Column]) -> bool {
    let (wanted, reads) = (Input::Local(slot), |it| reads_of(it, slot, term.bounds));
    let in_formulas = |list: &mut dyn Iterator<Item = &Operation>| {
        let inputs = list.filter_map(Operation::expression).flat_map(Expression::inputs);
        inputs.filter(|&it| it == wanted).count()
    };
    let readers = in_formulas(&mut rule.operations()) + rule.operations().map(reads).sum::<usize>();
    if readers == 0 || term.value().is_some() {
        return true;
    }
    let steps = rest.iter().filter_map(Operation::expression).flat_map(Expression::steps);
    let by_formulas = steps.filter(|it| **it == formula::Step::Input(wanted)).count();
    let by_deeds: usize = rest.iter().map(reads).sum();
    let first = rest.iter().find(|it| !matches!(it, Operation::Let { .. } | Operation::Test(_)));
    // A summon's scores are read after it has arrived.
    let first =
        first.filter(|it| !matches!(it, Operation::Summon { scores, .. } if !scores.is_empty()));
    let is_in_time = by_deeds == first.map_or(0, reads) || is_unmoved(term, written);
    readers == by_formulas + by_deeds
        && (readers == 1 || matches!(term.kind, Kind::Read(..)))
        && is_in_time
}

/// Damage judges its target itself.
fn follows_damage(earlier: &[Operation]) -> bool {
    matches!(earlier, [.., Operation::Damage(_)] | [.., Operation::Damage(_), Operation::Carry(..)])
}

fn is_unmoved(term: &Term, written: &[Column]) -> bool {
    match term.kind {
        Kind::Read(_, column) => {
            column != SLOT && !of_battle::STANDING.contains(&column) && !written.contains(&column)
        }
        Kind::Ask(..) | Kind::Fold(..) => false,
        _ => term.operands.iter().all(|it| is_unmoved(it, written)),
    }
}

/// Those that an operation can change for someone who is there already.
fn columns_of(operation: &Operation, plan: &Plan) -> Vec<Column> {
    let of = |attribute: usize| {
        let it = &plan.attributes[attribute];
        [it.current, it.start, it.bare].map(|it| it.column)
    };
    match *operation {
        Operation::Damage(_) => of(plan.scenario.laws().health).into(),
        Operation::Shift { attribute, .. }
        | Operation::Adjust { what: Adjusted::Start(attribute), .. } => of(attribute).into(),
        Operation::Modify { ref modifier, .. } => {
            modifier.parts.iter().flat_map(|&(attribute, _)| of(attribute)).collect()
        }
        Operation::Give { status, .. }
        | Operation::Adjust { what: Adjusted::Stacks(status), .. } => {
            vec![plan.statuses[status].column]
        }
        Operation::Carry(..) => CARRIED.into(),
        Operation::Revive(_) => {
            let statuses = plan.statuses.iter().map(|it| it.column);
            (0..plan.attributes.len()).flat_map(of).chain(statuses).collect()
        }
        Operation::Let { .. }
        | Operation::Test(_)
        | Operation::Spend { .. }
        | Operation::Repeat(_)
        | Operation::Judge(_)
        | Operation::Adjust { .. }
        | Operation::Summon { .. } => Vec::new(),
    }
}

/// How often an operation reads a slot with these bounds, outside its formula.
fn reads_of(operation: &Operation, wanted: usize, bounds: Bounds) -> usize {
    let of = |amount| if let Amount::Slot(slot) = amount { Some(slot) } else { None };
    let count = |slots: &[Option<usize>]| slots.iter().filter(|&&it| it == Some(wanted)).count();
    match *operation {
        Operation::Let { .. }
        | Operation::Test(_)
        | Operation::Spend { .. }
        | Operation::Judge(_) => 0,
        Operation::Adjust { what: Adjusted::Stacks(_), .. } if bounds.least >= 0.0 => 0,
        Operation::Repeat(slot)
        | Operation::Carry(_, slot)
        | Operation::Adjust { slot, .. }
        | Operation::Revive(slot) => count(&[Some(slot)]),
        Operation::Damage(amount) | Operation::Shift { amount, .. } => count(&[of(amount)]),
        Operation::Modify { when, .. } => count(&[when]),
        Operation::Give { stacks, when, potency, .. } => {
            count(&[of(stacks).filter(|_| bounds.most > 0.0), when, potency])
        }
        Operation::Summon { count, ref scores, .. } => {
            scores.iter().map(|it| it.slot).chain([count]).filter(|&it| it == wanted).count()
        }
    }
}
