//! The formulas that nobody has to write: those of the built-in game, and the rounding of damage.

use std::sync::{Arc, LazyLock};

use super::input::{Carried, Expression, Input, Party, Settings, slot};
use super::rule::{Amount, Operation};
use crate::diagnostic::Problem;
use crate::formula::{Chart, Formula, Meaning, Scope, Type};
use crate::model::effect::Attribute;
use crate::model::limits::MAX_AMOUNT;
use crate::model::rules::Rounding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplied {
    Never,
    Speed,
    Hit,
    Dividend,
    CarryingDividend,
    Quotient,
    Remainder,
    RoundedDown,
    RoundedToNearest,
    RoundedUp,
    CarryingTotal,
    Fraction,
}

/// In the order of [`Supplied`]. Their whole numbers are all exact as floats.
const TEXTS: [(Supplied, &str); 12] = [
    (Supplied::Never, "false"),
    (Supplied::Speed, "a.speed"),
    (Supplied::Hit, "roll <= (a.speed + a.agility) - (b.speed + b.agility) + hit_base"),
    (
        Supplied::Dividend,
        "max((a.strength + a.speed) - (b.agility + b.endurance) + damage_base, 0)
            * (a.endurance + damage_offset) + bias",
    ),
    (
        Supplied::CarryingDividend,
        "max((a.strength + a.speed) - (b.agility + b.endurance) + damage_base, 0)
            * (a.endurance + damage_offset) + remainder",
    ),
    (Supplied::Quotient, "max(exact // damage_divisor, min_damage)"),
    (Supplied::Remainder, "exact % damage_divisor"),
    (Supplied::RoundedDown, "clamp(floor(exact), min_damage, most)"),
    (Supplied::RoundedToNearest, "clamp(round(exact), min_damage, most)"),
    (Supplied::RoundedUp, "clamp(ceil(exact), min_damage, most)"),
    (Supplied::CarryingTotal, "clamp(floor(clamp(exact, 0, most) + fraction), min_damage, most)"),
    (Supplied::Fraction, "(clamp(exact, 0, most) + fraction) % 1"),
];

static BOUND: LazyLock<[Expression; TEXTS.len()]> = LazyLock::new(|| {
    TEXTS.map(|(_, text)| {
        let bound = Formula::parse(text).and_then(|formula| formula.bind("", None, &mut Names));
        bound.expect("a supplied formula is right")
    })
});

impl Supplied {
    pub fn expression(self) -> Expression {
        BOUND[self as usize].clone()
    }

    /// `None` for a formula that somebody wrote.
    pub fn of(expression: &Expression) -> Option<Self> {
        BOUND.iter().position(|it| it.is(expression)).map(|at| TEXTS[at].0)
    }

    /// The operations that work out a hit's damage: by the built-in formula, unless it is `own`.
    /// Then those that deal it, which come after the blow's other formulas.
    pub fn damage(own: Option<Expression>, rounding: Rounding) -> [Vec<Operation>; 2] {
        let carried = if own.is_some() { Carried::Fraction } else { Carried::Remainder };
        let (exact, rounded, left) = match (own, rounding) {
            (None, Rounding::Carry) => {
                (Self::CarryingDividend.expression(), Self::Quotient, Some(Self::Remainder))
            }
            (None, _) => (Self::Dividend.expression(), Self::Quotient, None),
            (Some(own), Rounding::Down) => (own, Self::RoundedDown, None),
            (Some(own), Rounding::Nearest) => (own, Self::RoundedToNearest, None),
            (Some(own), Rounding::Up) => (own, Self::RoundedUp, None),
            (Some(own), Rounding::Carry) => (own, Self::CarryingTotal, Some(Self::Fraction)),
        };
        let mut formulas = vec![
            Operation::Let { slot: slot::EXACT, value: exact },
            Operation::Let { slot: slot::DAMAGE, value: rounded.expression() },
        ];
        let mut dealing = vec![Operation::Damage(Amount::Slot(slot::DAMAGE))];
        if let Some(left) = left {
            formulas.push(Operation::Let { slot: slot::CARRIED, value: left.expression() });
            dealing.push(Operation::Carry(carried, slot::CARRIED));
        }
        [formulas, dealing]
    }
}

/// What the supplied formulas read.
struct Names;

impl Scope for Names {
    type Input = Input;

    fn name(&mut self, name: &str) -> Result<(Meaning<Input>, Type), Problem> {
        let score = |side, name| {
            let place = Attribute::ALL.iter().position(|attribute| attribute.name() == name);
            place.map(|attribute| Input::Current(side, attribute))
        };
        let input = match name.split_once('.').unwrap_or((name, "")) {
            ("most", _) => return Ok((Meaning::Constant(MAX_AMOUNT), Type::Number)),
            ("a", attribute) => score(Party::A, attribute),
            ("b", attribute) => score(Party::B, attribute),
            ("roll", _) => Some(Input::HitRoll),
            ("exact", _) => Some(Input::Local(slot::EXACT)),
            ("remainder", _) => Some(Input::Carried(Carried::Remainder)),
            ("fraction", _) => Some(Input::Carried(Carried::Fraction)),
            _ => Settings::NAMES.iter().position(|known| *known == name).map(Input::Setting),
        };
        Ok((Meaning::Varying(input.expect("a supplied formula is right")), Type::Number))
    }

    fn table(&self, _: &str) -> Result<Arc<Chart>, Problem> {
        unreachable!("no supplied formula reads a table")
    }

    fn labels(&self) -> &[String] {
        &[]
    }

    fn allow_dice(&self) -> Result<(), Problem> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_formula_is_known_again_and_its_copy_is_not() {
        for (supplied, text) in TEXTS {
            assert_eq!(Supplied::of(&supplied.expression()), Some(supplied));
            let copy = Formula::parse(text).unwrap().bind("", None, &mut Names).unwrap();
            assert_eq!(Supplied::of(&copy), None);
        }
    }
}
