//! A condition made ready to ask: about a whole crowd at once, or about nobody in particular.

use super::Battle;
use super::cells::{Column, Role, role};
use super::crowd::{Crowd, IDS};
use super::maker::Maker;
use super::numbers::{Leaf, Number, Shared};
use super::sifting::Test;
use super::term::{Kind, Term};
use crate::formula::{Die, Fold, Op};
use crate::model::program::Input;

/// Some seats, and whether it is those in them who stand or those who are down.
#[derive(Clone, Copy)]
pub struct Group {
    pub seats: Crowd,
    pub are_down: bool,
}

impl Group {
    #[inline(always)]
    pub fn of(self, battle: &Battle) -> Crowd {
        self.seats & if self.are_down { battle.seated.but(battle.up) } else { battle.standing }
    }
}

/// A bit each for whether less, equal and greater pass.
#[derive(Clone, Copy, PartialEq)]
pub struct Passes(u8);

impl Passes {
    pub const EQUAL: Self = Self(0b010);
    pub const AT_MOST: Self = Self(0b011);
    pub const LESS: Self = Self(0b001);

    pub fn of(op: Op) -> Option<Self> {
        let all = [Op::Less, Op::Equal, Op::AtMost, Op::Greater, Op::Unequal, Op::AtLeast];
        all.iter().position(|&it| it == op).map(|place| Self(place as u8 + 1))
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 0b111)
    }

    fn if_wanted(self, wanted: bool) -> Self {
        if wanted { self } else { self.opposite() }
    }

    /// With its operands in the other order.
    fn mirrored(self) -> Self {
        Self(self.0.reverse_bits() >> 5)
    }

    #[inline(always)]
    pub fn holds(self, x: f64, y: f64) -> bool {
        u32::from(self.0) >> (u32::from(x >= y) + u32::from(x > y)) & 1 == 1
    }
}

pub struct Comparison {
    pub x: Number,
    pub y: Number,
    pub passes: Passes,
}

impl Comparison {
    /// That a number is not 0.
    pub fn with_zero(x: Number) -> Self {
        Self { x, y: Number::constant(0.0), passes: Passes::EQUAL.opposite() }
    }
}

/// A term as a comparison with a constant. One that is no comparison is compared with 0.
fn with_a_constant(term: &Term) -> Option<(&Term, Passes, f64)> {
    let passes = if let Kind::Apply(op) = term.kind { Passes::of(op) } else { None };
    match (passes, &term.operands[..]) {
        (Some(passes), [x, y]) => match x.value() {
            Some(value) => Some((y, passes.mirrored(), value)),
            None => Some((x, passes, y.value()?)),
        },
        _ => Some((term, Passes::EQUAL.opposite(), 0.0)),
    }
}

/// Checks, each of which says which comes next. It ends at a place that has none.
pub struct Filter {
    /// What must hold before any check. Most conditions are no more than this, and it takes no call.
    guard: Option<Within>,
    first: usize,
    checks: Vec<(Check, [usize; 2])>,
}

const PASS: usize = usize::MAX;
const FAIL: usize = usize::MAX - 1;

/// That a cell is between two limits, or at one.
#[derive(Clone, Copy)]
struct Within {
    role: Role,
    column: Column,
    limits: [f64; 2],
}

#[repr(u8)]
enum Check {
    /// The same for all.
    Within(Within),
    /// Whether anyone who stands in some seats passes a test. Without those it narrows the crowd, and
    /// says whether anyone is left.
    Known(Test, Option<Crowd>),
    Other(Box<Other>),
}

/// All but the first narrow the crowd.
#[repr(u8)]
enum Other {
    Same(Same),
    Leaves(Role, Shared, [Leaf; 2], Passes),
    Rare(Rare),
}

#[repr(u8)]
enum Same {
    Compare(Comparison),
    /// At a site, with a percentage.
    Chance(u32, Leaf),
}

