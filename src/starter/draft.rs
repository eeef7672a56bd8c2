//! The text of a scenario for a surveyed sheet.

use std::collections::HashSet;

use super::Survey;
use super::column::{Column, Content, Numbers};
use super::parts::{COUNTERS, Cast, Own};
use crate::diagnostic::Problem;
use crate::model::Attribute;
use crate::model::limits::{ATTRIBUTES, MAX_COUNT, MAX_SCORE};
use crate::scenario::file::glossary::check_name;
use crate::scenario::keys::Keys;
use crate::sheet::words;
use crate::words::{counted, number, printable};

/// How many blows of a middling hero bring down another.
const BLOWS: f64 = 5.0;
const LISTS: [&str; 8] =
    ["powers", "power", "abilities", "skills", "moves", "equipment", "items", "gear"];

struct Draft {
    survey: Survey,
    cast: Cast,
    /// For each column, its attribute's name or why it has none.
    attributes: Vec<Result<String, String>>,
    /// The name of the health that all have alike, if no column gives it.
    common_health: String,
}

pub(super) fn write(survey: Survey) -> Result<String, Problem> {
    let cast = Cast::of(&survey.columns)?;
    let (attributes, common_health) = name_attributes(&survey.columns, &cast);
    let draft = Draft { survey, cast, attributes, common_health };
    let opening = vec![
        "# A first scenario for a sheet. It runs as it is, but it is no model of your game until"
            .into(),
        "# you have reviewed each line that is marked GUESS.".into(),
        String::new(),
        format!("name = {}", text(&draft.survey.title)),
    ];
    let sections = [
        opening,
        draft.sheet(),
        draft.columns(),
        draft.declarations(),
        draft.rules(),
        draft.teams(),
    ];
    let sections = sections.iter().filter(|lines| lines.len() > 1);
    let section = |lines: &Vec<String>| lines.iter().map(|line| printable(line) + "\n").collect();
    Ok(sections.map(section).collect::<Vec<String>>().join("\n"))
}

/// The columns that the rules read come first, as there is room for only so many.
fn name_attributes(columns: &[Column], cast: &Cast) -> (Vec<Result<String, String>>, String) {
    let (keys, needed) = (Keys::default(), cast.columns());
    let mut taken: HashSet<_> =
        keys.member.fields.steps("").into_iter().map(String::from).collect();
    taken.extend(["name", "id", "tweaks"].map(String::from));
    if let Cast::Own(_) = cast {
        taken.retain(|key| Attribute::ALL.iter().all(|it| it.name() != key));
    }
    let mut fresh = |heading: &str| {
        let stem = words(heading).join("_");
        let stem = if stem.starts_with(char::is_alphabetic) { stem } else { format!("n_{stem}") };
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        names
            .find(|name| check_name(name).is_ok() && taken.insert(name.clone()))
            .unwrap_or_default()
    };
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by_key(|place| !needed.contains(place));
    let mut attributes = vec![Err(String::new()); columns.len()];
    let mut room = ATTRIBUTES - usize::from(cast.health().is_none());
    for place in order {
        let (column, part) = (&columns[place], needed.iter().position(|&it| it == place));
        let word = words(&column.text).concat();
        attributes[place] = match (&column.content, part) {
            (_, Some(part)) if matches!(cast, Cast::BuiltIn(_)) => {
                Ok(Attribute::ALL[part].name().into())
            }
            _ if word.is_empty() => Err("it has no heading".into()),
            (Content::Labels(_) | Content::Other(_), _) if LISTS.contains(&&*word) => {
                Err("define what it lists, and then read it as `powers` or `equipment`".into())
            }
            (Content::Other(why), _) => Err(why.clone()),
            (_, None) if COUNTERS.contains(&&*word) => Err("it seems to number the rows".into()),
            (Content::Numbers(it), None) if it.has_unknowns => {
                Err("some of its numbers are unknown".into())
            }
            _ if room == 0 => Err(format!("a game has at most {ATTRIBUTES} attributes")),
            _ => {
                room -= 1;
                Ok(fresh(&column.text))
            }
        };
    }
    (attributes, fresh("health"))
}

impl Draft {
    fn name(&self, place: usize) -> &str {
        self.attributes[place].as_deref().unwrap_or_default()
    }

