//! Plays a job into a result folder, so that it can be stopped at any moment and resumed.
//!
//! The checkpoint is the only thing that is trusted: it holds the opening findings, then every
//! wave. On resuming, the tables are written again from it.

use super::restore::Restorer;
use super::{Collector, Job, Options, Waves};
use crate::store::{Folder, Resumption, TableWriter, Wave};
use crate::table::Point;
use crate::verdicts::{self, Findings};
use crate::words::{counted, grouped};
use crate::{Error, Result, Simulator};

impl Job {
    /// Plays what is left to play, and commits the tables. `announce` hears of an earlier attempt.
    pub fn play_into(
        &self,
        folder: &mut Folder,
        simulator: &Simulator,
        announce: impl FnOnce(Resumption),
    ) -> Result<()> {
        let mut checkpoint = folder.journal()?;
        let has_opening = checkpoint.next_frame::<Findings>()?.is_some();
        let verdict = verdicts::run::unfinished();
        folder
            .describe(self.options.table_specs(), Findings { verdict, ..self.opening.clone() })?;
        let mut files = TableFiles::create(folder, &self.options)?;

        let play = |files: &mut TableFiles<'_>| {
            let scenario_of = &|point: &Point| self.grid.scenario(point.index);
            let restorer = Restorer { options: &self.options, simulator, scenario_of };
            let (mut open, mut version) = (Vec::new(), checkpoint.version());
            while let Some(mut wave) = checkpoint.next_frame::<Wave>()? {
                simulator.check_not_stopped()?;
                (open, version) = (std::mem::take(&mut wave.open), checkpoint.version());
                restorer.restore(&mut wave, version)?;
                files.add(wave)?;
            }
            let digest = &files.collector.digest;
            let finished_points = digest.points();
            let battles = digest.battles() + open.iter().map(|tally| tally.battles).sum::<u64>();
            let points = counted(finished_points, "finished point");
            let kept = (battles > 0).then(|| format!("{} battles and {points}", grouped(battles)));
            announce(Resumption { kept, damaged: checkpoint.is_damaged() });

            let mut checkpoint = checkpoint.into_writer()?;
            if !has_opening {
                checkpoint.append(&self.opening)?;
            }
            let mut waves = Waves::new(self, simulator);
            waves.resume(finished_points, open, version)?;
            waves.play(|wave| {
                checkpoint.append(&wave)?;
                files.add(wave)
            })
        };
        match play(&mut files) {
            Ok(()) => {}
            Err(Error::Interrupted) => return files.close().and(Err(Error::Interrupted)),
            Err(error) => return Err(error),
        }
        let findings = self.findings(&files.collector.digest)?;
        files.close()?;
        folder.commit(findings, &Vec::new())
    }
}

/// A job's tables on their way to disk.
pub(super) struct TableFiles<'a> {
    pub collector: Collector<'a>,
    writers: Vec<TableWriter>,
}

impl<'a> TableFiles<'a> {
    pub fn create(folder: &Folder, options: &'a Options) -> Result<Self> {
        let writers =
            options.table_specs().into_iter().map(|spec| TableWriter::create(folder, &spec));
        Ok(Self { collector: Collector::new(options), writers: writers.collect::<Result<_>>()? })
    }

    fn add(&mut self, wave: Wave) -> Result<()> {
        self.collector.add(wave);
        self.flush()
    }

    pub fn waiting_rows(&self) -> usize {
        self.collector.tables.iter().map(|(_, rows)| rows.len()).sum()
    }

    pub fn flush(&mut self) -> Result<()> {
        let tables = self.collector.tables.iter_mut().zip(&mut self.writers);
        let mut waiting = tables.filter(|((_, rows), _)| rows.len() > 0);
        waiting.try_for_each(|((_, rows), writer)| writer.append(&rows.take()))
    }

    pub fn close(mut self) -> Result<()> {
        self.flush()?;
        self.writers.into_iter().try_for_each(TableWriter::close)
    }
}
