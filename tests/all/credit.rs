//! Triggers, statuses and summons in the tables and the summary.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Sandbox, project_file};

/// No dice. The witch's hex burns the ogre at the start of its first two turns. Its first blow fells
/// her, and two of her three imps find room. It kills one in round 2, and the other fells it.
const WITCH: &str = r#"
[attributes]
hp = {}
attack = 0

[rules]
health = "hp"
order = "sides"
initiative = "a.attack == 0 ? 9 : a.attack == 1 ? 8 : 0"
damage = "a.attack"
team_size = 2

[statuses]
burn = { turns = 2, powers = ["burning"] }
frozen = { turns = 1 }

[powers]
hex = { affects = "enemies", change = { b.burn = 1 } }
burning = { on = "turn starts", affects = "self", damage = 4 }
brood = { on = "falls", summon = { hero = "imp", count = 3 } }
thick-skin = { aura = { attack = 1 } }

[heroes]
witch = { hp = 3, powers = ["hex", "brood"] }
imp = { hp = 2, attack = 1 }
ogre = { hp = 11, attack = 4, powers = ["thick-skin"] }

[teams]
a = ["witch"]
b = ["ogre"]
"#;

fn witch(options: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("witch.toml", WITCH);
    let ran = sandbox.ok(&format!("run witch.toml --battles 20 --out out --verbose {options}"));
    (sandbox, ran.stdout + &ran.stderr)
}

fn with_game(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let game = fs::read(project_file(&format!("tests/data/games/{name}.toml")));
    sandbox.write("game.toml", game.unwrap());
    sandbox
}

/// These columns of each row, joined by spaces.
fn table(sandbox: &Sandbox, name: &str, columns: &str) -> Vec<String> {
    let line = |row: BTreeMap<String, String>| {
        Vec::from_iter(columns.split(' ').map(|column| &*row[column])).join(" ")
    };
    sandbox.rows(&format!("out/{name}.csv")).into_iter().map(line).collect()
}

fn figure(sandbox: &Sandbox, metric: &str) -> f64 {
    let rows = sandbox.rows("out/story.csv");
    rows.iter().find(|row| row["metric"] == metric).unwrap()["value"].parse().unwrap()
}

#[test]
fn a_burn_is_its_givers_and_summons_share_a_row() {
    let (sandbox, said) = witch("--chart-format svg");
    assert_eq!(
        table(&sandbox, "supers", "team id survival_rate mean_damage_dealt mean_knockouts"),
        ["a witch 0.0 8.0 0.0", "a imp  3.0 1.0", "b ogre 0.0 10.0 2.0"]
    );
    assert_eq!(
        table(&sandbox, "powers", "id power uses"),
        ["witch hex 20", "witch brood 20", "witch burning 40", "imp unarmed 60", "ogre unarmed 40"]
    );
    assert_eq!(table(&sandbox, "summons", "team id arrived lost mean_lost"), ["a imp 40 20 1.0"]);
    assert_eq!(
        table(&sandbox, "statuses", "id status landings turns uptime_rate"),
        ["witch burn 0 20 0.0", "imp burn 0 60 0.0", "ogre burn 20 40 1.0"]
    );
    assert_eq!(table(&sandbox, "story_supers", "id mean_damage_without_overkill")[1], "imp 3.0");
    assert!(said.contains("find no room") && !said.contains("never used"), "{said}");
    assert!(sandbox.read("out/statuses.svg").contains("burn lands 1.0 times a battle"));
    assert!(sandbox.read("out/summons.svg").contains("1.0 more find no room"));

    let (sandbox, _) = witch("--no-charts --set heroes.ogre.hp=10");
    assert!(table(&sandbox, "powers", "id power knockouts").contains(&"witch burning 20".into()));
}

#[test]
fn the_story_counts_summons_as_members() {
    let (sandbox, _) = witch("--no-charts");
    let metrics = ["winner_members_left", "flawless_rate", "first_knockout_wins", "close_rate"];
    assert_eq!(metrics.map(|metric| figure(&sandbox, metric)), [1.0, 0.0, 0.0, 0.0]);
    assert!((figure(&sandbox, "winner_health_left") - 2.0 / 3.0).abs() < 1e-6);
}

#[test]
fn a_summon_is_told_from_a_listed_member_of_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", WITCH.replace(r#"a = ["witch"]"#, r#"a = ["witch", "imp"]"#));
    sandbox.ok("run game.toml --battles 20 --no-charts --out out");
    assert_eq!(table(&sandbox, "supers", "id"), ["witch", "imp", "imp (summoned)", "ogre"]);
}

