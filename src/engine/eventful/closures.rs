//! Terms as closures. One that is asked about a crowd sifts the whole crowd in one call, and works
//! out once whatever is the same for all of them.

use std::ops::Range;

use super::Battle;
use super::cells::{Cell, Role, of_battle, of_member, role};
use super::crowd::{Crowd, bit};
use super::plan::Plan;
use super::term::{Kind, Term};
use crate::formula::{Die, Fold, Keep, Op, Throw, down, whole_down};
use crate::model::program::Input;

pub type Closure<T> = Box<dyn Fn(&mut Battle) -> T + Send + Sync>;
/// Gives the bits of those for whom something holds.
pub type Sieve = Box<dyn Fn(&mut Battle, Crowd) -> u64 + Send + Sync>;
/// Gives the highest value among a crowd, and the bits of those who have it.
pub type Measure = Box<dyn Fn(&mut Battle, Crowd) -> (f64, u64) + Send + Sync>;

pub enum Number {
    Constant(f64),
    Read(Cell),
    Call(Closure<f64>),
}

pub trait Operand: Send + Sync + 'static {
    fn get(&self, battle: &mut Battle) -> f64;
}

impl Operand for f64 {
    #[inline(always)]
    fn get(&self, _: &mut Battle) -> f64 {
        *self
    }
}

impl Operand for Cell {
    #[inline(always)]
    fn get(&self, battle: &mut Battle) -> f64 {
        battle.cells[battle.roles[self.role % role::COUNT].wrapping_add(self.offset)]
    }
}

impl Operand for Closure<f64> {
    #[inline(always)]
    fn get(&self, battle: &mut Battle) -> f64 {
        self(battle)
    }
}

/// Repeats some code for each kind of number, so that a closure reads a leaf without a call.
macro_rules! for_each_kind {
    ($number:ident => $code:expr) => {
        match $number {
            Number::Constant($number) => $code,
            Number::Read($number) => $code,
            Number::Call($number) => $code,
        }
    };
}

/// Repeats some code for each comparison, with a closure that makes it.
macro_rules! for_each_comparison {
    ($op:expr, $holds:ident => $code:expr) => {
        for_each_comparison!($op, $holds => $code; Less AtMost Greater AtLeast Equal Unequal)
    };
    ($op:expr, $holds:ident => $code:expr; $($each:ident)*) => {
        match $op {
            $(Op::$each => {
                let $holds = |x: f64, y: f64| Op::$each.apply(x, y, 0.0) != 0.0;
                Some($code)
            })*
            _ => None,
        }
    };
}

impl Operand for Number {
    #[inline(always)]
    fn get(&self, battle: &mut Battle) -> f64 {
        let it = self;
        for_each_kind!(it => it.get(battle))
    }
}

#[inline(always)]
fn floor(value: f64) -> f64 {
    if value.abs() < 1e15 { whole_down(value) as f64 } else { down(value) }
}

fn unary<T>(x: Number, op: impl Fn(f64) -> T + Send + Sync + 'static) -> Closure<T> {
    for_each_kind!(x => Box::new(move |battle| op(x.get(battle))))
}

fn binary<T>(
    x: Number,
    y: Number,
    op: impl Fn(f64, f64) -> T + Send + Sync + 'static,
) -> Closure<T> {
    for_each_kind!(x => for_each_kind!(y => Box::new(move |battle| op(x.get(battle), y.get(battle)))))
}

fn is_a_truth(op: Op) -> bool {
    matches!(op, Op::Not | Op::And | Op::Or) || for_each_comparison!(op, _holds => ()).is_some()
}

/// Makes the closures of one formula.
pub struct Maker<'a> {
    plan: &'a Plan,
    team: usize,
    depth: usize,
    spare: Range<u16>,
}

/// The parts of a formula that are worked out before it is asked about each of a crowd.
struct Shared(Vec<(u16, Number)>);

impl Shared {
    #[inline(always)]
    fn work_out(&self, battle: &mut Battle) {
        for (cell, number) in &self.0 {
            battle.cells[*cell] = number.get(battle);
        }
    }
}

