//! Turns points, as they finish in order, into rows and a summary.

use super::Options;
use super::running_summary::RunningSummary;
use crate::goal::Goal;
use crate::store::Wave;
use crate::table::{FrameBuilder, Point, PointTable};

pub struct Collector<'a> {
    pub(super) tables: Vec<(PointTable, FrameBuilder)>,
    pub(super) expect: &'a [Goal],
    pub(super) summary: RunningSummary<'a>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let rows =
            options.table_specs().into_iter().map(|spec| FrameBuilder::with_specs(spec.columns));
        let tables = options.tables.iter().copied().zip(rows).collect();
        Self { tables, expect: &options.expect, summary: RunningSummary::new(options) }
    }

    pub(super) fn add(&mut self, wave: Wave) {
        wave.finished.into_iter().for_each(|point| self.add_point(point));
        wave.early_records.iter().for_each(|point| self.add_records(point));
    }

    pub(super) fn add_point(&mut self, point: Point) {
        self.tables.iter_mut().for_each(|(table, rows)| table.add(&point, self.expect, rows));
        self.summary.add(point);
    }

    pub(super) fn add_records(&mut self, point: &Point) {
        let battles = self.tables.iter_mut().filter(|(table, _)| *table == PointTable::Battles);
        battles.for_each(|(table, rows)| table.add(point, &[], rows));
    }
}
