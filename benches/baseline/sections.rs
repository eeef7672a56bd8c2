//! The tables of `docs/performance.md`.

use fairfight::Engine;

use crate::contestants::{Arena, Timing};
use crate::scenarios::*;

const CASES: [(&str, &str); 3] = [("duel", DUEL), ("squad", SQUAD), ("war", WAR)];
/// Every table that grows with the battles. The story costs the same however long a run is.
const COUNTED: &str = "--tables summary,supers,powers,damage,rounds";
const TURNS: usize = 5;
/// Long enough that starting the process and writing its tables is a small part.
const SECONDS_A_TURN: f64 = 1.5;

/// Noise only ever slows a program down, so each is judged by its fastest turn.
fn by_turns<const N: usize>(turns: usize, programs: [&dyn Fn() -> Timing; N]) -> [Timing; N] {
    let faster = |one: Timing, other: Timing| if other.seconds < one.seconds { other } else { one };
    let mut best = programs.map(|program| program());
    for _ in 1..turns {
        best = std::array::from_fn(|i| faster(best[i], programs[i]()));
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

fn run(arena: &Arena, scenario: &str, engine: Engine, battles: u64) -> Timing {
    arena.fairfight(
        scenario,
        &format!("run --threads 1 --no-charts {COUNTED} --engine {engine} --battles {battles}"),
    )
}

fn print_race(
    name: &str,
    engine: Engine,
    ours: &dyn Fn(u64) -> Timing,
    theirs: &dyn Fn(u64) -> Timing,
) {
    let counts = [a_turns_worth(ours), a_turns_worth(theirs)];
    let [ours, theirs] = by_turns(TURNS, [&|| ours(counts[0]), &|| theirs(counts[1])]);
    println!(
        "| {name} | {engine} | {:.0} | {:.0} | {:.2}x | {} | {} |",
        ours.rate(),
        theirs.rate(),
        ours.rate() / theirs.rate(),
        ours.wins(),
        theirs.wins()
    );
}

fn race(arena: &Arena, entries: &[(String, String, Engine)]) {
    print_heading();
    for (name, scenario, engine) in entries {
        let ours = |battles| run(arena, scenario, *engine, battles);
        print_race(name, *engine, &ours, &|battles| arena.baseline(scenario, battles));
    }
}

/// Each game against C where that plays it, or nearly, and else against the scalar engine.
pub fn own_rules(arena: &Arena) {
    let engine = available_engines().next().unwrap();
    print_heading();
    for (name, scenario) in own_games() {
        let theirs = |battles| match name.as_str() {
            "duel-in-formulas" => arena.baseline(DUEL, battles),
            "squad-in-formulas" => arena.baseline(SQUAD, battles),
            "d20-party" => arena.d20_party(battles),
            _ => run(arena, &scenario, Engine::Scalar, battles),
        };
        print_race(&name, engine, &|battles| run(arena, &scenario, engine, battles), &theirs);
    }
}

/// Against the program whose full path is in `FAIRFIGHT_EARLIER`. The gaps are small here, so the
/// figure is the median of many short pairs of turns.
pub fn earlier_build(arena: &Arena) {
    const PAIRS: usize = 15;
    let Ok(earlier) = std::env::var("FAIRFIGHT_EARLIER") else {
        return println!("set FAIRFIGHT_EARLIER to the full path of another build");
    };
    println!("| scenario | times as fast | middle half | a wins | in the earlier build |");
    println!("| --- | --: | --: | --: | --: |");
    for (name, scenario) in CASES {
        let battles = a_turns_worth(|battles| run(arena, scenario, Engine::Auto, battles)) / 2;
        let command = format!("run --threads 1 --no-charts {COUNTED} --battles {battles}");
        let gain = |[now, then]: &[Timing; 2]| then.seconds / now.seconds;
        let mut pairs = [(); PAIRS].map(|()| {
            [arena.fairfight(scenario, &command), arena.other_build(&earlier, scenario, &command)]
        });
        pairs.sort_by(|one, other| gain(one).total_cmp(&gain(other)));
        let [low, median, high] = [1, 2, 3].map(|quarter| gain(&pairs[quarter * PAIRS / 4]));
        let [now, then] = pairs[0].map(Timing::wins);
        println!("| {name} | {median:.2} | {low:.2} to {high:.2} | {now} | {then} |");
    }
}

fn available_engines() -> impl Iterator<Item = Engine> {
    [Engine::Avx512, Engine::Avx2, Engine::Portable, Engine::Scalar]
        .into_iter()
        .filter(|engine| engine.is_available())
}

fn on_the_fastest(arena: &Arena, scenarios: impl IntoIterator<Item = (String, String)>) {
    let fastest = available_engines().next().unwrap();
    race(arena, &Vec::from_iter(scenarios.into_iter().map(|(name, text)| (name, text, fastest))));
}

fn of_sizes([a, b]: [usize; 2]) -> (String, String) {
    (format!("{a} v {b}"), teams_of(SQUAD, [a, b]))
}

pub fn headline(arena: &Arena) {
    on_the_fastest(arena, CASES.map(|(name, text)| (name.into(), text.into())));
}

pub fn engines(arena: &Arena) {
    let slower = available_engines().skip(1);
    race(
        arena,
        &Vec::from_iter(
            slower.flat_map(|engine| CASES.map(|(name, text)| (name.into(), text.into(), engine))),
        ),
    );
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
    on_one_thread(arena);
    stalemates(arena);
    on_all_cores(arena);
}

fn on_one_thread(arena: &Arena) {
    let roster = roster(283);
    let play = |scenario, command: &str| {
        arena.fairfight(scenario, &format!("{command} --threads 1 --no-charts"))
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
    let programs = jobs.map(|(_, scenario, command)| move || play(scenario, command));
    let timings = by_turns(3, programs.each_ref().map(|program| program as &dyn Fn() -> Timing));
    println!("| job, on one thread | seconds | battles a second | of a long run's rate | a wins |");
    println!("| --- | --: | --: | --: | --: |");
    for ((name, ..), timing) in jobs.into_iter().zip(timings) {
        println!(
            "| {name} | {:.2} | {:.0} | {:.0}% | {} |",
            timing.seconds,
            timing.rate(),
            100.0 * timing.rate() / timings[0].rate(),
            timing.wins()
        );
    }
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
        "\n60 heroes who cannot hurt each other: {:.2} s, {:.0}x the rate of playing every round",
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
