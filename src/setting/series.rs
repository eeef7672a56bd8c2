//! The values of a sweep axis: `FROM..TO`, `FROM..TO:STEP` or `a,b,c`.

use std::collections::HashSet;

use super::path::Path;
use crate::diagnostic::{Problem, Span};
use crate::model::limits::POINTS;
use crate::scenario::file::File;
use crate::value::kind::Kind;
use crate::value::name::Section;
use crate::value::number::parse_number;
use crate::value::{Value, formulas, name};
use crate::words::quoted;

const FORMS: &str = "write FROM..TO, FROM..TO:STEP or a list a,b,c";
/// With this many decimal places, every number within the limits is still an exact integer.
const MOST_PLACES: i32 = 9;

/// Checked values. A range stays unexpanded until the whole grid is known to fit.
#[derive(Clone, Debug)]
pub(crate) enum Series {
    /// In units of 1/`scale`, so that decimal steps land exactly.
    Range {
        from: i64,
        to: i64,
        step: i64,
        scale: f64,
        /// Whether the step was written.
        stepped: bool,
    },
    List(Vec<Value>),
    /// Every legal set of equipment, which the grid lists once it knows the budget.
    Loadouts,
}

impl Series {
    /// Reads `text`, which is written somewhere in `span`.
    pub fn parse(file: &File, path: &Path, text: &str, span: &Span) -> Result<Self, Problem> {
        let refuse = |title: String| Problem::new(title).at(&span.narrowed(text));
        let series = match text.split_once("..").filter(|_| !path.changes_who_has_what()) {
            _ if text.trim().is_empty() => {
                return Err(refuse("no values are given".into()).help(FORMS));
            }
            _ if text.trim() == "*" && path.field.kind == Kind::Names(Section::Equipment) => {
                Self::Loadouts
            }
            Some(_) if path.bounds().is_none() => {
                let title = format!("`{}` is not a number, so it has no range", path.field.key);
                return Err(refuse(title).help("list the values with commas: a,b,c"));
            }
            Some(_)
                if text.contains(',') || text.contains("...") || text.matches("..").count() > 1 =>
            {
                let title = format!("{} is neither a range nor a list", quoted(text));
                return Err(refuse(title).help(format!("{FORMS}, with a dot in decimals")));
            }
            Some((from, rest)) => Self::parse_range(file, path, from, rest, span)?,
            None if text.matches(',').count() as u64 >= POINTS => {
                return Err(refuse(format!(
                    "the list has more than {POINTS} values, the most in a sweep"
                )));
            }
            None if path.bounds().is_some() && has_thousands_comma(text) => {
                let title = format!("{} seems to have a comma inside a number", quoted(text));
                return Err(refuse(title).help("commas part the values, so write 1000 for 1,000"));
            }
            None => {
                let item = |item: &str| {
                    path.parse_value(file, item, span).map_err(|problem| {
                        let is_formula =
                            path.field.takes_formulas() && item.contains(char::is_alphabetic);
                        if path.bounds().is_some() && !is_formula {
                            with_forms(problem, item)
                        } else {
                            problem
                        }
                    })
                };
                let items = if path.field.takes_formulas() {
                    formulas::split(text)
                } else {
                    name::between_commas(text).collect()
                };
                Self::List(items.into_iter().map(item).collect::<Result<_, _>>()?)
            }
        };
        if series.len() > POINTS {
            let title = format!(
                "the range has {} values, and a sweep can have {POINTS} variants",
                series.len()
            );
            return Err(refuse(title).help("take a larger step, as in FROM..TO:STEP"));
        }
        Ok(series)
    }

    fn parse_range(
        file: &File,
        path: &Path,
        from: &str,
        rest: &str,
        span: &Span,
    ) -> Result<Self, Problem> {
        let (to, step_text) =
            rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
        let end = |text: &str| {
            let number = path
                .parse_value(file, text, span)
                .map_err(|problem| with_forms(problem, text))?
                .as_f64();
            number.ok_or_else(|| {
                Problem::new("a range runs between two numbers")
                    .at(&span.narrowed(text))
                    .help(FORMS)
            })
        };
        // `..=` is how Rust writes a range that includes its end, as these do.
        let (from, to) = (end(from)?, end(to.strip_prefix('=').unwrap_or(to))?);
        let refuse =
            |title: &str| Problem::new(title).at(&span.narrowed(step_text.unwrap_or(rest)));
        let step = match step_text.map_or(Some(1.0), parse_number) {
            Some(step) if step < 0.0 && from < to => {
                return Err(refuse("the range is empty: it goes up, and its step goes down")
                    .help("drop the step's sign"));
            }
            Some(step) if step.fract() != 0.0 && path.field.kind.is_whole() => {
                return Err(refuse(&format!(
                    "the step must be a whole number, as `{}` is",
                    path.field.key
                )));
            }
            Some(step) if step.is_finite() && !path.field.kind.steps_to(step) => {
                return Err(refuse(&format!("the step has more decimals than `{}`", path.key())));
            }
            Some(step) if step != 0.0 && step.is_finite() => step.abs(),
            _ => return Err(refuse("the step must be a number other than 0").help(FORMS)),
        };
        Self::range([from, to], step_text.map(|_| step)).ok_or_else(|| {
            refuse(&format!("a range can have at most {MOST_PLACES} decimal places"))
        })
    }

