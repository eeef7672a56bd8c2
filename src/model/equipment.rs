//! Equipment, weapons included.

use super::own::ByAttribute;
use super::{Effect, PowerId};

/// Something worn or wielded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equipment {
    pub name: String,
    /// Always on, for the wearer.
    pub effect: Effect,
    pub powers: Vec<PowerId>,
    /// The parts of its effect that are on declared attributes.
    pub(crate) own_effect: ByAttribute<f64>,
}
