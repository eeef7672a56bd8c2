//! One command's life with its result folder: claim it, play, draw, and tell the user.

use std::time::Instant;

use serde_json::json;

use super::output::Output;
use super::{Exit, json, progress, signals, terminal};
use crate::store::{Claim, Folder, Manifest, Stored};
use crate::study::sweep::SHARD_FILE;
use crate::words::{counted, grouped};
use crate::{Engine, Result, Simulator, report};

pub struct Session<'a> {
    output: &'a Output,
    pub folder: Folder,
    warned: Vec<String>,
    effort: Option<Effort>,
}

/// What this process played.
struct Effort {
    battles: u64,
    seconds: f64,
    threads: usize,
    engines: Vec<Engine>,
}

impl<'a> Session<'a> {
    pub fn open(
        output: &'a Output,
        scenario_name: &str,
        manifest: Manifest,
        tables: &[String],
    ) -> Result<Self> {
        let path = output.folder(scenario_name, &manifest);
        let mut other_files =
            if output.no_charts { Vec::new() } else { report::file_names(&manifest.study.command) };
        if manifest.study.shard().is_some() {
            other_files.push(SHARD_FILE.to_owned());
        }
        let claim = Claim {
            manifest,
            formats: output.formats(),
            tables: tables.to_vec(),
            other_files,
            force: output.force,
        };
        let folder = Folder::claim(&path, claim)?;
        Ok(Self { output, folder, warned: Vec::new(), effort: None })
    }

    /// Shows those that haven't been shown yet.
    pub fn warn(&mut self, warnings: &[String]) {
        for warning in warnings {
            if !self.warned.contains(warning) {
                terminal::warn(warning);
                self.warned.push(warning.clone());
            }
        }
    }

    /// Runs `work` with a progress bar, and with Ctrl-C as a request to stop.
    pub fn play<T>(
        &mut self,
        simulator: Simulator,
        work: impl FnOnce(&mut Folder, &Simulator) -> Result<T>,
    ) -> Result<T> {
        let bar = progress::bar();
        let simulator =
            simulator.with_stop_flag(signals::stop_flag()).with_progress(progress::follower(&bar));
        let start = Instant::now();
        let result = signals::deferred(|| work(&mut self.folder, &simulator));
        bar.finish_and_clear();
        self.effort = Some(Effort {
            battles: simulator.played(),
            seconds: start.elapsed().as_secs_f64(),
            threads: simulator.threads(),
            engines: simulator.engines_used(),
        });
        result.and_then(|done| simulator.check_not_stopped().map(|()| done))
    }

    /// After the tables are committed. `json_tables` are those that `--json` prints.
    pub fn conclude(
        mut self,
        json_tables: &[&str],
        details: impl FnOnce(&Stored) -> Result<String>,
    ) -> Result<Exit> {
        let stored = Stored::open(self.folder.path())?;
        let findings = &stored.manifest().findings;
        let Self { output, folder, effort, .. } = &self;
        let path = folder.path().display().to_string();
        if output.json {
            let engines =
                effort.iter().flat_map(|effort| &effort.engines).map(|engine| engine.name());
            let about = json!({
                "verdict": findings.verdict,
                "notes": findings.notes,
                "warnings": findings.warnings,
                "success": findings.answered,
                "seed": stored.manifest().study.seed,
                "engine": engines.collect::<Vec<_>>().join("+"),
                "folder": path,
            });
            json::print(&about, &stored, json_tables)?;
        } else {
            terminal::headline(&findings.verdict)?;
            let closing = effort.iter().filter(|effort| effort.battles > 0).map(Effort::sentence);
            let closing: Vec<_> = closing.chain([format!("Results are in {path}")]).collect();
            let paragraphs = [details(&stored)?, findings.notes.join("\n"), closing.join("\n")];
            for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
                terminal::say(&format!("\n{}", paragraph.trim_end()))?;
            }
        }
        self.warn(&findings.warnings);
        if !self.output.no_charts {
            self.output.drawing.add_to(&mut self.folder)?;
        }
        self.folder.finish()?;
        Ok(if findings.answered { Exit::Done } else { Exit::Unanswered })
    }
}

impl Effort {
    fn sentence(&self) -> String {
        let engine = match self.engines.as_slice() {
            [vector, _] => format!("{vector} engine (scalar where values are extreme)"),
            engines => format!("{} engine", engines.first().unwrap_or(&Engine::Auto)),
        };
        format!(
            "Played {} battles in {:.2} s ({} a second) with the {engine} on {}.",
            grouped(self.battles),
            self.seconds,
            progress::abbreviated(self.battles as f64 / self.seconds),
            counted(self.threads, "thread"),
        )
    }
}
