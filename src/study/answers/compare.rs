//! What did my edit change?

use std::collections::{HashMap, HashSet};

use super::compare_rosters::Rosters;
use super::inquiry::{self, DEFAULT_TOLERANCE, Question};
use crate::Result;
use crate::batch::Simulator;
use crate::batch::paired::Contrast;
use crate::engine::tally::Figure;
use crate::model::{Scenario, Team, limits};
use crate::setting::Design;
use crate::stats::{Confidence, Interval, Joint, Judgement, Outcome};
use crate::store::{Answer, Checkpoint, Manifest, Results, Study};
use crate::study::DEFAULT_BATTLES;
use crate::table::{Command, CompareOptions, DifferenceRow, Metric, SettingRow, frame};
use crate::verdicts::compare::BattleEdit;

/// The story is of too few battles for a finer one.
const STORY_TOLERANCE: f64 = 0.03;

/// Two versions of a scenario, played on the same dice. Gives the tables `differences` and
/// `settings`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    old: Design,
    new: Design,
    battles: Option<u64>,
    tolerance: f64,
    size: Option<usize>,
}

pub(crate) enum ComparePlan {
    Battles(Box<[Scenario; 2]>),
    Rosters(Box<Rosters>),
}

impl Compare {
    pub fn new(old: &Design, new: &Design) -> Self {
        let (old, new) = (old.clone(), new.clone());
        Self { old, new, battles: None, tolerance: DEFAULT_TOLERANCE, size: None }
    }

    /// Battles of each version; 100,000 unless set. For rosters, those of each matchup, and unless
    /// set, as many as a tournament would play.
    pub fn battles(self, battles: u64) -> Self {
        Self { battles: Some(battles), ..self }
    }

    /// Compares the rosters hero by hero, in squads of this many. Files with no teams are compared
    /// so in any case: in their `[squads]`, or one against one.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    fn roster_size(&self) -> Option<usize> {
        self.size.or((!self.old.has_teams() && !self.new.has_teams())
            .then(|| self.new.squad_size().unwrap_or(1)))
    }

    fn count(&self) -> u64 {
        self.battles.unwrap_or(DEFAULT_BATTLES)
    }

    /// The smallest change that matters: in a rate, and as a share of the old mean length.
    /// 0.01 unless set.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Fails before any battle is played if an option or the scenario is not valid.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    fn battle_metrics(&self, contrast: &Contrast, scenarios: [&Scenario; 2]) -> Vec<DifferenceRow> {
        let (change, joint) = (&contrast.change, &contrast.change.joint);
        let [old_most, new_most] = scenarios.map(|scenario| f64::from(scenario.rules().max_rounds));
        let lengths = contrast.rounds.change().within(1.0 - old_most, new_most - 1.0);
        let scores = [joint.old(), joint.changed()].map(|side| side.score().estimate);
        let rounds = contrast.rounds.means();
        vec![
            difference(Metric::Score, scores, change.for_team(Team::A), self.tolerance),
            self.rate(Metric::WinRate(Team::A), contrast, joint, Outcome::Win),
            self.rate(Metric::WinRate(Team::B), contrast, joint, Outcome::Loss),
            self.rate(Metric::DrawRate, contrast, joint, Outcome::Draw),
            difference(Metric::Rounds, rounds, change.settled(lengths), self.tolerance * rounds[0]),
        ]
    }

    /// The changes in how the fights go, with how many battles they are of and their tolerance.
    fn story(
        &self,
        contrast: &Contrast,
        scenarios: [&Scenario; 2],
        simulator: &Simulator,
    ) -> Result<(Vec<DifferenceRow>, (usize, f64))> {
        let (retold, battles) = simulator.retell(scenarios, self.count())?;
        let tolerance = self.tolerance.max(STORY_TOLERANCE);
        let are_duels = scenarios.iter().all(|scenario| scenario.supers().len() == 2);
        let rows = Figure::ALL.into_iter().zip(retold).filter_map(|(figure, retold)| {
            let (scale, most) = match figure {
                Figure::FirstKnockout | Figure::Flawless | Figure::MembersLeft if are_duels => {
                    return None;
                }
                Figure::MembersLeft => (retold.values[0]?, limits::TEAM_SIZE as f64),
                _ => (1.0, 1.0),
            };
            let change = contrast.change.settled(retold.change?.within(-most, most));
            Some(difference(
                Metric::Story(figure),
                [retold.values[0]?, retold.values[1]?],
                change,
                tolerance * scale,
            ))
        });
        Ok((rows.collect(), (battles, tolerance)))
    }

    fn rate(
        &self,
        metric: Metric,
        contrast: &Contrast,
        joint: &Joint,
        outcome: Outcome,
    ) -> DifferenceRow {
        let rates = [joint.old(), joint.changed()].map(|side| side.rate(outcome));
        difference(
            metric,
            rates,
            contrast.change.settled(joint.rate_change(outcome, Confidence::USUAL)),
            self.tolerance,
        )
    }
}

