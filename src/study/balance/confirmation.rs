//! From the file as it is to a patch that fresh battles confirm, or to the best so far.

use super::evaluation::{self, BattleEvaluator};
use super::measurement::Measured;
use super::objectives::{self, Objective};
use super::plan::BalancePlan;
use super::search::{Constraint, Evaluator, FULL, GLANCE, Parameter, Point, Search, Trial};
use super::steps::Steps;
use crate::goal::Check;
use crate::{Error, Result};

/// A confirmation that leaves a goal in doubt is made anew on this many times the battles.
const IN_DOUBT: f64 = 4.0;
/// A patch that is far from its goals is measured on no more battles than this.
const OUT_OF_REACH: f64 = 100_000.0;
/// How often the search is asked for a patch with more to spare.
const MOST_WIDENINGS: usize = 2;
/// A glance that misses a goal by no more standard errors than this may have been unlucky.
const UNLUCKY: f64 = 3.0;
/// The file as it is gets its full reading after the time is up, if this many times as many battles
/// have been played already.
const DWARFING: u64 = 10;

/// A patch, and what some battles showed of it.
#[derive(Clone)]
pub struct Tested {
    pub point: Point,
    /// One for each objective.
    pub checks: Vec<Check>,
    pub battles: u64,
    /// Whether they were battles that had no part in choosing it.
    pub is_fresh: bool,
}

impl Tested {
    /// Those whose whole interval is not within their bounds.
    pub fn missed(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|it| !it.is_surely_met())
    }

    pub fn is_success(&self) -> bool {
        self.is_fresh && self.missed().next().is_none()
    }

    /// Whether only the intervals' width stands in the way.
    pub fn is_in_doubt(&self) -> bool {
        !self.is_success() && self.missed().all(Check::is_met)
    }
}

pub struct Found {
    /// Goals, and then guards.
    pub objectives: Vec<Objective>,
    /// The file as it is, in each case.
    pub before: Vec<Measured>,
    /// How few battles `before` is from, while it is only a glance.
    pub glanced: Option<u64>,
    pub patch: Tested,
    /// False if the search was stopped.
    pub is_finished: bool,
}

impl Found {
    /// Replaces the glance at the file as it is with a full reading. This comes last, so that a
    /// short time goes to the patch.
    pub fn measure_before(&mut self, plan: &BalancePlan, steps: Steps) -> Result<()> {
        let mut evaluator = BattleEvaluator::new(plan, steps)?;
        if self.patch.point == plan.unchanged() {
            // The patch's own figures serve.
            let is_rough = !self.patch.is_fresh && self.patch.battles < evaluator.battles(FULL);
            self.glanced = is_rough.then_some(self.patch.battles);
            return Ok(());
        }
        let is_brief = evaluator.battles(FULL) <= steps.simulator.played() / DWARFING;
        if is_brief {
            evaluator.steps = steps.without_limit();
        }
        if self.is_finished || is_brief {
            steps.simulator.expect_only(evaluator.battles(FULL));
            match unless_stopped(evaluator.measure_one(&plan.unchanged(), FULL))? {
                Some(before) => (self.before, self.glanced) = (before, None),
                None => self.is_finished = false,
            }
        }
        Ok(())
    }
}

/// Keeps the patch `start` if it will do, or if it `may_search` not. Fails by being stopped only before
/// its first glance.
pub fn find(plan: &BalancePlan, steps: Steps, start: &Point, may_search: bool) -> Result<Found> {
    let mut evaluator = BattleEvaluator::new(plan, steps.without_limit())?;
    evaluator.expect(Search::usual_readings(&plan.parameters, &evaluator));
    let before = evaluator.measure_one(&plan.unchanged(), GLANCE)?;
    for (place, (case, before)) in plan.cases.iter().zip(&before).enumerate() {
        let guards = objectives::guards(place, &plan.goals, case.field.as_ref(), before);
        evaluator.objectives.extend(guards);
    }
    let objectives = evaluator.objectives.clone();
    let mut glance = |point: &Point| -> Result<_> {
        let measured = evaluator.measure_one(point, GLANCE)?;
        Ok(Trial { point: point.clone(), readings: evaluator.readings(&measured), effort: GLANCE })
    };
    let (origin, start) = (glance(&plan.unchanged())?, glance(start)?);
    evaluator.steps = steps;

    let goals = Vec::from_iter(objectives.iter().map(|it| it.constraint(&plan.heroes)));
    let fewer = (OUT_OF_REACH / evaluator.battles(FULL) as f64).min(1.0);
    let mut judge = Judge { plan, steps, objectives: &objectives, goals: &goals, fewer, luck: 0 };
    let modest = Vec::from_iter(plan.parameters.iter().map(Parameter::held_back));
    let mut search = Search::new(&modest, &goals, &mut evaluator, origin, start.clone());
    let finished = unless_stopped(judge.see_through(&mut search, &start, may_search))?;
    let (is_finished, leader) = (finished.is_some(), search.leader().clone());
    let mut patch = finished;
    if patch.is_none() && judge.seems_to_do(&leader, 0.0) {
        // The search left time for this.
        patch = unless_stopped(judge.afresh(&leader.point, 1.0))?.filter(Tested::is_success);
    }
    steps.simulator.expect_only(0);
    let patch = match patch {
        Some(patch) => patch,
        None => {
            let measured = evaluator.measure_one(&leader.point, leader.effort)?;
            judge.tested(&leader.point, &measured, evaluator.battles(leader.effort), false)
        }
    };
    let glanced = Some(evaluator.battles(GLANCE));
    Ok(Found { objectives, before, glanced, patch, is_finished })
}

