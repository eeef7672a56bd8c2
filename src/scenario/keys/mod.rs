//! Every key of a file's tables, each declared once: its name, kind, meaning and place in the
//! model. The reader, sheets, paths, the schema and the canonical form all follow from these
//! lists, in their order. Some keys depend on the attributes and statuses that the game has.

mod as_value;
mod attribute;
mod hero;
mod power;
pub(crate) mod record;
mod rules;
mod status;
mod style;
mod table;

pub(crate) use as_value::{AsValue, Worded};
pub(crate) use attribute::declaration;
pub(crate) use table::{Fields, KeyTable};

use crate::model::{Declared, Equipment, Game, Power, Rules, Status, Super, Tactic, Target};
use crate::value::name::Section;

/// The keys of one file's tables.
#[derive(Debug)]
pub(crate) struct Keys {
    pub rules: KeyTable<Rules>,
    pub power: KeyTable<Power>,
    pub equipment: KeyTable<Equipment>,
    pub hero: KeyTable<Super>,
    pub member: KeyTable<Super>,
    pub status: KeyTable<Status>,
    pub style: KeyTable<Option<Target>>,
    pub tactic: KeyTable<Tactic>,
}

impl Default for Keys {
    fn default() -> Self {
        Self::new(&Game::built_in(), &[], &[])
    }
}

impl Keys {
    /// `defaulted` names the attributes that a hero may leave out.
    pub fn new(game: &Game, power_attributes: &[Declared], defaulted: &[&str]) -> Self {
        let power = power::power(game, power_attributes);
        Self {
            rules: rules::rules(game),
            style: style::style(),
            tactic: style::tactic(&power),
            power,
            equipment: power::equipment(game),
            hero: hero::hero(game, defaulted),
            member: hero::member(game),
            status: status::status(game),
        }
    }

    pub fn of(&self, section: Section) -> &Fields {
        match section {
            Section::Powers => &self.power.fields,
            Section::Equipment => &self.equipment.fields,
            Section::Heroes => &self.hero.fields,
            Section::Statuses => &self.status.fields,
        }
    }
}
