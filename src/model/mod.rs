//! What there is in a battle, as plain checked data. Knows nothing of files, dice or engines.

mod compile;
mod compiled;
mod doubts;
mod effect;
mod equipment;
mod forecast;
mod game;
mod hero_formulas;
pub(crate) mod limits;
mod lineup;
mod location;
mod own;
mod power;
mod ranges;
mod rules;
mod scenario;
mod scope;
mod stalemate;
mod supers;
mod team;

pub(crate) use compile::met_with;
pub(crate) use compiled::{
    Action, Change, Choice, Compiled, Input, Local, Member, Program, Rule, Scale,
};
pub use effect::{Attribute, Effect, Scores};
pub use equipment::Equipment;
pub(crate) use forecast::Forecast;
pub(crate) use game::{Declarations, Declared, Game};
pub use location::Location;
pub(crate) use location::{SLACK, Walk};
pub(crate) use own::{ByAttribute, Deaths, Inherited, Side, Target};
pub use power::{Affects, Duration, Power, PowerId, PowerType};
pub(crate) use ranges::Ranges;
pub(crate) use rules::Damage;
pub use rules::{Formation, Movement, Rounding, Rules};
pub use scenario::Scenario;
pub use supers::Super;
pub use team::Team;

#[cfg(test)]
pub(crate) mod own_samples;
#[cfg(test)]
pub(crate) mod samples;
