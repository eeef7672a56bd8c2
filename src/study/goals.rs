//! A design's goals in a study: which it measures, and the battles for them.

use crate::Result;
use crate::batch::Simulator;
use crate::engine::tally::Detail;
use crate::goal::{Check, Goal, Scope, Subject, TeamUse};
use crate::model::Scenario;
use crate::scenario::file::expectation::Expectation;
use crate::setting::Design;
use crate::stats::{Interval, Sorting};
use crate::study::field::Overall;
use crate::table::Point;
use crate::verdicts;
use crate::verdicts::goals::Unchecked;
use crate::words::listing;

/// Those that are measured on `scope`.
pub fn within(design: &Design, teams: TeamUse, scope: Scope) -> Vec<Goal> {
    design.goals().into_iter().filter(|goal| goal.scope(teams) == Some(scope)).collect()
}

/// Those that `run` checks.
pub fn of_battle(design: &Design) -> Vec<Goal> {
    within(design, design.team_use(false), Scope::Battle)
}

/// Names the goals which a study leaves unchecked, and who checks them.
pub fn unchecked(design: &Design, is_checked: impl Fn(&Expectation) -> bool) -> Option<Unchecked> {
    let left = Vec::from_iter(design.expectations().iter().filter(|it| !is_checked(it)));
    verdicts::goals::unchecked(&left, design.team_use(false))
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

/// Holds a field to its goals. Each hero comes with its score, and whether it mostly draws.
pub fn check_field<'a>(
    design: &Design,
    teams: TeamUse,
    heroes: impl Iterator<Item = (&'a String, Interval, bool)>,
    overall: &Overall,
) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for (hero, score, is_stalemate) in heroes {
        let check = |goal| Check::new(goal, Subject::Hero(hero.clone()), Some(score));
        let own = design.goals_of_hero(hero)?.into_iter();
        checks.extend(own.map(|goal| Check { is_stalemate, ..check(goal) }));
    }
    checks.extend(within(design, teams, Scope::Field).into_iter().map(|goal| {
        let check = Check::new(goal, Subject::Field, overall.read(goal.quantity()));
        check.with_draws(overall.draw_rate.value, &design.goals())
    }));
    checks.sort_on(|check| design.expectations().iter().position(|it| it.goal == check.goal));
    Ok(checks)
}

/// Where a design stands on the axes of its own sweep, if it has one: `constants.level = 5`.
pub fn place_in_sweep(design: &Design) -> Option<String> {
    let setting = |path| match design.get(path) {
        Some(value) => format!("{path} = {value}"),
        None => format!("the file's own {path}"),
    };
    design.has_sweep().then(|| listing(design.swept_paths().map(setting), 4))
}
