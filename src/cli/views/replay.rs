//! `replay`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::drawing::Drawing;
use crate::cli::{command_line, terminal};
use crate::model::{Team, limits};
use crate::store::{Manifest, Study};
use crate::study::goals;
use crate::table::{Command, ReplayOptions};
use crate::value::parse_count;
use crate::words::printable;
use crate::{Design, Destination, Replay, Result, Results};

/// What happened in one battle, roll by roll?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight replay configs/duel.toml --battle 0
  fairfight replay configs/squad.toml --battle 17 --seed 7 --set rules.formation=shuffled
  fairfight replay configs/squad.toml --battle 17 --out reports/battle-17

Give the same --seed and --set as the batch that the battle is from.")]
pub struct ReplayCommand {
    /// The scenario file
    file: PathBuf,
    /// Which battle of the batch, counting from 0
    #[arg(long, value_name = "N", value_parser = battle_number, allow_hyphen_values = true)]
    battle: u64,
    /// The seed of the batch
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    seed: u64,
    /// Change one setting, such as heroes.titan.strength=75; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Print the events as one JSON document
    #[arg(long)]
    json: bool,
    /// Also draw endurance over the rounds and a map of the moves, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace another study's results in that folder
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    drawing: Drawing,
}

fn battle_number(text: &str) -> Result<u64, String> {
    match parse_count(text)? {
        number @ ..limits::BATTLES => Ok(number),
        _ => Err("a batch has at most 10^12 battles, numbered from 0".into()),
    }
}

impl ReplayCommand {
    pub fn execute(self) -> Result<()> {
        let design = Design::load(&self.file)?.with_settings(&self.set)?;
        let scenario = design.scenario()?;
        design.warnings().iter().for_each(|warning| terminal::warn(warning));
        goals::unchecked(&design, |_| false).inspect(|note| terminal::note(note));
        let replay = Replay::new(&scenario, self.seed, self.battle);
        if let Some(path) = &self.out {
            self.draw(&design, &replay, path)?;
        }
        terminal::stream(|out| match self.json {
            true => self.write_json(&design, &replay, out),
            false => self.write_text(&replay, out),
        })
    }

    fn draw(&self, design: &Design, replay: &Replay, path: &Path) -> Result<()> {
        let study = Study::new(
            Command::Replay(ReplayOptions { battle: self.battle }),
            self.seed,
            design.to_json(),
        );
        let manifest = Manifest {
            command_line: command_line::of_this_study(),
            ..Manifest::new(study, &design.trimmed(&[], &[]))
        };
        let out = Destination::new(path).force(self.force);
        let stored = Results::new(manifest, replay.answer()).save(&out)?;
        let report = self.drawing.draw(path)?;
        stored.warnings.iter().chain(&report.warnings).for_each(|warning| terminal::warn(warning));
        Ok(())
    }

    fn write_text(&self, replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
        replay.try_narrate(|line| writeln!(out, "{line}"))?;
        let path = self.out.iter().map(|path| printable(&path.display().to_string()));
        path.into_iter().try_for_each(|path| writeln!(out, "Charts are in {path}"))
    }

    fn write_json(&self, design: &Design, replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
        let mut fields = json!({
            "scenario": design.name(),
            "seed": self.seed,
            "battle": self.battle,
            "winner": replay.winner().map_or("draw", Team::key),
            "rounds": replay.rounds(),
            "damage_a": replay.damage(Team::A),
            "damage_b": replay.damage(Team::B),
        });
        for team in Team::BOTH {
            let keys = ["upkeep_damage", "upkeep_healing", "health_paid"];
            for (key, total) in keys.into_iter().zip(replay.uncredited(team)) {
                fields[format!("{key}_{}", team.key())] = json!(total);
            }
        }
        // Events are streamed, since a long battle has millions.
        write!(out, "{},\"events\":[", fields.to_string().trim_end_matches('}'))?;
        let mut separator = "";
        replay.each_event(|event| {
            write!(out, "{}\n{event}", std::mem::replace(&mut separator, ","))
        })?;
        writeln!(out, "]}}")
    }
}
