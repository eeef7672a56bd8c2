//! Tests of `store`'s checkpoints, which need a study to claim a folder.

use std::path::Path;

use crate::setting::{Design, Grid};
use crate::store::{Answer, Checkpoint, Destination, Folder, Results, Shards, StepValue};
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
            assert_eq!(checkpoint.remember(index, || Ok((index, attempt))).unwrap(), (index, 0));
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
