//! Operations on whole files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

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

pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("remove", path)(error)),
        _ => Ok(()),
    }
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
