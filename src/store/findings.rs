//! A study's answer: tables, and what they say in words.

use polars::prelude::DataFrame;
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

/// What a study found.
pub struct Answer {
    pub tables: Vec<(&'static str, DataFrame)>,
    pub findings: Findings,
}

impl From<Answer> for Results {
    fn from(Answer { tables, findings }: Answer) -> Self {
        Self { tables, findings }
    }
}

/// The answer of a study, in memory.
#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) tables: Vec<(&'static str, DataFrame)>,
    pub(crate) findings: Findings,
}

impl Results {
    /// The answer in a plain sentence. The wording may change between releases.
    pub fn verdict(&self) -> &str {
        &self.findings.verdict
    }

    /// Further sentences on what was found.
    pub fn notes(&self) -> &[String] {
        &self.findings.notes
    }

    /// What is legal but probably a mistake, or makes the answer doubtful.
    pub fn warnings(&self) -> &[String] {
        &self.findings.warnings
    }

    /// False if an `[[expect]]` failed or no answer was found: the command would exit 1.
    pub fn is_success(&self) -> bool {
        self.findings.answered
    }

    /// A table by name, such as `summary`. `docs/results.md` lists them.
    pub fn table(&self, name: &str) -> Option<&DataFrame> {
        self.tables().find(|table| table.0 == name).map(|table| table.1)
    }

    /// Every table, with its name.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &DataFrame)> {
        self.tables.iter().map(|(name, frame)| (*name, frame))
    }
}
