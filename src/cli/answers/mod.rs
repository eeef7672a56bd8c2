//! `compare`, `tune`, `weights`, `robustness` and `tournament`.

mod balance;
mod best;
mod cells;
mod coach;
mod compare;
mod entrants;
mod robustness;
pub(super) mod tournament;
mod tune;
mod verify;
mod weights;

use super::{Exit, Simulation};
use crate::Result;
use crate::study::DEFAULT_BATTLES;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Verify(verify::VerifyCommand),
    Balance(balance::BalanceCommand),
    Coach(coach::CoachCommand),
    Compare(compare::CompareCommand),
    Tune(tune::TuneCommand),
    Weights(weights::WeightsCommand),
    Robustness(robustness::RobustnessCommand),
    Tournament(tournament::TournamentCommand),
    Best(best::BestCommand),
}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {
            Self::Balance(command) => command.execute(),
            Self::Verify(command) => command.execute(),
            Self::Coach(command) => command.execute(),
            Self::Compare(command) => command.execute(),
            Self::Tune(command) => command.execute(),
            Self::Weights(command) => command.execute(),
            Self::Robustness(command) => command.execute(),
            Self::Tournament(command) => command.execute(),
            Self::Best(command) => command.execute(),
        }
    }
}

fn battles(simulation: &Simulation) -> u64 {
    simulation.battles.unwrap_or(DEFAULT_BATTLES)
}
