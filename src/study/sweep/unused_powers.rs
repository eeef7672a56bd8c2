//! The powers that a run never saw used.

use crate::model::Scenario;
use crate::model::program::Occasion;
use crate::table::Point;
use crate::verdicts::Caveat;

/// Says nothing unless the point's actions were counted. An aura is never used, and has no row. Nor
/// is a power to blame if its owner was never summoned, or if it is a trigger that the rules give
/// to every line-up, as they do a synergy.
pub fn warnings(scenario: &Scenario, point: &Point) -> Vec<String> {
    let absent = Vec::from_iter(point.summons().filter(|row| row.arrived == 0));
    let mut rows = Vec::from_iter(point.powers());
    rows.retain(|row| absent.iter().all(|it| (it.team, &it.id) != (row.team, &row.id)));
    let (mut chosen, mut triggers) = (Vec::new(), Vec::new());
    for (rule, _) in scenario.compiled().rules() {
        let Some(power) = rule.power.0 else { continue };
        let name = scenario.powers()[power].name.as_str();
        let uses = rows.iter().filter(|row| row.power == name).map(|row| row.uses).max();
        let unused = match rule.on {
            Occasion::Event if scenario.rules().own.powers.contains(&power) => continue,
            Occasion::Event => &mut triggers,
            _ => &mut chosen,
        };
        if uses == Some(0) && !rule.is_never_used() && !unused.contains(&name) {
            unused.push(name);
        }
    }
    let battles = point.tally.battles;
    let warnings = [
        (!chosen.is_empty()).then_some(Caveat::UnusedPowers { names: chosen, battles }),
        (!triggers.is_empty()).then_some(Caveat::UnusedTriggers { names: triggers, battles }),
    ];
    warnings.iter().flatten().map(ToString::to_string).collect()
}
