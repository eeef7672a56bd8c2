//! The story of a run: against cases with known answers, and against the events of `replay`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Sandbox, project_file};

fn number(row: &BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

fn figures(sandbox: &Sandbox) -> Vec<f64> {
    sandbox.rows("out/story.csv").iter().map(|row| number(row, "value")).collect()
}

/// Every hit lands and deals 10, and the faster always acts first.
fn clockwork(heroes: &[(&str, u32, u32)], rest: &str) -> Sandbox {
    let mut text = "rules = { initiative_die = 0, hit_base = 9999, min_damage = 10, damage_divisor = 1000000 }\n".to_owned();
    for (name, endurance, speed) in heroes {
        text += &format!(
            "heroes.{name} = {{ strength = 1, endurance = {endurance}, agility = 1, speed = {speed} }}\n"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", text + rest);
    sandbox
}

#[test]
fn a_fight_without_luck_has_the_story_that_is_worked_out_by_hand() {
    // Both imps hit the ogre until it has felled one in round 3, and the other in round 6.
    let teams = "teams.a = [{ hero = 'ogre', at = [0, 0, 0] }]\n\
                 teams.b = [{ hero = 'imp', at = [0.5, 0, 0] }, { hero = 'imp', at = [0, 1, 0] }]";
    let sandbox = clockwork(&[("ogre", 100, 5), ("imp", 25, 9)], teams);
    sandbox.ok("run game.toml --battles 20 --no-charts --out out --verbose");
    // The ogre acts last, ends with a tenth, and is never 25 points behind: 80% to 80% or more, 60%
    // to 60%, 40% to 50%, 30% to 30%, 20% to 10%.
    assert_eq!(figures(&sandbox), [0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.1]);
    let roles = sandbox.rows("out/story_supers.csv");
    assert_eq!(
        ["falls_first_rate", "mean_damage_without_overkill"].map(|name| number(&roles[0], name)),
        [0.0, 50.0]
    );
    let health = sandbox.rows("out/story_health.csv");
    assert_eq!(
        Vec::from_iter(health[..7].iter().map(|row| number(row, "health_p50"))),
        [1.0, 0.8, 0.6, 0.4, 0.3, 0.2, 0.1]
    );
}

#[test]
fn a_slow_walker_loses_turns_and_comes_back() {
    // The archer shoots from the start. The knight walks for five rounds, arrives in the sixth with
    // 40% left, and wins in the seventh with 30%.
    let rest = "powers.bow = { range = 100 }\nteams.a = [{ hero = 'knight', at = [0, 0, 0] }]\n\
                teams.b = [{ hero = 'archer', powers = ['bow'], at = [31, 0, 0] }]";
    let sandbox = clockwork(&[("knight", 100, 5), ("archer", 20, 9)], rest);
    let said = sandbox.ok("run game.toml --battles 20 --no-charts --out out --verbose").stdout;
    assert_eq!(figures(&sandbox), [0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.3]);
    assert!(
        said.contains("battle to walking: knight (5.0)")
            && said.contains("Replay a comeback (7 rounds)"),
        "{said}"
    );
}

#[test]
fn a_giant_deals_no_more_than_its_foes_have() {
    let sandbox = Sandbox::with_fault("overkill-counted");
    sandbox.ok("run game.toml --battles 50 --no-charts --out out");
    assert_eq!(
        number(&sandbox.rows("out/story_supers.csv")[0], "mean_damage_without_overkill"),
        15.0
    );
    assert!(number(&sandbox.rows("out/supers.csv")[0], "mean_damage_dealt") > 300.0);
}

/// Each member's damage with and without overkill, from more battles than the story watches.
fn damage_of_a_long_run(sandbox: &Sandbox, options: &str) -> Vec<[f64; 2]> {
    sandbox.ok(&format!("run game.toml --battles 9000 {options} --no-charts --out out --force"));
    let members =
        sandbox.rows("out/supers.csv").into_iter().zip(sandbox.rows("out/story_supers.csv"));
    let both = |(all, first): (_, _)| {
        assert!(number(&first, "battles") < 9000.0);
        [number(&all, "mean_damage_dealt"), number(&first, "mean_damage_without_overkill")]
    };
    members.map(both).collect()
}

#[test]
fn damage_without_overkill_is_of_the_same_battles_as_all_damage() {
    let sandbox = Sandbox::with_fault("no-overkill");
    for seed in 0..3 {
        let [ram, hut] = damage_of_a_long_run(&sandbox, &format!("--seed {seed}"))[..] else {
            panic!()
        };
        assert!(hut[0] == hut[1] && ram[0] > ram[1], "{ram:?} {hut:?}");
    }
    // The ram always fells the hut, so all the luck is in its overkill.
    let ram =
        damage_of_a_long_run(&sandbox, "--set rules.max_rounds=99 --set heroes.ram.hp=9000")[0];
    assert!(ram[0] > 270.0 && ram[1] == 250.0, "{ram:?}");
}

#[derive(Default)]
struct Retold {
    /// In the order of the story's rows; none for a draw.
    figures: Option<[f64; 7]>,
    /// By column and member.
    roles: BTreeMap<(&'static str, String), f64>,
    /// Each team's share, from the start to the last round.
    health: Vec<[f64; 2]>,
    survivors: [f64; 2],
}

fn retell(replay: &Value, health: &str) -> Retold {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let team = |member: &str| usize::from(member.starts_with('b'));
    let (mut told, mut first_mover, mut first_down) = (Retold::default(), None, None);
    let (mut full, mut now) = (BTreeMap::new(), BTreeMap::new());
    for event in replay["events"].as_array().unwrap() {
        let mut add = |column, who: &str, amount| {
            *told.roles.entry((column, text(&event[who]))).or_default() += amount
        };
        match event["event"].as_str().unwrap() {
            "round_began" => {
                _ = first_mover.get_or_insert(team(&text(&event["order"][0]["member"])))
            }
            "moved" if event["arrived"] == false => add("mean_turns_walking", "actor", 1.0),
            "passed" if event["reaction"] == false => add("mean_turns_idle", "actor", 1.0),
            "damaged" => add(
                "mean_damage_without_overkill",
                "actor",
                event["damage"].as_f64().unwrap().min(now[&text(&event["target"])]),
            ),
            "fell" | "down" if first_down.is_none() => {
                first_down = Some(team(&text(&event["member"])));
                add("falls_first_rate", "member", 1.0);
            }
            _ => {}
        }
        let states =
            event["supers"].as_array().map_or(vec![event], |supers| supers.iter().collect());
        for state in states.into_iter().filter(|state| state["scores"].is_object()) {
            let who =
                text(if state["target"].is_string() { &state["target"] } else { &state["member"] });
            let points = state["scores"][health].as_f64().unwrap().max(0.0);
            full.entry(who.clone()).or_insert(points);
            now.insert(who, points);
        }
        if event["supers"].is_array() {
            let of = |side| full.iter().filter(move |(who, _)| team(who) == side);
            let left = |side| of(side).map(|(who, &full)| now[who].min(full)).sum::<f64>();
            told.health
                .push([0, 1].map(|side| left(side) / of(side).map(|(_, full)| full).sum::<f64>()));
            told.survivors =
                [0, 1].map(|side| of(side).filter(|(who, _)| now[*who] > 0.0).count() as f64);
        }
    }
    told.figures = ["a", "b"].iter().position(|&side| replay["winner"] == side).map(|winner| {
        let (left, survivors) = (told.health.last().unwrap()[winner], told.survivors[winner]);
        let [mover, knockout, comeback, close, flawless] = [
            first_mover == Some(winner),
            first_down == Some(1 - winner),
            told.health.iter().any(|shares| shares[1 - winner] - shares[winner] > 0.25 - 1e-9),
            left < 0.2 + 1e-9,
            survivors == full.keys().filter(|who| team(who) == winner).count() as f64,
        ]
        .map(f64::from);
        [mover, knockout, comeback, close, flawless, survivors, left]
    });
    told
}

fn assert_agrees_with_replays(sandbox: &Sandbox, file: &str, health: &str) {
    const BATTLES: usize = 20;
    sandbox.ok(&format!("run {file} --battles {BATTLES} --per-battle --no-charts --out out"));
    let replay = |battle| sandbox.ok(&format!("replay {file} --battle {battle} --json")).json();
    let tales: Vec<_> = (0..BATTLES).map(|battle| retell(&replay(battle), health)).collect();
    let wins: Vec<_> = tales.iter().filter_map(|tale| tale.figures).collect();
    for (k, row) in sandbox.rows("out/story.csv").iter().enumerate() {
        let mean = wins.iter().map(|figures| figures[k]).sum::<f64>() / wins.len() as f64;
        assert!((number(row, "value") - mean).abs() < 1e-8, "{mean} in {row:?}");
        let example =
            tales.iter().position(|tale| k < 5 && tale.figures.is_some_and(|all| all[k] == 1.0));
        assert_eq!(row["example_battle"].parse().ok(), example);
    }
    for row in sandbox.rows("out/story_supers.csv") {
        for column in [
            "falls_first_rate",
            "mean_turns_walking",
            "mean_turns_idle",
            "mean_damage_without_overkill",
        ] {
            let key = (column, format!("{}.{}", row["team"], row["id"]));
            let sum: f64 = tales.iter().filter_map(|tale| tale.roles.get(&key)).sum();
            assert_eq!(number(&row, column), sum / BATTLES as f64, "{key:?}");
        }
    }
    for row in sandbox.rows("out/story_health.csv") {
        let (round, team) = (number(&row, "round") as usize, usize::from(row["team"] == "b"));
        let mut shares = Vec::from_iter(
            tales.iter().map(|tale| tale.health[round.min(tale.health.len() - 1)][team]),
        );
        shares.sort_by(f64::total_cmp);
        for percent in [10, 25, 50, 75, 90] {
            let found = number(&row, &format!("health_p{percent}"));
            assert!((found - shares[percent * BATTLES / 100 - 1]).abs() < 0.000_501, "{row:?}");
        }
    }
    for (row, tale) in sandbox.rows("out/battles.csv").iter().zip(&tales) {
        assert_eq!(
            ["survivors_a", "survivors_b"].map(|column| number(row, column)),
            tale.survivors
        );
    }
}

#[test]
fn every_figure_follows_from_the_events_of_the_built_in_game() {
    assert_agrees_with_replays(&Sandbox::new(), "squad.toml", "endurance");
}

#[test]
fn every_figure_follows_from_the_events_of_own_games() {
    for game in ["brawl", "heroes-with-tactics"] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "game.toml",
            std::fs::read(project_file(&format!("tests/data/games/{game}.toml"))).unwrap(),
        );
        let scenario: toml::Table = sandbox.read("game.toml").parse().unwrap();
        let health = scenario["rules"].get("health").and_then(toml::Value::as_str);
        assert_agrees_with_replays(&sandbox, "game.toml", health.unwrap_or("endurance"));
    }
}

#[test]
fn a_cooldown_costs_turns_in_an_own_game() {
    // The mage blasts in rounds 1, 4 and 7, and the last blast finds only 2 of 12. The rat bites
    // in rounds 1 to 6.
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.toml",
        "attributes = { hp = {}, haste = {} }\nrules = { health = 'hp', initiative = 'a.haste' }\n\
         powers = { blast = { damage = 5, cooldown = 2 }, bite = { damage = 3 } }\n\
         heroes.mage = { hp = 20, haste = 2, powers = ['blast'] }\n\
         heroes.rat = { hp = 12, haste = 1, powers = ['bite'] }\nteams = { a = ['mage'], b = ['rat'] }",
    );
    sandbox.ok("run game.toml --battles 20 --no-charts --out out --verbose");
    // After round 3 the mage has 55% to the rat's 58%, and after round 6, 10% to 17%.
    assert_eq!(figures(&sandbox), [1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.1]);
    let mage = &sandbox.rows("out/story_supers.csv")[0];
    assert_eq!(
        ["mean_turns_idle", "mean_damage_without_overkill"].map(|column| number(mage, column)),
        [4.0, 12.0]
    );
}

#[test]
fn a_sweep_tells_the_story_when_asked_whatever_the_threads_engine_and_shards() {
    let sandbox = Sandbox::new();
    let sweep = "sweep duel.toml --vary heroes.vex.speed=50,52 --battles 300 --no-charts";
    sandbox.ok(&format!("{sweep} --out plain"));
    assert!(!sandbox.path("plain/story.csv").exists());
    let sweep = format!("{sweep} --tables story,story_supers,story_health");
    sandbox.ok(&format!("{sweep} --threads 3 --out whole"));
    (1..=2).for_each(|shard| {
        drop(
            sandbox.ok(&format!(
                "{sweep} --engine scalar --threads 1 --shard {shard}/2 --out {shard}"
            )),
        )
    });
    sandbox.ok("merge 1 2 --no-charts --out merged");
    assert!(sandbox.csv_files("merged") == sandbox.csv_files("whole"));
    assert_eq!(sandbox.rows("whole/story.csv").len(), 14);
}

#[test]
fn the_story_can_be_compared_and_expected() {
    let sandbox = Sandbox::new();
    let edit = "--set-new rules.initiative_die=0 --set-new rules.min_damage=99 --set-new rules.hit_base=999";
    sandbox.ok(&format!("compare duel.toml duel.toml {edit} --battles 300 --no-charts --out edit"));
    sandbox.ok("run duel.toml --battles 300 --no-charts --out out");
    let rows = sandbox.rows("edit/differences.csv");
    let comebacks = rows.iter().find(|row| row["metric"] == "comeback_rate").unwrap();
    assert_eq!([number(comebacks, "old"), number(comebacks, "new")], [figures(&sandbox)[2], 0.0]);
    assert_eq!(comebacks["judgement"], "lower");

    sandbox.write(
        "ci.toml",
        sandbox.read("duel.toml") + "[[expect]]\nmetric = 'comeback_rate'\nmin = 0.9",
    );
    let run = "run ci.toml --battles 300 --tables summary --no-charts";
    sandbox.fails(
        run,
        1,
        &format!(
            "comeback rate is {:.1}%, and should be at least 90%",
            100.0 * figures(&sandbox)[2]
        ),
    );
    sandbox.fails(&format!("{run} --set rules.max_rounds=1"), 1, "no win to measure it on");
}
