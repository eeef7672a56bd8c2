//! Operations on whole files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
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
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| {
        // The error worth reporting is the first one.
        let _ = fs::remove_file(&draft);
        Error::io("write", path)(error)
    })
}

/// Which of several renames failed, and why.
pub struct Failure {
    pub index: usize,
    pub error: io::Error,
    /// Whether the earlier ones were all taken back.
    pub is_undone: bool,
}

/// Makes every rename, from the first path to the second, or else none.
pub fn rename_all(renames: &[(PathBuf, PathBuf)]) -> Result<(), Failure> {
    for (index, (from, to)) in renames.iter().enumerate() {
        let made_room = to.parent().map_or(Ok(()), fs::create_dir_all);
        if let Err(error) = made_room.and_then(|()| fs::rename(from, to)) {
            let is_undone =
                renames[..index].iter().rev().all(|(from, to)| fs::rename(to, from).is_ok());
            return Err(Failure { index, error, is_undone });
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
