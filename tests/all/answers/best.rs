//! `best`, on a stage where every team's chance is known exactly.

use fairfight::{Best, Design, Results, Simulator, Tournament};

use super::known::*;
use crate::support::Sandbox;

/// The front member has one shot at the boss. Its chance, in percent, is the sum of each member's
/// might times its place, and 20 more if the first and the last are of one clan.
fn stage(heroes: usize, more: &str) -> String {
    let hero =
        |n| format!("h{n:02} = {{ might = {}, gold = {}, clan = {} }}\n", might(n), gold(n), n % 4);
    format!(
        "attributes = {{ hp = 1, might = {{ default = 0, decimals = 1 }}, gold = 0, clan = 0 }}
        [rules]
        health = 'hp'
        damage = 1
        max_rounds = 1
        timeout = 'b'
        can_act = 'a.slot == 1 and a.might > 0'
        hit = '''chance(sum(allies, each.might * each.slot)
            + 20 * count(allies, each.slot == allies and each.clan == a.clan))'''
        [teams]
        a = ['h00', 'h01', 'h02']
        b = ['boss']
        [heroes]
        boss = {{}}
        {}{more}",
        String::from_iter((0..heroes).map(hero))
    )
}

fn might(hero: usize) -> f64 {
    1.0 + (hero * 17 % 41) as f64 / 10.0
}

fn gold(hero: usize) -> usize {
    1 + might(hero) as usize / 2 + hero % 2
}

fn chance(team: &[usize]) -> f64 {
    let sum: f64 = team.iter().zip(1..).map(|(&hero, place)| might(hero) * f64::from(place)).sum();
    sum + if team[0] % 4 == team[team.len() - 1] % 4 { 20.0 } else { 0.0 }
}

/// The highest chance of a team that starts with these and costs no more than the budget.
fn highest(team: &mut Vec<usize>, [heroes, size, budget]: [usize; 3]) -> f64 {
    if team.len() == size {
        return chance(team);
    }
    let spent: usize = team.iter().map(|&hero| gold(hero)).sum();
    let open = (0..heroes).filter(|it| !team.contains(it) && spent + gold(*it) <= budget);
    Vec::from_iter(open).into_iter().fold(0.0, |most, hero| {
        team.push(hero);
        let found = highest(team, [heroes, size, budget]);
        team.pop();
        found.max(most)
    })
}

fn winner(results: &Results) -> Vec<usize> {
    let team = &column(results, "best", "team")[0];
    team.trim_matches(['[', ']']).split(", ").map(|hero| hero[1..].parse().unwrap()).collect()
}

fn best(text: &str) -> Best {
    Best::new(&Design::parse(text).unwrap()).against("teams.b")
}

/// `BEST="20 1000000"` sets the seeds and the battles.
#[test]
fn it_comes_within_a_point_of_the_best_line_up() {
    let asked = std::env::var("BEST").unwrap_or("1 300000".into());
    let [seeds, battles] = [0, 1].map(|it| asked.split(' ').nth(it).unwrap().parse().unwrap());
    for problem @ [heroes, size, budget] in [[8, 4, 10], [14, 5, 12]] {
        let squads =
            format!("[squads]\nsize = {size}\nwhere = 'sum(allies, each.gold) <= {budget}'");
        let (search, truth) =
            (best(&stage(heroes, &squads)).battles(battles), highest(&mut Vec::new(), problem));
        let short = Vec::from_iter((0..seeds).map(|seed| {
            let team = winner(&search.play(&Simulator::new().with_seed(seed)).unwrap());
            assert!(team.iter().map(|&hero| gold(hero)).sum::<usize>() <= budget, "{team:?}");
            (10.0 * (truth - chance(&team))).round() / 10.0
        }));
        println!("{problem:?}: short of {truth} by {short:?}");
        assert!(short.iter().filter(|&&it| it > 1.0).count() as u64 <= seeds / 20, "{short:?}");
    }
}

#[test]
fn items_are_paid_for_and_the_hero_who_carries_the_team_is_named() {
    let more = "star = { might = 20, gold = 3, clan = 9 }
        [equipment]
        lance = { slot = 'hand', effect = { might = 9, gold = 2 } }
        stick = { slot = 'hand', effect = { might = 4, gold = 1 } }
        curse = { effect = { hp = -1, might = 30 } }
        [squads]
        size = 2
        where = 'sum(allies, each.gold) <= 6'";
    let search = best(&stage(3, more)).items(true).battles(100_000);
    let results = search.play(&simulator()).unwrap();
    let first = &rows(&results, "best")[0];
    // Nobody can fight under the curse, and the lance counts double behind.
    assert_eq!(
        ["rank", "team", "items"].map(|it| first.text(it)),
        ["1", "[h00, star]", "star: lance"]
    );
    first.assert_near("score_a", 0.59, 0.01);
    let needed = &rows(&results, "needed")[0];
    assert_eq!([needed.text("hero"), needed.text("is_needed")], ["star", "true"]);
    assert_says(&results, "It tried every legal team");
    let alone = search.play(&simulator().with_threads(1).unwrap()).unwrap();
    assert_eq!(alone.table("best"), results.table("best"));
}

