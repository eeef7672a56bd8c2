//! Does the verdict survive the rules on which a game could reasonably differ?

use super::inquiry::{self, DEFAULT_TOLERANCE, NAMED, Question};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::{Change, Versions};
use crate::config::{Design, Path};
use crate::model::{Scenario, Team};
use crate::stats::Standing;
use crate::store::{Answer, Checkpoint, Results};
use crate::study::DEFAULT_BATTLES;
use crate::table::{Command, ReadingRow, RobustnessOptions, frame};
use crate::words::{listing, percent, points};

const RULES: [(&str, &[&str]); 4] = [
    ("damage_rounding", &["down", "nearest", "up", "carry"]),
    ("movement", &["speed", "unlimited"]),
    ("lethal_drain", &["true", "false"]),
    ("formation", &["listed", "shuffled"]),
];

/// A scenario under each other value of `damage_rounding`, `movement`, `lethal_drain` and
/// `formation`, one at a time. Gives the table `readings`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Robustness {
    design: Design,
    battles: u64,
    tolerance: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Even,
    Favours(Team),
    Stalemate,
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
    value: &'static str,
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

    fn judge(&self, standing: Standing) -> Verdict {
        match standing.score().estimate - 0.5 {
            _ if inquiry::is_stalemate(standing) => Verdict::Stalemate,
            lead if lead.abs() <= self.tolerance => Verdict::Even,
            ..0.0 => Verdict::Favours(Team::B),
            _ => Verdict::Favours(Team::A),
        }
    }

    /// A slight move doesn't break a verdict just because the file sits at the edge of it.
    fn holds(&self, reading: &Reading) -> bool {
        let (old, new) = (reading.change.joint.old(), reading.standing());
        let moved = reading.shift().max((new.draw_rate() - old.draw_rate()).abs());
        self.judge(old) == self.judge(new) || moved <= DEFAULT_TOLERANCE.min(self.tolerance)
    }

    fn verdict(&self, scenario: &Scenario, readings: &[Reading]) -> String {
        let as_written = readings[0].change.joint.old();
        let state = match self.judge(as_written) {
            Verdict::Even => "is even".into(),
            Verdict::Favours(team) => format!("favours {}", scenario.team_name(team)),
            Verdict::Stalemate => "is a stalemate".into(),
        };
        let (team, score) = (scenario.team_name(Team::A), inquiry::score_with_draws(as_written));
        let broken = by_shift(readings.iter().filter(|reading| !self.holds(reading)));
        if !broken.is_empty() {
            return format!(
                "The verdict does not hold: as written the battle {state}, with a score of {score} \
                 for {team}. That becomes {broken}."
            );
        }
        let scores = readings.iter().map(Reading::standing).chain([as_written]);
        let scores = scores.map(|standing| standing.score().estimate);
        let [least, most] =
            [scores.clone().fold(1.0, f64::min), scores.fold(0.0, f64::max)].map(percent);
        let range = if least == most {
            format!("at {least}")
        } else {
            format!("between {least} and {most}")
        };
        format!(
            "The verdict holds: the battle {state} under every other rule, and the score of {team} \
             stays {range}."
        )
    }

    fn notes(&self, readings: &[Reading]) -> Vec<String> {
        let edges = [0.5 - self.tolerance, 0.5 + self.tolerance];
        let [from, to] = edges.map(percent);
        let mut notes = vec![format!("A score from {from} to {to} counts as even.")];
        let large = readings.iter().filter(|r| self.holds(r) && r.shift() > self.tolerance);
        let large = by_shift(large);
        notes.extend((!large.is_empty()).then(|| {
            format!(
                "The score moves by over {} with the same verdict: {large}.",
                points(self.tolerance)
            )
        }));
        let at_an_edge =
            |standing: Standing| edges.iter().any(|&edge| standing.score().contains(edge));
        let close =
            readings.iter().filter(|reading| at_an_edge(reading.standing())).map(Reading::setting);
        let file =
            at_an_edge(readings[0].change.joint.old()).then(|| "the rules as written".to_owned());
        let close = listing(file.into_iter().chain(close), NAMED);
        notes.extend(
            (!close.is_empty()).then(|| format!("More battles could change the call for {close}.")),
        );
        notes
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

    fn plan(&self, _seed: u64) -> Result<Self::Plan> {
        inquiry::check_tolerance(self.tolerance)?;
        let scenario = self.design.scenario()?;
        let mut versions = Versions::default();
        versions.add(scenario.clone());
        let mut others = Vec::new();
        for (key, values) in RULES {
            let Some(path) = self.design.rule(key) else { continue };
            let Some(file_value) = self.design.get(&path).as_ref().map(ToString::to_string) else {
                continue;
            };
            for &value in values.iter().filter(|&&value| value != file_value) {
                let other = self.design.with(&path, &value.into())?.scenario()?;
                others.push(Rule {
                    path: path.clone(),
                    value,
                    file_value: file_value.clone(),
                    version: versions.add(other),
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

        let verdict = self.verdict(&scenario, &readings);
        let mut findings = inquiry::findings(&self.design, &scenario, self.battles, verdict);
        findings.notes = self.notes(&readings);
        let rows = readings.iter().map(|reading| ReadingRow {
            path: reading.rule.path.to_string(),
            value: reading.rule.value.to_owned(),
            score_a: reading.standing().score(),
            draw_rate: reading.standing().draw_rate(),
            difference: reading.change.for_team(Team::A),
            file_value: reading.rule.file_value.clone(),
            file_score_a: reading.change.joint.old().score().estimate,
            holds: self.holds(reading),
        });
        Ok(Answer::new(vec![frame(rows)], findings))
    }
}

impl Reading {
    fn standing(&self) -> Standing {
        self.change.joint.changed()
    }

    fn shift(&self) -> f64 {
        self.change.for_team(Team::A).estimate.abs()
    }

    fn setting(&self) -> String {
        format!("{}={}", self.rule.path, self.rule.value)
    }
}

/// The readings' scores and settings, the largest shift first.
fn by_shift<'a>(readings: impl Iterator<Item = &'a Reading>) -> String {
    let mut readings: Vec<_> = readings.collect();
    readings.sort_by(|one, other| other.shift().total_cmp(&one.shift()));
    let told = |reading: &Reading| {
        format!("{} under {}", inquiry::score_with_draws(reading.standing()), reading.setting())
    };
    listing(readings.into_iter().map(told), NAMED)
}
