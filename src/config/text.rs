//! Users' text, made safe and short enough to show.

/// The text with control and text-direction characters written as escapes, so that a terminal
/// shows them and doesn't obey them.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// At most `most` characters, then an ellipsis.
pub(super) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// The text in backticks, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 80))
}

/// "a, b or c", cut short when there are many.
pub(super) fn listed(items: impl IntoIterator<Item = String>, last_link: &str) -> String {
    const MOST: usize = 16;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MOST).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {last_link} {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_become_visible() {
        assert_eq!(printable("a\u{1b}[31m\n\u{9b}\u{202e}é鳞"), r"a\u{1b}[31m\n\u{9b}\u{202e}é鳞");
        assert_eq!(shortened("éééé", 2), "éé…");
    }
}
