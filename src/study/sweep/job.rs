//! What a run or sweep is to play.

use super::running_summary::RunningSummary;
use super::{Options, SweepRequest, options, unused_powers};
use crate::Result;
use crate::engine::tally::Detail;
use crate::setting::{Design, Grid};
use crate::store::{Manifest, Study};
use crate::study::goals;
use crate::table::{Command, Point, PointTable};
use crate::verdicts::{AxisNote, Caveat, Findings};

/// A checked run or sweep, ready to play.
pub struct Job {
    pub(super) grid: Grid,
    pub(super) options: Options,
    /// What is known before any battle.
    pub(super) opening: Findings,
    /// The command that replays one of its battles, up to that battle's number.
    pub replay_command: Option<String>,
}

impl Job {
    pub fn new(design: &Design, grid: Grid, request: &SweepRequest) -> Result<Self> {
        let options = Options::new(design, &grid, request)?;
        let mut opening = Findings::about(&grid.scenario(0)?, options.battles);
        opening.zipped = grid.is_zipped();
        opening.warnings = grid.warnings();
        let unchecked =
            goals::unchecked(design, |it| it.is_plain() && options.expect.contains(&it.goal));
        unchecked.into_iter().for_each(|it| it.tell(&mut opening));
        let is_one_point = grid.axes().is_empty() && !options.expect.is_empty();
        opening.notes.extend(goals::place_in_sweep(design).filter(|_| is_one_point).map(|place| {
            format!(
                "The goals are checked at {place} alone; `sweep` checks the file's whole [[sweep]]."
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

    pub(super) fn detail(&self) -> Detail {
        let tables = &self.options.tables;
        Detail {
            actions: tables.iter().any(|table| table.needs_actions()),
            records: tables.contains(&PointTable::Battles),
        }
    }

    pub(super) fn findings(&self, summary: &RunningSummary, seed: u64) -> Result<Findings> {
        let scenario_of = &|point: &Point| self.grid.scenario(point.index);
        let mut findings = summary.findings(
            self.opening.clone(),
            self.replay_command.as_deref(),
            scenario_of,
            seed,
        )?;
        if let Some(point) = &summary.only_point {
            findings.warnings.extend(unused_powers::warnings(&self.grid.scenario(0)?, point));
        }
        Ok(findings)
    }
}
