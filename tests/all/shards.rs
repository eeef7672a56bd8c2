//! `--shard` and `merge`.

use crate::support::Sandbox;

const SWEEP: &str = "sweep duel.toml --vary heroes.vex.speed=48..56:4 --vary heroes.titan.equipment=none,gauntlet --battles 300";

#[test]
fn seven_shards_merge_into_what_one_machine_writes() {
    let sandbox = Sandbox::new();
    // One more shard than points, so that one is empty.
    let sweep = format!("{SWEEP} --per-battle --chart-format svg");
    sandbox.ok(&format!("{sweep} --out whole"));
    (1..=7).for_each(|index| drop(sandbox.ok(&format!("{sweep} --shard {index}/7"))));
    let first = &sandbox.list("reports")[0];
    sandbox.fails(
        &format!("merge reports --force --out reports/{first}"),
        2,
        "which they are made from",
    );
    sandbox.ok("merge reports --chart-format svg --out merged");

    assert_eq!(sandbox.list("merged"), sandbox.list("whole"));
    for name in sandbox
        .list("whole")
        .iter()
        .filter(|name| !name.ends_with(".parquet") && *name != "manifest.json")
    {
        assert!(
            sandbox.read(&format!("merged/{name}")) == sandbox.read(&format!("whole/{name}")),
            "{name}"
        );
    }
    assert_eq!(sandbox.manifest("merged")["study_hash"], sandbox.manifest("whole")["study_hash"]);
}

#[test]
fn merge_names_every_shard_that_is_wrong() {
    let sandbox = Sandbox::new();
    for (out, options) in [
        ("1", "--shard 1/3"),
        ("2", "--shard 2/3"),
        ("3", "--shard 3/3"),
        ("seed", "--shard 3/3 --seed 1"),
        ("half", "--shard 2/2"),
        ("all", ""),
    ] {
        sandbox.ok(&format!("{SWEEP} --no-charts --out {out} {options}"));
    }
    let refused = |folders: &str, message| {
        drop(sandbox.fails(&format!("merge {folders} --out merged"), 2, message))
    };
    refused("2", "missing: shard 1/3 and 3/3");
    refused("1 2 3 2", "shard 2/3 is repeated");
    refused("1 2 seed", "seed was played with another scenario, seed or options");
    refused("1 half", "half is one of 2 shards");
    refused("1 2 3 all", "all is not a shard");
    refused("1 2 nowhere", "nowhere is not a folder");
    assert!(!sandbox.path("merged").exists());
    sandbox.fails("merge 1 2 3 --out 3 --force", 2, "which they are made from");

    sandbox.write("3/shard.bin", "");
    refused("1 2 3", "shard.bin is missing or damaged");
    sandbox.write(
        "2/manifest.json",
        sandbox.read("2/manifest.json").replace("\"complete\": true", "\"complete\": false"),
    );
    refused("1 2 3", "shard 2/3 in 2 is unfinished");
}

/// The script, with an `sbatch` that runs each job at once.
#[cfg(unix)]
#[test]
fn the_slurm_script_gives_each_option_to_the_job_that_takes_it() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use crate::support::{Ran, project_file};

    let sandbox = Sandbox::new();
    let sbatch = r#"#!/usr/bin/env bash
        tasks=1; [[ $* == *--array=1-2* ]] && tasks="1 2"
        while [[ $1 != /dev/stdin ]]; do shift; done
        job=$(cat)
        for task in $tasks; do SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 bash -c "$job" "$@" >&2; done
        echo 7"#;
    sandbox.write("bin/sbatch", sbatch);
    std::fs::set_permissions(sandbox.path("bin/sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut script = Command::new(project_file("scripts/slurm-sweep.sh"));
    script.args(["2", "grid"]).args(SWEEP.split(' ').skip(1)).args([
        "--no-charts",
        "--format",
        "csv",
    ]);
    script.env("PATH", path).env("FAIRFIGHT", env!("CARGO_BIN_EXE_fairfight"));
    let ran = Ran::of(script.current_dir(sandbox.path("")));
    assert!(ran.code == 0 && !ran.stderr.contains("error"), "{ran:#?}");
    assert_eq!(sandbox.rows("grid/merged/summary.csv").len(), 6);
    let files = sandbox.list("grid/merged");
    assert!(files.iter().all(|name| !name.ends_with(".png") && !name.ends_with(".parquet")));
}

#[cfg(unix)]
#[test]
fn more_shards_are_merged_than_files_may_be_open() {
    let sandbox = Sandbox::new();
    let sweep = format!("{SWEEP} --tables summary --format csv --no-charts");
    (1..=24).for_each(|index| drop(sandbox.ok(&format!("{sweep} --shard {index}/24"))));
    let merge = r#"ulimit -n 20 && "$0" merge reports --no-charts --out merged"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", merge, env!("CARGO_BIN_EXE_fairfight")]).current_dir(sandbox.path(""));
    let ran = crate::support::Ran::of(&mut shell);
    assert!(ran.code == 0 && sandbox.rows("merged/summary.csv").len() == 6, "{ran:#?}");
}
