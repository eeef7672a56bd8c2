//! What a study's tables say, in words.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::error::spelled;
use crate::model::{Scenario, Team};

/// A setting that a study varied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AxisNote {
    pub path: String,
    /// What the scenario itself says.
    pub file_value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub purpose: String,
    pub command: String,
}

impl Suggestion {
    pub fn note(&self) -> String {
        format!("{}: {}", self.purpose, self.command)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub title: String,
    pub team_names: [String; 2],
    pub verdict: Verdict,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// False if a goal failed or no answer was found.
    pub answered: bool,
    /// For each point or comparison.
    pub battles: u64,
    pub axes: Vec<AxisNote>,
    pub zipped: bool,
    /// Such as "a sample of 90 of the 4,950 matchups", if not all were played.
    #[serde(default)]
    pub sample: Option<String>,
    /// The verdict as a chart's title. Before format 3 that is all of it.
    #[serde(default)]
    pub headline: Option<String>,
    /// Those of the notes that give a command to run.
    #[serde(default)]
    pub suggestions: Vec<Suggestion>,
    /// Those of the notes that the terminal leaves to the page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<String>,
    /// What to do about the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// Whether the verdict is that the figures show little, so that nothing may make a finding of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inconclusive: bool,
    /// How many battles a comparison's story is of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story_battles: Option<u64>,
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

    /// As they are shown and stored: with their options spelled, and their headline.
    pub fn spelled(mut self, spell: fn(&str) -> String) -> Self {
        self.verdict = self.verdict.map(|clause| spelled(clause, spell));
        let notes = self.notes.iter_mut().chain(&mut self.background);
        for sentence in notes.chain(&mut self.warnings).chain(&mut self.next) {
            *sentence = spelled(sentence, spell);
        }
        self.headline.get_or_insert_with(|| self.verdict.title().to_owned());
        self
    }

    /// Adds notes that the terminal leaves to the page.
    pub fn add_background(&mut self, notes: impl IntoIterator<Item = impl Into<String>>) {
        let first = self.notes.len();
        self.notes.extend(notes.into_iter().map(Into::into));
        self.background.extend_from_slice(&self.notes[first..]);
    }

    /// Such as "the first 4,000 battles". Older folders don't say how many.
    pub(crate) fn first_battles(&self) -> String {
        super::first_battles(self.story_battles)
    }

    /// The notes that the terminal shows.
    pub fn main_notes(&self) -> Vec<&str> {
        self.notes.iter().filter(|it| !self.background.contains(it)).map(String::as_str).collect()
    }

    pub fn headline(&self) -> &str {
        self.headline.as_deref().unwrap_or(self.verdict.title())
    }

    /// The fields that stand beside the tables in a command's JSON.
    pub fn json(&self) -> serde_json::Value {
        let Self { verdict, notes, warnings, answered, .. } = self;
        serde_json::json!({ "verdict": verdict, "notes": notes, "warnings": warnings, "success": answered })
    }
}
