//! The search's points as designs, played in every case and kept in the checkpoint.

use std::collections::HashMap;
use std::sync::Arc;

use super::measurement::{BattleSet, Measured};
use super::objectives::Objective;
use super::plan::{BalancePlan, CasePlan};
use super::search::{self, Effort, FULL, Point, Probing, Reading, Readings};
use super::steps::Steps;
use crate::batch::each_item;
use crate::{Error, Result};

/// The full readings that follow a search: its patch on fresh battles, and the file as it is.
pub const AFTERWARDS: f64 = 2.0;

fn battle_sets(plan: &BalancePlan, share: f64, luck: u64, seed: u64) -> Result<Vec<BattleSet<'_>>> {
    plan.cases.iter().map(|case| BattleSet::new(case, share, luck, seed)).collect()
}

fn battles(sets: &[BattleSet]) -> u64 {
    sets.iter().map(BattleSet::battles).sum()
}

/// One point on battles that no other reading has, and how many they were. `luck` counts from 1.
pub fn afresh(
    plan: &BalancePlan,
    steps: Steps,
    point: &Point,
    share: f64,
    luck: u64,
) -> Result<(Vec<Measured>, u64)> {
    let sets = battle_sets(plan, share, luck, steps.simulator.seed())?;
    steps.simulator.expect_only(battles(&sets) + (battles(&sets) as f64 / share.max(1.0)) as u64);
    let measure = |&(set, case): &(&BattleSet, &CasePlan)| {
        let key = (format!("afresh{}", case.mark), luck, set.battles(), plan.moved(point));
        let play = || set.measure(&plan.patched(case, point)?, None, &format!("{key:?}"), steps);
        steps.take(&key, play)
    };
    let measured = each_item(&Vec::from_iter(sets.iter().zip(&plan.cases)), measure)?;
    Ok((measured, battles(&sets)))
}

pub struct BattleEvaluator<'a> {
    plan: &'a BalancePlan,
    pub steps: Steps<'a>,
    /// What each reading is of.
    pub objectives: Vec<Objective>,
    /// For each effort and case.
    sets: Vec<Vec<BattleSet<'a>>>,
    /// The points that were read by themselves, as any that may become the patch is.
    known: HashMap<(Effort, Point), Vec<Measured>>,
}

impl<'a> BattleEvaluator<'a> {
    pub fn new(plan: &'a BalancePlan, steps: Steps<'a>) -> Result<Self> {
        let share = |effort: Effort| 0.25_f64.powi((FULL - effort).into());
        let sets = (0..=FULL).map(|it| battle_sets(plan, share(it), 0, steps.simulator.seed()));
        let (sets, objectives) = (sets.collect::<Result<_>>()?, plan.goals.clone());
        Ok(Self { plan, steps, objectives, sets, known: HashMap::new() })
    }

    pub fn battles(&self, effort: Effort) -> u64 {
        battles(&self.sets[usize::from(effort)])
    }

    /// Fails if the point makes no valid scenario.
    pub fn measure_one(&mut self, point: &Point, effort: Effort) -> Result<Vec<Measured>> {
        self.measure(point, std::slice::from_ref(point), effort)?.remove(0).ok_or_else(|| {
            Error::input(
                "some of these heroes cannot be put into one battle; `tournament` says why",
            )
        })
    }

    /// For each point, each case; or `None` if it makes no valid scenario.
    fn measure(
        &mut self,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Vec<Measured>>>> {
        if let [point] = points
            && let Some(known) = self.known.get(&(effort, point.clone()))
        {
            return Ok(vec![Some(known.clone())]);
        }
        let cases = Vec::from_iter(self.sets[usize::from(effort)].iter().zip(&self.plan.cases));
        let mut by_case =
            each_item(&cases, |(set, case)| self.measure_case(set, case, near, points, effort))?;
        let of_point = |point: usize| by_case.iter_mut().map(|case| case[point].take()).collect();
        let measured: Vec<Option<Vec<_>>> = (0..points.len()).map(of_point).collect();
        if let ([point], [Some(measured)]) = (points, &measured[..]) {
            self.known.insert((effort, point.clone()), measured.clone());
        }
        Ok(measured)
    }

    fn measure_case(
        &self,
        set: &BattleSet,
        case: &CasePlan,
        near: &Point,
        points: &[Point],
        effort: Effort,
    ) -> Result<Vec<Option<Measured>>> {
        let (plan, steps) = (self.plan, self.steps.sparing(self.battles(FULL)));
        let key = |point: &Point| (format!("search{}", case.mark), effort, vec![plan.moved(point)]);
        let is_near =
            |point: &Point| point.iter().zip(near).filter(|(one, other)| one != other).count() <= 1;
        let unplayed = points.iter().filter(|it| is_near(it) && !steps.checkpoint.holds(key(it)));
        let like = (unplayed.count() > 1).then(|| {
            set.play_field(&plan.patched(case, near)?, None, &format!("{:?}", key(near)), steps)
        });
        let like = unless_invalid(like.transpose())?.flatten().flatten();
        let measure = |point: &Point| {
            let key = key(point);
            let play = || {
                set.measure(&plan.patched(case, point)?, like.as_ref(), &format!("{key:?}"), steps)
            };
            // A step holds a list of points, as those of format 2 do.
            Ok(steps.take(&key, || Ok(vec![unless_invalid(play())?]))?.pop().flatten())
        };
        each_item(points, measure)
    }

    pub fn readings(&self, measured: &[Measured]) -> Arc<[Reading]> {
        self.objectives.iter().map(|objective| objective.reading(measured)).collect()
    }
}

impl search::Evaluator for BattleEvaluator<'_> {
    fn read(&mut self, near: &Point, points: &[Point], effort: Effort) -> Result<Vec<Readings>> {
        let measured = self.measure(near, points, effort)?;
        Ok(measured.iter().map(|measured| measured.as_ref().map(|it| self.readings(it))).collect())
    }

    fn share(&self, effort: Effort) -> f64 {
        self.battles(effort) as f64 / self.battles(FULL) as f64
    }

    fn reach(&self) -> f64 {
        self.plan.reach()
    }

    fn probing(&self) -> Probing {
        self.plan.probing()
    }

    fn expect(&mut self, readings: f64) {
        let battles = (readings + AFTERWARDS) * self.battles(FULL) as f64;
        self.steps.simulator.expect_only(battles as u64);
    }
}

fn unless_invalid<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        result => result.map(Some),
    }
}
