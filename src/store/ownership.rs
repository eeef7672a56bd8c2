//! Which files of a result folder fairfight may replace or delete: only those that it wrote, that
//! are as it wrote them, and that the command doesn't read.

use std::fmt;
use std::path::{Path, PathBuf};

use same_file::is_same_file;

use super::files::checksum_of;
use super::manifest::{self, Manifest};
use super::table_writer::is_partial;
use super::work_folder::WorkFolder;
use crate::error::option;
use crate::{Error, Result};

/// What stands under some names of a result folder.
#[derive(Default)]
pub struct Occupants {
    /// The files that may go.
    pub unchanged: Vec<String>,
    /// Fairfight's files that may have been edited: those of formats 1 and 2 that have no checksum,
    /// and partial tables that a power cut may have torn. They are moved out of the way.
    pub doubtful: Vec<String>,
    /// The first file that must stay.
    pub obstacle: Option<Obstacle>,
}

pub enum Obstacle {
    Foreign(PathBuf),
    Changed(PathBuf),
}

impl Occupants {
    /// `manifest` lists what fairfight wrote in `folder`.
    pub fn of<'a>(
        folder: &Path,
        manifest: &Manifest,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self> {
        let mut occupants = Self::default();
        for name in names {
            occupants.obstacle = occupants.look_at(folder, manifest, name)?;
            if occupants.obstacle.is_some() {
                break;
            }
        }
        Ok(occupants)
    }

    fn look_at(
        &mut self,
        folder: &Path,
        manifest: &Manifest,
        name: &str,
    ) -> Result<Option<Obstacle>> {
        // Links are not followed: fairfight makes none.
        let kind = |name: &str| folder.join(name).symlink_metadata().ok();
        let mut subfolders = name.match_indices('/').map(|(end, _)| &name[..end]);
        if let Some(name) = subfolders.find(|name| kind(name).is_some_and(|kind| !kind.is_dir())) {
            return Ok(Some(Obstacle::Foreign(folder.join(name))));
        }
        let (path, Some(kind)) = (folder.join(name), kind(name)) else { return Ok(None) };
        // Windows and macOS take names that differ in case for one.
        let is_this_file = |ours: &&String| {
            *ours == name
                || (ours.to_lowercase() == name.to_lowercase()
                    && is_same(&folder.join(ours), &path))
        };
        let Some(name) = manifest.files.iter().find(is_this_file).filter(|_| kind.is_file()) else {
            return Ok(Some(Obstacle::Foreign(path)));
        };
        if self.unchanged.contains(name) || self.doubtful.contains(name) {
            return Ok(None);
        }
        let (found, recorded) = (checksum_of(&path)?, manifest.checksums.get(name));
        if recorded == Some(&found) || WorkFolder::of(folder).announced(name).contains(&found) {
            self.unchanged.push(name.clone());
        } else if recorded.is_none() || is_partial(name) {
            self.doubtful.push(name.clone());
        } else {
            return Ok(Some(Obstacle::Changed(path)));
        }
        Ok(None)
    }

    /// Fails if there is an obstacle. `other_remedy` follows "move or delete it".
    pub fn or_refuse(self, other_remedy: &str) -> Result<Self> {
        match self.obstacle {
            Some(obstacle) => {
                Err(Error::input(format!("{obstacle}; move or delete it{other_remedy}")))
            }
            None => Ok(self),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Foreign(path) => {
                write!(out, "{} is in the way, and fairfight did not write it", path.display())
            }
            Self::Changed(path) => write!(
                out,
                "{} has changed since fairfight wrote it, so it is left alone",
                path.display()
            ),
        }
    }
}

/// Fails if a new result in `folder`, which takes the place of the manifest and of the files
/// `ours`, would take that of one of its own `inputs`.
pub fn refuse_inputs(folder: &Path, ours: &[String], inputs: &[PathBuf]) -> Result<()> {
    let names = ours.iter().map(String::as_str).chain([manifest::FILE_NAME]);
    let is_input = |path: &PathBuf| inputs.iter().any(|input| is_same(input, path));
    names.map(|name| folder.join(name)).find(is_input).map_or(Ok(()), |path| {
        Err(Error::input(format!(
            "the results would replace {}, which they are made from; choose another \
             {out}",
            path.display(),
            out = option("out")
        )))
    })
}

/// By any spelling or link. Only files are opened to find out, as opening a pipe can wait for ever.
fn is_same(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && is_same_file(one, other).unwrap_or(false)
}
