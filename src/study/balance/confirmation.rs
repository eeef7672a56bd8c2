//! From the file as it is to a patch that fresh battles confirm.

use super::evaluation::{BattleEvaluator, PatchPlayer};
use super::objectives::{self, Objective};
use super::search::{FULL, Point, Search, Trial};
use crate::goal::Check;
use crate::{Error, Result};

/// A confirmation that leaves a goal in doubt is made anew on this many times the battles.
const IN_DOUBT: f64 = 4.0;
/// A patch that is far from its goals is measured on no more battles than this.
const OUT_OF_REACH: f64 = 100_000.0;
/// How often the search is asked for a patch with more to spare.
const MOST_WIDENINGS: usize = 2;

/// A patch, as fresh battles found it.
pub struct Confirmation {
    pub point: Point,
    /// Goals, and then guards.
    pub goal_changes: Vec<GoalChange>,
    pub battles: u64,
}

/// What a patch does to one objective.
pub struct GoalChange {
    pub objective: Objective,
    pub before: Option<f64>,
    pub after: Check,
}

impl Confirmation {
    /// Those whose whole interval is not within their bounds.
    pub fn missed(&self) -> impl Iterator<Item = &GoalChange> {
        self.goal_changes.iter().filter(|it| !it.after.is_surely_met())
    }

    pub fn is_success(&self) -> bool {
        self.missed().next().is_none()
    }

    /// Whether only the intervals' width stands in the way.
    pub fn is_in_doubt(&self) -> bool {
        !self.is_success() && self.missed().all(|it| it.after.is_met())
    }
}

pub fn find(player: PatchPlayer) -> Result<Confirmation> {
    let (plan, mut evaluator) = (player.plan, BattleEvaluator::new(player)?);
    let unchanged = vec![0; plan.parameters.len()];
    let before = evaluator.measure(&unchanged, std::slice::from_ref(&unchanged), FULL)?.remove(0);
    let before = before.ok_or_else(|| {
        Error::input("some of these heroes cannot be put into one battle; `tournament` says why")
    })?;
    evaluator.objectives.extend(objectives::guards(&plan.goals, plan.field.as_ref(), &before));
    let objectives = evaluator.objectives.clone();
    let goals: Vec<_> = objectives.iter().map(Objective::constraint).collect();
    let origin = Trial { point: unchanged, readings: evaluator.readings(&before), effort: FULL };

    let fewer = (OUT_OF_REACH / evaluator.full_battles() as f64).min(1.0);
    let mut luck = 0;
    let mut afresh = |point: &Point, share| -> Result<_> {
        luck += 1;
        let (after, battles) = player.afresh(point, share, luck)?;
        let before = if point.iter().all(|&position| position == 0) { &after } else { &before };
        let change = |objective: &Objective| GoalChange {
            before: before.get(objective.statistic).map(|it| it.estimate),
            after: objective.check(&after),
            objective: objective.clone(),
        };
        Ok(Confirmation {
            point: point.clone(),
            goal_changes: objectives.iter().map(change).collect(),
            battles,
        })
    };
    let mut confirm =
        |trial: &Trial| match afresh(&trial.point, if trial.effort == FULL { 1.0 } else { fewer })?
        {
            confirmed if confirmed.is_in_doubt() => afresh(&trial.point, IN_DOUBT),
            confirmed => Ok(confirmed),
        };
    let seems_to_do = |trial: &Trial| {
        goals.iter().zip(trial.readings.iter()).all(|(goal, it)| goal.holds(it.value, it.value))
    };

    let as_it_is = seems_to_do(&origin).then(|| confirm(&origin)).transpose()?;
    if let Some(confirmed) = as_it_is.filter(Confirmation::is_success) {
        return Ok(confirmed);
    }
    let mut search = Search::new(&plan.parameters, &goals, &mut evaluator, origin);
    let mut trial = search.run()?;
    let mut confirmed = confirm(&trial)?;
    for _ in 0..MOST_WIDENINGS {
        if confirmed.is_success() || !seems_to_do(&trial) {
            break;
        }
        trial = search.widen(&trial)?;
        if trial.point != confirmed.point && seems_to_do(&trial) {
            confirmed = confirm(&trial)?;
        }
    }
    Ok(confirmed)
}
