//! The vector engines, which give exactly the scalar engine's results. `columns` plays any rules.
//! The rest is the kernel, which is several times faster, for the built-in game in 16 bits.
//!
//! The kernel has one battle in each lane.
//! All lanes go through a round together, but each is in its own battle, at its own round, and
//! with its own super at each turn. So a turn *picks* every lane's actor out of the fighters,
//! finds every lane's target and picks that too, works out the blow with masks in place of
//! branches, and *puts* the target back. A lane whose battle has ended is given the next one.
//!
//! | files | job |
//! | --- | --- |
//! | `lanes`, `widths`, `avx2`, `division` | vector arithmetic in 16 and 32 bits |
//! | `lookup`, `dice`, `sorting`, `histogram` | tables, ChaCha8, a sorting network, counting |
//! | `memo` | dice kept from one batch for the next |
//! | `plan`, `features`, `ledger`, `constants` | what is decided once for a scenario |
//! | `fighter`, `picking`, `pack` | the state of a battle in each lane |
//! | `field`, `tiers`, `start` | which battles play next |
//! | `round`, `turn`, `targeting`, `movement`, `area`, `combat`, `effects` | the rules, step by step |
//! | `code`, `hooks` | own formulas in place of the built-in ones |
//! | `duel` | short cuts for one against one |
//! | `counting` | tallies |
//! | `dispatch` | the choice of instructions |
//!
//! Vector instructions are enabled only inside [`Simd::vectorize`](fearless_simd::Simd::vectorize),
//! so whatever touches a vector is `#[inline(always)]`, and any closure is tiny: one that the
//! compiler chose not to inline would run many times slower.

mod area;
mod avx2;
mod code;
mod columns;
mod combat;
mod constants;
mod counting;
mod dice;
mod dispatch;
mod division;
mod duel;
mod effects;
mod features;
mod field;
mod fighter;
mod histogram;
mod hooks;
mod lanes;
mod ledger;
mod lookup;
mod memo;
mod movement;
mod pack;
mod picking;
mod plan;
mod round;
mod sorting;
mod start;
mod targeting;
mod tiers;
mod turn;
mod widths;

#[cfg(test)]
mod signature;
#[cfg(test)]
mod tests;

pub use dispatch::{Engine, play};
