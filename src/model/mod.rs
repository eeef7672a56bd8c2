//! What there is in a battle, as plain checked data. Knows nothing of files, dice or engines.

mod analysis;
mod before_battle;
mod compile;
mod cue;
mod doubts;
mod effect;
mod equipment;
mod features;
mod game;
mod hero_formulas;
pub(crate) mod limits;
mod location;
mod lowering;
mod own;
mod power;
pub(crate) mod program;
mod roster;
mod rules;
mod scenario;
mod scope;
mod style;
mod supers;
mod team;

pub(crate) use analysis::{Forecast, Ranges};
pub(crate) use before_battle::OfSquad;
pub(crate) use compile::met_with;
pub(crate) use cue::{Cue, Happening, Whose};
pub use effect::{Attribute, Effect, Scores};
pub use equipment::Equipment;
pub(crate) use features::Features;
pub(crate) use game::{Declarations, Declared, Game};
pub use location::Location;
pub(crate) use location::{SLACK, Walk};
pub(crate) use own::{
    ByAttribute, Changed, Changes, Deaths, Fight, Inherited, Order, Side, Status, Summon, Target,
    Timeout,
};
pub use power::{Affects, Duration, Power, PowerId, PowerType};
pub(crate) use program::Compiled;
pub(crate) use rules::Damage;
pub use rules::{Formation, Movement, Rounding, Rules};
pub use scenario::Scenario;
pub(crate) use style::{Style, Tactic};
pub use supers::Super;
pub use team::Team;

#[cfg(test)]
pub(crate) mod own_samples;
#[cfg(test)]
pub(crate) mod samples;
