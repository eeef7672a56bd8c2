//! Which scenario file a setting is written in, and under which keys.

use std::collections::BTreeMap;

use super::file_text::{FileText, newline};
use super::toml_text::{self, Key};
use crate::model::Team;
use crate::scenario::file::Member;
use crate::scenario::keys::record;
use crate::setting::path::{Owner, Path};
use crate::setting::{Design, pattern};
use crate::value::Value;

/// By their places among the originals.
type Texts = BTreeMap<usize, FileText>;

impl Design {
    pub(super) fn set_in_toml(&self, texts: &mut Texts, path: &Path, value: &Value) {
        let literal = match value.as_f64() {
            Some(_) => value.to_string(),
            None => literal(&record::written(&path.field, value)),
        };
        let keys = self.keys_in_toml(path);
        let telling = if path.owner == Owner::Rules { keys.len() } else { 2 };
        match texts.get_mut(&0).filter(|_| path.owner == Owner::TeamStyles) {
            // An included file's teams are not used.
            Some(scenario) => toml_text::set(&mut scenario.text, &keys, &literal),
            None => set(texts, &keys, telling, &literal),
        }
    }

    /// Writes in the scenario the styles that came from elsewhere, so that its copy can play them.
    pub(super) fn add_styles(&self, texts: &mut Texts) {
        for (name, _) in self.file.styles.defined.iter().filter(|(_, table)| table.is_replacement) {
            let (keys, table) =
                (["styles", name].map(Key::named), self.style_toml(name).unwrap_or_default());
            texts.values_mut().for_each(|it| toml_text::replace_table(&mut it.text, &keys, &table));
        }
        let Some(FileText { text, .. }) = texts.get_mut(&0) else { return };
        let added = self.file.styles.defined.iter().filter(|(_, table)| table.is_added);
        for table in added.filter_map(|(name, _)| self.style_toml(name)) {
            *text += &format!("\n{table}").replace('\n', newline(text));
        }
    }

    /// A member's id comes from its hero, and stays when a setting gives it another. So then the
    /// copy must spell out its team's ids.
    pub(super) fn keep_ids(&self, texts: &mut Texts, edits: &[(Path, Value)]) {
        for team in Team::BOTH {
            let recasts = |(path, _): &(Path, Value)| {
                path.key() == "hero" && matches!(path.owner, Owner::Member(it, _) if it == team)
            };
            if !edits.iter().any(recasts) {
                continue;
            }
            for group in self.file.groups(team) {
                let members = &self.file.team(team)[group.clone()];
                let is_numbered = members.iter().any(Member::has_count);
                for (position, member) in group.zip(members) {
                    let id = if is_numbered { &member.stem } else { &member.id };
                    set(
                        texts,
                        &self.member_keys(team, position, ["id"]),
                        2,
                        &literal(&id.as_str().into()),
                    );
                }
            }
        }
    }

    fn member_keys<'a>(
        &self,
        team: Team,
        position: usize,
        own: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Key> {
        let item = |place| Key { name: String::new(), place: Some(place) };
        let mut keys = match self.file.fight_of(team, position) {
            Some(_) => vec![Key::named("fights"), item(self.file.team(team)[position].fight)],
            None => vec![Key::named("teams")],
        };
        keys.extend([
            Key::named(team.key()),
            item(position - self.file.group_of(team, position).start),
        ]);
        keys.extend(own.into_iter().map(Key::named));
        keys
    }

    fn keys_in_toml(&self, path: &Path) -> Vec<Key> {
        let own = path.key().split('.');
        let mut keys = match &path.owner {
            Owner::Member(team, position) => self.member_keys(*team, *position, own),
            Owner::Tweak(team, position, power) => {
                self.member_keys(*team, *position, ["tweaks", power].into_iter().chain(own))
            }
            _ => pattern::steps(path.text()).iter().map(|key| Key::named(key)).collect(),
        };
        // The parts of an effect or a place may be written as a list.
        if let (Some((group, _)), Some(last)) = (path.key().rsplit_once('.'), keys.last_mut()) {
            let is_part =
                |other: &Path| other.key().rsplit_once('.').is_some_and(|it| it.0 == group);
            last.place =
                Path::all(&self.file, &path.owner).filter(is_part).position(|other| other == *path);
        }
        keys
    }
}

fn literal(value: &serde_json::Value) -> String {
    toml::Value::try_from(value).expect("a file has only what TOML can hold").to_string()
}

/// Writes in the one file that has the first `telling` keys. If none or several have, it writes in
/// the scenario's own, which outranks those that it includes.
fn set(texts: &mut Texts, keys: &[Key], telling: usize, literal: &str) {
    let holders = texts.iter().filter(|(_, file)| toml_text::has(&file.text, &keys[..telling]));
    let home = if let [(&only, _)] = holders.collect::<Vec<_>>()[..] { only } else { 0 };
    texts.entry(home).and_modify(|file| toml_text::set(&mut file.text, keys, literal));
}
