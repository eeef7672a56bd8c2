use fairfight::{Design, Results, Tune};

use super::known::*;

fn tuned(design: &Design, vary: &str, battles: u64) -> Results {
    Tune::new(design, vary).battles(battles).play(&simulator()).unwrap()
}

#[test]
fn it_finds_the_value_that_the_formula_gives() {
    let results = tuned(&sudden_death(&[]), "heroes.hare.agility=0..900", 20_000);
    // Leads of -13 and -12 give 48.2% and 49.7%; -11 gives 51.2%.
    assert_says(&results, "Set heroes.hare.agility to 28:");
    assert_says(&results, "crosses 50% once: near 28.");
    assert_eq!(column(&results, "answers", "value"), ["27", "28", "29"]);
    assert_eq!(column(&results, "answers", "fair")[..2], ["false", "true"]);
    for row in rows(&results, "answers") {
        row.assert_near("score_a", hare_wins(row.number("value") as i32 - 40, 1.0), 0.004);
    }
    assert!(results.is_success());
}

#[test]
fn a_crossing_is_never_placed_against_the_confirmed_scores() {
    // With so few battles, the search often ends several values from the true crossing.
    let tune =
        Tune::new(&sudden_death(&[]), "heroes.hare.agility=0..60").battles(150).tolerance(0.05);
    for seed in 0..60 {
        let results = tune.play(&simulator().with_seed(seed)).unwrap();
        let Some((_, place)) = results.notes()[0].split_once("once: between ") else { continue };
        let (below, above) = place.trim_end_matches('.').split_once(" and ").unwrap();
        let score = |value| find(&results, "answers", &[("value", value)]).ends("score_a");
        assert!(score(below)[1] < 0.5 && score(above)[0] > 0.5, "seed {seed}");
    }
    let sure = tune.battles(40_000).target(0.505).tolerance(0.001).play(&simulator()).unwrap();
    assert_says(&sure, "once: between 28 and 29.");
}

#[test]
fn the_sentences_never_call_fair_what_the_table_does_not() {
    // Every value scores two in three, just outside the tolerance, so some searches are misled.
    let tune =
        Tune::new(&sudden_death(&[]), "heroes.hare.strength=0..20").target(0.65).battles(300);
    for seed in 0..30 {
        let results = tune.play(&simulator().with_seed(seed)).unwrap();
        let is_fair = column(&results, "answers", "fair").contains(&"true".into());
        assert_eq!(results.verdict().starts_with("Set"), is_fair);
        assert!(is_fair || !results.notes().concat().contains("looked fair"), "seed {seed}");
    }
}

#[test]
fn a_jump_over_the_target_gives_both_neighbours() {
    // Faster than toad, hare wins two in three; as fast, half; slower, one in three.
    let design = sudden_death(&["heroes.hare.speed=41", "heroes.hare.agility=59"]);
    let search = Tune::new(&design, "heroes.toad.speed=60..20").target(0.57).battles(4000);
    let results = search.play(&simulator()).unwrap();
    assert_eq!(column(&results, "answers", "value"), ["40", "41"]);
    assert_eq!(column(&results, "answers", "fair"), ["false"; 2]);
    assert_says(&results, "within 1 point of 57%. It steps from 6");
    assert!(results.is_success());
}

#[test]
fn it_reports_every_crossing_of_a_real_number() {
    // One in range of toad's jab is struck first. Toad stays put; hare can't miss.
    let design = Design::parse(
        r#"
        rules = { initiative_die = 0, hit_base = 9999, min_damage = 999 }
        powers.bow = { range = 10.25 }
        powers.sling = { range = 5 }
        heroes.hare = { strength = 9, endurance = 9, agility = 9, speed = 2, powers = ["sling"] }
        heroes.toad = { strength = 9, endurance = 9, agility = 9, speed = 0, powers = ["bow"] }
        teams = { a = ["hare"], b = ["toad"] }
        "#,
    );
    let results = tuned(&design.unwrap(), "rules.start_distance=-20..20", 10);
    // Hare strikes first from within its range plus its speed, on either side.
    assert_eq!(column(&results, "answers", "value"), ["-7.1", "-7", "7", "7.1"]);
    assert_eq!(column(&results, "answers", "score_a"), ["0", "1", "1", "0"]);
    assert_eq!(column(&results, "answers", "crossing"), ["1", "1", "2", "2"]);
}

#[test]
fn a_score_made_of_draws_is_not_fair() {
    let mirror = case("mirror").with_settings(["rules.max_rounds=40"]).unwrap();
    let results = tuned(&mirror, "heroes.twin.endurance=90..95", 500);
    let answer = find(&results, "answers", &[]);
    assert_eq!(
        ["score_a", "draw_rate", "fair"].map(|name| answer.text(name)),
        ["0.5", "1", "false"]
    );
    assert_says(&results, "50.0% with 100% draws at 90, and a score made of draws is a stalemate");
    assert!(!results.is_success());
}

