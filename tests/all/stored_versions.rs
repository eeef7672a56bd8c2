//! What earlier releases stored must open for good. `tests/data/formats` has a folder for each
//! format version, written by that release's program; never change one.

use std::fs;
use std::path::Path;

use crate::support::{Sandbox, project_file};

/// The study of the folders `finished`, `interrupted`, `shard-1` and `shard-2`.
const SWEEP: &str =
    "sweep duel.toml --vary heroes.vex.speed=50..52 --battles 40k --seed 5 --no-charts";

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&project_file("tests/data/formats/1"), &sandbox.path(""));
    sandbox
}

#[test]
fn version_1_is_reported_resumed_merged_and_reproduced() {
    let sandbox = version_1();
    sandbox.ok("report finished --chart-format svg");
    assert!(sandbox.path("finished/win_rate.svg").exists());

    let said = sandbox.ok(&format!("{SWEEP} --out interrupted")).stderr;
    assert!(said.contains("resuming after") && !said.contains("damaged"), "{said}");
    sandbox.ok("merge shard-1 shard-2 --no-charts --out merged");
    sandbox.ok(&format!("{SWEEP} --out afresh"));
    for folder in ["interrupted", "merged", "afresh"] {
        assert!(sandbox.csv_files(folder) == sandbox.csv_files("finished"), "{folder}");
    }
}

#[test]
fn a_newer_version_is_refused_by_every_command() {
    let sandbox = version_1();
    let newer = sandbox
        .read("shard-1/manifest.json")
        .replace("\"format_version\": 1", "\"format_version\": 99");
    sandbox.write("shard-1/manifest.json", newer);
    for command in
        ["report shard-1", "merge shard-1 shard-2", &format!("{SWEEP} --out shard-1 --force")]
    {
        sandbox.fails(command, 2, "upgrade to a newer fairfight");
    }
}
