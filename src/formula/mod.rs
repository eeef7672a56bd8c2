//! Formulas: text that a designer writes, such as `d8 + a.might - b.armour / 2`.
//!
//! A [`Formula`] is parsed once, and then bound in a [`Scope`] that knows what its names mean.
//! That gives a [`Program`], from which come its value, its [`Bounds`], its [`Odds`] and its
//! explanation. Nothing here knows what a battle is.

mod arithmetic;
mod bind;
mod bounds;
mod explain;
mod fold;
mod odds;
mod parse;
mod program;
mod syntax;
mod table;
mod throw;
mod tokens;
mod types;

#[cfg(test)]
mod tests;

pub use arithmetic::{NEAR, Op, down, near_down, nearest, up};
pub use bind::{Meaning, Scope, cycle};
pub use bounds::Bounds;
pub use explain::{Legend, shown};
pub use fold::{Fold, Folding};
pub use odds::Odds;
pub use program::{Aside, Program, Source, Step};
pub use syntax::{Formula, is_function, looks_like_a_die};
pub use table::{Chart, Table};
pub use throw::{Die, Keep, Throw};
pub use types::Type;
