//! The folders of one study's shards, checked to be all there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::SHARD_FILE;
use super::{JournalReader, Manifest};
use crate::error::option;
use crate::table::Shard;
use crate::words::listing;
use crate::{Error, Result};

/// A full set of finished shards.
pub struct Shards {
    /// Of the whole study.
    pub manifest: Manifest,
    /// By index.
    pub parts: Vec<ShardFolder>,
}

pub struct ShardFolder {
    pub path: PathBuf,
    study_hash: String,
}

impl Shards {
    /// Fails with every reason why the folders are not one whole study. A folder of shards
    /// stands for them all, as Windows doesn't expand `*`.
    pub fn check(folders: &[PathBuf]) -> Result<Self> {
        let (mut problems, mut first, mut parts) = (Vec::new(), None, BTreeMap::new());
        let folders: Vec<_> = folders.iter().flat_map(|folder| shards_in(folder)).collect();
        for folder in &folders {
            let here = folder.display();
            let stored = match Manifest::load(folder) {
                Err(Error::Input(problem)) => {
                    problems.push(problem.message().to_owned());
                    continue;
                }
                other => other?,
            };
            let is_sound = |shard: &Shard| shard.to_string().parse() == Ok(*shard);
            let Some(shard) = stored.study.shard().filter(is_sound) else {
                problems.push(format!(
                    "{here} is not a shard: only {shard} writes those",
                    shard = option("shard")
                ));
                continue;
            };
            let whole = stored.whole();
            let hash = whole.study_hash.clone();
            let (there, whole, count) = first.get_or_insert((folder.display(), whole, shard.count));
            let part = ShardFolder { path: folder.clone(), study_hash: stored.study_hash };
            if hash != whole.study_hash {
                problems.push(format!(
                    "{here} was played with another scenario, seed or options than {there}"
                ));
            } else if shard.count != *count {
                problems.push(format!(
                    "{here} is one of {} shards, but {there} is one of {count}",
                    shard.count
                ));
            } else if let Some(twin) = parts.insert(shard.index, part) {
                problems.push(format!(
                    "shard {shard} is repeated, in {} and {here}; name it once",
                    twin.path.display()
                ));
            } else if !stored.complete {
                problems.push(format!(
                    "shard {shard} in {here} is unfinished; run its command again to finish it"
                ));
            }
        }
        if let Some((.., count)) = first {
            let missing = (1..=count).filter(|index| !parts.contains_key(index));
            let missing = listing(missing.map(|index| Shard { index, count }.to_string()), 30);
            if !missing.is_empty() {
                problems.push(format!(
                    "missing: shard {missing}; run each with {shard}, and name its folder too",
                    shard = option("shard")
                ));
            }
        }
        match first {
            Some((_, mut manifest, _)) if problems.is_empty() => {
                manifest.inputs = folders.iter().map(|folder| folder.join(SHARD_FILE)).collect();
                Ok(Self { manifest, parts: parts.into_values().collect() })
            }
            _ => Err(Error::input(format!(
                "cannot merge these folders:\n- {}",
                problems.join("\n- ")
            ))),
        }
    }
}

/// The folder itself, unless it is no shard and has shards in it.
fn shards_in(folder: &Path) -> Vec<PathBuf> {
    let is_shard = |path: &Path| Manifest::load(path).is_ok_and(|it| it.study.shard().is_some());
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut inner: Vec<_> = entries.map(|entry| entry.path()).filter(|it| is_shard(it)).collect();
    inner.sort();
    if inner.is_empty() || is_shard(folder) { vec![folder.to_owned()] } else { inner }
}

impl ShardFolder {
    /// The checkpoint that the shard finished with.
    pub fn journal(&self) -> Result<JournalReader> {
        let path = self.path.join(SHARD_FILE);
        if path.is_file() {
            JournalReader::open(&path, &self.study_hash)
        } else {
            Err(self.damaged())
        }
    }

    pub fn damaged(&self) -> Error {
        Error::input(format!(
            "{} is missing or damaged; copy the shard's folder again, or delete it and run the shard again",
            self.path.join(SHARD_FILE).display()
        ))
    }
}
