//! `where` and `given` on goals, and `verify`, in a game whose odds are known.

use fairfight::{Design, Simulator, Verify};

use crate::support::Sandbox;

/// The quicker takes one shot, and loses if it misses: so it scores its `aim`, less 10 a level, or
/// 20 less with `wild`.
const RANGE: &str = r#"
constants.level = 0
attributes = { hp = 1, aim = {}, gold = 1 }
heroes = { ace = { aim = 80, gold = 2 }, bob = { aim = 70 }, cy = { aim = 60 } }
styles.careless.wild.priority = 2

[rules]
health = "hp"
initiative = "a.aim"
damage = 1
powers = ["shoot", "wild", "answer"]

[powers]
shoot = { priority = 1, hit = "chance(a.aim - 10 * level)" }
wild = { hit = "chance(a.aim - 10 * level - 20)" }
answer = { priority = 3, when = "a.aim < b.aim" }
"#;
const TEAMS: &str = "[teams]\na = ['ace']\nb = ['bob']\n";
const OUT: &str = "--no-charts --out out --force";

fn expect(metric: &str, keys: &str) -> String {
    format!("[[expect]]\nmetric = '{metric}'\n{}\n", keys.replace("; ", "\n"))
}

fn with_game(parts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", RANGE.to_owned() + &parts.concat());
    sandbox
}

#[test]
fn each_goal_is_measured_under_each_of_its_given_values() {
    let careless = "given = { 'teams.styles.a' = 'careless', constants.level = '0..2' }";
    let sandbox = with_game(&[
        TEAMS,
        &expect("score_a", "min = 0.75"),
        &expect("score_a", &format!("min = 0.45; max = 0.65; {careless}")),
        &expect("mean_rounds", "max = 1; given.constants.level = [1, 3]"),
    ]);
    let ran = sandbox.run("verify game.toml --out out --chart-format svg");
    let worst = "the score of team a (when constants.level = 2, teams.styles.a = careless) is";
    assert!(ran.code == 1 && ran.stdout.starts_with("One of the 6 checks"), "{ran:#?}");
    assert!(ran.stdout.lines().next().unwrap().contains(worst), "{ran:#?}");
    assert!(ran.stderr.is_empty() && sandbox.read("out/checks.svg").contains("45% to 65%"));

    let rows = sandbox.rows("out/checks.csv");
    for (row, right) in rows.iter().zip([0.8, 0.6, 0.5, 0.4, 1.0, 1.0]) {
        assert!((row["value"].parse::<f64>().unwrap() - right).abs() < 0.03, "{row:?}");
        assert_eq!(row["met"], (right != 0.4).to_string());
    }
    assert_eq!((rows.len(), &*rows[5]["given"]), (6, "constants.level = 3"));
    assert_eq!(rows[0]["battles"], "4000");

    // A `given` outranks the command line, and the stored scenario keeps it.
    sandbox.write("copy.toml", sandbox.manifest("out")["scenario_toml"].as_str().unwrap());
    sandbox.run(&format!("verify copy.toml --set constants.level=5 {OUT}"));
    let again = sandbox.rows("out/checks.csv");
    assert!(again[0]["met"] == "false" && again[1..] == rows[1..]);

    for command in ["run", "robustness", "tournament", "sweep --vary constants.level=0"] {
        let said = sandbox.ok(&format!("{command} game.toml --battles 2000 {OUT}")).stdout;
        let unchecked = "`fairfight verify` checks the goals on mean_rounds with a `given` and score_a with a `given`";
        assert!(said.contains(unchecked), "{command}: {said}");
    }
}

#[test]
fn a_close_call_gets_all_the_battles_that_run_would_play() {
    let sandbox = with_game(&[TEAMS, &expect("score_a", "min = 0.8")]);
    let [verified, ran] = ["verify", "run"].map(|command| {
        sandbox.run(&format!("{command} game.toml --battles 9000 --json {OUT}")).json()
    });
    let check = &verified["checks"][0];
    assert_eq!((&check["battles"], &check["in_doubt"]), (&9000.into(), &true.into()));
    assert_eq!(
        (&check["value"], &verified["success"]),
        (&ran["summary"][0]["score_a"], &ran["success"])
    );
}

#[test]
fn where_bounds_only_some_heroes() {
    // They score 80%, 45% and 25%.
    let cheap = expect("hero_score", "min = 0.2; max = 0.5; where = 'a.gold == 1'");
    let sandbox = with_game(&[&cheap, &expect("hero_score", "min = 0.7; where = 'a.gold == 2'")]);
    for command in ["verify", "tournament"] {
        let command = format!("{command} game.toml --battles 4000 {OUT}");
        sandbox.ok(&command);
        if command.starts_with("tournament") {
            assert!(sandbox.rows("out/heroes.csv").iter().all(|row| row["judgement"] == "fair"));
        }
        let ran = sandbox.run(&format!("{command} --set heroes.bob.gold=2"));
        assert!(ran.code == 1 && (ran.stdout + &ran.stderr).contains("bob"), "{command}");
        assert!(
            sandbox.run(&format!("{command} --except ace")).stderr.contains("none of the heroes")
        );
    }

    // At level 3 they score 50%, 45% and 55%.
    let hard = expect("hero_score", "max = 0.5; where = 'a.gold == 1'; given.constants.level = 3");
    let design = Design::parse(&format!("{RANGE}{cheap}{hard}")).unwrap();
    let results = Verify::new(&design).play(&Simulator::new()).unwrap();
    assert!(!results.is_success() && results.table("checks").unwrap().height() == 4);
    assert!(results.verdict().contains("fails: the score of cy (when constants.level = 3) is 5"));
}

