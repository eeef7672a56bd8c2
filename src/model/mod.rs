//! What there is in a battle, as plain checked data. Knows nothing of files, dice or engines.

mod effect;
mod equipment;
pub(crate) mod limits;
mod location;
mod power;
mod rules;
mod scenario;
mod supers;

pub use effect::{Attribute, Effect, Scores};
pub use equipment::Equipment;
pub use location::Location;
pub(crate) use location::SLACK;
pub use power::{Affects, Duration, Power, PowerId, PowerType};
pub(crate) use rules::Damage;
pub use rules::{Formation, Movement, Rounding, Rules};
pub(crate) use scenario::Flaw;
pub use scenario::{Scenario, Team};
pub use supers::Super;

#[cfg(test)]
pub(crate) mod samples;
