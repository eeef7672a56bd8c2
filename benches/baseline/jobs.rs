//! The tables of `docs/performance.md` that time whole jobs.

use fairfight::Engine;

use crate::contestants::{Arena, Timing};
use crate::scenarios::*;
use crate::sections::{COUNTED, FEW_ROUNDS, ROUNDS, run, wide_engines};
use crate::turns::Rounds;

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

/// Studies in own rules, against runs of battles like theirs that count as little. Some matchups
/// last far longer than others, so it takes many to stand for a field.
pub fn studies(arena: &Arena) {
    let play = |scenario: &str, command: &str| {
        arena.fairfight(scenario, &format!("{command} --threads 1 --no-charts"))
    };
    let both = |one: Timing, other: Timing| Timing {
        seconds: one.seconds + other.seconds,
        battles: one.battles + other.battles,
        ..one
    };
    let (emberwake, chapel) = (own_game("emberwake"), own_game("chapel"));
    let goal = format!("{emberwake}\n[[expect]]\nmetric = 'score_a'\nmin = 0.48\nmax = 0.52");
    let left_out = ["whelp", "ashen-dragon"];
    let [tournament, best] = ["tournament --size 3", "best --size 5 --against teams.b"]
        .map(|command| format!("{command} --except {}", left_out.join(",")));
    let studies = [
        ("vanguard-in-space", VANGUARD, "tournament --size 3", Some(3)),
        ("emberwake", &emberwake, &tournament, Some(3)),
        ("emberwake", &emberwake, &best, None),
        (
            "emberwake",
            &goal,
            "balance --adjust heroes.reaper.base_atk --adjust heroes.boar.base_hp",
            None,
        ),
        ("chapel", &chapel, "coach", None),
    ];
    println!("| game | command | battles | seconds | of a run's rate |");
    println!("| --- | --- | --: | --: | --: |");
    for (name, scenario, command, drawn) in studies {
        let rounds = Rounds::new(FEW_ROUNDS, 2, |program| match (program, drawn) {
            (0, _) => play(scenario, command),
            (_, Some(size)) => (0..30)
                .map(|seed| with_drawn_teams(scenario, size, &left_out, seed))
                .map(|drawn| play(&drawn, "run --battles 20k --tables summary"))
                .reduce(both)
                .unwrap(),
            (_, None) => play(scenario, "run --battles 300k --tables summary"),
        });
        let battles = rounds.median(0, |timing| timing.battles as f64);
        let (seconds, share) = (rounds.median(0, |timing| timing.seconds), rounds.ratio(0, 1));
        println!("| {name} | `{command}` | {battles} | {seconds:.1} | {share} |");
    }
}

/// What ten times as many of something cost.
pub fn scaling(arena: &Arena) {
    let run = "run --battles 4k";
    let (few, dungeon) = (Counts::FEW, Counts { fights: 4, ..Counts::FEW });
    let tournament = "tournament --size 2 --battles 16 --max-matchups 2000";
    for (name, command, counts) in [
        ("heroes", tournament, [few, Counts { heroes: 120, ..few }]),
        ("statuses", run, [few, Counts { statuses: 40, ..few }]),
        ("triggers", run, [few, Counts { triggers: 40, ..few }]),
        ("fights", run, [dungeon, Counts { fights: 40, ..few }]),
    ] {
        let command = format!("{command} --threads 1 --no-charts");
        let rounds = Rounds::new(FEW_ROUNDS, 2, |program| {
            arena.fairfight(&game_of(counts[program]), &command)
        });
        println!("ten times the {name}: {} the time for each battle", rounds.ratio(0, 1));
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
        print_peak(&name, &scenario, "run --battles 10k");
        if name == "row-seven" {
            print_peak(&name, &scenario, "run --battles 1M");
        }
    }
}
