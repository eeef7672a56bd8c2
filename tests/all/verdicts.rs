//! Commands say only what their battles support.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fairfight::{
    Balance, Compare, Design, Result, Results, Run, Simulator, Sweep, Tournament, Tune,
};

use crate::support::{Sandbox, project_file};

const SEEDS: u64 = 40;

/// In how many of the seeds something that `study` says of a mirror match holds one of `claims`.
fn false_claims(
    claims: &[&str],
    study: impl Fn(&Design, u64, &Simulator) -> Result<Results>,
) -> usize {
    let mirror = Design::load(project_file("tests/data/faults/noise-verdicts.toml")).unwrap();
    let is_false = |&seed: &u64| {
        let results =
            study(&mirror, [3, 100][seed as usize % 2], &Simulator::new().with_seed(seed)).unwrap();
        let said = format!("{} {}", results.verdict(), results.notes().join(" "));
        let is_false = claims.iter().any(|claim| said.contains(claim));
        if is_false {
            println!("seed {seed}: {said}");
        }
        is_false
    };
    (0..SEEDS).filter(is_false).count()
}

/// One 95% interval is wrong once in 20, and five times in 40 would be rare.
#[test]
fn a_run_or_comparison_of_a_mirror_is_wrong_no_more_often_than_its_interval() {
    let run =
        false_claims(&["avours", "fair fight", "most often"], |mirror, battles, simulator| {
            Run::new(mirror).battles(battles).play(simulator)
        });
    let compare = false_claims(&["raises", "lowers", "within"], |mirror, battles, simulator| {
        Compare::new(mirror, &mirror.with_settings(["rules.hit_base=70"])?)
            .battles(battles)
            .play(simulator)
    });
    assert!(run < 5 && compare < 5, "{run} and {compare}");
}

#[test]
fn no_search_of_a_mirror_finds_anything() {
    let claims =
        ["crosses", "favour", "is fair", "are fair", "cliff", "plateau", "best", "lowest", "stays"];
    let line = "rules.hit_base=30..90:5";
    for axes in [
        &[line][..],
        &[line, "rules.initiative_die=5,20"],
        &["rules.damage_rounding=up,down,carry"],
    ] {
        let sweep = |mirror: &Design, battles, simulator: &Simulator| {
            let sweep = axes.iter().fold(Sweep::new(mirror), |sweep, &axis| sweep.vary(axis));
            sweep.battles(battles).tables(["summary"]).play(simulator)
        };
        assert!(false_claims(&claims, sweep) <= 1, "{axes:?}");
    }
    let tune = |mirror: &Design, battles, simulator: &Simulator| {
        Tune::new(mirror, line).battles(battles).play(simulator)
    };
    assert!(false_claims(&["brings", "crosses", "steps"], tune) <= 1);
}

#[test]
fn a_tournament_of_equals_has_no_strong_and_no_weak() {
    let claims = ["Too strong", "Too weak", "strongest", "Dominated", "which beats"];
    let tournament = |mirror: &Design, battles, simulator: &Simulator| {
        // A difference that changes no odds, as heroes with none at all aren't judged.
        let equals = mirror.with_settings(["heroes.z.powers=hit+hit"])?;
        Tournament::new(&equals).battles(battles).play(simulator)
    };
    assert!(false_claims(&claims, tournament) <= 1);
}

/// A rule bears on both sides alike, so every patch leaves the score at 50%.
#[test]
fn balance_blames_too_few_battles_for_a_mirror_that_it_cannot_confirm() {
    let balance = |mirror: &Design, battles, simulator: &Simulator| {
        Balance::new(mirror).adjust("rules.hit_base").battles(battles).play(simulator)
    };
    assert!(false_claims(&["(not 45%", "does too little"], balance) < 5);
}

