//! The answer in sentences: what the patch does, or why there is none.

use super::confirmation::{Confirmation, GoalChange};
use super::search;
use super::{BalancePlan, COPIES, NOTES};
use crate::goal::{Check, Subject};
use crate::patch::Copies;
use crate::setting::Design;
use crate::study::answers::inquiry::NAMED;
use crate::study::field::Field;
use crate::study::goals;
use crate::words::{counted, listing, number};

/// A guard this near its ceiling has held the search back.
const NEAR_CEILING: f64 = 0.8;

/// `patched` is the design with the patch.
pub fn verdict(plan: &BalancePlan, confirmed: &Confirmation, patched: &Design) -> String {
    let entries = plan.moved(&confirmed.point).count();
    let size = search::size(&plan.parameters, &confirmed.point);
    let patch = format!(
        "{} with a size of {size:.decimals$}",
        counted(entries, "change"),
        decimals = if size < 0.1 { 3 } else { 2 }
    );
    let goals = match &plan.goals[..] {
        [_] => "the goal".to_owned(),
        [_, _] => "both goals".to_owned(),
        goals => format!("all {}", counted(goals.len(), "goal")),
    };
    let battles = counted(confirmed.battles, "fresh battle");
    let goals = match goals::place_in_sweep(patched) {
        Some(place) if confirmed.is_success() => format!("{goals} at {place} alone"),
        Some(place) => format!("{goals} at {place}"),
        None => goals,
    };
    let gap = |GoalChange { objective, after, .. }: &GoalChange| {
        let (constraint, after) = (objective.constraint(), after.value.unwrap_or_default());
        let ([min, max], after) =
            (constraint.bounds.map(|it| constraint.level(it)), constraint.level(after.estimate));
        (min - after).max(after - max)
    };
    let mut missed: Vec<_> = confirmed.missed().collect();
    missed.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    let missed = listing(missed.into_iter().map(|it| it.after.shortfall()), NAMED / 2);
    match (confirmed.is_success(), entries) {
        (true, 0) => format!("No patch is needed: the file meets {goals}, on {battles}."),
        (true, _) => format!("A patch of {patch} meets {goals}, on {battles}."),
        (false, 0) => format!(
            "No patch was found that meets {goals}. Nothing that was tried beat the file as it is, with {missed}."
        ),
        (false, _) => {
            format!("No patch was found that meets {goals}. The best, {patch}, leaves {missed}.")
        }
    }
}

pub fn notes(plan: &BalancePlan, confirmed: &Confirmation, copies: &Copies) -> Vec<String> {
    let mut notes = Vec::from_iter(plan.field.as_ref().and_then(Field::opponents_note));
    let guards = || confirmed.goal_changes.iter().filter(|it| it.objective.is_guard);
    if !confirmed.is_success() {
        notes.extend(obstacles(plan, confirmed));
    }
    notes.extend(plan.design.has_sweep().then(|| {
        format!(
            "The other points of the file's [[sweep]] were not played, and may miss the goals. `sweep` on \
             the copy in {COPIES}/ checks them all, and --set balances at another."
        )
    }));
    let is_tight =
        |it: &&Check| it.value.is_some_and(|value| value.high > NEAR_CEILING * it.goal.bounds()[1]);
    let tight = guards().map(|it| &it.after).filter(is_tight);
    let tight = listing(tight.map(|it| format!("{} {}", it.title(), it.goal.range())), NAMED);
    if !tight.is_empty() {
        notes.push(format!(
            "So that no goal is bought with draws or endless fights, the search must keep {tight}. An \
             [[expect]] on that metric sets another limit."
        ));
    }
    if plan.moved(&confirmed.point).next().is_some() {
        let moved = |GoalChange { before, after, .. }: &GoalChange| {
            let value = after.value.filter(|value| !value.contains(*before))?;
            let [from, to] = [*before, value.estimate].map(|it| after.goal.quantity().show(it));
            (from != to).then(|| format!("{} from {from} to {to}", after.title()))
        };
        let whole = guards().filter(|it| !matches!(it.after.subject, Subject::Hero(_)));
        let moves = listing(whole.filter_map(moved), NAMED);
        notes.extend((!moves.is_empty()).then(|| format!("The patch takes {moves}.")));
        notes.push("A size is the sum of the changes, each as a share of its old value, or of ten steps if that is more: 50 to 55 adds 0.1, and so does 2 to 3.".into());
        let and_settings =
            if copies.has_settings { ", and the settings that you gave" } else { "" };
        notes.push(format!("{NOTES} has the patch notes, and {COPIES}/ has copies of your files with the changes made{and_settings}."));
    }
    let by_hand =
        copies.by_hand.iter().map(|(place, path, value)| format!("{value} in {place} ({path})"));
    let by_hand = listing(by_hand, NAMED);
    notes.extend((!by_hand.is_empty()).then(|| {
        format!(
            "A sheet that cannot be patched is not copied. In a copy of your own, put {by_hand}."
        )
    }));
    notes
}

fn obstacles(plan: &BalancePlan, confirmed: &Confirmation) -> Vec<String> {
    let missed = || confirmed.missed().map(|it| &it.after);
    let has_no_room = |Check { goal, .. }: &&Check| {
        let [min, max] = goal.bounds();
        min.max(0.0) >= if goal.quantity().is_share() { max.min(1.0) } else { max }
    };
    if let Some(check) = missed().find(has_no_room) {
        return vec![format!(
            "No interval can fit the bounds of {}, which leave no room; widen them.",
            check.title()
        )];
    }
    let at_limit = |parameter: &usize| {
        plan.parameters[*parameter].ends().contains(&confirmed.point[*parameter])
    };
    let mut limited: Vec<_> = (0..plan.parameters.len()).filter(at_limit).collect();
    if confirmed.is_in_doubt() || (limited.is_empty() && !missed().any(Check::is_surely_missed)) {
        return vec![
            "The intervals are too wide to be sure; play more battles, or widen the bounds.".into(),
        ];
    }
    limited.sort_by_key(|&parameter| confirmed.point[parameter] == 0);
    let limit = |parameter: usize| {
        let (position, it) = (confirmed.point[parameter], &plan.parameters[parameter]);
        let way = if position == it.ends()[0] { "below" } else { "above" };
        format!(
            "{} may not go {way} {}",
            plan.adjustables.free[parameter].path,
            number(it.value(position))
        )
    };
    let locked = listing(plan.adjustables.locked.iter().map(ToString::to_string), NAMED / 2);
    let mut obstacles = vec![match listing(limited.into_iter().map(limit), NAMED) {
        limits if limits.is_empty() => {
            let range = |it: &crate::setting::Adjustable| {
                format!("{} from {} to {}", it.path, number(it.limits[0]), number(it.limits[1]))
            };
            format!(
                "No value is at its limit. The search was free to set {}: either that does too little, or its \
                 steps are too coarse, or the goals conflict. Let more be adjusted.",
                listing(plan.adjustables.free.iter().map(range), NAMED / 2),
            )
        }
        limits => format!("In the way: {limits}. Widen that, or let more be adjusted."),
    }];
    obstacles.extend((!locked.is_empty()).then(|| format!("Locked: {locked}.")));
    obstacles
}
