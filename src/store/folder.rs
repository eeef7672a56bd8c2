//! A result folder, from claiming it to putting a finished study in place.
//!
//! While a study runs, its manifest and checkpoint live in [`WORK_FOLDER`] and its tables have
//! partial names, so an earlier result stays whole until the new one is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::{checksum_of, remove_if_present};
use super::lock::Lock;
use super::manifest::{self, Found};
use super::{Findings, Format, Manifest, Results, TableSpec, TableWriter, write_atomically};
use crate::{Error, Result};

const WORK_FOLDER: &str = ".unfinished";

pub struct Folder {
    path: PathBuf,
    formats: Vec<Format>,
    manifest: Manifest,
    /// Files of earlier studies here, to remove when this one is whole.
    outdated: Vec<String>,
    /// Whether the visible manifest is an earlier, finished study's.
    shelters_old_result: bool,
    _lock: Lock,
}

/// What a study means to write.
pub struct Claim {
    pub manifest: Manifest,
    pub formats: Vec<Format>,
    pub tables: Vec<String>,
    /// Every other file that it might write.
    pub other_files: Vec<String>,
    /// Whether another study's results may be replaced.
    pub force: bool,
}

impl Folder {
    /// Makes sure, before any battle is played, that the study can be written to `path`.
    pub fn claim(path: &Path, claim: Claim) -> Result<Self> {
        let Claim { mut manifest, formats, tables, other_files, force } = claim;
        fs::create_dir_all(path).map_err(Error::io("create the folder", path))?;
        let lock = Lock::take(path)?;
        let (visible, pending) = earlier_studies(path, force)?;
        if let Some(latest) = pending.as_ref().or(visible.as_ref())
            && latest.study_hash != manifest.study_hash
            && !force
        {
            return Err(Error::input(format!(
                "{} holds {} another study (`{}`); choose another --out, or add --force to replace it",
                path.display(),
                if latest.complete { "the results of" } else { "unfinished work on" },
                latest.command_line,
            )));
        }

        let names = |name: fn(Format, &str) -> String| -> Vec<String> {
            let of_table = |table: &String| {
                formats.iter().map(|&format| name(format, table)).collect::<Vec<_>>()
            };
            tables.iter().flat_map(of_table).collect()
        };
        let partials = names(Format::partial_name);
        let earlier = [&visible, &pending].into_iter().flatten();
        let outdated = union(earlier.flat_map(|manifest| &manifest.files));
        // With no manifest to ask, a work folder shows that the partial tables are ours.
        let ours = if path.join(WORK_FOLDER).is_dir() {
            union(outdated.iter().chain(&partials))
        } else {
            outdated
        };
        refuse_foreign(
            path,
            names(Format::file_name).iter().chain(&partials).chain(&other_files),
            &ours,
        )?;

        manifest.files = union(ours.iter().chain(&partials));
        let shelters_old_result = visible.is_some_and(|manifest| manifest.complete);
        let outdated = manifest.files.clone();
        let folder = Self {
            path: path.to_owned(),
            formats,
            manifest,
            outdated,
            shelters_old_result,
            _lock: lock,
        };
        fs::create_dir_all(path.join(WORK_FOLDER)).map_err(Error::io("write in", path))?;
        folder.save_unfinished()?;
        Ok(folder)
    }

