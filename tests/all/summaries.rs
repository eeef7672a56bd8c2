//! The shape of what is printed: the answer, one table and what to do next; and grouped help.

use crate::support::Sandbox;

const QUICK: &str = "--battles 200 --threads 1 --no-charts --out out --force";

/// Every command, as the script of completions knows them.
fn commands(sandbox: &Sandbox) -> Vec<String> {
    let script = sandbox.ok("completions fish").stdout;
    let names = script.lines().filter_map(|line| line.split_once("needs_command\" -f -a \""));
    let names = names.filter_map(|(_, rest)| rest.split('"').next());
    let names = Vec::from_iter(names.filter(|name| *name != "help").map(String::from));
    assert!(names.len() >= 16, "{names:?}");
    names
}

fn tables(said: &str) -> usize {
    said.split("\n\n").filter(|paragraph| paragraph.starts_with("  ")).count()
}

#[test]
fn every_command_is_in_one_group_and_has_examples() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help").stdout;
    let groups = help.split_once("Options:").unwrap().0;
    for command in commands(&sandbox) {
        assert_eq!(groups.matches(&format!("\n  {command} ")).count(), 1, "{command}: {help}");
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        assert!(help.contains(&format!("\n  fairfight {command}")), "{command}");
        assert!(!help.contains("Options:"), "{help}");
    }
}

#[test]
fn flags_are_grouped_with_the_question_first() {
    let help = Sandbox::new().ok("help tune").stdout;
    let order = ["What to ask:", "  --vary", "Who plays:", "--size", "How long to play:", "--seed"];
    let places = order.map(|word| help.find(word).unwrap_or_else(|| panic!("{word}: {help}")));
    assert!(places.is_sorted(), "{help}");
}

#[test]
fn an_answer_is_short_and_has_one_table() {
    let sandbox = Sandbox::new();
    for command in [
        "run squad.toml",
        "sweep duel.toml --vary heroes.titan.agility=50..60:5",
        "compare duel.toml duel.toml --set-new heroes.titan.agility=60",
        "tune duel.toml --vary heroes.titan.agility=50..60",
        "weights duel.toml",
        "robustness duel.toml",
        "tournament squad.toml",
    ] {
        let said = sandbox.run(&format!("{command} {QUICK}")).stdout;
        let answer = said.lines().next().unwrap();
        assert!(answer.matches(". ").count() <= 1 && answer.len() <= 200, "{said}");
        assert!(
            tables(&said) == 1 && said.split("\n\n").nth(1).unwrap().starts_with("  "),
            "{said}"
        );
    }
}

#[test]
fn verbose_shows_the_rest_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    let scenario = sandbox.read("squad.toml") + "\n[[expect]]\nmetric = \"mean_rounds\"\nmax = 2\n";
    sandbox.write("game.toml", scenario);
    let run = |more: &str| {
        let ran =
            sandbox.fails(&format!("run game.toml {QUICK} {more}"), 1, "rounds, and should be");
        (ran, sandbox.manifest("out"))
    };
    let [(short, manifest), (long, same), (json, _)] = ["", "--verbose", "--json"].map(run);
    assert_eq!((tables(&short.stdout), tables(&long.stdout)), (1, 2));
    assert_eq!((&short.stderr, &manifest["findings"]), (&long.stderr, &same["findings"]));
    assert_eq!(manifest["command_line"], same["command_line"]);
    assert!(short.stdout.ends_with("For more, add --verbose.\n"), "{short:#?}");
    assert!(!short.stdout.contains("comebacks") && !long.stdout.contains("add --verbose"));
    for note in json.json()["notes"].as_array().unwrap() {
        assert!(long.stdout.contains(note.as_str().unwrap()), "{note}");
    }
}

#[test]
fn a_flat_sweep_quotes_the_middle_of_its_scores() {
    let sandbox = Sandbox::new();
    let vary = "--vary rules.start_distance=40..60:5 --battles 3k --no-charts --json";
    let json = sandbox.ok(&format!("sweep duel.toml {vary}")).json();
    let rows = json["summary"].as_array().unwrap();
    let scores = || rows.iter().map(|row| row["score_a"].as_f64().unwrap());
    let (least, most) = (scores().fold(1.0, f64::min), scores().fold(0.0, f64::max));
    let middle = format!("stays near {:.1}%", 50.0 * (least + most));
    assert!(most - least > 0.002 && json["verdict"].as_str().unwrap().contains(&middle), "{json}");
}

#[test]
fn no_help_uses_a_word_that_the_glossary_has_replaced() {
    let sandbox = Sandbox::new();
    let texts = commands(&sandbox).into_iter().map(|command| format!("{command} --help"));
    for arguments in texts.chain(["--help".into(), "schema".into()]) {
        let said = sandbox.ok(&arguments).stdout.replace("--max-entrants", "").to_lowercase();
        let is_old =
            |word: &&str| ["super", "entrant", "expectation"].contains(&word.trim_end_matches('s'));
        assert_eq!(said.split(|it: char| !it.is_alphabetic()).find(is_old), None, "{arguments}");
    }
}
