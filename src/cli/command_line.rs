//! Commands as text that can be pasted into a shell.

use std::borrow::Cow;

/// Flags that change no number, and whether each takes a value.
const INCIDENTAL: [(&str, bool); 9] = [
    ("--out", true),
    ("--threads", true),
    ("--engine", true),
    ("--shard", true),
    ("--format", true),
    ("--chart-format", true),
    ("--force", false),
    ("--json", false),
    ("--no-charts", false),
];

/// The command that this process was given, without what changes no number.
pub fn of_this_study() -> String {
    essential(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()))
}

fn essential(mut words: impl Iterator<Item = String>) -> String {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match INCIDENTAL.iter().find(|(flag, _)| word.split('=').next() == Some(flag)) {
            Some(&(flag, true)) if word == flag => drop(words.next()),
            Some(_) => {}
            None => kept.push(word),
        }
    }
    joined(&kept)
}

/// `fairfight` and these arguments.
pub fn joined(arguments: &[String]) -> String {
    arguments.iter().fold("fairfight".to_owned(), |line, word| line + " " + &quoted(word))
}

fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_=+.,:/@%".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incidental_flags_go_and_odd_words_are_quoted() {
        let words =
            ["run", "Ann's game.toml", "--out", "x", "--threads=2", "--json", "--seed", "7"];
        let line = essential(words.into_iter().map(String::from));
        assert_eq!(line, r"fairfight run 'Ann'\''s game.toml' --seed 7");
    }
}
