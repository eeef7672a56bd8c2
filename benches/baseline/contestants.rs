//! Runs and times the two programs.

use std::collections::HashMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::scenarios::for_baseline;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fairfight");
const BASELINE_FLAGS: [&str; 4] = ["-O3", "-march=native", "-fno-math-errno", "-ffp-contract=off"];

/// One run of one program.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    /// On all cores together, where the system has `/proc`.
    pub cpu_seconds: f64,
    pub battles: u64,
    /// Team a's, over all points. A tournament has none.
    pub win_rate: f64,
}

impl Timing {
    pub fn rate(self) -> f64 {
        self.battles as f64 / self.seconds
    }

    /// A run's win rate, and how far chance may have moved it (95%).
    pub fn wins(self) -> String {
        if self.win_rate.is_nan() {
            return String::new();
        }
        let margin = 1.96 * (self.win_rate * (1.0 - self.win_rate) / self.battles as f64).sqrt();
        format!("{:.1}% ± {:.1}", 100.0 * self.win_rate, 100.0 * margin)
    }
}

pub struct Arena(TempDir);

impl Arena {
    /// Builds the baselines.
    pub fn new() -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        for program in ["baseline", "d20_party", "row_seven"] {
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
            cpu_seconds: f64::NAN,
            battles,
            win_rate: number(&said["outcomes"][0]) / battles as f64,
        }
    }

    /// The one fight that `d20_party.c` or `row_seven.c` knows, by its own clock.
    pub fn written_out(&self, program: &str, battles: u64) -> Timing {
        let said = json_of(Command::new(self.0.path().join(program)).arg(battles.to_string()));
        let [rate, win_rate] =
            ["battles_per_second", "win_rate_a"].map(|key| said[key].as_f64().unwrap());
        Timing { seconds: battles as f64 / rate, cpu_seconds: f64::NAN, battles, win_rate }
    }

    /// `arguments` is a command and its options, without the file. The whole process is timed.
    pub fn fairfight(&self, scenario: &str, arguments: &str) -> Timing {
        self.time(PROGRAM, scenario, arguments, &["out"])
    }

    /// The same with another build.
    pub fn other_build(&self, program: &str, scenario: &str, arguments: &str) -> Timing {
        self.time(program, scenario, arguments, &["out"])
    }

    /// Two processes of the same command, until both have ended.
    pub fn two_at_once(&self, scenario: &str, arguments: &str) -> Timing {
        self.time(PROGRAM, scenario, arguments, &["out", "other"])
    }

    /// Runs a process for each of `folders`, all at once.
    fn time(&self, program: &str, scenario: &str, arguments: &str, folders: &[&str]) -> Timing {
        let commands = Vec::from_iter(
            folders.iter().map(|out| self.command(program, scenario, arguments, out)),
        );
        let (start, cpu_before) = (Instant::now(), cpu_seconds_of_children());
        for mut child in Vec::from_iter(commands.into_iter().map(|mut one| one.spawn().unwrap())) {
            // A goal that is not met is 1.
            assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)), "{arguments}");
        }
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds =
            cpu_seconds_of_children().zip(cpu_before).map_or(f64::NAN, |(a, b)| a - b);

        let total = |table: &str, column: &str| {
            let files = folders.iter().map(|out| self.0.path().join(out).join(table));
            let rows =
                files.flat_map(csv::Reader::from_path).flat_map(csv::Reader::into_deserialize);
            let cell = |row: csv::Result<HashMap<String, String>>| {
                row.unwrap()[column].parse::<u64>().unwrap()
            };
            rows.map(cell).sum::<u64>()
        };
        let (of_points, wins) = (total("summary.csv", "battles"), total("summary.csv", "wins_a"));
        let played = |out: &&str| {
            let said = fs::read_to_string(self.0.path().join(format!("{out}.txt"))).unwrap();
            let count = said.split("Played ").nth(1).and_then(|rest| rest.split(' ').next());
            count.unwrap().replace(',', "").parse::<u64>().unwrap()
        };
        let battles = folders.iter().map(played).sum();
        Timing { seconds, cpu_seconds, battles, win_rate: wins as f64 / of_points as f64 }
    }

    /// The peak resident megabytes, where the system has `/proc`, and the seconds.
    pub fn peak_memory(&self, scenario: &str, arguments: &str) -> (Option<f64>, f64) {
        let (mut command, start) =
            (self.command(PROGRAM, scenario, arguments, "out"), Instant::now());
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

    fn command(&self, program: &str, scenario: &str, arguments: &str, out: &str) -> Command {
        fs::write(self.0.path().join("scenario.toml"), scenario).unwrap();
        let _ = fs::remove_dir_all(self.0.path().join(out));
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).args(["scenario.toml", "--out", out]);
        let said = File::create(self.0.path().join(format!("{out}.txt"))).unwrap();
        command.current_dir(self.0.path()).stdout(said).stderr(Stdio::null());
        command
    }
}

/// Of those that have ended.
fn cpu_seconds_of_children() -> Option<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS_A_SECOND)).sum()
}

fn json_of(command: &mut Command) -> Value {
    serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
}