impl<'a> Maker<'a> {
    pub fn new(plan: &'a Plan, team: usize, depth: usize) -> Self {
        Self { plan, team, depth, spare: of_battle::SPARE }
    }

    pub fn number(&mut self, term: &Term) -> Number {
        let (team, operands) = (self.team, &term.operands[..]);
        Number::Call(match term.kind {
            Kind::Constant(value) => return Number::Constant(value),
            Kind::Read(cell) if cell.role != role::BATTLE && cell.offset == of_member::SLOT => {
                Box::new(move |battle| {
                    battle.number_the_slots();
                    cell.get(battle)
                })
            }
            Kind::Read(cell) => return Number::Read(cell),
            Kind::Apply(op) if is_a_truth(op) => {
                let holds = self.truth(term);
                Box::new(move |battle| holds(battle).into())
            }
            Kind::Apply(op) => self.arithmetic(op, operands),
            Kind::Roll(die, site) => self.roll(die, site, operands),
            Kind::Lookup(ref chart) => {
                let ([row, column], chart) = (self.numbers(operands), chart.clone());
                binary(row, column, move |row, column| {
                    chart.get(row as usize, column as usize).unwrap_or_default()
                })
            }
            Kind::Fold(Fold::Count, group) => {
                let sieve = self.sieve(&operands[0], role::EACH);
                Box::new(move |battle| sieve(battle, battle.group(group, team)).count_ones().into())
            }
            Kind::Fold(fold, group) => {
                let (shared, body) = self.share(&operands[0], role::EACH);
                let body = self.number(&body);
                Box::new(move |battle| {
                    shared.work_out(battle);
                    fold.of(battle.group(group, team).map(|each| {
                        battle.cast_as(role::EACH, each);
                        body.get(battle)
                    }))
                })
            }
            Kind::Ask(group @ (Input::Allies | Input::Enemies | Input::Fallen)) => {
                Box::new(move |battle| battle.group(group, team).bits.count_ones().into())
            }
            Kind::Ask(input) => {
                let (ids, depth) = (self.numbers::<2>(operands), self.depth);
                Box::new(move |battle| {
                    let ids = [ids[0].get(battle) as usize, ids[1].get(battle) as usize];
                    battle.look_up(input, ids, depth)
                })
            }
        })
    }

    /// Those that are lacking are 0.
    fn numbers<const N: usize>(&mut self, terms: &[Term]) -> [Number; N] {
        std::array::from_fn(|at| terms.get(at).map_or(Number::Constant(0.0), |it| self.number(it)))
    }

    fn arithmetic(&mut self, op: Op, operands: &[Term]) -> Closure<f64> {
        if op == Op::Choose {
            let (holds, [yes, no]) = (self.truth(&operands[0]), self.numbers(&operands[1..]));
            return match (yes, no) {
                (Number::Constant(yes), Number::Constant(no)) => {
                    Box::new(move |battle| [no, yes][usize::from(holds(battle))])
                }
                (yes, no) => for_each_kind!(yes => for_each_kind!(no => Box::new(move |battle| {
                    if holds(battle) { yes.get(battle) } else { no.get(battle) }
                }))),
            };
        }
        match (op, self.numbers::<3>(operands)) {
            (Op::Negate, [x, ..]) => unary(x, |x| -x),
            (Op::Abs, [x, ..]) => unary(x, f64::abs),
            (Op::Floor, [x, ..]) => unary(x, floor),
            (Op::Round, [x, ..]) => unary(x, |x| floor(x + 0.5)),
            (Op::Add, [x, y, _]) => binary(x, y, |x, y| Op::Add.apply(x, y, 0.0)),
            (Op::Subtract, [x, y, _]) => binary(x, y, |x, y| Op::Subtract.apply(x, y, 0.0)),
            (Op::Multiply, [x, y, _]) => binary(x, y, |x, y| Op::Multiply.apply(x, y, 0.0)),
            (Op::Divide, [x, y, _]) => binary(x, y, |x, y| Op::Divide.apply(x, y, 0.0)),
            (Op::Quotient, [x, y, _]) => binary(x, y, |x, y| floor(Op::Divide.apply(x, y, 0.0))),
            (Op::Min, [x, y, _]) => binary(x, y, |x, y| Op::Min.apply(x, y, 0.0)),
            (Op::Max, [x, y, _]) => binary(x, y, |x, y| Op::Max.apply(x, y, 0.0)),
            (Op::Clamp, [x, Number::Constant(least), Number::Constant(most)]) => {
                unary(x, move |x| Op::Clamp.apply(x, least, most))
            }
            (_, [x, y, z]) => {
                Box::new(move |battle| op.apply(x.get(battle), y.get(battle), z.get(battle)))
            }
        }
    }

