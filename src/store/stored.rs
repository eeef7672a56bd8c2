//! Reads a result folder back, in batches of rows and only the columns asked for.

use std::fs::File;
use std::path::{Path, PathBuf};

use polars::prelude::*;

use super::csv_text::restore;
use super::files::checksum_of;
use super::{Manifest, Results, TableFormat, manifest};
use crate::table::{
    Cell, ColumnSpec, ColumnType, Command, FrameBuilder, Shard, SummaryRow, TableSpec, Tables,
};
use crate::{Error, Result};

const ROWS_A_BATCH: usize = 1 << 15;

/// A result folder, to read or to draw.
#[derive(Clone, Debug)]
pub struct Stored {
    pub(crate) folder: PathBuf,
    manifest: Manifest,
    /// The manifest's tables, where results in memory stand in for a folder.
    frames: Option<Vec<DataFrame>>,
    /// What writing it did to the files that were there.
    pub(crate) warnings: Vec<String>,
}

impl Stored {
    /// Opens what the library or a command of this or an earlier release wrote.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::in_folder(folder.as_ref(), Manifest::load(folder.as_ref())?))
    }

    pub(super) fn in_folder(folder: &Path, manifest: Manifest) -> Self {
        Self { folder: folder.to_owned(), manifest, frames: None, warnings: Vec::new() }
    }

    pub(crate) fn in_memory(results: &Results) -> Self {
        let (manifest, frames) = (results.manifest.clone(), Some(results.frames.clone()));
        Self { folder: "memory".into(), manifest, frames, warnings: Vec::new() }
    }

    /// As [`Results::verdict`], without reading any table.
    pub fn verdict(&self) -> &str {
        &self.manifest.findings.verdict
    }

    /// Reads every table into memory. Fails if the study is unfinished.
    pub fn results(&self) -> Result<Results> {
        if !self.manifest.complete {
            let folder = self.folder.display();
            return Err(Error::input(format!("{folder} is unfinished; play it again to go on")));
        }
        let read = |table: &TableSpec| {
            let mut whole = FrameBuilder::with_specs(table.columns.clone()).take();
            self.scan(&table.name, &[], |batch| {
                whole
                    .vstack_mut_owned(batch)
                    .map(drop)
                    .map_err(|why| self.damaged(&table.name, &why))
            })?;
            whole.rechunk_mut();
            Ok(whole)
        };
        let frames = self.manifest.tables.iter().map(read).collect::<Result<_>>()?;
        let inputs = vec![self.folder.join(manifest::FILE_NAME)];
        let manifest = Manifest { inputs, ..self.manifest.clone() };
        Ok(Results { manifest, frames, files: Vec::new() })
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub(crate) fn has(&self, table: &str) -> bool {
        let is_listed = self.manifest.tables.iter().any(|spec| spec.name == table);
        is_listed && (self.manifest.complete || self.locate(table).is_some())
    }

    /// Visits the named columns of a table, or all if none is named, a batch of rows at a time.
    /// A point's rows may span two batches.
    pub(crate) fn scan(
        &self,
        table: &str,
        columns: &[&str],
        mut visit: impl FnMut(DataFrame) -> Result<()>,
    ) -> Result<()> {
        let place = self.manifest.tables.iter().position(|spec| spec.name == table);
        if let Some((frames, place)) = self.frames.as_ref().zip(place) {
            return match columns {
                [] => visit(frames[place].clone()),
                _ => visit(
                    frames[place]
                        .select(columns.iter().copied())
                        .map_err(|why| self.damaged(table, &why))?,
                ),
            };
        }
        match self.find(table, columns)? {
            (TableFormat::Parquet, path, specs) => {
                self.scan_parquet(table, &path, &specs, &mut visit)
            }
            (TableFormat::Csv, path, specs) => self.scan_csv(table, &path, &specs, &mut visit),
        }
    }

    fn locate(&self, table: &str) -> Option<(TableFormat, PathBuf, &TableSpec)> {
        let spec = self.manifest.tables.iter().find(|spec| spec.name == table)?;
        let is_usable = |name: &str| {
            let (path, expected) = (
                self.folder.join(name),
                self.manifest.checksums.get(name).filter(|_| self.manifest.complete),
            );
            self.manifest.files.iter().any(|ours| ours == name)
                && path.is_file()
                && expected.is_none_or(|&sum| checksum_of(&path).is_ok_and(|found| found == sum))
        };
        // After a kill, only the partial CSV file is up to date.
        let candidates = if self.manifest.complete {
            [TableFormat::Parquet, TableFormat::Csv].map(|format| (format, format.file_name(table)))
        } else {
            [TableFormat::Csv, TableFormat::Parquet]
                .map(|format| (format, format.partial_name(table)))
        };
        let (format, name) = candidates.into_iter().find(|(_, name)| is_usable(name))?;
        Some((format, self.folder.join(name), spec))
    }

    /// The files of tables that are there, but not as they were written.
    pub(crate) fn changed_files(&self) -> Vec<PathBuf> {
        let tables = self.manifest.tables.iter().filter(|_| self.manifest.complete);
        let names = tables.flat_map(|table| TableFormat::ALL.map(|it| it.file_name(&table.name)));
        let changed = names.filter_map(|name| {
            let (path, recorded) = (self.folder.join(&name), self.manifest.checksums.get(&name)?);
            (checksum_of(&path).ok()? != *recorded).then_some(path)
        });
        changed.collect()
    }

    /// Without a checksum, a cut shows in the points that are missing.
    fn check_not_cut(&self, table: &str, points: u64) -> Result<()> {
        let Command::Sweep(options) = &self.manifest.study.command else { return Ok(()) };
        let planned = options.shard.unwrap_or(Shard::WHOLE).len(options.points);
        if self.manifest.complete && table == SummaryRow::TABLE.name && points != planned {
            return Err(
                self.damaged(table, &format!("it has {points} rows for {planned} variants"))
            );
        }
        Ok(())
    }

    fn find(
        &self,
        table: &str,
        columns: &[&str],
    ) -> Result<(TableFormat, PathBuf, Vec<ColumnSpec>)> {
        let (format, path, spec) = self
            .locate(table)
            .ok_or_else(|| self.damaged(table, &"its files are missing or changed"))?;
        if columns.is_empty() {
            return Ok((format, path, spec.columns.clone()));
        }
        let specs = columns.iter().map(|&name| {
            let found = spec.columns.iter().find(|column| column.name == name);
            found.cloned().ok_or_else(|| self.lacks(table, name))
        });
        Ok((format, path, specs.collect::<Result<_>>()?))
    }

    fn scan_parquet(
        &self,
        table: &str,
        path: &Path,
        specs: &[ColumnSpec],
        visit: &mut dyn FnMut(DataFrame) -> Result<()>,
    ) -> Result<()> {
        let open = || File::open(path).map(ParquetReader::new).map_err(Error::io("read", path));
        let damaged = |why: PolarsError| self.damaged(table, &why);
        let metadata = open()?.get_metadata().map_err(damaged)?.clone();
        let names: Vec<_> = specs.iter().map(|column| column.name.clone()).collect();
        let mut first = 0;
        for group in &metadata.row_groups {
            let mut reader =
                open()?.with_columns(Some(names.clone())).read_parallel(ParallelStrategy::None);
            reader.set_metadata(metadata.clone());
            let batch = reader.with_slice(Some((first, group.num_rows()))).finish();
            let batch = batch.and_then(|batch| batch.select(&names)).map_err(damaged)?;
            if TableSpec::of(table, &batch).columns != specs {
                return Err(
                    self.damaged(table, &"its columns have other types than the manifest says")
                );
            }
            visit(batch)?;
            first += group.num_rows();
        }
        Ok(())
    }

    fn scan_csv(
        &self,
        table: &str,
        path: &Path,
        specs: &[ColumnSpec],
        visit: &mut dyn FnMut(DataFrame) -> Result<()>,
    ) -> Result<()> {
        let mut reader =
            csv::Reader::from_reader(File::open(path).map_err(Error::io("read", path))?);
        let header = reader.headers().map_err(|why| self.damaged(table, &why))?;
        let places = specs.iter().map(|column| {
            header
                .iter()
                .position(|name| name == column.name)
                .ok_or_else(|| self.lacks(table, &column.name))
        });
        let places = places.collect::<Result<Vec<_>>>()?;

        let (mut rows, mut record) =
            (FrameBuilder::with_specs(specs.to_vec()), csv::StringRecord::new());
        for read in 0.. {
            match reader.read_record(&mut record) {
                Ok(true) => {}
                Ok(false) => {
                    self.check_not_cut(table, read)?;
                    break;
                }
                // A full disk can tear the last row of an unfinished table.
                Err(_) if !self.manifest.complete => break,
                Err(why) => return Err(self.damaged(table, &why)),
            }
            let cells = specs.iter().zip(&places).map(|(column, &place)| {
                parse_cell(&record[place], column.kind).ok_or_else(|| {
                    let line = record.position().map_or(0, csv::Position::line);
                    self.damaged(
                        table,
                        &format!("line {line} has {:?} under {}", &record[place], column.name),
                    )
                })
            });
            rows.push(&cells.collect::<Result<Vec<_>>>()?);
            if rows.len() == ROWS_A_BATCH {
                visit(rows.take())?;
            }
        }
        if rows.len() > 0 { visit(rows.take()) } else { Ok(()) }
    }

    fn lacks(&self, table: &str, column: &str) -> Error {
        self.damaged(table, &format!("it has no column {column}"))
    }

    pub(crate) fn damaged(&self, table: &str, why: &dyn std::fmt::Display) -> Error {
        Error::input(format!(
            "the {table} table in {} cannot be read ({why}); restore it, or delete it and run its command again",
            self.folder.display()
        ))
    }
}

impl Tables for Stored {
    fn batches(
        &self,
        table: &str,
        columns: &[&str],
        visit: &mut dyn FnMut(&DataFrame) -> Result<()>,
    ) -> Result<()> {
        if self.has(table) { self.scan(table, columns, |batch| visit(&batch)) } else { Ok(()) }
    }
}

fn parse_cell(text: &str, kind: ColumnType) -> Option<Cell<'_>> {
    Some(match kind {
        _ if text.is_empty() => Cell::Null,
        ColumnType::Int => Cell::Int(text.parse().ok()?),
        ColumnType::Real => Cell::Real(text.parse().ok()?),
        ColumnType::Bool => Cell::Bool(text.to_ascii_lowercase().parse().ok()?),
        ColumnType::Text => restore(text).into(),
    })
}
