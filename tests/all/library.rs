//! The library gives, saves, resumes and draws what the command line does.

use std::fs::{self, File};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fairfight::polars::prelude::{ParquetReader, SerReader};
use fairfight::{
    ChartFormat, Design, Destination, Error, Robustness, Run, Simulator, Stored, Sweep, TableFormat,
};

use crate::support::{Sandbox, case};

/// A private field can take these away unnoticed, and programs rely on them.
const _: () = {
    const fn is_plain_data<T: Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_plain_data::<(Design, fairfight::model::Scenario, fairfight::InputError)>();
    is_plain_data::<(Run, Sweep, Robustness, fairfight::Compare, fairfight::Weights)>();
    is_plain_data::<(fairfight::Tune, fairfight::Tournament, fairfight::Balance)>();
};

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
fn saving_and_drawing_give_the_files_of_the_command() {
    let (sandbox, design) = (Sandbox::new(), Design::load(case("duel")).unwrap());
    let simulator = Simulator::new();
    for (command, results) in [
        ("run", Run::new(&design).battles(300).play(&simulator).unwrap()),
        ("robustness", Robustness::new(&design).battles(300).play(&simulator).unwrap()),
    ] {
        sandbox
            .ok(&format!("{command} duel.toml --battles 300 --chart-format svg --out {command}"));
        let stored = results.save(&Destination::new(sandbox.path("saved")).force(true)).unwrap();
        let (from_folder, from_memory) =
            (stored.draw(ChartFormat::Svg).unwrap(), results.draw(ChartFormat::Svg).unwrap());
        assert!(from_folder.files == from_memory.files && from_memory.files.len() > 1);
        assert_eq!(sandbox.list("saved"), sandbox.list(command));
        assert_eq!(
            sandbox.manifest("saved")["study_hash"],
            sandbox.manifest(command)["study_hash"]
        );
        for name in sandbox.list(command) {
            let read = |folder| fs::read(sandbox.path(folder).join(&name)).unwrap();
            let names_the_command = ["manifest.json", "report.html"].contains(&name.as_str());
            assert!(names_the_command || read("saved") == read(command), "{name}");
        }
        let loaded = Stored::open(sandbox.path(command)).unwrap().results().unwrap();
        assert_eq!(loaded.verdict(), results.verdict());
        assert!(
            results.tables().all(|(name, frame)| frame.equals_missing(loaded.table(name).unwrap()))
        );
    }
}

#[test]
fn a_stopped_sweep_goes_on_where_it_was() {
    let (sandbox, design) = (Sandbox::new(), Design::load(case("duel")).unwrap());
    let sweep = Sweep::new(&design).vary("heroes.vex.speed=50..53").battles(50_000);
    let out = Destination::new(sandbox.path("out")).format(TableFormat::Csv);
    let (stop, played) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicU64::new(0)));
    let impatient = Simulator::new().with_threads(1).unwrap().with_stop_flag(stop.clone());
    let impatient =
        impatient.with_progress(move |so_far| stop.store(so_far.played > 70_000, Relaxed));
    assert!(matches!(sweep.play_into(&out, &impatient), Err(Error::Interrupted)));
    assert!(Stored::open(sandbox.path("out")).unwrap().results().is_err());

    let seen = played.clone();
    let patient =
        Simulator::new().with_progress(move |so_far| _ = seen.fetch_max(so_far.played, Relaxed));
    let resumed = sweep.play_into(&out, &patient).unwrap().results().unwrap();
    assert!(played.load(Relaxed) < 130_000);
    let calm = sweep.play(&Simulator::new()).unwrap();
    assert!(calm.tables().all(|(name, frame)| frame.equals_missing(resumed.table(name).unwrap())));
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
    let refusal = run().per_battle(true).battles(1 << 30).play(&simulator).unwrap_err().to_string();
    assert!(refusal.starts_with("`per_battle` could") && !refusal.contains("--"), "{refusal}");
    Sandbox::new().fails("run duel.toml --per-battle --battles 1e9", 2, "--per-battle could");
    assert!(matches!(Simulator::new().with_threads(0), Err(Error::Input(_))));
}
