//! `balance` gives patches that a designer would ship, for goals of every kind.

use crate::support::Sandbox;

const RULES: &str = "attributes = { hp = {}, atk = { min = 1, max = 30 }, tier = 1 }
rules = { health = 'hp', hit = 'chance(60)', damage = 'a.atk * random(50, 150) / 100' }
";
const DUEL: &str = "teams = { a = ['ox'], b = ['elf'] }\n";
const OUT: &str = "--battles 20k --no-charts --force --out out";

fn game(parts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", [&[RULES], parts].concat().concat());
    sandbox
}

/// The old and the new value of each change.
fn changes(sandbox: &Sandbox) -> Vec<[f64; 2]> {
    let rows = sandbox.rows("out/patch.csv");
    rows.iter().map(|row| ["old", "new"].map(|column| row[column].parse().unwrap())).collect()
}

#[test]
fn a_number_moves_by_more_than_half_only_if_nothing_else_will_do_and_then_it_says_so() {
    let sandbox =
        game(&[DUEL, "heroes = { ox = { hp = 152, atk = 12 }, elf = { hp = 51, atk = 12 } }"]);
    let said = sandbox.ok(&format!("balance game.toml --adjust heroes.ox {OUT}")).stdout;
    assert!(changes(&sandbox).iter().all(|[old, new]| 2.0 * new >= *old), "{said}");
    assert!(changes(&sandbox).len() == 2 && !said.contains("half"), "{said}");

    let said = sandbox.ok(&format!("balance game.toml --adjust heroes.ox.hp {OUT}")).stdout;
    assert!(said.contains("moves heroes.ox.hp by more than half"), "{said}");
    let said = sandbox.ok(&format!("balance game.toml --adjust heroes.ox.hp=1..200 {OUT}")).stdout;
    assert!(changes(&sandbox)[0][1] < 60.0 && !said.contains("half"), "{said}");
}

#[test]
fn numbers_in_tens_stay_in_tens_unless_a_step_is_given_or_their_column_is_not() {
    let sandbox =
        game(&[DUEL, "heroes = { ox = { hp = 400, atk = 24 }, elf = { hp = 300, atk = 24 } }"]);
    let new = |options: &str| {
        sandbox.ok(&format!("balance game.toml --adjust heroes.ox.hp{options} {OUT}"));
        changes(&sandbox)[0][1]
    };
    assert_eq!(new(""), 300.0);
    for options in ["=200..400:1", " --set heroes.elf.hp=299"] {
        assert!((301.0..310.0).contains(&new(options)), "{options}");
    }
}

#[test]
fn a_limit_that_cannot_be_widened_is_not_advised_to_be() {
    let sandbox =
        game(&[DUEL, "heroes = { ox = { hp = 300, atk = 12 }, elf = { hp = 90, atk = 22 } }"]);
    let ran = sandbox.run(&format!("balance game.toml --adjust heroes.elf.atk {OUT}"));
    assert!(ran.code == 1 && ran.stdout.contains("heroes.elf.atk cannot go above 30"), "{ran:#?}");
    assert!(!ran.stdout.contains("Widen"), "{ran:#?}");
}

#[test]
fn a_goal_of_mostly_draws_is_met() {
    let heroes = "heroes = { ox = { hp = 60, atk = 12 }, elf = { hp = 60, atk = 12 } }\n";
    let goal = "expect = [{ metric = 'draw_rate', min = 0.7 }]";
    for teams in [DUEL, ""] {
        let sandbox = game(&[teams, heroes, goal]);
        sandbox
            .ok(&format!("balance game.toml --set rules.max_rounds=9 --adjust heroes.*.hp {OUT}"));
        assert!(changes(&sandbox).iter().all(|[old, new]| new > old));
    }
}

