//! An `[[expect]]` that a study doesn't check must not pass for one that holds.

use std::collections::BTreeSet;

use crate::setting::Design;
use crate::table::HERO_SCORE;
use crate::words::listing;

/// A warning that names the metrics which a study leaves unchecked, and who checks them.
pub fn warning(design: &Design, is_checked: impl Fn(&str) -> bool) -> Option<String> {
    let metrics = design.expectations().iter().map(|one| one.metric.as_str());
    let metrics = BTreeSet::from_iter(metrics.filter(|metric| !is_checked(metric)));
    let of_battle = metrics.iter().any(|&metric| metric != HERO_SCORE);
    let remedy = match (metrics.contains(HERO_SCORE), of_battle) {
        (false, false) => return None,
        (true, false) => "`tournament` checks it",
        _ if !design.has_teams() => {
            "`tournament` checks hero_score, draw_rate and mean_rounds, and the rest need teams"
        }
        (false, true) => "`run` and `sweep` check that",
        (true, true) => "`tournament` checks hero_score, and `run` and `sweep` the rest",
    };
    Some(format!("[[expect]] is not checked here for {}; {remedy}", listing(metrics, 6)))
}
