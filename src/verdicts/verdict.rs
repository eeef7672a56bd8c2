//! A study's answer, which knows its clauses so that a chart's title can stop after one.

use std::ops::{Deref, RangeInclusive};

use serde::{Deserialize, Serialize};

const TITLE_LENGTHS: RangeInclusive<usize> = 35..=170;

/// It is stored as its text alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Verdict {
    text: String,
    /// Where the space before each later clause is.
    #[serde(skip)]
    breaks: Vec<usize>,
    /// Where the clauses that suit no title begin.
    #[serde(skip)]
    title_end: Option<usize>,
}

/// A [`Verdict`] from format strings. Each is a clause, and ends with its punctuation mark.
macro_rules! clauses {
    ($($clause:literal),+ $(,)?) => {
        $crate::verdicts::Verdict::default()$(.then(format!($clause)))+
    };
}
pub(crate) use clauses;

impl Verdict {
    /// With more clauses, if there are any.
    #[must_use]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        for clause in more.into().clauses().filter(|clause| !clause.is_empty()) {
            if !self.text.is_empty() {
                self.breaks.push(self.text.len());
                self.text.push(' ');
            }
            self.text += clause;
        }
        self
    }

    /// With more clauses, which are no part of the title.
    #[must_use]
    pub fn aside(mut self, more: impl Into<Self>) -> Self {
        self.title_end.get_or_insert(self.text.len());
        self.then(more)
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.breaks.iter().map(|at| at + 1));
        let ends = self.breaks.iter().copied().chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end])
    }

    /// With each clause rewritten.
    pub(super) fn map(&self, rewrite: impl Fn(&str) -> String) -> Self {
        let starts = [0].into_iter().chain(self.breaks.iter().copied());
        starts.zip(self.clauses()).fold(Self::default(), |so_far, (start, clause)| {
            if self.title_end == Some(start) {
                so_far.aside(rewrite(clause))
            } else {
                so_far.then(rewrite(clause))
            }
        })
    }

    /// As many clauses as suit a title, without the closing mark.
    pub fn title(&self) -> &str {
        let text = &self.text[..self.title_end.unwrap_or(self.text.len())];
        let breaks = self.breaks.iter().filter(|&&at| at < text.len());
        let mut all = breaks.map(|&at| &text[..text.floor_char_boundary(at - 1)]).chain([text]);
        let fitting = all.rfind(|title| TITLE_LENGTHS.contains(&title.chars().count()));
        fitting.unwrap_or(text).trim_end_matches('.')
    }
}

/// Of one clause.
impl From<String> for Verdict {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Verdict> for String {
    fn from(verdict: Verdict) -> Self {
        verdict.text
    }
}

impl Deref for Verdict {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_stops_after_a_clause_and_never_inside_a_name() {
        let (name, long) = ("The Very Reverend and Honourable Dr. Quill: of Elm", "x".repeat(150));
        let verdict = clauses!["Favours {name}:", "he won {long}."];
        assert_eq!(&*verdict, format!("Favours {name}: he won {long}."));
        assert_eq!(verdict.title(), format!("Favours {name}"));
        assert_eq!(
            clauses!["Favours {name}:", "he won."].title(),
            format!("Favours {name}: he won")
        );
        assert_eq!(clauses!["{name} {long}."].title(), format!("{name} {long}"));
    }
}
