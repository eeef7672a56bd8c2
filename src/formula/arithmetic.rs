//! What each operator and function gives. Every engine takes its arithmetic from here.

pub const MOST_EXPONENT: f64 = 100.0;

/// Every rounding forgives this much float error, so that `100 * 1.15` is 115.
const FORGIVEN: f64 = 1e-9;

/// A step without dice. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Clamp,
    Choose,
}

impl Op {
    /// How many operands it reads.
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Negate | Not | Abs | Floor | Ceil | Round | Sqrt => 1,
            Clamp | Choose => 3,
            _ => 2,
        }
    }

    /// Finite operands give a finite result.
    #[inline(always)]
    pub fn apply(self, x: f64, y: f64, z: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Not => truth(x == 0.0),
            Self::Abs => x.abs(),
            Self::Floor => down(x),
            Self::Ceil => up(x),
            Self::Round => nearest(x),
            Self::Sqrt => finite(x.sqrt()),
            Self::Add => finite(x + y),
            Self::Subtract => finite(x - y),
            Self::Multiply => finite(x * y),
            Self::Divide => finite(x / y),
            Self::Quotient => down(finite(x / y)),
            Self::Remainder if y == 0.0 => 0.0,
            Self::Remainder => finite(x - finite(y * down(finite(x / y)))),
            Self::Power => finite(power(x, y)),
            Self::Min => least(x, y),
            Self::Max => most(x, y),
            Self::Less => truth(x < y),
            Self::AtMost => truth(x <= y),
            Self::Greater => truth(x > y),
            Self::AtLeast => truth(x >= y),
            Self::Equal => truth(x == y),
            Self::Unequal => truth(x != y),
            Self::And => x * y,
            Self::Or => most(x, y),
            Self::Clamp => most(y, least(x, z)),
            Self::Choose if x == 0.0 => z,
            Self::Choose => y,
        }
    }
}

/// Toward minus infinity.
#[inline(always)]
pub fn down(x: f64) -> f64 {
    (x + FORGIVEN).floor()
}

/// [`near_down`] is for values that are nearer to 0 than this.
pub const NEAR: f64 = 1e15;

/// [`down`] of a value that is [`NEAR`]. Without SSE4, `floor` is a call, and this is not.
#[inline(always)]
pub fn near_down(x: f64) -> f64 {
    // Adding this rounds to the nearest whole number.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let nearest = x + FORGIVEN + SHIFT - SHIFT;
    nearest - truth(nearest > x + FORGIVEN)
}

#[inline(always)]
pub fn up(x: f64) -> f64 {
    (x - FORGIVEN).ceil()
}

/// Halves go up.
#[inline(always)]
pub fn nearest(x: f64) -> f64 {
    down(x + 0.5)
}

/// Multiplied out, since `powi` may differ from one platform to the next.
pub(super) fn power(x: f64, exponent: f64) -> f64 {
    (0..exponent.min(MOST_EXPONENT) as u32).fold(1.0, |product, _| product * x)
}

#[inline(always)]
fn finite(x: f64) -> f64 {
    if x.abs() <= f64::MAX { x } else { 0.0 }
}

#[inline(always)]
fn truth(holds: bool) -> f64 {
    if holds { 1.0 } else { 0.0 }
}

// With no NaN to look out for, each of these is one instruction.

#[inline(always)]
fn least(x: f64, y: f64) -> f64 {
    if x < y { x } else { y }
}

#[inline(always)]
fn most(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_down_is_down_on_both_sides_of_every_edge() {
        for whole in [0.0, 1.0, 2.0, 115.0, 1e9, 1e12, 1e15 - 1.0] {
            for offset in [0.0, 5e-10, 1e-9, 1.1e-9, 0.25, 0.5, 0.5 - 1e-9] {
                for x in [whole + offset, whole - offset, -whole + offset, -whole - offset] {
                    assert_eq!(near_down(x), down(x), "{x}");
                }
            }
        }
    }
}