    /// Locks a folder that holds a study, to add files to it.
    pub fn reopen(path: &Path) -> Result<Self> {
        Manifest::load(path)?;
        let lock = Lock::take(path)?;
        let manifest = Manifest::load(path)?;
        let (formats, outdated) = (Vec::new(), Vec::new());
        Ok(Self {
            path: path.to_owned(),
            formats,
            manifest,
            outdated,
            shelters_old_result: false,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub(super) fn formats(&self) -> &[Format] {
        &self.formats
    }

    pub(super) fn work_path(&self, name: &str) -> PathBuf {
        self.path.join(WORK_FOLDER).join(name)
    }

    /// Named for the study, so that `--force` leaves another's alone until it has finished.
    pub fn checkpoint_path(&self) -> PathBuf {
        self.work_path(&format!("checkpoint-{}.bin", self.manifest.study_hash))
    }

    /// What each Parquet file says about itself.
    pub(super) fn metadata(&self) -> Vec<(String, String)> {
        let Manifest { study, study_hash, format_version, program_version, .. } = &self.manifest;
        let entries = [
            ("seed", study.seed.to_string()),
            ("study_hash", study_hash.clone()),
            ("format_version", format_version.to_string()),
            ("rules_version", study.rules_version.to_string()),
            ("program_version", program_version.clone()),
        ];
        entries.map(|(key, value)| (format!("fairfight.{key}"), value)).into()
    }

    /// Records what the partial tables hold, and what is known so far.
    pub fn describe(&mut self, tables: Vec<TableSpec>, findings: Findings) -> Result<()> {
        (self.manifest.tables, self.manifest.findings) = (tables, findings);
        self.save_unfinished()
    }

    fn save_unfinished(&self) -> Result<()> {
        self.manifest.save(&self.path.join(WORK_FOLDER))?;
        if self.shelters_old_result { Ok(()) } else { self.manifest.save(&self.path) }
    }

    /// Writes those of the tables that `wanted` names, and puts them in place.
    pub fn save(&mut self, results: &Results, wanted: &[String]) -> Result<()> {
        self.manifest.tables.clear();
        for (name, frame) in
            results.tables().filter(|table| wanted.iter().any(|one| one == table.0))
        {
            let spec = TableSpec::of(name, frame);
            let mut writer = TableWriter::create(self, &spec)?;
            writer.append(frame)?;
            writer.close()?;
            self.manifest.tables.push(spec);
        }
        self.commit(results.findings.clone(), None)
    }

    /// Gives the closed partial tables their final names, and removes what they replace.
    /// `keep_checkpoint_as` makes the checkpoint one of the results.
    pub fn commit(&mut self, findings: Findings, keep_checkpoint_as: Option<&str>) -> Result<()> {
        let mut moves = Vec::new();
        for table in &self.manifest.tables {
            for format in &self.formats {
                moves.push((
                    self.path.join(format.partial_name(&table.name)),
                    format.file_name(&table.name),
                ));
            }
        }
        moves.extend(keep_checkpoint_as.map(|name| (self.checkpoint_path(), name.to_owned())));
        for (from, name) in &moves {
            if name.ends_with(Format::Parquet.extension()) {
                self.manifest.checksums.insert(name.clone(), checksum_of(from)?);
            }
            let file = File::options().append(true).open(from);
            file.and_then(|file| file.sync_data()).map_err(Error::io("write", from))?;
        }

        // While old and new files stand side by side, the manifest says "incomplete" and owns both.
        let files: Vec<_> = moves.iter().map(|(_, name)| name.clone()).collect();
        self.manifest.files = union(self.outdated.iter().chain(&files));
        self.manifest.findings = findings;
        self.manifest.save(&self.path)?;
        for (from, name) in &moves {
            fs::rename(from, self.path.join(name))
                .map_err(Error::io("write", &self.path.join(name)))?;
        }
        for name in self.outdated.drain(..).filter(|name| !files.contains(name)) {
            remove_if_present(&self.path.join(name))?;
        }
        (self.manifest.files, self.manifest.complete) = (files, true);
        self.manifest.save(&self.path)
    }

    /// Adds or replaces files of fairfight's own, such as charts.
    pub fn add(&mut self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let names = files.iter().map(|(name, _)| name);
        refuse_foreign(&self.path, names.clone(), &self.manifest.files)?;
        self.manifest.files = union(self.manifest.files.iter().chain(names));
        self.manifest.save(&self.path)?;
        files.iter().try_for_each(|(name, bytes)| write_atomically(&self.path.join(name), bytes))
    }

    /// Drops the checkpoint of a committed study: running it again will start afresh.
    pub fn finish(self) -> Result<()> {
        let work = self.path.join(WORK_FOLDER);
        fs::remove_dir_all(&work).map_err(Error::io("remove", &work))
    }
}

/// The manifest that users see, and that of a study in progress.
fn earlier_studies(path: &Path, force: bool) -> Result<(Option<Manifest>, Option<Manifest>)> {
    let work = path.join(WORK_FOLDER);
    let pending = match Manifest::look_in(&work)? {
        Found::Manifest(manifest) => Some(*manifest),
        Found::Nothing | Found::Unreadable(_) => None,
    };
    let visible = match Manifest::look_in(path)? {
        Found::Manifest(manifest) => Some(*manifest),
        Found::Nothing => None,
        Found::Unreadable(_) if pending.is_some() || (force && work.is_dir()) => None,
        Found::Unreadable(why) => {
            return Err(Error::input(format!(
                "{} cannot be read as a result ({why}), so it is left alone; move it, or choose another --out",
                path.join(manifest::FILE_NAME).display()
            )));
        }
    };
    Ok((visible, pending))
}

fn refuse_foreign<'a>(
    path: &Path,
    mut names: impl Iterator<Item = &'a String>,
    ours: &[String],
) -> Result<()> {
    match names.find(|name| !ours.contains(name) && path.join(name).symlink_metadata().is_ok()) {
        None => Ok(()),
        Some(name) => Err(Error::input(format!(
            "{} is in the way, and fairfight did not write it; move it, or choose another --out",
            path.join(name).display()
        ))),
    }
}

fn union<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
