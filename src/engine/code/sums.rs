//! Sums of the four built-in scores. The kernel has those at hand in 16 bits, so it works out such a
//! sum for less than it costs to fetch its terms.

use super::builder::Line;
use crate::formula::{Bounds, Op};
use crate::model::Attribute;
use crate::model::program::{Input, Party};

pub const FOUR: usize = Attribute::ALL.len();

/// The factors of `a`'s current scores and of `b`'s, and then a constant. Arithmetic wraps.
pub type Sum = [i16; 2 * FOUR + 1];

/// Replaces every line that is such a sum and fits 16 bits.
pub fn gather(lines: &mut [Line], bounds: &[Bounds]) {
    let mut sums: Vec<Option<Sum>> = Vec::new();
    for (line, bounds) in lines.iter_mut().zip(bounds) {
        let fits = bounds.is_whole && bounds.reach() <= i16::MAX.into();
        let sum = sum_of(line, &sums).filter(|_| fits);
        if let Some(sum) = sum
            && !matches!(line, Line::Constant(_))
        {
            *line = Line::Sum(sum);
        }
        sums.push(sum);
    }
}

fn sum_of(line: &Line, earlier: &[Option<Sum>]) -> Option<Sum> {
    let only = |place, value| std::array::from_fn(|at| if at == place { value } else { 0 });
    let (op, [x, y, _]) = match *line {
        Line::Constant(value) => return Some(only(2 * FOUR, value as i16)),
        Line::Read(Input::Current(party, attribute)) if attribute < FOUR => {
            return Some(only(FOUR * usize::from(party != Party::A) + attribute, 1));
        }
        Line::Apply(op, operands) => (op, operands),
        _ => return None,
    };
    let (x, y) = (earlier[x]?, earlier[y]?);
    let constant = |[factors @ .., constant]: Sum| (factors == [0; _]).then_some(constant);
    let (of_x, of_y): (i16, i16) = match op {
        Op::Add => (1, 1),
        Op::Subtract => (1, -1),
        Op::Negate => (-1, 0),
        Op::Multiply if let Some(factor) = constant(x) => (0, factor),
        Op::Multiply => (constant(y)?, 0),
        _ => return None,
    };
    Some(std::array::from_fn(|at| x[at].wrapping_mul(of_x).wrapping_add(y[at].wrapping_mul(of_y))))
}
