//! What a game declares: its attributes, constants, labels and tables.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::effect::Attribute;
use super::limits::MAX_SCORE;
use super::own::Changed;
use crate::diagnostic::Problem;
use crate::formula::{Chart, Table, Type, down, is_function, looks_like_a_die, nearest, shown};

/// An attribute of heroes or of powers. Outside a battle, a label is its place in `labels`.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    pub name: String,
    pub min: f64,
    pub max: f64,
    pub decimals: u32,
    pub is_pool: bool,
    /// One value for a whole team.
    pub is_team: bool,
    /// Empty for a number.
    pub labels: Vec<String>,
    /// What a power has if it doesn't say. Heroes come with their defaults filled in.
    pub default: Option<f64>,
}

impl Declared {
    /// A whole number from 0 to 9999.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            min: 0.0,
            max: MAX_SCORE.into(),
            decimals: 0,
            is_pool: false,
            is_team: false,
            labels: Vec::new(),
            default: None,
        }
    }

    /// How many steps make 1. A battle counts scores in whole steps.
    pub fn unit(&self) -> f64 {
        10_u32.pow(self.decimals).into()
    }
}

/// A formula's result in whole steps: rounded down, or with decimals to the nearest step.
#[inline(always)]
pub fn in_steps(value: f64, unit: f64) -> f64 {
    if unit == 1.0 { down(value) } else { nearest(value * unit) }
}

/// The declarations of a file, each already checked by itself.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub attributes: Vec<Declared>,
    /// A place in `attributes`, which makes the game a blank one.
    pub health: Option<usize>,
    pub power_attributes: Vec<Declared>,
    pub constants: BTreeMap<String, f64>,
    pub tables: BTreeMap<String, Table>,
    /// Each status's name, and its tags.
    pub statuses: Vec<(String, Vec<String>)>,
}

/// The words of a game. An attribute's *number* is its place in [`Self::attributes`].
#[derive(Debug, PartialEq)]
pub struct Game {
    attributes: Vec<Declared>,
    health: usize,
    is_blank: bool,
    pub(super) power_attributes: Vec<Declared>,
    pub(super) constants: BTreeMap<String, f64>,
    charts: BTreeMap<String, Arc<Chart>>,
    /// Of all attributes, in order. In a battle, a label is its place here.
    labels: Vec<String>,
    statuses: Vec<String>,
    tags: BTreeMap<String, Vec<usize>>,
}

/// The names that formulas give a meaning of their own, besides functions and dice.
const RESERVED: [&str; 16] = [
    "a", "b", "p", "start", "and", "or", "not", "true", "false", "round", "distance", "allies",
    "enemies", "strike", "damage", "struck",
];

impl Game {
    pub fn new(declared: Declarations) -> Self {
        let is_blank = declared.health.is_some();
        let health = declared.health.unwrap_or(Attribute::Endurance as usize);
        let four = Attribute::ALL.into_iter().filter(|_| !is_blank);
        let mut attributes =
            Vec::from_iter(four.map(|one| Declared::plain(one.name())).chain(declared.attributes));
        attributes[health].is_pool = true;
        let all = attributes.iter().chain(&declared.power_attributes);
        let mut labels = Vec::from_iter(all.flat_map(|attribute| attribute.labels.clone()));
        labels.sort_unstable();
        labels.dedup();
        let chart = |(name, table): (String, Table)| (name, Chart::new(&table, &labels).into());
        let charts = declared.tables.into_iter().map(chart).collect();
        let (power_attributes, constants) = (declared.power_attributes, declared.constants);
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        for (status, (_, own)) in declared.statuses.iter().enumerate() {
            own.iter().for_each(|tag| tags.entry(tag.clone()).or_default().push(status));
        }
        tags.values_mut().for_each(Vec::dedup);
        let statuses = declared.statuses.into_iter().map(|(name, _)| name).collect();
        Self {
            attributes,
            health,
            is_blank,
            power_attributes,
            constants,
            charts,
            labels,
            statuses,
            tags,
        }
    }

    pub fn built_in() -> Arc<Self> {
        static GAME: LazyLock<Arc<Game>> = LazyLock::new(|| Game::new(Default::default()).into());
        GAME.clone()
    }

    /// The four, unless the game is blank, and then those declared.
    pub fn attributes(&self) -> &[Declared] {
        &self.attributes
    }

