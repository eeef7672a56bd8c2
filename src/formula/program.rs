//! A formula with its names looked up, and the working out of its value.

use std::sync::Arc;

use super::arithmetic::Op;
use super::fold::Folding;
use super::syntax::Formula;
use super::table::Chart;
use super::throw::{Die, Throw};
use super::types::Type;

/// What is carried along for people and tallies, and has no bearing on any result. Any two are
/// equal, so that whatever holds one can derive `PartialEq`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Operands are the places of earlier steps. A label is its number, and truth is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Step<I> {
    Constant(f64),
    Input(I),
    Apply(Op, [usize; 3]),
    /// `site` names this die among all that the game has written.
    Roll {
        die: Die,
        site: u32,
        operands: [usize; 2],
    },
    Lookup(Arc<Chart>, [usize; 2]),
    Fold(Arc<Folding<I>>),
}

/// One step for each node of its formula. The last gives the value. It is cheap to copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Program<I> {
    pub(super) steps: Arc<[Step<I>]>,
    pub(super) caption: Aside<Arc<Caption>>,
}

#[derive(Clone, Debug)]
pub(super) struct Caption {
    pub key: String,
    pub formula: Formula,
    pub types: Vec<Type>,
    pub constant: Option<f64>,
    pub is_fixed: bool,
}

/// Where a program's inputs and luck come from.
pub trait Source<I> {
    fn read(&mut self, input: I) -> f64;

    fn roll(&mut self, site: u32, throw: Throw) -> f64;

    fn fold(&mut self, folding: &Folding<I>) -> f64;
}

impl<I: Copy> Program<I> {
    pub fn steps(&self) -> &[Step<I>] {
        &self.steps
    }

    /// Whether it is a copy of `other`, and not merely equal.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.steps, &other.steps)
    }

    /// The key that it is written under, such as `damage` or `let.roll`.
    pub fn key(&self) -> &str {
        &self.caption.0.key
    }

    pub fn formula(&self) -> &Formula {
        &self.caption.0.formula
    }

    /// The type of its value.
    pub fn gives(&self) -> &Type {
        &self.caption.0.types[self.formula().nodes().len() - 1]
    }

    /// Its value, if that needs no input and no dice.
    pub fn constant(&self) -> Option<f64> {
        self.caption.0.constant
    }

    /// Whether its value is known before the battle.
    pub fn is_fixed(&self) -> bool {
        self.caption.0.is_fixed
    }

    /// Those of its groups included.
    pub fn inputs(&self) -> impl Iterator<Item = I> {
        let within = self.folds().flat_map(|it| it.body.own_inputs().chain([it.group]));
        self.own_inputs().chain(within)
    }

    fn own_inputs(&self) -> impl Iterator<Item = I> {
        self.steps.iter().filter_map(|step| match step {
            Step::Input(input) => Some(*input),
            _ => None,
        })
    }

    pub fn folds(&self) -> impl Iterator<Item = &Folding<I>> {
        self.steps.iter().filter_map(|step| match step {
            Step::Fold(folding) => Some(&**folding),
            _ => None,
        })
    }

    /// With one more step, whose other operands are constants. An explanation leaves it out.
    pub fn then(self, op: Op, others: &[f64]) -> Self {
        let last = self.steps.len() - 1;
        let operands = std::array::from_fn(|index| last + index.min(others.len()));
        let more = others.iter().map(|&it| Step::Constant(it)).chain([Step::Apply(op, operands)]);
        let caption = Aside(Caption { constant: None, ..Caption::clone(&self.caption.0) }.into());
        Self { steps: self.steps.iter().cloned().chain(more).collect(), caption }
    }

    /// Leaves each step's value in `values`. Both branches of a condition are worked out: no step
    /// can fail, and no roll moves another.
    #[inline]
    pub fn evaluate(&self, source: &mut impl Source<I>, values: &mut Vec<f64>) -> f64 {
        values.resize(self.steps.len(), 0.0);
        let values = &mut values[..self.steps.len()];
        for (place, step) in self.steps().iter().enumerate() {
            values[place] = match *step {
                Step::Constant(value) => value,
                Step::Input(input) => source.read(input),
                Step::Apply(op, [x, y, z]) => op.apply(values[x], values[y], values[z]),
                Step::Roll { die, site, operands: [x, y] } => {
                    source.roll(site, die.throw(values[x], values[y]))
                }
                Step::Lookup(ref chart, [row, column]) => {
                    chart.get(values[row] as usize, values[column] as usize).unwrap_or_default()
                }
                Step::Fold(ref folding) => source.fold(folding),
            };
        }
        values[values.len() - 1]
    }
}
