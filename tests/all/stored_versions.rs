//! What earlier releases stored must open for good. `tests/data/formats` has a folder for each
//! format version, written by that release's program with `scripts/store-format.sh`. Never
//! change one.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fairfight::Stored;
use serde_json::Value;

use crate::support::{Ran, Sandbox, project_file};

/// The study of the folders `finished`, `interrupted`, `shard-1` and `shard-2`.
const SWEEP: &str =
    "sweep duel.toml --vary heroes.vex.speed=50..52 --battles 40k --seed 5 --no-charts";

/// The study of `mixed-1` and `mixed-2`: shards with records, and an axis of each other type.
const MIXED_SWEEP: &str = "sweep duel.toml --zip --vary powers.drain.range=0.5,30 \
    --vary rules.lethal_drain=true,false --vary rules.damage_rounding=carry,up \
    --set rules.max_rounds=27 --battles 12 --per-battle --format csv --no-charts";

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

fn version(number: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&project_file(&format!("tests/data/formats/{number}")), &sandbox.path(""));
    sandbox
}

/// Each version from 2 on, as they all have lists of commands.
fn later_versions() -> impl Iterator<Item = u32> {
    let newest = fs::read_dir(project_file("tests/data/formats")).unwrap().count();
    2..=newest as u32
}

/// A list of `count` lines, each with a name and a command.
fn listed(sandbox: &Sandbox, list: &str, count: usize) -> Vec<(String, String)> {
    let text = sandbox.read(list);
    assert_eq!(text.lines().count(), count);
    let lines = text.lines().map(|line| line.split_once(": ").unwrap());
    lines.map(|(name, command)| (name.into(), upgraded(command))).collect()
}

/// With the changelog's step for the heroes of the other team, whom `--slot` used to try as well.
fn upgraded(command: &str) -> String {
    if command.contains("--also") {
        return command.into();
    }
    command
        .replace("duel.toml --slot teams.a.titan", "duel.toml --slot teams.a.titan --also vex")
        .replace("game.toml --slot teams.a.witch", "game.toml --slot teams.a.witch --also imp")
}

#[test]
fn version_1_is_reported_resumed_merged_and_reproduced() {
    let sandbox = version(1);
    sandbox.ok("report finished --chart-format svg");
    assert!(sandbox.path("finished/win_rate.svg").exists());

    let said = sandbox.ok(&format!("{SWEEP} --out interrupted")).stderr;
    assert!(said.contains("resuming after") && !said.contains("damaged"), "{said}");
    assert_eq!(battles_played(&sandbox.ok("merge shard-1 shard-2 --no-charts --out merged")), 0);
    sandbox.ok(&format!("{SWEEP} --out afresh"));
    for folder in ["interrupted", "merged"] {
        assert!(sandbox.csv_files(folder) == sandbox.csv_files("afresh"), "{folder}");
    }
    // By name, since tables may gain columns.
    for file in sandbox.csv_files("finished").keys() {
        let [stored, mut fresh] =
            ["finished", "afresh"].map(|it| sandbox.rows(&format!("{it}/{file}")));
        fresh.iter_mut().for_each(|row| row.retain(|column, _| stored[0].contains_key(column)));
        assert!(stored == fresh, "{file}");
    }
}

#[test]
fn version_1_shards_with_records_and_every_type_of_axis_are_merged() {
    let sandbox = version(1);
    sandbox.ok("merge mixed-1 mixed-2 --no-charts --out merged");
    sandbox.ok(&format!("{MIXED_SWEEP} --out afresh"));
    assert!(sandbox.csv_files("merged") == sandbox.csv_files("afresh"));
    let winners = sandbox.rows("merged/battles.csv").into_iter().map(|row| row["winner"].clone());
    assert_eq!(BTreeSet::from_iter(winners).len(), 3);
}

