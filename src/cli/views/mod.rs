//! The commands that show results: `replay` and `report`.

mod replay;
mod report;

use super::Exit;
use crate::Result;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Replay(replay::ReplayCommand),
    Report(report::ReportCommand),
}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {
            Self::Replay(command) => command.execute(),
            Self::Report(command) => command.execute(),
        }?;
        Ok(Exit::Done)
    }
}
