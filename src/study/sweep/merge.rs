//! Joins the shards of one sweep into the result that one machine would have written.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use super::checkpointed::{SHARD_FILE, TableFiles};
use super::{Options, Wave};
use crate::store::points::Point;
use crate::store::{Findings, Folder, JournalReader, Manifest, Shard};
use crate::words::listing;
use crate::{Error, Result};

const ROWS_A_WRITE: usize = 1 << 15;

/// A full set of finished shards.
pub struct Merge {
    /// Of the whole sweep.
    pub manifest: Manifest,
    pub options: Options,
    /// By index, each with its own study hash.
    shards: Vec<(PathBuf, String)>,
}

impl Merge {
    /// Fails with every reason why the folders are not one whole sweep.
    pub fn check(folders: &[PathBuf]) -> Result<Self> {
        let mut problems = Vec::new();
        let mut first: Option<(&Path, Manifest, Options, u64)> = None;
        let mut shards = BTreeMap::new();
        for folder in folders {
            let (stored, options, shard) = match read_shard(folder) {
                Err(Error::Input(problem)) => {
                    problems.push(problem.to_string());
                    continue;
                }
                other => other?,
            };
            let study = stored.study.whole();
            let mut whole = Manifest::new(study, stored.command_line, stored.scenario_toml);
            whole.findings.title = stored.findings.title;
            let hash = whole.study_hash.clone();
            let (model, whole, _, count) =
                first.get_or_insert((folder, whole, options, shard.count));
            let (here, there) = (folder.display(), model.display());
            if hash != whole.study_hash {
                problems.push(format!("{here} belongs to another study than {there}: the scenario, options or seed differ"));
            } else if shard.count != *count {
                problems.push(format!(
                    "{here} is one of {} shards, but {there} is one of {count}",
                    shard.count
                ));
            } else if let Some((twin, _)) =
                shards.insert(shard.index, (folder.clone(), stored.study_hash))
            {
                problems.push(format!(
                    "shard {shard} is repeated, in {} and {here}; name it once",
                    twin.display()
                ));
            } else if !stored.complete {
                problems.push(format!(
                    "shard {shard} in {here} is unfinished; run its command again to finish it"
                ));
            }
        }
        if let Some((.., count)) = first {
            let missing = (1..=count).filter(|index| !shards.contains_key(index));
            let missing = listing(missing.map(|index| Shard { index, count }.to_string()), 30);
            if !missing.is_empty() {
                problems.push(format!(
                    "missing: shard {missing}; run each with --shard, and name its folder too"
                ));
            }
        }
        match first {
            Some((_, manifest, options, _)) if problems.is_empty() => {
                Ok(Self { manifest, options, shards: shards.into_values().collect() })
            }
            _ => Err(Error::input(format!(
                "cannot merge these folders:\n- {}",
                problems.join("\n- ")
            ))),
        }
    }

    pub fn write_into(&self, folder: &mut Folder) -> Result<()> {
        let sources = self.shards.iter().map(|(folder, hash)| Source::open(folder, hash));
        let mut sources = sources.collect::<Result<Vec<_>>>()?;
        let opening = sources[0].opening.clone();
        folder.describe(self.options.table_specs(), opening.clone())?;
        let mut files = TableFiles::create(folder, &self.options)?;
        for index in 0..self.options.points {
            let owner = Shard::owning(index, self.shards.len() as u64);
            loop {
                let piece = sources[owner.index as usize - 1].next_piece(index)?;
                let is_last = matches!(piece, Piece::Finished(_));
                match piece {
                    Piece::Records(point) => files.collector.add_records(&point),
                    Piece::Finished(point) => files.collector.add_point(point),
                }
                if files.waiting_rows() >= ROWS_A_WRITE {
                    files.flush()?;
                }
                if is_last {
                    break;
                }
            }
        }
        let findings = files.collector.digest.findings(opening, None);
        files.close()?;
        folder.commit(findings, None)
    }
}

/// A shard's manifest, the options of the whole sweep, and which shard it is.
fn read_shard(folder: &Path) -> Result<(Manifest, Options, Shard)> {
    let manifest = Manifest::load(folder)?;
    match serde_json::from_value::<Options>(manifest.study.options.clone()) {
        Ok(options @ Options { shard: Some(shard), .. })
            if shard.to_string().parse() == Ok(shard) =>
        {
            Ok((manifest, Options { shard: None, ..options }, shard))
        }
        _ => Err(Error::input(format!(
            "{} is not a shard: only `sweep --shard` writes those",
            folder.display()
        ))),
    }
}

enum Piece {
    Records(Point),
    Finished(Point),
}

struct Source<'a> {
    folder: &'a Path,
    reader: JournalReader,
    opening: Findings,
    pieces: VecDeque<Piece>,
}

impl<'a> Source<'a> {
    fn open(folder: &'a Path, study_hash: &str) -> Result<Self> {
        let mut reader = JournalReader::open(&folder.join(SHARD_FILE), study_hash)?;
        let opening = reader.next_frame()?.ok_or_else(|| damaged(folder))?;
        Ok(Self { folder, reader, opening, pieces: VecDeque::new() })
    }

    fn next_piece(&mut self, index: u64) -> Result<Piece> {
        loop {
            match self.pieces.pop_front() {
                Some(Piece::Records(point) | Piece::Finished(point)) if point.index != index => {
                    return Err(damaged(self.folder));
                }
                Some(piece) => return Ok(piece),
                None => {
                    let wave: Wave =
                        self.reader.next_frame()?.ok_or_else(|| damaged(self.folder))?;
                    self.pieces.extend(wave.finished.into_iter().map(Piece::Finished));
                    self.pieces.extend(wave.early_records.map(Piece::Records));
                }
            }
        }
    }
}

fn damaged(folder: &Path) -> Error {
    Error::input(format!(
        "{} is missing or damaged; copy the shard's folder again, or run the shard again",
        folder.join(SHARD_FILE).display()
    ))
}
