//! A term made ready to work out: a cell, and then steps that each change the value so far.

use std::hint::cold_path;
use std::ops::Range;

use super::Battle;
use super::cells::{Column, METER, Role, SLOT, of_battle, role};
use super::crowd::{Id, NOBODY};
use super::filters::{Comparison, Passes};
use super::plan::Plan;
use super::term::{Kind, Reader, Term};
use crate::engine::dice::{Dice, Moment, site};
use crate::formula::{Bounds, Die, Fold, Keep, Op, Throw, down, whole_down};
use crate::model::program::{HIT_DIE, Input, Trait};

/// A cell, times a constant, plus another.
#[derive(Clone, Copy)]
pub struct Leaf {
    role: Role,
    column: Column,
    times: f64,
    plus: f64,
}

pub struct Number {
    first: Leaf,
    steps: Vec<Step>,
}

/// Some work, then maybe a division, and then maybe limits.
struct Step {
    work: Work,
    divisor: Option<f64>,
    hold: Option<Hold>,
}

#[derive(Clone, Copy)]
struct Hold {
    limits: [f64; 2],
    is_floored: bool,
}

#[repr(u8)]
enum Work {
    With(Arithmetic, Number),
    WithARoll(Arithmetic, u32, Roll),
    Other(Other),
}

/// These may leave the finite numbers.
#[derive(Clone, Copy)]
enum Arithmetic {
    Multiply,
    Add,
    Divide,
}

impl Arithmetic {
    #[inline(always)]
    fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Multiply => x * y,
            Self::Add => x + y,
            Self::Divide => x / y,
        }
    }
}

/// The first is that of a condition that is false.
type Outcomes = Box<[Number; 2]>;

#[repr(u8)]
enum Roll {
    Die {
        low: i32,
        sides: u32,
    },
    Chance(Number, Outcomes),
    /// Its arguments, and what they come to if they are constants.
    Dice(Die, Box<[Number; 2]>, Option<Throw>),
}

#[repr(u8)]
enum Other {
    Nothing,
    Compare(Passes, Number, Outcomes),
    Call(Call),
}

/// It is given the value so far.
type Call = Box<dyn Fn(&mut Battle, f64) -> f64 + Send + Sync>;

impl Leaf {
    fn known(self) -> Option<f64> {
        ((self.role, self.column) == (role::BATTLE, of_battle::ZERO)).then_some(self.plus)
    }
}

impl From<Leaf> for Number {
    fn from(first: Leaf) -> Self {
        Self { first, steps: Vec::new() }
    }
}

impl Number {
    fn read(role: Role, column: Column) -> Self {
        Leaf { role, column, times: 1.0, plus: 0.0 }.into()
    }

    pub fn constant(value: f64) -> Self {
        Leaf { role: role::BATTLE, column: of_battle::ZERO, times: 1.0, plus: value }.into()
    }

    /// If that is all there is to it.
    pub fn leaf(&self) -> Option<Leaf> {
        self.steps.is_empty().then_some(self.first)
    }

    fn known(&self) -> Option<f64> {
        self.leaf()?.known()
    }

    fn then(mut self, work: Work) -> Self {
        self.steps.push(Step { work, divisor: None, hold: None });
        self
    }

    fn calling(self, call: impl Fn(&mut Battle, f64) -> f64 + Send + Sync + 'static) -> Self {
        self.then(Work::Other(Other::Call(Box::new(call))))
    }

    fn of(call: impl Fn(&mut Battle) -> f64 + Send + Sync + 'static) -> Self {
        Self::constant(0.0).calling(move |battle, _| call(battle))
    }

    fn rolled(site: u32, roll: Roll) -> Self {
        Self::constant(0.0).then(Work::WithARoll(Arithmetic::Add, site, roll))
    }

    fn is_a_roll(&self) -> bool {
        self.first.known() == Some(0.0)
            && matches!(
                self.steps[..],
                [Step { work: Work::WithARoll(Arithmetic::Add, ..), divisor: None, hold: None }]
            )
    }

    fn with(self, op: Arithmetic, mut other: Self) -> Self {
        match other.is_a_roll().then(|| other.steps.remove(0).work) {
            Some(Work::WithARoll(_, site, roll)) => self.then(Work::WithARoll(op, site, roll)),
            _ => self.then(Work::With(op, other)),
        }
    }

    /// Either way round gives the same, so the one with more to do comes first.
    fn sorted(self, other: Self) -> [Self; 2] {
        let work = |it: &Self| (!it.is_a_roll(), it.steps.len(), it.known().is_none());
        if work(&self) >= work(&other) { [self, other] } else { [other, self] }
    }

