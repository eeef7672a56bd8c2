//! What was asked, as the manifest holds it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Shard, hash};
use crate::dice::RULES_VERSION;

/// Everything that decides the numbers. Threads and engine don't.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub command: String,
    pub seed: u64,
    pub rules_version: u32,
    pub options: Value,
    pub scenario: Value,
}

impl Study {
    pub fn new(command: &str, seed: u64, options: Value, scenario: Value) -> Self {
        Self { command: command.to_owned(), seed, rules_version: RULES_VERSION, options, scenario }
    }

    /// The share of the study that this is, if it is only one.
    pub fn shard(&self) -> Option<Shard> {
        Shard::deserialize(&self.options["shard"]).ok()
    }

    /// The study that this shard is a share of.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        whole.options["shard"].take();
        whole
    }

    /// Sixteen hex digits.
    pub fn hash(&self) -> String {
        hash::of(serde_json::json!(self))
    }
}
