//! One value from those of a group's members: `count`, `sum`, `least` and `greatest`.

use super::arithmetic::Op;
use super::bounds::Bounds;
use super::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Count,
    Sum,
    Least,
    Greatest,
}

/// A fold of `body` over a group. The input `group` reads how many members that has.
#[derive(Clone, Debug, PartialEq)]
pub struct Folding<I> {
    pub fold: Fold,
    pub group: I,
    pub body: Program<I>,
}

impl Fold {
    pub(super) const NAMES: [(&str, Self); 4] = [
        ("count", Self::Count),
        ("sum", Self::Sum),
        ("least", Self::Least),
        ("greatest", Self::Greatest),
    ];

    /// An empty group gives 0.
    #[inline]
    pub fn of(self, values: impl Iterator<Item = f64>) -> f64 {
        match self {
            Self::Count | Self::Sum => values.reduce(|sum, more| Op::Add.apply(sum, more, 0.0)),
            Self::Least => values.reduce(|one, other| Op::Min.apply(one, other, 0.0)),
            Self::Greatest => values.reduce(|one, other| Op::Max.apply(one, other, 0.0)),
        }
        .unwrap_or(0.0)
    }

    pub fn bounds(self, members: Bounds, each: Bounds) -> Bounds {
        let times = |count: Bounds| Bounds::of(Op::Multiply, [each, count, count]);
        match self {
            Self::Least | Self::Greatest if members.least >= 1.0 => each,
            Self::Least | Self::Greatest => each.or(Bounds::exactly(0.0)),
            _ if each.is_whole && each.reach() < 1e13 => times(members),
            // Adding again and again may round further than multiplying does.
            _ => times(Bounds::whole(0.0, members.most + 1.0)),
        }
    }
}
