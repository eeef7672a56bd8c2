//! One value of a TOML text, replaced or added where it belongs. Editing by spans keeps what a
//! library that writes TOML would not: line ends, and the order of dotted keys.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::file_text::newline;
use crate::model::Attribute;
use crate::stats::Sorting;
use crate::value::name;

/// A key of a table, or else a place in a list.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub place: Option<usize>,
}

impl Key {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), place: None }
    }
}

/// Where the value under one key of a path is written.
struct Written {
    /// Of a table that is not in braces, only its header or its first key.
    span: Range<usize>,
    /// For a table, where the last value in it ends.
    filled_to: Option<usize>,
    is_table: bool,
    /// For a list.
    items: Vec<Range<usize>>,
}

pub fn has(text: &str, keys: &[Key]) -> bool {
    follow(text, keys).len() == keys.len()
}

/// Puts `table`, which has a header, in the place of the one under `keys`, if that has one too.
pub fn replace_table(text: &mut String, keys: &[Key], table: &str) {
    if let Some(Written { span, filled_to, .. }) = follow(text, keys).get(keys.len() - 1)
        && text[span.clone()].starts_with('[')
    {
        let table = table.trim_end().replace('\n', newline(text));
        text.replace_range(span.start..filled_to.unwrap_or(0).max(span.end), &table);
    }
}

/// Leaves the text alone if there is no way to write it.
pub fn set(text: &mut String, keys: &[Key], literal: &str) {
    let (found, newline) = (follow(text, keys), newline(text));
    let entry = |depth: usize| format!("{} = {literal}", dotted(&keys[depth..]));
    let line_end = |at: usize| text[at..].find(['\r', '\n']).map_or(text.len(), |it| at + it);
    let new_line = |after: usize, depth| {
        (line_end(after)..line_end(after), format!("{newline}{}", entry(depth)))
    };
    let mut edits = Vec::new();
    for (index, Written { span, filled_to, is_table, items }) in found.iter().enumerate().rev() {
        let (written, depth) = (&text[span.clone()], index + 1);
        let instead = |new: String| (span.clone(), new);
        if depth == keys.len() {
            edits.push(instead(literal.to_owned()));
            // A target rule is a table, which may have a dotted key or a header of its own.
            let whole = span.start..filled_to.unwrap_or(span.end);
            edits.push((whole.clone(), entry(index)));
            edits.push((whole, String::new()));
        } else if written.starts_with('{') {
            edits.push(match filled_to {
                Some(end) => (*end..*end, format!(", {}", entry(depth))),
                None => instead(format!("{{ {} }}", entry(depth))),
            });
        } else if *is_table {
            edits.push(new_line(span.end, depth));
            edits.extend((0..depth).flat_map(|depth| Some(new_line((*filled_to)?, depth))));
        } else if !items.is_empty() {
            // A list of the four parts has no room for another.
            let parts = Attribute::ALL.iter().zip(items);
            let parts =
                parts.map(|(part, item)| format!("{} = {}, ", part.name(), &text[item.clone()]));
            edits.push(instead(format!("{{ {}{} }}", String::from_iter(parts), entry(depth))));
        } else if dotted(&keys[depth..]) == "default" {
            edits.push(instead(literal.to_owned()));
        } else {
            // A member may be only its hero's name, and an attribute only its default.
            let short_for = if keys[index].place.is_some() { "hero" } else { "default" };
            edits.push(instead(match dotted(&keys[depth..]) == short_for {
                true => format!("{{ {} }}", entry(depth)),
                false => format!("{{ {short_for} = {written}, {} }}", entry(depth)),
            }));
        }
    }
    let (last, header) = (keys.len() - 1, dotted(&keys[..keys.len() - 1]));
    edits.push((
        text.len()..text.len(),
        format!("{newline}[{header}]{newline}{}{newline}", entry(last)),
    ));
    // An editor looks for `#:schema` on the first line.
    let top =
        text.split_inclusive(newline).take_while(|it| it.starts_with('#')).map(str::len).sum();
    edits.push((top..top, entry(0) + newline));

    // A table that only dotted keys or deeper headers make has no place of its own, so each way is
    // tried, from the innermost table outwards.
    for (span, new) in edits {
        let edited = [&text[..span.start], &new, &text[span.end..]].concat();
        let now = follow(&edited, keys);
        if new.is_empty() && !now.is_empty() && now.len() < keys.len() {
            *text = edited;
            return set(text, keys, literal);
        }
        let is_short = now.len() == last && keys[last].name == "default";
        let holds = now.last().is_some_and(|it| edited[it.span.clone()] == *literal);
        if holds && (now.len() == keys.len() || is_short) {
            *text = edited;
            return;
        }
    }
}

