//! A whole roster: honest verdicts, stalemates, who enters, CI, and shards.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use fairfight::{Design, Results, Simulator, Tournament};

use super::known::*;
use crate::support::Sandbox;

/// Heroes who fall to one hit, each with its name and agility.
fn duellists<N: AsRef<str>>(heroes: impl IntoIterator<Item = (N, i32)>) -> String {
    let hero = |(name, agility): (N, i32)| {
        let name = name.as_ref();
        format!(
            "heroes.{name} = {{ strength = 99, endurance = 1, agility = {agility}, speed = 50 }}\n"
        )
    };
    "rules = { start_distance = 0, hit_base = 80, formation = 'shuffled' }\n".to_owned()
        + &String::from_iter(heroes.into_iter().map(hero))
}

fn numbered(count: usize, agility: impl Fn(usize) -> i32) -> Design {
    Design::parse(&duellists((0..count).map(|n| (format!("h{n:03}"), agility(n))))).unwrap()
}

fn five() -> String {
    duellists([("ash", 50), ("birch", 50), ("cedar", 50), ("elm", 75), ("fir", 40)])
}

/// Whether anything is said that is false of equal heroes.
fn tells_equals_apart(results: &Results) -> bool {
    let any = |table, name, is_false: &dyn Fn(&str) -> bool| {
        results.table(table).is_some()
            && column(results, table, name).iter().any(|cell| is_false(cell))
    };
    let first_share = column(results, "ratings", "nash_share").remove(0);
    any("heroes", "judgement", &|cell| cell.starts_with("too"))
        || any("ratings", "dominated_by", &|cell| !cell.is_empty())
        || any("ratings", "nash_share", &|cell| cell != first_share)
        || any("cycles", "cycle", &|_| true)
        || any("pairs", "significant", &|cell| cell == "true")
        || results.notes().iter().any(|note| note.starts_with("The best squad"))
}

/// `EQUALS="12 3 100"` sets the heroes, the size and the battles.
#[test]
fn equal_heroes_get_no_false_verdicts_and_their_intervals_cover() {
    let asked = std::env::var("EQUALS").ok().map(|numbers| {
        let mut numbers = numbers.split(' ').map(|number| number.parse().unwrap());
        vec![[(); 3].map(|()| numbers.next().unwrap())]
    });
    for [heroes, size, battles] in asked.unwrap_or(vec![[12, 1, 100], [6, 3, 32]]) {
        // One hit fells anyone, so this changes no battle. Heroes with no difference aren't judged.
        let equals = numbered(heroes, |_| 50).with_settings(["heroes.h000.strength=100"]).unwrap();
        let tournament = Tournament::new(&equals).size(size).battles(battles as u64);
        let (mut false_verdicts, mut covered) = (0, 0);
        for seed in 0..200 {
            let results = tournament.play(&Simulator::new().with_seed(seed)).unwrap();
            false_verdicts += usize::from(tells_equals_apart(&results));
            covered +=
                rows(&results, "heroes").iter().filter(|r| r.covers("mean_score", 0.5)).count();
        }
        let coverage = covered as f64 / (200 * heroes) as f64;
        println!(
            "{heroes} heroes, size {size}, {battles} battles: {false_verdicts} false, {coverage}"
        );
        assert!(false_verdicts <= 10 && (0.93..=0.97).contains(&coverage));
    }
}

#[test]
fn heroes_whom_the_rules_cannot_tell_apart_are_not_called_fair() {
    let game = "attributes = { hp = 20, might = {}, gold = 0 }
        rules = { health = 'hp', damage = 'd6' }
        heroes = { ant.might = 1, bear = { might = 90, hp = 20 }, cat = { might = 9, gold = 3 } }
        teams = { a = ['ant'], b = ['bear'] }";
    let tournament = |settings: &[&str]| {
        let design = Design::parse(game).unwrap().with_settings(settings).unwrap();
        Tournament::new(&design).battles(2000)
    };
    let alike = tournament(&[]).play(&simulator()).unwrap();
    let headline =
        "The rules read nothing in which the 3 heroes differ: no formula reads `might` and `gold`.";
    assert_eq!(alike.verdict(), headline);
    assert_eq!(column(&alike, "heroes", "judgement"), [""; 3]);
    assert_says(
        &tournament(&[]).against("teams.b").also(["bear"]).play(&simulator()).unwrap(),
        headline,
    );

    for difference in ["rules.damage=d6 + a.might", "rules.hit=b.start.gold < 3", "heroes.cat.hp=9"]
    {
        let told = tournament(&[difference]).play(&simulator()).unwrap();
        assert!(told.verdict().starts_with("Of 3 entrants"), "{}", told.verdict());
    }
    let rest = tournament(&["heroes.cat.hp=9"]).except(["cat"]).play(&simulator()).unwrap();
    assert_says(&rest, "the 2 heroes differ: no formula reads `might`.");
}

