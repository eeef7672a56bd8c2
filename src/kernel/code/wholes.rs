//! [`Op::apply`] for whole numbers, where their bounds prove that to be the same.

use fearless_simd::Simd;

use super::Column;
use crate::formula::Op;
use crate::kernel::lanes::{Word, lanes};

/// Up to here, a quotient of 32-bit floats rounds down to the exact one.
pub const MOST_DIVIDED: i32 = 1 << 21;

/// Later registers are worked out in real numbers, so that these need no check of their place.
pub const FAST_REGISTERS: usize = 1 << u8::BITS;

pub struct Operation {
    pub op: Op,
    pub operands: [u8; 3],
    pub out: u8,
}

#[inline(always)]
pub fn apply<S: Simd, const ROWS: usize>(
    simd: S,
    Operation { op, operands, out }: &Operation,
    all: &mut [Column<i32>; FAST_REGISTERS],
) {
    let (one, out) = (Word::splat(simd, 1), usize::from(*out));
    macro_rules! one_loop_each {
        ($($op:ident($($name:ident: $place:literal),*) => $value:expr,)*) => {
            match op {
                $(Op::$op => {
                    $(let $name = usize::from(operands[$place]);)*
                    for row in (0..ROWS).step_by(lanes::<S>()) {
                        $(let $name = Word::load(simd, &all[$name].0[row..]);)*
                        $value.store(&mut all[out].0[row..]);
                    }
                })*
                _ => unreachable!("that is worked out in real numbers"),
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
        Greater(x: 0, y: 1) => one.only(x.gt(y)),
        AtLeast(x: 0, y: 1) => one.only(!x.lt(y)),
        Equal(x: 0, y: 1) => one.only(x.eq(y)),
        Unequal(x: 0, y: 1) => one.only(x.ne(y)),
        And(x: 0, y: 1) => x & y,
        Or(x: 0, y: 1) => x | y,
        Clamp(x: 0, y: 1, z: 2) => x.min(z).max(y),
        Choose(x: 0, y: 1, z: 2) => z.when(x.eq(0), y),
    )
}

#[inline(always)]
pub fn quotient<S: Simd>(x: Word<S>, y: Word<S>) -> Word<S> {
    let exact = x.to_real() / y.to_real();
    let mut whole = exact.truncate();
    whole.add_in(!whole.to_real().le(exact), -1);
    whole
}