#[test]
fn one_patch_meets_a_goal_at_every_level_that_it_is_given() {
    let sandbox = Sandbox::new();
    let game = "constants = { level = 5, growth = 3.0 }
        attributes = { base = {}, hp = 'a.base + 5 * level' }
        rules = { health = 'hp', damage = 'd10' }
        heroes = { knight = { base = 40 }, boss = { base = 40, hp = 'a.base + growth * level' } }
        teams = { a = ['knight'], b = ['boss'] }
        sweep = [{ path = 'constants.level', values = '1..21:5' }]
        [[expect]]
        metric = 'score_a'
        min = 0.75
        max = 0.85
        given = { 'constants.level' = '1..21:5' }";
    sandbox.write("game.toml", game);
    let adjust = "--adjust heroes.boss.base --adjust constants";
    let ran = sandbox.ok(&format!("balance game.toml {adjust} {OUT}"));
    assert!(ran.stdout.contains("meets all 5 goals, on 100,000 fresh"), "{ran:#?}");
    assert!(ran.stderr.contains("leaves constants.level alone"));
    assert!(!ran.stdout.contains("`fairfight verify` checks"), "{ran:#?}");
    let goals = sandbox.rows("out/goals.csv");
    assert_eq!(
        [&goals[0]["given"], &goals[4]["given"]],
        ["constants.level = 1", "constants.level = 21"]
    );
    sandbox.ok("verify out/patched/game.toml --seed 3 --no-charts");

    let ran = sandbox.run(&format!("balance game.toml --adjust heroes.boss.base {OUT}"));
    assert!(ran.code == 1 && ran.stdout.contains("team a (when constants.level = "), "{ran:#?}");
    let tune = "tune game.toml --vary heroes.boss.base=30..50 --battles 1k --no-charts";
    sandbox.fails(tune, 2, "under a `given`");
    assert!(sandbox.run(&format!("{tune} --target 0.8")).stdout.contains("score_a with a `given`"));
}

#[test]
fn each_hero_is_held_to_the_goals_whose_where_holds_for_it() {
    let sandbox = game(&["
        expect = [
            { metric = 'hero_score', where = 'a.tier == 1', min = 0.3, max = 0.4 },
            { metric = 'hero_score', where = 'a.tier == 2', min = 0.6, max = 0.7 },
        ]
        [heroes]
        ant = { hp = 61, atk = 12, tier = 1 }
        bee = { hp = 52, atk = 16, tier = 1 }
        cat = { hp = 61, atk = 14, tier = 2 }
        dog = { hp = 57, atk = 13, tier = 2 }"]);
    let ran = sandbox.ok(&format!("balance game.toml {OUT}"));
    assert!(ran.stderr.contains("heroes.ant.tier") && ran.stderr.contains("the same heroes"));
    let goals = sandbox.rows("out/goals.csv");
    assert_eq!(Vec::from_iter(goals.iter().map(|it| &it["min"])), ["0.3", "0.3", "0.6", "0.6"]);
    sandbox.ok("verify out/patched/game.toml --seed 3 --no-charts");
}

/// The knight's best blow is the axe, until a patch makes that worse than the sword, which is enough
/// to beat the wolf more often than not.
const TWO_WEAPONS: &str = "constants = { heft = 12 }
attributes = { hp = {} }
rules = { health = 'hp' }
powers = { axe.damage = 'heft + d4', sword.damage = '6 + d4', bite.damage = 'd12' }
heroes = { knight = { hp = 41, powers = ['axe', 'sword'] }, wolf = { hp = 43, powers = ['bite'] } }
teams = { a = ['knight'], b = ['wolf'] }
";

#[test]
fn a_coached_patch_holds_against_a_player_who_turns_to_another_power() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", TWO_WEAPONS);
    let adjust = "--adjust constants.heft=1..12:1 --adjust heroes.wolf.hp";
    let ran = sandbox.ok(&format!("balance game.toml --style coached {adjust} {OUT}"));
    assert!(
        ran.stdout.contains("learned on the patched game")
            && ran.stderr.lines().all(|it| it.starts_with("note")),
        "{ran:#?}"
    );
    // Neither weapon alone does better than the goal allows.
    for (weapon, other) in [("axe", "sword"), ("sword", "axe")] {
        sandbox.write("only.toml", format!("[styles.{weapon}]\n{other} = {{ weight = 0 }}"));
        sandbox.run(&format!(
            "run out/patched/game.toml --style only.toml --battles 20k --no-charts --out {weapon}"
        ));
        let score: f64 =
            sandbox.rows(&format!("{weapon}/summary.csv"))[0]["score_a"].parse().unwrap();
        assert!(score < 0.56, "{weapon}: {score}");
    }
    assert!(sandbox.read("out/patched/game.toml").contains(&sandbox.read("out/style.toml")));
}

#[test]
fn a_goal_that_is_given_the_coached_style_has_it_learned_and_replaced_in_its_copy() {
    let sandbox = Sandbox::new();
    let goals = "include = ['style.toml']\nexpect = [
        { metric = 'score_a', given = { 'teams.styles.a' = 'coached' }, min = 0.7, max = 0.9 },
        { metric = 'score_a', given = { 'teams.styles.a' = 'random' }, max = 0.6 },
    ]\n";
    sandbox.write("game.toml", [goals, TWO_WEAPONS].concat());
    sandbox.write("style.toml", "# Mine\n[styles.coached]\naxe = { weight = 0 }\n# End\n");
    sandbox.ok(&format!("balance game.toml --adjust heroes.wolf.hp=40..200 {OUT}"));
    let style = sandbox.read("out/style.toml");
    assert_eq!(sandbox.read("out/patched/style.toml"), format!("# Mine\n{style}# End\n"));
    assert!(changes(&sandbox)[0][1] > 60.0);
    sandbox.ok("verify out/patched/game.toml --seed 3 --no-charts");
}

