//! The names of heroes, powers, equipment and members.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::problem::Problem;
use crate::model::Power;
use crate::words::quoted;

/// The empty list.
pub(super) const NONE: &str = "none";
const LONGEST: usize = 256;

/// The three kinds of thing that have definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Section {
    Powers,
    Equipment,
    Heroes,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Powers, Self::Equipment, Self::Heroes];

    pub fn key(self) -> &'static str {
        ["powers", "equipment", "heroes"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["power", "equipment", "hero"][self as usize]
    }
}

/// One spelling for names that look alike: composed accents, plain spaces, straight apostrophes.
pub(super) fn normal(name: &str) -> String {
    let plain = |character| match character {
        '\u{2019}' => '\'',
        '\u{a0}' => ' ',
        other => other,
    };
    name.trim().nfc().map(plain).collect()
}

/// The normal form of a name that something is being given.
pub(super) fn checked(name: &str) -> Result<String, Problem> {
    let name = normal(name);
    // Persian and the Indic scripts spell with the two joiners.
    let allowed =
        |c: char| c.is_alphanumeric() || is_combining_mark(c) || " '_-\u{200c}\u{200d}".contains(c);
    let fault = if name.is_empty() {
        "a name cannot be empty".to_owned()
    } else if let Some(bad) = name.chars().find(|&character| !allowed(character)) {
        format!("the name {} cannot contain {}", quoted(&name), quoted(&bad.to_string()))
    } else if name.chars().count() > LONGEST {
        format!("a name can have at most {LONGEST} characters")
    } else if [NONE, Power::UNARMED].iter().any(|word| word.eq_ignore_ascii_case(&name)) {
        let problem = Problem::new(format!("the name {} is reserved", quoted(&name)));
        return Err(problem.help("choose another: `none` is the empty list, and `unarmed` is what a hero without powers uses"));
    } else {
        return Ok(name);
    };
    Err(Problem::new(fault).help("a name is letters, digits, spaces, apostrophes, `_` and `-`"))
}

/// The names in `none`, `sword` or `sword+shield`.
pub(super) fn split(list: &str) -> impl Iterator<Item = &str> {
    list.split('+').filter(move |_| list != NONE)
}

pub(super) fn joined(names: &[String]) -> String {
    if names.is_empty() { NONE.to_owned() } else { names.join("+") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_one() {
        assert_eq!(normal(" Zoe\u{308}\u{a0}O\u{2019}Neil "), "Zoë O'Neil");
    }

    #[test]
    fn any_script_is_allowed_but_no_syntax() {
        for name in ["हनुमान्", "孫悟空", "Iron Maiden_2", "-", "7"] {
            assert_eq!(checked(name).unwrap(), name);
        }
        for name in [
            "",
            "=A1",
            "a+b",
            "a.b",
            "a,b",
            "../x",
            "@x",
            "\u{1b}[0m",
            "a\u{202e}",
            "None",
            "unarmed",
            &"x".repeat(257),
        ] {
            assert!(checked(name).is_err(), "{name}");
        }
    }
}
