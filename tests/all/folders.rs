//! What may be written where.

use std::fs;

use crate::support::Sandbox;

const RUN: &str = "run duel.toml --battles 100 --no-charts";

#[test]
fn the_default_folder_is_named_for_the_study_and_not_for_threads_or_engine() {
    let sandbox = Sandbox::new();
    sandbox.ok(RUN);
    sandbox.ok(&format!("{RUN} --threads 1 --engine scalar"));
    assert!(matches!(sandbox.list("reports").as_slice(), [only] if only.starts_with("duel-run-")));
    sandbox.ok(&format!("{RUN} --seed 1"));
    sandbox.ok(&format!("{RUN} --set heroes.vex.speed=51"));
    assert_eq!(sandbox.list("reports").len(), 3);
}

#[test]
fn another_study_needs_force_and_then_only_our_files_go() {
    let sandbox = Sandbox::new();
    sandbox.write("out/notes.txt", "mine");
    sandbox.ok(&format!("{RUN} --per-battle --out out"));
    let before = sandbox.csv_files("out");
    sandbox.fails(&format!("{RUN} --seed 1 --out out"), 2, "add --force");
    assert_eq!(sandbox.csv_files("out"), before);

    sandbox.ok(&format!("{RUN} --seed 1 --tables summary --format csv --out out --force"));
    assert_eq!(sandbox.list("out"), ["manifest.json", "notes.txt", "summary.csv"]);
    assert_eq!(sandbox.read("out/notes.txt"), "mine");
}

#[test]
fn a_users_file_is_never_replaced_even_with_force() {
    for name in ["summary.csv", "summary.partial.csv", "win_rate.png", "manifest.json"] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("out/{name}"), "{}");
        sandbox.fails("run duel.toml --battles 1e12 --out out --force", 2, name);
        assert_eq!(
            (sandbox.list("out"), sandbox.read(&format!("out/{name}"))),
            (vec![name.to_owned()], "{}".into())
        );
    }
}

#[test]
fn a_manifest_cannot_have_files_outside_its_folder_removed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out out"));
    sandbox.write(
        "out/manifest.json",
        sandbox.read("out/manifest.json").replace("rounds.csv", "../duel.toml"),
    );
    sandbox.fails(&format!("{RUN} --out out --force"), 2, "outside its folder");
    assert!(sandbox.path("duel.toml").exists());
}

#[test]
fn a_folder_that_cannot_be_made_fails_before_any_battle() {
    Sandbox::new().fails(
        "run duel.toml --battles 1e12 --out duel.toml/out",
        3,
        "cannot create the folder",
    );
}

#[test]
fn a_changed_parquet_file_is_never_read() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --tables summary --out out"));
    let mut bytes = fs::read(sandbox.path("out/summary.parquet")).unwrap();
    bytes[40] ^= 1;
    sandbox.write("out/summary.parquet", bytes);
    sandbox.ok("report out --chart-format svg");
    fs::remove_file(sandbox.path("out/summary.csv")).unwrap();
    sandbox.fails("report out", 2, "missing or changed");
}

#[test]
fn a_folder_holds_only_the_definitions_that_its_study_used() {
    let sandbox = Sandbox::new();
    let hero =
        |name| format!("[heroes.{name}]\nstrength = 9\nendurance = 9\nagility = 9\nspeed = 9\n");
    sandbox.write("many.toml", sandbox.read("duel.toml") + &hero("tried") + &hero("idle"));
    let sweep = "sweep many.toml --vary teams.b.vex.hero=vex,tried --battles 50 --no-charts";
    for (name, command) in [
        ("run", "run many.toml --battles 50 --tables summary"),
        ("compare", "compare many.toml many.toml --battles 50 --no-charts"),
        ("sweep", sweep),
    ] {
        sandbox.ok(&format!("{command} --out {name}"));
        let manifest = sandbox.read(&format!("{name}/manifest.json"));
        assert!(!manifest.contains("idle\"") && !manifest.contains("heroes.idle"), "{name}");
    }
    assert!(!sandbox.read("run/report.html").contains("heroes.idle"));

    // What is left out still counts in the hash, shards included.
    (1..=2).for_each(|shard| drop(sandbox.ok(&format!("{sweep} --shard {shard}/2 --out {shard}"))));
    sandbox.ok("merge 1 2 --no-charts --out merged");
    sandbox.write("many.toml", sandbox.manifest("sweep")["scenario_toml"].as_str().unwrap());
    sandbox.ok(&format!("{sweep} --out again"));
    let hash = |folder| sandbox.manifest(folder)["study_hash"].clone();
    assert!(hash("merged") == hash("sweep") && hash("again") != hash("sweep"));
    assert!(sandbox.csv_files("again") == sandbox.csv_files("sweep"));
}

#[cfg(windows)]
#[test]
fn a_table_that_is_open_as_excel_opens_it_is_named_and_leaves_the_old_result_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;

    let (sandbox, again) = (Sandbox::new(), format!("{RUN} --seed 1 --out out --force"));
    sandbox.ok(&format!("{RUN} --out out"));
    let mut open = fs::File::options();
    let held = open.read(true).share_mode(FILE_SHARE_READ).open(sandbox.path("out/rounds.csv"));
    let (held, before) = (held.unwrap(), sandbox.read("out/summary.csv"));
    sandbox.fails(&again, 3, "rounds.csv");
    assert_eq!(sandbox.read("out/summary.csv"), before);
    drop(held);
    sandbox.ok(&again);
    assert_ne!(sandbox.read("out/summary.csv"), before);
}
