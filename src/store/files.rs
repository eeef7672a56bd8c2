//! Operations on whole files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Writes so that the name never stands for half of a file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".fairfight-tmp".as_ref()]);
    let draft = path.with_file_name(name);
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        sync(&file)?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| {
        // The error worth reporting is the first one.
        let _ = fs::remove_file(&draft);
        Error::io("write", path)(error)
    })
}

/// Waits until what was written is on disk, unless the file system has no way to, as SMB shares
/// on macOS and some FUSE mounts don't.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    const CODES: [i32; 2] = [libc::ENOTSUP, libc::ENOTTY];
    /// On Windows, `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    const CODES: [i32; 2] = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// `stem`, `stem-2`, `stem-3` and so on, counting from 1.
pub fn numbered(folder: &Path, stem: &str, number: usize) -> PathBuf {
    folder.join(if number == 1 { stem.into() } else { format!("{stem}-{number}") })
}

/// The first of those that nothing in `folder` is called.
pub fn vacant(folder: &Path, stem: &str) -> PathBuf {
    let mut paths = (1..).map(|number| numbered(folder, stem, number));
    paths.find(|path| path.symlink_metadata().is_err()).expect("a folder is not endless")
}

/// Why one of several renames failed.
pub struct RenameFailure {
    error: Error,
    /// Whether the earlier ones were all taken back.
    pub is_undone: bool,
}

impl From<RenameFailure> for Error {
    fn from(failure: RenameFailure) -> Self {
        failure.error
    }
}

/// Makes every rename, from the first path to the second, or else none. None replaces anything.
pub fn rename_all(renames: &[(PathBuf, PathBuf)]) -> Result<(), RenameFailure> {
    let rename = |from: &Path, to: &Path| {
        if to.symlink_metadata().is_ok() {
            return Err(Error::io("write", to)(ErrorKind::AlreadyExists.into()));
        }
        to.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io("write", to))?;
        fs::rename(from, to).map_err(|error| held_open(from, &error))
    };
    for (index, (from, to)) in renames.iter().enumerate() {
        if let Err(error) = rename(from, to) {
            let is_undone =
                renames[..index].iter().rev().all(|(from, to)| fs::rename(to, from).is_ok());
            return Err(RenameFailure { error, is_undone });
        }
    }
    Ok(())
}

/// For a file that could not be replaced. On Windows, a spreadsheet that shows it is the usual cause.
pub fn held_open(path: &Path, error: &io::Error) -> Error {
    let advice =
        format!("{error}; if it is open in another program, such as Excel, close it and try again");
    Error::io("replace", path)(io::Error::new(error.kind(), advice))
}

pub fn checksum_of(path: &Path) -> Result<u32> {
    let read = || -> io::Result<u32> {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
        loop {
            let bytes = file.fill_buf()?;
            if bytes.is_empty() {
                return Ok(hasher.finalize());
            }
            hasher.update(bytes);
            let len = bytes.len();
            file.consume(len);
        }
    };
    read().map_err(Error::io("read", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_are_all_taken_back_if_one_fails_or_would_replace_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        ["a", "b", "c"].iter().for_each(|name| fs::write(path(name), name).unwrap());
        for (from, to) in [("missing", "d"), ("b", "c")] {
            let failure = rename_all(&[(path("a"), path("new/a")), (path(from), path(to))]);
            assert!(failure.is_err_and(|failure| failure.is_undone));
            assert!(["a", "b", "c"].iter().all(|it| fs::read_to_string(path(it)).unwrap() == *it));
        }
    }

    /// Linux refuses to sync a pipe.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_refusal_to_sync_is_no_failure_but_a_lost_write_is() {
        let pipe = File::from(std::os::fd::OwnedFd::from(io::pipe().unwrap().1));
        assert!(pipe.sync_data().is_err() && sync(&pipe).is_ok());
        let is_excused = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert_eq!([libc::ENOTSUP, libc::EIO, libc::ENOSPC].map(is_excused), [true, false, false]);
    }
}
