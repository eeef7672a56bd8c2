//! The commands that help to write a scenario: `check`, `init`, `schema` and `completions`.

mod attacks;
mod check;
mod init;
mod resolved;

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, terminal};
use crate::scenario::json_schema;
use crate::{Design, Result};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Check(check::CheckCommand),
    Init(init::InitCommand),
    /// Print the JSON Schema of scenario files, for completion in an editor
    #[command(after_help = "\
Examples:
  fairfight schema > fairfight.schema.json
  fairfight schema my-game.toml > fairfight.schema.json

Then make this the first line of a scenario, for editors that use Taplo or Tombi:
  #:schema ./fairfight.schema.json")]
    Schema {
        /// A scenario, to have the schema know its own attributes and labels
        file: Option<PathBuf>,
    },
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "\
Examples:
  fairfight completions bash > ~/.local/share/bash-completion/completions/fairfight
  fairfight completions zsh > ~/.zfunc/_fairfight
  fairfight completions fish > ~/.config/fish/completions/fairfight.fish

For PowerShell, add this line to the file that $PROFILE names:
  fairfight completions powershell | Out-String | Invoke-Expression")]
    Completions {
        /// The shell to write it for
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

impl Command {
    pub fn execute(self) -> Result<Exit> {
        match self {
            Self::Check(command) => command.execute(),
            Self::Init(command) => command.execute(),
            Self::Schema { file } => {
                let design = file.map(Design::load).transpose()?;
                let schema = json_schema(design.as_ref().map(|it| &it.file));
                terminal::stream(|out| writeln!(out, "{schema:#}"))
            }
            Self::Completions { shell } => {
                // The generator panics if a write fails, as one to a closed pipe does.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "fairfight", &mut script);
                terminal::stream(|out| out.write_all(&script))
            }
        }?;
        Ok(Exit::Done)
    }
}
