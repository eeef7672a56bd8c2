//! Mistakes in input, and how they are shown: the source, underlined, with a remedy.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::advice;
use crate::Error;
use crate::words::{printable, quoted, shortened};

/// How many problems are shown at once.
const MOST_PROBLEMS: usize = 30;
/// How many characters of a long line are quoted on each side of a mistake.
const CONTEXT: usize = 70;

struct Source {
    /// `None` for a command-line argument.
    file: Option<String>,
    text: String,
    first_line: usize,
}

/// A stretch of something that the user wrote.
#[derive(Clone)]
pub(crate) struct Span {
    source: Arc<Source>,
    range: Range<usize>,
    /// In a sheet, the column that it is in.
    column: Option<usize>,
}

impl Span {
    /// All of `text`, which starts at `first_line` of a file.
    pub fn lines(file: &str, first_line: usize, text: String) -> Self {
        let (range, file) = (0..text.len(), Some(printable(file)));
        Self { source: Arc::new(Source { file, text, first_line }), range, column: None }
    }

    /// The argument of a command-line flag.
    pub fn argument(flag: &str, argument: &str) -> Self {
        let text = format!("{flag} {argument}");
        let range = flag.len() + 1..text.len();
        Self { source: Arc::new(Source { file: None, text, first_line: 1 }), range, column: None }
    }

    /// A formula by itself, for when its place in a file is not known or spells it otherwise.
    pub fn formula(text: &str) -> Self {
        Self::lines("the formula", 1, text.to_owned())
    }

    pub fn in_column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The part at `range`, counted in bytes from this span's start.
    pub fn part(&self, range: Range<usize>) -> Self {
        let snap = |offset: usize| self.range.start + self.text().floor_char_boundary(offset);
        let range = snap(range.start)..snap(range.end.max(range.start));
        Self { range, ..self.clone() }
    }

    /// The part that reads `piece`, or else the whole.
    pub fn narrowed(&self, piece: &str) -> Self {
        let text = self.text();
        let within = piece.as_ptr().addr().checked_sub(text.as_ptr().addr());
        let start = within.filter(|&start| start <= text.len()).or_else(|| text.find(piece));
        start.map_or_else(|| self.clone(), |start| self.part(start..start + piece.len()))
    }

    fn line(&self) -> usize {
        self.source.first_line + self.source.text[..self.range.start].matches('\n').count()
    }

    /// The span's first line, made printable and cut to a readable length.
    fn snippet(&self, kind: AnnotationKind, label: &str) -> Snippet<'_, Annotation<'_>> {
        let (before, rest) = self.source.text.split_at(self.range.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at(self.range.len().min(rest.len()));
        let show = |text: &str, most| shortened(&text.replace('\t', "    "), most);
        let before = match before.char_indices().nth_back(2 * CONTEXT) {
            Some((start, _)) => format!("…{}", show(&before[start..], usize::MAX)),
            None => show(before, usize::MAX),
        };
        let marked = show(marked, CONTEXT);
        let mark = kind.span(before.len()..before.len() + marked.len());
        let cell =
            self.column.map(|column| format!("cell {}{}", column_letters(column), self.line()));
        let label: Vec<_> =
            cell.into_iter().chain((!label.is_empty()).then(|| printable(label))).collect();
        Snippet::source(before + &marked + &show(after, CONTEXT))
            .path(self.source.file.as_deref().unwrap_or("command line"))
            .line_numbering(self.source.file.is_some())
            .line_start(self.line())
            .annotation(mark.label((!label.is_empty()).then(|| label.join(", "))))
    }
}

/// A spreadsheet's name for a column, from 0: A to Z, then AA.
pub(crate) fn column_letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// `file:line`, or the flag and its argument.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.source.file {
            Some(file) => write!(out, "{file}:{}", self.line()),
            None => out.write_str(&shortened(&self.source.text, CONTEXT)),
        }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// One mistake.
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
    pub fn unknown<'a>(
        [one, several]: [&str; 2],
        typed: &str,
        options: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let title = format!("unknown {one} {}", quoted(typed));
        Self { helps: advice(typed, several, options), ..Self::new(title) }
    }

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
            let span = problem.marks.first().map(|(span, _)| span);
            span.map(|span| (span.source.file.clone(), span.line()))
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
    fn columns_are_lettered_as_in_a_spreadsheet() {
        assert_eq!(
            [0, 25, 26, 701, 702, 16_383].map(column_letters),
            ["A", "Z", "AA", "ZZ", "AAA", "XFD"]
        );
    }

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
