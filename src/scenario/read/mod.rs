//! Reading a scenario file, with everything that it names, into a [`Design`].

mod adjustable;
mod declarations;
mod definitions;
pub(crate) mod disk;
mod node;
mod outline;
mod settings;
mod sheets;
mod study;
mod syntax;
mod teams;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use node::Node;
use settings::Entries;

use super::file::File;
use super::file::adjustable::Freedom;
use super::file::origin::Origins;
use super::resolve::review;
use super::resolve::scenario_errors::{Places, check_rules};
use crate::Result;
use crate::diagnostic::{Problem, Problems, Span};
use crate::model::Team;
use crate::setting::Design;
use crate::setting::path::require;
use crate::sheet::encoding::{decode, tidy};
use crate::value::name::Section;
use crate::words::{printable, quoted};

const KEYS: &[&str] = &[
    "name",
    "include",
    "sheets",
    "constants",
    "attributes",
    "power_attributes",
    "tables",
    "rules",
    "powers",
    "equipment",
    "heroes",
    "teams",
    "sweep",
    "expect",
    "balance",
];
const DEEPEST_INCLUDE: usize = 32;

impl Design {
    /// Reads a scenario file, and the files and sheets that it names.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) with all the independent mistakes, or if a file
    /// cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut reader = Reader::default();
        let source = reader.source(path)?;
        reader.open.extend(path.canonicalize());
        reader.file.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
        reader.read_scenario(&source, path.parent().unwrap_or(Path::new("")))
    }

    /// Reads the text of a scenario file. Files that it names are relative to the working folder.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn parse(text: &str) -> Result<Self> {
        disk::check_size("the scenario", text.len() as u64)?;
        let mut reader = Reader::default();
        reader.file.name = "scenario".to_owned();
        reader.origins.keep("scenario.toml", text.into(), Some(encoding_rs::UTF_8));
        reader.read_scenario(&Span::lines("scenario", 1, tidy(text)), Path::new(""))
    }
}

/// What has been read so far. It carries on past a mistake, to find the others too.
#[derive(Default)]
struct Reader {
    file: File,
    problems: Problems,
    notes: Vec<String>,
    origins: Origins,
    freedom: Freedom,
    /// The sheets that are yet to be read.
    sheets: Vec<sheets::Spec>,
    /// Why each row that was skipped was.
    left_out: HashMap<(Section, String), String>,
    /// Names that were not yet defined when they were used.
    references: BTreeMap<(Section, String), Vec<Span>>,
    /// Whether some definitions could not be read, so that an unknown name may be no mistake.
    incomplete: bool,
    places: Places,
    /// Where each declared name is, by the set of names that it is in.
    declared: HashMap<(&'static str, String), Span>,
    /// The keys of tables, each with how many labels it should have, until all labels are known.
    cells: Vec<(Vec<String>, usize, Span)>,
    /// The included files and their folders, until all declarations are known.
    included: Vec<(Span, PathBuf)>,
    /// The chain of includes that leads to the file being read.
    open: Vec<PathBuf>,
    /// Two files may include the same third, or name the same sheet. It is read once.
    done: HashSet<(PathBuf, Option<Section>)>,
}

impl Reader {
    fn read_scenario(mut self, source: &Span, folder: &Path) -> Result<Design> {
        let mut sweep = Vec::new();
        if let Some(document) = syntax::parse(source, &mut self.problems) {
            let root = Node::root(source, &document);
            let entries = self.entries(&root, KEYS);
            let find =
                |wanted| entries.iter().find(|(key, _)| *key == wanted).map(|(_, node)| node);
            let known = self.problems.len();
            entries.iter().for_each(|(key, node)| self.gather(key, node, folder));
            if self.problems.len() == known && !self.incomplete {
                self.settle_declarations(find("rules"));
            }
            // Without its declarations, every use of one would be a mistake too.
            if self.problems.len() == known && !self.incomplete {
                self.read_tables(&entries, folder);
                // A path can be followed only through a file that is sound.
                sweep = find("sweep").map(|node| self.read_sweep(node)).unwrap_or_default();
            }
        }
        self.problems.finish()?;
        if self.file.names(Section::Heroes).is_empty() {
            let problem = Problem::new(format!("{} defines no heroes", quoted(&self.file.name)));
            let problem = self.notes.iter().fold(problem, Problem::help);
            return Err(problem.help("`fairfight init` writes a scenario to start from").into());
        }
        let (places, notes) = (self.places.into(), self.notes.into());
        let design = Design {
            file: self.file,
            sweep: sweep.into(),
            named: Default::default(),
            places,
            origins: self.origins.into(),
            freedom: self.freedom.into(),
            notes,
        };
        design.check_freedom().map(|()| design)
    }

