//! `report DIR`, on folders that are whole, partial or damaged.

use std::fs;

use super::{assert_shows, drawn, legible, stems};
use crate::support::Sandbox;

const SWEEP: &str = "sweep duel.toml --vary heroes.vex.speed=48..55 --battles 20";

#[test]
fn the_same_tables_give_the_same_bytes_from_csv_or_parquet() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} --format parquet --out first"));
    sandbox.ok(&format!("{SWEEP} --format csv --no-charts --out out"));
    assert_eq!([stems(&sandbox, ".png"), stems(&sandbox, ".html")].concat(), [""; 0]);
    fs::remove_file(sandbox.path("duel.toml")).unwrap();
    assert_eq!(sandbox.ok("report out").stdout.lines().count(), 5);
    for name in ["win_rate.png", "damage.png", "rounds.png", "report.html"] {
        let [first, again] =
            ["first", "out"].map(|folder| fs::read(sandbox.path(folder).join(name)).unwrap());
        assert!(first == again, "{name} differs");
    }
}

#[test]
fn only_the_charts_of_the_chosen_tables_are_drawn() {
    let sandbox = Sandbox::new();
    for (command, table, charts) in [
        ("run duel.toml --battles 20", "rounds", &["rounds"][..]),
        ("run duel.toml --battles 20", "powers", &[]),
        (SWEEP, "summary", &["rounds", "win_rate"]),
        (SWEEP, "damage", &["damage"]),
        (SWEEP, "supers", &[]),
        ("tournament duel.toml --battles 20", "ratings", &["ratings"]),
    ] {
        drawn(&sandbox, &format!("{command} --tables {table}"));
        assert_eq!(stems(&sandbox, ".svg"), charts);
    }
}

#[test]
fn a_shard_shows_the_points_that_it_has() {
    let sandbox = Sandbox::new();
    let charts = drawn(&sandbox, &format!("{SWEEP} --vary heroes.vex.agility=50..52 --shard 2/5"));
    let points = format!("{} variants", sandbox.rows("out/summary.csv").len());
    assert_shows(&charts[0], &[&points, "shard 2 of 5", "Blank cells"]);
}

#[test]
fn an_unfinished_sweep_shows_the_points_so_far() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} --format csv --no-charts --out out"));
    // As a kill leaves it: partial tables, of which the summary lags behind the others.
    let manifest = sandbox.read("out/manifest.json").replace(".csv", ".partial.csv");
    sandbox
        .write("out/manifest.json", manifest.replace("\"complete\": true", "\"complete\": false"));
    for table in stems(&sandbox, ".csv") {
        let rows = sandbox.read(&format!("out/{table}.csv"));
        let kept = rows.split_inclusive('\n').take(if table == "summary" { 4 } else { usize::MAX });
        sandbox.write(&format!("out/{table}.partial.csv"), kept.collect::<String>());
    }
    assert_shows(&sandbox.ok("report out --chart-format svg").stderr, &["unfinished"]);
    for chart in legible::charts_in(&sandbox.path("out")) {
        assert_shows(&chart, &["3 variants", "unfinished"]);
    }
}

#[test]
fn a_users_file_is_never_drawn_over() {
    let sandbox = Sandbox::new();
    sandbox.write("out/damage.png", "mine");
    sandbox.fails(&format!("{SWEEP} --out out"), 2, "damage.png is in the way");
    assert_eq!(stems(&sandbox, ".csv"), [""; 0]);
    sandbox.ok(&format!("{SWEEP} --out out --no-charts"));
    sandbox.fails("report out", 2, "damage.png is in the way");
    assert_eq!(sandbox.read("out/damage.png"), "mine");
}

#[test]
fn a_damaged_folder_gets_an_error_that_names_the_place() {
    let sandbox = Sandbox::new();
    sandbox.fails("report nowhere", 2, "nowhere is not a folder");
    sandbox
        .ok("run duel.toml --battles 20 --format csv --no-charts --tables rounds,damage --out out");
    // As in format 1, where no checksum speaks first.
    let mut manifest = sandbox.manifest("out");
    manifest["checksums"] = serde_json::json!({});
    sandbox.write("out/manifest.json", manifest.to_string());
    for (row, message) in [
        ("0,c,titan,punch,3,1", "row 1 has \"c\" under team, not a or b"),
        ("0,a,titan,punch,-3,1", "row 1 has \"-3\" under damage, not a count"),
        ("0,a,titan,punch,3,", "row 1 has \"\" under hits, not a count"),
    ] {
        sandbox.write("out/damage.csv", format!("point,team,id,power,damage,hits\n{row}\n"));
        assert_shows(&sandbox.fails("report out", 2, message).stderr, &["the damage table"]);
    }
    fs::remove_file(sandbox.path("out/damage.csv")).unwrap();
    sandbox.fails("report out", 2, "the damage table in out cannot be read");
}
