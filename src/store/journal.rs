//! The checkpoint file: frames that are only ever appended, so a kill can harm only the last.
//!
//! After [`MAGIC`] and the format version, each frame is its length, a CRC-32 and a postcard
//! value. The CRC also covers the study's hash and the frame's offset, so a frame from another
//! study or another place fails too. Where a later release has gone on with the file, a frame that
//! repeats the header gives the version of those after it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::sync;
use super::format::{FORMAT_VERSION, JournalFrame};
use super::manifest::refuse_newer;
use crate::{Error, Result};

const MAGIC: &[u8; 12] = b"fairfight\0ck";
const HEADER_BYTES: u64 = 20;
const FRAME_HEADER_BYTES: u64 = 8;
const SYNC_EVERY: Duration = Duration::from_secs(3);

fn header(version: u32) -> Vec<u8> {
    // The version stands twice, inverted, so that damage is not taken for a newer version.
    [MAGIC.as_slice(), &version.to_le_bytes(), &(!version).to_le_bytes()].concat()
}

fn version_in(bytes: &[u8]) -> Option<u32> {
    let version = u32::from_le_bytes(*bytes.get(MAGIC.len()..)?.first_chunk()?);
    (bytes == header(version)).then_some(version)
}

fn checksum(study_hash: &str, offset: u64, payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(study_hash.as_bytes());
    hasher.update(&offset.to_le_bytes());
    hasher.update(payload);
    hasher.finalize()
}

/// It keeps no file open, as `merge` has one for each shard and macOS allows 256 open files.
pub struct JournalReader {
    path: PathBuf,
    study_hash: String,
    version: u32,
    len: u64,
    sound_bytes: u64,
}

impl JournalReader {
    /// A missing file reads as an empty one.
    pub fn open(path: &Path, study_hash: &str) -> Result<Self> {
        let (path, study_hash) = (path.to_owned(), study_hash.to_owned());
        let mut reader = Self { path, study_hash, version: FORMAT_VERSION, len: 0, sound_bytes: 0 };
        reader.len = match reader.path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(reader),
            found => found.map_err(Error::io("read", &reader.path))?.len(),
        };
        let version = reader.read_bytes(0, HEADER_BYTES)?.and_then(|found| version_in(&found));
        refuse_newer(&reader.path, version.unwrap_or(0).into())?;
        if let Some(version @ 1..) = version {
            (reader.version, reader.sound_bytes) = (version, HEADER_BYTES);
        }
        Ok(reader)
    }

    /// The next frame, or `None` at the end or at the first damage.
    pub fn next_frame<T: JournalFrame>(&mut self) -> Result<Option<T>> {
        let start = self.sound_bytes;
        let head = self.read_bytes(start, FRAME_HEADER_BYTES)?.filter(|_| start >= HEADER_BYTES);
        let Some(head) = head else { return Ok(None) };
        let [len, sum] = [0, 4].map(|at| u32::from_le_bytes(std::array::from_fn(|i| head[at + i])));
        let Some(payload) = self.read_bytes(start + FRAME_HEADER_BYTES, len.into())? else {
            return Ok(None);
        };
        if sum != checksum(&self.study_hash, start, &payload) {
            return Ok(None);
        }
        if let Some(version) = version_in(&payload) {
            refuse_newer(&self.path, version.into())?;
            self.version = version;
            self.sound_bytes += FRAME_HEADER_BYTES + u64::from(len);
            return self.next_frame();
        }
        // This is no damage, so it must not be cut off and played again.
        let frame = T::read(self.version, &payload).map_err(|error| {
            Error::input(format!(
                "{} is whole, but this fairfight cannot read it ({error}); use the fairfight that \
                 wrote it, or delete it to play its battles again",
                self.path.display()
            ))
        })?;
        self.sound_bytes += FRAME_HEADER_BYTES + u64::from(len);
        Ok(Some(frame))
    }

    /// `None` if the file ends too soon.
    fn read_bytes(&self, start: u64, count: u64) -> Result<Option<Vec<u8>>> {
        let read = || {
            let (mut file, mut bytes) = (File::open(&self.path)?, vec![0; count as usize]);
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        (start + count <= self.len).then(read).transpose().map_err(Error::io("read", &self.path))
    }

    /// The format of the last frame that was read.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// After the last frame: whether the file goes on with something that cannot be trusted.
    pub fn is_damaged(&self) -> bool {
        self.sound_bytes < self.len
    }

    /// Drops whatever was not read, to go on from there.
    pub fn into_writer(self) -> Result<JournalWriter> {
        let Self { path, study_hash, sound_bytes, version, .. } = self;
        let open = || -> io::Result<File> {
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            file.set_len(sound_bytes)?;
            file.seek(SeekFrom::End(0))?;
            if sound_bytes == 0 {
                file.write_all(&header(FORMAT_VERSION))?;
            }
            Ok(file)
        };
        let file = open().map_err(Error::io("write", &path))?;
        let len = sound_bytes.max(HEADER_BYTES);
        let mut writer = JournalWriter { path, study_hash, file, len, synced: Instant::now() };
        if version < FORMAT_VERSION {
            writer.write(&header(FORMAT_VERSION)).map_err(Error::io("write", &writer.path))?;
        }
        Ok(writer)
    }
}

