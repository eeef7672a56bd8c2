//! The powers that a run never saw used.

use crate::model::Scenario;
use crate::table::Point;
use crate::words::{all_of, counted};

/// Says nothing unless the point's actions were counted.
pub fn warning(scenario: &Scenario, point: &Point) -> Option<String> {
    let rows = Vec::from_iter(point.powers());
    let mut unused = Vec::new();
    for (action, _) in scenario.compiled().actions() {
        let name = scenario.powers()[action.id.0].name.as_str();
        let uses = rows.iter().filter(|row| row.power == name).map(|row| row.uses).max();
        // `when = false` is how a file says that a super does nothing.
        let is_idle = action.own.when.as_ref().is_some_and(|when| when.constant() == Some(0.0));
        if uses == Some(0) && !is_idle && !unused.contains(&name) {
            unused.push(name);
        }
    }
    let (verb, their) = if unused.len() == 1 { ("was", "its") } else { ("were", "their") };
    (!unused.is_empty()).then(|| {
        format!(
            "{} {verb} never used in {}; check {their} `when`, `cost`, `priority` and `range`, or \
             see in a `replay` whether {their} owner falls first",
            all_of(unused),
            counted(point.tally.battles, "battle")
        )
    })
}
