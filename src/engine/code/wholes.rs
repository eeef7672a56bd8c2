//! [`Op::apply`] for whole numbers, where their bounds prove that to be the same.

use fearless_simd::Simd;

use super::{Column, WIDTH, each_vector};
use crate::engine::simd::lanes::{Word, lanes};
use crate::formula::{Bounds, Op};

/// Up to here, a quotient of 32-bit floats rounds down to the exact one.
const MOST_DIVIDED: i32 = 1 << 21;

/// Later registers are worked out in real numbers, so that these need no check of their place.
pub const FAST_REGISTERS: usize = 1 << u8::BITS;

/// The register that stands for an operand that is not there.
pub const ZERO: u8 = 0;

/// Most of an operation's cost is in finding it and its registers, so the last three save steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Negate,
    Not,
    Abs,
    Add,
    Subtract,
    Multiply,
    Quotient,
    Remainder,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
    Clamp,
    Choose,
    /// Three terms less two.
    Sum,
    /// A quotient with nothing negative, and no divisor of 0.
    Share,
    /// A choice between a value and 0.
    Only,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub kind: Kind,
    pub operands: [u8; 5],
    pub out: u8,
}

impl Kind {
    /// With the places of its operands among those of `op`. `None` if it takes real numbers.
    pub fn of(op: Op, operands: [Bounds; 3], result: Bounds) -> Option<(Self, &'static [usize])> {
        let [x, y, z] = operands;
        let kind = match op {
            Op::Floor | Op::Ceil | Op::Round | Op::Sqrt | Op::Divide | Op::Power => return None,
            Op::Negate => Self::Negate,
            Op::Not => Self::Not,
            Op::Abs => Self::Abs,
            Op::Add => Self::Add,
            Op::Subtract => Self::Subtract,
            Op::Multiply => Self::Multiply,
            Op::Quotient if x.least >= 0.0 && y.least > 0.0 => Self::Share,
            Op::Quotient => Self::Quotient,
            Op::Remainder => Self::Remainder,
            Op::Min => Self::Min,
            Op::Max => Self::Max,
            Op::Less | Op::Greater => Self::Less,
            Op::AtMost | Op::AtLeast => Self::AtMost,
            Op::Equal => Self::Equal,
            Op::Unequal => Self::Unequal,
            Op::And => Self::And,
            Op::Or => Self::Or,
            Op::Clamp => Self::Clamp,
            Op::Choose if z.reach() == 0.0 => Self::Only,
            Op::Choose => Self::Choose,
        };
        let places: &[usize] = match op {
            Op::Greater | Op::AtLeast => &[1, 0],
            _ if kind == Self::Only => &[0, 1],
            _ => &[0, 1, 2][..op.arity()],
        };
        let [least, most] = match op {
            Op::Quotient | Op::Remainder => [-MOST_DIVIDED, MOST_DIVIDED].map(f64::from),
            _ => [i32::MIN, i32::MAX].map(f64::from),
        };
        let fits = |it: Bounds| it.is_whole && it.least >= least && it.most <= most;
        [x, y, z, result].into_iter().all(fits).then_some((kind, places))
    }
}

impl Operation {
    /// One sum for this and an `earlier` one, whose result is among its terms once. Arithmetic
    /// wraps, so the order of the terms is of no matter.
    pub fn joined_with(&self, earlier: &Self) -> Option<Self> {
        let (mut terms, more) = (self.terms()?, earlier.terms()?);
        let sign = terms.iter().position(|terms| terms.contains(&earlier.out))?;
        terms[sign].retain(|&term| term != earlier.out);
        more.into_iter().enumerate().for_each(|(own, more)| terms[own ^ sign].extend(more));
        let mut operands = [ZERO; 5];
        for (room, terms) in operands.chunks_mut(3).zip(terms) {
            room.get_mut(..terms.len())?.copy_from_slice(&terms);
        }
        Some(Self { kind: Kind::Sum, operands, out: self.out })
    }

    /// The registers that it adds and those that it subtracts, if it does nothing else.
    fn terms(&self) -> Option<[Vec<u8>; 2]> {
        let (added, subtracted) = self.operands.split_at(match self.kind {
            Kind::Subtract => 1,
            Kind::Add | Kind::Sum => 3,
            _ => return None,
        });
        Some([added, subtracted].map(|all| all.iter().copied().filter(|&it| it != ZERO).collect()))
    }
}

