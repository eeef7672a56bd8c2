//! TOML syntax, and the causes behind its usual errors.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::config::problem::{Problem, Problems, Span};

/// The document, or `None` with its syntax errors noted.
pub(super) fn parse<'a>(source: &'a Span, problems: &mut Problems) -> Option<Spanned<DeValue<'a>>> {
    let (table, errors) = DeTable::parse_recoverable(source.text());
    for error in &errors {
        problems.add(Problem::new(error.message()).at(&source.part(error.span().unwrap_or(0..0))));
    }
    errors.is_empty().then(|| Spanned::new(0..0, DeValue::Table(table.into_inner())))
}
