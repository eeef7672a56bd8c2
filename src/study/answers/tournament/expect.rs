//! `[[expect]]` for a roster, so that a game's CI can guard it.

use crate::setting::Design;
use crate::stats::{Estimate, Interval};
use crate::store::Findings;
use crate::study::answers::inquiry::NAMED;
use crate::study::field::Overall;
use crate::table::{Bounds, Column, Fairness, Field, HERO_SCORE, HeroRow, SummaryRow};
use crate::words::{counted, listing};

/// The expectations that a tournament checks. In a file with teams, all but `hero_score` are about
/// the battle of those teams.
pub fn checked(design: &Design) -> Vec<Bounds> {
    let is_of_field = |metric: &str| {
        let names = [SummaryRow::draw_rate.name, SummaryRow::mean_rounds.name];
        !design.has_teams() && names.iter().any(|name| metric.starts_with(name))
    };
    let all = design.expectations().iter();
    all.filter(|one| one.metric == HERO_SCORE || is_of_field(&one.metric))
        .map(|one| Bounds { metric: one.metric.clone(), min: one.min, max: one.max })
        .collect()
}

/// Whom or what a metric is about, with the value to bound and the interval of its estimate.
fn readings<'a>(
    metric: &str,
    heroes: &'a [HeroRow],
    overall: &Overall,
) -> Vec<(&'a str, f64, Interval)> {
    if metric == HERO_SCORE {
        return heroes.iter().map(|hero| (&*hero.hero, hero.mean_score, hero.score())).collect();
    }
    let means = [
        (SummaryRow::draw_rate, overall.draw_rate),
        (SummaryRow::mean_rounds, overall.mean_rounds),
    ];
    let read = |(column, mean): (Column<Interval>, Estimate)| {
        let end =
            Interval::ENDS.iter().position(|end| metric.strip_prefix(column.name) == Some(end));
        Some(("the field", mean.interval().write(end?).number()?, mean.interval()))
    };
    means.into_iter().filter_map(read).collect()
}

pub fn check(expected: &[Bounds], heroes: &[HeroRow], overall: &Overall, findings: &mut Findings) {
    let (mut made, mut failed) = (0, 0);
    for Bounds { metric, min, max } in expected {
        let readings = readings(metric, heroes, overall);
        for (bound, name, side, sign) in [(min, "min", "below", -1.0), (max, "max", "above", 1.0)] {
            let Some(bound) = *bound else { continue };
            let (mut failures, mut doubts) = (Vec::new(), Vec::new());
            for &(who, value, Interval { low, high, .. }) in &readings {
                if sign * (value - bound) > 0.0 {
                    failures.push((sign * value, format!("{who} ({value:.4})")));
                }
                if low < bound && bound < high {
                    doubts.push(format!("{who} ({low:.4} to {high:.4})"));
                }
            }
            (made, failed) = (made + readings.len(), failed + failures.len());
            failures.sort_by(|one, other| other.0.total_cmp(&one.0));
            let failures = listing(failures.into_iter().map(|(_, told)| told), 2 * NAMED);
            findings.warnings.extend((!failures.is_empty()).then(|| {
                format!("expectation failed: {metric} is {side} {name} = {bound} for {failures}")
            }));
            findings.warnings.extend((!doubts.is_empty()).then(|| {
                format!(
                    "{name} = {bound} lies inside the 95% interval of {metric} for {}, so more \
                     battles are needed to be sure",
                    listing(doubts, NAMED)
                )
            }));
        }
    }
    // Draws pull any score to one half, and so into most bounds.
    let drawn = heroes.iter().filter(|hero| hero.judgement == Some(Fairness::Stalemate));
    let drawn: Vec<_> = drawn.map(|hero| hero.hero.as_str()).collect();
    if !drawn.is_empty() && expected.iter().any(|bounds| bounds.metric == HERO_SCORE) {
        (made, failed) = (made + drawn.len(), failed + drawn.len());
        findings.warnings.push(format!(
            "expectation failed: {HERO_SCORE} means little for {}, whose battles are mostly draws",
            listing(drawn, 2 * NAMED)
        ));
    }
    findings.answered = failed == 0;
    match (failed, counted(made, "check")) {
        _ if made == 0 => {}
        (0, checks) => findings.notes.push(format!("[[expect]] holds ({checks}).")),
        (_, checks) => findings.notes.push(format!("[[expect]] failed in {failed} of {checks}.")),
    }
}
