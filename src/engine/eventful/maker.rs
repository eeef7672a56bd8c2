//! Making a term into a [`Number`] of as few steps as will give the same.

use std::ops::Range;

use super::Battle;
use super::cells::{Column, METER, Role, of_battle, role};
use super::crowd::{Id, NOBODY};
use super::filters::{Comparison, Passes};
use super::numbers::{
    Arithmetic, Ending, Finish, Leaf, Nested, Number, Other, Roll, Rolled, Shared, Step, Work,
};
use super::plan::Plan;
use super::term::{Kind, Reader, Term};
use crate::engine::dice::{Dice, site};
use crate::formula::{Bounds, Die, Fold, Keep, NEAR, Op, Throw};
use crate::model::program::{HIT_DIE, Input, Trait};

const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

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
        self.steps.push(Step { work, finish: None });
        self
    }

    fn nesting(self, nested: Nested) -> Self {
        self.then(Work::Other(Other::Nested(nested)))
    }

    fn calling(self, call: impl Fn(&mut Battle, f64) -> f64 + Send + Sync + 'static) -> Self {
        self.nesting(Nested::Call(Box::new(call)))
    }

    fn of(call: impl Fn(&mut Battle) -> f64 + Send + Sync + 'static) -> Self {
        Self::constant(0.0).calling(move |battle, _| call(battle))
    }

    fn rolled(site: u32, roll: Roll) -> Self {
        Self::constant(0.0).then(Work::WithARoll(Rolled { op: Arithmetic::Add, site, roll }))
    }

    /// 1 if it comes true, and else 0.
    pub fn chance(site: u32, percent: Self) -> Self {
        if let Some(percent) = percent.leaf() {
            return Self::rolled(site, Roll::Chance(percent, [0.0, 1.0]));
        }
        let arguments = [percent, Self::constant(0.0)];
        Self::of(move |battle| battle.throw(Die::Chance, &arguments, None, site))
    }

    fn is_a_roll(&self) -> bool {
        self.first.known() == Some(0.0)
            && matches!(
                self.steps[..],
                [Step { work: Work::WithARoll(Rolled { op: Arithmetic::Add, .. }), finish: None }]
            )
    }

    fn with(self, op: Arithmetic, mut other: Self) -> Self {
        match other.is_a_roll().then(|| other.steps.remove(0).work) {
            Some(Work::WithARoll(roll)) => self.then(Work::WithARoll(Rolled { op, ..roll })),
            _ if let Some(leaf) = other.leaf() => self.then(Work::With(op, leaf)),
            _ => self.nesting(Nested::With(op, other)),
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
        self.finish(|_| false).divisor = Some(divisor);
        self
    }

    fn held(mut self, [least, most]: [f64; 2]) -> Self {
        // Rounding down and holding between whole limits can change places.
        let are_whole = (least.fract(), most.fract()) == (0.0, 0.0);
        let finish = self
            .finish(|it| it.ending == Ending::Plain || (are_whole && it.ending == Ending::Floored));
        finish.limits = finish.limits.map(|it| it.clamp(least, most));
        self
    }

    /// `bounds` are those of the result.
    fn floored(mut self, bounds: Bounds) -> Self {
        if bounds.reach() >= NEAR {
            return self.calling(|_, x| Op::Floor.apply(x, 0.0, 0.0));
        }
        self.finish(|it| it.ending != Ending::Finite).ending = Ending::Floored;
        self
    }

    /// Straight after some arithmetic.
    fn finite(mut self) -> Self {
        self.finish(|_| true).ending = Ending::Finite;
        self
    }

    /// That of the last step, if it has none yet or there is room in it, and else of a new step.
    fn finish(&mut self, has_room: impl Fn(Finish) -> bool) -> &mut Finish {
        if self.steps.last().is_none_or(|it| !it.finish.is_none_or(has_room)) {
            self.steps.push(Step { work: Work::Other(Other::Nothing), finish: None });
        }
        let last = self.steps.last_mut().expect("it has one now");
        last.finish.get_or_insert(Finish {
            divisor: None,
            limits: UNLIMITED,
            ending: Ending::Plain,
        })
    }
}

/// Makes one formula ready.
pub struct Maker<'a> {
    pub plan: &'a Plan,
    pub team: usize,
    pub depth: usize,
    spare: Range<Column>,
}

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
                    known => {
                        let arguments = [x, y];
                        return Number::of(move |battle| {
                            battle.throw(die, &arguments, known, site)
                        });
                    }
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
            // Scores are far too small for their sum to leave the finite numbers.
            Kind::Fold(Fold::Sum, group)
                if let Kind::Read(role::EACH, column) = operands[0].kind =>
            {
                let group = self.group(group);
                Number::of(move |battle| {
                    group.of(battle).fold(0.0, |sum, each| sum + battle.cells[(column, each)])
                })
            }
            Kind::Fold(fold, group) => {
                let (shared, body) = self.share(&operands[0], role::EACH);
                let (group, body) = (self.group(group), self.number(&body));
                if let Some(leaf) = body.leaf().filter(|_| shared.0.is_empty()) {
                    return Number::of(move |battle| {
                        fold.of(group.of(battle).map(battle.leaf_of_each(&leaf, role::EACH)))
                    });
                }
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
                let percent = self.number(&holds.operands[0]);
                if let (Some(percent), [Some(no), Some(yes)]) =
                    (percent.leaf(), outcomes.each_ref().map(Number::known))
                {
                    return Number::rolled(site, Roll::Chance(percent, [no, yes]));
                }
                Comparison::with_zero(Number::chance(site, percent))
            }
            Kind::Apply(Op::Not | Op::And | Op::Or) => {
                let holds = self.condition(holds);
                Comparison::with_zero(Number::of(move |battle| battle.holds(&holds).into()))
            }
            _ => self.comparison(holds),
        };
        match (y.leaf(), outcomes.each_ref().map(Number::leaf)) {
            (Some(y), [Some(no), Some(yes)]) => {
                x.then(Work::Other(Other::Pick(passes, y, [no, yes])))
            }
            _ => x.nesting(Nested::Pick(passes, y, outcomes.into())),
        }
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
            (Op::Floor, _) => return x.floored(bounds),
            (Op::Round, _) => return x.plus(Number::constant(0.5)).floored(bounds),
            (Op::Min | Op::Max, Some(limit)) => {
                let x = if x.known().is_some() { y } else { x };
                return x.held(if op == Op::Min { [f64::MIN, limit] } else { [limit, f64::MAX] });
            }
            (Op::Add, _) => x.plus(y),
            (Op::Subtract, _) => x.plus(y.times(minus)),
            (Op::Multiply, _) => x.times(y),
            (Op::Divide, _) => x.over(y),
            _ => return x.calling(move |battle, x| op.apply(x, battle.number(&y), 0.0)),
        };
        match bounds.reach() < f64::MAX && !(op == Op::Divide && second.bounds.holds(0.0)) {
            true => raw,
            false => raw.finite(),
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
            id if battle.up.has(id) => battle.clock.meter(id),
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

impl Battle<'_> {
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