#[test]
fn a_sweep_opens_with_the_points_that_meet_every_expectation() {
    let sandbox = Sandbox::new();
    let expect =
        "[[expect]]\nmetric = 'score_a'\nmin = 0.6\n[[expect]]\nmetric = 'win_rate_b'\nmin = 0.2\n";
    sandbox.write("ci.toml", sandbox.read("duel.toml") + expect);
    let axis = "powers.drain.effect.endurance";
    let ran = sandbox.run(&format!(
        "sweep ci.toml --vary {axis}=-40..0 --battles 2000 --chart-format svg --out out"
    ));
    let is_met = |score: f64| (0.6..=0.8).contains(&score);
    let summary = sandbox.rows("out/summary.csv");
    let met: Vec<_> = summary
        .iter()
        .filter(|row| is_met(row["score_a"].parse().unwrap()))
        .map(|row| &row[axis])
        .collect();
    let verdict = ran.stdout.lines().next().unwrap();
    assert!(
        ran.code == 1
            && verdict.starts_with(&format!("{} of the 41 variants meet every goal", met.len())),
        "{ran:#?}"
    );
    assert!(
        verdict.ends_with(&format!(": {axis} from {} to {}.", met[0], met[met.len() - 1])),
        "{verdict}"
    );
    assert!(
        ran.stderr.lines().count() <= 3 && ran.stderr.matches("goal failed at").count() == 2,
        "{ran:#?}"
    );
    assert_eq!(
        sandbox.rows("out/expectations.csv").iter().filter(|row| row["all_met"] == "true").count(),
        2 * met.len()
    );
    assert_eq!(ran.stdout.lines().filter(|row| row.contains("  met")).count(), met.len());
    let chart = sandbox.read("out/win_rate.svg");
    assert!(
        chart.contains("Meets every goal")
            && chart.contains("at least 60%")
            && !chart.contains("Fair:")
    );

    // A point that fails one is not said to meet another.
    let said = sandbox.run("run ci.toml --set heroes.vex.speed=20 --battles 3 --no-charts").stderr;
    assert!(said.contains("the win rate of team b is 0%") && !said.contains(" met"), "{said}");
}

#[test]
fn a_sweep_over_equipment_names_the_best_and_the_fairest() {
    let sandbox = Sandbox::new();
    let items =
        "[equipment.axe]\neffect = { strength = 40 }\n[equipment.chain]\neffect = { speed = -9 }\n";
    sandbox.write("items.toml", sandbox.read("duel.toml") + items);
    let said = sandbox.ok("sweep items.toml --vary heroes.titan.equipment=gauntlet,axe,chain --battles 3000 --no-charts").stdout;
    assert!(
        said.contains("Team A scores best with axe (")
            && said.contains("the fairest is gauntlet ("),
        "{said}"
    );
}

