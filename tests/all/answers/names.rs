//! Beyond luck, no result depends on a hero's name or on the order of a sheet's rows.

use serde_json::Value;

use crate::support::Sandbox;

/// Who stands opposite whom decides these fights, and the boss goes for the first place.
const OWN_RULES: &str = r#"
    sheets.heroes = "heroes.csv"
    attributes = { hp = {}, might = {} }
    rules = { health = "hp", space = true, pace = 4, start_distance = 3, damage = "a.might + d6" }
    teams = { a = ["NAME0", "NAME1", "NAME2", "NAME3"], b = ["boss"] }
"#;
const OWN_SCORES: [&str; 6] = ["hp,might", "60,2", "12,16", "40,4", "20,10", "62,6"];

const BUILT_IN: &str = r#"
    sheets.heroes = "heroes.csv"
    rules = { start_distance = 3, damage_divisor = 600 }
    teams = { a = ["NAME0", "NAME1", "NAME2", "NAME3"], b = ["boss"] }
"#;
const BUILT_IN_SCORES: [&str; 6] = [
    "strength,endurance,agility,speed",
    "30,75,60,50",
    "130,20,40,50",
    "45,65,55,50",
    "100,30,45,50",
    "90,85,55,50",
];

/// The same four heroes under two sets of names, whose alphabetical orders differ.
const NAMES: [[&str; 4]; 2] = [["ann", "bob", "cy", "di"], ["zed", "max", "kit", "amy"]];

fn games(game: &str, scores: [&str; 6]) -> [Sandbox; 2] {
    [0, 1].map(|version| {
        let (sandbox, names) = (Sandbox::new(), NAMES[version].into_iter().chain(["boss"]));
        let mut rows =
            Vec::from_iter(names.zip(&scores[1..]).map(|(it, row)| format!("{it},{row}")));
        rows.rotate_left(3 * version);
        sandbox.write("heroes.csv", format!("name,{}\n{}\n", scores[0], rows.join("\n")));
        sandbox.write("game.toml", named(game, version));
        sandbox
    })
}

fn named(text: &str, version: usize) -> String {
    let name = |text: String, (hero, name)| text.replace(&format!("NAME{hero}"), name);
    NAMES[version].into_iter().enumerate().fold(text.into(), name)
}

/// A figure of a command's JSON: its table, the cells that pick its row, and its column.
type Figure<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

#[track_caller]
fn assert_alike(games: &[Sandbox; 2], command: &str, (table, cells, column): Figure) {
    let results = [0, 1].map(|version| {
        let ran = games[version].run(&named(&format!("{command} --no-charts --json"), version));
        assert!(ran.code < 2, "{ran:#?}");
        ran.json()
    });
    for (hero, renamed) in NAMES[0].into_iter().zip(NAMES[1]) {
        let [one, other] = [0, 1].map(|version| {
            let is_wanted = |row: &&Value| {
                cells
                    .iter()
                    .all(|(key, cell)| row[key] == cell.replace("HERO", [hero, renamed][version]))
            };
            let row = results[version][table].as_array().unwrap().iter().find(is_wanted).unwrap();
            ["_low", "_high"].map(|end| row[format!("{column}{end}")].as_f64().unwrap())
        });
        assert!(
            one[0] <= other[1] && other[0] <= one[1],
            "{command}, hero {hero}: {one:?} {other:?}"
        );
    }
}