/// With one vector of rows, `at_hand` can stand for the first operand. It gets the result too.
#[inline(always)]
pub fn apply<S: Simd>(
    simd: S,
    rows: usize,
    Operation { kind, operands, out }: &Operation,
    all: &mut [Column<i32>; FAST_REGISTERS],
    mut at_hand: Option<&mut Word<S>>,
) {
    let (one, out) = (Word::splat(simd, 1), usize::from(*out));
    macro_rules! one_loop_each {
        ($($kind:ident($($name:ident: $place:literal),*) => $value:expr,)*) => {
            match kind {
                $(Kind::$kind => {
                    $(let $name = usize::from(operands[$place]);)*
                    each_vector!(row < rows => {
                        $(let $name = match &at_hand {
                            Some(first) if $place == 0 => **first,
                            _ => Word::load(simd, &all[$name].0[row..]),
                        };)*
                        let value = $value;
                        value.store(&mut all[out].0[row..]);
                        if let Some(result) = &mut at_hand {
                            **result = value;
                        }
                    });
                })*
            }
        };
    }
    one_loop_each!(
        Negate(x: 0) => Word::splat(simd, 0) - x,
        Not(x: 0) => one.only(x.eq(0)),
        Abs(x: 0) => x.max(Word::splat(simd, 0) - x),
        Add(x: 0, y: 1) => x + y,
        Subtract(x: 0, y: 1) => x - y,
        Multiply(x: 0, y: 1) => x * y,
        Quotient(x: 0, y: 1) => quotient(x, y).only(y.ne(0)),
        Remainder(x: 0, y: 1) => (x - y * quotient(x, y)).only(y.ne(0)),
        Min(x: 0, y: 1) => x.min(y),
        Max(x: 0, y: 1) => x.max(y),
        Less(x: 0, y: 1) => one.only(x.lt(y)),
        AtMost(x: 0, y: 1) => one.only(!x.gt(y)),
        Equal(x: 0, y: 1) => one.only(x.eq(y)),
        Unequal(x: 0, y: 1) => one.only(x.ne(y)),
        And(x: 0, y: 1) => x & y,
        Or(x: 0, y: 1) => x | y,
        Clamp(x: 0, y: 1, z: 2) => x.min(z).max(y),
        Choose(x: 0, y: 1, z: 2) => z.when(x.eq(0), y),
        Sum(p: 0, q: 1, r: 2, s: 3, t: 4) => p + q + r - s - t,
        Share(x: 0, y: 1) => (x.to_real() / y.to_real()).truncate(),
        Only(x: 0, y: 1) => y.only(x.ne(0)),
    )
}

#[inline(always)]
pub fn quotient<S: Simd>(x: Word<S>, y: Word<S>) -> Word<S> {
    let exact = x.to_real() / y.to_real();
    let mut whole = exact.truncate();
    whole.add_in(!whole.to_real().le(exact), -1);
    whole
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    fn operation(kind: Kind, given: &[u8], out: u8) -> Operation {
        let operands = std::array::from_fn(|at| given.get(at).copied().unwrap_or(ZERO));
        Operation { kind, operands, out }
    }

    #[test]
    fn sums_join_with_their_signs_while_there_is_room() {
        let (difference, full) = (operation(Subtract, &[1, 2], 8), operation(Sum, &[1, 2, 3], 8));
        let joined = |kind, terms: &[u8], earlier| {
            operation(kind, terms, 9).joined_with(earlier).map(|sum| (sum.operands, sum.out))
        };
        assert_eq!(joined(Add, &[8, 4], &difference), Some(([4, 1, ZERO, 2, ZERO], 9)));
        assert_eq!(joined(Subtract, &[4, 8], &difference), Some(([4, 2, ZERO, 1, ZERO], 9)));
        assert_eq!(joined(Subtract, &[8, 4], &full), Some(([1, 2, 3, 4, ZERO], 9)));
        assert_eq!(joined(Subtract, &[4, 8], &full), None);
        assert_eq!(joined(Add, &[4, 8], &full), None);
        assert_eq!(joined(Add, &[4, 5], &difference), None);
        assert_eq!(joined(Multiply, &[4, 8], &difference), None);
    }
}
