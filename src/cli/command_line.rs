//! Commands as text that can be pasted into a shell.

use std::borrow::Cow;
use std::path::Path;

/// Flags that change no number, and whether each takes a value.
const INCIDENTAL: &[(&str, bool)] = &[
    ("--out", true),
    ("--threads", true),
    ("--engine", true),
    ("--time", true),
    ("--shard", true),
    ("--format", true),
    ("--chart-format", true),
    ("--verbose", false),
    ("--excel", false),
    ("--force", false),
    ("--json", false),
    ("--no-charts", false),
    ("--watch", false),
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

/// `fairfight` and these arguments, for this platform's shell.
pub fn joined(arguments: &[String]) -> String {
    let quoted = if cfg!(windows) { for_windows } else { for_posix };
    arguments.iter().fold("fairfight".to_owned(), |line, word| line + " " + &quoted(word))
}

/// A path as an argument that cannot be taken for a flag.
pub fn path(path: &Path) -> String {
    let is_flag = path.to_string_lossy().starts_with('-');
    Path::new(if is_flag { "." } else { "" }).join(path).display().to_string()
}

fn is_plain(word: &str, harmless: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || harmless.contains(c))
}

fn for_posix(word: &str) -> Cow<'_, str> {
    // zsh expands a word that starts with `=`.
    if is_plain(word, "-_=+.,:/@%") && !word.starts_with('=') {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// Double quotes serve both PowerShell and cmd. What is not safe in them gets PowerShell's own.
fn for_windows(word: &str) -> Cow<'_, str> {
    if is_plain(word, r"-_=+.:/\") {
        word.into()
    } else if word.contains(['$', '`', '“', '”', '„']) {
        let is_quote = |character| "'‘’‚‛".contains(character);
        let doubled =
            word.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(is_quote(c))));
        format!("'{}'", String::from_iter(doubled)).into()
    } else {
        // To the program, a backslash before a quote is an escape.
        let parts = word.split('"').map(|part| {
            let backslashes = &part[part.trim_end_matches('\\').len()..];
            format!("\"{part}{backslashes}\"")
        });
        String::from_iter(parts).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incidental_flags_go() {
        let words = ["run", "a.toml", "--out", "x", "--threads=2", "--json", "--seed", "7"];
        assert_eq!(essential(words.into_iter().map(String::from)), "fairfight run a.toml --seed 7");
    }

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (word, posix, windows) in [
            ("a.b=-1..2:1", "a.b=-1..2:1", "a.b=-1..2:1"),
            ("a=1,2", "a=1,2", r#""a=1,2""#),
            ("Ann's game.toml", r"'Ann'\''s game.toml'", r#""Ann's game.toml""#),
            (r"C:\games\a.toml", r"'C:\games\a.toml'", r"C:\games\a.toml"),
            (r"my games\", r"'my games\'", r#""my games\\""#),
            (r#"h."Dr. Q".s=1"#, r#"'h."Dr. Q".s=1'"#, r#""h.""Dr. Q"".s=1""#),
            ("Ke$ha's", r"'Ke$ha'\''s'", "'Ke$ha''s'"),
            ("", "''", r#""""#),
        ] {
            assert_eq!([for_posix(word), for_windows(word)], [posix, windows]);
        }
    }
}
