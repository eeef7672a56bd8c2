//! One command's life with its result folder: claim it, play, draw, and tell the user.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use serde_json::json;

use super::output::Output;
use super::summary::Summary;
use super::{Exit, json, progress, signals, terminal, time_estimate};
use crate::store::{Folder, Manifest, Resumption, Stored};
use crate::words::counted;
use crate::{Engine, Error, Result, Simulator, report};

pub struct Session<'a> {
    output: &'a Output,
    pub folder: Folder,
    warned: Vec<String>,
    effort: Option<Effort>,
}

type Work<'a> = Box<dyn FnOnce(&mut Folder, &Simulator) -> Result<()> + 'a>;

/// What this process played.
struct Effort {
    battles: u64,
    seconds: f64,
    threads: usize,
    engines: Vec<Engine>,
}

impl<'a> Session<'a> {
    /// Claims the folder for the study's `tables`, its other `files` and its charts.
    pub fn open(
        output: &'a Output,
        manifest: Manifest,
        tables: &[String],
        files: &[String],
    ) -> Result<Self> {
        let charts =
            if output.no_charts { Vec::new() } else { report::file_names(&manifest.study.command) };
        let out = output.destination(&manifest);
        let folder = Folder::claim(&out, manifest, tables, &[files, &charts].concat())?;
        let warned = folder.warnings().to_vec();
        warned.iter().for_each(|warning| terminal::warn(warning));
        Ok(Self { output, folder, warned, effort: None })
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
        resumes: bool,
        work: impl FnOnce(&mut Folder, &Simulator) -> Result<T>,
    ) -> Result<T> {
        let mut done = None;
        let keep = |folder: &mut Folder, simulator: &Simulator| {
            work(folder, simulator).map(|it| done = Some(it))
        };
        self.see_through(simulator, resumes, Box::new(keep))?;
        Ok(done.expect("the work has succeeded"))
    }

    /// Not generic, so that it is compiled once for all commands.
    fn see_through(&mut self, simulator: Simulator, resumes: bool, work: Work) -> Result<()> {
        let bar = progress::bar();
        let simulator = simulator
            .timed()
            .with_stop_flag(signals::stop_flag())
            .with_progress(progress::follower(&bar));
        let start = Instant::now();
        let result = signals::deferred(|| {
            time_estimate::watching(&simulator, &bar, resumes, || {
                work(&mut self.folder, &simulator)
            })
        });
        bar.finish_and_clear();
        self.effort = Some(Effort {
            battles: simulator.played(),
            seconds: start.elapsed().as_secs_f64(),
            threads: simulator.threads(),
            engines: simulator.engines_used(),
        });
        if let Err(Error::Interrupted | Error::Io { .. }) = result
            && self.folder.checkpoint_path().exists()
        {
            let has_rows = !self.folder.manifest().tables.is_empty();
            terminal::note(&format!(
                "the work so far is kept in {}{}",
                self.folder.path().display(),
                if has_rows {
                    ", with finished variants in the files named *.partial.*"
                } else {
                    ""
                },
            ));
        }
        if self.folder.is_unfinished {
            return result;
        }
        let result = result.and_then(|()| simulator.check_not_stopped());
        if let Err(Error::Interrupted) = result {
            terminal::note(&format!("interrupted; {}", time_estimate::after_a_stop(resumes)));
        }
        result
    }

    /// After the tables are committed. `json_tables` are those that `--json` prints.
    pub fn conclude(
        mut self,
        json_tables: &[&str],
        details: &dyn Fn(&Stored) -> Result<String>,
    ) -> Result<Exit> {
        let stored = self.folder.stored();
        let findings = &stored.manifest().findings;
        let Self { output, folder, effort, .. } = &self;
        let path = folder.path().display().to_string();
        if output.json {
            let engines =
                effort.iter().flat_map(|effort| &effort.engines).map(|engine| engine.name());
            let mut about = findings.json();
            about["seed"] = json!(stored.manifest().study.seed);
            about["engine"] = json!(engines.collect::<Vec<_>>().join("+"));
            about["folder"] = json!(path);
            json::print(&about, &stored, json_tables)?;
        } else {
            terminal::headline(&findings.verdict)?;
            let summary = Summary::new(findings, &details(&stored)?, output.verbose);
            let played = effort.iter().filter(|effort| effort.battles > 0);
            let played: String = played.map(|effort| effort.sentence(output.verbose)).collect();
            let page = (!output.no_charts).then(|| folder.path().join(report::PAGE));
            let more = summary.way_to_more(page.as_deref());
            terminal::say(&format!("{summary}\n{played}Results are in {path}\n{more}"))?;
        }
        self.warn(&findings.warnings);
        self.warn(&stored.warnings);
        if !self.output.no_charts {
            let report = report::add_to(&mut self.folder, self.output.drawing.format())?;
            self.warn(&report.warnings);
        }
        self.folder.finish()?;
        Ok(match findings.answered {
            _ if signals::stop_flag().load(Relaxed) => Exit::Interrupted,
            true => Exit::Done,
            false => Exit::Unanswered,
        })
    }
}

/// Tells what an earlier attempt left.
pub fn announce(Resumption { kept, damaged }: Resumption) {
    if damaged {
        terminal::warn(
            "part of the checkpoint is damaged or cut short; those battles are played again",
        );
    }
    if let Some(kept) = kept {
        terminal::note(&format!("resuming after {kept}"));
    }
}

impl Effort {
    fn sentence(&self, is_verbose: bool) -> String {
        let played = format!("Played {} in {:.2} s", counted(self.battles, "battle"), self.seconds);
        if !is_verbose {
            return played + ". ";
        }
        let engine = match self.engines.as_slice() {
            [vector, _] => format!("{vector} engine (scalar for the smallest batches)"),
            engines => format!("{} engine", engines.first().unwrap_or(&Engine::Auto)),
        };
        format!(
            "{played} ({} a second) with the {engine} on {}.\n",
            progress::abbreviated(self.battles as f64 / self.seconds),
            counted(self.threads, "thread"),
        )
    }
}