const WALL: &str = "attributes = { hp = 10, armour = 0 }
    rules = { health = 'hp', damage = '4 - b.armour', can_target = 'b.slot == 1', deaths = 'round' }
    [heroes]
    bare = {}
    leather.armour = 1
    plate.armour = 3
    rat.hp = 8
    [squads]
    size = 2
    except = ['rat']
    order = '-a.armour'
";

#[test]
fn teams_that_all_win_are_ranked_by_health_left() {
    let fixed = best(&format!("{WALL}[teams]\na = ['bare']\nb = ['rat']")).battles(20_000);
    let results = fixed.play(&simulator()).unwrap();
    assert_eq!(
        column(&results, "best", "health_left"),
        ["0.95", "0.95", "0.85", "0.85", "0.8", "0.8"]
    );
    assert_says(&results, "wins every battle, with 95.0% of its health left");
    let kept = fixed.keep_order(true).play(&simulator()).unwrap();
    assert_eq!(column(&kept, "best", "team")[0], "[leather, plate]");
}

#[test]
fn it_plays_a_dungeon_and_the_field_from_the_command_line() {
    let sandbox = Sandbox::new();
    let fights = "[[fights]]\nname = 'Den'\nb = ['rat', 'rat']\n[[fights]]\nname = 'Lair'\nb = ['rat', 'rat']";
    sandbox.write("game.toml", format!("{WALL}[teams]\na = ['bare']\n{fights}"));
    let json =
        sandbox.ok("best game.toml --against fights --battles 20k --json --out dungeon").json();
    assert!(json["best"][0]["team"].as_str().unwrap().starts_with("[plate, "), "{json}");
    assert!(
        ["best.png", "needed.png", "report.html"]
            .iter()
            .all(|it| sandbox.path("dungeon").join(it).exists())
    );

    let said = sandbox.ok("best game.toml --battles 20k --no-charts --out field").stdout;
    assert!(said.contains(r#"under [teams]: a = ["plate", "#), "{said}");
    let first = &sandbox.rows("field/best.csv")[0];
    assert!(first["team"].starts_with("[plate, ") && first["health_left"].is_empty(), "{first:?}");
    sandbox.fails("best game.toml --items", 2, "--items needs equipment");
    sandbox.fails("best game.toml --battles 10", 2, "from 1k to 100M");
    sandbox.fails("best duel.toml --keep-order", 2, "needs an `order`");
}

#[test]
fn a_kept_order_breaks_ties_as_a_tournament_does() {
    let text = stage(6, "[squads]\nsize = 3\norder = 'a.hp'");
    let kept = best(&text).keep_order(true).battles(200_000).play(&simulator()).unwrap();
    let all = Tournament::new(&Design::parse(&text).unwrap()).against("teams.b").battles(20_000);
    let all = all.play(&simulator()).unwrap();
    let squads =
        Vec::from_iter(column(&all, "ratings", "entrant").into_iter().zip(rows(&all, "ratings")));
    let mut is_shuffled = false;
    for team in column(&kept, "best", "team") {
        let mut heroes = Vec::from_iter(team.trim_matches(['[', ']']).split(", "));
        let places = Vec::from_iter(heroes.iter().map(|hero| hero[1..].parse().unwrap()));
        is_shuffled |= !heroes.is_sorted();
        heroes.sort_unstable();
        let (_, row) = squads.iter().find(|(name, _)| *name == heroes.join("+")).unwrap();
        assert!((row.number("mean_score") - chance(&places) / 100.0).abs() < 0.012, "{team}");
    }
    assert!(is_shuffled);
}

#[test]
fn luck_does_not_put_a_squad_first_among_thousands() {
    let design = Design::parse(&stage(26, "[squads]\nsize = 4\norder = 'a.might'")).unwrap();
    let results = Tournament::new(&design).against("teams.b").play(&simulator()).unwrap();
    let true_score = |name: &str| {
        let mut team = Vec::from_iter(name.split('+').map(|hero| hero[1..].parse().unwrap()));
        team.sort_by(|&one, &other| might(other).total_cmp(&might(one)));
        chance(&team) / 100.0
    };
    let (names, first) = (column(&results, "ratings", "entrant"), &rows(&results, "matchups")[0]);
    let highest = names.iter().map(|name| true_score(name)).fold(0.0, f64::max);
    assert!((first.number("score") - true_score(&names[0])).abs() < 0.02, "{}", results.verdict());
    assert!(true_score(&names[0]) > highest - 0.04, "{} and not {highest}", names[0]);
    assert_says(&results, &names[0]);
}
