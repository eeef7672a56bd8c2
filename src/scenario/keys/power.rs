//! The keys of powers and equipment.

use super::as_value::{AsValue, word};
use super::attribute::{as_number, change, is_built_in, numbers, of_power, of_summon};
use super::rules::add_inherited;
use super::status::add_changes;
use super::table::KeyTable;
use crate::model::limits::{self, MAX_AMOUNT, MAX_COUNT, TEAM_SIZE, most_score};
use crate::model::{
    Affects, ByAttribute, Declared, Effect, Equipment, Game, Power, PowerType, Summon,
};
use crate::value::kind::Kind::{Flag, Real, Whole};
use crate::value::kind::{ANY_NUMBER, Field, Kind};
use crate::value::name::{self, Section};
use crate::value::{Value, events};

#[rustfmt::skip]
pub(super) fn power(game: &Game, attributes: &[Declared]) -> KeyTable<Power> {
    let (mut keys, basic, own, formula) = (KeyTable::new(Power::plain("")), Field::basic, Field::own, Field::formula);
    add_effect(&mut keys, game, "What it does to a target's attributes.", |p| (&mut p.effect, &mut p.own.effect));
    let doc = "Whole rounds that the effect lasts after this one, or \"permanent\".";
    keys.add(basic("duration", Kind::Duration, doc), |p| &mut p.duration);
    let doc = "\"single\" reaches one target, and \"multiple\" everyone in range.";
    keys.add(basic("type", word::<PowerType>(), doc), |p| &mut p.kind);
    keys.add(basic("range", Real(limits::RANGE), "How far it reaches."), |p| &mut p.range);
    let doc = "Unless written, a trigger, an aura, a summon or a pure gain affects \"self\".";
    keys.add(basic("affects", word::<Affects>(), doc), |p| &mut p.affects);
    let doc = "When false, landing it again only restarts the duration.";
    keys.add(basic("stacks", Flag, doc), |p| &mut p.stacks);

    for (place, declared) in attributes.iter().enumerate() {
        let number = as_number(declared);
        keys.add_with(of_power(declared), move |p, value| _ = p.own.attributes.insert(place, number(value)));
    }
    let doc = "The events that set it off, such as \"is hurt\". It is then never chosen on a turn.";
    keys.add_with(own("on", Kind::Events, doc).optional().yielding(), |p, value| {
        p.own.on = value.as_text().into_iter().flat_map(name::split).flat_map(events::parse).collect();
    });
    add_inherited(&mut keys, |p| &mut p.own.overrides);
    let doc = "A formula: whom it may be used on.";
    keys.add(formula("when", Flag, doc).or(Value::Bool(true)), |p| &mut p.own.when);
    let doc = "A number or a formula. Only the usable powers of the highest priority are drawn from.";
    let priority = formula("priority", Real(-MAX_COUNT as f32..=MAX_COUNT as f32), doc).or(Value::Int(0));
    keys.add(Field { step: Some(1.0), ..priority }, |p| &mut p.own.priority);
    let doc = "A formula of `a`: how often it is drawn. Below 1, never.";
    keys.add(formula("weight", Whole(0..=limits::MAX_AMOUNT as i32), doc).or(Value::Int(1)), |p| &mut p.own.weight);
    let doc = "How many whole rounds pass before it is ready again.";
    keys.add(own("cooldown", Whole(0..=*limits::MAX_ROUNDS.end()), doc), |p| &mut p.own.cooldown);
    let doc = "How often a member can use it in a battle.";
    keys.add(own("uses", Whole(0..=MAX_COUNT), doc).optional(), |p| &mut p.own.uses);
    for (number, declared) in numbers(game) {
        let doc = "What a use takes from the user's attributes, which must cover it.";
        let kind = Kind::in_steps([0.0, most_score(declared.decimals)], declared.decimals);
        let cost = own(&format!("cost.{}", declared.name), kind, doc);
        keys.add_with(cost.or(Value::Int(0)), move |p, value| _ = p.own.cost.insert(number, f64::read(value)));
    }
    let doc = "Names for formulas that are worked out once for each use.";
    keys.add_open(formula("once", ANY_NUMBER, doc), |p, name, value| drop(p.own.once.insert(name, AsValue::read(value))));
    let doc = "A formula: how many times it strikes in a use.";
    keys.add(formula("strikes", Whole(0..=limits::MAX_STRIKES as i32), doc).or(Value::Int(1)), |p| &mut p.own.strikes);
    let doc = "Each strike goes to a candidate that this use hasn't struck yet.";
    keys.add(own("spread", Flag, doc), |p| &mut p.own.spread);
    let doc = "With \"multiple\", the area is this far around the main target.";
    keys.add(own("radius", Real(limits::RANGE), doc).optional(), |p| &mut p.own.radius);
    add_changes(&mut keys, game, "Amounts added to the base values and statuses of `a` and `b` on a hit.", false, |p| &mut p.own.change);
    let doc = "A formula: whether the effect lands on a hit.";
    keys.add(formula("effect_when", Flag, doc).or(Value::Bool(true)), |p| &mut p.own.effect_when);
    let doc = "It answers an enemy's blow, and is never chosen on the member's own turn.";
    keys.add(own("reaction", Flag, doc), |p| &mut p.own.is_reaction);
    let doc = "A formula: with \"multiple\", which other candidates are struck beside `main`.";
    keys.add(formula("area", Flag, doc).optional().yielding(), |p| &mut p.own.area);
    keys.add(own("retarget", Flag, "Each strike chooses its main target afresh.").yielding(), |p| &mut p.own.retarget);
    let doc = "Whether it takes the keys of attacks from the rules. By default, if it affects enemies on a turn.";
    keys.add(own("as_attack", Flag, doc).yielding(), |p| &mut p.own.as_attack);
    for (number, declared) in numbers(game) {
        let field = change("aura", declared, "Modifiers for all whom it affects, while its owner is not down.");
        keys.add_with(field.yielding(), move |p, value| drop(p.own.aura.insert(number, AsValue::read(value))));
    }
    add_summon(&mut keys, game);
    let doc = "A formula: the health with which a target who is down stands again.";
    keys.add(Field { step: Some(1.0), ..formula("revive", ANY_NUMBER, doc).optional().yielding() }, |p| &mut p.own.revive);
    keys
}

