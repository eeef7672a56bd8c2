//! A TOML value that knows its key and where it is written.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use crate::diagnostic::{Problem, Span};
use crate::value::kind::{Field, Formulas, Kind};
use crate::value::name::NONE;
use crate::value::{Value, formulas};
use crate::words::{quoted, shortened};

#[derive(Clone)]
pub(crate) struct Node<'a> {
    source: &'a Span,
    /// An array's items have the array's key.
    pub key: &'a str,
    key_range: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    pub fn root(source: &'a Span, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key: "", key_range: 0..0, value }
    }

    pub fn value(&self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    pub fn span(&self) -> Span {
        self.source.part(self.value.span())
    }

    pub fn key_span(&self) -> Span {
        self.source.part(self.key_range.clone())
    }

    /// A table's entries.
    pub fn children(&self) -> Result<impl Iterator<Item = Self> + use<'a>, Problem> {
        let table = self.value().as_table().ok_or_else(|| {
            let problem = self.mismatch("a table");
            let doubled = self.span().text().starts_with("[[");
            if doubled { problem.help("write its header in single brackets") } else { problem }
        })?;
        let source = self.source;
        Ok(table.iter().map(move |(key, value)| Self {
            source,
            key: key.get_ref(),
            key_range: key.span(),
            value,
        }))
    }

    /// An array's items.
    pub fn items(
        &self,
        example: &str,
    ) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>, Problem> {
        let array = self.value().as_array().ok_or_else(|| {
            let example = if self.value().is_str() {
                format!("[{}]", shortened(self.span().text(), 60))
            } else {
                example.to_owned()
            };
            self.mismatch("a list").help(format!("write it as {example}"))
        })?;
        let parent = self.clone();
        Ok(array.iter().map(move |value| Self { value, key_range: value.span(), ..parent.clone() }))
    }

    pub fn text(&self) -> Result<&'a str, Problem> {
        self.value().as_str().ok_or_else(|| self.mismatch("text in quotes"))
    }

    /// A number, a flag or a text, as it would be typed on the command line.
    pub fn scalar(&self) -> Option<String> {
        match self.value() {
            DeValue::Integer(number) => {
                let exact = i64::from_str_radix(number.as_str(), number.radix());
                Some(exact.map_or_else(|_| number.to_string(), |number| number.to_string()))
            }
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Some(flag.to_string()),
            DeValue::String(text) => Some(text.to_string()),
            _ => None,
        }
    }

    /// The value of a setting that is not a list of names or labels.
    pub fn setting(&self, field: &Field) -> Result<Value, Problem> {
        if field.kind == Kind::Target && self.value().is_table() {
            return self.aim(field);
        }
        if matches!(field.kind, Kind::Tags | Kind::Events)
            && let Ok(items) = self.items("")
        {
            let words = items.map(|item| item.text().and(item.setting(field)));
            let words = words.map(|word| word.map(|it| it.to_string()));
            let words = words.collect::<Result<Vec<_>, _>>()?.join("+");
            let words = field.parse(if words.is_empty() { NONE } else { &words });
            return words.map_err(|problem| problem.at(&self.span()));
        }
        let read = || {
            let text = self.scalar().ok_or_else(|| field.refusal(self.noun()))?;
            let formulas = match field.formulas {
                Formulas::OfNames | Formulas::OfScores if self.value().is_str() => Formulas::Any,
                Formulas::OfNames | Formulas::OfScores => Formulas::None,
                _ if self.value().is_float() => Formulas::None,
                other => other,
            };
            let value = field.parse_with(&text, formulas, &|_, _| false)?;
            match (self.value().is_str(), value.as_text().is_some()) {
                (true, _) if field.takes_formulas() => Ok(value),
                (true, false) => {
                    Err(field.refusal("text").help(format!("remove the quotes: {value}")))
                }
                (false, true) => Err(field.refusal(self.noun()).help("put it in quotes")),
                _ => Ok(value),
            }
        };
        read().map_err(|problem| problem.at(&self.span()))
    }

    /// `{ lowest = FORMULA }` or `{ highest = FORMULA }`.
    fn aim(&self, field: &Field) -> Result<Value, Problem> {
        let [entry] = &self.children()?.collect::<Vec<_>>()[..] else {
            return Err(field
                .refusal("this table")
                .at(&self.span())
                .help("give it one of the two"));
        };
        let Some(aim) = formulas::AIMS.into_iter().find(|aim| *aim == entry.key) else {
            let problem = Problem::unknown(["key", "keys here"], entry.key, formulas::AIMS);
            return Err(problem.at(&entry.key_span()));
        };
        let text = entry.scalar().ok_or_else(|| entry.mismatch("a formula in quotes"))?;
        Ok(Value::Aim(aim, formulas::parse(text.trim()).map_err(|it| it.at(&entry.span()))?))
    }

    pub fn mismatch(&self, wanted: &str) -> Problem {
        Problem::new(format!("{} must be {wanted}, not {}", quoted(self.key), self.noun()))
            .at(&self.span())
    }

    fn noun(&self) -> &'static str {
        match self.value() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        }
    }
}
