//! The checkpoint of a study that is made of steps: what each step gave, under its key.
//!
//! A study that is played again asks for the same keys, in any order, and so races through all that
//! was done. Its shards each take some of the steps, and merging is playing it with all of theirs.

use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::format::Step;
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
