//! The columns that a sheet may have, and the headings that stand for them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::diagnostic::closest;
use crate::sheet::{Heading, Parts, Row, Wanted, finer_words, words};
use crate::stats::sorted_set;
use crate::value::kind::Field;
use crate::value::name::Section;
use crate::words::all_of;

const NAME: &str = "name";
const SHORT_FORMS: [(&str, &str); 5] = [
    ("str", "strength"),
    ("end", "endurance"),
    ("agi", "agility"),
    ("spd", "speed"),
    ("power", "powers"),
];
/// Words that only ever make a suggestion.
const HINTS: [(&str, &[&str]); 5] = [
    (NAME, &["id", "unit", "character", "species", "monster", "creature"]),
    ("strength", &["atk", "attack", "might"]),
    ("endurance", &["hp", "health", "con", "vit"]),
    ("agility", &["dex", "skl", "skill", "evasion"]),
    ("speed", &["spe"]),
];
const LONGEST_HEADING: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Name,
    /// The index of a field.
    Setting(usize),
}

/// What is read for one key: one column of the sheet, or several.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub role: Role,
    pub places: Vec<usize>,
}

/// One section's keys, and what a scenario says of one sheet's columns.
pub(crate) struct Vocabulary {
    pub section: Section,
    pub fields: Vec<Arc<Field>>,
    /// Each role under its heading, without case or punctuation.
    known: HashMap<String, Role>,
    pub mapped: Vec<(Role, Vec<Heading>)>,
    pub ignored: Vec<Heading>,
    /// The roles that the scenario gives a default.
    pub defaulted: Vec<Role>,
    /// Effects on what powers are paid with, each with the cost that its heading could also mean.
    pub costly: Vec<[Role; 2]>,
    /// If not, a key that [yields](Field::yields) is read only where the scenario names its column.
    pub knows_later_keys: bool,
}

