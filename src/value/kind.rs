//! What each setting may hold, and the reading of one value from text.

use std::ops::RangeInclusive;

use super::Value;
use super::name::{self, Section};
use super::number::parse_number;
use super::{events, formulas};
use crate::diagnostic::{Problem, closest};
use crate::model::limits::{LABELS, MAX_AMOUNT, MAX_DURATION, POWERS_A_SUPER};
use crate::words::{any_of, quoted};

pub(crate) const PERMANENT: &str = "permanent";
pub(crate) const ANY_NUMBER: Kind = Kind::Real(-MAX_AMOUNT as f32..=MAX_AMOUNT as f32);
pub(crate) const ALIASES: [(&str, &str); 3] =
    [("enemy", "enemies"), ("ally", "allies"), ("aoe", "multiple")];

/// Whether a section defines a name.
type Defined<'a> = &'a dyn Fn(Section, &str) -> bool;

/// The limit for equipment is far past any real list, and keeps lists of lists small.
pub(crate) fn longest_list(section: Section) -> usize {
    if section == Section::Powers { POWERS_A_SUPER } else { 1024 }
}

/// The type and limits of a setting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Whole(RangeInclusive<i32>),
    Real(RangeInclusive<f32>),
    /// With at most so many decimals.
    Decimal(RangeInclusive<f64>, u32),
    Flag,
    Word(&'static [&'static str]),
    /// A number of rounds, or `permanent`.
    Duration,
    Name(Section),
    Names(Section),
    /// One of some words that the file declares.
    Label(Vec<String>),
    /// Those words, joined by commas.
    Labels,
    /// Any word. Case makes no difference.
    Tag,
    /// Any words, joined as names are.
    Tags,
    /// What a trigger listens for, likewise.
    Events,
    Target,
}

/// Which formulas may stand for a setting's plain value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Formulas {
    None,
    /// Outside TOML, only those that read a name: a cell that says `50/60` is no score of 0.
    OfNames,
    /// Likewise where only scores have names, so that `n/a` is refused as no number.
    OfScores,
    Any,
}

/// A setting of a table. A dotted key is a part of another: `effect.strength`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub key: String,
    pub kind: Kind,
    pub formulas: Formulas,
    /// What numbers are worth trying, if that is coarser than its kind allows.
    pub step: Option<f64>,
    /// Help for a number that doesn't fit.
    pub advice: &'static str,
    /// The key of the formula that replaces the built-in one which it feeds, if any.
    pub feeds: &'static str,
    /// What an editor shows from the JSON Schema.
    pub doc: &'static str,
    pub default: Option<Value>,
    pub required: bool,
    /// Whether the built-in game has it. The canonical form has other keys only where they are
    /// written, so that adding a key changes no stored hash.
    pub basic: bool,
    /// Whether it came after files could declare names and have columns of their own. Those of an
    /// older file take its place.
    pub yields: bool,
    /// Whether it gives stacks of the status that its last step names.
    pub gives: bool,
    /// Its place among its table's keys.
    pub rank: usize,
}

impl Kind {
    /// Numbers within bounds, with at most so many decimals.
    pub fn in_steps([least, most]: [f64; 2], decimals: u32) -> Self {
        match decimals {
            0 => Self::Whole(least as i32..=most as i32),
            _ => Self::Decimal(least..=most, decimals),
        }
    }

