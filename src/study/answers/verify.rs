//! Does the game meet every one of its goals?

use std::ops::Range;

use super::inquiry::{self, Question};
use crate::batch::Simulator;
use crate::diagnostic::Problems;
use crate::engine::tally::{Detail, Tally};
use crate::error::option;
use crate::goal::{Check, Evidence, Goal, Quantity, Scope, TeamUse};
use crate::model::Scenario;
use crate::scenario::file::expectation::Expectation;
use crate::setting::{Case, Design, Path};
use crate::stats::{MOSTLY_DRAWS, Sorting};
use crate::store::{Answer, Checkpoint, Results};
use crate::study::field::{Entry, Field, Played, Totals, entry_setters};
use crate::study::{DEFAULT_BATTLES, goals};
use crate::table::{CheckRow, Command, Point, VerifyOptions, frame};
use crate::verdicts::{self, Findings};
use crate::{Error, Result};

/// The battles before the first look, of the file's battle or of all matchups together.
const FIRST_LOOK: u64 = 4000;

/// Checks every `[[expect]]`, on the file's battle or on its roster, and under each `given`. Gives
/// the table `checks`. [`Results::is_success`] says whether all of them hold.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verify {
    design: Design,
    options: VerifyOptions,
    /// For a rough answer: about how many battles to play in all.
    budget: Option<u64>,
}

/// A case, and what its goals are measured on, each with its most battles.
pub(crate) struct Trial {
    case: Case,
    battle: Option<(Scenario, u64)>,
    field: Option<(Field, u64)>,
}

impl Verify {
    pub fn new(design: &Design) -> Self {
        Self { design: design.clone(), options: VerifyOptions::default(), budget: None }
    }

    /// The most battles of the file's battle, and of each matchup. Unless set, 100,000 of the one,
    /// and of the others what hero scores within half a point need. It stops sooner if it is sure.
    pub fn battles(mut self, battles: u64) -> Self {
        self.options.battles = Some(battles);
        self
    }

    /// Measures the heroes in squads of this many.
    pub fn size(mut self, size: usize) -> Self {
        self.options.size = Some(size);
        self
    }

    entry_setters!();

    /// Fails before any battle is played if an option or the scenario is not valid, or if there
    /// is no goal.
    pub fn play(&self, simulator: &Simulator) -> Result<Results> {
        inquiry::play(self, simulator)
    }

    /// A rough version of about so many battles, unless the whole is hardly more.
    pub(crate) fn within(&self, budget: u64, seed: u64) -> Result<Option<Self>> {
        let most: u64 = self.plan(seed)?.iter().map(Trial::most_battles).sum();
        Ok((most > 2 * budget).then(|| Self { budget: Some(budget), ..self.clone() }))
    }

    fn team_use(&self) -> TeamUse {
        self.design.team_use(self.options.against.is_some())
    }

    fn trial(&self, case: &Case, budget: Option<u64>, seed: u64) -> Result<Trial> {
        let (design, teams) = (&case.design, self.team_use());
        let is_of_battle = |it: &Expectation| it.goal.scope(teams) == Some(Scope::Battle);
        let mut trial = Trial { case: case.clone(), battle: None, field: None };
        if design.expectations().iter().any(is_of_battle) {
            let (scenario, most) =
                (design.scenario()?, self.options.battles.unwrap_or(DEFAULT_BATTLES));
            inquiry::check_work(most, 1, scenario.supers().len())?;
            trial.battle = Some((scenario, budget.map_or(most, |it| it.clamp(1, most))));
        }
        if !design.expectations().iter().all(is_of_battle) {
            let (field, most) =
                Field::within(design, &self.entry(), self.options.battles, budget, seed)?;
            let supers = field.check(design)?.supers().len();
            inquiry::check_work(most, field.matchups().len() as u64, supers)?;
            let mut problems = Problems::default();
            if budget.is_none() {
                design.goals_for_nobody(field.heroes()).into_iter().for_each(|it| problems.add(it));
            }
            problems.finish()?;
            trial.field = Some((field, most));
        }
        Ok(trial)
    }
}

