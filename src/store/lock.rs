//! One process a folder. The operating system holds the lock, so it dies with its process.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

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
        let is_free = match file.try_lock() {
            Ok(()) => is_still_named(&file, &path),
            Err(TryLockError::WouldBlock) => false,
            // Some cluster file systems have no locks. There, shards keep to their own folders.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => true,
            Err(TryLockError::Error(error)) => return Err(Error::io("lock", &path)(error)),
        };
        if !is_free {
            return Err(Error::input(format!(
                "another fairfight is working in {}; wait for it, stop it, or choose another --out",
                folder.display()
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
