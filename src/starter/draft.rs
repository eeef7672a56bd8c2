//! The text of a scenario for a surveyed sheet.

use std::collections::HashSet;

use super::column::{Column, Content, Numbers};
use super::parts::Cast;
use super::survey::{COUNTERS, NAMELESS, Survey};
use crate::model::Attribute;
use crate::model::limits::{ATTRIBUTES, MAX_SCORE, most_score};
use crate::scenario::file::glossary::check_name;
use crate::scenario::keys::Keys;
use crate::sheet::words;
use crate::stats::Sorting;
use crate::words::{counted, is_hidden, printable};

const OPENING: &str = "\
# A first scenario for a sheet. It runs as it is, but it is no model of your game until
# you have reviewed each line that is marked GUESS.
";
/// The keys that hold lists, each with the headings that suggest it.
const LISTS: [(&str, &[&str]); 2] = [
    ("powers", &["powers", "power", "abilities", "skills", "moves"]),
    ("equipment", &["equipment", "items", "gear"]),
];
const NO_HEALTH: &str = "health above 0";

pub(super) struct Draft<'a> {
    pub survey: &'a Survey,
    pub cast: Cast,
    /// For each column, its attribute's name or why it has none.
    pub attributes: Vec<Result<String, String>>,
    /// A free name, for a health that is worked out from its column.
    pub whole_health: String,
}

impl<'a> Draft<'a> {
    /// Names the columns that the rules read first, as there is room for only so many.
    pub fn new(survey: &'a Survey, cast: Cast) -> Self {
        let mut taken = HashSet::from(["name", "id", "tweaks"].map(String::from));
        let keys = Keys::default().member.fields;
        taken.extend(keys.steps("").into_iter().filter(|it| keys.is_taken(it)).map(String::from));
        taken.retain(|key| cast.is_built_in || Attribute::ALL.iter().all(|it| it.name() != key));
        let mut fresh = |heading: &str| {
            let stem = words(heading).join("_");
            let stem =
                if stem.starts_with(char::is_alphabetic) { stem } else { format!("n_{stem}") };
            let mut names =
                [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem}_{it}")));
            names.find(|it| check_name(it).is_ok() && taken.insert(it.clone())).unwrap_or_default()
        };
        let mut order: Vec<_> = survey.columns.iter().enumerate().collect();
        order.sort_on(|(place, _)| cast.part_of(*place).is_none());
        // One attribute is kept for a whole health.
        let (mut attributes, mut room) = (vec![Err(String::new()); order.len()], 1..ATTRIBUTES);
        for (place, column) in order {
            attributes[place] = match (cast.part_of(place), why_not(column)) {
                (Some(part), _) if cast.is_built_in => Ok(part.into()),
                (None, Some(why)) => Err(why),
                _ if room.next().is_some() => Ok(fresh(&column.text)),
                _ => Err(format!("a game has at most {ATTRIBUTES} attributes")),
            };
        }
        Self { survey, cast, attributes, whole_health: fresh("whole health") }
    }

    pub fn text(&self) -> String {
        let mut file = format!("{OPENING}\nname = {}\n", text(&self.survey.title));
        for (title, lines) in [
            ("sheets.heroes", self.sheet()),
            ("sheets.heroes.columns", self.columns()),
            ("attributes", self.declarations()),
            ("rules", self.rules()),
            ("teams", self.teams()),
        ] {
            file.extend((!lines.is_empty()).then(|| format!("\n[{title}]\n")));
            file.extend(lines.iter().map(|line| printable(line) + "\n"));
        }
        file
    }

    pub fn name(&self, place: usize) -> &str {
        self.attributes[place].as_deref().unwrap_or_default()
    }

    pub fn numbers(&self, place: usize) -> &Numbers {
        self.survey.columns[place].numbers().expect("the rules read only numbers")
    }

