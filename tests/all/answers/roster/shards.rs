//! Tournaments that are shared out or stopped.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use super::*;

#[test]
fn shards_against_a_boss_merge_with_whoever_entered_them() {
    let sandbox = Sandbox::with_fault("against-includes-monsters");
    let command = "tournament game.toml --against teams.b --size 2 --battles 100 --no-charts";
    for (out, also) in [("party", ""), ("all", "--also boss")] {
        sandbox.ok(&format!("{command} {also} --out {out}"));
        for shard in 1..=2 {
            sandbox.ok(&format!("{command} {also} --shard {shard}/2 --out {out}-{shard}"));
        }
        sandbox.ok(&format!("merge {out}-1 {out}-2 --no-charts --out {out}-merged"));
        assert!(sandbox.csv_files(&format!("{out}-merged")) == sandbox.csv_files(out), "{out}");
    }
    assert_eq!(sandbox.run("merge party-1 all-2 --out mixed").code, 2);
}

#[test]
fn shards_merge_into_the_whole_tournament() {
    let sandbox = Sandbox::new();
    let rest =
        "teams = { a = ['ash'], b = ['elm'] }\n[[expect]]\nmetric = 'hero_score'\nmin = 0.01";
    sandbox.write("five.toml", five() + rest);
    for (out, options) in [
        ("pairs", "--size 2 --except fir --battles 300"),
        ("long", "--except ash,birch,cedar --battles 1200k"),
        ("slot", "--slot teams.a.ash --battles 100k"),
    ] {
        let command = format!("tournament five.toml {options} --seed 3 --no-charts --out {out}");
        sandbox.ok(&format!("{command} --threads 1"));
        for shard in 1..=4 {
            let said = sandbox.ok(&format!("{command}-{shard} --shard {shard}/4")).stdout;
            assert!(said.starts_with(&format!("Shard {shard}/4 is played")), "{said}");
        }
        let merge = format!("merge --no-charts --out {out}-merged {out}-1 {out}-3 {out}-2");
        sandbox.fails(&merge, 2, "missing: shard 4/4");
        let said = sandbox.ok(&format!("{merge} {out}-4")).stdout;
        assert!(said.contains(" met.") && !said.contains("Played"), "{said}");
        assert!(sandbox.csv_files(&format!("{out}-merged")) == sandbox.csv_files(out), "{out}");
    }
}

#[test]
fn a_killed_tournament_goes_on_from_where_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("five.toml", five());
    let command = "tournament five.toml --size 2 --battles 60k --threads 1 --no-charts --out";
    let mut running =
        sandbox.command(&format!("{command} out")).stdout(Stdio::null()).spawn().unwrap();
    let has_a_step = || {
        let files =
            std::fs::read_dir(sandbox.path("out/.unfinished")).into_iter().flatten().flatten();
        let mut checkpoints =
            files.filter(|file| file.file_name().to_string_lossy().starts_with("checkpoint"));
        checkpoints.any(|file| file.metadata().is_ok_and(|file| file.len() > 200))
    };
    while !has_a_step() {
        assert_eq!(running.try_wait().unwrap(), None, "it ended too soon");
        sleep(Duration::from_millis(1));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    let said = sandbox.ok(&format!("{command} out"));
    assert!(said.stderr.contains("resuming after") && !said.stdout.contains("Played 2,700,000"));
    sandbox.ok(&format!("{command} calm"));
    assert!(sandbox.csv_files("out") == sandbox.csv_files("calm"));
}
