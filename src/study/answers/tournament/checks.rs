//! A tournament measures every goal of the file, on the battles that `balance` would.

use crate::Result;
use crate::batch::Simulator;
use crate::goal::{Check, Goal, Scope, Subject, TeamUse};
use crate::setting::Design;
use crate::study::field::Overall;
use crate::study::{DEFAULT_BATTLES, goals};
use crate::table::{Fairness, HeroRow};

pub fn of_field(
    design: &Design,
    teams: TeamUse,
    heroes: &[HeroRow],
    overall: &Overall,
) -> Vec<Check> {
    let of_hero = |goal: Goal, hero: &HeroRow| Check {
        is_stalemate: hero.judgement == Some(Fairness::Stalemate),
        ..Check::new(goal, Subject::Hero(hero.hero.clone()), Some(hero.score()))
    };
    let of_goal = |&goal: &Goal| match goal.scope(teams) {
        Some(Scope::EachHero) => heroes.iter().map(|hero| of_hero(goal, hero)).collect(),
        Some(Scope::Field) => {
            let check = Check::new(goal, Subject::Field, overall.read(goal.quantity()));
            vec![check.with_draws(overall.draw_rate.value, design.goals())]
        }
        Some(Scope::Battle) | None => Vec::new(),
    };
    design.goals().iter().flat_map(of_goal).collect()
}

/// A matchup may have only a few `battles`, so the file's own gets what `run` gives it, at least.
pub fn of_battle(
    design: &Design,
    teams: TeamUse,
    battles: u64,
    simulator: &Simulator,
) -> Result<Vec<Check>> {
    match &goals::within(design, teams, Scope::Battle)[..] {
        [] => Ok(Vec::new()),
        own => {
            goals::check_battle(&design.scenario()?, own, battles.max(DEFAULT_BATTLES), simulator)
        }
    }
}
