//! Verdicts that the battles support.

use super::*;

/// Whether anything is said that is false of equal heroes.
fn tells_equals_apart(results: &Results) -> bool {
    let any = |table, name, is_false: &dyn Fn(&str) -> bool| {
        results.table(table).is_some()
            && column(results, table, name).iter().any(|cell| is_false(cell))
    };
    let first_share = column(results, "ratings", "nash_share").remove(0);
    any("heroes", "judgement", &|cell| cell.starts_with("too"))
        || any("ratings", "dominated_by", &|cell| !cell.is_empty())
        || column(results, "ratings", "nash_share").iter().take(8).any(|cell| *cell != first_share)
        || any("cycles", "cycle", &|_| true)
        || any("pairs", "significant", &|cell| cell == "true")
        || results.notes().iter().any(|note| note.starts_with("The best squad"))
}

/// `EQUALS="12 3 100"` sets the heroes, the size and the battles. 0 battles are the default.
#[test]
fn equal_heroes_get_no_false_verdicts_and_their_intervals_cover() {
    let asked = std::env::var("EQUALS").ok().map(|numbers| {
        let mut numbers = numbers.split(' ').map(|number| number.parse().unwrap());
        vec![[(); 3].map(|()| numbers.next().unwrap())]
    });
    for [heroes, size, battles] in asked.unwrap_or(vec![[12, 1, 100], [6, 3, 32]]) {
        // One hit fells anyone, so this changes no battle. Heroes with no difference aren't judged.
        let equals = numbered(heroes, |_| 50).with_settings(["heroes.h000.strength=100"]).unwrap();
        let battles_given = (battles > 0).then_some(battles as u64).into_iter();
        let tournament =
            battles_given.fold(Tournament::new(&equals).size(size), Tournament::battles);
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
        assert!(told.verdict().starts_with("Of 3 heroes"), "{}", told.verdict());
    }
    let rest = tournament(&["heroes.cat.hp=9"]).except(["cat"]).play(&simulator()).unwrap();
    assert_says(&rest, "the 2 heroes differ: no formula reads `might`.");
}

#[test]
fn a_verdict_waits_for_the_battles_that_support_it() {
    let tournament = Tournament::new(&Design::parse(&five()).unwrap());
    let few = tournament.clone().battles(4).play(&simulator()).unwrap();
    assert_eq!(column(&few, "heroes", "judgement"), ["unsure"; 5]);
    assert_says(&few, "More battles are needed to judge the 5 heroes");
    assert_says(&few, "More battles are needed to tell whether any pick is dominated.");

    let many = tournament.battles(40_000).play(&simulator()).unwrap();
    let judged = |hero| find(&many, "heroes", &[("hero", hero)]).text("judgement").to_owned();
    assert_eq!(["elm", "ash", "fir"].map(judged), ["too strong", "fair", "too weak"]);
    assert_eq!(find(&many, "ratings", &[("entrant", "ash")]).text("dominated_by"), "elm");
    assert!(many.verdict().starts_with("Of 5 heroes, elm ("), "{}", many.verdict());
}

#[test]
fn an_unsure_hero_whose_interval_is_outside_the_band_is_explained() {
    let tournament = Tournament::new(&Design::parse(&five()).unwrap());
    let mut seen = [0; 2];
    for battles in (20..400).step_by(20) {
        let results = tournament.clone().battles(battles).play(&simulator()).unwrap();
        let opening = "The 95% interval is outside the fair band for ";
        let note = results.notes().iter().find_map(|it| it.strip_prefix(opening));
        for hero in rows(&results, "heroes") {
            let [low, high] = hero.ends("mean_score");
            let looks_settled = hero.text("judgement") == "unsure" && (low > 0.55 || high < 0.45);
            assert_eq!(note.is_some_and(|it| it.contains(hero.text("hero"))), looks_settled);
        }
        seen[usize::from(note.is_some())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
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
    let said = sandbox.fails(&failed, 1, "60%, and is too high for elm (").stdout;
    assert!(
        said.contains("goal on hero_score is missed.") && said.contains("too strong"),
        "{said}"
    );
    assert_eq!(sandbox.ok(&format!("{failed} --except elm")).stderr, "");

    let teams = "teams = { a = ['ash'], b = ['birch'] }\n";
    sandbox.write("both.toml", five() + teams + &heroes + &expect("score_a", "max = 0.9"));
    for (command, unchecked) in [
        (format!("run both.toml {options}"), "goal on hero_score;"),
        (format!("robustness both.toml {options}"), "goal on hero_score;"),
        ("replay both.toml --battle 1".into(), "goals on hero_score and score_a;"),
        ("check both.toml".into(), "goals on hero_score and score_a;"),
    ] {
        let said = sandbox.ok(&command);
        let words = format!("`fairfight verify` checks the {unchecked}");
        assert!((said.stderr + &said.stdout).contains(&words), "{command}");
    }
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