#[test]
fn a_long_job_tells_its_plan_after_its_warnings_and_whether_it_resumes() {
    let sandbox = Sandbox::new();
    let army = vec!["'x'"; 128].join(",");
    let hero = "heroes.x = { strength = 1, endurance = 50, agility = 50, speed = 50 }";
    sandbox.write("war.toml", format!("rules = {{ hit_base = 0, max_rounds = 100000 }}\n{hero}\nteams = {{ a = [{army}], b = [{army}] }}"));
    for (command, ending) in [
        ("run war.toml", "to go on"),
        ("compare war.toml war.toml", "start again from the beginning"),
    ] {
        let mut running = sandbox
            .command(&format!("{command} --battles 1e7 --threads 1"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(running.stderr.take().unwrap()).lines();
        let said: Vec<_> = lines.take(2).map(Result::unwrap).collect();
        running.kill().and_then(|()| running.wait()).unwrap();
        assert!(
            said[0].contains("can never hit")
                && said[1].contains("0,000,000 battles, which will take about"),
            "{said:?}"
        );
        assert!(said[1].ends_with(ending), "{said:?}");
        // Only `run` plays every battle of a certain stalemate out.
        let is_vast = [" days; ", " years; "].iter().any(|unit| said[1].contains(unit));
        assert!(is_vast || !command.starts_with("run"), "{said:?}");
    }
}

#[test]
fn a_table_that_was_cut_or_edited_is_not_drawn() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep duel.toml --vary heroes.vex.speed=40..60 --battles 50 --tables summary --no-charts --out out");
    let whole = sandbox.read("out/summary.csv");
    let cut: String = whole.split_inclusive('\n').take(6).collect();
    sandbox.write("out/summary.csv", &cut);
    assert!(
        sandbox
            .ok("report out --chart-format svg")
            .stderr
            .contains("summary.csv was cut or edited")
    );
    assert!(sandbox.read("out/win_rate.svg").contains("21 variants"));

    std::fs::remove_file(sandbox.path("out/summary.parquet")).unwrap();
    sandbox.write("out/summary.csv", whole.replacen(",50,", ",51,", 1));
    sandbox.fails("report out", 2, "missing or changed");
    // Format 1 has no checksums of CSV files.
    let mut manifest = sandbox.manifest("out");
    manifest["checksums"] = serde_json::json!({});
    sandbox.write("out/manifest.json", manifest.to_string());
    sandbox.write("out/summary.csv", cut);
    sandbox.fails("report out", 2, "5 rows for 21 variants");
}

#[test]
fn the_least_and_most_damage_are_exact() {
    let sandbox = Sandbox::with_fault("damage-max");
    sandbox.ok("run game.toml --battles 1 --no-charts --out one");
    let replay = sandbox.ok("replay game.toml --battle 0 --json").json();
    for row in sandbox.rows("one/powers.csv") {
        let is_its = |event: &&serde_json::Value| {
            event["actor"] == format!("{}.{}", row["team"], row["id"])
                && event["power"] == row["power"]
        };
        let hits = || {
            replay["events"]
                .as_array()
                .unwrap()
                .iter()
                .filter(is_its)
                .filter_map(|event| event["damage"].as_u64())
        };
        assert_eq!(
            ["damage_min", "damage_max"].map(|column| row[column].parse().ok()),
            [hits().min(), hits().max()]
        );
    }
    sandbox.ok("run game.toml --battles 2000 --no-charts --out many");
    for row in sandbox.rows("many/powers.csv").iter().filter(|row| row["hits"] != "0") {
        for middle in ["mean_damage", "damage_p5", "damage_p95"] {
            assert!(
                ["damage_min", middle, "damage_max"]
                    .map(|column| row[column].parse::<f64>().unwrap())
                    .is_sorted(),
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_weak_version_that_can_block_a_strong_one_brings_a_warning() {
    let sandbox = Sandbox::with_fault("weak-debuff-blocks-strong");
    let said = |command| {
        let ran = sandbox.ok(command);
        ran.stdout + &ran.stderr
    };
    assert!(
        said("check game.toml")
            .contains("the weaker version of `novice` can keep the stronger one of `master`")
    );
    let game = sandbox.read("game.toml");
    for harmless in
        [game.replace("stacks=false", ""), game.replace(",\"master\"]\nb=[", "]\nb=[\"master\",")]
    {
        sandbox.write("game.toml", harmless);
        assert!(!said("check game.toml").contains("weaker"));
    }
}

#[test]
fn more_rounds_are_advised_only_for_draws_that_ran_out_of_them() {
    let brawl = Design::load(project_file("tests/data/games/brawl.toml")).unwrap();
    for (setting, cause) in [
        ("max_rounds=1", "raise rules.max_rounds"),
        ("max_rounds=100", "go down together"),
        ("hit=false", "no attack ever hit"),
    ] {
        let design = brawl.with_settings([format!("rules.{setting}")]).unwrap();
        let results = Run::new(&design).battles(200).play(&Simulator::new()).unwrap();
        assert!(results.warnings().concat().contains(cause), "{:?}", results.warnings());
    }
}

#[test]
fn a_tournament_calls_draws_double_knockouts_however_late_they_come() {
    // The two fell each other in round 81 or 82.
    let design = Design::parse(
        "attributes = { hp = 820 }
        rules = { health = 'hp', damage = '10 + (round == 1 and chance(30) ? 10 : 0)', deaths = 'round' }
        heroes = { x = {}, y = {}, z = { hp = 3000 } }
        teams = { a = ['x'], b = ['y'] }",
    );
    for (max_rounds, cause) in
        [(60, "raise `rules.max_rounds`"), (90, "double knockout"), (1000, "double knockout")]
    {
        let design = design
            .as_ref()
            .unwrap()
            .with_settings([format!("rules.max_rounds={max_rounds}")])
            .unwrap();
        let all = fairfight::Tournament::new(&design).battles(400);
        for tournament in [all.clone().against("teams.b"), all.clone().slot("teams.a.x"), all] {
            let results = tournament.play(&Simulator::new()).unwrap();
            assert!(results.verdict().contains(cause), "{max_rounds}: {}", results.verdict());
        }
    }
}

#[test]
fn a_finding_names_an_option_as_whoever_asked_would_write_it() {
    let sandbox = Sandbox::new();
    let design = Design::load(sandbox.path("duel.toml")).unwrap();
    let results = Run::new(&design).battles(50).precision(0.001).play(&Simulator::new()).unwrap();
    assert!(results.warnings().concat().contains("raise `battles`"), "{:?}", results.warnings());

    let ran = sandbox
        .ok("run duel.toml --battles 50 --precision 0.001 --json --chart-format svg --out out");
    let (json, page) = (ran.stdout, sandbox.read("out/report.html"));
    for text in [&ran.stderr, &json, &page] {
        assert!(text.contains("raise --battles"), "{text}");
    }
    assert!(page.contains(": <code>fairfight replay duel.toml --battle "));
    sandbox.ok("report out --chart-format svg");
    assert!(sandbox.read("out/report.html") == page);
}