#[test]
fn a_verdict_waits_for_the_battles_that_support_it() {
    let tournament = Tournament::new(&Design::parse(&five()).unwrap());
    let few = tournament.clone().battles(4).play(&simulator()).unwrap();
    assert_eq!(column(&few, "heroes", "judgement"), ["unsure"; 5]);
    assert_says(&few, "More battles are needed to judge the 5 entrants");
    assert_says(&few, "More battles are needed to tell whether any entrant is dominated.");

    let many = tournament.battles(40_000).play(&simulator()).unwrap();
    let judged = |hero| find(&many, "heroes", &[("hero", hero)]).text("judgement").to_owned();
    assert_eq!(["elm", "ash", "fir"].map(judged), ["too strong", "fair", "too weak"]);
    assert_eq!(find(&many, "ratings", &[("entrant", "ash")]).text("dominated_by"), "elm");
    assert!(many.verdict().starts_with("Of 5 entrants, elm ("), "{}", many.verdict());
}

#[test]
fn names_change_no_score_beyond_its_interval() {
    let agilities = [35, 45, 50, 60, 70];
    for size in [1, 2] {
        let [one, other] = [["a", "b", "c", "d", "e"], ["z", "v", "y", "w", "x"]].map(|names| {
            let design = Design::parse(&duellists(names.into_iter().zip(agilities))).unwrap();
            let results =
                Tournament::new(&design).size(size).battles(2000).play(&simulator()).unwrap();
            names.map(|name| find(&results, "heroes", &[("hero", name)]).ends("mean_score"))
        });
        assert!(one.iter().zip(other).all(|(one, other)| one[0] < other[1] && other[0] < one[1]));
    }
    let listed = Design::parse(&five()).unwrap().with_settings(["rules.formation=listed"]).unwrap();
    let results = Tournament::new(&listed).size(2).battles(10).play(&simulator()).unwrap();
    assert!(!results.notes().concat().contains("alphabetical"));
}

#[test]
fn a_sample_of_matchups_ranks_every_hero_and_says_so() {
    let design = numbered(600, |number| 20 + number as i32 / 10);
    let results = Tournament::new(&design).max_matchups(3000).play(&simulator()).unwrap();
    assert_eq!([rows(&results, "heroes").len(), rows(&results, "matchups").len()], [600, 6000]);
    assert!(results.verdict().ends_with("a sample of 3,000 of the 179,700 matchups."));
    assert_eq!(rows(&results, "ratings")[0].text("nash_share"), "");
    for (name, chart) in results.draw(fairfight::ChartFormat::Svg).unwrap().files {
        let chart = String::from_utf8(chart).unwrap();
        assert!(chart.contains("a sample of 3,000"), "{name}");
        assert!(name == "matchups.svg" || chart.contains("552 more left out"), "{name}");
    }

    let text = duellists((0..600).map(|n| (format!("h{n}"), 20 + n / 10)));
    let design = Design::parse(&(text + "teams = { a = ['h0'], b = ['h1'] }")).unwrap();
    let results = Tournament::new(&design).slot("teams.a.h0").battles(50).play(&simulator());
    assert_eq!(rows(&results.unwrap(), "heroes").len(), 599);
}

