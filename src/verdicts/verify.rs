//! `verify`: whether every goal holds.

use super::goals::{NO_WIN, balance_next};
use super::{Findings, Verdict, clauses};
use crate::error::option;
use crate::goal::{Check, Goal, Miss, Quantity};
use crate::stats::FAIR_BAND;
use crate::table::CheckRow;
use crate::words::{counted, grouped};

/// From each check, with its row.
pub fn tell(checks: &[(Check, CheckRow)], findings: &mut Findings) {
    let failed = Vec::from_iter(checks.iter().filter(|(_, row)| !row.met));
    let doubts = checks.iter().filter(|(_, row)| row.in_doubt).count();
    // A sure failure is worse than one in doubt, and a share weighs as much as its bound.
    let weight = |(check, row): &(Check, CheckRow)| {
        let bound = row.max.or(row.min).filter(|_| !row.metric.quantity.is_share());
        f64::from(!row.in_doubt) + (check.gap() / bound.unwrap_or(1.0).max(1.0)).min(1.0)
    };
    let worst = failed.iter().rev().max_by(|one, other| weight(one).total_cmp(&weight(other)));
    findings.answered = failed.is_empty();
    findings.verdict = match worst {
        None => all_hold(checks, doubts),
        Some((check, row)) => {
            let (all, some, fault) =
                (grouped(checks.len() as u64), failed.len(), fault(check, row));
            match (checks.len(), some) {
                (1, _) => clauses!["The goal fails:", "{fault}."],
                (_, 1) => clauses!["One of the {all} checks of the goals fails:", "{fault}."],
                _ => {
                    clauses!["{some} of the {all} checks of the goals fail.", "At worst, {fault}."]
                }
            }
        }
    };

    findings.notes.extend((doubts > 0).then(|| {
        format!(
            "{} so near a bound that another seed could turn the result. Raise {} to be sure.",
            if doubts == 1 { "One value lies".into() } else { format!("{doubts} values lie") },
            option("battles")
        )
    }));
    if failed.iter().any(|(check, _)| check.is_stalemate) {
        let note = "A score fails where most battles are draws. If team a's are meant to be, add a \
                    goal on draw_rate.";
        findings.notes.push(note.into());
    }
    if !failed.is_empty() {
        findings.next = Some(balance_next());
    }
}

pub fn overruled(path: &str) -> String {
    format!(
        "the value that you set for {path} changes nothing, as every goal's `given` has its own"
    )
}

/// The lines of an `[[expect]]` that asks for an even score.
pub fn fair_goal(quantity: Quantity) -> [String; 3] {
    let (min, max) = FAIR_BAND.into_inner();
    let metric = Goal::between(quantity, min, max).metric.key();
    [format!("metric = \"{metric}\""), format!("min = {min}"), format!("max = {max}")]
}

pub fn fair_table(quantity: Quantity) -> String {
    let [metric, min, max] = fair_goal(quantity);
    format!("an [[expect]] table with {metric}, {min} and {max}")
}

fn all_hold(checks: &[(Check, CheckRow)], doubts: usize) -> Verdict {
    let caveat = match (doubts, checks.len()) {
        (0, _) => String::new(),
        (_, 1) => ", though in doubt".into(),
        _ => format!(", though {doubts} in doubt"),
    };
    match checks {
        [(check, row)] => {
            let (title, figure, range) = (row.title(), row.figure(), check.goal.range());
            clauses!["The goal holds{caveat}:", "the {title} is {figure}, and should be {range}."]
        }
        [_, _] => clauses!["Every goal holds: both checks pass{caveat}."],
        _ => {
            let checks = counted(checks.len(), "check");
            clauses!["Every goal holds: all {checks} pass{caveat}."]
        }
    }
}

fn fault(check: &Check, row: &CheckRow) -> String {
    let (title, doubt) = (row.title(), if row.in_doubt { " (in doubt)" } else { "" });
    match check.miss() {
        Some(Miss::Stalemate) => format!("the {title} means little, as most battles are draws"),
        Some(Miss::NoWinner) => format!("the {title} {NO_WIN}"),
        _ => {
            format!("the {title} is {}{doubt}, and should be {}", row.figure(), check.goal.range())
        }
    }
}