#[test]
fn a_sweep_has_the_summons_of_its_later_points() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", WITCH);
    sandbox.ok("sweep game.toml --vary heroes.witch.powers=hex,hex+brood --battles 20 --no-charts --out out");
    assert_eq!(table(&sandbox, "summons", "point id arrived"), ["1 imp 40"]);
}

#[test]
fn a_hero_that_is_only_summoned_enters_no_tournament_unless_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", WITCH);
    let entered = |options| {
        let command = "tournament game.toml --battles 20 --no-charts --force --out out";
        let said = sandbox.ok(&format!("{command} {options}")).stdout;
        (sandbox.rows("out/ratings.csv").len(), said.contains("in neither team: imp."))
    };
    let options = ["", "--also imp", "--set heroes.imp.powers=brood"];
    assert_eq!(options.map(entered), [(2, true), (3, false), (3, false)]);
}

#[test]
fn shards_merge_with_the_summons_that_entered_them() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", WITCH);
    let [without, with] = [("few", "", 2), ("all", "--also imp", 3)].map(|(name, also, heroes)| {
        let command = format!("tournament game.toml --battles 20 --no-charts {also}");
        sandbox.ok(&format!("{command} --out {name}"));
        for shard in 1..=2 {
            sandbox.ok(&format!("{command} --shard {shard}/2 --out {name}-shards/{shard}"));
        }
        sandbox.ok(&format!("merge {name}-shards --no-charts --out {name}-merged"));
        assert_eq!(sandbox.rows(&format!("{name}-merged/ratings.csv")).len(), heroes);
        assert!(sandbox.csv_files(&format!("{name}-merged")) == sandbox.csv_files(name));
        sandbox.manifest(name)["study_hash"].clone()
    });
    assert_ne!(without, with);
}

#[test]
fn a_win_on_time_is_no_draw_and_no_comeback() {
    let (sandbox, said) = witch(
        "--no-charts --set rules.max_rounds=1 --set rules.timeout=b --set heroes.witch.hp=99",
    );
    assert_eq!(table(&sandbox, "summary", "wins_b draws"), ["20 0"]);
    assert!(said.contains("100% of battles are wins for Team B at the limit of 1 round"), "{said}");
    assert_eq!(figure(&sandbox, "comeback_rate"), 0.0);
    // The imps never come, and their `unarmed` is not to blame.
    assert!(said.contains("`brood` was never set off") && !said.contains("never used"), "{said}");
}

#[test]
fn a_runaway_is_explained_by_every_command() {
    let sandbox = with_game("small-print-runaway");
    let says = |command: &str, words: &[&str]| {
        let json = sandbox.ok(&format!("{command} --no-charts --json")).json();
        let said = format!("{} {}", json["notes"], json["warnings"]);
        assert!(words.iter().all(|word| said.contains(word)), "{command}: {said}");
        said
    };
    let said = says("run game.toml --battles 200", &["runaways", "uses of `reflect`"]);
    assert!(!said.contains("of `polish`"), "{said}");
    let example = said.split_once("Replay a runaway").unwrap().1.split(['"']).next().unwrap();
    let replay = sandbox.ok(&format!("{} --json", example.split_once("fairfight ").unwrap().1));
    assert_eq!(replay.json()["winner"], "draw");

    let sweep = "sweep game.toml --vary heroes.golem.hp=1,20,21 --battles 100";
    says(sweep, &["(heroes.golem.hp = 2", "`reflect`"]);
    says("tournament game.toml --battles 100", &["are runaways", "`reflect`"]);
    says("weights game.toml --battles 20", &["are runaways"]);
}

#[test]
fn csv_files_are_the_same_for_any_threads_engine_and_sharding() {
    let sandbox = with_game("emberwake");
    let sweep = "sweep game.toml --vary heroes.boar.def=30,40,50 --battles 70 --per-battle \
                 --tables all,story,story_supers --no-charts";
    sandbox.ok(&format!("{sweep} --threads 1 --engine scalar --out scalar"));
    let expected = sandbox.csv_files("scalar");
    assert!(
        expected["statuses.csv"].contains("burn") && expected["summons.csv"].contains("spider")
    );
    for (engine, threads) in [("auto", 1), ("auto", 7), ("portable", 2)] {
        sandbox.ok(&format!("{sweep} --threads {threads} --engine {engine} --out vector"));
        assert!(sandbox.csv_files("vector") == expected, "{engine} on {threads}");
    }
    (1..=2).for_each(|it| drop(sandbox.ok(&format!("{sweep} --shard {it}/2 --out shards/{it}"))));
    sandbox.ok("merge shards --no-charts --out merged");
    assert!(sandbox.csv_files("merged") == expected);
}
