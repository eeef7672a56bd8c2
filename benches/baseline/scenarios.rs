//! The scenarios that are timed, and their form for `baseline.c`.

use std::fs;
use std::path::Path;

use fairfight::Design;
use fairfight::model::{
    Affects, Attribute, Duration, Formation, Movement, PowerType, Rounding, Team,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const DUEL: &str = include_str!("../../tests/data/cases/duel.toml");
pub const SQUAD: &str = include_str!("../../tests/data/cases/squad.toml");
pub const WAR: &str = include_str!("../../tests/data/cases/war.toml");

pub const VANGUARD: &str = include_str!("../../tests/data/input/vanguard-in-space.toml");

/// The name and text of a game of each kind with own rules, and one with larger teams.
pub fn own_games() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/games");
    let text = |name: &str| fs::read_to_string(folder.join(format!("{name}.toml"))).unwrap();
    let names = ["duel-in-formulas", "squad-in-formulas", "d20-party", "row-seven", "emberwake"];
    let mut games = Vec::from(names.map(|name| (name.into(), text(name))));
    games.push(("vanguard-in-space".into(), VANGUARD.into()));
    let large = teams_of(&text("heroes-with-tactics"), [16; 2]);
    games.push(("heroes-with-tactics, 16 v 16".into(), large));
    games
}

/// A scenario's members, repeated to fill teams of these sizes.
pub fn teams_of(scenario: &str, sizes: [usize; 2]) -> String {
    let mut file: toml::Table = scenario.parse().unwrap();
    for (team, size) in Team::BOTH.into_iter().zip(sizes) {
        let members = file["teams"][team.key()].as_array_mut().unwrap();
        *members = members.iter().cycle().take(size).cloned().collect();
    }
    file.to_string()
}

/// A scenario with teams of different heroes, drawn at random.
pub fn with_drawn_teams(scenario: &str, size: usize, seed: u64) -> String {
    let mut file: toml::Table = scenario.parse().unwrap();
    let heroes = Vec::from_iter(file["heroes"].as_table().unwrap().keys().cloned());
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    for team in Team::BOTH {
        file["teams"][team.key()] = Vec::from_iter(heroes.sample(&mut rng, size).cloned()).into();
    }
    file.to_string()
}

pub fn with_rules(scenario: &str, rules: &str) -> String {
    format!("{scenario}\n[rules]\n{rules}\n")
}

/// The squad with `text` in place of `original`.
pub fn squad_with(original: &str, text: &str) -> String {
    assert!(SQUAD.contains(original));
    SQUAD.replacen(original, text, 1)
}

/// The squad, with two more timed attacks for each hero.
pub fn squad_of_many_powers() -> String {
    let mut file: toml::Table = SQUAD.parse().unwrap();
    let heroes = Vec::from_iter(file["heroes"].as_table().unwrap().keys().cloned());
    for (hero, rounds) in heroes.iter().flat_map(|hero| [(hero, 2), (hero, 3)]) {
        let name = format!("{hero}-hex-{rounds}");
        let power = toml::toml! {
            effect = [-2, 0, -1, 0]
            duration = rounds
            range = 40
            stacks = false
        };
        file["powers"].as_table_mut().unwrap().insert(name.clone(), power.into());
        let powers = file["heroes"][hero].as_table_mut().unwrap().entry("powers");
        powers.or_insert(toml::Value::Array(Vec::new())).as_array_mut().unwrap().push(name.into());
    }
    file.to_string()
}

/// The squad, with endurance in the thousands and hits in the hundreds.
pub fn squad_of_large_numbers() -> String {
    let mut file: toml::Table = SQUAD.parse().unwrap();
    for (_, hero) in file["heroes"].as_table_mut().unwrap() {
        hero["endurance"] = (hero["endurance"].as_integer().unwrap() * 100).into();
    }
    with_rules(
        &file.to_string(),
        "damage_base = 9000\ndamage_offset = 5000\ndamage_divisor = 100000",
    )
}

/// The duel's powers, and `count` heroes who are its two by turns, with scores up to 5 apart.
pub fn roster(count: usize) -> String {
    let mut file: toml::Table = DUEL.parse().unwrap();
    let models = Vec::from_iter(file["heroes"].as_table().unwrap().values().cloned());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let heroes = models.into_iter().cycle().zip(0..count).map(|(mut hero, number)| {
        for key in Attribute::ALL.map(Attribute::name) {
            hero[key] = (hero[key].as_integer().unwrap() + rng.random_range(-5..=5)).into();
        }
        (format!("hero-{number}"), hero)
    });
    file["heroes"] = toml::Table::from_iter(heroes).into();
    file.remove("teams");
    file.to_string()
}

/// The same heroes with 160 more endurance and a heal: they buff and drain, but cannot hurt.
pub fn roster_of_tanks(count: usize) -> String {
    let mut file: toml::Table = roster(count).parse().unwrap();
    let mend = toml::toml! {
        effect = { endurance = 5 }
        duration = "permanent"
    };
    file["powers"].as_table_mut().unwrap().insert("mend".into(), mend.into());
    for (_, hero) in file["heroes"].as_table_mut().unwrap() {
        hero["endurance"] = (hero["endurance"].as_integer().unwrap() + 160).into();
        hero["powers"].as_array_mut().unwrap().push("mend".into());
    }
    file.to_string()
}

/// The list of numbers that the baseline reads.
pub fn for_baseline(text: &str, battles: u64) -> String {
    let scenario = Design::parse(text).unwrap().scenario().unwrap();
    let rules = scenario.rules();
    let roundings = [Rounding::Down, Rounding::Nearest, Rounding::Up, Rounding::Carry];
    let mut numbers = vec![battles as f64, 1.0];
    let mut add = |values: &[i32], reals: &[f32]| {
        numbers.extend(values.iter().map(|&value| f64::from(value)));
        numbers.extend(reals.iter().map(|&value| f64::from(value)));
    };
    add(&[rules.initiative_die, (rules.movement == Movement::Unlimited).into()], &[]);
    add(&[rules.hit_base, rules.damage_base, rules.damage_offset, rules.damage_divisor], &[]);
    add(&[place(&roundings, rules.damage_rounding), rules.min_damage, rules.max_rounds], &[]);
    add(&[rules.lethal_drain.into(), (rules.formation == Formation::Shuffled).into()], &[]);

    add(&[scenario.powers().len() as i32], &[]);
    for power in scenario.powers() {
        let duration =
            if let Duration::Rounds(rounds) = power.duration { rounds as i32 } else { -1 };
        let affects = place(&[Affects::Enemies, Affects::Allies, Affects::Caster], power.affects);
        add(&power.effect.0, &[]);
        add(
            &[duration, (power.kind == PowerType::Multiple).into(), affects, power.stacks.into()],
            &[power.range],
        );
    }
    add(&Team::BOTH.map(|team| scenario.members(team).len() as i32), &[]);
    for member in scenario.supers() {
        let powers: Vec<_> = member.all_powers().map(|power| power as i32).collect();
        assert!(!powers.is_empty(), "give {} a power", member.id);
        add(&member.starting_scores().0, &member.location.0);
        add(&[&[powers.len() as i32], powers.as_slice()].concat(), &[]);
    }
    numbers.iter().map(|number| format!("{number} ")).collect()
}

fn place<T: PartialEq>(list: &[T], item: T) -> i32 {
    list.iter().position(|listed| *listed == item).unwrap() as i32
}
