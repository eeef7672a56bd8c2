//! `balance`, from a designer's files to patched copies that pass their own checks.

use crate::support::Sandbox;

/// Fights of about four rounds.
const DUEL: &str = "# My duel\r
[rules]\r
damage_divisor = 400\r
start_distance = 1\r
[heroes]\r
giant = { strength = 60, endurance = 50, agility = 62, speed = 50 } # too good\r
elf   = { strength = 50, endurance = 50, agility = 50, speed = 50 }\r
[teams]\r
a = [\"giant\"]\r
b = [\"elf\"]\r
";
const ROSTER: &str = "rules = { damage_divisor = 400, start_distance = 1 }
sheets.heroes = \"../data/heroes.csv\"
[balance]
lock = [\"heroes.Zoë\"]
[[expect]]
metric = \"hero_score\"
min = 0.45
max = 0.55
";
const HEROES: &[u8] = b"Name;STR;END;AGI;SPD;# Notes\r
Zo\xeb;50;50;50;50;\"fine; keep\"\r
\r
ogre;80;60;45;45;\r
imp;35;40;50;52;weak\r
monk;50;50;58;55;\r
";
const QUICK: &str = "--battles 40k --no-charts --out out";

fn sandbox(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("{DUEL}{more}"));
    sandbox
}

fn expect(metric: &str, min: f64, max: f64) -> String {
    format!("[[expect]]\r\nmetric = \"{metric}\"\r\nmin = {min}\r\nmax = {max}\r\n")
}

fn number(row: &std::collections::BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn the_patch_is_within_a_tenth_of_the_smallest_that_a_full_sweep_finds() {
    let sandbox = sandbox(&expect("score_a", 0.45, 0.55));
    let ranges = ["heroes.giant.agility=48..62", "heroes.giant.strength=30..60:1"];
    sandbox
        .ok(&format!("balance game.toml --adjust {} --adjust {} --out out", ranges[0], ranges[1]));
    let change = |row| (number(row, "new") / number(row, "old") - 1.0).abs();
    let size: f64 = sandbox.rows("out/patch.csv").iter().map(change).sum();

    sandbox.run(&format!(
        "sweep game.toml --vary {} --vary {} --battles 10k --tables summary --no-charts --out all",
        ranges[0], ranges[1]
    ));
    let points = sandbox.rows("all/summary.csv");
    let fair = points.iter().filter(|row| (number(row, "score_a") - 0.5).abs() < 0.045);
    let sizes = fair.map(|row| {
        2.0 - number(row, "heroes.giant.agility") / 62.0
            - number(row, "heroes.giant.strength") / 60.0
    });
    let smallest = sizes.fold(f64::INFINITY, f64::min);
    assert!(smallest < 1.0 && size <= 1.1 * smallest, "{size} against {smallest}");
    sandbox.ok("run out/patched/game.toml --seed 9 --battles 1M --no-charts");
    assert!(sandbox.list("out").contains(&"goals.png".to_owned()));
}

#[test]
fn a_copy_differs_only_in_the_patched_values_and_the_settings() {
    let sandbox = sandbox("");
    sandbox.ok(&format!(
        "balance game.toml --adjust heroes.giant.agility --set rules.max_rounds=90 {QUICK}"
    ));
    let new = number(&sandbox.rows("out/patch.csv")[0], "new");
    let expected = DUEL
        .replace("= 62", &format!("= {new}"))
        .replace("[rules]\r\n", "[rules]\r\nmax_rounds = 90\r\n");
    assert_eq!(sandbox.read("out/patched/game.toml"), expected);
    assert_eq!(sandbox.read("game.toml"), DUEL);
    assert!(sandbox.read("out/patch.md").contains(&format!("- **giant**: agility 62 → {new}\n")));

    let again = sandbox.ok("balance out/patched/game.toml --battles 40k --no-charts --out again");
    assert!(
        again.stdout.starts_with("No patch is needed")
            && sandbox.rows("again/patch.csv").is_empty()
    );
    sandbox.fails("balance out/patched/game.toml --out out --force", 2, "would replace");
}

#[test]
fn a_power_keeps_its_aim_in_the_copy() {
    let sandbox = sandbox("[powers.focus]\r\neffect = [2, 0, 0, 0]\r\n");
    let settings = "--set heroes.elf.powers=focus --set powers.focus.effect.strength=-2";
    sandbox.run(&format!("balance game.toml --adjust heroes.elf.speed=50..51 {settings} {QUICK}"));
    let copy = sandbox.read("out/patched/game.toml");
    assert!(
        copy.ends_with("affects = \"self\"\r\neffect = [-2, 0, 0, 0]\r\n")
            && copy.contains("powers = [\"focus\"]"),
        "{copy}"
    );
}

#[test]
fn a_roster_in_a_sheet_is_patched_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let absolute = sandbox.path("data/heroes.csv").display().to_string().replace('\\', "/");
    sandbox.write("game/roster.toml", ROSTER.replace("../data/heroes.csv", &absolute));
    sandbox.write("data/heroes.csv", HEROES);
    sandbox.ok("balance game/roster.toml --size 2 --battles 60k --no-charts --threads 1 --out one");
    sandbox.ok("balance game/roster.toml --size 2 --battles 60k --no-charts --threads 3 --out out");
    assert_eq!(sandbox.csv_files("one"), sandbox.csv_files("out"));

    assert_eq!(sandbox.read("out/patched/game/roster.toml"), ROSTER);
    let copy = std::fs::read(sandbox.path("out/patched/data/heroes.csv")).unwrap();
    let without_digits =
        |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|byte| !byte.is_ascii_digit()));
    assert!(
        copy != HEROES
            && copy[..60] == HEROES[..60]
            && without_digits(&copy) == without_digits(HEROES)
    );
    sandbox.ok("tournament out/patched/game/roster.toml --size 2 --seed 5 --battles 20k --no-charts --out check");
    let scores = sandbox.rows("check/heroes.csv");
    assert!(
        scores.len() == 4
            && scores.iter().all(|row| (number(row, "mean_score") - 0.5).abs() < 0.05)
    );
}

