//! `merge`.

use std::path::PathBuf;

use super::output::Output;
use super::session::Session;
use super::{Exit, summaries};
use crate::store::Shards;
use crate::table::Command;
use crate::{Error, Result};

/// Join the shards of one sweep
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight sweep configs/two-axes.toml --shard 1/2 --out reports/shards/1
  fairfight sweep configs/two-axes.toml --shard 2/2 --out reports/shards/2
  fairfight merge reports/shards/* --out reports/whole")]
pub struct MergeCommand {
    /// The result folder of every shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl MergeCommand {
    pub fn execute(self) -> Result<Exit> {
        let merge = Shards::check(&self.shards)?;
        let Command::Sweep(options) = &merge.manifest.study.command else {
            return Err(Error::input("these are not the shards of a sweep"));
        };
        let target = self.output.folder(&merge.manifest).canonicalize().ok();
        if let Some(shard) =
            self.shards.iter().find(|shard| target.is_some() && shard.canonicalize().ok() == target)
        {
            return Err(Error::input(format!(
                "--out names the shard {}; choose a folder of its own",
                shard.display()
            )));
        }
        let mut session =
            Session::open(&self.output, merge.manifest.clone(), &options.table_names(), &[])?;
        options.merge(&merge, &mut session.folder)?;
        session.conclude(&summaries::main_tables(options), |stored| {
            summaries::details(stored, options)
        })
    }
}
