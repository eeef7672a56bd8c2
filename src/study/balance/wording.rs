//! The answer in sentences: what the patch does, or why there is none.

use super::course::Finding;
use super::search;
use super::targets::Target;
use super::{COPIES, NOTES, Plan};
use crate::patch::Copies;
use crate::study::answers::inquiry::NAMED;
use crate::table::GoalRow;
use crate::words::{counted, listing, number};

/// A guard this near its ceiling has held the search back.
const NEAR_CEILING: f64 = 0.8;

pub fn verdict(plan: &Plan, finding: &Finding) -> String {
    let entries = plan.moved(&finding.point).count();
    let size = search::size(&plan.knobs, &finding.point);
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
    let battles = counted(finding.battles, "fresh battle");
    let mut missed: Vec<_> = finding.rows.iter().filter(|(_, row)| !row.met).collect();
    let gap = |(Target { goal, .. }, row): &(Target, GoalRow)| {
        let [min, after, max] =
            [goal.bounds[0], row.after.estimate, goal.bounds[1]].map(|it| goal.level(it));
        (min - after).max(after - max)
    };
    missed.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    let missed = listing(missed.into_iter().map(|(_, row)| shortfall(row)), NAMED / 2);
    match (finding.is_success(), entries) {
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

/// Whether the whole interval lies outside the bounds.
fn is_refuted(row: &GoalRow) -> bool {
    row.min.is_some_and(|min| row.after.high < min)
        || row.max.is_some_and(|max| max < row.after.low)
}

fn shortfall(row: &GoalRow) -> String {
    let caveat = if is_refuted(row) { "not" } else { "not surely" };
    format!("{} at {} ({caveat} {})", row.title(), row.show(row.after.estimate), row.bounds())
}

pub fn notes(plan: &Plan, finding: &Finding, copies: &Copies) -> Vec<String> {
    let mut notes = Vec::new();
    let guards = || finding.rows.iter().filter(|(target, _)| target.goal.is_guard);
    if !finding.is_success() {
        notes.extend(obstacles(plan, finding));
    }
    let is_tight =
        |(target, row): &&(Target, GoalRow)| row.after.high > NEAR_CEILING * target.goal.bounds[1];
    let tight = listing(
        guards().filter(is_tight).map(|(_, row)| format!("{} {}", row.title(), row.bounds())),
        NAMED,
    );
    if !tight.is_empty() {
        notes.push(format!(
            "So that no goal is bought with draws or endless fights, the search must keep {tight}. An \
             [[expect]] on that metric sets another limit."
        ));
    }
    if plan.moved(&finding.point).next().is_some() {
        let whole = guards().filter(|(target, _)| !target.is_of_one_hero()).map(|(_, row)| row);
        let whole = whole.filter(|row| {
            !row.after.contains(row.before) && row.show(row.before) != row.show(row.after.estimate)
        });
        let moves = whole.map(|row| {
            format!(
                "{} from {} to {}",
                row.title(),
                row.show(row.before),
                row.show(row.after.estimate)
            )
        });
        let moves = listing(moves, NAMED);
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

fn obstacles(plan: &Plan, finding: &Finding) -> Vec<String> {
    let missed = || finding.rows.iter().filter(|(_, row)| !row.met);
    let has_no_room = |(Target { goal, .. }, _): &&(Target, GoalRow)| {
        goal.bounds[0].max(0.0)
            >= if goal.is_rate { goal.bounds[1].min(1.0) } else { goal.bounds[1] }
    };
    if let Some((_, row)) = missed().find(has_no_room) {
        return vec![format!(
            "No interval can fit the bounds of {}, which leave no room; widen them.",
            row.title()
        )];
    }
    let at_limit = |knob: &usize| plan.knobs[*knob].ends().contains(&finding.point[*knob]);
    let mut limited: Vec<_> = (0..plan.knobs.len()).filter(at_limit).collect();
    if finding.is_in_doubt() || (limited.is_empty() && !missed().any(|(_, row)| is_refuted(row))) {
        return vec![
            "The intervals are too wide to be sure; play more battles, or widen the bounds.".into(),
        ];
    }
    limited.sort_by_key(|&knob| finding.point[knob] == 0);
    let limit = |knob: usize| {
        let (position, it) = (finding.point[knob], &plan.knobs[knob]);
        let way = if position == it.ends()[0] { "below" } else { "above" };
        format!(
            "{} may not go {way} {}",
            plan.adjustables.free[knob].path,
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