#[test]
fn an_impossible_goal_names_the_limit_in_the_way() {
    let sandbox = sandbox("");
    let ran = sandbox.run(&format!("balance game.toml --adjust heroes.giant.*=58..62 --lock *.*.speed --lock heroes.giant.endurance {QUICK}"));
    assert!(
        ran.code == 1 && ran.stdout.contains("heroes.giant.agility may not go below 58"),
        "{ran:#?}"
    );
    assert!(ran.stdout.contains("Locked: heroes.giant.speed"), "{ran:#?}");
    assert_eq!(sandbox.rows("out/goals.csv")[0]["met"], "false");
}

#[test]
fn more_is_to_be_adjusted_only_if_there_is_more() {
    let sandbox = Sandbox::new();
    let game = "attributes.hp.max = 99\nrules = { health = 'hp', damage = 'd6', max_rounds = 60 }\n\
                heroes = { ox.hp = 30, elf.hp = 10 }\nteams = { a = ['ox'], b = ['elf'] }\n";
    sandbox.write("game.toml", game);
    let said = |more: &str| {
        let options = "--adjust heroes.ox.hp=29..30 --battles 2k --no-charts --force --out out";
        sandbox.run(&format!("balance game.toml {options} {more}")).stdout
    };
    let [some, all] = ["", "--adjust heroes.elf.hp=10..11"].map(said);
    assert!(some.contains("or let more be adjusted, such as heroes.elf.hp."), "{some}");
    assert!(
        all.contains("Widen that, or loosen the goals.") && !all.contains("more be adjusted"),
        "{all}"
    );
}

#[test]
fn fairness_is_not_bought_with_draws() {
    // With one round, every battle is a draw, and the score is exactly 50%. A floor lifts no guard.
    let floor = "[[expect]]\r\nmetric = \"draw_rate\"\r\nmin = 0\r\n";
    let sandbox = sandbox(&(expect("score_a", 0.45, 0.55) + floor));
    let ran = sandbox.run(&format!("balance game.toml --adjust rules.max_rounds=1..1000 {QUICK}"));
    assert!(ran.code == 1 && ran.stdout.starts_with("No patch was found"), "{ran:#?}");
    sandbox.write(
        "drawn.toml",
        format!("{DUEL}{}{}", expect("score_a", 0.45, 0.55), expect("draw_rate", 0.0, 1.0)),
    );
    sandbox.ok("balance drawn.toml --adjust rules.max_rounds=1..1000 --battles 40k --no-charts");
}

#[test]
fn mistakes_in_the_file_or_the_flags_are_named() {
    let sandbox = sandbox("[balance]\r\nlock = [\"heroes.gaint\"]\r\n");
    sandbox.fails("check game.toml", 2, "did you mean `giant`?");
    sandbox.fails("balance duel.toml --lock heroes", 2, "no number may change");
    sandbox.fails("balance duel.toml --adjust heroes.*.speed=9", 2, "not a range");
}

#[test]
fn own_rules_are_patched_where_each_number_is_written() {
    let sandbox = Sandbox::new();
    let rules = "constants.edge = 1.5 # of a rogue\n[attributes]\nhp = {}\nstunned = 0\n";
    let game = "include = ['rules.toml']
rules = { health = 'hp', can_act = 'a.stunned == 0' }
powers = { club.damage = 'd8', knife.damage = 'd8 * edge' }
heroes = { ogre = { hp = 20, powers = ['club'] }, rogue = { hp = 20, powers = ['knife'] } }
teams = { a = ['ogre'], b = ['rogue'] }
";
    sandbox.write("rules.toml", rules);
    sandbox.write("own.toml", game);
    sandbox.ok(&format!("balance own.toml --adjust constants {QUICK}"));
    let edge = number(&sandbox.rows("out/patch.csv")[0], "new");
    assert!((1.0..=1.1).contains(&edge), "{edge}");
    assert_eq!(sandbox.read("out/patched/rules.toml"), rules.replace("1.5", &edge.to_string()));
    assert_eq!(sandbox.read("out/patched/own.toml"), game);

    // No hero gives `stunned`, which would be the cheapest way to weaken one.
    sandbox.write("own.toml", format!("{game}{}", expect("close_rate", 0.4, 1.0)));
    sandbox.ok(&format!("balance own.toml {QUICK} --force"));
    let patch = sandbox.rows("out/patch.csv");
    assert!(!patch.is_empty() && patch.iter().all(|row| row["path"].ends_with(".hp")), "{patch:?}");
}

