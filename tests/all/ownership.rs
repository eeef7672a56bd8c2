//! No command replaces or deletes a file that it reads, or one that has changed since it was written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fairfight::{Design, Destination, Error, Robustness, Run, Simulator, Stored, Sweep};

use crate::support::{Sandbox, case};

const BALANCE: &str = "balance game.toml --battles 2k --chart-format svg --out out";
/// It would never end, so it must be refused before any battle.
const ENDLESS: &str = "run duel.toml --battles 1e12 --out out --force";

fn balanced() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("heroes.csv", "name,hp\nogre,30\nelf,20\n");
    sandbox.write(
        "game.toml",
        "attributes.hp = {}\nrules = { health = 'hp', damage = 'd20' }\nsheets.heroes = 'heroes.csv'",
    );
    sandbox.run(BALANCE);
    sandbox
}

/// Every file under a folder.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let under = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    paths.flat_map(under).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, command: &str, message: &str) {
    let before = contents(&sandbox.path(""));
    sandbox.fails(command, 2, message);
    assert!(contents(&sandbox.path("")) == before, "{command}");
}

#[test]
fn no_edited_file_is_replaced_or_deleted() {
    let sandbox = balanced();
    let manifest = sandbox.manifest("out");
    let names =
        Vec::from_iter(manifest["files"].as_array().unwrap().iter().flat_map(|it| it.as_str()));
    assert!(["patched/heroes.csv", "patch.md", "report.html"].iter().all(|it| names.contains(it)));
    for name in names {
        let (path, message) = (format!("out/{name}"), format!("{name} has changed since"));
        let written = fs::read(sandbox.path(&path)).unwrap();
        sandbox.write(&path, [&written[..], b"\n"].concat());
        for command in [BALANCE, ENDLESS, "replay duel.toml --battle 0 --out out --force"] {
            assert_refused(&sandbox, command, &message);
        }
        if name.ends_with(".svg") || name.ends_with(".html") {
            assert_refused(&sandbox, "report out --chart-format svg", &message);
        }
        sandbox.write(&path, written);
    }

    // Drawing again neither minds an edited copy nor forgets that it is one.
    sandbox.write("out/patched/heroes.csv", "mine");
    assert_eq!(sandbox.ok("report out --chart-format svg").stderr, "");
    assert_refused(&sandbox, BALANCE, "heroes.csv has changed since");
    fs::remove_file(sandbox.path("out/patched/heroes.csv")).unwrap();
    sandbox.ok(
        "run duel.toml --battles 9 --tables summary --format csv --no-charts --out out --force",
    );
    assert_eq!(sandbox.list("out"), ["manifest.json", "summary.csv"]);
}

