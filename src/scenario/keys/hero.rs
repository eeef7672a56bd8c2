//! The keys of heroes and members.

use super::as_value::AsValue;
use super::attribute::{as_number, is_built_in, score};
use super::rules::can_target;
use super::table::KeyTable;
use crate::model::limits::{COORDINATE, MAX_STACKS, TEAM_SIZE};
use crate::model::{Game, Location, Scores, Super};
use crate::value::Value;
use crate::value::kind::Kind::{Name, Real, Whole};
use crate::value::kind::{Field, Formulas, Kind};
use crate::value::name::Section;

const THE_FOUR: [&str; 4] = [
    "Adds to damage.",
    "Health. It also adds to damage, and softens hits taken.",
    "Helps to hit and to dodge, and softens hits taken.",
    "Helps to go first, move, hit and dodge, and adds to damage.",
];

fn nobody() -> KeyTable<Super> {
    KeyTable::new(Super::new("", Scores::default(), Location::default()))
}

pub(super) fn hero(game: &Game, defaulted: &[&str]) -> KeyTable<Super> {
    with_hero_keys(nobody(), game, |attribute| !defaulted.contains(&attribute))
}

pub(super) fn member(game: &Game) -> KeyTable<Super> {
    let mut keys = nobody();
    let hero = Field::basic("hero", Name(Section::Heroes), "Who fills this place.");
    keys.declare(Field { required: true, ..hero });
    let doc =
        "How many copies of it there are: a number, or a formula of constants and its attributes.";
    let count = Field::own("count", Whole(0..=TEAM_SIZE as i32), doc).or(Value::Int(1));
    keys.declare(Field { formulas: Formulas::OfNames, ..count });
    for (axis, key) in ["at.x", "at.y", "at.z"].into_iter().enumerate() {
        let doc = "Where it starts. A coordinate that is left out keeps its default.";
        keys.add(Field::basic(key, Real(COORDINATE), doc), move |s| &mut s.location.0[axis]);
    }
    with_hero_keys(keys, game, |_| false)
}

/// A member may override any of these.
fn with_hero_keys(
    mut keys: KeyTable<Super>,
    game: &Game,
    is_required: impl Fn(&str) -> bool,
) -> KeyTable<Super> {
    for (number, declared) in game.attributes().iter().enumerate() {
        let (basic, as_number) = (is_built_in(game, number), as_number(declared));
        let mut field = Field { required: is_required(&declared.name), basic, ..score(declared) };
        if field.formulas == Formulas::OfNames && !game.has_constants() {
            field.formulas = Formulas::OfScores;
        }
        if basic {
            (field.doc, field.advice) = (THE_FOUR[number], "");
        }
        keys.add_with(field, move |hero, value| {
            hero.own.formulas.remove(&number);
            match value {
                Value::Formula(formula) => drop(hero.own.formulas.insert(number, formula.clone())),
                _ if basic => hero.attributes.0[number] = as_number(value) as i32,
                _ => drop(hero.own.scores.insert(number, as_number(value))),
            }
        });
    }
    let doc = "Each turn uses one at random. One listed twice is chosen twice as often.";
    keys.declare(Field::list(Section::Powers, doc));
    keys.declare(Field::list(Section::Equipment, "What the hero wears and wields."));
    let doc = "Whom its attacks aim at, unless the power says.";
    keys.add(Field::own("target", Kind::Target, doc), |s| &mut s.own.target);
    for (number, status) in game.statuses().iter().enumerate() {
        let field =
            Field::own(status, Whole(0..=MAX_STACKS as i32), "The stacks that it starts with.");
        keys.add_with(Field { gives: true, ..field.or(Value::Int(0)) }, move |hero, value| {
            hero.own.statuses.insert(number, AsValue::read(value));
        });
    }
    let doc = "A formula: who may be the main target of its attacks, unless the power says.";
    keys.add(can_target(doc), |s| &mut s.own.can_target);
    let doc = "When true, its team has lost once it is down.";
    keys.add(Field::own("vital", Kind::Flag, doc).yielding(), |s| &mut s.own.is_vital);
    keys
}