    fn times(self, other: Self) -> Self {
        let [x, y] = self.sorted(other);
        match x.leaf().zip(y.known()) {
            Some((x, -1.0)) => Leaf { times: -x.times, plus: -x.plus, ..x }.into(),
            Some((x, times)) if (x.times, x.plus) == (1.0, 0.0) => Leaf { times, ..x }.into(),
            _ => x.with(Arithmetic::Multiply, y),
        }
    }

    fn plus(self, other: Self) -> Self {
        let [x, y] = self.sorted(other);
        match x.leaf().zip(y.known()) {
            Some((x, plus)) if x.plus == 0.0 => Leaf { plus, ..x }.into(),
            _ => x.with(Arithmetic::Add, y),
        }
    }

    fn over(mut self, other: Self) -> Self {
        let Some(divisor) = other.known() else { return self.with(Arithmetic::Divide, other) };
        if self.steps.is_empty()
            && (2.0..=1024.0).contains(&divisor)
            && divisor.to_bits() << 12 == 0
        {
            return self.times(Self::constant(1.0 / divisor));
        }
        self.last_step(|it| it.divisor.is_none() && it.hold.is_none()).divisor = Some(divisor);
        self
    }

    fn held(mut self, [least, most]: [f64; 2], is_floored: bool) -> Self {
        // Rounding down and holding between whole limits can change places.
        let are_whole = (least.fract(), most.fract()) == (0.0, 0.0);
        let step = self.last_step(|it| it.hold.is_none_or(|it| are_whole || !it.is_floored));
        let hold = step.hold.get_or_insert(Hold { limits: [least, most], is_floored });
        hold.limits = hold.limits.map(|it| it.clamp(least, most));
        hold.is_floored |= is_floored;
        self
    }

    /// A new one, unless there is room in the last.
    fn last_step(&mut self, has_room: impl Fn(&Step) -> bool) -> &mut Step {
        if !self.steps.last().is_some_and(has_room) {
            self.steps.push(Step { work: Work::Other(Other::Nothing), divisor: None, hold: None });
        }
        self.steps.last_mut().expect("it has one now")
    }
}

/// Makes one formula ready.
pub struct Maker<'a> {
    pub plan: &'a Plan,
    pub team: usize,
    pub depth: usize,
    spare: Range<Column>,
}

/// The parts of a formula that are worked out before it is asked about each of a crowd.
#[derive(Default)]
pub struct Shared(Vec<(Column, Number)>);

impl<'a> Reader<'a> {
    pub fn maker(&self) -> Maker<'a> {
        Maker {
            plan: self.plan,
            team: self.member.team as usize,
            depth: self.depth,
            spare: of_battle::SPARE,
        }
    }
}

