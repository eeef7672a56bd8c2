//! The keys of `[rules]`.

use super::as_value::{AsValue, word};
use super::attribute::{change, numbers};
use super::status::add_changes;
use super::table::KeyTable;
use crate::model::{
    Attribute, Deaths, Formation, Game, Inherited, Movement, Order, Rounding, Rules, Timeout,
    limits,
};
use crate::value::Value;
use crate::value::kind::Kind::{Flag, Label, Real, Whole};
use crate::value::kind::{ANY_NUMBER, Field, Kind};
use crate::value::name::Section;

#[rustfmt::skip]
pub(super) fn rules(game: &Game) -> KeyTable<Rules> {
    let (mut keys, basic, own, formula) = (KeyTable::new(Rules::default()), Field::basic, Field::own, Field::formula);
    let doc = "Initiative is speed plus a roll of 1 to this. 0 means no roll.";
    keys.add(basic("initiative_die", Whole(limits::INITIATIVE_DIE), doc).feeding("initiative"), |r| &mut r.initiative_die);
    let doc = "Whether a move is limited by speed.";
    keys.add(basic("movement", word::<Movement>(), doc).feeding("pace"), |r| &mut r.movement);
    let doc = "The chance in 100 that a member hits its equal.";
    keys.add(basic("hit_base", Whole(limits::FORMULA_BASE), doc).feeding("hit"), |r| &mut r.hit_base);
    let doc = "The constant in raw damage.";
    keys.add(basic("damage_base", Whole(limits::FORMULA_BASE), doc).feeding("damage"), |r| &mut r.damage_base);
    let doc = "Added to the attacker's endurance, which then multiplies raw damage.";
    keys.add(basic("damage_offset", Whole(limits::DAMAGE_OFFSET), doc).feeding("damage"), |r| &mut r.damage_offset);
    let doc = "What damage is divided by.";
    keys.add(basic("damage_divisor", Whole(limits::DAMAGE_DIVISOR), doc).feeding("damage"), |r| &mut r.damage_divisor);
    let doc = "What becomes of a hit's fraction. \"carry\" adds it to the next hit on the same defender.";
    keys.add(basic("damage_rounding", word::<Rounding>(), doc), |r| &mut r.damage_rounding);
    let doc = "The least that a hit deals.";
    keys.add(basic("min_damage", Whole(limits::MIN_DAMAGE), doc), |r| &mut r.min_damage);
    let doc = "Whether timed effects alone can put a member down.";
    keys.add(basic("lethal_drain", Flag, doc), |r| &mut r.lethal_drain);
    let doc = "\"shuffled\" deals each team's places to its members anew for each battle.";
    keys.add(basic("formation", word::<Formation>(), doc), |r| &mut r.formation);
    let doc = "A battle that outlasts this round is a draw, unless `timeout` says who wins.";
    keys.add(basic("max_rounds", Whole(limits::MAX_ROUNDS), doc), |r| &mut r.max_rounds);
    let doc = "How far apart the teams start, for members without `at`.";
    keys.add(basic("start_distance", Real(limits::COORDINATE), doc), |r| &mut r.start_distance);

    keys.declare(health(game));
    let doc = "A formula of `a`. The highest goes first.";
    keys.add(formula("initiative", ANY_NUMBER, doc), |r| &mut r.own.initiative);
    let doc = "False keeps the first round's order for the whole battle.";
    keys.add(own("reroll_initiative", Flag, doc), |r| &mut r.own.reroll_initiative);
    let doc = "A formula of `a`. False loses the turn, or the reaction.";
    keys.add(formula("can_act", Flag, doc).or(Value::Bool(true)), |r| &mut r.own.can_act);
    for (number, declared) in numbers(game) {
        let field = change("upkeep", declared, "Changes to `a` at the end of its turn.");
        keys.add_with(field, move |r, value| drop(r.own.upkeep.insert(number, AsValue::read(value))));
    }
    let doc = "When a member without health is down: at once, or after the strike, turn or round.";
    keys.add(own("deaths", word::<Deaths>(), doc), |r| &mut r.own.deaths);
    let doc = "False puts everyone in range, and nobody moves. A game with its own `health` starts so.";
    keys.add(own("space", Flag, doc).or(Value::Bool(!game.is_blank())), |r| &mut r.own.space);
    let doc = "A formula of `a`: how far it can move in a turn.";
    keys.add(formula("pace", ANY_NUMBER, doc), |r| &mut r.own.pace);
    add_inherited(&mut keys, |r| &mut r.own.attacks);
    add_changes(&mut keys, game, "It joins the `change` of every attack.", true, |r| &mut r.own.change);
    keys.declare(Field { basic: false, yields: true, ..Field::list(Section::Powers, "Powers that every member has.") });
    let doc = "A formula of `a`, `b` and `each`: whether the ally `each` takes a strike in b's place.";
    keys.add(formula("cover", Flag, doc).or(Value::Bool(false)).yielding(), |r| &mut r.own.cover);
    let doc = "A formula of `a`: how many times it acts in a turn.";
    keys.add(formula("actions", Whole(0..=limits::MAX_ACTIONS as i32), doc).or(Value::Int(1)).yielding(), |r| &mut r.own.actions);
    keys.add(own("timeout", word::<Timeout>(), "Who wins when `max_rounds` runs out.").yielding(), |r| &mut r.own.timeout);
    keys.add(own("order", word::<Order>(), "Whose turn it is.").yielding(), |r| &mut r.own.order);
    let doc = "A formula of `a`: how much its meter fills in a round of the clock. At 100 it acts.";
    keys.add(formula("tempo", ANY_NUMBER, doc).optional().yielding(), |r| &mut r.own.tempo);
    let doc = "The most members that a team may have who are not down. By default 16, or as many as it lists.";
    keys.add(own("team_size", Whole(1..=limits::TEAM_SIZE as i32), doc).optional().yielding(), |r| &mut r.own.team_size);
    keys
}

/// No setting can turn a game that extends the built-in one into a blank one, or back.
fn health(game: &Game) -> Field {
    let endurance = Attribute::Endurance.name();
    let fit = numbers(game).map(|(_, declared)| declared.name.clone());
    let fit = fit.filter(|name| game.is_blank() || name == endurance).collect();
    let doc = "The attribute that damage takes from. Naming a declared one starts a blank game.";
    Field::own("health", Label(fit), doc).or(endurance.into())
}

pub(super) fn can_target(doc: &'static str) -> Field {
    Field::formula("can_target", Flag, doc).or(Value::Bool(true)).yielding()
}

/// The keys that an attack takes from the rules unless it has its own.
pub(super) fn add_inherited<T: Clone + 'static>(
    keys: &mut KeyTable<T>,
    place: fn(&mut T) -> &mut Inherited,
) {
    let doc = "A formula: whether a blow lands.";
    keys.add(Field::formula("hit", Flag, doc), move |it| &mut place(it).hit);
    let damage = Field::formula("damage", ANY_NUMBER, "A formula: what a hit takes from health.");
    keys.add(Field { step: Some(1.0), ..damage }, move |it| &mut place(it).damage);
    let doc = "How the main target is chosen among the candidates.";
    keys.add(Field::own("target", Kind::Target, doc), move |it| &mut place(it).target);
    keys.add(can_target("A formula: who may be the main target."), move |it| {
        &mut place(it).can_target
    });
    let doc = "Names for formulas that are worked out once for each blow.";
    keys.add_open(Field::formula("let", ANY_NUMBER, doc), move |it, name, value| {
        place(it).lets.insert(name, AsValue::read(value));
    });
}