    /// What keeps a hero from playing: it has no health, or lacks another score that is read.
    pub fn lack(&self, hero: usize) -> Option<&'static str> {
        let value = |place| self.numbers(place).values[hero];
        let score = self.cast.parts.iter().find(|it| it.1.is_some_and(|it| value(it).is_none()));
        value(self.cast.health).filter(|&it| it <= 0.0).map(|_| NO_HEALTH).or(score.map(|it| it.0))
    }

    /// The columns that are no attributes, and why.
    pub fn left_out(&self) -> impl Iterator<Item = (&Column, &String)> {
        let all = self.survey.columns.iter().zip(&self.attributes);
        all.filter_map(|(column, attribute)| Some((column, attribute.as_ref().err()?)))
    }

    fn sheet(&self) -> Vec<String> {
        let Survey { file, heroes, skipped, .. } = self.survey;
        let lacks: Vec<_> = (0..heroes.len()).filter_map(|hero| self.lack(hero)).collect();
        let repeats = heroes.iter().map(|it| &it.0).collect::<HashSet<_>>().len() < heroes.len();
        let has_gaps =
            lacks.iter().any(|&it| it != NO_HEALTH) || skipped.iter().any(|it| it.1 == NAMELESS);
        let alive = format!("where = \"a.{} > 0\"", self.name(self.cast.health));
        let mut lines = vec![format!("file = {}", text(file))];
        for (is_needed, line, why) in [
            (has_gaps, "skip_incomplete = true", "rows without a name or a value don't play"),
            (lacks.contains(&NO_HEALTH), &alive, "rows with no health don't play"),
            (repeats, "number_repeats = true", "rows of one name are different heroes"),
        ] {
            lines.extend(is_needed.then(|| guess(line, why)));
        }
        let unread =
            self.left_out().map(|(it, why)| format!("  {}, # {why}", text(it.heading.text())));
        if self.left_out().next().is_some() {
            lines.extend(["ignore = [".into()].into_iter().chain(unread).chain(["]".into()]));
        }
        lines
    }

    /// The headings that differ from their keys.
    fn columns(&self) -> Vec<String> {
        let name = Vec::from_iter(self.survey.name.iter().map(|it| text(it.text()))).join(", ");
        let line = guess(&format!("name = [{name}]"), "this names the heroes");
        let mut lines = Vec::from_iter((!name.eq_ignore_ascii_case("\"name\"")).then_some(line));
        for (Column { heading, .. }, attribute) in self.survey.columns.iter().zip(&self.attributes)
        {
            let renamed = attribute.iter().filter(|name| heading.text().to_lowercase() != **name);
            lines.extend(renamed.map(|name| format!("{} = {}", key(name), text(heading.text()))));
        }
        for (column, _) in self.left_out() {
            let list = listed_by(column).filter(|key| words(&column.text).concat() != *key);
            lines.extend(list.map(|key| format!("# {key} = {}", text(column.heading.text()))));
        }
        lines
    }

    fn declarations(&self) -> Vec<String> {
        let declared = self.survey.columns.iter().enumerate().filter_map(|(place, column)| {
            let (name, is_read) =
                (self.attributes[place].as_ref().ok()?, self.cast.part_of(place).is_some());
            (!is_read || !self.cast.is_built_in).then(|| declaration(name, column, is_read))
        });
        declared.chain(self.whole_health()).collect()
    }

    /// The first two heroes that are sure to keep their names.
    fn teams(&self) -> Vec<String> {
        let heroes = self.survey.heroes.iter().enumerate();
        let mut names =
            heroes.filter(|&(hero, _)| self.lack(hero).is_none()).map(|(_, it)| text(&it.0));
        let Some(a) = names.next() else { return Vec::new() };
        let b = names.find(|name| *name != a).unwrap_or(a.clone());
        let why =
            "# For `run`, `sweep` and `replay`. `tournament` and `balance` play the whole sheet.";
        vec![why.into(), format!("a = [{a}]"), format!("b = [{b}]")]
    }
}

/// The key whose list a column seems to hold.
fn listed_by(column: &Column) -> Option<&'static str> {
    let word = words(&column.text).concat();
    let list = LISTS.iter().find(|(_, headings)| headings.contains(&&*word));
    list.filter(|_| !column.is_numeric()).map(|(key, _)| *key)
}

/// Why a column that the rules don't read should be no attribute.
fn why_not(column: &Column) -> Option<String> {
    let word = words(&column.text).concat();
    if let Some(key) = listed_by(column) {
        let start = format!("it seems to list {key}: define [{key}]");
        return Some(match word == key {
            true => format!("{start}, then take it out of `ignore`"),
            false => format!(
                "{start}, take it out of `ignore`, and write {key} = {} under [sheets.heroes.columns]",
                text(column.heading.text())
            ),
        });
    }
    Some(match &column.content {
        _ if word.is_empty() => "it has no heading".into(),
        _ if COUNTERS.contains(&&*word) => "it seems to number the rows".into(),
        Content::Odd(why, _) | Content::Other(why) => why.clone(),
        Content::Numbers(it)
            if it.values.iter().flatten().count() + column.gaps < it.values.len() =>
        {
            "some of its numbers are unknown".into()
        }
        Content::Numbers(_) | Content::Labels(_) => return None,
    })
}

/// An attribute that holds all of a column. Rows with a gap in one that `is_read` don't play.
fn declaration(name: &str, column: &Column, is_read: bool) -> String {
    let (mut keys, has_default) = (Vec::new(), column.gaps > 0 && !is_read);
    if let Content::Numbers(Numbers { least, most, decimals, .. }) = column.content {
        keys.extend(has_default.then(|| "default = 0".to_owned()));
        let floor = if -least > MAX_SCORE.into() { most_score(decimals) } else { MAX_SCORE.into() };
        keys.extend((least < 0.0).then(|| format!("min = -{floor}")));
        keys.extend((most > MAX_SCORE.into()).then(|| format!("max = {}", most_score(decimals))));
        keys.extend((decimals > 0).then(|| format!("decimals = {decimals}")));
    } else if let Content::Labels(words) = &column.content {
        let words = words.iter().filter(|word| !has_default || !word.eq_ignore_ascii_case("none"));
        let words = words.map(|word| text(word)).chain(has_default.then(|| text("none")));
        keys.extend(has_default.then(|| "default = \"none\"".to_owned()));
        keys.push(format!("labels = [{}]", Vec::from_iter(words).join(", ")));
    }
    let space = if keys.is_empty() { "" } else { " " };
    let line = format!("{} = {{{space}{}{space}}}", key(name), keys.join(", "));
    let why = format!("the default fills {}", counted(column.gaps, "empty cell"));
    if has_default { guess(&line, &why) } else { line }
}

pub(super) fn guess(line: &str, why: &str) -> String {
    format!("{line:<27} # GUESS: {why}")
}

/// A TOML string on one line, with no hidden character in it.
pub(super) fn text(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_hidden(character) => format!("\\u{:04X}", character as u32),
        _ => character.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

fn key(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { text(name) }
}