impl Maker<'_> {
    pub fn number(&mut self, term: &Term) -> Number {
        let operands = &term.operands[..];
        match term.kind {
            Kind::Constant(value) => Number::constant(value),
            Kind::Read(role, SLOT) => Number::of(move |battle| {
                battle.number_the_slots();
                battle.cells[(SLOT, battle.roles[role].into())]
            }),
            Kind::Read(role, column) => Number::read(role, column),
            Kind::Ask(role, input) => ask(role, input, self.depth),
            Kind::Apply(Op::Choose) => {
                let outcomes = [2, 1].map(|at| self.number(&operands[at]));
                self.either(&operands[0], outcomes)
            }
            Kind::Roll(Die::Chance, _) | Kind::Apply(Op::Not | Op::And | Op::Or) => {
                self.truth(term)
            }
            Kind::Apply(op) if Passes::of(op).is_some() => self.truth(term),
            Kind::Apply(op) => self.arithmetic(op, operands, term.bounds),
            Kind::Roll(die, site) => {
                let [x, y] = [0, 1].map(|at| self.number(&operands[at]));
                let roll = match x.known().zip(y.known()).map(|(x, y)| die.throw(x, y)) {
                    Some(Throw::Dice { count: 1, sides, keep: Keep::All }) => {
                        Roll::Die { low: 1, sides }
                    }
                    Some(Throw::Random { low, sides }) => Roll::Die { low, sides },
                    known => Roll::Dice(die, [x, y].into(), known),
                };
                Number::rolled(site, roll)
            }
            Kind::Lookup(ref chart) => {
                let (chart, column) = (chart.clone(), operands.get(1));
                let column = column.map_or(Number::constant(0.0), |it| self.number(it));
                self.number(&operands[0]).calling(move |battle, row| {
                    let column = battle.number(&column) as u32;
                    chart.get(row as u32 as usize, column as usize).unwrap_or_default()
                })
            }
            Kind::Fold(Fold::Count, group) => {
                let (group, holds) = (self.group(group), self.sieve(&operands[0], role::EACH));
                Number::of(move |battle| battle.filter(&holds, group.of(battle)).size().into())
            }
            Kind::Fold(fold, group) => {
                let (shared, body) = self.share(&operands[0], role::EACH);
                let (group, body) = (self.group(group), self.number(&body));
                Number::of(move |battle| {
                    battle.work_out_first(&shared);
                    fold.of(group.of(battle).map(|each| {
                        battle.cast(role::EACH, each);
                        battle.number(&body)
                    }))
                })
            }
        }
    }

    fn truth(&mut self, holds: &Term) -> Number {
        self.either(holds, [0.0, 1.0].map(Number::constant))
    }

    fn either(&mut self, holds: &Term, outcomes: [Number; 2]) -> Number {
        let Comparison { x, y, passes } = match holds.kind {
            Kind::Roll(Die::Chance, site) => {
                return Number::rolled(
                    site,
                    Roll::Chance(self.number(&holds.operands[0]), outcomes.into()),
                );
            }
            Kind::Apply(Op::Not | Op::And | Op::Or) => {
                let holds = self.condition(holds);
                Comparison::with_zero(Number::of(move |battle| battle.holds(&holds).into()))
            }
            _ => self.comparison(holds),
        };
        x.then(Work::Other(Other::Compare(passes, y, outcomes.into())))
    }

    fn arithmetic(&mut self, op: Op, operands: &[Term], bounds: Bounds) -> Number {
        let (first, second) = (&operands[0], &operands[operands.len() - 1]);
        if op == Op::Quotient {
            return self.number(&Term::apply(Op::Divide, operands.into()).then(Op::Floor, &[]));
        }
        let x = self.number(first);
        let y = if op.arity() > 1 { self.number(second) } else { Number::constant(0.0) };
        let minus = Number::constant(-1.0);
        let raw = match (op, x.known().or(y.known())) {
            (Op::Negate, _) => return x.times(minus),
            (Op::Floor, _) => return x.held([f64::MIN, f64::MAX], true),
            (Op::Round, _) => {
                return x.plus(Number::constant(0.5)).held([f64::MIN, f64::MAX], true);
            }
            (Op::Min | Op::Max, Some(limit)) => {
                let x = if x.known().is_some() { y } else { x };
                return x.held(
                    if op == Op::Min { [f64::MIN, limit] } else { [limit, f64::MAX] },
                    false,
                );
            }
            (Op::Add, _) => x.plus(y),
            (Op::Subtract, _) => x.plus(y.times(minus)),
            (Op::Multiply, _) => x.times(y),
            (Op::Divide, _) => x.over(y),
            _ => return x.calling(move |battle, x| op.apply(x, battle.number(&y), 0.0)),
        };
        match bounds.reach() < f64::MAX && !(op == Op::Divide && second.bounds.holds(0.0)) {
            true => raw,
            false => raw.calling(|_, x| Op::Add.apply(x, 0.0, 0.0)),
        }
    }

    /// Takes out of a term the parts that are the same for all who are asked about in a role.
    pub fn share(&mut self, term: &Term, role: Role) -> (Shared, Term) {
        let (mut shared, mut term) = (Shared::default(), term.clone());
        self.take_out(&mut term, role, &mut shared);
        (shared, term)
    }

    fn take_out(&mut self, term: &mut Term, role: Role, shared: &mut Shared) {
        if !term.varies_with(role) {
            let number = self.number(term);
            if let Some(cell) = (!number.steps.is_empty()).then(|| self.spare.next()).flatten() {
                shared.0.push((cell, number));
                *term = Term::read(role::BATTLE, cell, term.bounds);
            }
        } else if !matches!(term.kind, Kind::Fold(..)) {
            term.operands.iter_mut().for_each(|it| self.take_out(it, role, shared));
        }
    }
}

