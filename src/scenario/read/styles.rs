//! `[styles]` and `teams.styles`, and the files that hold only styles.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::includes::Layer;
use super::node::Node;
use super::{Reader, disk, syntax};
use crate::Result;
use crate::diagnostic::{Problem, Span};
use crate::model::limits::STYLES;
use crate::model::{Power, Team};
use crate::scenario::file::File;
use crate::scenario::file::styles::{RANDOM, StyleTable, WRITTEN};
use crate::scenario::keys::record::Record;
use crate::scenario::resolve::review;
use crate::sheet::encoding::tidy;
use crate::value::name::{self, Section};
use crate::words::quoted;

/// A file with more styles, and their names. Each replaces any of its name.
pub(crate) type WithStyles = (File, Vec<String>);

pub(crate) fn from_path(file: &File, path: &Path) -> Result<WithStyles> {
    let mut reader = Reader { file: file.clone(), ..Reader::default() };
    let source = reader.source(path)?;
    reader.file.styles.further_files.push(path.to_owned());
    reader.read_further_styles(&source)
}

pub(crate) fn from_text(file: &File, text: &str) -> Result<WithStyles> {
    disk::check_size("the style", text.len() as u64)?;
    let reader = Reader { file: file.clone(), ..Reader::default() };
    reader.read_further_styles(&Span::lines("style", 1, tidy(text)))
}

impl Reader {
    fn read_further_styles(mut self, source: &Span) -> Result<WithStyles> {
        let earlier = std::mem::take(&mut self.file.styles.defined);
        if let Some(document) = syntax::parse(source, &mut self.problems) {
            for node in Node::root(source, &document).children()? {
                match node.key {
                    "styles" => self.read_style_tables(&node),
                    key => self.problems.add(
                        Problem::new(format!("a file of styles cannot have {}", quoted(key)))
                            .at(&node.key_span())
                            .help("keep only [styles.NAME] tables in it, or `include` it"),
                    ),
                }
            }
        }
        self.check_references();
        let (styles, names) = (&mut self.file.styles, &mut Vec::new());
        for (name, mut table) in std::mem::replace(&mut styles.defined, earlier) {
            let new = Arc::make_mut(&mut table);
            new.is_added = styles.defined.get(&name).is_none_or(|earlier| earlier.is_added);
            new.is_replacement = !new.is_added;
            names.push(name.clone());
            styles.defined.insert(name, table);
        }
        if styles.defined.len() > STYLES {
            self.problems.add(too_many());
        }
        if self.problems.is_empty() {
            review::formulas(&self.file, &mut self.problems);
        }
        self.problems.finish().map(|()| (self.file, std::mem::take(names)))
    }

    /// The scenario is the last of the `layers`.
    pub(super) fn read_styles(&mut self, layers: &[Layer]) {
        let known = self.problems.len();
        layers.iter().filter_map(|it| it.get("styles")).for_each(|it| self.read_style_tables(it));
        let is_sound = self.problems.len() == known && !self.incomplete;

        let teams = layers.last().and_then(|scenario| scenario.get("teams")?.children().ok());
        let Some(choice) = teams.into_iter().flatten().find(|it| it.key == "styles") else {
            return;
        };
        if !choice.value().is_table() {
            let help = "say whose it is: styles = { a = \"NAME\" }";
            return self.problems.add(choice.mismatch("a table").help(help));
        }
        for (key, node) in self.entries(&choice, &Team::BOTH.map(Team::key)) {
            let name = self.problems.keep(node.text()).map(name::normal);
            if let Some(name) = name.as_ref().filter(|_| is_sound) {
                self.problems
                    .keep(self.file.styles.require(name).map_err(|it| it.at(&node.span())));
            }
            self.file.styles.chosen[usize::from(key == "b")] = name;
        }
    }

    fn read_style_tables(&mut self, node: &Node) {
        let tables = node.children().map_err(|it| it.help("give each a header: [styles.NAME]"));
        for table in self.problems.keep(tables).into_iter().flatten() {
            let span = table.key_span();
            if self.file.styles.defined.len() == STYLES {
                return self.problems.add(too_many().at(&span));
            }
            let name = checked_name(table.key).map_err(|problem| problem.at(&span));
            let Some(name) = self.problems.keep(name) else { continue };
            let style = self.style(&table).into();
            if let Some(first) = self.file.styles.defined.insert(name, style) {
                let problem = Problem::new(format!("style {} is defined twice", quoted(table.key)));
                let problem = problem.at(&span).marking(&first.span, "also defined here");
                self.problems.add(problem.help("rename or remove one of the two"));
            }
        }
    }

    fn style(&mut self, table: &Node) -> StyleTable {
        let (keys, mut own, mut tactics) =
            (self.file.keys.clone(), Record::default(), BTreeMap::new());
        for node in self.problems.keep(table.children()).into_iter().flatten() {
            let (power, span) = (name::normal(node.key), node.key_span());
            if keys.style.fields.find(node.key).is_some() {
                self.read_key(&mut own, &keys.style.fields, node.key, &node);
            } else if !node.value().is_table() {
                let help =
                    "a style has a `target`, and a table for each power: heal = { priority = 2 }";
                self.problems.add(node.mismatch("a table").help(help));
            } else {
                if power != Power::UNARMED {
                    self.refer(Section::Powers, &power, &span);
                }
                if tactics.insert(power, self.tactic(&node)).is_some() {
                    let title = format!("the style names {} twice", quoted(node.key));
                    self.problems.add(Problem::new(title).at(&span));
                }
            }
        }
        StyleTable { own, tactics, span: table.key_span(), is_added: false, is_replacement: false }
    }

    fn tactic(&mut self, table: &Node) -> Record {
        let (keys, mut tactic) = (self.file.keys.clone(), Record::default());
        for node in table.children().into_iter().flatten() {
            if keys.tactic.fields.find(node.key).is_some() {
                self.read_key(&mut tactic, &keys.tactic.fields, node.key, &node);
                continue;
            }
            let mut problem =
                Problem::unknown(["key", "keys here"], node.key, keys.tactic.fields.steps(""));
            if keys.power.fields.steps("").contains(&node.key) {
                problem.title = format!("a style cannot change a power's `{}`", node.key);
                problem = problem.help("that is a rule of the game, and belongs under [powers]");
            }
            self.problems.add(problem.at(&node.key_span()));
        }
        tactic
    }
}

fn too_many() -> Problem {
    Problem::new(format!("a game can have at most {STYLES} styles")).help("remove some")
}

/// It must stand without quotes in a path, in a list of values and after a file's name.
fn checked_name(written: &str) -> Result<String, Problem> {
    let name = name::checked(written)?;
    let fault = match name.chars().find(|character| ".,=\"#".contains(*character)) {
        Some(bad) => format!("a style's name cannot contain `{bad}`"),
        None if [WRITTEN, RANDOM].contains(&&*name) => format!("every game has the style `{name}`"),
        None => return Ok(name),
    };
    Err(Problem::new(fault).help("choose another name"))
}
