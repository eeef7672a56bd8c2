//! `patch.md`: patch notes that can be pasted.

use crate::patch::Copies;
use crate::table::{GoalRow, PatchRow};
use crate::verdicts::Findings;
use crate::words::{number, printable};

pub fn markdown(
    findings: &Findings,
    patch: &[PatchRow],
    goals: &[GoalRow],
    copies: &Copies,
) -> String {
    let mut lines = vec![
        format!("# Patch notes: {}", literal(&findings.title)),
        String::new(),
        literal(&findings.verdict),
    ];
    let (mut section, mut owner) = ("", "");
    for row in patch {
        let (top, name, key) = parts(&row.path);
        if top != section {
            let (initial, rest) = top.split_at(1);
            lines.extend([
                String::new(),
                format!("## {}{rest}", initial.to_uppercase()),
                String::new(),
            ]);
            (section, owner) = (top, "");
        }
        let change = format!(
            "{} {} → {}",
            literal(&key.replace('.', " ")),
            number(row.old),
            number(row.new)
        );
        match lines.last_mut() {
            Some(line) if !name.is_empty() && name == owner => *line += &format!(", {change}"),
            _ if name.is_empty() => lines.push(format!("- {change}")),
            _ => lines.push(format!("- **{}**: {change}", literal(name.trim_matches('"')))),
        }
        owner = name;
    }
    lines.extend(
        [
            "",
            "## Goals",
            "",
            "| goal | bounds | before | after | met |",
            "| --- | --- | --: | --: | --- |",
        ]
        .map(String::from),
    );
    lines.extend(goals.iter().map(|row| {
        let [before, after] = [row.before, row.after.estimate].map(|value| row.show(value));
        let met = if row.met { "yes" } else { "**no**" };
        format!("| {} | {} | {before} | {after} | {met} |", literal(&row.title()), row.bounds())
    }));
    if !copies.by_hand.is_empty() {
        lines.extend(
            [
                "",
                "## Cells to change",
                "",
                "| where | setting | new value |",
                "| --- | --- | --: |",
            ]
            .map(String::from),
        );
        lines.extend(copies.by_hand.iter().map(|(place, path, value)| {
            format!("| {} |", [place, path.text(), &value.to_string()].map(literal).join(" | "))
        }));
    }
    lines.join("\n") + "\n"
}

/// A path's section, the name that follows if there is one, and the rest.
fn parts(path: &str) -> (&str, &str, &str) {
    let (section, rest) = path.split_once('.').unwrap_or((path, ""));
    let mut is_quoted = false;
    let mut dots = rest.char_indices().filter(|&(_, character)| {
        is_quoted ^= character == '"';
        character == '.' && !is_quoted
    });
    match dots.nth(usize::from(section == "teams")) {
        Some((dot, _)) => (section, &rest[..dot], &rest[dot + 1..]),
        None => (section, "", rest),
    }
}

/// Text that Markdown shows as it is.
fn literal(text: &str) -> String {
    let text: Vec<_> = printable(text).chars().collect();
    let is_letter =
        |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|it| it.is_alphanumeric());
    let escaped = text.iter().enumerate().flat_map(|(at, &character)| {
        let is_inside_a_word =
            character == '_' && is_letter(at.checked_sub(1)) && is_letter(Some(at + 1));
        ("\\`*_[]<>|#&~".contains(character) && !is_inside_a_word)
            .then_some('\\')
            .into_iter()
            .chain([character])
    });
    escaped.collect()
}
