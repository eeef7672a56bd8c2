//! Copies of the user's files with some values changed, and every other byte kept.

mod sheet;
mod toml_text;

use std::collections::BTreeMap;
use std::path::Component;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::model::{Affects, Team};
use crate::scenario::keys::Worded;
use crate::scenario::keys::record;
use crate::setting::path::{Owner, Path};
use crate::setting::{Design, pattern};
use crate::value::Value;
use crate::value::name::Section;
use crate::words::printable;
use toml_text::Step;

pub(crate) struct Copies {
    /// By name, with `/` after a folder. The scenario is the first. A sheet that cannot be changed
    /// is left out, so that the copies cannot be played without it.
    pub files: Vec<(String, Vec<u8>)>,
    /// The changes that the user must make: each one's place, path and value.
    pub by_hand: Vec<(String, Path, Value)>,
    /// Whether the design had settings of its own to write.
    pub has_settings: bool,
}

/// A file as text, with its line ends and byte-order mark.
struct Text {
    text: String,
    encoding: &'static Encoding,
}

impl Design {
    pub(crate) fn input_paths(&self) -> impl Iterator<Item = &std::path::Path> {
        self.origins.inputs.iter().map(|input| input.path.as_path())
    }

    /// Each input's name within the deepest folder that holds them all, so that they still find
    /// each other.
    pub(crate) fn copy_names(&self) -> Vec<String> {
        let paths: Vec<_> = self.input_paths().map(folders_and_name).collect();
        let is_shared = |&depth: &usize| {
            paths.iter().all(|path| depth + 1 < path.len() && path[depth] == paths[0][depth])
        };
        let shared = (0..paths[0].len()).take_while(is_shared).count();
        paths.iter().map(|path| path[shared..].join("/")).collect()
    }

    /// The files with `changes` made, and this design's settings too.
    pub(crate) fn copies(&self, changes: &[(Path, Value)]) -> Copies {
        let settings =
            self.named.0.iter().filter_map(|(path, _)| Some((path.clone(), self.get(path)?)));
        let mut edits: Vec<_> =
            settings.filter(|(path, _)| changes.iter().all(|(other, _)| other != path)).collect();
        edits.extend_from_slice(changes);
        let aims: Vec<_> =
            edits.iter().filter_map(|(path, _)| self.aim_to_keep(path, &edits)).collect();

        let (inputs, names) = (&self.origins.inputs, self.copy_names());
        let mut texts = BTreeMap::new();
        for (index, input) in inputs.iter().enumerate() {
            let Some(encoding) = input.toml else { continue };
            let mut text = Text::of(&input.bytes, encoding);
            self.name_copies(&mut text.text, &names, index);
            texts.insert(index, text);
        }
        let mut made = Vec::new();
        for (path, value) in edits.into_iter().chain(aims) {
            let (sheet, cell) = (self.sheet_of(&path), self.cell_of(&path));
            let done = match (sheet, &cell) {
                (Some(sheet), Some(cell)) => cell.source.dialect.and_then(|dialect| {
                    let open = || Text::of(&inputs[sheet].bytes, dialect.encoding);
                    let text = &mut texts.entry(sheet).or_insert_with(open).text;
                    sheet::set(text, cell, dialect.separator, &value)
                }),
                (Some(_), None) => None,
                (None, _) => self.set_in_toml(&mut texts, &path, &value),
            };
            let place = match (sheet, cell) {
                (_, Some(cell)) => sheet::place(&cell),
                (Some(sheet), None) => format!("a new column of {}", printable(&names[sheet])),
                (None, None) => "the scenario file".into(),
            };
            made.push((sheet, done.is_some(), (place, path, value)));
        }
        let left_out: Vec<_> =
            made.iter().filter(|(_, done, _)| !done).filter_map(|it| it.0).collect();
        made.retain(|(sheet, done, _)| !done || sheet.is_some_and(|it| left_out.contains(&it)));
        let copy = |(index, name): (usize, String)| {
            (name, texts.get(&index).map_or_else(|| inputs[index].bytes.clone(), Text::bytes))
        };
        let kept = names.into_iter().enumerate().filter(|(index, _)| !left_out.contains(index));
        Copies {
            files: kept.map(copy).collect(),
            by_hand: made.into_iter().map(|(.., change)| change).collect(),
            has_settings: !self.named.0.is_empty(),
        }
    }