    /// The least and greatest number, if numbers are allowed.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        match self {
            Self::Whole(range) => Some([*range.start(), *range.end()].map(f64::from)),
            Self::Real(range) => Some([*range.start(), *range.end()].map(f64::from)),
            Self::Decimal(range, _) => Some([*range.start(), *range.end()]),
            Self::Duration => Some([0.0, MAX_DURATION.into()]),
            _ => None,
        }
    }

    /// Whether its value is a list, which several cells of a sheet may add to.
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Names(_) | Self::Tags | Self::Events)
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Duration)
    }

    /// How many of its steps make 1. `None` if any number will do, or none.
    pub fn unit(&self) -> Option<f64> {
        match self {
            Self::Decimal(_, decimals) => Some(10_u32.pow(*decimals).into()),
            _ => self.is_whole().then_some(1.0),
        }
    }

    /// Whether a number is a whole number of its steps.
    pub fn steps_to(&self, number: f64) -> bool {
        self.unit().is_none_or(|unit| (number * unit).round() / unit == number)
    }

    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::Word(words) => words.to_vec(),
            Self::Label(words) => words.iter().map(String::as_str).collect(),
            Self::Flag => vec!["true", "false"],
            Self::Duration => vec![PERMANENT],
            _ => Vec::new(),
        }
    }

    /// Completes "`key` must be …".
    fn description(&self) -> String {
        let [least, most] = self.bounds().unwrap_or_default();
        match self {
            Self::Whole(_) => format!("a whole number from {least} to {most}"),
            Self::Real(_) => format!("a number from {least} to {most}"),
            Self::Decimal(_, decimals) => {
                format!(
                    "a number from {least} to {most} in steps of {}",
                    1.0 / f64::from(10_u32.pow(*decimals))
                )
            }
            Self::Tag => "a word".to_owned(),
            Self::Tags => "a word, or a list of words".to_owned(),
            Self::Events => "an event such as \"is hurt\", or a list of them".to_owned(),
            Self::Labels => "a list of words in the file".to_owned(),
            Self::Target => "`nearest`, `random`, or a table with `lowest` or `highest`".to_owned(),
            Self::Duration => {
                format!("a whole number of rounds from 0 to {most}, or `{PERMANENT}`")
            }
            Self::Flag | Self::Word(_) | Self::Label(_) => any_of(self.words()),
            Self::Name(section) => format!("the name of a {}", section.noun()),
            Self::Names(section) => format!("a list of {}", section.key()),
        }
    }
}

impl Field {
    pub fn new(key: &str, kind: Kind) -> Self {
        Self {
            key: key.to_owned(),
            kind,
            formulas: Formulas::None,
            step: None,
            advice: "",
            feeds: "",
            doc: "",
            default: None,
            required: false,
            basic: false,
            yields: false,
            gives: false,
            rank: 0,
        }
    }

    /// A key of the built-in game.
    pub fn basic(key: &str, kind: Kind, doc: &'static str) -> Self {
        Self { basic: true, ..Self::own(key, kind, doc) }
    }

    /// A key of own rules.
    pub fn own(key: &str, kind: Kind, doc: &'static str) -> Self {
        Self { doc, ..Self::new(key, kind) }
    }

    /// A key of own rules that holds a formula, or else a plain value of `kind`.
    pub fn formula(key: &str, kind: Kind, doc: &'static str) -> Self {
        Self { formulas: Formulas::Any, ..Self::own(key, kind, doc) }
    }

    pub fn list(section: Section, doc: &'static str) -> Self {
        Self::basic(section.key(), Kind::Names(section), doc).optional()
    }

    pub fn or(self, default: Value) -> Self {
        Self { default: Some(default), ..self }
    }

    /// It is `none` by default, and can be set so.
    pub fn optional(self) -> Self {
        self.or(name::NONE.into())
    }

    pub fn is_optional(&self) -> bool {
        self.default.as_ref().and_then(Value::as_text) == Some(name::NONE)
    }

    pub fn yielding(self) -> Self {
        Self { yields: true, ..self }
    }

