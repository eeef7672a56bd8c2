//! The powers that a run never saw used.

use crate::model::Scenario;
use crate::table::Point;
use crate::verdicts::Caveat;

/// Says nothing unless the point's actions were counted.
pub fn warning(scenario: &Scenario, point: &Point) -> Option<String> {
    let rows = Vec::from_iter(point.powers());
    let mut unused = Vec::new();
    for (rule, _) in scenario.compiled().rules() {
        let Some(power) = rule.power.0 else { continue };
        let name = scenario.powers()[power].name.as_str();
        let uses = rows.iter().filter(|row| row.power == name).map(|row| row.uses).max();
        if uses == Some(0) && !rule.is_never_used() && !unused.contains(&name) {
            unused.push(name);
        }
    }
    (!unused.is_empty())
        .then(|| Caveat::UnusedPowers { names: unused, battles: point.tally.battles }.to_string())
}
