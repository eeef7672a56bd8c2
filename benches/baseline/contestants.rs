//! Runs and times the two programs.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::scenarios::for_baseline;

const BASELINE_FLAGS: [&str; 4] = ["-O3", "-march=native", "-fno-math-errno", "-ffp-contract=off"];

/// One run of one program.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub battles: u64,
    /// Of the first point, where the program reports one.
    pub win_rate: f64,
}

impl Timing {
    pub fn rate(self) -> f64 {
        self.battles as f64 / self.seconds
    }

    /// A run's win rate, and how far chance may have moved it (95%).
    pub fn wins(self) -> String {
        let margin = 1.96 * (self.win_rate * (1.0 - self.win_rate) / self.battles as f64).sqrt();
        format!("{:.1}% ± {:.1}", 100.0 * self.win_rate, 100.0 * margin)
    }
}

pub struct Arena(TempDir);

impl Arena {
    /// Builds the baselines.
    pub fn new() -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        for program in ["baseline", "d20_party"] {
            let source = format!("{}/benches/baseline/{program}.c", env!("CARGO_MANIFEST_DIR"));
            let mut compiler = Command::new("cc");
            compiler
                .args(BASELINE_FLAGS)
                .args([&source, "-lm", "-o"])
                .arg(folder.path().join(program));
            assert!(compiler.status().expect("a C compiler named cc").success());
        }
        Self(folder)
    }

    /// Only its battles are timed, by its own clock.
    pub fn baseline(&self, scenario: &str, battles: u64) -> Timing {
        let input = self.0.path().join("numbers");
        fs::write(&input, for_baseline(scenario, battles)).unwrap();
        let said =
            json_of(Command::new(self.0.path().join("baseline")).stdin(File::open(input).unwrap()));
        let number = |value: &Value| value.as_f64().unwrap();
        Timing {
            seconds: number(&said["seconds"]),
            battles,
            win_rate: number(&said["outcomes"][0]) / battles as f64,
        }
    }

    /// The one fight that `d20_party.c` knows, by its own clock.
    pub fn d20_party(&self, battles: u64) -> Timing {
        let said = json_of(Command::new(self.0.path().join("d20_party")).arg(battles.to_string()));
        let [rate, win_rate] =
            ["battles_per_second", "win_rate_a"].map(|key| said[key].as_f64().unwrap());
        Timing { seconds: battles as f64 / rate, battles, win_rate }
    }

    /// `arguments` is a command and its options, without the file. The whole process is timed.
    pub fn fairfight(&self, scenario: &str, arguments: &str) -> Timing {
        self.time(scenario, arguments, &["out"])
    }

    /// Two processes of the same command, until both have ended.
    pub fn two_at_once(&self, scenario: &str, arguments: &str) -> Timing {
        self.time(scenario, arguments, &["out", "other"])
    }

    /// Runs a process for each of `folders`, all at once.
    fn time(&self, scenario: &str, arguments: &str, folders: &[&str]) -> Timing {
        let commands =
            Vec::from_iter(folders.iter().map(|out| self.command(scenario, arguments, out)));
        let start = Instant::now();
        for mut child in Vec::from_iter(commands.into_iter().map(|mut one| one.spawn().unwrap())) {
            assert!(child.wait().unwrap().success(), "{arguments}");
        }
        let seconds = start.elapsed().as_secs_f64();

        let (mut battles, mut win_rate) = (0, None);
        let summaries = folders.iter().map(|out| self.0.path().join(out).join("summary.csv"));
        for mut summary in summaries.flat_map(csv::Reader::from_path) {
            for row in summary.deserialize::<std::collections::HashMap<String, String>>() {
                let row = row.unwrap();
                battles += row["battles"].parse::<u64>().unwrap();
                win_rate = win_rate.or(row["win_rate_a"].parse().ok());
            }
        }
        Timing { seconds, battles, win_rate: win_rate.unwrap_or(f64::NAN) }
    }

    /// The peak resident megabytes, where the system has `/proc`, and the seconds.
    pub fn peak_memory(&self, scenario: &str, arguments: &str) -> (Option<f64>, f64) {
        let (mut command, start) = (self.command(scenario, arguments, "out"), Instant::now());
        let (mut child, mut peak) = (command.spawn().unwrap(), None);
        while child.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let line = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
            peak = line.map(|kilobytes| kilobytes.parse::<f64>().unwrap() * 1024.0 / 1e6).or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success(), "{arguments}");
        (peak, start.elapsed().as_secs_f64())
    }

    fn command(&self, scenario: &str, arguments: &str, out: &str) -> Command {
        fs::write(self.0.path().join("scenario.toml"), scenario).unwrap();
        let _ = fs::remove_dir_all(self.0.path().join(out));
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairfight"));
        command.args(arguments.split_whitespace()).args(["scenario.toml", "--out", out]);
        command.current_dir(self.0.path()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

fn json_of(command: &mut Command) -> Value {
    serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
}
