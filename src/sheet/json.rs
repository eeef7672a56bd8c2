//! JSON: each object of a list is a row, and a nested value is a column such as `params.0`.

use std::collections::{BTreeMap, HashMap};
use std::{fmt, io};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{MOST_COLUMNS, Request, Row, Sheet, Source, Wanted};
use crate::diagnostic::{Problem, Span};
use crate::words::{printable, quoted};

pub(super) const EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];
const LONGEST_PATH: usize = 1000;

/// Unlike serde_json's value, it keeps repeated keys and knows its line.
enum Node {
    Null,
    Text(String),
    /// Its items have no keys.
    List(Members),
    Object {
        line: usize,
        members: Members,
    },
}

type Members = Vec<(String, Node)>;

/// `None` if the text is something else.
pub(super) fn open(
    file: &str,
    request: Request,
    text: &str,
    wanted: &dyn Wanted,
) -> Result<Option<Sheet>, Problem> {
    let is_named = super::has_extension(request.path, &EXTENSIONS);
    if !is_named && !text.trim_start().starts_with(['[', '{']) {
        return Ok(None);
    }
    let root = match parse(text) {
        Ok(root) => root,
        Err(error) if is_named => return Err(malformed(file, text, &error)),
        // A CSV file may have a title in brackets.
        Err(_) => return Ok(None),
    };
    let (tab, objects) = choose(root, request, wanted)?;
    let name = tab.as_ref().map_or(file.to_owned(), |tab| format!("{file}#{}", printable(tab)));
    let (header, rows) = rows(&name, objects)?;
    let (keys, clues) = (Some(header.clone()), rows.iter().collect());
    let source = Source { path: request.path.into(), name, tab, keys, clues, ..Source::default() };
    Ok(Some(Sheet::new(source, [header].into_iter().chain(rows).map(Ok))))
}

fn malformed(file: &str, text: &str, error: &serde_json::Error) -> Problem {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let span = Span::lines(file, error.line().max(1), line.to_owned());
    Problem::new(format!("`{file}` is not valid JSON: {error}"))
        .at(&span.part(error.column().saturating_sub(1)..error.column()))
        .help("JSON has double quotes, no comments, and no comma before a closing bracket")
}

impl Node {
    /// Whether it holds objects, and nothing else but nulls.
    fn is_sheet(&self) -> bool {
        matches!(self, Self::List(members) | Self::Object { members, .. } if are_objects(members))
    }

    fn into_members(self) -> Members {
        match self {
            Self::List(members) | Self::Object { members, .. } => members,
            Self::Null | Self::Text(_) => Vec::new(),
        }
    }
}

fn are_objects(members: &Members) -> bool {
    let mut nodes = members.iter().filter(|(_, node)| !matches!(node, Node::Null)).peekable();
    nodes.peek().is_some() && nodes.all(|(_, node)| matches!(node, Node::Object { .. }))
}

