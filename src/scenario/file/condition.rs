//! Choosing heroes by a formula of their scores.

use crate::diagnostic::{Problem, Span};
use crate::formula::Formula;
use crate::value::formulas;

/// A formula of `a` that is true or false, such as `a.role == 'tank'`.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub formula: Formula,
}

impl Condition {
    /// Reads `text`, which is written somewhere in `span`.
    pub fn parse(text: &str, span: &Span) -> Result<Self, Problem> {
        let formula = formulas::parse(text.trim()).map_err(|problem| problem.at(span))?;
        formula.locate(span);
        Ok(Self { formula })
    }

    /// The attributes that it reads.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.formula.names().filter_map(|name| Some(name.rsplit_once('.')?.1))
    }
}
