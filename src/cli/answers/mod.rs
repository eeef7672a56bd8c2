use super::Exit;
use crate::Result;

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {}
    }
}