impl Trial {
    fn most_battles(&self) -> u64 {
        let of_field = self.field.iter().map(|(field, most)| field.matchups().len() as u64 * most);
        of_field.chain(self.battle.iter().map(|(_, most)| *most)).sum()
    }

    /// Each check, with how many battles it rests on. About `later` more will follow these.
    fn play(&self, teams: TeamUse, later: u64, simulator: &Simulator) -> Result<Vec<(Check, u64)>> {
        let (design, mut found) = (&self.case.design, Vec::new());
        if let Some((scenario, most)) = &self.battle {
            let goals = goals::within(design, teams, Scope::Battle);
            let has_story = goals.iter().any(|goal| goal.quantity().is_of_story());
            let story = has_story.then(|| simulator.story(scenario, *most, &goals)).transpose()?;
            let mut all: Option<Tally> = None;
            let (checks, battles) = until_settled(FIRST_LOOK, *most, |battles| {
                simulator.expect_only(likely_left(&battles, *most) + later);
                let mut tally = simulator.tally(scenario, battles, Detail::default())?;
                if let Some(earlier) = all.take() {
                    let later = std::mem::replace(&mut tally, earlier);
                    tally.merge(later);
                }
                let point = Point::new(0, Vec::new(), scenario, all.insert(tally).clone());
                let evidence = Evidence { story: story.as_ref(), ..point.evidence() };
                Ok((evidence.checks(&goals), vec![evidence.outcomes.draw_rate()]))
            })?;
            found.extend(checks.into_iter().map(|check| {
                let story = story.as_ref().filter(|_| check.goal.quantity().is_of_story());
                (check, story.map_or(battles, |it| it.battles))
            }));
        }
        if let Some((field, most)) = &self.field {
            let (cast, matchups) = (field.cast(design)?, field.matchups());
            let mut totals = vec![Totals::default(); matchups.len()];
            let first = FIRST_LOOK.div_ceil(matchups.len() as u64).max(2);
            let (checks, battles) = until_settled(first, *most, |battles| {
                simulator.expect_only(likely_left(&battles, *most) * matchups.len() as u64 + later);
                let more = field.play_some(&cast, matchups, battles, simulator)?;
                totals.iter_mut().zip(more).for_each(|(total, more)| *total = *total + more);
                let played = Played::from(totals.clone());
                let (scores, mut draws) = (field.scores(&played), field.draw_rates(&played));
                let heroes = field.heroes().iter().zip(scores).zip(&draws);
                let heroes =
                    heroes.map(|((hero, it), &draws)| (hero, it.interval(), draws >= MOSTLY_DRAWS));
                let overall = field.overall(&played);
                let checks = goals::check_field(design, teams, heroes, &overall)?;
                draws.push(overall.draw_rate.value);
                Ok((checks, draws))
            })?;
            found.extend(checks.into_iter().map(|it| (it, battles * matchups.len() as u64)));
        }
        Ok(found)
    }
}

/// The battles of this look and of one more. Most goals are settled long before the `most`.
fn likely_left(look: &Range<u64>, most: u64) -> u64 {
    most.min(2 * look.end) - look.start
}

/// Doubles the battles until more would change no result, or there are `most`. `play` adds some,
/// and gives the checks so far with the draw rates that could fail them.
fn until_settled(
    first: u64,
    most: u64,
    mut play: impl FnMut(Range<u64>) -> Result<(Vec<Check>, Vec<f64>)>,
) -> Result<(Vec<Check>, u64)> {
    let mut battles = 0..first.min(most);
    loop {
        let (checks, draw_rates) = play(battles.clone())?;
        // A story has played as many as it needs.
        let is_settled =
            checks.iter().all(|it| it.goal.quantity().is_of_story() || it.is_settled())
                && draw_rates.iter().all(|rate| (rate - MOSTLY_DRAWS).abs() > 0.1);
        if is_settled || battles.end == most {
            return Ok((checks, battles.end));
        }
        battles = battles.end..most.min(2 * battles.end);
    }
}

impl Question for Verify {
    type Plan = Vec<Trial>;