    fn roll(&mut self, die: Die, site: u32, operands: &[Term]) -> Closure<f64> {
        let ([x, y], depth) = (self.numbers(operands), self.depth);
        let known = operands[0].value().zip(operands[1].value()).map(|(x, y)| die.throw(x, y));
        let one_die = |low: i32, sides| -> Closure<f64> {
            Box::new(move |battle| {
                Throw::Random { low, sides }.result(|_| battle.words(depth, site, 0)[0])
            })
        };
        match known {
            Some(Throw::Dice { count: 1, sides, keep: Keep::All }) => one_die(1, sides),
            Some(Throw::Random { low, sides }) => one_die(low, sides),
            _ => Box::new(move |battle| {
                let throw = known.unwrap_or_else(|| die.throw(x.get(battle), y.get(battle)));
                let mut pair = [0; 2];
                throw.result(|die| {
                    if die % 2 == 0 {
                        pair = battle.words(depth, site, die / 2);
                    }
                    pair[die as usize % 2]
                })
            }),
        }
    }

    pub fn truth(&mut self, term: &Term) -> Closure<bool> {
        let (team, depth) = (self.team, self.depth);
        match (&term.kind, &term.operands[..]) {
            (Kind::Apply(Op::Not), [x]) => {
                let x = self.truth(x);
                Box::new(move |battle| !x(battle))
            }
            (&Kind::Apply(op @ (Op::And | Op::Or)), [x, y]) => {
                let (x, y, decides) = (self.truth(x), self.truth(y), op == Op::Or);
                Box::new(move |battle| if x(battle) == decides { decides } else { y(battle) })
            }
            (
                &Kind::Apply(op @ (Op::Greater | Op::Equal)),
                [Term { kind: Kind::Fold(Fold::Count, group), operands, .. }, zero],
            ) if zero.value() == Some(0.0) => {
                let (sieve, group) = (self.sieve(&operands[0], role::EACH), *group);
                let wants_none = op == Op::Equal;
                Box::new(move |battle| {
                    (sieve(battle, battle.group(group, team)) == 0) == wants_none
                })
            }
            (&Kind::Apply(op), operands) if is_a_truth(op) => {
                let [x, y] = self.numbers(operands);
                for_each_comparison!(op, holds => binary(x, y, holds))
                    .expect("only comparisons are left")
            }
            (&Kind::Roll(Die::Chance, site), [percent, _]) => {
                let percent = self.number(percent);
                Box::new(move |battle| {
                    let percent = percent.get(battle);
                    let word = |_| battle.words(depth, site, 0)[0];
                    percent > 0.0 && Throw::Chance { percent }.result(word) != 0.0
                })
            }
            _ => unary(self.number(term), |value| value != 0.0),
        }
    }

