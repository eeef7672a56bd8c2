//! Rows of a stored table, read a batch at a time and checked as they are used.

use std::borrow::Cow;

use polars::prelude::{Column, DataType};

use crate::model::Team;
use crate::stats::Interval;
use crate::store::Stored;
use crate::words::printable;
use crate::{Error, Result};

/// One entry of a table. A flag is the text `true` or `false`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry<'a> {
    Null,
    Whole(i64),
    Real(f64),
    Text(&'a str),
}

impl<'a> Entry<'a> {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => number.is_finite().then_some(number),
            Self::Null | Self::Text(_) => None,
        }
    }

    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Null => "".into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => number.to_string().into(),
            Self::Text(text) => text.into(),
        }
    }
}

fn entries(column: &Column) -> Option<Vec<Entry<'_>>> {
    fn all<'a, T>(
        values: impl Iterator<Item = Option<T>>,
        entry: fn(T) -> Entry<'a>,
    ) -> Vec<Entry<'a>> {
        values.map(|value| value.map_or(Entry::Null, entry)).collect()
    }
    let flag = |flag| Entry::Text(if flag { "true" } else { "false" });
    Some(match column.dtype() {
        DataType::Int64 => all(column.i64().ok()?.iter(), Entry::Whole),
        DataType::Float64 => all(column.f64().ok()?.iter(), Entry::Real),
        DataType::Boolean => all(column.bool().ok()?.iter(), flag),
        _ => all(column.str().ok()?.iter(), Entry::Text),
    })
}

/// One row, with the columns that were asked for.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    table: &'a str,
    columns: &'a [(&'a str, Vec<Entry<'a>>)],
    in_batch: usize,
    /// From 1.
    row: u64,
}

/// Shows `visit` each row of a table. `columns` are separated by spaces, and a `~` after one
/// stands for it and its `_low` and `_high`. `axes` may have spaces in their names.
pub fn each_record(
    stored: &Stored,
    table: &str,
    (columns, axes): (&str, &[&str]),
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let expand = |name: &str| match name.strip_suffix('~') {
        Some(stem) => ["", "_low", "_high"].map(|end| format!("{stem}{end}")).to_vec(),
        None => vec![name.to_owned()],
    };
    let names: Vec<_> = columns.split_whitespace().flat_map(expand).collect();
    let names: Vec<_> = names.iter().map(String::as_str).chain(axes.iter().copied()).collect();
    let mut row = 0;
    stored.scan(table, &names, |batch| {
        let read = |name| {
            let entries = batch.column(name).ok().and_then(entries);
            let problem = || format!("it has no readable column {}", printable(name));
            Ok((name, entries.ok_or_else(|| damaged(table, &problem()))?))
        };
        let columns = names.iter().copied().map(read).collect::<Result<Vec<_>>>()?;
        (0..batch.height()).try_for_each(|in_batch| {
            row += 1;
            visit(Record { table, columns: &columns, in_batch, row })
        })
    })
}

/// What `read` makes of each row of a table that is small enough to hold.
pub fn all_records<T>(
    stored: &Stored,
    table: &str,
    columns: &str,
    read: impl Fn(Record) -> Result<T>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    each_record(stored, table, (columns, &[]), |record| read(record).map(|item| all.push(item)))?;
    Ok(all)
}

fn damaged(table: &str, why: &str) -> Error {
    Error::input(format!(
        "the {table} table cannot be read ({why}); restore it, or run the study again"
    ))
}

impl<'a> Record<'a> {
    pub fn entry(&self, column: &str) -> Entry<'a> {
        self.entry_ending(column, "")
    }

    fn entry_ending(&self, stem: &str, end: &str) -> Entry<'a> {
        let is_named = |name: &str| {
            name.len() == stem.len() + end.len() && name.strip_prefix(stem) == Some(end)
        };
        let found = self.columns.iter().find(|(name, _)| is_named(name));
        found.map_or(Entry::Null, |(_, entries)| entries[self.in_batch])
    }

    /// The error for an entry that isn't what its column should hold.
    pub fn not(&self, expected: &str, column: &str) -> Error {
        let (row, found) = (self.row, printable(&self.entry(column).text()));
        let problem =
            format!("row {row} has {found:?} under {}, not {expected}", printable(column));
        damaged(self.table, &problem)
    }

    pub fn number(&self, column: &str) -> Result<f64> {
        self.entry(column).number().ok_or_else(|| self.not("a number", column))
    }

    /// `read` of a column that may be null.
    pub fn optional<T>(
        &self,
        column: &str,
        read: fn(&Self, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        (self.entry(column) != Entry::Null).then(|| read(self, column)).transpose()
    }

    pub fn count(&self, column: &str) -> Result<u64> {
        match self.entry(column) {
            Entry::Whole(count @ 0..) => Ok(count as u64),
            _ => Err(self.not("a count", column)),
        }
    }

    pub fn rate(&self, column: &str) -> Result<f64> {
        let rate = self.entry(column).number().filter(|rate| (0.0..=1.0).contains(rate));
        rate.ok_or_else(|| self.not("a rate from 0 to 1", column))
    }

    /// A number with its `_low` and `_high`.
    pub fn interval(&self, column: &str) -> Result<Interval> {
        let end = |end| {
            let number = self.entry_ending(column, end).number();
            number.ok_or_else(|| self.not("a number", &format!("{column}{end}")))
        };
        Ok(Interval { estimate: end("")?, low: end("_low")?, high: end("_high")? })
    }

    /// A rate with its `_low` and `_high`.
    pub fn rate_interval(&self, column: &str) -> Result<Interval> {
        self.rate(column).and_then(|_| self.interval(column))
    }

    pub fn flag(&self, column: &str) -> Result<bool> {
        self.entry(column).text().parse().map_err(|_| self.not("true or false", column))
    }

    pub fn team(&self) -> Result<Team> {
        let entry = self.entry("team");
        let team = Team::BOTH.into_iter().find(|team| entry == Entry::Text(team.key()));
        team.ok_or_else(|| self.not("a or b", "team"))
    }

    /// Text that is safe to show.
    pub fn name(&self, column: &str) -> String {
        printable(&self.entry(column).text())
    }
}
