//! What every command prints under its answer: one table, the main notes, and what to do next.

use std::fmt;
use std::path::Path;

use crate::verdicts::Findings;

pub struct Summary {
    paragraphs: Vec<String>,
    /// Whether `--verbose` would show no more.
    is_whole: bool,
}

impl Summary {
    /// `tables` have blank lines between them, and the main one is first.
    pub fn new(findings: &Findings, tables: &str, is_verbose: bool) -> Self {
        let tables = Vec::from_iter(tables.split("\n\n").map(str::trim_end));
        let (shown, notes) = match is_verbose {
            true => (&tables[..], findings.notes.iter().map(String::as_str).collect()),
            false => (&tables[..1], findings.main_notes()),
        };
        let is_whole = (shown.len(), notes.len()) == (tables.len(), findings.notes.len());
        let is_command = |note: &&str| findings.suggestions.iter().any(|it| it.note() == *note);
        let (commands, notes): (Vec<_>, Vec<_>) = notes.into_iter().partition(is_command);
        let next = findings.next.as_ref().map(|next| format!("Next: {next}"));
        let steps = Vec::from_iter(next.as_deref().into_iter().chain(commands));
        let mut paragraphs = vec![shown.join("\n\n"), notes.join("\n"), steps.join("\n")];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Self { paragraphs, is_whole }
    }

    /// The last line, which may be empty.
    pub fn way_to_more(&self, page: Option<&Path>) -> String {
        match (page.map(Path::display), self.is_whole) {
            (Some(page), true) => format!("For charts, open {page}"),
            (Some(page), false) => format!("For more, add --verbose or open {page}"),
            (None, false) => "For more, add --verbose.".into(),
            (None, true) => String::new(),
        }
    }
}

/// Each paragraph follows a blank line.
impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.paragraphs.iter().try_for_each(|paragraph| writeln!(out, "\n{paragraph}"))
    }
}
