//! The options that every simulating command shares.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::Output;
use super::session::Session;
use super::{Exit, command_line};
use crate::config::parse_count;
use crate::store::{Manifest, Study};
use crate::study::choose_tables;
use crate::{Design, Engine, Result, Results, Simulator};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct Simulation {
    /// Battles for each point: 1000000, 1_000_000, 1e6, 1M or 250k [default: 100k]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub battles: Option<u64>,
    /// The same seed always gives the same battles
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    pub seed: u64,
    /// Change one setting, such as heroes.titan.strength=75; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Changes the speed, never the results [default: all cores]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threads: Option<usize>,
    /// Changes the speed, never the results
    #[arg(long, default_value = "auto", value_parser = engine_parser())]
    engine: Engine,
    /// Write only these tables, joined by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Output")]
    pub tables: Option<Vec<String>>,
    #[command(flatten)]
    pub output: Output,
}

fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.map(Engine::name)).map(|name| {
        Engine::ALL.into_iter().find(|engine| engine.name() == name).unwrap_or_default()
    })
}

impl Simulation {
    /// A scenario file with `--set` applied.
    pub fn load(&self, file: &Path) -> Result<Design> {
        Design::load(file)?.with_settings(&self.set)
    }

    pub fn simulator(&self) -> Result<Simulator> {
        let simulator = Simulator::new().with_seed(self.seed).with_engine(self.engine)?;
        match self.threads {
            Some(threads) => simulator.with_threads(threads),
            None => Ok(simulator),
        }
    }

    pub fn manifest(design: &Design, study: Study) -> Manifest {
        Manifest::new(study, command_line::of_this_study(), design.to_toml())
    }

    /// Plays a study whose `tables` fit in memory: claims its folder, shows progress, saves and
    /// draws, and prints the verdict with `details` under it, or the JSON.
    pub fn conduct(
        &self,
        design: &Design,
        study: Study,
        tables: &[&str],
        play: impl FnOnce(&Simulator) -> Result<Results>,
        details: impl FnOnce(&Results) -> String,
    ) -> Result<Exit> {
        let chosen = match &self.tables {
            Some(names) => choose_tables(names, tables, &[])?,
            None => tables.to_vec(),
        };
        let chosen: Vec<_> = chosen.into_iter().map(String::from).collect();
        let (simulator, manifest) = (self.simulator()?, Self::manifest(design, study));
        let mut session = Session::open(&self.output, design.name(), manifest, &chosen)?;
        let results = session.play(simulator, |_, simulator| play(simulator))?;
        session.folder.save(&results, &chosen)?;
        session.conclude(tables, |_| Ok(details(&results)))
    }
}