pub struct JournalWriter {
    path: PathBuf,
    study_hash: String,
    file: File,
    len: u64,
    synced: Instant,
}

impl JournalWriter {
    pub fn append(&mut self, frame: &impl JournalFrame) -> Result<()> {
        let payload = postcard::to_stdvec(frame).map_err(io::Error::other);
        payload.and_then(|payload| self.write(&payload)).map_err(Error::io("write", &self.path))
    }

    fn write(&mut self, payload: &[u8]) -> io::Result<()> {
        // Writing to a file whose folder has vanished would succeed, and be lost.
        self.path.metadata()?;
        let len = u32::try_from(payload.len()).map_err(io::Error::other)?;
        let sum = checksum(&self.study_hash, self.len, payload);
        self.file.write_all(&[&len.to_le_bytes(), &sum.to_le_bytes(), payload].concat())?;
        self.len += FRAME_HEADER_BYTES + u64::from(len);
        if self.synced.elapsed() >= SYNC_EVERY {
            sync(&self.file)?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const FRAMES: [&str; 3] = ["one", "two", "three"];

    impl JournalFrame for String {
        type V1 = Self;
        type V2 = Self;
        type V3 = Self;
    }

    fn read_all(path: &Path, study_hash: &str) -> (Vec<String>, JournalReader) {
        let mut reader = JournalReader::open(path, study_hash).unwrap();
        (std::iter::from_fn(|| reader.next_frame().unwrap()).collect(), reader)
    }

    fn complete(path: &Path) {
        let (frames, reader) = read_all(path, "study");
        assert_eq!(frames, FRAMES[..frames.len()]);
        let mut writer = reader.into_writer().unwrap();
        FRAMES[frames.len()..].iter().for_each(|frame| writer.append(&frame.to_string()).unwrap());
    }

    #[test]
    fn any_cut_or_flipped_byte_is_noticed_and_can_be_redone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        complete(&path);
        let whole = fs::read(&path).unwrap();
        assert_eq!(read_all(&path, "study").0, FRAMES);
        assert!(read_all(&path, "another study").0.is_empty());

        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            for damaged in [&whole[..at], &flipped] {
                fs::write(&path, damaged).unwrap();
                assert!(read_all(&path, "study").0.len() < FRAMES.len());
                complete(&path);
                assert_eq!(fs::read(&path).unwrap(), whole);
            }
        }
    }

    #[test]
    fn a_whole_frame_of_another_shape_is_an_error_and_not_damage() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        complete(&path);
        let error = JournalReader::open(&path, "study")
            .unwrap()
            .next_frame::<crate::store::Wave>()
            .unwrap_err();
        assert!(error.to_string().contains("is whole, but"));
    }

    #[test]
    fn each_frame_is_read_in_the_version_that_it_was_written_in() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        complete(&path);
        let frames = fs::read(&path).unwrap().split_off(HEADER_BYTES as usize);
        fs::write(&path, [header(1), frames].concat()).unwrap();
        read_all(&path, "study").1.into_writer().unwrap().append(&"four".to_owned()).unwrap();

        let mut reader = JournalReader::open(&path, "study").unwrap();
        let next = || reader.next_frame::<String>().unwrap().map(|_| reader.version());
        assert_eq!(Vec::from_iter(std::iter::from_fn(next)), [1, 1, 1, FORMAT_VERSION]);
    }

    #[test]
    fn a_newer_version_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        fs::write(&path, header(FORMAT_VERSION + 1)).unwrap();
        let error = JournalReader::open(&path, "study").err().unwrap();
        assert!(error.to_string().contains("upgrade to a newer fairfight"));
    }
}
