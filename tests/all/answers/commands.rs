//! The five questions as commands.

use crate::support::{Sandbox, project_file};

/// Each command, with its tables and the columns that scripts rely on.
const COMMANDS: [(&str, &[(&str, &str)]); 6] = [
    (
        "compare duel.toml duel.toml --set-new heroes.vex.speed=53",
        &[("differences", "metric old new difference difference_low difference_high")],
    ),
    (
        "tune duel.toml --vary heroes.vex.speed=48..56:2",
        &[("answers", "value score_a score_a_low score_a_high draw_rate fair")],
    ),
    (
        "weights duel.toml --all-items",
        &[("weights", "team id kind name change change_low change_high")],
    ),
    (
        "robustness duel.toml",
        &[("readings", "path value score_a difference difference_low difference_high")],
    ),
    (
        "tournament squad.toml --max-entrants 3 --size 2",
        &[
            ("matchups", "entrant opponent score score_low score_high draw_rate"),
            ("ratings", "entrant rating rating_low rating_high nash_share"),
        ],
    ),
    ("tournament duel.toml --slot teams.b.vex", &[("ratings", "entrant rating nash_share")]),
];

#[test]
fn tables_are_the_same_for_any_threads_and_engine_and_the_answer_comes_first() {
    for (command, tables) in COMMANDS {
        let (sandbox, command) = (Sandbox::new(), format!("{command} --battles 150 --no-charts"));
        let json =
            sandbox.ok(&format!("{command} --out one --threads 1 --engine scalar --json")).json();
        let summary = sandbox.ok(&format!("{command} --out many --threads 3")).stdout;
        assert_eq!(summary.lines().next(), json["verdict"].as_str());
        for file in sandbox.list("one").iter().filter(|file| file.ends_with(".csv")) {
            assert_eq!(sandbox.read(&format!("one/{file}")), sandbox.read(&format!("many/{file}")));
        }
        for (table, columns) in tables {
            let rows = sandbox.rows(&format!("one/{table}.csv"));
            assert_eq!(json[table].as_array().unwrap().len(), rows.len());
            for column in columns.split(' ') {
                assert!(
                    rows[0].contains_key(column) && !json[table][0][column].is_null(),
                    "{column}"
                );
            }
        }
    }
}

#[test]
fn one_battle_is_enough_to_run_and_gives_only_finite_numbers() {
    for (command, tables) in COMMANDS {
        let sandbox = Sandbox::new();
        let ran = sandbox.run(&format!("{command} --battles 1 --no-charts --out out"));
        let said = ran.stdout + &sandbox.read(&format!("out/{}.csv", tables[0].0));
        assert!(ran.code <= 1 && !said.contains("NaN") && !said.contains("inf"), "{said}");
    }
}

#[test]
fn tune_exits_1_without_an_answer_and_still_writes_the_closest() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run("tune duel.toml --vary heroes.vex.speed=40,45 --battles 500 --no-charts --out out");
    assert_eq!((ran.code, sandbox.rows("out/answers.csv")[0]["value"].as_str()), (1, "45"));
}

#[test]
fn set_new_replaces_only_its_own_path_wherever_equals_signs_stand() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.toml", sandbox.read("duel.toml").replace("heroes.vex", "heroes.\"v=x\""));
    sandbox.write("odd.toml", sandbox.read("odd.toml").replace("\"vex\"", "\"v=x\""));
    let command = "compare odd.toml odd.toml --battles 9 --no-charts --json \
        --set heroes.\"v=x\".speed=60 --set-new heroes.\"v=x\".agility=9 \
        --set heroes.titan.speed=1 --set-new heroes.\"titan\".speed=2 \
        --set rules.hit=a.speed>=b.speed --set-new rules.hit=a.speed<=b.speed";
    let json = sandbox.ok(command).json();
    let paths = json["settings"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    let mut paths = Vec::from_iter(paths);
    paths.sort_unstable();
    assert_eq!(paths, ["heroes.\"v=x\".agility", "heroes.titan.speed", "rules.hit"]);
}

#[test]
fn set_changes_both_versions_and_set_new_only_the_second() {
    let settings = "--set rules.max_rounds=5 --set rules.hit_base=60 --set-new rules.hit_base=70";
    let command = format!("compare duel.toml duel.toml {settings} --battles 9 --no-charts --json");
    let json = Sandbox::new().ok(&command).json();
    assert_eq!(
        json["settings"],
        serde_json::json!([{ "path": "rules.hit_base", "old": "60", "new": "70" }])
    );
    assert!(json["differences"][4]["old"] == 5.0 && json["differences"][4]["new"] == 5.0);
}

#[test]
fn the_guides_one_edit_balances_its_fight() {
    let sandbox = Sandbox::new();
    for file in ["guide.toml", "guide-balanced.toml"] {
        sandbox.write(file, std::fs::read(project_file(&format!("configs/{file}"))).unwrap());
    }
    let json =
        sandbox.ok("compare guide.toml guide-balanced.toml --battles 4k --no-charts --json").json();
    let [old, new] =
        ["old", "new"].map(|version| json["differences"][0][version].as_f64().unwrap());
    assert!(old < 0.35 && (new - 0.5).abs() < 0.03, "{old} to {new}");
    assert_eq!(json["settings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_mistake_leaves_no_folder_behind() {
    let sandbox = Sandbox::new();
    for (command, words) in [
        ("compare duel.toml squad.toml --tolerance -1", "--tolerance must be a fraction"),
        ("tune duel.toml --vary heroes.vex.sped=1..9", "did you mean `speed`?"),
        ("weights duel.toml --step 0", "--step must be from 1"),
        ("robustness duel.toml --battles 0", "--battles"),
        ("tournament duel.toml --slot teams.a.vex", "members of team a"),
        ("tournament duel.toml --set teams.a.titan.speed=9", "would change nothing"),
    ] {
        sandbox.fails(command, 2, words);
    }
    assert_eq!(sandbox.list("."), ["duel.toml", "squad.toml"]);
}
