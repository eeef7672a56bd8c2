//! `report.html`: one page that needs no other file, no script and no network.

mod tables;

use crate::Result;
use crate::store::Stored;
use crate::verdicts::Suggestion;
use crate::words::{counted, escaped, printable};

const STYLE: &str = include_str!("style.css");

/// One chart as SVG, laid out for a desktop and for a phone.
pub struct ChartSvgs {
    pub wide: String,
    pub narrow: String,
}

/// Anyone's text, as HTML that shows just that.
fn text(raw: &str) -> String {
    escaped(&printable(raw))
}

fn list(class: &str, items: &[String], suggestions: &[Suggestion]) -> String {
    let item = |item: &String| match suggestions.iter().find(|it| it.note() == *item) {
        Some(it) => format!("<li>{}: <code>{}</code></li>\n", text(&it.purpose), text(&it.command)),
        None => format!("<li>{}</li>\n", item.lines().map(text).collect::<Vec<_>>().join("\n")),
    };
    match items {
        [] => String::new(),
        _ => {
            format!("<ul class=\"{class}\">\n{}</ul>\n", items.iter().map(item).collect::<String>())
        }
    }
}

fn section(id: &str, heading: &str, content: &str) -> String {
    match content {
        "" => String::new(),
        _ => format!("<section id=\"{id}\">\n<h2>{heading}</h2>\n{content}</section>\n"),
    }
}

/// `source` says which battles the page is about.
pub fn write(stored: &Stored, source: &str, figures: &[ChartSvgs]) -> Result<String> {
    let manifest = stored.manifest();
    let findings = &manifest.findings_so_far();
    let (title, command) = (text(&findings.title), manifest.study.command.name());
    let mut warnings = findings.warnings.clone();
    if !manifest.complete {
        warnings
            .insert(0, "These results are unfinished. Run the same command again to go on.".into());
    }
    let alert = match warnings.len() {
        0 => String::new(),
        count => format!(" · <a href=\"#warnings\">{}</a>", counted(count as u64, "warning")),
    };
    let figure = |ChartSvgs { wide, narrow }: &ChartSvgs| {
        format!(
            "<figure>\n<div class=\"wide\">{wide}</div>\n\
             <div class=\"narrow\">{narrow}</div>\n</figure>\n"
        )
    };
    let next = findings.next.iter().map(|next| format!("<p>Next: {}</p>\n", text(next)));
    let body = [
        next.collect(),
        figures.iter().map(figure).collect(),
        section("notes", "Notes", &list("notes", &findings.notes, &findings.suggestions)),
        section("tables", "Tables", &tables::write(stored)?),
        section("warnings", "Warnings", &list("warnings", &warnings, &[])),
        section("reproduce", "Reproduce it", &recipe(stored)),
    ];
    let (verdict, source, body) = (text(&findings.verdict), text(source), body.concat());
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · fairfight {command}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<header>
<p class="kicker">fairfight {command}</p>
<h1>{verdict}</h1>
<p class="source">{source}{alert}</p>
</header>
{body}</main>
</body>
</html>
"#
    ))
}

fn recipe(stored: &Stored) -> String {
    let manifest = stored.manifest();
    let scenario: Vec<_> = manifest.scenario_toml.lines().map(text).collect();
    format!(
        "<pre class=\"command\">{}</pre>\n\
         <p>Seed {} · fairfight {} · rules version {} · study {}</p>\n\
         <details>\n<summary>The scenario in full</summary>\n<pre>{}</pre>\n</details>\n",
        text(&manifest.command_line),
        manifest.study.seed,
        text(&manifest.program_version),
        manifest.study.rules_version,
        text(&manifest.study_hash),
        scenario.join("\n"),
    )
}
