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

/// The name and text of every game in the tests' folder, and of every template.
pub fn own_games() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["tests/data/games", "src/starter/templates"]
        .map(|it| fs::read_dir(root.join(it)).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let named = files.filter(|path| path.extension().is_some_and(|it| it == "toml")).map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(path).unwrap())
    });
    let mut games = Vec::from_iter(named.chain([("vanguard-in-space".into(), VANGUARD.into())]));
    games.sort();
    games
}

pub fn own_game(name: &str) -> String {
    own_games().into_iter().find(|game| game.0 == name).unwrap().1
}

/// A scenario's members, repeated to fill teams of these sizes. In a dungeon, each fight's are.
pub fn teams_of(scenario: &str, sizes: [usize; 2]) -> String {
    let fill = |members: &mut toml::Value, size| {
        let mut listed = members.as_array().unwrap().clone();
        for member in listed.iter_mut().filter_map(toml::Value::as_table_mut) {
            member.retain(|key, _| !["count", "id", "at"].contains(&key));
        }
        *members = Vec::from_iter(listed.into_iter().cycle().take(size)).into();
    };
    let mut file: toml::Table = scenario.parse().unwrap();
    file.retain(|key, _| !["expect", "sweep"].contains(&key));
    file.get_mut("rules").and_then(|rules| rules.as_table_mut()?.remove("team_size"));
    fill(&mut file["teams"]["a"], sizes[0]);
    match file.get_mut("fights").and_then(toml::Value::as_array_mut) {
        Some(fights) => fights.iter_mut().for_each(|fight| fill(&mut fight["b"], sizes[1])),
        None => fill(&mut file["teams"]["b"], sizes[1]),
    }
    file.to_string()
}

/// A scenario with teams of different heroes, drawn at random from all but those `left_out`.
pub fn with_drawn_teams(scenario: &str, size: usize, left_out: &[&str], seed: u64) -> String {
    let mut file: toml::Table = scenario.parse().unwrap();
    let mut heroes = Vec::from_iter(file["heroes"].as_table().unwrap().keys().cloned());
    heroes.retain(|hero| !left_out.contains(&hero.as_str()));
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

/// How much there is in a made-up game. One fight is a plain battle.
#[derive(Clone, Copy)]
pub struct Counts {
    pub heroes: usize,
    pub statuses: usize,
    pub triggers: usize,
    pub fights: usize,
}

impl Counts {
    pub const FEW: Self = Self { heroes: 12, statuses: 4, triggers: 4, fights: 1 };
}

/// Every attack may give each status, and every hero has each trigger. A party always wins its fights.
pub fn game_of(Counts { heroes, statuses, triggers, fights }: Counts) -> String {
    let each =
        |count: usize, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    let party = "[teams]\na = ['h0', 'h1', 'h2']\n";
    [
        "attributes = { hp = {}, might = {}, rage = 0 }\n[rules]\nhealth = 'hp'\ndamage = 'a.might + d4'\n".into(),
        format!("powers = [{}]\n", each(triggers, &|it| format!("'t{it}', "))),
        each(statuses, &|it| format!("change.b.s{it} = 'chance(20) ? 1 : 0'\n")),
        each(statuses, &|it| format!("[statuses.s{it}]\nturns = 2\neffect.rage = 1\n")),
        each(triggers, &|it| format!("[powers.t{it}]\non = 'is hit'\nchange.a.rage = 1\n")),
        each(heroes, &|it| format!("[heroes.h{it}]\nhp = {}\nmight = {}\n", if fights > 1 && it < 3 { 9000 } else { 30 + it % 7 }, 3 + it % 3)),
        match fights {
            1 => format!("{party}b = ['h3', 'h4', 'h5']\n"),
            _ => party.to_owned() + &each(fights, &|it| format!("[[fights]]\nname = 'f{it}'\nb = ['h3', 'h4', 'h5']\n")),
        },
    ].concat()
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
