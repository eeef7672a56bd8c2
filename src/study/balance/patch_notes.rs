//! `patch.md`: patch notes that can be pasted.

use crate::patch::Copies;
use crate::setting::pattern;
use crate::table::{GoalRow, PatchRow};
use crate::verdicts::Findings;
use crate::words::{number, printable};

pub fn markdown(
    findings: &Findings,
    patch: &[PatchRow],
    goals: &[GoalRow],
    caveat: Option<String>,
    unwritten_goal: Option<[String; 3]>,
    copies: &Copies,
) -> String {
    let mut lines = vec![
        format!("# Patch notes: {}", literal(&findings.title)),
        String::new(),
        literal(&findings.verdict),
    ];
    let (mut section, mut owner) = (String::new(), String::new());
    for row in patch {
        let [top, name, key] = parts(&row.path);
        if top != section {
            let (initial, rest) = top.split_at(1);
            lines.extend([
                String::new(),
                format!("## {}{rest}", initial.to_uppercase()),
                String::new(),
            ]);
            (section, owner) = (top, String::new());
        }
        let change = format!("{} {} → {}", literal(&key), number(row.old), number(row.new));
        match lines.last_mut() {
            Some(line) if !name.is_empty() && name == owner => *line += &format!(", {change}"),
            _ if name.is_empty() => lines.push(format!("- {change}")),
            _ => lines.push(format!("- **{}**: {change}", literal(&name))),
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
        let [before, after] = row.figures();
        let met = match (row.met, row.is_unconfirmed()) {
            (true, _) => "yes",
            (false, true) => "unconfirmed",
            (false, false) => "**no**",
        };
        format!(
            "| {} | {} | {before} | {after} | {met} |",
            literal(&row.title()),
            row.goal().range()
        )
    }));
    lines.extend(caveat.map(|caveat| format!("\n{caveat}")));
    if let Some(goal) = unwritten_goal {
        lines.push(format!(
            "\nSo that `fairfight verify` checks the default goal too, add it to the end of the \
             scenario:\n\n```toml\n[[expect]]\n{}\n```",
            goal.join("\n")
        ));
    }
    if !copies.by_hand.is_empty() {
        lines.extend(
            [
                "",
                "## Changes to make by hand",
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
fn parts(path: &str) -> [String; 3] {
    let steps = pattern::steps(path);
    let key = (steps.len() - 1).min(if steps[0] == "teams" { 3 } else { 2 });
    [steps[0].clone(), steps[1..key].join("."), steps[key..].join(" ")]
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
