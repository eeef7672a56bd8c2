//! The whole `fairfight` process beside the C baseline, taking turns in one run.
//!
//!     cargo bench --bench baseline                       duel, squad and war
//!     cargo bench --bench baseline -- shapes engines     or any other of `SECTIONS`, or all
//!
//! It needs a C compiler named `cc`.

mod contestants;
mod jobs;
mod scenarios;
mod sections;
mod turns;

type Section = fn(&contestants::Arena);

const SECTIONS: [(&str, Section); 11] = [
    ("headline", sections::headline),
    ("engines", sections::engines),
    ("own", sections::own_rules),
    ("games", sections::games),
    ("shapes", sections::shapes),
    ("sizes", sections::sizes),
    ("jobs", jobs::jobs),
    ("studies", jobs::studies),
    ("scaling", jobs::scaling),
    ("earlier", sections::earlier_build),
    ("memory", jobs::memory),
];

fn main() {
    let (flags, mut wanted): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    // `cargo test --all-targets` starts benchmarks too, without this flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    if wanted.is_empty() {
        wanted.push("headline".into());
    }
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) =
        wanted.iter().find(|word| *word != "all" && !names.contains(&word.as_str()))
    {
        eprintln!("there is no section `{unknown}`; choose from {} or all", names.join(", "));
        std::process::exit(2);
    }
    let arena = contestants::Arena::new();
    for (name, section) in SECTIONS {
        if wanted.iter().any(|word| word == name || word == "all") {
            println!("\n## {name}\n");
            section(&arena);
        }
    }
}
