//! A place in what a user wrote.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Snippet};

use crate::words::{printable, quoted, shortened};

/// How many characters of a long line are quoted on each side of a mistake.
pub(super) const CONTEXT: usize = 70;
/// Stands for the file of a formula that is shown by itself.
const NO_FILE: &str = "the formula";

#[derive(PartialEq, Eq)]
struct Excerpt {
    /// `None` for a command-line argument.
    file: Option<String>,
    text: String,
    first_line: usize,
}

/// A stretch of something that the user wrote.
#[derive(Clone, PartialEq)]
pub(crate) struct Span {
    source: Arc<Excerpt>,
    range: Range<usize>,
    /// In a sheet, the column that it is in.
    column: Option<usize>,
}

impl Span {
    /// All of `text`, which starts at `first_line` of a file.
    pub fn lines(file: &str, first_line: usize, text: String) -> Self {
        let (range, file) = (0..text.len(), Some(printable(file)));
        Self { source: Arc::new(Excerpt { file, text, first_line }), range, column: None }
    }

    /// The argument of a command-line flag.
    pub fn argument(flag: &str, argument: &str) -> Self {
        let text = format!("{flag} {argument}");
        let range = flag.len() + 1..text.len();
        Self { source: Arc::new(Excerpt { file: None, text, first_line: 1 }), range, column: None }
    }

    /// A formula by itself, for when its place in a file is not known or spells it otherwise.
    pub fn formula(text: &str) -> Self {
        Self::lines(NO_FILE, 1, text.to_owned())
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

    /// Starts a warning: `game.toml:7: `.
    pub(super) fn prefix(&self) -> String {
        match self.source.file.as_deref() {
            Some(NO_FILE) => format!("in {}, ", quoted(&self.source.text)),
            _ => format!("{self}: "),
        }
    }

    /// For sorting.
    pub(super) fn file_and_line(&self) -> (Option<String>, usize) {
        (self.source.file.clone(), self.line())
    }

    fn line(&self) -> usize {
        self.source.first_line + self.source.text[..self.range.start].matches('\n').count()
    }

    /// The span's first line, made printable and cut to a readable length.
    pub(super) fn snippet(&self, kind: AnnotationKind, label: &str) -> Snippet<'_, Annotation<'_>> {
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
}
