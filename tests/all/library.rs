//! The library gives the tables of the command line without touching the disk.

use std::fs::File;

use fairfight::polars::prelude::{ParquetReader, SerReader};
use fairfight::{Design, Error, Run, Simulator, Sweep};

use crate::support::{Sandbox, case};

#[test]
fn a_sweep_gives_the_frames_that_the_command_stores() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "sweep duel.toml --vary heroes.vex.speed=50..53 --set rules.min_damage=1 --battles 700 \
                --seed 3 --per-battle --no-charts --out sweep",
    );
    let design = Design::load(case("duel")).unwrap().with_settings(["rules.min_damage=1"]).unwrap();
    let sweep = Sweep::new(&design).vary("heroes.vex.speed=50..53").battles(700).per_battle(true);
    let results = sweep.play(&Simulator::new().with_seed(3).with_threads(1).unwrap()).unwrap();

    assert_eq!(results.tables().count(), 6);
    for (name, frame) in results.tables() {
        let file = File::open(sandbox.path(&format!("sweep/{name}.parquet"))).unwrap();
        assert!(frame.equals_missing(&ParquetReader::new(file).finish().unwrap()), "{name}");
    }
    assert_eq!(sandbox.manifest("sweep")["findings"]["verdict"], results.verdict());
}

#[test]
fn a_study_can_be_played_from_inside_a_rayon_pool_of_one_thread() {
    let design = Design::load(case("duel")).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let results = pool.install(|| Run::new(&design).battles(50).play(&Simulator::new())).unwrap();
    assert!(results.verdict().contains("of 50 battles"));
}

#[test]
fn bad_options_are_input_errors() {
    let (design, simulator) = (Design::load(case("duel")).unwrap(), Simulator::new());
    let run = || Run::new(&design);
    for run in [
        run().battles(0),
        run().battles(u64::MAX),
        run().precision(f64::NAN),
        run().tables([""; 0]),
    ] {
        assert!(matches!(run.play(&simulator), Err(Error::Input(_))), "{run:?}");
    }
    assert!(matches!(Simulator::new().with_threads(0), Err(Error::Input(_))));
}
