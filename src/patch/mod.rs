//! Copies of the user's files with some values changed, and every other byte kept.
//!
//! `originals` lays the copies out. `toml_place` says where a setting is written in a scenario file
//! and `toml_text` writes it there; `sheet_edit` and `sheet_text` do so in a sheet, through `csv_text`
//! or `json_text`. `check` loads the copies back, so that none is kept that is another game.

mod check;
mod csv_text;
mod file_text;
mod json_text;
mod originals;
mod sheet_edit;
mod sheet_text;
#[cfg(test)]
mod tests;
mod toml_place;
mod toml_text;

use std::collections::BTreeMap;

use crate::scenario::keys::Worded;
use crate::setting::Design;
use crate::setting::path::{Owner, Path};
use crate::value::Value;
use crate::value::name::Section;
use crate::words::printable;
use file_text::FileText;
use originals::Originals;
use sheet_edit::SheetEdit;

#[derive(Default)]
pub(crate) struct Copies {
    /// By name, with `/` after a folder. The scenario is the first. There are all or none.
    pub files: Vec<(String, Vec<u8>)>,
    /// The sheets that need a change and cannot be written. Then there are no files.
    pub unwritable: Vec<String>,
    /// In that case, every change for the user to make: its place, path and value.
    pub by_hand: Vec<(String, Path, Value)>,
    /// Whether the design had settings of its own to write.
    pub has_settings: bool,
    /// Why there are none: they would differ from the patched design, or could not be checked.
    pub why_none: Option<String>,
}

impl Design {
    /// The names of all the files that [`Self::copies`] may give.
    pub(crate) fn copy_names(&self) -> Vec<String> {
        Originals::of(self).iter().map(|original| original.name.clone()).collect()
    }

    /// The files with `changes` made, and this design's settings too.
    pub(crate) fn copies(&self, changes: &[(Path, Value)]) -> Copies {
        let mut patched = self.clone();
        changes.iter().for_each(|(path, value)| path.set(&mut patched.file, value));
        let originals = Originals::of(self);
        let mut texts = originals.scenario_texts();
        patched.add_styles(&mut texts);
        let mut sheet_edits = BTreeMap::<_, Vec<_>>::new();
        let edits = patched.edits(changes);
        for (path, value) in &edits {
            match SheetEdit::of(self, path, value) {
                Some(edit) => {
                    sheet_edits.entry(originals.find(&edit.source().path)).or_default().push(edit);
                }
                None => patched.set_in_toml(&mut texts, path, value),
            }
        }
        patched.keep_ids(&mut texts, &edits);

        let mut copies = Copies { has_settings: !self.named.0.is_empty(), ..Copies::default() };
        for (index, original) in originals.iter().enumerate() {
            let (name, bytes) = (original.name.clone(), &original.input.bytes);
            let Some(edits) = sheet_edits.get(&Some(index)) else {
                copies.files.push((name, texts.get(&index).map_or(bytes.clone(), FileText::bytes)));
                continue;
            };
            if let Some(edited) = sheet_text::apply(bytes, edits) {
                copies.files.push((name, edited));
            } else {
                copies.unwritable.push(printable(&name));
            }
        }
        if !copies.unwritable.is_empty() {
            let told = |(path, value): (Path, Value)| {
                let place = SheetEdit::of(self, &path, &value).map(|edit| edit.place());
                (place.unwrap_or_else(|| patched.file_of(&originals, &path, &value)), path, value)
            };
            let by_hand = edits.iter().cloned().map(told).collect();
            return Copies { files: Vec::new(), by_hand, ..copies };
        }
        let why_none = check::mismatch(&copies.files, &patched)
            .unwrap_or_else(|error| Some(format!("they could not be checked ({error})")));
        if why_none.is_some() { Copies { why_none, ..Copies::default() } } else { copies }
    }

    /// The name of the scenario, or of the file that it includes, in which a setting is written.
    fn file_of(&self, originals: &Originals, path: &Path, value: &Value) -> String {
        let (before, mut after) = (originals.scenario_texts(), originals.scenario_texts());
        self.set_in_toml(&mut after, path, value);
        let changed = after.iter().find(|(index, file)| file.text != before[*index].text);
        let original = originals.iter().nth(changed.map_or(0, |(index, _)| *index));
        original.map_or(String::new(), |it| printable(&it.name))
    }

    /// All that must be written, for a design in which `changes` have been made.
    fn edits(&self, changes: &[(Path, Value)]) -> Vec<(Path, Value)> {
        let paths = self.named.0.iter().map(|it| &it.0).chain(changes.iter().map(|it| &it.0));
        let aims = paths.clone().filter_map(|path| self.aim_to_keep(path));
        let mut edits = Vec::<(Path, Value)>::new();
        for path in paths.cloned().chain(aims) {
            if edits.iter().all(|(other, _)| *other != path) {
                edits.extend(self.get(&path).map(|value| (path, value)));
            }
        }
        edits
    }

    /// Whom a power affects is inferred from its effect, type and damage, so a copy in which that
    /// would come out otherwise must say it.
    fn aim_to_keep(&self, path: &Path) -> Option<Path> {
        let Owner::Definition(Section::Powers, name) = &path.owner else { return None };
        let definition = self.file.definition(Section::Powers, name);
        let (aim, power) = (definition.implied("affects")?, self.file.keys.power.build(definition));
        let inferred = power.implied_affects();
        Path::new(&self.file, &path.owner, "affects").filter(|_| *aim != inferred.word().into())
    }
}
