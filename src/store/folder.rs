//! A result folder, from claiming it to putting a finished study in place.
//!
//! While a study runs, its manifest and checkpoint live in [`WORK_FOLDER`] and its tables have
//! partial names, so an earlier result stays whole until the new one is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::{checksum_of, held_open, rename_all};
use super::lock::Lock;
use super::manifest::{self, Found};
use super::{
    Destination, Files, Findings, JournalReader, Manifest, Results, Stored, TableFormat,
    TableWriter, write_atomically,
};
use crate::error::option;
use crate::table::TableSpec;
use crate::{Error, Result};

const WORK_FOLDER: &str = ".unfinished";
/// A finished shard keeps its checkpoint under this name, for `merge`.
pub(super) const SHARD_FILE: &str = "shard.bin";

pub struct Folder {
    path: PathBuf,
    formats: Vec<TableFormat>,
    pub(super) excel: bool,
    /// Those that it was claimed for.
    tables: Vec<String>,
    manifest: Manifest,
    /// Files of earlier studies here, to remove when this one is whole.
    outdated: Vec<String>,
    /// Whether the visible manifest is an earlier, finished study's.
    shelters_old_result: bool,
    _lock: Lock,
}

impl Folder {
    /// Makes sure, before any battle is played, that the study can be written to `out`: its
    /// `tables`, and every other file that it might write.
    pub fn claim(
        out: &Destination,
        mut manifest: Manifest,
        tables: &[String],
        other_files: &[String],
    ) -> Result<Self> {
        let Destination { ref path, ref formats, excel, force } = *out;
        fs::create_dir_all(path).map_err(Error::io("create the folder", path))?;
        let lock = Lock::take(path)?;
        let (visible, pending) = earlier_studies(path, force)?;
        if let Some(latest) = pending.as_ref().or(visible.as_ref())
            && latest.study_hash != manifest.study_hash
            && !force
        {
            return Err(Error::input(format!(
                "{} holds {} another study (`{}`); choose another {out}, or add {force} to replace it",
                path.display(),
                if latest.complete { "the results of" } else { "unfinished work on" },
                latest.command_line,
                out = option("out"),
                force = option("force")
            )));
        }

        let names = |name: fn(TableFormat, &str) -> String| -> Vec<String> {
            let of_table = |table: &String| {
                formats.iter().map(|&format| name(format, table)).collect::<Vec<_>>()
            };
            tables.iter().flat_map(of_table).collect()
        };
        let partials = names(TableFormat::partial_name);
        let earlier = [&visible, &pending].into_iter().flatten();
        let outdated = union(earlier.flat_map(|manifest| &manifest.files));
        // With no manifest to ask, a work folder shows that the partial tables are ours.
        let ours = if path.join(WORK_FOLDER).is_dir() {
            union(outdated.iter().chain(&partials))
        } else {
            outdated
        };
        let mut wanted = [&names(TableFormat::file_name), &partials, other_files].concat();
        wanted.extend(manifest.study.shard().map(|_| SHARD_FILE.to_owned()));
        refuse_foreign(path, wanted.iter().chain(&ours), &ours)?;

        manifest.files = union(ours.iter().chain(&partials));
        (manifest.complete, manifest.checksums) = Default::default();
        let shelters_old_result = visible.is_some_and(|manifest| manifest.complete);
        let outdated = manifest.files.clone();
        let folder = Self {
            path: path.to_owned(),
            formats: formats.clone(),
            excel,
            tables: tables.to_vec(),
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
        let (formats, tables, outdated) = Default::default();
        Ok(Self {
            path: path.to_owned(),
            formats,
            excel: false,
            tables,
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

    pub(super) fn formats(&self) -> &[TableFormat] {
        &self.formats
    }

    pub(super) fn work_path(&self, name: &str) -> PathBuf {
        self.path.join(WORK_FOLDER).join(name)
    }

    /// Named for the study, so that `--force` leaves another's alone until it has finished.
    pub fn checkpoint_path(&self) -> PathBuf {
        self.work_path(&format!("checkpoint-{}.bin", self.manifest.study_hash))
    }

    /// The checkpoint, from its start.
    pub fn journal(&self) -> Result<JournalReader> {
        JournalReader::open(&self.checkpoint_path(), &self.manifest.study_hash)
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

    /// Writes the tables that the folder was claimed for and the other files, and puts them in place.
    pub fn save(&mut self, results: &Results) -> Result<()> {
        self.manifest.tables.clear();
        for (spec, frame) in results.manifest.tables.iter().zip(&results.frames) {
            if self.tables.contains(&spec.name) {
                let mut writer = TableWriter::create(self, spec)?;
                writer.append(frame)?;
                writer.close()?;
                self.manifest.tables.push(spec.clone());
            }
        }
        self.commit(results.manifest.findings.clone(), &results.files)
    }

    /// Gives the closed partial tables their final names, puts `files` beside them, and removes
    /// what they replace.
    pub fn commit(&mut self, findings: Findings, files: &Files) -> Result<()> {
        refuse_foreign(&self.path, files.iter().map(|(name, _)| name), &self.outdated)?;
        let mut moves = Vec::new();
        for table in &self.manifest.tables {
            for format in &self.formats {
                moves.push((
                    self.path.join(format.partial_name(&table.name)),
                    format.file_name(&table.name),
                ));
            }
        }
        let tables: Vec<_> = moves.iter().map(|(_, name)| name.clone()).collect();
        for (number, (name, bytes)) in files.iter().enumerate() {
            let draft = self.work_path(&format!("file-{number}.tmp"));
            fs::write(&draft, bytes).map_err(Error::io("write", &draft))?;
            moves.push((draft, name.clone()));
        }
        if self.manifest.study.shard().is_some() && self.checkpoint_path().exists() {
            moves.push((self.checkpoint_path(), SHARD_FILE.to_owned()));
        }
        for (from, name) in &moves {
            if tables.contains(name) {
                self.manifest.checksums.insert(name.clone(), checksum_of(from)?);
            }
            let file = File::options().write(true).open(from);
            file.and_then(|file| file.sync_data()).map_err(Error::io("write", from))?;
        }

        let files: Vec<_> = moves.iter().map(|(_, name)| name.clone()).collect();
        let is_moved = |path: &PathBuf| moves.iter().any(|(from, _)| from == path);
        let old = self.outdated.iter().map(|name| self.path.join(name));
        let old: Vec<_> = old
            .filter(|path| !path.is_dir() && path.symlink_metadata().is_ok() && !is_moved(path))
            .collect();
        let aside = old
            .iter()
            .zip(0..)
            .map(|(path, number)| (path.clone(), self.work_path(&format!("old-{number}.tmp"))));
        let in_place = moves.into_iter().map(|(from, name)| (from, self.path.join(name)));
        let renames: Vec<_> = aside.chain(in_place).collect();

        // While old and new files stand side by side, the manifest says "incomplete" and owns both.
        let manifest_path = self.path.join(manifest::FILE_NAME);
        let before = fs::read(&manifest_path).ok();
        self.manifest.files = union(self.outdated.iter().chain(&files));
        self.manifest.findings = findings;
        self.manifest.save(&self.path)?;
        if let Err(failure) = rename_all(&renames) {
            if let Some(before) = before.filter(|_| failure.is_undone) {
                write_atomically(&manifest_path, &before)?;
            }
            let (from, to) = &renames[failure.index];
            let held = if from.starts_with(self.path.join(WORK_FOLDER)) || to.is_dir() {
                to
            } else {
                from
            };
            return Err(held_open(held, &failure.error));
        }
        self.outdated.clear();
        for subfolder in
            old.iter().flat_map(|file| file.ancestors().skip(1).take_while(|&up| up != self.path))
        {
            // Only an empty one goes.
            let _ = fs::remove_dir(subfolder);
        }
        (self.manifest.files, self.manifest.complete) = (files, true);
        self.manifest.save(&self.path)
    }

    /// Adds or replaces files of fairfight's own, such as charts.
    pub fn add(&mut self, files: &Files) -> Result<()> {
        let names = files.iter().map(|(name, _)| name);
        refuse_foreign(&self.path, names.clone(), &self.manifest.files)?;
        self.manifest.files = union(self.manifest.files.iter().chain(names));
        self.manifest.save(&self.path)?;
        files.iter().try_for_each(|(name, bytes)| write_atomically(&self.path.join(name), bytes))
    }

    /// Drops the checkpoint of a committed study: running it again will start afresh.
    pub fn finish(self) -> Result<Stored> {
        let work = self.path.join(WORK_FOLDER);
        fs::remove_dir_all(&work).map_err(Error::io("remove", &work))?;
        Ok(self.stored())
    }

    /// What it holds now.
    pub fn stored(&self) -> Stored {
        Stored::in_folder(&self.path, self.manifest.clone())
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
                "{} cannot be read as a result ({why}), so it is left alone; move it, or choose another {out}",
                path.join(manifest::FILE_NAME).display(),
                out = option("out")
            )));
        }
    };
    Ok((visible, pending))
}

/// Fails if one of `names` is taken by a file that is not `ours`, or leads through anything but a
/// plain folder.
fn refuse_foreign<'a>(
    path: &Path,
    names: impl Iterator<Item = &'a String>,
    ours: &[String],
) -> Result<()> {
    let kind = |name: &str| path.join(name).symlink_metadata().ok();
    for name in names {
        let mut subfolders = name.match_indices('/').map(|(end, _)| &name[..end]);
        let foreign = subfolders.find(|name| kind(name).is_some_and(|kind| !kind.is_dir()));
        let taken = (!ours.contains(name) && kind(name).is_some()).then_some(name.as_str());
        if let Some(name) = foreign.or(taken) {
            return Err(Error::input(format!(
                "{} is in the way, and fairfight did not write it; move it, or choose another {out}",
                path.join(name).display(),
                out = option("out")
            )));
        }
    }
    Ok(())
}

fn union<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
