//! The least and the most that each step of a program can give, and what follows from that.

use super::arithmetic::{MOST_EXPONENT, Op, down, power};
use super::bind::bad_exponent;
use super::program::{Program, Step};
use super::table::Chart;
use super::throw::Die;
use crate::diagnostic::Problem;

/// No value is outside them, though the ends may never be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    pub is_whole: bool,
}

impl Bounds {
    pub const ANY: Self = Self { least: f64::MIN, most: f64::MAX, is_whole: false };
    pub const TRUTH: Self = Self::whole(0.0, 1.0);

    pub const fn whole(least: f64, most: f64) -> Self {
        Self { least, most, is_whole: true }
    }

    pub fn exactly(value: f64) -> Self {
        Self { least: value, most: value, is_whole: value.fract() == 0.0 }
    }

    /// Holds whatever either holds.
    pub fn or(self, other: Self) -> Self {
        let is_whole = self.is_whole && other.is_whole;
        Self { least: self.least.min(other.least), most: self.most.max(other.most), is_whole }
    }

    pub fn holds(self, value: f64) -> bool {
        (self.least..=self.most).contains(&value) && (!self.is_whole || value.fract() == 0.0)
    }

    /// The greatest distance from 0.
    pub fn reach(self) -> f64 {
        self.least.abs().max(self.most.abs())
    }

    fn only(self) -> Option<f64> {
        (self.least == self.most).then_some(self.least)
    }

    /// Of results that lie among `corners`, or are 0 for having overflowed.
    fn spanning(corners: [f64; 4], is_whole: bool) -> Self {
        let each = corners.map(|corner| match corner.is_finite() {
            true => Self::whole(corner, corner),
            false => Self::whole(corner.clamp(f64::MIN, 0.0), corner.clamp(0.0, f64::MAX)),
        });
        Self { is_whole, ..each.into_iter().fold(each[0], Self::or) }
    }

    /// For an operation that, with either operand fixed, only rises or only falls.
    fn corners(self, other: Self, is_whole: bool, apply: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = [self.least, self.most].map(|x| [other.least, other.most].map(|y| apply(x, y)));
        Self::spanning([pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]], is_whole)
    }

    /// The bounds of an operation's result.
    pub fn of(op: Op, [x, y, z]: [Self; 3]) -> Self {
        if let [Some(x), Some(y), Some(z)] = [0, 1, 2]
            .map(|index| if index < op.arity() { [x, y, z][index].only() } else { Some(0.0) })
        {
            return Self::exactly(op.apply(x, y, z));
        }
        let (both_whole, plain) = (x.is_whole && y.is_whole, |x, y| op.apply(x, y, 0.0));
        match op {
            Op::Negate => x.corners(x, x.is_whole, plain),
            Op::Abs => Self { least: x.least.max(-x.most).max(0.0), most: x.reach(), ..x },
            Op::Not | Op::Floor | Op::Ceil | Op::Round => x.corners(x, true, plain),
            Op::Sqrt => x.corners(x, false, plain),
            Op::Add => x.corners(y, both_whole, |x, y| x + y),
            Op::Subtract => x.corners(y, both_whole, |x, y| x - y),
            Op::Multiply => x.corners(y, both_whole, |x, y| x * y),
            Op::Divide => x.divided_by(y),
            Op::Quotient => Self::of(Op::Floor, [x.divided_by(y); 3]),
            Op::Remainder => x.remainder(y),
            Op::Power => x.to_the(y),
            Op::Min | Op::Max => x.corners(y, both_whole, plain),
            Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::And | Op::Or => {
                x.corners(y, true, plain)
            }
            Op::Equal | Op::Unequal if x.most < y.least || y.most < x.least => {
                Self::exactly(plain(x.least, y.least))
            }
            Op::Equal | Op::Unequal => Self::TRUTH,
            Op::Clamp => Self::of(Op::Max, [y, Self::of(Op::Min, [x, z, z]), z]),
            Op::Choose => x.only().map_or(y.or(z), |holds| if holds == 0.0 { z } else { y }),
        }
    }

    fn divided_by(self, divisor: Self) -> Self {
        let part = |least, most| self.corners(Self::whole(least, most), false, |x, y| x / y);
        if !divisor.holds(0.0) {
            return part(divisor.least, divisor.most);
        }
        let least = if divisor.is_whole { 1.0 } else { f64::from_bits(1) };
        let above = (divisor.most > 0.0).then(|| part(least, divisor.most));
        let below = (divisor.least < 0.0).then(|| part(divisor.least, -least));
        above.into_iter().chain(below).fold(Self::exactly(0.0), Self::or)
    }

    fn remainder(self, divisor: Self) -> Self {
        // Up to here, forgiving float error never moves a quotient of whole numbers.
        const EXACT: f64 = 1e8;
        if self.is_whole && divisor.is_whole && self.reach().max(divisor.reach()) <= EXACT {
            return Self::whole((divisor.least + 1.0).min(0.0), (divisor.most - 1.0).max(0.0));
        }
        let two = |op, x, y| Self::of(op, [x, y, y]);
        let taken = two(Op::Multiply, divisor, two(Op::Quotient, self, divisor));
        two(Op::Subtract, self, taken).or(Self::exactly(0.0))
    }

    fn to_the(self, exponent: Self) -> Self {
        let size = Self::of(Op::Abs, [self; 3]).corners(exponent, self.is_whole, power);
        if self.least < 0.0 { Self { least: -size.most, ..size } } else { size }
    }

    pub fn of_chart(chart: &Chart) -> Self {
        chart.values().map(Self::exactly).reduce(Self::or).unwrap_or(Self::ANY)
    }

    /// The bounds of a roll's result.
    pub fn of_roll(die: Die, [x, y]: [Self; 2]) -> Self {
        let [least, _] = die.throw(x.least, y.least).extremes();
        let [_, most] = die.throw(x.most, y.most).extremes();
        Self::whole(least, most)
    }
}

