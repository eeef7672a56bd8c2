//! `merge`.

use std::path::PathBuf;

use super::output::Output;
use super::session::Session;
use super::{Exit, answers, sweep_tables};
use crate::store::Shards;
use crate::table::Command;
use crate::{Error, Result, Simulator, Tournament};

/// Join the shards of a sweep or tournament that several computers played
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight sweep configs/two-axes.toml --shard 1/2 --out reports/shards/1
  fairfight sweep configs/two-axes.toml --shard 2/2 --out reports/shards/2
  fairfight merge reports/shards --out reports/whole")]
pub struct MergeCommand {
    /// The result folder of every shard, in any order, or the folder that holds them
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl MergeCommand {
    pub fn execute(self) -> Result<Exit> {
        let merge = Shards::check(&self.shards)?;
        let study = &merge.manifest.study;
        let open =
            |tables: &[String]| Session::open(&self.output, merge.manifest.clone(), tables, &[]);
        let simulator = Simulator::new().with_seed(study.seed);
        match &study.command {
            Command::Sweep(options) => {
                let mut session = open(&options.table_names())?;
                session.play(simulator, false, |folder, simulator| {
                    options.merge(&merge, folder, simulator)
                })?;
                let tables = sweep_tables::main_tables(options);
                session.conclude(&tables, &|stored| sweep_tables::details(stored, options))
            }
            Command::Tournament(options) => {
                let tables = study.command.table_names();
                let mut session = open(&Vec::from_iter(tables.iter().map(|&name| name.into())))?;
                let results = session.play(simulator, false, |folder, simulator| {
                    Tournament::merge(options, &merge, folder, simulator)
                })?;
                session.conclude(&tables, &|_| answers::tournament::details(&results, options))
            }
            _ => Err(Error::input("these are not the shards of a sweep or a tournament")),
        }
    }
}