#[test]
fn a_crossing_through_a_stalemate_is_no_answer() {
    // One hit in the only round: hare's fells toad below 10 endurance, and toad's fells hare from 29.
    let design = Design::parse(
        r#"
        rules = { initiative_die = 0, hit_base = 9999, max_rounds = 1, start_distance = 1, damage_divisor = 1290 }
        heroes.hare = { strength = 60, endurance = 10, agility = 0, speed = 10 }
        heroes.toad = { strength = 60, endurance = 10, agility = 0, speed = 0 }
        teams = { a = ["hare"], b = ["toad"] }
        "#,
    );
    let results = tuned(&design.unwrap(), "heroes.toad.endurance=1..60", 100);
    assert_says(&results, "crosses 50% once: through a stalemate at");
    assert_says(&results, "Only draws bring the score to the target from 10 to");
    assert!(!results.is_success());
}

#[test]
fn with_no_crossing_it_gives_the_closest_value_and_fails() {
    let results = tuned(&sudden_death(&[]), "heroes.hare.agility=40..70:10", 4000);
    find(&results, "answers", &[("value", "40"), ("crossing", "")]).assert_near(
        "score_a",
        2.0 / 3.0,
        0.01,
    );
    assert_says(&results, "from 40 to 70 brings the score of Team A to 50%: the closest is 6");
    assert!(!results.is_success());
    assert_says(
        &tuned(&sudden_death(&[]), "heroes.hare.strength=0..9", 100),
        "the same at every value",
    );
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let search = |vary| Tune::new(&sudden_death(&[]), vary);
    for (search, words) in [
        (search("rules.damage_rounding=down,up"), "use `sweep`"),
        (search("powers.jab.duration=1,permanent"), "would be `permanent`"),
        (search("heroes.hare.speed=5..5"), "at least two values"),
        (search("heroes.hare.endurance=0..9"), "no endurance"),
        (search("heroes.hare.speed=0..9").target(50.0), "for 50% write 0.5"),
        (search("heroes.hare.speed=0..9").scan(1), "`scan` must be from 2"),
        (search("heroes.hare.speed=0..900").battles(1_000_000_000_000), "lower `battles`"),
    ] {
        assert_refused(search.play(&simulator()), words);
    }
}

#[test]
fn several_targets_get_the_answers_that_each_would_alone() {
    let tune =
        Tune::new(&sudden_death(&[]), "heroes.hare.agility=0..90").battles(4000).tolerance(0.02);
    let curve = tune.clone().targets([0.7, 0.5]).play(&simulator()).unwrap();
    let alone = [0.7, 0.5].map(|target| tune.clone().target(target).play(&simulator()).unwrap());
    for name in ["value", "score_a", "target", "mean_rounds"] {
        let joined = alone.iter().flat_map(|results| column(results, "answers", name));
        assert_eq!(column(&curve, "answers", name), Vec::from_iter(joined));
    }
    assert_says(&curve, " for 70% and ");
    assert!(
        curve.is_success() && !tune.targets([0.5, 0.01]).play(&simulator()).unwrap().is_success()
    );
}

#[test]
fn against_a_team_the_score_and_length_are_the_means_of_all_squads() {
    let design = Design::parse(
        r#"
        rules = { damage_divisor = 400, start_distance = 1 }
        heroes.cub = { strength = 50, endurance = 50, agility = 40, speed = 50 }
        heroes.fox = { strength = 50, endurance = 50, agility = 60, speed = 50 }
        heroes.boss = { strength = 50, endurance = 50, agility = 20, speed = 50 }
        teams = { a = ["boss"], b = ["cub"] }
        "#,
    )
    .unwrap();
    let tune = Tune::new(&design, "heroes.boss.agility=20..80").against("teams.a").except(["boss"]);
    let results = tune.target(0.7).battles(10_000).play(&simulator()).unwrap();
    let answer = &rows(&results, "answers")[0];
    let each = ["cub", "fox"].map(|hero| {
        let settings = [
            format!("teams.b.cub.hero={hero}"),
            format!("heroes.boss.agility={}", answer.number("value")),
        ];
        let run = fairfight::Run::new(&design.with_settings(settings).unwrap()).battles(20_000);
        rows(&run.play(&simulator()).unwrap(), "summary").remove(0)
    });
    for (metric, slack) in [("score_a", 0.02), ("mean_rounds", 0.1)] {
        let mean = (each[0].number(metric) + each[1].number(metric)) / 2.0;
        assert!((answer.number(metric) - mean).abs() < slack, "{metric}: {mean}");
    }
}
