//! Runs the program as a user would, in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A file of the project, such as `configs/duel.toml`.
pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scenario from `tests/data/cases`, whose right answer is known.
pub fn case(name: &str) -> PathBuf {
    project_file(&format!("tests/data/cases/{name}.toml"))
}

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// It starts with `duel.toml` and `squad.toml`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        ["duel", "squad"].into_iter().for_each(|name| sandbox.add_case(name));
        sandbox
    }

    pub fn add_case(&self, name: &str) {
        self.write(&format!("{name}.toml"), fs::read(case(name)).unwrap());
    }

    /// A scenario from `tests/data/faults`, which once went wrong, as `game.toml`.
    pub fn with_fault(name: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(
            "game.toml",
            fs::read(project_file(&format!("tests/data/faults/{name}.toml"))).unwrap(),
        );
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The rows of a CSV file, by column name.
    pub fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The text of each CSV file in a folder, by name.
    pub fn csv_files(&self, folder: &str) -> BTreeMap<String, String> {
        let names = self.list(folder).into_iter().filter(|name| name.ends_with(".csv"));
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    pub fn manifest(&self, folder: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{folder}/manifest.json"))).unwrap()
    }

    /// The program with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairfight"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs a command that must exit 0.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{arguments}\n{}", ran.stderr);
        ran
    }

    /// Runs a command that must exit with `code` and say `message` on stderr.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, message: &str) -> Ran {
        let ran = self.run(arguments);
        assert!(ran.code == code && ran.stderr.contains(message), "{arguments}\n{ran:#?}");
        ran
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self:#?}"))
    }
}