impl Question for Compare {
    type Plan = ComparePlan;

    fn command(&self) -> Command {
        let (size, tolerance) = (self.roster_size(), self.tolerance);
        let battles = if size.is_some() { self.battles } else { Some(self.count()) };
        Command::Compare(CompareOptions { battles, tolerance, old: self.old.to_json(), size })
    }

    fn design(&self) -> &Design {
        &self.new
    }

    fn manifest(&self, seed: u64) -> Manifest {
        let [old, new] = [&self.old, &self.new].map(|design| match self.roster_size() {
            Some(_) => design.clone(),
            None => design.trimmed(&[], &[]),
        });
        let mut manifest =
            Manifest::new(Study::new(self.command(), seed, self.new.to_json()), &new);
        manifest.inputs.extend(old.input_paths().map(Into::into));
        manifest.study.command = Self { old, new, ..*self }.command();
        manifest
    }

    fn plan(&self, seed: u64) -> Result<Self::Plan> {
        inquiry::check_tolerance(self.tolerance)?;
        if self.roster_size().is_some() {
            let rosters = Rosters::new([&self.old, &self.new], self.size, self.battles, seed)?;
            return Ok(ComparePlan::Rosters(rosters.into()));
        }
        let scenarios = [self.old.scenario()?, self.new.scenario()?];
        let supers = scenarios[0].supers().len().max(scenarios[1].supers().len());
        inquiry::check_work(self.count(), 2, supers)?;
        Ok(ComparePlan::Battles(scenarios.into()))
    }

    fn answer(&self, plan: Self::Plan, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let designs = [&self.old, &self.new];
        let scenarios = match &plan {
            ComparePlan::Battles(scenarios) => scenarios.each_ref(),
            ComparePlan::Rosters(rosters) => {
                let mut settings = changed_settings(rosters.casts(designs)?.each_ref());
                settings.retain(|setting| !is_of_a_member(&setting.path));
                let (rows, findings) =
                    rosters.compare(designs, &settings, self.tolerance, simulator)?;
                return Ok(Answer::new(vec![frame(rows), frame(settings)], findings));
            }
        };
        simulator.expect(2 * self.count());

        let (names, places): (Vec<_>, Vec<_>) = members(scenarios).into_iter().unzip();
        let contrast = simulator.contrast(scenarios, &places, self.count())?;
        let mut metrics = self.battle_metrics(&contrast, scenarios);
        for ((survival, [old, new]), fates) in
            names.into_iter().zip(places).zip(&contrast.survivals)
        {
            let mut row = self.rate(survival, &contrast, fates, Outcome::Win);
            (row.old, row.new) = (old.and(row.old), new.and(row.new));
            if old.and(new).is_none() {
                (row.difference, row.judgement) = (None, None);
            }
            metrics.push(row);
        }

        let (told, story) = self.story(&contrast, scenarios, simulator)?;
        metrics.extend(told);

        let settings = changed_settings([&self.old, &self.new]);
        let change = &contrast.change;
        let edit = BattleEdit {
            team: scenarios[1].team_name(Team::A),
            outcomes: [change.joint.old(), change.joint.changed()],
            change: (!change.alike).then(|| change.for_team(Team::A)),
            tolerance: self.tolerance,
            metrics: &metrics,
            story,
            unplayed: &unplayed_settings(designs, &settings)?,
            squad_size: self.new.squad_size(),
        };
        let mut findings = inquiry::findings(&self.new, scenarios[1], self.count(), edit.verdict());
        if scenarios[0].name() != scenarios[1].name() {
            findings.title = format!("{} → {}", scenarios[0].name(), scenarios[1].name());
        }
        edit.tell(&settings, &mut findings);
        Ok(Answer::new(vec![frame(metrics), frame(settings)], findings))
    }
}

