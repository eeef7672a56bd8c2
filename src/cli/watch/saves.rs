//! Noticing that a file has been saved.
//!
//! Editors and spreadsheets save by writing another file and renaming it, so it is the folders that
//! are watched. Whatever stirs in them, only a change to one of the files counts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use notify_debouncer_mini::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{Debouncer, new_debouncer};

use crate::{Error, Result};

/// How long a folder must be quiet, so that a save of several steps is over.
const QUIET: Duration = Duration::from_millis(100);
/// Some network drives tell of no change, and a folder that is made anew is no longer watched.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// When a file was written, and its size. `None` if it is not there.
type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
struct Stamps(Mutex<HashMap<PathBuf, Stamp>>);

pub struct Saves {
    debouncer: Debouncer<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    stamps: Arc<Stamps>,
    is_saved: Arc<AtomicBool>,
    news: Receiver<()>,
}

impl Stamps {
    fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Raises the flag if any file has changed.
    fn look(&self, is_saved: &AtomicBool) -> bool {
        let stamps = self.lock();
        is_saved.fetch_or(stamps.iter().any(|(file, known)| stamp(file) != *known), SeqCst);
        is_saved.load(SeqCst)
    }
}

impl Saves {
    pub fn of(file: &Path) -> Result<Self> {
        let (stamps, is_saved) = (Arc::<Stamps>::default(), Arc::<AtomicBool>::default());
        let (tell, news) = sync_channel(1);
        let on_events = {
            let (stamps, is_saved) = (stamps.clone(), is_saved.clone());
            move |_| {
                if stamps.look(&is_saved) {
                    // If the channel is full, the news is on its way already.
                    let _ = tell.try_send(());
                }
            }
        };
        let debouncer = new_debouncer(QUIET, on_events).map_err(failure(file))?;
        let mut saves = Self { debouncer, folders: HashSet::new(), stamps, is_saved, news };
        saves.add(file).map(|()| saves)
    }

    /// Takes the files as they are now. To miss no save, call it before reading them.
    pub fn begin_anew(&self) {
        let mut stamps = self.stamps.lock();
        stamps.iter_mut().for_each(|(file, known)| *known = stamp(file));
        self.is_saved.store(false, SeqCst);
        let _ = self.news.try_recv();
    }

    /// Watches just these from now on.
    pub fn keep_to(&mut self, files: &[&Path]) -> Result<()> {
        self.stamps.lock().retain(|known, _| files.contains(&known.as_path()));
        files.iter().try_for_each(|file| self.add(file))
    }

    fn add(&mut self, file: &Path) -> Result<()> {
        self.stamps.lock().entry(file.to_owned()).or_insert_with(|| stamp(file));
        // A link may be replaced, and so may the file that it leads to.
        let places = [std::path::absolute(file), file.canonicalize()].into_iter().flatten();
        for folder in places.filter_map(|place| place.parent()?.canonicalize().ok()) {
            if self.folders.insert(folder.clone()) {
                let watcher = self.debouncer.watcher();
                watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(failure(&folder))?;
            }
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.stamps.lock().len()
    }

    /// It is raised by a save, and stops the battles under way.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.is_saved.clone()
    }

    /// Waits a moment at most, and says whether a file has been saved.
    pub fn has_news(&self) -> bool {
        self.news.recv_timeout(LOOK_EVERY).is_ok() || self.stamps.look(&self.is_saved)
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|it| (it.modified().ok(), it.len()))
}

fn failure(path: &Path) -> impl FnOnce(notify::Error) -> Error {
    |error| Error::io("watch", path)(std::io::Error::other(error))
}