    pub fn number_of(&self, attribute: &str) -> Option<usize> {
        self.attributes.iter().position(|declared| declared.name == attribute)
    }

    /// The number of the attribute that damage takes from.
    pub fn health(&self) -> usize {
        self.health
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    pub fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// A status's *number* is its place here.
    pub fn statuses(&self) -> &[String] {
        &self.statuses
    }

    /// Each tag, in the order of their numbers, with the statuses that have it.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &[usize])> {
        self.tags.iter().map(|(name, statuses)| (&**name, &**statuses))
    }

    /// What follows `b.` in a `change`.
    pub fn name_of(&self, changed: Changed) -> String {
        match changed {
            Changed::Start(attribute) => format!("start.{}", self.attributes[attribute].name),
            Changed::Score(attribute) => self.attributes[attribute].name.clone(),
            Changed::Slot => "slot".into(),
            Changed::Meter => "meter".into(),
            Changed::Status(status) => self.statuses[status].clone(),
            Changed::Tag(tag) => self.tags.keys().nth(tag).cloned().unwrap_or_default(),
        }
    }

    /// Whether formulas would read a declared name as something else.
    pub fn is_reserved(name: &str) -> bool {
        RESERVED.contains(&name) || is_function(name) || looks_like_a_die(name)
    }

    /// A score of a battle, as a file would write it.
    pub fn score_in_words(&self, attribute: usize, steps: i64) -> String {
        match &self.attributes[attribute] {
            number if number.labels.is_empty() => shown(steps as f64 / number.unit()),
            _ => self.labels[steps as usize].clone(),
        }
    }

    /// A value from a file, as formulas read it.
    pub(super) fn as_read(&self, attribute: &Declared, value: f64) -> f64 {
        attribute.labels.get(value as usize).map_or(value, |word| self.label(word) as f64)
    }

    pub(super) fn type_of(&self, attribute: &Declared) -> Type {
        if attribute.labels.is_empty() {
            return Type::Number;
        }
        Type::Label(attribute.labels.iter().map(|word| self.label(word)).collect())
    }

    fn label(&self, word: &String) -> usize {
        self.labels.partition_point(|label| label < word)
    }

    pub(super) fn table(&self, name: &str) -> Result<Arc<Chart>, Problem> {
        let unknown = || Problem::unknown(["table", "tables"], name, self.charts.keys());
        self.charts.get(name).cloned().ok_or_else(unknown)
    }

    /// The number of the attribute in `a.NAME`.
    pub(super) fn attribute(&self, name: &str) -> Result<usize, Problem> {
        let names = self.attributes.iter().map(|declared| &declared.name);
        let names = names.chain(&self.statuses).chain(self.tags.keys());
        self.number_of(name).ok_or_else(|| {
            let mistake = Problem::unknown(["attribute", "attributes"], name, names);
            let rest = name.to_lowercase().replace("max", "");
            let is_meant = |it: &&Declared| it.name.eq_ignore_ascii_case(rest.trim_matches('_'));
            match self.attributes.iter().find(is_meant).filter(|_| rest.len() < name.len()) {
                Some(it) => {
                    mistake.hint(format!("the value that it starts with is `b.start.{}`", it.name))
                }
                None => mistake,
            }
        })
    }

    /// For a name that is no constant, nor one of `others`.
    pub(super) fn unknown<'a>(&self, name: &str, others: impl Iterator<Item = &'a str>) -> Problem {
        let options = self.constants.keys().cloned().chain(others.map(str::to_owned));
        let mistake = Problem::unknown(["name", "names here"], name, options);
        let last = name.rsplit('.').next().unwrap_or(name);
        if self.number_of(last).is_some() {
            mistake.hint(format!(
                "write `a.{last}` for the one who acts, or `b.{last}` for its target"
            ))
        } else if self.power_attributes.iter().any(|declared| declared.name == last) {
            mistake.hint(format!("write `p.{last}` for the power's"))
        } else if self.labels.iter().any(|label| label == name) {
            mistake.hint(format!("a label is written in quotes: '{name}'"))
        } else if self.charts.contains_key(name) {
            mistake.hint(format!("a table needs its labels: `{name}[…]`"))
        } else if is_function(name) {
            mistake.hint(format!("a function needs its values: `{name}(…)`"))
        } else {
            mistake
        }
    }
}