#[test]
fn a_style_that_no_goal_would_play_is_refused() {
    let sandbox = Sandbox::new();
    let goal = "expect = [{ metric = 'score_a', given = { 'teams.styles.a' = 'bold' }, min = 0.5 }]
        styles.bold.axe.priority = 1\n";
    sandbox.write("game.toml", [goal, TWO_WEAPONS].concat());
    sandbox.write("other.toml", "styles.coached.sword.priority = 1");
    for command in ["balance game.toml --style coached", "verify game.toml --style other.toml"] {
        let ran = sandbox.fails(command, 2, "every goal names its own style");
        assert!(ran.stderr.contains(r#"`given` to { "teams.styles.a" = "coached" }"#), "{ran:#?}");
    }
    // A file that replaces the goal's own style is played.
    sandbox.write("bold.toml", "styles.bold = { axe.when = false, sword.when = false }");
    sandbox.ok("verify game.toml --no-charts --out own");
    assert_eq!(sandbox.run("verify game.toml --style bold.toml --no-charts --out new").code, 1);
}

#[test]
fn only_one_team_can_be_coached() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", [TWO_WEAPONS, "[styles.coached]"].concat());
    let command = "balance game.toml --style coached --set teams.styles.b=coached";
    sandbox.fails(command, 2, "both teams play in the style `coached`");
}

#[test]
fn the_default_goal_is_given_as_lines_that_verify_can_check() {
    let heroes = "heroes = { ox = { hp = 71, atk = 12 }, elf = { hp = 51, atk = 12 } }\n";
    for (teams, metric) in [(DUEL, "score_a"), ("", "hero_score")] {
        let (sandbox, metric) = (game(&[teams, heroes]), format!("metric = \"{metric}\""));
        sandbox.fails("verify game.toml", 2, &metric);
        let said = sandbox.ok(&format!("balance game.toml {OUT}")).stdout;
        assert!(said.contains(&format!("{metric}, min = 0.45 and max = 0.55")), "{said}");
        let notes = sandbox.read("out/patch.md");
        let goal = notes.split("```").nth(1).unwrap().trim_start_matches("toml");
        sandbox.write("mine.toml", sandbox.read("out/patched/game.toml") + goal);
        sandbox.ok("verify mine.toml --seed 3 --no-charts");
    }
}
