//! One cell of a CSV text, replaced in the way that it was written.

use std::ops::Range;

use crate::sheet::SheetCell;
use crate::value::Value;
use crate::words::printable;

/// Such as "cell C7 of tab Heroes in game.xlsx".
pub fn place(cell: &SheetCell) -> String {
    let file = cell.source.path.file_name().unwrap_or_default().to_string_lossy();
    let tab = cell.source.tab.as_ref().map(|tab| format!("tab {tab} in "));
    printable(&format!("cell {} of {}{file}", cell.address(), tab.unwrap_or_default()))
}

/// `None` if the text has no such record.
pub fn set(text: &mut String, cell: &SheetCell, separator: u8, value: &Value) -> Option<()> {
    replace(text, [cell.record, cell.column], char::from(separator), value)
}

fn replace(
    text: &mut String,
    [record, column]: [usize; 2],
    separator: char,
    value: &Value,
) -> Option<()> {
    let records = records(text, separator);
    let fields = records.get(record)?;
    let last = fields.last()?.end;
    let span = fields.get(column).cloned().unwrap_or(last..last);
    let (field, missing) = (&text[span.clone()], (column + 1).saturating_sub(fields.len()));
    let old = field.trim_matches([' ', '"']);

    let mut new = value.to_string();
    if let Some(number) = value.as_f64() {
        if old.ends_with('%') {
            new = format!("{}%", Value::number((number * 1e11).round() / 1e9));
        }
        let has = |mark| records.iter().flatten().any(|span| is_decimal(&text[span.clone()], mark));
        if is_decimal(old, ',') || (separator == ';' && !has('.')) || (separator != ',' && has(','))
        {
            new = new.replace('.', ",");
        }
        // `1,125` and `1.125` could be thousands.
        if new.rsplit_once([',', '.']).is_some_and(|(_, fraction)| fraction.len() == 3)
            && !new.ends_with('%')
        {
            new.push('0');
        }
        if old.starts_with('+') && number > 0.0 {
            new.insert(0, '+');
        }
    }
    if !field.starts_with('"') && new.contains(separator) {
        new = format!("\"{new}\"");
    }
    let start = span.start
        + field
            .find(old)
            .filter(|_| !old.is_empty())
            .unwrap_or(usize::from(field.starts_with('"')));
    text.replace_range(start..start + old.len(), &(separator.to_string().repeat(missing) + &new));
    Some(())
}

fn is_decimal(field: &str, mark: char) -> bool {
    let parts = field.trim_matches([' ', '"', '+', '-', '%']).split_once(mark);
    parts.is_some_and(|(whole, fraction)| {
        [whole, fraction].iter().all(|part| part.parse::<u64>().is_ok())
    })
}

/// Where each field is, quotes included, which the csv crate doesn't tell. As there, an empty line
/// is no record, and only a quote at a field's start opens one.
fn records(text: &str, separator: char) -> Vec<Vec<Range<usize>>> {
    let (mut records, mut fields) = (Vec::new(), Vec::new());
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cell_changes_and_it_keeps_its_style() {
        for (text, separator, value, expected) in [
            (
                "\u{feff}\r\n\"a\r\n\"\",\",b\r\n\r\nx, 5 ,z\r\n",
                ',',
                7.0,
                "\u{feff}\r\n\"a\r\n\"\",\",b\r\n\r\nx, 7 ,z\r\n",
            ),
            ("a,b\n5\" blade,\"+5\"", ',', 7.0, "a,b\n5\" blade,\"+7\""),
            ("a;b\rx;2\r", ';', 2.5, "a;b\rx;2,5\r"),
            ("a;1.5\nx;2", ';', 1.125, "a;1.5\nx;1.1250"),
            ("a\tb\nx\t15%", '\t', 0.07, "a\tb\nx\t7%"),
            ("a,b\nx,\"\",z", ',', -3.0, "a,b\nx,\"-3\",z"),
            ("a,b\nx\n", ',', 3.0, "a,b\nx,3\n"),
        ] {
            let mut text = text.to_owned();
            replace(&mut text, [1, 1], separator, &Value::number(value)).unwrap();
            assert_eq!(text, expected);
        }
    }
}
