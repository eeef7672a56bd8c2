//! What a file declares: attributes, power attributes, constants, tables, and the names of statuses.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::diagnostic::Problem;
use crate::formula;
use crate::model::limits::most_score;
use crate::model::{Declarations, Declared, Game};
use crate::scenario::keys::record::Record;
use crate::scenario::keys::{self, KeyTable, Keys};
use crate::value::Value;
use crate::words::quoted;

/// Who has an attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bearer {
    Heroes,
    Powers,
}

impl Bearer {
    pub const BOTH: [Self; 2] = [Self::Heroes, Self::Powers];

    pub fn key(self) -> &'static str {
        ["attributes", "power_attributes"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["attribute", "power attribute"][self as usize]
    }
}

/// One entry of `[attributes]` or `[power_attributes]`.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub record: Record,
    pub declared: Declared,
    pub keys: Arc<KeyTable<Declared>>,
}

impl Declaration {
    pub fn new(name: &str, bearer: Bearer, record: Record) -> Self {
        let of_powers = bearer == Bearer::Powers;
        // A default's kind follows from the other keys, and then gives it its meaning.
        let limits = record.filtered(|field| field.key != "default");
        let limits = keys::declaration(&Declared::plain(name), of_powers).build(&limits);
        let keys = keys::declaration(&limits, of_powers);
        Self { declared: keys.build(&record), record, keys: keys.into() }
    }

