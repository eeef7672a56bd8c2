//! What is wrong with a formula, and where in its text.

use std::ops::Range;

use super::syntax::Formula;

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub title: String,
    pub help: Option<String>,
    /// For a word that may be a slip for another.
    pub unknown: Option<Box<Unknown>>,
    /// The formula that has the mistake. `None` if it didn't parse.
    pub formula: Option<Formula>,
    /// In bytes of that formula's text.
    pub range: Range<usize>,
}

/// A word that is none of `options`, which `plural` names.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub typed: String,
    pub plural: &'static str,
    pub options: Vec<String>,
}

impl Mistake {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), help: None, unknown: None, formula: None, range: 0..0 }
    }

    /// `nouns` are what to call one of the options and several.
    pub fn unknown(
        [one, plural]: [&'static str; 2],
        typed: &str,
        options: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let options = options.into_iter().map(Into::into).collect();
        let unknown = Some(Box::new(Unknown { typed: typed.to_owned(), plural, options }));
        Self { unknown, ..Self::new(format!("unknown {one} `{typed}`")) }
    }

    /// Each of `names` reads the next, and the last reads the first.
    pub fn cycle<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names.map(|name| format!("`{name}`")));
        let title = match &names[..] {
            [only] => format!("{only} reads itself"),
            _ => format!("{} read each other in a cycle", names.join(", ")),
        };
        Self::new(title).help("break the cycle: a formula cannot depend on its own result")
    }

    pub fn is_in_the_place_of(&self, other: &Self) -> bool {
        let formulas = self.formula.as_ref().zip(other.formula.as_ref());
        self.range == other.range && formulas.is_some_and(|(one, other)| one.is(other))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn at(self, range: Range<usize>) -> Self {
        Self { range, ..self }
    }

    /// Places it, unless it is in another formula that this one reads.
    pub fn within(self, formula: &Formula, range: Range<usize>) -> Self {
        if self.formula.is_some() {
            return self;
        }
        Self { formula: Some(formula.clone()), range, ..self }
    }
}
