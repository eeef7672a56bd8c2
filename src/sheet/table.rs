//! Finding a sheet's header, whichever way the sheet runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cell::is_number;
use super::row::{Cell, turned};
use super::{HEADER_ROWS, Row, Rows, Sheet, Source, Vocabulary};
use crate::diagnostic::Problem;

/// A header, and the rows around it.
pub(crate) struct Table {
    pub source: Arc<Source>,
    pub above: Vec<Row>,
    pub header: Row,
    pub rows: std::iter::Peekable<Rows>,
}

impl Table {
    pub fn find(sheet: Sheet, vocabulary: &Vocabulary) -> Result<Self, Problem> {
        let Sheet { mut source, mut rows, hidden_columns, .. } = sheet;
        let mut top = rows.by_ref().take(HEADER_ROWS).collect::<Result<Vec<_>, _>>()?;
        if runs_across(&top, vocabulary) {
            top.extend(rows.collect::<Result<Vec<_>, _>>()?);
            source.across =
                Some(BTreeMap::from_iter(top.iter().map(|row| (row.index, row.record))));
            top = turned(top);
            for row in &mut top {
                row.hidden = hidden_columns.iter().any(|range| range.contains(&row.index));
            }
            rows = Box::new(top.split_off(top.len().min(HEADER_ROWS)).into_iter().map(Ok));
        }
        let Some(index) = header_among(&top, vocabulary) else {
            let fault = if top.is_empty() { "is empty" } else { "has no header row" };
            return Err(Problem::new(format!("`{}` {fault}", source.name)).help(vocabulary.help()));
        };
        let mut below = top.split_off(index + 1).into_iter().peekable();
        let mut header = top.remove(index);
        while let Some(tier) = below.next_if(|row| is_lower_tier(row, &header)) {
            join_tiers(&mut header, tier);
        }
        let rows: Rows = Box::new(below.map(Ok).chain(rows));
        Ok(Self { source: Arc::new(source), above: top, header, rows: rows.peekable() })
    }
}

/// The most columns that any of these rows names, and that any of their first columns does.
pub(super) fn scores(top: &[Row], vocabulary: &Vocabulary) -> [usize; 2] {
    [top, &first_columns(top)]
        .map(|rows| rows.iter().map(|row| vocabulary.score(row)).max().unwrap_or(0))
}

/// How surely a tab that starts so is the one to read: its header fits in a row, or in a column,
/// or it is a table at least, where the others are a cover or notes. 0 if it is none of those.
pub(super) fn merit(top: &[Row], vocabulary: &Vocabulary) -> usize {
    let mut below_words = top.iter().skip_while(|row| row.wordiness() < 3);
    let has_scores = |row: &Row| row.cells.iter().filter(|cell| is_number(&cell.text)).count() > 1;
    if top.iter().any(|row| vocabulary.fits(row)) {
        3
    } else if runs_across(top, vocabulary) {
        2
    } else {
        usize::from(below_words.any(has_scores))
    }
}

fn first_columns(top: &[Row]) -> Vec<Row> {
    let start = |row: &Row| {
        let cells =
            row.cells.iter().take_while(|cell| cell.column < HEADER_ROWS).cloned().collect();
        Row { cells, index: row.index, ..Row::default() }
    };
    turned(top.iter().map(start))
}

/// Powers may well be called `Speed` and `Strength`, so a row that will do as the header wins.
fn runs_across(top: &[Row], vocabulary: &Vocabulary) -> bool {
    let [down, across] = scores(top, vocabulary);
    let has_numbers = |row: &Row| row.cells.iter().skip(1).any(|cell| is_number(&cell.text));
    let starts_with_words = top.iter().any(|row| row.wordiness() > 1);
    // A column of values may say `str` or `agi` too, but it is seldom the first.
    let first = first_columns(top).first().map_or(0, |column| vocabulary.score(column));
    across > down.max(1)
        && (first == across || across > 3)
        && starts_with_words
        && top.iter().any(has_numbers)
        && !top.iter().any(|row| vocabulary.fits(row))
}

/// The first row that names the most columns. If that won't do, it may be a row of values that
/// happen to be column names, so the first row with the most words is likelier.
fn header_among(top: &[Row], vocabulary: &Vocabulary) -> Option<usize> {
    let first_best = |score: &dyn Fn(&Row) -> isize| {
        top.iter().map(score).enumerate().rev().max_by_key(|&(_, score)| score)
    };
    let (named, score) = first_best(&|row| vocabulary.score(row) as isize)?;
    let (wordiest, words) = first_best(&Row::wordiness)?;
    let has_values = top[named].cells.iter().any(|cell| is_number(&cell.text));
    if score > 0 && (vocabulary.suffices(&top[named]) || (score > 1 && !has_values)) {
        return Some(named);
    }
    (words > 1).then_some(wordiest).or((score > 0).then_some(named))
}

/// Whether a heading is merged down into this row.
fn is_lower_tier(row: &Row, header: &Row) -> bool {
    let first = row.cells.first();
    first.is_some_and(|cell| header.cell(cell.column).is_some_and(|top| top.home == cell.home))
        && !row.cells.iter().any(|cell| is_number(&cell.text))
}

/// `Strength` over `Base` and `Growth` gives `Strength Base` and `Strength Growth`.
fn join_tiers(header: &mut Row, tier: Row) {
    for Cell { column, text, home } in tier.cells {
        match header.cells.binary_search_by_key(&column, |cell| cell.column) {
            Ok(index) if header.cells[index].home == home => {}
            Ok(index) => {
                let text = format!("{} {text}", header.cells[index].text);
                header.cells[index] = Cell { column, text, home };
            }
            Err(index) => header.cells.insert(index, Cell { column, text, home }),
        }
    }
}
