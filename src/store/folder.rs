//! A result folder, from claiming it to putting a finished study in place.
//!
//! While a study runs, its manifest and checkpoint live in a [`WorkFolder`] and its tables have
//! partial names, so an earlier result stays whole until the new one is.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::files::{RenameFailure, checksum_of, numbered, rename_all, sync, vacant};
use super::lock::Lock;
use super::manifest::{self, ManifestFile};
use super::ownership::{Occupants, refuse_inputs};
use super::work_folder::WorkFolder;
use super::{
    Destination, Files, JournalReader, Manifest, Results, Stored, TableFormat, TableWriter,
    write_atomically,
};
use crate::error::{as_method, option};
use crate::stats::sorted_set;
use crate::table::TableSpec;
use crate::verdicts::Findings;
use crate::words::{MOST_LISTED, listing};
use crate::{Error, Result};

/// A finished shard keeps its checkpoint under this name, for `merge`.
pub(super) const SHARD_FILE: &str = "shard.bin";

pub struct Folder {
    path: PathBuf,
    pub(super) work: WorkFolder,
    formats: Vec<TableFormat>,
    pub(super) excel: bool,
    pub(super) spell: fn(&str) -> String,
    /// Those that it was claimed for.
    tables: Vec<String>,
    /// Until the study is committed, it lists the files of earlier studies here too.
    manifest: Manifest,
    /// Whether the visible manifest is an earlier, finished study's.
    shelters_old_result: bool,
    /// Of files that were moved out of the way.
    warnings: Vec<String>,
    /// Whether its result is only the best so far, so that the checkpoint must stay.
    pub is_unfinished: bool,
    _lock: Lock,
}

/// A whole file that is yet to get its name.
struct Draft {
    path: PathBuf,
    name: String,
    checksum: u32,
}

impl Draft {
    fn new(path: PathBuf, name: &str) -> Result<Self> {
        let file = File::options().write(true).open(&path);
        file.and_then(|file| sync(&file)).map_err(Error::io("write", &path))?;
        Ok(Self { checksum: checksum_of(&path)?, path, name: name.to_owned() })
    }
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
        let Destination { ref path, ref formats, excel, force, spell } = *out;
        fs::create_dir_all(path).map_err(Error::io("create the folder", path))?;
        let (lock, work) = (Lock::take(path)?, WorkFolder::of(path));
        let (visible, pending) = earlier_studies(path, force)?;
        let names = |name: fn(TableFormat, &str) -> String| -> Vec<String> {
            let of_table = |table: &String| {
                formats.iter().map(|&format| name(format, table)).collect::<Vec<_>>()
            };
            tables.iter().flat_map(of_table).collect()
        };
        let partials = names(TableFormat::partial_name);
        let listed = [&visible, &pending].into_iter().flatten().flat_map(|it| &it.files);
        // With no manifest to ask, a work folder shows that the partial tables are ours.
        let was_at_work = work.path().is_dir();
        manifest.files = union(listed.chain(partials.iter().filter(|_| was_at_work)));
        let earlier = visible.as_ref().or(pending.as_ref());
        manifest.checksums = earlier.map(|it| it.checksums.clone()).unwrap_or_default();
        (manifest.complete, manifest.stopped) = (false, false);

        refuse_inputs(path, &manifest.files, &manifest.inputs)?;
        if let Some(latest) = pending.as_ref().or(visible.as_ref())
            && latest.study_hash != manifest.study_hash
            && !force
        {
            return Err(Error::input(format!(
                "{} already holds {} `{}`, and your files or options are not the same as then; add \
                 {force} to replace that, or choose another {out} to keep it",
                path.display(),
                if latest.complete { "the results of" } else { "the unfinished work of" },
                latest.command_line,
                out = option("out"),
                force = option("force")
            )));
        }

        let mut wanted = [&names(TableFormat::file_name), &partials, other_files].concat();
        wanted.extend(manifest.study.shard().map(|_| SHARD_FILE.to_owned()));
        let occupants = Occupants::of(path, &manifest, wanted.iter().chain(&manifest.files))?;
        let mut occupants =
            occupants.or_refuse(&format!(", or choose another {}", option("out")))?;

