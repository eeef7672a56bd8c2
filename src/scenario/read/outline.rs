//! A glance at a TOML text's punctuation, to refuse what would take too much memory to parse.

use crate::diagnostic::{Problem, Span};

/// A scenario needs six levels.
const DEEPEST: i64 = 32;
/// The parser spends about a kilobyte on a table, and a tenth of that on a value. The largest
/// file of real definitions stays under this many values' worth.
const MOST_WEIGHT: usize = 12_000_000;

pub(super) fn check(source: &Span) -> Result<(), Problem> {
    let (mut depth, mut weight) = (0, 0);
    for (offset, mark) in marks(source.text()) {
        depth = (depth + nesting(mark)).max(0);
        weight += match mark {
            '{' | '.' => 8,
            '[' | ',' | '=' => 2,
            _ => 0,
        };
        let (title, help) = if depth > DEEPEST {
            (
                format!("brackets are nested more than {DEEPEST} deep"),
                "look for brackets that are not closed",
            )
        } else if weight > MOST_WEIGHT {
            (
                "the file has too many tables and values".to_owned(),
                "split it and use `include`, or move definitions to a sheet",
            )
        } else {
            continue;
        };
        return Err(Problem::new(title).at(&source.part(offset..offset + 1)).help(help));
    }
    Ok(())
}

/// The offset of the first bracket that has no partner.
pub(super) fn unclosed_bracket(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (offset, mark) in marks(text) {
        match nesting(mark) {
            1 => open.push(offset),
            -1 => open.truncate(open.len().saturating_sub(1)),
            _ => {}
        }
    }
    open.first().copied()
}

fn nesting(mark: char) -> i64 {
    i64::from(matches!(mark, '[' | '{')) - i64::from(matches!(mark, ']' | '}'))
}

/// The characters outside strings and comments, with their offsets.
pub(super) fn marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[offset..];
            match rest.chars().next()? {
                '#' => offset += rest.find('\n').unwrap_or(rest.len()),
                '"' | '\'' => offset += string_length(rest.as_bytes()),
                mark => {
                    offset += mark.len_utf8();
                    return Some((offset - mark.len_utf8(), mark));
                }
            }
        }
    })
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &[u8]) -> usize {
    let quote = text[0];
    let fence = if text.starts_with(&[quote; 3]) { &text[..3] } else { &text[..1] };
    let mut index = fence.len();
    while index < text.len() {
        match text[index] {
            b'\n' if fence.len() == 1 => return index,
            b'\\' if quote == b'"' && text.get(index + 1) != Some(&b'\n') => index += 1,
            // A long string may end in one or two quotes of its own.
            _ if text[index..].starts_with(fence) => {
                return index
                    + text[index..]
                        .iter()
                        .take(2 * fence.len() - 1)
                        .take_while(|&&byte| byte == quote)
                        .count();
            }
            _ => {}
        }
        index += 1;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_hold_no_marks() {
        let text = "a=\"[\\\"[\" # [\nb='\\'[\"\"\"\n[\"\"\"\"]é\"[\n}";
        assert_eq!(marks(text).map(|(_, mark)| mark).collect::<String>(), "a= \nb=[]é\n}");
    }
}