/// Only the key and the door together can do any harm.
#[test]
fn two_who_need_each_other_have_the_greatest_synergy() {
    let design = Design::parse(
        "rules = { start_distance = 0, formation = 'shuffled', max_rounds = 30 }
        powers.inspire = { effect = { agility = 500 }, duration = 9, range = 9, affects = 'allies' }
        powers.blast = { type = 'multiple', range = 20 }
        [heroes]
        bard = { strength = 0, endurance = 30, agility = 50, speed = 50, powers = ['inspire'] }
        cannon = { strength = 999, endurance = 30, agility = 0, speed = 0, powers = ['blast'] }
        c = { strength = 70, endurance = 30, agility = 50, speed = 50 }
        d = { strength = 70, endurance = 30, agility = 50, speed = 50 }
        e = { strength = 70, endurance = 30, agility = 50, speed = 50 }
        f = { strength = 70, endurance = 30, agility = 50, speed = 50 }",
    );
    let results =
        Tournament::new(&design.unwrap()).size(2).battles(300).play(&simulator()).unwrap();
    let pairs = rows(&results, "pairs");
    let best = ["hero", "partner", "significant"].map(|name| pairs[0].text(name));
    assert_eq!((pairs.len(), best), (15, ["bard", "cannon", "true"]));
    assert_says(&results, "Better together than their own scores predict: bard with cannon");
}

#[test]
fn a_fixed_team_is_met_by_every_squad_of_those_who_enter() {
    let teams = "teams = { a = ['ash'], b = [{ hero = 'fir', agility = 50 }], names.b = 'Boss' }";
    let boss = Tournament::new(&Design::parse(&(five() + teams)).unwrap()).against("teams.b");
    let alone = boss.clone().also(["fir"]).battles(10_000).play(&simulator()).unwrap();
    find(&alone, "heroes", &[("hero", "ash")]).assert_near("mean_score", 0.5, 0.005);
    assert_says(&alone, "Against Boss, the 5 heroes score");
    assert_says(&alone, "elm does best");
    assert_says(&alone, "The entrants include fir of the fixed team");

    let pairs =
        boss.clone().size(2).except(["fir,birch"]).battles(2000).play(&simulator()).unwrap();
    assert_eq!(column(&pairs, "matchups", "opponent"), ["Boss"; 3]);
    assert_eq!(column(&pairs, "ratings", "entrant")[2], "ash+cedar");

    let nimble = boss.clone().filter("a.agility >= 50").except(["cedar"]).battles(9);
    let mut entered = column(&nimble.play(&simulator()).unwrap(), "heroes", "hero");
    entered.sort();
    assert_eq!(entered, ["ash", "birch", "elm"]);

    for (tournament, words) in [
        (boss.clone().filter("a.agilty > 1"), "agility"),
        (boss.clone().except(["brich"]), "did you mean `birch`?"),
        (boss.clone().except(["ash", "birch", "cedar", "elm"]), "none of the 5 heroes may enter"),
        (boss.clone().size(5), "only in the fixed team: fir. To let one in, name it with `also`"),
        (boss.clone().also(["fur"]), "did you mean `fir`?"),
        (Tournament::new(&numbered(3, |_| 50)).also(["h000"]), "give that too"),
        (Tournament::new(&numbered(3, |_| 50)).except(["h000,h001"]), "only 1 of the 3 may enter"),
        (boss.clone().against("boss"), "must be teams.a, teams.b or fights"),
        (boss.clone().max_matchups(0), "must be from 1 to 5,000,000"),
        (boss.slot("teams.a.ash"), "drop `against`"),
        (Tournament::new(&numbered(3, |_| 50)).against("teams.b"), "has no teams"),
    ] {
        assert_refused(tournament.play(&simulator()), words);
    }
}

/// Heroes of rising agility against a middling boss.
fn against_boss(count: i32, battles: u64) -> Results {
    let heroes = (0..count).map(|n| (format!("h{n:02}"), 20 + 5 * n)).chain([("boss".into(), 50)]);
    let design = Design::parse(&(duellists(heroes) + "teams = { a = ['h00'], b = ['boss'] }"));
    Tournament::new(&design.unwrap())
        .against("teams.b")
        .battles(battles)
        .play(&simulator())
        .unwrap()
}

#[test]
fn those_who_meet_a_fixed_team_are_named_up_to_a_dozen() {
    assert_says(&against_boss(12, 4), "h09, h10 and h11. To leave out any");
    assert_says(
        &against_boss(13, 4),
        "team: 13 heroes. To leave out any, such as monsters, name them with `except`",
    );
}

#[test]
fn a_wide_tie_at_the_top_is_put_down_to_few_battles() {
    assert_says(&against_boss(13, 100), "more battles are needed to tell apart the top");
    let heroes = [("ash", 70), ("birch", 70), ("fir", 10), ("boss", 50)];
    let twins = Design::parse(&(duellists(heroes) + "teams = { a = ['ash'], b = ['boss'] }"));
    let twins = Tournament::new(&twins.unwrap()).against("teams.b").battles(10_000);
    assert_says(&twins.play(&simulator()).unwrap(), "2 can't be told apart at the top");
}

