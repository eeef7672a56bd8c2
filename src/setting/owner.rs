//! The tables that settings are in.

use std::sync::Arc;

use crate::diagnostic::Problem;
use crate::model::Team;
use crate::scenario::file::File;
use crate::scenario::file::glossary::{Bearer, Declaration, cells, check_cell};
use crate::scenario::file::styles::WRITTEN;
use crate::scenario::keys::Fields;
use crate::scenario::keys::record::Record;
use crate::scenario::resolve;
use crate::value::Value;
use crate::value::kind::{ANY_NUMBER, Field};
use crate::value::name::{self, Section};

/// The table that a setting is in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    Rules,
    Definition(Section, String),
    Member(Team, usize),
    /// One member's version of a power.
    Tweak(Team, usize, String),
    /// By its place among those declared.
    Attribute(Bearer, usize),
    Constants,
    Table(String),
    /// Which style each team plays in.
    TeamStyles,
    Style(String),
    /// What a style says of a power.
    Tactic(String, String),
}

impl Owner {
    /// The tables of a file's declarations.
    pub fn declarations(file: &File) -> impl Iterator<Item = Self> {
        let of =
            |bearer| (0..file.glossary.of(bearer).len()).map(move |it| Self::Attribute(bearer, it));
        let tables = file.glossary.tables.keys().cloned().map(Self::Table);
        [Self::Constants].into_iter().chain(Bearer::BOTH.into_iter().flat_map(of)).chain(tables)
    }

    pub fn is_declaration(&self) -> bool {
        matches!(self, Self::Attribute(..) | Self::Constants | Self::Table(_))
    }

    pub fn text(&self, file: &File) -> String {
        match self {
            Self::Rules => "rules".to_owned(),
            Self::Definition(section, name) => format!("{}.{}", section.key(), name::in_path(name)),
            Self::Member(team, position) => file.path_of(*team, *position),
            Self::Tweak(team, position, power) => {
                format!("{}.powers.{}", file.path_of(*team, *position), name::in_path(power))
            }
            Self::Attribute(bearer, place) => {
                format!("{}.{}", bearer.key(), file.glossary.of(*bearer)[*place].declared.name)
            }
            Self::Constants => "constants".to_owned(),
            Self::Table(name) => format!("tables.{name}"),
            Self::TeamStyles => "teams.styles".to_owned(),
            Self::Style(style) => format!("styles.{style}"),
            Self::Tactic(style, power) => format!("styles.{style}.{}", name::in_path(power)),
        }
    }

