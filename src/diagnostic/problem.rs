//! Mistakes in input, and how they are shown: the source, underlined, with a remedy.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer};

use super::span::{CONTEXT, Span};
use super::suggest::advice;
use crate::Error;
use crate::words::{printable, quoted};

/// How many problems are shown at once.
const MOST_PROBLEMS: usize = 30;

/// One mistake: what is wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub title: String,
    /// The first is the mistake itself.
    marks: Vec<(Span, String)>,
    helps: Vec<String>,
    /// A formula, and the part of it that the first mark is narrowed to.
    inside: Option<Box<(String, Range<usize>)>>,
}

impl Problem {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), marks: Vec::new(), helps: Vec::new(), inside: None }
    }

    /// A word that is none of `options`. `nouns` are what to call one of them and several.
    pub fn unknown(
        [one, several]: [&str; 2],
        typed: &str,
        options: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let (title, options) =
            (format!("unknown {one} {}", quoted(typed)), Vec::from_iter(options));
        Self {
            helps: advice(typed, several, options.iter().map(AsRef::as_ref)),
            ..Self::new(title)
        }
    }

    /// Narrows the next mark to `range` of a formula that it holds.
    pub fn inside(self, formula: &str, range: Range<usize>) -> Self {
        Self { inside: Some(Box::new((formula.to_owned(), range))), ..self }
    }

    pub fn at(self, span: &Span) -> Self {
        self.marking(span, "")
    }

    pub fn marking(mut self, span: &Span, label: impl Into<String>) -> Self {
        let Some((formula, range)) = self.inside.take().map(|inside| *inside) else {
            self.marks.push((span.clone(), label.into()));
            return self;
        };
        match span.text().rfind(&formula) {
            Some(at) => {
                self.marks.push((span.part(at + range.start..at + range.end), label.into()))
            }
            // Escapes make the text in the file differ from the formula's.
            None => self.marks.extend([
                (span.clone(), label.into()),
                (Span::formula(&formula).part(range), String::new()),
            ]),
        }
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// A help that goes before the others, as it is the likeliest remedy.
    pub fn hint(mut self, help: impl Into<String>) -> Self {
        self.helps.insert(0, help.into());
        self
    }

    /// Adds to what is written under the first mark.
    pub fn labelled(mut self, more: &str) -> Self {
        if let Some((_, label)) = self.marks.first_mut() {
            *label += &format!("{}{more}", if label.is_empty() { "" } else { ", " });
        }
        self
    }

    pub fn is_placed(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn is_in_the_place_of(&self, other: &Self) -> bool {
        self.is_placed() && self.marks.iter().map(|it| &it.0).eq(other.marks.iter().map(|it| &it.0))
    }

    /// On one line, for what is legal but probably a mistake.
    pub fn as_warning(&self) -> String {
        let place = self.marks.first().map(|(span, _)| span.prefix()).unwrap_or_default();
        let helps = String::from_iter(self.helps.iter().map(|help| format!("; {help}")));
        printable(&format!("{place}{}{helps}", self.title))
    }

    /// The text that it underlines, if it has a place and a remedy.
    #[cfg(test)]
    pub fn underlined(&self) -> Option<&str> {
        let text = match self.inside.as_deref() {
            Some((formula, range)) => formula.get(range.clone()),
            None => self.marks.last().map(|(span, _)| span.text()),
        };
        text.filter(|_| !self.helps.is_empty())
    }

    fn group(&self) -> Group<'_> {
        let snippets = self.marks.iter().enumerate().map(|(index, (span, label))| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            span.snippet(kind, label)
        });
        Group::with_title(Level::ERROR.primary_title(printable(&self.title)))
            .elements(snippets)
            .elements(self.helps.iter().map(|help| Level::HELP.message(printable(help))))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Problems { found: vec![problem], more: false }.into_error()
    }
}

/// The mistakes found so far, so that one run reports all that are independent.
#[derive(Default)]
pub(crate) struct Problems {
    found: Vec<Problem>,
    more: bool,
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        if self.found.len() < MOST_PROBLEMS {
            self.found.push(problem);
        } else {
            self.more = true;
        }
    }

    /// The value, or `None` with the problem noted.
    pub fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether looking further is wasted work.
    pub fn is_full(&self) -> bool {
        self.more
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.is_empty() { Ok(()) } else { Err(self.into_error()) }
    }

    fn into_error(mut self) -> Error {
        // Checks run by kind, but people mend a file from the top.
        self.found.sort_by_cached_key(|problem| {
            problem.marks.first().map(|(span, _)| span.file_and_line())
        });
        if self.more {
            self.found.push(Problem::new(format!("stopped after {MOST_PROBLEMS} errors")));
        }
        let [plain, styled] = [Renderer::plain(), Renderer::styled()].map(|renderer| {
            let renderer = renderer.term_width(8 * CONTEXT);
            let reports = self.found.iter().map(|problem| renderer.render(&[problem.group()]));
            reports.collect::<Vec<_>>().join("\n\n")
        });
        Error::report(plain, styled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_line_is_cut_short_and_disarmed() {
        let text = format!("first\n{0}\u{1b}[2J bad {0}", "é".repeat(10_000));
        let line = Span::lines("f\u{7}.toml", 1, text);
        let report = Error::from(Problem::new("wrong").at(&line.narrowed("bad"))).to_string();
        assert!(report.len() < 1000 && report.contains(r"f\u{7}.toml:2:"), "{report}");
        assert!(
            report.contains(r"\u{1b}[2J bad") && !report.contains(['\u{1b}', '\u{7}']),
            "{report}"
        );
    }
}
