//! Users' text, made safe and short enough to show.

use super::listing;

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

pub(crate) fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        // XML forbids these two.
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Text that is safe inside an HTML or SVG element or a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")]
        .iter()
        .fold(text.to_owned(), |text, (character, entity)| text.replace(*character, entity))
}

/// At most `most` characters, then an ellipsis.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// The text in backticks, for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 80))
}

/// How many items a message lists before "and 7 more".
pub(crate) const MOST_LISTED: usize = 16;

/// "`a`, `b` and `c`".
pub(crate) fn all_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    listing(words.into_iter().map(Quoted), MOST_LISTED)
}

/// "`a`, `b` or `c`".
pub(crate) fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    super::prose::listing_with("or", words.into_iter().map(Quoted), MOST_LISTED)
}

/// Puts off quoting, as a list may have a million words and show a few.
struct Quoted<'a>(&'a str);

impl From<Quoted<'_>> for String {
    fn from(word: Quoted) -> Self {
        quoted(word.0)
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

    #[test]
    fn markup_is_escaped_once() {
        assert_eq!(escaped("<a b='&lt;\">"), "&lt;a b=&#39;&amp;lt;&quot;&gt;");
    }
}
