//! Does the verdict survive the rules on which a game could reasonably differ?

mod judge;
mod rules;

use self::judge::Judge;
use super::inquiry::{self, Question};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::{Change, Versions};
use crate::engine::tally::Detail;
use crate::goal::{Check, Evidence, Goal, Quantity, Scorecard};
use crate::model::{Scenario, Team};
use crate::setting::path::Owner;
use crate::setting::{Design, Path};
use crate::stats::{Confidence, Outcomes};
use crate::store::{Answer, Checkpoint, Results};
use crate::study::{DEFAULT_BATTLES, goals};
use crate::table::{Command, Fate, Point, ReadingRow, RobustnessOptions, frame};

/// A scenario under each other value of `damage_rounding`, `movement`, `lethal_drain` and
/// `formation`, one at a time. A game with its own rules is tried under those that apply to it, and
/// under other values of `target`, `deaths` and `reroll_initiative`, and in the other styles
/// of play. Gives the table `readings`.
///
/// The verdict is whether the battle meets the design's expectations. Where none says who should
/// win, it is also whether the battle is even.
#[derive(Clone, Debug)]
#[must_use]
pub struct Robustness {
    design: Design,
    battles: u64,
    tolerance: f64,
}

pub(crate) struct RobustnessPlan {
    scenario: Scenario,
    /// The first is the battle as written.
    versions: Versions,
    others: Vec<OtherRule>,
}

/// One rule with another value than the file's.
struct OtherRule {
    path: Path,
    value: String,
    file_value: String,
    scenario: Scenario,
    version: usize,
}

/// The battle under another rule.
struct Variant {
    rule: OtherRule,
    change: Change,
    /// One for each of the judge's goals.
    checks: Vec<Check>,
}

impl Robustness {
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), battles: DEFAULT_BATTLES, tolerance: 0.05 }
    }

    /// Battles under each rule; 100,000 unless set.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles, ..self }
    }

    /// How far from 0.5 a score still counts as even, if no expectation says who should win; 0.05
    /// unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// Holds one version to some goals, each at its confidence. It is played again only if they need
    /// more than its `outcomes`.
    fn check(
        &self,
        scenario: &Scenario,
        outcomes: Outcomes,
        asked: &[(Goal, Confidence)],
        simulator: &Simulator,
    ) -> Result<Vec<Check>> {
        let goals = Vec::from_iter(asked.iter().map(|&(goal, _)| goal));
        let needs = |is_it: fn(Quantity) -> bool| goals.iter().any(|goal| is_it(goal.quantity()));
        let mut mean_rounds = None;
        if needs(|it| it == Quantity::MeanRounds) {
            simulator.expect(self.battles);
            let tally = simulator.tally(scenario, 0..self.battles, Detail::default())?;
            mean_rounds = Point::new(0, Vec::new(), scenario, tally).evidence().mean_rounds;
        }
        let story =
            needs(Quantity::is_of_story).then(|| simulator.story(scenario, self.battles, &goals));
        let story = story.transpose()?;
        let evidence = Evidence { outcomes, mean_rounds, story: story.as_ref() };
        Ok(asked.iter().map(|&(goal, confidence)| evidence.check(goal, confidence)).collect())
    }
}

impl Question for Robustness {
    type Plan = RobustnessPlan;

    fn command(&self) -> Command {
        let (battles, tolerance) = (self.battles, self.tolerance);
        let expect = goals::of_battle(&self.design);
        Command::Robustness(RobustnessOptions { battles, tolerance, expect })
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn checks(&self, goal: &Goal) -> bool {
        goals::of_battle(&self.design).contains(goal)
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
                let version = versions.add(other.clone());
                // Every attack may have a target rule of its own, and a style may change no choice.
                if version == 0 && (path.key() == "target" || path.owner == Owner::TeamStyles) {
                    continue;
                }
                others.push(OtherRule {
                    path: path.clone(),
                    value,
                    file_value: file_value.clone(),
                    scenario: other,
                    version,
                });
            }
        }
        inquiry::check_work(self.battles, versions.count(), scenario.supers().len())?;
        Ok(RobustnessPlan { scenario, versions, others })
    }

    fn answer(&self, plan: Self::Plan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let RobustnessPlan { scenario, versions, others } = plan;
        simulator.expect(versions.count() * self.battles);
        let pairs: Vec<_> = others.iter().map(|rule| [0, rule.version]).collect();
        let changes = simulator.changes(&versions, &pairs, self.battles)?;

        let own = goals::of_battle(&self.design);
        let mut judge = Judge::new(&own, self.tolerance, others.len(), changes[0].joint.old());
        let for_verdict = Vec::from_iter(judge.goals().map(|goal| (goal, judge.confidence)));
        // As written, the file is also held to its goals as `run` holds it.
        let as_in_run = own.iter().map(|&goal| (goal, Confidence::USUAL));
        let asked = Vec::from_iter(as_in_run.chain(for_verdict.clone()));
        let mut as_in_run = self.check(&scenario, judge.outcomes, &asked, simulator)?;
        judge.as_written = as_in_run.split_off(own.len());
        let variant = |(rule, change): (OtherRule, Change)| {
            let checks = match change.alike {
                true => judge.as_written.clone(),
                false => {
                    self.check(&rule.scenario, change.joint.changed(), &for_verdict, simulator)?
                }
            };
            Ok(Variant { rule, change, checks })
        };
        let variants = others.into_iter().zip(changes).map(variant).collect::<Result<Vec<_>>>()?;

        let found = judge.found(&variants, &scenario);
        let mut findings =
            inquiry::findings(&self.design, &scenario, self.battles, found.verdict());
        (findings.notes, findings.next) = (found.notes(), found.next_step());
        let with_draws = |check: Check| check.with_draws(judge.outcomes.draw_rate(), &own);
        Scorecard::of(&Vec::from_iter(as_in_run.into_iter().map(with_draws)))
            .tell("", &mut findings);
        let rows = variants.iter().map(|variant| ReadingRow {
            path: variant.rule.path.to_string(),
            value: variant.rule.value.clone(),
            score_a: variant.outcomes().score(),
            draw_rate: variant.outcomes().draw_rate(),
            difference: variant.change.for_team(Team::A),
            file_value: variant.rule.file_value.clone(),
            file_score_a: judge.outcomes.score().estimate,
            holds: judge.fate(variant) != Fate::Breaks,
            judgement: Some(judge.fate(variant)),
        });
        Ok(Answer::new(vec![frame(rows)], findings))
    }
}

impl Variant {
    fn outcomes(&self) -> Outcomes {
        self.change.joint.changed()
    }

    fn setting(&self) -> String {
        format!("{}={}", self.rule.path, self.rule.value)
    }
}
