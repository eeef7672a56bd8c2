//! Every squad against one team.

use super::*;

#[test]
fn a_fixed_team_is_met_by_every_squad_of_those_who_enter() {
    let teams = "teams = { a = ['ash'], b = [{ hero = 'fir', agility = 50 }], names.b = 'Boss' }";
    let boss = Tournament::new(&Design::parse(&(five() + teams)).unwrap()).against("teams.b");
    let alone = boss.clone().also(["fir"]).battles(10_000).play(&simulator()).unwrap();
    find(&alone, "heroes", &[("hero", "ash")]).assert_near("mean_score", 0.5, 0.005);
    assert_says(&alone, "Against Boss, the 5 heroes score");
    assert_says(&alone, "elm does best");
    assert_says(&alone, "Those who enter include fir of the fixed team");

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
        "Picked from: 13 heroes. To leave out any, such as monsters, name them with `except`",
    );
}

#[test]
fn a_wide_tie_at_the_top_is_put_down_to_few_battles() {
    assert_says(&against_boss(13, 100), "more battles are needed to tell apart the top");
    let heroes = [("ash", 70), ("birch", 70), ("fir", 10), ("boss", 50)];
    let twins = Design::parse(&(duellists(heroes) + "teams = { a = ['ash'], b = ['boss'] }"));
    let twins = Tournament::new(&twins.unwrap()).against("teams.b").battles(10_000);
    assert_says(&twins.play(&simulator()).unwrap(), "the top 2 are too close to call");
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
            let entered = said.split("Picked from: ").nth(1).unwrap();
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