    fn command(&self) -> Command {
        Command::Verify(self.options.clone())
    }

    fn design(&self) -> &Design {
        &self.design
    }

    fn checks(&self, _: &Goal) -> bool {
        true
    }

    fn checks_conditions(&self, _: &Expectation) -> bool {
        true
    }

    fn plan(&self, seed: u64) -> Result<Vec<Trial>> {
        self.design.check_goals()?;
        let cases = self.design.cases()?;
        if cases.is_empty() {
            let design = &self.design;
            let is_roster = !design.has_teams()
                || design.has_squads()
                || design.teams_only_sample_a_sheet()
                || self.entry() != Entry::default();
            let quantity = if is_roster { Quantity::HeroScore } else { Quantity::ScoreA };
            return Err(Error::input(format!(
                "the scenario has no goals to check; add one, such as {}",
                verdicts::verify::fair_table(quantity)
            )));
        }
        self.design.check_style_is_played(&cases)?;
        let against = self.entry().fixed_team(&self.design)?;
        cases.iter().try_for_each(|case| case.check_given_is_played(against))?;
        let budget = self.budget.map(|all| all / cases.len() as u64);
        let trial = |case: &Case| self.trial(case, budget, seed).map_err(|error| case.blame(error));
        let trials = cases.iter().map(trial).collect::<Result<Vec<_>>>()?;
        let is_plain =
            VerifyOptions { battles: None, ..self.options.clone() } == Default::default();
        if !is_plain && trials.iter().all(|trial| trial.field.is_none()) {
            return Err(Error::input(format!(
                "no goal is measured on the roster, so {} and the options that choose heroes would \
                 change nothing; drop them, or add a goal on hero_score",
                option("size")
            )));
        }
        Ok(trials)
    }

    fn answer(&self, trials: Vec<Trial>, simulator: &Simulator, _: &Checkpoint) -> Result<Answer> {
        let (mut checks, before) = (Vec::new(), simulator.played());
        for (place, trial) in trials.iter().enumerate() {
            let usual = ((simulator.played() - before) / place.max(1) as u64).max(FIRST_LOOK);
            let later = trials[place + 1..].iter().map(|it| it.most_battles().min(usual)).sum();
            let given = Some(trial.case.label.clone()).filter(|label| !label.is_empty());
            for (check, battles) in trial.play(self.team_use(), later, simulator)? {
                let Goal { metric, min, max } = check.goal;
                let (met, in_doubt) = (check.is_met(), check.is_in_doubt());
                let (subject, given) = (check.subject.name().map(String::from), given.clone());
                let value = check.value;
                let row =
                    CheckRow { metric, subject, given, value, min, max, met, in_doubt, battles };
                checks.push((check, row));
            }
        }
        simulator.expect_only(0);
        let goals = self.design.expectations();
        checks.sort_on(|(check, _)| goals.iter().position(|it| it.goal == check.goal));

        let mut findings = Findings {
            title: self.design.name().to_owned(),
            warnings: self.warnings(),
            battles: simulator.played() - before,
            ..Findings::default()
        };
        verdicts::verify::tell(&checks, &mut findings);
        let is_given = |path: &&Path| {
            trials.iter().all(|it| it.case.settings.iter().any(|(given, _)| given == *path))
        };
        let overruled = self.design.named.0.iter().map(|(path, _)| path).filter(is_given);
        findings.warnings.extend(overruled.map(|path| verdicts::verify::overruled(path.text())));
        if let Some((field, _)) = trials.iter().find_map(|trial| trial.field.as_ref()) {
            findings.notes.extend(field.entry_notes().into_iter().chain(field.summons_note()));
        }
        let is_at_one_place = |it: &Trial| it.case.settings.is_empty();
        if let Some(place) =
            goals::place_in_sweep(&self.design).filter(|_| trials.iter().any(is_at_one_place))
        {
            findings.notes.push(format!("Goals without a `given` are checked at {place} alone."));
        }
        Ok(Answer::new(vec![frame(checks.into_iter().map(|(_, row)| row))], findings))
    }
}