    /// `None` if the numbers have too many decimal places.
    pub fn range([from, to]: [f64; 2], step: Option<f64>) -> Option<Self> {
        let numbers = [from, to, step.unwrap_or(1.0)];
        let exact = |scale: &f64| numbers.iter().all(|x| (x * scale).round() / scale == *x);
        let scale = (0..=MOST_PLACES).map(|places| 10_i64.pow(places as u32) as f64).find(exact)?;
        let (stepped, [from, to, step]) =
            (step.is_some(), numbers.map(|x| (x * scale).round() as i64));
        Some(Self::Range { from, to, step: if to < from { -step } else { step }, scale, stepped })
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Range { from, to, step, .. } => ((to - from) / step) as u64 + 1,
            Self::List(values) => values.len() as u64,
            Self::Loadouts => 0,
        }
    }

    pub fn values(&self) -> Vec<Value> {
        match *self {
            Self::Range { from, step, scale, .. } => (0..self.len() as i64)
                .map(|index| Value::number((from + index * step) as f64 / scale))
                .collect(),
            Self::List(ref values) => values.clone(),
            Self::Loadouts => Vec::new(),
        }
    }

    /// A value that a list has twice.
    pub fn repeated(&self) -> Option<String> {
        let Self::List(values) = self else { return None };
        let mut seen = HashSet::new();
        values.iter().map(Value::to_string).find(|value| !seen.insert(value.clone()))
    }

    /// The end of a range whose steps pass over it.
    pub fn missed_end(&self) -> Option<f64> {
        match *self {
            Self::Range { from, to, step, scale, .. } if (to - from) % step != 0 => {
                Some(to as f64 / scale)
            }
            _ => None,
        }
    }
}

/// Nobody writes a value as `000` or `050`. `1,500` can't be told from two values.
fn has_thousands_comma(list: &str) -> bool {
    let is_group = |item: &str| matches!(item.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9', ..]);
    list.split(',').skip(1).any(is_group)
}

/// What is not even a number may be a range written another way, such as `1-5`.
fn with_forms(problem: Problem, text: &str) -> Problem {
    if parse_number(text).is_some() { problem } else { problem.help(FORMS) }
}

#[cfg(test)]
mod tests {
    use crate::setting::AxisKind::{Bool, Int, Real, Text};
    use crate::setting::samples::{assert_refused, grid, skirmish};

    #[test]
    fn ranges_and_lists_give_their_values() {
        for (axis, values, kind) in [
            ("rules.hit_base=-2..1", "-2 -1 0 1", Int),
            ("rules.hit_base=4..−4:4", "4 0 -4", Int),
            ("rules.hit_base=4..0:-2", "4 2 0", Int),
            ("rules.hit_base=0..10:4", "0 4 8", Int),
            ("rules.hit_base=3..3", "3", Int),
            ("rules.hit_base=+5, 1.0 ,1e2", "5 1 100", Int),
            ("powers.drain.range=0..0.7:0.1", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7", Real),
            ("powers.drain.range=.5..2", "0.5 1.5", Real),
            ("powers.drain.duration=1,Permanent", "1 permanent", Text),
            ("powers.drain.stacks=true,FALSE", "true false", Bool),
            ("heroes.vex.equipment=none,sword + shield", "none sword+shield", Text),
        ] {
            let grid = grid(&skirmish(&[]), &[axis], false).unwrap();
            let shown: Vec<_> = grid.axes()[0].values.iter().map(ToString::to_string).collect();
            assert_eq!((shown.join(" ").as_str(), grid.axes()[0].kind), (values, kind), "{axis}");
        }
    }

    #[test]
    fn what_is_no_series_is_refused() {
        for (axis, expected) in [
            ("rules.hit_base=", "no values"),
            ("rules.hit_base=1,,2", "not empty"),
            ("rules.hit_base=500,1,000", "a comma inside a number"),
            ("powers.drain.range=1,050.5", "a comma inside a number"),
            ("rules.hit_base=1..", "not empty"),
            ("rules.hit_base=1-5", "write FROM..TO"),
            ("rules.hit_base=0..1e18", "not `1e18`"),
            ("rules.hit_base=0..5:0", "other than 0"),
            ("rules.hit_base=0..5:-1", "the range is empty"),
            ("rules.hit_base=0..5:0.5", "whole number"),
            ("powers.drain.range=0,5..1,5", "neither a range nor a list"),
            ("powers.drain.range=1...5", "neither a range nor a list"),
            ("powers.drain.range=0..1:1e-12", "decimal places"),
            ("powers.drain.range=0..10000:0.01", "1000001 values"),
            ("powers.drain.duration=0..permanent", "between two numbers"),
            ("powers.drain.type=single..multiple", "has no range"),
        ] {
            assert_refused(grid(&skirmish(&[]), &[axis], false), expected);
        }
    }
}
