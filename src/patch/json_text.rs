//! One value of a JSON sheet, replaced or added, with the rest of the text as it was.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use super::sheet_edit::SheetEdit;
use crate::scenario::keys::record;
use crate::value::Value;

/// A member of an object, or an item of a list under its index.
struct Child {
    key: String,
    /// Where the white space before it starts.
    start: usize,
    value: Range<usize>,
}

/// `None` if there is no way to write it.
pub fn set(text: &mut String, edit: &SheetEdit) -> Option<()> {
    let source = edit.source();
    let key_of = |column| source.key(column).unwrap_or_default();
    let keys = Vec::from_iter(edit.cells.iter().map(|cell| key_of(cell.column)));
    let written = record::written(&edit.path.field, edit.value);
    let object = |text: &str| {
        let mut rows = children(text, 0..text.len(), false);
        if let [only] = &rows[..] {
            rows = inside(text, &only.value);
        }
        if let Some(tab) = &source.tab {
            rows = inside(text, &rows.iter().find(|child| child.key == *tab)?.value);
        }
        let mut objects = rows.into_iter().filter(|row| text[row.value.clone()].starts_with('{'));
        objects.nth(edit.row.line.cell(0).row - 1).map(|row| row.value)
    };
    // The columns `powers.0` and `powers.1` are one list, which may grow or shrink.
    let list = keys.first().map_or(edit.path.key(), |key| without_index(key));
    if written.is_array() && keys.iter().all(|key| without_index(key) == list) {
        let new = |old: &str| match old.starts_with('"') {
            true => Some(scalar(edit.value, old)),
            false => (inside(old, &(0..old.len())).len() <= keys.len())
                .then(|| written.to_string().replace("\",\"", "\", \"")),
        };
        if put(text, object(text)?, list, &new).is_some() {
            return Some(());
        }
    }
    if keys.is_empty() {
        return put(text, object(text)?, edit.path.key(), &|old| Some(scalar(edit.value, old)));
    }
    edit.contents().iter().try_for_each(|(cell, value)| {
        put(text, object(text)?, key_of(cell.column), &|old| Some(scalar(value, old)))
    })
}

fn without_index(key: &str) -> &str {
    key.rsplit_once('.').filter(|(_, index)| index.parse::<usize>().is_ok()).map_or(key, |it| it.0)
}

/// What was in quotes stays so.
fn scalar(value: &Value, old: &str) -> String {
    match value {
        Value::Int(_) | Value::Real(_) | Value::Bool(_) if !old.starts_with('"') => {
            value.to_string()
        }
        _ => json!(value.to_string()).to_string(),
    }
}

/// Gives the dotted `key` under `parent` the text that `new` makes of its old one, if it had any.
fn put(
    text: &mut String,
    parent: Range<usize>,
    key: &str,
    new: &dyn Fn(&str) -> Option<String>,
) -> Option<()> {
    let children = inside(text, &parent);
    if let Some(Child { value, .. }) = children.iter().find(|child| child.key == key) {
        let new = new(&text[value.clone()])?;
        text.replace_range(value.clone(), &new);
        return Some(());
    }
    for Child { key: start, value, .. } in &children {
        let rest = key.strip_prefix(start.as_str()).and_then(|rest| rest.strip_prefix('.'));
        if let Some(rest) = rest.filter(|_| text[value.clone()].starts_with(['{', '['])) {
            return put(text, value.clone(), rest, new);
        }
    }
    let member =
        text[parent.clone()].starts_with('{').then_some(format!("{}: {}", json!(key), new("")?))?;
    match children.last() {
        Some(last) => {
            let before = &text[last.start..];
            let indent = &before[..before.len() - before.trim_start().len()];
            text.insert_str(last.value.end, &format!(",{indent}{member}"));
        }
        None => text.insert_str(parent.start + 1, &member),
    }
    Some(())
}

/// What an object or a list holds. Anything else holds nothing.
fn inside(text: &str, value: &Range<usize>) -> Vec<Child> {
    match text[value.clone()].chars().next() {
        Some(open @ ('{' | '[')) => children(text, value.start + 1..value.end - 1, open == '{'),
        _ => Vec::new(),
    }
}

/// The values in a stretch of valid JSON. serde_json tells where each ends, and no more.
fn children(text: &str, within: Range<usize>, has_keys: bool) -> Vec<Child> {
    let (text, mut at, mut children) = (&text[..within.end], within.start, Vec::new());
    loop {
        let start = at + usize::from(text[at..].starts_with(','));
        let key = match has_keys {
            true => next(text, &mut at).map(|(key, _)| key),
            false => Some(children.len().to_string()),
        };
        let Some((key, (IgnoredAny, value))) = key.zip(next(text, &mut at)) else {
            return children;
        };
        children.push(Child { key, start, value });
    }
}

/// The value after `at` and its place, past any punctuation.
fn next<T: DeserializeOwned>(text: &str, at: &mut usize) -> Option<(T, Range<usize>)> {
    let rest = text[*at..].trim_start_matches(|it: char| it.is_whitespace() || ",:".contains(it));
    let (start, mut values) =
        (text.len() - rest.len(), serde_json::Deserializer::from_str(rest).into_iter());
    let value = values.next()?.ok()?;
    *at = start + values.byte_offset();
    Some((value, start..*at))
}
