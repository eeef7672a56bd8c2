//! Cells of a CSV text, replaced in the way that they were written.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sheet_edit::SheetEdit;
use crate::sheet::{SheetCell, readings};
use crate::value::Value;

struct CsvText<'a> {
    text: &'a str,
    separator: char,
    /// Where each field is, quotes included.
    records: Vec<Vec<Range<usize>>>,
}

/// `None` if a sheet that runs across has no row for an edit. Any other gets a new column.
pub fn edited(text: &str, separator: char, edits: &[SheetEdit]) -> Option<String> {
    let csv = CsvText { text, separator, records: records(text, separator) };
    let width = csv.records.iter().map(Vec::len).max()?;
    let (mut fields, mut added) = (BTreeMap::new(), Vec::new());
    let mut put = |cell: &SheetCell, value: &Value| {
        fields.insert([cell.record, cell.column], csv.field_for(cell, value));
    };
    for edit in edits {
        edit.contents().iter().for_each(|(cell, value)| put(cell, value));
        if edit.cells.is_empty() {
            if edit.source().runs_across() {
                return None;
            }
            let key = edit.path.key();
            added.extend((!added.contains(&key)).then_some(key));
            let column = width + added.iter().position(|other| *other == key)?;
            put(&edit.row.reading.header.cell(column), &key.into());
            put(&edit.row.line.cell(column), edit.value);
        }
    }
    Some(csv.with(&fields, if added.is_empty() { 0 } else { width + added.len() }))
}

impl CsvText<'_> {
    fn field(&self, record: usize, column: usize) -> &str {
        let span = self.records.get(record).and_then(|fields| fields.get(column));
        span.map_or("", |span| &self.text[span.clone()])
    }

    /// The text with these `fields`, by record and column, and at least `width` in each record.
    fn with(&self, fields: &BTreeMap<[usize; 2], String>, width: usize) -> String {
        let (mut text, mut copied_to) = (String::new(), 0);
        for (record, spans) in self.records.iter().enumerate() {
            let last_new = fields.range([record, 0]..[record + 1, 0]).next_back();
            let width = last_new.map_or(0, |(place, _)| place[1] + 1).max(width).max(spans.len());
            let field = |column| {
                fields.get(&[record, column]).map_or(self.field(record, column), String::as_str)
            };
            text += &self.text[copied_to..spans[0].start];
            text += &Vec::from_iter((0..width).map(field)).join(&self.separator.to_string());
            copied_to = spans[spans.len() - 1].end;
        }
        text + &self.text[copied_to..]
    }

    /// With the old field's quotes and padding.
    fn field_for(&self, cell: &SheetCell, value: &Value) -> String {
        let field = self.field(cell.record, cell.column);
        let new = match value.as_f64() {
            Some(number) => self.number_for(cell, number),
            None => value.to_string(),
        };
        // A spreadsheet would run this as a formula of its own. Readers pass over the space.
        let is_formula = value.as_f64().is_none() && new.starts_with(['=', '+', '-', '@']);
        let new = if is_formula { format!(" {new}") } else { new };
        if field.starts_with('"') || new.contains([self.separator, '"', '\n', '\r']) {
            return format!("\"{}\"", new.replace('"', "\"\""));
        }
        let start = field.len() - field.trim_start().len();
        [&field[..start], &new, &field[start + field.trim().len()..]].concat()
    }

    /// With the old cell's percent and plus signs, and the sheet's decimal mark.
    fn number_for(&self, cell: &SheetCell, number: f64) -> String {
        let old = bare(self.field(cell.record, cell.column));
        let (shown, unit) = match old.ends_with('%') {
            true => ((number * 1e11).round() / 1e9, "%"),
            false => (number, ""),
        };
        let mut new = Value::number(shown).to_string();
        if new.contains('.') {
            new = new.replace('.', self.decimal_mark(cell));
        }
        // `1,125` could be thousands.
        if let [Some(one), Some(other)] = readings(&new, cell.source.point_is_decimal())
            && one != other
        {
            new.push('0');
        }
        let sign = if old.starts_with('+') && number > 0.0 { "+" } else { "" };
        format!("{sign}{new}{unit}")
    }

    /// The cell's own, or else that of its column, or of the sheet, or the separator's usual one.
    fn decimal_mark(&self, cell: &SheetCell) -> &'static str {
        let places = self.records.iter().enumerate();
        let all = places.flat_map(|(record, it)| (0..it.len()).map(move |column| (record, column)));
        let of_its_key = all.clone().filter(|&(record, column)| match cell.source.runs_across() {
            true => record == cell.record,
            false => column == cell.column,
        });
        let mark_in = |(record, column)| {
            let text = bare(self.field(record, column));
            match readings(text, cell.source.point_is_decimal()) {
                [Some(_), None] if text.contains('.') => Some("."),
                [None, Some(_)] if text.contains(',') => Some(","),
                _ => None,
            }
        };
        let mut places = [(cell.record, cell.column)].into_iter().chain(of_its_key).chain(all);
        places.find_map(mark_in).unwrap_or(if self.separator == ';' { "," } else { "." })
    }
}

fn bare(field: &str) -> &str {
    field.trim_matches([' ', '"'])
}

/// Where each field is, which the csv crate doesn't tell. As there, an empty line is no record,
/// and only a quote at a field's start opens one.
fn records(text: &str, separator: char) -> Vec<Vec<Range<usize>>> {
    let (mut records, mut fields, mut start) = (Vec::new(), Vec::new(), 0);
    let (mut is_quoted, mut closed_at) = (false, None);
    for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
        if character == '"' && (is_quoted || at == start || closed_at == at.checked_sub(1)) {
            (is_quoted, closed_at) = (!is_quoted, is_quoted.then_some(at));
        } else if !is_quoted && [separator, '\r', '\n'].contains(&character) {
            if character == separator || at > start || !fields.is_empty() {
                fields.push(start..at);
            }
            if character != separator && !fields.is_empty() {
                records.push(std::mem::take(&mut fields));
            }
            start = at + 1;
        }
    }
    records
}
