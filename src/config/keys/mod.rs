//! Every key of the rules, powers, equipment, heroes and members, each declared once: its name,
//! kind, meaning and place in the model. The reader, sheets, paths, the schema and the canonical
//! form all follow from these lists, in their order.

mod stored;
mod table;

use std::sync::Arc;

use stored::word;
pub(crate) use stored::{Stored, Worded};
use table::Table;

use super::kind::Field;
use super::kind::Kind::{self, Flag, Name, Names, Real, Whole};
use super::name::{NONE, Section};
use crate::model::limits::{self, COORDINATE};
use crate::model::{
    Affects, Attribute, Effect, Formation, Location, Movement, Power, PowerType, Rounding, Rules,
    Scores, Super,
};

/// The keys of one file's tables.
#[derive(Debug)]
pub(super) struct Keys {
    pub rules: Table<Rules>,
    pub power: Table<Power>,
    pub equipment: Table<Effect>,
    pub hero: Table<Super>,
    pub member: Table<Super>,
}

impl Default for Keys {
    fn default() -> Self {
        let nobody = Super::new("", Scores::default(), Location::default());
        Self {
            rules: rules(),
            power: power(),
            equipment: equipment(),
            hero: with_hero_keys(Table::new(nobody.clone()), true),
            member: with_hero_keys(member(nobody), false),
        }
    }
}

impl Keys {
    pub fn of(&self, section: Section) -> &[Arc<Field>] {
        match section {
            Section::Powers => &self.power.fields,
            Section::Equipment => &self.equipment.fields,
            Section::Heroes => &self.hero.fields,
        }
    }
}

/// A key of the built-in game.
fn basic(key: &str, kind: Kind, doc: &'static str) -> Field {
    Field { doc, basic: true, ..Field::new(key, kind) }
}

#[rustfmt::skip]
fn rules() -> Table<Rules> {
    let mut keys = Table::new(Rules::default());
    let doc = "Initiative is speed plus a roll of 1 to this. 0 means no roll.";
    keys.add(basic("initiative_die", Whole(limits::INITIATIVE_DIE), doc), |r| &mut r.initiative_die);
    let doc = "Whether a move is limited by speed.";
    keys.add(basic("movement", word::<Movement>(), doc), |r| &mut r.movement);
    let doc = "The chance in 100 that a super hits its equal.";
    keys.add(basic("hit_base", Whole(limits::FORMULA_BASE), doc), |r| &mut r.hit_base);
    let doc = "The constant in raw damage.";
    keys.add(basic("damage_base", Whole(limits::FORMULA_BASE), doc), |r| &mut r.damage_base);
    let doc = "Added to the attacker's endurance, which then multiplies raw damage.";
    keys.add(basic("damage_offset", Whole(limits::DAMAGE_OFFSET), doc), |r| &mut r.damage_offset);
    let doc = "What damage is divided by.";
    keys.add(basic("damage_divisor", Whole(limits::DAMAGE_DIVISOR), doc), |r| &mut r.damage_divisor);
    let doc = "What becomes of a hit's fraction. \"carry\" adds it to the next hit on the same defender.";
    keys.add(basic("damage_rounding", word::<Rounding>(), doc), |r| &mut r.damage_rounding);
    let doc = "The least that a hit deals.";
    keys.add(basic("min_damage", Whole(limits::MIN_DAMAGE), doc), |r| &mut r.min_damage);
    let doc = "Whether timed effects alone can put a super down.";
    keys.add(basic("lethal_drain", Flag, doc), |r| &mut r.lethal_drain);
    let doc = "\"shuffled\" deals each team's places to its members anew for each battle.";
    keys.add(basic("formation", word::<Formation>(), doc), |r| &mut r.formation);
    let doc = "A battle that outlasts this round is a draw.";
    keys.add(basic("max_rounds", Whole(limits::MAX_ROUNDS), doc), |r| &mut r.max_rounds);
    let doc = "How far apart the teams start, for members without `at`.";
    keys.add(basic("start_distance", Real(COORDINATE), doc), |r| &mut r.start_distance);
    keys
}

fn power() -> Table<Power> {
    let mut keys = Table::new(Power::plain(""));
    add_effect(&mut keys, "What it does to a target's scores.", |p| &mut p.effect);
    let doc = "Whole rounds that the effect lasts after this one, or \"permanent\".";
    keys.add(basic("duration", Kind::Duration, doc), |p| &mut p.duration);
    let doc = "\"single\" reaches one target, and \"multiple\" everyone in range.";
    keys.add(basic("type", word::<PowerType>(), doc), |p| &mut p.kind);
    keys.add(basic("range", Real(limits::RANGE), "How far it reaches."), |p| &mut p.range);
    let doc = "Unless written, a pure gain affects \"self\" (\"allies\" when multiple).";
    keys.add(basic("affects", word::<Affects>(), doc), |p| &mut p.affects);
    let doc = "When false, landing it again only restarts the duration.";
    keys.add(basic("stacks", Flag, doc), |p| &mut p.stacks);
    keys
}

fn equipment() -> Table<Effect> {
    let mut keys = Table::new(Effect::NONE);
    add_effect(&mut keys, "Always on, for the wearer.", |effect| effect);
    keys.declare(list(Section::Powers, "The powers that it gives its wearer."));
    keys
}

fn add_effect<T: Clone + 'static>(
    keys: &mut Table<T>,
    doc: &'static str,
    effect: fn(&mut T) -> &mut Effect,
) {
    for attribute in Attribute::ALL {
        let field = basic(&format!("effect.{}", attribute.name()), Whole(limits::EFFECT_PART), doc);
        keys.add(field, move |target| &mut effect(target).0[attribute as usize]);
    }
}

fn list(section: Section, doc: &'static str) -> Field {
    Field { default: Some(NONE.into()), ..basic(section.key(), Names(section), doc) }
}

fn member(nobody: Super) -> Table<Super> {
    let mut keys = Table::new(nobody);
    let hero = basic("hero", Name(Section::Heroes), "Who fills this place.");
    keys.declare(Field { required: true, ..hero });
    for (axis, key) in ["at.x", "at.y", "at.z"].into_iter().enumerate() {
        let doc = "Where it starts. A coordinate that is left out keeps its default.";
        keys.add(basic(key, Real(COORDINATE), doc), move |s| &mut s.location.0[axis]);
    }
    keys
}

/// A member may override any of these.
fn with_hero_keys(mut keys: Table<Super>, required: bool) -> Table<Super> {
    let docs = [
        "Adds to damage.",
        "Health. It also adds to damage, and softens hits taken.",
        "Helps to hit and to dodge, and softens hits taken.",
        "Helps to go first, move, hit and dodge, and adds to damage.",
    ];
    for (attribute, doc) in Attribute::ALL.into_iter().zip(docs) {
        let field = Field { required, ..basic(attribute.name(), Whole(limits::SCORE), doc) };
        keys.add(field, move |s| &mut s.attributes[attribute]);
    }
    let doc = "Each turn uses one at random. One listed twice is chosen twice as often.";
    keys.declare(list(Section::Powers, doc));
    keys.declare(list(Section::Equipment, "What the hero wears and wields."));
    keys
}