fn ask(role: Role, input: Input, depth: usize) -> Number {
    let id = move |battle: &Battle| Id::from(battle.roles[role]);
    match input {
        Input::Of(_, Trait::Giver(status)) => Number::of(move |battle| {
            let newest =
                battle.fighters[id(battle)].landings.iter().rfind(|it| it.status == status);
            newest.filter(|it| it.giver != NOBODY).map_or(-1.0, |it| it.giver.into())
        }),
        Input::Of(_, Trait::Meter) => Number::of(move |battle| match id(battle) {
            id if battle.up.has(id) => *battle.clock.meter(id),
            id => battle.cells[(METER, id)],
        }),
        Input::Distance => Number::of(move |battle| {
            let (a, b) =
                (&battle.fighters[battle.roles[role::A].into()], &battle.fighters[id(battle)]);
            a.location.distance_squared(b.location).sqrt().into()
        }),
        Input::HitRoll => Number::of(move |battle| battle.hit_roll(id(battle), depth).into()),
        Input::Strike => Number::of(move |battle| battle.use_at(depth).strike.into()),
        Input::With(attribute) => Number::of(move |battle| {
            let of_power = battle.plan.power_attributes.get(battle.queue.event().cause.power());
            of_power.unwrap_or(&battle.laws.default_attributes)[attribute]
        }),
        _ => unreachable!("every other input has a cell"),
    }
}

#[inline(always)]
fn quickly_down(x: f64) -> f64 {
    if x.abs() < 1e15 {
        return whole_down(x) as f64;
    }
    cold_path();
    down(x)
}

impl Battle<'_> {
    #[inline(always)]
    pub(super) fn leaf(&self, it: &Leaf) -> f64 {
        self.cells[(it.column, self.roles[it.role].into())] * it.times + it.plus
    }

    #[inline(always)]
    pub(super) fn number(&mut self, it: &Number) -> f64 {
        let first = self.leaf(&it.first);
        if it.steps.is_empty() { first } else { self.go_through(&it.steps, first) }
    }

    #[inline(never)]
    fn go_through(&mut self, steps: &[Step], mut x: f64) -> f64 {
        for Step { work, divisor, hold } in steps {
            x = match work {
                Work::With(op, y) => op.apply(x, self.number(y)),
                Work::WithARoll(op, site, roll) => op.apply(x, self.roll(*site, roll)),
                Work::Other(Other::Nothing) => x,
                Work::Other(Other::Compare(passes, y, outcomes)) => {
                    let holds = passes.holds(x, self.number(y));
                    self.outcome(holds, outcomes)
                }
                Work::Other(Other::Call(call)) => call(self, x),
            };
            if let Some(divisor) = divisor {
                x /= divisor;
            }
            if let Some(Hold { limits: [least, most], is_floored }) = *hold {
                x = Op::Clamp.apply(x, least, most);
                if is_floored {
                    x = quickly_down(x);
                }
            }
        }
        x
    }

    /// By a branch, so that what follows needn't wait for the answer. `cold_path` is only to force that.
    #[inline(always)]
    fn outcome(&mut self, holds: bool, outcomes: &Outcomes) -> f64 {
        if holds {
            cold_path();
            return self.number(&outcomes[1]);
        }
        self.number(&outcomes[0])
    }

    #[inline(always)]
    fn roll(&mut self, site: u32, roll: &Roll) -> f64 {
        match roll {
            &Roll::Die { low, sides } => {
                Throw::Random { low, sides }.result(|_| self.word(self.rolling, site))
            }
            Roll::Chance(percent, outcomes) => {
                let percent = self.number(percent);
                let holds = percent > 0.0
                    && Throw::Chance { percent }.result(|_| self.word(self.rolling, site)) != 0.0;
                self.outcome(holds, outcomes)
            }
            Roll::Dice(die, arguments, known) => self.throw(*die, arguments, *known, site),
        }
    }

    #[inline(never)]
    fn throw(&mut self, die: Die, [x, y]: &[Number; 2], known: Option<Throw>, site: u32) -> f64 {
        let (throw, mut pair) =
            (known.unwrap_or_else(|| die.throw(self.number(x), self.number(y))), [0; 2]);
        throw.result(|die| {
            if die % 2 == 0 {
                pair = self.rolling.words(self.key, site, die / 2);
            }
            pair[die as usize % 2]
        })
    }

    #[inline(always)]
    pub(super) fn work_out_first(&mut self, shared: &Shared) {
        for (cell, number) in &shared.0 {
            self.cells[(*cell, 0)] = self.number(number);
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, moment: Moment, site: u32) -> u32 {
        moment.words(self.key, site, 0)[0]
    }

    fn hit_roll(&mut self, main: Id, depth: usize) -> i32 {
        let (a, b) = (self.roles[role::A].into(), self.roles[role::B].into());
        if self.use_at(depth).strike > 1 || depth > 0 || !self.uses_the_stream(a) {
            Throw::face(self.word(self.rolling, site::HIT), HIT_DIE) as i32
        } else if b == main {
            self.dice.to_hit(a)
        } else {
            self.dice.to_hit_further(a, self.plan.scenario.seats().position(self.seat(b)))
        }
    }
}
