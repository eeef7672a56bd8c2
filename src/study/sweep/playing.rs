//! Plays a job in memory, or into a result folder so that it can be stopped and resumed.
//!
//! The checkpoint is the only thing that is trusted: it holds the opening findings, then every
//! wave. On resuming, the tables are written again from it.

use super::backfill::Backfill;
use super::collector::Collector;
use super::waves::Waves;
use super::{Job, Options};
use crate::setting::Design;
use crate::store::{Answer, Destination, Folder, Results, Resumption, Stored, TableWriter, Wave};
use crate::table::Point;
use crate::verdicts::{self, Findings};
use crate::words::{counted, grouped};
use crate::{Error, Result, Simulator};

impl Job {
    /// Plays it all, and keeps the tables in memory.
    pub(super) fn play(&self, design: &Design, simulator: &Simulator) -> Result<Results> {
        let mut collector = Collector::new(&self.options);
        Waves::new(self, simulator).play(|wave| {
            collector.add(wave);
            Ok(())
        })?;
        let frames = collector.tables.iter_mut().map(|(table, rows)| (table.name(), rows.take()));
        let tables = frames.collect();
        let answer = Answer::new(tables, self.findings(&collector.summary, simulator.seed())?);
        Ok(Results::new(self.manifest(design, simulator.seed()), answer))
    }

    pub(super) fn store(
        &self,
        design: &Design,
        out: &Destination,
        simulator: &Simulator,
    ) -> Result<Stored> {
        let manifest = self.manifest(design, simulator.seed());
        let mut folder = Folder::claim(out, manifest, &self.options.table_names(), &[])?;
        self.play_into(&mut folder, simulator, drop)?;
        folder.finish()
    }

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
            let backfill = Backfill { options: &self.options, simulator, scenario_of };
            let (mut open, mut version) = (Vec::new(), checkpoint.version());
            while let Some(mut wave) = checkpoint.next_frame::<Wave>()? {
                simulator.check_not_stopped()?;
                (open, version) = (std::mem::take(&mut wave.open), checkpoint.version());
                backfill.restore(&mut wave, version)?;
                files.add(wave)?;
            }
            let summary = &files.collector.summary;
            let finished_points = summary.points();
            let battles = summary.battles() + open.iter().map(|tally| tally.battles).sum::<u64>();
            let points = counted(finished_points, "finished variant");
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
        let findings = self.findings(&files.collector.summary, simulator.seed())?;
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
