//! Matchups that are mostly drawn.

use super::*;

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
    assert!(!headline.contains("alder") && said.contains("alder against briar"), "{said}");
    let chart = sandbox.read("out/matchups.svg");
    assert!(chart.contains("3 of 6 matchups are stalemates") && chart.contains("mostly draws"));
    assert!(sandbox.ok("check walls.toml").stderr.contains("3 of the 6 duels that were tried"));

    let guard = "\n[[expect]]\nmetric = 'hero_score'\nmin = 0.45\nmax = 0.55";
    sandbox.write("guarded.toml", sandbox.read("walls.toml") + guard);
    let guarded = "tournament guarded.toml --except fawn --battles 50 --no-charts --out guarded";
    sandbox.fails(guarded, 1, "a score means little for alder, briar and corvin");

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
fn a_draw_or_two_in_a_few_battles_make_no_stalemate() {
    let game = |hit: u32| {
        let heroes = String::from_iter((0..12).map(|n| format!("h{n}.hp = {}\n", 1 + n % 2)));
        let rules = format!("health = 'hp', damage = 9, hit = 'chance({hit})', max_rounds = 9");
        let design =
            Design::parse(&format!("attributes.hp = 1\nrules = {{ {rules} }}\n[heroes]\n{heroes}"));
        let results = Tournament::new(&design.unwrap()).size(3).play(&simulator()).unwrap();
        (rows(&results, "heroes")[0].number("draw_rate"), results.verdict().to_owned())
    };
    let [(some, said), (most, warned)] = [20, 2].map(game);
    assert!((0.03..0.25).contains(&some) && !said.contains("stalemate"), "{some} {said}");
    assert!(most > 0.9 && warned.starts_with("About 24,0"), "{most} {warned}");
}
