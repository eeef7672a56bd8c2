//! The keys that declare an attribute, and what the keys that are named after one may hold.

use super::as_value::AsValue;
use super::table::KeyTable;
use crate::model::limits::{DECIMALS, MAX_STEPS};
use crate::model::{Attribute, Declared, Game};
use crate::value::Value;
use crate::value::kind::Kind::{Flag, Labels, Real, Whole};
use crate::value::kind::{ANY_NUMBER, Field, Formulas, Kind};

/// The keys of one entry of `[attributes]` or `[power_attributes]`. What its `default` may be
/// depends on the others, which `declared` has.
pub(crate) fn declaration(declared: &Declared, of_powers: bool) -> KeyTable<Declared> {
    let mut keys = KeyTable::new(Declared::plain(&declared.name));
    if of_powers {
        let (field, number) = (of_power(declared), as_number(declared));
        let doc = "What a power has unless it says.";
        let field = Field { key: "default".into(), doc, default: None, ..field };
        keys.add_with(field, move |it, value| it.default = Some(number(value)));
    } else {
        let doc = "What a hero has unless it says. Without one, every hero must.";
        keys.declare(Field { key: "default".into(), doc, ..score(declared) });
        let limit = || Real(-MAX_STEPS as f32..=MAX_STEPS as f32);
        keys.add(Field::own("min", limit(), "The least that its value can be."), |it| &mut it.min);
        keys.add(Field::own("max", limit(), "The most that its value can be."), |it| &mut it.max);
        let doc = "With 1, 2 or 3, it counts in tenths, hundredths or thousandths.";
        keys.add(Field::own("decimals", Whole(0..=DECIMALS as i32), doc), |it| &mut it.decimals);
        let doc = "A pool rises above its starting value only through a timed effect.";
        keys.add(Field::own("pool", Flag, doc), |it| &mut it.is_pool);
        let doc = "One value for a whole team, which starts at the default.";
        keys.add(Field::own("team", Flag, doc), |it| &mut it.is_team);
    }
    let doc = "The words that it can hold, in place of a number.";
    keys.add_with(Field::own("labels", Labels, doc), |it, words| {
        it.labels = words.to_string().split(',').map(str::to_owned).collect();
    });
    keys
}

/// Each attribute that holds a number, with its place in the game.
pub(super) fn numbers(game: &Game) -> impl Iterator<Item = (usize, &Declared)> {
    game.attributes().iter().enumerate().filter(|(_, declared)| declared.labels.is_empty())
}

pub(super) fn is_built_in(game: &Game, number: usize) -> bool {
    !game.is_blank() && number < Attribute::ALL.len()
}

/// A formula that is added to a score, under `group`.
pub(super) fn change(group: &str, declared: &Declared, doc: &'static str) -> Field {
    let field = Field::formula(&format!("{group}.{}", declared.name), ANY_NUMBER, doc);
    Field { step: Some(1.0 / declared.unit()), ..field.or(Value::Int(0)) }
}

/// A hero's key for an attribute.
pub(super) fn score(declared: &Declared) -> Field {
    if !declared.labels.is_empty() {
        return label(declared);
    }
    let kind = Kind::in_steps([declared.min, declared.max], declared.decimals);
    let doc = "Its value: a number, or a formula of constants and the hero's other attributes.";
    let advice = "an attribute's `min`, `max` and `decimals` can be set under [attributes]";
    Field { formulas: Formulas::OfNames, advice, ..Field::own(&declared.name, kind, doc) }
}

/// The key by which a power gives its summons a score.
pub(super) fn of_summon(declared: &Declared) -> Field {
    let doc = "A formula, in place of the summoned hero's value.";
    let key = format!("summon.{}", declared.name);
    Field { key, doc, formulas: Formulas::Any, advice: "", ..score(declared) }.yielding()
}

/// A power's key for a power attribute.
pub(super) fn of_power(declared: &Declared) -> Field {
    if !declared.labels.is_empty() {
        return label(declared);
    }
    Field::own(&declared.name, ANY_NUMBER, "A number that formulas read as p.NAME.")
}

fn label(declared: &Declared) -> Field {
    Field::own(&declared.name, Kind::Label(declared.labels.clone()), "One of its labels.")
}

/// In the model, a label is its place in its attribute's list.
pub(super) fn as_number(declared: &Declared) -> impl Fn(&Value) -> f64 + use<> {
    let labels = declared.labels.clone();
    move |value| {
        let place = labels.iter().position(|label| Some(label.as_str()) == value.as_text());
        place.map_or_else(|| f64::read(value), |place| place as f64)
    }
}
