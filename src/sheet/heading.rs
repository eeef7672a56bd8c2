//! Headings as people write them.

use std::fmt;

use super::row::{Cell, Row};
use crate::diagnostic::column_letters;
use crate::value::name;
use crate::value::number::MINUS_SIGNS;

const PLUS_SIGNS: [char; 3] = ['+', '±', '＋'];
const SCALING_SIGNS: [char; 6] = ['%', '％', '‰', '×', '÷', '^'];

/// A heading taken apart. Case, spacing, plain punctuation and a unit in brackets are dropped.
pub(crate) struct Parts {
    pub words: Vec<String>,
    /// `STR+` is something added to strength, and not strength.
    pub adds: bool,
    /// `STR %` and `-STR` are neither strength nor something to add to it as it stands.
    pub scales: bool,
}

impl Parts {
    pub fn of(heading: &str) -> Self {
        let (start, unit) = heading.split_at(heading.find(['(', '[']).unwrap_or(heading.len()));
        // In `(0-100)` and `(1+)`, the signs belong to the numbers.
        let unit = if unit.contains(|c: char| c.is_ascii_digit()) { "" } else { unit };
        let has = |signs: &[char]| start.contains(signs) || unit.contains(signs);
        let is_minus = |c| c == '-' || MINUS_SIGNS.contains(&c);
        let ends = [start.trim(), unit.trim_matches(['(', ')', '[', ']', ' '])];
        let subtracts =
            ends.iter().any(|text| text.starts_with(is_minus) != text.ends_with(is_minus))
                || ends[1].chars().eq(['-']);
        let adds = has(&PLUS_SIGNS);
        Self { words: words(start), adds, scales: has(&SCALING_SIGNS) || (subtracts && !adds) }
    }
}

pub(crate) fn words(text: &str) -> Vec<String> {
    let text = name::normal(text);
    let words = text.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Also parts `BaseStr` and `Type1`, which is only safe for a suggestion.
pub(crate) fn finer_words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, character) in [' '].into_iter().chain(text.chars()).zip(text.chars()) {
        if (before.is_lowercase() && character.is_uppercase())
            || before.is_numeric() != character.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    words(&spaced)
}

/// How a scenario names a column: by its heading, or by its place, as `$C` or `$3`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heading {
    text: String,
    place: Option<usize>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let place = text.strip_prefix('$').and_then(|place| match place.parse::<usize>() {
            Ok(number) => number.checked_sub(1),
            Err(_) => column_of_letters(place),
        });
        Self { text: plain(text), place }
    }

    /// The shortest way to name one column of `header`.
    pub fn of(header: &Row, column: usize) -> Self {
        let by_text = Self::new(header.get(column));
        if by_text.find(header) == [column] {
            by_text
        } else {
            Self::new(&format!("${}", column_letters(column)))
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The columns of `header` that it names. Case matters only where it tells two apart.
    pub fn find(&self, header: &Row) -> Vec<usize> {
        let those = |fits: &dyn Fn(&Cell) -> bool| -> Vec<_> {
            header.distinct().filter(|cell| fits(cell)).map(|cell| cell.column).collect()
        };
        let lower = self.text.to_lowercase();
        let mut found = those(&|cell| plain(&cell.text).to_lowercase() == lower);
        if found.len() > 1 {
            let exact = those(&|cell| plain(&cell.text) == self.text);
            found = if exact.is_empty() { found } else { exact };
        }
        found.extend(self.place.filter(|_| found.is_empty()));
        found
    }

    /// As [`Self::find`], with the columns of all that is nested under it.
    pub fn find_with_parts(&self, header: &Row) -> Vec<usize> {
        let start = format!("{}.", self.text.to_lowercase());
        let parts = header.cells.iter().filter(|_| header.has_paths);
        let parts = parts.filter(|cell| plain(&cell.text).to_lowercase().starts_with(&start));
        self.find(header).into_iter().chain(parts.map(|cell| cell.column)).collect()
    }

    pub fn is_place(&self) -> bool {
        self.place.is_some()
    }
}

/// As a TOML string.
impl fmt::Display for Heading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        toml::Value::from(self.text.as_str()).fmt(out)
    }
}

/// From 0: A to Z, then AA.
pub(super) fn column_of_letters(letters: &str) -> Option<usize> {
    let is_sound = letters.len() <= 3 && letters.bytes().all(|byte| byte.is_ascii_uppercase());
    let number = || letters.bytes().fold(0, |sum, byte| sum * 26 + usize::from(byte - b'@'));
    is_sound.then(number)?.checked_sub(1)
}

/// A heading may be wrapped inside its cell.
fn plain(text: &str) -> String {
    name::normal(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_signs_that_change_a_heading_count() {
        for (headings, adds, scales) in [
            (
                &["Str.", "STR:", "Strength*", "Str (0-99)", "- Str -", "Str-ength"][..],
                false,
                false,
            ),
            (&["STR+", "+ Str", "Str (+/-)", "Str +/-", "±STR"], true, false),
            (&["STR %", "Str (%)", "-STR", "STR−", "Str (-)", "Str ×"], false, true),
        ] {
            for heading in headings {
                let parts = Parts::of(heading);
                assert_eq!((parts.adds, parts.scales), (adds, scales), "{heading}");
            }
        }
    }

    #[test]
    fn a_place_is_a_letter_or_a_number() {
        let places =
            ["$A", "$AB", "$3", "$0", "$", "$hp", "HP"].map(|text| Heading::new(text).place);
        assert_eq!(places, [Some(0), Some(27), Some(2), None, None, None, None]);
    }
}