    /// Asks `term` about each of a crowd in a role.
    pub fn sieve(&mut self, term: &Term, role: Role) -> Sieve {
        let depth = self.depth;
        match (&term.kind, &term.operands[..]) {
            // Each has dice of its own.
            _ if term.rolls => {
                let holds = self.truth(term);
                return Box::new(move |battle, crowd| {
                    let holds = |id| {
                        battle.cast_as(role, id);
                        battle.roll_about(depth, id);
                        holds(battle)
                    };
                    crowd.those(holds).bits
                });
            }
            _ if !term.reads(role) => {
                let holds = self.truth(term);
                return Box::new(move |battle, crowd| crowd.bits * u64::from(holds(battle)));
            }
            (Kind::Apply(Op::Not), [x]) => {
                let x = self.sieve(x, role);
                return Box::new(move |battle, crowd| crowd.bits ^ x(battle, crowd));
            }
            (&Kind::Apply(op @ (Op::And | Op::Or)), [x, y]) => {
                let (x, y, is_or) = (self.sieve(x, role), self.sieve(y, role), op == Op::Or);
                return Box::new(move |battle, crowd| {
                    let first = x(battle, crowd);
                    let (sure, open) = if is_or { (first, crowd.bits ^ first) } else { (0, first) };
                    if open == 0 { sure } else { sure | y(battle, crowd.with_bits(open)) }
                });
            }
            (Kind::Apply(Op::Choose), [holds, yes, no]) if !holds.reads(role) => {
                let (holds, yes, no) =
                    (self.truth(holds), self.sieve(yes, role), self.sieve(no, role));
                return Box::new(move |battle, crowd| {
                    if holds(battle) { yes(battle, crowd) } else { no(battle, crowd) }
                });
            }
            (&Kind::Apply(op), [Term { kind: Kind::Read(cell), .. }, other])
                if is_a_truth(op) && !other.reads(role) =>
            {
                let is_steady = self.plan.is_steady(cell.offset);
                let known = other.value().filter(|&it| is_steady && f64::from(it as i16) == it);
                let (offset, other) = (cell.offset, self.number(other));
                if let Some(known) = known {
                    let test = u32::from(known as i16 as u16) << u8::BITS | op as u32;
                    return for_each_comparison!(op, holds => Box::new(move |battle: &mut Battle, crowd: Crowd| {
                        crowd.bits & battle.sift_again(crowd.team, offset, test, |value| holds(value, known))
                    }) as Sieve)
                    .expect("only comparisons are left");
                }
                return for_each_comparison!(op, holds => Box::new(move |battle: &mut Battle, crowd: Crowd| {
                    let other = other.get(battle);
                    crowd.bits & battle.sift(crowd.team, offset, |value| holds(value, other))
                }) as Sieve)
                .expect("only comparisons are left");
            }
            _ => {}
        }
        let (shared, term) = self.share(term, role);
        let holds = self.truth(&term);
        Box::new(move |battle, crowd| {
            shared.work_out(battle);
            let holds = |id| {
                battle.cast_as(role, id);
                holds(battle)
            };
            crowd.those(holds).bits
        })
    }

    /// It rolls no dice.
    pub fn measure(&mut self, term: &Term, role: Role, sign: f64) -> Measure {
        if !term.reads(role) {
            let value = self.number(term);
            return Box::new(move |battle, crowd| (sign * value.get(battle), crowd.bits));
        }
        let (shared, term) = self.share(term, role);
        let value = self.number(&term);
        for_each_kind!(value => Box::new(move |battle, crowd| {
            shared.work_out(battle);
            crowd.fold((f64::MIN, 0), |(highest, tied), id| {
                battle.cast_as(role, id);
                let value = sign * value.get(battle);
                let tied = (tied * u64::from(value <= highest)) | (bit(id) * u64::from(value >= highest));
                (Op::Max.apply(highest, value, 0.0), tied)
            })
        }))
    }

    /// Takes out of a term, which rolls no dice, the parts that don't read a role.
    fn share(&mut self, term: &Term, role: Role) -> (Shared, Term) {
        let (mut shared, mut term) = (Shared(Vec::new()), term.clone());
        self.take_out(&mut term, role, &mut shared);
        (shared, term)
    }

    fn take_out(&mut self, term: &mut Term, role: Role, shared: &mut Shared) {
        match term.kind {
            Kind::Constant(_) | Kind::Read(_) => {}
            Kind::Fold(..) if term.reads(role) => {}
            _ if term.reads(role) => {
                term.operands.iter_mut().for_each(|it| self.take_out(it, role, shared))
            }
            _ => {
                if let Some(cell) = self.spare.next() {
                    shared.0.push((cell, self.number(term)));
                    *term = Term::read(role::BATTLE, cell, term.bounds);
                }
            }
        }
    }
}