        manifest.files = union(manifest.files.iter().chain(&partials));
        fs::create_dir_all(work.path()).map_err(Error::io("write in", path))?;
        let mut folder = Self {
            path: path.to_owned(),
            work,
            formats: formats.clone(),
            excel,
            spell,
            tables: tables.to_vec(),
            manifest,
            shelters_old_result: visible.is_some_and(|manifest| manifest.complete),
            warnings: Vec::new(),
            is_unfinished: false,
            _lock: lock,
        };
        // The others stay until the new result is whole.
        occupants.doubtful.retain(|name| partials.contains(name));
        folder.rename(&occupants.doubtful, Vec::new())?;
        folder.save_unfinished()?;
        Ok(folder)
    }

    /// Locks a folder that holds a study, to add files to it.
    pub fn reopen(path: &Path) -> Result<Self> {
        Manifest::load(path)?;
        let lock = Lock::take(path)?;
        Ok(Self {
            path: path.to_owned(),
            work: WorkFolder::of(path),
            formats: Vec::new(),
            excel: false,
            spell: as_method,
            tables: Vec::new(),
            manifest: Manifest::load(path)?,
            shelters_old_result: false,
            warnings: Vec::new(),
            is_unfinished: false,
            _lock: lock,
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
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

    pub fn checkpoint_path(&self) -> PathBuf {
        self.work.checkpoint(&self.manifest.study_hash)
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
        (self.manifest.tables, self.manifest.findings) = (tables, findings.spelled(self.spell));
        self.save_unfinished()
    }

    fn save_unfinished(&self) -> Result<()> {
        self.manifest.save(self.work.path())?;
        if self.shelters_old_result { Ok(()) } else { self.manifest.save(&self.path) }
    }

    /// Writes the tables that the folder was claimed for and the other files, and puts them in place.
    pub fn save(&mut self, results: &Results) -> Result<()> {
        self.is_unfinished = results.manifest.stopped;
        if self.is_unfinished {
            self.step_aside(results)?;
        }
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

    /// Becomes a subfolder if the best so far would replace a result that may be better. The
    /// checkpoint stays where it is.
    fn step_aside(&mut self, so_far: &Results) -> Result<()> {
        let goes_on = self.checkpoint_path().exists();
        let is_superseded = |old: &Manifest| {
            let is_as_good = so_far.is_success() || !old.findings.answered;
            old.study_hash == self.manifest.study_hash && old.stopped && goes_on && is_as_good
        };
        let (mut path, mut number) = (self.path.clone(), 0);
        loop {
            match Manifest::look_in(&path)? {
                ManifestFile::Read(old) if is_superseded(&old) => break,
                ManifestFile::Read(old) if number == 0 && !old.complete => break,
                _ if path.symlink_metadata().is_err() => break,
                _ => number += 1,
            }
            path = numbered(&self.path, "so-far", number);
        }
        if number == 0 {
            return Ok(());
        }
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.push(format!(
            "this was stopped early, so the results in {} are left as they are, and its best so far is in {}",
            self.path.display(),
            path.display()
        ));
        let Self { excel, spell, .. } = *self;
        let out = Destination { path, formats: self.formats.clone(), excel, force: false, spell };
        let files = Vec::from_iter(so_far.files.iter().map(|(name, _)| name.clone()));
        *self = Self::claim(&out, self.manifest.clone(), &self.tables, &files)?;
        self.warnings.splice(..0, warnings);
        self.is_unfinished = true;
        Ok(())
    }

    /// Gives the closed partial tables their final names, puts `files` beside them, and removes
    /// what they replace.
    pub fn commit(&mut self, findings: Findings, files: &Files) -> Result<()> {
        let drafts = self.drafts(files)?;
        let is_draft = |name: &&String| drafts.iter().any(|it| it.path == self.path.join(name));
        let earlier = self.manifest.files.iter().filter(|name| !is_draft(name));
        let names = drafts.iter().map(|draft| &draft.name);
        let old = Occupants::of(&self.path, &self.manifest, earlier.chain(names.clone()))?;
        self.manifest.findings = findings.spelled(self.spell);
        let whole = Manifest {
            complete: true,
            stopped: self.is_unfinished,
            files: names.clone().cloned().collect(),
            checksums: BTreeMap::from_iter(drafts.iter().map(|it| (it.name.clone(), it.checksum))),
            ..self.manifest.clone()
        };
        if let Some(obstacle) = old.obstacle {
            return self.commit_elsewhere(&drafts, &whole, &obstacle);
        }

        // While old and new files stand side by side, the manifest says "incomplete" and owns both.
        drafts.iter().try_for_each(|draft| self.work.announce(&draft.name, draft.checksum))?;
        let manifest_path = self.path.join(manifest::FILE_NAME);
        let before = fs::read(&manifest_path).ok();
        self.manifest.files = union(self.manifest.files.iter().chain(names));
        self.manifest.save(&self.path)?;
        let discarded = old.unchanged.iter().zip(0..).map(|(name, number)| {
            (self.path.join(name), self.work.draft(&format!("old-{number}")))
        });
        let discarded = Vec::from_iter(discarded);
        // A commit that was killed leaves some of these.
        discarded.iter().for_each(|(_, draft)| drop(fs::remove_file(draft)));
        let renames = [discarded, moves(&drafts, &self.path)].concat();
        if let Err(failure) = self.rename(&old.doubtful, renames) {
            if let Some(before) = before.filter(|_| failure.is_undone) {
                write_atomically(&manifest_path, &before)?;
            }
            // With a checkpoint, running it again takes no time, and puts the results in place.
            if failure.is_undone && !self.checkpoint_path().exists() {
                return self.commit_elsewhere(&drafts, &whole, &Error::from(failure));
            }
            return Err(failure.into());
        }
        for name in old.unchanged.iter().chain(&old.doubtful) {
            for (end, _) in name.rmatch_indices('/') {
                // Only an empty subfolder goes.
                let _ = fs::remove_dir(self.path.join(&name[..end]));
            }
        }
        self.manifest = whole;
        self.manifest.save(&self.path)
    }

    /// Every file of the finished study, safely on disk.
    fn drafts(&self, files: &Files) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        for table in &self.manifest.tables {
            for format in &self.formats {
                let partial = format.partial_name(&table.name);
                let draft = Draft::new(self.path.join(&partial), &format.file_name(&table.name))?;
                if self.work.announced(&partial).first() != Some(&draft.checksum) {
                    let why = "another program changed it meanwhile; run the same command again";
                    return Err(Error::io("finish", &draft.path)(io::Error::other(why)));
                }
                drafts.push(draft);
            }
        }
        for (number, (name, bytes)) in files.iter().enumerate() {
            let path = self.work.draft(&format!("file-{number}"));
            fs::write(&path, bytes).map_err(Error::io("write", &path))?;
            drafts.push(Draft::new(path, name)?);
        }
        if self.manifest.study.shard().is_some() && self.checkpoint_path().exists() {
            drafts.push(Draft::new(self.checkpoint_path(), SHARD_FILE)?);
        }
        Ok(drafts)
    }

    /// For an `obstacle` that came while the battles were played: keeps both it and their results.
    fn commit_elsewhere(
        &self,
        drafts: &[Draft],
        whole: &Manifest,
        obstacle: &dyn Display,
    ) -> Result<()> {
        let elsewhere = vacant(&self.path, "new");
        rename_all(&moves(drafts, &elsewhere))?;
        whole.save(&elsewhere)?;
        self.work.remove()?;
        let why = format!("{obstacle}; the new results are in {} instead", elsewhere.display());
        Err(Error::io("write in", &self.path)(io::Error::other(why)))
    }

    /// Moves the `doubtful` files to a subfolder of their own and makes the other `renames`, or
    /// else does neither.
    fn rename(
        &mut self,
        doubtful: &[String],
        renames: Vec<(PathBuf, PathBuf)>,
    ) -> Result<(), RenameFailure> {
        let shelter = vacant(&self.path, "earlier");
        let aside = doubtful.iter().map(|name| (self.path.join(name), shelter.join(name)));
        rename_all(&Vec::from_iter(aside.chain(renames)))?;
        self.warnings.extend((!doubtful.is_empty()).then(|| {
            format!(
                "fairfight cannot tell whether you have edited {}, so nothing is deleted: what \
                 was there is now in {}",
                listing(doubtful, MOST_LISTED),
                shelter.display()
            )
        }));
        Ok(())
    }

    /// Adds or replaces files of fairfight's own, such as charts.
    pub fn add(&mut self, files: &Files) -> Result<()> {
        let names = files.iter().map(|(name, _)| name);
        let old = Occupants::of(&self.path, &self.manifest, names.clone())?.or_refuse("")?;
        self.rename(&old.doubtful, Vec::new())?;
        // If the process is killed meanwhile, they have no checksums rather than wrong ones.
        self.manifest.checksums.retain(|name, _| names.clone().all(|new| new != name));
        self.manifest.files = union(self.manifest.files.iter().chain(names));
        self.manifest.save(&self.path)?;
        for (name, bytes) in files {
            write_atomically(&self.path.join(name), bytes)?;
            self.manifest.checksums.insert(name.clone(), crc32fast::hash(bytes));
        }
        self.manifest.save(&self.path)
    }

    /// Drops the checkpoint of a committed study: running it again will start afresh.
    pub fn finish(self) -> Result<Stored> {
        if !self.is_unfinished {
            self.work.remove()?;
        }
        Ok(self.stored())
    }

    /// What it holds now.
    pub fn stored(&self) -> Stored {
        let mut stored = Stored::in_folder(&self.path, self.manifest.clone());
        stored.warnings.clone_from(&self.warnings);
        stored
    }
}

fn moves(drafts: &[Draft], folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    drafts.iter().map(|draft| (draft.path.clone(), folder.join(&draft.name))).collect()
}

/// The manifest that users see, and that of a study in progress.
fn earlier_studies(path: &Path, force: bool) -> Result<(Option<Manifest>, Option<Manifest>)> {
    let work = WorkFolder::of(path);
    let pending = match Manifest::look_in(work.path())? {
        ManifestFile::Read(manifest) => Some(*manifest),
        ManifestFile::Missing | ManifestFile::Unreadable(_) => None,
    };
    let visible = match Manifest::look_in(path)? {
        ManifestFile::Read(manifest) => Some(*manifest),
        ManifestFile::Missing => None,
        ManifestFile::Unreadable(_) if pending.is_some() || (force && work.path().is_dir()) => None,
        ManifestFile::Unreadable(why) => {
            return Err(Error::input(format!(
                "{} cannot be read as a result ({why}), so it is left alone; move it, or choose another {out}",
                path.join(manifest::FILE_NAME).display(),
                out = option("out")
            )));
        }
    };
    Ok((visible, pending))
}

fn union<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    sorted_set(names.cloned())
}
