//! The names of heroes, powers, equipment, statuses and members.

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;
use crate::model::Power;
use crate::words::{printable, quoted};

/// The empty list.
pub(crate) const NONE: &str = "none";
const LONGEST: usize = 256;
/// What people join names with. Lists are kept joined by the first.
pub(super) const JOINTS: [char; 4] = ['+', ',', ';', '\n'];
const END_OF_QUOTED: &str = "\"+";
/// A name with more joints or dots than this is found only in quotes.
const MOST_JOINTS: usize = 16;

/// The kinds of thing that have definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Section {
    Powers,
    Equipment,
    Heroes,
    Statuses,
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Powers, Self::Equipment, Self::Heroes, Self::Statuses];

    pub fn key(self) -> &'static str {
        ["powers", "equipment", "heroes", "statuses"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["power", "equipment", "hero", "status"][self as usize]
    }
}

/// One spelling for names that look alike: composed accents, plain spaces, straight apostrophes.
pub(crate) fn normal(name: &str) -> String {
    if name.is_ascii() {
        return name.trim().into();
    }
    let plain = |character| match character {
        '\u{2019}' => '\'',
        '\u{a0}' => ' ',
        other => other,
    };
    name.trim().nfc().map(plain).collect()
}

/// The normal form of a name that something is being given.
pub(crate) fn checked(name: &str) -> Result<String, Problem> {
    let name = normal(name);
    let is_hidden = |character: &char| {
        !character.is_ascii_graphic() && printable(&character.to_string()).starts_with('\\')
    };
    let fault = if name.is_empty() {
        "a name cannot be empty".to_owned()
    } else if let Some(bad) = name.chars().find(is_hidden) {
        format!("the name {} cannot contain {}", quoted(&name), quoted(&bad.to_string()))
    } else if name.contains(END_OF_QUOTED) {
        format!(
            "the name {} cannot contain `{END_OF_QUOTED}`, which ends a name in a list",
            quoted(&name)
        )
    } else if name.chars().count() > LONGEST {
        format!("a name can have at most {LONGEST} characters")
    } else if [NONE, Power::UNARMED].iter().any(|word| word.eq_ignore_ascii_case(&name)) {
        let problem = Problem::new(format!("the name {} is reserved", quoted(&name)));
        return Err(problem.help("choose another: `none` is the empty list, and `unarmed` is what a hero without powers uses"));
    } else {
        return Ok(name);
    };
    Err(Problem::new(fault).help("a name is one line of printable characters"))
}

/// The names in a list as [`joined`] writes it: `none`, `sword` or `"sword +1"+shield`.
pub(crate) fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(list).filter(|list| *list != NONE);
    std::iter::from_fn(move || {
        let name;
        (name, rest) = match rest?.strip_prefix('"') {
            Some(text) => match text.split_once(END_OF_QUOTED) {
                Some((name, rest)) => (name, Some(rest)),
                None => (text.strip_suffix('"').unwrap_or(text), None),
            },
            None => rest?.split_once('+').map_or((rest?, None), |(name, rest)| (name, Some(rest))),
        };
        Some(name)
    })
}

pub(crate) fn joined(names: &[impl AsRef<str>]) -> String {
    let names: Vec<_> = names.iter().map(|name| quoted_if(name.as_ref(), &JOINTS)).collect();
    if names.is_empty() { NONE.to_owned() } else { names.join("+") }
}

/// A name as one step of a path.
pub(crate) fn in_path(name: &str) -> String {
    quoted_if(name, &['.', '='])
}

fn quoted_if(name: &str, special: &[char]) -> String {
    if name.contains(special) || name.starts_with('"') {
        format!("\"{name}\"")
    } else {
        name.into()
    }
}

/// Where `text` has one of `marks`, outside any name in quotes.
pub(crate) fn marks_in<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = usize> {
    let (mut skip_to, mut may_open) = (0, true);
    text.char_indices().filter_map(move |(at, character)| {
        if at < skip_to {
            return None;
        }
        let is_joint = |next: char| marks.contains(&next) || JOINTS.contains(&next) || next == '.';
        if character == '"' && may_open {
            let inside = &text[at + 1..text.ceil_char_boundary(at + 4 * LONGEST + 2)];
            let mut quotes = inside.match_indices('"').map(|(length, _)| at + length + 2);
            let close =
                quotes.find(|&end| text[end..].trim_start().chars().next().is_none_or(is_joint));
            skip_to = close.unwrap_or(0);
        }
        may_open = is_joint(character) || (may_open && character == ' ');
        marks.contains(&character).then_some(at)
    })
}

