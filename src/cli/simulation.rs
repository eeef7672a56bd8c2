//! The options that every simulating command shares.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::Output;
use super::session::{Session, announce};
use super::{Exit, command_line, style};

use crate::store::Manifest;
use crate::study::answers::Question;
use crate::study::choose_tables;
use crate::value::parse_count;
use crate::{Design, Engine, Result, Results, Simulator};

#[derive(Debug, clap::Args)]
pub struct Simulation {
    /// Battles to play, for each variant: 1000000, 1_000_000, 1e6, 1M or 250k [default: 100k]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    pub battles: Option<u64>,
    /// The same seed always gives the same battles
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    pub seed: u64,
    /// Change one setting, such as heroes.titan.strength=75; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    #[arg(long, value_name = "NAME|FILE", help = style::HELP)]
    pub style: Option<String>,

    /// How many cores to use; it never changes the results [default: all cores]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threads: Option<usize>,
    /// It never changes the results: scalar plays one battle at a time, the others many
    #[arg(long, default_value = "auto", value_parser = engine_parser())]
    engine: Engine,
    /// Write only these tables, joined by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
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
    /// A scenario file with `--style` and `--set` applied.
    pub fn load(&self, file: &Path) -> Result<Design> {
        self.load_against(file, None)
    }

    /// Likewise where squads play `against` a fixed team, which keeps its own style.
    pub fn load_against(&self, file: &Path, against: Option<&str>) -> Result<Design> {
        style::load(file, style::team(against), self.style.as_deref())?.with_settings(&self.set)
    }

    pub fn simulator(&self) -> Result<Simulator> {
        let simulator = Simulator::new().with_seed(self.seed).with_engine(self.engine)?;
        match self.threads {
            Some(threads) => simulator.with_threads(threads),
            None => Ok(simulator),
        }
    }

    /// Claims the folder of the study that this command line asks for.
    pub fn open(
        &self,
        manifest: Manifest,
        tables: &[String],
        files: &[String],
    ) -> Result<Session<'_>> {
        let manifest = Manifest { command_line: command_line::of_this_study(), ..manifest };
        Session::open(&self.output, manifest, tables, files)
    }

    /// Plays a question into its folder, and prints the verdict with `details` under it, or the JSON.
    pub fn ask<Q: Question>(
        &self,
        question: &Q,
        details: impl Fn(&Results) -> Result<String>,
    ) -> Result<Exit> {
        let (plan, tables) = (question.plan(self.seed)?, &question.command().table_names());
        let chosen = match &self.tables {
            Some(names) => choose_tables(names, tables, &[])?,
            None => tables.to_vec(),
        };
        let chosen: Vec<_> = chosen.into_iter().map(String::from).collect();
        let (simulator, manifest) = (self.simulator()?, question.manifest(self.seed));
        let mut session = self.open(manifest, &chosen, &question.file_names(&plan))?;
        session.warn(&question.warnings());
        let results = session.play(simulator, Q::RESUMES, |folder, simulator| {
            question.answer_into(plan, folder, simulator, announce)
        })?;
        session.conclude(tables, &|_| details(&results))
    }
}
