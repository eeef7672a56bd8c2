//! The tables of `docs/performance.md`.

use fairfight::Engine;

use crate::contestants::{Arena, Timing};
use crate::scenarios::*;
use crate::turns::{Rounds, a_turns_worth};

/// A name and a scenario.
type Entry = (String, String);

const CASES: [(&str, &str); 3] = [("duel", DUEL), ("squad", SQUAD), ("war", WAR)];
/// Every table that grows with the battles. The story costs the same however long a run is.
const COUNTED: &str = "--tables summary,supers,powers,damage,rounds";
const ROUNDS: usize = 7;
/// For turns that take many seconds.
const FEW_ROUNDS: usize = 3;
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

fn run(arena: &Arena, scenario: &str, engine: Engine, battles: u64) -> Timing {
    arena.fairfight(scenario, &run_command(engine, battles))
}

/// A row for each engine, all against the same turns of `theirs`.
fn print_race(arena: &Arena, entry: &Entry, engines: &[Engine], theirs: &dyn Fn(u64) -> Timing) {
    let (name, scenario) = entry;
    let time = |program: usize, battles| match engines.get(program) {
        Some(&engine) => run(arena, scenario, engine, battles),
        None => theirs(battles),
    };
    let counts = (0..=engines.len()).map(|program| a_turns_worth(|it| time(program, it)));
    let counts = Vec::from_iter(counts);
    let rounds = Rounds::new(ROUNDS, counts.len(), |program| time(program, counts[program]));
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
        print_race(arena, &entry, engines, &|battles| arena.baseline(&entry.1, battles));
    }
}

/// Each game against C where that plays it, or nearly, and else against the scalar engine.
pub fn own_rules(arena: &Arena) {
    print_heading();
    for entry in own_games() {
        let theirs = |battles| match entry.0.as_str() {
            "duel-in-formulas" => arena.baseline(DUEL, battles),
            "squad-in-formulas" => arena.baseline(SQUAD, battles),
            "d20-party" => arena.d20_party(battles),
            _ => run(arena, &entry.1, Engine::Scalar, battles),
        };
        print_race(arena, &entry, &wide_engines(), &theirs);
    }
}

