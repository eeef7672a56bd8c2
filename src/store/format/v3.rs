//! Checkpoints of format 3. Where something is stored as in format 2, its type is that format's.
//!
//! These types follow the working ones until `tests/data/formats/3` is released, and never change
//! after that.

use serde::Deserialize;

use super::v2::{Lengths, PowerTally, Record, Story};
use super::{each, v1, v2};
use crate::engine::tally;

pub type Findings = v2::Findings;

pub type Wave = v2::WaveOf<Tally, Story>;

#[derive(Deserialize)]
pub struct Tally(u64, Lengths, Vec<u64>, Option<Actions>, Vec<Record>);

#[derive(Deserialize)]
struct Actions {
    powers: Vec<PowerTally>,
    damage_taken: Vec<u128>,
}

impl From<Tally> for tally::Tally {
    fn from(Tally(battles, lengths, survivals, actions, records): Tally) -> Self {
        let (lengths, actions) = (v1::by_length(lengths), actions.map(Into::into));
        Self { battles, lengths, survivals, actions, records: each(records) }
    }
}

impl From<Actions> for tally::Actions {
    fn from(Actions { powers, damage_taken }: Actions) -> Self {
        Self { powers: each(powers), damage_taken }
    }
}