/// The path and type of every value that is not null.
fn shape(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Null => BTreeSet::new(),
        Value::Bool(_) => [format!("{path}: flag")].into(),
        Value::Number(_) => [format!("{path}: number")].into(),
        Value::String(_) => [format!("{path}: text")].into(),
        Value::Array(items) => {
            items.iter().flat_map(|item| shape(item, &format!("{path}[]"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| shape(field, &format!("{path}.{key}"))).collect()
        }
    }
}

/// Each column of a folder, with its table and type.
fn columns(manifest: &Value) -> BTreeSet<String> {
    let of_table = |table: &Value| {
        let columns = table["columns"].as_array().unwrap().iter();
        Vec::from_iter(columns.map(|column| format!("{} {column}", table["name"])))
    };
    manifest["tables"].as_array().unwrap().iter().flat_map(of_table).collect()
}

/// For each command in `commands.txt`, `NAME.json` is what it printed, and `NAME` the folder that
/// it wrote, if any.
fn assert_commands_keep_their_promises(sandbox: &Sandbox, count: usize) {
    for (name, command) in &listed(sandbox, "commands.txt", count) {
        let stored = sandbox.path(name).exists().then(|| sandbox.manifest(name));
        if let Some(stored) = &stored {
            let results = Stored::open(sandbox.path(name)).unwrap().results().unwrap();
            assert_eq!(results.tables().count(), stored["tables"].as_array().unwrap().len());
            sandbox.ok(&format!("report {name} --chart-format svg"));
            assert!(sandbox.list(name).iter().any(|file| file.ends_with(".svg")), "{name}");
        }
        let mut printed = sandbox.ok(command).json();
        // A warning may go once its cause has, but its list must stay.
        printed["warnings"].as_array_mut().into_iter().for_each(|list| list.push("".into()));
        let printed = shape(&printed, "");
        let promised = serde_json::from_str(&sandbox.read(&format!("{name}.json"))).unwrap();
        let promised = shape(&promised, "");
        assert_eq!(Vec::from_iter(promised.difference(&printed)), [""; 0], "{name}");
        if let Some(stored) = stored {
            let fresh = sandbox.manifest(name);
            assert_eq!(fresh["study_hash"], stored["study_hash"], "{name}");
            assert!(columns(&fresh).is_superset(&columns(&stored)), "{name}");
            let [stored, fresh] = [stored, fresh].map(|manifest| shape(&manifest["study"], ""));
            assert_eq!(Vec::from_iter(stored.difference(&fresh)), [""; 0], "{name}");
        }
    }
}

#[test]
fn every_command_of_version_1_keeps_its_folder_hash_columns_and_json_keys() {
    assert_commands_keep_their_promises(&version(1), 10);
}

#[test]
fn every_command_of_later_versions_keeps_its_folder_hash_columns_json_keys_and_battles() {
    later_versions().for_each(assert_kept);
}

fn assert_kept(number: u32) {
    let (sandbox, untouched) = (version(number), version(number));
    assert_commands_keep_their_promises(&sandbox, if number == 2 { 14 } else { 19 });
    for table in
        ["run/battles", "run/powers", "run/story_health", "squads/matchups", "replay/track"]
    {
        let [stored, fresh] = [&untouched, &sandbox].map(|it| it.rows(&format!("{table}.csv")));
        assert!(!stored.is_empty() && stored.len() == fresh.len(), "{table}");
        for (stored, fresh) in stored.iter().zip(fresh) {
            assert!(
                stored.iter().all(|(column, cell)| fresh[column] == *cell),
                "{table}: {fresh:?}"
            );
        }
    }
}

fn battles_played(ran: &Ran) -> u64 {
    let count = ran.stdout.split_once("Played ").and_then(|(_, rest)| rest.split(' ').next());
    count.map_or(0, |count| count.replace(',', "").parse().unwrap())
}

/// Format 2 did not count what upkeep takes, and its stored sweeps are of a game with poison.
fn assert_work_is_kept(number: u32, command: &str, taken_up: &Ran, afresh: &Ran) {
    let is_counted_again = number == 2 && command.starts_with("sweep");
    let expected = if is_counted_again { Ordering::Equal } else { Ordering::Less };
    assert_eq!(battles_played(taken_up).cmp(&battles_played(afresh)), expected, "{taken_up:#?}");
}

/// Each command in `interrupted.txt` was stopped while it wrote the folder of its name.
#[test]
fn later_versions_are_resumed_without_playing_again_what_they_hold() {
    later_versions().for_each(assert_resumed);
}

fn assert_resumed(number: u32) {
    let sandbox = version(number);
    sandbox.ok("report stopped-sweep --chart-format svg");
    for (name, command) in &listed(&sandbox, "interrupted.txt", 3) {
        let resumed = sandbox.ok(&format!("{command} --out {name}"));
        let afresh = sandbox.ok(&format!("{command} --out afresh --force"));
        assert_work_is_kept(number, command, &resumed, &afresh);
        assert!(!resumed.stderr.contains("damaged"), "{resumed:#?}");
        assert_eq!(sandbox.csv_files(name), sandbox.csv_files("afresh"), "{name}");
    }
}

/// For each command in `shards.txt`, the folder of its name holds two shards.
#[test]
fn later_versions_are_merged_without_playing_again_what_they_hold() {
    later_versions().for_each(assert_merged);
}

fn assert_merged(number: u32) {
    let sandbox = version(number);
    for (name, command) in &listed(&sandbox, "shards.txt", if number == 2 { 3 } else { 4 }) {
        let merged = sandbox.ok(&format!("merge {name} --no-charts --out merged --force"));
        let afresh = sandbox.ok(&format!("{command} --out afresh --force"));
        assert_work_is_kept(number, command, &merged, &afresh);
        assert_eq!(sandbox.csv_files("merged"), sandbox.csv_files("afresh"), "{name}");
    }
}

#[test]
fn a_newer_version_is_refused_by_every_command() {
    let sandbox = version(1);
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