    /// The definitions that a value of it names.
    pub fn references<'a>(&self, value: &'a Value) -> Vec<(Section, &'a str)> {
        match (&self.kind, value.as_text()) {
            (_, Some(name::NONE)) if self.is_optional() => Vec::new(),
            (Kind::Name(section), Some(name)) => vec![(*section, name)],
            (Kind::Names(section), Some(list)) => {
                name::split(list).map(|name| (*section, name)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The definitions that it leads to when it has `value`.
    pub fn leads_to<'a>(&'a self, value: &'a Value) -> Vec<(Section, &'a str)> {
        match self.key.rsplit('.').next() {
            Some(status) if self.gives && value.as_f64().is_none_or(|stacks| stacks > 0.0) => {
                vec![(Section::Statuses, status)]
            }
            _ => self.references(value),
        }
    }

    pub fn feeding(self, formula: &'static str) -> Self {
        Self { feeds: formula, ..self }
    }

    /// Whether a value's text may have commas of its own.
    pub fn takes_formulas(&self) -> bool {
        self.formulas != Formulas::None || self.kind == Kind::Target
    }

    /// Reads a value. Whether the names in it are defined is for the caller to check.
    pub fn parse(&self, text: &str) -> Result<Value, Problem> {
        self.parse_among(text, &|_, _| false)
    }

    /// As [`Self::parse`], but a name that is `defined` needs no quotes.
    pub fn parse_among(&self, text: &str, defined: Defined) -> Result<Value, Problem> {
        self.parse_with(text, self.formulas, defined)
    }

    pub fn parse_with(
        &self,
        text: &str,
        formulas: Formulas,
        defined: Defined,
    ) -> Result<Value, Problem> {
        let text = text.trim();
        if text.is_empty() {
            return Err(self.refusal("empty"));
        }
        match (&self.kind, self.word(text)) {
            (Kind::Flag, Some(word)) => Ok(Value::Bool(word == "true")),
            (_, Some(word)) => Ok(word.into()),
            (&Kind::Name(section), _) => {
                Ok(Value::Text(name::first(text, &[], &|name| defined(section, name)).0))
            }
            (Kind::Names(section), _) => self.parse_names(*section, text, defined),
            (Kind::Tag, _) => Ok(Value::Text(name::normal(text).to_lowercase())),
            (Kind::Tags | Kind::Events, _) => self.parse_words(text),
            (Kind::Target, _) => formulas::parse_target(text),
            _ if formulas == Formulas::None || parse_number(text).is_some() => {
                self.parse_number(text)
            }
            _ => match formulas::parse(text) {
                Ok(it)
                    if formulas == Formulas::Any
                        || it.names().any(|name| {
                            formulas == Formulas::OfNames || name.starts_with("a.")
                        }) =>
                {
                    Ok(Value::Formula(it))
                }
                Err(problem) if formulas == Formulas::Any || text.contains("a.") => Err(problem),
                _ => self.parse_number(text),
            },
        }
    }

    /// Case matters only between labels that differ in nothing else.
    fn word(&self, text: &str) -> Option<&str> {
        let mut words = self.kind.words();
        words.extend(self.is_optional().then_some(name::NONE));
        if words.is_empty() {
            return None;
        }
        let text = name::normal(text);
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(&text));
        let alias = alias.filter(|_| matches!(self.kind, Kind::Word(_)));
        let text = alias.map_or(text.as_str(), |(_, word)| word);
        let exact = words.iter().find(|&&word| word == text);
        exact
            .or_else(|| words.iter().find(|word| word.to_lowercase() == text.to_lowercase()))
            .copied()
    }

    /// "`key` must be …, not `found`".
    pub fn refusal(&self, found: &str) -> Problem {
        let wanted = match (self.formulas, &self.kind) {
            (Formulas::Any, Kind::Flag) => "`true`, `false` or a formula".to_owned(),
            (Formulas::Any, Kind::Label(_)) => "a label or a formula".to_owned(),
            (Formulas::Any, kind) => format!("a formula or {}", kind.description()),
            (_, kind) if self.is_optional() && kind.bounds().is_some() => {
                format!("{}, or `{}`", kind.description(), name::NONE)
            }
            (_, kind) => kind.description(),
        };
        Problem::new(format!("{} must be {wanted}, not {found}", quoted(&self.key)))
    }

    fn parse_number(&self, text: &str) -> Result<Value, Problem> {
        let refusal = || self.refusal(&quoted(text));
        let (Some(number), Some([least, most])) = (parse_number(text), self.kind.bounds()) else {
            return Err(match closest(text, self.kind.words().into_iter()) {
                Some(word) => refusal().help(format!("did you mean {}?", quoted(word))),
                None if self.kind == Kind::Flag && self.takes_formulas() => {
                    refusal().help("for a chance in 100, write \"chance(75)\"")
                }
                None if !self.basic
                    && !self.takes_formulas()
                    && self.key.starts_with("effect.") =>
                {
                    refusal().help("an effect is a fixed number; `change` takes formulas")
                }
                None => refusal(),
            });
        };
        let problem = if !(least..=most).contains(&number) {
            refusal()
        } else if self.kind.steps_to(number) {
            return Ok(Value::number(number));
        } else if self.kind.is_whole() {
            // Adding zero turns -0 into 0.
            let (below, above) = (number.floor(), number.ceil() + 0.0);
            refusal().help(format!("it cannot have a fraction: write {below} or {above}"))
        } else {
            refusal()
        };
        Err(if self.advice.is_empty() { problem } else { problem.help(self.advice) })
    }

    /// A word that is listed twice counts once.
    fn parse_words(&self, text: &str) -> Result<Value, Problem> {
        let mut words = Vec::new();
        for word in text.split(name::JOINTS).map(name::normal).filter(|word| !word.is_empty()) {
            let word = if self.kind == Kind::Events { events::parse(&word)?.words() } else { word };
            if words.len() > LABELS {
                return Err(self.refusal("so long a list"));
            }
            words.extend((!words.contains(&word)).then_some(word));
        }
        Ok(Value::Text(name::joined(&words)))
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
