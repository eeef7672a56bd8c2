//! What a confirmed search comes to: the goals that it misses, and what stood in its way.

use super::confirmation::{Confirmation, GoalChange};
use super::{BalancePlan, search};
use crate::goal::{Check, Subject};
use crate::setting::Design;
use crate::study::goals;
use crate::verdicts::balance::{Balanced, Limit, Obstacle};

/// A guard this near its ceiling has held the search back.
const NEAR_CEILING: f64 = 0.8;

/// `patched` is the design with the patch.
pub fn of<'a>(
    plan: &'a BalancePlan,
    confirmed: &'a Confirmation,
    patched: &Design,
) -> Balanced<'a> {
    let gap = |GoalChange { objective, after, .. }: &GoalChange| {
        let (constraint, after) = (objective.constraint(), after.value.unwrap_or_default());
        let ([min, max], after) =
            (constraint.bounds.map(|it| constraint.level(it)), constraint.level(after.estimate));
        (min - after).max(after - max)
    };
    let mut missed: Vec<_> = confirmed.missed().collect();
    missed.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    let guards = || confirmed.goal_changes.iter().filter(|it| it.objective.is_guard);
    let is_tight =
        |it: &&Check| it.value.is_some_and(|value| value.high > NEAR_CEILING * it.goal.bounds()[1]);
    let whole = guards().filter(|it| !matches!(it.after.subject, Subject::Hero(_)));
    Balanced {
        changes: plan.moved(&confirmed.point).count(),
        size: search::size(&plan.parameters, &confirmed.point),
        goals: plan.goals.len(),
        battles: confirmed.battles,
        place_in_sweep: goals::place_in_sweep(patched),
        are_squads_unjudged: plan.field.as_ref().is_some_and(|field| field.against().is_some())
            && plan.goals.iter().all(|goal| goal.is_of_battle()),
        missed: missed.into_iter().map(|it| &it.after).collect(),
        obstacle: (!confirmed.is_success()).then(|| obstacle(plan, confirmed)),
        tight_guards: guards().map(|it| &it.after).filter(is_tight).collect(),
        side_effects: whole.map(|it| (it.before, &it.after)).collect(),
    }
}

fn obstacle<'a>(plan: &'a BalancePlan, confirmed: &'a Confirmation) -> Obstacle<'a> {
    let missed = || confirmed.missed().map(|it| &it.after);
    let has_no_room = |Check { goal, .. }: &&Check| {
        let [min, max] = goal.bounds();
        min.max(0.0) >= if goal.quantity().is_share() { max.min(1.0) } else { max }
    };
    if let Some(check) = missed().find(has_no_room) {
        return Obstacle::NoRoom(check);
    }
    let at_limit = |parameter: &usize| {
        plan.parameters[*parameter].ends().contains(&confirmed.point[*parameter])
    };
    let mut limited: Vec<_> = (0..plan.parameters.len()).filter(at_limit).collect();
    if confirmed.is_in_doubt() || (limited.is_empty() && !missed().any(Check::is_surely_missed)) {
        return Obstacle::TooFewBattles;
    }
    limited.sort_by_key(|&parameter| confirmed.point[parameter] == 0);
    let limit = |parameter: usize| {
        let (position, it) = (confirmed.point[parameter], &plan.parameters[parameter]);
        Limit { parameter, value: it.value(position), is_floor: position == it.ends()[0] }
    };
    Obstacle::Limits(limited.into_iter().map(limit).collect(), &plan.adjustables)
}
