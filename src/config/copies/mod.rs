//! Copies of the user's files with some values changed, and every other byte kept.

mod sheet;
mod toml_text;

use std::collections::BTreeMap;
use std::path::Component;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::design::Design;
use super::keys::Worded;
use super::name::Section;
use super::path::{Owner, Path};
use super::value::Value;
use super::{pattern, record};
use crate::model::{Affects, Team};
use toml_text::Step;

#[derive(Default)]
pub(crate) struct Copies {
    /// By name, with `/` after a folder. The scenario is the first. A workbook that needs a change
    /// is left out, so that the copies cannot be played without it.
    pub files: Vec<(String, Vec<u8>)>,
    /// The changes that the user must make: each one's place, path and value.
    pub by_hand: Vec<(String, Path, Value)>,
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

        let (mut texts, mut copies, mut left_out) =
            (BTreeMap::new(), Copies::default(), Vec::new());
        for (path, value) in edits.into_iter().chain(aims) {
            let place = match self.cell_of(&path) {
                Some(cell) => {
                    let input =
                        self.origins.inputs.iter().position(|input| input.path == cell.source.path);
                    let done = input.zip(cell.source.dialect).and_then(|(input, dialect)| {
                        let open = || Text::of(&self.origins.inputs[input].bytes, dialect.encoding);
                        sheet::set(
                            &mut texts.entry(input).or_insert_with(open).text,
                            &cell,
                            dialect.separator,
                            &value,
                        )
                    });
                    left_out.extend(input.filter(|_| done.is_none()));
                    done.ok_or_else(|| sheet::place(&cell))
                }
                None => {
                    self.set_in_toml(&mut texts, &path, &value).ok_or_else(|| match path.owner {
                        Owner::Definition(..) => "a new column of its sheet".into(),
                        _ => "the scenario file".into(),
                    })
                }
            };
            if let Err(place) = place {
                copies.by_hand.push((place, path, value));
            }
        }
        for (index, (input, name)) in self.origins.inputs.iter().zip(self.copy_names()).enumerate()
        {
            let bytes = texts.get(&index).map_or_else(|| input.bytes.clone(), Text::bytes);
            copies.files.extend((!left_out.contains(&index)).then_some((name, bytes)));
        }
        copies
    }

    fn set_in_toml(
        &self,
        texts: &mut BTreeMap<usize, Text>,
        path: &Path,
        value: &Value,
    ) -> Option<()> {
        for (index, input) in self.origins.inputs.iter().enumerate() {
            let Some(encoding) = input.toml else { continue };
            texts.entry(index).or_insert_with(|| Text::of(&input.bytes, encoding));
        }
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
