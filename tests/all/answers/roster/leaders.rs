//! Battles spent where they tell, and heroes judged for their cost.

use super::*;

/// One side has a single shot, whose chance follows from the two squads' might, so a squad's score
/// is 50% and a point for each point of might by which it leads its opponents.
fn shoot_out(mights: &[(u32, u32)]) -> String {
    let hero = |(n, (might, gold))| {
        format!("h{n:02} = {{ might = {might}, gold = {gold}, vital = true }}\n")
    };
    let heroes = String::from_iter(mights.iter().copied().enumerate().map(hero));
    format!(
        "attributes = {{ hp = 1, might = 0, gold = 0 }}
        rules = {{ health = 'hp', order = 'alternate', powers = ['shot'] }}
        [powers.shot]
        once.wins = 'chance(50 + sum(allies, each.might) - sum(enemies, each.might))'
        damage = 'wins ? 1 : 0'
        change.a.hp = 'wins ? 0 : -1'
        [heroes]\n{heroes}"
    )
}

#[test]
fn heroes_get_half_a_point_and_the_leaders_the_rest() {
    let mights = [0, 0, 1, 1, 2, 2, 3, 3, 4, 10, 11, 12];
    let design = Design::parse(&shoot_out(&mights.map(|might| (might, 0)))).unwrap();
    let results = Tournament::new(&design).size(3).play(&simulator()).unwrap();
    let exact = |might: f64| 0.5 + (might - 49.0 / 4.0) * 220.0 / 219.0 / 100.0;
    for hero in rows(&results, "heroes") {
        let might = f64::from(mights[hero.text("hero")[1..].parse::<usize>().unwrap()]);
        let [low, high] = hero.ends("mean_score");
        assert!(high - low <= 0.01, "{low} {high}");
        hero.assert_near("mean_score", exact(might + 2.0 * (49.0 - might) / 11.0), 0.003);
    }
    rows(&results, "ratings")[0].assert_near("mean_score", exact(33.0), 0.015);
    assert_says(&results, "The best squad is h09+h10+h11");
    let battles: f64 =
        rows(&results, "matchups").iter().map(|row| row.number("battles") / 2.0).sum();
    assert!(battles < 770_880.0 / 5.0, "{battles}");
}

#[test]
fn luck_makes_no_leader_in_a_sample() {
    let mights = Vec::from_iter((0..30).map(|hero| (hero % 10, 0)));
    let design = Design::parse(&shoot_out(&mights)).unwrap();
    let results = Tournament::new(&design).size(5).max_matchups(12_000).play(&simulator()).unwrap();
    for leader in &rows(&results, "ratings")[..3] {
        let might = |hero: &str| f64::from(hero[1..].parse::<u32>().unwrap() % 10);
        let might: f64 = leader.text("entrant").split('+').map(might).sum();
        assert!(might >= 34.0, "{}", leader.text("entrant"));
        leader.assert_near("mean_score", 0.5 + (might - 22.5) / 100.0, 0.04);
    }
}

#[test]
fn shards_leave_the_leaders_to_the_merging() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", shoot_out(&[0, 1, 2, 3, 4, 5, 20].map(|might| (might, might))));
    let command = "tournament game.toml --size 3 --by gold --no-charts --out";
    let said = sandbox.ok(&format!("{command} whole")).stdout;
    assert!(!said.contains("mix") && said.lines().count() < 18, "{said}");
    (1..=2).for_each(|shard| _ = sandbox.ok(&format!("{command} s{shard} --shard {shard}/2")));
    sandbox.ok("merge s1 s2 --chart-format svg --out merged");
    assert!(sandbox.csv_files("merged") == sandbox.csv_files("whole"));
    assert!(sandbox.read("merged/matchups.svg").contains("The leading 8 of 35 squads"));
    assert!(sandbox.read("merged/report.html").contains("(the best mix)"));
}

#[test]
fn a_hero_is_judged_for_its_cost() {
    // Might is ten times the gold, but for a bargain at 3 and a poor buy at 5.
    let heroes =
        [(10, 1), (10, 1), (20, 2), (20, 2), (42, 3), (40, 4), (40, 4), (50, 5), (50, 5), (34, 5)];
    let design = Design::parse(&shoot_out(&heroes)).unwrap();
    let results = Tournament::new(&design).by("gold").battles(3000).play(&simulator()).unwrap();
    assert!(
        results.verdict().starts_with("For their gold, h04 is too strong, and h09 is too weak."),
        "{}",
        results.verdict()
    );
    let judged =
        |table, hero| find(&results, table, &[("hero", hero)]).text("judgement").to_owned();
    assert_eq!([judged("heroes", "h00"), judged("by", "h00")], ["too weak", "fair"]);
    assert_eq!([judged("heroes", "h09"), judged("by", "h09")], ["fair", "too weak"]);
    // The line through the mights has a slope of 204.8 / 23.6, and a point of might is 10/9 of one of score.
    let off = (34.0 - 31.6 - 1.8 * 204.8 / 23.6) / 90.0;
    find(&results, "by", &[("hero", "h09")]).assert_near("difference", off, 0.004);
    assert_refused(Tournament::new(&design).by("glod").play(&simulator()), "did you mean `gold`?");
    assert_refused(Tournament::new(&design).by("hp").play(&simulator()), "is the same for all");
}
