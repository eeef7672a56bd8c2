//! `run` and `sweep`: the same battles at every point of a grid. A run is a grid of one point.

mod builders;
mod checkpointed;
mod digest;
mod merge;
mod options;
mod precision;
mod restore;
mod unused;
mod waves;

pub use builders::{Run, Sweep};
pub use options::Request;

pub use crate::table::SweepOptions as Options;

use digest::Digest;
use waves::Waves;

use crate::engine::tally::Detail;
use crate::goal::Goal;
use crate::setting::{Design, Grid};
use crate::store::{Answer, Destination, Folder, Manifest, Results, Stored, Study, Wave};
use crate::study::goals;
use crate::table::{Command, Point, PointTable, Rows};
use crate::verdicts::{AxisNote, Caveat, Findings};
use crate::{Result, Simulator};

/// A checked run or sweep, ready to play.
pub struct Job {
    grid: Grid,
    options: Options,
    /// What is known before any battle.
    opening: Findings,
    /// The command that replays one of its battles, up to that battle's number.
    pub replay_command: Option<String>,
}

impl Job {
    pub fn new(design: &Design, grid: Grid, request: &Request) -> Result<Self> {
        let options = Options::new(design, &grid, request)?;
        let mut opening = Findings::about(&grid.scenario(0)?, options.battles);
        opening.zipped = grid.is_zipped();
        opening.warnings = grid.warnings();
        opening.warnings.extend(goals::unchecked(design, |goal| options.expect.contains(goal)));
        let is_one_point = grid.axes().is_empty() && !options.expect.is_empty();
        opening.notes.extend(goals::place_in_sweep(design).filter(|_| is_one_point).map(|place| {
            format!(
                "[[expect]] is checked at {place} alone; `sweep` checks the file's whole [[sweep]]."
            )
        }));
        opening.axes.extend(grid.axes().iter().map(|axis| AxisNote {
            path: axis.path.clone(),
            file_value: axis.file_value.as_ref().map(ToString::to_string),
        }));
        if request.tables.is_none() && options.points > options::MOST_POINTS_WITH_ALL_TABLES {
            opening
                .notes
                .push(Caveat::OnlySummary(options::MOST_POINTS_WITH_ALL_TABLES).to_string());
        }
        Ok(Self { grid, options, opening, replay_command: None })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn warnings(&self) -> &[String] {
        &self.opening.warnings
    }

    pub fn manifest(&self, design: &Design, seed: u64) -> Manifest {
        let command = if self.grid.axes().is_empty() { Command::Run } else { Command::Sweep };
        Manifest::new(
            Study::new(command(self.options.clone()), seed, design.to_json()),
            &self.grid.trimmed(),
        )
    }

    fn detail(&self) -> Detail {
        let tables = &self.options.tables;
        Detail {
            actions: tables.iter().any(|table| table.needs_actions()),
            records: tables.contains(&PointTable::Battles),
        }
    }

    fn findings(&self, digest: &Digest) -> Result<Findings> {
        let mut findings = digest.findings(self.opening.clone(), self.replay_command.as_deref());
        if let Some(point) = &digest.only_point {
            findings.warnings.extend(unused::warning(&self.grid.scenario(0)?, point));
        }
        Ok(findings)
    }

    /// Plays it all, and keeps the tables in memory.
    fn play(&self, design: &Design, simulator: &Simulator) -> Result<Results> {
        let mut collector = Collector::new(&self.options);
        Waves::new(self, simulator).play(|wave| {
            collector.add(wave);
            Ok(())
        })?;
        let frames = collector.tables.iter_mut().map(|(table, rows)| (table.name(), rows.take()));
        let tables = frames.collect();
        let answer = Answer::new(tables, self.findings(&collector.digest)?);
        Ok(Results::new(self.manifest(design, simulator.seed()), answer))
    }

    fn store(&self, design: &Design, out: &Destination, simulator: &Simulator) -> Result<Stored> {
        let manifest = self.manifest(design, simulator.seed());
        let mut folder = Folder::claim(out, manifest, &self.options.table_names(), &[])?;
        self.play_into(&mut folder, simulator, drop)?;
        folder.finish()
    }
}

/// Turns points, as they finish in order, into rows and a digest.
struct Collector<'a> {
    tables: Vec<(PointTable, Rows)>,
    expect: &'a [Goal],
    digest: Digest<'a>,
}

impl<'a> Collector<'a> {
    fn new(options: &'a Options) -> Self {
        let rows = options.table_specs().into_iter().map(|spec| Rows::with_specs(spec.columns));
        let tables = options.tables.iter().copied().zip(rows).collect();
        Self { tables, expect: &options.expect, digest: Digest::new(options) }
    }

    fn add(&mut self, wave: Wave) {
        wave.finished.into_iter().for_each(|point| self.add_point(point));
        wave.early_records.iter().for_each(|point| self.add_records(point));
    }

    fn add_point(&mut self, point: Point) {
        self.tables.iter_mut().for_each(|(table, rows)| table.add(&point, self.expect, rows));
        self.digest.add(point);
    }

    fn add_records(&mut self, point: &Point) {
        let battles = self.tables.iter_mut().filter(|(table, _)| *table == PointTable::Battles);
        battles.for_each(|(table, rows)| table.add(point, &[], rows));
    }
}
