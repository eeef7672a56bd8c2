//! `--watch`, with files that are saved as editors and spreadsheets save them.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{Sandbox, project_file};

/// Whoever is quicker wins.
const GAME: &str = "include = ['rules.toml']
sheets.heroes = 'sheets/heroes.csv'
teams = { a = ['fox'], b = ['ox'] }
expect = [{ metric = 'score_a', min = 0.5 }]";
const RULES: &str = "attributes = { hp = 1, speed = {} }
rules = { health = 'hp', initiative = 'a.speed', damage = 1 }";
const WAITING: &str = "Watching";

struct Watcher {
    sandbox: Sandbox,
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(arguments: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("game.toml", GAME);
        sandbox.write("rules.toml", RULES);
        sandbox.write("sheets/heroes.csv", "name,speed\nfox,5\nox,3\n");
        Self::start_in(sandbox, &format!("{arguments} game.toml"))
    }

    fn start_in(sandbox: Sandbox, arguments: &str) -> Self {
        let ((reader, writer), (tell, lines)) = (std::io::pipe().unwrap(), channel());
        let mut command = sandbox.command(&format!("{arguments} --watch --threads 1"));
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| tell.send(it))
        });
        Self { sandbox, child, lines }
    }

    /// All that it says up to a line with `end`, with single spaces.
    fn until(&self, end: &str) -> String {
        let mut said = String::new();
        while !said.contains(end) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            let line = line.unwrap_or_else(|_| panic!("no {end:?} after:\n{said}"));
            said += &(Vec::from_iter(line.split_whitespace()).join(" ") + "\n");
        }
        said
    }

    fn save(&self, name: &str, content: &str) {
        let draft = format!("{name}.tmp");
        self.sandbox.write(&draft, content);
        std::fs::rename(self.sandbox.path(&draft), self.sandbox.path(name)).unwrap();
    }

    #[track_caller]
    fn assert_says(&self, expected: &[&str]) {
        let said = self.until(WAITING);
        expected.iter().for_each(|it| assert!(said.contains(it), "no {it:?} in:\n{said}"));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn each_command_shows_what_a_saved_sheet_changed() {
    for (command, row) in [
        ("run", "Team B wins 100"),
        ("tournament", "ox too strong 100"),
        ("verify", "score of team a fails 0"),
    ] {
        let watcher = Watcher::start(&format!("{command} --battles 600 --out out --no-charts"));
        watcher.assert_says(&["Results are in out", "Watching 3 files"]);
        let first = watcher.sandbox.csv_files("out");
        watcher.save("sheets/heroes.csv", "name,speed\nfox,5\nox,12\n");
        watcher.assert_says(&["Saved: heroes.ox.speed went from 3 to 12.", row, "−100.0\n"]);
        assert_ne!(watcher.sandbox.csv_files("out"), first);
    }
}

#[test]
fn it_outlasts_mistakes_and_follows_the_scenario_to_new_files() {
    let watcher = Watcher::start("run --battles 100");
    watcher.until(WAITING);
    watcher.save("rules.toml", &RULES.replace("a.speed", "a.sped"));
    watcher.assert_says(&["rules.toml:2", "did you mean `speed`?"]);
    watcher.save("rules.toml", &RULES.replace("a.speed", "-a.speed"));
    watcher.assert_says(&["rules.initiative went from a.speed to -a.speed", "Favours Team B"]);

    watcher.save("game.toml", &GAME.replace("sheets/", "later/"));
    watcher.assert_says(&["there is no such file"]);
    std::fs::create_dir(watcher.sandbox.path("later")).unwrap();
    watcher.save("later/heroes.csv", "name,speed\nfox,1\nox,3\n");
    watcher.assert_says(&["Favours Team A"]);
    watcher.save("later/heroes.csv", "name,speed\nfox,10\nox,3\n");
    watcher.assert_says(&["heroes.fox.speed went from 1 to 10", "Favours Team B"]);
    assert!(!watcher.sandbox.path("reports").exists());
}

#[test]
fn a_rough_answer_comes_first_and_a_save_or_a_signal_interrupts() {
    let mut watcher = Watcher::start("run --battles 1e12");
    watcher.until("Roughly, so far: Favours Team A");
    watcher.save("sheets/heroes.csv", "name,speed\nfox,5\nox,12\n");
    assert!(watcher.until("Roughly, so far: Favours Team B").contains("Saved:"));

    #[cfg(unix)]
    {
        use std::os::unix::process::ExitStatusExt;
        let kill = format!("kill -INT {}", watcher.child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(watcher.child.wait().unwrap().signal(), Some(2));
    }
}

#[test]
fn no_rough_tournament_is_sharper_than_the_whole() {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(project_file("configs/tutorial")).unwrap().flatten() {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    let watcher = Watcher::start_in(sandbox, "tournament arena.toml --out watched --no-charts");
    let said = watcher.until(WAITING);
    let width = |line: &str| {
        let (low, high) = line.strip_prefix("Brute ")?.strip_suffix('%')?.split_once("% to ")?;
        Some(high.parse::<f64>().ok()? - low.rsplit(' ').next()?.parse::<f64>().ok()?)
    };
    let widths = Vec::from_iter(said.lines().filter_map(width));
    let (whole, rough) = widths.split_last().expect(&said);
    assert!(rough.iter().all(|it| it >= whole), "{said}");

    watcher.sandbox.run("tournament arena.toml --out plain --no-charts");
    assert_eq!(watcher.sandbox.csv_files("watched"), watcher.sandbox.csv_files("plain"));
}
