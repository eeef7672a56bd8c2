//! Streams one table to CSV and Parquet.
//!
//! The CSV file grows under the name `NAME.partial.csv`, where it can be read whenever the study
//! stops. A Parquet file is unreadable until closed, so it grows out of sight.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::*;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Encoding, ParquetType, Version, WriteOptions,
    array_to_columns, compress,
};

use super::Folder;
use super::csv_text::{defuse, looks_like_formula};
use super::files::{checksum_of, held_open};
use super::work_folder::WorkFolder;
use crate::table::{FrameBuilder, TableSpec};
use crate::{Error, Result};

/// Fewer would make a long sweep's Parquet footer, which stays in memory, grow quickly.
const ROWS_A_GROUP: usize = 1 << 15;
const FEWEST_FOR_A_DICTIONARY: usize = 1 << 12;

/// Without it, Excel reads a CSV file in the local code page, and garbles text beyond ASCII.
const MARK: &[u8] = "\u{feff}".as_bytes();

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

pub(super) fn is_partial(name: &str) -> bool {
    TableFormat::ALL.iter().any(|format| name.ends_with(&format.partial_name("")))
}

/// A table's file under its partial name.
struct PartialFile {
    work: WorkFolder,
    name: String,
    path: PathBuf,
    /// Where it is written while it must not be seen.
    draft: PathBuf,
}

impl PartialFile {
    fn new(folder: &Folder, name: String) -> Self {
        let (path, draft) = (folder.path().join(&name), folder.work.draft(&name));
        Self { work: folder.work.clone(), name, path, draft }
    }

    /// Puts the draft in place. A link that stood there goes, and what it led to stays.
    fn publish(&self) -> Result<()> {
        self.work.announce(&self.name, checksum_of(&self.draft)?)?;
        fs::rename(&self.draft, &self.path).map_err(|error| held_open(&self.path, &error))
    }
}

pub struct TableWriter {
    csv: Option<CsvFile>,
    parquet: Option<ParquetFile>,
}

impl TableWriter {
    pub fn create(folder: &Folder, table: &TableSpec) -> Result<Self> {
        let empty = FrameBuilder::with_specs(table.columns.clone()).take();
        let wanted = |format| folder.formats().contains(&format).then_some(format);
        let partial =
            |format: TableFormat| PartialFile::new(folder, format.partial_name(&table.name));
        let csv = wanted(TableFormat::Csv)
            .map(|format| CsvFile::create(partial(format), &empty, folder.excel));
        let parquet = wanted(TableFormat::Parquet)
            .map(|format| ParquetFile::create(partial(format), empty, folder.metadata()));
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
    partial: PartialFile,
    /// Kept open, or on Windows a spreadsheet could lock it between two appends.
    file: Option<File>,
    /// Of all that it holds.
    checksum: crc32fast::Hasher,
    has_mark: bool,
    /// Kept for its room.
    text: Vec<u8>,
}

impl CsvFile {
    fn create(partial: PartialFile, empty: &DataFrame, always_mark: bool) -> Result<Self> {
        fs::write(&partial.draft, "").map_err(Error::io("write", &partial.draft))?;
        partial.publish()?;
        let (checksum, text) = Default::default();
        let mut csv = Self { partial, file: None, checksum, has_mark: false, text };
        if always_mark {
            csv.mark()?;
        }
        csv.append(empty, true)?;
        Ok(csv)
    }

    fn append(&mut self, rows: &DataFrame, header: bool) -> Result<()> {
        self.text.clear();
        let mut writer = CsvWriter::new(&mut self.text).include_header(header).n_threads(1);
        let written = defused(rows).and_then(|mut rows| writer.finish(&mut rows));
        written.map_err(failure("write", &self.partial.path))?;
        if !self.has_mark && !self.text.is_ascii() {
            self.mark()?;
        }
        let PartialFile { work, name, path, .. } = &self.partial;
        self.checksum.update(&self.text);
        work.announce(name, self.checksum.clone().finalize())?;
        let file = self.file.take().map_or_else(|| File::options().append(true).open(path), Ok);
        let file = self.file.insert(file.map_err(Error::io("write", path))?);
        // One write of whole rows, so that a killed process leaves no torn one.
        file.write_all(&self.text).map_err(Error::io("write", path))
    }

