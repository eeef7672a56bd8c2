//! One entry of `[sheets]`: a file's name, or a table that also says how to read it.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::diagnostic::{Problem, Span};
use crate::scenario::file::condition::Condition;
use crate::scenario::read::Reader;
use crate::scenario::read::node::Node;
use crate::sheet::Heading;
use crate::value::Value;
use crate::value::kind::{Field, Kind};
use crate::value::name::{self, Section};
use crate::words::quoted;

const KEYS: &[&str] = &[
    "file",
    "columns",
    "ignore",
    "defaults",
    "where",
    "skip_incomplete",
    "number_repeats",
    "encoding",
];

/// Something that the scenario says, and where.
pub(super) type Said<T> = (T, Span);

pub(in crate::scenario::read) struct Spec {
    pub section: Section,
    pub(super) file: Said<String>,
    pub(super) folder: PathBuf,
    /// Whether it is one of a list of sheets.
    pub(super) is_listed: bool,
    /// All that the table says, to tell it from another for the same file. `None` without a table.
    pub(super) table: Option<String>,
    pub(super) columns: Vec<(Said<String>, Vec<Said<Heading>>)>,
    pub(super) ignore: Vec<Said<Heading>>,
    pub(super) defaults: Vec<(Said<String>, Said<String>)>,
    pub(super) filter: Option<Said<Condition>>,
    pub(super) skip_incomplete: bool,
    pub(super) number_repeats: bool,
    pub(super) encoding: Option<&'static Encoding>,
}

impl Reader {
    /// One sheet, or a list of them. Those with a mistake are left out, and it is noted.
    pub(super) fn specs(&mut self, section: Section, node: &Node, folder: &Path) -> Vec<Spec> {
        let is_listed = node.value().is_array();
        let specs = one_or_many(node).into_iter().filter_map(|it| self.spec(section, &it, folder));
        specs.map(|spec| Spec { is_listed, ..spec }).collect()
    }

    fn spec(&mut self, section: Section, node: &Node, folder: &Path) -> Option<Spec> {
        let known = self.problems.len();
        let mut spec = Spec {
            section,
            file: (node.value().as_str().unwrap_or_default().to_owned(), node.span()),
            folder: folder.to_owned(),
            is_listed: false,
            table: None,
            columns: Vec::new(),
            ignore: Vec::new(),
            defaults: Vec::new(),
            filter: None,
            skip_incomplete: false,
            number_repeats: false,
            encoding: None,
        };
        if node.value().is_table() {
            let said =
                leaves(node).into_iter().flatten().map(|(key, leaf)| key + leaf.span().text());
            spec.table = Some(said.collect());
            for (key, entry) in self.entries(node, KEYS) {
                let outcome = spec.read(key, &entry);
                self.problems.keep(outcome);
            }
            self.require_keys(node, &format!("the sheet of {}", section.key()), &["file"]);
        } else if !node.value().is_str() {
            self.problems.add(node.mismatch("a file's name in quotes, or a table"));
        }
        (self.problems.len() == known).then_some(spec)
    }
}

impl Spec {
    fn read(&mut self, key: &str, node: &Node) -> Result<(), Problem> {
        let flag = || Ok(node.setting(&Field::new(key, Kind::Flag))? == Value::Bool(true));
        match key {
            "file" => self.file = (node.text()?.to_owned(), node.span()),
            "where" if self.section != Section::Heroes => {
                let problem =
                    Problem::new("`where` chooses only among heroes").at(&node.key_span());
                return Err(problem.help("remove it: what no hero has takes no part in a battle"));
            }
            "where" => {
                self.filter = Some((Condition::parse(node.text()?, &node.span())?, node.span()));
            }
            "ignore" => self.ignore = headings(node)?,
            "skip_incomplete" => self.skip_incomplete = flag()?,
            "number_repeats" => self.number_repeats = flag()?,
            "encoding" => self.encoding = Some(encoding(node)?),
            "columns" => {
                for (key, leaf) in leaves(node)? {
                    self.columns.push(((key, leaf.key_span()), headings(&leaf)?));
                }
            }
            _ => {
                for (key, leaf) in leaves(node)? {
                    self.defaults.push(((key, leaf.key_span()), (as_cell(&leaf)?, leaf.span())));
                }
            }
        }
        Ok(())
    }
}

/// The values in a table and in its tables, under dotted keys.
fn leaves<'a>(table: &Node<'a>) -> Result<Vec<(String, Node<'a>)>, Problem> {
    let mut found = Vec::new();
    for node in table.children()? {
        if node.value().is_table() {
            let inner = leaves(&node)?.into_iter();
            found.extend(inner.map(|(key, leaf)| (format!("{}.{key}", node.key), leaf)));
        } else {
            found.push((node.key.to_owned(), node));
        }
    }
    Ok(found)
}

fn one_or_many<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    node.items("").map_or_else(|_| vec![node.clone()], Iterator::collect)
}

/// One heading, or a list of them.
fn headings(node: &Node) -> Result<Vec<Said<Heading>>, Problem> {
    let heading = |item: &Node| {
        let text = item.text().map_err(|_| item.mismatch("a heading in quotes, or a list of them"));
        Ok((Heading::new(text?), item.span()))
    };
    one_or_many(node).iter().map(heading).collect()
}

/// A value as a cell would have it.
fn as_cell(node: &Node) -> Result<String, Problem> {
    if let Some(text) = node.scalar() {
        return Ok(text);
    }
    let names = node.items("[\"NAME\"]")?.map(|item| item.text().map(name::normal));
    Ok(name::joined(&names.collect::<Result<Vec<_>, _>>()?))
}

fn encoding(node: &Node) -> Result<&'static Encoding, Problem> {
    let label = node.text()?;
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Problem::new(format!("unknown encoding {}", quoted(label)))
            .at(&node.span())
            .help("the usual ones are `utf-8`, `windows-1250` to `windows-1258`, `macintosh`, `shift_jis`, `gbk`, `big5` and `euc-kr`")
    })
}
