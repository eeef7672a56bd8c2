//! Streams one table to CSV and Parquet.
//!
//! The CSV file grows under the name `NAME.partial.csv`, where it can be read whenever the study
//! stops. A Parquet file is unreadable until closed, so it grows out of sight.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::*;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Encoding, ParquetType, Version, WriteOptions,
    array_to_columns, compress,
};

use super::Folder;
use super::csv_text::{defuse, looks_like_formula};
use crate::table::{Rows, TableSpec};
use crate::{Error, Result};

/// Fewer would make a long sweep's Parquet footer, which stays in memory, grow quickly.
const ROWS_A_GROUP: usize = 1 << 15;

/// A kind of file for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    Csv,
    Parquet,
}

impl TableFormat {
    pub(crate) const ALL: [Self; 2] = [Self::Csv, Self::Parquet];

    pub(super) fn extension(self) -> &'static str {
        ["csv", "parquet"][self as usize]
    }

    pub(super) fn file_name(self, table: &str) -> String {
        format!("{table}.{}", self.extension())
    }

    /// The name of the table of a study that is not finished.
    pub(super) fn partial_name(self, table: &str) -> String {
        format!("{table}.partial.{}", self.extension())
    }
}

pub struct TableWriter {
    csv: Option<CsvFile>,
    parquet: Option<ParquetFile>,
}

impl TableWriter {
    pub fn create(folder: &Folder, table: &TableSpec) -> Result<Self> {
        let empty = Rows::with_specs(table.columns.clone()).take();
        let wanted = |format| folder.formats().contains(&format).then_some(format);
        let partial = |format: TableFormat| folder.path().join(format.partial_name(&table.name));
        let csv = wanted(TableFormat::Csv)
            .map(|format| CsvFile::create(partial(format), &empty, folder.excel));
        let parquet = wanted(TableFormat::Parquet).map(|format| {
            let draft = folder.work_path(&format!("{}.tmp", format.file_name(&table.name)));
            ParquetFile::create(draft, partial(format), empty, folder.metadata())
        });
        Ok(Self { csv: csv.transpose()?, parquet: parquet.transpose()? })
    }

    pub fn append(&mut self, rows: &DataFrame) -> Result<()> {
        if rows.height() == 0 {
            return Ok(());
        }
        self.csv.as_mut().map_or(Ok(()), |csv| csv.append(rows, false))?;
        self.parquet.as_mut().map_or(Ok(()), |parquet| parquet.append(rows))
    }

    /// Leaves whole files under their partial names.
    pub fn close(self) -> Result<()> {
        self.parquet.map_or(Ok(()), ParquetFile::close)
    }
}

pub(super) fn failure(action: &'static str, path: &Path) -> impl FnOnce(PolarsError) -> Error {
    move |error| Error::io(action, path)(io::Error::other(error.to_string()))
}

struct CsvFile {
    path: PathBuf,
    file: File,
    /// Kept for its room.
    text: Vec<u8>,
}

impl CsvFile {
    fn create(path: PathBuf, empty: &DataFrame, excel: bool) -> Result<Self> {
        let mut file = File::create(&path).map_err(Error::io("write", &path))?;
        let mark = if excel { "\u{feff}" } else { "" };
        file.write_all(mark.as_bytes()).map_err(Error::io("write", &path))?;
        let mut csv = Self { path, file, text: Vec::new() };
        csv.append(empty, true)?;
        Ok(csv)
    }

    fn append(&mut self, rows: &DataFrame, header: bool) -> Result<()> {
        let text = &mut self.text;
        text.clear();
        let mut writer = CsvWriter::new(&mut *text).include_header(header).n_threads(1);
        let written = defused(rows).and_then(|mut rows| writer.finish(&mut rows));
        written.map_err(failure("write", &self.path))?;
        // One write of whole rows, so that a killed process leaves no torn one.
        self.file.write_all(text).map_err(Error::io("write", &self.path))
    }
}

fn defused(rows: &DataFrame) -> PolarsResult<DataFrame> {
    let columns = rows.columns().iter().map(|column| match column.try_str() {
        Some(texts) if texts.iter().flatten().any(looks_like_formula) => {
            texts.apply_values(defuse).into_column()
        }
        _ => column.clone(),
    });
    DataFrame::new(rows.height(), columns.collect())
}

struct ParquetFile {
    draft: PathBuf,
    path: PathBuf,
    writer: BatchedWriter<BufWriter<File>>,
    waiting: DataFrame,
}

impl ParquetFile {
    fn create(
        draft: PathBuf,
        path: PathBuf,
        empty: DataFrame,
        mut metadata: Vec<(String, String)>,
    ) -> Result<Self> {
        // By itself polars marks text as Arrow's string views, which many tools cannot yet work on.
        let schema = polars_parquet::write::schema_to_metadata_key(
            &empty.schema().to_arrow(CompatLevel::oldest()),
        );
        metadata.extend(schema.value.map(|value| (schema.key, value)));
        let file = File::create(&draft).map_err(Error::io("write", &draft))?;
        let writer = ParquetWriter::new(BufWriter::new(file))
            .with_key_value_metadata(Some(KeyValueMetadata::from_static(metadata)))
            .batched(empty.schema())
            .map_err(failure("write", &draft))?;
        Ok(Self { draft, path, writer, waiting: empty })
    }

    fn append(&mut self, rows: &DataFrame) -> Result<()> {
        self.waiting.vstack_mut(rows).map_err(failure("write", &self.draft))?;
        if self.waiting.height() >= ROWS_A_GROUP { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let empty = self.waiting.clear();
        let group = std::mem::replace(&mut self.waiting, empty);
        let columns = group.materialized_column_iter().zip(self.writer.parquet_schema().fields());
        let pages: PolarsResult<Vec<_>> = columns.map(|(it, field)| pages(it, field)).collect();
        pages
            .and_then(|pages| self.writer.write_row_group(group.height() as u64, &pages))
            .map_err(failure("write", &self.draft))
    }

    fn close(mut self) -> Result<()> {
        if self.waiting.height() > 0 {
            self.write_group()?;
        }
        // This flushes too.
        self.writer.finish().map_err(failure("write", &self.draft))?;
        drop(self.writer);
        fs::rename(&self.draft, &self.path).map_err(Error::io("write", &self.path))
    }
}

/// Text goes without a dictionary, which for each row would cost as much to find as a duel to play.
fn pages(column: &Series, field: &ParquetType) -> PolarsResult<Vec<CompressedPage>> {
    let is_number = column.dtype().is_primitive_numeric();
    let encoding = if is_number { Encoding::RleDictionary } else { Encoding::Plain };
    let (statistics, compression) = (StatisticsOptions::default(), CompressionOptions::Zstd(None));
    let options =
        WriteOptions { statistics, compression, version: Version::V1, data_page_size: None };
    let array = column.rechunk().to_arrow(0, CompatLevel::newest());
    let pages = array_to_columns(array, field.clone(), options, &[encoding])?.into_iter().flatten();
    pages.map(|page| Ok(compress(page?, Vec::new(), compression)?)).collect()
}
