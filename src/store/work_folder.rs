//! The hidden folder of a study in progress: its manifest, its checkpoint, and drafts of its files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{manifest, short_hash};
use crate::{Error, Result};

#[derive(Clone)]
pub struct WorkFolder(PathBuf);

impl WorkFolder {
    pub fn of(result_folder: &Path) -> Self {
        Self(result_folder.join(".unfinished"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Named for the study, so that `--force` leaves another's alone until it has finished.
    pub fn checkpoint(&self, study_hash: &str) -> PathBuf {
        self.0.join(format!("checkpoint-{study_hash}.bin"))
    }

    pub fn draft(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.tmp"))
    }

    fn checksum_log(&self, name: &str) -> PathBuf {
        self.draft(&format!("checksums-{}", short_hash(name)))
    }

    /// Records the checksum that the result folder's file `name` is about to have. So the file is
    /// known to be fairfight's whenever the process is killed.
    pub fn announce(&self, name: &str, checksum: u32) -> Result<()> {
        let log = self.checksum_log(name);
        let file = File::options().create(true).append(true).open(&log);
        file.and_then(|mut file| file.write_all(&checksum.to_le_bytes()))
            .map_err(Error::io("write", &log))
    }

    /// The last checksum that was announced for `name`, and the one before it.
    pub fn announced(&self, name: &str) -> Vec<u32> {
        let log = fs::read(self.checksum_log(name)).unwrap_or_default();
        log.as_rchunks().1.iter().rev().take(2).copied().map(u32::from_le_bytes).collect()
    }

    /// Leaves whatever else was put there, and then the folder too.
    pub fn remove(&self) -> Result<()> {
        for entry in fs::read_dir(&self.0).map_err(Error::io("remove", &self.0))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_checkpoint = name.starts_with("checkpoint-") && name.ends_with(".bin");
            let is_draft = name.ends_with(".tmp") || name.ends_with(".fairfight-tmp");
            if is_checkpoint || is_draft || name == manifest::FILE_NAME {
                fs::remove_file(entry.path()).map_err(Error::io("remove", &entry.path()))?;
            }
        }
        let _ = fs::remove_dir(&self.0);
        Ok(())
    }
}