#[test]
fn an_included_goal_gives_way_only_to_one_about_the_same_number() {
    let sandbox = with_game(&[
        &expect("score_a", "min = 0.9"),
        &expect("score_a", "min = 0.9; given.constants.level = 1"),
    ]);
    sandbox.write(
        "stage.toml",
        format!("include = ['game.toml']\n{TEAMS}{}", expect("score_a", "min = 0.7")),
    );
    sandbox.run(&format!("verify stage.toml {OUT}"));
    let rows = sandbox.rows("out/checks.csv");
    let found = Vec::from_iter(rows.iter().map(|row| [&*row["given"], &*row["min"]]));
    assert_eq!(found, [["constants.level = 1", "0.9"], ["", "0.7"]]);
}

#[test]
fn mistakes_in_conditions_have_places() {
    for (metric, keys, expected) in [
        ("score_a", "where = 'a.gold == 1'", "`where` chooses heroes"),
        ("hero_score", "where = 'a.glod == 1'", "did you mean `gold`?"),
        ("hero_score", "where = 'a.gold == 7'", "none of the heroes"),
        ("score_a", "given = 'constants.level=1'", "must be a table"),
        ("score_a", "given.constants.levle = 1", "did you mean `level`?"),
        ("score_a", "given.teams.styles.a = 'carless'", "did you mean `careless`?"),
        ("score_a", "given.constants.level = []", "no values are given"),
        ("score_a", "given.constants.level = '0..5000'", "at most 1000 sets"),
        ("score_a", "given.heroes.ace.equipment = '*'", "every loadout"),
    ] {
        let sandbox = with_game(&[TEAMS, &expect(metric, &format!("min = 0.5; {keys}"))]);
        let said = sandbox.fails("verify game.toml", 2, expected).stderr;
        assert!(said.contains("--> game.toml:2"), "{said}");
    }
    let spoilt = with_game(&[TEAMS, &expect("score_a", "min = 0; given.heroes.ace.hp = '0..1'")]);
    spoilt.fails("verify game.toml", 2, "given heroes.ace.hp = 0");
    spoilt.fails("verify duel.toml", 2, "no goals");
    with_game(&[TEAMS, &expect("score_a", "min = 0")]).fails(
        "verify game.toml --size 2",
        2,
        "change nothing",
    );
}

#[test]
fn a_given_of_a_team_that_does_not_play_is_refused() {
    for (given, options, remedy) in [
        ("b.bob.aim = 5", "", Some("--against teams.b")),
        ("a.ace.powers.shoot.priority = 0", "", Some("powers.NAME.KEY")),
        ("styles.b = 'careless'", "", Some("give teams.styles.a")),
        ("a.ace.aim = 5", "--against teams.b", Some("--against teams.a")),
        ("b.bob.aim = 5", "--against teams.b", None),
        ("styles.b = 'careless'", "--against teams.b", None),
        ("styles = { a = 'careless', b = 'careless' }", "", None),
    ] {
        let goal = expect("hero_score", &format!("min = 0; given.teams.{given}"));
        let sandbox = with_game(&[TEAMS, &goal]);
        let line = |command| format!("{command} game.toml --battles 100 {options} {OUT}");
        match remedy {
            Some(remedy) => {
                drop(["verify", "balance"].map(|it| sandbox.fails(&line(it), 2, remedy)))
            }
            None => drop(sandbox.ok(&line("verify"))),
        }
    }
}

#[test]
fn equal_heroes_are_even_where_a_timeout_favours_one_side() {
    let sandbox = Sandbox::new();
    let game = "attributes.hp = 9\nheroes = { ann = {}, bo = {}, cy = {}, di = {} }\n\
        rules = { health = 'hp', damage = 1, max_rounds = 2, timeout = 'b' }\n";
    sandbox.write("game.toml", game.to_owned() + &expect("hero_score", "min = 0.49; max = 0.51"));
    sandbox.write("duel.toml", format!("{game}teams = {{ a = ['ann'], b = ['bo'] }}"));
    let ran = sandbox.ok(&format!("run duel.toml --battles 2000 --json {OUT}")).json();
    assert_eq!(ran["summary"][0]["score_a"], 0.0);
    for command in ["verify", "tournament --battles 100"] {
        sandbox.ok(&format!("{command} game.toml {OUT}"));
    }
    let compared = sandbox.ok(&format!(
        "compare game.toml game.toml --set-new rules.timeout=draw --battles 100 {OUT}"
    ));
    let rows = sandbox.rows("out/differences.csv");
    let scores = Vec::from_iter(rows.iter().filter(|row| row["metric"].starts_with("hero_score")));
    assert!(
        scores.len() == 4 && scores.iter().all(|row| row["old"] == "0.5" && row["new"] == "0.5"),
        "{compared:#?}"
    );
}

#[test]
fn a_setting_that_every_given_replaces_is_warned_of() {
    let sandbox = with_game(&[TEAMS, &expect("score_a", "min = 0.5; given.constants.level = 1")]);
    let said = |set: &str| sandbox.ok(&format!("verify game.toml --set {set} {OUT}")).stderr;
    assert!(said("constants.level=7").contains("constants.level changes nothing"));
    assert_eq!(said("heroes.ace.aim=90"), "");
}
