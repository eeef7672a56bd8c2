//! The command line: the only place that prints, or knows clap, indicatif and signals.

mod answers;
mod arguments;
mod command_line;
mod drawing;
mod fight_tables;
mod help;
mod input;
mod json;
mod merge;
mod output;
mod progress;
mod session;
mod signals;
mod simulation;
mod style;
mod summary;
mod sweep;
mod sweep_tables;
mod terminal;
mod text_table;
mod time_estimate;
mod views;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use simulation::Simulation;

use crate::{Error, Result};

/// Game balance by simulation: millions of seeded battles between two teams of heroes.
#[derive(Debug, Parser)]
#[command(
    name = "fairfight",
    bin_name = "fairfight",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  fairfight init my-game.toml
  fairfight run my-game.toml
  fairfight sweep configs/duel.toml --vary powers.drain.effect.endurance=-40..0:2 --battles 1M

`fairfight help COMMAND` lists the options of a command, with examples.

Exit codes: 0 done, 1 a goal failed or no answer was found, 2 bad input or usage,
3 a file could not be read or written, 130 stopped by Ctrl-C."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(sweep::RunCommand),
    Sweep(sweep::SweepCommand),
    #[command(flatten)]
    Answers(answers::Command),
    #[command(flatten)]
    Views(views::Command),
    Merge(merge::MergeCommand),
    #[command(flatten)]
    Input(input::Command),
}

/// How the program ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// A goal failed, or no answer was found.
    Unanswered = 1,
    BadInput = 2,
    IoFailure = 3,
    Interrupted = 130,
}

/// The whole program.
pub fn main() -> ExitCode {
    let exit = execute(arguments::parse::<Cli>().command).unwrap_or_else(|error| {
        terminal::report(&error);
        match error {
            Error::Input(_) => Exit::BadInput,
            Error::Io { .. } => Exit::IoFailure,
            Error::Interrupted => Exit::Interrupted,
        }
    });
    signals::die_if_signalled();
    ExitCode::from(exit as u8)
}

fn execute(command: Command) -> Result<Exit> {
    signals::listen();
    match command {
        Command::Run(command) => command.execute(),
        Command::Sweep(command) => command.execute(),
        Command::Answers(command) => command.execute(),
        Command::Views(command) => command.execute(),
        Command::Merge(command) => command.execute(),
        Command::Input(command) => command.execute(),
    }
}