pub fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Interrupted) => Ok(None),
        result => result.map(Some),
    }
}

/// Tries a search's patches on fresh battles.
struct Judge<'a> {
    plan: &'a BalancePlan,
    steps: Steps<'a>,
    objectives: &'a [Objective],
    goals: &'a [Constraint],
    /// The share of a full reading for a patch that is far from its goals.
    fewer: f64,
    /// How many sets of fresh battles have been played to the end.
    luck: u64,
}

impl<'a> Judge<'a> {
    fn see_through<'s>(
        &mut self,
        search: &mut Search<'s>,
        start: &Trial,
        may_search: bool,
    ) -> Result<Tested>
    where
        'a: 's,
    {
        if !may_search {
            return self.confirm(&Trial { effort: FULL, ..start.clone() });
        }
        if self.seems_to_do(start, UNLUCKY) {
            let start = search.in_full(start)?;
            let as_it_is = self.seems_to_do(&start, 0.0).then(|| self.confirm(&start));
            if let Some(tested) = as_it_is.transpose()?.filter(Tested::is_success) {
                return Ok(tested);
            }
        }
        let mut trial = search.run(start)?;
        let mut tested = self.insist(search, &mut trial)?;
        let parameters = &self.plan.parameters;
        let is_held = |(it, &at): (&Parameter, &i32)| {
            let ends = it.held_back().ends().into_iter().zip(it.ends());
            ends.into_iter().any(|(held, free)| held != free && (held == at || tested.is_none()))
        };
        if !tested.as_ref().is_some_and(Tested::is_success)
            && parameters.iter().zip(&trial.point).any(is_held)
            && let Some(further) = search.release(parameters, &trial)?
        {
            trial = further;
            tested = self.insist(search, &mut trial)?;
        }
        tested.map_or_else(|| self.confirm(&trial), Ok)
    }

    /// Confirms `trial`, or else others with more to spare. `None` if it plainly misses a goal.
    fn insist(&mut self, search: &mut Search, trial: &mut Trial) -> Result<Option<Tested>> {
        if !self.seems_to_do(trial, 0.0) {
            return Ok(None);
        }
        let mut tested = self.confirm(trial)?;
        for _ in 0..MOST_WIDENINGS {
            if tested.is_success() {
                break;
            }
            let wider = search.widen(trial)?;
            if !self.seems_to_do(&wider, 0.0) {
                break;
            } else if wider.point != trial.point {
                tested = self.confirm(&wider)?;
            }
            *trial = wider;
        }
        Ok(Some(tested))
    }

    /// With this many standard errors in its favour.
    fn seems_to_do(&self, trial: &Trial, doubt: f64) -> bool {
        let mut readings = self.goals.iter().zip(trial.readings.iter());
        readings
            .all(|(goal, it)| goal.holds(it.value + doubt * it.error, it.value - doubt * it.error))
    }

    fn confirm(&mut self, trial: &Trial) -> Result<Tested> {
        let is_near = trial.effort == FULL || self.seems_to_do(trial, 0.0);
        match self.afresh(&trial.point, if is_near { 1.0 } else { self.fewer })? {
            tested if tested.is_in_doubt() => self.afresh(&trial.point, IN_DOUBT),
            tested => Ok(tested),
        }
    }

    fn afresh(&mut self, point: &Point, share: f64) -> Result<Tested> {
        let (after, battles) =
            evaluation::afresh(self.plan, self.steps, point, share, self.luck + 1)?;
        self.luck += 1;
        Ok(self.tested(point, &after, battles, true))
    }

    fn tested(&self, point: &Point, measured: &[Measured], battles: u64, is_fresh: bool) -> Tested {
        let checks = self.objectives.iter().map(|it| it.check(measured)).collect();
        Tested { point: point.clone(), checks, battles, is_fresh }
    }
}