    /// Reads all that the declarations give keys to.
    fn read_tables(&mut self, entries: &Entries, folder: &Path) {
        for (source, folder) in std::mem::take(&mut self.included) {
            let Some(document) = syntax::parse(&source, &mut self.problems) else { continue };
            for node in Node::root(&source, &document).children().into_iter().flatten() {
                self.read_definitions(node.key, &node, &folder);
            }
        }
        for (key, node) in entries {
            match *key {
                "name" => self.read_name(node),
                "rules" => self.read_rules(node),
                "teams" => self.read_teams(node),
                "expect" => self.read_expectations(node),
                "balance" => self.freedom = self.read_freedom(node),
                _ => self.read_definitions(key, node, folder),
            }
        }
        self.read_sheets();
        self.check_references();
        Team::BOTH.into_iter().for_each(|team| self.name_members(team));
        if self.problems.is_empty() && self.file.has_own_rules() {
            review::formulas(&self.file, &self.places, &mut self.problems);
        }
    }

    fn read_rules(&mut self, table: &Node) {
        self.file.rules = self.record(table, &self.file.keys.clone().rules.fields);
        if let Err((key, problem)) = check_rules(&self.file) {
            let node = table.children().into_iter().flatten().find(|node| node.key == key);
            self.problems.add(problem.at(&node.as_ref().unwrap_or(table).key_span()));
        }
    }

    /// The text of a TOML file.
    fn source(&mut self, path: &Path) -> Result<Span, Problem> {
        let (file, bytes) = (path.to_string_lossy(), disk::read_bytes(path)?);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["csv", "tsv", "xlsx"].iter().any(|sheet| extension == *sheet) {
            let problem =
                Problem::new(format!("{} is a sheet, not a scenario file", disk::shown(path)));
            return Err(problem.help("name it in a scenario's [sheets] table: heroes = \"FILE\""));
        }
        let decoded = decode(&disk::shown(path), &bytes, None)?;
        self.notes.extend(decoded.doubt);
        self.origins.keep(path, bytes, Some(decoded.encoding));
        Ok(Span::lines(&file, 1, decoded.text))
    }

    fn read_name(&mut self, node: &Node) {
        if let Some(name) = self.free_text(node) {
            self.file.name = name;
        }
    }

    /// Reads a top-level key if it is one that brings definitions.
    fn read_definitions(&mut self, key: &str, node: &Node, folder: &Path) {
        if let Some(section) = Section::ALL.into_iter().find(|section| section.key() == key) {
            self.read_section(section, node);
        } else if key == "sheets" {
            self.note_sheets(node, folder);
        }
    }

    /// Reads a top-level key if it declares, or includes files that may.
    fn gather(&mut self, key: &str, node: &Node, folder: &Path) {
        self.read_declarations(key, node);
        if key == "include" {
            let files = self.problems.keep(node.items("[\"roster.toml\"]"));
            self.incomplete |= files.is_none();
            for file in files.into_iter().flatten() {
                let outcome = self.include(&file, folder);
                self.incomplete |= self.problems.keep(outcome).is_none();
            }
        }
    }

    fn include(&mut self, node: &Node, folder: &Path) -> Result<(), Problem> {
        let (path, identity) =
            disk::locate(node.text()?, folder).map_err(|problem| problem.at(&node.span()))?;
        if self.open.contains(&identity) {
            let problem = Problem::new(format!("{} ends up including itself", disk::shown(&path)));
            return Err(problem
                .marking(&node.span(), "this closes the cycle")
                .help("remove one include of the cycle"));
        }
        if self.open.len() > DEEPEST_INCLUDE {
            let problem =
                Problem::new(format!("includes are nested more than {DEEPEST_INCLUDE} deep"));
            return Err(problem
                .at(&node.span())
                .help("list the files side by side in one `include`"));
        }
        if self.problems.is_full() || !self.done.insert((identity.clone(), None)) {
            return Ok(());
        }
        let source = self.source(&path).map_err(|problem| problem.at(&node.span()))?;
        let Some(document) = syntax::parse(&source, &mut self.problems) else {
            self.incomplete = true;
            return Ok(());
        };
        self.open.push(identity);
        for (key, node) in self.entries(&Node::root(&source, &document), KEYS) {
            if ["rules", "teams", "sweep", "expect", "balance"].contains(&key) {
                let place = node.key_span();
                self.notes.push(format!("{place}: `{key}` is not used, as an include brings only declarations, heroes, powers and equipment"));
            }
            self.gather(key, &node, path.parent().unwrap_or(folder));
        }
        self.open.pop();
        self.included.push((source.clone(), path.parent().unwrap_or(folder).to_owned()));
        Ok(())
    }

    fn check_references(&mut self) {
        for ((section, name), uses) in &self.references {
            if !self.incomplete && !self.problems.is_full() {
                let Err(problem) = require(&self.file, *section, name) else { continue };
                let reason = self.left_out.get(&(*section, name.clone())).into_iter();
                self.problems
                    .add(reason.fold(uses.iter().fold(problem, Problem::at), Problem::help));
            }
        }
    }
}
