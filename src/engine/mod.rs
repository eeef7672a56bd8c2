//! Playing battles. The three engines give exactly the same results.
//!
//! | folder | job |
//! | --- | --- |
//! | `dice` | the address of every roll |
//! | `board` | one battle's bookkeeping: rows, statuses, events and turns |
//! | `reference` | one battle at a time: the rule book, the oracle and the replay |
//! | `tally` | integer totals of many battles |
//! | `simd`, `code` | what the next two share: vector arithmetic, and formulas as flat code |
//! | `general` | any rules, hundreds of battles at a time |
//! | `built_in` | the built-in game in 16 bits, with a battle in each lane of a vector |

pub mod dice;

pub mod board;

pub mod reference;

pub mod tally;

mod simd;

mod code;

mod general;

mod built_in;

mod dispatch;

#[cfg(test)]
mod signature;
#[cfg(test)]
mod tests;

#[cfg(test)]
use dispatch::play;
pub use dispatch::{Engine, Means, Prepared};
