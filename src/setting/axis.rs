//! One axis of a sweep, as asked for and as laid out.

use super::path::Path;
use super::series::Series;
use crate::diagnostic::{Problem, Span};
use crate::error::option;
use crate::scenario::file::File;
use crate::value::{Value, name};

/// An axis as `--vary` or `[[sweep]]` asks for it.
#[derive(Clone, Debug)]
pub(crate) struct AxisRequest {
    pub path: Path,
    pub(crate) series: Series,
    pub(crate) span: Span,
}

impl AxisRequest {
    /// The ends of a range that was written without a step.
    pub(crate) fn open_range(&self) -> Option<[f64; 2]> {
        match self.series {
            Series::Range { from, to, scale, stepped: false, .. } => {
                Some([from, to].map(|end| end as f64 / scale))
            }
            _ => None,
        }
    }

    /// Gives an open range a step, unless it has too many decimal places.
    pub(crate) fn set_step(&mut self, step: f64) {
        if let Some(series) = self.open_range().and_then(|ends| Series::range(ends, Some(step))) {
            self.series = series;
        }
    }

    pub(crate) fn parse(file: &File, argument: &str) -> Result<Self, Problem> {
        let span = Span::argument(&option("vary"), argument);
        let (path, values) =
            split_argument(file, &span, "PATH=VALUES, as in `rules.max_rounds=10..50:5`")?;
        let series = Series::parse(file, &path, values, &span)?;
        Ok(Self { path, series, span })
    }
}

/// The path before an argument's `=`, and the text after it.
pub(crate) fn split_argument<'a>(
    file: &File,
    span: &'a Span,
    form: &str,
) -> Result<(Path, &'a str), Problem> {
    let text = span.text();
    let Some(equals) = name::marks_in(text, &['=']).next() else {
        return Err(Problem::new("the argument has no `=`").at(span).help(format!("write {form}")));
    };
    Ok((Path::parse(file, &text[..equals], span)?, &text[equals + 1..]))
}

/// The type of an axis's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AxisKind {
    Int,
    Real,
    Bool,
    /// Words, or a mix of words and numbers.
    Text,
}

/// A setting and the values that a sweep gives it.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub path: String,
    pub values: Vec<Value>,
    pub kind: AxisKind,
    /// What the setting is outside the sweep.
    pub file_value: Option<Value>,
}

impl Axis {
    pub(crate) fn new(file: &File, request: &AxisRequest) -> Self {
        let mut values = request.series.values();
        let all = |test: fn(&Value) -> bool| values.iter().all(test);
        let kind = if all(|value| matches!(value, Value::Int(_))) {
            AxisKind::Int
        } else if all(|value| value.as_f64().is_some()) {
            AxisKind::Real
        } else if all(|value| matches!(value, Value::Bool(_))) {
            AxisKind::Bool
        } else {
            AxisKind::Text
        };
        if kind == AxisKind::Real {
            values = values.iter().filter_map(Value::as_f64).map(Value::Real).collect();
        }
        let path = &request.path;
        Self { path: path.to_string(), values, kind, file_value: path.get(file) }
    }
}