    /// Puts a byte-order mark before all that is written, so that it makes no difference when the
    /// first row that needs one comes.
    fn mark(&mut self) -> Result<()> {
        let PartialFile { path, draft, .. } = &self.partial;
        let copy = || io::copy(&mut MARK.chain(File::open(path)?), &mut File::create(draft)?);
        copy().map_err(Error::io("write", draft))?;
        let rows = std::mem::take(&mut self.checksum);
        self.checksum.update(MARK);
        self.checksum.combine(&rows);
        self.has_mark = true;
        // Another file takes its place.
        self.file = None;
        self.partial.publish()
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
    partial: PartialFile,
    writer: BatchedWriter<BufWriter<File>>,
    waiting: DataFrame,
}

impl ParquetFile {
    fn create(
        partial: PartialFile,
        empty: DataFrame,
        mut metadata: Vec<(String, String)>,
    ) -> Result<Self> {
        // By itself polars marks text as Arrow's string views, which many tools cannot yet work on.
        let schema = polars_parquet::write::schema_to_metadata_key(
            &empty.schema().to_arrow(CompatLevel::oldest()),
        );
        metadata.extend(schema.value.map(|value| (schema.key, value)));
        let file = File::create(&partial.draft).map_err(Error::io("write", &partial.draft))?;
        let writer = ParquetWriter::new(BufWriter::new(file))
            .with_key_value_metadata(Some(KeyValueMetadata::from_static(metadata)))
            .batched(empty.schema())
            .map_err(failure("write", &partial.draft))?;
        Ok(Self { partial, writer, waiting: empty })
    }

    fn append(&mut self, rows: &DataFrame) -> Result<()> {
        self.waiting.vstack_mut(rows).map_err(failure("write", &self.partial.draft))?;
        if self.waiting.height() >= ROWS_A_GROUP { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let empty = self.waiting.clear();
        let group = std::mem::replace(&mut self.waiting, empty);
        let columns = group.materialized_column_iter().zip(self.writer.parquet_schema().fields());
        let pages: PolarsResult<Vec<_>> = columns.map(|(it, field)| pages(it, field)).collect();
        pages
            .and_then(|pages| self.writer.write_row_group(group.height() as u64, &pages))
            .map_err(failure("write", &self.partial.draft))
    }

    fn close(mut self) -> Result<()> {
        if self.waiting.height() > 0 {
            self.write_group()?;
        }
        // This flushes too.
        self.writer.finish().map_err(failure("write", &self.partial.draft))?;
        drop(self.writer);
        self.partial.publish()
    }
}

/// Text goes without a dictionary, which for each row would cost as much to find as a duel to play.
/// So does a short column, as polars takes long to tell whether it needs one. The least and greatest
/// value are slow to find too, and only those of `point` and `battle` let a reader skip rows.
fn pages(column: &Series, field: &ParquetType) -> PolarsResult<Vec<CompressedPage>> {
    let repeats = column.dtype().is_primitive_numeric() && column.len() >= FEWEST_FOR_A_DICTIONARY;
    let encoding = if repeats { Encoding::RleDictionary } else { Encoding::Plain };
    let has_ends = column.dtype().is_integer();
    let statistics =
        StatisticsOptions { min_value: has_ends, max_value: has_ends, ..Default::default() };
    let compression = CompressionOptions::Zstd(None);
    let options =
        WriteOptions { statistics, compression, version: Version::V1, data_page_size: None };
    let array = column.rechunk().to_arrow(0, CompatLevel::newest());
    let pages = array_to_columns(array, field.clone(), options, &[encoding])?.into_iter().flatten();
    pages.map(|page| Ok(compress(page?, Vec::new(), compression)?)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_csv_file_stays_open_between_appends() {
        let folder = tempfile::tempdir().unwrap();
        let (work, name) = (WorkFolder::of(folder.path()), String::from("t.partial.csv"));
        fs::create_dir(work.path()).unwrap();
        let [path, moved] = [&name, "moved.csv"].map(|it| folder.path().join(it));
        let partial = PartialFile { draft: work.draft(&name), work, name, path: path.clone() };
        let rows = |hero: &str| df!("hero" => [hero]).unwrap();
        let mut csv = CsvFile::create(partial, &rows("").clear(), false).unwrap();
        ["ann", "zoë"].into_iter().for_each(|hero| csv.append(&rows(hero), false).unwrap());
        // Now it cannot be opened by its name.
        fs::rename(path, &moved).unwrap();
        csv.append(&rows("bob"), false).unwrap();
        assert_eq!(fs::read_to_string(moved).unwrap(), "\u{feff}hero\nann\nzoë\nbob\n");
    }
}