impl Vocabulary {
    pub fn new(section: Section, fields: Vec<Arc<Field>>) -> Self {
        // Of two claims to one heading, the later holds.
        let mut known = HashMap::new();
        let keys = |yields: bool| {
            let all = fields.iter().enumerate().filter(move |(_, it)| it.yields == yields);
            all.map(|(index, it)| (&it.key, Role::Setting(index)))
        };
        for yields in [true, false] {
            for (key, role) in keys(yields) {
                if let Some(part) = key.strip_prefix("effect.") {
                    known.insert(words(part).concat(), role);
                } else if let Some((group, part)) = key.split_once('.') {
                    known.insert(words(part).concat() + group, role);
                }
                known.extend((key == "summon.hero").then(|| ("summon".to_owned(), role)));
            }
            known.extend(keys(yields).map(|(key, role)| (words(key).concat(), role)));
        }
        known.insert(NAME.to_owned(), Role::Name);
        known.entry(format!("{}{NAME}", section.noun())).or_insert(Role::Name);
        let (mapped, ignored, defaulted, costly) = Default::default();
        Self { section, fields, known, mapped, ignored, defaulted, costly, knows_later_keys: true }
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> + Clone + use<> {
        [Role::Name].into_iter().chain((0..self.fields.len()).map(Role::Setting))
    }

    pub fn field(&self, role: Role) -> Option<&Arc<Field>> {
        if let Role::Setting(index) = role { self.fields.get(index) } else { None }
    }

    /// What a column is called. An effect's parts go under the attributes' names, if those are free.
    pub fn title(&self, role: Role) -> &str {
        let Some(field) = self.field(role) else { return NAME };
        let part = field.key.strip_prefix("effect.");
        part.filter(|part| self.known.get(&words(part).concat()) == Some(&role))
            .unwrap_or(&field.key)
    }

    /// The role that a scenario means by `key`.
    pub fn role_of_key(&self, key: &str) -> Option<Role> {
        let is_key = |role| self.field(role).is_some_and(|field| field.key == key);
        self.roles().find(|&role| self.title(role) == key || is_key(role))
    }

    /// Whether every row needs a value in this column.
    pub fn requires(&self, role: Role) -> bool {
        self.field(role).is_none_or(|field| field.required) && !self.defaulted.contains(&role)
    }

    pub fn is_list(&self, role: Role) -> bool {
        self.field(role).is_some_and(|field| field.kind.is_list())
    }

    /// The list that `powers` or `powers.0` belongs to.
    fn list_of(&self, path: &str) -> Option<Role> {
        let item = path.rsplit_once('.').filter(|(_, index)| index.parse::<usize>().is_ok());
        self.role(item.map_or(path, |(list, _)| list)).filter(|&role| self.is_list(role))
    }

    fn role_of_word(&self, word: &str) -> Option<Role> {
        let long = SHORT_FORMS.iter().find(|(short, _)| *short == word).map(|(_, long)| *long);
        self.known.get(word).or_else(|| self.known.get(long?)).copied()
    }

    /// The role that a heading has by itself.
    pub fn role(&self, heading: &str) -> Option<Role> {
        self.any_role(heading).filter(|&role| self.is_offered(role))
    }

    /// Whether a heading can have this role by itself.
    pub(super) fn is_offered(&self, role: Role) -> bool {
        self.knows_later_keys || self.field(role).is_none_or(|field| !field.yields)
    }

    /// Even if it is not offered.
    pub(super) fn any_role(&self, heading: &str) -> Option<Role> {
        if heading.starts_with('#') || heading.len() > LONGEST_HEADING {
            return None;
        }
        let parts = Parts::of(heading);
        let word = parts.words.concat();
        // The brackets of `Cost (mana)` hold no unit.
        let whole =
            self.known.get(&words(heading).concat()).copied().filter(|&it| self.is_offered(it));
        let role = whole
            .filter(|&role| self.field(role).is_some_and(|field| !field.basic))
            .or_else(|| self.role_of_word(&word))
            .or_else(|| self.role_of_word(word.strip_prefix("effect")?))?;
        let Some(field) = self.field(role) else { return Some(role) };
        // Two attributes may differ only in case or punctuation.
        let exact = self.fields.iter().position(|field| field.key == heading && !field.yields);
        let exact = exact.map(Role::Setting);
        let is_added = field.key.starts_with("effect.") || field.kind.bounds().is_none();
        exact.or((!parts.scales && (!parts.adds || is_added)).then_some(role))
    }

    /// Whether `heading` is a shortening of this role's title, which could stand for more than that.
    pub(super) fn is_short_form(&self, heading: &str, role: Role) -> bool {
        let word = Parts::of(heading).words.concat();
        SHORT_FORMS.contains(&(word.as_str(), self.title(role))) && word.len() == 3
    }

    /// The columns that the scenario tells us to pass over.
    pub(super) fn ignored_in(&self, header: &Row) -> Vec<usize> {
        self.ignored.iter().flat_map(|heading| heading.find_with_parts(header)).collect()
    }

    /// The columns of a row, if it were the header. A role may come twice.
    pub(super) fn columns(&self, row: &Row) -> Vec<Column> {
        let mut columns = Vec::new();
        for (role, headings) in &self.mapped {
            let find = if self.is_list(*role) { Heading::find_with_parts } else { Heading::find };
            let places: Vec<_> = headings.iter().flat_map(|heading| find(heading, row)).collect();
            columns.extend((!places.is_empty()).then_some(Column { role: *role, places }));
        }
        let mut taken = self.ignored_in(row);
        taken.extend(columns.iter().flat_map(|column| &column.places));
        let free = row.distinct().filter(|cell| !taken.contains(&cell.column));
        let is_mapped = |role| self.mapped.iter().any(|(other, _)| *other == role);
        for cell in free.clone() {
            let list = self.list_of(&cell.text).filter(|_| row.has_paths);
            let role = list.or_else(|| self.role(&cell.text)).filter(|&role| !is_mapped(role));
            match columns.iter_mut().find(|column| Some(column.role) == list.and(role)) {
                Some(column) => column.places.push(cell.column),
                None => columns.extend(role.map(|role| Column { role, places: vec![cell.column] })),
            }
        }
        // Without a `name`, a column headed `hero` in a sheet of heroes can only be that.
        if !is_mapped(Role::Name) && !columns.iter().any(|column| column.role == Role::Name) {
            let noun =
                free.clone().find(|cell| cell.text.eq_ignore_ascii_case(self.section.noun()));
            columns.extend(noun.map(|cell| Column { role: Role::Name, places: vec![cell.column] }));
        }
        columns
    }

    /// The absent column that an unknown heading was probably meant to be.
    pub(super) fn meant(&self, heading: &str, absent: &[Role]) -> Option<Role> {
        let words = words(heading);
        if words.iter().any(|word| word.starts_with("note")) {
            return None;
        }
        let near = closest(&words.concat(), absent.iter().map(|&role| self.title(role)));
        let first = words.first().filter(|word| *word != "power");
        let role = near.map_or_else(|| self.role_of_word(first?), |title| self.role_of_key(title));
        role.filter(|role| absent.contains(role))
    }

    /// How likely an unknown heading is to hold a role that is missing, from 0 for not at all.
    pub(super) fn likelihood(&self, heading: &str, role: Role) -> usize {
        let (words, parts) = (finer_words(heading), Parts::of(heading));
        let hints = HINTS.iter().find(|(title, _)| *title == self.title(role));
        if parts.adds || parts.scales {
            0
        } else if words.iter().any(|word| self.role_of_word(word) == Some(role)) {
            2 + usize::from(words.iter().any(|word| word == "base"))
        } else {
            let is_hint = |word: &String| hints.is_some_and(|hints| hints.1.contains(&&**word));
            usize::from(words.iter().any(is_hint) || self.meant(heading, &[role]).is_some())
        }
    }
}

impl Wanted for Vocabulary {
    fn subject(&self) -> &str {
        self.section.key()
    }

    /// Every heading that the scenario spells counts, so the row that `init` wrote them from wins.
    fn score(&self, row: &Row) -> usize {
        let by_place = |role| {
            let mut mapped = self.mapped.iter();
            mapped.any(|(other, headings)| *other == role && headings.iter().all(Heading::is_place))
        };
        let roles = sorted_set(self.columns(row).iter().map(|column| column.role));
        let ignored = self.ignored.iter().filter(|it| !it.is_place() && !it.find(row).is_empty());
        roles.into_iter().filter(|&role| !by_place(role)).count() + ignored.count()
    }

    fn suffices(&self, row: &Row) -> bool {
        let columns = self.columns(row);
        let has = |role| columns.iter().any(|column| column.role == role);
        self.roles().all(|role| has(role) || !self.requires(role))
    }

    fn help(&self) -> String {
        let titles =
            all_of(self.roles().filter(|&it| self.is_offered(it)).map(|role| self.title(role)));
        format!("a sheet of {} has the columns {titles}", self.section.key())
    }
}