/// The values of an axis, among which a name in quotes may have commas.
pub(crate) fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = marks_in(text, &[',']).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The name that `text` starts with, and where it ends: at one of `marks`, or with the text.
/// Shells and spreadsheets drop quotes, so one that `is_known` needs none.
pub(crate) fn first(
    text: &str,
    marks: &[char],
    is_known: &dyn Fn(&str) -> bool,
) -> (String, usize) {
    let readings = |end: usize| {
        let typed = normal(&text[..end]);
        let inside = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map(normal);
        [inside.unwrap_or(typed.clone()), typed].map(|name| (name, end))
    };
    let near = &text[..text.floor_char_boundary(4 * LONGEST + 2)];
    let ends = near.match_indices(marks).take(MOST_JOINTS).map(|(at, _)| at).chain([near.len()]);
    let [plain, _] = readings(marks_in(text, marks).next().unwrap_or(text.len()));
    ends.flat_map(readings).filter(|(name, _)| is_known(name)).last().unwrap_or(plain)
}

/// The names in a list as people type it, or `None` if one is empty. It stops after `most`.
pub(crate) fn typed_list(
    text: &str,
    most: usize,
    is_known: &dyn Fn(&str) -> bool,
) -> Option<Vec<String>> {
    let read = |is_known: &dyn Fn(&str) -> bool| {
        let (mut names, mut rest) = (Vec::new(), text);
        while !rest.is_empty() && names.len() <= most {
            let (name, end) = first(rest, &JOINTS, is_known);
            names.push(Some(name).filter(|name| !name.is_empty())?);
            rest = match rest[end..].strip_prefix('+') {
                // `Fire+` is not `Fire`.
                Some(rest) => Some(rest).filter(|rest| !rest.is_empty())?,
                None => rest[end..].trim_start_matches([',', ';', '\n', '\r', ' ']),
            };
        }
        Some(names)
    };
    let plain = read(&|_| false).filter(|names| names.iter().all(|name| is_known(name)));
    plain.or_else(|| read(is_known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_one() {
        assert_eq!(normal(" Zoe\u{308}\u{a0}O\u{2019}Neil "), "Zoë O'Neil");
    }

    const ODD: [&str; 10] = [
        "हनुमान्",
        "Dr. Quill",
        "sword +1",
        "Fire+",
        "a, b",
        "\"Ace\"",
        "\"Ace\", Jr.",
        "6\" nail",
        "x=y\\",
        "Glim♀",
    ];

    #[test]
    fn any_printable_character_is_allowed() {
        for name in ODD {
            assert_eq!(checked(name).unwrap(), name);
        }
        for name in
            ["", "a\nb", "\u{1b}[0m", "a\u{202e}", "a\"+b", "None", "unarmed", &"x".repeat(257)]
        {
            assert!(checked(name).is_err(), "{name}");
        }
    }

    #[test]
    fn every_list_of_odd_names_comes_back_with_or_without_quotes() {
        for pair in ODD.iter().flat_map(|one| ODD.map(|other| [one.to_string(), other.into()])) {
            let list = joined(&pair);
            assert_eq!(Vec::from_iter(split(&list)), pair);
            for typed in [list, pair.join(", "), pair.join("+")] {
                assert_eq!(
                    typed_list(&typed, 9, &|name| ODD.contains(&name)).unwrap(),
                    pair,
                    "{typed}"
                );
            }
        }
    }

    #[test]
    fn a_joint_parts_names_wherever_it_can() {
        let read = |text| typed_list(text, 9, &|name| ["a", "b", "a+b"].contains(&name));
        assert_eq!(read("a+b;\n\"a+b\",").unwrap(), ["a", "b", "a+b"]);
        assert_eq!(read("a+"), None);
    }
}
