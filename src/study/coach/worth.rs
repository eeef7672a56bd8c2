//! How good play uses each power, and what the team loses when it learns to do without it.

use super::course::{Budget, Skill};
use super::pupils::Class;
use super::training::practise;
use crate::Result;
use crate::batch::Simulator;
use crate::engine::learner::{Experience, Manner, Usage};
use crate::stats::{Confidence, Joint, Outcome};
use crate::table::TacticRow;

/// A power that is used in fewer battles than this can be worth no more than their share.
const RARE: f64 = 0.002;
const STEPS: u64 = 12;
/// Priorities are multiplied by this, so that moves which had been given up are tried again.
const HUMILITY: f32 = 0.5;

/// The battles that learn to do without one power, and as many that show the score then.
fn battles_a_power(budget: Budget, powers: usize) -> u64 {
    let share =
        (budget.battles / (powers as u64 + 1)).clamp(budget.battles / 40, budget.battles / 5);
    share.max(1).next_multiple_of(STEPS)
}

/// What [`tactics`] will play at most, if it finds the powers' worth.
pub(super) fn foreseen(budget: Budget, powers: usize) -> u64 {
    2 * battles_a_power(budget, powers) * (powers as u64 + 1)
}

/// A row for each power, with its worth if that `is_wanted`.
pub(super) fn tactics(
    class: &Class,
    skill: &Skill,
    budget: Budget,
    is_wanted: bool,
    simulator: &Simulator,
) -> Result<Vec<TacticRow>> {
    let play = |weights, without, battles| {
        practise(class, Manner { weights, without, explores: None }, 0..battles, simulator)
    };
    let watched = budget.judging() / 8;
    simulator.expect(watched);
    let seen = play(&skill.weights, None, watched)?;
    let row = |(power, name): (usize, &String)| {
        let total = |part: fn(Usage) -> u64| {
            seen.iter().map(|it| part(it.usage[power])).sum::<u64>() as f64
        };
        let contests = total(|it| it.contests);
        TacticRow {
            power: name.clone(),
            uses: total(|it| it.uses) / watched as f64,
            chosen_rate: (contests > 0.0).then(|| total(|it| it.chosen) / contests),
            worth: None,
            clear: None,
        }
    };
    let mut rows = Vec::from_iter(class.picks.iter().map(|it| &it.name).enumerate().map(row));

    let is_priced =
        |&power: &usize| is_wanted && rows[power].chosen_rate.is_some() && rows[power].uses >= RARE;
    let priced = Vec::from_iter((0..rows.len()).filter(is_priced));
    if priced.is_empty() {
        return Ok(rows);
    }
    let battles = battles_a_power(budget, priced.len());
    simulator.expect_only(foreseen(budget, priced.len()));
    // The team that keeps all its powers learns on too, so that the two have had the same lessons.
    let outcomes = |without| -> Result<Vec<Outcome>> {
        let mut learner = skill.learner.clone();
        learner.without = without;
        learner.weights.iter_mut().flatten().for_each(|it| *it *= HUMILITY);
        let batch = (battles / STEPS).min(budget.batch);
        learner.train(class, 0.0..1.0, [battles / batch, batch], simulator)?;
        let manner = Manner { weights: &learner.weights, without, explores: None };
        let seen = practise(class, manner, 0..battles, simulator)?;
        Ok(seen.into_iter().flat_map(|it: Experience| it.outcomes).collect())
    };
    let with_all = outcomes(None)?;
    for &power in &priced {
        let mut joint = Joint::default();
        for (without, with) in outcomes(Some(power))?.into_iter().zip(&with_all) {
            joint.0[without as usize][*with as usize] += 1;
        }
        rows[power].worth = Some(joint.score_change(Confidence::USUAL));
        rows[power].clear =
            Some(!joint.score_change(Confidence::among(priced.len())).contains(0.0));
    }
    Ok(rows)
}
