//! Does the verdict survive the rules on which a game could reasonably differ?

mod rules;
mod verdict;

use self::verdict::Judge;
use super::inquiry::{self, Question};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::{Change, Versions};
use crate::model::{Scenario, Team};
use crate::setting::{Design, Path};
use crate::stats::Outcomes;
use crate::store::{Answer, Checkpoint, Results};
use crate::study::DEFAULT_BATTLES;
use crate::table::{Command, Fate, ReadingRow, RobustnessOptions, frame};

/// A scenario under each other value of `damage_rounding`, `movement`, `lethal_drain` and
/// `formation`, one at a time. A game with its own rules is tried under those that apply to it, and
/// under other values of `target`, `deaths` and `reroll_initiative`. Gives the table `readings`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Robustness {
    design: Design,
    battles: u64,
    tolerance: f64,
}

pub(crate) struct Plan {
    scenario: Scenario,
    /// The first is the battle as written.
    versions: Versions,
    others: Vec<Rule>,
}

/// One rule with another value than the file's.
struct Rule {
    path: Path,
    value: String,
    file_value: String,
    version: usize,
}

struct Reading {
    rule: Rule,
    change: Change,
}

impl Robustness {
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), battles: DEFAULT_BATTLES, tolerance: 0.05 }
    }

    /// Battles under each rule; 100,000 unless set.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles, ..self }
    }

    /// How far from 0.5 a score still counts as even; 0.05 unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }
}

impl Question for Robustness {
    type Plan = Plan;

    fn command(&self) -> Command {
        Command::Robustness(RobustnessOptions { battles: self.battles, tolerance: self.tolerance })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn used(&self) -> Design {
        self.design.trimmed(&[], &[])
    }

    fn plan(&self, _seed: u64) -> Result<Self::Plan> {
        inquiry::check_tolerance(self.tolerance)?;
        let scenario = self.design.scenario()?;
        let mut versions = Versions::default();
        versions.add(scenario.clone());
        let mut others = Vec::new();
        for (path, values) in rules::of(&self.design, &scenario) {
            let file_value =
                self.design.get(&path).map(|value| value.to_string()).unwrap_or_default();
            for value in values.into_iter().filter(|value| *value != file_value) {
                let other = self.design.with(&path, &value.as_str().into())?.scenario()?;
                let version = versions.add(other);
                // Every attack may have a target rule of its own.
                if version == 0 && path.key() == "target" {
                    continue;
                }
                others.push(Rule {
                    path: path.clone(),
                    value,
                    file_value: file_value.clone(),
                    version,
                });
            }
        }
        inquiry::check_work(self.battles, versions.count(), scenario.supers().len())?;
        Ok(Plan { scenario, versions, others })
    }

    fn answer(&self, plan: Self::Plan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let Plan { scenario, versions, others } = plan;
        simulator.expect(versions.count() * self.battles);
        let pairs: Vec<_> = others.iter().map(|rule| [0, rule.version]).collect();
        let changes = simulator.changes(&versions, &pairs, self.battles)?;
        let readings: Vec<_> = others
            .into_iter()
            .zip(changes)
            .map(|(rule, change)| Reading { rule, change })
            .collect();

        let judge = Judge::new(&scenario, &readings, self.tolerance);
        let mut findings =
            inquiry::findings(&self.design, &scenario, self.battles, judge.verdict());
        findings.notes = judge.notes();
        let rows = readings.iter().map(|reading| ReadingRow {
            path: reading.rule.path.to_string(),
            value: reading.rule.value.clone(),
            score_a: reading.outcomes().score(),
            draw_rate: reading.outcomes().draw_rate(),
            difference: reading.change.for_team(Team::A),
            file_value: reading.rule.file_value.clone(),
            file_score_a: reading.change.joint.old().score().estimate,
            holds: judge.fate(reading) != Fate::Breaks,
            judgement: Some(judge.fate(reading)),
        });
        Ok(Answer::new(vec![frame(rows)], findings))
    }
}

impl Reading {
    fn outcomes(&self) -> Outcomes {
        self.change.joint.changed()
    }

    fn setting(&self) -> String {
        format!("{}={}", self.rule.path, self.rule.value)
    }
}
