//! The kernel: the built-in game in 16 bits, several times as fast as the general engine.
//!
//! It has one battle in each lane.
//! All lanes go through a round together, but each is in its own battle, at its own round, and
//! with its own super at each turn. So a turn *picks* every lane's actor out of the fighters,
//! finds every lane's target and picks that too, works out the blow with masks in place of
//! branches, and *puts* the target back. A lane whose battle has ended is given the next one.
//!
//! | files | job |
//! | --- | --- |
//! | `division`, `lookup`, `histogram` | quotients, tables and counting in lanes |
//! | `admission` | which programs it can play |
//! | `plan`, `features`, `effect_timers`, `constants` | what is decided once for a scenario |
//! | `fighter`, `surplus`, `picking`, `pack` | the state of a battle in each lane |
//! | `field`, `schedule`, `lane_compaction`, `start` | which battles play next |
//! | `round`, `turn`, `targeting`, `movement`, `area`, `combat`, `effects` | the rules, step by step |
//! | `hooks` | own formulas in place of the built-in ones |
//! | `duel` | short cuts for one against one |
//! | `counting` | tallies |

pub(super) mod admission;
mod area;
mod combat;
pub(super) mod constants;
mod counting;
mod division;
mod duel;
mod effect_timers;
mod effects;
pub(super) mod features;
pub(super) mod field;
mod fighter;
mod histogram;
mod hooks;
pub(super) mod lane_compaction;
mod lookup;
mod movement;
mod pack;
mod picking;
pub(super) mod plan;
mod round;
pub(super) mod schedule;
mod start;
mod surplus;
mod targeting;
mod turn;
