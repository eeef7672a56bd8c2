//! Every command on the dungeon of the manual, and mistakes in writing one.

use serde_json::{Value, json};

use super::column;
use crate::support::{Sandbox, project_file};

fn example() -> String {
    let page = std::fs::read_to_string(project_file("docs/dungeons.md")).unwrap();
    page.split("```toml").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

fn sandbox(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.toml", text);
    sandbox
}

fn ask(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.ok(&format!("{command} --no-charts --json")).json()
}

fn win_rate(sandbox: &Sandbox, arguments: &str) -> f64 {
    let results = ask(sandbox, &format!("run {arguments} --battles 2000 --tables summary"));
    results["summary"][0]["win_rate_a"].as_f64().unwrap()
}

#[test]
fn check_shows_each_fight_and_its_canonical_form_plays_alike() {
    let sandbox = sandbox(&example());
    let shown = sandbox.ok("check d.toml");
    assert!(shown.stderr.is_empty() && shown.stdout.contains("Fight 2: Crypt\n"), "{shown:?}");
    let checked = sandbox.ok("check d.toml --json").json();
    assert_eq!(column(&checked, "members", "fight"), json!([null, 1, 1, 1, 2]));
    assert_eq!(checked["members"][3]["id"], "Cellar.rat-3");
    sandbox.write("again.toml", toml::to_string(&checked["scenario"]).unwrap());
    assert_eq!(win_rate(&sandbox, "again.toml"), win_rate(&sandbox, "d.toml"));
}

#[test]
fn check_works_out_an_attack_in_the_fight_where_it_is_made() {
    let sandbox =
        sandbox(&example().replace("a.attack + d4", "100 * fight + 10 * enemies + b.slot"));
    let checked = sandbox.ok("check d.toml --json").json();
    let expected = json!([131.0, 132.0, 133.0, 211.0, 111.0, 111.0, 111.0, 211.0]);
    assert_eq!(column(&checked, "pairings", "damage"), expected);
}

#[test]
fn a_run_says_where_parties_fall_and_draws_it() {
    let sandbox = sandbox(&example());
    let ran = sandbox.ok("run d.toml --battles 1000 --out out");
    for text in ["got through the dungeon in", "Crypt stops the most", "potions of 2"] {
        assert!(ran.stdout.contains(text), "{text}\n{}", ran.stdout);
    }
    assert!(sandbox.path("out/fights.png").exists());
    let (fights, summary) = (sandbox.rows("out/fights.csv"), sandbox.rows("out/summary.csv"));
    assert_eq!(fights[1]["wins_a"], summary[0]["wins_a"]);
    let told =
        sandbox.ok(&format!("replay d.toml --battle {} --out one", fights[1]["example_battle"]));
    assert!(told.stdout.contains("won by Team B") && told.stdout.contains("rounds, at Crypt."));

    // The party has a row in every round, and a monster from the round before its fight.
    let track = sandbox.rows("one/track.csv");
    let rounds = |id: &str| -> Vec<u32> {
        track.iter().filter(|it| it["id"] == id).map(|it| it["round"].parse().unwrap()).collect()
    };
    let (knight, bishop) = (rounds("knight"), rounds("Crypt.bishop"));
    assert!(knight.iter().copied().eq(0..knight.len() as u32), "{knight:?}");
    let rats = ["Cellar.rat", "Cellar.rat-2", "Cellar.rat-3"].map(rounds);
    assert_eq!((bishop.first(), bishop.last()), (rats.iter().flatten().max(), knight.last()));
}

#[test]
fn a_sweep_varies_one_fight_and_is_the_same_in_shards() {
    let sandbox = sandbox(&example());
    let sweep = "sweep d.toml --vary fights.Cellar.rat.count=1,3,8 --battles 300";
    let whole = sandbox.ok(&format!("{sweep} --out whole")).stdout;
    let stops = whole.lines().filter_map(|line| line.rsplit("  ").next());
    assert!(
        stops.filter(|it| ["Crypt", "Cellar"].contains(it)).eq(["Crypt", "Crypt", "Cellar"]),
        "{whole}"
    );
    assert!(sandbox.path("whole/fights.png").exists());
    for shard in 1..=2 {
        sandbox.ok(&format!("{sweep} --shard {shard}/2 --out parts/{shard} --no-charts"));
    }
    sandbox.ok("merge parts --out merged --no-charts");
    assert_eq!(sandbox.csv_files("merged"), sandbox.csv_files("whole"));
}

#[test]
fn the_questions_are_answered() {
    let sandbox = sandbox(&example());
    let tuned = ask(
        &sandbox,
        "tune d.toml --vary fights.Crypt.bishop.hp=10..90 --target 0.5 --battles 1000",
    );
    let health = &tuned["answers"][0]["value"];
    let rate = win_rate(&sandbox, &format!("d.toml --set fights.Crypt.b.bishop.hp={health}"));
    assert!((0.43..0.57).contains(&rate), "{tuned}");

    let compared =
        ask(&sandbox, "compare d.toml d.toml --set-new fights.Crypt.bishop.attack=9 --battles 500");
    assert!(compared["differences"][0]["difference_high"].as_f64().unwrap() < -0.2, "{compared}");
    assert_eq!(column(&compared, "settings", "path"), json!(["fights.Crypt.bishop.attack"]));

    let weights = ask(&sandbox, "weights d.toml --battles 200");
    let rows = weights["weights"].as_array().unwrap();
    let drink = rows.iter().find(|it| it["name"] == "drink").unwrap();
    assert!(drink["change_low"].as_f64().unwrap() > 0.2, "{drink}");

    let robustness = ask(&sandbox, "robustness d.toml --battles 200");
    assert!(column(&robustness, "readings", "path").to_string().contains("target"), "{robustness}");
}

#[test]
fn balance_patches_a_monster_where_it_is_written() {
    let goal = "[[expect]]\nmetric = 'win_rate_a'\nmin = 0.15\nmax = 0.35\n";
    let sandbox = sandbox(&(example() + goal));
    sandbox.ok(
        "balance d.toml --adjust fights.Crypt.bishop.attack --battles 1000 --out out --no-charts",
    );
    sandbox.ok("balance d.toml --against fights --adjust heroes.bishop.hp --battles 1000 --out squads --no-charts");
    let patched = sandbox.read("out/patched/d.toml");
    assert!(patched.contains("b = [{ hero = \"bishop\", attack = "), "{patched}");
    for out in ["out", "squads"] {
        assert!(
            (0.12..0.38).contains(&win_rate(&sandbox, &format!("{out}/patched/d.toml"))),
            "{out}"
        );
    }
}

#[test]
fn every_squad_is_sent_through_the_fights() {
    let more = "[heroes]\nsquire = { hp = 30, attack = 3, powers = ['strike', 'drink'] }\nmonk = { hp = 36, attack = 5, powers = ['strike', 'drink', 'rest'] }";
    let sandbox = sandbox(&example().replace("[heroes]", more));
    let results = ask(&sandbox, "tournament d.toml --against fights --battles 2000");
    assert_eq!(column(&results, "ratings", "entrant"), json!(["knight", "monk", "squire"]));
    let (score, alone) = (&results["ratings"][0]["mean_score"], win_rate(&sandbox, "d.toml"));
    assert!((score.as_f64().unwrap() - alone).abs() < 0.05, "{score} {alone}");

    let pairs = ask(
        &sandbox,
        "tournament d.toml --against fights --size 2 --battles 200 --set fights.Crypt.bishop.hp=70",
    );
    assert_eq!(pairs["ratings"][0]["entrant"], "knight+monk");
    let tuned = ask(
        &sandbox,
        "tune d.toml --vary fights.Crypt.bishop.hp=10..90 --against fights --battles 900",
    );
    // The weaker two pull the mean down, so the bishop must be weaker than he is for the knight.
    assert!((15.0..36.0).contains(&tuned["answers"][0]["value"].as_f64().unwrap()), "{tuned}");
    let slot = ask(&sandbox, "tournament d.toml --slot teams.a.knight --battles 200");
    assert_eq!(column(&slot, "ratings", "entrant"), json!(["knight", "monk", "squire"]));
}

#[test]
fn the_template_has_no_warnings_and_rewards_good_play() {
    let sandbox = Sandbox::new();
    sandbox.ok("init d.toml --template dungeon");
    let checked = sandbox.ok("check d.toml");
    assert!(checked.stderr.is_empty() && !checked.stdout.contains("Unused"), "{checked:?}");
    let good = ask(&sandbox, "run d.toml --battles 1000");
    assert_eq!(good["warnings"], json!([]));
    let good = good["summary"][0]["win_rate_a"].as_f64().unwrap();
    let careless = win_rate(&sandbox, "d.toml --style careless");
    assert!((0.7..0.9).contains(&good) && (0.02..0.2).contains(&careless), "{good} {careless}");
}

#[test]
fn mistakes_name_their_place_and_their_remedy() {
    let example = example();
    let (head, _) = example.split_once("[teams]").unwrap();
    let party = "[teams]\na = ['knight']\n";
    let many = "[[fights]]\nb = ['rat']\n".repeat(65);
    for (teams, fights, message) in [
        ("", "[[fights]]\nb = ['rat']", "the dungeon has no party"),
        (party, "b = ['rat']\n[[fights]]\nb = ['rat']", "takes the place of team b"),
        (party, "[fights]\nb = ['rat']", "in double brackets"),
        (party, "fights = [{ b = ['rat'] }]", "give each fight a [[fights]] header"),
        (party, &many, "1 to 64 fights, not 65"),
        (party, "[[fights]]\nname = 'Hall'", "this fight has no `b`"),
        (party, "[[fights]]\nname = 'Hall'\nb = []", "fight `Hall` has nobody in it"),
        (
            party,
            "[[fights]]\nb = [{ hero = 'rat', count = 0 }]",
            "fight `fight-1` has nobody in it",
        ),
        (
            party,
            "[[fights]]\nb = [{ hero = 'rat', count = 99 }, { hero = 'rat', count = 99 }]",
            "has 198 members",
        ),
        (party, "[[fights]]\nb = ['rta']", "unknown hero `rta`"),
        (
            party,
            "[[fights]]\nb = ['rat', { hero = 'bishop', id = 'rat' }]",
            "two members of fight `fight-1`",
        ),
    ] {
        sandbox(&format!("{head}{teams}{fights}")).fails("check d.toml", 2, message);
    }
    let sandbox = sandbox(&example);
    for (command, message) in [
        ("check d.toml --set teams.b.bishop.hp=3", "as in `fights.Cellar.rat`"),
        ("check d.toml --set fights.Cript.bishop.hp=3", "did you mean `Crypt`"),
        ("check d.toml --set fights.Crypt.rat.hp=3", "members of fight `Crypt`"),
        ("tournament d.toml --against teams.b", "give --against fights"),
        ("tournament duel.toml --against fights", "has no [[fights]]"),
        ("tournament d.toml --set fights.Crypt.bishop.hp=3", "would change nothing"),
    ] {
        sandbox.fails(command, 2, message);
    }
    sandbox.write("one.toml", "include = ['d.toml']\nteams = { a = ['knight'], b = ['rat'] }");
    let warnings = sandbox.ok("check one.toml").stderr;
    assert!(
        warnings.contains("`fights` is not used") && warnings.contains("can never fire"),
        "{warnings}"
    );
}

#[test]
fn a_sweep_tells_how_many_get_through_and_calls_nothing_fair() {
    let sandbox = sandbox(&example());
    for more in ["", "--vary heroes.rat.hp=5,7"] {
        let sweep = format!("sweep d.toml --vary heroes.bishop.hp=10..70:20 {more} --battles 500");
        let said = sandbox.ok(&format!("{sweep} --chart-format svg --out out --force")).stdout;
        assert!(said.starts_with("Team A gets through the dungeon in "), "{said}");
        assert!(said.contains("It is hardest at heroes.bishop.hp = 70"), "{said}");
        let all = said + &sandbox.read("out/win_rate.svg");
        for word in [" fair ", "Fair", "even at", "Even", "crosses", "favour"] {
            assert!(!all.contains(word), "{word}\n{all}");
        }
    }
}

#[test]
fn charts_pass_off_no_average_as_the_most_and_no_monster_as_never_falling() {
    let sandbox = sandbox(&example());
    let sweep = "sweep d.toml --vary heroes.rat.hp=5,7 --vary heroes.bishop.hp=10,70";
    sandbox.ok(&format!("{sweep} --battles 300 --chart-format svg --out sweep"));
    assert!(sandbox.read("sweep/fights.svg").contains("of parties, or up to"));
    sandbox.ok("run d.toml --battles 300 --chart-format svg --out run");
    assert!(sandbox.read("run/roles.svg").lines().any(|line| line == "–"));
    assert!(sandbox.read("run/health.svg").contains("300 battles"));
}

#[test]
fn a_roster_patch_says_that_it_changes_a_battle_with_no_goal() {
    let roster = "attributes = { hp = {} }\nrules = { health = 'hp', damage = 'd20' }\n\
        heroes = { ox = { hp = 60 }, elk = { hp = 40 }, boss = { hp = 50 } }\n\
        squads.except = ['boss']\n";
    let fair = "[[expect]]\nmetric = 'hero_score'\nmin = 0.4\nmax = 0.6\n";
    let held = "[[expect]]\nmetric = 'score_a'\nmin = 0.05\n";
    for (battle, goal, note) in [
        ("teams.a = ['ox']\nfights = [{ b = ['boss'] }]", "", Some("dungeon, which has no goal")),
        ("teams = { a = ['ox'], b = ['boss'] }", "", Some("own battle, Team A against Team B")),
        ("teams = { a = ['ox'], b = ['boss'] }", held, None),
        ("teams = { a = ['elk'], b = ['boss'] }", "", None),
    ] {
        let sandbox = sandbox(&format!("{roster}{battle}\n{fair}{goal}"));
        let said =
            sandbox.ok("balance d.toml --adjust heroes.ox.hp --battles 2000 --no-charts").stdout;
        assert!(said.contains(" the score of each hero is between "), "{said}");
        let told = said.split_once("The patch also changes the file's ").map(|it| it.1);
        assert_eq!(told.is_some(), note.is_some(), "{said}");
        assert!(told.zip(note).is_none_or(|(told, note)| told.starts_with(note)), "{said}");
    }
}

#[test]
fn a_file_that_includes_the_dungeon_is_told_to_copy_its_fights() {
    let sandbox = sandbox(&example());
    sandbox.write("bare.toml", "include = ['d.toml']");
    sandbox
        .write("goal.toml", "include = ['d.toml']\nexpect = [{ metric = 'score_a', min = 0.5 }]");
    for command in [
        "run bare.toml",
        "verify goal.toml",
        "best bare.toml --against fights",
        "tournament bare.toml --against teams.b",
    ] {
        sandbox.fails(
            command,
            2,
            "an include does not bring the [teams] and [[fights]] at d.toml:",
        );
    }
}