impl<I: Copy> Program<I> {
    /// The bounds of each step. The last are those of the value.
    pub fn bounds(&self, input: impl Fn(I) -> Bounds) -> Vec<Bounds> {
        self.bounds_by(&input)
    }

    fn bounds_by(&self, input: &dyn Fn(I) -> Bounds) -> Vec<Bounds> {
        let mut all: Vec<Bounds> = Vec::with_capacity(self.steps.len());
        for step in self.steps.iter() {
            all.push(match step {
                Step::Constant(value) => Bounds::exactly(*value),
                Step::Input(read) => input(*read),
                Step::Apply(op, operands) => Bounds::of(*op, operands.map(|at| all[at])),
                Step::Roll { die, operands, .. } => {
                    Bounds::of_roll(*die, operands.map(|at| all[at]))
                }
                Step::Lookup(chart, _) => Bounds::of_chart(chart),
                Step::Fold(it) => it
                    .fold
                    .bounds(input(it.group), it.body.bounds_by(input).pop().unwrap_or(Bounds::ANY)),
            });
        }
        all
    }

    /// Whether some exponent depends on who fights.
    pub fn has_open_exponent(&self) -> bool {
        self.steps.iter().any(|step| {
            matches!(*step, Step::Apply(Op::Power, [_, n, _]) if !matches!(self.steps[n], Step::Constant(_)))
        })
    }

    /// Given [`Self::bounds`], refuses an exponent that may be out of its limits.
    pub fn check_exponents(&self, bounds: &[Bounds]) -> Result<(), Problem> {
        for step in self.steps.iter() {
            let &Step::Apply(Op::Power, [_, exponent, _]) = step else { continue };
            let Bounds { least, most, is_whole } = bounds[exponent];
            if !is_whole || least < 0.0 || most > MOST_EXPONENT {
                let found = match is_whole {
                    true if least < 0.0 => least.to_string(),
                    true => most.to_string(),
                    false => "a fraction".into(),
                };
                return Err(self.blame(exponent, bad_exponent(&found)));
            }
        }
        Ok(())
    }

    /// Given [`Self::bounds`], what is legal but probably a mistake. Branches of a condition are
    /// left alone where the condition may be a guard.
    pub fn doubts(&self, bounds: &[Bounds]) -> Vec<Problem> {
        let mut is_guarded = vec![false; self.steps.len()];
        for (place, step) in self.steps.iter().enumerate() {
            if let Step::Apply(Op::Choose | Op::And | Op::Or, [condition, ..]) = *step {
                is_guarded[condition + 1..place].fill(true);
            }
        }
        let steps = self.steps.iter().zip(is_guarded);
        // Those that `then` added are not the user's.
        let doubts = steps.take(self.formula().nodes().len()).flat_map(|(step, is_guarded)| {
            let divisor = self.empty_divisor(step, bounds).filter(|_| !is_guarded);
            [
                divisor,
                self.held_roll(step, bounds, is_guarded),
                self.share_for_percent(step, bounds),
            ]
        });
        doubts.flatten().collect()
    }

    fn empty_divisor(&self, step: &Step<I>, bounds: &[Bounds]) -> Option<Problem> {
        let &Step::Apply(Op::Divide | Op::Quotient | Op::Remainder, [_, divisor, _]) = step else {
            return None;
        };
        let text = self.text_of(divisor);
        bounds[divisor].holds(0.0).then(|| {
            let title = format!("`{text}` can be 0, and dividing by it then gives 0");
            let help = format!("write `max(1, {text})`, or put the division under a condition");
            self.blame(divisor, Problem::new(title).help(help))
        })
    }

    /// An argument of a die that can be past its limits or, under a guard, always is.
    fn held_roll(&self, step: &Step<I>, bounds: &[Bounds], is_guarded: bool) -> Option<Problem> {
        let Step::Roll { die, operands, .. } = step else { return None };
        operands.iter().zip(die.limits()).find_map(|(&argument, [least, most])| {
            let [low, high] = [bounds[argument].least, bounds[argument].most].map(down);
            // Fewer dice than none are none, which surprises nobody.
            let may_pass = high > most || (low < least && least != 0.0);
            (low > most || high < least || (may_pass && !is_guarded)).then(|| {
                let text = self.text_of(argument);
                let title =
                    format!("`{text}` can be outside {least}..={most}, and is then held to that");
                let help = format!("write `clamp({text}, {least}, {most})` if you mean that");
                self.blame(argument, Problem::new(title).help(help))
            })
        })
    }

    /// As in `chance(0.25)`, or where a sheet's `25%` was read as 0.25.
    fn share_for_percent(&self, step: &Step<I>, bounds: &[Bounds]) -> Option<Problem> {
        let &Step::Roll { die: Die::Chance, operands: [percent, _], .. } = step else {
            return None;
        };
        let (Bounds { most, is_whole, .. }, text) = (bounds[percent], self.text_of(percent));
        (!is_whole && 0.0 < most && most <= 1.0).then(|| {
            let title = format!("`chance` takes a percentage, and `{text}` is never above 1%");
            let help = "if that is a share of 1, multiply it by 100";
            self.blame(percent, Problem::new(title).help(help))
        })
    }

    pub fn text_of(&self, step: usize) -> &str {
        &self.formula().text()[self.formula().nodes()[step].range.clone()]
    }

    /// Underlines one step.
    pub fn blame(&self, step: usize, mistake: Problem) -> Problem {
        self.formula().blame_part(mistake, self.formula().nodes()[step].range.clone())
    }
}
