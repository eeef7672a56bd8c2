//! `replay`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::drawing::Drawing;
use crate::cli::{command_line, style, terminal};
use crate::model::{Team, limits};
use crate::store::{Manifest, Study};
use crate::study::goals;
use crate::study::replay::Telling;
use crate::table::{Command, ReplayOptions};
use crate::value::parse_count;
use crate::verdicts::replay::Ending;
use crate::words::printable;
use crate::{Design, Destination, Replay, Result, Results};

/// What happened in one battle?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  fairfight replay configs/duel.toml --battle 0
  fairfight replay configs/squad.toml --battle 0 --member titan --rounds 3..5 --verbose
  fairfight replay configs/squad.toml --battle 17 --seed 7 --set rules.formation=shuffled
  fairfight replay configs/squad.toml --battle 17 --out reports/battle-17

Give the same --seed, --set and --style as the run that the battle is from.")]
pub struct ReplayCommand {
    /// The scenario file
    file: PathBuf,
    /// Which battle of the run, counting from 0
    #[arg(long, value_name = "N", value_parser = battle_number, allow_hyphen_values = true)]
    battle: u64,
    /// The seed of that run
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    seed: u64,
    /// Change one setting, such as heroes.titan.strength=75; repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    #[arg(long, value_name = "NAME|FILE", help = style::HELP)]
    style: Option<String>,

    /// Show every formula and roll
    #[arg(long)]
    verbose: bool,
    /// Show only what this member has a part in: an id, or a hero that is summoned; repeatable
    #[arg(long, value_name = "NAME")]
    member: Vec<String>,
    /// Show only these rounds: 3, 3..5, 3.. or ..5
    #[arg(long, value_name = "RANGE", value_parser = rounds, allow_hyphen_values = true)]
    rounds: Option<RangeInclusive<u32>>,
    /// Print all the events as one JSON document
    #[arg(long, conflicts_with_all = ["member", "rounds"])]
    json: bool,
    /// Also draw health over the rounds and a map of the moves, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace any other results in that folder
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    drawing: Drawing,
}

fn battle_number(text: &str) -> Result<u64, String> {
    match parse_count(text)? {
        number @ ..limits::BATTLES => Ok(number),
        _ => Err("a run has at most 10^12 battles, numbered from 0".into()),
    }
}

fn rounds(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let round = |part: &str, open: u32| match part.trim() {
        "" if !text.trim().is_empty() => Some(open),
        number => number.parse().ok().filter(|&round| round > 0),
    };
    let range = round(first, 1).zip(round(last, u32::MAX)).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or_else(|| {
        "write a round, counting from 1, or a first and a last one: 3, 3..5, 3.. or ..5".into()
    })
}

impl ReplayCommand {
    pub fn execute(self) -> Result<()> {
        let design =
            style::load(&self.file, Team::A, self.style.as_deref())?.with_settings(&self.set)?;
        let scenario = design.scenario()?;
        design.warnings().iter().for_each(|warning| terminal::warn(warning));
        goals::unchecked(&design, |_| false).inspect(|note| terminal::note(&note.text));
        let replay = Replay::new(&scenario, self.seed, self.battle);
        let telling = Telling::whole(self.verbose)
            .of_members(&replay, &self.member)?
            .of_rounds(&replay, self.rounds.clone().unwrap_or(1..=u32::MAX))?;
        if let Some(path) = &self.out {
            self.draw(&design, &replay, path)?;
        }
        if !self.json {
            terminal::headline(&replay.verdict())?;
        }
        terminal::stream(|out| match self.json {
            true => self.write_json(&design, &replay, out),
            false => self.write_text(&replay, &telling, out),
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

    fn write_text(
        &self,
        replay: &Replay,
        telling: &Telling,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        replay.try_narrate(telling, |line| writeln!(out, "{line}"))?;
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
        match replay.ending() {
            Ending::Usual => {}
            Ending::Timeout => fields["decided_by"] = "timeout".into(),
            Ending::Vital(_) => fields["decided_by"] = "vital".into(),
            Ending::Runaway(_) => fields["decided_by"] = "runaway".into(),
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
