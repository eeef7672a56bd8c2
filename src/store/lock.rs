//! One process a folder. The operating system holds the lock, so it dies with its process.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::option;
use crate::{Error, Result};

const FILE_NAME: &str = ".fairfight.lock";

pub struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        // Windows cannot lock a file that is open only to append.
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let file = file.map_err(Error::io("write in", folder))?;
        if !is_free(file.try_lock(), || is_still_named(&file, &path)) {
            return Err(Error::input(format!(
                "another fairfight is working in {}; wait for it, stop it, or choose another {out}",
                folder.display(),
                out = option("out")
            )));
        }
        Ok(Self { path, _held: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays behind blocks nobody.
        let _ = fs::remove_file(&self.path);
    }
}

fn is_free(attempt: Result<(), TryLockError>, is_still_named: impl Fn() -> bool) -> bool {
    match attempt {
        Ok(()) => is_still_named(),
        Err(TryLockError::WouldBlock) => false,
        // Network file systems without locks each fail in their own way. There, shards keep to
        // their own folders.
        Err(TryLockError::Error(_)) => true,
    }
}

/// The last holder may have removed the file between our opening and locking it.
#[cfg(unix)]
fn is_still_named(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_named(_: &File, path: &Path) -> bool {
    path.exists()
}

#[cfg(test)]
mod tests {
    use std::io::{Error, ErrorKind};

    use super::*;

    #[test]
    fn only_another_holder_keeps_a_folder_from_being_used() {
        const ENOLCK: i32 = 37;
        for failure in [Error::from_raw_os_error(ENOLCK), ErrorKind::Unsupported.into()] {
            assert!(is_free(Err(TryLockError::Error(failure)), || true));
        }
        let folder = tempfile::tempdir().unwrap();
        let held = Lock::take(folder.path()).unwrap();
        assert!(Lock::take(folder.path()).is_err());
        drop(held);
        assert!(Lock::take(folder.path()).is_ok());
    }
}
