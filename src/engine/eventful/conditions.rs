//! Making a term into a [`Filter`], with the cheapest check that will do for each of its parts.

use super::cells::{Role, role};
use super::crowd::IDS;
use super::filters::{
    Check, Comparison, FAIL, Filter, Group, Measure, Other, PASS, Passes, Rare, Same, Within,
};
use super::maker::Maker;
use super::numbers::Number;
use super::sifting::Test;
use super::term::{Kind, Term};
use crate::formula::{Die, Fold, Op};
use crate::model::program::Input;

/// If the term is a comparison.
fn sides(term: &Term) -> Option<(&Term, Passes, &Term)> {
    let (&Kind::Apply(op), [x, y]) = (&term.kind, &term.operands[..]) else { return None };
    Some((x, Passes::of(op)?, y))
}

/// A term as a comparison with a constant. One that is no comparison is compared with 0.
fn with_a_constant(term: &Term) -> Option<(&Term, Passes, f64)> {
    let Some((x, passes, y)) = sides(term) else {
        return Some((term, Passes::EQUAL.opposite(), 0.0));
    };
    match x.value() {
        Some(value) => Some((y, passes.mirrored(), value)),
        None => Some((x, passes, y.value()?)),
    }
}

impl Within {
    /// For a cell that is compared with a constant. Says too whether it is as the term says.
    fn of(term: &Term) -> Option<(Self, bool)> {
        let (x, passes, value) = with_a_constant(term)?;
        let Kind::Read(role, column) = x.kind else { return None };
        let limits = match [-1.0, 0.0, 1.0].map(|it| passes.holds(it, 0.0)) {
            [true, false, true] if value <= x.bounds.least => [value.next_up(), f64::MAX],
            [true, false, true] => return Some((Self { role, column, limits: [value; 2] }, false)),
            [below, at, above] => {
                let [low, high] =
                    if at { [value; 2] } else { [value.next_up(), value.next_down()] };
                [if below { f64::MIN } else { low }, if above { f64::MAX } else { high }]
            }
        };
        Some((Self { role, column, limits }, true))
    }

    /// If that is one stretch too.
    fn opposite(self) -> Option<Self> {
        match self.limits {
            [f64::MIN, most] => Some(Self { limits: [most.next_up(), f64::MAX], ..self }),
            [least, f64::MAX] => Some(Self { limits: [f64::MIN, least.next_down()], ..self }),
            _ => None,
        }
    }
}