fn add_summon(keys: &mut KeyTable<Power>, game: &Game) {
    let hero =
        Field::own("summon.hero", Kind::Name(Section::Heroes), "Whom it brings to a's team.");
    keys.add_with(hero.optional().yielding(), |power, value| {
        let hero = Some(value.to_string()).filter(|hero| hero != name::NONE);
        power.own.summon = hero.map(|hero| Summon { hero, ..Summon::default() });
    });
    let count = Field::formula("summon.count", Whole(0..=TEAM_SIZE as i32), "A formula: how many.");
    keys.add_with(count.or(Value::Int(1)).yielding(), |power, value| {
        power.own.summon.iter_mut().for_each(|summon| summon.count = AsValue::read(value));
    });
    for (number, declared) in game.attributes().iter().enumerate() {
        keys.add_with(of_summon(declared), move |power, value| {
            let in_quotes = value.as_text().map(|label| Value::Text(format!("\"{label}\"")));
            if let Some(summon) = &mut power.own.summon {
                summon.scores.insert(number, AsValue::read(in_quotes.as_ref().unwrap_or(value)));
            }
        });
    }
}

pub(super) fn equipment(game: &Game) -> KeyTable<Equipment> {
    let (name, powers, own_effect) = Default::default();
    let mut keys = KeyTable::new(Equipment { name, effect: Effect::NONE, powers, own_effect });
    add_effect(&mut keys, game, "Always on, for the wearer.", |e| {
        (&mut e.effect, &mut e.own_effect)
    });
    keys.declare(Field::list(Section::Powers, "The powers that it gives its wearer."));
    keys.declare(
        Field::own("slot", Kind::Tag, "A loadout holds at most one item of each slot.").optional(),
    );
    let price = Kind::Decimal(0.0..=MAX_AMOUNT, limits::PRICE_DECIMALS);
    keys.declare(Field::own("price", price, "What it takes from the budget of a loadout."));
    keys
}

fn add_effect<T: Clone + 'static>(
    keys: &mut KeyTable<T>,
    game: &Game,
    doc: &'static str,
    parts: fn(&mut T) -> (&mut Effect, &mut ByAttribute<f64>),
) {
    for (number, declared) in numbers(game) {
        let key = format!("effect.{}", declared.name);
        if is_built_in(game, number) {
            let field = Field::basic(&key, Whole(limits::EFFECT_PART), doc);
            keys.add(field, move |it| &mut parts(it).0.0[number]);
        } else {
            let most = most_score(declared.decimals);
            let kind = Kind::in_steps([-most, most], declared.decimals);
            let field = Field::own(&key, kind, doc).or(Value::Int(0));
            keys.add_with(field, move |it, value| {
                parts(it).1.insert(number, f64::read(value));
            });
        }
    }
}
