//! For each command, the options that its manifest stores and the tables that it writes.
//!
//! Both are promises. An option that is added needs `#[serde(default, skip_serializing_if = ..)]`,
//! so that earlier studies keep their hash, and a column that is added is an `Option`.

mod balance;
mod best;
mod coach;
mod compare;
mod expect;
mod fights;
mod point_tables;
mod points;
mod presence;
mod replay;
mod robustness;
mod shard;
mod story;
mod sweep;
mod tournament;
mod tune;
mod verify;
mod weights;

pub use balance::*;
pub use best::*;
pub use coach::*;
pub use compare::*;
pub use expect::*;
pub use fights::*;
pub use point_tables::PointTable;
pub use points::*;
pub use presence::*;
pub use replay::*;
pub use robustness::*;
use serde::{Deserialize, Serialize};
pub use shard::Shard;
pub use story::*;
pub use sweep::*;
pub use tournament::*;
pub use tune::*;
pub use verify::*;
pub use weights::*;

use super::Declared;

/// A command, with everything besides the scenario and the seed that decides its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", content = "options", rename_all = "lowercase")]
pub enum Command {
    Run(SweepOptions),
    Sweep(SweepOptions),
    Compare(CompareOptions),
    Tune(TuneOptions),
    Weights(WeightsOptions),
    Robustness(RobustnessOptions),
    Tournament(TournamentOptions),
    Best(BestOptions),
    Balance(BalanceOptions),
    Replay(ReplayOptions),
    Verify(VerifyOptions),
    Coach(CoachOptions),
}

impl Command {
    pub fn name(&self) -> String {
        serde_json::json!(self)["command"].as_str().unwrap_or_default().to_owned()
    }

    /// The tables that it writes.
    pub fn tables(&self) -> Vec<Declared> {
        match self {
            Self::Run(options) | Self::Sweep(options) => {
                options.tables.iter().map(|table| table.declared()).collect()
            }
            Self::Compare(_) => vec![DifferenceRow::TABLE, SettingRow::TABLE],
            Self::Tune(_) => vec![AnswerRow::TABLE, TrialRow::TABLE],
            Self::Weights(WeightsOptions { size: Some(_), .. }) => vec![HeroWeightRow::TABLE],
            Self::Weights(_) => vec![WeightRow::TABLE],
            Self::Robustness(_) => vec![ReadingRow::TABLE],
            Self::Tournament(options) => options.tables(),
            Self::Best(_) => vec![BestRow::TABLE, NeededRow::TABLE],
            Self::Balance(_) => vec![PatchRow::TABLE, GoalRow::TABLE],
            Self::Coach(_) => vec![StyleRow::TABLE, TacticRow::TABLE],
            Self::Replay(_) => vec![TrackRow::TABLE],
            Self::Verify(_) => vec![CheckRow::TABLE],
        }
    }

    pub fn table_names(&self) -> Vec<&'static str> {
        self.tables().iter().map(|table| table.name).collect()
    }

    /// The share of the work that this study is, unless it is all of it.
    pub fn shard(&self) -> Option<Shard> {
        match self {
            Self::Run(options) | Self::Sweep(options) => options.shard,
            Self::Tournament(options) => options.shard,
            _ => None,
        }
    }
}
