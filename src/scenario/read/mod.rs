//! Reading a scenario file, with everything that it names.

mod adjustable;
mod declarations;
mod definitions;
pub(crate) mod disk;
mod fights;
mod includes;
mod node;
mod punctuation;
mod settings;
pub(crate) mod sheets;
mod squads;
mod statuses;
pub(crate) mod styles;
mod sweep_and_expect;
mod syntax;
mod teams;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use includes::{Included, Layer};
pub(crate) use node::Node;

use super::file::adjustable::BalanceTable;
use super::file::origin::Origins;
use super::file::{File, WrittenAxis};
use super::resolve::review;
use crate::Result;
use crate::diagnostic::{Problem, Problems, Span};
use crate::model::Team;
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
    "statuses",
    "powers",
    "equipment",
    "heroes",
    "styles",
    "teams",
    "fights",
    "squads",
    "sweep",
    "expect",
    "balance",
];

/// A scenario file as read, with its includes and sheets merged in.
pub(crate) struct Loaded {
    pub file: File,
    pub origins: Origins,
    pub balance: BalanceTable,
    /// Warnings from reading.
    pub notes: Vec<String>,
}

/// Reads the `path` and the `values` of one `[[sweep]]` table, once the rest of the file is sound.
pub(crate) type ReadAxis<'a> =
    &'a mut dyn FnMut(&File, &Node, &Node) -> Result<WrittenAxis, Problem>;

pub(crate) fn from_path(path: &Path, read_axis: ReadAxis) -> Result<Loaded> {
    let mut reader = Reader::default();
    let source = reader.source(path)?;
    reader.open.extend(path.canonicalize());
    reader.file.name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
    reader.read_scenario(&source, path.parent().unwrap_or(Path::new("")), read_axis)
}

pub(crate) fn from_text(text: &str, read_axis: ReadAxis) -> Result<Loaded> {
    disk::check_size("the scenario", text.len() as u64)?;
    let mut reader = Reader::default();
    reader.file.name = "scenario".to_owned();
    reader.origins.keep("scenario.toml", text.into(), Some(encoding_rs::UTF_8));
    reader.read_scenario(&Span::lines("scenario", 1, tidy(text)), Path::new(""), read_axis)
}

/// What has been read so far. It carries on past a mistake, to find the others too.
#[derive(Default)]
struct Reader {
    file: File,
    problems: Problems,
    notes: Vec<String>,
    origins: Origins,
    balance: BalanceTable,
    /// The sheets that are yet to be read.
    sheets: Vec<sheets::Spec>,
    /// Why each row that was skipped was.
    left_out: HashMap<(Section, String), String>,
    /// Names that were not yet defined when they were used.
    references: BTreeMap<(Section, String), Vec<Span>>,
    /// Whether some definitions could not be read, so that an unknown name may be no mistake.
    incomplete: bool,
    /// Where each declared name is, by the set of names that it is in.
    declared: HashMap<(&'static str, String), Span>,
    /// The keys of tables, each with how many labels it should have, until all labels are known.
    cells: Vec<(Vec<String>, usize, Span)>,
    /// The included files, until all declarations are known.
    included: Vec<Included>,
    /// The chain of includes that leads to the file being read.
    open: Vec<PathBuf>,
    /// Two files may include the same third, or name the same sheet. It is read once.
    done: HashSet<(PathBuf, Option<Section>)>,
}

/// The section of a key, unless it is that of statuses, which are read before all others.
fn late_section(key: &str) -> Option<Section> {
    Section::ALL.into_iter().find(|&it| it.key() == key && it != Section::Statuses)
}

impl Reader {
    fn read_scenario(
        mut self,
        source: &Span,
        folder: &Path,
        read_axis: ReadAxis,
    ) -> Result<Loaded> {
        self.read_files(source, folder, read_axis);
        self.problems.finish()?;
        if self.file.names(Section::Heroes).is_empty() {
            let problem = Problem::new(format!("{} defines no heroes", quoted(&self.file.name)));
            let problem = self.notes.iter().fold(problem, Problem::help);
            return Err(problem.help("`fairfight init` writes a scenario to start from").into());
        }
        let Self { file, origins, balance, notes, .. } = self;
        Ok(Loaded { file, origins, balance, notes })
    }

    /// `None` if mistakes stop it early.
    fn read_files(&mut self, source: &Span, folder: &Path, read_axis: ReadAxis) -> Option<()> {
        let document = syntax::parse(source, &mut self.problems)?;
        let entries = self.entries(&Node::root(source, &document), KEYS);
        let known = self.problems.len();
        let includes = self.gather(&entries, folder);
        let is_sound = |reader: &Self| reader.problems.len() == known && !reader.incomplete;
        is_sound(self).then_some(())?;

        let included = std::mem::take(&mut self.included);
        let documents = included.iter().map(|file| syntax::parse(&file.source, &mut self.problems));
        let documents: Vec<_> = documents.collect::<Option<_>>()?;
        let layers = included.iter().zip(&documents).map(|(file, document)| {
            let nodes = Node::root(&file.source, document).children().into_iter().flatten();
            let entries = nodes.map(|node| (node.key, node)).collect();
            Layer { entries, folder: &file.folder, includes: &file.includes }
        });
        let layers = Vec::from_iter(layers.chain([Layer { entries, folder, includes: &includes }]));
        self.settle_declarations(includes::health(&layers));
        // Without its declarations, every use of one would be a mistake too.
        is_sound(self).then_some(())?;
        self.read_statuses(&layers);
        is_sound(self).then_some(())?;
        self.read_tables(&layers);
        if let Some(node) = layers.last()?.get("sweep") {
            self.read_sweep(node, read_axis);
        }
        Some(())
    }

    /// Reads all that the declarations give keys to.
    fn read_tables(&mut self, layers: &[Layer]) {
        let Some((scenario, included)) = layers.split_last() else { return };
        self.read_rules(layers);
        for layer in included {
            self.note_left_out(layer);
            for (key, node) in &layer.entries {
                self.read_definitions(key, node, layer.folder);
            }
        }
        for (key, node) in &scenario.entries {
            match *key {
                "name" => self.read_name(node),
                "teams" => self.read_teams(node, scenario.get("fights")),
                _ => self.read_definitions(key, node, scenario.folder),
            }
        }
        scenario.get("fights").into_iter().for_each(|node| self.read_fights(node));
        self.read_squads(layers);
        self.read_styles(layers);
        self.read_goals(layers);
        self.read_balance_tables(layers);
        self.read_sheets();
        self.check_references();
        Team::BOTH.into_iter().for_each(|team| self.name_members(team));
        if self.problems.is_empty() && self.file.has_own_rules() {
            review::formulas(&self.file, &mut self.problems);
        }
    }

    /// The text of a TOML file.
    fn source(&mut self, path: &Path) -> Result<Span, Problem> {
        let (file, bytes) = (path.to_string_lossy(), disk::read_bytes(path)?);
        if crate::sheet::is_named_as_sheet(path) {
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
        if let Some(section) = late_section(key) {
            self.read_section(section, node);
        } else if key == "sheets" {
            self.note_sheets(node, folder);
        }
    }

    fn check_references(&mut self) {
        for ((section, name), uses) in &self.references {
            if !self.incomplete && !self.problems.is_full() {
                let Err(problem) = self.file.require(*section, name) else { continue };
                let reason = self.left_out.get(&(*section, name.clone())).into_iter();
                self.problems
                    .add(reason.fold(uses.iter().fold(problem, Problem::at), Problem::help));
            }
        }
    }
}