#[test]
fn a_chart_of_matchups_says_when_battles_are_too_few() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", duellists([("ash", 50), ("birch", 50), ("cedar", 50)]));
    for (battles, title) in [("4", "With only 4 battles each"), ("4k", "No single matchup is")] {
        sandbox.ok(&format!(
            "tournament game.toml --battles {battles} --chart-format svg --out {battles}"
        ));
        assert!(sandbox.read(&format!("{battles}/matchups.svg")).contains(title), "{title}");
    }
}

#[test]
fn a_comparison_says_how_many_heroes_are_in_both_rosters() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", five());
    sandbox.write("new.toml", five().replace("ash", "oak").replace("birch", "yew"));
    let said = sandbox.ok("compare old.toml new.toml --battles 200 --no-charts").stdout;
    assert!(said.starts_with("For the 3 heroes in both versions, the edit"), "{said}");
    assert!(said.contains("4 more are in one version only"), "{said}");
}

#[test]
fn a_boss_joins_no_party_unless_it_is_named() {
    let sandbox = Sandbox::with_fault("against-includes-monsters");
    let options = "game.toml --against teams.b --battles 600 --no-charts --force --out out";
    let left_out = "only in the fixed team: boss. To let one in, name it with --also";
    for (also, squads, heroes) in [("", 3, 3), ("--also boss", 6, 4)] {
        let run = |command: &str| {
            let said = sandbox.run(&format!("{command} {options} --size 2 {also}")).stdout;
            assert_eq!(said.contains(left_out), also.is_empty(), "{said}");
            let entered = said.split("Playing against the fixed team: ").nth(1).unwrap();
            assert_eq!(
                entered.starts_with("boss, ") || entered.contains(", boss, "),
                !also.is_empty(),
                "{said}"
            );
            said
        };
        run("tournament");
        assert_eq!(sandbox.rows("out/ratings.csv").len(), squads);
        assert!(
            run("tune --vary heroes.boss.hp=50..52").contains(&format!("among {squads} squads"))
        );
        run("balance --adjust heroes.boss.hp=99..100");
        let goals = sandbox.rows("out/goals.csv");
        assert_eq!(goals.iter().filter(|row| row["metric"] == "hero_score").count(), heroes);
    }

    // A hero who is on both teams is no boss.
    sandbox.ok(&format!("tournament {options} --set teams.b.boss.hero=mage"));
    assert_eq!(sandbox.rows("out/heroes.csv").len(), 4);

    let whole_party = "tournament game.toml --against teams.b --size 3 --battles 600 --out one";
    let said = sandbox.ok(whole_party);
    assert!(said.stdout.contains("the only squad") && !said.stdout.contains("NaN"), "{said:#?}");
    assert!(
        said.stderr.is_empty() && !sandbox.csv_files("one").values().any(|it| it.contains("NaN"))
    );
}

#[test]
fn shards_against_a_boss_merge_with_whoever_entered_them() {
    let sandbox = Sandbox::with_fault("against-includes-monsters");
    let command = "tournament game.toml --against teams.b --size 2 --battles 100 --no-charts";
    for (out, also) in [("party", ""), ("all", "--also boss")] {
        sandbox.ok(&format!("{command} {also} --out {out}"));
        for shard in 1..=2 {
            sandbox.ok(&format!("{command} {also} --shard {shard}/2 --out {out}-{shard}"));
        }
        sandbox.ok(&format!("merge {out}-1 {out}-2 --no-charts --out {out}-merged"));
        assert!(sandbox.csv_files(&format!("{out}-merged")) == sandbox.csv_files(out), "{out}");
    }
    assert_eq!(sandbox.run("merge party-1 all-2 --out mixed").code, 2);
}

