//! What each setting may hold, and the reading of one value from text.

use std::ops::RangeInclusive;

use super::name::{self, Section};
use super::number::parse_number;
use super::problem::Problem;
use super::suggest::closest;
use super::value::Value;
use crate::model::limits::{MAX_DURATION, POWERS_A_SUPER};
use crate::words::{any_of, quoted};

pub(crate) const PERMANENT: &str = "permanent";
const ALIASES: [(&str, &str); 3] = [("enemy", "enemies"), ("ally", "allies"), ("aoe", "multiple")];

/// Whether a section defines a name.
type Defined<'a> = &'a dyn Fn(Section, &str) -> bool;

/// The limit for equipment is far past any real list, and keeps lists of lists small.
pub(super) fn longest_list(section: Section) -> usize {
    if section == Section::Powers { POWERS_A_SUPER } else { 1024 }
}

/// The type and limits of a setting.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Whole(RangeInclusive<i32>),
    Real(RangeInclusive<f32>),
    Flag,
    Word(&'static [&'static str]),
    /// A number of rounds, or `permanent`.
    Duration,
    Name(Section),
    Names(Section),
}

/// A setting of a table. A dotted key is a part of another: `effect.strength`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Field {
    pub key: String,
    pub kind: Kind,
    /// What an editor shows from the JSON Schema.
    pub doc: &'static str,
    pub default: Option<Value>,
    pub required: bool,
    /// Whether the built-in game has it. The canonical form has other keys only where they are
    /// written, so that adding a key changes no stored hash.
    pub basic: bool,
    /// Its place among its table's keys.
    pub rank: usize,
}

impl Kind {
    /// The least and greatest number, if numbers are allowed.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        match self {
            Self::Whole(range) => Some([*range.start(), *range.end()].map(f64::from)),
            Self::Real(range) => Some([*range.start(), *range.end()].map(f64::from)),
            Self::Duration => Some([0.0, MAX_DURATION.into()]),
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Duration)
    }

    /// The definitions that a value of this kind names.
    pub fn references<'a>(&self, value: &'a Value) -> Vec<(Section, &'a str)> {
        match (self, value.as_text()) {
            (Self::Name(section), Some(name)) => vec![(*section, name)],
            (Self::Names(section), Some(list)) => {
                name::split(list).map(|name| (*section, name)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn words(&self) -> &'static [&'static str] {
        match self {
            Self::Word(words) => words,
            Self::Flag => &["true", "false"],
            Self::Duration => &[PERMANENT],
            _ => &[],
        }
    }

    /// Completes "`key` must be …".
    fn description(&self) -> String {
        let [least, most] = self.bounds().unwrap_or_default();
        match self {
            Self::Whole(_) => format!("a whole number from {least} to {most}"),
            Self::Real(_) => format!("a number from {least} to {most}"),
            Self::Duration => {
                format!("a whole number of rounds from 0 to {most}, or `{PERMANENT}`")
            }
            Self::Flag | Self::Word(_) => any_of(self.words().iter().copied()),
            Self::Name(section) => format!("the name of a {}", section.noun()),
            Self::Names(section) => format!("a list of {}", section.key()),
        }
    }
}

impl Field {
    pub fn new(key: &str, kind: Kind) -> Self {
        let key = key.to_owned();
        Self { key, kind, doc: "", default: None, required: false, basic: false, rank: 0 }
    }

    /// Reads a value. Whether the names in it are defined is for the caller to check.
    pub fn parse(&self, text: &str) -> Result<Value, Problem> {
        self.parse_among(text, &|_, _| false)
    }

    /// As [`Self::parse`], but a name that is `defined` needs no quotes.
    pub fn parse_among(&self, text: &str, defined: Defined) -> Result<Value, Problem> {
        let text = text.trim();
        if text.is_empty() {
            return Err(self.refusal("empty"));
        }
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(text));
        let meant = alias.map_or(text, |(_, word)| word);
        let word = self.kind.words().iter().find(|word| word.eq_ignore_ascii_case(meant));
        match (&self.kind, word) {
            (Kind::Flag, Some(&word)) => Ok(Value::Bool(word == "true")),
            (_, Some(&word)) => Ok(Value::Text(word.to_owned())),
            (&Kind::Name(section), _) => {
                Ok(Value::Text(name::first(text, &[], &|name| defined(section, name)).0))
            }
            (&Kind::Names(section), _) => self.parse_names(section, text, defined),
            _ => self.parse_number(text),
        }
    }

    /// "`key` must be …, not `found`".
    pub fn refusal(&self, found: &str) -> Problem {
        Problem::new(format!("`{}` must be {}, not {found}", self.key, self.kind.description()))
    }

    fn parse_number(&self, text: &str) -> Result<Value, Problem> {
        let refusal = || self.refusal(&quoted(text));
        let (Some(number), Some([least, most])) = (parse_number(text), self.kind.bounds()) else {
            return Err(match closest(text, self.kind.words().iter().copied()) {
                Some(word) => refusal().help(format!("did you mean `{word}`?")),
                None => refusal(),
            });
        };
        if !(least..=most).contains(&number) {
            return Err(refusal());
        }
        if self.kind.is_whole() && number.fract() != 0.0 {
            // Adding zero turns -0 into 0.
            let (below, above) = (number.floor(), number.ceil() + 0.0);
            return Err(
                refusal().help(format!("it cannot have a fraction: write {below} or {above}"))
            );
        }
        Ok(Value::number(number))
    }

    fn parse_names(
        &self,
        section: Section,
        text: &str,
        defined: Defined,
    ) -> Result<Value, Problem> {
        if text.eq_ignore_ascii_case(name::NONE) {
            return Ok(Value::Text(name::NONE.to_owned()));
        }
        let names = name::typed_list(text, longest_list(section), &|name| defined(section, name));
        let help = "join names with `+` or commas, as in `sword+shield`, or write `none`";
        let names = names.ok_or_else(|| self.refusal(&quoted(text)).help(help))?;
        self.check_length(section, names.len())?;
        Ok(Value::Text(name::joined(&names)))
    }

    pub fn check_length(&self, section: Section, length: usize) -> Result<(), Problem> {
        let most = longest_list(section);
        if length <= most {
            return Ok(());
        }
        let problem = Problem::new(format!("`{}` lists more than {most} names", self.key));
        Err(problem.help(format!("a member can have at most {most}")))
    }
}
