//! Battles a second of each engine on one thread, through the library: `cargo bench --bench engines`.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fairfight::{Design, Engine, Run, Simulator};

const CASES: [(&str, &str, u64); 3] = [
    ("duel", include_str!("../tests/data/cases/duel.toml"), 20_000),
    ("squad", include_str!("../tests/data/cases/squad.toml"), 4000),
    ("war", include_str!("../tests/data/cases/war.toml"), 800),
];

fn engines(criterion: &mut Criterion) {
    for (name, text, battles) in CASES {
        let design = Design::parse(text).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(battles)).sample_size(20);
        let engines = [Engine::Scalar, Engine::Portable, Engine::Avx2, Engine::Avx512];
        for engine in engines.into_iter().filter(|engine| engine.is_available()) {
            let simulator = Simulator::new().with_threads(1).unwrap().with_engine(engine).unwrap();
            let run = Run::new(&design)
                .battles(battles)
                .tables(["summary", "supers", "powers", "damage", "rounds"]);
            group.bench_function(engine.to_string(), |bencher| {
                bencher.iter(|| run.play(&simulator).unwrap())
            });
        }
        group.finish();
    }
}

criterion_group!(benches, engines);
criterion_main!(benches);
