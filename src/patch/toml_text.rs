//! One value of a TOML text, replaced or added where it belongs. Editing by spans keeps what a
//! library that writes TOML would not: line ends, and the order of dotted keys.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::value::name;

/// A key of a table, or else a place in a list.
#[derive(Clone, Debug)]
pub struct Step {
    pub key: String,
    pub place: Option<usize>,
}

impl Step {
    pub fn key(key: &str) -> Self {
        Self { key: key.to_owned(), place: None }
    }
}

/// What stands at one step of a path.
struct Found {
    span: Range<usize>,
    /// For a table, where the last value in it ends.
    filled_to: Option<usize>,
    is_table: bool,
}

pub fn has(text: &str, steps: &[Step]) -> bool {
    follow(text, steps).is_some_and(|found| found.len() == steps.len())
}

/// `None` if there is no way to write it.
pub fn set(text: &mut String, steps: &[Step], literal: &str) -> Option<()> {
    let found = follow(text, steps)?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let entry = |depth: usize| format!("{} = {literal}", dotted(&steps[depth..]));
    let mut edits = Vec::new();
    for (index, Found { span, filled_to, is_table }) in found.iter().enumerate().rev() {
        let (written, depth) = (&text[span.clone()], index + 1);
        // `armour = 12` is short for `armour = { default = 12 }`.
        let is_short_for_it = !is_table && dotted(&steps[depth..]) == "default";
        edits.push(if depth == steps.len() || is_short_for_it {
            (span.clone(), literal.to_owned())
        } else if !is_table && steps[index].place.is_some() {
            (span.clone(), format!("{{ hero = {written}, {} }}", entry(depth)))
        } else if !is_table && written.starts_with('[') && steps[depth].place.is_some() {
            // A list of the four parts has no room for another.
            let parts = crate::model::Attribute::ALL
                .iter()
                .zip(written.trim_matches(['[', ']']).split(','));
            let parts: Vec<_> =
                parts.map(|(part, value)| format!("{} = {}", part.name(), value.trim())).collect();
            (span.clone(), format!("{{ {}, {} }}", parts.join(", "), entry(depth)))
        } else if written.starts_with('{') {
            match filled_to {
                Some(end) => (*end..*end, format!(", {}", entry(depth))),
                None => (span.clone(), format!("{{ {} }}", entry(depth))),
            }
        } else {
            let end =
                text[span.end..].find(['\r', '\n']).map_or(text.len(), |length| span.end + length);
            (end..end, format!("{newline}{}", entry(depth)))
        });
    }
    let (last, header) = (steps.len() - 1, dotted(&steps[..steps.len() - 1]));
    edits.push((
        text.len()..text.len(),
        format!("{newline}[{header}]{newline}{}{newline}", entry(last)),
    ));
    edits.push((0..0, format!("{}{newline}", entry(0))));

    // A table that only dotted keys or deeper headers make has no place of its own, so each way is
    // tried, from the innermost table outwards.
    let mut edited = edits
        .into_iter()
        .map(|(span, new)| [&text[..span.start], &new, &text[span.end..]].concat());
    let holds = |edited: &String| {
        let found = follow(edited, steps).unwrap_or_default();
        found.len() + 1 >= steps.len()
            && found.last().is_some_and(|it| edited[it.span.clone()] == *literal)
    };
    *text = edited.find(holds)?;
    Some(())
}

/// What stands at each step, as far as there is anything. `None` if the text is not TOML.
fn follow(text: &str, steps: &[Step]) -> Option<Vec<Found>> {
    let plain = plain(text);
    let root = DeValue::Table(DeTable::parse(&plain).ok()?.into_inner());
    let is_named = |key: &str, step: &Step| {
        name::normal(key).split_whitespace().eq(step.key.split_whitespace())
    };
    let (mut value, mut found) = (&root, Vec::new());
    for step in steps {
        let next = match value {
            DeValue::Table(table) => {
                table.iter().find(|(key, _)| is_named(key.get_ref(), step)).map(|it| it.1)
            }
            DeValue::Array(items) => step.place.and_then(|place| items.get(place)),
            _ => None,
        };
        let Some(next) = next else { break };
        value = next.get_ref();
        found.push(Found {
            span: next.span(),
            filled_to: filled_to(next),
            is_table: value.is_table(),
        });
    }
    Some(found)
}

/// Without what the reader tidies away, in as many bytes.
fn plain(text: &str) -> String {
    let plain = text.replace('\u{feff}', "   ").replace('\u{a0}', "  ");
    if plain.contains('\n') { plain } else { plain.replace('\r', "\n") }
}

/// Replaces each string value for which `rewrite` has another.
pub fn rewrite_strings(text: &mut String, rewrite: impl Fn(&str) -> Option<String>) {
    let plain = plain(text);
    let Ok(root) = DeTable::parse(&plain) else { return };
    let (mut unseen, mut edits) = (Vec::from_iter(root.get_ref().values()), Vec::new());
    while let Some(value) = unseen.pop() {
        match value.get_ref() {
            DeValue::Table(table) => unseen.extend(table.values()),
            DeValue::Array(items) => unseen.extend(items.iter()),
            DeValue::String(old) => edits.extend(rewrite(old).map(|new| (value.span(), new))),
            _ => {}
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span, &toml::Value::from(new).to_string());
    }
}

fn filled_to(table: &Spanned<DeValue>) -> Option<usize> {
    let end = |value: &Spanned<DeValue>| value.span().end.max(filled_to(value).unwrap_or(0));
    table.get_ref().as_table()?.values().map(end).max()
}

fn dotted(steps: &[Step]) -> String {
    let is_bare = |key: &str| key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let key = |Step { key, .. }: &Step| {
        if is_bare(key) { key.clone() } else { serde_json::json!(key).to_string() }
    };
    steps.iter().map(key).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step written `key#2` is also place 2 of a list.
    fn edited(text: &str, path: &str) -> String {
        let step = |step: &str| match step.split_once('#') {
            Some((key, place)) => Step { key: key.into(), place: place.parse().ok() },
            None => Step::key(step),
        };
        let mut text = text.to_owned();
        set(&mut text, &Vec::from_iter(path.split('.').map(step)), "7").unwrap();
        text
    }

    #[test]
    fn a_value_is_replaced_in_place() {
        for (text, path, expected) in [
            (
                "\u{feff}# é\r\n[a.b]\r\nc  = 1_0 # why\r\n",
                "a.b.c",
                "\u{feff}# é\r\n[a.b]\r\nc  = 7 # why\r\n",
            ),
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
            ("[a]\nb.c = 1\n", "a.b.d", "[a]\nb.d = 7\nb.c = 1\n"),
            ("a.b = 1\n", "a.c", "a.c = 7\na.b = 1\n"),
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