fn assert_no_command_reads_a_name(games: &[Sandbox; 2], health: &str, goal: &str) {
    for field in ["--size 2 --except boss", "--size 2 --against teams.b"] {
        let scores: Figure = ("heroes", &[("hero", "HERO")], "mean_score");
        assert_alike(games, &format!("tournament game.toml {field} --battles 1500"), scores);

        let adjust = format!("--adjust heroes.NAME1.{health} --battles 6000");
        let after: Figure = ("goals", &[("subject", "HERO"), ("metric", "hero_score")], "after");
        for (version, sandbox) in games.iter().enumerate() {
            sandbox.write("goal.toml", sandbox.read("game.toml") + &named(goal, version));
        }
        assert_alike(games, &format!("balance goal.toml {field} {adjust}"), after);
    }
    let edit = format!("--size 2 --set-new heroes.NAME1.{health}=45 --battles 1500");
    let change: Figure = ("differences", &[("metric", "hero_score.HERO")], "difference");
    assert_alike(games, &format!("compare game.toml game.toml {edit}"), change);
    let cells = [("hero", "HERO"), ("name", health)];
    assert_alike(
        games,
        "weights game.toml --size 2 --battles 3000",
        ("hero_weights", &cells, "change"),
    );
    let tune =
        format!("tune game.toml --size 2 --against teams.b --vary heroes.boss.{health}=20..140:20");
    assert_alike(games, &format!("{tune} --battles 4000"), ("answers", &[], "score_a"));
}

/// It is met as the game stands, so both versions are measured with no patch.
const WIDE_GOAL: &str = "[[expect]]\nmetric = 'hero_score'\nmin = 0.01\nmax = 0.99\n";

#[test]
fn renaming_and_reordering_heroes_moves_no_score_in_own_rules() {
    assert_no_command_reads_a_name(&games(OWN_RULES, OWN_SCORES), "hp", WIDE_GOAL);
}

#[test]
fn renaming_and_reordering_heroes_moves_no_score_in_the_built_in_game() {
    assert_no_command_reads_a_name(&games(BUILT_IN, BUILT_IN_SCORES), "endurance", WIDE_GOAL);
}

#[test]
fn renaming_and_reordering_heroes_changes_no_patch() {
    let goal = "[[expect]]\nmetric = 'score_a'\nmin = 0.53\nmax = 0.61\n";
    // The steps are coarse, so that luck cannot choose between two of them.
    for (game, scores, adjust, health) in [
        (OWN_RULES, OWN_SCORES, "hp=62..122:10", "92"),
        (BUILT_IN, BUILT_IN_SCORES, "endurance=45..125:20", "65"),
    ] {
        for sandbox in games(&[game, goal].concat(), scores) {
            sandbox.ok(&format!(
                "balance game.toml --size 2 --against teams.b --adjust heroes.boss.{adjust} \
                 --battles 8000 --no-charts --out out"
            ));
            let patch = sandbox.rows("out/patch.csv");
            let new = Vec::from_iter(patch.iter().map(|row| row["new"].trim_end_matches(".0")));
            assert_eq!(new, [health], "{adjust}");
        }
    }
}

#[test]
fn an_area_strikes_a_made_up_squad_in_a_drawn_order() {
    // The first to be struck after the main target is slain, and the last is spared.
    let game = r#"
        attributes = { hp = 1, bait = 0, fury = 2 }
        rules = { health = "hp", max_rounds = 1, initiative = "a.hp" }
        [powers]
        sweep = { type = "multiple", target = { highest = "b.bait" }, damage = "min(a.fury, 1)", change = { a.fury = -1 } }
        slay = { damage = 99 }
        rest = { affects = "self" }
        [heroes]
        boss = { hp = 9, powers = ["sweep"] }
        bait = { bait = 1, powers = ["rest"] }
        idler = { powers = ["rest"] }
        slayer = { powers = ["slay"] }
        spare = { powers = ["rest"] }
        [teams]
        a = ["bait", "idler", "slayer", "spare"]
        b = ["boss"]
    "#;
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game);
    let command =
        "tournament game.toml --size 3 --against teams.b --battles 2000 --no-charts --json";
    let json = sandbox.ok(command).json();
    let squads = json["matchups"].as_array().unwrap();
    let squad = squads.iter().find(|row| row["entrant"] == "bait+idler+slayer").unwrap();
    // The slayer lives to win in half of the battles, and the others are drawn.
    assert!((0.72..0.78).contains(&squad["score"].as_f64().unwrap()), "{squad}");
}
