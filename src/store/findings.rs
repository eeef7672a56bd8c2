//! What a study's tables say, in words.

use serde::{Deserialize, Serialize};

use crate::model::{Scenario, Team};

/// A setting that a study varied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AxisNote {
    pub path: String,
    /// What the scenario itself says.
    pub file_value: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub title: String,
    pub team_names: [String; 2],
    /// The answer in a plain sentence.
    pub verdict: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// False if an expectation failed or no answer was found.
    pub answered: bool,
    /// For each point or comparison.
    pub battles: u64,
    pub axes: Vec<AxisNote>,
    pub zipped: bool,
    /// Such as "a sample of 90 of the 4,950 matchups", if not all were played.
    #[serde(default)]
    pub sample: Option<String>,
}

impl Findings {
    /// Names the scenario and its teams, and says nothing yet.
    pub fn about(scenario: &Scenario, battles: u64) -> Self {
        Self {
            title: scenario.name().to_owned(),
            team_names: Team::BOTH.map(|team| scenario.team_name(team).to_owned()),
            answered: true,
            battles,
            ..Self::default()
        }
    }
}
