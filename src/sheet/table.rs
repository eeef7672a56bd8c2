//! Finding a sheet's header, whichever way the sheet runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::row::turned;
use super::{Cell, HEADER_ROWS, Reason, Request, Row, Rows, Sheet, Source, Wanted};
use super::{is_number, left_out};
use crate::diagnostic::Problem;

/// A header, and the rows around it.
pub(crate) struct Table {
    pub source: Arc<Source>,
    pub header: Row,
    /// The rows before the header, and those right under it that only describe the columns.
    pub left_out: Vec<(Row, Reason)>,
    pub rows: std::iter::Peekable<Rows>,
    pub warnings: Vec<String>,
}

impl Table {
    pub fn read(request: Request, bytes: &[u8], wanted: &dyn Wanted) -> Result<Self, Problem> {
        let Sheet { mut source, mut rows, hidden_columns, warnings } =
            Sheet::open(request, bytes, wanted)?;
        if source.is_json() {
            let header = rows.next().transpose()?.unwrap_or_default();
            let (source, rows) = (Arc::new(source), rows.peekable());
            return Ok(Self { source, header, left_out: Vec::new(), rows, warnings });
        }
        let mut top = rows.by_ref().take(HEADER_ROWS).collect::<Result<Vec<_>, _>>()?;
        if runs_across(&top, wanted) {
            top.extend(rows.collect::<Result<Vec<_>, _>>()?);
            source.across =
                Some(BTreeMap::from_iter(top.iter().map(|row| (row.index, row.record))));
            top = turned(top);
            for row in &mut top {
                row.hidden = hidden_columns.iter().any(|range| range.contains(&row.index));
            }
            rows = Box::new(top.split_off(top.len().min(HEADER_ROWS)).into_iter().map(Ok));
        }
        let Some(index) = header_among(&top, wanted) else {
            let fault = if top.is_empty() { "is empty" } else { "has no header row" };
            return Err(Problem::new(format!("`{}` {fault}", source.name)).help(wanted.help()));
        };
        let mut below = top.split_off(index + 1);
        let mut header = top.remove(index);
        while below.first().is_some_and(|row| is_lower_tier(row, &header)) {
            join_tiers(&mut header, below.remove(0));
        }
        let reasons = left_out::under(&header, top.last(), &below);
        let above = top.into_iter().map(|row| (row, Reason::BeforeHeader));
        let left_out = above.chain(below.drain(..reasons.len()).zip(reasons)).collect();
        let rows: Rows = Box::new(below.into_iter().map(Ok).chain(rows));
        Ok(Self { source: Arc::new(source), header, left_out, rows: rows.peekable(), warnings })
    }
}

/// The most columns that any of these rows names, or any of their first columns.
pub(super) fn best_score(top: &[Row], wanted: &dyn Wanted) -> usize {
    top.iter().chain(&first_columns(top)).map(|row| wanted.score(row)).max().unwrap_or(0)
}

/// How surely a tab that starts so is the one to read: its header fits in a row, or in a column,
/// or it is a table at least, where the others are a cover or notes. 0 if it is none of those.
pub(super) fn merit(top: &[Row], wanted: &dyn Wanted) -> usize {
    let mut below_words = top.iter().skip_while(|row| row.wordiness() < 3);
    let has_scores = |row: &Row| row.cells.iter().filter(|cell| is_number(&cell.text)).count() > 1;
    if top.iter().any(|row| wanted.fits(row)) {
        3
    } else if runs_across(top, wanted) {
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

/// Names such as `Speed` may well be headings too, so a row that will do as the header wins.
fn runs_across(top: &[Row], wanted: &dyn Wanted) -> bool {
    let columns = first_columns(top);
    let Some((best, across)) = first_best(&columns, |it| wanted.score(it)) else { return false };
    let down = |row: &Row| wanted.score(row).max(wanted.suffices(row).into());
    // A column of values may say `str` or `agi` too, but seldom with only stray notes to its left.
    let leads = columns[..best].iter().all(|it| 2 * it.cells.len() < columns[best].cells.len());
    (leads || across > 3)
        && top.iter().all(|row| down(row) < across && !wanted.fits(row))
        && top.iter().any(|row| row.wordiness() > 1)
        && top.iter().any(|row| row.cells.iter().skip(1).any(|cell| is_number(&cell.text)))
}

fn first_best<T: Ord + Copy>(rows: &[Row], score: impl Fn(&Row) -> T) -> Option<(usize, T)> {
    rows.iter().map(score).enumerate().rev().max_by_key(|&(_, score)| score)
}

/// The first row that names the most columns. If that won't do, it may be a row of values that
/// happen to be column names, so the first row with the most words is likelier.
fn header_among(top: &[Row], wanted: &dyn Wanted) -> Option<usize> {
    let (named, score) = first_best(top, |row| wanted.score(row))?;
    let (wordiest, words) = first_best(top, Row::wordiness)?;
    let has_values = top[named].cells.iter().any(|cell| is_number(&cell.text));
    if score > 0 && (wanted.suffices(&top[named]) || (score > 1 && !has_values)) {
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
    for cell in tier.cells {
        match header.cells.binary_search_by_key(&cell.column, |it| it.column) {
            Ok(index) if header.cells[index].home == cell.home => {}
            Ok(index) => {
                let text = format!("{} {}", header.cells[index].text, cell.text);
                header.cells[index] = Cell { text, ..cell };
            }
            Err(index) => header.cells.insert(index, cell),
        }
    }
}
