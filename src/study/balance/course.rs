//! From the file as it is to a patch that fresh battles confirm.

use super::meter::{Meter, Player};
use super::search::{FULL, Point, Search, Trial};
use super::targets::{self, Target};
use crate::goal::Check;
use crate::{Error, Result};

/// A confirmation that leaves a goal in doubt is made anew on this many times the battles.
const IN_DOUBT: f64 = 4.0;
/// A patch that is far from its goals is measured on no more battles than this.
const OUT_OF_REACH: f64 = 100_000.0;
/// How often the search is asked for a patch with more to spare.
const MOST_WIDENINGS: usize = 2;

/// A patch, as fresh battles found it.
pub struct Finding {
    pub point: Point,
    /// Goals, and then guards.
    pub effects: Vec<Effect>,
    pub battles: u64,
}

/// What a patch does to one target.
pub struct Effect {
    pub target: Target,
    pub before: f64,
    pub after: Check,
}

impl Finding {
    /// Those whose whole interval is not within their bounds.
    pub fn missed(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|it| !it.after.is_surely_met())
    }

    pub fn is_success(&self) -> bool {
        self.missed().next().is_none()
    }

    /// Whether only the intervals' width stands in the way.
    pub fn is_in_doubt(&self) -> bool {
        !self.is_success() && self.missed().all(|it| it.after.is_met())
    }
}

pub fn find(player: Player) -> Result<Finding> {
    let (plan, mut meter) = (player.plan, Meter::new(player)?);
    let unchanged = vec![0; plan.knobs.len()];
    let before = meter.measure(&unchanged, std::slice::from_ref(&unchanged), FULL)?.remove(0);
    let before = before.ok_or_else(|| {
        Error::input("some of these heroes cannot be put into one battle; `tournament` says why")
    })?;
    meter.targets.extend(targets::guards(&plan.goals, plan.field.as_ref(), &before));
    let targets = meter.targets.clone();
    let goals: Vec<_> = targets.iter().map(Target::constraint).collect();
    let origin = Trial { point: unchanged, readings: meter.readings(&before), effort: FULL };

    let fewer = (OUT_OF_REACH / meter.full_battles() as f64).min(1.0);
    let mut luck = 0;
    let mut afresh = |point: &Point, share| -> Result<_> {
        luck += 1;
        let (after, battles) = player.afresh(point, share, luck)?;
        let before = if point.iter().all(|&position| position == 0) { &after } else { &before };
        let effect = |target: &Target| Effect {
            before: before.get(target.gauge).estimate,
            after: target.check(&after),
            target: target.clone(),
        };
        Ok(Finding { point: point.clone(), effects: targets.iter().map(effect).collect(), battles })
    };
    let mut confirm =
        |trial: &Trial| match afresh(&trial.point, if trial.effort == FULL { 1.0 } else { fewer })?
        {
            finding if finding.is_in_doubt() => afresh(&trial.point, IN_DOUBT),
            finding => Ok(finding),
        };
    let seems_to_do = |trial: &Trial| {
        goals.iter().zip(trial.readings.iter()).all(|(goal, it)| goal.holds(it.value, it.value))
    };

    let as_it_is = seems_to_do(&origin).then(|| confirm(&origin)).transpose()?;
    if let Some(finding) = as_it_is.filter(Finding::is_success) {
        return Ok(finding);
    }
    let mut search = Search::new(&plan.knobs, &goals, &mut meter, origin);
    let mut trial = search.run()?;
    let mut finding = confirm(&trial)?;
    for _ in 0..MOST_WIDENINGS {
        if finding.is_success() || !seems_to_do(&trial) {
            break;
        }
        trial = search.widen(&trial)?;
        if trial.point != finding.point && seems_to_do(&trial) {
            finding = confirm(&trial)?;
        }
    }
    Ok(finding)
}
