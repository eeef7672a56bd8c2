//! Stopping a sweep in every way, and going on with it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};

use crate::support::{Sandbox, project_file};

const SWEEP: &str = "sweep duel.toml --vary heroes.vex.speed=45..56 --battles 60k --no-charts";
/// Its first point is over at once, and its second is never finished.
const ENDLESS: &str =
    "sweep stalemate.toml --vary rules.max_rounds=1,100000 --battles 200k --no-charts --out out";

struct Running(Child);

impl Running {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self(
            sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        )
    }

    /// Returns once `out` has a first finished point.
    fn until_a_point(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut running = Self::start(sandbox, arguments);
        let has_a_row = |text: String| text.lines().count() > 1;
        while !fs::read_to_string(sandbox.path("out/summary.partial.csv")).is_ok_and(has_a_row) {
            assert_eq!(running.0.try_wait().unwrap(), None, "it ended too soon");
            sleep(Duration::from_millis(2));
        }
        running
    }

    /// Sends one, and gives the number of the one that the process died of.
    fn signal(mut self, name: &str) -> Option<i32> {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.0.wait().unwrap().signal()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn endless_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add_case("stalemate");
    sandbox
}

fn checkpoint(sandbox: &Sandbox) -> PathBuf {
    let name =
        sandbox.list("out/.unfinished").into_iter().find(|name| name.starts_with("checkpoint"));
    sandbox.path("out/.unfinished").join(name.unwrap())
}

#[test]
fn a_sweep_killed_again_and_again_ends_as_an_undisturbed_one() {
    let (sandbox, mut rng) = (Sandbox::new(), rand_chacha::ChaCha8Rng::seed_from_u64(9));
    let records = "sweep duel.toml --vary heroes.vex.speed=50,52 --precision 0.003 --per-battle --battles 1M --no-charts";
    for (sweep, out) in [(SWEEP, "plain"), (records, "records")] {
        sandbox.ok(&format!("{sweep} --out {out}-calm"));
        for attempt in 0..8 {
            let engine = ["auto", "portable", "scalar"][attempt % 3];
            let _running = Running::start(
                &sandbox,
                &format!("{sweep} --out {out} --engine {engine} --threads {}", 1 + attempt % 4),
            );
            sleep(Duration::from_millis(rng.random_range(0..200)));
        }
        sandbox.ok(&format!("{sweep} --out {out}"));
        assert!(sandbox.csv_files(out) == sandbox.csv_files(&format!("{out}-calm")));
        assert_eq!(sandbox.list(out), sandbox.list(&format!("{out}-calm")));
    }
}

#[test]
fn a_signal_leaves_the_finished_points_readable_and_marked_incomplete() {
    for (signal, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let sandbox = endless_sandbox();
        assert_eq!(Running::until_a_point(&sandbox, ENDLESS).signal(signal), Some(number));
        assert_eq!(sandbox.manifest("out")["complete"], false);
        assert_eq!(sandbox.rows("out/summary.partial.csv")[0]["draws"], "200000");
        assert_eq!(sandbox.path("out/summary.partial.parquet").exists(), signal != "KILL");
        assert!(!sandbox.path("out/summary.csv").exists());
    }
}

#[test]
fn a_resumed_sweep_plays_only_what_is_left_and_redoes_what_is_damaged() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} --out calm"));
    for damage in [false, true] {
        let command = format!("{SWEEP} --out out");
        assert_eq!(
            Running::until_a_point(&sandbox, &format!("{command} --engine scalar --threads 1"))
                .signal("INT"),
            Some(2)
        );
        if damage {
            let mut bytes = fs::read(checkpoint(&sandbox)).unwrap();
            let middle = bytes.len() / 2;
            bytes[middle] ^= 4;
            fs::write(checkpoint(&sandbox), bytes).unwrap();
        }
        let ran = sandbox.ok(&command);
        assert_eq!(ran.stderr.contains("checkpoint is damaged"), damage, "{ran:?}");
        assert!(
            damage
                || (ran.stderr.contains("resuming after")
                    && !ran.stdout.contains("Played 720,000"))
        );
        assert!(sandbox.csv_files("out") == sandbox.csv_files("calm"));
    }
}

#[test]
fn a_second_process_is_refused_and_an_old_result_outlives_an_unfinished_force() {
    let sandbox = endless_sandbox();
    sandbox.ok("run duel.toml --battles 10 --no-charts --out out");
    let old = (sandbox.read("out/summary.csv"), sandbox.manifest("out"));
    let running = Running::until_a_point(&sandbox, &format!("{ENDLESS} --force"));
    sandbox.fails(ENDLESS, 2, "another fairfight is working in out");
    drop(running);
    assert_eq!((sandbox.read("out/summary.csv"), sandbox.manifest("out")), old);
    sandbox.fails(
        "run duel.toml --battles 11 --out out",
        2,
        "already holds the unfinished work of `fairfight sweep",
    );
}

#[test]
fn a_vanished_folder_is_an_io_failure() {
    let sandbox = endless_sandbox();
    let mut running = Running::until_a_point(&sandbox, ENDLESS);
    fs::rename(sandbox.path("out"), sandbox.path("moved")).unwrap();
    assert_eq!(running.0.wait().unwrap().code(), Some(3));
}

#[test]
fn statuses_and_summons_are_counted_alike_after_resuming() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", fs::read(project_file("tests/data/games/emberwake.toml")).unwrap());
    let sweep = "sweep game.toml --vary heroes.boar.def=30..45 --battles 600 --no-charts";
    Running::until_a_point(&sandbox, &format!("{sweep} --engine scalar --threads 1 --out out"))
        .signal("INT");
    assert!(sandbox.ok(&format!("{sweep} --out out")).stderr.contains("resuming after"));
    sandbox.ok(&format!("{sweep} --out calm"));
    assert_eq!(sandbox.rows("out/summons.csv").len(), 16);
    assert!(sandbox.csv_files("out") == sandbox.csv_files("calm"));
}
