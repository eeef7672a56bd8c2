//! A tournament measures every goal that has no `given`, on the battles that `balance` would.

use crate::Result;
use crate::batch::Simulator;
use crate::goal::{Check, Scope, TeamUse};
use crate::setting::Design;
use crate::study::field::Overall;
use crate::study::{DEFAULT_BATTLES, goals};
use crate::table::{Fairness, HeroRow};

pub fn of_field(
    design: &Design,
    teams: TeamUse,
    heroes: &[HeroRow],
    overall: &Overall,
) -> Result<Vec<Check>> {
    let heroes =
        heroes.iter().map(|it| (&it.hero, it.score(), it.judgement == Some(Fairness::Stalemate)));
    goals::check_field(design, teams, heroes, overall)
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
