//! The tables of `docs/performance.md` that time one long run.

use fairfight::Engine;

use crate::contestants::{Arena, Timing};
use crate::scenarios::*;
use crate::turns::{Length, Rounds, a_turns_worth};

/// A name and a scenario.
type Entry = (String, String);

const CASES: [(&str, &str); 3] = [("duel", DUEL), ("squad", SQUAD), ("war", WAR)];
/// Every table that grows with the battles. The story costs the same however long a run is.
pub const COUNTED: &str = "--tables summary,supers,powers,damage,rounds";
pub const ROUNDS: usize = Length::USUAL.rounds;
/// For turns that take many seconds.
pub const FEW_ROUNDS: usize = 3;
/// For gaps of a tenth or so.
const MANY_ROUNDS: usize = 15;

fn print_heading() {
    println!(
        "| scenario | engine | battles a second | the other | ratio | a wins | in the other |"
    );
    println!("| --- | --- | --: | --: | --: | --: | --: |");
}

fn run_command(engine: Engine, battles: u64) -> String {
    format!("run --threads 1 --no-charts {COUNTED} --engine {engine} --battles {battles}")
}

pub fn run(arena: &Arena, scenario: &str, engine: Engine, battles: u64) -> Timing {
    arena.fairfight(scenario, &run_command(engine, battles))
}

/// A row for each engine, all against the same turns of `theirs`.
fn print_race(
    arena: &Arena,
    entry: &Entry,
    engines: &[Engine],
    length: Length,
    theirs: &dyn Fn(u64) -> Timing,
) {
    let (name, scenario) = entry;
    let time = |program: usize, battles| match engines.get(program) {
        Some(&engine) => run(arena, scenario, engine, battles),
        None => theirs(battles),
    };
    let counts = (0..=engines.len()).map(|program| a_turns_worth(length, |it| time(program, it)));
    let counts = Vec::from_iter(counts);
    let rounds = Rounds::new(length.rounds, counts.len(), |program| time(program, counts[program]));
    for (ours, &engine) in engines.iter().enumerate() {
        print_row(name, engine, &rounds, [ours, engines.len()]);
    }
}

fn print_row(name: &str, engine: Engine, rounds: &Rounds, [ours, theirs]: [usize; 2]) {
    println!(
        "| {name} | {engine} | {:.0} | {:.0} | {} | {} | {} |",
        rounds.median(ours, Timing::rate),
        rounds.median(theirs, Timing::rate),
        rounds.ratio(ours, theirs),
        rounds.wins(ours),
        rounds.wins(theirs)
    );
}

fn race(arena: &Arena, engines: &[Engine], entries: impl IntoIterator<Item = Entry>) {
    print_heading();
    for entry in entries {
        print_race(arena, &entry, engines, Length::USUAL, &|battles| {
            arena.baseline(&entry.1, battles)
        });
    }
}

/// Games in own rules against C that plays the same, or a battle of about the same size.
pub fn own_rules(arena: &Arena) {
    print_heading();
    for name in
        ["duel-in-formulas", "squad-in-formulas", "d20-party", "row-seven", "emberwake", "chapel"]
    {
        let theirs = |battles| match name {
            "duel-in-formulas" => arena.baseline(DUEL, battles),
            "d20-party" | "row-seven" => arena.written_out(&name.replace('-', "_"), battles),
            _ => arena.baseline(SQUAD, battles),
        };
        print_race(arena, &(name.into(), own_game(name)), &wide_engines(), Length::USUAL, &theirs);
    }
}

/// Every game and template against the reference engine, at its own size and at 16 a side.
pub fn games(arena: &Arena) {
    print_heading();
    for (name, text) in own_games() {
        for entry in [(format!("{name}, 16 v 16"), teams_of(&text, [16; 2])), (name, text)] {
            let theirs = |battles| run(arena, &entry.1, Engine::Scalar, battles);
            print_race(arena, &entry, &wide_engines()[..1], Length::SHORT, &theirs);
        }
    }
}

/// Against the program whose full path is in `FAIRFIGHT_EARLIER`.
pub fn earlier_build(arena: &Arena) {
    let Ok(earlier) = std::env::var("FAIRFIGHT_EARLIER") else {
        return println!("set FAIRFIGHT_EARLIER to the full path of another build");
    };
    print_heading();
    for engine in wide_engines() {
        for (name, scenario) in cases().iter().chain([&of_sizes([1, 32])]) {
            let battles =
                a_turns_worth(Length::USUAL, |battles| run(arena, scenario, engine, battles));
            let command = run_command(engine, battles);
            let rounds = Rounds::new(MANY_ROUNDS, 2, |program| match program {
                0 => arena.fairfight(scenario, &command),
                _ => arena.other_build(&earlier, scenario, &command),
            });
            print_row(name, engine, &rounds, [0, 1]);
        }
    }
}

/// AVX-512 and AVX2 as far as the CPU has them, and else the portable engine.
pub fn wide_engines() -> Vec<Engine> {
    let mut engines = vec![Engine::Avx512, Engine::Avx2];
    engines.retain(|engine| engine.is_available());
    if engines.is_empty() { vec![Engine::Portable] } else { engines }
}

fn on_the_fastest(arena: &Arena, entries: impl IntoIterator<Item = Entry>) {
    race(arena, &wide_engines()[..1], entries);
}

fn of_sizes([a, b]: [usize; 2]) -> Entry {
    (format!("{a} v {b}"), teams_of(SQUAD, [a, b]))
}

fn cases() -> [Entry; 3] {
    CASES.map(|(name, text)| (name.into(), text.into()))
}

pub fn headline(arena: &Arena) {
    race(arena, &wide_engines(), cases());
}

pub fn engines(arena: &Arena) {
    race(arena, &[Engine::Portable, Engine::Scalar], cases());
}

pub fn shapes(arena: &Arena) {
    let unusual = "damage_rounding = 'carry'\nlethal_drain = false\nformation = 'shuffled'";
    let loose = "initiative_die = 0\nmovement = 'unlimited'";
    let settings = [
        ("duel, carry, gentle drain", DUEL, unusual),
        ("squad, carry, gentle drain, shuffled", SQUAD, unusual),
        ("squad, no die, unlimited movement", SQUAD, loose),
    ];
    let settings =
        settings.map(|(name, scenario, rules)| (name.into(), with_rules(scenario, rules)));
    let squads = [
        ("squad, 24 powers", squad_of_many_powers()),
        ("squad, endurance in the thousands", squad_of_large_numbers()),
        ("squad, a permanent buff", squad_with("duration = 3", "duration = 'permanent'")),
        ("squad, losses past 16 bits", squad_with("-5 }\nduration = 1", "-9999 }\nduration = 4")),
        (
            "squad, gains past 16 bits",
            squad_with("4, agility = 2 }\nduration = 3", "9999, agility = 2 }\nduration = 4"),
        ),
    ];
    let uneven = [[1, 5], [3, 7], [5, 5], [1, 32]].map(of_sizes);
    let squads = squads.map(|(name, text)| (name.into(), text));
    on_the_fastest(arena, uneven.into_iter().chain(settings).chain(squads));
}

pub fn sizes(arena: &Arena) {
    on_the_fastest(arena, [2, 3, 6, 8, 12, 32, 64, 128].map(|size| of_sizes([size; 2])));
}