/// The objects to read, and their key if the file keeps them under one, which serves as a tab.
fn choose(
    root: Node,
    request: Request,
    wanted: &dyn Wanted,
) -> Result<(Option<String>, Members), Problem> {
    let mut members = root.into_members();
    let places = (0..members.len()).filter(|&it| !members[it].0.is_empty());
    let places: Vec<_> = places.filter(|&it| members[it].1.is_sheet()).collect();
    let tabs: Vec<_> = places.iter().map(|&it| members[it].0.as_str()).collect();
    let tab = match (super::named_tab(&tabs, request, wanted)?, &tabs[..]) {
        (Some(tab), _) => tab,
        (None, [_]) if members.len() == 1 || !are_objects(&members) => 0,
        _ if are_objects(&members) => return Ok((None, members)),
        (None, [first, ..]) => return Err(super::which_tab(request, &tabs, first, wanted)),
        (None, []) => {
            let title = format!("`{}` is JSON, but no list of objects", request.path.display());
            return Err(Problem::new(title).help(r#"write [{ "name": "Imp", "hp": 9 }, …]"#));
        }
    };
    let (key, node) = members.swap_remove(places[tab]);
    Ok((Some(key), node.into_members()))
}

/// The header, with the paths in the order that they first come, and a row for each object.
fn rows(file: &str, objects: Members) -> Result<(Row, Vec<Row>), Problem> {
    let has_name = |(_, node): &(String, Node)| {
        matches!(node, Node::Object { members, .. }
            if members.iter().any(|(key, _)| key.eq_ignore_ascii_case("name")))
    };
    // Objects that are kept under keys are named by them, unless they have names of their own.
    let key_heading = if objects.iter().any(has_name) { "#key" } else { "name" };
    let (mut columns, mut rows) = (HashMap::new(), Vec::new());
    for (key, node) in objects {
        let Node::Object { line, mut members } = node else { continue };
        if !key.is_empty() {
            members.insert(0, (key_heading.into(), Node::Text(key)));
        }
        let (index, mut texts) = (rows.len() + 1, BTreeMap::new());
        flatten("", members, &mut |path, text| {
            let count = columns.len();
            let column = *columns.entry(path.to_owned()).or_insert(count);
            if column >= MOST_COLUMNS {
                return Err(format!("brings the sheet to more than {MOST_COLUMNS} keys"));
            }
            texts
                .insert(column, text)
                .map_or(Ok(()), |_| Err(format!("has {} twice", quoted(path))))
        })
        .map_err(|fault| {
            Problem::new(format!("the object at line {} of `{file}` {fault}", line + 1))
        })?;
        rows.push(Row { record: line, ..Row::of(index, texts) });
    }
    let paths = BTreeMap::from_iter(columns.into_iter().map(|(path, column)| (column, path)));
    Ok((Row { has_paths: true, ..Row::of(0, paths) }, rows))
}

fn flatten(
    start: &str,
    members: Members,
    add: &mut dyn FnMut(&str, String) -> Result<(), String>,
) -> Result<(), String> {
    for (index, (key, node)) in members.into_iter().enumerate() {
        let path = if key.is_empty() { format!("{start}{index}") } else { format!("{start}{key}") };
        match node {
            _ if path.len() > LONGEST_PATH => return Err("has a key that is too long".into()),
            Node::Null => add(&path, String::new())?,
            Node::Text(text) => add(&path, text)?,
            inner => flatten(&format!("{path}."), inner.into_members(), add)?,
        }
    }
    Ok(())
}

/// Several values, as JSON Lines has them, make a list.
fn parse(text: &str) -> serde_json::Result<Node> {
    let line = std::cell::Cell::new(0);
    let mut reader = serde_json::Deserializer::from_reader(Counting(text.as_bytes(), &line));
    let mut values = vec![Parser(&line).deserialize(&mut reader)?];
    while reader.end().is_err() {
        values.push(Parser(&line).deserialize(&mut reader)?);
    }
    Ok(match values.len() {
        1 => values.remove(0),
        _ => Node::List(values.into_iter().map(|node| (String::new(), node)).collect()),
    })
}

/// Counts the lines that have been read. serde_json reads a byte at a time, and tells its place
/// only in errors.
struct Counting<'a>(&'a [u8], &'a std::cell::Cell<usize>);

impl io::Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(|line| line + buffer[..count].iter().filter(|&&it| it == b'\n').count());
        Ok(count)
    }
}

#[derive(Clone, Copy)]
struct Parser<'a>(&'a std::cell::Cell<usize>);

impl<'de> DeserializeSeed<'de> for Parser<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Node, D::Error> {
        input.deserialize_any(self)
    }
}

macro_rules! visit_as_text {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Parser<'_> {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    visit_as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_str: &str);

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Text(super::cell::shown(value)))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut members = Vec::new();
        while let Some(node) = list.next_element_seed(self)? {
            members.push((String::new(), node));
        }
        Ok(Node::List(members))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let (line, mut members) = (self.0.get(), Vec::new());
        while let Some(key) = object.next_key()? {
            members.push((key, object.next_value_seed(self)?));
        }
        Ok(Node::Object { line, members })
    }
}
