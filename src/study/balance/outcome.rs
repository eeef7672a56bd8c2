//! What a search comes to: its tables and files, the goals that it misses, and what stood in its way.

use super::confirmation::{Found, Tested};
use super::objectives::Objective;
use super::patch_notes;
use super::plan::BalancePlan;
use crate::Result;
use crate::goal::Check;
use crate::setting::Design;
use crate::stats::Sorting;
use crate::store::Answer;
use crate::study::answers::inquiry;
use crate::study::field::{Entry, Field};
use crate::study::{coach, goals};
use crate::table::{GoalRow, PatchRow, frame};
use crate::verdicts::balance::{
    Balanced, COPIES, GoalChange, Limit, NOTES, Obstacle, how_to_verify, no_copies,
};
use crate::verdicts::verify::fair_goal;
use crate::verdicts::{Findings, Verdict};

/// A guard this near its ceiling has held the search back.
const NEAR_CEILING: f64 = 0.8;

pub fn answer(plan: &BalancePlan, found: &Found) -> Result<Answer> {
    let (tested, changes) = (&found.patch, plan.changes(&found.patch.point));
    let (copies, patched) = (plan.design.copies(&changes), plan.design.with_changes(&changes)?);
    let balanced = balanced(plan, found, &patched);
    let mut findings = Findings {
        verdict: balanced.verdict(),
        notes: plan.field().into_iter().flat_map(Field::entry_notes).collect(),
        next: balanced.next(&copies),
        answered: tested.is_success(),
        battles: tested.battles,
        ..about(plan, &patched)?
    };
    findings.add_background(plan.field().and_then(Field::summons_note));
    findings.notes.extend(balanced.notes(&copies));
    findings.warnings.extend(plan.adjustables.warnings.iter().cloned().chain(no_copies(&copies)));

    if let Some(quantity) = plan.unwritten.filter(|_| tested.is_success()) {
        let has_options = plan.cases[0].entry != Entry::default();
        findings.next = Some(how_to_verify(findings.next.take(), quantity, has_options));
    }

    let row = |(parameter, new): (usize, f64)| {
        let adjustable = &plan.adjustables.free[parameter];
        PatchRow { path: adjustable.path.to_string(), old: adjustable.old, new }
    };
    let patch = Vec::from_iter(plan.moved(&tested.point).into_iter().map(row));
    let shown = balanced.goals.iter().filter(|it| !it.is_guard || it.is_missed);
    let row = |it: &GoalChange| GoalRow::new(it.before, it.after, it.given, tested.is_fresh);
    let goals = Vec::from_iter(shown.map(row));

    let (caveat, unwritten) = (balanced.rough_before(), plan.unwritten.map(fair_goal));
    let notes = patch_notes::markdown(&findings, &patch, &goals, caveat, unwritten, &copies);
    let mut answer = Answer::new(vec![frame(patch), frame(goals)], findings);
    answer.files.push((NOTES.into(), notes.into_bytes()));
    let style = plan.classroom().and_then(|_| plan.design.style_toml(coach::STYLE));
    answer.files.extend(style.map(|style| (coach::FILE.into(), style.into_bytes())));
    let copies = copies.files.into_iter().map(|(name, bytes)| (format!("{COPIES}/{name}"), bytes));
    answer.files.extend(copies);
    Ok(Answer { is_unfinished: !found.is_finished, ..answer })
}

/// About the patched design, with no answer yet.
fn about(plan: &BalancePlan, patched: &Design) -> Result<Findings> {
    if plan.goals.iter().any(Objective::is_of_battle) {
        return Ok(inquiry::findings(patched, &patched.scenario()?, 0, Verdict::default()));
    }
    let (title, warnings) = (patched.name().into(), patched.reading_warnings());
    Ok(Findings { title, warnings, ..Findings::default() })
}

fn balanced<'a>(plan: &'a BalancePlan, found: &'a Found, patched: &Design) -> Balanced<'a> {
    let (tested, moved) = (&found.patch, plan.moved(&found.patch.point));
    let change = |(objective, after): (&'a Objective, &'a Check)| {
        let (constraint, value) = (objective.constraint(&[]), after.value.unwrap_or_default());
        let [min, max] = constraint.bounds.map(|bound| constraint.level(bound));
        let before = if moved.is_empty() { after.value } else { objective.value(&found.before) };
        GoalChange {
            before: before.map(|it| it.estimate),
            after,
            given: &plan.cases[objective.case].label,
            gap: (min - constraint.level(value.estimate))
                .max(constraint.level(value.estimate) - max),
            is_missed: if tested.is_fresh { !after.is_surely_met() } else { !after.is_met() },
            is_guard: objective.is_guard,
            is_tight: objective.is_guard && value.estimate > NEAR_CEILING * constraint.bounds[1],
        }
    };
    let is_far = |&&(it, _): &&(usize, f64)| !plan.parameters[it].is_modest(tested.point[it]);
    let is_given = |path| plan.cases.iter().all(|case| case.given.contains(path));
    Balanced {
        changes: moved.len(),
        goals: found.objectives.iter().zip(&tested.checks).map(change).collect(),
        fresh_battles: tested.is_fresh.then_some(tested.battles),
        glanced: found.glanced,
        is_finished: found.is_finished,
        is_coached: plan.classroom().is_some(),
        obstacle: (found.is_finished && !tested.is_success()).then(|| obstacle(plan, tested)),
        beyond_half: moved
            .iter()
            .filter(is_far)
            .map(|&(it, _)| &plan.adjustables.free[it])
            .collect(),
        place_in_sweep: goals::place_in_sweep(patched)
            .filter(|_| !plan.design.swept_paths().all(is_given)),
        are_squads_unjudged: plan.field().is_some_and(|field| field.against().is_some())
            && plan.goals.iter().all(Objective::is_of_battle),
        unguarded: patched.scenario().ok().filter(|battle| {
            plan.field().is_some_and(|field| field.against().is_none())
                && !plan.goals.iter().any(Objective::is_of_battle)
                && !plan.design.teams_only_sample_a_sheet()
                && plan.design.scenario().is_ok_and(|old| old != *battle)
        }),
    }
}

fn obstacle<'a>(plan: &'a BalancePlan, tested: &'a Tested) -> Obstacle<'a> {
    let has_no_room = |Check { goal, .. }: &&Check| {
        let [min, max] = goal.bounds();
        min.max(0.0) >= if goal.quantity().is_share() { max.min(1.0) } else { max }
    };
    if let Some(check) = tested.missed().find(has_no_room) {
        return Obstacle::NoRoom(check);
    }
    let limit = |(parameter, &position): (usize, &i32)| {
        let (it, adjustable) = (&plan.parameters[parameter], &plan.adjustables.free[parameter]);
        let end = it.ends().iter().position(|&end| end == position)?;
        let (value, is_floor) = (it.value(position), end == 0);
        let can_widen = adjustable.can_go_beyond(value, is_floor);
        Some((position == 0, Limit { adjustable, value, is_floor, can_widen }))
    };
    let mut limits = Vec::from_iter(tested.point.iter().enumerate().filter_map(limit));
    // A number that the file itself has at the end of what it can be was never in the search's way.
    limits.retain(|(is_unmoved, limit)| limit.can_widen || !is_unmoved);
    if tested.is_in_doubt() || (limits.is_empty() && !tested.missed().any(Check::is_surely_missed))
    {
        return Obstacle::TooFewBattles;
    }
    limits.sort_on(|(is_unmoved, _)| *is_unmoved);
    Obstacle::Limits(limits.into_iter().map(|(_, limit)| limit).collect(), &plan.adjustables)
}