    fn numbers(&self, place: usize) -> &Numbers {
        self.survey.columns[place].numbers().expect("the rules read only numbers")
    }

    fn median(&self, place: usize) -> f64 {
        let sorted = self.numbers(place).sorted();
        sorted[sorted.len() / 2]
    }

    fn is_complete(&self, hero: usize) -> bool {
        self.cast.columns().iter().all(|&place| self.numbers(place).values[hero].is_some())
    }

    fn is_alive(&self, hero: usize) -> bool {
        self.cast.health().is_none_or(|place| self.numbers(place).values[hero] != Some(0.0))
    }

    fn sheet(&self) -> Vec<String> {
        let Survey { file, names, columns, has_nameless_rows, .. } = &self.survey;
        let mut lines = vec!["[sheets.heroes]".to_owned(), format!("file = {}", text(file))];
        if *has_nameless_rows || !(0..names.len()).all(|hero| self.is_complete(hero)) {
            lines.push(guess(
                "skip_incomplete = true",
                "rows without a name or a needed score don't play",
            ));
        }
        if HashSet::<&String>::from_iter(names).len() < names.len() {
            lines.push(guess("number_repeats = true", "rows of one name are different heroes"));
        }
        if let Some(health) =
            self.cast.health().filter(|_| !(0..names.len()).all(|it| self.is_alive(it)))
        {
            let line = format!("where = \"a.{} > 0\"", self.name(health));
            lines.push(guess(&line, "rows with no health don't play"));
        }
        let unread = columns.iter().zip(&self.attributes).filter_map(|(column, attribute)| {
            Some(commented(&format!("  {},", column.heading), attribute.as_ref().err()?))
        });
        let unread: Vec<_> = unread.collect();
        if !unread.is_empty() {
            lines.extend([vec!["ignore = [".into()], unread, vec!["]".into()]].concat());
        }
        lines
    }

    /// The headings that differ from their keys.
    fn columns(&self) -> Vec<String> {
        let mut lines = vec!["[sheets.heroes.columns]".to_owned()];
        let headings: Vec<_> = self.survey.name.iter().map(ToString::to_string).collect();
        lines.extend(match &headings[..] {
            [one] if one.eq_ignore_ascii_case("\"name\"") => None,
            [one] => Some(guess(&format!("name = {one}"), "this names the heroes")),
            _ => Some(guess(
                &format!("name = [{}]", headings.join(", ")),
                "together, these name a hero",
            )),
        });
        for (column, attribute) in self.survey.columns.iter().zip(&self.attributes) {
            let renamed =
                attribute.iter().filter(|name| column.heading.text().to_lowercase() != **name);
            lines.extend(renamed.map(|name| format!("{} = {}", key(name), column.heading)));
        }
        lines
    }

    fn declarations(&self) -> Vec<String> {
        let (mut lines, needed) = (vec!["[attributes]".to_owned()], self.cast.columns());
        if self.cast.health().is_none() {
            lines.push(guess(
                &format!("{} = 100", self.common_health),
                "no column looks like health",
            ));
        }
        for (place, column) in self.survey.columns.iter().enumerate() {
            let (Ok(name), is_needed) = (&self.attributes[place], needed.contains(&place)) else {
                continue;
            };
            if is_needed && matches!(self.cast, Cast::BuiltIn(_)) {
                continue;
            }
            let (keys, has_default) =
                (declaration(column, !is_needed), column.gaps > 0 && !is_needed);
            let line = match keys.join(", ") {
                none if none.is_empty() => format!("{} = {{}}", key(name)),
                keys => format!("{} = {{ {keys} }}", key(name)),
            };
            let why = format!("the default fills {}", counted(column.gaps, "empty cell"));
            lines.push(if has_default { guess(&line, &why) } else { line });
        }
        lines
    }

