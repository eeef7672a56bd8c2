//! `compare`, `tune`, `weights`, `robustness` and `tournament`.

mod compare;
mod robustness;
mod shown;
mod tournament;
mod tune;
mod weights;

use super::{Exit, Simulation};
use crate::store::Study;
use crate::study::DEFAULT_BATTLES;
use crate::study::answers::Question;
use crate::{Design, Result, Results, Simulator};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Compare(compare::CompareCommand),
    Tune(tune::TuneCommand),
    Weights(weights::WeightsCommand),
    Robustness(robustness::RobustnessCommand),
    Tournament(tournament::TournamentCommand),
}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {
            Self::Compare(command) => command.execute(),
            Self::Tune(command) => command.execute(),
            Self::Weights(command) => command.execute(),
            Self::Robustness(command) => command.execute(),
            Self::Tournament(command) => command.execute(),
        }
    }
}

fn battles(simulation: &Simulation) -> u64 {
    simulation.battles.unwrap_or(DEFAULT_BATTLES)
}

/// Plays a question about a design, and prints `details` under its answer.
fn ask<Q: Question>(
    simulation: &Simulation,
    design: &Design,
    question: &Q,
    details: fn(&Results) -> String,
) -> Result<Exit> {
    let study = Study::new(Q::COMMAND, simulation.seed, question.options(), design.to_json());
    let plan = question.plan(simulation.seed)?;
    let play = |simulator: &Simulator| {
        simulator.install(|| question.answer(plan, simulator).map(Into::into))
    };
    simulation.conduct(design, study, question.table_names(), play, details)
}
