//! A path in which `*` stands for any name, and which may stop short to mean all that is under it.

use super::path::Path;
use crate::diagnostic::{Problem, Span};
use crate::scenario::file::File;
use crate::stats::sorted_set;
use crate::value::name::{self, Section};

const ANY: &str = "*";

pub(crate) struct Pattern {
    steps: Vec<String>,
    exact: Option<Path>,
}

impl Pattern {
    /// Reads `text`, which is written in `span`, and must match one of the `known` paths.
    pub fn parse(file: &File, text: &str, span: &Span, known: &[Path]) -> Result<Self, Problem> {
        let as_path = match Path::parse(file, text, span) {
            Ok(path) => return Ok(Self { steps: steps(path.text()), exact: Some(path) }),
            Err(problem) => problem,
        };
        let is_defined =
            |name: &str| Section::ALL.iter().any(|&section| file.defines(section, name));
        let pattern = Self { steps: steps_among(text, &is_defined), exact: None };
        let mut fitting: Vec<_> = known.iter().map(|path| steps(path.text())).collect();
        for (depth, step) in pattern.steps.iter().enumerate() {
            let (kept, others): (Vec<_>, Vec<_>) = fitting
                .into_iter()
                .partition(|path| path.get(depth).is_some_and(|it| fits(step, it)));
            if kept.is_empty() && depth == 0 {
                return Err(as_path);
            } else if kept.is_empty() {
                let options = sorted_set(others.iter().filter_map(|path| path.get(depth)));
                let options = options.into_iter().map(String::as_str);
                return Err(Problem::unknown(["name", "names here"], step, options)
                    .at(&span.narrowed(step)));
            }
            fitting = kept;
        }
        Ok(pattern)
    }

    /// The path, if it is a whole one without `*`.
    pub fn exact(&self) -> Option<&Path> {
        self.exact.as_ref()
    }

    pub fn matches(&self, path: &Path) -> bool {
        let theirs = steps(path.text());
        self.steps.len() <= theirs.len()
            && self.steps.iter().zip(&theirs).all(|(step, it)| fits(step, it))
    }

    /// Whether the last step of a path that it matches is spelt out.
    pub fn names_key(&self, path: &Path) -> bool {
        self.steps.get(steps(path.text()).len() - 1).is_some_and(|step| step != ANY)
    }
}

fn fits(step: &str, name: &str) -> bool {
    step == ANY || step == name
}

/// The names and keys of a path's text.
pub(crate) fn steps(text: &str) -> Vec<String> {
    match text.contains('"') {
        true => steps_among(text, &|_| false),
        // Nearly all are so, and a large game has tens of thousands.
        false => text.split('.').map(name::normal).collect(),
    }
}

/// A name that `is_known` needs no quotes.
fn steps_among(text: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut steps, mut rest) = (Vec::new(), Some(text));
    while let Some(text) = rest {
        let (step, end) = name::first(text, &['.'], is_known);
        steps.push(step);
        rest = text.get(end + 1..);
    }
    steps
}