/// What stands under each key, as far as there is anything. Nothing does if the text is not TOML.
fn follow(text: &str, keys: &[Key]) -> Vec<Written> {
    let plain = plain(text);
    let Ok(root) = DeTable::parse(&plain) else { return Vec::new() };
    let is_named = |written: &str, key: &Key| {
        name::normal(written).split_whitespace().eq(key.name.split_whitespace())
    };
    let (mut value, mut found) = (&DeValue::Table(root.into_inner()), Vec::new());
    for key in keys {
        let next = match value {
            DeValue::Table(table) => {
                table.iter().find(|(written, _)| is_named(written.get_ref(), key)).map(|it| it.1)
            }
            DeValue::Array(items) => key.place.and_then(|place| items.get(place)),
            _ => None,
        };
        let Some(next) = next else { break };
        value = next.get_ref();
        let items = value.as_array().into_iter().flat_map(|items| items.iter().map(Spanned::span));
        found.push(Written {
            span: next.span(),
            filled_to: filled_to(next),
            is_table: value.is_table(),
            items: items.collect(),
        });
    }
    found
}

/// Without what the reader tidies away, in as many bytes.
fn plain(text: &str) -> String {
    let lines = text.split("\r\n").map(|line| line.replace('\r', "\n").replace('\u{a0}', "  "));
    Vec::from_iter(lines).join("\r\n")
}

/// Replaces each string value under the top-level `keys` for which `rewrite` has another.
pub fn rewrite_strings(text: &mut String, keys: &[&str], rewrite: impl Fn(&str) -> Option<String>) {
    let plain = plain(text);
    let Ok(root) = DeTable::parse(&plain) else { return };
    let chosen = root.get_ref().iter().filter(|(key, _)| keys.contains(&key.get_ref().as_ref()));
    let (mut unseen, mut edits) = (Vec::from_iter(chosen.map(|it| it.1)), Vec::new());
    while let Some(value) = unseen.pop() {
        match value.get_ref() {
            DeValue::Table(table) => unseen.extend(table.values()),
            DeValue::Array(items) => unseen.extend(items.iter()),
            DeValue::String(old) => edits.extend(rewrite(old).map(|new| (value.span(), new))),
            _ => {}
        }
    }
    edits.sort_on(|(span, _)| span.start);
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span, &toml::Value::from(new).to_string());
    }
}

fn filled_to(table: &Spanned<DeValue>) -> Option<usize> {
    let end = |value: &Spanned<DeValue>| value.span().end.max(filled_to(value).unwrap_or(0));
    table.get_ref().as_table()?.values().map(end).max()
}

fn dotted(keys: &[Key]) -> String {
    let is_bare = |key: &str| key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let key = |Key { name: key, .. }: &Key| {
        if is_bare(key) { key.clone() } else { serde_json::json!(key).to_string() }
    };
    keys.iter().map(key).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step written `key#2` is also place 2 of a list.
    fn edited(text: &str, path: &str) -> String {
        let step = |step: &str| match step.split_once('#') {
            Some((key, place)) => Key { name: key.into(), place: place.parse().ok() },
            None => Key::named(step),
        };
        let mut text = text.to_owned();
        set(&mut text, &Vec::from_iter(path.split('.').map(step)), "7");
        text
    }

    #[test]
    fn a_value_is_replaced_in_place() {
        for (text, path, expected) in [
            ("# é\r\n[a.b]\r\nc  = 1_0 # why\r\n", "a.b.c", "# é\r\n[a.b]\r\nc  = 7 # why\r\n"),
            (
                "a.x = 1\nz = 1\na.b = { e = [1, 2,3] }",
                "a.b.e.k#1",
                "a.x = 1\nz = 1\na.b = { e = [1, 7,3] }",
            ),
            ("[a]\rb\u{a0}= 12\r", "a.b.default", "[a]\rb\u{a0}= 7\r"),
            ("a.\"Zoe\u{308}’s\".c = 1", "a.Zoë's.c", "a.\"Zoe\u{308}’s\".c = 7"),
        ] {
            assert_eq!(edited(text, path), expected);
        }
    }

    #[test]
    fn a_value_that_was_left_out_is_added_to_its_table() {
        for (text, path, expected) in [
            (
                "[a.b] # b\r\nc = 1\r\n[z]\r\n",
                "a.b.e.k",
                "[a.b] # b\r\ne.k = 7\r\nc = 1\r\n[z]\r\n",
            ),
            ("a = { b = { c = 1 } }", "a.b.d", "a = { b = { c = 1, d = 7 } }"),
            ("a = { b.c = 1 }", "a.b.d", "a = { b.c = 1, b.d = 7 }"),
            ("a = {}", "a.b", "a = { b = 7 }"),
            ("[a]\nb.c = 1\n", "a.b.d", "[a]\nb.c = 1\nb.d = 7\n"),
            ("a.b = 1\n", "a.c", "a.b = 1\na.c = 7\n"),
            ("[z]\n", "a.b", "[z]\n\n[a]\nb = 7\n"),
            ("t = [\"x\", 'y']", "t.#1.s", "t = [\"x\", { hero = 'y', s = 7 }]"),
            ("[[t]]\nh = 1\n[[t]]\nh = 2\n", "t.#0.s", "[[t]]\ns = 7\nh = 1\n[[t]]\nh = 2\n"),
            (
                "e = [1, 2, 3, 4]",
                "e.hp#4",
                "e = { strength = 1, endurance = 2, agility = 3, speed = 4, hp = 7 }",
            ),
        ] {
            assert_eq!(edited(text, path), expected);
        }
    }
}