#[test]
fn stalemates_lead_the_headline_and_show_in_the_matrix_and_in_check() {
    let wall = |name| {
        format!("{name} = {{ strength = 60, endurance = 600, agility = 35, speed = 340 }}\n")
    };
    let fawn = "fawn = { strength = 60, endurance = 330, agility = 30, speed = 280 }";
    let sandbox = Sandbox::new();
    let walls = ["alder", "briar", "corvin"].map(wall).concat();
    sandbox.write("walls.toml", format!("rules.max_rounds = 400\n[heroes]\n{walls}{fawn}"));
    let said = sandbox.ok("tournament walls.toml --battles 50 --chart-format svg --out out").stdout;
    let headline = said.lines().next().unwrap();
    assert!(headline.starts_with("3 of the 6 matchups are stalemates: let hits"), "{said}");
    let (_, matrix) = said.split_once("score (%) against").unwrap();
    assert!(!headline.contains("alder") && matrix.matches("  draws").count() == 6, "{said}");
    let chart = sandbox.read("out/matchups.svg");
    assert!(chart.contains("3 of 6 matchups are stalemates") && chart.contains("mostly draws"));
    assert!(sandbox.ok("check walls.toml").stderr.contains("3 of the 6 duels that were tried"));

    let guard = "\n[[expect]]\nmetric = 'hero_score'\nmin = 0.45\nmax = 0.55";
    sandbox.write("guarded.toml", sandbox.read("walls.toml") + guard);
    let guarded = "tournament guarded.toml --except fawn --battles 50 --no-charts --out guarded";
    sandbox.fails(guarded, 1, "hero_score means little for alder, briar and corvin");

    sandbox.write("five.toml", five());
    assert_eq!(sandbox.ok("check five.toml").stderr, "");
}

#[test]
fn an_own_game_is_filtered_by_label_and_its_double_knockouts_get_their_own_remedy() {
    let design = Design::parse(
        "attributes = { hp = {}, role = { labels = ['tank', 'mage'] } }
        rules = { health = 'hp', damage = 'd2', deaths = 'round' }
        [heroes]
        ox = { hp = 9, role = 'tank' }
        yak = { hp = 6, role = 'tank' }
        elk = { hp = 3, role = 'tank' }
        imp = { hp = 1, role = 'mage' }
        elf = { hp = 1, role = 'mage' }",
    );
    let tournament = Tournament::new(&design.unwrap()).battles(500);
    let tanks = tournament.clone().filter("a.role == 'tank'").size(2).play(&simulator()).unwrap();
    assert_eq!(column(&tanks, "heroes", "hero"), ["ox", "yak", "elk"]);
    assert!(!tanks.notes().concat().contains("places follow"), "this game has no space");

    let mages = tournament.filter("a.role == 'mage'").play(&simulator()).unwrap();
    assert_says(&mages, "The one matchup is a stalemate: both sides go down together");
    assert_eq!(column(&mages, "heroes", "judgement"), ["stalemate"; 2]);
}

#[test]
fn a_near_certainty_is_never_shown_as_a_certainty() {
    let sandbox = Sandbox::new();
    let heroes = "ox = { strength = 140, endurance = 60, agility = 50, speed = 50 }
        elk = { strength = 50, endurance = 50, agility = 50, speed = 50 }";
    sandbox.write("two.toml", format!("[heroes]\n{heroes}"));
    let said = sandbox.ok("tournament two.toml --chart-format svg --out out");
    let score: f64 = sandbox.rows("out/matchups.csv")[0]["score"].parse().unwrap();
    assert!((0.995..1.0).contains(&score), "{score} {}", said.stdout);
    let chart = sandbox.read("out/matchups.svg");
    assert!(chart.contains("&gt;99") && chart.contains("&lt;1"), "{chart}");
}

#[test]
fn hero_score_guards_a_roster_and_what_is_not_checked_is_said() {
    let sandbox = Sandbox::new();
    let expect = |metric, bounds| format!("[[expect]]\nmetric = '{metric}'\n{bounds}\n");
    let heroes = expect("hero_score", "min = 0.3\nmax = 0.6");
    sandbox.write("roster.toml", five() + &heroes + &expect("mean_rounds", "max = 9"));
    let options = "--battles 2k --no-charts --force --out out";
    let failed = format!("tournament roster.toml {options}");
    let said = sandbox.fails(&failed, 1, "hero_score is above max = 0.6 for elm (0.").stdout;
    assert!(
        said.contains("failed for hero_score, of 2") && said.contains("over 60%: elm"),
        "{said}"
    );
    assert_eq!(sandbox.ok(&format!("{failed} --except elm")).stderr, "");

    let teams = "teams = { a = ['ash'], b = ['birch'] }\n";
    sandbox.write("both.toml", five() + teams + &heroes + &expect("score_a", "max = 0.9"));
    for (command, unchecked) in [
        (format!("run both.toml {options}"), "for hero_score;"),
        (format!("robustness both.toml {options}"), "for hero_score;"),
        ("replay both.toml --battle 1".into(), "for hero_score and score_a;"),
        ("check both.toml".into(), "for hero_score and score_a;"),
    ] {
        let said = sandbox.ok(&command);
        let words = format!("[[expect]] is not checked here {unchecked}");
        assert!((said.stderr + &said.stdout).contains(&words), "{command}");
    }
}

