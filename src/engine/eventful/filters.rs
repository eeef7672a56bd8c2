//! A condition made ready to ask: about a whole crowd at once, or about nobody in particular.

use super::Battle;
use super::cells::{Column, Role, role};
use super::crowd::{Crowd, IDS};
use super::numbers::{Leaf, Number, Shared};
use super::sifting::Test;
use crate::formula::Op;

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

    pub fn if_wanted(self, wanted: bool) -> Self {
        if wanted { self } else { self.opposite() }
    }

    /// With its operands in the other order.
    pub fn mirrored(self) -> Self {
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

/// Checks, each of which says which comes next. It ends at a place that has none.
pub struct Filter {
    /// What must hold before any check. Most conditions are no more than this, and it takes no call.
    pub guard: Option<Within>,
    pub first: usize,
    pub checks: Vec<(Check, [usize; 2])>,
}

pub const PASS: usize = usize::MAX;
pub const FAIL: usize = usize::MAX - 1;

/// That a cell is between two limits, or at one.
#[derive(Clone, Copy)]
pub struct Within {
    pub role: Role,
    pub column: Column,
    pub limits: [f64; 2],
}

#[repr(u8)]
pub enum Check {
    /// The same for all.
    Within(Within),
    /// Whether anyone who stands in some seats passes a test. Without those it narrows the crowd, and
    /// says whether anyone is left.
    Known(Test, Option<Crowd>),
    Other(Box<Other>),
}

/// All but the first narrow the crowd.
#[repr(u8)]
pub enum Other {
    Same(Same),
    Leaves(Role, Shared, [Leaf; 2], Passes),
    Rare(Rare),
}

#[repr(u8)]
pub enum Same {
    Compare(Comparison),
    /// At a site, with a percentage.
    Chance(u32, Leaf),
}

#[repr(u8)]
pub enum Rare {
    Compare(Role, Shared, Comparison),
    /// Asks each by itself, with the dice that the use at a depth has for it.
    OneByOne(Role, Shared, usize, Filter),
    Either([Filter; 2]),
}

/// Of `b`. It rolls no dice.
pub struct Measure(pub Shared, pub Number);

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
