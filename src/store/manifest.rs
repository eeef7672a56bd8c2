//! `manifest.json`: what a result folder holds, and how to get it again.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::format::FORMAT_VERSION;
use super::{Study, write_atomically};
use crate::table::TableSpec;
use crate::verdicts::Findings;
use crate::{Design, Error, Result};

pub const FILE_NAME: &str = "manifest.json";
const PROGRAM: &str = "fairfight";

/// Fails if what is at `path` was written in a format that only a later release knows.
pub(super) fn refuse_newer(path: &Path, version: u64) -> Result<()> {
    if version <= FORMAT_VERSION.into() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} is in format version {version}, and this fairfight knows versions up to \
         {FORMAT_VERSION}; upgrade to a newer fairfight to use it",
        path.display()
    )))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub program: String,
    pub format_version: u32,
    pub program_version: String,
    pub complete: bool,
    /// Whether its whole tables hold only the best so far of a search that was stopped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
    pub study_hash: String,
    /// For a shard, the hash of the study that it is a share of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_hash: Option<String>,
    /// Without the flags that change no result.
    pub command_line: String,
    pub findings: Findings,
    pub study: Study,
    /// The scenario as one self-contained file, with `--set` applied.
    pub scenario_toml: String,
    pub tables: Vec<TableSpec>,
    /// The files of this folder that fairfight wrote.
    pub files: Vec<String>,
    /// The CRC-32 of each of them. Format 2 has those of its tables, and format 1 of Parquet files.
    pub checksums: BTreeMap<String, u32>,
    /// The files that the results are made from, which they must not replace.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
}

/// What stands where a manifest would.
pub enum ManifestFile {
    Missing,
    /// Damaged, or another program's; with the reason.
    Unreadable(String),
    Read(Box<Manifest>),
}

impl Manifest {
    /// The manifest of a study that has not begun. Its hash covers the whole scenario, but it holds
    /// only `design`, which is the part that the study uses.
    pub fn new(study: Study, design: &Design) -> Self {
        Self {
            program: PROGRAM.to_owned(),
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            complete: false,
            stopped: false,
            study_hash: study.hash(),
            whole_hash: study.shard().map(|_| study.whole().hash()),
            command_line: "a call to the fairfight library".to_owned(),
            findings: Findings { title: design.name().to_owned(), ..Findings::default() },
            study: Study { scenario: design.to_json(), ..study },
            scenario_toml: design.to_toml(),
            tables: Vec::new(),
            files: Vec::new(),
            checksums: BTreeMap::new(),
            inputs: design.input_paths().map(Path::to_owned).collect(),
        }
    }

    /// The manifest with which the study that this one is a shard of would begin.
    pub(super) fn whole(&self) -> Self {
        let study = self.study.whole();
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            // Format 1 holds the whole scenario instead.
            study_hash: self.whole_hash.clone().unwrap_or_else(|| study.hash()),
            whole_hash: None,
            study,
            ..self.clone()
        }
    }

    /// An unfinished study has no verdict yet.
    pub fn findings_so_far(&self) -> Findings {
        match self.findings.clone() {
            findings if self.complete => findings,
            findings => {
                Findings { verdict: crate::verdicts::run::so_far(), headline: None, ..findings }
            }
        }
    }

    /// The manifest of a folder that must have one.
    pub fn load(folder: &Path) -> Result<Self> {
        let problem = match Self::look_in(folder)? {
            ManifestFile::Read(manifest) => return Ok(*manifest),
            ManifestFile::Missing if folder.is_dir() => format!("has no {FILE_NAME}"),
            ManifestFile::Missing => "is not a folder".to_owned(),
            ManifestFile::Unreadable(why) => {
                format!("has a {FILE_NAME} that cannot be read ({why})")
            }
        };
        Err(Error::input(format!(
            "{} {problem}; name a folder that fairfight wrote, or run its command again",
            folder.display()
        )))
    }

    pub(super) fn look_in(folder: &Path) -> Result<ManifestFile> {
        let path = folder.join(FILE_NAME);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(ManifestFile::Missing);
            }
            Err(error) => return Err(Error::io("read", &path)(error)),
        };
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let value: Value = match serde_json::from_slice(json) {
            Ok(value) => value,
            Err(error) => return Ok(ManifestFile::Unreadable(error.to_string())),
        };
        if value["program"] != PROGRAM {
            return Ok(ManifestFile::Unreadable("it is not fairfight's".to_owned()));
        }
        refuse_newer(folder, value["format_version"].as_u64().unwrap_or(0))?;
        Ok(match serde_json::from_value::<Self>(value) {
            Ok(manifest) if manifest.names_only_plain_files() => {
                ManifestFile::Read(Box::new(manifest))
            }
            Ok(_) => ManifestFile::Unreadable("it names a file outside its folder".to_owned()),
            Err(error) => ManifestFile::Unreadable(error.to_string()),
        })
    }

    fn names_only_plain_files(&self) -> bool {
        let is_plain = |name: &str| Path::new(name).file_name().is_some_and(|last| last == name);
        let parts = self.files.iter().flat_map(|name| name.split('/'));
        parts.chain(self.tables.iter().map(|table| table.name.as_str())).all(is_plain)
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let json = serde_json::to_string_pretty(self);
        let json = json.map_err(|error| Error::io("write", &path)(error.into()))?;
        write_atomically(&path, (json + "\n").as_bytes())
    }
}