impl Maker<'_> {
    /// The group that an input counts.
    pub fn group(&self, group: Input) -> Group {
        let teams = self.plan.teams;
        match group {
            Input::Allies => Group { seats: teams[self.team], are_down: false },
            Input::Enemies => Group { seats: teams[self.team ^ 1], are_down: false },
            _ => Group { seats: teams[self.team] & self.plan.listed, are_down: true },
        }
    }

    pub fn measure(&mut self, term: &Term) -> Measure {
        let (shared, term) = self.share(term, role::B);
        Measure(shared, self.number(&term))
    }

    pub fn comparison(&mut self, term: &Term) -> Comparison {
        match sides(term) {
            Some((x, passes, y)) => Comparison { x: self.number(x), y: self.number(y), passes },
            None => Comparison::with_zero(self.number(term)),
        }
    }

    pub fn condition(&mut self, term: &Term) -> Filter {
        self.filter(term, true, None)
    }

    /// It is asked about each of a crowd in a role.
    pub fn sieve(&mut self, term: &Term, role: Role) -> Filter {
        self.filter(term, true, Some(role))
    }

    fn filter(&mut self, term: &Term, wanted: bool, role: Option<Role>) -> Filter {
        let mut checks = Vec::new();
        let first = self.add(&mut checks, term, wanted, role, [FAIL, PASS]);
        let guarded = match checks.get(first) {
            Some(&(Check::Within(it), [FAIL, then])) => Some((it, then)),
            Some(&(Check::Within(it), [otherwise, FAIL])) => it.opposite().zip(Some(otherwise)),
            _ => None,
        };
        if let Some((guard, first)) = guarded {
            return Filter { guard: Some(guard), first, checks };
        }
        Filter { guard: None, first, checks }
    }

    /// Adds the checks that go on to the second of `next` with those for whom a term's truth is the
    /// one wanted, and gives the first. If the term varies among them, the other way is to fail.
    fn add(
        &mut self,
        checks: &mut Vec<(Check, [usize; 2])>,
        term: &Term,
        wanted: bool,
        role: Option<Role>,
        next @ [otherwise, then]: [usize; 2],
    ) -> usize {
        let varies = |it: &Term| role.is_some_and(|role| it.varies_with(role));
        let check = match (&term.kind, &term.operands[..]) {
            (Kind::Constant(value), _) => return next[usize::from((*value != 0.0) == wanted)],
            (Kind::Apply(Op::Not), [x]) => return self.add(checks, x, !wanted, role, next),
            (&Kind::Apply(op @ (Op::And | Op::Or)), [x, y]) => {
                let ([x, y], needs_both) =
                    (if varies(x) { [y, x] } else { [x, y] }, (op == Op::And) == wanted);
                if needs_both || !varies(x) {
                    let second = self.add(checks, y, wanted, role, next);
                    let next = if needs_both { [otherwise, second] } else { [second, then] };
                    return self.add(checks, x, wanted, role, next);
                }
                rare(Rare::Either([x, y].map(|it| self.filter(it, wanted, role))))
            }
            (Kind::Apply(Op::Choose), [holds, yes, no]) if !varies(holds) => {
                let next = [no, yes].map(|it| self.add(checks, it, wanted, role, next));
                return self.add(checks, holds, true, role, next);
            }
            _ => match role.filter(|_| varies(term)) {
                Some(role) => self.narrowing(term, wanted, role),
                None => {
                    let (check, is_as_it_says) = self.asking(term);
                    checks.push((
                        check,
                        if is_as_it_says == wanted { next } else { [then, otherwise] },
                    ));
                    return checks.len() - 1;
                }
            },
        };
        checks.push((check, next));
        checks.len() - 1
    }

    /// A check of a term, or of its opposite.
    fn asking(&mut self, term: &Term) -> (Check, bool) {
        if let Some((Term { kind: Kind::Fold(Fold::Count, group), operands, .. }, passes, count)) =
            with_a_constant(term)
            && *group != Input::Fallen
            && let Some(test) = self.test(&operands[0], true, role::EACH)
        {
            let is_of_none = passes.holds(0.0, count);
            if (1..=IDS).all(|size| passes.holds(size as f64, count) != is_of_none) {
                return (Check::Known(test, Some(self.group(*group).seats)), !is_of_none);
            }
        }
        if let Some((within, is_as_it_says)) = Within::of(term) {
            return (Check::Within(within), is_as_it_says);
        }
        let same = match term.kind {
            Kind::Roll(Die::Chance, site) => match self.number(&term.operands[0]) {
                percent if let Some(percent) = percent.leaf() => Same::Chance(site, percent),
                percent => Same::Compare(Comparison::with_zero(Number::chance(site, percent))),
            },
            _ => Same::Compare(self.comparison(term)),
        };
        (Check::Other(Other::Same(same).into()), true)
    }

    fn narrowing(&mut self, term: &Term, wanted: bool, role: Role) -> Check {
        if let Some(test) = self.test(term, wanted, role) {
            return Check::Known(test, None);
        }
        let (shared, term) = self.share(term, role);
        if term.rolls {
            return rare(Rare::OneByOne(
                role,
                shared,
                self.depth,
                self.filter(&term, wanted, None),
            ));
        }
        let it = self.comparison(&term);
        let passes = it.passes.if_wanted(wanted);
        match it.x.leaf().zip(it.y.leaf()) {
            Some(leaves) => Check::Other(Other::Leaves(role, shared, leaves.into(), passes).into()),
            None => rare(Rare::Compare(role, shared, Comparison { passes, ..it })),
        }
    }

    /// The term as a test whose answers are kept, if it is one.
    fn test(&self, term: &Term, wanted: bool, role: Role) -> Option<Test> {
        let (x, passes, value) = with_a_constant(term)?;
        match x.kind {
            Kind::Read(of, column) if of == role => {
                Test::new(self.plan, column, x.bounds, passes.if_wanted(wanted), value)
            }
            _ => None,
        }
    }
}

fn rare(check: Rare) -> Check {
    Check::Other(Other::Rare(check).into())
}
