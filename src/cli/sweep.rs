//! `run` and `sweep`.

use std::path::{Path, PathBuf};

use super::session::announce;
use super::{Exit, Simulation, arguments, command_line, sweep_tables, watch};
use crate::setting::Grid;
use crate::study::DEFAULT_BATTLES;
use crate::study::sweep::{Job, SweepRequest};
use crate::table::Shard;
use crate::{Design, Result, Run};

/// Who wins, how often, how fast, and who does the damage?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight run configs/duel.toml
  fairfight run configs/squad.toml --battles 1M --set rules.formation=shuffled
  fairfight run configs/duel.toml --precision 0.001 --json")]
pub struct RunCommand {
    /// The scenario file
    file: PathBuf,
    #[arg(long, help = watch::HELP, conflicts_with_all = watch::CONFLICTS)]
    watch: bool,
    #[command(flatten)]
    batch: BatchArguments,
}

/// How do the results change with these settings?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight sweep configs/duel.toml --vary powers.drain.effect.endurance=-40..0:2 --battles 1M
  fairfight sweep configs/duel.toml --vary heroes.titan.equipment=none,gauntlet
  fairfight sweep configs/duel.toml --zip --vary heroes.vex.agility=52..56 \\
      --vary heroes.vex.strength=55..35:5

An interrupted sweep goes on where it stopped when the same command is run again.")]
pub struct SweepCommand {
    /// The scenario file
    file: PathBuf,
    /// A setting to vary: VALUES is FROM..TO, FROM..TO:STEP or a,b,c. With several, it tries every combination [default: the
    /// file's own [[sweep]]]
    #[arg(long, value_name = "PATH=VALUES")]
    vary: Vec<String>,
    /// Move the varied settings together, step by step
    #[arg(long)]
    zip: bool,
    /// The most that a loadout may cost, where equipment is varied over `*`, which is every legal one
    #[arg(long, value_name = "PRICE", allow_hyphen_values = true)]
    budget: Option<f64>,
    /// Play only share I (from 1) of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    batch: BatchArguments,
}

#[derive(Debug, clap::Args)]
struct BatchArguments {
    /// Stop each variant once team a's win rate is known to ±P, such as 0.005; --battles is then a cap
    /// [default cap: 100M]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    #[arg(value_parser = arguments::fraction)]
    precision: Option<f64>,
    /// Also write the `battles` table, with a row for every battle
    #[arg(long)]
    per_battle: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl RunCommand {
    pub fn execute(self) -> Result<Exit> {
        if !self.watch {
            return self.batch.play(&self.file, None, Grid::single);
        }
        let BatchArguments { precision, per_battle, ref simulation } = self.batch;
        watch::watch(&self.file, None, simulation, &|design, budget, simulator| {
            let run = Run::new(design);
            let run = match budget {
                Some(budget) if simulation.battles.unwrap_or(DEFAULT_BATTLES) / 2 <= budget => {
                    return Ok(None);
                }
                Some(budget) => run.battles(budget).tables(["summary"]),
                None => {
                    let run = simulation.battles.into_iter().fold(run, Run::battles);
                    let run =
                        precision.into_iter().fold(run, Run::precision).per_battle(per_battle);
                    if simulation.output.out.is_some() { run } else { run.tables(["summary"]) }
                }
            };
            run.play(simulator).map(Some)
        })
    }
}

impl SweepCommand {
    pub fn execute(self) -> Result<Exit> {
        self.batch.play(&self.file, self.shard, |design| {
            Grid::within(design, &self.vary, self.zip, self.budget)
        })
    }
}

impl BatchArguments {
    fn play(
        &self,
        file: &Path,
        shard: Option<Shard>,
        grid: impl FnOnce(&Design) -> Result<Grid> + Send,
    ) -> Result<Exit> {
        let Self { precision, per_battle, ref simulation } = *self;
        let (simulator, design) = (simulation.simulator()?, simulation.load(file)?);
        let request = SweepRequest {
            battles: simulation.battles,
            precision,
            tables: simulation.tables.clone(),
            per_battle,
            shard,
        };
        let mut job = Job::new(&design, simulator.install(|| grid(&design))?, &request)?;
        job.replay_command = Some(self.replay_command(file));

        let manifest = job.manifest(&design, simulation.seed);
        let options = job.options();
        let mut session = simulation.open(manifest, &options.table_names(), &[])?;
        session.warn(job.warnings());
        session.play(simulator, true, |folder, simulator| {
            job.play_into(folder, simulator, announce)
        })?;
        session.conclude(&sweep_tables::main_tables(options), &|stored| {
            sweep_tables::details(stored, options)
        })
    }

    fn replay_command(&self, file: &Path) -> String {
        let mut words = vec!["replay".to_owned(), command_line::path(file)];
        if self.simulation.seed != 0 {
            words.extend(["--seed".to_owned(), self.simulation.seed.to_string()]);
        }
        words.extend(
            self.simulation.set.iter().flat_map(|setting| ["--set".to_owned(), setting.clone()]),
        );
        words
            .extend(self.simulation.style.iter().flat_map(|it| ["--style".to_owned(), it.clone()]));
        words.push("--battle".to_owned());
        command_line::joined(&words)
    }
}
