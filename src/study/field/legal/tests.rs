use super::*;
use crate::setting::Design;
use crate::study::field::squads;
use crate::value::formulas;

/// Hero `i` costs `gold(i)`, and the clans take turns.
fn rule(heroes: usize, size: usize, gold: fn(usize) -> f64, formula: &str) -> SquadRule {
    let design = Design::parse(
        "attributes = { hp = 1, gold = { default = 0, decimals = 2 }, clan = { labels = ['x', 'y', 'z'] } }
         rules = { health = 'hp', damage = 1 }
         tables.tax = { x = 0, y = 1, z = 3 }
         heroes.one = { clan = 'x' }",
    );
    let values = (0..heroes).map(|hero| {
        let value = |name: &str| match name {
            "gold" => gold(hero),
            _ => (hero % 3) as f64,
        };
        design.as_ref().unwrap().game().attributes().iter().map(|it| value(&it.name)).collect()
    });
    let (formula, values) = (formulas::parse(formula).unwrap(), values.collect());
    SquadRule::new(design.unwrap().game(), &formula, size, values).unwrap()
}

#[test]
fn the_census_finds_just_the_squads_that_trying_all_would() {
    fn gold(hero: usize) -> f64 {
        (hero * 7 % 5) as f64 - 1.0 + (hero % 2) as f64 / 10.0
    }
    fn tenths(squad: &[usize]) -> i64 {
        squad.iter().map(|&hero| (10.0 * gold(hero)).round() as i64).sum()
    }
    fn of_clan(squad: &[usize], clan: usize) -> usize {
        squad.iter().filter(|&&hero| hero % 3 == clan).count()
    }
    type Truth = fn(&[usize]) -> bool;
    let cases: [(&str, Truth); 8] = [
        ("sum(allies, each.gold) <= 2.3", |it| tenths(it) <= 23),
        ("sum(allies, each.gold) == 4.3", |it| tenths(it) == 43),
        ("sum(allies, each.gold) / allies > 2 or count(allies, each.clan == 'x') == 0", |it| {
            tenths(it) > 80 || of_clan(it, 0) == 0
        }),
        ("greatest(allies, each.gold) - least(allies, each.gold) < 1.5", |it| {
            it.iter().all(|&one| it.iter().all(|&other| gold(one) - gold(other) < 1.5))
        }),
        ("count(allies, each != a and each.clan == a.clan) == 1", |it| {
            (0..3).all(|clan| [0, 2].contains(&of_clan(it, clan)))
        }),
        ("a.gold < 3 and sum(allies, tax[each.clan]) >= 7", |it| {
            it.iter().all(|&hero| gold(hero) < 3.0) && of_clan(it, 1) + 3 * of_clan(it, 2) >= 7
        }),
        ("sum(allies, each.clan == a.clan ? each.gold : 0) <= 3", |it| {
            let clan = |clan| Vec::from_iter(it.iter().copied().filter(|hero| hero % 3 == clan));
            (0..3).all(|it| tenths(&clan(it)) <= 30)
        }),
        ("sum(allies, each.gold) > 99", |_| false),
    ];
    for (formula, truth) in cases {
        let mut expected = squads::enter(13, 4, usize::MAX, 0);
        expected.retain(|squad| truth(squad));
        let found = Legal::find(&rule(13, 4, gold, formula), usize::MAX, 0).unwrap();
        let barred = (0..13).filter(|hero| expected.iter().all(|squad| !squad.contains(hero)));
        assert_eq!(found.barred, Vec::from_iter(barred), "{formula}");
        assert_eq!((found.count, found.squads), (expected.len() as f64, expected), "{formula}");
    }
}

#[test]
fn a_few_of_many_millions_are_found_at_once() {
    // Of 2.5 billion squads, five of the six cheap heroes, or four of them and one of the next two.
    let gold =
        |hero: usize| [1.0, 2.0, hero as f64][usize::from(hero >= 6) + usize::from(hero >= 8)];
    let census = Census::take(&rule(200, 5, gold, "sum(allies, each.gold) <= 6"), 2000).unwrap();
    assert_eq!((census.count(), census.barred()), (6 + 15 * 2, Vec::from_iter(8..200)));
}

#[test]
fn every_legal_squad_is_as_likely_in_a_sample() {
    let rule = rule(9, 3, |hero| (hero / 2) as f64, "sum(allies, each.gold) <= 4");
    let all = Legal::find(&rule, usize::MAX, 0).unwrap().squads;
    let counted = |seed| Legal::find(&rule, 5, seed).unwrap();
    let drawn = |seed| Legal::drawn(&rule, 5, usize::MAX, seed);
    for sample in [&counted as &dyn Fn(u64) -> Legal, &drawn] {
        let mut times = vec![0.0; all.len()];
        for squad in (0..1000).flat_map(|seed| sample(seed).squads) {
            times[all.binary_search(&squad).unwrap()] += 1.0;
        }
        let even = 5000.0 / all.len() as f64;
        assert!(times.iter().all(|it| f64::abs(it - even) < 4.0 * even.sqrt()), "{times:?}");
    }
}

#[test]
fn squads_that_are_slow_to_count_are_drawn() {
    // Costs lie evenly around 0, so half of the 2.5 billion squads are legal.
    let gold = |hero: usize| (hero as f64 - 99.5).powi(3) / 1e3;
    let rule = rule(200, 5, gold, "sum(allies, each.gold) <= 0");
    let found = Legal::find(&rule, 4000, 0).unwrap();
    assert!(!found.is_counted && found.squads.len() == 4000);
    assert!(found.squads.iter().all(|squad| squad.iter().map(|&it| gold(it)).sum::<f64>() < 1e-6));
    assert!((found.count / 1_267_825_020.0 - 1.0).abs() < 0.04, "{}", found.count);
}
