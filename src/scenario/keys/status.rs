//! The keys of statuses, and those that are named after one.

use super::as_value::AsValue;
use super::attribute::{change, numbers};
use super::table::KeyTable;
use crate::model::limits::{MAX_DURATION, MAX_STACKS};
use crate::model::{Changed, Changes, Game, Side, Status};
use crate::value::Value;
use crate::value::kind::Kind::{Flag, Tags, Whole};
use crate::value::kind::{ANY_NUMBER, Field};
use crate::value::name::Section;

#[rustfmt::skip]
pub(super) fn status(game: &Game) -> KeyTable<Status> {
    let (mut keys, own, formula) = (KeyTable::new(Status::default()), Field::own, Field::formula);
    let doc = "It ends with the bearer's Nth turn after it landed.";
    keys.add(own("turns", Whole(1..=MAX_DURATION as i32), doc).optional(), |s| &mut s.turns);
    let doc = "Whole rounds that it lasts after this one. With no `turns` or `rounds`, it lasts the fight.";
    keys.add(own("rounds", Whole(0..=MAX_DURATION as i32), doc).optional(), |s| &mut s.rounds);
    keys.add(own("max", Whole(1..=MAX_STACKS as i32), "The most stacks."), |s| &mut s.max);
    let doc = "Whether each landing keeps its own stacks, timer, giver and potency.";
    keys.add(own("separate", Flag, doc), |s| &mut s.is_separate);
    let doc = "A formula of the giver `a` and the bearer `b`: whether it lands.";
    keys.add(formula("when", Flag, doc).or(Value::Bool(true)), |s| &mut s.when);
    let doc = "A formula of the giver `a` and the bearer `b`, which its triggers read as `potency`.";
    keys.add(formula("potency", ANY_NUMBER, doc).or(Value::Int(0)), |s| &mut s.potency);
    for (number, declared) in numbers(game) {
        let field = change("effect", declared, "Modifiers for each stack: numbers, or formulas of the bearer `a`.");
        keys.add_with(field, move |s, value| drop(s.effect.insert(number, AsValue::read(value))));
    }
    keys.declare(Field { basic: false, ..Field::list(Section::Powers, "What its bearer has while it lasts.") });
    keys.declare(own("tags", Tags, "Words such as \"debuff\", by which formulas and changes name several statuses.").optional());
    keys
}

/// The keys under `change`. Those of scores yield only if `all_yield`.
pub(super) fn add_changes<T: Clone + 'static>(
    keys: &mut KeyTable<T>,
    game: &Game,
    doc: &'static str,
    all_yield: bool,
    place: fn(&mut T) -> &mut Changes,
) {
    for (side, group) in [(Side::B, "change.b"), (Side::A, "change.a")] {
        let field = |changed| {
            let key = format!("{group}.{}", game.name_of(changed));
            let step = match changed {
                Changed::Score(it) | Changed::Start(it) => 1.0 / game.attributes()[it].unit(),
                _ => 1.0,
            };
            let field = Field::formula(&key, ANY_NUMBER, doc).or(Value::Int(0));
            let gives = matches!(changed, Changed::Status(_));
            Field {
                step: Some(step),
                gives,
                yields: all_yield || !matches!(changed, Changed::Score(_)),
                ..field
            }
        };
        let all = (numbers(game).map(|(number, _)| Changed::Score(number)))
            .chain((0..game.statuses().len()).map(Changed::Status))
            .chain((0..game.tags().count()).map(Changed::Tag))
            .chain(numbers(game).map(|(number, _)| Changed::Start(number)))
            .chain([Changed::Slot, Changed::Meter]);
        for changed in all {
            keys.add_with(field(changed), move |it, value| {
                place(it).insert((side, changed), AsValue::read(value));
            });
        }
    }
}
