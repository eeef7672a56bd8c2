//! The tables of `docs/performance.md`.

use fairfight::Engine;

use crate::contestants::{Arena, Timing};
use crate::scenarios::*;

/// A name and a scenario.
type Entry = (String, String);

const CASES: [(&str, &str); 3] = [("duel", DUEL), ("squad", SQUAD), ("war", WAR)];
/// Every table that grows with the battles. The story costs the same however long a run is.
const COUNTED: &str = "--tables summary,supers,powers,damage,rounds";
const TURNS: usize = 5;
/// Long enough that starting the process and writing its tables is a small part.
const SECONDS_A_TURN: f64 = 1.0;

/// Noise only ever slows a program down, so each is judged by its fastest turn.
fn by_turns<const N: usize>(turns: usize, programs: [&dyn Fn() -> Timing; N]) -> [Timing; N] {
    let best = best_of(turns, N, |program| programs[program]());
    std::array::from_fn(|program| best[program])
}

fn best_of(turns: usize, programs: usize, time: impl Fn(usize) -> Timing) -> Vec<Timing> {
    let mut best = Vec::from_iter((0..programs).map(&time));
    for program in (1..turns).flat_map(|_| 0..programs) {
        let again = time(program);
        if again.seconds < best[program].seconds {
            best[program] = again;
        }
    }
    best
}

/// How many battles keep a program busy for a turn.
fn a_turns_worth(program: impl Fn(u64) -> Timing) -> u64 {
    let mut trials = (3..).map(|power| program(1 << (2 * power)));
    (trials.find(|trial| trial.seconds > 0.15).unwrap().rate() * SECONDS_A_TURN) as u64
}

fn print_heading() {
    println!(
        "| scenario | engine | battles a second | baseline | ratio | a wins | in the baseline |"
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
    let best = best_of(TURNS, counts.len(), |program| time(program, counts[program]));
    let theirs = best[engines.len()];
    for (engine, ours) in engines.iter().zip(best) {
        println!(
            "| {name} | {engine} | {:.0} | {:.0} | {:.2}x | {} | {} |",
            ours.rate(),
            theirs.rate(),
            ours.rate() / theirs.rate(),
            ours.wins(),
            theirs.wins()
        );
    }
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

/// Against the program whose full path is in `FAIRFIGHT_EARLIER`. The gaps are small here, so the
/// figure is the median of many short pairs of turns.
pub fn earlier_build(arena: &Arena) {
    const PAIRS: usize = 15;
    let Ok(earlier) = std::env::var("FAIRFIGHT_EARLIER") else {
        return println!("set FAIRFIGHT_EARLIER to the full path of another build");
    };
    println!("| scenario | engine | times as fast | middle half | a wins | in the earlier build |");
    println!("| --- | --- | --: | --: | --: | --: |");
    for engine in wide_engines() {
        for (name, scenario) in CASES {
            let battles = a_turns_worth(|battles| run(arena, scenario, engine, battles));
            let command = run_command(engine, battles);
            let gain = |[now, then]: &[Timing; 2]| then.seconds / now.seconds;
            let mut pairs = [(); PAIRS].map(|()| {
                let now = arena.fairfight(scenario, &command);
                [now, arena.other_build(&earlier, scenario, &command)]
            });
            pairs.sort_by(|one, other| gain(one).total_cmp(&gain(other)));
            let [low, median, high] = [1, 2, 3].map(|quarter| gain(&pairs[quarter * PAIRS / 4]));
            let [now, then] = pairs[0].map(Timing::wins);
            println!(
                "| {name} | {engine} | {median:.2} | {low:.2} to {high:.2} | {now} | {then} |"
            );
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
    let timings = best_of(TURNS, jobs.len(), |job| play(jobs[job].1, jobs[job].2));
    println!(
        "| job, with {engine} | seconds | of CPU | battles a second | of a long run's rate | a wins |"
    );
    println!("| --- | --: | --: | --: | --: | --: |");
    for ((name, ..), timing) in jobs.into_iter().zip(&timings) {
        println!(
            "| {name} | {:.2} | {:.2} | {:.0} | {:.0}% | {} |",
            timing.seconds,
            timing.cpu_seconds,
            timing.rate(),
            100.0 * timing.rate() / timings[0].rate(),
            timing.wins()
        );
    }
    println!();
}

/// Against a run that counts blows, and so must play every round.
fn stalemates(arena: &Arena) {
    let tanks = roster_of_tanks(60);
    let pair = format!("{tanks}\n[teams]\na = ['hero-0']\nb = ['hero-1']");
    let [counted, played] = by_turns(
        3,
        [&|| arena.fairfight(&tanks, "tournament --battles 1000 --threads 1 --no-charts"), &|| {
            run(arena, &pair, Engine::Auto, 20_000)
        }],
    );
    println!(
        "60 heroes who cannot hurt each other: {:.2} s, {:.0}x the rate of playing every round",
        counted.seconds,
        counted.rate() / played.rate()
    );
}

fn on_all_cores(arena: &Arena) {
    let on = |scenario: &'static str, arguments: &'static str| {
        move || arena.fairfight(scenario, arguments)
    };
    let [one, two, apart, crowded] = by_turns(
        3,
        [
            &on(DUEL, "run --no-charts --battles 4M --threads 1"),
            &on(DUEL, "run --no-charts --battles 4M --threads 2"),
            &|| arena.two_at_once(DUEL, "run --no-charts --battles 2M --threads 1"),
            &on(DUEL, "run --no-charts --battles 1000 --threads 1024"),
        ],
    );
    println!(
        "two threads: {:.2}x one; two processes, which share only the machine: {:.2}x",
        two.rate() / one.rate(),
        apart.rate() / one.rate()
    );
    println!(
        "`--threads 1024` on 1,000 duels: {:.2} s of CPU; a wins {}",
        crowded.cpu_seconds,
        crowded.wins()
    );
    for (scenario, command, battles) in [
        (DUEL, "run", 400_000),
        (DUEL, "tune --vary powers.drain.effect.endurance=-40..0", 1_000_000),
        (SQUAD, "weights", 2_000_000),
    ] {
        // The baseline's time is in proportion to its battles.
        let [ours, theirs] =
            by_turns(1, [&on(scenario, command), &|| arena.baseline(scenario, battles / 10)]);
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