fn difference(metric: Metric, values: [f64; 2], change: Interval, tolerance: f64) -> DifferenceRow {
    let ([old, new], judgement) = (values.map(Some), Some(Judgement::of(change, tolerance)));
    DifferenceRow { metric, old, new, difference: Some(change), tolerance, judgement }
}

/// Each member's survival, with its place in each version that has it.
fn members(scenarios: [&Scenario; 2]) -> Vec<(Metric, [Option<usize>; 2])> {
    let team = |team: Team| {
        let members = side_by_side(scenarios.map(|scenario| {
            scenario
                .members(team)
                .map(|place| (scenario.supers()[place].id.clone(), place))
                .collect()
        }));
        members.into_iter().map(move |(id, places)| (Metric::Survival(team, id), places))
    };
    // Which of a dungeon's monsters survive is not counted.
    let teams = if scenarios.iter().any(|it| it.is_dungeon()) { 1 } else { 2 };
    Team::BOTH.into_iter().take(teams).flat_map(team).collect()
}

fn is_of_a_member(path: &str) -> bool {
    path.starts_with("teams.") || path.starts_with("fights.")
}

fn changed_settings(designs: [&Design; 2]) -> Vec<SettingRow> {
    let mut settings = side_by_side(designs.map(|design| {
        let settings = design.settings().into_iter();
        let settings = settings.map(|(path, value)| (path.to_string(), value.to_string()));
        settings.chain(design.keys_of_squads()).collect()
    }));
    // A member that overrides a value in one version inherits it in the other.
    for (path, values) in settings.iter_mut().filter(|(path, _)| is_of_a_member(path)) {
        for (value, design) in values.iter_mut().zip(designs).filter(|(value, _)| value.is_none()) {
            *value = design.path(path).ok().and_then(|path| Some(design.get(&path)?.to_string()));
        }
    }
    settings.retain(|(_, [old, new])| old != new);
    settings.into_iter().map(|(path, [old, new])| SettingRow { path, old, new }).collect()
}

/// The changes to the rest of the roster, beyond those that are `played`.
fn unplayed_settings(designs: [&Design; 2], played: &[SettingRow]) -> Result<Vec<SettingRow>> {
    let [old, new] = designs.map(|design| design.with_teams(&design.hero_names(), &[]));
    let played: HashSet<_> = played.iter().map(|setting| &setting.path).collect();
    let mut settings = changed_settings([&old?, &new?]);
    settings.retain(|setting| !is_of_a_member(&setting.path) && !played.contains(&setting.path));
    Ok(settings)
}

/// Joins two lists by key: the old list's keys in order, then those that only the new one has.
fn side_by_side<T>([old, new]: [Vec<(String, T)>; 2]) -> Vec<(String, [Option<T>; 2])> {
    let known: HashSet<_> = old.iter().map(|(key, _)| key.clone()).collect();
    let (kept, added): (Vec<_>, Vec<_>) = new.into_iter().partition(|(key, _)| known.contains(key));
    let mut kept: HashMap<_, _> = kept.into_iter().collect();
    let old = old.into_iter().map(|(key, value)| {
        let values = [Some(value), kept.remove(&key)];
        (key, values)
    });
    old.chain(added.into_iter().map(|(key, value)| (key, [None, Some(value)]))).collect()
}