#[test]
fn a_workbook_that_needs_a_change_leaves_no_copies_but_a_list_of_every_change() {
    let sandbox = Sandbox::new();
    let read = |path| std::fs::read(crate::support::project_file(path)).unwrap();
    sandbox.write("tavern.xlsx", read("tests/data/input/tavern.xlsx"));
    let sheets =
        ["heroes", "powers", "equipment"].map(|tab| format!("sheets.{tab} = 'tavern.xlsx'\n"));
    let rest = "include = ['rules.toml']\nteams = { a = ['Barkeep'], b = ['Zoë'] }\n";
    sandbox.write("game.toml", sheets.concat() + rest);
    sandbox.write("rules.toml", "rules.max_rounds = 90");
    let ran = sandbox.run("balance game.toml --set rules.max_rounds=80 --set heroes.Zoë.agility=70 --adjust heroes.Zoë.speed=54..55 --battles 4k --no-charts --out out");
    let notes = sandbox.read("out/patch.md").to_lowercase();
    assert!(notes.contains("of tab heroes in tavern.xlsx | heroes.zoë.agility | 70 |"), "{notes}");
    assert!(notes.contains("| rules.toml | rules.max_rounds | 80 |"), "{notes}");
    assert!(ran.stdout.contains("as fairfight cannot change tavern.xlsx"), "{ran:#?}");
    assert!(!ran.stdout.contains("patched/") && !sandbox.path("out/patched").exists(), "{ran:#?}");

    sandbox.run(
        "balance game.toml --adjust rules.max_rounds=89..90 --battles 4k --no-charts --out whole",
    );
    sandbox.ok("check whole/patched/game.toml");
}

#[test]
fn a_first_scenario_is_balanced_as_a_roster_unless_it_has_a_goal() {
    let sandbox = Sandbox::new();
    sandbox
        .write("wh.csv", "Name,HP,Attack\nTank,900,50\nRogue,300,56\nMage,250,60\nSquire,500,52");
    sandbox.ok("init game.toml --from wh.csv");
    sandbox.ok(&format!("balance game.toml {QUICK}"));
    sandbox.ok("tournament out/patched/game.toml --battles 5k --no-charts --out after");
    let scores = sandbox.rows("after/heroes.csv");
    assert_eq!(scores.len(), 4);
    assert!(scores.iter().all(|it| (0.44..0.56).contains(&number(it, "mean_score"))), "{scores:?}");

    sandbox.write("duel.toml", sandbox.read("game.toml") + &expect("score_a", 0.4, 0.6));
    sandbox.ok("balance duel.toml --battles 5k --no-charts --out duel");
    let goals = sandbox.rows("duel/goals.csv");
    assert_eq!(Vec::from_iter(goals.iter().map(|goal| &goal["metric"])), ["score_a"]);
}

#[test]
fn a_patch_keeps_every_hero_whom_a_sheets_where_chose() {
    let sandbox = Sandbox::new();
    sandbox.write("h.csv", "name,hp,atk\nann,60,10\n\"Dr. \"\"Bob\"\"\",52,16\neve,20,10\n");
    for filter in ["a.hp >= 50", "a.hp + a.atk > 65"] {
        let game = format!(
            "attributes = {{ hp = {{}}, atk = {{}} }}
            sheets.heroes = {{ file = 'h.csv', where = '{filter}' }}
            rules = {{ health = 'hp', hit = 'chance(60)', damage = 'a.atk * random(50,150) / 100' }}"
        );
        sandbox.write("game.toml", game);
        let balance = "balance game.toml --battles 5k --no-charts --out out --force";
        sandbox.ok(&format!("{balance} --adjust heroes.*.hp"));
        sandbox
            .ok("tournament out/patched/game.toml --battles 100 --no-charts --out check --force");
        assert_eq!(sandbox.rows("check/heroes.csv").len(), 2);
        sandbox.run(&format!("{balance} --lock heroes.ann"));
        assert!(sandbox.read("out/patch.md").contains("- **Dr. \"Bob\"**: "));
        sandbox
            .ok("tournament out/patched/game.toml --battles 100 --no-charts --out check --force");
        sandbox.fails(&format!("{balance} --set heroes.ann.hp=9"), 2, "leaves `ann` out");
    }
}