#[test]
fn no_input_is_replaced_or_deleted_under_any_name() {
    let sandbox = balanced();
    let game = sandbox.read("game.toml");
    sandbox.write("sheet.toml", game.replace("heroes.csv", "out/patched/../patched/heroes.csv"));
    sandbox.write("hard.toml", game.replace("heroes.csv", "hard.csv"));
    fs::hard_link(sandbox.path("out/patched/heroes.csv"), sandbox.path("hard.csv")).unwrap();
    let mut commands = vec![
        "tournament out/patched/game.toml",
        "balance out/patched/game.toml",
        "compare out/patched/game.toml game.toml",
        "compare game.toml out/patched/game.toml",
        "tournament sheet.toml",
        "tournament hard.toml",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("out/patched", sandbox.path("link")).unwrap();
        commands.push("tournament link/game.toml");
    }
    for command in commands {
        assert_refused(&sandbox, &format!("{command} --out out --force"), "they are made from");
    }

    let loaded = Stored::open(sandbox.path("out")).unwrap().results().unwrap();
    assert!(matches!(loaded.save(&Destination::new(sandbox.path("out"))), Err(Error::Input(_))));
    assert!(sandbox.path("out/patch.md").exists());
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_a_file_stays() {
    let sandbox = balanced();
    fs::rename(sandbox.path("out/patch.md"), sandbox.path("notes.md")).unwrap();
    std::os::unix::fs::symlink("../notes.md", sandbox.path("out/patch.md")).unwrap();
    assert_refused(&sandbox, ENDLESS, "patch.md is in the way");
}

#[test]
fn a_file_without_a_checksum_is_moved_and_not_deleted() {
    let sandbox = balanced();
    // As in format 2.
    let mut manifest = sandbox.manifest("out");
    let checksums = manifest["checksums"].as_object_mut().unwrap();
    checksums.retain(|name, _| ["patch.", "goals."].iter().any(|it| name.starts_with(it)));
    sandbox.write("out/manifest.json", manifest.to_string());
    sandbox.write("out/report.html", "my page");
    sandbox.write("out/patched/heroes.csv", "my heroes");

    assert!(sandbox.ok("report out --chart-format svg").stderr.contains("edited report.html"));
    assert!(sandbox.run(BALANCE).stderr.contains("patched/heroes.csv"));
    assert_eq!(sandbox.read("out/earlier/report.html"), "my page");
    assert_eq!(sandbox.read("out/earlier-2/patched/heroes.csv"), "my heroes");
    assert!(!sandbox.run(BALANCE).stderr.contains("earlier"));
}

/// A simulator that does `deed` once it has played some battles.
fn meddling(after: u64, deed: impl Fn() + Send + Sync + 'static) -> Simulator {
    let is_done = AtomicBool::new(false);
    Simulator::new().with_threads(1).unwrap().with_progress(move |progress| {
        if progress.played > after && !is_done.swap(true, Relaxed) {
            deed();
        }
    })
}

#[test]
fn a_file_that_changes_during_the_battles_costs_neither_the_edit_nor_the_results() {
    let design = Design::load(case("duel")).unwrap();
    for name in ["readings.csv", "summary.csv"] {
        let sandbox = Sandbox::new();
        let out = Destination::new(sandbox.path("out")).force(true);
        Robustness::new(&design).battles(9).play(&Simulator::new()).unwrap().save(&out).unwrap();
        let (mut expected, path) = (contents(&sandbox.path("out")), sandbox.path("out").join(name));
        expected.insert(path.clone(), "mine".into());

        let simulator = meddling(0, move || fs::write(&path, "mine").unwrap());
        let run = Run::new(&design).battles(300);
        let error = run.play_into(&out, &simulator).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("the new results are in"), "{error}");
        let kept = Stored::open(sandbox.path("out/new")).unwrap().results().unwrap();
        assert_eq!(kept.verdict(), run.play(&Simulator::new()).unwrap().verdict());
        fs::remove_dir_all(sandbox.path("out/new")).unwrap();
        assert!(contents(&sandbox.path("out")) == expected, "{name}");
    }
}

#[test]
fn an_edited_partial_table_is_kept_and_never_taken_for_a_result() {
    let (sandbox, design) = (Sandbox::new(), Design::load(case("duel")).unwrap());
    let sweep = Sweep::new(&design).vary("heroes.vex.speed=50..53").battles(3000);
    let out = Destination::new(sandbox.path("out"));
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    let impatient = meddling(0, move || flag.store(true, Relaxed)).with_stop_flag(stop);
    assert!(matches!(sweep.play_into(&out, &impatient), Err(Error::Interrupted)));
    sandbox.write("out/rounds.partial.csv", "between attempts");
    sandbox.write("out/.unfinished/notes.txt", "mine");

    let path = sandbox.path("out/summary.partial.csv");
    let simulator = meddling(0, move || fs::write(&path, "during one").unwrap());
    assert!(matches!(sweep.play_into(&out, &simulator), Err(Error::Io { .. })));
    sweep.play_into(&out, &Simulator::new()).unwrap();
    assert_eq!(sandbox.rows("out/summary.csv").len(), 4);
    assert_eq!(sandbox.list("out/earlier"), ["rounds.partial.csv"]);
    assert_eq!(sandbox.read("out/earlier/rounds.partial.csv"), "between attempts");
    assert!(sandbox.read("out/earlier-2/summary.partial.csv").starts_with("during one"));
    assert_eq!(sandbox.list("out/.unfinished"), ["notes.txt"]);
}
