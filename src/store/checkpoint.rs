//! The checkpoint of a study that is made of steps: what each step gave, under its key.
//!
//! A study that is played again asks for the same keys, in any order, and so races through all that
//! was done. Its shards each take some of the steps, and merging is playing it with all of theirs.

use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::journal::JournalWriter;
use super::{Folder, JournalReader, Shards, StepValue};
use crate::words::counted;
use crate::{Error, Result};

/// What an earlier attempt left.
pub struct Resumption {
    /// Such as "12 finished steps".
    pub kept: Option<String>,
    /// Whether part of the checkpoint had to be dropped.
    pub damaged: bool,
}

/// A key and a value, each as postcard's bytes.
pub(super) type Step = (Vec<u8>, Vec<u8>);

/// The default one keeps nothing.
#[derive(Default)]
pub struct Checkpoint {
    done: HashMap<Vec<u8>, Vec<u8>>,
    journal: Option<Mutex<JournalWriter>>,
}

impl Checkpoint {
    /// Goes on with what the folder holds of its study, if anything.
    pub fn resume(folder: &Folder) -> Result<(Self, Resumption)> {
        let (mut checkpoint, mut journal) = (Self::default(), folder.journal()?);
        checkpoint.read(&mut journal)?;
        let steps = checkpoint.done.len();
        let kept = (steps > 0).then(|| counted(steps, "finished step"));
        let resumption = Resumption { kept, damaged: journal.is_damaged() };
        checkpoint.journal = Some(Mutex::new(journal.into_writer()?));
        Ok((checkpoint, resumption))
    }

    /// The steps of all the shards.
    pub fn of_shards(shards: &Shards) -> Result<Self> {
        let mut checkpoint = Self::default();
        for shard in &shards.parts {
            let mut journal = shard.journal()?;
            checkpoint.read(&mut journal)?;
            if journal.is_damaged() {
                return Err(shard.damaged());
            }
        }
        Ok(checkpoint)
    }

    fn read(&mut self, journal: &mut JournalReader) -> Result<()> {
        while let Some((key, value)) = journal.next_frame::<Step>()? {
            self.done.insert(key, value);
        }
        Ok(())
    }

    /// Whether [`Self::remember`] would not have to play this step.
    pub fn holds(&self, key: impl Serialize) -> bool {
        postcard::to_stdvec(&key).is_ok_and(|key| self.done.contains_key(&key))
    }

    /// What `play` gave under this key in an earlier attempt, or else gives now. The key must tell
    /// the step from every other of the study. It is stored field by field, so make it
    /// of numbers, text, tuples and lists, whose form cannot drift.
    pub fn remember<T: StepValue>(
        &self,
        key: impl Serialize,
        play: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let failure = |why| Error::io("use", "the checkpoint".as_ref())(io::Error::other(why));
        let key = postcard::to_stdvec(&key).map_err(failure)?;
        if let Some(value) = self.done.get(&key) {
            return postcard::from_bytes(value).map(T::from_v2).map_err(failure);
        }
        let value = play()?;
        if let Some(journal) = &self.journal {
            let step: Step = (key, postcard::to_stdvec(&value).map_err(failure)?);
            journal.lock().unwrap_or_else(PoisonError::into_inner).append(&step)?;
        }
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::setting::{Design, Grid};
    use crate::store::{Answer, Destination, Results};
    use crate::study::sweep::{Job, SweepRequest};
    use crate::table::Shard;
    use crate::verdicts::Findings;

    impl StepValue for (u64, usize) {
        type V2 = Self;

        fn from_v2(stored: Self) -> Self {
            stored
        }
    }

    fn claim(path: &Path, shard: Option<Shard>) -> Folder {
        let design = Design::load("configs/duel.toml").unwrap();
        let request = SweepRequest { shard, ..SweepRequest::default() };
        let job = Job::new(&design, Grid::single(&design).unwrap(), &request).unwrap();
        Folder::claim(&Destination::new(path), job.manifest(&design, 0), &[], &[]).unwrap()
    }

    fn finish(mut folder: Folder, files: &[&str]) {
        let mut answer = Answer::new(Vec::new(), Findings::default());
        answer.files.extend(files.iter().map(|&name| (name.to_owned(), name.into())));
        folder.save(&Results::new(folder.manifest().clone(), answer)).unwrap();
        folder.finish().unwrap();
    }

    #[test]
    fn steps_outlive_an_attempt_and_are_gathered_from_shards() {
        let root = tempfile::tempdir().unwrap();
        let paths = ["1", "2"].map(|name| root.path().join(name));
        for (path, index) in paths.iter().zip(1..) {
            for attempt in 0..2 {
                let folder = claim(path, Some(Shard { index, count: 2 }));
                let (checkpoint, resumption) = Checkpoint::resume(&folder).unwrap();
                assert_eq!(resumption.kept.as_deref(), [None, Some("1 finished step")][attempt]);
                assert_eq!(
                    checkpoint.remember(index, || Ok((index, attempt))).unwrap(),
                    (index, 0)
                );
                if attempt == 1 {
                    finish(folder, &[]);
                }
            }
        }
        let whole = Checkpoint::of_shards(&Shards::check(&paths).unwrap()).unwrap();
        let steps = [1_u64, 2, 3].map(|key| whole.remember(key, || Ok((9_u64, 9_usize))).unwrap());
        assert_eq!(steps, [(1, 0), (2, 0), (9, 9)]);
    }

    #[test]
    fn files_in_a_subfolder_come_and_go_with_their_study() {
        let root = tempfile::tempdir().unwrap();
        finish(claim(root.path(), None), &["patch.md", "patched/a/heroes.csv"]);
        assert_eq!(
            std::fs::read(root.path().join("patched/a/heroes.csv")).unwrap(),
            b"patched/a/heroes.csv"
        );
        finish(claim(root.path(), None), &["patch.md"]);
        assert!(root.path().join("patch.md").exists() && !root.path().join("patched").exists());
    }
}