/// Against the program whose full path is in `FAIRFIGHT_EARLIER`.
pub fn earlier_build(arena: &Arena) {
    let Ok(earlier) = std::env::var("FAIRFIGHT_EARLIER") else {
        return println!("set FAIRFIGHT_EARLIER to the full path of another build");
    };
    print_heading();
    for engine in wide_engines() {
        for (name, scenario) in CASES {
            let battles = a_turns_worth(|battles| run(arena, scenario, engine, battles));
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
fn wide_engines() -> Vec<Engine> {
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
        ("squad, effects past 16 bits", squad_with("-5 }\nduration = 1", "-9999 }\nduration = 4")),
    ];
    let uneven = [[1, 5], [3, 7], [5, 5], [1, 32]].map(of_sizes);
    let squads = squads.map(|(name, text)| (name.into(), text));
    on_the_fastest(arena, uneven.into_iter().chain(settings).chain(squads));
}

pub fn sizes(arena: &Arena) {
    on_the_fastest(arena, [2, 3, 6, 8, 12, 32, 64, 128].map(|size| of_sizes([size; 2])));
}

pub fn jobs(arena: &Arena) {
    wide_engines().into_iter().for_each(|engine| on_one_thread(arena, engine));
    stalemates(arena);
    on_all_cores(arena);
}

fn on_one_thread(arena: &Arena, engine: Engine) {
    let roster = roster(283);
    let play = |scenario, command: &str| {
        arena.fairfight(scenario, &format!("{command} --threads 1 --no-charts --engine {engine}"))
    };
    let long_run = format!("run --battles 4M {COUNTED}");
    let small_points =
        "sweep --battles 100 --vary heroes.vex.speed=47..56 --vary powers.drain.range=1..4000";
    let of_the_readme =
        format!("sweep --battles 200k {COUNTED} --vary powers.drain.effect.endurance=-40..0:2");
    let jobs = [
        ("one long run", DUEL, long_run.as_str()),
        ("the same with `--per-battle`", DUEL, &format!("{long_run} --per-battle")),
        ("the README's sweep", DUEL, &of_the_readme),
        ("40,000 points of 100 duels, summary only", DUEL, small_points),
        ("a tournament of 283 heroes at 100 battles", &roster, "tournament --battles 100"),
    ];
    let rounds = Rounds::new(ROUNDS, jobs.len(), |job| play(jobs[job].1, jobs[job].2));
    println!("| job, with {engine} | seconds | of CPU | of a long run's rate | a wins |");
    println!("| --- | --: | --: | --: | --: |");
    for (job, (name, ..)) in jobs.into_iter().enumerate() {
        println!(
            "| {name} | {:.2} | {:.2} | {} | {} |",
            rounds.median(job, |timing| timing.seconds),
            rounds.median(job, |timing| timing.cpu_seconds),
            rounds.ratio(job, 0),
            rounds.wins(job)
        );
    }
    println!();
}

/// A tournament of squads in own rules, against runs of such matchups that count as little. Some
/// matchups last far longer than others, so it takes many to stand for the field.
pub fn squads(arena: &Arena) {
    let play = |scenario: &str, command: &str| {
        arena.fairfight(scenario, &format!("{command} --threads 1 --no-charts"))
    };
    for size in [3, 4] {
        let run = |seed| {
            play(&with_drawn_teams(VANGUARD, size, seed), "run --battles 10k --tables summary")
        };
        let both = |one: Timing, other: Timing| Timing {
            seconds: one.seconds + other.seconds,
            battles: one.battles + other.battles,
            ..one
        };
        let rounds = Rounds::new(FEW_ROUNDS, 2, |program| match program {
            0 => play(VANGUARD, &format!("tournament --size {size}")),
            _ => (0..40).map(run).reduce(both).unwrap(),
        });
        println!("`--size {size}`: {} the rate of runs of 40 matchups", rounds.ratio(0, 1));
    }
}

/// Against a run that counts blows, and so must play every round.
fn stalemates(arena: &Arena) {
    let tanks = roster_of_tanks(60);
    let pair = format!("{tanks}\n[teams]\na = ['hero-0']\nb = ['hero-1']");
    let rounds = Rounds::new(ROUNDS, 2, |program| match program {
        0 => arena.fairfight(&tanks, "tournament --battles 1000 --threads 1 --no-charts"),
        _ => run(arena, &pair, Engine::Auto, 20_000),
    });
    let gain = rounds.ratio(0, 1);
    println!("60 heroes who cannot hurt each other: {gain} the rate of playing every round");
}

fn on_all_cores(arena: &Arena) {
    let rounds = Rounds::new(ROUNDS, 4, |program| match program {
        0 => arena.fairfight(DUEL, "run --no-charts --battles 4M --threads 1"),
        1 => arena.fairfight(DUEL, "run --no-charts --battles 4M --threads 2"),
        2 => arena.two_at_once(DUEL, "run --no-charts --battles 2M --threads 1"),
        _ => arena.fairfight(DUEL, "run --no-charts --battles 1000 --threads 1024"),
    });
    println!(
        "two threads: {} one; two processes, which share only the machine: {}",
        rounds.ratio(1, 0),
        rounds.ratio(2, 0)
    );
    println!(
        "`--threads 1024` on 1,000 duels: {:.2} s of CPU; a wins {}",
        rounds.median(3, |timing| timing.cpu_seconds),
        rounds.wins(3)
    );
    for (scenario, command, battles) in [
        (DUEL, "run", 400_000),
        (DUEL, "tune --vary powers.drain.effect.endurance=-40..0", 1_000_000),
        (SQUAD, "weights", 2_000_000),
    ] {
        // The baseline's time is in proportion to its battles.
        let (ours, theirs) =
            (arena.fairfight(scenario, command), arena.baseline(scenario, battles / 10));
        println!(
            "`{command}`, charts included: {:.2} s; the baseline needs {:.2} s for {battles} battles",
            ours.seconds,
            10.0 * theirs.seconds
        );
    }
}

pub fn memory(arena: &Arena) {
    let sweep = "sweep --battles 1000 --tables all --vary heroes.vex.speed=3..102 --vary powers.drain.range";
    let print_peak = |name: &str, scenario: &str, command: &str| {
        let (peak, seconds) = arena.peak_memory(scenario, command);
        let peak = peak.map_or("unknown".into(), |peak| format!("{peak:.0}"));
        println!("{name}, `{command}`: {peak} MB, {seconds:.1} s");
    };
    for command in [
        "run --battles 1e6",
        "run --battles 1e8",
        &format!("{sweep}=1..100"),
        &format!("{sweep}=1..1000"),
    ] {
        print_peak("duel", DUEL, command);
    }
    for (name, scenario) in own_games() {
        print_peak(&name, &scenario, "run --battles 30k");
        if name == "d20-party" {
            print_peak(&name, &scenario, "run --battles 3M");
        }
    }
}
