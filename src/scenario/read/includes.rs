//! `include`: finding the files, and which of them has the last word on a rule, a goal or a lock.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::node::Node;
use super::settings::Entries;
use super::{KEYS, Reader, disk, syntax};
use crate::diagnostic::{Problem, Span};
use crate::scenario::keys::record::Record;
use crate::scenario::resolve::contradictions::check_rules;
use crate::value::name;
use crate::words::quoted;

const DEEPEST_INCLUDE: usize = 32;

/// A file that the scenario includes. It is listed after those that it includes itself.
pub(super) struct Included {
    pub source: Span,
    pub folder: PathBuf,
    /// The places in that list of all that it includes, directly or not.
    pub includes: BTreeSet<usize>,
    identity: PathBuf,
}

/// The top-level keys of an [`Included`] file, or of the scenario, which comes last.
pub(super) struct Layer<'a> {
    pub entries: Entries<'a>,
    pub folder: &'a Path,
    pub includes: &'a BTreeSet<usize>,
}

impl<'a> Layer<'a> {
    pub fn get(&self, wanted: &str) -> Option<&Node<'a>> {
        self.entries.iter().find(|(key, _)| *key == wanted).map(|(_, node)| node)
    }

    /// `key` may be dotted, as `upkeep.hp` is.
    fn rule(&self, key: &str) -> Option<Node<'a>> {
        key.split('.').try_fold(self.get("rules")?.clone(), |table, step| {
            table.children().ok()?.find(|node| name::normal(node.key) == step)
        })
    }
}

/// Whether a file that includes the one at `place` gives this rule too.
fn is_replaced(layers: &[Layer], place: usize, key: &str) -> bool {
    layers.iter().any(|layer| layer.includes.contains(&place) && layer.rule(key).is_some())
}

/// A roster's `teams` may only choose a style.
fn has_members(teams: &Node) -> bool {
    teams.children().is_ok_and(|mut keys| keys.any(|node| node.key == "a"))
}

/// The `health` that holds. It is needed before any other rule can be read.
pub(super) fn health<'a>(layers: &[Layer<'a>]) -> Option<Node<'a>> {
    layers.iter().rev().find_map(|layer| layer.rule("health"))
}

impl Reader {
    /// Reads what a file declares, and likewise the files that it includes. Gives their places.
    pub(super) fn gather(&mut self, entries: &Entries, folder: &Path) -> BTreeSet<usize> {
        let mut includes = BTreeSet::new();
        for (key, node) in entries {
            self.read_declarations(key, node);
            if *key != "include" {
                continue;
            }
            let files = self.problems.keep(node.items("[\"roster.toml\"]"));
            self.incomplete |= files.is_none();
            for file in files.into_iter().flatten() {
                let outcome = self.include(&file, folder);
                match self.problems.keep(outcome).flatten() {
                    Some(place) => {
                        includes.extend(self.included[place].includes.iter().chain([&place]))
                    }
                    None => self.incomplete = true,
                }
            }
        }
        includes
    }

    /// The file's place, or `None` if it has mistakes that have been noted.
    fn include(&mut self, node: &Node, folder: &Path) -> Result<Option<usize>, Problem> {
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
            return Ok(self.included.iter().position(|file| file.identity == identity));
        }
        let source = self.source(&path).map_err(|problem| problem.at(&node.span()))?;
        let Some(document) = syntax::parse(&source, &mut self.problems) else { return Ok(None) };
        let folder = path.parent().unwrap_or(folder).to_owned();
        let entries = self.entries(&Node::root(&source, &document), KEYS);
        self.open.push(identity.clone());
        let includes = self.gather(&entries, &folder);
        self.open.pop();
        self.included.push(Included { source: source.clone(), folder, includes, identity });
        Ok(Some(self.included.len() - 1))
    }

    /// Warns of what an included file has only for when it is played by itself.
    pub(super) fn note_left_out(&mut self, layer: &Layer) {
        if let Some(teams) = layer.get("teams").filter(|it| has_members(it)) {
            let what =
                if layer.get("fights").is_some() { "[teams] and [[fights]]" } else { "[teams]" };
            self.file.teams_left_out = Some(format!(
                "an include does not bring the {what} at {}; copy those lines into the file that \
                 includes it",
                teams.key_span()
            ));
        }
        for (key, node) in &layer.entries {
            let cause = match *key {
                "teams" | "fights" | "sweep" => "an include does not bring it",
                "expect" if layer.get("teams").is_some() => "it is about that file's own teams",
                _ => continue,
            };
            self.notes.push(format!("{}: `{key}` is not used, as {cause}", node.key_span()));
        }
    }

    /// Each rule comes from the file that gives it and is included by no other that does.
    pub(super) fn read_rules(&mut self, layers: &[Layer]) {
        let (keys, is_blank) = (self.file.keys.clone(), self.file.glossary.game.is_blank());
        let (fields, mut spans) = (&keys.rules.fields, HashMap::<String, Span>::new());
        let known = self.problems.len();
        for (place, layer) in layers.iter().enumerate() {
            let Some(table) = layer.get("rules") else { continue };
            let (mut written, is_replaced) =
                (Record::default(), |key: &str| is_replaced(layers, place, key));
            for (key, node) in self.entries(table, &fields.steps("")) {
                // A `health` that was replaced may be of another kind of game.
                if key != "health" || !is_replaced(key) {
                    self.read_key(&mut written, fields, key, &node);
                }
            }
            for (field, value) in written.iter() {
                // A setting goes with the built-in formula that it feeds.
                let is_unfed = !field.feeds.is_empty()
                    && (is_replaced(field.feeds) || (is_blank && is_replaced("health")));
                if is_unfed || is_replaced(&field.key) {
                    continue;
                }
                let span = layer.rule(&field.key).as_ref().unwrap_or(table).key_span();
                match self.file.rules.get(&field.key) {
                    None => {
                        self.file.rules.set(field, value.clone());
                        spans.insert(field.key.clone(), span);
                    }
                    Some(first) if first == value => {}
                    Some(_) => {
                        self.problems.add(disagreement(&field.key, &span, &spans[&field.key]))
                    }
                }
            }
        }
        // A `tempo` or an `order` that has a mistake would seem to be missing.
        if let Err((key, problem)) = check_rules(&self.file)
            && (self.problems.len() == known || !["order", "tempo"].contains(&key))
        {
            self.problems.add(problem.at(&spans[key]));
        }
    }

    /// A file's goals replace those about the same number in the files that it includes.
    pub(super) fn read_goals(&mut self, layers: &[Layer]) {
        let mut written = Vec::new();
        for (place, layer) in layers.iter().enumerate() {
            let applies = place + 1 == layers.len() || layer.get("teams").is_none();
            if let Some(node) = layer.get("expect").filter(|_| applies) {
                self.read_expectations(node);
                written.push((place, std::mem::take(&mut self.file.expect)));
            }
        }
        for (place, goals) in &written {
            let above = written.iter().filter(|(other, _)| layers[*other].includes.contains(place));
            let above = Vec::from_iter(above.flat_map(|(_, goals)| goals));
            let kept = goals.iter().filter(|it| !above.iter().any(|own| own.is_about_the_same(it)));
            self.file.expect.extend(kept.cloned());
        }
    }
}

fn disagreement(key: &str, span: &Span, first: &Span) -> Problem {
    Problem::new(format!("two included files disagree on the rule {}", quoted(key)))
        .at(span)
        .marking(first, "also given here")
        .help("remove one of the two, or give the rule in a file that includes both")
}
