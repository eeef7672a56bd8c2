//! Playing battles. All engines give exactly the same results.
//!
//! | folder | job |
//! | --- | --- |
//! | `dice` | the address of every roll |
//! | `board` | the reference engine's bookkeeping: rows, statuses, events and turns |
//! | `reference` | one battle at a time: the rule book, the oracle and the replay |
//! | `tally` | integer totals of many battles |
//! | `learner` | the arithmetic of learning to play |
//! | `simd`, `code` | what `general` and `built_in` share: vector arithmetic, and formulas as flat code |
//! | `general` | own rules that are not eventful, hundreds of battles at a time |
//! | `eventful` | triggers, statuses, summons, clocks and dungeons, one battle at a time |
//! | `built_in` | the built-in game in 16 bits, with a battle in each lane of a vector |

pub mod dice;

pub mod board;

pub mod reference;

pub mod tally;

pub mod learner;

mod simd;

mod code;

mod general;

mod eventful;

mod built_in;

mod dispatch;

#[cfg(test)]
mod signature;
#[cfg(test)]
mod tests;

#[cfg(test)]
use dispatch::play;
pub use dispatch::{Engine, Means, Prepared};
