//! A TOML text's punctuation, which explains syntax errors and foretells the parser's memory.

use crate::diagnostic::{Problem, Span};

/// The parser spends about a kilobyte on a table, and a tenth of that on a value, so a file within
/// the size limit could take gigabytes. The largest file of real definitions stays under this.
const MOST_WEIGHT: usize = 12_000_000;

pub(super) fn check_weight(source: &Span) -> Result<(), Problem> {
    let mut weight = 0;
    let excess = marks(source.text()).find(|(_, mark)| {
        weight += match mark {
            '{' | '.' => 8,
            '[' | ',' | '=' => 2,
            _ => 0,
        };
        weight > MOST_WEIGHT
    });
    let Some((offset, _)) = excess else { return Ok(()) };
    Err(Problem::new("the file has too many tables and values")
        .at(&source.part(offset..offset + 1))
        .help("split it and use `include`, or move definitions to a sheet"))
}

/// The offset of the first bracket that has no partner.
pub(super) fn unclosed_bracket(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (offset, mark) in marks(text) {
        match mark {
            '[' | '{' => open.push(offset),
            ']' | '}' => open.truncate(open.len().saturating_sub(1)),
            _ => {}
        }
    }
    open.first().copied()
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