    /// What is wrong with its keys together.
    pub fn problem(&self, is_health: bool) -> Option<Problem> {
        let Declared { name, min, max, decimals, labels, .. } = &self.declared;
        let has = |key: &&str| self.record.get(key).is_some();
        let unit = self.declared.unit();
        let reads_a_score = |value: &Value| {
            value.formula().is_some_and(|it| it.names().any(|name| name.starts_with("a.")))
        };
        let (fault, help) = if let Some(key) = ["min", "max", "decimals", "pool", "team"]
            .into_iter()
            .find(has)
            .filter(|_| !labels.is_empty())
        {
            (format!("has labels, so it can have no `{key}`"), "remove one of the two")
        } else if min > max {
            (
                format!("has a `min` of {min}, above its `max` of {max}"),
                "`min` is 0 and `max` 9999 unless written",
            )
        } else if [min, max].iter().any(|&&limit| (limit * unit).round() / unit != limit) {
            (
                "has a limit with more decimals than itself".into(),
                "raise its `decimals`, or round the limit",
            )
        } else if max.max(-min) > most_score(*decimals) {
            (
                format!("has a limit past {}, the most with its decimals", most_score(*decimals)),
                "lower the limit, or its `decimals`",
            )
        } else if is_health && (*min != 0.0 || *decimals > 0 || !labels.is_empty()) {
            (
                "is health, which is a whole number from 0".into(),
                "remove its `min`, `decimals` or `labels`",
            )
        } else if is_health && self.record.get("pool") == Some(&Value::Bool(false)) {
            ("is health, which is always a pool".into(), "remove `pool = false`")
        } else if is_health && self.declared.is_team {
            ("is health, which each member has for itself".into(), "remove `team = true`")
        } else if self.declared.is_team && self.record.get("default").is_none_or(reads_a_score) {
            (
                "is one value for a whole team, so it needs a `default` that reads no hero's attributes".into(),
                "write what a team starts with, as in { default = 3, team = true }",
            )
        } else {
            return None;
        };
        Some(Problem::new(format!("{} {fault}", quoted(name))).help(help))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Glossary {
    /// By [`Bearer`], in the order written.
    pub attributes: [Vec<Declaration>; 2],
    pub constants: BTreeMap<String, f64>,
    pub tables: BTreeMap<String, formula::Table>,
    /// Each status's name and tags, in the order written.
    pub statuses: Vec<(String, Vec<String>)>,
    /// Those that the file has, in alphabetical order. No setting may alter the list.
    pub tags: Vec<String>,
    /// All of that as the model has it, since [`Self::settle`].
    pub game: Arc<Game>,
    /// The attributes' defaults, as a hero would write them.
    pub defaults: Record,
}

impl Default for Glossary {
    fn default() -> Self {
        let (attributes, constants, tables, statuses, tags, defaults) = Default::default();
        Self { attributes, constants, tables, statuses, tags, game: Game::built_in(), defaults }
    }
}

impl Glossary {
    pub fn of(&self, bearer: Bearer) -> &[Declaration] {
        &self.attributes[bearer as usize]
    }

    pub fn place(&self, bearer: Bearer, name: &str) -> Option<usize> {
        self.of(bearer).iter().position(|attribute| attribute.declared.name == name)
    }

    pub fn is_empty(&self) -> bool {
        self.attributes.iter().all(Vec::is_empty)
            && self.constants.is_empty()
            && self.tables.is_empty()
            && self.statuses.is_empty()
    }

    fn declared(&self, bearer: Bearer) -> Vec<Declared> {
        self.of(bearer).iter().map(|attribute| attribute.declared.clone()).collect()
    }

    /// Notes a status, or the tags that it now has.
    pub fn declare_status(&mut self, name: &str, status: &Record) {
        let tags = status.names("tags").into_iter().flatten().map(str::to_owned).collect();
        match self.statuses.iter_mut().find(|(known, _)| known == name) {
            Some(known) => known.1 = tags,
            None => self.statuses.push((name.to_owned(), tags)),
        }
    }

    /// Brings `game` up to date.
    pub fn settle(&mut self, health: Option<&str>) {
        self.game = Arc::new(Game::new(Declarations {
            attributes: self.declared(Bearer::Heroes),
            health: health.and_then(|name| self.place(Bearer::Heroes, name)),
            power_attributes: self.declared(Bearer::Powers),
            constants: self.constants.clone(),
            tables: self.tables.clone(),
            statuses: self.statuses.clone(),
        }));
    }

    /// The keys of the file's other tables. It brings `defaults` up to date.
    pub fn keys(&mut self) -> Keys {
        let given = self.of(Bearer::Heroes).iter();
        let given =
            given.filter_map(|it| Some((it.declared.name.as_str(), it.record.get("default")?)));
        let names: Vec<_> = given.clone().map(|(name, _)| name).collect();
        let keys = Keys::new(&self.game, &self.declared(Bearer::Powers), &names);
        let mut defaults = Record::default();
        given.for_each(|(name, value)| defaults.set(keys.hero.field(name), value.clone()));
        self.defaults = defaults;
        keys
    }

    /// Adds its part of the canonical form to a file's.
    pub fn write(&self, json: &mut Json) {
        for (name, &constant) in &self.constants {
            json["constants"][name] = json!(Value::number(constant));
        }
        for bearer in Bearer::BOTH {
            for attribute in self.of(bearer) {
                json[bearer.key()][&attribute.declared.name] = attribute.record.to_json([]).into();
            }
        }
        for (name, table) in &self.tables {
            for (labels, number) in cells(table) {
                let start = &mut json["tables"][name];
                *labels.split('.').fold(start, |it, label| &mut it[label]) =
                    json!(Value::number(number));
            }
        }
    }
}

/// Each number of a table, under its dotted key.
pub(crate) fn cells(table: &formula::Table) -> impl Iterator<Item = (String, f64)> {
    let default = table.default.map(|number| ("default".to_owned(), number));
    default
        .into_iter()
        .chain(table.cells.iter().map(|(labels, &number)| (labels.join("."), number)))
}

/// Refuses a name that formulas could not read, or would read as something else.
pub(crate) fn check_name(name: &str) -> Result<(), Problem> {
    let is_allowed = |c: char| {
        c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
    };
    let (fault, help) = if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_allowed) {
        ("cannot be a name in formulas", "use letters, digits and `_`, starting with a letter")
    } else if formula::looks_like_a_die(name) {
        ("looks like a die", "choose another name")
    } else if Game::is_reserved(name) {
        ("is a word that formulas use", "choose another name")
    } else {
        return Ok(());
    };
    Err(Problem::new(format!("{} {fault}", quoted(name))).help(help))
}

/// Refuses a label that a formula, a path or a list could not hold.
pub(crate) fn check_label(label: &str) -> Result<(), Problem> {
    let is_syntax = |c: char| ".,=\"()[]{}".contains(c) || c.is_control();
    let fault = match label.chars().find(|&character| is_syntax(character)) {
        Some(bad) => {
            format!("the label {} cannot contain {}", quoted(label), quoted(&bad.to_string()))
        }
        None if crate::words::printable(label) != label => {
            format!("the label {} has a hidden character", quoted(label))
        }
        None if label.is_empty() => "a label cannot be empty".to_owned(),
        None if label == "default" => "no label can be `default`, which tables use".to_owned(),
        None => return Ok(()),
    };
    Err(Problem::new(fault).help("choose another word"))
}

/// Refuses a key of a table unless it is `count` labels of the game.
pub(crate) fn check_cell(game: &Game, labels: &[String], count: usize) -> Result<(), Problem> {
    if let Some(unknown) = labels.iter().find(|label| !game.labels().contains(label)) {
        let known = game.labels().iter().map(String::as_str);
        return Err(Problem::unknown(["label", "labels"], unknown, known)
            .help("a table's keys are the `labels` of attributes"));
    }
    if labels.len() == count && count <= 2 {
        return Ok(());
    }
    let problem = Problem::new(format!("{} is no cell of this table", quoted(&labels.join("."))));
    Err(problem.help("all of a table's numbers stand under one label, or all under two"))
}
