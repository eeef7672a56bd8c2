//! TOML syntax, and the causes behind its usual errors.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::disk::ESCAPES;
use super::punctuation;
use crate::diagnostic::{Problem, Problems, Span};
use crate::stats::Sorting;
use crate::value::number::MINUS_SIGNS;
use crate::words::{quoted, shortened};

/// Past this size only the first error is sought: a wrong file can have millions.
const RECOVERY_BYTES: usize = 1 << 18;

/// The document, or `None` with its syntax errors noted.
pub(super) fn parse<'a>(source: &'a Span, problems: &mut Problems) -> Option<Spanned<DeValue<'a>>> {
    let text = source.text();
    problems.keep(punctuation::check_weight(source))?;
    let mut errors = match DeTable::parse(text) {
        Ok(table) => return Some(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(_) if text.len() <= RECOVERY_BYTES => DeTable::parse_recoverable(text).1,
        Err(first) => vec![first],
    };
    errors.sort_on(|error| error.span().map(|span| span.start));
    let unclosed = punctuation::unclosed_bracket(text);
    let mut explained_to = None;
    for error in errors {
        let range = error.span().unwrap_or(0..0);
        let start = text.floor_char_boundary(range.start);
        if Some(start) <= explained_to || problems.is_full() {
            continue;
        }
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let end_before =
            |next: &str| text[start..].find(next).map_or(text.len(), |length| start + length);
        // What follows an unclosed bracket is read as part of it, so its errors mean nothing.
        if let Some(bracket) = unclosed.filter(|&bracket| bracket < line_start) {
            if Some(bracket) > explained_to {
                let problem = Problem::new("this bracket is never closed")
                    .at(&source.part(bracket..bracket + 1));
                problems.add(problem.help("add the closing one after the last item"));
            }
            break;
        }
        let line = source.part(line_start..end_before("\n"));
        problems.add(cause(&line, &source.part(range), error.message()));
        // A line's later errors follow from its first, and a table's from its header's.
        explained_to = Some(end_before(if line.text().starts_with('[') { "\n[" } else { "\n" }));
    }
    None
}

/// The value of a line such as `values = 40..50:2`, even in brackets.
fn bare_range(line: &str) -> Option<&str> {
    let value = line.split_once('=')?.1.split('#').next()?.trim().trim_matches(['[', ']', ' ']);
    let is_numeric = value.bytes().all(|byte| byte.is_ascii_digit() || b"+-.:".contains(&byte));
    (is_numeric && value.contains("..")).then_some(value)
}

/// The parser's error, in terms of what the writer probably did.
fn cause(line: &Span, span: &Span, message: &str) -> Problem {
    let text = line.text();
    let stray = |wanted: &[char]| {
        let (start, found) =
            punctuation::marks(text).find(|(_, character)| wanted.contains(character))?;
        Some(line.part(start..start + found.len_utf8()))
    };
    let explain = |span: &Span, title: &str, help: &str| Problem::new(title).at(span).help(help);
    if let Some(quote) = stray(&['“', '”', '‘', '’', '„', '«', '»']) {
        return explain(
            &quote,
            "curly quotes are not TOML quotes",
            "a word processor puts these in; type straight ones: \"",
        );
    }
    if let Some(minus) = stray(&MINUS_SIGNS) {
        return explain(&minus, "this dash is not a minus sign to TOML", "type a plain hyphen: -");
    }
    if text.trim_start().starts_with("```") {
        return explain(line, "a Markdown code fence is not TOML", "delete this line");
    }
    if text.trim_start().starts_with("//") || text.trim_start().starts_with(';') {
        return explain(line, "this is not a TOML comment", "start a comment with `#`");
    }
    if message.starts_with("duplicate key") {
        let title = format!("{} is defined twice", quoted(span.text()));
        return explain(span, &title, "rename or remove one of the two");
    }
    let is_header = text.trim_start().starts_with('[');
    if let Some(range) = bare_range(text) {
        return explain(
            span,
            "a range needs quotes",
            &format!("write \"{}\"", shortened(range, 60)),
        );
    }
    if let Some(percent) = stray(&['%']).filter(|_| !is_header) {
        return explain(
            &percent,
            "a value cannot be a percentage",
            "attributes and effects are whole numbers, and rates are fractions such as 0.45",
        );
    }
    if let Some(colon) = stray(&[':']).filter(|_| !is_header) {
        return explain(
            &colon,
            "TOML puts `=` between a key and its value, not `:`",
            "write key = value, and put text in quotes",
        );
    }
    if let Some(bracket) = stray(&['(']).filter(|_| !is_header) {
        return explain(
            &bracket,
            "TOML has no round brackets",
            "write a list in square ones: [-10, -20, 0, 0]",
        );
    }
    let problem = Problem::new(message).at(span);
    let (key, value) = text
        .split_once('=')
        .map_or((text.trim(), None), |(key, value)| (key.trim(), Some(value.trim())));
    let is_bare = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.[]".contains(&byte))
    };
    let decimal_comma = |value: &str| {
        value.split_once(',').is_some_and(|(whole, rest)| {
            whole.parse::<i32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    match value {
        None if is_header && key.ends_with(']') && !is_bare(key) && !key.contains('"') => {
            let (section, name) =
                key.trim_matches(['[', ']']).split_once('.').unwrap_or(("heroes", "NAME"));
            let help = format!("write [{}.\"{}\"]", shortened(section, 20), shortened(name, 60));
            explain(
                span,
                "a name with spaces, apostrophes or letters beyond A to Z needs quotes",
                &help,
            )
        }
        Some("") => explain(
            line,
            &format!("{} has no value", quoted(key)),
            "give it one, or delete the line",
        ),
        Some(value) if decimal_comma(value) => explain(
            span,
            "a number cannot have a comma",
            "write decimals with a dot, thousands with no separator, and lists in square brackets",
        ),
        Some(value) if ["true", "false"].contains(&value.to_lowercase().as_str()) => explain(
            span,
            "`true` and `false` are in lower case",
            &format!("write {}", value.to_lowercase()),
        ),
        Some(value) if value.contains('\\') => problem.help(ESCAPES),
        _ if message.contains("quoted") => {
            explain(span, "text needs quotes", &format!("write \"{}\"", shortened(span.text(), 60)))
        }
        _ if message.starts_with("invalid basic string") => {
            explain(span, "a quote is not closed", "end the text with \" on the same line")
        }
        _ if message.contains("recursion") => {
            explain(span, "keys or brackets are nested too deep", "check that it is the right file")
        }
        _ => problem,
    }
}
