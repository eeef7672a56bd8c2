//! What was asked, as the manifest holds it.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::hash;
use crate::engine::dice::RULES_VERSION;
use crate::model::Attribute;
use crate::table::{Command, Shard};

/// Everything that decides the numbers. Threads and engine don't.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Study {
    #[serde(flatten)]
    pub command: Command,
    pub seed: u64,
    pub rules_version: u32,
    pub scenario: Value,
}

impl Study {
    pub fn is_dungeon(&self) -> bool {
        self.scenario.get("fights").is_some()
    }

    pub fn new(command: Command, seed: u64, scenario: Value) -> Self {
        Self { command, seed, rules_version: RULES_VERSION, scenario }
    }

    /// The name of the attribute that damage takes from.
    pub fn health(&self) -> &str {
        self.scenario["rules"]["health"].as_str().unwrap_or(Attribute::Endurance.name())
    }

    /// The share of the study that this is, if it is only one.
    pub fn shard(&self) -> Option<Shard> {
        self.command.shard()
    }

    /// The study that this shard is a share of.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        match &mut whole.command {
            Command::Run(options) | Command::Sweep(options) => options.shard = None,
            Command::Tournament(options) => options.shard = None,
            _ => {}
        }
        whole
    }

    /// Sixteen hex digits.
    pub fn hash(&self) -> String {
        hash::of(json!(self))
    }
}

/// By hand, as the manifest has other keys between the command and its options.
impl Serialize for Study {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let command = json!(self.command);
        json!({
            "command": command["command"],
            "seed": self.seed,
            "rules_version": self.rules_version,
            "options": command["options"],
            "scenario": self.scenario,
        })
        .serialize(serializer)
    }
}