    /// Its keys and what it says. Plain numbers and names have neither.
    fn parts<'a>(&self, file: &'a File) -> Option<(&'a Fields, Option<&'a Record>)> {
        Some(match self {
            Self::Rules => (&file.keys.rules.fields, Some(&file.rules)),
            Self::Definition(section, name) => {
                (file.keys.of(*section), Some(file.definition(*section, name)))
            }
            Self::Member(team, position) => {
                (&file.keys.member.fields, Some(&file.team(*team)[*position].own))
            }
            Self::Tweak(team, position, power) => {
                (&file.keys.power.fields, file.team(*team)[*position].tweaks.get(power))
            }
            Self::Attribute(bearer, place) => {
                let attribute = &file.glossary.of(*bearer)[*place];
                (&attribute.keys.fields, Some(&attribute.record))
            }
            Self::Style(style) => (&file.keys.style.fields, Some(&file.styles.defined[style].own)),
            Self::Tactic(style, power) => {
                (&file.keys.tactic.fields, file.styles.defined[style].tactics.get(power))
            }
            Self::Constants | Self::Table(_) | Self::TeamStyles => return None,
        })
    }

    /// Its fixed keys, then those that only the file names, such as `let.roll`.
    pub fn fields(&self, file: &File) -> Vec<Arc<Field>> {
        match (self, self.parts(file)) {
            (_, Some((fields, record))) => {
                let written = record.into_iter().flat_map(Record::iter).map(|(field, _)| field);
                let named = written.filter(|it| fields.iter().all(|fixed| fixed.key != it.key));
                fields.iter().chain(named).cloned().collect()
            }
            (Self::Table(name), _) => {
                cells(&file.glossary.tables[name]).map(|it| number(&it.0)).collect()
            }
            (Self::TeamStyles, _) => Team::BOTH.map(|team| file.styles.field(team).into()).into(),
            _ => file.glossary.constants.keys().map(|name| number(name)).collect(),
        }
    }

    pub fn field(&self, file: &File, key: &str) -> Option<Arc<Field>> {
        let key = name::normal(key);
        match (self, self.parts(file)) {
            // A setting can change a name under `let` or `once`, and cannot bring a new one.
            (_, Some((fields, _))) => fields.find(&key).filter(|_| {
                let is_open = key.split_once('.').is_some_and(|(it, _)| fields.open(it).is_some());
                !is_open || self.get(file, &key).is_some()
            }),
            (Self::Table(_), _) => self.check_cell(file, &key).is_ok().then(|| number(&key)),
            (Self::TeamStyles, _) => self.fields(file).into_iter().find(|it| it.key == key),
            _ => file.glossary.constants.contains_key(&key).then(|| number(&key)),
        }
    }

    /// Refuses a key that this table cannot have, if it is a table of numbers.
    pub fn check_cell(&self, file: &File, key: &str) -> Result<(), Problem> {
        let (Self::Table(name), false) = (self, key == "default") else { return Ok(()) };
        let labels = labels(key);
        let count = file.glossary.tables[name].cells.keys().next().unwrap_or(&labels).len();
        check_cell(&file.glossary.game, &labels, count)
    }

    /// The value that this table itself gives.
    pub fn written(&self, file: &File, key: &str) -> Option<Value> {
        match (self, self.parts(file)) {
            (_, Some((_, record))) => record?.get(key).cloned(),
            (Self::Table(name), _) => {
                let table = &file.glossary.tables[name];
                let cell = table.cells.get(&labels(key)).copied();
                if key == "default" { table.default } else { cell }.map(Value::number)
            }
            (Self::TeamStyles, _) => {
                file.styles.chosen[usize::from(key == "b")].clone().map(Value::Text)
            }
            _ => file.glossary.constants.get(key).copied().map(Value::number),
        }
    }

    /// The value that a battle would use, be it given, inherited or a default.
    pub fn get(&self, file: &File, key: &str) -> Option<Value> {
        let default = || self.parts(file)?.0.find(key)?.default.clone();
        self.written(file, key).or_else(|| self.inherited(file, key)).or_else(default)
    }

    fn inherited(&self, file: &File, key: &str) -> Option<Value> {
        let declared = |bearer| {
            Self::Attribute(bearer, file.glossary.place(bearer, key)?).written(file, "default")
        };
        let usual_target = || Some(if file.has_space() { "nearest" } else { "random" }.into());
        match self {
            Self::Rules if key == "target" => usual_target(),
            Self::Definition(Section::Heroes, _) if key == "target" => Self::Rules.get(file, key),
            Self::Definition(Section::Heroes, _) => declared(Bearer::Heroes)
                .or_else(|| Self::Rules.written(file, key).filter(|_| key == "can_target")),
            Self::Definition(Section::Powers, name) => declared(Bearer::Powers).or_else(|| {
                let record = file.definition(Section::Powers, name);
                let is_attack = || resolve::power(file, name, record).is_attack();
                let group = key.split('.').next().unwrap_or(key);
                match group {
                    "as_attack" => Some(Value::Bool(is_attack())),
                    "let" => Self::Rules.written(file, key),
                    "hit" | "damage" | "target" | "can_target" | "change" => {
                        let of_rules = Self::Rules.written(file, key).filter(|_| is_attack());
                        of_rules.or_else(|| usual_target().filter(|_| key == "target"))
                    }
                    _ => None,
                }
            }),
            Self::Member(Team::B, _) if key == "at.x" => Self::Rules.get(file, "start_distance"),
            Self::Member(team, position) if key == "at.y" => {
                let first = file.group_of(*team, *position).start;
                let before = resolve::counts(file, *team)[first..*position].iter().sum();
                Some(Value::number(resolve::rules(file).default_place(*team, before).0[1].into()))
            }
            Self::Member(team, position) => {
                let hero = file.team(*team)[*position].hero().to_owned();
                Self::Definition(Section::Heroes, hero).get(file, key)
            }
            Self::Tweak(.., power) => {
                Self::Definition(Section::Powers, power.clone()).get(file, key)
            }
            Self::Table(_) => self.written(file, "default"),
            Self::TeamStyles => Some(WRITTEN.into()),
            Self::Tactic(_, power)
                if ["priority", "weight"].contains(&key)
                    && file.defines(Section::Powers, power) =>
            {
                Self::Definition(Section::Powers, power.clone()).get(file, key)
            }
            _ => None,
        }
    }

    /// Each path has a place of its own to write to, so the order of changes never matters.
    pub fn set(&self, file: &mut File, field: &Arc<Field>, value: &Value) {
        let (key, number) = (field.key.as_str(), value.as_f64().unwrap_or_default());
        let set = |record: &mut Record| record.set(field, value.clone());
        match self {
            Self::Rules => set(&mut file.rules),
            Self::Definition(section, name) => {
                set(file.definitions[*section as usize]
                    .get_mut(name)
                    .expect("the name is defined"));
            }
            Self::Member(team, position) => set(&mut file.team_mut(*team)[*position].own),
            Self::Tweak(team, position, power) => {
                set(file.team_mut(*team)[*position].tweaks.entry(power.clone()).or_default());
            }
            Self::Attribute(bearer, place) => {
                let old =
                    &mut Arc::make_mut(&mut file.glossary).attributes[*bearer as usize][*place];
                set(&mut old.record);
                *old = Declaration::new(&old.declared.name, *bearer, old.record.clone());
            }
            Self::TeamStyles => {
                file.styles.chosen[usize::from(key == "b")] = Some(value.to_string())
            }
            Self::Style(style) => set(&mut file.styles.table_mut(style).own),
            Self::Tactic(style, power) => {
                set(file.styles.table_mut(style).tactics.entry(power.clone()).or_default())
            }
            Self::Constants => {
                Arc::make_mut(&mut file.glossary).constants.insert(key.to_owned(), number);
            }
            Self::Table(name) => {
                let table =
                    Arc::make_mut(&mut file.glossary).tables.entry(name.clone()).or_default();
                match key {
                    "default" => table.default = Some(number),
                    _ => drop(table.cells.insert(labels(key), number)),
                }
            }
        }
        if self.changes_the_game(key) {
            if let Self::Definition(section, name) = self {
                let status = file.definition(*section, name).clone();
                Arc::make_mut(&mut file.glossary).declare_status(name, &status);
            }
            let health = file.health().map(str::to_owned);
            Arc::make_mut(&mut file.glossary).settle(health.as_deref());
        }
        if let Self::Attribute(..) = self {
            file.keys = Arc::make_mut(&mut file.glossary).keys().into();
        }
    }

    pub fn changes_the_game(&self, key: &str) -> bool {
        match self {
            Self::Rules => key == "health",
            Self::Definition(Section::Statuses, _) => key == "tags",
            _ => self.is_declaration(),
        }
    }
}

fn number(key: &str) -> Arc<Field> {
    Field::new(key, ANY_NUMBER).into()
}

fn labels(key: &str) -> Vec<String> {
    key.split('.').map(str::to_owned).collect()
}