    /// The input that has a setting's definition, if that is a sheet.
    fn sheet_of(&self, path: &Path) -> Option<usize> {
        let Owner::Definition(section, name) = &path.owner else { return None };
        let source = self.origins.rows.get(&(*section, name.clone()))?.line.cell(0).source;
        self.input_paths().position(|path| path == source.path)
    }

    /// A file that input `from` names by an absolute path would still be the original, so this
    /// names its copy instead.
    fn name_copies(&self, text: &mut String, names: &[String], from: usize) {
        let up = "../".repeat(names[from].matches('/').count());
        toml_text::rewrite_strings(text, |written| {
            let written = written.replace('\\', "/");
            let mut inputs = self.input_paths().zip(names).filter(|(path, _)| path.has_root());
            inputs.find_map(|(path, name)| {
                let tab = written.strip_prefix(path.to_str()?)?;
                (tab.is_empty() || tab.starts_with('#')).then(|| format!("{up}{name}{tab}"))
            })
        });
    }

    fn set_in_toml(
        &self,
        texts: &mut BTreeMap<usize, Text>,
        path: &Path,
        value: &Value,
    ) -> Option<()> {
        let steps = self.steps_in_toml(path);
        // Only the scenario's own rules and teams count.
        let home = match path.owner {
            Owner::Rules | Owner::Member(..) | Owner::Tweak(..) => 0,
            _ => {
                *texts
                    .iter()
                    .find(|(index, it)| {
                        self.origins.inputs[**index].toml.is_some()
                            && toml_text::has(&it.text, &steps[..2])
                    })?
                    .0
            }
        };
        let literal = match value.as_f64() {
            Some(_) => value.to_string(),
            None => toml::Value::try_from(record::written(&path.field, value)).ok()?.to_string(),
        };
        toml_text::set(&mut texts.get_mut(&home)?.text, &steps, &literal)
    }

    fn steps_in_toml(&self, path: &Path) -> Vec<Step> {
        let keys = |keys: &[&str]| Vec::from_iter(keys.iter().map(|key| Step::key(key)));
        let member = |team: Team, position| {
            [keys(&["teams", team.key()]), vec![Step { key: String::new(), place: Some(position) }]]
                .concat()
        };
        let mut steps = match &path.owner {
            Owner::Member(team, position) => {
                [member(*team, *position), keys(&Vec::from_iter(path.key().split('.')))].concat()
            }
            Owner::Tweak(team, position, power) => [
                member(*team, *position),
                keys(&["tweaks", power]),
                keys(&Vec::from_iter(path.key().split('.'))),
            ]
            .concat(),
            _ => pattern::steps(path.text()).iter().map(|key| Step::key(key)).collect(),
        };
        // The parts of an effect or a place may be written as a list.
        if let (Some((group, _)), Some(last)) = (path.key().rsplit_once('.'), steps.last_mut()) {
            let is_part =
                |other: &Path| other.key().rsplit_once('.').is_some_and(|it| it.0 == group);
            last.place =
                Path::all(&self.file, &path.owner).filter(is_part).position(|other| other == *path);
        }
        steps
    }

    /// Whom a power affects is inferred from its effect and type, so a copy in which that would
    /// come out otherwise must say it.
    fn aim_to_keep(&self, path: &Path, edits: &[(Path, Value)]) -> Option<(Path, Value)> {
        let Owner::Definition(Section::Powers, name) = &path.owner else { return None };
        let aim = self.file.definition(Section::Powers, name).implied("affects")?;
        let mut edited = self.clone();
        edits.iter().for_each(|(path, value)| path.set(&mut edited.file, value));
        let definition = edited.file.definition(Section::Powers, name);
        let power = self.file.keys.power.build(definition);
        let is_kept = definition.get("damage").is_some()
            || Value::from(Affects::inferred(power.effect, power.kind).word()) == *aim;
        (!is_kept).then_some((Path::new(&self.file, &path.owner, "affects")?, aim.clone()))
    }
}

impl Text {
    fn of(bytes: &[u8], encoding: &'static Encoding) -> Self {
        Self { text: encoding.decode_without_bom_handling(bytes).0.into_owned(), encoding }
    }

    fn bytes(&self) -> Vec<u8> {
        // encoding_rs writes no UTF-16.
        match self.encoding {
            it if it == UTF_16LE => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => self.text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(&self.text).0.into_owned(),
        }
    }
}

/// From the root down, with `..` worked out.
fn folders_and_name(path: &std::path::Path) -> Vec<String> {
    let mut parts = Vec::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(parts.pop()),
            _ => {}
        }
    }
    parts
}