    fn rules(&self) -> Vec<String> {
        let Cast::Own(own) = &self.cast else {
            return vec![
                "# GUESS: the sheet has the built-in game's four attributes, so its rules apply."
                    .into(),
                "[rules]".into(),
            ];
        };
        let health = own.health.map_or(&*self.common_health, |place| self.name(place));
        let mut lines = vec![
            "[rules]".to_owned(),
            guess(&format!("health = {}", text(health)), "damage takes from this"),
        ];
        let first = own.speed.map(|place| format!("initiative = \"a.{}\"", self.name(place)));
        lines.extend(first.map(|line| guess(&line, "the highest goes first")));
        lines.extend([
            guess("hit = \"chance(85)\"", "everyone hits 85 times in 100"),
            format!("# GUESS: `a` strikes `b`. A middling hero brings down another in about {BLOWS} blows."),
            format!("damage = \"{} * random(75, 125) / 100\"", self.blow(own)),
            "damage_rounding = \"carry\"".into(),
            "max_rounds = 200".into(),
        ]);
        lines
    }

    /// Damage grows with attack, and a middling defence halves it.
    fn blow(&self, own: &Own) -> String {
        let wanted = own.health.map_or(100.0, |place| self.median(place).max(1.0)) / BLOWS;
        let Some(attack) = own.attack else { return two_digits(wanted) };
        let positive = |place| Some(self.median(place)).filter(|&it| it > 0.0).unwrap_or(1.0);
        let Some(defence) = own.defence else {
            return format!("{} * a.{}", two_digits(wanted / positive(attack)), self.name(attack));
        };
        let ratio = |[attack, against]: [usize; 2]| {
            let offset = positive(defence) - self.numbers(against).bounds()[0].min(0.0);
            format!("a.{} / ({} + b.{})", self.name(attack), number(offset), self.name(against))
        };
        let (scale, plain) = (
            two_digits(wanted * 2.0 * positive(defence) / positive(attack)),
            ratio([attack, defence]),
        );
        match own.special {
            Some(special) => format!("{scale} * max({plain}, {})", ratio(special)),
            None => format!("{scale} * {plain}"),
        }
    }

    /// The first two heroes that are sure to keep their names.
    fn teams(&self) -> Vec<String> {
        let heroes = self.survey.names.iter().enumerate();
        let playing = heroes.filter(|&(hero, name)| {
            !name.is_empty() && self.is_complete(hero) && self.is_alive(hero)
        });
        let mut names = playing.map(|(_, name)| name);
        let Some(first) = names.next() else { return Vec::new() };
        let second = names.find(|name| *name != first).unwrap_or(first);
        vec![
            "# For `run`, `sweep` and `replay`. `tournament` plays the whole sheet.".into(),
            "[teams]".into(),
            format!("a = [{}]", text(first)),
            format!("b = [{}]", text(second)),
        ]
    }
}

/// The keys that let an attribute hold all of a column.
fn declaration(column: &Column, may_default: bool) -> Vec<String> {
    let (mut keys, has_default) = (Vec::new(), may_default && column.gaps > 0);
    match &column.content {
        Content::Numbers(numbers) => {
            let [least, most] = numbers.bounds();
            let limit = |size: f64| if size > MAX_SCORE.into() { MAX_COUNT } else { MAX_SCORE };
            keys.extend(has_default.then(|| "default = 0".to_owned()));
            keys.extend((least < 0.0).then(|| format!("min = -{}", limit(-least))));
            keys.extend((most > MAX_SCORE.into()).then(|| format!("max = {MAX_COUNT}")));
            keys.extend((numbers.decimals > 0).then(|| format!("decimals = {}", numbers.decimals)));
        }
        Content::Labels(words) => {
            let mut words: Vec<_> = words.iter().map(|word| text(word)).collect();
            if has_default {
                words.retain(|word| !word.eq_ignore_ascii_case("\"none\""));
                words.push(text("none"));
                keys.push("default = \"none\"".to_owned());
            }
            keys.push(format!("labels = [{}]", words.join(", ")));
        }
        Content::Other(_) => {}
    }
    keys
}

fn two_digits(value: f64) -> String {
    format!("{value:.1e}").parse().unwrap_or(value).to_string()
}

fn guess(line: &str, why: &str) -> String {
    commented(line, &format!("GUESS: {why}"))
}

fn commented(line: &str, comment: &str) -> String {
    format!("{line:<27} # {comment}")
}

fn text(text: &str) -> String {
    toml::Value::from(printable(text)).to_string()
}

fn key(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { text(name) }
}