#[test]
fn shards_merge_into_the_whole_tournament() {
    let sandbox = Sandbox::new();
    let rest =
        "teams = { a = ['ash'], b = ['elm'] }\n[[expect]]\nmetric = 'hero_score'\nmin = 0.01";
    sandbox.write("five.toml", five() + rest);
    for (out, options) in [
        ("pairs", "--size 2 --except fir --battles 300"),
        ("long", "--except ash,birch,cedar --battles 1200k"),
        ("slot", "--slot teams.a.ash --battles 100k"),
    ] {
        let command = format!("tournament five.toml {options} --seed 3 --no-charts --out {out}");
        sandbox.ok(&format!("{command} --threads 1"));
        for shard in 1..=4 {
            let said = sandbox.ok(&format!("{command}-{shard} --shard {shard}/4")).stdout;
            assert!(said.starts_with(&format!("Shard {shard}/4 is played")), "{said}");
        }
        let merge = format!("merge --no-charts --out {out}-merged {out}-1 {out}-3 {out}-2");
        sandbox.fails(&merge, 2, "missing: shard 4/4");
        let said = sandbox.ok(&format!("{merge} {out}-4")).stdout;
        assert!(said.contains("[[expect]] holds") && !said.contains("Played"), "{said}");
        assert!(sandbox.csv_files(&format!("{out}-merged")) == sandbox.csv_files(out), "{out}");
    }
}

#[test]
fn a_killed_tournament_goes_on_from_where_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("five.toml", five());
    let command = "tournament five.toml --size 2 --battles 60k --threads 1 --no-charts --out";
    let mut running =
        sandbox.command(&format!("{command} out")).stdout(Stdio::null()).spawn().unwrap();
    let has_a_step = || {
        let files =
            std::fs::read_dir(sandbox.path("out/.unfinished")).into_iter().flatten().flatten();
        let mut checkpoints =
            files.filter(|file| file.file_name().to_string_lossy().starts_with("checkpoint"));
        checkpoints.any(|file| file.metadata().is_ok_and(|file| file.len() > 200))
    };
    while !has_a_step() {
        assert_eq!(running.try_wait().unwrap(), None, "it ended too soon");
        sleep(Duration::from_millis(1));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    let said = sandbox.ok(&format!("{command} out"));
    assert!(said.stderr.contains("resuming after") && !said.stdout.contains("Played 2,700,000"));
    sandbox.ok(&format!("{command} calm"));
    assert!(sandbox.csv_files("out") == sandbox.csv_files("calm"));
}

/// Alone, the hero plays the same battle under either name. Beside a friend, it does not.
#[test]
fn renaming_a_power_that_does_not_stack_changes_the_squads_that_shared_it() {
    let sandbox = Sandbox::new();
    let power = "{ damage = 1, effect.armour = -2, duration = 9, stacks = false }";
    sandbox.write(
        "game.toml",
        format!(
            "attributes = {{ hp = 30, armour = 4 }}\nrules.health = 'hp'\n\
             powers = {{ hex = {power}, jinx = {power}, axe.damage = '6 - b.armour' }}\n\
             heroes = {{ x.powers = ['hex'], y.powers = ['hex', 'axe'], z.powers = ['axe'] }}"
        ),
    );
    let edit = "--size 2 --set-new heroes.x.powers=jinx --battles 200";
    let json = sandbox.ok(&format!("compare game.toml game.toml {edit} --no-charts --json")).json();
    let rows = json["differences"].as_array().unwrap();
    let rival = rows.iter().find(|row| row["metric"] == "hero_score.z").unwrap();
    assert_eq!(rival["judgement"], "lower");
}
