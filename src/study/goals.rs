//! A design's goals in a study: which it measures, and the battles for them.

use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::Detail;
use crate::goal::{Check, Goal, Scope, TeamUse};
use crate::model::Scenario;
use crate::setting::Design;
use crate::table::Point;
use crate::verdicts;
use crate::words::listing;

/// Those that are measured on `scope`.
pub fn within(design: &Design, teams: TeamUse, scope: Scope) -> Vec<Goal> {
    design.goals().iter().copied().filter(|goal| goal.scope(teams) == Some(scope)).collect()
}

/// Those that `run` checks.
pub fn of_battle(design: &Design) -> Vec<Goal> {
    within(design, design.team_use(false), Scope::Battle)
}

/// A warning that names the goals which a study leaves unchecked, and who checks them.
pub fn unchecked(design: &Design, is_checked: impl Fn(&Goal) -> bool) -> Option<String> {
    let left = Vec::from_iter(design.goals().iter().copied().filter(|goal| !is_checked(goal)));
    verdicts::goals::unchecked_warning(&left, design.team_use(false))
}

/// Plays the battles that `run` would, and holds them to `goals`.
pub fn check_battle(
    scenario: &Scenario,
    goals: &[Goal],
    battles: u64,
    simulator: &Simulator,
) -> Result<Vec<Check>> {
    simulator.expect(battles);
    let tally = simulator.tally(scenario, 0..battles, Detail::default())?;
    let mut point = Point::new(0, Vec::new(), scenario, tally);
    if goals.iter().any(|goal| goal.quantity().is_of_story()) {
        point.tell(scenario, simulator.story(scenario, battles, goals)?);
    }
    Ok(point.evidence().checks(goals))
}

/// Where a design stands on the axes of its own sweep, if it has one: `constants.level = 5`.
pub fn place_in_sweep(design: &Design) -> Option<String> {
    let setting = |path| match design.get(path) {
        Some(value) => format!("{path} = {value}"),
        None => format!("the file's own {path}"),
    };
    design.has_sweep().then(|| listing(design.swept_paths().map(setting), 4))
}