#[repr(u8)]
enum Rare {
    Compare(Role, Shared, Comparison),
    /// Asks each by itself, with the dice that the use at a depth has for it.
    OneByOne(Role, Shared, usize, Filter),
    Either([Filter; 2]),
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

/// Of `b`. It rolls no dice.
pub struct Measure(Shared, Number);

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
        let passes = if let Kind::Apply(op) = term.kind { Passes::of(op) } else { None };
        match (passes, &term.operands[..]) {
            (Some(passes), [x, y]) => Comparison { x: self.number(x), y: self.number(y), passes },
            _ => Comparison::with_zero(self.number(term)),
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

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn holds(&mut self, condition: &Filter) -> bool {
        !self.filter(condition, Crowd::ALL).is_empty()
    }

    #[inline(always)]
    pub(super) fn may_pass(&self, filter: &Filter) -> bool {
        filter.guard.as_ref().is_none_or(|it| self.is_within(it))
    }

    #[inline(always)]
    fn is_within(&self, it: &Within) -> bool {
        (it.limits[0]..=it.limits[1]).contains(&self.cell(it.role, it.column))
    }

    #[inline(always)]
    pub(super) fn filter(&mut self, filter: &Filter, among: Crowd) -> Crowd {
        if !self.may_pass(filter) {
            Crowd::NONE
        } else if filter.first == PASS || among.is_empty() {
            among
        } else {
            self.go_through_checks(filter, filter.first, among)
        }
    }

    /// Its only calls are its last act, so it has no registers to save.
    #[inline(never)]
    fn go_through_checks(&mut self, filter: &Filter, mut at: usize, mut among: Crowd) -> Crowd {
        while let Some((check, next)) = filter.checks.get(at) {
            let holds = match check {
                Check::Within(it) => self.is_within(it),
                Check::Known(test, seats) => {
                    let Some(passing) = self.passing(test) else {
                        return self.sift_and_go_on(test, filter, at, among);
                    };
                    match seats {
                        Some(seats) => !(*seats & passing & self.standing).is_empty(),
                        None => {
                            among &= passing;
                            !among.is_empty()
                        }
                    }
                }
                Check::Other(other) => return self.check_and_go_on(other, filter, next, among),
            };
            at = next[usize::from(holds)];
        }
        if at == PASS { among } else { Crowd::NONE }
    }

    #[inline(never)]
    fn sift_and_go_on(&mut self, test: &Test, filter: &Filter, at: usize, among: Crowd) -> Crowd {
        self.sift(test);
        self.go_through_checks(filter, at, among)
    }

    #[inline(never)]
    fn check_and_go_on(
        &mut self,
        check: &Other,
        filter: &Filter,
        next: &[usize; 2],
        among: Crowd,
    ) -> Crowd {
        let (among, holds) = match check {
            Other::Same(Same::Compare(comparison)) => (among, self.compare(comparison)),
            Other::Same(Same::Chance(site, percent)) => (among, self.comes_true(*site, percent)),
            Other::Leaves(role, shared, [x, y], passes) => {
                self.work_out_first(shared);
                let [x, y] = [self.leaf_of_each(x, *role), self.leaf_of_each(y, *role)];
                let among = among.those(|id| passes.holds(x(id), y(id)));
                (among, !among.is_empty())
            }
            Other::Rare(narrowing) => {
                let among = self.narrow(narrowing, among);
                (among, !among.is_empty())
            }
        };
        match next[usize::from(holds)] {
            PASS => among,
            FAIL => Crowd::NONE,
            at => self.go_through_checks(filter, at, among),
        }
    }

    #[inline(always)]
    fn compare(&mut self, Comparison { x, y, passes }: &Comparison) -> bool {
        passes.holds(self.number(x), self.number(y))
    }

    #[inline(never)]
    fn narrow(&mut self, narrowing: &Rare, among: Crowd) -> Crowd {
        match narrowing {
            Rare::Compare(role, shared, comparison) => {
                self.work_out_first(shared);
                among.those(|id| {
                    self.cast(*role, id);
                    self.compare(comparison)
                })
            }
            Rare::OneByOne(role, shared, depth, condition) => {
                self.work_out_first(shared);
                among.those(|id| {
                    self.cast(*role, id);
                    self.roll_about(*depth, id);
                    self.holds(condition)
                })
            }
            Rare::Either([one, other]) => {
                let first = self.filter(one, among);
                first | self.filter(other, among.but(first))
            }
        }
    }

    /// The highest value among a crowd, and those who have it.
    #[inline(never)]
    pub(super) fn highest(
        &mut self,
        Measure(shared, number): &Measure,
        among: Crowd,
    ) -> (f64, Crowd) {
        self.work_out_first(shared);
        let (mut highest, mut tied) = (f64::MIN, 0);
        for b in among {
            self.cast(role::B, b);
            let value = self.number(number);
            tied = (tied * u64::from(value <= highest)) | u64::from(value >= highest) << (b % IDS);
            highest = Op::Max.apply(highest, value, 0.0);
        }
        (highest, Crowd(tied))
    }
}
